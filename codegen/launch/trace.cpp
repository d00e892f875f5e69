#include "codegen/launch/trace.h"

#include <fmt/core.h>

#include <cstdio>

#include "support/debug.h"

namespace scoria::codegen {

std::string shader_name(std::string_view stage, const Binary& binary) {
  return fmt::format("the {} shader{}{}", stage, binary.source_name.empty() ? "" : " ", binary.source_name);
}

std::function<void(std::string_view)> TraceOnce::claim(std::string_view shader) {
  if (!debug_enabled(DebugFlag::wave) || was_claimed_.exchange(true)) return nullptr;
  std::fputs(fmt::format("scoria: a wave of {}\n", shader).c_str(), stderr);
  return [](std::string_view line) { std::fputs(fmt::format("{}\n", line).c_str(), stderr); };
}

}  // namespace scoria::codegen
