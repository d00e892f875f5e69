// Checks a thread's SWSB marks. The emulator finishes each instruction at once; this remembers which of them might
// still be running on the hardware. rules.h has the rules.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include "backend_intel/isa/instruction.h"

namespace scoria::intel {

// Of the general registers.
struct RegisterSet {
  std::array<uint64_t, 2> halves{};

  void add(unsigned number) { halves[number / 64] |= uint64_t{1} << number % 64; }
  bool has(unsigned number) const { return (halves[number / 64] >> number % 64 & 1) != 0; }
  auto operator<=>(const RegisterSet&) const = default;
};

// Bytes of the general registers.
class Footprint {
 public:
  // Within one register. Bytes beyond the general ones are ignored.
  void add_bytes(unsigned first_byte, unsigned count);
  void add_registers(const RegisterSet& set);
  // A register in which both have the same byte.
  std::optional<unsigned> overlap(const Footprint& other) const;
  bool touches(unsigned number) const { return bytes_of(number) != 0; }
  bool empty() const { return touched_ == RegisterSet{}; }
  auto operator<=>(const Footprint&) const = default;

 private:
  static constexpr unsigned max_parts = 6;  // Three sources, of two registers each.

  uint32_t bytes_of(unsigned number) const;

  RegisterSet touched_;
  // Those of them that may not be whole.
  std::array<uint32_t, max_parts> part_bytes_{};
  std::array<uint8_t, max_parts> part_numbers_{};
  uint8_t part_count_ = 0;
};

struct Uses {
  uint32_t offset = 0;  // Of the instruction.
  Footprint read;
  Footprint written;

  auto operator<=>(const Uses&) const = default;
};

// It keeps nothing that can no longer matter, so that paths which differ only in that have equal ones.
class Scoreboard {
 public:
  // Applies the instruction's waits, throws if they do not cover its uses, and remembers those.
  void issue(const Instruction& instruction, const Uses& uses);
  // A jump takes long enough for every in-order instruction to finish.
  void jumped() { in_order_.clear(); }
  auto operator<=>(const Scoreboard&) const = default;

 private:
  static constexpr unsigned pipeline_depth = 10;

  // What an out-of-order instruction has yet to read and write.
  struct Held {
    uint8_t token = 0;
    Uses uses;

    auto operator<=>(const Held&) const = default;
  };

  void keep_newest(size_t count);
  void wait(const Instruction& instruction);
  void check_distances(const Uses& uses, bool is_out_of_order) const;
  void check_tokens(const Uses& uses) const;

  std::vector<Uses> in_order_;  // The newest is last.
  std::vector<Held> held_;      // In the order of their tokens.
};

}  // namespace scoria::intel
