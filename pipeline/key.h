// Everything but the SPIR-V itself that decides a pipeline's code. The compiler sees nothing else.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "ir/layout.h"
#include "pipeline/graphics_state.h"
#include "support/hash.h"

namespace scoria::codegen {
struct TargetInfo;
}  // namespace scoria::codegen

namespace scoria::pipeline {

struct SpecializationValue {
  uint32_t id = 0;
  uint64_t bits = 0;  // Zero-extended.

  auto operator<=>(const SpecializationValue&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct StageKey {
  VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
  Hash128 spirv;
  std::string entry_point = "main";
  std::vector<SpecializationValue> specialization;  // Sorted by id.

  auto operator<=>(const StageKey&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Key {
  std::vector<StageKey> stages = {{}};      // In the order in which they run.
  std::vector<ir::BindingLayout> bindings;  // Sorted by set and binding.
  GraphicsState graphics;
  std::string target = "cpu";
  uint32_t subgroup_size = 0;
  std::string options;  // SCORIA_OPTIONS, normalised.
  Hash128 build;

  bool is_compute() const { return stages[0].stage == VK_SHADER_STAGE_COMPUTE_BIT; }
  bool operator==(const Key&) const = default;
};

using Words = std::span<const uint32_t>;
using Modules = std::vector<Words>;  // The SPIR-V of each of a key's stages.

// Completes `state`, so that requests for the same code get equal keys: sorts its lists, normalises its graphics state
// and options, takes subgroup size 0 as the target's default, and fills in the target's name and the hashes. Throws
// Error if it is invalid.
Key make_key(Key state, const Modules& modules, const codegen::TargetInfo& target);

}  // namespace scoria::pipeline
