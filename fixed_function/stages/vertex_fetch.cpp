// Attributes that are whole words are read up to 16 bytes at a time, whichever attributes those belong to: a gather of
// four words costs about what a gather of two does.
#include "fixed_function/stages/vertex_fetch.h"

#include <algorithm>
#include <bit>

#include "fixed_function/stages/groups.h"
#include "ir/walk.h"
#include "support/bits.h"

namespace scoria::fixed_function {
namespace {

constexpr uint32_t widest_load = 16;

}  // namespace

bool needs_word(const Format& format, unsigned components, unsigned word) {
  for (unsigned i = 0; i < format.channels.size(); ++i) {
    const Channel channel = format.channels[i];
    if ((components >> i & 1) != 0 && channel.bits != 0 && channel.offset / 32 == word) return true;
  }
  return false;
}

TexelWords zeros_unless_inside(TexelWords words, Int element, Int stride, Int end, Int buffer_size) {
  const Bool wraps = !is_zero(binary(ir::Op::umul_high, element, stride));
  const Bool is_inside = (buffer_size >= end) & (buffer_size - end >= element * stride) & !wraps;
  for (Int& word : words) {
    if (word.value) word = select(is_inside, word, literal_like(word, 0));
  }
  return words;
}

Int divided_instance(Int instance_index, Int base_instance, uint32_t divisor) {
  if (divisor <= 1) return divisor == 0 ? base_instance : instance_index;
  return base_instance + binary(ir::Op::udiv, instance_index - base_instance, divisor);
}

uint32_t input_locations(const ir::Block& code) {
  uint32_t locations = 0;
  for_each_instr(code, [&](const ir::Instr& instr) {
    if (instr.op == ir::Op::load_input && is_location(instr.slot())) locations |= 1U << instr.get(ir::Imm::slot);
  });
  return locations;
}

uint32_t fetched_list(uint32_t fetched_locations, uint32_t location, uint32_t component) {
  return 4 * std::popcount(fetched_locations & bit_mask(location)) + component;
}

VertexFetch::VertexFetch(Generator& g, const VertexState& state, const ir::Block& code)
    : g_(g), fetched_locations_(state.is_dynamic != 0 ? input_locations(code) : 0), is_robust_(state.is_robust != 0) {
  for_each_instr(code, [&](const ir::Instr& instr) {
    if (instr.op == ir::Op::load_input && is_location(instr.slot())) {
      components_read_[instr.get(ir::Imm::slot)] |= 1U << instr.get(ir::Imm::component);
    }
  });
  for (const VertexAttribute& attribute : state.attributes) {
    const Format& format = format_of(attribute.format);
    Binding& binding = bindings_[attribute.binding];
    binding.extent = std::max(binding.extent, attribute.offset + format.bytes);
    attributes_.at(attribute.location) = &attribute;
    const unsigned components = components_read_[attribute.location];
    if (components == 0) continue;

    const Int buffers = g.read_pointer(g.call_data(), offsetof(VertexCall, buffers));
    const size_t buffer = attribute.binding * sizeof(VertexBuffer);
    binding.range.address = g.read_pointer(buffers, buffer + offsetof(VertexBuffer, address));
    binding.range.size = g.read(buffers, buffer + offsetof(VertexBuffer, size));
    binding.stride = g.read(buffers, buffer + offsetof(VertexBuffer, stride));
    if (format.bytes % 4 != 0) continue;
    for (unsigned i = 0; i < format.bytes / 4U; ++i) {
      if (needs_word(format, components, i)) binding.needed_words.push_back(attribute.offset + 4 * i);
    }
  }
  for (auto& [number, binding] : bindings_) std::ranges::sort(binding.needed_words);
}

Int VertexFetch::component(uint32_t location, unsigned index) {
  if (location < ir::max_locations && fetched_locations_ != 0) return prefetched(location, index);
  if (location >= ir::max_locations || !attributes_[location]) return g_.real(index == 3 ? 1 : 0).as<Int>();
  std::optional<Texel>& texel = texels_[location];
  if (!texel) texel = fetch(*attributes_[location]);
  return (*texel)[index];
}

Int VertexFetch::prefetched(uint32_t location, unsigned index) {
  const Int pitch = g_.read(g_.call_data(), offsetof(VertexCall, fetched_pitch));
  const Int list = pitch * fetched_list(fetched_locations_, location, index);
  const Int offset = widen_to_64(list + first_ * 4);
  const Int address = g_.read_pointer(g_.call_data(), offsetof(VertexCall, fetched)) + offset;
  return g_.term<Int>(Groups{{&address, 1}, 0, 4}.load(g_, 32, 1));
}

Int VertexFetch::element(const VertexAttribute& attribute) {
  if (attribute.per_instance == 0) return vertex_index_;
  if (attribute.divisor == 1) return instance_index_;
  return divided_instance(instance_index_, g_.read(g_.call_data(), offsetof(VertexCall, base_instance)),
                          attribute.divisor);
}

Texel VertexFetch::fetch(const VertexAttribute& attribute) {
  const Format& format = format_of(attribute.format);
  Binding& binding = bindings_[attribute.binding];
  const Int index = element(attribute);
  const Int start = index * binding.stride;
  TexelWords words = {};
  if (format.bytes % 4 != 0) {
    words = load_words(g_, binding.range, start + attribute.offset, format.bytes, ir::Access::read_only);
  } else {
    for (unsigned i = 0; i < format.bytes / 4U; ++i) {
      const bool is_needed = needs_word(format, components_read_[attribute.location], i);
      words[i] = is_needed ? word(binding, start, attribute.offset + 4 * i) : g_.integer(0);
    }
  }
  if (is_robust_) {
    words = zeros_unless_inside(words, index, binding.stride, g_.integer(attribute.offset + format.bytes),
                                binding.range.size);
  }
  return unpack(g_, format, words);
}

Int VertexFetch::word(Binding& binding, Int start, uint32_t offset) {
  if (const auto loaded = binding.words.find(offset); loaded != binding.words.end()) return loaded->second;
  // Windows are laid over the needed words from the lowest up, so that they are few whatever the order of the reads.
  uint32_t first = 0;
  uint32_t end = 0;
  for (const uint32_t needed : binding.needed_words) {
    if (needed % 4 != offset % 4) continue;
    if (end == 0 || needed >= first + widest_load) {
      if (end > offset) break;
      first = needed;
    }
    end = needed + 4;
  }
  // Four words are quicker than three, but a read past the last vertex's attributes would leave the buffer.
  if (end - first == 12 && end + 4 <= binding.extent) end += 4;
  if (end - first == 12 && first >= 4) first -= 4;
  const std::array<Int, 4> words = g_.load(binding.range, start + first, 32, (end - first) / 4, ir::Access::read_only);
  for (uint32_t at = first; at < end; at += 4) binding.words.emplace(at, words[(at - first) / 4]);
  return words[(offset - first) / 4];
}

}  // namespace scoria::fixed_function
