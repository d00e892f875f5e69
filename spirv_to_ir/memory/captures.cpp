// What has an Offset is captured. Its parts follow one another in the buffer, each aligned to its widest scalar, which
// is the natural layout.
#include "spirv_to_ir/memory/captures.h"

#include "ir/variable_slots.h"

namespace scoria::spirv {
namespace {

using spv::Decoration;

// What the enclosing declarations say.
struct Place {
  std::optional<uint64_t> buffer;
  std::optional<uint64_t> offset;
  uint32_t stride = 0;
  uint32_t stream = 0;

  void apply(const Decorations& decorations) {
    if (!offset) offset = decorations.get(Decoration::Offset);
    // A member's is that of the first block of an array, so the variable's stands.
    if (!buffer) buffer = decorations.get(Decoration::XfbBuffer);
    stride = decorations.get(Decoration::XfbStride).value_or(stride);
    stream = decorations.get(Decoration::Stream).value_or(stream);
  }
};

const Type* innermost_element(const Type* type) { return type->is_array() ? innermost_element(type->element) : type; }

void record_leaf(Context& context, const Type& type, const ir::Variable& variable, const Place& place) {
  if (variable.scalar_bits < 32) invalid("transform feedback captures only numbers of 32 and 64 bits");
  if (*place.offset % 4 != 0 || place.stride % 4 != 0) invalid("a captured output is not aligned to 4 bytes");
  check_limit(*place.buffer, ir::max_capture_buffers - 1, "the number of a transform feedback buffer");
  check_limit(place.stream, ir::max_streams - 1, "the number of a stream");
  const uint64_t end = *place.offset + type.size.natural;
  check_limit(end, ir::max_capture_bytes, "the number of bytes that a vertex takes in a transform feedback buffer");
  if (end > place.stride) invalid("a captured output ends at byte {}, past its XfbStride of {}", end, place.stride);

  context.spend(type.scalars);
  const uint32_t scalar_words = ir::words_in_scalar(variable);
  for (uint32_t i = 0; i < type.scalars * scalar_words; ++i) {
    const auto word = static_cast<uint32_t>(first_word_of(variable, i / scalar_words) + i % scalar_words);
    context.shader.captures.push_back({.slot = word / ir::words_in_slot,
                                       .component = word % ir::words_in_slot,
                                       .buffer = static_cast<uint32_t>(*place.buffer),
                                       .offset = static_cast<uint32_t>(*place.offset) + 4 * i,
                                       .stride = place.stride,
                                       .stream = place.stream});
  }
}

void record(Context& context, const Type& type, uint32_t first_variable, const Place& place) {
  if (!type.holds_structure) {
    if (place.buffer && place.offset) record_leaf(context, type, context.shader.variables[first_variable], place);
    return;
  }
  const Type& structure = *innermost_element(&type);
  context.spend(type.length);
  for (uint32_t i = 0; i < type.length; ++i) {
    Place part = place;
    if (!type.is_array()) {
      if (part.offset) *part.offset += type.members[i].offset.natural;
      part.apply(type.members[i].decorations);
    } else if (!structure.decorations->has(Decoration::Block)) {
      if (part.offset) *part.offset += uint64_t{i} * type.stride.natural;
    } else if (part.buffer) {
      // Each block of an array goes to the next buffer.
      *part.buffer += type.first_leaf(i) / std::max(structure.leaves, 1U);
    }
    record(context, type.part(i), first_variable + type.first_leaf(i), part);
  }
}

}  // namespace

void record_captures(Context& context, Id id, const Type& type, uint32_t first_variable) {
  Place place;
  place.apply(context.ids.decorations(id));
  record(context, type, first_variable, place);
}

}  // namespace scoria::spirv
