// VkSemaphore. A timeline semaphore is a counter, and a binary one needs no state.
#pragma once

#include "engine/counter.h"
#include "icd/api/object.h"

namespace scoria::icd {

class Semaphore : public Object {
 public:
  explicit Semaphore(const VkSemaphoreCreateInfo& info);

  bool is_timeline() const { return is_timeline_; }
  uint64_t value() const { return counter_; }
  engine::Point point(uint64_t value) { return {&counter_, value}; }

 private:
  bool is_timeline_ = false;
  engine::Counter counter_ = 0;
};

}  // namespace scoria::icd
