// The data formats of typed buffer instructions and of buffer descriptors.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace scoria::amd {

enum class NumberFormat : uint8_t { unorm, snorm, uscaled, sscaled, uint, sint, floating };

struct BufferFormat {
  std::array<uint8_t, 4> bits{};  // Of x, y, z and w, from the lowest bit up. 0 for a component that it lacks.
  NumberFormat number = NumberFormat::unorm;

  unsigned size_in_bytes() const { return (bits[0] + bits[1] + bits[2] + bits[3]) / 8; }
  bool operator==(const BufferFormat&) const = default;
};

// The hardware numbers them from 1 to 63.
std::optional<BufferFormat> buffer_format(unsigned code);
std::string to_string(const BufferFormat& format);

}  // namespace scoria::amd
