// SCORIA_DEBUG: a comma list of logs and dumps, which go to stderr unless they name a file. None of them changes a
// result.
#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>

namespace scoria {

// X(enumerator, name, help)
#define SCORIA_DEBUG_FLAGS(X)                                          \
  X(errors, "errors", "print why a call failed or a device is absent") \
  X(ir, "ir", "print each shader's final IR")                          \
  X(passes, "passes", "print the IR after each pass that changed it")  \
  X(assembly, "asm", "print each shader's disassembly")                \
  X(time, "time", "print the time that each pass took")                \
  X(perf, "perf", "name the generated code in /tmp/perf-PID.map")      \
  X(wave, "wave", "on an emulated device, trace the first wave of each shader")

enum class DebugFlag : uint8_t {
#define X(enumerator, name, help) enumerator,
  SCORIA_DEBUG_FLAGS(X)
#undef X
      count
};

struct DebugSettings {
  std::bitset<static_cast<size_t>(DebugFlag::count)> flags;
  std::string message;  // For the user: the list of flags, if `help` or an unknown name was given.

  bool has(DebugFlag flag) const { return flags[static_cast<size_t>(flag)]; }
};

DebugSettings parse_debug_settings(std::string_view list);

// Whether SCORIA_DEBUG has the flag. The first call reads the variable, and prints its message.
bool debug_enabled(DebugFlag flag);

}  // namespace scoria
