// Arithmetic, logic and math instructions, a lane at a time. All sources are read before anything is written.
#include <pmmintrin.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>
#include <utility>

#include "backend_intel/emulator/action.h"
#include "backend_intel/emulator/values.h"
#include "support/bits.h"

namespace scoria::intel {
namespace {

const Lanes& source_lanes(const Thread& thread, const Step& step, unsigned index) {
  return step.instruction.sources[index].indirect ? thread.group->indirect[index] : step.sources[index];
}

const Lanes& destination_lanes(const Thread& thread, const Step& step) {
  return step.instruction.destination.indirect ? thread.group->indirect[2] : step.destination;
}

template <typename T>
bool holds(Condition condition, T a, T b) {
  switch (condition) {
    case Condition::eq: return a == b;
    case Condition::ne: return a != b;
    case Condition::gt: return a > b;
    case Condition::ge: return a >= b;
    case Condition::lt: return a < b;
    case Condition::le: return a <= b;
    default: return std::isnan(a) || std::isnan(b);
  }
}

int64_t wrapping_product(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
}

uint32_t reverse_bits(uint32_t value) {
  uint32_t reversed = 0;
  for (unsigned i = 0; i < 32; ++i) reversed = reversed << 1 | (value >> i & 1);
  return reversed;
}

int64_t rotate_left(uint64_t value, uint64_t count, unsigned bits) {
  value &= bit_mask(bits);
  return static_cast<int64_t>((value << count % bits | value >> (bits - count % bits)) & bit_mask(bits));
}

int64_t extract_field(unsigned width, unsigned offset, int64_t value, bool is_signed) {
  if (width == 0) return 0;
  return is_signed ? sign_extend(value >> offset, width) : static_cast<int64_t>(value >> offset & bit_mask(width));
}

int64_t byte_product_sum(int64_t a, Type a_type, int64_t b, Type b_type) {
  int64_t sum = 0;
  for (unsigned offset = 0; offset < 32; offset += 8) {
    sum +=
        extract_field(8, offset, a, is_signed_integer(a_type)) * extract_field(8, offset, b, is_signed_integer(b_type));
  }
  return sum;
}

// Whatever the rounding mode is.
double round_to_even(double value) {
  return std::isinf(value) ? value : std::copysign(value - std::remainder(value, 1.0), value);
}

// One instruction, whose sources are all Integers or all Floats.
template <typename Values>
class Operation {
 public:
  Operation(Thread& thread, const Step& step, uint32_t lanes)
      : thread_(thread), step_(step), instruction_(step.instruction), lanes_(lanes) {}

  void run() {
    const OpcodeInfo& opcode = info(instruction_.opcode);
    for (unsigned i = 0; i < opcode.alu_sources(); ++i) read_source(i, opcode.domain == Domain::bits);
    if (instruction_.opcode == Opcode::cmp) return compare();
    if (instruction_.opcode == Opcode::mac || instruction_.opcode == Opcode::mach) read(step_.accumulator, sources_[2]);
    compute();
    const RawLanes raw = write(destination_lanes(thread_, step_), result_, instruction_.saturate);
    if (instruction_.write_accumulator) write(step_.accumulator, has_own_accumulator_ ? accumulator_ : result_, false);
    const bool selects = instruction_.opcode == Opcode::sel || instruction_.opcode == Opcode::csel;
    if (instruction_.condition == Condition::none || selects) return;
    set_flags(is_float(step_.destination.type) ? test<Floats>(raw) : test<Integers>(raw));
  }

 private:
  using Value = typename Values::value_type;
  static constexpr bool is_integer = std::is_integral_v<Value>;

  Conversion conversion(Type type, bool saturate = false) const {
    return {type, instruction_.size, thread_.get<uint32_t>(place::cr0), saturate};
  }

  void read(const Lanes& from, Values& values) const {
    RawLanes raw;
    load(thread_, from, instruction_.size, raw);
    from_raw(conversion(from.type), raw, values);
  }

  void read_source(unsigned index, bool is_logic) {
    const Operand& operand = instruction_.sources[index];
    read(source_lanes(thread_, step_, index), sources_[index]);
    if (!operand.absolute && !operand.negate) return;
    for (Value& value : std::span(sources_[index]).first(instruction_.size)) {
      if (operand.absolute) value = std::abs(value);
      if (operand.negate) value = is_logic ? -value - 1 : -value;
    }
  }

  int32_t& accumulator_high(const Lanes& accumulator, unsigned lane) {
    return thread_.accumulator_high[(accumulator.values[lane] - place::acc0) / 4];
  }

  RawLanes write(const Lanes& to, const Values& values, bool saturate) {
    RawLanes raw;
    to_raw(conversion(to.type, saturate), values, raw);
    store(thread_, to, instruction_.size, lanes_, raw);
    if constexpr (is_integer) {
      for (uint32_t rest = to.values[0] >= place::acc0 && to.values[0] < place::f0 ? lanes_ : 0; rest != 0;
           rest &= rest - 1) {
        accumulator_high(to, std::countr_zero(rest)) = static_cast<int32_t>(values[std::countr_zero(rest)] >> 32);
      }
    }
    return raw;
  }

  // A condition sees the result as it is stored.
  template <typename Stored>
  uint32_t test(const RawLanes& raw) const {
    Stored values;
    from_raw(conversion(step_.destination.type), raw, values);
    uint32_t truths = 0;
    for (unsigned lane = 0; lane < instruction_.size; ++lane) {
      truths |= uint32_t{holds(instruction_.condition, values[lane], {})} << lane;
    }
    return truths;
  }

  void set_flags(uint32_t truths) {
    uint32_t& flag = thread_.dwords[(instruction_.flag < 2 ? place::f0 : place::f1) / 4];
    const unsigned shift = instruction_.flag % 2 * 16 + instruction_.first_channel;
    flag = (flag & ~(lanes_ << shift)) | (truths & lanes_) << shift;
  }

  void compare() {
    RawLanes raw;
    uint32_t truths = 0;
    for (unsigned lane = 0; lane < instruction_.size; ++lane) {
      raw[lane] = holds(instruction_.condition, sources_[0][lane], sources_[1][lane]) ? ~0U : 0;
      truths |= raw[lane] & 1U << lane;
    }
    store(thread_, destination_lanes(thread_, step_), instruction_.size, lanes_, raw);
    set_flags(truths);
  }

  // `function` takes one lane's sources, or as many as it wants of them.
  template <typename Function>
  void each(Function function) {
    const auto& [a, b, c] = sources_;
    for (unsigned lane = 0; lane < instruction_.size; ++lane) {
      if constexpr (std::is_invocable_v<Function, Value>) {
        result_[lane] = function(a[lane]);
      } else if constexpr (std::is_invocable_v<Function, Value, Value>) {
        result_[lane] = function(a[lane], b[lane]);
      } else {
        result_[lane] = function(a[lane], b[lane], c[lane]);
      }
    }
  }

  void select() {
    const Condition condition = instruction_.condition;
    if (condition != Condition::none) {
      // This is a minimum or a maximum, which prefers a number to a NaN.
      return each([&](Value a, Value b) { return holds(condition, a, b) || std::isnan(b) ? a : b; });
    }
    const uint32_t first = predicate_lanes(thread_, instruction_);
    for (unsigned lane = 0; lane < instruction_.size; ++lane) result_[lane] = sources_[~first >> lane & 1][lane];
  }

  void compute() {
    switch (instruction_.opcode) {
      case Opcode::mov: return each([](Value a) { return a; });
      case Opcode::add: return each([](Value a, Value b) { return a + b; });
      case Opcode::sel: return select();
      case Opcode::csel:
        return each([&](Value a, Value b, Value c) { return holds(instruction_.condition, c, {}) ? a : b; });
      default: compute_in_domain();
    }
  }

  void compute_in_domain();
  void multiply_high();
  void carry();

  Thread& thread_;
  const Step& step_;
  const Instruction& instruction_;
  uint32_t lanes_;
  bool has_own_accumulator_ = false;  // AccWrEn then stores accumulator_, and not the result.
  std::array<Values, 3> sources_;     // The third is the accumulator, for mac and mach.
  Values result_;
  Values accumulator_;
};

// A mul has left the product with the second source's low word in the accumulator, and this adds the high word's. With
// AccWrEn the result is the upper half of the sum; without, the lower.
template <>
void Operation<Integers>::multiply_high() {
  has_own_accumulator_ = true;
  for (unsigned lane = 0; lane < instruction_.size; ++lane) {
    const uint64_t partial = static_cast<uint64_t>(accumulator_high(step_.accumulator, lane)) << 32 |
                             static_cast<uint32_t>(sources_[2][lane]);
    accumulator_[lane] =
        static_cast<int64_t>(partial + wrapping_product(sources_[0][lane], sources_[1][lane] & ~int64_t{0xffff}));
    result_[lane] = instruction_.write_accumulator ? accumulator_[lane] >> 32 : accumulator_[lane];
  }
}

// addc and subb leave the carry or the borrow in the accumulator.
template <>
void Operation<Integers>::carry() {
  const int sign = instruction_.opcode == Opcode::addc ? 1 : -1;
  each([&](uint32_t a, uint32_t b) { return a + int64_t{sign} * b; });
  has_own_accumulator_ = true;
  for (unsigned lane = 0; lane < instruction_.size; ++lane) accumulator_[lane] = result_[lane] >> 32 & 1;
}

template <>
void Operation<Integers>::compute_in_domain() {
  const unsigned bits = 8 * size_of(step_.sources[0].type);
  const auto type = [&](unsigned source) { return step_.sources[source].type; };
  switch (instruction_.opcode) {
    case Opcode::mul: return each([](Value a, Value b) { return a * b; });
    case Opcode::mad: return each([](Value a, Value b, uint64_t c) { return a + static_cast<uint64_t>(b) * c; });
    case Opcode::mac: return each([](uint64_t a, uint64_t b, uint64_t c) { return a * b + c; });
    case Opcode::mach: return multiply_high();
    case Opcode::addc:
    case Opcode::subb: return carry();
    case Opcode::avg: return each([](Value a, Value b) { return (a + b + 1) >> 1; });
    case Opcode::dp4a:
      return each([&](Value a, Value b, Value c) { return a + byte_product_sum(b, type(1), c, type(2)); });
    case Opcode::math_iqot: return each([](Value a, Value b) { return b == 0 ? -1 : a / b; });
    case Opcode::math_irem: return each([](Value a, Value b) { return b == 0 ? -1 : a % b; });
    case Opcode::not_: return each([](Value a) { return ~a; });
    case Opcode::and_: return each([](Value a, Value b) { return a & b; });
    case Opcode::or_: return each([](Value a, Value b) { return a | b; });
    case Opcode::xor_: return each([](Value a, Value b) { return a ^ b; });
    case Opcode::shl: return each([](Value a, Value b) { return a << (b & 31); });
    case Opcode::shr: {
      const uint64_t mask = bit_mask(8 * execution_type_size(instruction_));
      return each([&](Value a, Value b) { return (a & mask) >> (b & 31); });
    }
    case Opcode::asr: return each([&](Value a, Value b) { return sign_extend(a, bits) >> (b & 31); });
    case Opcode::rol: return each([&](Value a, Value b) { return rotate_left(a, b, bits); });
    case Opcode::ror: return each([&](Value a, Value b) { return rotate_left(a, -b, bits); });
    case Opcode::lzd: return each([](uint32_t a) { return std::countl_zero(a); });
    case Opcode::fbl: return each([](uint32_t a) { return a == 0 ? -1 : std::countr_zero(a); });
    case Opcode::fbh:
      return each(
          [](Value a) { return a == 0 || a == -1 ? -1 : std::countl_zero(static_cast<uint32_t>(a < 0 ? ~a : a)); });
    case Opcode::cbit: return each([&](Value a) { return std::popcount(a & bit_mask(bits)); });
    case Opcode::bfrev: return each(reverse_bits);
    case Opcode::bfe:
      return each(
          [&](Value a, Value b, Value c) { return extract_field(a & 31, b & 31, c, is_signed_integer(type(2))); });
    case Opcode::bfi1: return each([](Value a, Value b) { return bit_mask(a & 31) << (b & 31); });
    case Opcode::bfi2:
      return each([](uint32_t mask, uint64_t field, uint32_t base) {
        return (field << std::countr_zero(mask) & mask) | (base & ~mask);
      });
    default: fail(ErrorKind::internal, "the emulator lacks this operation on integers");
  }
}

// The math unit's results are the host's, rounded once. The hardware's are less exact.
template <>
void Operation<Floats>::compute_in_domain() {
  switch (instruction_.opcode) {
    case Opcode::mul: return each([](double a, double b) { return a * b; });
    case Opcode::mac: return each([](float a, float b, float c) { return std::fma(a, b, c); });
    case Opcode::mad:
      if (step_.destination.type == Type::hf) return each([](double a, double b, double c) { return a + b * c; });
      return each([](float a, float b, float c) { return std::fma(b, c, a); });
    // When the host rounds down, a difference of zero is negative, even within floor and ceil.
    case Opcode::frc: return each([](double a) { return std::abs(a - std::floor(a)); });
    case Opcode::rndu: return each([](double a) { return std::copysign(std::ceil(a), a); });
    case Opcode::rndd: return each([](double a) { return std::copysign(std::floor(a), a); });
    case Opcode::rndz: return each([](double a) { return std::trunc(a); });
    case Opcode::rnde: return each(round_to_even);
    case Opcode::math_inv: return each([](double a) { return 1 / a; });
    case Opcode::math_log: return each([](double a) { return std::log2(a); });
    case Opcode::math_exp: return each([](double a) { return std::exp2(a); });
    case Opcode::math_sqt: return each([](double a) { return std::sqrt(a); });
    case Opcode::math_rsqt: return each([](double a) { return 1 / std::sqrt(a); });
    case Opcode::math_sin: return each([](double a) { return std::sin(a); });
    case Opcode::math_cos: return each([](double a) { return std::cos(a); });
    default: fail(ErrorKind::internal, "the emulator lacks this operation on floats");
  }
}

void copy_bits(Thread& thread, const Step& step, uint32_t lanes) {
  const Instruction& instruction = step.instruction;
  RawLanes first;
  load(thread, source_lanes(thread, step, 0), instruction.size, first);
  if (instruction.opcode == Opcode::sel) {
    RawLanes second;
    load(thread, source_lanes(thread, step, 1), instruction.size, second);
    const uint32_t others = lanes & ~predicate_lanes(thread, instruction);
    store(thread, destination_lanes(thread, step), instruction.size, others, second);
    lanes &= ~others;
  }
  store(thread, destination_lanes(thread, step), instruction.size, lanes, first);
}

}  // namespace

void Thread::apply_float_mode() const {
  constexpr unsigned roundings[] = {_MM_ROUND_NEAREST, _MM_ROUND_UP, _MM_ROUND_DOWN, _MM_ROUND_TOWARD_ZERO};
  const auto cr0 = get<uint32_t>(place::cr0);
  const unsigned flushing = (cr0 & keep_float_denormals) != 0 ? 0 : _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;
  const unsigned mode = _MM_MASK_MASK | roundings[cr0 >> 4 & 3] | flushing;
  if (std::exchange(group->host_float_mode, mode) != mode) _mm_setcsr(mode);
}

void run_by_lanes(Thread& thread, const Action& action) {
  const Step& step = *action.step;
  const uint32_t lanes = running_lanes(thread, step.instruction);
  if (lanes == 0) return;
  thread.set(place::ce, thread.enabled);
  if (step.copies_bits) return copy_bits(thread, step, lanes);
  if (is_float(step.sources[0].type)) {
    Operation<Floats>(thread, step, lanes).run();
  } else {
    Operation<Integers>(thread, step, lanes).run();
  }
}

}  // namespace scoria::intel
