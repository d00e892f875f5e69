// What only geometry shaders do: emit vertices, and end strips.
#include "spirv_to_ir/operations/rules.h"

namespace scoria::spirv {
namespace {

template <ir::Op action, bool names_stream>
void act_on_stream(Operation& op) {
  if (op.context.shader.info.stage != ir::Stage::geometry) invalid("only a geometry shader may use it");
  const uint64_t stream = names_stream ? op.constant_operand(0) : 0;
  check_limit(stream, ir::max_streams - 1, "the number of a stream");
  op.b.emit(action, 0, {}, ir::immediates(stream));
}

using enum spv::Op;
constexpr Rule rules[] = {
    {OpEmitVertex, act_on_stream<ir::Op::emit_vertex, false>},
    {OpEmitStreamVertex, act_on_stream<ir::Op::emit_vertex, true>},
    {OpEndPrimitive, act_on_stream<ir::Op::end_primitive, false>},
    {OpEndStreamPrimitive, act_on_stream<ir::Op::end_primitive, true>},
};

}  // namespace

std::span<const Rule> geometry_rules() { return rules; }

}  // namespace scoria::spirv
