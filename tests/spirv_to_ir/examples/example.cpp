#include "tests/spirv_to_ir/examples/example.h"

#include <fmt/format.h>

#include "ir/interpreter/interpreter.h"
#include "ir/validate.h"

namespace scoria::spirv {
namespace {

constexpr std::string_view glsl_extensions = R"(#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : enable
#extension GL_EXT_shader_atomic_int64 : enable
#extension GL_EXT_scalar_block_layout : enable
#extension GL_EXT_buffer_reference2 : enable
#extension GL_EXT_buffer_reference_uvec2 : enable
#extension GL_EXT_nonuniform_qualifier : enable
#extension GL_EXT_null_initializer : enable
#extension GL_EXT_shared_memory_block : enable
#extension GL_KHR_memory_scope_semantics : enable
#extension GL_KHR_shader_subgroup_vote : enable
#extension GL_KHR_shader_subgroup_ballot : enable
#extension GL_KHR_shader_subgroup_shuffle : enable
#extension GL_KHR_shader_subgroup_shuffle_relative : enable
#extension GL_KHR_shader_subgroup_arithmetic : enable
#extension GL_KHR_shader_subgroup_clustered : enable
#extension GL_KHR_shader_subgroup_quad : enable
#extension GL_ARB_shader_ballot : enable
#extension GL_ARB_shader_group_vote : enable
)";

constexpr std::string_view glsl_prelude = R"(
layout(binding = 0) buffer Input { uint inputs[]; };
layout(binding = 1) buffer Output { uint outputs[]; };
#define id gl_LocalInvocationIndex
#define u(n) inputs[n]
#define s(n) int(inputs[n])
#define f(n) uintBitsToFloat(inputs[n])
uint written = 0;
void put(uint x) { outputs[written++ * gl_WorkGroupSize.x + id] = x; }
void put(int x) { put(uint(x)); }
void put(bool x) { put(uint(x)); }
void put(float x) { put(floatBitsToUint(x)); }
void put(vec2 x) { put(x.x); put(x.y); }
void put(vec3 x) { put(x.xy); put(x.z); }
void put(vec4 x) { put(x.xy); put(x.zw); }
void put64(uint64_t x) { put(uint(x)); put(uint(x >> 32)); }
)";

constexpr std::string_view assembly_frame = R"(
OpCapability Shader
OpCapability Int8
OpCapability Int16
OpCapability Int64
OpCapability Float16
OpCapability VariablePointers
OpCapability StorageBuffer16BitAccess
OpCapability DotProduct
OpCapability DotProductInputAll
OpCapability DotProductInput4x8BitPacked
OpCapability SignedZeroInfNanPreserve
OpCapability ExpectAssumeKHR
OpExtension "SPV_KHR_integer_dot_product"
OpExtension "SPV_KHR_expect_assume"
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %input %output %written {interface}
{modes}
OpDecorate %words ArrayStride 4
OpDecorate %uint_ptr ArrayStride 4
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %input DescriptorSet 0
OpDecorate %input Binding 0
OpDecorate %output DescriptorSet 0
OpDecorate %output Binding 1
{decorations}
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%ulong = OpTypeInt 64 0
%float = OpTypeFloat 32
%uvec2 = OpTypeVector %uint 2
%words = OpTypeRuntimeArray %uint
%block = OpTypeStruct %words
%block_ptr = OpTypePointer StorageBuffer %block
%uint_ptr = OpTypePointer StorageBuffer %uint
%private_ptr = OpTypePointer Private %uint
%main_type = OpTypeFunction %void
%put_type = OpTypeFunction %void %uint
%true = OpConstantTrue %bool
%0u = OpConstant %uint 0  %1u = OpConstant %uint 1  %2u = OpConstant %uint 2  %3u = OpConstant %uint 3
%4u = OpConstant %uint 4  %5u = OpConstant %uint 5  %6u = OpConstant %uint 6  %7u = OpConstant %uint 7
%8u = OpConstant %uint 8  %9u = OpConstant %uint 9
%input = OpVariable %block_ptr StorageBuffer
%output = OpVariable %block_ptr StorageBuffer
%written = OpVariable %private_ptr Private %0u
{declarations}
%put = OpFunction %void None %put_type
%put_value = OpFunctionParameter %uint
%put_entry = OpLabel
%put_index = OpLoad %uint %written
%put_place = OpAccessChain %uint_ptr %output %0u %put_index
OpStore %put_place %put_value
%put_next = OpIAdd %uint %put_index %1u
OpStore %written %put_next
OpReturn
OpFunctionEnd
%main = OpFunction %void None %main_type
%entry = OpLabel
{variables}
%p0 = OpAccessChain %uint_ptr %input %0u %0u  %u0 = OpLoad %uint %p0
%p1 = OpAccessChain %uint_ptr %input %0u %1u  %u1 = OpLoad %uint %p1
%p2 = OpAccessChain %uint_ptr %input %0u %2u  %u2 = OpLoad %uint %p2
%p3 = OpAccessChain %uint_ptr %input %0u %3u  %u3 = OpLoad %uint %p3
{main}
OpFunctionEnd
{functions}
)";

}  // namespace

Spirv glsl(std::string_view source, uint32_t invocations, const shader_source::GlslOptions& options) {
  return shader_source::compile_glsl(
      fmt::format("{}layout(local_size_x = {}) in;{}#line 1\n{}", glsl_extensions, invocations, glsl_prelude, source),
      options);
}

Spirv assembly(const Assembly& parts) {
  using fmt::arg;
  const std::string_view modes = parts.modes.empty() ? "OpExecutionMode %main LocalSize 1 1 1" : parts.modes;
  return shader_source::assemble(fmt::format(assembly_frame, arg("interface", parts.interface), arg("modes", modes),
                                             arg("decorations", parts.decorations),
                                             arg("declarations", parts.declarations), arg("variables", parts.variables),
                                             arg("main", parts.main), arg("functions", parts.functions)));
}

std::vector<Example> all_examples() {
  std::vector<Example> all;
  for (const auto topic :
       {arithmetic_examples, control_flow_examples, declaration_examples, memory_examples, parallel_examples}) {
    for (Example& example : topic()) all.push_back(std::move(example));
  }
  return all;
}

std::vector<ir::BindingLayout> example_bindings() {
  return {{0, 0, 0, 0, 16, 1}, {0, 1, 0, 16, 16, 1}, {0, 2, 0, 32, 16, 2}, {0, 3, 0, 64, 16, 2}};
}

Words run(const ir::Shader& shader, const std::vector<Word>& input) {
  constexpr uint32_t unwritten = 0x0badcafe;
  Words in(input.begin(), input.end());
  Words out(std::max<size_t>(1024, 2 * in.size()), unwritten);
  const std::span in_bytes = std::as_writable_bytes(std::span(in));
  const std::span out_bytes = std::as_writable_bytes(std::span(out));
  const std::array<uint64_t, 2> pushed = {reinterpret_cast<uint64_t>(in.data()), 42};
  ir::interpret(shader, {.buffers = {{0, 0, 0, in_bytes},
                                     {0, 1, 0, out_bytes},
                                     {0, 2, 0, in_bytes},
                                     {0, 2, 1, out_bytes},
                                     {0, 3, 0, out_bytes},
                                     {0, 3, 1, in_bytes}},
                         .layouts = example_bindings(),
                         .push_constants = std::as_bytes(std::span(pushed))});
  while (!out.empty() && out.back() == unwritten) out.pop_back();
  return out;
}

Words run(const Spirv& spirv, const std::vector<Word>& input, const Options& options) {
  shader_source::validate(spirv);
  const std::unique_ptr<ir::Shader> shader = spirv_to_ir(spirv, options);
  ir::validate(*shader);
  return run(*shader, input);
}

std::string in_hex(const Words& words) { return fmt::format("{:x}", fmt::join(words, " ")); }

}  // namespace scoria::spirv
