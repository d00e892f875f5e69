#include "ir/analysis/upper_bounds.h"

#include <algorithm>
#include <bit>

#include "ir/walk.h"

namespace scoria::ir {
namespace {

constexpr uint64_t unbounded = UINT32_MAX;

}  // namespace

UpperBounds::UpperBounds(const Shader& shader, const Impl& impl, uint32_t lanes)
    : bounds_(shader.id_count(), unbounded) {
  for_each_instr(impl.body, [&](const Instr& instr) {
    if (instr.bits == 32) bounds_[instr.id] = std::min(derive(instr, lanes), unbounded);
  });
}

uint64_t UpperBounds::derive(const Instr& instr, uint32_t lanes) const {
  const auto bound = [&](size_t index) -> uint64_t { return (*this)[*instr.operand(index)]; };
  const auto has_constant = [&] { return instr.operand(1)->is_constant(); };
  switch (instr.op) {
    case Op::system_value: return instr.system_value() == SystemValue::lane_index ? lanes - 1 : unbounded;
    case Op::iadd: return bound(0) + bound(1);
    case Op::imul: return bound(0) * bound(1);
    case Op::umul_high: return bound(0) * bound(1) >> 32;
    case Op::iand:
    case Op::umin: return std::min(bound(0), bound(1));
    case Op::ior:
    case Op::ixor: return bit_mask(std::bit_width(bound(0) | bound(1)));
    case Op::umax: return std::max(bound(0), bound(1));
    case Op::select: return std::max(bound(1), bound(2));
    case Op::udiv: return bound(0);
    case Op::ishl: return has_constant() ? bound(0) << bound(1) % 32 : unbounded;
    case Op::ushr: return has_constant() ? bound(0) >> bound(1) % 32 : bound(0);
    case Op::u2u: return bit_mask(instr.operand(0)->bits);
    default: return unbounded;
  }
}

}  // namespace scoria::ir
