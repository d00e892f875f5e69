// VkSemaphore. A timeline semaphore is a counter. A binary one needs no state unless it is shared with another device,
// since its signal must be submitted before its wait, and the one queue runs in order.
#pragma once

#include <memory>

#include "engine/queue.h"
#include "icd/api/object.h"
#include "icd/memory/shared_pages.h"

namespace scoria::icd {

class Semaphore : public Object {
 public:
  explicit Semaphore(const VkSemaphoreCreateInfo& info);

  bool is_timeline() const { return is_timeline_; }
  // For a timeline.
  engine::Point point(uint64_t value);

  // These are for a batch that is about to be submitted. A binary semaphore ignores the value.
  void add_wait(engine::Batch& batch, uint64_t value = 0);
  void add_signal(engine::Batch& batch, uint64_t value = 0);

  void import(int descriptor, bool temporarily);
  // Throws Error unless it was made for export, or imported.
  int new_descriptor() const;

 private:
  const std::shared_ptr<SharedPages>& shared() const { return temporary_ ? temporary_ : permanent_; }

  bool is_timeline_ = false;
  engine::Counter counter_ = 0;
  std::shared_ptr<SharedPages> permanent_;
  std::shared_ptr<SharedPages> temporary_;  // Until the next wait.
};

}  // namespace scoria::icd
