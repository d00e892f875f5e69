// The order of the passes between the front end and a back end.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "fixed_function/stages/abi.h"
#include "ir/passes/lowering_options.h"
#include "ir/passes/pass_runner.h"
#include "pipeline/key.h"

namespace scoria::pipeline {

// A pipeline's stages, in the order in which they run.
using Shaders = std::vector<std::unique_ptr<ir::Shader>>;

// The passes that need neither the layout, nor other state, nor another stage. They leave one optimised function whose
// inputs and outputs are in slots.
void lower_to_shared_form(ir::Shader& shader, std::string_view options, const ir::LoweringOptions& target,
                          ir::PassRunner& runner);

// Takes the shared form. Leaves no variables, no pointers and only the operations that the target has.
void lower_to_target(ir::Shader& shader, std::span<const ir::BindingLayout> bindings, const ir::LoweringOptions& target,
                     ir::PassRunner& runner);

// Both of those, which is all that a compute shader needs.
void lower_shader(ir::Shader& shader, const Key& key, const ir::LoweringOptions& target, ir::PassRunner& runner);

// Takes the shared forms. Applies the key's state, links them, lowers them to the target and fuses fixed function into
// them, unless the target is emulated. A fragment shader that has no effect is removed, unless it is the only stage.
fixed_function::StageInterface lower_graphics_stages(Shaders& shaders, const Key& key,
                                                     const ir::LoweringOptions& target, ir::PassRunner& runner);

}  // namespace scoria::pipeline
