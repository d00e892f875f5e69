#include "backend_amd/emulator/flow.h"

#include <map>

#include "backend_amd/isa/encoding.h"
#include "backend_amd/isa/printer.h"

namespace scoria::amd::emulator {

Flow::Flow(std::span<const uint32_t> words, ProgramInfo program_info)
    : code(words.begin(), words.end()), info(std::move(program_info)) {
  struct Found {
    Located located;
    uint32_t end = 0;
    std::vector<uint32_t> targets;  // As Block::next, if it ends a block.
  };
  std::map<uint32_t, Found> found;
  std::vector<uint32_t> starts;
  std::map<uint32_t, uint32_t> block_at;
  const auto start_block = [&](uint32_t offset) {
    if (block_at.emplace(offset, starts.size()).second) starts.push_back(offset);
  };
  const auto ends_block = [](const Found& at) {
    return !at.located.is_known || !at.targets.empty() || at.located.instruction.opcode == Opcode::s_endpgm;
  };

  start_block(info.entry);
  for (size_t i = 0; i < starts.size(); ++i) {
    for (uint32_t offset = starts[i]; !found.contains(offset);) {
      const auto decoded = decode(std::span(code).subspan(std::min<size_t>(offset / 4, code.size())), info.wave_size);
      Found& at = found[offset];
      at.located = {decoded ? decoded->instruction : Instruction(), offset, decoded.has_value()};
      at.end = offset += decoded ? 4 * decoded->dwords : 0;
      const Instruction& in = at.located.instruction;
      const uint32_t target = at.end + 4 * static_cast<int16_t>(in.immediate);
      if (amd::info(in.opcode).has(trait::branches))
        at.targets = {in.opcode == Opcode::s_branch ? target : at.end, target};
      if (in.opcode == Opcode::s_barrier) at.targets = {at.end};
      loads_parameters |= in.opcode == Opcode::lds_param_load;
      for (const uint32_t next : at.targets) start_block(next);
      if (ends_block(at)) break;
    }
  }

  for (const uint32_t start : starts) {
    Block& block = blocks.emplace_back();
    for (const Found* at = &found.at(start);; at = &found.at(at->end)) {
      block.instructions.push_back(at->located);
      for (size_t edge = 0; edge < at->targets.size(); ++edge) block.next[edge] = block_at.at(at->targets[edge]);
      if (ends_block(*at)) break;
      if (const auto next = block_at.find(at->end); next != block_at.end()) {
        block.next[0] = next->second;
        break;
      }
    }
  }
}

std::string Flow::text_of(const Located& at) const {
  if (at.is_known) return to_string(at.instruction, info.wave_size);
  return at.offset / 4 < code.size() ? fmt::format(".long {:#010x}", code[at.offset / 4]) : "past the end";
}

void Flow::report(Rule rule, const Located& at, std::string_view problem) const {
  throw Fault(rule, at.offset, fmt::format("{} at offset {:#x}, {}: {}", info.name, at.offset, text_of(at), problem));
}

}  // namespace scoria::amd::emulator
