#include "fixed_function/stages/unfused.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "fixed_function/stages/fuse.h"
#include "fixed_function/stages/vertex_fetch.h"
#include "ir/fragment_rows.h"
#include "ir/walk.h"
#include "support/error.h"

namespace scoria::fixed_function {
namespace {

using ir::Imm;
using ir::Instr;
using ir::Op;
using ir::Slot;

constexpr uint32_t alpha = 3;

// A shader's stores to its outputs.
class Outputs {
 public:
  // Removes those that nothing reads: only fixed function reads a named slot, and only the next stage a location.
  explicit Outputs(ir::Shader& shader) : b_(shader, ir::Cursor::before(*get_entrypoint(shader).body.last)) {
    for (Instr& instr : get_entrypoint(shader).body.instrs()) {
      if (instr.op != Op::store_output) continue;
      store(instr.slot(), instr.get(Imm::component)) = &instr;
      const uint32_t unread =
          is_location(instr.slot()) ? ir::output_flag::not_varying : ir::output_flag::not_system_value;
      if (instr.get(Imm::output_flags) & unread) drop(instr.slot(), instr.get(Imm::component));
    }
  }

  bool changed() const { return changed_; }
  // A word counts on from the slot's first into the next slots.
  bool has(Slot slot, uint32_t word = 0) { return store(slot, word) != nullptr; }

  // The number of words up to the last one that is stored, of the first `most`.
  uint32_t length(Slot slot, uint32_t most) {
    while (most > 0 && !has(slot, most - 1)) --most;
    return most;
  }

  void drop(Slot slot, uint32_t word) {
    if (!has(slot, word)) return;
    ir::remove(*std::exchange(store(slot, word), nullptr));
    changed_ = true;
  }

  void move(Slot from, uint32_t from_word, Slot to, uint32_t to_word) {
    if (!has(from, from_word)) return;
    Instr& moved = *std::exchange(store(from, from_word), nullptr);
    moved.set(Imm::slot, static_cast<uint32_t>(to) + to_word / 4);
    moved.set(Imm::component, to_word % 4);
    store(to, to_word) = &moved;
    changed_ = true;
  }

  void fill_with_zeros(Slot slot, uint32_t words) {
    for (uint32_t word = 0; word < words; ++word) {
      if (has(slot, word)) continue;
      const ir::Immediates place = ir::immediates(static_cast<uint32_t>(slot) + word / 4, word % 4);
      store(slot, word) = b_.emit(Op::store_output, 0, {b_.u32(0)}, place);
      changed_ = true;
    }
  }

 private:
  Instr*& store(Slot slot, uint32_t word) { return stores_[4 * static_cast<size_t>(slot) + word]; }

  ir::Builder b_;
  std::array<Instr*, 4 * static_cast<size_t>(Slot::count)> stores_ = {};
  bool changed_ = false;
};

// Reads attributes by loads in the shader.
class ShaderFetch {
 public:
  ShaderFetch(Generator& g, const VertexBuffers& buffers, const ir::SystemValueOptions& target)
      : g_(g), buffers_(buffers), target_(target) {}

  void need(const VertexAttribute& attribute, unsigned components) {
    const Format& format = format_of(attribute.format);
    for (unsigned i = 0; format.bytes % 4 == 0 && i < format.bytes / 4U; ++i) {
      if (needs_word(format, components, i)) words_[{attribute.binding, attribute.offset + 4 * i}];
    }
  }

  // After every need() is known, so that adjacent words are one load whichever attributes they belong to.
  Texel fetch(const VertexAttribute& attribute, bool is_robust) {
    const Format& format = format_of(attribute.format);
    TexelWords words = {};
    const uint32_t unit = format.bytes % 4 == 0 ? 4 : format.bytes % 2 == 0 ? 2 : 1;
    for (uint32_t at = 0; at < format.bytes; at += unit) {
      const uint32_t offset = attribute.offset + at;
      const Int part =
          unit == 4 ? word(attribute, offset) : resize(Op::u2u, 32, load(attribute, offset, 8 * unit, 1)[0]);
      words[at / 4] = at % 4 == 0 ? part : words[at / 4] | part << (8 * (at % 4));
    }
    if (is_robust) {
      const Int size = g_.term<Int>(g_.builder().emit(Op::buffer_size, 32, {handle(attribute.binding)}));
      const Int index = element(attribute);
      words = zeros_unless_inside(words, index, stride(attribute.binding), g_.integer(attribute.offset + format.bytes),
                                  size);
    }
    return unpack(g_, format, words);
  }

  // A word that was fetched before the shader ran: see codegen::VertexBatch::fetched.
  Int prefetched(uint32_t list) {
    const Int start = stride(0) * list;
    return load(0, start + read(ir::SystemValue::subgroup_invocation) * 4, 32, 1)[0];
  }

 private:
  Int read(ir::SystemValue which) { return g_.term<Int>(g_.builder().system_value(which)); }

  Int index_with_base(bool per_instance) {
    using enum ir::SystemValue;
    if (per_instance ? target_.instance_index_has_base : target_.vertex_index_has_base) {
      return read(per_instance ? instance_index : vertex_index);
    }
    const Int zero_based = read(per_instance ? instance_index_zero_based : vertex_index_zero_based);
    return zero_based + read(per_instance ? base_instance : base_vertex);
  }

  Int element(const VertexAttribute& attribute) {
    const Int index = index_with_base(attribute.per_instance != 0);
    if (attribute.divisor == 1) return index;
    return divided_instance(index, read(ir::SystemValue::base_instance), attribute.divisor);
  }

  ir::Value handle(uint32_t binding) {
    return g_.builder().u32(buffers_.first_handle + binding * buffers_.handle_stride);
  }

  Int stride(uint32_t binding) {
    return g_.term<Int>(g_.builder().emit(Op::argument, 32, {}, {buffers_.first_stride + binding}));
  }

  std::array<Int, 4> load(const VertexAttribute& attribute, uint32_t offset, unsigned bits, unsigned components) {
    const Int step = stride(attribute.binding);
    return load(attribute.binding, element(attribute) * step + offset, bits, components);
  }

  std::array<Int, 4> load(uint32_t binding, Int address, unsigned bits, unsigned components) {
    return g_.components(g_.builder().emit(Op::load_at, bits, {handle(binding), address.value},
                                           ir::immediates(ir::Space::buffer, ir::Access::read_only), components));
  }

  Int word(const VertexAttribute& attribute, uint32_t offset) {
    const auto find = [&](uint32_t at) { return words_.find({attribute.binding, at}); };
    const auto is_wanted = [&](uint32_t at) { return find(at) != words_.end() && !find(at)->second.value; };
    unsigned count = 0;
    while (count < ir::max_components && is_wanted(offset + 4 * count)) ++count;
    if (count != 0) {
      const std::array<Int, 4> loaded = load(attribute, offset, 32, count);
      for (unsigned i = 0; i < count; ++i) find(offset + 4 * i)->second = loaded[i];
    }
    return find(offset) != words_.end() ? find(offset)->second : g_.integer(0);
  }

  Generator& g_;
  const VertexBuffers& buffers_;
  const ir::SystemValueOptions& target_;
  std::map<std::pair<uint32_t, uint32_t>, Int> words_;  // Those needed, by binding and offset. Null until loaded.
};

}  // namespace

bool settle_vertex_outputs(ir::Shader& shader, uint32_t varying_rows, StageInterface& interface) {
  constexpr uint32_t max_distances = 8;
  Outputs outputs(shader);
  outputs.fill_with_zeros(Slot::position, 4);
  uint32_t rows = StageInterface::position_row + 1;
  const bool has_extras = outputs.has(Slot::point_size) || outputs.has(Slot::layer) || outputs.has(Slot::viewport);
  interface.extras_row = has_extras ? rows++ : 0;

  interface.clip_distances = outputs.length(Slot::clip_distance_0, max_distances);
  interface.cull_distances = outputs.length(Slot::cull_distance_0, max_distances);
  const uint32_t distances = interface.clip_distances + interface.cull_distances;
  if (distances > max_distances) {
    fail(ErrorKind::over_limit, "{} clip and cull distances are more than {}", distances, max_distances);
  }
  for (uint32_t i = 0; i < interface.cull_distances; ++i) {
    outputs.move(Slot::cull_distance_0, i, Slot::clip_distance_0, interface.clip_distances + i);
  }
  outputs.fill_with_zeros(Slot::clip_distance_0, distances);
  interface.distance_row = distances != 0 ? rows : 0;
  interface.varying_row = rows + divide_up(distances, 4U);
  interface.vertex_rows = interface.varying_row + varying_rows;
  return outputs.changed();
}

bool settle_fragment_outputs(ir::Shader& shader, const FragmentState& state, StageInterface& interface) {
  namespace row = ir::output_row;
  plan_tests(shader, state, interface);
  const bool per_sample = interface.runs_per_sample != 0;
  const bool changed = std::exchange(shader.info.runs_per_sample, per_sample) != per_sample;

  Outputs outputs(shader);
  // Compaction leaves the alpha after the last colour.
  const auto color_words = static_cast<uint32_t>(4 * state.colors.size());
  outputs.move(Slot(), color_words + alpha, Slot::depth, alpha);
  if (interface.tests_late == 0) {
    outputs.drop(Slot::depth, 0);
    outputs.drop(Slot::stencil, 0);
  }

  interface.output_rows = {};
  const auto note = [&](uint32_t number, bool written) {
    interface.output_rows[number / 32] |= uint32_t{written} << number % 32;
  };
  for (uint32_t word = 0; word < color_words; ++word) note(row::colors + word, outputs.has(Slot(), word));
  for (uint32_t word = 0; word < 4; ++word) note(row::dual_source + word, outputs.has(Slot::dual_source, word));
  note(row::depth, outputs.has(Slot::depth));
  note(row::stencil, outputs.has(Slot::stencil));
  note(row::sample_mask, outputs.has(Slot::sample_mask));
  note(row::coverage_alpha, outputs.has(Slot::depth, alpha));
  return changed || outputs.changed();
}

bool lower_vertex_fetch(ir::Shader& shader, const VertexState& state, const VertexBuffers& buffers,
                        const ir::LoweringOptions& target) {
  ir::Block& body = get_entrypoint(shader).body;
  std::vector<Instr*> loads;
  std::array<uint8_t, static_cast<size_t>(Slot::count)> components = {};
  for_each_instr(body, [&](Instr& instr) {
    if (instr.op != Op::load_input) return;
    loads.push_back(&instr);
    components[instr.get(Imm::slot)] |= 1U << instr.get(Imm::component);
  });

  ir::Builder builder(shader, ir::Cursor::at_start(body));
  Generator g(builder, target.alu);
  std::array<std::optional<Texel>, static_cast<size_t>(Slot::count)> texels;
  std::vector<VertexAttribute> attributes = state.attributes;
  std::erase_if(attributes, [&](const VertexAttribute& attribute) {
    return attribute.location >= ir::max_locations || components[attribute.location] == 0;
  });
  std::ranges::stable_sort(attributes, {}, &VertexAttribute::offset);
  ShaderFetch fetch(g, buffers, target.system_values);
  for (const VertexAttribute& attribute : attributes) fetch.need(attribute, components[attribute.location]);
  for (const VertexAttribute& attribute : attributes)
    texels[attribute.location] = fetch.fetch(attribute, state.is_robust != 0);
  const uint32_t fetched = state.is_dynamic != 0 ? input_locations(body) : 0;
  for (Instr* load : loads) {
    const uint32_t component = load->get(Imm::component);
    if (fetched != 0 && is_location(load->slot())) {
      builder.advance_to(ir::Cursor::before(*load));
      ir::replace(*load, fetch.prefetched(fetched_list(fetched, load->get(Imm::slot), component)).value);
      continue;
    }
    const std::optional<Texel>& texel = texels[load->get(Imm::slot)];
    ir::replace(*load, texel ? (*texel)[component].value : g.real(component == alpha ? 1 : 0).value);
  }
  return !loads.empty();
}

}  // namespace scoria::fixed_function
