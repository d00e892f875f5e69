// A routine before it is compiled.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace scoria::fixed_function {

class Generator;

struct RoutineSource {
  uint32_t lanes = 0;  // 8, 16, 32 or 64.
  std::function<void(Generator&)> generate;
  std::string_view name = {};  // For profiles.
};

}  // namespace scoria::fixed_function
