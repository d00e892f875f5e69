// RDNA3 divides integers by way of its approximate reciprocal.
#include "backend_amd/compiler/lower/passes.h"
#include "ir/passes/lower/alu/terms.h"
#include "ir/passes/rewrite.h"

namespace scoria::amd {
namespace {

using namespace ir;
using namespace ir::alu;

// After Rodeheffer, "Software Integer Division" (2008). The reciprocal is scaled to be a little short of 2^32 / y,
// and one Newton step leaves a quotient that is short by at most 2.
Int quotient(Int x, Int divisor) {
  const Int y = binary(Op::umax, divisor, 1);
  const auto real = y.apply<Float>(Op::u2f, 32);
  auto inverse = (approximate(Op::fdiv, literal_like(real, 1), real.value) * (0x1p32 - 512)).apply<Int>(Op::f2u, 32);
  inverse = inverse + binary(Op::umul_high, inverse, unary(Op::ineg, y) * inverse);
  Int result = binary(Op::umul_high, x, inverse);
  Int rest = x - result * y;
  for (int step = 0; step < 2; ++step) {
    const Bool done = rest < y;
    result = select(done, result, result + 1);
    rest = select(done, rest, rest - y);
  }
  return result;
}

}  // namespace

bool lower_arithmetic(Shader& shader, Impl& impl) {
  return replace_each(shader, impl, [&](Builder& b, Instr& instr) -> Value {
    if (instr.op != Op::udiv) return expand_for_gpu(b, instr);
    const AluOptions nothing_missing;
    b.exact = true;
    Expander e(b, nothing_missing);
    return quotient({{&e, instr.operand(0)}}, {{&e, instr.operand(1)}}).value;
  });
}

}  // namespace scoria::amd
