// Cuts a run of draws and clears into jobs of bounded size, in order. Many small draws share a job, and a large one
// takes many.
#pragma once

#include <span>
#include <vector>

#include "engine/command_list.h"
#include "engine/raster/vertices/topology.h"

namespace scoria::engine {

inline constexpr uint32_t max_job_primitives = 1024;
inline constexpr uint32_t max_job_vertices = 3 * max_job_primitives + 64;  // With the padding of each call.

// A job has room for this much. A primitive takes at least `least_cost`, and at least one for each of its elements.
inline constexpr uint32_t least_cost = 3;
inline constexpr uint32_t job_room = least_cost * max_job_primitives;

// Throws Error if the draw's stages do not take it.
Topology input_topology(const Draw& draw);

// What a primitive takes of a job if it goes to this geometry function, or to none.
uint32_t primitive_cost(const fixed_function::GeometryInterface& geometry);

// Consecutive primitives of one strip, in one instance and view; or a clear in one view.
struct Piece {
  const Command* command = nullptr;
  bool starts_call = false;  // Otherwise its vertices can be shaded along with those of the piece before.
  bool ends_strip = false;
  Topology topology = {};
  uint32_t view = 0;
  uint32_t draw_index = 0;
  DrawRange range;
  uint32_t instance = 0;     // These two count from the range's first.
  uint32_t strip_start = 0;  // Without primitive restart, a strip is the whole range.
  uint32_t first_primitive = 0;
  uint32_t primitive_count = 0;
  uint32_t first_id = 0;  // As first_primitive, but it runs on across restarts.
};

class Splitter {
 public:
  using Part = Piece;

  Splitter(std::span<const Command> commands, uint32_t view_mask);

  bool has_begun() const { return has_begun_; }
  bool is_done() const { return left_ == 0; }
  // Replaces `pieces` with those of the next job.
  void take(std::vector<Piece>& pieces);

 private:
  void find_primitives();
  bool next_strip();
  bool next_instance();
  bool next_view();
  bool next_range();
  bool next_command();

  std::span<const Command> commands_;
  uint32_t view_mask_;
  const Draw* draw_ = nullptr;  // Null for a clear.
  uint32_t cost_ = least_cost;  // Of each of its primitives.
  bool has_begun_ = false;
  Piece next_;
  uint32_t left_ = 0;  // Primitives of the strip.
  // What is still to come at each level.
  uint64_t next_strip_start_ = UINT64_MAX;
  uint32_t instances_left_ = 0;
  uint32_t views_left_ = 0;
  uint32_t ranges_begun_ = 0;
  uint32_t range_count_ = 0;
};

}  // namespace scoria::engine
