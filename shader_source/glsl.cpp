// GLSL to SPIR-V, with glslang.
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <array>
#include <deque>

#include "shader_source/shader_source.h"
#include "support/error.h"
#include "tool_support/files.h"
#include "tool_support/text.h"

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

// Serves each #include from beside the file that says it.
class Includer final : public glslang::TShader::Includer {
 public:
  IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override {
    constexpr size_t deepest = 64;
    const Path path = (Path(includer).parent_path() / name).lexically_normal();
    try {
      if (depth > deepest) fail(ErrorKind::over_limit, "includes nest more than {} deep", deepest);
      return keep(path, without_byte_order_mark(read_file(path)));
    } catch (const Error& error) {
      return keep("", error.what());  // To glslang, a result with no name is an error message.
    }
  }

  IncludeResult* includeSystem(const char* name, const char* includer, size_t depth) override {
    return includeLocal(name, includer, depth);
  }

  void releaseInclude(IncludeResult* /*result*/) override {}

 private:
  IncludeResult* keep(const std::string& name, std::string_view text) {
    const std::string& kept = texts_.emplace_back(text);
    return &results_.emplace_back(name, kept.data(), kept.size(), nullptr);
  }

  std::deque<std::string> texts_;
  std::deque<IncludeResult> results_;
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
  Includer includer;
  if (!shader.parse(GetDefaultResources(), default_glsl_version, false, messages, includer)) {
    fail(ErrorKind::invalid_input, "{}", shader.getInfoLog());
  }
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(messages)) fail(ErrorKind::invalid_input, "{}", program.getInfoLog());
  return generate(*program.getIntermediate(language), options.debug_info);
}

}  // namespace scoria::shader_source
