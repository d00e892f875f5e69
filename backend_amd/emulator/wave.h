// A wave's state, and the steps that change it. An instruction is one step or a few, each a function and its operands.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "backend_amd/emulator/flow.h"
#include "support/bits.h"

namespace scoria::amd::emulator {

// A dword operand of a step: a row of the vector file, or else scalars[scalar] | constant.
// Both files have a few temporaries beside the hardware's registers.
struct Place {
  static constexpr uint16_t zero = 128;  // The scalar that is always 0.
  static constexpr uint16_t sink = 129;  // It and the next take what is not wanted.
  static constexpr uint16_t saved_exec = 132;
  static constexpr uint16_t temporary_mask = 134;
  static constexpr uint16_t scalar_count = 136;
  static constexpr uint16_t temporary_rows = 16;  // They come before v0. Row 0 is not used.

  uint16_t row = 0;  // In dwords.
  uint16_t scalar = zero;
  uint32_t constant = 0;
};

// An operand of up to 64 bits. A narrower source has a high half of zero, and a narrower scalar result the sink.
struct Value {
  Place low;
  Place high;
};

struct Wave;
struct Step;
using Handler = void (*)(Wave&, const Step&);

struct Step {
  Handler run = nullptr;
  Value dst;
  std::array<Value, 3> src;
  uint16_t carry = Place::sink;  // A scalar.
  uint32_t parameter = 0;        // Its meaning is the handler's.
  const Located* origin = nullptr;
};

// Flat addresses whose high dword is one of these are in LDS or scratch. No host address looks like that.
inline constexpr uint32_t shared_aperture = 0x10000000, private_aperture = 0x20000000;

// What the waves of a workgroup have in common.
struct Group {
  const Flow* flow = nullptr;
  const Environment* environment = nullptr;
  std::span<uint32_t> lds;
  std::array<Allocation, 8> recent_allocations{};
  unsigned allocations_found = 0;
};

struct Wave {
  std::array<uint32_t, Place::scalar_count> scalars{};
  bool scc = false;
  unsigned size = 32;
  unsigned index = 0;
  uint32_t* vectors = nullptr;
  std::byte* scratch = nullptr;  // Each lane's bytes are together, `scratch_stride` from the next lane's.
  uint32_t scratch_stride = 0;
  Group* group = nullptr;

  uint32_t scalar(Place place) const { return scalars[place.scalar] | place.constant; }
  uint64_t scalar(const Value& value) const { return scalar(value.low) | uint64_t{scalar(value.high)} << 32; }
  uint64_t mask(unsigned first) const { return scalars[first] | (size == 64 ? uint64_t{scalars[first + 1]} << 32 : 0); }
  void set_mask(unsigned first, uint64_t lanes) {
    scalars[first] = static_cast<uint32_t>(lanes);
    if (size == 64) scalars[first + 1] = lanes >> 32;
  }
  uint64_t active() const { return mask(exec.code); }

  uint32_t* row(Place place) const { return vectors + place.row; }
  uint32_t* row(Operand vector) const { return vectors + (Place::temporary_rows + vector.index()) * size; }
  uint32_t* temporary(unsigned number) const { return vectors + (1 + number) * size; }
  uint32_t lane(Place place, unsigned number) const { return place.row != 0 ? row(place)[number] : scalar(place); }

  [[noreturn]] void report(Rule rule, const Step& step, std::string_view problem) const {
    group->flow->report(rule, *step.origin, problem);
  }
};

}  // namespace scoria::amd::emulator
