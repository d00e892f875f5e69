// One subgroup's values, zero-extended, and sets of its lanes.
#pragma once

#include <bit>
#include <vector>

#include "ir/ir.h"

namespace scoria::ir::interpreter {

inline constexpr unsigned max_lanes = 64;

// Also a range of its lanes, in rising order.
struct LaneSet {
  uint64_t bits = 0;

  bool empty() const { return bits == 0; }
  bool contains(uint64_t lane) const { return lane < max_lanes && (bits >> lane & 1); }
  unsigned first() const { return std::countr_zero(bits); }

  LaneSet begin() const { return *this; }
  LaneSet end() const { return {}; }
  bool operator==(const LaneSet&) const = default;
  unsigned operator*() const { return first(); }
  void operator++() { bits &= bits - 1; }
};

// Functions do not recurse, so each value of the shader has one place.
class Registers {
 public:
  // Constants start with their values.
  explicit Registers(const Shader& shader);

  // Indexed by lane.
  uint64_t* of(const Instr* value, unsigned component = 0) { return &words_[starts_[value->id] + component * lanes_]; }

 private:
  void add(const Instr& value);

  size_t lanes_;
  std::vector<uint32_t> starts_;  // By id.
  std::vector<uint64_t> words_;
};

}  // namespace scoria::ir::interpreter
