#include "backend_intel/emulator/values.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "support/bits.h"

namespace scoria::intel {
namespace {

// The host flushes floats.
uint32_t flush(const Conversion& conversion, uint32_t bits) {
  const bool is_kept = conversion.type == Type::f || (conversion.cr0 & keep_half_denormals) != 0;
  return is_kept || (bits & 0x7c00) != 0 ? bits : bits & 0x8000;
}

double from_half(uint32_t bits) {
  const int exponent = bits >> 10 & 31;
  const int mantissa = bits & 1023;
  const double special = mantissa == 0 ? INFINITY : NAN;
  const double magnitude =
      exponent == 31 ? special : std::ldexp(exponent == 0 ? 2 * mantissa : 1024 + mantissa, exponent - 25);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

uint32_t to_half(double value) {
  const uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value)) return sign | 0x7e00;
  if (std::isinf(value)) return sign | 0x7c00;
  // Anything larger rounds as this does: to infinity, or to the largest half if the mode rounds it down.
  const double bounded = std::clamp(value, -65535.0, 65535.0);
  const int exponent = std::max(std::ilogb(bounded), -14);
  const auto units = static_cast<uint32_t>(std::abs(std::nearbyint(std::ldexp(bounded, 10 - exponent))));
  return sign | (((exponent + 14) << 10) + units);
}

struct Range {
  int64_t low;
  int64_t high;
};

Range range_of(Type type) {
  const auto high = static_cast<int64_t>(bit_mask(8 * size_of(type) - (is_signed_integer(type) ? 1 : 0)));
  return {is_signed_integer(type) ? -high - 1 : 0, high};
}

template <typename T>
void gather(const Thread& thread, const Lanes& from, unsigned count, RawLanes& raw) {
  for (unsigned lane = 0; lane < count; ++lane) raw[lane] = thread.get<T>(from.values[lane]);
}

template <typename T>
void scatter(Thread& thread, const Lanes& to, uint32_t enabled, const RawLanes& raw) {
  for (; enabled != 0; enabled &= enabled - 1) {
    const int lane = std::countr_zero(enabled);
    thread.set(to.values[lane], static_cast<T>(raw[lane]));
  }
}

}  // namespace

void load(const Thread& thread, const Lanes& from, unsigned count, RawLanes& raw) {
  const unsigned size = size_of(from.type);
  if (from.is_constant) {
    raw = from.values;
  } else if (size == 4 && from.is_packed) {
    std::copy_n(&thread.dwords[from.values[0] / 4], count, raw.begin());
  } else {
    (size == 4 ? gather<uint32_t> : size == 2 ? gather<uint16_t> : gather<uint8_t>)(thread, from, count, raw);
  }
}

void store(Thread& thread, const Lanes& to, unsigned count, uint32_t enabled, const RawLanes& raw) {
  const unsigned size = size_of(to.type);
  if (size == 4 && to.is_packed && enabled == bit_mask(count)) {
    std::copy_n(raw.begin(), count, &thread.dwords[to.values[0] / 4]);
  } else {
    (size == 4 ? scatter<uint32_t> : size == 2 ? scatter<uint16_t> : scatter<uint8_t>)(thread, to, enabled, raw);
  }
}

void from_raw(const Conversion& conversion, const RawLanes& raw, Integers& values) {
  const int64_t sign = -range_of(conversion.type).low;
  for (unsigned lane = 0; lane < conversion.count; ++lane) values[lane] = (raw[lane] ^ sign) - sign;
}

void from_raw(const Conversion& conversion, const RawLanes& raw, Floats& values) {
  for (unsigned lane = 0; lane < conversion.count; ++lane) {
    const uint32_t bits = flush(conversion, raw[lane]);
    values[lane] = conversion.type == Type::f ? std::bit_cast<float>(bits) : from_half(bits);
  }
}

void to_raw(const Conversion& conversion, const Integers& values, RawLanes& raw) {
  if (is_float(conversion.type)) {
    Floats floats;
    for (unsigned lane = 0; lane < conversion.count; ++lane) floats[lane] = static_cast<double>(values[lane]);
    return to_raw(conversion, floats, raw);
  }
  const Range range = range_of(conversion.type);
  const uint64_t mask = bit_mask(8 * size_of(conversion.type));
  for (unsigned lane = 0; lane < conversion.count; ++lane) {
    raw[lane] = (conversion.saturate ? std::clamp(values[lane], range.low, range.high) : values[lane]) & mask;
  }
}

void to_raw(const Conversion& conversion, const Floats& values, RawLanes& raw) {
  if (!is_float(conversion.type)) {
    // This always truncates and saturates, and makes 0 of a NaN.
    const Range range = range_of(conversion.type);
    for (unsigned lane = 0; lane < conversion.count; ++lane) {
      const double value = std::isnan(values[lane]) ? 0 : std::clamp<double>(values[lane], range.low, range.high);
      raw[lane] = static_cast<int64_t>(value) & bit_mask(8 * size_of(conversion.type));
    }
    return;
  }
  for (unsigned lane = 0; lane < conversion.count; ++lane) {
    double value = values[lane];
    if (conversion.saturate) value = value > 0 ? std::min(value, 1.0) : 0;
    raw[lane] = flush(conversion,
                      conversion.type == Type::f ? std::bit_cast<uint32_t>(static_cast<float>(value)) : to_half(value));
  }
}

}  // namespace scoria::intel
