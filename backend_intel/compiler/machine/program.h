// The machine IR: a list of the hardware's own instructions, on virtual registers and up to 32 lanes, among labels.
//
// It is not in SSA form. Markers beside the branches say where a lane goes, and where the thread goes. The flag f0, a0
// and the accumulator hold a value only within a sequence that has no label in it.
#pragma once

#include <algorithm>
#include <vector>

#include "backend_intel/abi.h"
#include "backend_intel/isa/instruction.h"
#include "codegen/tuples/tuple_allocator.h"
#include "ir/ir.h"
#include "support/bits.h"

namespace scoria::intel {

inline constexpr uint8_t lanes_in_half = 16;  // The most that one instruction on dwords can have.

enum class Bank : uint8_t {
  // A virtual register is a dword for each lane. A lane always has the same place in it, so the arms of a divergent
  // branch can share one.
  lane,
  // A virtual register is one dword, which lives along the thread's path. These hold uniform values, and whatever is
  // written regardless of the mask or in another order of lanes.
  thread,
  payload,       // `number` counts dwords from r0. These registers are never reused.
  architecture,  // `number` is the register's.
  immediate,     // `number` is its bits.
  spill_bytes,   // An immediate that allocation decides: where in scratch memory the spills end.
  none,
};

struct Arg {
  // How an instruction gets at a run of the thread bank.
  enum class Mode : uint8_t { direct, through_a0, as_address };

  Bank bank = Bank::none;
  Type type = Type::ud;
  uint8_t size = 1;  // The virtual registers that it may touch, from `number` on.
  Region region;     // All strides are 0 for a scalar.
  bool negate = false;
  bool absolute = false;
  Mode mode = Mode::direct;
  uint16_t byte = 0;
  uint32_t number = 0;

  explicit operator bool() const { return bank != Bank::none; }
  bool operator==(const Arg&) const = default;

  bool is_virtual() const { return bank <= Bank::thread; }
  bool is_immediate() const { return bank == Bank::immediate; }
  bool is_scalar() const { return bank != Bank::lane && region == Region{}; }
  bool is_plain() const { return !negate && !absolute && byte == 0 && size_of(type) == 4 && mode == Mode::direct; }
  bool overlaps(Arg other) const {
    return bank == other.bank && number < other.number + other.size && other.number < number + size;
  }

  Arg as(Type other) const { return with(&Arg::type, other); }
  Arg in(Region other) const { return with(&Arg::region, other); }
  Arg strided(uint8_t elements) const { return in({.vertical = elements}); }
  Arg at(unsigned bytes) const { return with(&Arg::byte, static_cast<uint16_t>(byte + bytes)); }
  // One virtual register of a run, or one dword of the payload.
  Arg part(unsigned index) const {
    const Arg one = with(&Arg::number, number + index).with(&Arg::size, uint8_t{1});
    return bank == Bank::lane ? one : one.in({});
  }
  // A word or a byte of each dword.
  Arg field(Type narrow, unsigned index = 0) const;
  Arg operator-() const;
  Arg magnitude() const;

  template <typename T>
  Arg with(T Arg::*member, T value) const {
    Arg changed = *this;
    changed.*member = value;
    return changed;
  }
};

inline Arg immediate(uint32_t bits, Type type = Type::ud) {
  return {.bank = Bank::immediate, .type = type, .number = bits};
}
inline Arg float_immediate(float value) { return immediate(std::bit_cast<uint32_t>(value), Type::f); }
inline Arg architecture(uint8_t number, Type type = Type::ud) {
  return {.bank = Bank::architecture, .type = type, .number = number};
}
// From its first dword on, for each lane. See Arg::part().
inline Arg payload_register(uint32_t number) {
  return Arg{.bank = Bank::payload, .number = number * register_dwords}.strided(1);
}

using Label = uint32_t;

enum class InstKind : uint8_t {
  real,
  label,
  lanes_branch,  // Some lanes may go on at the label.
  lanes_jump,    // All of them do.
  thread_branch,
  thread_jump,
  undefined,  // Defines dst with no code.
};

struct Inst {
  InstKind kind = InstKind::real;
  Opcode opcode = Opcode::nop;
  uint8_t size = 1;
  uint8_t first_channel = 0;
  uint8_t most_lanes = lanes_in_half;  // It is split into instructions of this size.
  bool no_mask = false;
  bool is_predicated = false;
  bool invert_predicate = false;
  uint8_t flag = 0;
  Condition condition = Condition::none;
  bool saturate = false;
  bool write_accumulator = false;
  bool branch_control = false;
  bool keeps_dst = false;  // It writes only a part of dst, or only some of the active lanes.
  bool pinned = false;     // It stays even if its result is unused.
  Arg dst;
  std::array<Arg, 3> src;
  Send send;
  Label label = 0;  // A branch's JIP.
  Label uip = 0;
  ir::LocationId location = ir::LocationId::unknown;

  bool is_real() const { return kind == InstKind::real; }
  bool is_send() const { return info(opcode).format == Format::send; }
  bool writes_flag() const { return condition != Condition::none && opcode != Opcode::sel; }
  // Of one whole virtual register to another of its bank.
  bool is_copy() const {
    return opcode == Opcode::mov && dst.is_virtual() && dst.bank == src[0].bank && dst.size == 1 && src[0].size == 1 &&
           dst.type == src[0].type && dst.region == src[0].region && dst.is_plain() && src[0].is_plain() && !saturate &&
           !keeps_dst && !is_predicated && condition == Condition::none;
  }
};

template <typename Visit>
void for_each_read(const Inst& inst, Visit&& visit) {
  for (const Arg& source : inst.src) {
    if (source.is_virtual()) visit(source);
  }
  if (inst.keeps_dst && inst.dst.is_virtual()) visit(inst.dst);
}

struct MachineProgram {
  std::vector<codegen::Tuple>& tuples_of(Bank bank) { return tuples[static_cast<size_t>(bank)]; }
  uint32_t count_of(Bank bank) const {
    const std::vector<codegen::Tuple>& all = tuples[static_cast<size_t>(bank)];
    return all.empty() ? 0 : all.back().first + all.back().count;
  }
  // The new tuple is the last of its bank.
  Arg new_tuple(Bank bank, uint8_t size, uint8_t alignment = 1) {
    const uint32_t first = count_of(bank);
    tuples_of(bank).push_back({first, size, alignment});
    return Arg{.bank = bank, .size = size, .number = first}.strided(bank == Bank::lane || size > 1);
  }
  Label new_label() { return label_count++; }
  // Of a virtual register of the lane bank: in 32 lanes, of each half.
  uint32_t registers_per_value() const { return std::min<uint32_t>(parameters.width, lanes_in_half) / register_dwords; }

  Parameters parameters;
  std::vector<Inst> insts = {};
  std::array<std::vector<codegen::Tuple>, 2> tuples = {};
  uint32_t label_count = 0;

  // Allocation sets these, and turns the numbers of virtual registers into dwords from r0.
  uint32_t upper_half_distance = 0;  // In registers, from a value's lanes 0 to 15 to its lanes 16 to 31.
  uint32_t spill_bytes = 0;
  uint32_t spills = 0;
  uint32_t reloads = 0;
};

}  // namespace scoria::intel
