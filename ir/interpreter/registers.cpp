#include "ir/interpreter/registers.h"

#include "ir/walk.h"

namespace scoria::ir::interpreter {
namespace {

constexpr uint32_t unplaced = UINT32_MAX;

}  // namespace

Registers::Registers(const Shader& shader) : lanes_(shader.info.subgroup_size), starts_(shader.id_count(), unplaced) {
  for (const Function& function : shader.functions) {
    if (function.removed) continue;
    // Phis and parameters are in no block's list.
    for (Value parameter : function.impl.parameters) add(*parameter);
    for_each_instr(function.impl.body, [&](const Instr& instr) {
      add(instr);
      for (const Use& use : instr.operands) add(*use.def());
      if (const Construct* construct = instr.as_construct()) {
        for (Value phi : construct->phis) add(*phi);
        for (Value phi : construct->header_phis) add(*phi);
      }
    });
  }
}

void Registers::add(const Instr& value) {
  if (starts_[value.id] != unplaced) return;
  starts_[value.id] = words_.size();
  words_.resize(words_.size() + value.components * lanes_, value.is_constant() ? value.literal() : 0);
}

}  // namespace scoria::ir::interpreter
