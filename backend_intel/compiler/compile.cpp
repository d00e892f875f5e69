#include "backend_intel/compiler/compile.h"

#include <algorithm>

#include "backend_intel/compiler/lower/passes.h"
#include "backend_intel/compiler/machine/passes.h"
#include "backend_intel/compiler/select/selection.h"
#include "codegen/package.h"
#include "codegen/timed_steps.h"
#include "ir/passes/lower/passes.h"
#include "ir/passes/optimize/passes.h"
#include "ir/walk.h"
#include "support/error.h"

namespace scoria::intel {
namespace {

HardwareStage hardware_stage(ir::Stage stage) {
  switch (stage) {
    case ir::Stage::compute: return HardwareStage::compute;
    case ir::Stage::vertex: return HardwareStage::vertex;
    case ir::Stage::fragment: return HardwareStage::pixel;
    default: fail(ErrorKind::unsupported, "the Intel device has only compute, vertex and fragment shaders");
  }
}

struct Widths {
  uint32_t narrowest = 8;
  uint32_t widest = 8;
};

bool sees_subgroups(const ir::Shader& shader) {
  bool sees = shader.info.uses_subgroup_operations;
  ir::for_each_instr(get_entrypoint(shader).body, [&](const ir::Instr& instr) {
    sees |= instr.op == ir::Op::system_value && (instr.system_value() == ir::SystemValue::subgroup_id ||
                                                 instr.system_value() == ir::SystemValue::subgroup_invocation);
  });
  return sees;
}

// A graphics thread may be narrower than the subgroup, whose other invocations are then inactive.
Widths possible_widths(const ir::Shader& shader) {
  const ir::ShaderInfo& info = shader.info;
  constexpr ir::SlotMask narrow_writes = slot_bit(ir::Slot::dual_source) | slot_bit(ir::Slot::stencil);
  if (info.stage == ir::Stage::vertex || (info.outputs_written & narrow_writes) != 0) return {};
  if (info.stage == ir::Stage::fragment) return {8, std::min(info.subgroup_size, 16U)};
  const uint32_t invocations = info.workgroup_invocations();
  const uint32_t narrowest = std::bit_ceil(std::max(divide_up(invocations, max_group_threads), 8U));
  if (info.subgroup_size < narrowest) {
    fail(ErrorKind::over_limit, "a workgroup of {} has more than {} subgroups of {}", invocations, max_group_threads,
         info.subgroup_size);
  }
  if (info.subgroup_size != default_subgroup_size || sees_subgroups(shader)) {
    return {info.subgroup_size, info.subgroup_size};
  }
  return {narrowest, max_lanes};
}

Widths widths_to_try(const ir::Shader& shader, CompileOptions options) {
  auto [narrowest, widest] = possible_widths(shader);
  if (options.width != 0) narrowest = widest = std::clamp(options.width, narrowest, widest);
  const auto is_too_wide = [&info = shader.info](uint32_t width) {
    const bool is_half_empty = info.stage == ir::Stage::compute && info.workgroup_invocations() <= width / 2;
    return is_half_empty || uint64_t{info.private_size} * width > max_scratch_bytes / 2;
  };
  while (widest > narrowest && is_too_wide(widest)) widest /= 2;
  return {narrowest, widest};
}

void lower(ir::Shader& shader, ir::PassRunner& passes, Parameters& parameters) {
  ir::Impl& impl = get_entrypoint(shader);
  bool changed = passes.run("lower_arithmetic", shader, [&] { return lower_arithmetic(shader, impl); });
  changed |= passes.run("keep_discarded_lanes", shader, [&] { return keep_discarded_lanes(shader, impl); });
  changed |= passes.run("lower_accesses", shader, [&] { return lower_accesses(shader, impl); });
  changed |= passes.run("push_ranges", shader, [&] { return push_ranges(shader, impl, parameters); });
  passes.run("hoist_invariants", shader, [&] { return hoist_invariants(shader, impl); });
  changed |= passes.run("loop_over_descriptors", shader, [&] { return loop_over_descriptors(shader, impl); });
  changed |= passes.run("lower_int64", shader, [&] { return lower_int64(shader, impl, lowering_options().alu); });
  changed |= passes.run("lower_handles", shader, [&] { return lower_handles(shader, impl, parameters); });
  changed |= passes.run("lower_images", shader, [&] { return lower_images(shader, impl); });
  if (changed) passes.run("remove_dead_code", shader, [&] { return remove_dead_code(shader, impl); });
  passes.run("lay_out_payload", shader, [&] { return lay_out_payload(shader, parameters); });
}

// Selects and allocates until the shader fits: first with uniform values in the lanes, if they are too many; then at
// half the width; and last with spills.
MachineProgram fit(const codegen::TimedSteps& step, const Parameters& parameters, Widths widths,
                   CompileOptions options) {
  const Analyses analyses(step.shader);
  bool has_scalars = true;
  bool schedules = true;
  for (uint32_t width = widths.widest;;) {
    MachineProgram program = {.parameters = parameters};
    program.parameters.width = width;
    step("select_instructions", [&] {
      select_instructions(program, step.shader, analyses, has_scalars);
      remove_dead_insts(program);
    });
    if (schedules) step("schedule_loads", [&] { schedule_loads(program); });
    const bool is_narrowest = width == widths.narrowest;
    const RegisterLimits limits = {options.lane_registers, has_scalars ? options.scalar_registers : register_count,
                                   is_narrowest && !schedules};
    Fit outcome = Fit::fits;
    step("allocate_registers", [&] { outcome = allocate_registers(program, limits); });
    if (outcome == Fit::fits) return program;
    if (outcome == Fit::too_many_scalars && has_scalars) {
      has_scalars = false;
    } else if (!is_narrowest) {
      width /= 2;
    } else if (!std::exchange(schedules, false)) {
      fail(ErrorKind::over_limit, "the shader's inputs and messages leave too few of the {} registers", register_count);
    }
  }
}

codegen::Binary package(const ir::Shader& shader, const MachineProgram& program, const Assembly& assembly) {
  const Parameters& parameters = program.parameters;
  const std::span<const std::byte> code = std::as_bytes(std::span(assembly.code));
  codegen::Binary binary = {
      .code = {code.begin(), code.end()},
      .parameters = to_words(parameters),
      .statistics = {{"instructions", assembly.instructions},
                     {"code_bytes", code.size()},
                     {"execution_width", parameters.width},
                     {"registers", assembly.registers},
                     {"sends", assembly.sends},
                     {"syncs", assembly.syncs},
                     {"spills", program.spills},
                     {"reloads", program.reloads},
                     {"shared_bytes", parameters.shared_bytes},
                     {"private_bytes", shader.info.private_size},
                     {"scratch_bytes", divide_up(parameters.scratch_bytes, parameters.width)}},
  };
  return codegen::package(shader, assembly.locations, std::move(binary));
}

}  // namespace

ir::LoweringOptions lowering_options() {
  using enum ir::Op;
  return {.system_values = {.vertex_index_has_base = false, .instance_index_has_base = false},
          .alu = {.missing_32 = ir::op_set({idiv, irem, imod})}};
}

codegen::Binary compile(ir::Shader& shader, ir::PassRunner& passes, CompileOptions options) {
  const ir::ShaderInfo& info = shader.info;
  if (info.subgroup_size != 8 && info.subgroup_size != 16 && info.subgroup_size != 32) {
    fail(ErrorKind::unsupported, "the Intel device has subgroups of 8, 16 or 32, not {}", info.subgroup_size);
  }
  Parameters parameters = {.stage = hardware_stage(info.stage), .shared_bytes = info.shared_size};
  const Widths widths = widths_to_try(shader, options);
  lower(shader, passes, parameters);

  const codegen::TimedSteps step = {passes, shader};
  MachineProgram program = fit(step, parameters, widths, options);
  const uint32_t width = program.parameters.width;
  const uint64_t scratch = program.spill_bytes + uint64_t{private_stride(shader)} * width;
  if (scratch > max_scratch_bytes) {
    fail(ErrorKind::over_limit,
         "the shader needs {} bytes of private memory and spills for each invocation; the Intel device's limit is {}",
         scratch / width, max_scratch_bytes / width);
  }
  program.parameters.scratch_bytes = scratch;

  Assembly assembly;
  std::vector<Placed> code;
  step("mark_dependencies", [&] { code = mark_dependencies(place_operands(program), program.label_count); });
  step("encode", [&] { assembly = assemble(code, program.label_count); });
  return package(shader, program, assembly);
}

}  // namespace scoria::intel
