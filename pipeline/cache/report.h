// SCORIA_CACHE_REPORT=FILE: the driver appends a line for each pipeline, that says whether it hit, and if not why.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "pipeline/cache/compare.h"

namespace scoria::pipeline::cache {

inline constexpr const char* report_variable = "SCORIA_CACHE_REPORT";

enum class OutcomeKind : uint8_t {
  hit,         // In the application's cache.
  disk_hit,    // In SCORIA_CACHE.
  no_cache,    // The application passed none, and SCORIA_CACHE is off.
  rejected,    // The data, the entry or the folder could not be used: see `cause`.
  differs,     // From the nearest entry.
  new_shader,  // No entry is near. The cache may be empty.
};

// The enumerator's name.
std::string_view to_string(OutcomeKind kind);

struct Outcome {
  OutcomeKind kind = OutcomeKind::no_cache;
  Hash128 id;
  std::string source_name;  // Empty if the shader has none.
  std::string entry_point;
  std::string cause;      // For `rejected`.
  Hash128 nearest;        // For `differs`: that entry's id,
  Difference difference;  // and what changed from it to this pipeline.

  bool is_hit() const { return kind == OutcomeKind::hit || kind == OutcomeKind::disk_hit; }
  bool operator==(const Outcome&) const = default;
};

// Makes the file if need be. The line is appended in one write, so threads and processes do not mix theirs. Throws
// std::system_error.
void append_outcome(const std::string& path, const Outcome& outcome);

// Takes one line, without its end. Throws Error if append_outcome did not write it.
Outcome parse_outcome(std::string_view line);

}  // namespace scoria::pipeline::cache
