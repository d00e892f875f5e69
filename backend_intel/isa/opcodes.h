// The Xe-LP instructions that Scoria knows. The encoder, decoder, printer, validator and emulator all read this table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace scoria::intel {

enum class Format : uint8_t {
  nop,
  sync,  // Its source is null, or an immediate with a bit for each token.
  unary,
  binary,   // The second source may be an immediate.
  ternary,  // The first or the third source may be a 16-bit immediate.
  send,
  jump,    // It has a JIP.
  branch,  // It has a JIP and a UIP.
};

// What the sources may be.
enum class Domain : uint8_t {
  none,
  any,
  integers,
  bits,  // Integers, and `negate` means the complement.
  floats,
};

// What an instruction cannot have. Modifiers are a source's `negate` and `absolute`.
inline constexpr uint8_t no_saturation = 1, no_condition = 2, no_modifiers = 4, no_predicate = 8;
// The sizes of its sources, integer immediates aside.
inline constexpr uint8_t no_bytes = 16, only_32_bits = 32;

// X(name, text, opcode, function, format, domain, limits). Those of math and sync have a function, in place of a
// condition.
#define SCORIA_INTEL_OPCODES(X)                                                                           \
  X(nop, "nop", 0x60, 0, nop, none, 0)                                                                    \
  X(sync_nop, "sync.nop", 0x01, 0, sync, none, no_predicate)                                              \
  X(sync_allrd, "sync.allrd", 0x01, 2, sync, none, no_predicate)                                          \
  X(sync_allwr, "sync.allwr", 0x01, 3, sync, none, no_predicate)                                          \
  X(sync_bar, "sync.bar", 0x01, 14, sync, none, no_predicate)                                             \
  X(jmpi, "jmpi", 0x20, 0, jump, none, 0)                                                                 \
  X(if_, "if", 0x22, 0, branch, none, 0)                                                                  \
  X(else_, "else", 0x24, 0, branch, none, 0)                                                              \
  X(endif, "endif", 0x25, 0, jump, none, 0)                                                               \
  X(while_, "while", 0x27, 0, jump, none, 0)                                                              \
  X(break_, "break", 0x28, 0, branch, none, 0)                                                            \
  X(cont, "cont", 0x29, 0, branch, none, 0)                                                               \
  X(halt, "halt", 0x2a, 0, branch, none, 0)                                                               \
  X(goto_, "goto", 0x2e, 0, branch, none, 0)                                                              \
  X(join, "join", 0x2f, 0, jump, none, 0)                                                                 \
  X(send, "send", 0x31, 0, send, none, 0)                                                                 \
  X(sendc, "sendc", 0x32, 0, send, none, 0)                                                               \
  X(math_inv, "math.inv", 0x38, 1, unary, floats, no_condition)                                           \
  X(math_log, "math.log", 0x38, 2, unary, floats, no_condition)                                           \
  X(math_exp, "math.exp", 0x38, 3, unary, floats, no_condition)                                           \
  X(math_sqt, "math.sqt", 0x38, 4, unary, floats, no_condition)                                           \
  X(math_rsqt, "math.rsqt", 0x38, 5, unary, floats, no_condition)                                         \
  X(math_sin, "math.sin", 0x38, 6, unary, floats, no_condition)                                           \
  X(math_cos, "math.cos", 0x38, 7, unary, floats, no_condition)                                           \
  X(math_iqot, "math.iqot", 0x38, 12, binary, integers, no_modifiers | no_condition | only_32_bits)       \
  X(math_irem, "math.irem", 0x38, 13, binary, integers, no_modifiers | no_condition | only_32_bits)       \
  X(add, "add", 0x40, 0, binary, any, 0)                                                                  \
  X(mul, "mul", 0x41, 0, binary, any, 0)                                                                  \
  X(avg, "avg", 0x42, 0, binary, integers, 0)                                                             \
  X(frc, "frc", 0x43, 0, unary, floats, no_saturation | only_32_bits)                                     \
  X(rndu, "rndu", 0x44, 0, unary, floats, only_32_bits)                                                   \
  X(rndd, "rndd", 0x45, 0, unary, floats, only_32_bits)                                                   \
  X(rnde, "rnde", 0x46, 0, unary, floats, only_32_bits)                                                   \
  X(rndz, "rndz", 0x47, 0, unary, floats, only_32_bits)                                                   \
  X(mac, "mac", 0x48, 0, binary, any, 0)                                                                  \
  X(mach, "mach", 0x49, 0, binary, integers, no_saturation | no_condition | only_32_bits)                 \
  X(lzd, "lzd", 0x4a, 0, unary, integers, 0)                                                              \
  X(fbh, "fbh", 0x4b, 0, unary, integers, no_saturation | no_modifiers | no_condition | only_32_bits)     \
  X(fbl, "fbl", 0x4c, 0, unary, integers, no_saturation | no_modifiers | no_condition | only_32_bits)     \
  X(cbit, "cbit", 0x4d, 0, unary, integers, no_saturation | no_modifiers | no_condition)                  \
  X(addc, "addc", 0x4e, 0, binary, integers, no_saturation | no_modifiers | only_32_bits)                 \
  X(subb, "subb", 0x4f, 0, binary, integers, no_modifiers | only_32_bits)                                 \
  X(dp4a, "dp4a", 0x58, 0, ternary, integers, no_modifiers | only_32_bits)                                \
  X(mad, "mad", 0x5b, 0, ternary, any, no_bytes)                                                          \
  X(mov, "mov", 0x61, 0, unary, any, 0)                                                                   \
  X(sel, "sel", 0x62, 0, binary, any, 0)                                                                  \
  X(not_, "not", 0x64, 0, unary, bits, no_saturation)                                                     \
  X(and_, "and", 0x65, 0, binary, bits, no_saturation)                                                    \
  X(or_, "or", 0x66, 0, binary, bits, no_saturation)                                                      \
  X(xor_, "xor", 0x67, 0, binary, bits, no_saturation)                                                    \
  X(shr, "shr", 0x68, 0, binary, integers, 0)                                                             \
  X(shl, "shl", 0x69, 0, binary, integers, 0)                                                             \
  X(asr, "asr", 0x6c, 0, binary, integers, 0)                                                             \
  X(ror, "ror", 0x6e, 0, binary, integers, no_saturation | no_modifiers | no_bytes)                       \
  X(rol, "rol", 0x6f, 0, binary, integers, no_saturation | no_modifiers | no_bytes)                       \
  X(cmp, "cmp", 0x70, 0, binary, any, no_saturation)                                                      \
  X(csel, "csel", 0x72, 0, ternary, any, no_predicate | no_bytes)                                         \
  X(bfrev, "bfrev", 0x77, 0, unary, integers, no_saturation | no_modifiers | no_condition | only_32_bits) \
  X(bfe, "bfe", 0x78, 0, ternary, integers, no_saturation | no_modifiers | no_condition | only_32_bits)   \
  X(bfi1, "bfi1", 0x79, 0, binary, integers, no_saturation | no_modifiers | no_condition | only_32_bits)  \
  X(bfi2, "bfi2", 0x7a, 0, ternary, integers, no_saturation | no_modifiers | no_condition | only_32_bits)

enum class Opcode : uint8_t {
#define X(name, ...) name,
  SCORIA_INTEL_OPCODES(X)
#undef X
};

struct OpcodeInfo {
  Opcode opcode;
  std::string_view text;
  uint8_t code;
  uint8_t function;
  Format format;
  Domain domain;
  uint8_t limits;

  bool is_math() const { return code == 0x38; }
  bool has_function() const { return is_math() || format == Format::sync; }
  bool is_alu() const { return domain != Domain::none; }
  bool is_control_flow() const { return format == Format::jump || format == Format::branch; }
  // These finish at any time, and so are tracked by a token and not by distance.
  bool is_out_of_order() const { return is_math() || format == Format::send; }
  unsigned alu_sources() const {
    return !is_alu() ? 0 : format == Format::unary ? 1 : format == Format::binary ? 2 : 3;
  }
};

inline constexpr OpcodeInfo opcode_table[] = {
#define X(name, text, code, function, format, domain, limits) \
  {Opcode::name, text, code, function, Format::format, Domain::domain, limits},
    SCORIA_INTEL_OPCODES(X)
#undef X
};

constexpr const OpcodeInfo& info(Opcode opcode) { return opcode_table[static_cast<size_t>(opcode)]; }

}  // namespace scoria::intel
