// Decides whether two drivers computed the same result.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace scoria::bench {

// The default demands the same bits.
struct Tolerance {
  // If not 0, the words are floats, and two agree when they differ by at most this times max(1, |a|, |b|).
  float float_error = 0;
  // The fraction of words that may disagree, for kernels in which one rounding can change a whole pixel.
  double outliers = 0;
};

// Describes how the results disagree, if they do. A NaN or an infinity among floats always disagrees.
std::optional<std::string> find_mismatch(std::span<const uint32_t> a, std::span<const uint32_t> b,
                                         const Tolerance& tolerance);

}  // namespace scoria::bench
