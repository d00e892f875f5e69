// The one place that names every back end.
#pragma once

#include <span>
#include <string_view>

#include "codegen/backend.h"

namespace scoria::pipeline {

std::span<const codegen::Backend* const> backends();
// Throws Error if there is none of that name.
const codegen::Backend& find_backend(std::string_view name);

}  // namespace scoria::pipeline
