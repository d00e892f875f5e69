// Shaders as text, for tools and tests: GLSL through glslang, and SPIR-V assembly through SPIRV-Tools.
// The driver never links this. Bad input throws an Error of kind invalid_input that holds the tool's log.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace scoria::shader_source {

using Spirv = std::vector<uint32_t>;

// The values are the version words of SPIR-V's header.
enum class SpirvVersion : uint32_t {
  v1_0 = 0x10000,
  v1_1 = 0x10100,
  v1_2 = 0x10200,
  v1_3 = 0x10300,
  v1_4 = 0x10400,
  v1_5 = 0x10500,
  v1_6 = 0x10600,
};

// The values are the minor version numbers.
enum class VulkanVersion : uint8_t { v1_0, v1_1, v1_2, v1_3 };

enum class GlslStage : uint8_t { vertex, tessellation_control, tessellation_evaluation, geometry, fragment, compute };

enum class DebugInfo : uint8_t {
  names,         // OpName alone.
  lines,         // Also OpSource and OpLine.
  non_semantic,  // Also NonSemantic.Shader.DebugInfo.100.
};

struct GlslOptions {
  GlslStage stage = GlslStage::compute;
  SpirvVersion spirv = SpirvVersion::v1_5;
  VulkanVersion vulkan = VulkanVersion::v1_3;
  DebugInfo debug_info = DebugInfo::names;
  std::string file_name = "shader";  // Shown in errors and in debug information.
};

// Does not optimise. The entry point is "main".
Spirv compile_glsl(std::string_view source, const GlslOptions& options = {});

// Does not validate, so that tests can write broken modules. Numeric ids such as %7 keep their numbers.
Spirv assemble(std::string_view text, SpirvVersion version = SpirvVersion::v1_5);

std::string disassemble(std::span<const uint32_t> words);

// Checks the rules of SPIR-V and of the Vulkan environment, with scalar block layouts allowed.
void validate(std::span<const uint32_t> words, VulkanVersion vulkan = VulkanVersion::v1_3);

}  // namespace scoria::shader_source
