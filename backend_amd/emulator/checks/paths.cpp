#include "backend_amd/emulator/checks/paths.h"

#include <set>

#include "backend_amd/isa/printer.h"

namespace scoria::amd::emulator {
namespace {

void check_register_counts(const Issue& now) {
  for (const RegisterList* list : {&now.reads, &now.writes}) {
    for (const RegisterRange range : *list) {
      const Operand last = Operand{range.first} + (range.count - 1);
      const unsigned declared = range.is_vgpr() ? now.flow.info.vgprs : now.flow.info.sgprs;
      if (last.index() < declared || (!range.is_vgpr() && last.code >= max_sgprs)) continue;
      now.flow.report(Rule::register_count, now.at,
                      fmt::format("{} is beyond the {} {}GPRs that are declared", register_name(last, 1), declared,
                                  range.is_vgpr() ? 'V' : 'S'));
    }
  }
}

}  // namespace

void History::pass_through(const Flow& flow, const Block& block) {
  for (const Located& at : block.instructions) {
    const Instruction& in = at.instruction;
    if (!at.is_known) flow.report(Rule::unknown_encoding, at, "this is no known instruction");
    if (in.opcode == Opcode::s_code_end) flow.report(Rule::unknown_encoding, at, "the wave has left the code");
    const unsigned wave_size = flow.info.wave_size;
    const Issue now{flow, at, in, info(in.opcode), registers_read(in, wave_size), registers_written(in, wave_size)};
    check_register_counts(now);
    waits.issue(now);
    hazards.issue(now);
  }
}

Passed Paths::pass(const Path& from, unsigned edge) const {
  Passed next{&from == &start() ? 0 : flow_.blocks[from.state.block].next[edge], from.state.history};
  next.history.pass_through(flow_, flow_.blocks[next.block]);
  return next;
}

void Paths::explore_all() {
  Path spare;
  std::vector<const Path*> reached = {&follow(start(), 0, spare)};
  std::set<const Path*> seen = {reached[0], &spare};
  for (size_t i = 0; i < reached.size(); ++i) {
    const Opcode last = flow_.blocks[reached[i]->state.block].instructions.back().instruction.opcode;
    const unsigned edges = last == Opcode::s_endpgm ? 0 : info(last).has(trait::branches) ? 2 : 1;
    for (unsigned edge = 0; edge < edges; ++edge) {
      const Path* next = &follow(*reached[i], edge, spare);
      if (seen.insert(next).second) reached.push_back(next);
    }
  }
}

}  // namespace scoria::amd::emulator
