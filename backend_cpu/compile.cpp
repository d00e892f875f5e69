#include "backend_cpu/compile.h"

#include <bit>

#include "backend_cpu/lower/passes.h"
#include "backend_cpu/select/selection.h"
#include "backend_cpu/x86/encoder.h"
#include "codegen/package.h"
#include "codegen/timed_steps.h"
#include "ir/passes/lower/passes.h"
#include "ir/passes/optimize/passes.h"
#include "support/error.h"

namespace scoria::cpu {
namespace {

void lower_to_batches(ir::Shader& shader, const BatchPlan& plan, const ir::AluOptions& alu, ir::PassRunner& passes) {
  ir::Impl& impl = get_entrypoint(shader);
  if (shader.info.uses_subgroup_operations &&
      passes.run("lower_subgroups", shader, [&] { return lower_subgroups(shader, impl); })) {
    passes.run("lower_alu", shader, [&] { return lower_alu(shader, impl, alu); });
  }
  if (shader.info.stage == ir::Stage::compute) {
    passes.run("lower_invocations", shader, [&] { return lower_invocations(shader, impl, plan); });
  } else if (plan.batches_take_turns) {
    passes.run("lower_invocation_id", shader, [&] { return lower_invocation_id(shader, impl, plan); });
  }
  passes.run("lower_images", shader, [&] { return lower_images(shader, impl, plan); });
  passes.run("hoist_constant_stores", shader, [&] { return hoist_constant_stores(shader, impl, plan); });
  passes.run("lower_memory", shader, [&] { return lower_memory(shader, impl, plan); });
  passes.run("hoist_invariants", shader, [&] { return hoist_invariants(shader, impl); });
  passes.run("simplify", shader, [&] { return simplify(shader, impl); });
  passes.run("remove_dead_code", shader, [&] { return remove_dead_code(shader, impl); });
}

codegen::Binary package(const ir::Shader& shader, const BatchPlan& plan, const codegen::Allocation& allocation,
                        EncodedProgram encoded) {
  const Parameters parameters = {
      .batch_lanes = plan.lanes(),
      .frame_count = plan.frame_count(),
      .shared_bytes = align_up(shader.info.shared_size, vector_bytes),
      .private_bytes = private_bytes(shader, plan),
      .spill_bytes = encoded.spill_bytes,
      .start_offset = encoded.start_offset,
  };
  const auto words = std::bit_cast<std::array<uint32_t, sizeof parameters / 4>>(parameters);
  const size_t code_bytes = encoded.bytes.size();
  codegen::Binary binary = {
      .code = std::move(encoded.bytes),
      .entry_offset = encoded.entry_offset,
      .parameters = {words.begin(), words.end()},
      .statistics = {{"instructions", encoded.instructions},
                     {"code_bytes", code_bytes},
                     {"execution_width", plan.lanes()},
                     {"spills", allocation.spills},
                     {"reloads", allocation.reloads},
                     {"shared_bytes", shader.info.shared_size},
                     {"private_bytes", shader.info.private_size}},
  };
  binary.parameters.insert(binary.parameters.end(), encoded.backward_jumps.begin(), encoded.backward_jumps.end());
  return codegen::package(shader, encoded.locations, std::move(binary));
}

}  // namespace

codegen::Binary compile(ir::Shader& shader, const ir::AluOptions& alu, ir::PassRunner& passes) {
  const codegen::TimedSteps step = {passes, shader};
  BatchPlan plan;
  step("plan_batches", [&] { plan = plan_batches(shader, get_entrypoint(shader)); });
  lower_to_batches(shader, plan, alu, passes);

  Program program;
  codegen::Allocation allocation;
  EncodedProgram encoded;
  step("select_instructions", [&] { select_instructions(program, shader, get_entrypoint(shader), plan); });
  step("allocate_registers", [&] { allocation = allocate_registers(program.function, register_file); });
  if (checked_build) check_allocation(program.function, register_file, allocation);
  step("encode", [&] { encoded = encode(program, allocation, plan.frame_count()); });
  return package(shader, plan, allocation, std::move(encoded));
}

}  // namespace scoria::cpu
