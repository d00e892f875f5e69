// The passes on inputs and outputs that depend on a pipeline's state or on the next stage. Each takes the inlined entry
// point, after lower_io_to_slots unless it says otherwise, and returns whether it changed anything. They leave dead
// code for the optimiser.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "ir/ir.h"

namespace scoria::ir {

// Drops a store_output that the next stage does not read. It stays, marked not_varying, if it is captured, read back,
// or still feeds the fixed function before `next_stage`, which is empty if it is unknown.
bool remove_varying(Instr& store, std::optional<Stage> next_stage);

// Makes a store_output stop feeding fixed function. It stays, marked not_system_value, if it is still a varying, is
// captured or is read back.
bool remove_sysval_output(Instr& store);

// Applies remove_sysval_output to the point size, for a pipeline that draws no points. Linking then removes the store.
bool kill_point_size(Shader& shader, Impl& impl);

// Marks the stores of the words in Shader::captures. It is for the last stage before the rasterizer, ahead of linking.
bool mark_captured_outputs(Shader& shader, Impl& impl);

// Linking is these three steps, from the last pair of stages to the first. Optimise the consumer after the first step,
// and the producer after the second.

// Changes only the consumer: an input becomes its value if that is a constant, 0 if nothing writes it, and an earlier
// input if that has the same value and is interpolated in the same way.
bool fold_outputs_into_inputs(Shader& consumer, Impl& impl, const Shader& producer);

// Applies remove_varying to each output that the consumer does not read. With a null consumer the rasterizer is next.
bool remove_unread_outputs(Shader& producer, Impl& impl, const Shader* consumer);

// Moves the words that the consumer reads, whatever their interpolation, to locations that are dense from 0, and
// returns how many those are. A clip or cull distance that it reads is then stored twice: there, and in its own slot.
// With `flat_apart`, the flat words start a location of their own, after the others.
uint32_t pack_varyings(Shader& producer, Shader& consumer, bool flat_apart = false);

struct PassedSlots {
  SlotMask vertex = 0;
  SlotMask patch = 0;
};

// Only a fragment shader's inputs are packed. Between two earlier stages whole slots pass: those that the producer
// stores or reads back, or the consumer loads. Either may be null.
PassedSlots find_passed_slots(const Shader* producer, const Shader* consumer);

struct RenderTargets {
  std::span<const uint32_t> attachments;  // Those that are written, in increasing order.
  bool alpha_to_coverage = false;
};

// Moves the fragment output for attachments[i] to location i, and removes the other colours. The dual-source output
// stays only with attachment 0. Under alpha-to-coverage, location 0's alpha is also stored, whether or not it has an
// attachment, to component 3 of location attachments.size().
bool compact_render_targets(Shader& shader, Impl& impl, const RenderTargets& targets);

// Saturates the float colours that are stored, before or after lower_io_to_slots; NaN becomes 0. In a fragment shader
// those are the locations in the mask, the dual-source output with location 0, and the fragment colour with any. In a
// stage that can feed the rasterizer they are the front and back colours. A shader that reads its outputs needs
// lower_io_to_temporaries first, or it reads the clamped values.
bool lower_clamp_color_outputs(Shader& shader, Impl& impl, uint32_t location_mask);

// Point sprites: the fragment inputs at those of locations 0 to 7 that are in the mask become (point x, point y, 0, 1).
// The point coordinate is the system value, or else the input in Slot::point_coord.
bool lower_texcoord_replace_late(Shader& shader, Impl& impl, uint8_t location_mask, bool point_coord_is_system_value);

// The same for 32-bit variables, before lower_io_to_slots.
bool lower_texcoord_replace(Shader& shader, Impl& impl, uint8_t location_mask, bool point_coord_is_system_value);

// A 2D combined image sampler, and the component of its texels that holds the mask.
struct BitmapOptions {
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t component = 0;
};

// Makes a fragment shader start by sampling the mask at location 0's coordinates, and discarding where it is not 0.
bool lower_bitmap(Shader& shader, Impl& impl, const BitmapOptions& options);

// Copies a vertex attribute to the edge flag, unless the shader writes that itself.
bool lower_passthrough_edgeflags(Shader& shader, Impl& impl, Slot attribute);

}  // namespace scoria::ir
