// Where the scalars of an input or output variable lie. A slot holds four 32-bit words: a narrower scalar is widened to
// one, and a 64-bit scalar takes two.
#pragma once

#include "ir/ir.h"

namespace scoria::ir {

inline constexpr uint32_t words_in_slot = 4;

inline uint32_t words_in_scalar(const Variable& variable) { return variable.scalar_bits == 64 ? 2 : 1; }

// Counted from the start of slot 0.
inline uint64_t first_word_of(const Variable& variable, uint64_t scalar) {
  const uint32_t scalar_words = words_in_scalar(variable);
  const uint64_t row = variable.row_scalars ? scalar / variable.row_scalars : 0;
  const uint32_t row_slots = divide_up(variable.component + variable.row_scalars * scalar_words, words_in_slot);
  return (variable.location + row * row_slots) * words_in_slot + variable.component +
         (scalar - row * variable.row_scalars) * scalar_words;
}

}  // namespace scoria::ir
