// Runs a back end's binary on the interpreter's description of a dispatch, so that the two can be compared.
#pragma once

#include <string_view>

#include "codegen/backend.h"
#include "ir/interpreter/interpreter.h"
#include "tests/random_program/random_program.h"

namespace scoria::random_program {

// For programs that use nothing which the target lacks.
Options options_for(const codegen::TargetInfo& target);

void execute(const codegen::Backend& backend, const codegen::Binary& binary, const ir::Dispatch& dispatch);

// 0 if the binary has none of that name.
uint64_t statistic(const codegen::Binary& binary, std::string_view name);

}  // namespace scoria::random_program
