// Shaders on the disk: SPIR-V, SPIR-V text or GLSL.
#pragma once

#include <span>
#include <vector>

#include "shader_source/shader_source.h"
#include "tool_support/files.h"

namespace scoria::cli {

// Each file, and the shaders at any depth in each folder, in order of name. Throws Error if a path has none.
std::vector<Path> find_shaders(std::span<const Path> paths);

// Puts together the files whose names differ only in the extension of a graphics stage, as "sky.vert.spv" and
// "sky.frag.spv" do.
std::vector<std::vector<Path>> group_by_name(std::span<const Path> paths);

// GLSL keeps its line numbers.
shader_source::Spirv load_shader(const Path& path);

}  // namespace scoria::cli
