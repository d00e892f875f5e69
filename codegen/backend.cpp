#include "codegen/backend.h"

#include <utility>

namespace scoria::codegen {

std::string_view describe_statistic(std::string_view name) {
  static constexpr std::pair<std::string_view, std::string_view> descriptions[] = {
      {"instructions", "Machine instructions, before those with slow paths are expanded"},
      {"code_bytes", "Bytes of code and constants"},
      {"execution_width", "Invocations that run side by side"},
      {"spills", "Stores of a register to its spill slot"},
      {"reloads", "Reads of a spill slot"},
      {"shared_bytes", "Bytes of shared memory for each workgroup"},
      {"private_bytes", "Bytes of private memory for each invocation"},
      {"vgprs", "Vector registers of each invocation"},
      {"sgprs", "Scalar registers of each wave"},
      {"registers", "General registers of each thread"},
      {"sends", "Instructions that send a message to a shared function"},
      {"syncs", "Instructions that only wait for others"},
      {"scratch_bytes", "Bytes of scratch memory for each invocation: its private memory and spills"},
      {"waves_per_simd", "Waves that fit in one SIMD unit at a time, by their registers and shared memory"},
  };
  for (const auto& [known, description] : descriptions) {
    if (known == name) return description;
  }
  return {};
}

}  // namespace scoria::codegen
