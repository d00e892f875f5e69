// Follows ANV's commands as the GPU would, and gives a draw's shaders in the form that the Intel device loads.
//
// All that the device is told of a shader comes from those commands. ANV's draw must have the resources of resources.h,
// with its constants marked, and each vertex attribute at 16 times its location in buffer 0.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "backend_intel/abi.h"
#include "i915_mock/i915_mock.h"

namespace scoria::anv_test {

// Word N of the push constants, and of the uniform buffer, holds this plus N.
inline constexpr uint32_t push_mark = 0xa0000000, uniform_mark = 0xb0000000;

struct Kernel {
  std::vector<uint64_t> code;
  intel::Parameters parameters;
  uint32_t first_constant_register = 0;  // Where ANV expects the fixed payload to end.
  bool runs_per_sample = false;
};

struct Draw {
  Kernel vertex;
  std::vector<Kernel> pixel;  // In 8 and 16 lanes, as far as ANV has compiled them.
};

class CommandStream {
 public:
  // Throws Error.
  void follow(const i915_mock::Submission& submission);

  std::array<uint64_t, 2> buffer_addresses = {};  // By binding.
  std::optional<Draw> last_draw;

 private:
  struct ConstantBuffer {
    uint64_t address = 0;
    uint32_t registers = 0;
  };
  struct Command;

  template <typename T>
  T read(uint64_t address) const;
  void take(const Command& command);
  Command last(uint16_t opcode) const;
  Kernel kernel_at(uint64_t offset, intel::Parameters parameters) const;
  void add_constants(intel::Parameters& parameters) const;
  uint32_t surface_handle(intel::HardwareStage stage, uint32_t index) const;
  std::vector<uint32_t> attribute_slots() const;
  Kernel vertex_kernel() const;
  std::vector<Kernel> pixel_kernels() const;

  const i915_mock::Submission* submission_ = nullptr;
  std::map<uint16_t, std::vector<uint32_t>> state_;  // The last command with each opcode.
  std::map<intel::HardwareStage, std::vector<ConstantBuffer>> constants_;
};

}  // namespace scoria::anv_test
