#include "engine/transfer/clear.h"

#include <cstring>

#include "engine/transfer/commands.h"
#include "engine/transfer/rows.h"
#include "fixed_function/transfer/routines.h"

namespace scoria::engine {
namespace {

using fixed_function::Surface;
using fixed_function::TexelBytes;

// Fills rows with whole vectors. The size of every texel in an image divides that of a vector.
class RowFiller {
 public:
  RowFiller(const Surface& surface, const TexelBytes& texel) {
    const size_t texel_bytes = fixed_function::format_of(surface.format).bytes;
    for (size_t i = 0; i < pattern_.size(); ++i) pattern_[i] = texel[i & (texel_bytes - 1)];
    row_bytes_ = surface.width * texel_bytes;
  }

  void operator()(std::byte* row) const {
    // Copies, which the stores cannot alias.
    const TexelBytes pattern = pattern_;
    const size_t bytes = row_bytes_;
    constexpr size_t step = sizeof pattern;
    if (bytes < step) {
      std::memcpy(row, pattern_.data(), bytes);
      return;
    }
    size_t at = 0;
    for (; at + 4 * step <= bytes; at += 4 * step) {
      for (size_t i = 0; i < 4; ++i) std::memcpy(row + at + i * step, pattern.data(), step);
    }
    for (; at < bytes; at += step) std::memcpy(row + std::min(at, bytes - step), pattern.data(), step);
  }

 private:
  TexelBytes pattern_;
  size_t row_bytes_;
};

}  // namespace

TexelBytes pack_clear_value(Routines& routines, VkFormat format, const VkClearValue& value) {
  TexelBytes packed = {};
  // Depth lies where red does.
  fixed_function::ClearValueCall call = {value.color, &packed};
  if (format == VK_FORMAT_S8_UINT) call.value.uint32[0] = value.depthStencil.stencil;
  routines.get("pack clear value", fixed_function::generate_clear_value, format, 8)(&call);
  return packed;
}

void fill_surface(const Surface& surface, const TexelBytes& texel) {
  const RowFiller fill(surface, texel);
  for (uint32_t layer = 0; layer < surface.layers; ++layer) {
    for (uint32_t sample = 0; sample < surface.samples; ++sample) {
      std::byte* row = row_address(surface, {0, sample, layer});
      for (uint32_t y = 0; y < surface.height; ++y) fill(row + size_t{y} * surface.row_pitch);
    }
  }
}

void transfer(const ClearSurface& clear, Routines& routines, WorkerPool& workers) {
  const RowFiller fill(clear.surface, pack_clear_value(routines, clear.surface.format, clear.value));
  share_rows(clear.surface, RowWork::move, workers, [&](RowPlace place) { fill(row_address(clear.surface, place)); });
}

}  // namespace scoria::engine
