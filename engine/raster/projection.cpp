#include "engine/raster/projection.h"

SCORIA_BEGIN_AVX2
namespace scoria::engine {
namespace {

using fixed_function::Row;
using fixed_function::StageInterface;

void project_to_one_viewport(Row* vertices, uint32_t count, const DrawSetup& setup) {
  const Projection projection(setup);
  const StageInterface& interface = setup.interface();
  const uint32_t rows = interface.vertex_rows;
  const uint32_t distance_count = interface.clip_distances + interface.cull_distances;
  for (Row* vertex = vertices; count-- > 0; vertex += rows) {
    projection.project(load<Float4>(vertex + StageInterface::position_row), vertex);
    for (uint32_t i = 0; i < distance_count; ++i) {
      if (!(vertex[interface.distance_row + i / 4][i % 4] >= 0)) store(vertex, WindowPosition::outside);
    }
  }
}

}  // namespace

void project_vertices(Row* vertices, uint32_t count, const DrawSetup& setup) {
  if (!setup.has_many_viewports()) return project_to_one_viewport(vertices, count, setup);
  const size_t rows = setup.interface().vertex_rows;
  DrawSetup own = setup;
  for (uint32_t first = 0, end = 0; first < count; first = end) {
    own.select_viewport(setup.viewport_of(vertices + first * rows));
    while (end < count && setup.viewport_of(vertices + end * rows) == own.viewport_index) ++end;
    project_to_one_viewport(vertices + first * rows, end - first, own);
  }
}

}  // namespace scoria::engine
SCORIA_END_AVX2
