#include "backend_intel/emulator/scoreboard.h"

#include <algorithm>
#include <bit>

#include "backend_intel/emulator/rules.h"
#include "support/bits.h"

namespace scoria::intel {

void Footprint::add(unsigned first_byte, unsigned count) {
  const unsigned end = std::min(first_byte + count, register_count * register_bytes);
  for (unsigned at = first_byte; at < end; at = align_up(at + 1, register_bytes)) {
    const unsigned number = at / register_bytes;
    if (parts_.empty() || parts_.back().number != number) parts_.push_back({number, 0});
    parts_.back().bytes |= static_cast<uint32_t>(bit_mask(end - at) << at % register_bytes);
    registers_[number] = true;
  }
}

std::optional<unsigned> Footprint::overlap_of_bytes(const Footprint& other) const {
  for (const Part& mine : parts_) {
    for (const Part& theirs : other.parts_) {
      if (mine.number == theirs.number && (mine.bytes & theirs.bytes) != 0) return mine.number;
    }
  }
  return std::nullopt;
}

void Scoreboard::Slot::hold(const Uses& uses) {
  lasting = uses.is_temporary ? nullptr : &uses;
  if (uses.is_temporary) copy = uses;
}

void Scoreboard::reset() {
  finished_ = issued_ = 0;
  reading_ = writing_ = 0;
}

void Scoreboard::wait(const Instruction& instruction) {
  const auto [distance, use, token] = instruction.swsb;
  const unsigned unfinished = distance != 0 ? distance - 1 : pipeline_depth;
  if (issued_ - finished_ > unfinished) finished_ = issued_ - unfinished;

  if (use != TokenUse::none) reading_ &= ~(1U << token);
  if (use == TokenUse::set || use == TokenUse::destination) writing_ &= ~(1U << token);
  if (instruction.opcode != Opcode::sync_allrd && instruction.opcode != Opcode::sync_allwr) return;
  const Operand& list = instruction.sources[0];
  const uint32_t others = list.file == File::immediate ? ~list.immediate : 0;
  reading_ &= others;
  if (instruction.opcode == Opcode::sync_allwr) writing_ &= others;
}

void Scoreboard::check_distances(const Uses& uses, bool is_out_of_order) const {
  for (uint64_t distance = 1; distance <= issued_ - finished_; ++distance) {
    const Uses& earlier = in_order_[(issued_ - distance) % in_order_.size()].uses();
    std::optional<unsigned> number = uses.read.overlap(earlier.written);
    if (!number && is_out_of_order) number = uses.written.overlap(earlier.written);
    if (!number && is_out_of_order) number = uses.written.overlap(earlier.read);
    if (!number) continue;
    broken(Rule::missing_distance, "the instruction at {:#x} may not have finished with r{}: this needs @{}",
           earlier.offset, *number, std::min<uint64_t>(distance, 7));
  }
}

void Scoreboard::check_tokens(const Uses& uses) const {
  for (uint32_t rest = writing_; rest != 0; rest &= rest - 1) {
    const int token = std::countr_zero(rest);
    const Uses& earlier = tokens_[token].uses();
    std::optional<unsigned> number = uses.read.overlap(earlier.written);
    if (!number) number = uses.written.overlap(earlier.written);
    if (number) {
      broken(Rule::token_destination, "the instruction at {:#x} may not have written r{}: this needs ${}.dst",
             earlier.offset, *number, token);
    }
    if ((reading_ >> token & 1) != 0 && (number = uses.written.overlap(earlier.read))) {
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
    in_order_[issued_++ % in_order_.size()].hold(uses);
  } else if (instruction.swsb.use == TokenUse::set) {
    tokens_[instruction.swsb.token].hold(uses);
    reading_ |= 1U << instruction.swsb.token;
    writing_ |= 1U << instruction.swsb.token;
  } else if (!instruction.send.end_of_thread) {
    broken(Rule::missing_token, "it finishes out of order, but sets no token");
  }
}

}  // namespace scoria::intel
