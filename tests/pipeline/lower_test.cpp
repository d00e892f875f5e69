// What the pipeline's passes together make of GLSL.
#include "pipeline/lower.h"

#include <fmt/core.h>

#include "ir/walk.h"
#include "pipeline/diagnostics.h"
#include "shader_source/shader_source.h"
#include "spirv_to_ir/spirv_to_ir.h"
#include "tests/ir/pass_check.h"

namespace scoria::pipeline {
namespace {

using ir::Op;

std::unique_ptr<ir::Shader> lowered(std::string_view code, std::string options = "") {
  const std::string source = fmt::format(R"(#version 450
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer Data {{ float data[]; }};
    {})",
                                         code);
  auto shader = spirv::spirv_to_ir(shader_source::compile_glsl(source), {});
  const Key key = {.bindings = {{.offset = 32, .stride = 16, .count = 1}}, .options = std::move(options)};
  ir::PassRunner nobody;
  Diagnostics diagnostics(nobody);
  lower_shader(*shader, key, {.alu = {.missing_32 = ir::op_set({Op::fsin})}}, diagnostics);
  return shader;
}

size_t count(const ir::Shader& shader, Op op) {
  size_t found = 0;
  ir::for_each_instr(ir::get_entrypoint(shader).body, [&](const ir::Instr& instr) { found += instr.op == op; });
  return found;
}

TEST_CASE("a small shader lowers to its bare arithmetic") {
  const auto shader = lowered(R"(
    float scaled(float x) { return x * 3 + 1; }
    void main() { uint i = gl_GlobalInvocationID.x; data[i] = scaled(data[i]); })");
  ir::check_shader(*shader, R"(
    shader workgroup_size=64,1,1 writes_memory
    %group:32 = system_value workgroup_id
    %first:32 = ishl %group, 6
    %local:32 = system_value local_invocation_id
    %i:32 = iadd %first, %local
    %offset:32 = ishl %i, 2
    %x:32 = load_at buffer 32, %offset
    %y:32 = ffma %x, 3.0, 1.0
    store_at buffer 32, %offset, %y)");
}

TEST_CASE("only the memory that survives optimisation is laid out") {
  const auto shader = lowered(R"(
    shared float tile[64];
    shared float unused[64];
    void main() {
      float promoted[4] = {data[0], data[1], data[2], data[3]};
      float indexed[100];
      indexed[gl_LocalInvocationIndex] = promoted[2];
      tile[gl_LocalInvocationIndex] = sin(indexed[1]);
      barrier();
      data[0] = tile[5];
    })");
  CHECK(shader->info.shared_size == 256);
  CHECK(shader->info.private_size == 400);
  CHECK(shader->info.uses_barrier);
  for (const Op op : {Op::fsin, Op::load, Op::store, Op::variable_ptr}) CHECK(count(*shader, op) == 0);
}

TEST_CASE("no_contraction keeps a product apart from its sum") {
  constexpr std::string_view code = "void main() { data[0] = data[1] * data[2] + data[3]; }";
  CHECK(count(*lowered(code), Op::ffma) == 1);
  CHECK(count(*lowered(code, "no_contraction"), Op::ffma) == 0);
}

TEST_CASE("no_unroll keeps a short loop") {
  constexpr std::string_view code = "void main() { for (int i = 0; i < 3; ++i) data[i] = 1; }";
  CHECK(count(*lowered(code), Op::loop) == 0);
  CHECK(count(*lowered(code, "no_unroll"), Op::loop) == 1);
}

}  // namespace
}  // namespace scoria::pipeline
