// Moves one slice between registers and memory that is known to be valid, and between 32- and 64-bit lanes.
// No gather instruction is used: separate loads are as quick on Intel, and twice as quick on AMD.
#pragma once

#include <array>

#include "backend_cpu/select/values.h"

namespace scoria::cpu {

// The lanes in each register of a 64-bit slice.
inline constexpr std::array<std::pair<Operand Slice::*, std::array<int, 4>>, 2> wide_lanes = {
    {{&Slice::low, {0, 1, 4, 5}}, {&Slice::high, {2, 3, 6, 7}}}};

// 64-bit lanes from their halves, and back.
Slice join_words(Assembler& a, Operand low, Operand high);
Reg low_words(Assembler& a, const Slice& x);
Reg high_words(Assembler& a, const Slice& x);

inline Reg high_half(Assembler& a, Operand x) { return a.vector(X86::extract_high, x, Operand()); }
// Gives each quad one word of its own half of x.
inline Reg spread_word(Assembler& a, Operand x, unsigned word) {
  return a.vector(X86::vpshufd, x, static_cast<int32_t>(0x55 * word));
}
// Eight 16-bit values, side by side in the low half of a register.
Reg pack_to_16(Assembler& a, Operand x);

inline Operand lane_table(unsigned table) {
  return Operand::in_worker(offsetof(Worker, lane_tables) + table * sizeof(Worker::lane_tables[0]));
}

struct LaneAddresses {
  Operand first;
  int32_t stride = 0;
  bool gathered = false;  // Each lane adds its entry in lane table 0, in place of a stride.
  // If not empty, the lanes fall into as many equal groups, and each starts at its own address in place of `first`.
  std::span<const Operand> groups = {};
  int32_t group_offset = 0;
};

using Components = std::array<Slice, ir::max_components>;
// What a load or an atomic gives, by slice and component.
using BatchComponents = std::array<Components, max_batch_lanes / slice_lanes>;

Components load_lanes(Assembler& a, const LaneAddresses& from, unsigned bits, unsigned components);
// If two groups of lanes have one address, the earlier one's values stay there.
void store_lanes(Assembler& a, const LaneAddresses& to, unsigned bits, std::span<const Slice> components);

}  // namespace scoria::cpu
