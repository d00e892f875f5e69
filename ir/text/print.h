// Writes the IR's text form, which docs/ir.md describes. Two shaders that differ only in ids print alike.
#pragma once

#include <string>

#include "ir/ir.h"

namespace scoria::ir {

std::string print_shader(const Shader& shader);

// The line that print_shader gives `instr`, for an error message. It costs as much as printing the whole shader.
std::string print_instr(const Shader& shader, const Instr& instr);

}  // namespace scoria::ir
