// Writes compute shaders of any length, to show how compile time grows.
#pragma once

#include <string>

namespace scoria::bench {

// GLSL whose main has this many blocks. Each has the same mix of arithmetic, branches, loops, calls and memory
// accesses, on seeded random operands. It reads floats from binding 0 and writes them to binding 1, and its push
// constant is their number, a power of two.
std::string generate_shader(unsigned blocks);

}  // namespace scoria::bench
