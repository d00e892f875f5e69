#include "ir/analysis/upper_bounds.h"

#include <algorithm>
#include <bit>

#include "ir/walk.h"

namespace scoria::ir {
namespace {

constexpr uint64_t unbounded = UINT32_MAX;

uint64_t system_value_bound(const Instr& instr, const ShaderInfo& info, uint32_t lanes) {
  switch (instr.system_value()) {
    case SystemValue::lane_index: return lanes - 1;
    case SystemValue::subgroup_invocation: return info.subgroup_size - 1;
    case SystemValue::local_invocation_id: return info.workgroup_size[instr.get(Imm::component)] - 1;
    case SystemValue::local_invocation_index: return info.workgroup_invocations() - 1;
    case SystemValue::subgroup_id: return (info.workgroup_invocations() - 1) / info.subgroup_size;
    default: return unbounded;
  }
}

}  // namespace

UpperBounds::UpperBounds(const Shader& shader, const Impl& impl, uint32_t lanes)
    : bounds_(shader.id_count(), unbounded) {
  for_each_instr(impl.body, [&](const Instr& instr) {
    if (instr.bits != 32) return;
    const bool is_given = instr.op == Op::system_value;
    bounds_[instr.id] = std::min(is_given ? system_value_bound(instr, shader.info, lanes) : derive(instr), unbounded);
  });
}

uint64_t UpperBounds::derive(const Instr& instr) const {
  const auto bound = [&](size_t index) -> uint64_t { return (*this)[*instr.operand(index)]; };
  const auto has_constant = [&] { return instr.operand(1)->is_constant(); };
  switch (instr.op) {
    case Op::iadd: return bound(0) + bound(1);
    case Op::imul: return bound(0) * bound(1);
    case Op::umul_high: return bound(0) * bound(1) >> 32;
    case Op::iand:
    case Op::umin: return std::min(bound(0), bound(1));
    case Op::ior:
    case Op::ixor: return bit_mask(std::bit_width(bound(0) | bound(1)));
    case Op::umax: return std::max(bound(0), bound(1));
    case Op::select: return std::max(bound(1), bound(2));
    case Op::read_first:
    case Op::udiv: return bound(0);
    case Op::ishl: return has_constant() ? bound(0) << bound(1) % 32 : unbounded;
    case Op::ushr: return has_constant() ? bound(0) >> bound(1) % 32 : bound(0);
    case Op::u2u: return bit_mask(instr.operand(0)->bits);
    default: return unbounded;
  }
}

}  // namespace scoria::ir
