#include "engine/raster/assembly/tessellator.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace scoria::engine {
namespace {

using ir::Domain;
using ir::Spacing;

constexpr int32_t one = 1 << 23;
// So that points are distinct, and inner ones do not lie on an edge.
constexpr int32_t shortest_segment = 64;

Division divide(float level, Spacing spacing) {
  const float least = spacing == Spacing::fractional_even ? 2 : 1;
  const float most = max_tessellation_level - (spacing == Spacing::fractional_odd ? 1 : 0);
  const float clamped = std::fmin(std::fmax(level, least), most);
  const auto whole = static_cast<uint32_t>(std::ceil(clamped));
  if (spacing == Spacing::fractional_even) return {clamped, whole + whole % 2};
  if (spacing == Spacing::fractional_odd) return {clamped, whole | 1};
  return {static_cast<float>(whole), whole};
}

size_t outer_level_count(Domain domain) { return domain == Domain::quads ? 4 : domain == Domain::triangles ? 3 : 2; }
size_t inner_level_count(Domain domain) { return outer_level_count(domain) - 2; }

// The places of the points along an edge. The two short segments of fractional spacing are next to the middle, where
// they grow from nothing as the level rises.
class Edge {
 public:
  explicit Edge(const Division& division) : segments_(division.segments) {
    const double length = one / static_cast<double>(division.level);
    const uint32_t middle = segments_ / 2;
    for (uint32_t i = 1; i < middle; ++i) places_[i] = static_cast<int32_t>(std::lrint(i * length));
    if (middle > 0) {
      const auto center = static_cast<int32_t>(segments_ % 2 == 0 ? one / 2 : std::lrint((one - length) / 2));
      if (middle == 1) {
        places_[middle] = division.level == 1 ? 0 : std::max(center, shortest_segment);
      } else {
        places_[middle] = center;
        places_[middle - 1] = std::min(places_[middle - 1], center - shortest_segment);
      }
    }
    for (uint32_t i = middle + 1; i <= segments_; ++i) places_[i] = one - places_[segments_ - i];
  }

  uint32_t segments() const { return segments_; }
  int32_t operator[](uint32_t point) const { return places_[point]; }

 private:
  uint32_t segments_;
  std::array<int32_t, max_tessellation_level + 1> places_ = {};
};

// The points along one side of a ring, counter-clockwise, with both its corners.
struct Side {
  uint32_t segments = 0;
  std::array<uint16_t, max_tessellation_level + 1> points = {};
};

class Tessellator {
 public:
  Tessellator(const PatchShape& shape, TessellatedPatch& patch) : shape_(shape), patch_(patch) {}

  void isolines() {
    const Edge across(shape_.outer[0]);
    const Edge along(shape_.outer[1]);
    for (uint32_t line = 0; line < across.segments(); ++line) {
      add_point(0, across[line]);
      for (uint32_t i = 1; i <= along.segments(); ++i) {
        const uint16_t end = add_point(along[i], across[line]);
        const uint16_t start = end - 1;
        patch_.primitives.push_back({start, end, start});
      }
    }
  }

  void triangles() {
    std::array<Side, 3> outer;
    add_ring(
        outer, [&](size_t side) { return Edge(shape_.outer[(side + 2) % 3]); }, 0);
    const Edge inner_edge(shape_.inner[0]);
    for (uint32_t depth = 1; 2 * depth <= inner_edge.segments(); ++depth) {
      std::array<Side, 3> inner;
      if (2 * depth == inner_edge.segments()) {
        inner.fill({.points = {add_point(one / 3, one / 3)}});
      } else {
        add_ring(
            inner, [&](size_t) { return inner_edge; }, depth);
      }
      for (size_t side = 0; side < outer.size(); ++side) join(outer[side], inner[side]);
      outer = inner;
    }
    if (outer[0].segments == 1) add_triangle(outer[0].points[0], outer[1].points[0], outer[2].points[0]);
  }

  void quads() {
    std::array<Side, 4> outer;
    for (size_t side = 0; side < outer.size(); ++side) {
      const Edge edge(shape_.outer[(side + 1) % 4]);
      outer[side].segments = edge.segments();
      for (uint32_t i = 0; i < edge.segments(); ++i) {
        const std::array<int32_t, 4> turns = {edge[i], one, one - edge[i], 0};
        outer[side].points[i] = add_point(turns[side], turns[(side + 3) % 4]);
      }
    }
    close(outer);
    if (shape_.inner[0].segments == 1) {
      return add_quad(outer[0].points[0], outer[1].points[0], outer[2].points[0], outer[3].points[0]);
    }
    const std::array<Side, 4> inner = add_grid();
    for (size_t side = 0; side < outer.size(); ++side) join(outer[side], inner[side]);
  }

 private:
  uint16_t add_point(int32_t u, int32_t v) {
    patch_.u.push_back(static_cast<float>(u) / one);
    patch_.v.push_back(static_cast<float>(v) / one);
    return patch_.u.size() - 1;
  }

  // These two take their corners counter-clockwise.
  void add_triangle(uint16_t a, uint16_t b, uint16_t c) {
    patch_.primitives.push_back(shape_.mode.is_clockwise ? std::array{a, c, b} : std::array{a, b, c});
  }
  void add_quad(uint16_t a, uint16_t b, uint16_t c, uint16_t d) {
    add_triangle(a, b, c);
    add_triangle(a, c, d);
  }

  static void close(std::span<Side> ring) {
    for (size_t i = 0; i < ring.size(); ++i) ring[i].points[ring[i].segments] = ring[(i + 1) % ring.size()].points[0];
  }

  // One of the concentric triangles. Its points stand at right angles over those of the edge, less `depth` at each end.
  // Side i leads from the corner where coordinate i is greatest to that where the next is.
  template <typename EdgeOf>
  void add_ring(std::array<Side, 3>& ring, const EdgeOf& edge_of, uint32_t depth) {
    for (size_t side = 0; side < ring.size(); ++side) {
      const Edge edge = edge_of(side);
      const int32_t inset = edge[depth] / 3;
      ring[side].segments = edge.segments() - 2 * depth;
      for (uint32_t i = 0; i < ring[side].segments; ++i) {
        const std::array<int32_t, 3> turns = {one - edge[depth + i] - inset, edge[depth + i] - inset, 2 * inset};
        ring[side].points[i] = add_point(turns[(3 - side) % 3], turns[(4 - side) % 3]);
      }
    }
    close(ring);
  }

  // A quad's inner rectangle, which may be a line or a point. Its diagonals lead towards the centre. Returns its sides.
  std::array<Side, 4> add_grid() {
    const Edge along_u(shape_.inner[0]);
    const Edge along_v(shape_.inner[1]);
    const uint32_t width = along_u.segments() - 2;
    const uint32_t height = along_v.segments() - 2;
    const size_t first = patch_.u.size();
    const auto at = [&](uint32_t x, uint32_t y) -> uint16_t { return first + y * (width + 1) + x; };
    for (uint32_t y = 0; y <= height; ++y) {
      for (uint32_t x = 0; x <= width; ++x) {
        add_point(along_u[x + 1], along_v[y + 1]);
        if (x == 0 || y == 0) continue;
        if ((2 * x <= width) == (2 * y <= height)) {
          add_quad(at(x - 1, y - 1), at(x, y - 1), at(x, y), at(x - 1, y));
        } else {
          add_quad(at(x, y - 1), at(x, y), at(x - 1, y), at(x - 1, y - 1));
        }
      }
    }
    std::array<Side, 4> sides = {{{width}, {height}, {width}, {height}}};
    for (uint32_t x = 0; x <= width; ++x) {
      sides[0].points[x] = at(x, 0);
      sides[2].points[x] = at(width - x, height);
    }
    for (uint32_t y = 0; y <= height; ++y) {
      sides[1].points[y] = at(width, y);
      sides[3].points[y] = at(0, height - y);
    }
    return sides;
  }

  // Fills the band between two parallel sides, taking next the segment whose middle comes first. That is judged as if
  // spacing were equal, so no diagonal flips while a level moves between two whole numbers.
  void join(const Side& outer, const Side& inner) {
    for (uint32_t i = 0, j = 0; i < outer.segments || j < inner.segments;) {
      const uint32_t outer_middle = (2 * i + 1) * (inner.segments + 2);
      const uint32_t inner_middle = (2 * j + 3) * outer.segments;
      const bool is_first_half = 2 * i < outer.segments;
      const bool outer_is_first = outer_middle == inner_middle ? is_first_half : outer_middle < inner_middle;
      if (j == inner.segments || (i < outer.segments && outer_is_first)) {
        add_triangle(outer.points[i], outer.points[i + 1], inner.points[j]);
        ++i;
      } else {
        add_triangle(outer.points[i], inner.points[j + 1], inner.points[j]);
        ++j;
      }
    }
  }

  const PatchShape& shape_;
  TessellatedPatch& patch_;
};

}  // namespace

PatchShape::PatchShape(const TessellationMode& of_mode, const TessellationLevels& levels) : mode(of_mode) {
  const auto outer_levels = std::span(levels.outer).first(outer_level_count(mode.domain));
  is_discarded = !std::ranges::all_of(outer_levels, [](float level) { return level > 0; });
  if (is_discarded) return;
  for (size_t i = 0; i < outer_levels.size(); ++i) outer[i] = divide(outer_levels[i], mode.spacing);
  if (mode.domain == Domain::isolines) outer[0] = divide(outer_levels[0], Spacing::equal);

  const auto used_inner = std::span(inner).first(inner_level_count(mode.domain));
  for (size_t i = 0; i < used_inner.size(); ++i) inner[i] = divide(levels.inner[i], mode.spacing);
  const auto is_whole = [](const Division& division) { return division.segments == 1; };
  if (std::ranges::all_of(inner, is_whole)) {
    if (std::ranges::all_of(outer, is_whole)) return;
    // The outer levels may not add an interior triangle (invariance rule 6), so the inner ring lies on the corners.
    if (mode.spacing == Spacing::fractional_odd) std::ranges::fill(used_inner, Division{1, 3});
  }
  for (Division& division : used_inner) {
    if (is_whole(division)) division = divide(std::nextafter(1.0F, 2.0F), mode.spacing);
  }
}

uint32_t PatchShape::primitive_count() const {
  if (is_discarded) return 0;
  if (mode.domain == Domain::isolines) return outer[0].segments * (outer[1].segments + (mode.makes_points ? 1 : 0));

  const size_t sides = outer_level_count(mode.domain);
  uint32_t boundary = 0;
  for (size_t i = 0; i < sides; ++i) boundary += outer[i].segments;
  uint32_t triangles = sides - 2;
  if (inner[0].segments > 1) {
    const uint32_t width = inner[0].segments - 2;
    const uint32_t height = inner[1].segments - 2;
    triangles = boundary + (sides == 3 ? 3 * width + 3 * width * width / 2 : 2 * (width + height + width * height));
  }
  return mode.makes_points ? (triangles + boundary + 2) / 2 : triangles;  // By Euler's formula.
}

void tessellate(const PatchShape& shape, TessellatedPatch& patch) {
  patch.u.clear();
  patch.v.clear();
  patch.primitives.clear();
  if (shape.is_discarded) return;
  Tessellator tessellator(shape, patch);
  switch (shape.mode.domain) {
    case Domain::isolines: tessellator.isolines(); break;
    case Domain::quads: tessellator.quads(); break;
    default: tessellator.triangles();
  }
  if (!shape.mode.makes_points) return;
  patch.primitives.resize(patch.u.size());
  for (size_t i = 0; i < patch.primitives.size(); ++i) patch.primitives[i].fill(static_cast<uint16_t>(i));
}

}  // namespace scoria::engine
