// Random arithmetic and subgroup operations, with their operands kept to where the result is specified.
#pragma once

#include "tests/random_program/values.h"

namespace scoria::random_program {

// Each offers its results.
void write_arithmetic(Values& values);
void write_subgroup_operation(Values& values);

}  // namespace scoria::random_program
