// VkQueue: turns submissions into the engine's batches.
#pragma once

#include "engine/queue.h"
#include "icd/api/object.h"
#include "pipeline/routine.h"

namespace scoria::icd {

class Queue : public Object {
 public:
  Queue(const Device& device, const engine::ThreadOptions& threads)
      : device_(device), engine_(threads, pipeline::compile_routine, engine::time_limit_from_environment()) {}

  const Device& device() const { return device_; }
  engine::Queue& engine() { return engine_; }

 private:
  const Device& device_;
  engine::Queue engine_;
};

}  // namespace scoria::icd
