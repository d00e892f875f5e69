// Copies, resolves and blits. The engine finds the rows, and a routine converts each.
#include "engine/transfer/commands.h"

#include <cmath>
#include <cstring>

#include "engine/routines.h"
#include "engine/transfer/rows.h"
#include "fixed_function/transfer/routines.h"

namespace scoria::engine {
namespace {

using fixed_function::BlitColumns;
using fixed_function::Format;
using fixed_function::format_of;
using fixed_function::Surface;

constexpr uint32_t row_lanes = 16;

// A buffer may hold anything in the top byte. With it cleared, equal depths always read back as equal words.
void copy_depth_24(std::byte* to, const std::byte* from, size_t bytes) {
  for (size_t at = 0; at < bytes; at += sizeof(uint32_t)) {
    uint32_t word = 0;
    std::memcpy(&word, from + at, sizeof word);
    word &= bit_mask(24);
    std::memcpy(to + at, &word, sizeof word);
  }
}

// The two texels that a place in the source lies between, along one axis.
struct Taps {
  std::array<uint32_t, 2> at = {};
  float weight = 0;  // Of the second.
};

// One axis of a blit, turned so that the destination runs forwards.
class BlitAxis {
 public:
  BlitAxis(const BlitSurface& blit, int32_t VkOffset3D::*axis, uint32_t source_size) : last_(source_size - 1) {
    const bool is_turned = blit.destination_corners[1].*axis < blit.destination_corners[0].*axis;
    first = blit.destination_corners[is_turned].*axis;
    count = blit.destination_corners[!is_turned].*axis - first;
    source_edge = blit.source_corners[is_turned].*axis;
    scale = (blit.source_corners[!is_turned].*axis - source_edge) / static_cast<double>(std::max(count, 1U));
    // Without scaling, each place is a texel's centre.
    is_linear = blit.filter == VK_FILTER_LINEAR && std::abs(scale) != 1;
  }

  Taps taps(uint32_t i) const {
    const double place = source_edge + (i + 0.5) * scale - (is_linear ? 0.5 : 0);
    const double before = std::floor(place);
    const auto inside = [&](double texel) { return static_cast<uint32_t>(std::clamp(texel, 0.0, last_)); };
    if (!is_linear || place == before) return {{inside(before), inside(before)}};
    return {{inside(before), inside(before + 1)}, static_cast<float>(place - before)};
  }

  int32_t first = 0;  // In the destination.
  uint32_t count = 0;
  int32_t source_edge = 0;
  double scale = 1;
  bool is_linear = false;

 private:
  double last_;
};

fixed_function::BlitKey blit_key(const BlitSurface& blit, const BlitAxis& x, const BlitAxis& y, const BlitAxis& z) {
  const uint32_t rows = z.is_linear ? 4 : (y.is_linear ? 2 : 1);
  BlitColumns columns = x.is_linear ? BlitColumns::linear : BlitColumns::nearest;
  if (x.scale == 1) columns = BlitColumns::unscaled;
  if (rows == 2 && x.scale == 2 && y.scale == 2 && !format_of(blit.source.format).is_compressed()) {
    columns = BlitColumns::halved;
  }
  return {blit.destination.format, blit.source.format, columns, rows};
}

}  // namespace

void transfer(const CopySurface& copy, Routines& /*routines*/, WorkerPool& workers) {
  const Format& format = format_of(copy.destination.format);
  const size_t bytes = size_t{divide_up(copy.destination.width, format.block_side())} * format.bytes;
  share_rows(copy.destination, RowWork::move, workers, [&](RowPlace place) {
    std::byte* to = row_address(copy.destination, place);
    const std::byte* from = row_address(copy.source, place);
    if (format.id == VK_FORMAT_X8_D24_UNORM_PACK32) return copy_depth_24(to, from, bytes);
    std::memmove(to, from, bytes);
  });
}

void transfer(const ResolveSurface& resolve, Routines& routines, WorkerPool& workers) {
  const auto& [destination, source, mode] = resolve;
  // Integers have no average, so any one sample will do.
  if (mode == VK_RESOLVE_MODE_SAMPLE_ZERO_BIT || source.samples == 1 ||
      (mode == VK_RESOLVE_MODE_AVERAGE_BIT && format_of(source.format).is_integer())) {
    return transfer(CopySurface{destination, source}, routines, workers);
  }
  const Routine& routine = routines.get("resolve", fixed_function::generate_resolve,
                                        fixed_function::ResolveKey{destination.format, source.format, mode}, row_lanes);
  share_rows(destination, RowWork::convert, workers, [&](RowPlace place) {
    fixed_function::RowCall call = {row_address(resolve.destination, place), resolve.destination.width,
                                    resolve.source.width};
    for (uint32_t i = 0; i < call.sources.size(); ++i)
      call.sources[i] = row_address(resolve.source, {place.y, i, place.layer});
    routine(&call);
  });
}

void transfer(const BlitSurface& blit, Routines& routines, WorkerPool& workers) {
  const Surface& source = blit.source;
  const BlitAxis x(blit, &VkOffset3D::x, source.width);
  const BlitAxis y(blit, &VkOffset3D::y, source.height);
  BlitAxis z(blit, &VkOffset3D::z, source.layers);
  z.is_linear &= blit.is_volume;

  const Surface destination = blit.destination.window({{x.first, y.first}, {x.count, y.count}}, z.first, z.count);
  const Routine& routine = routines.get("blit", fixed_function::generate_blit, blit_key(blit, x, y, z), row_lanes);
  const uint32_t block_side = format_of(source.format).block_side();
  share_rows(destination, RowWork::convert, workers, [&](RowPlace place) {
    const Taps rows = y.taps(place.y);
    const Taps slices = z.taps(place.layer);
    fixed_function::BlitCall call = {.rows = {row_address(destination, place), destination.width, source.width},
                                     .left = static_cast<float>(x.source_edge),
                                     .scale = static_cast<float>(x.scale),
                                     .row_weight = rows.weight,
                                     .slice_weight = slices.weight,
                                     .rows_in_blocks = {rows.at[0] % block_side, rows.at[1] % block_side}};
    for (size_t i = 0; i < call.rows.sources.size(); ++i) {
      call.rows.sources[i] = row_address(source, {.y = rows.at[i % 2] / block_side, .layer = slices.at[i / 2]});
    }
    routine(&call);
  });
}

}  // namespace scoria::engine
