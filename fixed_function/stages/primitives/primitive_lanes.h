// What the tessellation control and geometry functions share: each lane has a primitive of a PrimitiveList.
#pragma once

#include <array>

#include "fixed_function/stages/primitive_abi.h"
#include "fixed_function/stages/shader_body.h"
#include "ir/analysis/uniformity.h"

namespace scoria::fixed_function {

// Any array that the engine lends, as it is less than 2 GiB long. An offset cut by `inside` needs no check.
inline Range lent_array(Generator& g, Int address) { return {address, g.integer(UINT32_MAX)}; }
inline Int inside(Int offset) { return offset & uint64_t{INT32_MAX}; }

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
    const Int count = body_.field(offsetof(PrimitiveList, count));
    g_.repeat(g_.integer(0), count, g_.lanes(), [&](Int first) {
      primitive_ = min(first + g_.lane(), count - 1);
      step(first);
    });
  }
  // Runs `shade`, without the padding if that would show.
  template <typename Shade>
  void without_padding(Int first, Shade shade) {
    body_.without_padding(first, body_.field(offsetof(PrimitiveList, count)), shade);
  }

  // For an input, or a system value that the list gives. Null for any other instruction.
  ir::Value input(const ir::Instr& instr);

 private:
  Int element(size_t list_field, Int index);

  ShaderBody& body_;
  Generator& g_;
  ir::SlotMask passed_;
  std::array<uint8_t, static_cast<size_t>(ir::Slot::count)> words_read_ = {};  // Up to the last one, in each slot.
  Int corners_;
  Int primitive_;  // The padding repeats the last.
};

}  // namespace scoria::fixed_function
