#include "engine/raster/clipper.h"

#include <utility>

#include "engine/raster/projection.h"

SCORIA_BEGIN_AVX2
namespace scoria::engine {
namespace {

using fixed_function::Row;
using fixed_function::StageInterface;
using Vertices = std::span<const Row* const>;

// In doubles, since a position may be vastly larger than the part that is seen.
struct ClipVertex {
  std::array<double, 4> position;
  std::array<double, 3> weights;
};

ClipVertex between(const ClipVertex& inside, const ClipVertex& outside, double to_inside, double to_outside) {
  const double far_share = to_inside / (to_inside - to_outside);
  const double near_share = to_outside / (to_outside - to_inside);
  ClipVertex mixed;
  for (size_t i = 0; i < 4; ++i) mixed.position[i] = inside.position[i] * near_share + outside.position[i] * far_share;
  for (size_t i = 0; i < 3; ++i) mixed.weights[i] = inside.weights[i] * near_share + outside.weights[i] * far_share;
  return mixed;
}

class Clipper {
 public:
  Clipper(Vertices vertices, const DrawSetup& setup) : vertices_(vertices), setup_(setup), count_(vertices.size()) {
    for (uint32_t i = 0; i < count_; ++i) {
      const Row& position = vertices[i][StageInterface::position_row];
      corners_[i] = {{position[0], position[1], position[2], position[3]}, {}};
      corners_[i].weights[i] = 1;
    }
  }

  Polygon run() {
    Polygon polygon;
    if (!is_finite() || is_culled()) return polygon;
    // The guard band's planes also cut off all that is behind the eye.
    const uint32_t planes = first_distance_plane + std::min(setup_.interface().clip_distances, max_clip_distances);
    for (uint32_t plane = setup_.state().clips_depth ? 0 : first_guard_plane; plane < planes && count_ > 0; ++plane) {
      cut(plane);
    }
    const Projection projection(setup_);
    for (const ClipVertex& corner : std::span(corners_).first(count_)) {
      const Float4 position = to_float(load<Double4>(&corner.position));
      if (!(position[3] > 0)) continue;
      const std::array weights = {static_cast<float>(corner.weights[1]), static_cast<float>(corner.weights[2])};
      polygon.storage[polygon.count++] = {projection.project_clipped(position), weights};
    }
    return polygon;
  }

 private:
  static constexpr uint32_t first_guard_plane = 2;
  static constexpr uint32_t first_distance_plane = 6;

  float given_distance(size_t vertex, uint32_t number) const {
    return vertices_[vertex][setup_.interface().distance_row + number / 4][number % 4];
  }

  bool is_finite() const {
    Float4 zeros = {};
    for (const Row* vertex : vertices_) zeros += load<Float4>(vertex + StageInterface::position_row) * 0;
    return signs(zeros == 0) == 0b1111;
  }

  bool is_culled() const {
    const StageInterface& interface = setup_.interface();
    for (uint32_t i = 0; i < interface.cull_distances; ++i) {
      bool all_outside = true;
      for (size_t v = 0; v < vertices_.size(); ++v) all_outside &= given_distance(v, interface.clip_distances + i) < 0;
      if (all_outside) return true;
    }
    return false;
  }

  // Negative outside.
  double distance(const ClipVertex& corner, uint32_t plane) const {
    const double w = corner.position[3];
    if (plane == 0) return corner.position[2] - near_plane(setup_.state()) * w;
    if (plane == 1) return w - corner.position[2];
    if (plane < first_distance_plane) {
      const uint32_t axis = plane / 2 - 1;
      const double window_times_w = corner.position[axis] * setup_.scale[axis] + w * setup_.offset[axis];
      return plane % 2 == 0 ? window_times_w - w * guard_low : w * guard_high - window_times_w;
    }
    double sum = 0;
    for (size_t v = 0; v < vertices_.size(); ++v) {
      sum += corner.weights[v] * std::clamp(given_distance(v, plane - first_distance_plane), -FLT_MAX, FLT_MAX);
    }
    return sum;
  }

  // Sutherland and Hodgman's step. An edge is always cut from its inside end, so its two triangles get the same corner.
  void cut(uint32_t plane) {
    std::array<double, Polygon::max_corners> distances;
    uint32_t inside = 0;
    for (uint32_t i = 0; i < count_; ++i) inside |= ((distances[i] = distance(corners_[i], plane)) >= 0) << i;
    if (inside == 0) count_ = 0;
    if (inside == (1U << count_) - 1) return;

    const auto old = corners_;
    const uint32_t old_count = std::exchange(count_, 0);
    for (uint32_t i = 0; i < old_count; ++i) {
      const bool is_inside = inside >> i & 1;
      if (is_inside) add(old[i]);
      const uint32_t next = (i + 1) % old_count;
      const bool is_edge = vertices_.size() == 3 || next != 0;
      if (!is_edge || is_inside == (inside >> next & 1)) continue;
      const uint32_t in = is_inside ? i : next;
      const uint32_t out = is_inside ? next : i;
      add(between(old[in], old[out], distances[in], distances[out]));
    }
  }

  // Rounding can make a sliver cross a plane more than twice.
  void add(const ClipVertex& corner) {
    if (count_ < corners_.size()) corners_[count_++] = corner;
  }

  Vertices vertices_;
  const DrawSetup& setup_;
  uint32_t count_;
  std::array<ClipVertex, Polygon::max_corners> corners_;
};

// The sides of the view volume that all the vertices so far are beyond. Points and lines have a width, and so may reach
// in from beside it.
class SidesBeyond {
 public:
  SidesBeyond(size_t corners, const RasterState& state) : lows_{-1, -1, near_plane(state), 0} {
    const int32_t fills = corners == 3 && state.polygon_mode == VK_POLYGON_MODE_FILL ? ~0 : 0;
    below_ = above_ = Int4{fills, fills, state.clips_depth ? ~0 : 0, ~0};
  }

  // Returns whether any side is left.
  bool add(const Row* vertex) {
    const auto position = load<Float4>(vertex + StageInterface::position_row);
    below_ &= position < lows_ * position[3];
    above_ &= position > position[3];
    return signs(below_ | above_) != 0;
  }

 private:
  Float4 lows_;
  Int4 below_;
  Int4 above_;
};

bool is_out_of_sight(Vertices vertices, const RasterState& state) {
  SidesBeyond sides(vertices.size(), state);
  bool is_beyond = false;
  for (const Row* vertex : vertices) is_beyond = sides.add(vertex);
  return is_beyond;
}

}  // namespace

bool are_out_of_sight(const ShadedPrimitives& shaded, const Draw& draw) {
  if (shaded.corners == 2) return false;  // A line that is not seen may still restart the stipple.
  SidesBeyond sides(shaded.corners, *draw.state);
  const size_t rows = draw.code->interface.vertex_rows;
  for (size_t i = 0; i < shaded.vertex_count; ++i) {
    if (!sides.add(shaded.vertices + i * rows)) return false;
  }
  return true;
}

Polygon clip(Vertices vertices, const DrawSetup& setup) {
  const bool may_differ = setup.has_many_viewports();
  Polygon polygon;
  for (const Row* vertex : vertices) {
    const auto position = load<WindowPosition>(vertex);
    if (position.x == WindowPosition::outside || (may_differ && setup.viewport_of(vertex) != setup.viewport_index)) {
      polygon.count = 0;
      if (!is_out_of_sight(vertices, setup.state())) polygon = Clipper(vertices, setup).run();
      break;
    }
    polygon.storage[polygon.count] = {position, {polygon.count == 1 ? 1.0F : 0.0F, polygon.count == 2 ? 1.0F : 0.0F}};
    ++polygon.count;
  }
  return polygon;
}

}  // namespace scoria::engine
SCORIA_END_AVX2
