// Reads the IR's text form, which docs/ir.md describes.
#pragma once

#include <memory>
#include <string_view>

#include "ir/ir.h"

namespace scoria::ir {

// Builds exactly what is written: it neither folds nor validates. Throws Error, with the line and the cause.
std::unique_ptr<Shader> parse_shader(std::string_view source);

}  // namespace scoria::ir
