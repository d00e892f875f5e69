#include "engine/raster/assembly/evaluation_stage.h"

#include <algorithm>

namespace scoria::engine {

using fixed_function::Row;
using fixed_function::step_lanes;

void EvaluationStage::run(std::span<const PatchPiece> pieces, Worker& worker) {
  u_.clear();
  v_.clear();
  ends_.clear();
  primitives_.clear();
  for (const PatchPiece& piece : pieces) add(piece);
  const uint32_t points = ends_.back();
  u_.resize(points + step_lanes);
  v_.resize(points + step_lanes);
  tallies_[Tally::evaluation_invocations] += points;

  const Draw& draw = *pieces[0].patch->draw;
  const fixed_function::StageInterface& interface = draw.code->interface;
  if (interface.geometry.is_present()) return run_geometry(pieces, worker);

  Row* vertices = output_.memory().allocate<Row>(u_.size() * interface.vertex_rows);
  evaluate(pieces, vertices, interface.vertex_rows, worker);
  const uint32_t corners = shape_.mode.corners();
  if (draw.state->provokes_last) {
    for (AssembledPrimitive& primitive : primitives_) {
      const auto [a, b, c] = primitive.vertices;
      primitive.vertices = corners == 3 ? std::array{c, a, b} : std::array{b, a, b};
    }
  }
  output_.add({vertices, points, corners, primitives_}, draw, pieces[0].patch->view);
}

void EvaluationStage::add(const PatchPiece& piece) {
  const PatchShape shape = piece.patch->shape();
  if (shape != shape_) {
    shape_ = shape;
    tessellate(shape_, patch_);
  }
  const size_t first = primitives_.size();
  primitives_.resize(first + piece.primitive_count, {.id = piece.patch->id});
  const auto assemble = [&](const auto& number_of) {
    for (uint32_t i = 0; i < piece.primitive_count; ++i) {
      const auto& [a, b, c] = patch_.primitives[piece.first_primitive + i];
      primitives_[first + i].vertices = {number_of(a), number_of(b), number_of(c)};
    }
  };
  if (piece.primitive_count == patch_.primitives.size()) {
    assemble([before = u_.size()](uint16_t point) -> uint16_t { return before + point; });
    u_.insert(u_.end(), patch_.u.begin(), patch_.u.end());
    v_.insert(v_.end(), patch_.v.begin(), patch_.v.end());
  } else {
    constexpr uint16_t unused = UINT16_MAX;
    numbers_.assign(patch_.u.size(), unused);
    assemble([&](uint16_t point) {
      if (numbers_[point] == unused) {
        numbers_[point] = u_.size();
        u_.push_back(patch_.u[point]);
        v_.push_back(patch_.v[point]);
      }
      return numbers_[point];
    });
  }
  ends_.push_back(u_.size());
}

// Each call's padding lies over the points of the next.
void EvaluationStage::evaluate(std::span<const PatchPiece> pieces, Row* vertices, size_t rows, Worker& worker) {
  const Draw& draw = *pieces[0].patch->draw;
  const codegen::Executable& function = *draw.code->evaluation;
  std::byte* scratch = worker.scratch(function.scratch_size());
  for (uint32_t i = 0, first = 0; i < pieces.size(); first = ends_[i++]) {
    const Patch& patch = *pieces[i].patch;
    const fixed_function::EvaluationCall call = {.patch = patch.rows,
                                                 .u = &u_[first],
                                                 .v = &v_[first],
                                                 .vertices = vertices + first * rows,
                                                 .count = ends_[i] - first,
                                                 .primitive_id = patch.id,
                                                 .view_index = patch.view};
    function.call(draw.resources, &call, scratch);
  }
}

void EvaluationStage::run_geometry(std::span<const PatchPiece> pieces, Worker& worker) {
  const Draw& draw = *pieces[0].patch->draw;
  const fixed_function::GeometryInterface& geometry = draw.code->interface.geometry;
  Row* vertices = input_vertices_.take<Row>(u_.size() * geometry.input_rows);
  evaluate(pieces, vertices, geometry.input_rows, worker);
  corners_.clear();
  ids_.clear();
  for (const AssembledPrimitive& primitive : primitives_) {
    corners_.insert(corners_.end(), primitive.vertices.begin(), primitive.vertices.begin() + geometry.input_corners);
    ids_.push_back(primitive.id);
  }
  geometry_.run({vertices, corners_.data(), ids_.data(), static_cast<uint32_t>(ids_.size()), pieces[0].patch->view},
                draw, worker);
}

}  // namespace scoria::engine
