// The order of the passes between the front end and a back end.
#pragma once

#include "ir/passes/lowering_options.h"
#include "ir/passes/pass_runner.h"
#include "pipeline/key.h"

namespace scoria::pipeline {

// Leaves one function, with no variables, no pointers and only the operations that the target has.
void lower_shader(ir::Shader& shader, const Key& key, const ir::LoweringOptions& target, ir::PassRunner& runner);

}  // namespace scoria::pipeline
