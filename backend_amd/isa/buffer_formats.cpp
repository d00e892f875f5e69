#include "backend_amd/isa/buffer_formats.h"

#include <string_view>

namespace scoria::amd {
namespace {

// The codes count through these layouts, and within each through its number formats: a bit for each, in their order.
struct Layout {
  std::array<uint8_t, 4> bits;
  uint8_t numbers;
};
constexpr uint8_t all = 0x7f, no_float = 0x3f, word = 0x70, only_float = 0x40, unscaled = 0x33;
constexpr auto layouts = std::to_array<Layout>({
    {{8}, no_float},
    {{16}, all},
    {{8, 8}, no_float},
    {{32}, word},
    {{16, 16}, all},
    {{11, 11, 10}, only_float},
    {{10, 11, 11}, only_float},
    {{2, 10, 10, 10}, unscaled},
    {{10, 10, 10, 2}, no_float},
    {{8, 8, 8, 8}, no_float},
    {{32, 32}, word},
    {{16, 16, 16, 16}, all},
    {{32, 32, 32}, word},
    {{32, 32, 32, 32}, word},
});

constexpr auto formats = [] {
  std::array<BufferFormat, 64> table{};
  size_t code = 1;
  for (const Layout& layout : layouts) {
    for (unsigned number = 0; number < 7; ++number) {
      if (layout.numbers >> number & 1) table[code++] = {layout.bits, static_cast<NumberFormat>(number)};
    }
  }
  return table;
}();

}  // namespace

std::optional<BufferFormat> buffer_format(unsigned code) {
  if (code == 0 || code >= formats.size()) return std::nullopt;
  return formats[code];
}

std::string to_string(const BufferFormat& format) {
  constexpr std::array<std::string_view, 7> numbers = {"UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "FLOAT"};
  std::string name = "BUF_FMT_";
  for (size_t i = format.bits.size(); i-- > 0;) {
    if (format.bits[i] != 0) name += std::to_string(format.bits[i]) + '_';
  }
  return name += numbers[static_cast<size_t>(format.number)];
}

}  // namespace scoria::amd
