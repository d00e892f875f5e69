// What a program does to one file of virtual registers, and where each register is live.
//
// A GPU program has two control-flow graphs. Scalar registers follow the path of the whole wave, which runs both arms
// of a divergent branch; vector registers follow the path of one lane, which runs only one. So a target describes each
// file with a trace of its own. A register may be written many times.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "support/arena.h"

namespace scoria::codegen {

inline constexpr uint32_t no_register = UINT32_MAX;

// Instruction i reads at time 2i, and writes at time 2i + 1. The end is not included.
struct Segment {
  uint32_t start = 0;
  uint32_t end = 0;
};

// Sorted and disjoint.
using Segments = std::pmr::vector<Segment>;

bool overlaps(std::span<const Segment> few, std::span<const Segment> many);
void add_segments(Segments& to, std::span<const Segment> more);

struct Write {
  uint32_t time = 0;
  uint32_t copied = no_register;
};

struct Life {
  explicit Life(Arena& arena) : segments(&arena), writes(&arena) {}

  Segments segments;
  std::pmr::vector<Write> writes;
  float traffic = 0;  // Its reads and writes, with those in loops counting for more.
};

struct Copy {
  uint32_t to = 0;
  uint32_t from = 0;
  uint32_t loop_depth = 0;
};

struct Lives {
  std::vector<Life> of;  // By register.
  std::vector<Copy> copies;
  Segment whole_program;
};

class RegisterTrace {
 public:
  explicit RegisterTrace(size_t label_count) : blocks_(1), label_blocks_(label_count) {}

  // Control flow, between instructions. Only the end of a loop goes backwards.
  void label(uint32_t id);
  void branch(uint32_t label) { end_block(label, true); }
  void jump(uint32_t label) { end_block(label, false); }

  // An instruction is its reads, then its writes, then next().
  void read(uint32_t reg) { events_.push_back({reg, time_, last_block()}); }
  void write(uint32_t reg, uint32_t copied = no_register) { events_.push_back({reg, time_ + 1, last_block(), copied}); }
  void next() { time_ += 2; }

  // Each register is traced back from its reads, so the cost is the size of the answer.
  Lives find_lives(uint32_t register_count, Arena& arena) const;

 private:
  class Solver;
  static constexpr uint32_t no_label = UINT32_MAX;

  struct Event {
    uint32_t reg = 0;
    uint32_t time = 0;
    uint32_t block = 0;
    uint32_t copied = no_register;

    bool is_write() const { return time % 2 != 0; }
  };
  struct Block {
    uint32_t start = 0;
    uint32_t target = no_label;
    bool falls_through = true;
  };

  uint32_t last_block() const { return blocks_.size() - 1; }
  void end_block(uint32_t target, bool falls_through);

  std::vector<Event> events_;
  std::vector<Block> blocks_;
  std::vector<uint32_t> label_blocks_;
  uint32_t time_ = 0;
};

}  // namespace scoria::codegen
