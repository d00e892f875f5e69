// Modules that are malformed, unsupported or past a limit are refused, with the word offset and the cause.
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <pthread.h>

#include <spirv/unified1/spirv.hpp11>

#include "ir/limits.h"
#include "support/error.h"
#include "tests/spirv_to_ir/examples/example.h"

namespace scoria::spirv {
namespace {

using enum ErrorKind;

Error refusal(const Spirv& spirv, const Options& options = {}) {
  try {
    spirv_to_ir(spirv, options);
  } catch (const Error& error) {
    return error;
  }
  return {internal, "it was accepted"};
}

void check_refused(const Spirv& spirv, ErrorKind kind, std::string_view cause, const Options& options = {}) {
  const Error error = refusal(spirv, options);
  const std::string_view message = error.what();
  INFO(cause, " | ", message);
  CHECK_EQ(error.kind(), kind);
  CHECK(message.starts_with("SPIR-V word "));
  CHECK_NE(message.find(cause), std::string_view::npos);
}

Spirv with_word(Spirv spirv, size_t offset, uint32_t word) {
  spirv.at(offset) = word;
  return spirv;
}

size_t offset_of(const Spirv& spirv, spv::Op opcode) {
  size_t offset = 5;
  while ((spirv.at(offset) & spv::OpCodeMask) != static_cast<uint32_t>(opcode)) offset += spirv[offset] >> 16;
  return offset;
}

// `pattern` once for each number from 0, with {0} for the number and {1} for the next.
std::string repeat(std::string_view pattern, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

TEST_CASE("an error names the offset and the opcode of its instruction") {
  const Spirv spirv = assembly({.main = "%sum = OpFAdd %float %u0 %u1  OpReturn"});
  CHECK_EQ(
      std::string(refusal(spirv).what()),
      fmt::format("SPIR-V word {} (OpFAdd): an operand must be a scalar 32-bit float, but is a scalar 32-bit integer",
                  offset_of(spirv, spv::Op::OpFAdd)));
}

TEST_CASE("a damaged binary is refused") {
  const Spirv good = assembly({});
  const size_t load = offset_of(good, spv::Op::OpLoad);
  check_refused({}, invalid_input, "too few for a header");
  check_refused(with_word(good, 0, 0x03022307), invalid_input, "word 0 (header): the magic number");
  check_refused(with_word(good, 1, 0x10700), unsupported, "version 1.7");
  check_refused(with_word(good, 3, 4), invalid_input, "bound of 4");
  check_refused(with_word(good, load, 61), invalid_input, "the word count is 0");
  check_refused(with_word(good, load, 0xffff003d), invalid_input, "past the end");
  check_refused(with_word(good, offset_of(good, spv::Op::OpCapability), 0x2fff0), unsupported, "65520 is unknown");
  check_refused(with_word(good, offset_of(good, spv::Op::OpTypeStruct), 0x1001e), invalid_input, "operand is missing");
  check_refused({good.begin(), good.end() - 1}, invalid_input, "ends inside a function");
  check_refused(good, invalid_input, "no entry point named \"start\"", {.entry_point = "start"});
}

TEST_CASE("operands of the wrong kind are refused") {
  const auto check = [](const std::string& code, std::string_view cause) {
    check_refused(assembly({.main = code + " OpReturn"}), invalid_input, cause);
  };
  check("%x = OpIAdd %uint %u0 %later  %later = OpCopyObject %uint %u0", "is not defined here");
  check("%x = OpIAdd %uint %u0 %uint", "is not a value");
  check("%u0 = OpCopyObject %uint %u1", "defined twice");
  check("%x = OpIAdd %ulong %u0 %u1", "must be a scalar 64-bit integer");
  check("%x = OpLoad %float %p0", "types do not match");
  check("%x = OpLoad %uint %u0", "where a pointer is needed");
  check("%x = OpLoad %block %input", "cannot be a value");
  check("%x = OpAccessChain %uint_ptr %input %u0 %0u", "names no member");
  check("%x = OpCompositeConstruct %uvec2 %u0 %u1 %u2", "too many components");
  check("%x = OpCompositeExtract %uint %u0 0", "names no part");
  check("%x = OpFunctionCall %void %put", "passes 0 arguments for 1");
  check("%x = OpAtomicIAdd %uint %written %1u %0u %1u", "not into a buffer");
  check("%x = OpSelect %private_ptr %true %written %written", "cannot be a value");
  check("OpControlBarrier %u0 %2u %0u", "not an integer constant");
}

TEST_CASE("bad declarations are refused") {
  const auto check = [](std::string_view declarations, std::string_view cause) {
    check_refused(assembly({.declarations = declarations}), invalid_input, cause);
  };
  check("%t = OpTypeFloat 8", "no float has 8 bits");
  check("%t = OpTypeVector %uint 5", "2 to 4 parts");
  check("%t = OpTypeArray %uint %0u", "length is 0");
  check("%t = OpTypeStruct %t", "is not defined here");
  check("%c = OpSpecConstantOp %uint_ptr AccessChain %input %0u %0u", "is not constant");
  check_refused(assembly({.modes = "OpExecutionMode %main LocalSize 1 0 1"}), invalid_input, "size is 0");
  check_refused(assembly({.decorations = "OpDecorate %input NonWritable", .main = "OpStore %p0 %1u  OpReturn"}),
                invalid_input, "read-only");
  check_refused(assembly({.declarations = "%v = OpVariable %block_ptr StorageBuffer",
                          .main = "%n = OpArrayLength %uint %v 0  OpReturn"}),
                invalid_input, "lacks a DescriptorSet");
}

TEST_CASE("unstructured control flow and recursion are refused") {
  const auto check = [](const std::string& code, std::string_view cause) {
    check_refused(assembly({.main = code}), invalid_input, cause);
  };
  check("OpBranch %a  %a = OpLabel  OpBranch %a", "not structured");
  check("OpBranchConditional %true %a %b  %a = OpLabel  OpBranch %b  %b = OpLabel  OpReturn", "not structured");
  check("OpSwitch %u0 %a  %a = OpLabel  OpReturn", "no OpSelectionMerge");
  check(
      "OpSelectionMerge %m None  OpSwitch %u0 %a 1 %b  %a = OpLabel  OpBranch %b  %b = OpLabel  OpBranch %a "
      "%m = OpLabel  OpReturn",
      "in a cycle");
  check("%a = OpLabel  OpReturn", "no terminator");
  check("OpBranch %put_entry", "is not defined here");
  check("OpReturnValue %u0", "returns nothing");
  check("%x = OpFunctionCall %void %main  OpReturn", "recursion");
  check_refused(assembly({.main = "%x = OpFunctionCall %void %f  OpReturn",
                          .functions = "%f = OpFunction %void None %main_type  %l = OpLabel  OpStore %p0 %u0 "
                                       "OpReturn  OpFunctionEnd"}),
                invalid_input, "another function");
}

TEST_CASE("what is not supported is named") {
  check_refused(assembly({.modes = "OpExecutionMode %main RoundingModeRTZ 32"}), unsupported, "RoundingModeRTZ");
  check_refused(assembly({.modes = "OpExecutionMode %main DenormFlushToZero 32"}), unsupported, "DenormFlushToZero");
  using enum shader_source::GlslStage;
  check_refused(stage_glsl(fragment, R"(#extension GL_EXT_fragment_shading_rate : enable
                  void main() { int rate = gl_ShadingRateEXT; })"),
                unsupported, "the module uses SPV_KHR_fragment_shading_rate");
}

TEST_CASE("a stage may use only what it has") {
  check_refused(assembly({}), invalid_input, "for this stage", {.stage = ir::Stage::fragment});
  check_refused(assembly({.main = "%x = OpDPdx %float %u0  OpReturn"}), invalid_input, "only a fragment shader");
  check_refused(assembly({.main = "OpKill"}), invalid_input, "only a fragment shader");
  const auto as_vertex_shader = [](std::string_view source) {
    const Spirv spirv = stage_glsl(shader_source::GlslStage::fragment, source);
    return with_word(spirv, offset_of(spirv, spv::Op::OpEntryPoint) + 1, 0);
  };
  check_refused(as_vertex_shader("void main() { vec4 c = gl_FragCoord; }"), invalid_input, "which this stage lacks");
  check_refused(as_vertex_shader("layout(binding = 0) uniform sampler1D t; void main() { texture(t, 0.0); }"),
                invalid_input, "only a fragment shader");
  check_refused(as_vertex_shader("layout(location = 30) in mat3 m; void main() { vec3 c = m[0]; }"), over_limit,
                "the number of locations is 33");
}

TEST_CASE("sizes past a limit are refused") {
  check_refused(Spirv(ir::limits::module_bytes / 4 + 1), over_limit, "the module's size");
  check_refused(with_word(assembly({}), 3, UINT32_MAX), over_limit, "the bound on ids");
  check_refused(assembly({.modes = "OpExecutionMode %main LocalSize 32 32 2"}), over_limit, "workgroup size is 2048");
  check_refused(assembly({.modes = "OpExecutionMode %main LocalSize 65536 65536 1"}), over_limit, "workgroup size");
  check_refused(glsl("shared uint x[16385]; void main() { x[id] = 1; }"), over_limit, "shared variable");
  check_refused(glsl("void main() { uint x[65536][65536]; x[id][id] = 1; }"), over_limit, "variable's size");
}

TEST_CASE("a few words that ask for much work are refused") {
  const auto check = [](uint32_t length, const std::string& code, std::string_view cause) {
    const std::string declarations = fmt::format(
        "%n = OpConstant %uint {}  %big = OpTypeArray %uint %n  %v0 = OpConstantNull %big "
        "%big_ptr = OpTypePointer Private %big  %big_variable = OpVariable %big_ptr Private",
        length);
    check_refused(assembly({.declarations = declarations, .main = code + " OpReturn"}), over_limit, cause);
  };
  check(UINT32_MAX, "%x = OpCopyObject %big %v0", "scalars in a value");
  check(100'000, repeat("%v{1} = OpCompositeInsert %big %u0 %v{0} 0 ", 100), "scalars that instructions handle");
  check(100'000, repeat("%x{0} = OpLoad %big %big_variable ", 20), "scalar instructions");
  const std::string types = "%t0 = OpTypeStruct %uint " + repeat("%t{1} = OpTypeStruct %t{0} ", 300);
  check_refused(assembly({.declarations = types}), over_limit, "nesting depth of types");
}

// Ifs and switches by turns, with a load of a deeply nested type in the middle.
Spirv nested(int pairs) {
  const std::string types = "%t0 = OpTypeStruct %uint " + repeat("%t{1} = OpTypeStruct %t{0} ", 254) +
                            "%deep_ptr = OpTypePointer Private %t254  %deep = OpVariable %deep_ptr Private";
  const std::string open = repeat(
      "OpSelectionMerge %m{0} None  OpBranchConditional %true %a{0} %m{0}  %m{0} = OpLabel  OpReturn  %a{0} = OpLabel "
      "OpSelectionMerge %n{0} None  OpSwitch %u0 %n{0} 1 %b{0}  %n{0} = OpLabel  OpReturn  %b{0} = OpLabel ",
      pairs);
  return assembly({.declarations = types, .main = open + "%x = OpLoad %t254 %deep  OpStore %deep %x  OpReturn"});
}

TEST_CASE("nesting is taken up to its limit on a small stack, and refused past it") {
  constexpr int deepest_pairs = (ir::limits::nesting_depth - 2) / 3;
  check_refused(nested(deepest_pairs + 1), over_limit, "nesting depth of control flow");

  struct Job {
    Spirv spirv;
    std::string outcome;
  } job = {nested(deepest_pairs)};
  const auto translate = [](void* argument) -> void* {
    Job& own = *static_cast<Job*>(argument);
    own.outcome = refusal(own.spirv).what();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, checked_build ? 4 << 20 : 256 << 10);  // Unoptimised frames are larger.
  pthread_t thread;
  REQUIRE_EQ(pthread_create(&thread, &attributes, translate, &job), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  CHECK_EQ(job.outcome, "it was accepted");
}

TEST_CASE("a switch of many cases does not nest") {
  const std::string source =
      "void main() { uint n = 0; switch (u(0)) { " + repeat("case {0}: n += 1; ", 1000) + " } put(n); }";
  CHECK_EQ(run(glsl(source), {400}), Words{600});
}

}  // namespace
}  // namespace scoria::spirv
