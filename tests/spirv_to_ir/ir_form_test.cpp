// What the front end tells later passes beyond results: names, lines, float rules, access kinds and barriers.
#include <doctest/doctest.h>

#include <algorithm>

#include "ir/passes/io/passes.h"
#include "ir/passes/lower/passes.h"
#include "ir/passes/optimize/passes.h"
#include "ir/validate.h"
#include "ir/walk.h"
#include "tests/ir/pass_check.h"
#include "tests/spirv_to_ir/examples/example.h"

namespace scoria::spirv {
namespace {

using ir::Access;
using ir::Op;

// The entry point's instructions of these kinds, in order.
std::vector<const ir::Instr*> find(const ir::Shader& shader, std::initializer_list<Op> ops) {
  std::vector<const ir::Instr*> found;
  ir::for_each_instr(shader.functions[shader.entry_point].impl.body, [&](const ir::Instr& instr) {
    const bool is_private = (instr.op == Op::load || instr.op == Op::store) && instr.space() == ir::Space::private_;
    if (std::ranges::count(ops, instr.op) && !is_private) found.push_back(&instr);
  });
  return found;
}

void check_lowered(const Spirv& spirv, std::string_view expected) {
  const std::unique_ptr<ir::Shader> owner = spirv_to_ir(spirv, {});
  ir::Shader& shader = *owner;
  ir::validate(shader);
  ir::lower_returns(shader);
  ir::inline_functions(shader);
  ir::Impl& impl = ir::get_entrypoint(shader);
  ir::lower_terminate(shader, impl);
  ir::propagate_invariant(shader, impl);
  ir::lower_io_to_temporaries(shader, impl, {.outputs = true});
  ir::lower_system_values(shader, impl, {});
  ir::lower_io_to_slots(shader, impl);
  ir::PassRunner runner;
  ir::optimize(shader, impl, runner);
  ir::remove_dead_variables(shader);
  ir::check_shader(shader, expected);
}

TEST_CASE("vertex and fragment shaders become slots and image operations") {
  for (const StageExample& example : stage_examples()) {
    INFO(example.behaviour);
    check_lowered(example.spirv, example.lowered);
  }
}

TEST_CASE("an output keeps its initialiser, and an image may pass through a select") {
  check_lowered(shader_source::assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %unused %out %a %b
    OpName %main "main"
    OpDecorate %unused Location 0  OpDecorate %out Location 1
    OpDecorate %a DescriptorSet 0  OpDecorate %a Binding 0  OpDecorate %b DescriptorSet 0  OpDecorate %b Binding 1
    %void = OpTypeVoid  %function = OpTypeFunction %void  %bool = OpTypeBool
    %uint = OpTypeInt 32 0  %seven = OpConstant %uint 7  %out_ptr = OpTypePointer Output %uint
    %image = OpTypeImage %uint Buffer 0 0 0 2 R32i  %image_ptr = OpTypePointer UniformConstant %image
    %unused = OpVariable %out_ptr Output %seven  %out = OpVariable %out_ptr Output
    %a = OpVariable %image_ptr UniformConstant  %b = OpVariable %image_ptr UniformConstant
    %main = OpFunction %void None %function  %entry = OpLabel
    %helps = OpIsHelperInvocationEXT %bool  %x = OpLoad %image %a  %y = OpLoad %image %b
    %chosen = OpSelect %image %helps %x %y
    %texel = OpImageRead %uint %chosen %seven SignExtend
    OpStore %out %texel  OpReturn  OpFunctionEnd)"),
                R"(shader stage=fragment
    %helps = is_helper
    %x = descriptor 0; %y = descriptor 0 binding=1
    %chosen = select %helps, %x, %y
    %read:32x4 = image_read load dimension=buffer texel_type=signed %chosen, 0, 7
    %texel = extract %read
    store_output 7 slot=0 flags=integer
    store_output %texel slot=1 flags=integer)");
}

TEST_CASE("names and source lines are kept") {
  using shader_source::DebugInfo;
  constexpr std::string_view source = R"(#version 460
    layout(binding = 0) buffer Data { uint a, b; };
    void main() {
      uint total = a * b;
      a = total;
    })";
  for (const DebugInfo debug_info : {DebugInfo::lines, DebugInfo::non_semantic}) {
    const Spirv spirv = shader_source::compile_glsl(source, {.debug_info = debug_info, .file_name = "sum.comp"});
    const auto shader = spirv_to_ir(spirv, {});
    CHECK_EQ(shader->source_name, "sum.comp");
    CHECK_EQ(shader->functions[shader->entry_point].name, "main");
    CHECK_EQ(std::ranges::count(shader->variables, "total", &ir::Variable::name), 1);
    const ir::SourceLocation place = shader->locations[static_cast<size_t>(find(*shader, {Op::imul}).at(0)->location)];
    CHECK_EQ(shader->files.at(place.file), "sum.comp");
    CHECK_EQ(place.line, 4);
  }
}

TEST_CASE("only the functions that the entry point reaches are translated") {
  const auto shader = spirv_to_ir(assembly({}), {});
  CHECK_EQ(shader->functions.size(), 1);
}

TEST_CASE("precise arithmetic is exact, and other arithmetic is not") {
  const auto shader = spirv_to_ir(glsl("void main() { precise float x = f(0) * f(1); put(x); put(f(2) * f(3)); }"), {});
  const auto products = find(*shader, {Op::fmul});
  CHECK(products.at(0)->exact);
  CHECK_FALSE(products.at(1)->exact);
}

TEST_CASE("SignedZeroInfNanPreserve names its widths") {
  const auto shader = spirv_to_ir(assembly({.modes = R"(
    OpExecutionMode %main LocalSize 2 3 4
    OpExecutionMode %main SignedZeroInfNanPreserve 16
    OpExecutionMode %main SignedZeroInfNanPreserve 64)"}),
                                  {});
  CHECK_EQ(shader->info.preserve_special_floats, 16 | 64);
  CHECK_EQ(shader->info.workgroup_size, std::array<uint32_t, 3>{2, 3, 4});
}

TEST_CASE("qualifiers decide how memory is accessed, and a vector is one access") {
  const auto shader = spirv_to_ir(glsl(R"(
    layout(binding = 3) uniform A { vec4 a; };
    layout(binding = 4) readonly buffer B { vec4 b; };
    layout(binding = 5) buffer C { vec4 c; coherent vec4 d; };
    layout(binding = 6) readonly volatile buffer E { vec4 e; };
    layout(push_constant) uniform G { vec4 g; };
    void main() { put(a + b + c + d + e + g); })"),
                                  {});
  std::vector<Access> accesses;
  for (const ir::Instr* load : find(*shader, {Op::load})) accesses.push_back(load->access());
  CHECK_EQ(accesses, std::vector{Access::read_only, Access::read_only, Access::plain, Access::volatile_,
                                 Access::volatile_, Access::read_only});
}

TEST_CASE("a release has a barrier before it and an acquire one after, and a subgroup does not wait") {
  const auto shader = spirv_to_ir(glsl(R"(
    shared uint x;
    void main() {
      atomicAdd(x, 1u, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsRelease);
      atomicAdd(x, 1u);
      atomicLoad(x, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquire);
      barrier();
      subgroupBarrier();
    })"),
                                  {});
  std::vector<Op> ops;
  for (const ir::Instr* instr : find(*shader, {Op::atomic, Op::load, Op::barrier, Op::memory_barrier})) {
    ops.push_back(instr->op);
  }
  CHECK_EQ(ops, std::vector{Op::memory_barrier, Op::atomic, Op::atomic, Op::load, Op::memory_barrier, Op::barrier,
                            Op::memory_barrier});
}

TEST_CASE("a constant table is filled once, outside the loops that read it") {
  const auto shader = spirv_to_ir(glsl(R"(
    const uint primes[5] = {2, 3, 5, 7, 11};
    void main() { for (uint i = 0; i < u(0); ++i) outputs[i] = primes[i] * primes[4 - i]; })"),
                                  {});
  std::vector<const ir::Instr*> stores;
  for (const ir::Use& use : shader->constant(32, 11)->uses()) stores.push_back(use.user());
  REQUIRE_EQ(stores.size(), 1);
  CHECK_EQ(stores[0]->block, &shader->functions[shader->entry_point].impl.body);
}

TEST_CASE("a loop has a scope only if it continues early") {
  const auto scopes = [](std::string_view source) { return find(*spirv_to_ir(glsl(source), {}), {Op::scope}).size(); };
  CHECK_EQ(scopes("void main() { for (uint i = 0; i < 9; ++i) { if (u(i) == 0) break; put(i); } }"), 0);
  CHECK_EQ(scopes("void main() { for (uint i = 0; i < 9; ++i) { if (u(i) == 0) continue; put(i); } }"), 1);
}

}  // namespace
}  // namespace scoria::spirv
