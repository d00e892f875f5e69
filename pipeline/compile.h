// From a key and its SPIR-V to a back end's binaries.
#pragma once

#include <memory>

#include "codegen/backend.h"
#include "pipeline/code.h"
#include "pipeline/key.h"

namespace scoria::pipeline {

class ShaderStore;

// The front end alone.
std::unique_ptr<ir::Shader> translate(const StageKey& stage, Words spirv, uint32_t subgroup_size);

// Throws Error, whose message names the cause and, for bad SPIR-V, the word offset. A store only saves time: the code
// is the same without one.
Code compile(const Key& key, const Modules& modules, ShaderStore* store = nullptr);

// Also tells `observer` of each pass. The first of a stage that is not in the store is "spirv_to_ir", before which the
// shader is empty.
Code compile(const Key& key, const Modules& modules, ir::PassRunner& observer, ShaderStore* store = nullptr);

}  // namespace scoria::pipeline
