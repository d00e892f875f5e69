#include "codegen/host_processor.h"

#include <utility>

namespace scoria::codegen {

std::optional<std::string> why_host_cannot_run() {
  __builtin_cpu_init();

  const std::pair<const char*, bool> features[] = {
      {"AVX2", __builtin_cpu_supports("avx2")}, {"FMA", __builtin_cpu_supports("fma")},
      {"BMI1", __builtin_cpu_supports("bmi")},  {"BMI2", __builtin_cpu_supports("bmi2")},
#ifndef __clang__  // Clang 14 cannot ask about it.
      {"F16C", __builtin_cpu_supports("f16c")},
#endif
  };
  std::string missing;
  for (const auto& [name, present] : features) {
    if (!present) missing.append(missing.empty() ? "" : ", ").append(name);
  }
  if (missing.empty()) return std::nullopt;
  return "the processor lacks " + missing;
}

}  // namespace scoria::codegen
