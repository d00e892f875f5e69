#include "backend_intel/emulator/scoreboard.h"

#include <algorithm>
#include <bit>

#include "backend_intel/emulator/rules.h"
#include "support/bits.h"

namespace scoria::intel {

void Footprint::add_bytes(unsigned first_byte, unsigned count) {
  const unsigned number = first_byte / register_bytes;
  if (number >= register_count) return;
  unsigned part = 0;
  while (part < part_count_ && part_numbers_[part] != number) ++part;
  if (part == part_count_) part_numbers_.at(part_count_++) = number;
  part_bytes_[part] |= bit_mask(count) << first_byte % register_bytes;
  touched_.add(number);
}

void Footprint::add_registers(const RegisterSet& set) {
  for (unsigned half = 0; half < 2; ++half) touched_.halves[half] |= set.halves[half];
  for (unsigned part = 0; part < part_count_; ++part) {
    if (set.has(part_numbers_[part])) part_bytes_[part] = UINT32_MAX;
  }
}

uint32_t Footprint::bytes_of(unsigned number) const {
  for (unsigned part = 0; part < part_count_; ++part) {
    if (part_numbers_[part] == number) return part_bytes_[part];
  }
  return touched_.has(number) ? UINT32_MAX : 0;
}

std::optional<unsigned> Footprint::overlap(const Footprint& other) const {
  for (unsigned half = 0; half < 2; ++half) {
    for (uint64_t rest = touched_.halves[half] & other.touched_.halves[half]; rest != 0; rest &= rest - 1) {
      const unsigned number = 64 * half + std::countr_zero(rest);
      if ((bytes_of(number) & other.bytes_of(number)) != 0) return number;
    }
  }
  return std::nullopt;
}

void Scoreboard::keep_newest(size_t count) {
  if (in_order_.size() > count) in_order_.erase(in_order_.begin(), in_order_.end() - static_cast<ptrdiff_t>(count));
}

void Scoreboard::wait(const Instruction& instruction) {
  const auto [distance, use, token] = instruction.swsb;
  if (distance != 0) keep_newest(distance - 1);

  // A bit for each token.
  uint32_t have_read = use != TokenUse::none ? 1U << token : 0;
  uint32_t have_finished = use != TokenUse::source ? have_read : 0;
  const Operand& list = instruction.sources[0];
  const uint32_t listed = list.file == File::immediate ? list.immediate : UINT32_MAX;
  if (instruction.opcode == Opcode::sync_allrd) have_read |= listed;
  if (instruction.opcode == Opcode::sync_allwr) have_finished |= listed;
  if ((have_read | have_finished) == 0) return;
  for (Held& held : held_) {
    if ((have_read >> held.token & 1) != 0) held.uses.read = {};
  }
  std::erase_if(held_, [&](const Held& held) {
    return (have_finished >> held.token & 1) != 0 || (held.uses.read.empty() && held.uses.written.empty());
  });
}

void Scoreboard::check_distances(const Uses& uses, bool is_out_of_order) const {
  for (size_t distance = 1; distance <= in_order_.size(); ++distance) {
    const Uses& earlier = in_order_[in_order_.size() - distance];
    std::optional<unsigned> number = uses.read.overlap(earlier.written);
    if (!number && is_out_of_order) number = uses.written.overlap(earlier.written);
    if (!number && is_out_of_order) number = uses.written.overlap(earlier.read);
    if (!number) continue;
    broken(Rule::missing_distance, "the instruction at {:#x} may not have finished with r{}: this needs @{}",
           earlier.offset, *number, std::min<size_t>(distance, 7));
  }
}

void Scoreboard::check_tokens(const Uses& uses) const {
  for (const auto& [token, earlier] : held_) {
    std::optional<unsigned> number = uses.read.overlap(earlier.written);
    if (!number) number = uses.written.overlap(earlier.written);
    if (number) {
      broken(Rule::token_destination, "the instruction at {:#x} may not have written r{}: this needs ${}.dst",
             earlier.offset, *number, token);
    }
    if ((number = uses.written.overlap(earlier.read))) {
      broken(Rule::token_source, "the instruction at {:#x} may not have read r{}: this needs ${}.src", earlier.offset,
             *number, token);
    }
  }
}

void Scoreboard::issue(const Instruction& instruction, const Uses& uses) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  wait(instruction);
  if (opcode.format == Format::sync) return;
  check_distances(uses, opcode.is_out_of_order());
  check_tokens(uses);
  if (!opcode.is_out_of_order()) {
    keep_newest(pipeline_depth - 1);
    in_order_.push_back(uses);
  } else if (instruction.swsb.use == TokenUse::set) {
    const uint8_t token = instruction.swsb.token;
    held_.insert(std::ranges::lower_bound(held_, token, {}, &Held::token), {token, uses});
  } else if (!instruction.send.end_of_thread) {
    broken(Rule::missing_token, "it finishes out of order, but sets no token");
  }
}

}  // namespace scoria::intel
