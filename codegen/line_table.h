// From the places in the code where the source location changes, to a Binary's line table.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "codegen/binary.h"
#include "ir/ir.h"

namespace scoria::codegen {

inline std::vector<LineEntry> line_table(const ir::Shader& shader,
                                         std::span<const std::pair<uint32_t, ir::LocationId>> locations) {
  std::vector<LineEntry> lines;
  for (const auto& [offset, id] : locations) {
    const ir::SourceLocation& location = shader.locations[static_cast<size_t>(id)];
    if (!lines.empty() && lines.back().file == location.file && lines.back().line == location.line) continue;
    lines.push_back({offset, location.file, location.line});
  }
  return lines;
}

}  // namespace scoria::codegen
