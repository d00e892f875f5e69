#include "engine/raster/binner.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/raster/clipper.h"
#include "engine/raster/simd.h"
#include "engine/raster/styled_line.h"
#include "engine/transfer/clear.h"

SCORIA_BEGIN_AVX2
namespace scoria::engine {
namespace {

using fixed_function::Row;

std::array<int16_t, 4> narrow(Int4 box) {
  const __m128i packed = _mm_packs_epi32((__m128i)box, (__m128i)box);
  return load<std::array<int16_t, 4>>(&packed);
}

Corner moved(Corner corner, int32_t x, int32_t y) {
  corner.position.x += x;
  corner.position.y += y;
  return corner;
}

// One that names another viewport than the provoking vertex does was projected to the wrong one.
bool shares_viewport(const std::array<const Row*, 3>& vertices, const DrawSetup& setup) {
  return std::ranges::all_of(vertices,
                             [&](const Row* each) { return setup.viewport_of(each) == setup.viewport_index; });
}

class Binner {
 public:
  Binner(const DrawSetup& setup, OpenBin& bin) : setup_(setup), bin_(bin), source_(bin.draws.size()) {
    // To round up to the first pixel whose last sample is inside, and to the first whose first sample is not.
    const int32_t first_sample = setup.state().samples == 1 ? subpixels / 2 : subpixels / 8;
    const int32_t low = first_sample - 1;
    const int32_t high = subpixels - first_sample - 1;
    rounding_ = Int4{low, low, high, high};
    const Box& bounds = setup.bounds;
    lowest_ = Int4{bounds.left, bounds.top, bounds.left, bounds.top};
    highest_ = Int4{bounds.right, bounds.bottom, bounds.right, bounds.bottom};
  }

  template <bool ManyViewports>
  void add_all(const ShadedPrimitives& shaded) {
    const size_t rows = setup_.interface().vertex_rows;
    const uint32_t corners = shaded.corners;
    const bool fills = corners == 3 && setup_.state().polygon_mode == VK_POLYGON_MODE_FILL;
    for (const auto& [numbers, continues_strip, id] : shaded.primitives) {
      const Row* first = shaded.vertices;
      const Source source = {{first + numbers[0] * rows, first + numbers[1] * rows, first + numbers[2] * rows}, id};
      const bool may_be_whole = fills && (!ManyViewports || shares_viewport(source.vertices, setup_));
      if (!may_be_whole || !add_whole_triangle(source)) add_outlines(source, corners, continues_strip);
    }
  }

 private:
  struct Source {
    std::array<const Row*, 3> vertices;
    uint32_t id;
  };

  // Returns false if it needs clipping.
  bool add_whole_triangle(const Source& source) {
    const auto& [a, b, c] = source.vertices;
    const Int4 least = min(min(load<Int4>(a), load<Int4>(b)), load<Int4>(c));
    if (least[0] == WindowPosition::outside) return false;
    const int64_t area = double_area(load<WindowPosition>(a), load<WindowPosition>(b), load<WindowPosition>(c));
    if (area == 0 || setup_.culls(area)) return true;
    add(source, least, max(max(load<Int4>(a), load<Int4>(b)), load<Int4>(c)), BinnedPrimitive::no_outline);
    return true;
  }

  // Returns whether its bounds hold any sample.
  bool add(const Source& source, Int4 least, Int4 most, uint16_t outline) {
    const Int4 sides = __builtin_shufflevector(least, most, 0, 1, 4, 5);
    return add(source, (sides + rounding_) >> subpixel_bits, outline);
  }

  bool add(const Source& source, Int4 pixels, uint16_t outline) {
    const Int4 box = min(max(pixels, lowest_), highest_);
    if ((signs(box < __builtin_shufflevector(box, box, 2, 3, 2, 3)) & 0b11) != 0b11) return false;
    // Field by field: a copy of a whole that was just written in parts stalls the processor.
    BinnedPrimitive& binned = bin_.primitives.emplace_back();
    for (size_t i = 0; i < source.vertices.size(); ++i) binned.vertices[i] = source.vertices[i];
    binned.bounds = narrow(box);
    binned.id = source.id;
    binned.source = source_;
    binned.outline = outline;
    return true;
  }

  void add(const Source& source, const Outline& outline) {
    const auto& corners = outline.corners;
    if (double_area(corners[0].position, corners[1].position, corners[2].position) == 0) return;
    Int4 least = load<Int4>(&corners[0].position);
    Int4 most = least;
    for (uint32_t i = 1; i < outline.corner_count; ++i) {
      least = min(least, load<Int4>(&corners[i].position));
      most = max(most, load<Int4>(&corners[i].position));
    }
    if (add(source, least, most, bin_.outlines.size())) bin_.outlines.push_back(outline);
  }

  void add_line(const Source& source, const Corner& from, const Corner& to, const Outline& look) {
    Outline outline = line(from, to, look);
    if (!has_styled_lines(setup_.state())) return add(source, outline);
    const auto& corners = outline.corners;
    if (double_area(corners[0].position, corners[1].position, corners[2].position) == 0) return;

    const StyledLine styled(outline, setup_.state());
    outline.is_styled_line = true;
    outline.stipple_start = bin_.stipple.value;
    outline.continues_stipple = bin_.stipple.continues;
    if (const LineStipple stipple = setup_.state().stipple; !stipple.is_solid()) {
      bin_.stipple.value = std::fmod(bin_.stipple.value + styled.length, stipple_period(stipple));
    }
    if (add(source, std::bit_cast<Int4>(styled.bounds()), bin_.outlines.size())) bin_.outlines.push_back(outline);
  }

  [[gnu::noinline]] void add_outlines(const Source& source, uint32_t vertex_count, bool continues_strip) {
    if (vertex_count != 2 || !continues_strip) bin_.stipple = {.continues = false};
    const Polygon polygon = clip(std::span(source.vertices).first(vertex_count), setup_);
    if (polygon.count < vertex_count) return;
    const std::span corners = polygon.corners();
    if (vertex_count == 3) return add_polygon(source, corners);
    const Outline look = {.is_front = true};
    const bool is_reversed = setup_.state().provokes_last;
    if (vertex_count == 2) return add_line(source, corners[is_reversed], corners[!is_reversed], look);

    Outline sprite = point(corners[0], *source.vertices[0], look);
    sprite.corners[1].weights = {1, 0};
    sprite.corners[2].weights = {1, 1};
    add(source, sprite);
  }

  void add_polygon(const Source& source, std::span<const Corner> corners) {
    const auto fan_area = [&](size_t i) {
      return double_area(corners[0].position, corners[i].position, corners[i + 1].position);
    };
    int64_t area = 0;
    size_t largest = 1;
    for (size_t i = 1; i + 1 < corners.size(); ++i) {
      area += fan_area(i);
      if (std::abs(fan_area(i)) > std::abs(fan_area(largest))) largest = i;
    }
    if (setup_.culls(area)) return;
    const float offset =
        setup_.depth_offset(corners[0].position, corners[largest].position, corners[largest + 1].position);
    const Outline look = {.is_front = setup_.is_front(area), .depth_offset = offset};

    for (size_t i = 0; i < corners.size(); ++i) {
      const Corner& corner = corners[i];
      if (setup_.state().polygon_mode == VK_POLYGON_MODE_POINT) {
        const size_t vertex = corner.weights[0] > 0.5F ? 1 : corner.weights[1] > 0.5F ? 2 : 0;
        add(source, point(corner, *source.vertices[vertex], look));
      } else if (setup_.state().polygon_mode == VK_POLYGON_MODE_LINE) {
        add_line(source, corner, corners[(i + 1) % corners.size()], look);
      } else if (i >= 2 && (fan_area(i - 1) < 0) == (area < 0)) {  // Snapping can turn a sliver over.
        add(source, Outline{{corners[0], corners[i - 1], corner}, 3, look.is_front, offset});
      }
    }
  }

  Outline line(const Corner& from, const Corner& to, Outline look) const {
    const double x = to.position.x - from.position.x;
    const double y = to.position.y - from.position.y;
    const double width = line_width(setup_.state());
    const double scale = width * subpixels / 2 / std::max(std::sqrt(x * x + y * y), 1.0);
    const int32_t across_x = std::lrint(-y * scale);
    const int32_t across_y = std::lrint(x * scale);
    look.corners = {moved(from, across_x, across_y), moved(to, across_x, across_y), moved(to, -across_x, -across_y),
                    moved(from, -across_x, -across_y)};
    look.corner_count = 4;
    return look;
  }

  Outline point(const Corner& center, const Row& vertex, Outline look) const {
    const uint32_t extras = setup_.interface().extras_row;
    const float size = extras == 0 ? 1 : std::fmin(std::fmax((&vertex)[extras][0], 1.0F), max_point_size);
    const int32_t half = std::lrint(size * subpixels / 2);
    look.corners = {moved(center, -half, -half), moved(center, half, -half), moved(center, half, half),
                    moved(center, -half, half)};
    look.corner_count = 4;
    return look;
  }

  const DrawSetup& setup_;
  OpenBin& bin_;
  uint16_t source_;
  Int4 rounding_;
  Int4 lowest_;
  Int4 highest_;
};

template <bool ManyViewports>
void bin_in_viewport(const ShadedPrimitives& shaded, const DrawSetup& setup, OpenBin& bin) {
  if (setup.bounds.is_empty()) return;
  const size_t before = bin.primitives.size();
  Binner(setup, bin).add_all<ManyViewports>(shaded);
  if (bin.primitives.size() > before) bin.draws.push_back(setup);
}

// Each run of primitives in one viewport has a set-up of its own.
[[gnu::noinline]] void bin_by_viewport(const ShadedPrimitives& shaded, DrawSetup setup, OpenBin& bin) {
  const auto viewport_of = [&](const AssembledPrimitive& primitive) {
    return setup.viewport_of(shaded.vertices + size_t{primitive.vertices[0]} * setup.interface().vertex_rows);
  };
  const auto is_elsewhere = [&](const AssembledPrimitive& each) { return viewport_of(each) != setup.viewport_index; };
  ShadedPrimitives run = shaded;
  for (std::span rest = shaded.primitives; !rest.empty(); rest = rest.subspan(run.primitives.size())) {
    setup.select_viewport(viewport_of(rest[0]));
    run.primitives = {rest.begin(), std::ranges::find_if(rest, is_elsewhere)};
    bin_in_viewport<true>(run, setup, bin);
  }
}

}  // namespace

[[gnu::flatten]] void bin_primitives(const ShadedPrimitives& shaded, const DrawSetup& setup, OpenBin& bin) {
  setup.has_many_viewports() ? bin_by_viewport(shaded, setup, bin) : bin_in_viewport<false>(shaded, setup, bin);
}

void bin_clear(const ClearAttachment& clear, const RenderTarget& target, uint32_t view, Routines& routines,
               OpenBin& bin) {
  const fixed_function::Surface& surface = target.attachments[clear.attachment];
  const Box box = Box::of(clear.rect.rect) & Box::of(target.area);
  const uint32_t first_layer = target.view_mask != 0 ? view : clear.rect.baseArrayLayer;
  if (!surface.address || box.is_empty() || first_layer >= surface.layers) return;
  const uint32_t layers = std::min(target.view_mask != 0 ? 1 : clear.rect.layerCount, surface.layers - first_layer);

  bin.primitives.push_back({.bounds = narrow(load<Int4>(&box)), .source = static_cast<uint16_t>(bin.clears.size())});
  bin.clears.push_back({surface.window({{}, {surface.width, surface.height}}, first_layer, layers),
                        pack_clear_value(routines, surface.format, clear.value)});
}

}  // namespace scoria::engine
SCORIA_END_AVX2
