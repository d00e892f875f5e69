// The functions that steps run, by the unit of the chip that does the work.
#pragma once

#include "backend_amd/emulator/wave.h"

namespace scoria::amd::emulator {

// These give nullptr for an opcode that is not theirs.

// Step::parameter is the width of the result, and a sopk immediate is the last source.
Handler scalar_alu_handler(Opcode opcode);

// A vector handler does the arithmetic alone, in 32 or 64 bits. Modifiers are steps of their own, and so are widening a
// 16-bit source and narrowing a 16-bit result. An accumulator is passed as src[2].
Handler float_handler(Opcode opcode);
Handler integer_handler(Opcode opcode);
Handler saturating_handler(Opcode opcode);  // For 32-bit integers with `clamp`.
Handler wide_handler(Opcode opcode);        // For those with a 64-bit operand, and for division.
Handler compare_handler(Opcode opcode);     // Step::parameter is the opcode's number.
Handler cross_lane_handler(Opcode opcode);

// These read their operands from the instruction. The step has only the scalar parts of an address, from src[0].
Handler memory_handler(const OpcodeInfo& op);
void run_image(Wave& wave, const Step& step);
void run_export(Wave& wave, const Step& step);
void run_message(Wave& wave, const Step& step);
void run_parameter_load(Wave& wave, const Step& step);

// The steps around an ALU's.
enum class Helper : uint8_t {
  widen_f16,  // Of the half at bit src[1].
  narrow_f16,
  flush_f16,  // Denormals to zero.
  flush_f32,
  flush_f64,
  clamp_f32,
  clamp_f64,
  change_sign,  // (src[0] & src[1]) ^ src[2]
  insert_half,  // src[0]'s low half replaces src[1]'s half at bit src[2].
};
Handler helper_handler(Helper helper);

// Gives each lane src[0] of another lane. src[1] has four bits for each lane of a row of 16, which choose its source.
// src[2].low has the lanes of a row that have a source, and `parameter` has these flags.
void permute_rows(Wave& wave, const Step& step);
namespace permute {
enum : uint32_t {
  other_row = 1 << 0,       // The source is in the other row of the same 32 lanes.
  fetch_inactive = 1 << 1,  // An inactive lane counts as a source.
  missing_is_zero = 1 << 2,
  // Saves exec in Place::saved_exec, and removes the lanes that are to stay unwritten: those without a source, unless
  // missing_is_zero, and those not in src[2].high, which has the enabled lanes of a row and then four bits for the
  // rows.
  narrows_exec = 1 << 3,
};
}  // namespace permute

}  // namespace scoria::amd::emulator
