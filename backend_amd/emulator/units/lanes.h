// Turns a formula into a Handler that applies it to every active lane. The types of the formula's parameters say how
// its sources are read: as vectors of eight lanes, or as one lane's 32 or 64 bits.
#pragma once

#include <bit>
#include <cstring>
#include <type_traits>
#include <utility>

#include "backend_amd/emulator/wave.h"
#include "codegen/vectors/words.h"

SCORIA_BEGIN_AVX2
namespace scoria::amd::emulator {

using namespace codegen::vectors;

// A lane mask as a source: all ones or all zeros.
struct Condition {
  Ints lanes;
};

struct WithCarry {
  Words value;
  Ints carry;
};

inline void store_lanes(uint32_t* to, Words value, uint64_t lanes) {
  store(to, (lanes & 0xff) == 0xff ? value : choose(expand(lanes), value, load(to)));
}

inline void copy_lanes(uint32_t* to, const uint32_t* from, uint64_t lanes) {
  for (unsigned i = 0; lanes != 0; lanes >>= 8, i += 8) store_lanes(to + i, load(from + i), lanes);
}

inline void fill_lanes(uint32_t* to, uint32_t value, uint64_t lanes) {
  for (; lanes != 0; lanes >>= 8, to += 8) store_lanes(to, splat(value), lanes);
}

// The bits of every quad that has any.
inline uint64_t whole_quads(uint64_t lanes) {
  lanes |= lanes >> 2;
  return ((lanes | lanes >> 1) & 0x1111111111111111) * 15;
}

// One dword of each lane. A scalar is broadcast once and read again and again, so that no loop asks which it is.
class Row {
 public:
  Row(const Wave& wave, Place place)
      : broadcast_(splat(wave.scalar(place))),
        first_(place.row != 0 ? wave.row(place) : reinterpret_cast<const uint32_t*>(&broadcast_)),
        lane_bits_(place.row != 0 ? 63 : 0) {}
  Row(const Row&) = delete;
  Words eight(unsigned lane) const { return load(first_ + (lane & lane_bits_)); }
  uint32_t one(unsigned lane) const {
    uint32_t value = 0;
    std::memcpy(&value, first_ + (lane & lane_bits_), sizeof value);
    return value;
  }

 private:
  Words broadcast_;
  const uint32_t* first_;
  size_t lane_bits_;
};

template <typename T>
class Reader {
 public:
  Reader(const Wave& wave, const Value& value) : row_(wave, value.low) {}
  T operator()(unsigned lane) const {
    if constexpr (sizeof(T) == 4) {
      return std::bit_cast<T>(row_.one(lane));
    } else {
      return (T)row_.eight(lane);
    }
  }

 private:
  Row row_;
};

template <typename T>
requires(sizeof(T) == 8) class Reader<T> {
 public:
  Reader(const Wave& wave, const Value& value) : low_(wave, value.low), high_(wave, value.high) {}
  T operator()(unsigned lane) const { return std::bit_cast<T>(low_.one(lane) | uint64_t{high_.one(lane)} << 32); }

 private:
  Row low_;
  Row high_;
};

template <>
class Reader<Condition> {
 public:
  Reader(const Wave& wave, const Value& value) : bits_(wave.scalar(value)) {}
  Condition operator()(unsigned lane) const { return {expand(bits_ >> lane)}; }

 private:
  uint64_t bits_;
};

template <>
class Reader<bool> {
 public:
  Reader(const Wave& wave, const Value& value) : bits_(wave.scalar(value)) {}
  bool operator()(unsigned lane) const { return (bits_ >> lane & 1) != 0; }

 private:
  uint64_t bits_;
};

// A lane's result with its bit of the carry mask.
template <typename T>
struct Carried {
  T value;
  bool carry;
};

template <typename T>
void write_lane(Wave& wave, const Value& dst, unsigned lane, T result) {
  if constexpr (sizeof(T) == 8) {
    wave.row(dst.low)[lane] = static_cast<uint32_t>(std::bit_cast<uint64_t>(result));
    wave.row(dst.high)[lane] = std::bit_cast<uint64_t>(result) >> 32;
  } else {
    wave.row(dst.low)[lane] = std::bit_cast<uint32_t>(result);
  }
}

template <typename Formula, typename Result, typename... Sources>
[[gnu::always_inline]] inline void apply_to_lanes(Wave& wave, const Step& step, const Reader<Sources>&... sources) {
  const uint64_t active = wave.active();
  uint32_t* dst = wave.row(step.dst.low);
  uint64_t carries = 0;
  if constexpr (std::is_same_v<Result, WithCarry>) {
    for (unsigned lane = 0; lane < wave.size; lane += 8) {
      const WithCarry result = Formula()(sources(lane)...);
      store_lanes(dst + lane, result.value, active >> lane);
      carries |= compress(result.carry) << lane;
    }
    wave.set_mask(step.carry, carries & active);
  } else if constexpr (sizeof(Result) == sizeof(Words)) {
    unsigned lane = 0;
    if (static_cast<uint32_t>(active) == UINT32_MAX) {
#pragma GCC unroll 4
      for (; lane < 32; lane += 8) store(dst + lane, (Words)Formula()(sources(lane)...));
    }
    for (uint64_t rest = active >> lane; rest != 0; rest >>= 8, lane += 8) {
      store(dst + lane, choose(expand(rest), (Words)Formula()(sources(lane)...), load(dst + lane)));
    }
  } else {
    for (uint64_t rest = active; rest != 0; rest &= rest - 1) {
      const unsigned lane = std::countr_zero(rest);
      const Result result = Formula()(sources(lane)...);
      if constexpr (std::is_class_v<Result>) {
        write_lane(wave, step.dst, lane, result.value);
        carries |= uint64_t{result.carry} << lane;
      } else {
        write_lane(wave, step.dst, lane, result);
      }
    }
    if constexpr (std::is_class_v<Result>) wave.set_mask(step.carry, carries);
  }
}

template <typename Formula, typename Call = decltype(&Formula::operator())>
struct Lanewise;

template <typename Formula, typename Result, typename... Sources>
struct Lanewise<Formula, Result (Formula::*)(Sources...) const> {
  template <size_t... index>
  static void run(Wave& wave, const Step& step) {
    apply_to_lanes<Formula, Result, Sources...>(wave, step, Reader<Sources>(wave, step.src[index])...);
  }
  template <size_t... index>
  static Handler handler(std::index_sequence<index...> /*unused*/) {
    return run<index...>;
  }
  using Indices = std::index_sequence_for<Sources...>;
};

// The formula is a lambda without captures.
template <typename Formula>
Handler lanewise(Formula /*unused*/) {
  return Lanewise<Formula>::handler(typename Lanewise<Formula>::Indices());
}

}  // namespace scoria::amd::emulator
SCORIA_END_AVX2
