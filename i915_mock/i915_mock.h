// Stands in for Linux's i915 driver with one Tiger Lake GPU, so that ANV compiles and records with no hardware.
//
// In a process that links or preloads it, libdrm lists this device alone, and its node is a file in memory. No real
// device is opened. Submitted work finishes at once, and does nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace scoria::i915_mock {

struct BufferObject {
  uint64_t address = 0;  // The GPU's, in 48 bits.
  std::span<const std::byte> bytes;
};

struct Submission {
  uint64_t first_command = 0;
  std::vector<BufferObject> objects;
};

// It is called within each submission. An empty function stops that.
[[gnu::visibility("default")]] void watch_submissions(std::function<void(const Submission&)> watcher);

}  // namespace scoria::i915_mock
