#include "fixed_function/generator.h"

namespace scoria::fixed_function {

using ir::Access;
using ir::immediates;
using ir::Op;
using ir::Space;

Int Generator::read(Int address, ir::alu::IntOperand offset, unsigned bits) {
  return term<Int>(builder().emit(Op::load_at, bits, {address.value, offset.beside(address, 32)},
                                  immediates(Space::global, Access::read_only)));
}

void Generator::write(Int address, ir::alu::IntOperand offset, const ir::alu::Term& value) {
  builder().emit(Op::store_at, 0, {address.value, offset.beside(address, 32), value.value},
                 immediates(Space::global, Access::plain));
}

std::array<Int, 4> Generator::load(const Range& range, Int offset, unsigned bits, unsigned count, Access access) {
  return components(builder().emit(Op::load_bounded, bits, {range.address.value, range.size.value, offset.value},
                                   immediates(Space::buffer, access), count));
}

void Generator::store(const Range& range, Int offset, std::span<const Int> values) {
  std::array<ir::Value, 3 + ir::max_components> operands = {range.address.value, range.size.value, offset.value};
  for (size_t i = 0; i < values.size(); ++i) operands[3 + i] = values[i].value;
  builder().emit(Op::store_bounded, 0, std::span(operands).first(3 + values.size()),
                 immediates(Space::buffer, Access::plain));
}

std::array<Int, 4> Generator::components(ir::Value wide) {
  std::array<Int, 4> parts = {};
  for (unsigned i = 0; i < wide->components; ++i) parts[i] = term<Int>(builder().extract(wide, i));
  return parts;
}

Bool Generator::any(Bool condition) { return term<Int>(builder().emit(Op::ballot, 64, {condition.value})) != 0; }

}  // namespace scoria::fixed_function
