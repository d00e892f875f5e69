#include "tests/gpu_compiler/checks.h"

#include <doctest/doctest.h>

#include <bit>
#include <cstdlib>
#include <ostream>

#include "ir/builder.h"
#include "ir/passes/lower/passes.h"
#include "ir/validate.h"
#include "pipeline/cache/storage.h"
#include "pipeline/lower.h"
#include "support/error.h"
#include "support/float_state.h"
#include "tests/ir/pass_check.h"
#include "tests/random_program/execute.h"
#include "tests/random_program/run.h"
#include "tests/spirv_to_ir/examples/example.h"

namespace scoria::gpu_compiler {
namespace {

class Validator final : public ir::PassRunner {
  void after(std::string_view /*name*/, const ir::Shader& shader, bool changed) override {
    if (changed) validate(shader);
  }
};

}  // namespace

codegen::Binary check_program(const codegen::Backend& backend, const random_program::Program& program,
                              const Compile& compile) {
  const DefaultFloatState float_state;
  const codegen::TargetInfo& target = backend.info();
  const random_program::Run expected(program, target.buffer_descriptor_size);
  const random_program::Run run(program, target.buffer_descriptor_size);
  interpret(*program.shader, expected.dispatch());
  ir::PassRunner nobody;
  pipeline::lower_shader(*program.shader, {.bindings = run.dispatch().layouts}, target.lowering, nobody);
  Validator validator;
  codegen::Binary binary = compile(*program.shader, validator);
  CHECK_NOTHROW(random_program::execute(backend, binary, run.dispatch()));
  CHECK(run.difference_from(expected) == "");
  return binary;
}

random_program::Program program_of(const std::string& text) {
  random_program::Program program = {.shader = ir::parse_valid(text), .buffers = {{}}};
  program.buffers[0].bytes.resize(256);
  for (size_t i = 0; i < 64; ++i) program.buffers[0].bytes[4 * i] = static_cast<std::byte>(i);
  return program;
}

codegen::Binary compile_lowered(const codegen::Backend& backend, ir::Shader& shader, uint32_t subgroup_size) {
  shader.info.subgroup_size = subgroup_size;
  gather_info(shader, get_entrypoint(shader));
  Validator validator;
  return backend.compile(shader, validator);
}

std::vector<codegen::Binary> compile_examples(const codegen::Backend& backend) {
  const codegen::TargetInfo& target = backend.info();
  std::vector<codegen::Binary> binaries;
  uint32_t size = target.max_subgroup_size;
  for (spirv::Example& example : spirv::all_examples()) {
    INFO(example.behaviour);
    size = size == target.max_subgroup_size ? target.min_subgroup_size : 2 * size;
    example.options.subgroup_size = size;
    const std::unique_ptr<ir::Shader> shader = spirv::spirv_to_ir(example.spirv, example.options);
    ir::PassRunner nobody;
    pipeline::lower_shader(*shader, {.bindings = spirv::example_bindings()}, target.lowering, nobody);
    try {
      binaries.push_back(backend.compile(*shader, nobody));
    } catch (const Error& error) {
      const std::string cause = error.what();
      const bool is_lacking =
          (!target.has_float64 && cause.ends_with("no 64-bit floats")) ||
          (!target.has_shared_int64_atomics && cause.ends_with("no 64-bit atomics on shared memory"));
      CHECK_MESSAGE(is_lacking, cause);
    }
  }
  return binaries;
}

std::vector<codegen::Binary> read_binaries(const codegen::Backend& backend, const char* variable, const char* usual) {
  const char* chosen = std::getenv(variable);
  std::vector<codegen::Binary> binaries;
  pipeline::cache::read_cache(chosen ? chosen : usual, [&](const pipeline::cache::Found& found) {
    if (found.summary.target != backend.info().name) return;
    for (const pipeline::StageCode& stage : found.entry.code.stages) binaries.push_back(stage.binary);
  });
  return binaries;
}

std::vector<ir::ImageOperation> image_operations() {
  using enum ir::ImageAction;
  using enum ir::ImageDimension;
  std::vector<ir::ImageOperation> all;
  for (uint32_t bits = 0; bits < 1 << 12; ++bits) {
    const auto each = std::bit_cast<ir::ImageOperation>(bits);
    const ir::ImageAction action = each.action;
    const ir::ImageDimension shape = each.dimension;
    const bool filters = action <= gather;
    if (action > query_counts || shape > buffer || (each.arrayed && (shape == three || shape == buffer))) continue;
    if (shape == buffer && (each.uses_sampler() || action == query_counts)) continue;
    if (each.multisampled && (shape != two || each.uses_sampler())) continue;
    if (action == gather && shape != two && shape != cube) continue;
    if (each.compares && (!filters || shape == three)) continue;
    if (each.has_offset && (shape >= cube || !(filters || action == fetch))) continue;
    if (!each.has_min_level || (filters && action != sample_level && action != gather)) all.push_back(each);
  }
  return all;
}

std::unique_ptr<ir::Shader> image_shader(const codegen::Backend& backend, ir::ImageOperation operation, bool varies) {
  const uint32_t stride = backend.info().texture_descriptor_size;
  auto shader = ir::parse_valid("shader stage=fragment");
  ir::Builder b(*shader, ir::Cursor::at_start(get_entrypoint(*shader).body));
  const auto input = [&](uint32_t word) { return b.emit(ir::Op::load_input, 32, {}, {word / 4, word % 4}); };
  const ir::Value handle = varies ? b.imul(b.umin(input(0), b.u32(7)), b.u32(stride)) : b.u32(0);
  std::vector<ir::Value> operands = {handle, operation.uses_sampler() ? handle : b.u32(0)};
  const ir::ImageOperands places(operation);
  for (uint32_t i = 0; i < places.count; ++i) {
    // Vulkan lets only a gather's offset vary.
    const bool is_constant =
        i - places.offset.first < places.offset.count && operation.action != ir::ImageAction::gather;
    operands.push_back(is_constant ? b.u32(i - places.offset.first - 2) : input(i));
  }
  if (operation.action == ir::ImageAction::store) {
    b.emit(ir::Op::image_write, 0, operands, {operation.immediate()});
  } else {
    const ir::Value result = operation.action == ir::ImageAction::atomic
                                 ? b.emit(ir::Op::image_atomic, 32, operands, {operation.immediate()})
                                 : b.emit(ir::Op::image_read, 32, operands, {operation.immediate()}, 4);
    b.emit(ir::Op::store_output, 0, {b.extract(result, 0)});
  }
  return shader;
}

void check_has(const std::string& text, std::initializer_list<std::string_view> parts) {
  size_t at = 0;
  for (const std::string_view part : parts) {
    at = text.find(part, at);
    REQUIRE_MESSAGE(at != std::string::npos, fmt::format("no '{}' in its place in:\n{}", part, text));
  }
}

}  // namespace scoria::gpu_compiler
