// The vertex function: for each step of the list, fetch, shade, and write the rows.
#include "fixed_function/stages/fuse.h"
#include "fixed_function/stages/shader_body.h"
#include "fixed_function/stages/vertex_fetch.h"
#include "fixed_function/stages/vertex_layout.h"

namespace scoria::fixed_function {
namespace {

using ir::Op;
using ir::SystemValue;

class VertexStage {
 public:
  VertexStage(ir::Shader& shader, const VertexState& state, const ir::AluOptions& target)
      : body_(shader, target), g_(body_.generator()), fetch_(g_, state, body_.code()) {}

  void build(const NextStage& next, StageInterface& interface) {
    interface.fetched_locations = fetch_.fetched_locations();
    const Int count = field(offsetof(VertexCall, count));
    g_.repeat(g_.integer(0), count, g_.lanes(), [&](Int first) {
      body_.without_padding(first, count, [&] {
        shade(first);
        const VertexWords vertex = lay_out_vertex(g_, body_.outputs(), next, interface);
        const Int vertices = body_.pointer_field(offsetof(VertexCall, vertices));
        vertex.store_all_lanes(g_, vertices + widen_to_64(first) * vertex.bytes(), vertex.bytes());
      });
    });
  }

 private:
  Int field(size_t offset) { return body_.field(offset); }

  void shade(Int first) {
    vertex_index_ = body_.load_list(offsetof(VertexCall, vertex_indices), first);
    instance_index_ = body_.load_list(offsetof(VertexCall, instance_indices), first);
    fetch_.begin_step(first, vertex_index_, instance_index_);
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

  ShaderBody body_;
  Generator& g_;
  VertexFetch fetch_;
  Int vertex_index_;
  Int instance_index_;
};

}  // namespace

void fuse_vertex_stage(ir::Shader& shader, const VertexState& state, const NextStage& next,
                       const ir::AluOptions& target, StageInterface& interface) {
  VertexStage(shader, state, target).build(next, interface);
}

}  // namespace scoria::fixed_function
