// The CPU back end's steps, in order: from lowered IR to a binary.
#pragma once

#include "codegen/binary.h"
#include "ir/passes/lowering_options.h"
#include "ir/passes/pass_runner.h"

namespace scoria::cpu {

codegen::Binary compile(ir::Shader& shader, const ir::AluOptions& alu, ir::PassRunner& passes);

}  // namespace scoria::cpu
