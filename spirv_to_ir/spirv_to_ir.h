// The SPIR-V front end. It translates one entry point and the functions that it calls, and lowers nothing.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "ir/ir.h"

namespace scoria::spirv {

struct Options {
  std::optional<ir::Stage> stage;  // If open, the first entry point with the name decides.
  std::string_view entry_point = "main";
  std::map<uint32_t, uint64_t> specialization;  // From SpecId to zero-extended bits.
  uint32_t subgroup_size = 8;
};

// Returns valid IR, or throws Error with the word offset and the cause.
std::unique_ptr<ir::Shader> spirv_to_ir(std::span<const uint32_t> words, const Options& options);

}  // namespace scoria::spirv
