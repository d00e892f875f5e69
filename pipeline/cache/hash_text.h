// Reads a hash as to_string wrote it.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

#include "support/hash.h"

namespace scoria::pipeline::cache {

inline std::optional<Hash128> parse_hash(std::string_view text) {
  constexpr size_t half = 16;
  if (text.size() != 2 * half || text.find_first_not_of("0123456789abcdef") != std::string_view::npos) {
    return std::nullopt;
  }
  Hash128 hash;
  const char* digits = text.data();
  std::from_chars(digits, digits + half, hash.high, 16);
  std::from_chars(digits + half, digits + 2 * half, hash.low, 16);
  return hash;
}

}  // namespace scoria::pipeline::cache
