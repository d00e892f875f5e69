// 128-bit content hashes (XXH3), for keys and checksums.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace scoria {

struct Hash128 {
  uint64_t high = 0;
  uint64_t low = 0;

  auto operator<=>(const Hash128&) const = default;  // NOLINT(modernize-use-nullptr)
};

Hash128 hash_bytes(std::span<const std::byte> bytes);

// 32 lower-case hexadecimal digits.
std::string to_string(const Hash128& hash);

}  // namespace scoria
