// Moves an ALU operand's lanes between registers and the two types that the emulator computes in.
//
// A 64-bit integer holds any source, and any sum or product that saturation or an accumulator can see. A double has
// more than twice a float's precision, so rounding a sum or a product first to it and then to a float does no harm.
#pragma once

#include <array>
#include <cstdint>

#include "backend_intel/emulator/step.h"

namespace scoria::intel {

using RawLanes = std::array<uint32_t, max_lanes>;  // With zeros above a narrow type.
using Integers = std::array<int64_t, max_lanes>;
using Floats = std::array<double, max_lanes>;

void load(const Thread& thread, const Lanes& from, unsigned count, RawLanes& raw);
void store(Thread& thread, const Lanes& to, unsigned count, uint32_t enabled, const RawLanes& raw);

// What a conversion needs to know. The rounding mode is the host's.
struct Conversion {
  Type type;
  unsigned count;
  uint32_t cr0;  // It says which types keep denormals.
  bool saturate = false;
};

void from_raw(const Conversion& conversion, const RawLanes& raw, Integers& values);
void from_raw(const Conversion& conversion, const RawLanes& raw, Floats& values);
// To any type.
void to_raw(const Conversion& conversion, const Integers& values, RawLanes& raw);
void to_raw(const Conversion& conversion, const Floats& values, RawLanes& raw);

}  // namespace scoria::intel
