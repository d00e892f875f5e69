// Checks a thread's SWSB marks. The emulator finishes each instruction at once; this remembers which of them might
// still be running on the hardware. rules.h has the rules.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <vector>

#include "backend_intel/isa/instruction.h"

namespace scoria::intel {

// Bytes of the general registers.
class Footprint {
 public:
  // Bytes beyond those are ignored.
  void add(unsigned first_byte, unsigned count);
  // A register in which both have the same byte.
  std::optional<unsigned> overlap(const Footprint& other) const {
    return (registers_ & other.registers_).none() ? std::nullopt : overlap_of_bytes(other);
  }
  bool touches(unsigned number) const { return registers_[number]; }

 private:
  struct Part {
    unsigned number;
    uint32_t bytes;
  };
  std::optional<unsigned> overlap_of_bytes(const Footprint& other) const;

  std::bitset<register_count> registers_;
  std::vector<Part> parts_;
};

struct Uses {
  Footprint read;
  Footprint written;
  uint32_t offset = 0;        // Of the instruction.
  bool is_temporary = false;  // It was worked out for one execution, and will not outlive it.
};

class Scoreboard {
 public:
  void reset();
  // Applies the instruction's waits, throws if they do not cover its uses, and remembers those.
  void issue(const Instruction& instruction, const Uses& uses);
  // A jump takes long enough for every in-order instruction to finish.
  void jumped() { finished_ = issued_; }

 private:
  struct Slot {
    const Uses* lasting = nullptr;
    Uses copy;

    void hold(const Uses& uses);
    const Uses& uses() const { return lasting ? *lasting : copy; }
  };
  static constexpr unsigned pipeline_depth = 10;

  void wait(const Instruction& instruction);
  void check_distances(const Uses& uses, bool is_out_of_order) const;
  void check_tokens(const Uses& uses) const;

  std::array<Slot, 16> in_order_;  // A ring, indexed by the count of in-order instructions.
  uint64_t issued_ = 0;
  uint64_t finished_ = 0;
  std::array<Slot, token_count> tokens_;
  uint32_t reading_ = 0;  // A bit for each token.
  uint32_t writing_ = 0;
};

}  // namespace scoria::intel
