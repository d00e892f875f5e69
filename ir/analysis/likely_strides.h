// Guesses by how much a varying integer grows from lane to lane, for a back end to test at run time. Clamped and
// wrapped coordinates, and indices widened to 64 bits, are affine in all but a few groups of lanes.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/analysis/uniformity.h"

namespace scoria::ir {

class LikelyStrides {
 public:
  LikelyStrides(const Shader& shader, const Impl& impl, const Uniformity& uniformity);

  std::optional<int32_t> operator[](const Instr& value) const;

 private:
  std::optional<int32_t> guess(const Instr& instr) const;

  const Uniformity& uniformity_;
  std::vector<std::optional<int32_t>> strides_;
};

}  // namespace scoria::ir
