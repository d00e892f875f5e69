// Vertex and fragment shaders, with the IR that each becomes once its inputs and outputs are slots.
#include <fmt/core.h>

#include "tests/spirv_to_ir/examples/example.h"

namespace scoria::spirv {
namespace {

using shader_source::GlslStage;

constexpr std::string_view extensions = R"(#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : enable
#extension GL_EXT_shader_16bit_storage : enable
#extension GL_EXT_nonuniform_qualifier : enable
#extension GL_EXT_samplerless_texture_functions : enable
#extension GL_EXT_demote_to_helper_invocation : enable
#extension GL_EXT_multiview : enable
#extension GL_KHR_memory_scope_semantics : enable
#extension GL_ARB_shader_viewport_layer_array : enable
#extension GL_ARB_sparse_texture2 : enable
#extension GL_ARB_sparse_texture_clamp : enable
#extension GL_AMD_gpu_shader_half_float_fetch : enable
)";

Spirv vertex(std::string_view source) { return stage_glsl(GlslStage::vertex, source); }
Spirv fragment(std::string_view source) { return stage_glsl(GlslStage::fragment, source); }

// With the input `v`, and the output `o`.
Spirv shading(std::string_view source) {
  return fragment(fmt::format("layout(location = 0) flat in vec4 v; layout(location = 0) out float o; {}", source));
}

}  // namespace

Spirv stage_glsl(GlslStage stage, std::string_view source) {
  return shader_source::compile_glsl(fmt::format("{}{}", extensions, source), {.stage = stage});
}

std::vector<StageExample> stage_examples() {
  return {
      {"rows start in new slots, at the variable's component", vertex(R"(
         layout(location = 1) in mat3x2 m;
         layout(location = 4, component = 2) in int n[2];
         layout(location = 2, component = 1) out vec2 a[2];
         layout(location = 5) out int b;
         void main() { a[1] = m[2]; b = n[1]; })"),
       R"(shader stage=vertex
         %0 = load_input slot=3
         %1 = load_input slot=3 component=1
         %2 = load_input slot=5 component=2
         store_output %0 slot=3 component=1
         store_output %1 slot=3 component=2
         store_output %2 slot=5 flags=integer)"},
      {"narrow scalars are widened by their type, and wide ones split", vertex(R"(
         layout(location = 0) in dvec3 d[2];
         layout(location = 4) in float16_t h;
         layout(location = 5) in i16vec2 n;
         layout(location = 0, component = 2) out double e;
         layout(location = 1) out float16_t g;
         layout(location = 2) out int16_t s;
         layout(location = 3) out uint16_t u;
         void main() { e = d[1].z; g = -h; s = n.x; u = uint16_t(n.y); })"),
       R"(shader stage=vertex
         %0 = load_input slot=3
         %1 = load_input slot=3 component=1
         %2 = load_input slot=4
         %3:16 = f2f %2
         %4:16 = fneg %3
         %5 = load_input slot=5
         %6:16 = i2i %5
         %7 = load_input slot=5 component=1
         %8:16 = i2i %7
         store_output %0 slot=0 component=2 flags=integer
         store_output %1 slot=0 component=3 flags=integer
         %9 = f2f %4
         store_output %9 slot=1
         %10 = i2i %6
         store_output %10 slot=2 flags=integer
         %11 = u2u %8
         store_output %11 slot=3 flags=integer)"},
      {"built-in outputs are stored once, and only if written", vertex(R"(
         out gl_PerVertex { invariant vec4 gl_Position; float gl_PointSize, gl_ClipDistance[5], gl_CullDistance[1]; };
         layout(location = 0) in vec2 p;
         void main() {
           gl_Position.x = p.x * p.y;
           gl_Position.x += p.x;
           gl_ClipDistance[4] = p.y;
           gl_Layer = gl_InstanceIndex;
           if (gl_VertexIndex == gl_BaseVertex) return;
           gl_ViewportIndex = gl_DrawID;
         })"),
       R"(shader stage=vertex clip_distances=5
         %0 = load_input slot=0
         %1 = load_input slot=0 component=1
         %2 = fmul exact %0, %1
         %3 = fadd exact %2, %0
         %4 = system_value instance_index
         %5 = system_value vertex_index
         %6 = system_value base_vertex
         %7 = ieq %5, %6
         %8 = system_value draw_index
         %9 = select %7, 0, %8
         store_output %3 slot=position
         store_output %1 slot=clip_distance_1
         store_output %4 slot=layer flags=integer
         store_output %9 slot=viewport flags=integer)"},
      {"an array of structures is indexed by selects", vertex(R"(
         struct S { float a; int b; };
         layout(location = 0) in int i;
         layout(location = 3) out S s[2];
         void main() { s[0].a = 2.0; s[i].b = 7; })"),
       R"(shader stage=vertex
         %0 = load_input slot=0
         %1 = ieq %0, 0
         %2 = ieq %0, 1
         %3 = select %1, 7, 0
         %4 = select %2, 7, 0
         store_output 2.0 slot=3
         store_output %3 slot=4 flags=integer
         store_output %4 slot=6 flags=integer)"},
      {"members have their own locations and interpolation", fragment(R"(
         layout(location = 2) in Block {
           float a;
           noperspective centroid float b;
           layout(location = 7, component = 3) flat int i;
           sample float c[2];
         } v;
         in float gl_ClipDistance[2];
         layout(location = 1) out vec4 o;
         void main() { o = vec4(v.a, v.b, v.c[v.i], gl_ClipDistance[1]); })"),
       R"(shader stage=fragment runs_per_sample clip_distances=2
         %0 = load_interpolated perspective 0.5, 0.5 slot=2
         %1 = system_value centroid_position
         %2 = system_value centroid_position component=1
         %3 = load_interpolated linear %1, %2 slot=3
         %4 = load_input slot=7 component=3
         %5 = system_value sample_position
         %6 = system_value sample_position component=1
         %7 = load_interpolated perspective %5, %6 slot=9
         %8 = load_interpolated perspective %5, %6 slot=8
         %9 = ieq %4, 0
         %10 = select %9, %8, %7
         %11 = load_interpolated perspective 0.5, 0.5 slot=clip_distance_0 component=1
         store_output %0 slot=1
         store_output %3 slot=1 component=1
         store_output %10 slot=1 component=2
         store_output %11 slot=1 component=3)"},
      {"an input is interpolated where the shader asks", fragment(R"(
         layout(location = 0) in vec2 v;
         layout(location = 1) flat in float f;
         layout(location = 0) out vec4 o;
         void main() {
           o = vec4(interpolateAtCentroid(v.y), interpolateAtSample(v, 3).x, interpolateAtOffset(v.x, vec2(0.25, f)),
                    interpolateAtCentroid(f));
         })"),
       R"(shader stage=fragment
         %0 = system_value centroid_position
         %1 = system_value centroid_position component=1
         %2 = load_interpolated perspective %0, %1 slot=0 component=1
         %3 = sample_position_of 3
         %4 = sample_position_of 3 component=1
         %5 = load_interpolated perspective %3, %4 slot=0
         %6 = load_input slot=1
         %7 = fadd %6, 0.5
         %8 = load_interpolated perspective 0.75, %7 slot=0
         store_output %2 slot=0
         store_output %5 slot=0 component=1
         store_output %8 slot=0 component=2
         store_output %6 slot=0 component=3)"},
      {"fragment built-ins and the second colour have slots", fragment(R"(
         layout(early_fragment_tests) in;
         layout(location = 0, index = 1) out float second;
         void main() {
           second = gl_FrontFacing ? gl_PointCoord.y : gl_FragCoord.w;
           gl_SampleMask[0] = gl_SampleMaskIn[0] ^ gl_SampleID;
         })"),
       R"(shader stage=fragment early_fragment_tests runs_per_sample
         %0 = system_value front_facing
         %1 = ine %0, 0
         %2 = system_value point_coord component=1
         %3 = system_value frag_coord component=3
         %4 = select %1, %2, %3
         %5 = system_value sample_mask_in
         %6 = system_value sample_id
         %7 = ixor %5, %6
         store_output %4 slot=dual_source
         store_output %7 slot=sample_mask flags=integer)"},
      {"a discard in a function demotes, and skips to the outputs", shading(R"(
         void test(float x) { if (x < 0.0) discard; }
         void main() { test(v.x); gl_FragDepth = dFdxCoarse(v.y); })"),
       R"(shader stage=fragment
         %0 = load_input slot=0
         %1 = flt %0, 0.0
         %2 = scope ^a {
           if %1 {
             demote
             exit ^a 0
           }
           %3 = load_input slot=0 component=1
           %4 = derivative coarse_x %3
           exit ^a %4
         }
         store_output %2 slot=depth)"},
      {"whether a lane helps is asked anew after a demote", shading(R"(
         void main() { bool before = gl_HelperInvocation; demote; o = before == helperInvocationEXT() ? v.x : v.y; })"),
       R"(shader stage=fragment
         %0 = is_helper
         demote
         %1 = is_helper
         %2 = ieq %0, %1
         %3 = load_input slot=0
         %4 = load_input slot=0 component=1
         %5 = select %2, %3, %4
         store_output %5 slot=0)"},
      {"equal derivatives and samples are taken once, and unused ones never", shading(R"(
         layout(binding = 0) uniform sampler1D t;
         void main() { texture(t, dFdy(v.z)); o = texture(t, dFdx(v.x)).x - texture(t, dFdx(v.x)).y + fwidth(v.x); })"),
       R"(shader stage=fragment
         %0 = descriptor 0
         %1 = load_input slot=0
         %2 = derivative fine_x %1
         %3:32x4 = image_read sample dimension=one %0, %0, %2
         %4 = extract %3
         %5 = extract %3 component=1
         %6 = fsub %4, %5
         %7 = fabs %2
         %8 = derivative fine_y %1
         %9 = fabs %8
         %10 = fadd %7, %9
         %11 = fadd %6, %10
         store_output %11 slot=0)"},
      {"sampling operands come in the IR's order", shading(R"(
         layout(binding = 0) uniform sampler2DShadow s;
         layout(binding = 1) uniform sampler1DArray a;
         layout(binding = 2) uniform samplerCubeArray c;
         void main() {
           o = textureGradOffsetClampARB(a, vec2(1, 2), 3, 4, 5, 6).x;
           o += textureProjLod(s, vec4(2, 4, 1, 8), 3) + texture(c, vec4(1, 2, 3, 4), 5).w;
         })"),
       R"(shader stage=fragment
         %0 = descriptor 0 binding=1
         %1:32x4 = image_read sample_gradient dimension=one arrayed has_offset has_min_level %0, %0, 1.0, 2.0, 3.0, 4.0, 6.0, 5
         %2 = extract %1
         %3 = descriptor 0
         %4:32x4 = image_read sample_level compares %3, %3, 0.25, 0.5, 0.125, 3.0
         %5 = extract %4
         %6 = descriptor 0 binding=2
         %7:32x4 = image_read sample_bias dimension=cube arrayed %6, %6, 1.0, 2.0, 3.0, 4.0, 5.0
         %8 = extract %7 component=3
         %9 = fadd %5, %8
         %10 = fadd %2, %9
         store_output %10 slot=0)"},
      {"four offsets are four gathers", shading(R"(
         layout(binding = 0) uniform isampler2D t;
         void main() {
           const ivec2 offsets[] = {{0, 0}, {1, 2}, {3, 4}, {5, -6}};
           ivec4 g = textureGatherOffsets(t, vec2(0.5), offsets, 2);
           o = intBitsToFloat(g.x ^ g.w);
         })"),
       R"(shader stage=fragment
         %0 = descriptor 0
         %1:32x4 = image_read gather gathered_component=2 texel_type=signed %0, %0, 0.5, 0.5
         %2 = extract %1 component=3
         %3:32x4 = image_read gather has_offset gathered_component=2 texel_type=signed %0, %0, 0.5, 0.5, 5, -6
         %4 = extract %3 component=3
         %5 = ixor %2, %4
         store_output %5 slot=0)"},
      {"images and samplers pass through arrays and parameters", shading(R"(
         layout(binding = 0) uniform texture1D images[];
         layout(binding = 1) uniform sampler samplers[2];
         layout(binding = 2) uniform sampler1D first[3];
         layout(binding = 3) uniform sampler1D second[3];
         float one(texture1D t, sampler s) { return textureLod(sampler1D(t, s), 0.5, 0).x; }
         float many(sampler1D all[3]) { return texelFetchOffset(all[2], 4, 1, -1).x; }
         void main() { o = one(images[nonuniformEXT(int(v.x))], samplers[1]) + many(first) * many(second); })"),
       R"(shader stage=fragment
         %0 = load_input slot=0
         %1 = f2i %0
         %2 = descriptor %1
         %3 = descriptor 1 binding=1
         %4:32x4 = image_read sample_level dimension=one %2, %3, 0.5, 0.0
         %5 = extract %4
         %6 = descriptor 2 binding=2
         %7 = descriptor 2 binding=3
         %8:32x4 = image_read fetch dimension=one %6, 0, 3, 1
         %9 = extract %8
         %10:32x4 = image_read fetch dimension=one %7, 0, 3, 1
         %11 = extract %10
         %12 = ffma %11, %9, %5
         store_output %12 slot=0)"},
      {"storage images are never read from an earlier result", shading(R"(
         layout(binding = 0, r32i) uniform iimageCubeArray c;
         layout(binding = 1, r32f) uniform image2DMS m;
         layout(binding = 2) uniform samplerBuffer b;
         void main() {
           float before = texelFetch(b, 0).x;
           imageStore(m, ivec2(1, 2), 3, vec4(imageLoad(m, ivec2(0), 0).x - imageLoad(m, ivec2(0), 0).x));
           int old = imageAtomicCompSwap(c, ivec3(1, 2, 3), 4, 5);
           imageAtomicStore(c, ivec3(0), old, gl_ScopeDevice, 0, 0);
           o = texelFetch(b, 0).x - before;
         })"),
       R"(shader stage=fragment
         %0 = descriptor 0 binding=2
         %1:32x4 = image_read fetch dimension=buffer %0, 0, 0
         %2 = extract %1
         %3 = descriptor 0 binding=1
         %4:32x4 = image_read load multisampled %3, 0, 0, 0, 0
         %5 = extract %4
         %6:32x4 = image_read load multisampled %3, 0, 0, 0, 0
         %7 = extract %6
         %8 = fsub %5, %7
         image_write store multisampled %3, 0, 1, 2, 3, %8, %8, %8, %8
         %9 = descriptor 0
         %10 = image_atomic atomic dimension=cube arrayed texel_type=signed compare_exchange %9, 0, 1, 2, 3, 5, 4
         image_write store dimension=cube arrayed texel_type=signed %9, 0, 0, 0, 0, %10, 0, 0, 0
         %11:32x4 = image_read fetch dimension=buffer %0, 0, 0
         %12 = extract %11
         %13 = fsub %12, %2
         store_output %13 slot=0)"},
      {"queries and subpass inputs", shading(R"(
         layout(binding = 0) uniform sampler2DArray t;
         layout(binding = 1, input_attachment_index = 0) uniform subpassInputMS i;
         void main() {
           o = subpassLoad(i, textureSize(t, textureQueryLevels(t)).z).y + textureQueryLod(t, vec2(1, 2)).y;
         })"),
       R"(shader stage=fragment reads_attachments
         %0 = descriptor 0 binding=1
         %1 = descriptor 0
         %2:32x4 = image_read query_counts arrayed %1, 0
         %3 = extract %2
         %4:32x4 = image_read query_size arrayed %1, 0, %3
         %5 = extract %4 component=2
         %6 = system_value frag_coord
         %7 = f2i %6
         %8 = system_value frag_coord component=1
         %9 = f2i %8
         %10 = system_value layer
         %11 = system_value view_index
         %12 = iadd %10, %11
         %13:32x4 = image_read load arrayed multisampled %0, 0, %7, %9, %12, %5
         %14 = extract %13 component=1
         %15:32x4 = image_read query_level arrayed %1, %1, 1.0, 2.0
         %16 = extract %15 component=1
         %17 = fadd %14, %16
         store_output %17 slot=0)"},
      {"a sparse fetch is a plain one, and is resident", shading(R"(
         layout(binding = 0) uniform texture2D t;
         void main() { vec4 c; o = sparseTexelsResidentARB(sparseTexelFetchARB(t, ivec2(1, 2), 3, c)) ? c.z : 5; })"),
       R"(shader stage=fragment
         %0 = descriptor 0
         %1:32x4 = image_read fetch %0, 0, 1, 2, 3
         %2 = extract %1 component=2
         store_output %2 slot=0)"},
      {"16-bit coordinates and texels move as 32 bits", shading(R"(
         layout(binding = 0) uniform f16sampler1D t;
         void main() { o = float(-texture(t, float16_t(v.x)).x); })"),
       R"(shader stage=fragment
         %0 = descriptor 0
         %1 = load_input slot=0
         %2:16 = f2f %1
         %3 = f2f %2
         %4:32x4 = image_read sample dimension=one narrow_texels %0, %0, %3
         %5 = extract %4
         %6:16 = f2f %5
         %7:16 = fneg %6
         %8 = f2f %7
         store_output %8 slot=0)"},
  };
}

}  // namespace scoria::spirv
