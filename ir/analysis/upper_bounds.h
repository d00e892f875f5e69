// The most that each 32-bit integer can be, as an unsigned number. It lets a back end drop bounds checks.
// Bounds follow from arithmetic alone, never from conditions, so they hold in inactive lanes too.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/ir.h"

namespace scoria::ir {

class UpperBounds {
 public:
  // `lanes` is the number of values that SystemValue::lane_index takes.
  UpperBounds(const Shader& shader, const Impl& impl, uint32_t lanes);

  uint32_t operator[](const Instr& value) const { return value.is_constant() ? value.literal() : bounds_[value.id]; }

 private:
  uint64_t derive(const Instr& instr) const;

  std::vector<uint32_t> bounds_;
};

}  // namespace scoria::ir
