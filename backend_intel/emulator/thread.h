// The state of a running thread, and of its group.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "backend_intel/emulator/environment.h"

namespace scoria::intel {

// All registers lie in one array. These are the byte offsets of those after the general ones, in the order of
// architecture_registers, and then of the emulator's own.
namespace place {
inline constexpr unsigned a0 = register_count * register_bytes;
inline constexpr unsigned acc0 = a0 + register_bytes;  // acc1 follows.
inline constexpr unsigned f0 = acc0 + 2 * register_bytes;
inline constexpr unsigned f1 = f0 + register_bytes;
inline constexpr unsigned ce = f1 + register_bytes;
inline constexpr unsigned sr0 = ce + register_bytes;
inline constexpr unsigned cr0 = sr0 + register_bytes;
// The rest are rows of 16 dwords.
inline constexpr unsigned row_bytes = 2 * register_bytes;
inline constexpr unsigned zeros = cr0 + register_bytes;
inline constexpr unsigned null = zeros + row_bytes;
inline constexpr unsigned temporaries = null + row_bytes;  // One for each source, and one for the result.
inline constexpr unsigned end = temporaries + 4 * row_bytes;
}  // namespace place

// Where an ALU operand's lanes are.
struct Lanes {
  Type type = Type::ud;  // Never a packed vector.
  bool is_constant = false;
  bool is_packed = false;   // Each lane follows the one before.
  bool is_uniform = false;  // All lanes are the same one.
  // The bits of a constant, or else byte offsets into the thread's registers.
  std::array<uint32_t, max_lanes> values{};
};

// Memory that a data message's addresses are offsets into.
struct Window {
  uint64_t base = 0;
  uint64_t size = 0;  // Of a surface.
  // Below this offset, it is all in one allocation. It is less than 2^31.
  uint32_t checked_bytes = 0;
};

// In cr0.
inline constexpr uint32_t keep_float_denormals = 1U << 7, keep_half_denormals = 1U << 10;

inline constexpr uint32_t barrier_id_bits = 0x7f000000;
inline constexpr unsigned max_payload_registers = 15 + 31;

struct GroupState {
  const Environment* environment = nullptr;
  std::vector<uint8_t> shared_memory;
  unsigned host_float_mode = 0;  // What MXCSR was last set to.

  // What the environment has said since the group began.
  std::array<Allocation, 4> allocations;
  unsigned next_allocation = 0;
  std::array<uint32_t, 16> surface_keys{};  // 0 for none.
  std::array<Window, 16> surfaces;

  // Of the instruction that is running: the payload of a message, and the sources and then the destination that are
  // indirect.
  alignas(32) std::array<uint32_t, max_payload_registers * register_bytes / 4> payload{};
  std::array<Lanes, 3> indirect;
};

struct SendPlan;

struct Thread {
  enum class State : uint8_t { running, at_barrier, ended };
  struct Stop {
    uint32_t step = 0;
    uint32_t channels = 0;
  };

  alignas(64) std::array<uint32_t, place::end / 4> dwords{};
  uint32_t enabled = 0;
  uint32_t next = 0;  // A step.
  State state = State::running;
  unsigned index = 0;
  GroupState* group = nullptr;
  const SendPlan* resolved_send = nullptr;  // Of a send whose descriptors are in a0.

  // Where channels wait, with the nearest last. All are ahead of the thread. The first is beyond all code, and has no
  // channel.
  unsigned nearest_stop = 0;
  std::array<Stop, max_lanes + 1> stops = {Stop{UINT32_MAX, 0}};

  // An accumulator keeps 64 bits of an integer dword. Only mach reads the upper half.
  std::array<int32_t, 16> accumulator_high{};
  uint32_t barrier_id = 0;
  uint64_t barrier_signals = 0;
  uint64_t barrier_waits = 0;

  uint8_t* bytes() { return reinterpret_cast<uint8_t*>(dwords.data()); }
  const uint8_t* bytes() const { return reinterpret_cast<const uint8_t*>(dwords.data()); }
  template <typename T>
  T get(unsigned offset) const {
    T value;
    std::memcpy(&value, bytes() + offset, sizeof value);
    return value;
  }
  template <typename T>
  void set(unsigned offset, T value) {
    std::memcpy(bytes() + offset, &value, sizeof value);
  }

  // Enables the channels that wait at the next step.
  void rejoin() {
    if (stops[nearest_stop].step == next) enabled |= stops[nearest_stop--].channels;
  }

  // Gives the host the rounding mode in cr0, and has it flush denormal floats if cr0 does.
  void apply_float_mode() const;
};

}  // namespace scoria::intel
