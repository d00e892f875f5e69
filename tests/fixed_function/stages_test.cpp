// The two functions of a graphics pipeline, called directly on hand-made lists, against the contract in stages/abi.h.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <ostream>
#include <vector>

#include "fixed_function/formats/format.h"
#include "fixed_function/stages/fuse.h"
#include "ir/passes/lower/passes.h"
#include "ir/text/parse.h"
#include "pipeline/diagnostics.h"
#include "pipeline/registry.h"

namespace scoria::fixed_function {
namespace {

// A shader with this line takes eight lanes in a step.
constexpr std::string_view subgroup_operation = "%unused:64 = ballot true\n";

class Stage {
 public:
  Stage(std::string_view body, const VertexState& state, uint32_t varying_rows) {
    compile("vertex", body, [&](ir::Shader& shader, const ir::AluOptions& target) {
      fuse_vertex_stage(shader, state, {varying_rows}, target, interface);
    });
  }
  Stage(std::string_view body, const FragmentState& state, std::string_view stage = "fragment") {
    compile(stage, body, [&](ir::Shader& shader, const ir::AluOptions& target) {
      fuse_fragment_stage(shader, state, target, interface);
    });
  }

  void operator()(const void* call) const {
    struct alignas(codegen::scratch_alignment) Line : std::array<std::byte, codegen::scratch_alignment> {};
    std::vector<Line> scratch(divide_up(code_->scratch_size(), sizeof(Line)));
    code_->call(nullptr, call, reinterpret_cast<std::byte*>(scratch.data()));
  }

  StageInterface interface;

 private:
  template <typename Fuse>
  void compile(std::string_view stage, std::string_view body, Fuse fuse) {
    const codegen::Backend& host = pipeline::find_backend("cpu");
    const auto shader = ir::parse_shader(fmt::format("shader stage={}\n{}", stage, body));
    gather_info(*shader, get_entrypoint(*shader));
    ir::PassRunner nobody;
    pipeline::Diagnostics checks(nobody);
    checks.run("fuse", *shader, [&] {
      fuse(*shader, host.info().lowering.alu);
      return true;
    });
    code_ = host.load(host.compile(*shader, checks), {});
  }

  std::unique_ptr<codegen::Executable> code_;
};

// Stores `expression`, with {0} for the component's number, to all four components of a slot.
std::string to_output(std::string_view slot, std::string_view expression) {
  std::string text;
  for (int i = 0; i < 4; ++i) {
    text += fmt::format("%out_{0}_{1} = {2}\nstore_output %out_{0}_{1} slot={0} component={1}\n", slot, i,
                        fmt::format(fmt::runtime(expression), i));
  }
  return text;
}

uint64_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

using Floats = std::array<float, 4>;

std::vector<Row> shade_vertices(const Stage& stage, std::span<const VertexBuffer> buffers,
                                std::vector<uint32_t> indices) {
  const auto count = static_cast<uint32_t>(indices.size());
  indices.resize(align_up(count, step_lanes), indices.back());
  const std::vector<uint32_t> instances(indices.size(), 1);
  std::vector<Row> rows(indices.size() * stage.interface.vertex_rows);
  const VertexCall call = {buffers.data(), indices.data(), instances.data(), rows.data(), count};
  stage(&call);
  return rows;
}

TEST_CASE("the vertex function fetches interleaved, instanced, missing and out-of-bounds attributes") {
  std::array<float, 15> data = {};
  std::iota(data.begin(), data.end(), 1.0F);
  const auto* bytes = reinterpret_cast<const std::byte*>(data.data());
  const std::array<VertexBuffer, 2> buffers = {{{bytes, sizeof data, 20}, {bytes, sizeof data, 4}}};
  const VertexState state = {{{0, 0, VK_FORMAT_R32G32B32_SFLOAT, 8},
                              {1, 0, VK_FORMAT_R32G32_SFLOAT, 0},
                              {2, 1, VK_FORMAT_R32G32B32_SFLOAT, 0, 1}}};
  std::string body = to_output("position", "load_input slot=0 component={}");
  for (int i = 0; i < 3; ++i)
    body += to_output(std::to_string(i), fmt::format("load_input slot={} component={{}}", i + 1));
  const Stage stage(body, state, 3);
  REQUIRE(stage.interface.vertex_rows == 5);

  std::vector<uint32_t> indices(19, 2);
  indices[17] = 0;
  indices[18] = 3;
  const std::vector<Row> rows = shade_vertices(stage, buffers, indices);
  const auto row = [&](size_t vertex, size_t index) -> Floats { return rows[5 * vertex + index]; };
  CHECK(row(9, 1) == Floats{13, 14, 15, 1});
  CHECK(row(9, 2) == Floats{11, 12, 0, 1});
  CHECK(row(9, 3) == Floats{2, 3, 4, 1});
  CHECK(row(9, 4) == Floats{0, 0, 0, 1});
  CHECK(row(17, 1) == Floats{3, 4, 5, 1});
  CHECK(row(18, 1) == Floats{0, 0, 0, 1});
}

TEST_CASE("a shaded vertex has rows only for what is written or read, with the cull distances after the clip ones") {
  const Stage stage(R"(store_output 7 slot=layer
                       store_output 1.0 slot=clip_distance_0 component=2
                       store_output 2.0 slot=cull_distance_0
                       store_output 3.0 slot=cull_distance_0 component=1
                       store_output 4.0 slot=0 component=1)",
                    VertexState(), 1);
  CHECK(stage.interface == StageInterface{.vertex_rows = 6,
                                          .extras_row = 2,
                                          .distance_row = 3,
                                          .clip_distances = 3,
                                          .cull_distances = 2,
                                          .varying_row = 5});
  const std::vector<Row> rows = shade_vertices(stage, {}, {0});
  CHECK(Floats(rows[2]) == Floats{1, std::bit_cast<float>(7), 0, 0});
  CHECK(Floats(rows[3]) == Floats{0, 0, 1, 2});
  CHECK(rows[4][0] == 3);
  CHECK(rows[5][1] == 4);
}

TEST_CASE("the padding of a vertex list has no side effect") {
  for (const std::string_view extra : {std::string_view(), subgroup_operation}) {
    uint32_t runs = 0;
    const Stage stage(fmt::format("{}%old = atomic_at global add {}:64, 0, 1", extra, address_of(&runs)), VertexState(),
                      0);
    shade_vertices(stage, {}, std::vector<uint32_t>(19));
    CHECK(runs == 19);
  }
}

// Its weights are x / 8 and y / 8, and its one varying is `first` + 8 * weight_1 + 800 * weight_2.
struct TestPrimitive {
  explicit TestPrimitive(float first, float inverse_w = 1)
      : planes{.at_origin = {{inverse_w, 0, 0, 0}},
               .per_x = {{0, inverse_w / 8, 0, 0}},
               .per_y = {{0, 0, inverse_w / 8, 0}},
               .origin_x = 0.5,
               .origin_y = 0.5},
        rows{{{{first, first + 1, first + 2, first + 3}}, {{8, 8, 8, 8}}, {{800, 800, 800, 800}}}} {}

  Primitive planes;
  std::array<Row, 3> rows;
};

constexpr uint32_t side = 8;

// Every byte of the picture starts as 0xee.
std::vector<uint8_t> shade_quads(const Stage& stage, std::vector<Quad> quads, uint32_t texel_bytes,
                                 FragmentCall call = {}) {
  while (quads.size() % step_quads != 0) {
    quads.push_back(quads[quads.size() / step_quads * step_quads]);
    quads.back().coverage = 0;
  }
  std::vector<uint8_t> picture(size_t{side} * side * texel_bytes, 0xee);
  call.quads = quads.data();
  call.quads_end = quads.data() + quads.size();
  call.targets[0] = {reinterpret_cast<std::byte*>(picture.data()), side * texel_bytes};
  stage(&call);
  return picture;
}

FragmentState writing(VkFormat format) { return {.colors = {{.format = format, .write_mask = 0xf}}}; }

template <typename Visit>
void for_each_covered(const std::vector<Quad>& quads, Visit visit) {
  for (const Quad& quad : quads) {
    for (uint32_t lane = 0; lane < 4; ++lane) {
      if ((quad.coverage >> lane & 1) != 0) visit(quad, quad.x + lane % 2, quad.y + lane / 2);
    }
  }
}

TEST_CASE("each quad of a step is interpolated in its own primitive") {
  const std::array primitives = {TestPrimitive(0), TestPrimitive(1000, 0.25), TestPrimitive(2000, 2)};
  std::vector<Quad> quads;
  for (const int which : {0, 0, 0, 0, 0, 1, 2, 0, 1, 1, 1, 2, 2}) {
    const size_t place = quads.size() * 7 % 16;
    quads.push_back({uint16_t(place % 4 * 2), uint16_t(place / 4 * 2), 0xf, &primitives[which].planes});
  }
  for (const std::string_view extra : {std::string_view(), subgroup_operation}) {
    const Stage stage(std::string(extra) + to_output("0", "load_interpolated perspective 0.5, 0.5 slot=0 component={}"),
                      writing(VK_FORMAT_R32G32B32A32_SFLOAT));
    const std::vector<uint8_t> picture = shade_quads(stage, quads, sizeof(Floats));
    for_each_covered(quads, [&](const Quad& quad, uint32_t x, uint32_t y) {
      const float red = reinterpret_cast<const TestPrimitive*>(quad.primitive)->rows[0][0] + float(x + 100 * y);
      CHECK(reinterpret_cast<const Floats*>(picture.data())[y * side + x] == Floats{red, red + 1, red + 2, red + 3});
    });
  }
}

TEST_CASE("texels of every size are written only where they are covered, whatever the padding") {
  const TestPrimitive primitive(0);
  const std::array<uint32_t, 9> coverages = {0xf, 0xf, 0xf, 0xf, 0x1, 0x6, 0xe, 0x8, 0x9};
  for (const VkFormat format : {VK_FORMAT_R8_UINT, VK_FORMAT_R16_UINT, VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT,
                                VK_FORMAT_R32G32B32A32_UINT}) {
    for (const std::string_view extra : {std::string_view(), subgroup_operation}) {
      const uint32_t bytes = format_of(format).bytes;
      const Stage stage(std::string(extra) + R"(%x = system_value frag_coord
                                                %y = system_value frag_coord component=1
                                                %place = ffma %y, 8.0, %x
                                                %number:32 = f2i %place
                                                )" +
                            to_output("0", "iadd %number, {}"),
                        writing(format));
      std::vector<Quad> quads;
      for (const uint32_t coverage : coverages) {
        const size_t place = quads.size() * 5 % 16;
        quads.push_back({uint16_t(place % 4 * 2), uint16_t(place / 4 * 2), coverage, &primitive.planes});
      }
      std::vector<uint8_t> expected(size_t{side} * side * bytes, 0xee);
      for_each_covered(quads, [&](const Quad&, uint32_t x, uint32_t y) {
        const uint32_t number = y * side + x;
        for (uint32_t i = 0; i < bytes; ++i) expected[number * bytes + i] = i % 4 == 0 ? number + 4 + i / 4 : 0;
      });
      CAPTURE(bytes);
      CHECK(shade_quads(stage, quads, bytes) == expected);
    }
  }
}

TEST_CASE("late tests get what survives the shader and its depth, and decide what is written") {
  struct Seen {
    uint64_t lanes = 0;
    std::vector<uint32_t> words;
  } seen;
  const auto late_tests = [](uint64_t tests, uint64_t /*quad*/, uint64_t lanes, uint32_t* rows) noexcept {
    *std::bit_cast<Seen*>(tests) = {lanes, {rows + step_lanes, rows + size_t{3} * step_lanes}};
    rows[step_lanes] = 0;
  };
  const Stage stage(R"(%x = system_value frag_coord
                       %right = fge %x, 1.0
                       if %right { demote }
                       store_output 0.25 slot=depth
                       store_output 1 slot=0)",
                    writing(VK_FORMAT_R8_UINT));
  const TestPrimitive primitive(0);
  const std::vector<uint8_t> picture =
      shade_quads(stage, {{0, 0, 0x7, &primitive.planes}}, 1, {.late_tests = late_tests, .tests = &seen});
  std::vector<uint32_t> expected = {1, 0, 1};
  expected.resize(step_lanes);
  expected.resize(size_t{2} * step_lanes, std::bit_cast<uint32_t>(0.25F));
  CHECK(seen.lanes == step_lanes + FragmentCall::shader_depth);
  CHECK(seen.words == expected);
  CHECK(picture[side] == 1);
  CHECK(std::ranges::count(picture, 1) == 1);
}

TEST_CASE("tests run late only for a shader that can change or observe their outcome") {
  const auto timing = [](std::string_view body, const FragmentState& state = {}, std::string_view stage = "fragment") {
    const StageInterface interface = Stage(body, state, stage).interface;
    return std::string(interface.tests_late ? "late" : "early") + (interface.may_reject_early ? " with rejection" : "");
  };
  CHECK(timing("store_output 1.0 slot=0") == "early");
  CHECK(timing("demote") == "late with rejection");
  CHECK(timing("demote", {}, "fragment early_fragment_tests") == "early");
  CHECK(timing("store_output 1 slot=sample_mask") == "late with rejection");
  CHECK(timing("store_output 1.0 slot=0 component=3", {.alpha_to_coverage = 1}) == "late with rejection");
  CHECK(timing("store_output 0.5 slot=depth") == "late");
  CHECK(timing("store_at global 64:64, 0, 1") == "late");
  CHECK(timing("%mask = system_value sample_mask_in", {.samples = 4}) == "late");
}

}  // namespace
}  // namespace scoria::fixed_function
