// What the tessellation control and geometry functions share: each lane has a primitive of a PrimitiveList.
#pragma once

#include <array>

#include "fixed_function/stages/primitive_abi.h"
#include "fixed_function/stages/shader_body.h"
#include "ir/analysis/uniformity.h"

namespace scoria::fixed_function {

// Tells, of the shader's own instructions, what is the same for all the lanes of a step. Make it before the fusing.
class Lockstep {
 public:
  explicit Lockstep(const ir::Shader& shader);

  // Whether all the lanes that run the shader come to it together.
  bool is_reached_together(const ir::Instr& instr) const;
  bool is_uniform(const ir::Instr& value) const { return uniformity_.is_uniform(value); }

 private:
  ir::Uniformity uniformity_;
};

class PrimitiveLanes {
 public:
  // The list stands first in the call's data. Its vertices have the slots `passed`.
  PrimitiveLanes(ShaderBody& body, ir::SlotMask passed);

  uint32_t input_rows() const;

  // Builds the loop over the list. `step(first)` is for the primitives from that one on, which have `corners` each.
  template <typename Step>
  void for_each_step(Int corners, Step step) {
    corners_ = corners;
    count_ = body_.field(offsetof(PrimitiveList, count));
    g_.repeat(g_.integer(0), count_, g_.lanes(), [&](Int first) {
      primitive_ = min(first + g_.lane(), count_ - 1);
      step(first);
    });
  }
  Int count() const { return count_; }

  // For an input, or a system value that the list gives. Null for any other instruction.
  ir::Value input(const ir::Instr& instr);

 private:
  Int element(size_t list_field, Int length, Int index);

  ShaderBody& body_;
  Generator& g_;
  ir::SlotMask passed_;
  std::array<uint8_t, static_cast<size_t>(ir::Slot::count)> words_read_ = {};  // Up to the last one, in each slot.
  Int count_;
  Int corners_;
  Int primitive_;  // The padding repeats the last.
};

}  // namespace scoria::fixed_function
