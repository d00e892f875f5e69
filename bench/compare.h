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

// The share of R8G8B8A8 pixels in which no channel differs by more than 2.
double picture_agreement(std::span<const uint32_t> a, std::span<const uint32_t> b);

// Judges Scoria's agreement with the reference. Vulkan leaves filtering and precision loose, so where another peer
// agrees with the reference less than is usually demanded, its share is enough.
bool agrees_enough(double share, std::optional<double> share_of_other_peer);

}  // namespace scoria::bench
