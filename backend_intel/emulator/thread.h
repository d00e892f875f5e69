// The state of a running thread, and of its group.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "backend_intel/emulator/environment.h"
#include "backend_intel/emulator/scoreboard.h"

namespace scoria::intel {

// All registers lie in one array. These are the byte offsets of those after the general ones, in the order of
// architecture_registers.
namespace place {
inline constexpr unsigned a0 = register_count * register_bytes;
inline constexpr unsigned acc0 = a0 + register_bytes;  // acc1 follows.
inline constexpr unsigned f0 = acc0 + 2 * register_bytes;
inline constexpr unsigned f1 = f0 + register_bytes;
inline constexpr unsigned ce = f1 + register_bytes;
inline constexpr unsigned sr0 = ce + register_bytes;
inline constexpr unsigned cr0 = sr0 + register_bytes;
inline constexpr unsigned null = cr0 + register_bytes;
inline constexpr unsigned end = null + register_bytes;
}  // namespace place

struct Thread {
  enum class State : uint8_t { running, at_barrier, ended };

  std::array<uint32_t, place::end / 4> dwords{};
  // An accumulator keeps 64 bits of an integer dword. Only mach reads the upper half.
  std::array<int32_t, 16> accumulator_high{};

  unsigned index = 0;
  State state = State::running;
  uint32_t next = 0;  // A step.
  // Channels that are neither were never dispatched.
  uint32_t enabled = 0;
  uint32_t waiting = 0;
  std::array<uint32_t, max_lanes> waits_at{};

  uint32_t barrier_id = 0;
  uint64_t barrier_signals = 0;
  uint64_t barrier_waits = 0;
  Scoreboard scoreboard;

  uint8_t* bytes() { return reinterpret_cast<uint8_t*>(dwords.data()); }
  template <typename T>
  T get(unsigned offset) const {
    T value;
    std::memcpy(&value, reinterpret_cast<const uint8_t*>(dwords.data()) + offset, sizeof value);
    return value;
  }
  template <typename T>
  void set(unsigned offset, T value) {
    std::memcpy(bytes() + offset, &value, sizeof value);
  }
};

inline constexpr uint32_t barrier_id_bits = 0x7f000000;

struct GroupState {
  const Environment* environment = nullptr;
  std::vector<uint8_t> shared_memory;
  Allocation last_allocation;
  std::vector<uint32_t> payload;  // Of the message being sent.
};

}  // namespace scoria::intel
