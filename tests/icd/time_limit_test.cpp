// SCORIA_TIME_LIMIT. The endless loops here would hang a test that failed; none depends on how fast the machine is.
#include <fmt/core.h>

#include <bit>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

std::string with_word(std::string_view source) {
  return fmt::format("layout(binding = 0) volatile buffer B {{ uint word; }};\n{}", source);
}

// Validation is off, since the layer expects every submit to end.
void expect_loss(const std::string& message, const std::function<void(TestDevice&)>& run_away,
                 bool emulated_too = true) {
  const ScopedVariable limit("SCORIA_TIME_LIMIT", " 0.25 ");
  on_every_device({.validation = false, .emulated_too = emulated_too}, [&](TestDevice& device) {
    CHECK_THROWS_WITH(run_away(device), doctest::Contains("VK_ERROR_DEVICE_LOST"));
    CHECK(vkDeviceWaitIdle(device.handle()) == VK_ERROR_DEVICE_LOST);
    device.instance.expect_message(message);
  });
}

TEST_CASE("an endless kernel loses the device, and the message has its name") {
  expect_loss("(\"spinner\")", [](TestDevice& device) {
    const Buffer word = device.zeroed_words(1);
    const Kernel kernel(device, glsl(with_word(R"(
      layout(local_size_x = 64) in;
      void main() { while (word == 0) barrier(); })")),
                        {.bindings = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}});
    const VkDebugUtilsObjectNameInfoEXT name = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                                .objectType = VK_OBJECT_TYPE_PIPELINE,
                                                .objectHandle = std::bit_cast<uint64_t>(kernel.pipeline()),
                                                .pObjectName = "spinner"};
    vkSetDebugUtilsObjectNameEXT(device.handle(), &name);
    Commands(device).bind(kernel, {word}).dispatch(8).run();
  });
}

TEST_CASE("so does a dispatch of too many workgroups") {
  expect_loss("past SCORIA_TIME_LIMIT (0.25 s), in the compute shader", [](TestDevice& device) {
    const Buffer word = device.zeroed_words(1);
    const Kernel kernel(device, glsl(with_word("void main() { atomicAdd(word, 1); }")),
                        {.bindings = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}});
    Commands(device).bind(kernel, {word}).dispatch(INT32_MAX, 65535).run();
  });
}

TEST_CASE("the stage of a draw that runs away is named") {
  const auto draw = [](const Drawing& drawing) {
    return [=](TestDevice& device) {
      const Buffer word = device.zeroed_words(1);
      Drawing bound = drawing;
      bound.descriptors = {word};
      Canvas(device, {.width = 256, .height = 256}).draw(bound);
    };
  };
  expect_loss("in the vertex shader", draw({.vertex = with_word(R"(
    layout(location = 0) in vec4 position;
    void main() { while (word == 0) {} gl_Position = position; })")}));
  expect_loss("in the fragment shader", draw({.fragment = with_word(R"(
    layout(location = 0) out vec4 color;
    void main() { color = vec4(0); while (word < gl_FragCoord.x) color += 1; })")}));
}

TEST_CASE("under a limit that is not reached, loops give what they would without it") {
  const ScopedVariable limit("SCORIA_TIME_LIMIT", "1e5");
  on_every_device([](TestDevice& device) {
    const Buffer sums = device.zeroed_words(4);
    device.run(R"(
      layout(local_size_x = 4) in;
      layout(binding = 0) buffer B { uint sums[]; };
      void main() {
        for (uint i = 0; i <= 10 * gl_LocalInvocationIndex; ++i)
          for (uint j = 0; j < i; ++j) ++sums[gl_LocalInvocationIndex];
      })",
               {sums});
    CHECK(words_of(sums) == Words{0, 55, 210, 465});
  });
}

TEST_CASE("a malformed time limit is refused") {
  TestInstance instance(false);
  for (const char* text : {"soon", "0", "-1", "5 s", "1e7"}) {
    const ScopedVariable limit("SCORIA_TIME_LIMIT", text);
    CHECK_THROWS_WITH(Device{instance}, doctest::Contains("INITIALIZATION_FAILED"));
    instance.expect_message(fmt::format("SCORIA_TIME_LIMIT is \"{}\", but must be a number of seconds", text));
  }
}

}  // namespace
}  // namespace scoria::driver_test
