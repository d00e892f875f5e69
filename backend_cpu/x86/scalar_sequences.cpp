// Encodes the scalar instructions that take a choice of form, or more than one x86 instruction.
#include "backend_cpu/x86/sequences.h"

namespace scoria::cpu {
namespace {

using namespace Xbyak::util;
using Xbyak::Reg32e;

template <typename ByImmediate, typename ByRegister>
void shift(CodeWriter& x, Operands& o, ByImmediate by_immediate, ByRegister by_register) {
  if (o.source() != Source::immediate) return by_register(o.scalar_def(), o.scalar(use_a), o.scalar(use_m));
  if (o.scalar_def() != o.scalar(use_a)) x.mov(o.scalar_def(), o.scalar(use_a));
  by_immediate(o.scalar_def(), o.displacement());
}

void move_if(CodeWriter& x, Condition condition, const Reg32e& to, const Reg32e& from) {
  switch (condition) {
    case Condition::below: return x.cmovb(to, from);
    case Condition::above_equal: return x.cmovae(to, from);
    case Condition::equal: return x.cmove(to, from);
    case Condition::not_equal: return x.cmovne(to, from);
    case Condition::below_equal: return x.cmovbe(to, from);
    case Condition::above: return x.cmova(to, from);
    case Condition::less: return x.cmovl(to, from);
    case Condition::greater_equal: return x.cmovge(to, from);
  }
}

// result = result op value
void combine(CodeWriter& x, ir::AtomicOp op, const Reg32e& result, const Reg32e& value) {
  const auto keep_value_if = [&](Condition condition) {
    x.cmp(value, result);
    move_if(x, condition, result, value);
  };
  switch (op) {
    case ir::AtomicOp::imin: return keep_value_if(Condition::less);
    case ir::AtomicOp::imax: return keep_value_if(Condition::greater_equal);
    case ir::AtomicOp::umin: return keep_value_if(Condition::below);
    case ir::AtomicOp::umax: return keep_value_if(Condition::above);
    case ir::AtomicOp::iand: return x.and_(result, value);
    case ir::AtomicOp::ior: return x.or_(result, value);
    case ir::AtomicOp::ixor: return x.xor_(result, value);
    case ir::AtomicOp::add: return x.add(result, value);
    default: return x.mov(result, value);
  }
}

}  // namespace

void encode_to_scalar(CodeWriter& x, Operands& o) {
  o.bytes() == 8 ? x.vmovq(o.scalar_def().cvt64(), o.a_low()) : x.vmovd(o.scalar_def().cvt32(), o.a_low());
}

void encode_imul(CodeWriter& x, Operands& o) {
  if (o.source() == Source::immediate) return x.imul(o.scalar_def(), o.scalar(use_a), o.displacement());
  o.two_address([&]<typename M>(const Reg32e& d, const M& m) {
    if constexpr (!std::is_integral_v<M>) x.imul(d, m);
  });
}

void encode_shl(CodeWriter& x, Operands& o) {
  shift(
      x, o, [&](const auto&... v) { x.shl(v...); }, [&](const auto&... v) { x.shlx(v...); });
}

void encode_shr(CodeWriter& x, Operands& o) {
  shift(
      x, o, [&](const auto&... v) { x.shr(v...); }, [&](const auto&... v) { x.shrx(v...); });
}

void encode_sar(CodeWriter& x, Operands& o) {
  shift(
      x, o, [&](const auto&... v) { x.sar(v...); }, [&](const auto&... v) { x.sarx(v...); });
}

void encode_udiv(CodeWriter& x, Operands& o) {
  x.mov(eax, o.scalar(use_a));
  x.xor_(edx, edx);
  x.div(o.scalar(use_m));
  x.mov(o.scalar_def(), eax);
}

void encode_load(CodeWriter& x, Operands& o) {
  if (o.bytes() < 4) return x.movzx(o.scalar_def(), o.scalar_m());
  o.with_m(o.scalar_def(), [&](const auto&... v) { x.mov(v...); });
}

void encode_load_signed(CodeWriter& x, Operands& o) {
  o.bytes() < 4 ? x.movsx(o.scalar_def().cvt64(), o.scalar_m()) : x.movsxd(o.scalar_def().cvt64(), o.scalar_m());
}

void encode_store(CodeWriter& x, Operands& o) { x.mov(o.address(), o.scalar(use_a).changeBit(8 * o.bytes())); }

void encode_branch_compare(CodeWriter& x, Operands& o) {
  o.with_m(o.scalar(use_a), [&](const auto&... v) { x.cmp(v...); });
}

void encode_branch_any(CodeWriter& x, Operands& o) { x.vtestps(o.a(), o.m()); }

void encode_set_if(CodeWriter& x, Operands& o) {
  encode_branch_compare(x, o);
  x.mov(eax, ~0U);
  x.mov(o.scalar_def().cvt32(), 0);
  move_if(x, static_cast<Condition>(o.imm()), o.scalar_def().cvt32(), eax);
}

void encode_move_if(CodeWriter& x, Operands& o) {
  encode_branch_compare(x, o);
  const auto condition = static_cast<Condition>(o.imm());
  const Xbyak::Reg64 result = o.scalar_def().cvt64();
  const Xbyak::Reg64 if_true = o.scalar(use_c).cvt64();
  const Xbyak::Reg64 if_false = o.scalar(use_base).cvt64();
  if (result == if_true) return move_if(x, !condition, result, if_false);
  if (result != if_false) x.mov(result, if_false);
  move_if(x, condition, result, if_true);
}

void encode_atomic(CodeWriter& x, Operands& o) {
  const auto op = static_cast<ir::AtomicOp>(o.imm() & ~atomic_locked);
  const bool locked = o.imm() & atomic_locked;
  const Xbyak::Address memory = o.address();
  const Reg32e value = o.scalar(use_a);
  const Reg32e old = o.general(Xbyak::Operand::RAX);
  const Reg32e updated = o.general(Xbyak::Operand::RDX);
  if (op == ir::AtomicOp::compare_exchange) {
    x.mov(old, o.scalar(use_c));
    if (locked) x.lock();
    x.cmpxchg(memory, value);
  } else if (op == ir::AtomicOp::add && locked) {
    x.mov(old, value);
    x.lock();
    x.xadd(memory, old);
  } else {
    x.mov(old, memory);
    const uint8_t* retry = x.getCurr();
    x.mov(updated, old);
    combine(x, op, updated, value);
    if (locked) {
      x.lock();
      x.cmpxchg(memory, updated);
      x.jne(retry);
    } else {
      x.mov(memory, updated);
    }
  }
  if (!o.inst().def_is_dead) x.mov(o.scalar_def(), old);
}

}  // namespace scoria::cpu
