// VkFence: a counter that the queue raises to 1 and the host resets.
#pragma once

#include "engine/counter.h"
#include "icd/api/object.h"

namespace scoria::icd {

class Fence : public Object {
 public:
  explicit Fence(const VkFenceCreateInfo& info) : counter_(info.flags & VK_FENCE_CREATE_SIGNALED_BIT ? 1 : 0) {}

  engine::Point signaled() { return {&counter_, 1}; }
  void reset() { counter_ = 0; }

 private:
  engine::Counter counter_;
};

}  // namespace scoria::icd
