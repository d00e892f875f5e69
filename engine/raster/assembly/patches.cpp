#include "engine/raster/assembly/patches.h"

#include <algorithm>

#include "support/bits.h"

namespace scoria::engine {

using fixed_function::ControlCall;
using fixed_function::Row;

PatchShape Patch::shape() const {
  const fixed_function::TessellationInterface& stated = draw->code->interface.tessellation;
  const bool is_clockwise = (stated.winding == ir::Winding::clockwise) == draw->state->domain_starts_below;
  const Row& inner = rows[ControlCall::inner_levels_row];
  return {{stated.domain, stated.spacing, is_clockwise, stated.point_mode != 0},
          {rows[ControlCall::outer_levels_row], {inner[0], inner[1]}}};
}

void make_patches(const fixed_function::PrimitiveList& input, const Draw& draw, BinMemory& memory, Worker& worker,
                  std::vector<Patch>& patches) {
  const size_t rows = draw.code->interface.tessellation.patch_rows;
  const ControlCall call = {input, memory.allocate<Row>(align_up(input.count, fixed_function::step_lanes) * rows),
                            draw.state->patch_corners};
  std::fill_n(call.patches, input.count * rows, Row());  // What a shader leaves unwritten must not vary.
  const codegen::Executable& function = *draw.code->control;
  function.call(draw.resources, &call, worker.scratch(function.scratch_size()));
  for (uint32_t i = 0; i < input.count; ++i) {
    Patch patch = {&draw, call.patches + i * rows, input.view_index, input.ids[i]};
    patch.primitive_count = patch.shape().primitive_count();
    if (patch.primitive_count > 0) patches.push_back(patch);
  }
}

// A patch that a job could hold is not cut, since the points along a cut are evaluated twice.
void PatchSplitter::take(std::vector<PatchPiece>& pieces) {
  pieces.clear();
  has_begun_ = true;
  for (uint32_t room = job_room; !patches_.empty();) {
    const Patch& patch = patches_.front();
    const uint32_t cost = primitive_cost(patch.draw->code->interface.geometry);
    const uint32_t left = patch.primitive_count - taken_;
    const uint32_t count = std::min(left, room / cost);
    if (count < left && !pieces.empty()) break;
    pieces.push_back({&patch, taken_, count});
    room -= count * cost;
    taken_ += count;
    if (count < left) break;
    patches_ = patches_.subspan(1);
    taken_ = 0;
  }
  find_patches();
}

void PatchSplitter::find_patches() {
  for (; patches_.empty() && !lists_.empty(); lists_ = lists_.subspan(1)) patches_ = lists_.front();
}

}  // namespace scoria::engine
