#include "bench/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

namespace scoria::bench {

std::optional<std::string> find_mismatch(std::span<const uint32_t> a, std::span<const uint32_t> b,
                                         const Tolerance& tolerance) {
  if (a.size() != b.size()) return fmt::format("{} words against {}", a.size(), b.size());

  const bool floats = tolerance.float_error != 0;
  size_t count = 0;
  size_t first = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    const auto x = std::bit_cast<float>(a[i]);
    const auto y = std::bit_cast<float>(b[i]);
    if (floats && !(std::isfinite(x) && std::isfinite(y))) return fmt::format("word {} is {} against {}", i, x, y);
    const bool agree =
        floats ? std::abs(x - y) <= tolerance.float_error * std::max({1.0F, std::abs(x), std::abs(y)}) : a[i] == b[i];
    if (!agree && count++ == 0) first = i;
  }

  const auto allowed = static_cast<size_t>(tolerance.outliers * static_cast<double>(a.size()));
  if (count <= allowed) return std::nullopt;
  const auto show = [&](uint32_t word) {
    return floats ? fmt::format("{}", std::bit_cast<float>(word)) : fmt::format("{}", word);
  };
  return fmt::format("{} of {} words differ, where {} may; the first is word {}, {} against {}", count, a.size(),
                     allowed, first, show(a[first]), show(b[first]));
}

double picture_agreement(std::span<const uint32_t> a, std::span<const uint32_t> b) {
  if (a.size() != b.size() || a.empty()) return 0;
  size_t agreeing = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    const auto close = [&](int shift) { return std::abs(uint8_t(a[i] >> shift) - uint8_t(b[i] >> shift)) <= 2; };
    agreeing += close(0) && close(8) && close(16) && close(24);
  }
  return static_cast<double>(agreeing) / static_cast<double>(a.size());
}

bool agrees_enough(double share, std::optional<double> share_of_other_peer) {
  return share >= std::min(0.99, share_of_other_peer.value_or(1));
}

}  // namespace scoria::bench
