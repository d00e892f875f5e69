// The device's own rules. Each shader here is one or two messages; the driver tests cover what right ones compute.
#include <doctest/doctest.h>

#include "backend_intel/device/launch.h"
#include "tests/backend_intel/iga.h"

namespace scoria::intel {
namespace {

using doctest::Contains;

struct Send {
  std::string_view unit;
  uint32_t descriptor = 0;
  MessageLengths lengths;
  unsigned lanes = 8;
  uint32_t extended = 0;

  std::string text(unsigned payload, std::string_view options) const {
    return fmt::format("send{}.{} ({}|M0) {} r{} null {:#x} {:#x} {{{}}}\n", unit == "rc" ? "c" : "", unit, lanes,
                       lengths.response != 0 ? "r20" : "null", payload, extended,
                       descriptor | lengths.descriptor_bits(), options);
  }
  std::string early(unsigned payload = 1) const { return text(payload, "$0"); }
  std::string last() const { return text(112, "EOT,@1"); }
};

constexpr Send position = {"urb", UrbMessage{.slot = vue_slot::position}.descriptor(), {5, 0, 0, true}};
constexpr Send color = {"rc", RenderTargetMessage{.is_last = true}.descriptor(), {4}};
constexpr Send end_of_thread = {"ts", 0x10, {1}};

// Runs a thread of any stage. Table 0 has a null descriptor, and the constants are all 0.
void run(const Parameters& parameters, const std::string& text) {
  const std::vector<uint64_t> words = iga_assemble(text, "-Wnone");
  const std::span code = std::as_bytes(std::span(words));
  const std::unique_ptr shader = load(
      {.code = {code.begin(), code.end()}, .parameters = to_words(parameters), .workgroup_size = {8, 1, 1}}, nullptr);
  struct alignas(codegen::scratch_alignment) Line : std::array<std::byte, codegen::scratch_alignment> {};
  std::vector<Line> lines(shader->scratch_size() / sizeof(Line) + 1);
  std::byte* scratch = lines[0].data();
  SurfaceState null = {};
  const codegen::DispatchState state = {.tables = {{{reinterpret_cast<std::byte*>(null.data()), sizeof null}}}};
  if (parameters.stage == HardwareStage::compute) return shader->run(state, {.count = 1}, scratch);
  if (parameters.stage == HardwareStage::vertex) {
    const std::array<uint32_t, 1> indices = {};
    std::array<codegen::Vector, 2> vertex = {};
    return shader->shade_vertices(
        state, {.vertex_indices = indices, .vertices = vertex.data(), .stride = 2, .position = 1, .varyings = 2},
        scratch);
  }
  const std::array quads = {codegen::FragmentQuad{.coverage = 1}};
  const ir::InputRows inputs = {};
  ir::OutputRows outputs = {};
  shader->start_fragments(state, {}, scratch)->shade({.quads = quads, .inputs = &inputs, .outputs = &outputs});
}

void compute(const Send& send) {
  run({.binding_table = {0, root_handle, 64}, .root_words = {0}}, send.early() + end_of_thread.last());
}

void vertex(const std::string& text) { run({.stage = HardwareStage::vertex}, text); }

void pixel(const std::string& text, uint32_t outputs = 0) {
  run({.stage = HardwareStage::pixel,
       .outputs = outputs,
       .uses_interpolator = 1,
       .binding_table = {render_target_handle}},
      text);
}

Send sampling(SamplerMessage message, MessageLengths lengths) {
  return {"smpl", message.descriptor(), lengths, message.lanes};
}

TEST_CASE("a malformed sampler message is a fault") {
  using enum SamplerOperation;
  CHECK_NOTHROW(compute(sampling({sample}, {5, 0, 4})));
  CHECK_THROWS_WITH(compute(sampling({sample}, {6, 0, 4})), Contains("\"u v r ai mlod\""));
  CHECK_THROWS_WITH(compute(sampling({sample}, {2, 0, 5})), Contains("response has 5 registers, not 1 to 4"));
  CHECK_THROWS_WITH(compute(sampling({.operation = sample_b, .lanes = 16}, {12, 0, 8})), Contains("not 1 to 11"));
  CHECK_THROWS_WITH(compute(sampling({.operation = sample_d, .lanes = 16}, {6, 0, 8})), Contains("has 8 lanes"));
  CHECK_THROWS_WITH(compute(sampling({gather4}, {2, 0, 4})), Contains("needs a header"));
  CHECK_THROWS_WITH(compute(sampling({SamplerOperation{29}}, {2, 0, 4})), Contains("no such sampler message"));
}

TEST_CASE("a message must name a bound surface of its own kind") {
  using enum SamplerOperation;
  CHECK_NOTHROW(compute(sampling({resinfo, 1}, {1, 0, 1})));
  CHECK_THROWS_WITH(compute(sampling({ld, 1}, {1, 0, 1})), Contains("has no texels"));
  CHECK_THROWS_WITH(compute(sampling({ld, 2}, {1, 0, 1})), Contains("byte 64 of descriptor table 0 is not bound"));
  CHECK_THROWS_WITH(compute(sampling({ld, 3}, {1, 0, 1})), Contains("no buffer or image at 3"));
  CHECK_THROWS_WITH(compute(sampling({ld, binding::bindless}, {1, 0, 1})), Contains("no bound descriptor is at 0x0"));
}

TEST_CASE("a malformed typed message is a fault") {
  const uint32_t write = TypedMessage{.access = Access::write, .components = 15}.descriptor();
  CHECK_NOTHROW(compute({"dc1", write, {6}}));
  CHECK_THROWS_WITH(compute({"dc1", write, {4}}), Contains("payload has 4 registers, not 5 to 8"));
  CHECK_THROWS_WITH(compute({"dc1", write, {6}, 16}), Contains("has 8 lanes"));
  CHECK_THROWS_WITH(compute({"dc1", TypedMessage{.is_upper_half = true}.descriptor(), {2, 0, 1}}),
                    Contains("slot group"));
}

TEST_CASE("a vertex thread must end by writing its own URB entry, with the whole position") {
  const std::string handles = "mov (8|M0) r112.0<1>:ud r1.0<8;8,1>:ud\n";
  const auto write = [](uint16_t slot, unsigned length) {
    return Send{"urb", UrbMessage{.slot = slot}.descriptor(), {length, 0, 0, true}}.last();
  };
  CHECK_NOTHROW(vertex(handles + position.last()));
  CHECK_THROWS_WITH(vertex(position.last()), Contains("does not have its vertex's URB handle"));
  CHECK_THROWS_WITH(vertex(handles + write(1, 4)), Contains("without writing its whole position"));
  CHECK_THROWS_WITH(vertex(handles + write(1, 10)), Contains("not 2 to 9"));
  CHECK_THROWS_WITH(vertex(handles + write(40, 5)), Contains("beyond the URB entry"));
  CHECK_THROWS_WITH(vertex(position.early() + end_of_thread.last()), Contains("does not end with a write to the URB"));
}

TEST_CASE("a pixel thread must end with a last write, that has the parts which the shader declares") {
  const auto write = [](RenderTargetMessage message, unsigned length, unsigned lanes = 8) {
    return Send{"rc", message.descriptor(), {length}, lanes, message.extended_descriptor()}.last();
  };
  CHECK_NOTHROW(pixel(color.last()));
  CHECK_THROWS_WITH(pixel(color.last(), pixel_output::depth), Contains("payload has 4 registers, not 5"));
  CHECK_THROWS_WITH(pixel(write({}, 4)), Contains("not marked as last"));
  CHECK_THROWS_WITH(pixel(write({.target = 1, .is_last = true}, 4)), Contains("no render target at 1"));
  CHECK_THROWS_WITH(pixel(write({.layout = ColorLayout::simd16, .is_last = true}, 8, 16)), Contains("a thread of 8"));
  CHECK_THROWS_WITH(pixel(color.early() + end_of_thread.last()), Contains("does not end with a write"));
}

TEST_CASE("a malformed interpolator message is a fault") {
  const auto ask = [](MessageLengths lengths) {
    pixel(Send{"pixi", InterpolatorMessage().descriptor(), lengths}.early() + color.last());
  };
  CHECK_NOTHROW(ask({2, 0, 2}));
  CHECK_THROWS_WITH(ask({1, 0, 2}), Contains("payload has 1 registers, not 2"));
  CHECK_THROWS_WITH(ask({2, 0, 4}), Contains("response has 4 registers, not 2"));
}

TEST_CASE("parameters come back from their words, and others' words are refused") {
  Parameters parameters = {.stage = HardwareStage::pixel,
                           .width = 16,
                           .inputs = input_bit(PixelInput::linear_center) | input_bit(PixelInput::w),
                           .binding_table = {render_target_handle, 128},
                           .root_words = {3},
                           .ranges = {{128, 1, 2}},
                           .attributes = {attribute::flat | 2}};
  std::vector<uint32_t> words = to_words(parameters);
  CHECK(read_parameters(words) == parameters);
  CHECK(parameters.payload_registers() == 2 + 4 + 2 + 1 + 2 + 2);
  words.pop_back();
  CHECK_THROWS_WITH(read_parameters(words), Contains("too few parameters"));
  parameters.ranges[0].count = max_constant_registers;
  CHECK_THROWS_WITH(read_parameters(to_words(parameters)), Contains("too large a payload"));
}

}  // namespace
}  // namespace scoria::intel
