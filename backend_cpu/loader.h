// Makes a binary runnable, and calls it.
#pragma once

#include <memory>

#include "codegen/backend.h"

namespace scoria::cpu {

std::unique_ptr<codegen::Executable> load(const codegen::Binary& binary, const codegen::LoadOptions& options);

}  // namespace scoria::cpu
