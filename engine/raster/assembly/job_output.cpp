#include "engine/raster/assembly/job_output.h"

#include <algorithm>

#include "engine/raster/binner.h"
#include "engine/raster/clipper.h"
#include "engine/raster/projection.h"

SCORIA_BEGIN_AVX2
namespace scoria::engine {
namespace {

using fixed_function::StageInterface;

// Those that are not wholly beyond one side of the view volume.
uint64_t count_in_view(const ShadedPrimitives& shaded, size_t rows) {
  uint64_t count = 0;
  for (const AssembledPrimitive& primitive : shaded.primitives) {
    uint32_t beyond = ~0U;
    for (const uint16_t vertex : primitive.vertices) {
      const auto position = load<Float4>(shaded.vertices + vertex * rows + StageInterface::position_row);
      beyond &= signs(Float4{position[0], -position[0], position[1], -position[1]} > position[3]);
    }
    count += beyond == 0;
  }
  return count;
}

}  // namespace

void JobOutput::begin(const RenderTarget& target, bool captures) {
  target_ = &target;
  is_capturing_ = captures;
}

void JobOutput::add(const ShadedPrimitives& shaded, const Draw& draw, uint32_t view, uint32_t stream) {
  const size_t count = shaded.primitives.size();
  if (count == 0) return;
  tallies_[in_stream(Tally::primitives_generated, stream)] += count;
  if (is_capturing_) {
    captures_.push_back({&draw, stream, shaded});
    captures_.back().shaded.primitives = memory_.copy(shaded.primitives);
  }
  if (stream != draw.state->rasterized_stream || draw.state->discards_primitives) return;

  tallies_[Tally::clipping_invocations] += count;
  if (tallies_.wants(Tally::clipping_primitives)) {
    tallies_[Tally::clipping_primitives] += count_in_view(shaded, draw.code->interface.vertex_rows);
  }
  if (are_out_of_sight(shaded, draw)) return;
  make_room(count);
  const DrawSetup setup(*target_, draw, view);
  project_vertices(shaded.vertices, shaded.vertex_count, setup);
  bin_primitives(shaded, setup, bin_);
}

void JobOutput::add(const ClearAttachment& clear, uint32_t view, Routines& routines) {
  make_room(1);
  bin_clear(clear, *target_, view, routines, bin_);
}

void JobOutput::make_room(size_t primitives) {
  offered_ += primitives;
  if (offered_ <= max_job_primitives) return;
  bins_.push_back(bin_.close(memory_));
  offered_ = primitives;
}

// Even an empty job takes some of the memory, so that a round has a bounded number of them.
JobResult JobOutput::finish() {
  bins_.push_back(bin_.close(memory_));
  const JobResult result = {memory_.copy<Bin>(bins_), memory_.copy<Capture>(captures_)};
  offered_ = 0;
  bins_.clear();
  captures_.clear();
  return result;
}

}  // namespace scoria::engine
SCORIA_END_AVX2
