// Makes a binary runnable, and calls it.
#pragma once

#include <memory>

#include "codegen/binary.h"
#include "codegen/executable.h"

namespace scoria::cpu {

std::unique_ptr<codegen::Executable> load(const codegen::Binary& binary);

}  // namespace scoria::cpu
