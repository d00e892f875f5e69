// GLSL to SPIR-V, with glslang.
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <array>

#include "shader_source/shader_source.h"
#include "support/error.h"

namespace scoria::shader_source {
namespace {

// Indexed by GlslStage.
constexpr std::array languages{EShLangVertex,   EShLangTessControl, EShLangTessEvaluation,
                               EShLangGeometry, EShLangFragment,    EShLangCompute};

// Indexed by VulkanVersion.
constexpr std::array clients{glslang::EShTargetVulkan_1_0, glslang::EShTargetVulkan_1_1, glslang::EShTargetVulkan_1_2,
                             glslang::EShTargetVulkan_1_3};

constexpr int vulkan_dialect_version = 100;
constexpr int default_glsl_version = 460;

// Owns glslang's tables of built-in symbols, which are slow to build and so are kept until the process ends.
struct GlslangProcess {
  GlslangProcess() { glslang::InitializeProcess(); }
  ~GlslangProcess() { glslang::FinalizeProcess(); }
};

Spirv generate(const glslang::TIntermediate& tree, DebugInfo debug_info) {
  glslang::SpvOptions options;
  options.generateDebugInfo = debug_info != DebugInfo::names;
  options.emitNonSemanticShaderDebugInfo = debug_info == DebugInfo::non_semantic;
  spv::SpvBuildLogger logger;
  Spirv words;
  glslang::GlslangToSpv(tree, words, &logger, &options);
  if (const std::string log = logger.getAllMessages(); !log.empty()) fail(ErrorKind::invalid_input, "{}", log);
  return words;
}

}  // namespace

Spirv compile_glsl(std::string_view source, const GlslOptions& options) {
  static const GlslangProcess process;

  const EShLanguage language = languages.at(static_cast<size_t>(options.stage));
  const char* text = source.data();
  const int length = static_cast<int>(source.size());
  const char* name = options.file_name.c_str();
  glslang::TShader shader(language);
  shader.setStringsWithLengthsAndNames(&text, &length, &name, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, vulkan_dialect_version);
  shader.setEnvClient(glslang::EShClientVulkan, clients.at(static_cast<size_t>(options.vulkan)));
  shader.setEnvTarget(glslang::EShTargetSpv, static_cast<glslang::EShTargetLanguageVersion>(options.spirv));
  shader.setDebugInfo(options.debug_info == DebugInfo::non_semantic);

  const auto messages = static_cast<EShMessages>(
      EShMsgSpvRules | EShMsgVulkanRules | (options.debug_info == DebugInfo::names ? EShMsgDefault : EShMsgDebugInfo));
  if (!shader.parse(GetDefaultResources(), default_glsl_version, false, messages)) {
    fail(ErrorKind::invalid_input, "{}", shader.getInfoLog());
  }
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(messages)) fail(ErrorKind::invalid_input, "{}", program.getInfoLog());
  return generate(*program.getIntermediate(language), options.debug_info);
}

}  // namespace scoria::shader_source
