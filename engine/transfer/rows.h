// How transfers walk a surface: by rows of blocks, counted through its samples and then its layers.
#pragma once

#include <algorithm>
#include <functional>

#include "engine/worker_pool.h"
#include "fixed_function/formats/format.h"
#include "fixed_function/surface.h"
#include "support/bits.h"

namespace scoria::engine {

struct RowPlace {
  uint32_t y = 0;
  uint32_t sample = 0;
  uint32_t layer = 0;
};

inline std::byte* row_address(const fixed_function::Surface& surface, RowPlace place) {
  return surface.address + size_t{place.layer} * surface.layer_pitch + size_t{place.sample} * surface.sample_pitch +
         size_t{place.y} * surface.row_pitch;
}

// What a transfer costs for each byte that it writes.
enum class RowWork : uint8_t { move = 1, convert = 8 };

// Calls `action(place)` for each row, on several threads if there is enough work.
template <typename Action>
void share_rows(const fixed_function::Surface& surface, RowWork work, WorkerPool& workers, const Action& action) {
  // One thread moves this much in about the time that another takes to wake.
  constexpr uint64_t band_bytes = uint64_t{256} << 10;
  const fixed_function::Format& format = fixed_function::format_of(surface.format);
  const uint32_t height = divide_up(surface.height, format.block_side());
  const uint64_t row_bytes = uint64_t{divide_up(surface.width, format.block_side())} * format.bytes;
  const uint64_t rows = uint64_t{height} * surface.samples * surface.layers;
  if (rows == 0 || row_bytes == 0) return;

  const uint64_t band_rows = divide_up(band_bytes / static_cast<unsigned>(work), row_bytes);
  const auto task = [&](ItemRange bands, Worker&) {
    const uint64_t end = std::min(bands.end * band_rows, rows);
    for (uint64_t row = bands.begin * band_rows; row < end;) {
      const auto picture = static_cast<uint32_t>(row / height);
      RowPlace place = {static_cast<uint32_t>(row % height), picture % surface.samples, picture / surface.samples};
      for (; place.y < height && row < end; ++place.y, ++row) action(place);
    }
  };
  workers.share({0, divide_up(rows, band_rows)}, std::ref(task));
}

}  // namespace scoria::engine
