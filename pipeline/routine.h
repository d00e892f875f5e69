// Compiles fixed-function routines. They run on the host, whatever the device.
#pragma once

#include <memory>

#include "codegen/executable.h"
#include "fixed_function/routine.h"

namespace scoria::pipeline {

std::unique_ptr<codegen::Executable> compile_routine(const fixed_function::RoutineSource& source);

}  // namespace scoria::pipeline
