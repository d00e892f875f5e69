// The operations that each lane does by itself: arithmetic, pointers and memory.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "ir/evaluate.h"
#include "ir/interpreter/subgroup.h"
#include "ir/validate/widths.h"
#include "support/error.h"

namespace scoria::ir::interpreter {
namespace {

[[noreturn]] void refuse(Op op) { fail(ErrorKind::unsupported, "the interpreter cannot run {}", info(op).name); }

double approximate(Op op, double x) {
  switch (op) {
    case Op::frsq: return 1 / std::sqrt(x);
    case Op::fexp2: return std::exp2(x);
    case Op::flog2: return std::log2(x);
    case Op::fsin: return std::sin(x);
    case Op::fcos: return std::cos(x);
    default: refuse(op);
  }
}

// Each takes null for a place that is out of bounds.
uint64_t read(const std::byte* place, unsigned bits) {
  uint64_t value = 0;
  if (place) std::memcpy(&value, place, bytes_in_memory(bits));
  return bits == 1 ? value != 0 : value;
}

void write(std::byte* place, unsigned bits, uint64_t value) {
  if (place) std::memcpy(place, &value, bytes_in_memory(bits));
}

}  // namespace

void Subgroup::execute(const Instr& instr) {
  switch (instr.op) {
    case Op::memory_barrier: return;
    case Op::load:
    case Op::store:
    case Op::atomic:
    case Op::load_at:
    case Op::store_at:
    case Op::atomic_at:
      for (const unsigned lane : active_) access_memory(instr, lane);
      return;
    default: break;
  }
  if (is_alu(instr.op)) return execute_alu(instr);
  if (!instr.has(trait::value)) refuse(instr.op);
  uint64_t* result = registers_.of(&instr);
  const bool crosses_lanes = instr.has(trait::convergent);
  for (const unsigned lane : active_) {
    result[lane] = crosses_lanes ? cross_lane_result(instr, lane) : lane_result(instr, lane);
  }
}

void Subgroup::execute_alu(const Instr& instr) {
  const size_t last = instr.operands.size() - 1;
  const uint64_t* a = registers_.of(instr.operand(0));
  const uint64_t* b = registers_.of(instr.operand(std::min<size_t>(1, last)));
  const uint64_t* c = registers_.of(instr.operand(last));
  uint64_t* result = registers_.of(&instr);
  const unsigned source_bits = instr.operand(0)->bits;
  const bool inexact = instr.has(trait::inexact);
  for (const unsigned lane : active_) {
    result[lane] = inexact ? encode_float(instr.bits, approximate(instr.op, decode_float(instr.bits, a[lane])))
                           : evaluate(instr.op, instr.bits, source_bits, a[lane], b[lane], c[lane]);
  }
}

uint64_t Subgroup::lane_result(const Instr& instr, unsigned lane) {
  switch (instr.op) {
    case Op::extract: return registers_.of(instr.operand(0), instr.get(Imm::component))[lane];
    case Op::system_value:
      return workgroup_.system_value(instr.system_value(), instr.get(Imm::component), first_invocation_ + lane);
    case Op::variable_ptr: return memory_.variable_pointer(instr.get(Imm::variable));
    case Op::buffer_ptr:
      return memory_.buffer_pointer(instr.get(Imm::set), instr.get(Imm::binding), operand(instr, 0, lane));
    case Op::ptr_cast: return operand(instr, 0, lane);
    case Op::ptr_offset: return Memory::advance(instr.space(), operand(instr, 0, lane), instr.get(Imm::offset));
    case Op::ptr_element: return element_pointer(instr, lane);
    case Op::bytes_left: return memory_.bytes_left(operand(instr, 0, lane));
    case Op::buffer_size: return memory_.bytes_left(memory_.base_pointer(Space::buffer, operand(instr, 0, lane)));
    default: refuse(instr.op);
  }
}

uint64_t Subgroup::element_pointer(const Instr& instr, unsigned lane) {
  const Space space = instr.space();
  const uint32_t length = instr.get(Imm::length);
  uint64_t index = sign_extend(operand(instr, 1, lane), instr.operand(1)->bits);
  if (length != 0 && (space == Space::private_ || space == Space::input || space == Space::output)) {
    index = std::min<uint64_t>(index, length - 1);
  }
  return Memory::advance(space, operand(instr, 0, lane), index * instr.get(Imm::stride));
}

void Subgroup::access_memory(const Instr& instr, unsigned lane) {
  const Space space = instr.space();
  const bool lowered = instr.op == Op::load_at || instr.op == Op::store_at || instr.op == Op::atomic_at;
  const size_t first_value = lowered ? 2 : 1;
  uint64_t pointer = operand(instr, 0, lane);
  if (lowered) pointer = Memory::advance(space, memory_.base_pointer(space, pointer), operand(instr, 1, lane));

  const unsigned bits = instr.bits ? instr.bits : instr.operand(first_value)->bits;
  const uint32_t size = bytes_in_memory(bits);
  const auto place = [&](size_t component) {
    return memory_.locate(space, Memory::advance(space, pointer, component * size), size, first_invocation_ + lane);
  };
  const auto value = [&](size_t index) { return operand(instr, first_value + index, lane); };
  const size_t value_count = instr.operands.size() - first_value;

  if (instr.is_load()) {
    for (unsigned i = 0; i < instr.components; ++i) registers_.of(&instr, i)[lane] = read(place(i), bits);
  } else if (instr.bits == 0) {
    for (size_t i = 0; i < value_count; ++i) write(place(i), bits, value(i));
  } else {
    const uint64_t old = registers_.of(&instr)[lane] = read(place(0), bits);
    write(place(0), bits, evaluate_atomic(instr.atomic_op(), bits, old, value(0), value(value_count - 1)));
  }
}

}  // namespace scoria::ir::interpreter
