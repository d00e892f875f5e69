// From ids to IR values that are in scope at the builder's cursor.
//
// SPIR-V lets a value be used wherever its definition dominates, and the IR only inside the block that defines it.
// A value that is needed outside is carried there in a private variable, which a later pass turns into phis.
#pragma once

#include "spirv_to_ir/context.h"

namespace scoria::spirv {

const Type& type_of(Context& context, Id id);
Scalars value_of(Context& context, Id id);
Scalars value_of(Context& context, Id id, const Type& expected);
// Without bringing them into scope, for a user of only a few.
Scalars defined_scalars(Context& context, Id id);
ir::Value in_scope(Context& context, ir::Value value);
Scalars in_scope(Context& context, Scalars scalars);

// Zero-extended. Specialisation constants and operations on them are constants too.
uint64_t integer_constant(Context& context, Id id);

// Room for a value of this type, which must be data and within the limit.
std::span<ir::Value> allocate_value(Context& context, const Type& type);
Scalars null_value(Context& context, const Type& type);

}  // namespace scoria::spirv
