// The values that a shader has stored to its outputs.
#pragma once

#include <array>
#include <vector>

#include "fixed_function/generator.h"

namespace scoria::fixed_function {

// The words of one slot. One that the shader does not write has a null value.
using OutputWords = std::array<Int, 4>;

class Outputs {
 public:
  // Notes `value` as what the store_output gives.
  void take(const ir::Instr& store, Int value);

  const OutputWords& operator[](ir::Slot slot) const { return words_[static_cast<size_t>(slot)]; }
  // A captured word keeps its own place, even if packing gives that to another.
  Int captured(const ir::Capture& capture) const;

 private:
  std::array<OutputWords, static_cast<size_t>(ir::Slot::count)> words_ = {};
  std::vector<OutputWords> captured_;  // By slot. Empty if there is none.
};

}  // namespace scoria::fixed_function
