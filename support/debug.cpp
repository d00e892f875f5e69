#include "support/debug.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "support/comma_list.h"

namespace scoria {
namespace {

struct FlagInfo {
  std::string_view name;
  std::string_view help;
};

constexpr FlagInfo flag_table[] = {
#define X(enumerator, name, help) {name, help},
    SCORIA_DEBUG_FLAGS(X)
#undef X
};

DebugSettings read_environment() {
  const char* list = std::getenv("SCORIA_DEBUG");
  DebugSettings settings = parse_debug_settings(list ? list : "");
  std::fputs(settings.message.c_str(), stderr);
  return settings;
}

}  // namespace

DebugSettings parse_debug_settings(std::string_view list) {
  DebugSettings settings;
  bool show_help = false;
  for (const std::string_view name : split_comma_list(list)) {
    if (const auto* flag = std::ranges::find(flag_table, name, &FlagInfo::name); flag != std::end(flag_table)) {
      settings.flags.set(flag - flag_table);
      continue;
    }
    if (name != "help") settings.message += fmt::format("scoria: SCORIA_DEBUG has no flag '{}'\n", name);
    show_help = true;
  }
  if (show_help) {
    settings.message += "SCORIA_DEBUG is a comma list of:\n";
    for (const FlagInfo& flag : flag_table) settings.message += fmt::format("  {:<10} {}\n", flag.name, flag.help);
  }
  return settings;
}

bool debug_enabled(DebugFlag flag) {
  static const DebugSettings settings = read_environment();
  return settings.has(flag);
}

}  // namespace scoria
