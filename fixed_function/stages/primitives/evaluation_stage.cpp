// The tessellation evaluation function. A lane has a point, and all are of one patch, so its inputs are uniform.
#include "fixed_function/stages/primitives/patch_layout.h"
#include "fixed_function/stages/shader_body.h"

namespace scoria::fixed_function {
namespace {

using ir::Op;
using ir::SystemValue;

class EvaluationStage {
 public:
  EvaluationStage(ir::Shader& shader, const Patch& patch, const ir::AluOptions& target)
      : has_triangles_(shader.info.domain == ir::Domain::triangles),
        body_(shader, target),
        g_(body_.generator()),
        layout_(patch) {}

  void build(const NextStage& next, StageInterface& interface) {
    const Int count = body_.field(offsetof(EvaluationCall, count));
    g_.repeat(g_.integer(0), count, g_.lanes(), [&](Int first) {
      body_.without_padding(first, count, [&] {
        u_ = body_.load_list(offsetof(EvaluationCall, u), first).as<Float>();
        v_ = body_.load_list(offsetof(EvaluationCall, v), first).as<Float>();
        body_.rewrite_here([&](ir::Instr& instr) { lower(instr); });
        const VertexWords vertex = lay_out_vertex(g_, outputs_, next, interface);
        const Int vertices = body_.pointer_field(offsetof(EvaluationCall, vertices));
        vertex.store_all_lanes(g_, vertices + widen_to_64(first) * vertex.bytes(), vertex.bytes());
      });
    });
  }

 private:
  void lower(ir::Instr& instr) {
    switch (instr.op) {
      case Op::system_value: return replace(instr, system_value(instr).value);
      case Op::load_input: return replace(instr, read(instr, nullptr).value);
      case Op::load_vertex_input: return replace(instr, read(instr, instr.operand(0)).value);
      case Op::store_output: outputs_.take(instr, g_.term<Int>(instr.operand(0))); return remove(instr);
      default: return;
    }
  }

  Int read(const ir::Instr& load, ir::Value vertex) {
    const Range patch = {body_.pointer_field(offsetof(EvaluationCall, patch)), g_.integer(layout_.bytes())};
    return g_.load(patch, layout_.offset(g_, load, vertex), 32, 1, ir::Access::read_only)[0];
  }

  Int system_value(const ir::Instr& instr) {
    switch (instr.system_value()) {
      case SystemValue::tessellation_coord: return coordinate(instr.get(ir::Imm::component)).as<Int>();
      case SystemValue::patch_vertices: return g_.integer(layout_.vertices());
      case SystemValue::primitive_id: return body_.field(offsetof(EvaluationCall, primitive_id));
      case SystemValue::view_index: return body_.field(offsetof(EvaluationCall, view_index));
      default: return body_.common_system_value(instr.system_value());
    }
  }

  Float coordinate(uint32_t axis) {
    if (axis < 2) return axis == 0 ? u_ : v_;
    return has_triangles_ ? 1.0 - u_ - v_ : g_.real(0);
  }

  bool has_triangles_;
  ShaderBody body_;
  Generator& g_;
  PatchLayout layout_;
  Outputs outputs_;
  Float u_;
  Float v_;
};

}  // namespace

void fuse_evaluation_stage(ir::Shader& shader, const Patch& patch, const NextStage& next, const ir::AluOptions& target,
                           StageInterface& interface) {
  const ir::ShaderInfo& info = shader.info;
  TessellationInterface& tessellation = interface.tessellation;
  tessellation.domain = info.domain;
  tessellation.spacing = info.spacing;
  tessellation.winding = info.winding;
  tessellation.point_mode = info.point_mode;
  EvaluationStage(shader, patch, target).build(next, interface);
}

}  // namespace scoria::fixed_function
