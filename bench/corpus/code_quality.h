// Compiles a folder of SPIR-V on an emulated device and on its rival, and compares the code and the time.
// docs/performance.md gives the method.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "bench/corpus/rivals.h"

namespace scoria::bench {

// Each figure is Scoria's, and then the rival's.
struct CodeComparison {
  struct Shader {
    std::string name;
    uint32_t width = 0;
    std::vector<std::array<double, 2>> figures;  // For each of the rival's metrics.
  };
  struct Pipeline {
    std::string name;
    std::array<double, 2> compile_ms;
  };

  const Rival& rival;
  std::vector<Shader> shaders;
  std::vector<Pipeline> pipelines;
  std::vector<std::string> left_out;  // Each names a pipeline or a shader, and says why.
};

CodeComparison compare_code(const std::filesystem::path& folder, const std::string& scoria_manifest, const Rival& rival,
                            const std::string& rival_manifest, unsigned rounds);

std::string to_text(const CodeComparison& comparison);
std::string to_json(const CodeComparison& comparison);

}  // namespace scoria::bench
