// Assembling, printing and validating SPIR-V, with SPIRV-Tools.
#include <algorithm>
#include <array>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp11>

#include "shader_source/shader_source.h"
#include "support/error.h"

namespace scoria::shader_source {
namespace {

// Both are indexed by the minor version number.
constexpr std::array spirv_environments{SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_UNIVERSAL_1_2,
                                        SPV_ENV_UNIVERSAL_1_3, SPV_ENV_UNIVERSAL_1_4, SPV_ENV_UNIVERSAL_1_5,
                                        SPV_ENV_UNIVERSAL_1_6};
constexpr std::array vulkan_environments{SPV_ENV_VULKAN_1_0, SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_2,
                                         SPV_ENV_VULKAN_1_3};

enum class Input : uint8_t { text, words };

// Runs `step`, which says whether it succeeded, and throws what the tools logged if it did not.
template <typename Step>
void run_tools(spv_target_env environment, Input input, Step step) {
  std::string log;
  spvtools::SpirvTools tools(environment);
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t& position, const char* message) {
    if (input == Input::text) log += fmt::format("line {}: ", position.line + 1);
    log += fmt::format("{}\n", message);
  });
  if (!step(tools)) fail(ErrorKind::invalid_input, "{}", log);
}

// SPIRV-Tools refuses a source language that is newer than itself, as Slang is in Debian 12. It has no meaning to
// check.
Spirv without_source_language(std::span<const uint32_t> words) {
  constexpr size_t header_words = 5;
  Spirv copy(words.begin(), words.end());
  for (size_t i = header_words; i + 1 < copy.size(); i += std::max(copy[i] >> spv::WordCountShift, 1U)) {
    if (static_cast<spv::Op>(copy[i] & spv::OpCodeMask) == spv::Op::OpSource) copy[i + 1] = 0;
  }
  return copy;
}

}  // namespace

Spirv assemble(std::string_view text, SpirvVersion version) {
  const uint32_t minor = (static_cast<uint32_t>(version) >> 8) & 0xff;
  Spirv words;
  run_tools(spirv_environments.at(minor), Input::text, [&](const spvtools::SpirvTools& tools) {
    return tools.Assemble(text.data(), text.size(), &words, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS);
  });
  return words;
}

std::string disassemble(std::span<const uint32_t> words) {
  std::string text;
  run_tools(spirv_environments.back(), Input::words, [&](const spvtools::SpirvTools& tools) {
    return tools.Disassemble(words.data(), words.size(), &text,
                             SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT);
  });
  return text;
}

void validate(std::span<const uint32_t> words, VulkanVersion vulkan) {
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  options.SetWorkgroupScalarBlockLayout(true);
  options.SetAllowLocalSizeId(true);
  const Spirv checked = without_source_language(words);
  run_tools(vulkan_environments.at(static_cast<size_t>(vulkan)), Input::words,
            [&](const spvtools::SpirvTools& tools) { return tools.Validate(checked.data(), checked.size(), options); });
}

}  // namespace scoria::shader_source
