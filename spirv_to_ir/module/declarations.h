// The first pass: everything outside functions, and where each function is.
#pragma once

#include "spirv_to_ir/module/entry_point.h"

namespace scoria::spirv {

EntryPointDeclarations read_declarations(Context& context);

}  // namespace scoria::spirv
