// Turns the state that was typed as flags into a key for the modules of one pipeline.
#pragma once

#include <string>
#include <vector>

#include "cli/compile/graphics_state.h"
#include "cli/compile/module_interface.h"
#include "pipeline/key.h"

namespace scoria::cli {

struct Assignment {
  std::string constant;  // A name or an id.
  std::string value;

  bool is_for(const SpecializationConstant& declared) const {
    return constant == declared.name || constant == std::to_string(declared.id);
  }
};

struct StateOptions {
  std::string device = "cpu";
  std::vector<std::string> entry_points;  // If empty: the only one, or else "main".
  std::vector<Assignment> specialization;
  uint32_t subgroup_size = 0;
  std::string options;
  GraphicsOptions graphics;
  bool link = false;
};

// Throws Error if the state suits no module at all.
void check_state(const StateOptions& state);

struct Module {
  std::vector<uint32_t> spirv;
  ModuleInterface interface;
};

struct ChosenStage {
  const Module* module = nullptr;
  EntryPoint entry_point;
};

// One entry point; or when linking, one of each graphics stage that the modules have, in order.
std::vector<ChosenStage> choose_stages(const StateOptions& state, std::span<const Module> modules);

pipeline::Modules spirv_of(std::span<const ChosenStage> stages);

// Leaves out the constants that a module does not declare.
pipeline::Key make_key(const StateOptions& state, std::span<const ChosenStage> stages);

}  // namespace scoria::cli
