// /tmp/perf-PID.map, where Linux's perf looks for the names of generated code.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace scoria::cpu {

// Any thread may call it. A failure is printed. In a set-user-id program it does nothing.
void add_to_perf_map(std::span<const std::byte> code, std::string_view name);

}  // namespace scoria::cpu
