// Specialisation, entry points, decorations, versions and debug information.
#include "tests/spirv_to_ir/examples/example.h"

namespace scoria::spirv {
namespace {

Example specialization() {
  const Spirv spirv = glsl(R"(
    layout(constant_id = 0) const int size = 2;
    layout(constant_id = 1) const bool flag = false;
    layout(constant_id = 2) const float scale = 1.5;
    layout(constant_id = 3) const uint64_t wide = 1;
    layout(constant_id = 4) const int8_t narrow = int8_t(1);
    const ivec2 pair = ivec2(size * 2, flag ? -size : 0).yx;
    void main() {
      int list[size + 1];
      for (int i = 0; i < list.length(); ++i) list[i] = i;
      put(list[u(0)]); put(pair.x); put(pair.y); put(scale); put64(wide); put(int(narrow));
    })");
  return {"specialisation reaches expressions, composites and array lengths",
          spirv,
          {5},
          {5, -5, 10, 1.5F, 3, 2, -2},
          {.specialization = {{0, 5}, {1, 1}, {3, 0x200000003}, {4, 0xfe}}}};
}

Example workgroup_size() {
  const Spirv spirv = glsl(R"(
    layout(local_size_y_id = 7) in;
    void main() { outputs[id] = gl_WorkGroupSize.y * 10 + gl_LocalInvocationID.y + gl_NumWorkGroups.z * 100; })");
  return {"the WorkgroupSize built-in overrides LocalSize", spirv, {}, {130, 131, 132}, {.specialization = {{7, 3}}}};
}

Example local_size_id() {
  const Spirv spirv = assembly({.modes = "OpExecutionModeId %main LocalSizeId %1u %1u %depth",
                                .decorations = "OpDecorate %depth SpecId 0",
                                .declarations = "%depth = OpSpecConstant %uint 1",
                                .main = R"(
    %first = OpAccessChain %uint_ptr %output %0u %0u
    OpAtomicStore %first %1u %0u %0u
    OpControlBarrier %2u %2u %0u
    %old = OpAtomicIIncrement %uint %first %1u %0u
    OpReturn)"});
  return {"LocalSizeId takes specialisation constants", spirv, {}, {6}, {.specialization = {{0, 6}}}};
}

Example hints() {
  const Spirv spirv = assembly({.main = R"(
    OpAssumeTrueKHR %true
    %hinted = OpExpectKHR %uint %u0 %1u
    %call = OpFunctionCall %void %put %hinted
    OpReturn)"});
  return {"a hint changes no value, even if it expects another", spirv, {7}, {7}};
}

Example entry_points() {
  const Spirv spirv = assembly({.modes = R"(
    OpEntryPoint GLCompute %other "other" %output %written
    OpEntryPoint GLCompute %imaging "imaging" %image
    OpExecutionMode %main LocalSize 2 2 2
    OpExecutionMode %other LocalSize 1 1 1
    OpExecutionMode %imaging LocalSize 1 1 1)",
                                .decorations = R"(
    OpDecorate %image DescriptorSet 1
    OpDecorate %image Binding 0)",
                                .declarations = R"(
    %image_type = OpTypeImage %float 2D 0 0 0 2 Rgba8
    %image_ptr = OpTypePointer UniformConstant %image_type
    %image = OpVariable %image_ptr UniformConstant)",
                                .functions = R"(
    %other = OpFunction %void None %main_type
    %other_entry = OpLabel
    %call_8u = OpFunctionCall %void %put %8u
    OpReturn
    OpFunctionEnd
    %imaging = OpFunction %void None %main_type
    %imaging_entry = OpLabel
    %loaded = OpLoad %image_type %image
    OpReturn
    OpFunctionEnd)"});
  return {"only the chosen entry point matters, though another uses images", spirv, {}, {8}, {.entry_point = "other"}};
}

Example decoration_groups() {
  const Spirv spirv = assembly({.decorations = R"(
    OpDecorate %bound DescriptorSet 0
    OpDecorate %bound Binding 0
    %bound = OpDecorationGroup
    OpDecorate %third Offset 8
    %third = OpDecorationGroup
    OpDecorate %record Block
    OpGroupDecorate %bound %view
    OpGroupMemberDecorate %third %record 0)",
                                .declarations = R"(
    %record = OpTypeStruct %uint
    %record_ptr = OpTypePointer StorageBuffer %record
    %view = OpVariable %record_ptr StorageBuffer)",
                                .interface = "%view",
                                .main = R"(
    %whole = OpLoad %record %view
    %member = OpCompositeExtract %uint %whole 0
    %call_member = OpFunctionCall %void %put %member
    OpReturn)"});
  return {"decoration groups apply to ids and to members", spirv, {1, 2, 3}, {3}};
}

Example oldest_version() {
  const Spirv spirv =
      glsl(R"(
    void main() { u(0) += 1; put(u(0) + inputs.length()); })",
           1, {.spirv = shader_source::SpirvVersion::v1_0, .vulkan = shader_source::VulkanVersion::v1_0});
  return {"SPIR-V 1.0 marks storage buffers with BufferBlock", spirv, {10, 0}, {13}};
}

// Without the prelude: glslang 12 crashes on a global's initialiser when it emits this debug information.
Example debug_info() {
  constexpr std::string_view source = R"(#version 460
    layout(binding = 2) buffer Data { uint words[]; } data[2];
    uint twice(uint x) { return x * 2; }
    void main() { for (uint i = 0; i < 2; ++i) data[1].words[i] = twice(data[0].words[i]); })";
  const Spirv spirv = shader_source::compile_glsl(source, {.debug_info = shader_source::DebugInfo::non_semantic});
  return {"non-semantic instructions change nothing", spirv, {3, 4}, {6, 8}};
}

Example newest_version() {
  const Spirv spirv = glsl("void main() { put(u(0) + id); }", 2, {.spirv = shader_source::SpirvVersion::v1_6});
  return {"SPIR-V 1.6 is read", spirv, {10}, {10, 11}};
}

}  // namespace

std::vector<Example> declaration_examples() {
  return {specialization(), workgroup_size(), local_size_id(), entry_points(), decoration_groups(),
          oldest_version(), newest_version(), debug_info(),    hints()};
}

}  // namespace scoria::spirv
