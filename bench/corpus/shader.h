// A SPIR-V file with no program: what a pipeline must declare for it.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "client/result.h"

namespace scoria::bench {

struct CorpusShader {
  // Throws Error if the file is not SPIR-V.
  explicit CorpusShader(const std::filesystem::path& path);

  std::vector<uint32_t> spirv;
  std::string entry_point;
  std::map<uint32_t, std::map<uint32_t, VkDescriptorSetLayoutBinding>> sets;  // By set and binding.
  // By location, the format of 32-bit numbers that holds each.
  std::map<uint32_t, VkFormat> inputs;
  std::map<uint32_t, VkFormat> outputs;
};

}  // namespace scoria::bench
