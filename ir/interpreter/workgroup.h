// The workgroup that is running, and the system values of its invocations.
#pragma once

#include "ir/interpreter/interpreter.h"

namespace scoria::ir::interpreter {

// What unspecified bits read as.
inline constexpr uint64_t poison = 0xcdcdcdcdcdcdcdcd;

// An invocation is named by its local index.
struct Workgroup {
  const Shader& shader;
  const Dispatch& dispatch;
  std::array<uint32_t, 3> id = {};  // Without the dispatch base.

  // How many invocations of the dispatch come before this one.
  uint64_t ordinal(uint32_t invocation) const;
  uint32_t system_value(SystemValue which, unsigned component, uint32_t invocation) const;
};

}  // namespace scoria::ir::interpreter
