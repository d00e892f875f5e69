#include "tests/anv/reference.h"

#include <doctest/doctest.h>

#include <bit>
#include <cmath>

#include "ir/interpreter/interpreter.h"
#include "shader_source/shader_source.h"
#include "spirv_to_ir/spirv_to_ir.h"

namespace scoria::anv_test {
namespace {

constexpr std::string_view stand_ins = R"(
layout(binding = 2) buffer Inputs { uvec4 inputs[][38]; };
layout(binding = 3) buffer Outputs { uvec4 outputs[][38]; };
#define IN(place) inputs[gl_GlobalInvocationID.x][place]
#define FLOATS(place) uintBitsToFloat(IN(place))
#define OUT(place) outputs[gl_GlobalInvocationID.x][place]

int my_VertexIndex = int(IN(32).x), my_InstanceIndex = int(IN(32).y), my_BaseVertex = int(IN(32).z);
int my_BaseInstance = int(IN(32).w), my_DrawID = int(IN(33).x);
vec4 my_FragCoord = FLOATS(34);
bool my_FrontFacing = IN(35).x != 0, my_HelperInvocation = IN(35).y != 0;
int my_PrimitiveID = int(IN(35).z), my_SampleID = int(IN(36).x), my_SampleMaskIn[1] = {int(IN(36).y)};
vec2 my_SamplePosition = FLOATS(36).zw, my_PointCoord = FLOATS(37).xy;

vec4 my_Position;
float my_PointSize = 1, my_ClipDistance[4], my_FragDepth;
int my_Layer = 0, my_ViewportIndex = 0, my_SampleMask[1];
bool alive = true;
#define my_demote (alive = false, my_HelperInvocation = true)
#define my_discard { alive = false; return; }
#define my_atomicAdd(word, value) (my_HelperInvocation ? 0 : atomicAdd(word, value))

#define my_dFdxFine(x) (subgroupShuffle(x, gl_SubgroupInvocationID | 1) - subgroupShuffle(x, gl_SubgroupInvocationID & 2))
#define my_dFdyFine(x) (subgroupShuffle(x, gl_SubgroupInvocationID | 2) - subgroupShuffle(x, gl_SubgroupInvocationID & 1))
#define my_dFdxCoarse(x) (subgroupShuffle(x, 1) - subgroupShuffle(x, 0))
#define my_dFdyCoarse(x) (subgroupShuffle(x, 2) - subgroupShuffle(x, 0))
#define my_interpolateAtOffset(v, at) (v + (at).x * my_dFdxCoarse(v) + (at).y * my_dFdyCoarse(v))

struct Plane { float w; } plane = Plane(16);
struct Layers { float w; } layers = Layers(20);
struct Cube { float w; } cube = Cube(24);
struct Volume { float w; } volume = Volume(28);
struct Shadow { float w; } shadow = Shadow(32);
const float BIAS = 7, LEVEL = 14, GRADIENT = 21, GATHER = 28, FETCH = 42;
float weigh(vec3 v, float first) { return dot(v, first + vec3(0, 1, 2)); }
float weigh(vec2 v, float first) { return weigh(vec3(v, 0), first); }
vec4 texel(float sum) { return sum + vec4(0, 100, 200, 300); }
vec4 my_texture(Plane t, vec2 p) { return texel(t.w + weigh(p, 1)); }
vec4 my_texture(Layers t, vec3 p) { return texel(t.w + weigh(p.xy, 1) + 4 * p.z); }
vec4 my_texture(Cube t, vec3 p) { return texel(t.w + weigh(p / max(abs(p.x), max(abs(p.y), abs(p.z))), 1)); }
vec4 my_texture(Volume t, vec3 p) { return texel(t.w + weigh(p, 1)); }
float my_texture(Shadow t, vec3 p) { return t.w + weigh(p.xy, 1) + 5 * p.z; }
vec4 my_texture(Plane t, vec2 p, float bias) { return my_texture(t, p) + BIAS + 6 * bias; }
float my_texture(Shadow t, vec3 p, float bias) { return my_texture(t, p) + BIAS + 6 * bias; }
#define my_textureLod(t, p, level) (my_texture(t, p) + LEVEL + 6 * (level))
#define my_textureOffset(t, p, offset) (my_texture(t, p) + weigh(offset, 13))
#define my_textureGrad(t, p, x, y) (my_texture(t, p) + GRADIENT + weigh(x, 7) + weigh(y, 10))
#define my_textureGather(t, p, component) (my_texture(t, p) + GATHER + 0.5 * component)
#define my_textureGatherOffset(t, p, offset, component) (my_textureGather(t, p, component) + weigh(offset, 13))
#define my_texelFetch(t, p, level) (my_texture(t, p) + FETCH + 6 * (level))
ivec2 my_textureSize(Plane t, int level) { return ivec2(16, 8) >> level; }
ivec3 my_textureSize(Layers t, int level) { return ivec3(ivec2(20, 8) >> level, 5); }
#define my_textureQueryLevels(t) 3

#define TEXEL(p) storage.words[192 + 8 * (p).y + (p).x]
#define my_imageLoad(image, p) uvec4(TEXEL(p))
#define my_imageStore(image, p, value) if (!my_HelperInvocation) TEXEL(p) = (value).x
#define my_imageAtomicAdd(image, p, value) my_atomicAdd(TEXEL(p), value)
)";

constexpr std::string_view built_in_outputs = R"(
  OUT(33) = floatBitsToUint(my_Position);
  OUT(34) = uvec4(floatBitsToUint(my_PointSize), my_Layer, my_ViewportIndex, 0);
  for (int i = 0; i < 4; ++i) OUT(35)[i] = floatBitsToUint(my_ClipDistance[i]);
  OUT(36) = uvec4(alive, floatBitsToUint(my_FragDepth), my_SampleMask[0], 0);
)";

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
}

std::string as_compute_shader(const Shader& shader) {
  std::string body = shader.body;
  for (const std::string name :
       {"main", "discard", "demote", "dFd", "interpolateAt", "texture", "texelFetch", "atomicAdd", "image"})
    replace_all(body, name, "my_" + name);
  replace_all(body, "gl_", "my_");
  std::string variables;
  std::string stores;
  for (const Variable& input : shader.inputs)
    variables += fmt::format("{0} {1} = {0}({2}({3}));\n", input.type, input.name, input.is_float() ? "FLOATS" : "IN",
                             input.location);
  for (const Variable& output : shader.outputs) {
    variables += fmt::format("{} {};\n", output.type, output.name);
    stores += fmt::format("OUT({}).{} = {}({});\n", output.is_second_source ? vector::second_source : output.location,
                          std::string_view("xyzw", output.components()),
                          output.is_float()          ? "floatBitsToUint"
                          : output.components() == 1 ? "uint"
                                                     : fmt::format("uvec{}", output.components()),
                          output.name);
  }
  return fmt::format(
      "#version 460\n#extension GL_KHR_shader_subgroup_shuffle : require\nlayout(local_size_x = 4) in;\n"
      "{}{}{}{}void main() {{ my_main(); {}{}}}\n",
      buffer_declarations, stand_ins, variables, body, stores, built_in_outputs);
}

}  // namespace

Reference interpret(const Shader& shader, const Resources& resources, std::vector<Vectors> inputs) {
  const auto code = spirv::spirv_to_ir(shader_source::compile_glsl(as_compute_shader(shader)), {.subgroup_size = 4});
  Reference reference{std::vector<Vectors>(inputs.size()), resources.storage};
  std::vector<uint32_t> uniforms = resources.uniforms;
  const auto bytes = [](auto& items) { return std::as_writable_bytes(std::span(items)); };
  ir::interpret(*code, {.num_workgroups = {static_cast<uint32_t>(inputs.size() / 4), 1, 1},
                        .buffers = {{0, uniform_binding, 0, bytes(uniforms)},
                                    {0, storage_binding, 0, bytes(reference.storage)},
                                    {0, 2, 0, bytes(inputs)},
                                    {0, 3, 0, bytes(reference.outputs)}},
                        .push_constants = std::as_bytes(std::span(resources.push))});
  return reference;
}

void check_word(std::string_view name, size_t invocation, bool is_float, uint32_t actual, uint32_t expected) {
  const auto a = std::bit_cast<float>(actual);
  const auto b = std::bit_cast<float>(expected);
  if (is_float) {
    REQUIRE_MESSAGE(std::abs(a - b) <= 1e-4F * (1 + std::abs(b)), name, " of invocation ", invocation, " is ", a,
                    ", not ", b);
  } else {
    REQUIRE_MESSAGE(actual == expected, name, " of invocation ", invocation);
  }
}

}  // namespace scoria::anv_test
