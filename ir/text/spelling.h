// What the printer and the parser agree on: the words for opcodes and enumerations, and the forms left unsaid.
#pragma once

#include <span>
#include <string_view>

#include "ir/ir.h"

namespace scoria::ir::text {

// Indexed by the enumeration's value.
using Words = std::span<const std::string_view>;

Words op_words();
Words stage_words();
// Empty for an immediate that is a number, a variable or a function.
Words immediate_words(Imm kind);
std::string_view immediate_name(Imm kind);

// The width of a literal operand that states none.
unsigned implied_bits(const Instr& instr, size_t index);

// Whether a character may stand in a word, or in a name without quotes.
bool is_word_character(char c);

// Calls `field(name, member, words...)` for each setting on a `shader` line. Either may be const.
template <typename Info, typename Field>
void for_each_setting(Info& settings, Field&& field) {
  field("stage", settings.stage, stage_words());
  field("workgroup_size", settings.workgroup_size);
  field("subgroup_size", settings.subgroup_size);
  field("preserve_special_floats", settings.preserve_special_floats);
  field("shared_size", settings.shared_size);
  field("private_size", settings.private_size);
  field("uses_barrier", settings.uses_barrier);
  field("uses_subgroup_operations", settings.uses_subgroup_operations);
}

// The same for a `variable` line.
template <typename Var, typename Field>
void for_each_property(Var& variable, Field&& field) {
  field("size", variable.size);
  field("alignment", variable.alignment);
  field("aliased", variable.aliased);
  field("scalar_bits", variable.scalar_bits);
  field("system_value", variable.system_value, immediate_words(Imm::system_value));
  field("location", variable.location);
  field("invariant", variable.invariant);
}

}  // namespace scoria::ir::text
