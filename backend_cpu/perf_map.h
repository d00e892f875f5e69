// /tmp/perf-PID.map, where Linux's perf looks for the names of generated code.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace scoria::cpu {

// Any thread may call it. Throws Error if the file cannot be written.
void add_to_perf_map(std::span<const std::byte> code, std::string_view name);

}  // namespace scoria::cpu
