// Which slot and component an access to an input or output variable reaches, for passes that run before
// lower_io_to_slots. The answers are values, since an index may be dynamic; where none is, they are constants.
#pragma once

#include "ir/builder.h"

namespace scoria::ir {

// Throws Error for a pointer that was selected or loaded.
const Variable& variable_of(const Shader& shader, Value pointer);

SlotMask slots_of(const Variable& variable);

struct VariableWord {
  Value slot = nullptr;
  Value component = nullptr;
};

// The first word of the scalar that is `scalar` places on from the pointer.
VariableWord build_word_at(Builder& b, Value pointer, uint32_t scalar);

// Whether `slot`, which is one of the variable's, is in the mask.
Value build_is_in_mask(Builder& b, const Variable& variable, Value slot, SlotMask mask);

}  // namespace scoria::ir
