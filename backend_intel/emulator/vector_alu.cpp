#include "backend_intel/emulator/vector_alu.h"

#include <bit>
#include <type_traits>

#include "codegen/vectors/floats.h"

SCORIA_BEGIN_AVX2
namespace scoria::intel {
namespace {

using namespace codegen::vectors;
using W = Words;
using I = Ints;
using F = Floats;

// Lanes 0 to 7, and 8 to 15 if the shape has them.
struct Row {
  W low;
  W high;
};

template <Shape shape>
[[gnu::always_inline]] inline Row read(const Thread& thread, Source source) {
  const W common = splat(thread.get<uint32_t>(source.scalar)) ^ splat(source.constant);
  if constexpr (shape == Shape::scalar) return {common, common};
  const uint8_t* row = thread.bytes() + source.row;
  return {load(row) ^ common, shape == Shape::sixteen ? load(row + register_bytes) ^ common : common};
}

template <Shape shape>
[[gnu::always_inline]] inline void write(Thread& thread, const Action& action, Row value) {
  uint8_t* to = thread.bytes() + action.destination;
  if constexpr (shape == Shape::scalar) {
    if (action.mask.is_full(thread) || action.mask.lanes(thread) != 0) thread.set(action.destination, value.low[0]);
  } else {
    if (!action.mask.is_full(thread)) {
      const uint32_t lanes = action.mask.lanes(thread);
      value.low = choose(expand(lanes), value.low, load(to));
      if constexpr (shape == Shape::sixteen)
        value.high = choose(expand(lanes >> 8), value.high, load(to + register_bytes));
    }
    store(to, value.low);
    if constexpr (shape == Shape::sixteen) store(to + register_bytes, value.high);
  }
}

// The types of a formula's parameters say how its sources are read.
template <typename Formula, typename Call = decltype(&Formula::operator())>
struct Lanewise;

template <typename Formula, typename Result, typename... Sources>
struct Lanewise<Formula, Result (Formula::*)(Sources...) const> {
  template <Shape shape, size_t... index>
  [[gnu::always_inline]] static Row compute(const Thread& thread, const Action& action,
                                            std::index_sequence<index...> /*unused*/) {
    const Row rows[] = {read<shape>(thread, action.sources[index])...};
    const W low = (W)Formula()((Sources)rows[index].low...);
    if constexpr (shape != Shape::sixteen) return {low, low};
    return {low, (W)Formula()((Sources)rows[index].high...)};
  }

  template <Shape shape, bool sets_flag>
  static void run(Thread& thread, const Action& action) {
    const Row result = compute<shape>(thread, action, std::index_sequence_for<Sources...>());
    write<shape>(thread, action, result);
    if constexpr (sets_flag) {
      const LaneMask& mask = action.mask;
      const uint32_t changed = (mask.is_full(thread) ? mask.all : mask.lanes(thread)) << mask.flag_shift;
      const uint32_t truths = (compress((I)result.low) | compress((I)result.high) << 8) << mask.flag_shift;
      const unsigned flag = place::f0 + mask.flag;
      thread.set(flag, (thread.get<uint32_t>(flag) & ~changed) | (truths & changed));
    }
  }
};

// The formula is a lambda without captures.
template <bool sets_flag = false, typename Formula>
Handler lanewise(Shape shape, Formula /*unused*/) {
  using Runner = Lanewise<Formula>;
  if (shape == Shape::scalar) return Runner::template run<Shape::scalar, sets_flag>;
  if (shape == Shape::eight) return Runner::template run<Shape::eight, sets_flag>;
  return Runner::template run<Shape::sixteen, sets_flag>;
}

template <Condition condition, typename V>
I holds(V a, V b) {
  if constexpr (condition == Condition::eq) return a == b;
  if constexpr (condition == Condition::ne) return a != b;
  if constexpr (condition == Condition::gt) return a > b;
  if constexpr (condition == Condition::ge) return a >= b;
  if constexpr (condition == Condition::lt) return a < b;
  return a <= b;
}

// Each of these makes the handler for one condition on one type.
template <Condition condition, typename V>
struct Compare {
  static Handler handler(Shape shape) {
    return lanewise<true>(shape, [](V a, V b) { return holds<condition>(a, b); });
  }
};

template <Condition condition, typename V>
struct Extreme {
  static Handler handler(Shape shape) {
    if constexpr (condition != Condition::lt && condition != Condition::ge) {
      return nullptr;
    } else if constexpr (std::is_same_v<V, F>) {
      return lanewise(shape, [](F a, F b, F c) { return choose(holds<condition>(a, b) | is_nan(b), a, b) * c; });
    } else {
      return lanewise(shape, [](V a, V b) { return choose(holds<condition>(a, b), a, b); });
    }
  }
};

template <Condition condition, typename V>
struct ConditionalSelect {
  static Handler handler(Shape shape) {
    return lanewise(shape, [](V a, V b, V c) { return choose(holds<condition>(c, V{}), a, b); });
  }
};

template <template <Condition, typename> typename Kind, Condition condition>
Handler for_number(Number number, Shape shape) {
  if (number == Number::real) return Kind<condition, F>::handler(shape);
  return number == Number::signed_integer ? Kind<condition, I>::handler(shape) : Kind<condition, W>::handler(shape);
}

template <template <Condition, typename> typename Kind>
Handler for_condition(Condition condition, Number number, Shape shape) {
  switch (condition) {
    case Condition::eq: return for_number<Kind, Condition::eq>(number, shape);
    case Condition::ne: return for_number<Kind, Condition::ne>(number, shape);
    case Condition::gt: return for_number<Kind, Condition::gt>(number, shape);
    case Condition::ge: return for_number<Kind, Condition::ge>(number, shape);
    case Condition::lt: return for_number<Kind, Condition::lt>(number, shape);
    case Condition::le: return for_number<Kind, Condition::le>(number, shape);
    default: return nullptr;
  }
}

template <Shape shape>
void select(Thread& thread, const Action& action) {
  const Row first = read<shape>(thread, action.sources[0]);
  const Row second = read<shape>(thread, action.sources[1]);
  const uint32_t chosen = action.mask.predicate(thread);
  write<shape>(thread, action,
               {choose(expand(chosen), first.low, second.low), choose(expand(chosen >> 8), first.high, second.high)});
}

W low_bits(W count) { return (splat(1) << (count & 31)) - 1; }
W rotate_left(W x, W count) { return x << (count & 31) | x >> (-count & 31); }
W trailing_zeros(W x) { return count_bits(~x & (x - 1)); }

W leading_zeros(W x) {
  for (unsigned shift = 1; shift < 32; shift *= 2) x |= x >> shift;
  return count_bits(~x);
}

W signed_field(W width, W offset, I x) {
  const W sign = (low_bits(width) + 1) >> 1;
  return (((W)(x >> (I)(offset & 31)) & low_bits(width)) ^ sign) - sign;
}

// clang-format off
Handler integer_handler(Opcode opcode, bool is_signed, Shape shape) {
  switch (opcode) {
    case Opcode::mov: return lanewise(shape, [](W a) { return a; });
    case Opcode::add: return lanewise(shape, [](W a, W b) { return a + b; });
    case Opcode::mul: return lanewise(shape, [](W a, W b) { return a * b; });
    case Opcode::mad: return lanewise(shape, [](W a, W b, W c) { return a + b * c; });
    case Opcode::not_: return lanewise(shape, [](W a) { return ~a; });
    case Opcode::and_: return lanewise(shape, [](W a, W b) { return a & b; });
    case Opcode::or_: return lanewise(shape, [](W a, W b) { return a | b; });
    case Opcode::xor_: return lanewise(shape, [](W a, W b) { return a ^ b; });
    case Opcode::shl: return lanewise(shape, [](W a, W b) { return a << (b & 31); });
    case Opcode::shr: return lanewise(shape, [](W a, W b) { return a >> (b & 31); });
    case Opcode::asr: return lanewise(shape, [](I a, I b) { return a >> (b & 31); });
    case Opcode::rol: return lanewise(shape, [](W a, W b) { return rotate_left(a, b); });
    case Opcode::ror: return lanewise(shape, [](W a, W b) { return rotate_left(a, -b); });
    case Opcode::lzd: return lanewise(shape, [](W a) { return leading_zeros(a); });
    case Opcode::fbl: return lanewise(shape, [](W a) { return trailing_zeros(a) | (W)(a == 0); });
    case Opcode::cbit: return lanewise(shape, [](W a) { return count_bits(a); });
    case Opcode::bfrev: return lanewise(shape, [](W a) { return reverse_bits(a); });
    case Opcode::bfe:
      if (is_signed) return lanewise(shape, [](W a, W b, I c) { return signed_field(a, b, c); });
      return lanewise(shape, [](W a, W b, W c) { return c >> (b & 31) & low_bits(a); });
    case Opcode::bfi1: return lanewise(shape, [](W a, W b) { return low_bits(a) << (b & 31); });
    case Opcode::bfi2: return lanewise(shape, [](W a, W b, W c) { return (b << (trailing_zeros(a) & 31) & a) | (c & ~a); });
    default: return nullptr;
  }
}

Handler float_handler(Opcode opcode, Shape shape) {
  switch (opcode) {
    case Opcode::add: return lanewise(shape, [](F a, F b) { return a + b; });
    case Opcode::mul: return lanewise(shape, [](F a, F b) { return a * b; });
    case Opcode::mad: return lanewise(shape, [](F a, F b, F c) { return fma(b, c, a); });
    case Opcode::frc: return lanewise(shape, [](F a) { return abs(a - floor(a)); });
    case Opcode::rndu: return lanewise(shape, [](F a) { return (F)_mm256_ceil_ps(a); });
    case Opcode::rndd: return lanewise(shape, [](F a) { return floor(a); });
    case Opcode::rnde: return lanewise(shape, [](F a) { return round_even(a); });
    case Opcode::rndz: return lanewise(shape, [](F a) { return (F)_mm256_round_ps(a, _MM_FROUND_TO_ZERO); });
    case Opcode::math_inv: return lanewise(shape, [](F a) { return 1 / a; });
    case Opcode::math_log: return lanewise(shape, [](F a) { return log2(a); });
    case Opcode::math_exp: return lanewise(shape, [](F a) { return exp2(a); });
    case Opcode::math_sqt: return lanewise(shape, [](F a) { return (F)_mm256_sqrt_ps(a); });
    case Opcode::math_rsqt: return lanewise(shape, [](F a) { return reciprocal_root(a); });
    case Opcode::math_sin: return lanewise(shape, [](F a) { return sine_of_radians(a); });
    case Opcode::math_cos: return lanewise(shape, [](F a) { return cosine_of_radians(a); });
    default: return nullptr;
  }
}
// clang-format on

W flush_half(W half, W cr0) { return half & ((W)(((half & 0x7c00) | (cr0 & keep_half_denormals)) != 0) | 0x8000); }

// The accumulator gains the product of the first source and a part of the second: `is_high`, or else its low word,
// which also clears it first. The result is its upper half. There are 8 lanes, or 1.
template <bool is_signed, bool is_high>
void accumulate(Thread& thread, const Action& action) {
  const W a = read<Shape::eight>(thread, action.sources[0]).low;
  const W b = read<Shape::eight>(thread, action.sources[1]).low & (is_high ? 0xffff0000 : 0xffff);
  const W old_low = load(thread.bytes() + place::acc0);
  const W old_high = load(thread.accumulator_high.data());
  W low = a * b;
  W high = is_signed ? signed_high(a, b) : unsigned_high(a, b);
  if constexpr (is_high) {
    low += old_low;
    high += old_high - (W)(low < old_low);
  }
  const I lanes = expand(action.mask.lanes(thread));
  uint8_t* result = thread.bytes() + action.destination;
  store(result, choose(lanes, high, load(result)));
  store(thread.bytes() + place::acc0, choose(lanes, low, old_low));
  store(thread.accumulator_high.data(), choose(lanes, high, old_high));
}

W permute(W from, W indices) { return (W)_mm256_permutevar8x32_epi32((__m256i)from, (__m256i)indices); }
// Only an index's low four bits count.
W permute(Row from, W indices) {
  return choose((I)(indices << 28), permute(from.high, indices), permute(from.low, indices));
}

Row load_row(const uint8_t* from) { return {load(from), load(from + register_bytes)}; }

// A region lies within two registers.
template <bool is_signed, unsigned count>
void gather(Thread& thread, const Action& action) {
  const Lanes& from = *action.region;
  const unsigned base = from.values[0] & ~(register_bytes - 1);
  const unsigned spare_bits = 32 - 8 * size_of(from.type);
  const Row registers = load_row(thread.bytes() + base);
  for (unsigned lane = 0; lane < count; lane += 8) {
    const W offsets = load(&from.values[lane]) - base;
    const W high = permute(registers, offsets >> 2) << ((spare_bits - 8 * offsets) & 31);
    store(thread.bytes() + action.destination + 4 * lane, is_signed ? (W)((I)high >> spare_bits) : high >> spare_bits);
  }
}

template <typename T>
void gather_scalar(Thread& thread, const Action& action) {
  thread.set(action.destination, static_cast<uint32_t>(thread.get<T>(action.region->values[0])));
}

void gather_constants(Thread& thread, const Action& action) {
  const Lanes& from = *action.region;
  const unsigned spare_bits = from.type == Type::w ? 16 : 0;
  for (unsigned lane = 0; lane < 16; lane += 8)
    store(thread.bytes() + action.destination + 4 * lane,
          (W)((I)(load(&from.values[lane]) << spare_bits) >> spare_bits));
}

// For lanes that are 2 to the `log_dwords` dwords apart. Each dword of the two registers fetches its lane, if any.
template <unsigned log_dwords>
void scatter_to_dwords(Thread& thread, const Action& action) {
  const Lanes& to = *action.region;
  const unsigned first = to.values[0];
  const unsigned shift = first % 4 * 8;
  const uint32_t bits = UINT32_MAX >> (32 - 8 * size_of(to.type)) << shift;
  const W lanes = splat(action.mask.lanes(thread));
  const Row values = load_row(thread.bytes() + action.sources[0].row);
  for (unsigned half = 0; half < 2; ++half) {
    uint8_t* place = thread.bytes() + (first & ~(register_bytes - 1)) + half * register_bytes;
    const W distance = lane_numbers() + (8 * half - first % register_bytes / 4);
    const W lane = distance >> log_dwords;
    const W is_enabled = (W)_mm256_srlv_epi32((__m256i)lanes, (__m256i)lane) & 1;
    const W changed = -is_enabled & (W)(lane << log_dwords == distance) & bits;
    store(place, (load(place) & ~changed) | (permute(values, lane) << shift & changed));
  }
}

template <typename T>
void scatter_by_lanes(Thread& thread, const Action& action) {
  for (uint32_t rest = action.mask.lanes(thread); rest != 0; rest &= rest - 1) {
    const unsigned lane = std::countr_zero(rest);
    thread.set(action.region->values[lane], thread.get<T>(action.sources[0].row + 4 * lane));
  }
}

}  // namespace

Handler operation_handler(Opcode opcode, Number number, Shape shape) {
  if (number == Number::real) return float_handler(opcode, shape);
  return integer_handler(opcode, number == Number::signed_integer, shape);
}

Handler compare_handler(Condition condition, Number number, Shape shape) {
  return for_condition<Compare>(condition, number, shape);
}

Handler extreme_handler(Condition condition, Number number, Shape shape) {
  return for_condition<Extreme>(condition, number, shape);
}

Handler conditional_select_handler(Condition condition, Number number, Shape shape) {
  return for_condition<ConditionalSelect>(condition, number, shape);
}

Handler select_handler(Shape shape) {
  return shape == Shape::scalar  ? select<Shape::scalar>
         : shape == Shape::eight ? select<Shape::eight>
                                 : select<Shape::sixteen>;
}

Handler conversion_handler(Number from, Number to, Shape shape) {
  if (from == Number::signed_integer) return lanewise(shape, [](I a) { return to_floats(a); });
  if (from == Number::unsigned_integer) return lanewise(shape, [](W a) { return from_unsigned(a); });
  if (to == Number::signed_integer) return lanewise(shape, [](F a) { return to_signed(a); });
  return lanewise(shape, [](F a) { return to_unsigned(a); });
}

Handler absolute_handler(Number number, Shape shape) {
  if (number == Number::real) return lanewise(shape, [](F a) { return abs(a); });
  return lanewise(shape, [](W a) { return (W)_mm256_abs_epi32((__m256i)a); });
}

Handler saturation_handler(Shape shape) {
  return lanewise(shape, [](F a) { return clamp(a, 0, 1); });
}

Handler half_handler(bool widens, Shape shape) {
  if (widens) return lanewise(shape, [](W a, W cr0) { return from_half(flush_half(a, cr0)); });
  return lanewise(shape, [](F a, W cr0) { return flush_half(to_half<_MM_FROUND_CUR_DIRECTION>(a), cr0); });
}

Handler accumulator_handler(Opcode opcode, Number number) {
  if (opcode == Opcode::mach)
    return number == Number::signed_integer ? accumulate<true, true> : accumulate<false, true>;
  return number == Number::signed_integer ? accumulate<true, false> : accumulate<false, false>;
}

Handler gather_handler(const Lanes& from, Shape shape) {
  if (from.is_constant) return gather_constants;
  if (from.is_uniform) {
    if (size_of(from.type) == 1) return from.type == Type::b ? gather_scalar<int8_t> : gather_scalar<uint8_t>;
    return from.type == Type::w ? gather_scalar<int16_t> : gather_scalar<uint16_t>;
  }
  if (shape == Shape::sixteen) return is_signed_integer(from.type) ? gather<true, 16> : gather<false, 16>;
  return is_signed_integer(from.type) ? gather<true, 8> : gather<false, 8>;
}

Handler scatter_handler(const Lanes& to, unsigned count, unsigned stride) {
  const unsigned size = size_of(to.type);
  if (count >= 8 && size * stride == 4) return scatter_to_dwords<0>;
  if (count >= 8 && size * stride == 8) return scatter_to_dwords<1>;
  return size == 4 ? scatter_by_lanes<uint32_t> : size == 2 ? scatter_by_lanes<uint16_t> : scatter_by_lanes<uint8_t>;
}

}  // namespace scoria::intel
SCORIA_END_AVX2
