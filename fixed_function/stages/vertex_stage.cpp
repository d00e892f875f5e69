// The vertex function: for each step of the list, fetch, shade, and write the rows.
#include <algorithm>
#include <vector>

#include "fixed_function/stages/fuse.h"
#include "fixed_function/stages/groups.h"
#include "fixed_function/stages/shader_body.h"
#include "fixed_function/stages/vertex_fetch.h"

namespace scoria::fixed_function {
namespace {

using ir::Op;
using ir::Slot;
using ir::SystemValue;

class VertexStage {
 public:
  VertexStage(ir::Shader& shader, const VertexState& state, const ir::AluOptions& target)
      : padding_would_show_(shader.info.writes_memory || shader.info.uses_subgroup_operations),
        body_(shader, target),
        g_(body_.generator()),
        fetch_(g_, state, body_.code()) {}

  void build(uint32_t varying_rows, StageInterface& interface) {
    const Int count = field(offsetof(VertexCall, count));
    g_.repeat(g_.integer(0), count, g_.lanes(), [&](Int first) {
      const auto step = [&] {
        shade(first);
        store_rows(first, lay_out(varying_rows, interface));
      };
      padding_would_show_ ? g_.when(first + g_.lane() < count, step) : step();
    });
  }

 private:
  Int field(size_t offset) { return g_.read(g_.call_data(), offset); }
  Int element(size_t pointer_field, Int index, size_t stride) {
    return g_.read_pointer(g_.call_data(), pointer_field) + widen_to_64(index) * stride;
  }
  Int load_indices(size_t pointer_field, Int first) {
    const Int address = element(pointer_field, first, 4);
    return g_.term<Int>(Groups{{&address, 1}, 0, 4}.load(g_, 32, 1));
  }

  void shade(Int first) {
    vertex_index_ = load_indices(offsetof(VertexCall, vertex_indices), first);
    instance_index_ = load_indices(offsetof(VertexCall, instance_indices), first);
    fetch_.begin_step(vertex_index_, instance_index_);
    body_.move_here([&](ir::Instr& outermost) {
      body_.replace_inputs(outermost, [&](const ir::Instr& instr) -> ir::Value {
        if (instr.op == Op::system_value) return system_value(instr.system_value()).value;
        if (instr.op != Op::load_input) return nullptr;
        return fetch_.component(instr.get(ir::Imm::slot), instr.get(ir::Imm::component)).value;
      });
    });
  }

  Int system_value(SystemValue which) {
    switch (which) {
      case SystemValue::vertex_index: return vertex_index_;
      case SystemValue::instance_index: return instance_index_;
      case SystemValue::base_vertex: return field(offsetof(VertexCall, base_vertex));
      case SystemValue::base_instance: return field(offsetof(VertexCall, base_instance));
      case SystemValue::draw_index: return field(offsetof(VertexCall, draw_index));
      case SystemValue::view_index: return field(offsetof(VertexCall, view_index));
      default: return body_.common_system_value(which);
    }
  }

  // Appends the distances up to the last one that is written, and returns their number.
  uint32_t append_distances(std::vector<Int>& words, Slot low, Slot high) const {
    const size_t before = words.size();
    for (const Slot slot : {low, high}) words.insert(words.end(), body_.output(slot).begin(), body_.output(slot).end());
    while (words.size() > before && !words.back().value) words.pop_back();
    return words.size() - before;
  }

  // The words of a shaded vertex.
  std::vector<Int> lay_out(uint32_t varying_rows, StageInterface& interface) {
    std::vector<Int> words(4 * StageInterface::position_row);
    const auto append = [&](const OutputWords& row) { words.insert(words.end(), row.begin(), row.end()); };
    const auto rows = [&] { return static_cast<uint32_t>(words.size() / 4); };
    append(body_.output(Slot::position));

    OutputWords extras = {body_.output(Slot::point_size)[0], body_.output(Slot::layer)[0],
                          body_.output(Slot::viewport)[0]};
    interface.extras_row = 0;
    if (std::ranges::any_of(extras, &Int::value)) {
      if (!extras[0].value) extras[0] = g_.real(1).as<Int>();
      interface.extras_row = rows();
      append(extras);
    }

    const uint32_t distance_row = rows();
    interface.clip_distances = append_distances(words, Slot::clip_distance_0, Slot::clip_distance_1);
    interface.cull_distances = append_distances(words, Slot::cull_distance_0, Slot::cull_distance_1);
    words.resize(align_up(words.size(), 4));
    interface.distance_row = rows() > distance_row ? distance_row : 0;

    interface.varying_row = rows();
    for (uint32_t location = 0; location < varying_rows; ++location) append(body_.output(location));
    interface.vertex_rows = rows();
    for (Int& word : words) {
      if (!word.value) word = g_.integer(0);
    }
    return words;
  }

  void store_rows(Int first, std::span<const Int> words) {
    const auto stride = static_cast<uint32_t>(4 * words.size());
    const Int address = element(offsetof(VertexCall, vertices), first, stride);
    for (uint32_t word = 4 * StageInterface::position_row; word < words.size(); word += 4) {
      Groups{{&address, 1}, 4 * word, stride}.store(g_, words.subspan(word, 4));
    }
  }

  bool padding_would_show_;
  ShaderBody body_;
  Generator& g_;
  VertexFetch fetch_;
  Int vertex_index_;
  Int instance_index_;
};

}  // namespace

void fuse_vertex_stage(ir::Shader& shader, const VertexState& state, uint32_t varying_rows,
                       const ir::AluOptions& target, StageInterface& interface) {
  VertexStage(shader, state, target).build(varying_rows, interface);
}

}  // namespace scoria::fixed_function
