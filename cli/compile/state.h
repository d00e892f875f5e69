// Turns the state that was typed as flags into a key for one module.
#pragma once

#include <string>
#include <vector>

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
  std::string entry_point;  // If empty: the only one, or else "main".
  std::vector<Assignment> specialization;
  uint32_t subgroup_size = 0;
  std::string options;
};

// Throws Error if the state suits no module at all.
void check_state(const StateOptions& state);

// Leaves out the constants that the module does not declare.
pipeline::Key make_key(const StateOptions& state, const ModuleInterface& interface, std::span<const uint32_t> spirv);

}  // namespace scoria::cli
