// The exception that Scoria's libraries throw. The API layer turns it into a VkResult and a debug message.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace scoria {

enum class ErrorKind : uint8_t {
  invalid_input,  // It breaks the rules of SPIR-V, Vulkan or one of our formats.
  unsupported,    // It is valid, but needs something that Scoria lacks.
  over_limit,     // It is past a documented limit.
  internal,       // One of our own invariants does not hold.
};

class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

[[noreturn]] void throw_error(ErrorKind kind, fmt::string_view format, fmt::format_args args);

template <typename... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
  throw_error(kind, format, fmt::make_format_args(args...));
}

// Whether this build rechecks the compiler's work: the IR after each pass, and each register allocation.
#ifdef NDEBUG
inline constexpr bool checked_build = false;
#else
inline constexpr bool checked_build = true;
#endif

}  // namespace scoria
