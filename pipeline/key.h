// Everything but the SPIR-V itself that decides a pipeline's code. The compiler sees nothing else.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "ir/layout.h"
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

struct Key {
  Hash128 spirv;
  std::string entry_point = "main";
  std::vector<SpecializationValue> specialization;  // Sorted by id.
  std::vector<ir::BindingLayout> bindings;          // Sorted by set and binding.
  std::string target = "cpu";
  uint32_t subgroup_size = 0;
  std::string options;  // SCORIA_OPTIONS, normalised.
  Hash128 build;

  bool operator==(const Key&) const = default;
};

// Completes `state`, so that requests for the same code get equal keys: sorts its lists, normalises its options, takes
// subgroup size 0 as the target's default, and fills in the target's name and the hashes. Throws Error if it is
// invalid.
Key make_key(Key state, std::span<const uint32_t> spirv, const codegen::TargetInfo& target);

}  // namespace scoria::pipeline
