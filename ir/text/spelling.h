// What the printer and the parser agree on: the words for opcodes and enumerations, and the forms left unsaid.
#pragma once

#include <span>
#include <string_view>

#include "ir/image.h"
#include "ir/ir.h"

namespace scoria::ir::text {

// Indexed by the enumeration's value.
using Words = std::span<const std::string_view>;

Words op_words();
Words stage_words();
Words slot_words();
Words output_flag_words();  // By bit.
Words scalar_type_words();
Words sample_place_words();
Words domain_words();
Words spacing_words();
Words winding_words();
Words image_action_words();
Words image_dimension_words();
// Of an immediate that is written as one bare word; else empty.
Words immediate_words(Imm kind);
std::string_view immediate_name(Imm kind);

// The width of a literal operand that states none.
unsigned implied_bits(const Instr& instr, size_t index);

// Whether a character may stand in a word, or in a name without quotes.
bool is_word_character(char c);

// Marks a field as a set of words, one for each bit.
struct WordSet {
  Words words;
};

// Calls `field(name, member, words...)` for each setting on a `shader` line. Either may be const.
template <typename Info, typename Field>
void for_each_setting(Info& settings, Field&& field) {
  field("stage", settings.stage, stage_words());
  field("workgroup_size", settings.workgroup_size);
  field("subgroup_size", settings.subgroup_size);
  field("preserve_special_floats", settings.preserve_special_floats);
  field("early_fragment_tests", settings.early_fragment_tests);
  field("runs_per_sample", settings.runs_per_sample);
  field("reads_attachments", settings.reads_attachments);
  field("clip_distances", settings.clip_distances);
  field("cull_distances", settings.cull_distances);
  field("invocations", settings.invocations);
  field("input_corners", settings.input_corners);
  field("output_corners", settings.output_corners);
  field("output_vertices", settings.output_vertices);
  field("domain", settings.domain, domain_words());
  field("spacing", settings.spacing, spacing_words());
  field("winding", settings.winding, winding_words());
  field("point_mode", settings.point_mode);
  field("shared_size", settings.shared_size);
  field("private_size", settings.private_size);
  field("uses_barrier", settings.uses_barrier);
  field("uses_subgroup_operations", settings.uses_subgroup_operations);
  field("uses_demote", settings.uses_demote);
  field("writes_memory", settings.writes_memory);
  field("inputs_read", settings.inputs_read, WordSet{slot_words()});
  field("outputs_written", settings.outputs_written, WordSet{slot_words()});
}

// The same for a `variable` line.
template <typename Var, typename Field>
void for_each_property(Var& variable, Field&& field) {
  field("size", variable.size);
  field("alignment", variable.alignment);
  field("aliased", variable.aliased);
  field("scalar_bits", variable.scalar_bits);
  field("system_value", variable.system_value, immediate_words(Imm::system_value));
  field("location", variable.location, slot_words());
  field("component", variable.component);
  field("row_scalars", variable.row_scalars);
  field("vertex_size", variable.vertex_size);
  field("scalar_type", variable.scalar_type, scalar_type_words());
  field("interpolation", variable.interpolation, immediate_words(Imm::interpolation));
  field("sample_place", variable.sample_place, sample_place_words());
  field("invariant", variable.invariant);
}

// The same for a `capture` line.
template <typename Word, typename Field>
void for_each_capture_field(Word& capture, Field&& field) {
  field("slot", capture.slot, slot_words());
  field("component", capture.component);
  field("buffer", capture.buffer);
  field("offset", capture.offset);
  field("stride", capture.stride);
  field("stream", capture.stream);
}

// The same for what follows an image operation's action. Bit-fields cannot be referred to, so each goes by a copy.
template <typename Field>
ImageOperation for_each_image_field(ImageOperation operation, Field&& field) {
  const auto visit = [&](std::string_view name, auto value, auto... words) {
    field(name, value, words...);
    return value;
  };
  static constexpr std::string_view components[] = {"0", "1", "2", "3"};
  operation.dimension = visit("dimension", operation.dimension, image_dimension_words());
  operation.arrayed = visit("arrayed", operation.arrayed != 0);
  operation.multisampled = visit("multisampled", operation.multisampled != 0);
  operation.compares = visit("compares", operation.compares != 0);
  operation.has_offset = visit("has_offset", operation.has_offset != 0);
  operation.has_min_level = visit("has_min_level", operation.has_min_level != 0);
  operation.gathered_component = visit("gathered_component", operation.gathered_component, Words(components));
  operation.texel_type = visit("texel_type", operation.texel_type, scalar_type_words());
  operation.narrow_texels = visit("narrow_texels", operation.narrow_texels != 0);
  return operation;
}

}  // namespace scoria::ir::text
