// Takes what the last function before the rasterizer has made: counts it, notes it for transform feedback, and bins it.
#pragma once

#include <span>
#include <vector>

#include "engine/raster/assembly/feedback.h"

namespace scoria::engine {

class Routines;

// What one job leaves in the bins' memory. It has several bins if its shaders amplify.
struct JobResult {
  std::span<const Bin> bins;
  std::span<const Capture> captures;
};

// One thread's.
class JobOutput {
 public:
  JobOutput(BinMemory& memory, Tallies& tallies) : memory_(memory), tallies_(tallies) {}

  BinMemory& memory() { return memory_; }

  void begin(const RenderTarget& target, bool captures);
  // At most max_job_primitives at a time.
  void add(const ShadedPrimitives& shaded, const Draw& draw, uint32_t view, uint32_t stream = 0);
  void add(const ClearAttachment& clear, uint32_t view, Routines& routines);
  JobResult finish();

 private:
  void make_room(size_t primitives);

  BinMemory& memory_;
  Tallies& tallies_;
  const RenderTarget* target_ = nullptr;
  bool is_capturing_ = false;
  OpenBin bin_;
  size_t offered_ = 0;  // The primitives that it has been given.
  std::vector<Bin> bins_;
  std::vector<Capture> captures_;
};

}  // namespace scoria::engine
