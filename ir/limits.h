// The largest shaders that the compiler takes. Anything past one of these is refused with ErrorKind::over_limit.
#pragma once

#include <cstdint>

namespace scoria::ir::limits {

inline constexpr uint32_t module_bytes = 64 << 20;
// Constructs inside one another, after inlining. It bounds recursion, so that compiling fits a small thread's stack.
inline constexpr uint32_t nesting_depth = 256;
// Scalar instructions after inlining.
inline constexpr uint32_t instructions = 1 << 20;
inline constexpr uint32_t private_bytes = 1 << 20;  // For each invocation.
inline constexpr uint32_t shared_bytes = 64 << 10;
inline constexpr uint32_t workgroup_invocations = 1024;

}  // namespace scoria::ir::limits
