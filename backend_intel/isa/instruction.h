// One Xe-LP instruction, as the hardware has it. An instruction runs on `size` channels from `first_channel` on; lane n
// of it is channel first_channel + n, which picks its bit of the execution mask and of a flag, but not its operands.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "backend_intel/isa/opcodes.h"

namespace scoria::intel {

inline constexpr unsigned register_bytes = 32;
inline constexpr unsigned register_dwords = register_bytes / 4;
inline constexpr unsigned register_count = 128;
inline constexpr unsigned max_lanes = 32;
inline constexpr unsigned token_count = 16;

// The low four bits are the encoding. Xe-LP has no 64-bit types. The last three are immediates only: eight 4-bit
// integers, or four 8-bit floats.
enum class Type : uint8_t { ub = 0, uw = 1, ud = 2, b = 4, w = 5, d = 6, hf = 9, f = 10, uv = 16, v = 20, vf = 24 };

constexpr bool is_packed_vector(Type type) { return type >= Type::uv; }
constexpr bool is_float(Type type) { return (static_cast<unsigned>(type) & 8) != 0; }
constexpr bool is_signed_integer(Type type) { return (static_cast<unsigned>(type) & 4) != 0; }
// Of one lane's value, in bytes.
constexpr unsigned size_of(Type type) {
  return type == Type::vf ? 4 : is_packed_vector(type) ? 2 : 1U << (static_cast<unsigned>(type) & 3);
}

enum class File : uint8_t { architecture, general, immediate };

// The numbers of the architecture registers.
namespace arf {
inline constexpr uint8_t null = 0x00, a0 = 0x10, acc0 = 0x20, acc1 = 0x21, f0 = 0x30, f1 = 0x31, ce = 0x40, sr0 = 0x70,
                         cr0 = 0x80;
}

struct ArchitectureRegister {
  uint8_t number;
  std::string_view name;
  unsigned bytes;  // That a region from it may reach.
};

inline constexpr ArchitectureRegister architecture_registers[] = {
    {arf::null, "null", 0}, {arf::a0, "a0", 32}, {arf::acc0, "acc0", 64}, {arf::acc1, "acc1", 32}, {arf::f0, "f0", 4},
    {arf::f1, "f1", 4},     {arf::ce, "ce", 4},  {arf::sr0, "sr0", 16},   {arf::cr0, "cr0", 12},
};

constexpr const ArchitectureRegister* find_architecture_register(uint8_t number) {
  for (const ArchitectureRegister& known : architecture_registers) {
    if (known.number == number) return &known;
  }
  return nullptr;
}

// Lane n is element n / width * vertical + n % width * horizontal. A destination has only `horizontal`. The sources of
// a ternary instruction have no width, and the third has no `vertical`: see source_region().
struct Region {
  // As the `vertical` of an indirect source: each row has an address of its own, from successive subregisters of a0.
  static constexpr uint8_t address_per_row = 255;

  uint8_t vertical = 0;
  uint8_t width = 1;
  uint8_t horizontal = 0;

  unsigned element(unsigned lane) const { return lane / width * vertical + lane % width * horizontal; }
  bool operator==(const Region&) const = default;
};

struct Operand {
  File file = File::architecture;
  Type type = Type::ud;
  uint8_t number = arf::null;
  uint8_t byte = 0;  // Within the register.
  Region region;
  bool negate = false;
  bool absolute = false;
  // In the general file, at the byte address in word `address_word` of a0, plus `address_offset`.
  bool indirect = false;
  uint8_t address_word = 0;
  int16_t address_offset = 0;
  uint32_t immediate = 0;  // A 16-bit one has zeros above it.

  bool is_null() const { return file == File::architecture && number == arf::null; }
  bool operator==(const Operand&) const = default;
};

// `normal` takes each channel's own bit. `anyv` and `allv` combine f0 and f1, and the rest combine groups of channels.
enum class Predicate : uint8_t {
  none,
  normal,
  anyv,
  allv,
  any2h,
  all2h,
  any4h,
  all4h,
  any8h,
  all8h,
  any16h,
  all16h,
  any32h,
  all32h
};

enum class Condition : uint8_t { none, eq, ne, gt, ge, lt, le, unordered = 9 };

enum class TokenUse : uint8_t {
  none,
  set,          // An out-of-order instruction takes the token, once its last holder has finished.
  source,       // Waits until the holder has read its sources.
  destination,  // Waits until the holder has finished.
};

// The software scoreboard's mark. With a distance too, the token's use can only be `set` on an out-of-order
// instruction, and `destination` on any other.
struct Swsb {
  uint8_t distance = 0;  // 1 to 7: waits for the in-order instruction that many back, and so for all before it.
  TokenUse use = TokenUse::none;
  uint8_t token = 0;

  bool operator==(const Swsb&) const = default;
};

// The shared function to which a message goes.
enum class Sfid : uint8_t {
  sampler = 2,
  gateway = 3,
  render_cache = 5,
  urb = 6,
  thread_spawner = 7,
  constant_cache = 9,
  data_cache0 = 10,
  pixel_interpolator = 11,
  data_cache1 = 12,
};

// A send's operands are whole registers: the response, and the two parts of the payload. messages.h has the
// descriptors.
struct Send {
  Sfid sfid = Sfid::sampler;
  uint32_t descriptor = 0;
  uint32_t extended = 0;          // Its low 6 bits are 0.
  bool descriptor_in_a0 = false;  // In dword 0.
  bool extended_in_a0 = false;    // In dword `extended_dword`.
  uint8_t extended_dword = 0;
  bool end_of_thread = false;
  bool serialize = false;

  bool operator==(const Send&) const = default;
};

struct Instruction {
  Opcode opcode = Opcode::nop;
  uint8_t size = 1;
  uint8_t first_channel = 0;
  bool no_mask = false;  // (W): it ignores the execution mask.
  Predicate predicate = Predicate::none;
  bool invert_predicate = false;
  Condition condition = Condition::none;
  uint8_t flag = 0;  // For both the predicate and the condition: f0.0, f0.1, f1.0 or f1.1.
  bool saturate = false;
  bool write_accumulator = false;
  bool branch_control = false;  // On a goto, says that it goes backward.
  bool atomic = false;          // No other thread runs before the next instruction.
  bool compacted = false;       // It takes 8 bytes and not 16.
  Swsb swsb;
  Operand destination;
  std::array<Operand, 3> sources;
  Send send;
  // In bytes from this instruction. Channels that branch wait at the UIP; the JIP is where the thread goes when it has
  // no channel left.
  int32_t jip = 0;
  int32_t uip = 0;

  unsigned bytes() const { return compacted ? 8 : 16; }
  bool operator==(const Instruction&) const = default;
};

// A source's region with all three parts, which for a ternary instruction are implied.
Region source_region(const Instruction& instruction, unsigned source);

// The size in bytes of the type that an ALU instruction computes in: the widest source, and at least a word.
unsigned execution_type_size(const Instruction& instruction);

// The first of the hardware's rules on regions, types and modifiers that the instruction breaks, or nothing. The
// hardware reports none of them.
std::string broken_constraint(const Instruction& instruction);

}  // namespace scoria::intel
