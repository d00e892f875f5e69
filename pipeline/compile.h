// From a key and its SPIR-V to a back end's binary.
#pragma once

#include <cstdint>
#include <span>

#include "codegen/backend.h"
#include "pipeline/key.h"

namespace scoria::pipeline {

// Throws Error, whose message names the cause and, for bad SPIR-V, the word offset.
codegen::Binary compile(const Key& key, std::span<const uint32_t> spirv);

// Also tells `observer` of each pass. The first is "spirv_to_ir", before which the shader is empty.
codegen::Binary compile(const Key& key, std::span<const uint32_t> spirv, ir::PassRunner& observer);

}  // namespace scoria::pipeline
