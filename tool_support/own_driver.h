// Finds the Scoria that came with the running program, in a build folder or under any prefix.
#pragma once

#include <array>

#include "tool_support/files.h"

namespace scoria {

// The variables that point the Vulkan loader at a manifest. Loaders before 1.3.207 know only the second.
inline constexpr std::array manifest_variables = {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"};

// Empty if there is none.
Path find_own_manifest();

// Makes that driver the only one of this process and of those that it starts.
void use_driver(const Path& manifest);

// Does so for our own, and returns its manifest. Throws Error if there is none.
Path use_own_driver();

}  // namespace scoria
