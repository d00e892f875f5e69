// Shaders for the stages between the vertex shader and the rasterizer.
#include "tests/spirv_to_ir/examples/example.h"

namespace scoria::spirv {

std::vector<Spirv> primitive_stage_examples() {
  using enum shader_source::GlslStage;
  return {stage_glsl(tessellation_control, R"(
    layout(vertices = 3) out;
    struct Pair { float a; ivec2 b; };
    layout(location = 0) out vec2 each[][2];
    layout(location = 2) patch out Pair pairs[2];
    void main() {
      each[gl_InvocationID][gl_PrimitiveID] = gl_in[gl_InvocationID].gl_Position.xy;
      barrier();
      gl_TessLevelOuter[gl_InvocationID] = pairs[gl_PrimitiveID].a = each[1][0].y;
    })"),
          stage_glsl(tessellation_evaluation, R"(
    layout(quads, cw) in;
    layout(location = 0) in vec2 each[][2];
    layout(location = 2) patch in float own;
    void main() { gl_Position = vec4(each[gl_PrimitiveID][1], own, gl_TessCoord.x + gl_TessLevelInner[0]); })"),
          stage_glsl(geometry, R"(
    layout(triangles, invocations = 2) in;
    layout(points, max_vertices = 4) out;
    layout(location = 0, stream = 1, xfb_buffer = 1, xfb_offset = 0) out Block { vec2 a; double b; };
    void main() {
      for (int i = 0; i < gl_PrimitiveIDIn; ++i) { a = gl_in[i].gl_Position.xy; EmitStreamVertex(1); }
      EndStreamPrimitive(1);
    })")};
}

}  // namespace scoria::spirv
