// Register allocation for large files whose instructions name runs of registers, as a GPU's do.
//
// Each register of a tuple has its own life, so one that dies early is free for others. Copies are coalesced first,
// into the parts of tuples too (after Chaitin, "Register Allocation and Spilling via Graph Coloring"); then each
// tuple takes the lowest place where it fits. A tuple keeps one place, or is spilled, for all its life.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codegen/tuples/register_trace.h"

namespace scoria::codegen {

enum class Lanes : uint8_t {
  active,
  all,  // It is written in inactive lanes too, whose values no trace shows. It shares a place only with its like.
  all_always,  // The same, and it lives from the program's start to its end.
};

// Virtual registers with consecutive numbers, which need consecutive places.
struct Tuple {
  uint32_t first = 0;
  uint8_t count = 1;
  uint8_t alignment = 1;
  bool spillable = true;
  Lanes lanes = Lanes::active;
  uint32_t fixed_place = no_register;
};

struct TupleFile {
  uint32_t size = 0;
  uint32_t spill_reserve = 0;  // If some tuple must be spilled: the places to leave for the code that does so.
};

struct TuplePlace {
  uint32_t number = no_register;  // Of a physical register, or of a spill slot.
  bool spilled = false;
};

struct TupleAllocation {
  std::vector<TuplePlace> places;  // By virtual register.
  uint32_t registers = 0;
  // If there are any, the caller moves the spilled tuples through short-lived ones, and allocates again.
  uint32_t slots = 0;
};

// The tuples are in order, and cover the registers from 0.
TupleAllocation allocate_tuples(const RegisterTrace& trace, std::span<const Tuple> tuples, TupleFile file);

}  // namespace scoria::codegen
