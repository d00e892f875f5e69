// Handlers that work on eight lanes at once. Each reads all its sources before it writes.
#pragma once

#include "backend_intel/emulator/action.h"

namespace scoria::intel {

// What a result is stored as: one dword, or a row of 8 or 16.
enum class Shape : uint8_t { scalar, eight, sixteen };

// How 32 bits are read.
enum class Number : uint8_t { signed_integer, unsigned_integer, real };

// Null for an opcode that has none. The integer ones wrap, and take `number` from the source whose sign matters.
Handler operation_handler(Opcode opcode, Number number, Shape shape);
// These are null for a condition that they lack. The first also sets the flag. The second is a minimum or a maximum,
// which for floats is multiplied by the third source. The last picks by comparing the third source with zero.
Handler compare_handler(Condition condition, Number number, Shape shape);
Handler extreme_handler(Condition condition, Number number, Shape shape);
Handler conditional_select_handler(Condition condition, Number number, Shape shape);
// It picks by the mask's predicate, which therefore does not mask it.
Handler select_handler(Shape shape);
// Between an integer and a float. To an integer, it saturates.
Handler conversion_handler(Number from, Number to, Shape shape);
Handler absolute_handler(Number number, Shape shape);
Handler saturation_handler(Shape shape);
// From a half or to one. The second source is cr0.
Handler half_handler(bool widens, Shape shape);
// For a mul into acc0 by an unsigned word, and for the mach with AccWrEn that follows it. They take 8 lanes, or 1.
Handler accumulator_handler(Opcode opcode, Number number);

// Between Action::region and a row, whose lanes are extended to dwords as their type says.
Handler gather_handler(const Lanes& from, Shape shape);
Handler scatter_handler(const Lanes& to, unsigned count, unsigned stride);

}  // namespace scoria::intel
