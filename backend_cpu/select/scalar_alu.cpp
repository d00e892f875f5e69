// Integer arithmetic in general registers. For an affine value it computes the first lane of a slice.
#include <algorithm>
#include <optional>

#include "backend_cpu/select/selection.h"
#include "support/error.h"

namespace scoria::cpu {
namespace {

using ir::Instr;
using ir::Op;
using ir::Signature;

std::optional<Condition> condition_of(Op op) {
  switch (op) {
    case Op::ieq: return Condition::equal;
    case Op::ine: return Condition::not_equal;
    case Op::ilt:
    case Op::imin: return Condition::less;
    case Op::ige:
    case Op::imax: return Condition::greater_equal;
    case Op::ult:
    case Op::umin: return Condition::below;
    case Op::uge:
    case Op::umax: return Condition::above_equal;
    default: return std::nullopt;
  }
}

class ScalarAlu {
 public:
  ScalarAlu(Selection& s, const Instr& instr, uint32_t slice)
      : s_(s), a_(s.a), instr_(instr), slice_(slice), bytes_(scalar_bytes(*instr.operand(0))) {}

  Scalar select() { return instr_.op == Op::iadd && bytes_ == 4 ? add_lazily() : Scalar{compute()}; }

  Comparison compare(Condition condition) { return {condition, bytes_, reg(0), operand(1)}; }

 private:
  Scalar value(size_t index) { return s_.values.scalar(*instr_.operand(index), slice_); }
  Reg reg(size_t index) { return s_.values.scalar_reg(*instr_.operand(index), slice_); }
  Operand operand(size_t index) { return a_.scalar_operand(value(index), bytes_); }
  Reg constant(uint32_t number) { return a_.scalar_reg({Reg::none, number}); }

  Reg binary(X86 op) {
    const Reg left = reg(0);
    return a_.scalar(op, bytes_, left, operand(1));
  }

  Scalar add_lazily() {
    const Scalar x = value(0);
    const Scalar y = value(1);
    const Reg sum = x.is_constant()   ? y.reg
                    : y.is_constant() ? x.reg
                                      : a_.scalar(X86::lea, 4, Operand::at(x.reg).indexed(y.reg));
    const Scalar result = Scalar{sum, x.addend}.plus(y.addend);
    // A loop's counter needs a register anyway.
    for (const ir::Use& use : instr_.uses()) {
      if (use.user()->op == Op::repeat) return {a_.scalar_reg(result)};
    }
    return result;
  }

  Reg shift(X86 op) {
    const Reg shifted = reg(0);
    const Scalar count = value(1);
    return a_.scalar(op, bytes_, shifted,
                     count.is_constant() ? Operand::immediate(count.addend % instr_.bits) : reg(1));
  }

  Reg negate(Reg x) { return a_.scalar(X86::sub, bytes_, constant(0), x); }
  Reg high_half(Reg x) { return a_.scalar(X86::shr, 8, x, Operand::immediate(32)); }
  Reg sign_extended(size_t index) { return a_.scalar(X86::load_signed, instr_.operand(index)->bits / 8, reg(index)); }
  Reg truncated(Reg x) { return instr_.bits == 64 ? x : a_.scalar(X86::load, instr_.bits / 8, x); }

  Reg compute() {
    switch (instr_.op) {
      case Op::iadd: return binary(X86::add);
      case Op::isub: return binary(X86::sub);
      case Op::imul: return binary(X86::imul);
      case Op::iand: return binary(X86::and_);
      case Op::ior: return binary(X86::or_);
      case Op::ixor: return binary(X86::xor_);
      case Op::inot: return a_.scalar(X86::xor_, bytes_, reg(0), Operand::immediate(-1));
      case Op::ineg: return negate(reg(0));
      case Op::ishl: return shift(X86::shl);
      case Op::ishr: return shift(X86::sar);
      case Op::ushr: return shift(X86::shr);
      case Op::u2u: return instr_.bits > instr_.operand(0)->bits ? reg(0) : truncated(reg(0));
      case Op::i2i: return truncated(instr_.bits > instr_.operand(0)->bits ? sign_extended(0) : reg(0));
      case Op::unpack_low: return truncated(reg(0));
      case Op::unpack_high: return high_half(reg(0));
      default: return compute_in_steps();
    }
  }

  // Operands are named first, since the order in which C++ evaluates arguments must not decide the code.
  Reg compute_in_steps() {
    if (instr_.op == Op::select) {
      const Comparison test = scalar_test(s_, *instr_.operand(0));
      const Reg if_true = reg(1);
      return a_.move_if(test, if_true, reg(2));
    }
    const std::optional<Condition> condition = condition_of(instr_.op);
    if (condition && instr_.bits == 1) return a_.set_if(compare(*condition));
    const Reg x = instr_.op == Op::imul_high ? sign_extended(0) : reg(0);
    if (instr_.op == Op::iabs) return a_.move_if({Condition::less, bytes_, x, Operand::immediate(0)}, negate(x), x);
    const Reg y = instr_.op == Op::imul_high ? sign_extended(1) : reg(1);
    if (condition) return a_.move_if({*condition, bytes_, x, y}, x, y);
    switch (instr_.op) {
      case Op::umul_high:
      case Op::imul_high: return high_half(a_.scalar(X86::imul, 8, x, y));
      case Op::udiv:
        return a_.scalar(X86::udiv, 4, x, a_.move_if({Condition::equal, 4, y, Operand::immediate(0)}, constant(1), y));
      case Op::pack_64: return a_.scalar(X86::or_, 8, a_.scalar(X86::shl, 8, y, Operand::immediate(32)), x);
      default: fail(ErrorKind::internal, "no scalar code for {}", info(instr_.op).name);
    }
  }

  Selection& s_;
  Assembler& a_;
  const Instr& instr_;
  uint32_t slice_;
  unsigned bytes_;
};

}  // namespace

bool runs_on_scalars(Selection& s, const Instr& alu) {
  const ir::Shape shape = s.uniformity.shape(alu);
  if (!shape.is_uniform()) return !shape.is_varying();
  switch (info(alu.op).signature) {
    case Signature::integer:
    case Signature::integer_compare:
    case Signature::integer_to_integer:
    case Signature::shift: return true;
    // These are as likely to be handling floats, so they follow their operands.
    case Signature::logic:
    case Signature::equality:
    case Signature::select:
    case Signature::pack:
    case Signature::unpack:
      return std::ranges::all_of(alu.operands, [&](const ir::Use& use) { return s.values.has_scalar(*use.def()); });
    default: return false;
  }
}

void select_scalar_alu(Selection& s, const Instr& alu) {
  const PerSlice<Scalar> result = s.values.define_scalars(alu);
  for (uint32_t slice = 0; slice < result.size(); ++slice) result[slice] = ScalarAlu(s, alu, slice).select();
}

Comparison scalar_test(Selection& s, const Instr& condition) {
  if (const std::optional<Condition> code = condition_of(condition.op))
    return ScalarAlu(s, condition, 0).compare(*code);
  return {Condition::not_equal, 4, s.values.scalar_reg(condition), Operand::immediate(0)};
}

}  // namespace scoria::cpu
