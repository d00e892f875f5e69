#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

// Runs the body with each way for a condition to hold or fail.
void for_each_condition(const std::function<void(TestDevice&, const VkConditionalRenderingBeginInfoEXT&, bool)>& body) {
  VkPhysicalDeviceConditionalRenderingFeaturesEXT features = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT};
  on_every_device({.extensions = {"VK_EXT_conditional_rendering"}, .features = &features}, [&](TestDevice& device) {
    const Buffer words(device, 8, VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT);
    words.as<uint32_t>()[0] = 0;
    words.as<uint32_t>()[1] = 1 << 24;
    for (const VkConditionalRenderingFlagsEXT flags : {0, int{VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT}}) {
      for (const VkDeviceSize offset : {0, 4}) {
        body(device, {VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT, nullptr, words.handle(), offset, flags},
             (offset == 0) == (flags != 0));
      }
    }
  });
}

TEST_CASE("a condition skips draws until it ends") {
  for_each_condition([](TestDevice& device, const VkConditionalRenderingBeginInfoEXT& condition, bool holds) {
    const Canvas canvas(device, {.width = 1, .height = 1});
    canvas.draw(
        {.state = {.blends = {blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE)}}, .record = [&](Commands& commands) {
           commands.draw(3);
           vkCmdBeginConditionalRenderingEXT(commands.handle(), &condition);
           commands.draw(3, 4);
           vkCmdEndConditionalRenderingEXT(commands.handle());
           commands.draw(3, 2);
         }});
    CHECK(canvas.digits() == art(holds ? "7" : "3"));
  });
}

TEST_CASE("a condition skips dispatches and clears of attachments, but not load operations or transfers") {
  for_each_condition([](TestDevice& device, const VkConditionalRenderingBeginInfoEXT& condition, bool holds) {
    const Canvas canvas(device, {.width = 2, .height = 1});
    Rendering rendering = canvas.rendering();
    rendering.colors[0].clear = VkClearValue{.color = {{1}}};
    const Buffer words = device.zeroed_words(2);
    const Kernel kernel(device, glsl("layout(binding = 0) buffer B { uint word; }; void main() { word = 5; }"),
                        {.bindings = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}});
    const VkClearAttachment clear = {VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color = {{2}}}};
    const VkClearRect left = {{{}, {1, 1}}, 0, 1};

    Commands commands(device);
    vkCmdBeginConditionalRenderingEXT(commands.handle(), &condition);
    commands.bind(kernel, {words}).dispatch(1).barrier();
    vkCmdFillBuffer(commands.handle(), words.handle(), 4, 4, 6);
    commands.begin(rendering);
    vkCmdClearAttachments(commands.handle(), 1, &clear, 1, &left);
    commands.end();
    vkCmdEndConditionalRenderingEXT(commands.handle());
    commands.run();
    CHECK(canvas.digits() == art(holds ? "21" : "11"));
    CHECK(words_of(words) == Words{holds ? 5U : 0U, 6});
  });
}

}  // namespace
}  // namespace scoria::driver_test
