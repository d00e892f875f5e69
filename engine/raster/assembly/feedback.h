// Transform feedback. Jobs only note their primitives. These are given places in order when the round ends, and then
// written by all threads, so the bytes are the same for any number of them.
#pragma once

#include <array>
#include <span>

#include "engine/raster/vertices/vertex_stage.h"

namespace scoria::engine {

// Primitives of one stream, in the bins' memory.
struct Capture {
  const Draw* draw = nullptr;
  uint32_t stream = 0;
  ShadedPrimitives shaded = {};  // Those that do not fit are cut off.
  std::array<std::byte*, ir::max_capture_buffers> destinations = {};
};

// From vkCmdBeginTransformFeedbackEXT to its end.
class Feedback {
 public:
  Feedback(const FeedbackBuffers& buffers, const FeedbackCounters& counters);

  void write(std::span<Capture> captures, Tallies& tallies, WorkerPool& workers);
  void save(const FeedbackCounters& counters) const;

 private:
  void place(Capture& capture, Tallies& tallies);

  FeedbackBuffers buffers_;
  std::array<uint32_t, ir::max_capture_buffers> offsets_ = {};
};

}  // namespace scoria::engine
