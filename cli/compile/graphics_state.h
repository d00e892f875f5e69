// The graphics state for shaders that come without a program: what the flags say, and defaults for the rest.
#pragma once

#include <string>
#include <vector>

#include "ir/ir.h"
#include "pipeline/graphics_state.h"

namespace scoria::cli {

struct GraphicsOptions {
  std::vector<std::string> attributes;   // LOCATION=FORMAT
  std::vector<std::string> attachments;  // NUMBER=FORMAT
  std::string blend;                     // A name, or SOURCE,DESTINATION[,OP]
  uint32_t samples = 1;
  bool sample_shading = false;
  bool alpha_to_coverage = false;
  bool points = false;
};

// Throws Error if the options suit no shader at all.
void check_graphics_options(const GraphicsOptions& options);

// These take a shader as the front end leaves it, and give each of its inputs an attribute, or each of its colours an
// attachment.
fixed_function::VertexState vertex_state(const GraphicsOptions& options, const ir::Shader& shader);
fixed_function::FragmentState fragment_state(const GraphicsOptions& options, const ir::Shader& shader);

}  // namespace scoria::cli
