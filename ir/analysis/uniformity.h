// Classes each value as uniform, affine in the lane index, or varying, and each construct as uniform or divergent.
//
// It describes a group of lanes that run in lockstep: a subgroup, or several side by side. The group may span
// several registers, and an affine value need be affine only within each. Affine means modulo 2^32, in every lane,
// active or not; so whoever turns it into a range of addresses must allow for wrapping.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/ir.h"

namespace scoria::ir {

struct LaneGroup {
  uint32_t register_lanes = 8;  // Both are powers of two.
  uint32_t registers = 1;
};

struct Shape {
  enum class Kind : uint8_t {
    unreached,
    affine,           // first + register_stride * register + lane_stride * lane
    register_affine,  // first[register] + lane_stride * lane
    varying,
  };

  Kind kind = Kind::unreached;
  uint8_t trailing_zeros = 0;  // That `first` is known to have.
  uint32_t lane_stride = 0;
  uint32_t register_stride = 0;

  bool is_uniform() const { return kind <= Kind::affine && lane_stride == 0 && register_stride == 0; }
  // Only 32-bit integers are neither uniform nor varying.
  bool is_varying() const { return kind == Kind::varying; }
  bool operator==(const Shape&) const = default;
};

class Uniformity {
 public:
  Uniformity(const Shader& shader, const Impl& impl, LaneGroup group);

  Shape shape(const Instr& value) const;
  bool is_uniform(const Instr& value) const { return shape(value).is_uniform(); }
  // Whether lanes that enter together may reach its end by different exits, or at different times.
  bool is_divergent(const Construct& construct) const { return facts_[construct.id].divergent; }
  // Whether some lanes may leave for an outer construct while others go on, so that fewer come out than went in.
  bool loses_lanes(const Construct& construct) const { return facts_[construct.id].loses_lanes; }

 private:
  class Solver;
  struct Facts {
    Shape shape;
    bool divergent = false;
    bool loses_lanes = false;
  };

  std::vector<Facts> facts_;
};

}  // namespace scoria::ir
