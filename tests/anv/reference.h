// Runs a test's shader on the IR's interpreter. That has only compute shaders' operations, so the shader's text goes
// into one, among GLSL that stands for its variables, built-ins, derivatives and textures.
#pragma once

#include <array>
#include <vector>

#include "tests/anv/resources.h"
#include "tests/anv/shader.h"

namespace scoria::anv_test {

// The places among an invocation's vectors. Those below are locations. reference.cpp has the same numbers in GLSL.
namespace vector {
enum : uint32_t {
  // Inputs.
  vertex_indices = 32,  // gl_VertexIndex, gl_InstanceIndex, gl_BaseVertex and gl_BaseInstance.
  draw_index,
  frag_coord,
  facing,   // gl_FrontFacing, gl_HelperInvocation and gl_PrimitiveID.
  samples,  // gl_SampleID, gl_SampleMaskIn and gl_SamplePosition.
  point_coord,
  // Outputs.
  second_source = 32,
  position,
  extras,  // gl_PointSize, gl_Layer and gl_ViewportIndex.
  distances,
  fate,  // Whether the pixel is alive, gl_FragDepth and gl_SampleMask.
  count = 38,
};
}  // namespace vector

using Vectors = std::array<codegen::Vector, vector::count>;

struct Reference {
  std::vector<Vectors> outputs;
  std::vector<uint32_t> storage;
};

// Each four invocations are a quad. A helper's atomics do nothing.
Reference interpret(const Shader& shader, const Resources& resources, std::vector<Vectors> inputs);

// Floats may differ by rounding.
void check_word(std::string_view name, size_t invocation, bool is_float, uint32_t actual, uint32_t expected);

}  // namespace scoria::anv_test
