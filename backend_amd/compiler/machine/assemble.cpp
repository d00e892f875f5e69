// Encodes the instructions and resolves branches. One that is too far for its 16 bits goes by way of others.
#include <algorithm>

#include "backend_amd/compiler/machine/passes.h"
#include "backend_amd/isa/encoding.h"

namespace scoria::amd {
namespace {

// Dwords between the places where far branches stop over. It leaves room for the stops themselves.
constexpr uint32_t stop_spacing = 16384;

struct Layout {
  std::vector<uint32_t> starts;  // Of each instruction, in dwords.
  std::vector<uint32_t> labels;
};

// Returns whether every branch reaches.
bool try_to_assemble(const MachineProgram& program, Assembly& assembly, Layout& layout) {
  assembly = {};
  layout = {{}, std::vector<uint32_t>(program.label_count)};
  for (const Inst& inst : program.insts) {
    const auto start = static_cast<uint32_t>(assembly.code.size());
    layout.starts.push_back(start);
    if (!inst.is_real()) {
      layout.labels[inst.label] = start;
      continue;
    }
    if (assembly.locations.empty() || assembly.locations.back().second != inst.location) {
      assembly.locations.emplace_back(4 * start, inst.location);
    }
    encode(inst, program.parameters.wave_size, assembly.code);
    ++assembly.instructions;
  }
  for (size_t i = 0; i < program.insts.size(); ++i) {
    if (!program.insts[i].has(trait::branches)) continue;
    const int64_t distance = int64_t{layout.labels[program.insts[i].label]} - layout.starts[i] - 1;
    if (distance != static_cast<int16_t>(distance)) return false;
    assembly.code[layout.starts[i]] |= static_cast<uint16_t>(distance);
  }
  return true;
}

Inst flow(Inst::Kind kind, Label label) {
  Inst inst = make_inst(kind == Inst::Kind::real ? Opcode::s_branch : Opcode::s_nop);
  inst.kind = kind;
  inst.label = label;
  return inst;
}

// Cuts the code into stretches. A branch out of its stretch goes to a stop at the stretch's edge, and on from there.
void add_stops(MachineProgram& program, const Layout& layout) {
  struct Stop {
    Label target = 0;
    Label own = 0;
    Label next = 0;
  };
  std::vector<std::vector<Stop>> stops(layout.starts.back() / stop_spacing + 1);  // At the start of each stretch.
  for (size_t i = 0; i < program.insts.size(); ++i) {
    Inst& branch = program.insts[i];
    if (!branch.has(trait::branches)) continue;
    const Label target = branch.label;
    const uint32_t from = layout.starts[i] / stop_spacing;
    for (uint32_t at = layout.labels[target] / stop_spacing; at != from; at = at < from ? at + 1 : at - 1) {
      std::vector<Stop>& edge = stops[at < from ? at + 1 : at];
      auto stop = std::ranges::find(edge, target, &Stop::target);
      if (stop == edge.end()) stop = edge.insert(stop, {target, program.new_label(), branch.label});
      branch.label = stop->own;
    }
  }

  const std::vector<Inst> insts = std::exchange(program.insts, {});
  for (size_t i = 0; i < insts.size(); ++i) {
    if (const std::vector<Stop> edge = std::exchange(stops[layout.starts[i] / stop_spacing], {}); !edge.empty()) {
      const Label past = program.new_label();
      program.insts.push_back(flow(Inst::Kind::real, past));
      for (const Stop& stop : edge) {
        program.insts.push_back(flow(Inst::Kind::label, stop.own));
        program.insts.push_back(flow(Inst::Kind::real, stop.next));
      }
      program.insts.push_back(flow(Inst::Kind::label, past));
    }
    program.insts.push_back(insts[i]);
  }
}

}  // namespace

Assembly assemble(MachineProgram& program) {
  Assembly assembly;
  Layout layout;
  while (!try_to_assemble(program, assembly, layout)) add_stops(program, layout);
  return assembly;
}

}  // namespace scoria::amd
