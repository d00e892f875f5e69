// Completes a back end's Binary with what the shader says of itself.
#pragma once

#include <span>
#include <utility>

#include "codegen/binary.h"
#include "ir/ir.h"

namespace scoria::codegen {

// `locations` are the offsets in the code at which the source location changes.
inline Binary package(const ir::Shader& shader, std::span<const std::pair<uint32_t, ir::LocationId>> locations,
                      Binary binary) {
  binary.workgroup_size = shader.info.workgroup_size;
  binary.source_name = shader.source_name;
  binary.files = shader.files;
  std::vector<LineEntry>& lines = binary.lines;
  for (const auto& [offset, id] : locations) {
    const ir::SourceLocation& location = shader.locations[static_cast<size_t>(id)];
    if (!lines.empty() && lines.back().file == location.file && lines.back().line == location.line) continue;
    lines.push_back({offset, location.file, location.line});
  }
  return binary;
}

}  // namespace scoria::codegen
