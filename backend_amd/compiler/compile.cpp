#include "backend_amd/compiler/compile.h"

#include <algorithm>
#include <bit>

#include "backend_amd/compiler/lower/passes.h"
#include "backend_amd/compiler/machine/passes.h"
#include "backend_amd/compiler/select/selection.h"
#include "codegen/package.h"
#include "codegen/timed_steps.h"
#include "ir/passes/optimize/passes.h"
#include "support/error.h"

namespace scoria::amd {
namespace {

// A workgroup processor of gfx1100, which runs each workgroup whole.
constexpr uint32_t simds = 4;
constexpr uint32_t most_waves_per_simd = 16;
constexpr uint32_t vgpr_lanes_per_simd = 1536 * 32;
constexpr uint32_t vgpr_lanes_per_granule = 24 * 32;
constexpr uint32_t lds_bytes = 128 * 1024;
constexpr uint32_t most_scratch_bytes = 256 * 1024;  // For each lane.

uint32_t waves_in_group(const ir::ShaderInfo& info) {
  return divide_up(info.workgroup_invocations(), info.subgroup_size);
}

uint32_t vgprs_that_fit(const ir::ShaderInfo& info) {
  const uint32_t granules = vgpr_lanes_per_simd / vgpr_lanes_per_granule / divide_up(waves_in_group(info), simds);
  return granules * vgpr_lanes_per_granule / info.subgroup_size;
}

uint32_t waves_per_simd(const ir::ShaderInfo& info, const Parameters& parameters) {
  const uint32_t by_vgprs =
      vgpr_lanes_per_simd / align_up(parameters.vgprs * parameters.wave_size, vgpr_lanes_per_granule);
  const uint32_t groups = lds_bytes / std::max(align_up(parameters.lds_bytes, lds_granule), lds_granule);
  return std::min({most_waves_per_simd, by_vgprs, divide_up(groups * waves_in_group(info), simds)});
}

HardwareStage hardware_stage(ir::Stage stage) {
  switch (stage) {
    case ir::Stage::compute: return HardwareStage::compute;
    case ir::Stage::vertex: return HardwareStage::vertex;
    case ir::Stage::fragment: return HardwareStage::pixel;
    default: fail(ErrorKind::unsupported, "the AMD device has only compute, vertex and fragment shaders");
  }
}

void lower(ir::Shader& shader, ir::PassRunner& passes) {
  ir::Impl& impl = get_entrypoint(shader);
  bool changed = passes.run("lower_arithmetic", shader, [&] { return lower_arithmetic(shader, impl); });
  changed |= passes.run("keep_discarded_lanes", shader, [&] { return keep_discarded_lanes(shader, impl); });
  changed |= passes.run("lower_accesses", shader, [&] { return lower_accesses(shader, impl); });
  passes.run("hoist_invariants", shader, [&] { return hoist_invariants(shader, impl); });
  changed |= passes.run("loop_over_descriptors", shader, [&] { return loop_over_descriptors(shader, impl); });
  changed |= passes.run("lower_images", shader, [&] { return lower_images(shader, impl); });
  if (changed) passes.run("remove_dead_code", shader, [&] { return remove_dead_code(shader, impl); });
}

codegen::Binary package(const ir::Shader& shader, const Parameters& parameters, const Assembly& assembly,
                        SpillCounts spills) {
  const auto words = std::bit_cast<ParameterWords>(parameters);
  const std::span<const std::byte> code = std::as_bytes(std::span(assembly.code));
  codegen::Binary binary = {
      .code = {code.begin(), code.end()},
      .parameters = {words.begin(), words.end()},
      .statistics = {{"instructions", assembly.instructions},
                     {"code_bytes", code.size()},
                     {"execution_width", parameters.wave_size},
                     {"vgprs", parameters.vgprs},
                     {"sgprs", parameters.sgprs},
                     {"spills", spills.spills},
                     {"reloads", spills.reloads},
                     {"shared_bytes", parameters.lds_bytes},
                     {"private_bytes", shader.info.private_size},
                     {"scratch_bytes", parameters.scratch_bytes},
                     {"waves_per_simd", waves_per_simd(shader.info, parameters)}},
  };
  return codegen::package(shader, assembly.locations, std::move(binary));
}

}  // namespace

ir::LoweringOptions lowering_options() {
  using enum ir::Op;
  const ir::OpSet at_any_width = ir::op_set({idiv, umod, irem, imod});
  const ir::OpSet at_64 = ir::op_set({iabs, imin, imax, umin, umax, umul_high, imul_high, udiv, bit_reverse, bit_count,
                                      find_lsb, ufind_msb, u2f, i2f, f2u, f2i});
  return {.system_values = {.has_local_invocation_index = false,
                            .vertex_index_has_base = false,
                            .instance_index_has_base = false},
          .alu = {at_any_width, at_any_width | at_64}};
}

codegen::Binary compile(ir::Shader& shader, ir::PassRunner& passes, RegisterLimits limits) {
  const ir::ShaderInfo& info = shader.info;
  if (info.subgroup_size != 32 && info.subgroup_size != 64) {
    fail(ErrorKind::unsupported, "the AMD device has subgroups of 32 or 64, not {}", info.subgroup_size);
  }
  MachineProgram program;
  program.parameters = {.stage = hardware_stage(info.stage), .wave_size = info.subgroup_size};
  limits.vgprs = std::min(limits.vgprs, vgprs_that_fit(info));
  lower(shader, passes);
  program.parameters.lds_bytes = info.shared_size;
  program.parameters.scratch_bytes = info.private_size;

  const codegen::TimedSteps step = {passes, shader};
  SpillCounts spills;
  Assembly assembly;
  step("select_instructions", [&] {
    select_instructions(program, shader, limits);
    remove_dead_insts(program);
    place_inputs(program);
  });
  step("schedule_loads", [&] { schedule_loads(program); });
  step("allocate_registers", [&] { spills = allocate_registers(program, limits); });
  if (program.parameters.scratch_bytes > most_scratch_bytes) {
    fail(ErrorKind::over_limit,
         "the shader needs {} bytes of private memory and spills for each invocation; the AMD device's limit is {}",
         program.parameters.scratch_bytes, most_scratch_bytes);
  }
  step("insert_waits", [&] {
    tidy(program);
    insert_waits(program);
    avoid_hazards(program);
  });
  step("encode", [&] { assembly = assemble(program); });
  return package(shader, program.parameters, assembly, spills);
}

}  // namespace scoria::amd
