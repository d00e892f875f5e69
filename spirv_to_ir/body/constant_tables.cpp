#include "spirv_to_ir/body/constant_tables.h"

namespace scoria::spirv {
namespace {

using enum spv::Op;

// The function is not yet translated, so the only arrays with a definition are constants and parameters.
bool is_constant_array(Context& context, Id id) {
  const Object* object = context.ids.find<Object>(id);
  return object && object->type->kind == Kind::array && context.ids[id].function == 0;
}

std::unordered_map<Id, Id> find_candidates(Context& context, uint32_t offset) {
  std::unordered_map<Id, Id> candidates;
  for (Instruction in = context.binary.read(offset); in.opcode != OpFunctionEnd; in = context.binary.read(in.end)) {
    if (in.opcode == OpStore && is_constant_array(context, in[1])) candidates.emplace(in[0], in[1]);
    if (in.opcode == OpVariable && in.size() > 3 && is_constant_array(context, in[3])) candidates.emplace(in[1], in[3]);
  }
  return candidates;
}

bool may_write(Context& context, const Instruction& in, const std::unordered_map<Id, Id>& tables) {
  switch (in.opcode) {
    case OpStore: {
      const auto table = tables.find(in[0]);
      return table == tables.end() || table->second != in[1];
    }
    case OpExtInst: return context.ids.get<InstructionSet>(in[2]).family == InstructionSet::Family::glsl;
    case OpCopyMemory:
    case OpCopyObject:
    case OpFunctionCall:
    case OpPtrAccessChain: return true;
    default: return false;  // Nothing else takes a pointer to Function storage, but to read through it.
  }
}

}  // namespace

std::unordered_map<Id, Id> find_constant_tables(Context& context, uint32_t offset) {
  std::unordered_map<Id, Id> tables = find_candidates(context, offset);
  if (tables.empty()) return tables;

  std::unordered_map<Id, Id> variable_of;  // For each pointer into a candidate.
  for (const auto& [variable, constant] : tables) variable_of.emplace(variable, variable);
  for (Instruction in = context.binary.read(offset); in.opcode != OpFunctionEnd; in = context.binary.read(in.end)) {
    if (in.opcode == OpAccessChain || in.opcode == OpInBoundsAccessChain) {
      tables.erase(in[1]);
      if (const auto base = variable_of.find(in[2]); base != variable_of.end()) variable_of[in[1]] = base->second;
    } else if (may_write(context, in, tables)) {
      for (const Id operand : in.operands) {
        if (const auto pointer = variable_of.find(operand); pointer != variable_of.end()) tables.erase(pointer->second);
      }
    }
  }
  return tables;
}

}  // namespace scoria::spirv
