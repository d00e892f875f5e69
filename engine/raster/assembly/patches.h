// Patches that the control function has made. Only now is it known how many primitives each gives, so they are cut
// into jobs anew: many small patches share a job, and a large one takes many.
#pragma once

#include <span>
#include <vector>

#include "engine/raster/assembly/tessellator.h"
#include "engine/raster/vertices/vertex_stage.h"

namespace scoria::engine {

struct Patch {
  const Draw* draw = nullptr;
  const fixed_function::Row* rows = nullptr;
  uint32_t view = 0;
  uint32_t id = 0;
  uint32_t primitive_count = 0;  // At least 1.

  PatchShape shape() const;
};

// Runs the control function, and appends the patches that are not discarded. Their rows are in `memory`.
void make_patches(const fixed_function::PrimitiveList& input, const Draw& draw, BinMemory& memory, Worker& worker,
                  std::vector<Patch>& patches);

// Consecutive primitives of one patch.
struct PatchPiece {
  const Patch* patch = nullptr;
  uint32_t first_primitive = 0;
  uint32_t primitive_count = 0;
};

// Each list is what one job made. No new job takes from two, since the threads decide which of them come together.
class PatchSplitter {
 public:
  using Part = PatchPiece;

  explicit PatchSplitter(std::span<const std::span<const Patch>> lists) : lists_(lists) { find_patches(); }

  bool has_begun() const { return has_begun_; }
  bool is_done() const { return patches_.empty(); }
  // Replaces `pieces` with those of the next job.
  void take(std::vector<PatchPiece>& pieces);

 private:
  void find_patches();

  std::span<const std::span<const Patch>> lists_;
  std::span<const Patch> patches_;
  uint32_t taken_ = 0;  // Primitives of the first of those.
  bool has_begun_ = false;
};

}  // namespace scoria::engine
