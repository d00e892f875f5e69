// Runs workgroups one at a time, and their subgroups in turn from barrier to barrier.
#include "ir/interpreter/interpreter.h"

#include "ir/interpreter/subgroup.h"
#include "support/error.h"
#include "support/float_state.h"

namespace scoria::ir {
namespace {

using interpreter::Subgroup;

void run_workgroup(std::vector<Subgroup>& subgroups) {
  for (Subgroup& subgroup : subgroups) subgroup.start();
  const Instr* barrier = nullptr;
  do {
    barrier = nullptr;
    for (Subgroup& subgroup : subgroups) {
      const Instr* reached = subgroup.run_to_barrier();
      if (!reached) continue;
      if (barrier && barrier != reached) fail(ErrorKind::invalid_input, "subgroups wait at different barriers");
      barrier = reached;
    }
  } while (barrier);
}

}  // namespace

void interpret(const Shader& shader, const Dispatch& dispatch) {
  const uint32_t subgroup_size = shader.info.subgroup_size;
  if (subgroup_size == 0 || subgroup_size > interpreter::max_lanes) {
    fail(ErrorKind::unsupported, "the interpreter has no subgroups of {} invocations", subgroup_size);
  }
  const DefaultFloatState float_state;
  interpreter::Workgroup workgroup{shader, dispatch};
  interpreter::Memory memory(workgroup);
  const interpreter::Registers registers(shader);
  std::vector<Subgroup> subgroups;
  for (uint32_t first = 0; first < shader.info.workgroup_invocations(); first += subgroup_size) {
    subgroups.emplace_back(workgroup, memory, registers, first);
  }

  const auto& [width, height, depth] = dispatch.num_workgroups;
  for (uint32_t z = 0; z < depth; ++z) {
    for (uint32_t y = 0; y < height; ++y) {
      for (uint32_t x = 0; x < width; ++x) {
        workgroup.id = {x, y, z};
        memory.start_workgroup();
        run_workgroup(subgroups);
      }
    }
  }
}

}  // namespace scoria::ir
