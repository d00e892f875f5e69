// How the front end refuses a module. These give the cause alone: spirv_to_ir adds the word offset.
#pragma once

#include <cstdint>

#include "support/error.h"

namespace scoria::spirv {

// Limits beyond those of ir/limits.h.
namespace limits {
inline constexpr uint32_t id_bound = 4'194'303;         // SPIR-V's own universal limit.
inline constexpr uint32_t composite_scalars = 1 << 18;  // In one value. Memory may hold larger objects.
inline constexpr uint32_t scalars_handled = 1 << 23;    // In all. It bounds the work that makes no instruction.
}  // namespace limits

template <typename... Args>
[[noreturn]] void invalid(fmt::format_string<Args...> format, Args&&... args) {
  throw_error(ErrorKind::invalid_input, format, fmt::make_format_args(args...));
}

template <typename... Args>
[[noreturn]] void unsupported(fmt::format_string<Args...> format, Args&&... args) {
  throw_error(ErrorKind::unsupported, format, fmt::make_format_args(args...));
}

inline void check_limit(uint64_t amount, uint64_t limit, const char* what) {
  if (amount > limit) fail(ErrorKind::over_limit, "{} is {}, over the limit of {}", what, amount, limit);
}

}  // namespace scoria::spirv
