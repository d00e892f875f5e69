// Compacts and encodes the instructions, and resolves branches.
#include <algorithm>

#include "backend_intel/compiler/machine/passes.h"
#include "backend_intel/isa/encoding.h"

namespace scoria::intel {

Assembly assemble(const std::vector<Placed>& code, uint32_t label_count) {
  Assembly assembly;
  assembly.code.reserve(2 * code.size());
  std::vector<int32_t> labels(label_count);
  std::vector<std::pair<const Placed*, int32_t>> branches;
  RegisterSet named;
  for (const Placed& placed : code) {
    const auto start = static_cast<int32_t>(8 * assembly.code.size());
    if (placed.kind == InstKind::label) {
      labels[placed.label] = start;
      continue;
    }
    const OpcodeInfo& opcode = info(placed.instruction.opcode);
    if (opcode.is_control_flow()) branches.emplace_back(&placed, start);
    if (assembly.locations.empty() || assembly.locations.back().second != placed.location) {
      assembly.locations.emplace_back(start, placed.location);
    }
    assert(broken_constraint(placed.instruction).empty());
    encode_shortest(placed.instruction, assembly.code);
    ++assembly.instructions;
    assembly.sends += opcode.format == Format::send;
    assembly.syncs += opcode.opcode == Opcode::sync_nop;
    named |= placed.reads | placed.writes;
  }
  assembly.registers = named.count();

  // A branch is never compacted, so its targets do not change its size.
  std::vector<uint64_t> words;
  for (const auto& [placed, start] : branches) {
    Instruction branch = placed->instruction;
    branch.jip = labels[placed->label] - start;
    if (info(branch.opcode).format == Format::branch) branch.uip = labels[placed->uip] - start;
    words.clear();
    encode(branch, words);
    std::ranges::copy(words, assembly.code.begin() + start / 8);
  }
  return assembly;
}

}  // namespace scoria::intel
