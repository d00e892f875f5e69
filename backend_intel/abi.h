// The contract between compiled shaders and the device that launches them: what a thread finds in its registers, how it
// names descriptors, what it must send, and the metadata in a Binary. Registers are laid out as Gen12 loads them.
//
// The compiler takes the IR that the pipeline's lowering leaves, just after gather_info. A descriptor handle is a table
// and an offset in it (ir/layout.h). Vertex and fragment shaders are unfused, in the form that
// fixed_function/stages/unfused.h describes. A vertex shader keeps its load_input, as a fixed function fetches for it.
//
// isa/messages.h and isa/graphics_messages.h say what each message holds.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ir/io.h"
#include "ir/layout.h"

namespace scoria::intel {

// Descriptors. A buffer's is a RENDER_SURFACE_STATE. A texture's is one too, and then a SAMPLER_STATE.
//
// A buffer is a raw surface, with any dynamic offset applied. The data port checks each access against its size, which
// `resinfo` gives in bytes. `resinfo` and `sampleinfo` also give an image's size, levels and samples. Everything read
// from or asked of a null descriptor is 0. Typed messages convert every format, and see a cube as an array of faces.
//
// A shader names a descriptor in one of two ways.
//  - With a constant handle, by its index in Parameters::binding_table or Parameters::samplers. That takes no
//    instruction. The table of samplers is at offset 0, so a sampler message's header has 0 in dword 3.
//  - With any handle, by its place: Root::tables[its table] + its offset. A surface takes binding::bindless, and
//    place << bindless_surface_shift in the extended descriptor. A sampler takes the index 0, and
//    place + sampler_state_offset in the header's dword 3.
//
// A 64-bit atomic takes only an address. For that, a shader reads the descriptor itself through Root::table_addresses.
inline constexpr uint32_t surface_address_offset = 32;
inline constexpr uint32_t buffer_descriptor_bytes = 64;
inline constexpr uint32_t texture_descriptor_bytes = 128;
inline constexpr uint32_t sampler_state_offset = 64;
inline constexpr uint32_t bindless_surface_shift = 6;
inline constexpr uint32_t max_binding_table_entries = 240;
inline constexpr uint32_t max_sampler_table_entries = 16;

// Two entries of a binding table that are no descriptor's handle. The first is the Root, as a buffer. A pixel shader's
// table starts with one of the second for each render target that it writes to, or for the null one.
inline constexpr uint32_t root_handle = ir::descriptor_table_count << ir::handle_table_shift;
inline constexpr uint32_t render_target_handle = root_handle + buffer_descriptor_bytes;

// The state of a dispatch or a draw.
struct Root {
  std::array<uint32_t, ir::push_constant_bytes / 4> push_constants;
  std::array<uint32_t, ir::descriptor_table_count> tables;  // Their places, which are multiples of 64.
  std::array<uint32_t, 3> num_workgroups;
  uint32_t base_vertex;
  uint32_t base_instance;
  uint32_t draw_index;
  uint32_t view_index;
  std::array<std::array<float, 2>, 4> sample_positions;  // In the pixel. With one sample, all are the centre.
  std::array<uint64_t, ir::descriptor_table_count> table_addresses;
};

// The number of a word of the Root, as in root_word(offsetof(Root, draw_index)).
constexpr uint32_t root_word(size_t offset) { return static_cast<uint32_t>(offset / 4); }

// Every thread has its stage's fixed payload, then its constants, then its stage's inputs. The constants are the
// words of the Root that the compiler chose, padded to a whole register, and then the pushed ranges.
//
// A range is part of a buffer, as it is when the draw starts. What lies past the buffer's end is 0. Compute has none.
struct PushedRange {
  uint32_t handle = 0;
  uint32_t first = 0;  // Both are in registers of 32 bytes.
  uint32_t count = 0;

  bool operator==(const PushedRange&) const = default;
};

inline constexpr uint32_t max_pushed_ranges = 3;
inline constexpr uint32_t max_constant_registers = 64;

// r0 is the thread's header. Bits 31 to 10 of r0.5 are the stateless 32-bit address of its scratch memory. A block
// message adds that itself if its header's dword 5 is a copy; to any other message's offsets, the shader does.
inline constexpr uint32_t scratch_pointer_dword = 5;
inline constexpr uint32_t max_scratch_bytes = 2 << 20;  // For each thread.

// A compute thread's fixed payload is r0. It has the workgroup's id, with the dispatch base, and the barrier's id in
// bits 30 to 24 of r0.2. Lanes are invocations in the order of their local index, and those that exist are enabled.
// Shared memory is binding::shared_memory, and an access past Parameters::shared_bytes is a fault. The thread ends by
// sending a copy of r0 to the thread spawner.
inline constexpr std::array<uint32_t, 3> workgroup_id_dwords = {1, 6, 7};
inline constexpr uint32_t max_group_threads = 64;

// Its inputs are per-thread constants: those of these that Parameters::inputs enables, in this order.
enum class ComputeInput : uint8_t {
  subgroup_id,  // In dword 0 of one register.
  local_id_x,   // This and the rest are a dword for each lane.
  local_id_y,
  local_id_z,
  local_index,
  count,
};

// A vertex thread has 8 lanes. Its fixed payload is r0, and each lane's URB handle in r1.
//
// The fetch unit fills each vertex's URB entry with the dwords that Parameters::vertex_inputs lists. The first
// `pushed_inputs` of them are the thread's inputs, a register each. It reads any others with URB messages, before it
// writes any output, as those go to the same entry.
namespace vertex_input {
enum : uint32_t {
  // Below these, 4 * location + component, converted from the attribute's format.
  vertex_id = 4 * ir::max_locations,  // Without base_vertex.
  instance_id,                        // Without base_instance.
  base_vertex,
  base_instance,
  draw_index,
  count,
};
}  // namespace vertex_input

// The outputs are slots of four dwords. The thread's last message is a URB write.
namespace vue_slot {
enum : uint32_t {
  header = 0,  // Dwords 1 to 3: the layer, the viewport and the point size. Only those in Parameters::outputs are read.
  position = 1,
  distances = 2,  // Slot::clip_distance_0 and 1, as far as the shader has them.
};
}  // namespace vue_slot

namespace vertex_output {
enum : uint32_t { layer = 1 << 0, viewport = 1 << 1, point_size = 1 << 2 };
}  // namespace vertex_output

// A pixel thread has 8 or 16 lanes: quads of one primitive. All four lanes of each quad are enabled, so the shader
// itself keeps helpers from writing memory. Its fixed payload starts with r0 and r1:
//   r1.0          the sample's number, in 4 bits for each quad
//   r1.1          bit 15 if back-facing, the layer in bits 26 to 16, and the viewport in bits 30 to 27
//   r1.2 to r1.5  each quad's first pixel, as x | y << 16
//   r1.7          a bit for each covered lane, in both halves
// Those of these that Parameters::inputs enables follow, in this order.
enum class PixelInput : uint8_t {
  perspective_center,  // Barycentrics. For each 8 lanes, a register of i and then one of j.
  perspective_centroid,
  perspective_sample,
  linear_center,
  linear_centroid,
  linear_sample,
  depth,            // FragCoord.z, a dword for each lane.
  w,                // The reciprocal of FragCoord.w, likewise.
  sample_position,  // One register: two bytes for each lane, x and y in sixteenths. Both are 8 unless it runs per
                    // sample.
  coverage,         // A dword for each lane. It is the whole pixel's, even if the shader runs per sample.
  count,
};

// Its inputs are two registers for each of Parameters::attributes. Component C is the four dwords from 4 * C, and its
// value is [3] + i * [0] + j * [1]. A flat one's [0] and [1] are 0.
inline constexpr uint32_t max_attributes = 32;

namespace attribute {
enum : uint32_t {
  // Below these, a location.
  point_coord = ir::max_locations,  // x and y, interpolated with perspective.
  primitive_id,                     // Flat, in x.
  count,
  flat = 1 << 8,  // Added to a location.
};
}  // namespace attribute

// Location N goes to render target N. Every write has the parts that Parameters::outputs names. The thread ends with
// the write marked `is_last`, and the lanes that this one enables stay alive; with dual sources in 16 lanes, each half
// has such a write. A shader with no colour writes to the null target. The alpha for coverage is the last write's
// `source0_alpha` if it has one, and otherwise that of target 0. Stencil values are the bytes of a last register,
// in a write of 8 lanes.
namespace pixel_output {
enum : uint32_t { sample_mask = 1 << 0, depth = 1 << 1, stencil = 1 << 2 };
}  // namespace pixel_output

template <typename Input>
constexpr uint32_t input_bit(Input input) {
  return 1U << static_cast<unsigned>(input);
}

enum class HardwareStage : uint32_t { compute, vertex, pixel };

// What a driver would put in the hardware's state. Binary::code starts with the first instruction.
struct Parameters {
  HardwareStage stage = HardwareStage::compute;
  uint32_t width = 8;
  uint32_t shared_bytes = 0;
  uint32_t scratch_bytes = 0;       // For each thread: private memory and spills.
  uint32_t inputs = 0;              // Bits of ComputeInput or PixelInput.
  uint32_t outputs = 0;             // Bits of vertex_output or pixel_output.
  uint32_t pushed_inputs = 0;       // Of vertex_inputs.
  uint32_t first_varying_slot = 0;  // Location N is this many slots after N. What is not written is 0.
  uint32_t uses_interpolator = 0;   // Whether a pixel shader sends to the pixel interpolator.

  std::vector<uint32_t> binding_table = {};  // Handles.
  std::vector<uint32_t> samplers = {};       // Handles.
  std::vector<uint32_t> root_words = {};
  std::vector<PushedRange> ranges = {};
  std::vector<uint32_t> vertex_inputs = {};  // Each a vertex_input.
  std::vector<uint32_t> attributes = {};     // Each an attribute.

  bool operator==(const Parameters&) const = default;

  template <typename Input>
  bool has(Input input) const {
    return (inputs & input_bit(input)) != 0;
  }

  // Where things are in the payload. Each depends on the members that describe what comes before it.
  uint32_t register_of(PixelInput input) const;
  uint32_t first_constant_register() const;
  uint32_t range_register(size_t range) const;
  uint32_t first_input_register() const { return range_register(ranges.size()); }
  uint32_t register_of(ComputeInput input) const;
  uint32_t payload_registers() const;
};

// To and from Binary::parameters. The second throws Error if the words are not this back end's, or break a limit above.
std::vector<uint32_t> to_words(const Parameters& parameters);
Parameters read_parameters(std::span<const uint32_t> words);

}  // namespace scoria::intel
