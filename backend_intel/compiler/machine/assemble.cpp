// Compacts and encodes the instructions, and resolves branches.
#include "backend_intel/compiler/machine/passes.h"
#include "backend_intel/isa/encoding.h"

namespace scoria::intel {

Assembly assemble(std::vector<Placed>& code, uint32_t label_count) {
  std::vector<int32_t> labels(label_count);
  int32_t offset = 0;
  for (Placed& placed : code) {
    if (placed.kind == InstKind::label) {
      labels[placed.label] = offset;
    } else {
      placed.instruction.compacted = can_compact(placed.instruction);
      offset += static_cast<int32_t>(placed.instruction.bytes());
    }
  }

  Assembly assembly;
  assembly.code.reserve(offset / 8);
  RegisterSet named;
  for (Placed& placed : code) {
    if (placed.kind == InstKind::label) continue;
    Instruction& instruction = placed.instruction;
    const OpcodeInfo& opcode = info(instruction.opcode);
    const auto start = static_cast<int32_t>(8 * assembly.code.size());
    if (opcode.is_control_flow()) instruction.jip = labels[placed.label] - start;
    if (opcode.format == Format::branch) instruction.uip = labels[placed.uip] - start;
    if (assembly.locations.empty() || assembly.locations.back().second != placed.location) {
      assembly.locations.emplace_back(start, placed.location);
    }
    assert(broken_constraint(instruction).empty());
    encode(instruction, assembly.code);
    ++assembly.instructions;
    assembly.sends += opcode.format == Format::send;
    named |= placed.reads | placed.writes;
  }
  assembly.registers = named.count();
  return assembly;
}

}  // namespace scoria::intel
