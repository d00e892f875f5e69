// The tessellation and geometry functions of linked pipelines, called directly, against stages/primitive_abi.h.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <ostream>

#include "fixed_function/stages/primitive_abi.h"
#include "pipeline/compile.h"
#include "pipeline/registry.h"
#include "shader_source/shader_source.h"
#include "support/bits.h"
#include "support/comma_list.h"

namespace scoria::pipeline {
namespace {

using namespace fixed_function;
using enum shader_source::GlslStage;
using Sources = std::map<shader_source::GlslStage, std::string>;
using Floats = std::array<float, 4>;

// Vertex i has the position (i, 0, 0, 1), and 100 + i at location 1.
constexpr const char* numbering = R"(
  layout(location = 0) out vec4 unread;
  layout(location = 1) out float number;
  void main() { gl_Position = unread = vec4(gl_VertexIndex, 0, 0, 1); number = 100 + gl_VertexIndex; })";

Code compile_sources(const Sources& sources, std::string_view device = "cpu") {
  std::vector<shader_source::Spirv> spirv;
  Key key = {.stages = {}};
  for (const auto& [stage, source] : sources) {
    spirv.push_back(shader_source::compile_glsl(
        "#version 450\n#extension GL_KHR_shader_subgroup_arithmetic : enable\n" + source, {.stage = stage}));
    key.stages.push_back({static_cast<VkShaderStageFlagBits>(1U << static_cast<unsigned>(stage))});
  }
  const Modules modules(spirv.begin(), spirv.end());
  return compile(make_key(key, modules, find_backend(device).info()), modules);
}

std::vector<uint32_t> counting(uint32_t count, uint32_t first = 0) {
  std::vector<uint32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

uint32_t padded(uint32_t count) { return align_up(count, step_lanes); }

// Primitive p has the id 1000 + p, and the vertices from p on.
class Pipeline {
 public:
  explicit Pipeline(const Sources& sources) : code_(compile_sources(sources)), interface(code_.interface) {}

  std::vector<Row> shade_vertices(uint32_t count, uint32_t rows) const {
    const std::vector<uint32_t> indices = counting(padded(count));
    std::vector<Row> vertices(padded(count) * rows);
    const VertexCall data = {.vertex_indices = indices.data(),
                             .instance_indices = indices.data(),
                             .vertices = vertices.data(),
                             .count = count};
    call(VK_SHADER_STAGE_VERTEX_BIT, &data);
    return vertices;
  }

  std::vector<Row> control(uint32_t count, uint32_t corners) {
    std::vector<Row> patches(padded(count) * interface.tessellation.patch_rows);
    const ControlCall data = {assemble(count, corners, interface.tessellation.input_rows), patches.data(), corners};
    call(VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, &data);
    return patches;
  }

  // The position of the patch's point at (0.25, 0.5), which is the last of a list of 17.
  Floats evaluate(const std::vector<Row>& patches, uint32_t patch) const {
    constexpr uint32_t count = 17;
    std::vector<float> u(padded(count));
    std::vector<float> v(padded(count));
    u[count - 1] = 0.25;
    v[count - 1] = 0.5;
    std::vector<Row> vertices(padded(count) * interface.vertex_rows);
    const EvaluationCall data = {
        &patches[patch * interface.tessellation.patch_rows], u.data(), v.data(), vertices.data(), count, patch};
    call(VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, &data);
    return vertices[(count - 1) * interface.vertex_rows + StageInterface::position_row];
  }

  // For each slot, the rows of each vertex.
  std::vector<std::vector<std::vector<Row>>> emit(uint32_t count) {
    const GeometryInterface& shape = interface.geometry;
    std::vector<uint32_t> counts(padded(count) * shape.invocations);
    std::vector<Row> rows(counts.size() * shape.max_vertices * interface.vertex_rows);
    const GeometryCall data = {assemble(count, shape.input_corners, shape.input_rows), rows.data(), counts.data()};
    call(VK_SHADER_STAGE_GEOMETRY_BIT, &data);
    std::vector<std::vector<std::vector<Row>>> slots(count * shape.invocations);
    for (size_t slot = 0; slot < slots.size(); ++slot) {
      for (uint32_t i = 0; i < counts[slot]; ++i) {
        const Row* first = &rows.at((slot * shape.max_vertices + i) * interface.vertex_rows);
        slots[slot].emplace_back(first, first + interface.vertex_rows);
      }
    }
    return slots;
  }

 private:
  PrimitiveList assemble(uint32_t count, uint32_t corners, uint32_t rows) {
    vertices_ = shade_vertices(count + corners, rows);
    ids_ = counting(count, 1000);
    // What lies past the list names no vertex.
    corners_.assign(padded(count) * corners, INT32_MAX / 64);
    for (uint32_t i = 0; i < count * corners; ++i) corners_[i] = i / corners + i % corners;
    return {vertices_.data(), corners_.data(), ids_.data(), count};
  }

  void call(VkShaderStageFlagBits stage, const void* data) const {
    const auto loaded = find_backend("cpu").load(std::ranges::find(code_.stages, stage, &StageCode::stage)->binary, {});
    struct alignas(codegen::scratch_alignment) Line : std::array<std::byte, codegen::scratch_alignment> {};
    std::vector<Line> scratch(divide_up(loaded->scratch_size(), sizeof(Line)));
    loaded->call(nullptr, data, reinterpret_cast<std::byte*>(scratch.data()));
  }

  Code code_;
  std::vector<Row> vertices_;
  std::vector<uint32_t> corners_;
  std::vector<uint32_t> ids_;

 public:
  StageInterface interface;
};

uint32_t word(const Row& row, size_t index) { return std::bit_cast<uint32_t>(row[index]); }
Floats floats(auto... numbers) { return {static_cast<float>(numbers)...}; }

TEST_CASE("each invocation of a geometry shader fills its own slot, and marks where strips start") {
  Pipeline pipeline({{vertex, numbering}, {geometry, R"(
    layout(triangles, invocations = 2) in;
    layout(line_strip, max_vertices = 3) out;
    layout(location = 1) in float number[];
    void main() {
      gl_PrimitiveID = 7;
      for (int i = 0; i < 3; ++i) {
        gl_Position = vec4(gl_in[i].gl_Position.x, number[2 - i], gl_InvocationID, gl_PrimitiveIDIn);
        EmitVertex();
        if (i == 1) EndPrimitive();
      }
    })"}});
  CHECK(pipeline.interface.geometry == GeometryInterface{2, 3, 2, 3, 2});
  REQUIRE(pipeline.interface.writes_primitive_id);
  const auto slots = pipeline.emit(19);
  for (uint32_t slot = 0; slot < slots.size(); ++slot) {
    const uint32_t p = slot / 2;
    REQUIRE(slots[slot].size() == 3);
    for (uint32_t i = 0; i < 3; ++i) {
      const std::vector<Row>& rows = slots[slot][i];
      CHECK(word(rows[0], 0) == (i == 1 ? 0 : GeometryCall::starts_strip));
      CHECK(Floats(rows[1]) == floats(p + i, 102 + p - i, slot % 2, 1000 + p));
      CHECK(word(rows[pipeline.interface.extras_row], 3) == 7);
    }
  }
}

TEST_CASE("primitives emit different numbers of vertices to their streams, and none past the most") {
  Pipeline pipeline({{vertex, numbering}, {geometry, R"(
    layout(lines) in;
    layout(points, max_vertices = 5) out;
    void main() {
      for (int i = 0; i < gl_PrimitiveIDIn % 8; ++i) {
        gl_Position = gl_in[gl_PrimitiveIDIn % 2].gl_Position + i;
        if (i % 2 == 0) EmitStreamVertex(0); else EmitStreamVertex(3);
      }
    })"}});
  const auto slots = pipeline.emit(21);
  for (uint32_t p = 0; p < slots.size(); ++p) {
    REQUIRE(slots[p].size() == std::min(p % 8, 5U));
    for (uint32_t i = 0; i < slots[p].size(); ++i) {
      CHECK(word(slots[p][i][0], 0) == i % 2 * 3 + (i < 2 ? GeometryCall::starts_strip : 0));
      CHECK(slots[p][i][1][0] == p + p % 2 + i);
    }
  }
}

TEST_CASE("the padding of a list of primitives reads nothing, and takes no part in subgroup operations") {
  Pipeline pipeline({{vertex, numbering}, {geometry, R"(
    layout(points) in;
    layout(points, max_vertices = 1) out;
    void main() { gl_Position = gl_in[0].gl_Position + subgroupAdd(100); EmitVertex(); })"}});
  const auto slots = pipeline.emit(11);
  CHECK(slots[7].at(0)[1][0] == 807);
  CHECK(slots[10].at(0)[1][0] == 310);
}

TEST_CASE("a patch passes its levels, its own outputs and its vertices, whatever the size of the input patch") {
  Pipeline pipeline({{vertex, numbering},
                     {tessellation_control, R"(
    layout(vertices = 4) out;
    layout(location = 1) in float number[];
    layout(location = 0) out vec2 pair[];
    layout(location = 2) patch out float own[4];
    void main() {
      gl_TessLevelOuter[gl_InvocationID] = gl_InvocationID + gl_PrimitiveID;
      if (gl_InvocationID == 0) gl_TessLevelInner[1] = gl_PatchVerticesIn;
      pair[gl_InvocationID] = vec2(number[gl_PatchVerticesIn - 1], gl_InvocationID);
      own[(gl_InvocationID + gl_PrimitiveID) % 4] = gl_InvocationID;
    })"},
                     {tessellation_evaluation, R"(
    layout(triangles, fractional_odd_spacing, cw, point_mode) in;
    layout(location = 0) in vec2 pair[];
    layout(location = 2) patch in float own[4];
    void main() {
      gl_Position = vec4(pair[int(4 * gl_TessCoord.y)], own[0], gl_TessCoord.z + gl_TessLevelInner[1] * gl_PatchVerticesIn);
    })"}});
  const TessellationInterface& shape = pipeline.interface.tessellation;
  CHECK(shape ==
        TessellationInterface{ir::Domain::triangles, ir::Spacing::fractional_odd, ir::Winding::clockwise, 1, 1, 7});
  for (const uint32_t corners : {1, 5, 32}) {
    const std::vector<Row> patches = pipeline.control(18, corners);
    for (uint32_t p = 0; p < 18; ++p) {
      CHECK(Floats(patches[p * shape.patch_rows]) == floats(1000 + p, 1001 + p, 1002 + p, 1003 + p));
      CHECK(pipeline.evaluate(patches, p) == floats(99 + p + corners, 2, (4 - p % 4) % 4, 0.25 + 4 * corners));
    }
  }
}

TEST_CASE("after a barrier, a control shader reads what the patch's other invocations wrote") {
  for (const uint32_t size : {1, 3, 32}) {
    Pipeline pipeline(
        {{vertex, numbering},
         {tessellation_control, fmt::format("layout(vertices = {0}) out; const int size = {0};", size) + R"(
      struct Pair { float a; int b; };
      layout(location = 0) out Block { float kept; } block[];
      layout(location = 1) patch out Pair pairs[2];
      void main() {
        block[gl_InvocationID].kept = 10 * gl_PrimitiveID + gl_InvocationID;
        if (gl_InvocationID < 2) pairs[gl_InvocationID].b = 5 + gl_InvocationID;
        barrier();
        float next = block[(gl_InvocationID + 1) % size].kept;
        barrier();
        block[gl_InvocationID].kept = next;
        barrier();
        gl_out[gl_InvocationID].gl_Position = vec4(block[(gl_InvocationID + 1) % size].kept, next, pairs[0].b, 0);
      })"},
         {tessellation_evaluation, R"(
      layout(quads) in;
      void main() { gl_Position = gl_in[gl_PatchVerticesIn - 1].gl_Position + vec4(0, 0, 0, gl_TessCoord.z); })"}});
    const std::vector<Row> patches = pipeline.control(35, 2);
    for (uint32_t p = 0; p < 35; ++p) {
      CHECK(pipeline.evaluate(patches, p) == floats(10 * (1000 + p) + 1 % size, 10 * (1000 + p), 5, 0));
    }
  }
}

TEST_CASE("captured words stand in the order of their offsets, whatever linking does with them") {
  const Pipeline pipeline({{vertex, R"(
    layout(location = 0, xfb_buffer = 2, xfb_stride = 160, xfb_offset = 136) out vec2 late;
    layout(location = 1, xfb_buffer = 2, xfb_offset = 8) out double wide;
    layout(location = 2, xfb_buffer = 0) out Block { float skipped; layout(xfb_offset = 4) float kept[2]; };
    void main() { late = vec2(gl_VertexIndex, 2); wide = 1.0; skipped = gl_VertexIndex; kept = float[](3, 4); })"},
                           {fragment, R"(
    layout(location = 2) in Block { float skipped; float kept[2]; };
    void main() { gl_FragDepth = skipped; })"}});
  const StageInterface& interface = pipeline.interface;
  CHECK(interface.captures[0] == CapturedBuffer{12, 0, 8, {0b110}});
  CHECK(interface.captures[1] == CapturedBuffer());
  CHECK(interface.captures[2] == CapturedBuffer{160, 0, 10, {0b1100, 0b1100}});
  REQUIRE(interface.vertex_rows == 5);
  const std::vector<Row> rows = pipeline.shade_vertices(10, interface.vertex_rows);
  CHECK(Floats(rows[9 * 5 + 2]) == floats(3, 4, 0, 1.875));
  CHECK(Floats(rows[9 * 5 + 3]) == floats(9, 2, 0, 0));
  CHECK(rows[9 * 5 + interface.varying_row][0] == 9);
}

TEST_CASE("a structure is captured with its padding left out, and each block of an array in the next buffer") {
  const Pipeline pipeline({{vertex, R"(
    struct Pair { float a; double b; };
    layout(location = 0, xfb_buffer = 0, xfb_offset = 8) out Pair pairs[2];
    layout(location = 4, xfb_buffer = 1, xfb_offset = 0) out Block { float c; } blocks[2];
    void main() { pairs[1].a = 1; blocks[0].c = 2; blocks[1].c = 3; })"}});
  const StageInterface& interface = pipeline.interface;
  CHECK(interface.captures[0] == CapturedBuffer{40, 0, 8, {0b1101'1101'00}});
  CHECK(interface.captures[1] == CapturedBuffer{4, 0, 14, {1}});
  CHECK(interface.captures[2] == CapturedBuffer{4, 0, 15, {1}});
  const std::vector<Row> rows = pipeline.shade_vertices(1, interface.vertex_rows);
  CHECK(rows[2][3] == 1);
  CHECK(Floats(rows[3]) == floats(0, 0, 2, 3));
}

TEST_CASE("either tessellation shader may give a mode, and the evaluation shader decides the domain") {
  const auto modes_of = [](std::string_view in_control, std::string_view in_evaluation) {
    const auto module = [](std::string_view model, std::string_view modes) {
      std::string text =
          fmt::format(R"(OpMemoryModel Logical GLSL450 OpEntryPoint Tessellation{} %main "main")", model);
      for (const std::string_view mode : split_comma_list(modes))
        text += fmt::format(" OpExecutionMode %main {}", mode);
      return shader_source::assemble(text + R"( %void = OpTypeVoid %type = OpTypeFunction %void
        %main = OpFunction %void None %type %start = OpLabel OpReturn OpFunctionEnd)");
    };
    const std::array spirv = {module("Control", in_control), module("Evaluation", in_evaluation)};
    const Key key = {
        .stages = {{VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT}, {VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT}},
        .subgroup_size = 8};
    return compile(key, {spirv[0], spirv[1]}).interface.tessellation;
  };
  CHECK(modes_of("Isolines, VertexOrderCw, PointMode", "OutputVertices 2") ==
        TessellationInterface{ir::Domain::isolines, ir::Spacing::equal, ir::Winding::clockwise, 1, 0, 2});
  CHECK(modes_of("OutputVertices 2, Quads", "Triangles").domain == ir::Domain::triangles);
  CHECK_THROWS_WITH(modes_of("OutputVertices 2", "SpacingEqual"), "neither tessellation shader gives the domain");
  CHECK_THROWS_WITH(modes_of("OutputVertices 33", "Quads"), doctest::Contains("the number of output vertices"));
}

TEST_CASE("only the last stage before the rasterizer captures") {
  const Pipeline pipeline(
      {{vertex, "layout(location = 0, xfb_offset = 0) out float a; void main() { a = 1; }"}, {geometry, R"(
    layout(points) in;
    layout(points, max_vertices = 1) out;
    layout(location = 0, stream = 1, xfb_buffer = 3, xfb_offset = 0) out float b;
    void main() { b = 2; EmitStreamVertex(1); })"}});
  CHECK(pipeline.interface.geometry.input_rows == 0);
  CHECK(pipeline.interface.captures[0] == CapturedBuffer());
  CHECK(pipeline.interface.captures[3] == CapturedBuffer{4, 1, 8, {1}});
}

TEST_CASE("the emulated devices refuse these stages by name and capture nothing, and tessellation needs both shaders") {
  const std::string emits = "layout(points) in; layout(points, max_vertices = 1) out; void main() {}";
  const std::string controls = "layout(vertices = 1) out; void main() {}";
  CHECK_THROWS_WITH(compile_sources({{geometry, emits}}, "amd"),
                    "geometry shaders are not supported on the amd device, only on cpu");
  const std::string captures = "layout(location = 0, xfb_offset = 0) out float a; void main() { a = 1; }";
  CHECK(compile_sources({{vertex, captures}}, "intel").interface.captures[0] == CapturedBuffer());
  CHECK_THROWS_WITH(compile_sources({{vertex, numbering}, {tessellation_control, controls}}),
                    "tessellation needs both a control shader and an evaluation shader");
  CHECK(compile_sources({{tessellation_control, controls}}).stages.size() == 1);
}

}  // namespace
}  // namespace scoria::pipeline
