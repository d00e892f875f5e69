// What only an emulated device does. The other driver tests run on it as on `cpu`.
#include <fmt/core.h>

#include <algorithm>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

struct Emulated {
  const char* name;
  uint32_t id;
  std::string_view store;  // How the instruction that writes to an address starts.
};

void on_emulators(const TestOptions& options, const std::function<void(TestDevice&, const Emulated&)>& body) {
  for (const Emulated& emulated : {Emulated{"amd", 2, "global_store_b32"}, Emulated{"intel", 3, "send.dc1"}}) {
    INFO("on ", std::string(emulated.name));
    const ScopedVariable variable("SCORIA_DEVICE", emulated.name);
    TestInstance instance(options.validation);
    TestDevice device(instance, {.extensions = options.extensions});
    REQUIRE(device.properties().deviceID == emulated.id);
    body(device, emulated);
  }
}

std::string with_reference(std::string_view body) {
  constexpr std::string_view declarations = R"(
  #extension GL_EXT_buffer_reference : require
  layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
  layout(binding = 0) readonly buffer B { Word word; };
)";
  return fmt::format("{}{}", declarations, body);
}

Buffer holding_address(const TestDevice& device, VkDeviceAddress address) {
  return device.holding({static_cast<uint32_t>(address), static_cast<uint32_t>(address >> 32)});
}

TEST_CASE("an address that was freed loses the device, with the shader, the offset and the instruction") {
  on_emulators(invalid_usage, [](TestDevice& device, const Emulated& emulated) {
    // Far from its start, so that no small allocation takes the address over.
    std::optional<Buffer> target = device.zeroed_words(1 << 22);
    const Buffer pointer = holding_address(device, target->device_address() + (4 << 21));
    const std::string source = with_reference("void main() { word.value = 7; }");
    device.run(source, {pointer});
    CHECK(words_of(*target)[1 << 21] == 7);
    target.reset();
    CHECK_THROWS_WITH(device.run(source, {pointer}), doctest::Contains("VK_ERROR_DEVICE_LOST"));
    device.instance.expect_message("the compute shader at offset 0x");
    CHECK(vkDeviceWaitIdle(device.handle()) == VK_ERROR_DEVICE_LOST);
    device.instance.expect_message(emulated.store);
  });
}

TEST_CASE("a pixel shader's stray address loses the device too") {
  on_emulators(invalid_usage, [](TestDevice& device, const Emulated&) {
    const Buffer pointer = holding_address(device, 0x1000);
    const Canvas canvas(device);
    const Drawing drawing = {
        .fragment = with_reference("layout(location = 0) out vec4 c; void main() { c = vec4(word.value); }"),
        .descriptors = {pointer}};
    CHECK_THROWS_WITH(canvas.draw(drawing), doctest::Contains("VK_ERROR_DEVICE_LOST"));
    device.instance.expect_message("the pixel shader at offset 0x");
  });
}

TEST_CASE("the table of custom border colours has the size that the device reports, and its slots are used again") {
  on_emulators({.validation = false, .extensions = {VK_EXT_CUSTOM_BORDER_COLOR_EXTENSION_NAME}},
               [](TestDevice& device, const Emulated&) {
                 VkPhysicalDeviceCustomBorderColorPropertiesEXT limits = {
                     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CUSTOM_BORDER_COLOR_PROPERTIES_EXT};
                 VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &limits};
                 vkGetPhysicalDeviceProperties2(device.physical_device(), &properties);
                 const auto make = [&] {
                   return device.create(
                       vkCreateSampler, vkDestroySampler,
                       {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .borderColor = VK_BORDER_COLOR_INT_CUSTOM_EXT});
                 };
                 std::vector<Owned<VkSampler>> samplers(limits.maxCustomBorderColorSamplers);
                 std::ranges::generate(samplers, make);
                 CHECK_THROWS(make());
                 device.instance.expect_message("maxCustomBorderColorSamplers, 4096, are in use");
                 samplers[7] = {};
                 CHECK_NOTHROW(make());
               });
}

}  // namespace
}  // namespace scoria::driver_test
