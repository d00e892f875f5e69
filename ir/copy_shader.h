// Copies a whole shader, so that one result of the early passes can be taken further in several ways.
#pragma once

#include <memory>

#include "ir/ir.h"

namespace scoria::ir {

// Takes an inlined shader, and only reads it, so threads may share it. The copy holds no removed instruction, and its
// ids and its lists of uses follow the program's order, whatever the original's history.
std::unique_ptr<Shader> copy_shader(const Shader& original);

}  // namespace scoria::ir
