// Compiles a folder of SPIR-V on the `amd` device and on RADV, and compares the code and the time. docs/amd.md gives
// the method.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

namespace scoria::bench {

struct CodeFigures {
  double instructions = 0;
  double code_bytes = 0;
  double vgprs = 0;       // As the hardware allocates them.
  double used_vgprs = 0;  // For RADV, its demand before scheduling, which is the least that it could use.
};

// Each figure is Scoria's, and then RADV's.
struct CodeComparison {
  struct Shader {
    std::string name;
    std::array<CodeFigures, 2> figures;
  };
  struct Pipeline {
    std::string name;
    std::array<double, 2> compile_ms;
  };

  std::vector<Shader> shaders;
  std::vector<Pipeline> pipelines;
  std::vector<std::string> left_out;  // Each names a pipeline, and says why.
};

CodeComparison compare_code(const std::filesystem::path& folder, const std::string& scoria_manifest,
                            const std::string& radv_manifest, unsigned rounds);

std::string to_text(const CodeComparison& comparison);
std::string to_json(const CodeComparison& comparison);

}  // namespace scoria::bench
