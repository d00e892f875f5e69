// Command buffers: transfers, each kind of dispatch, push constants, secondaries, and failures while recording.
#include <algorithm>
#include <array>
#include <numeric>

#include "tests/icd/fixture.h"

namespace scoria::driver_test {
namespace {

// Appends the pushed digit to the number in the buffer.
Kernel append_digit(const Device& device) {
  return {device,
          glsl(R"(
    layout(binding = 0) buffer Out { uint number; };
    layout(push_constant) uniform Push { uint digit; };
    void main() { number = number * 10 + digit; })"),
          {.bindings = {storage_buffer}, .push_constant_size = 4}};
}

TEST_CASE("fills, updates and copies change their ranges, in order") {
  on_every_device([](TestDevice& device) {
    const Buffer source = device.holding({1, 2, 3, 4});
    const Buffer target = device.zeroed_words(8);
    Commands commands(device);
    vkCmdFillBuffer(commands.handle(), target.handle(), 4, VK_WHOLE_SIZE, 9);
    Words update = {7, 8};
    vkCmdUpdateBuffer(commands.handle(), source.handle(), 4, 8, update.data());
    update = {0, 0};
    commands.barrier();
    const VkBufferCopy regions[] = {{0, 8, 8}, {12, 28, 4}};
    vkCmdCopyBuffer(commands.handle(), source.handle(), target.handle(), 2, regions);
    const VkBufferCopy2 one_byte = {VK_STRUCTURE_TYPE_BUFFER_COPY_2, nullptr, 8, 21, 1};
    const VkCopyBufferInfo2 info = {
        VK_STRUCTURE_TYPE_COPY_BUFFER_INFO_2, nullptr, source.handle(), target.handle(), 1, &one_byte};
    vkCmdCopyBuffer2(commands.handle(), &info);
    commands.run();
    CHECK(words_of(target) == Words{0, 9, 1, 7, 9, 0x809, 9, 4});
  });
}

TEST_CASE("filling a whole buffer leaves the bytes after its last word") {
  on_every_device([](TestDevice& device) {
    const Buffer buffer = Buffer::zeroed(device, 7);
    Commands commands(device);
    vkCmdFillBuffer(commands.handle(), buffer.handle(), 0, VK_WHOLE_SIZE, 0x01010101);
    commands.run();
    CHECK(std::ranges::equal(buffer.as<uint8_t>(), Words{1, 1, 1, 1, 0, 0, 0}));
  });
}

TEST_CASE("direct, base and indirect dispatches run their grids") {
  on_every_device([](TestDevice& device) {
    const Kernel kernel(device, glsl(R"(
      layout(binding = 0) buffer Out { uint cells[4][4][4]; };
      void main() {
        uvec3 size = gl_NumWorkGroups;
        cells[gl_WorkGroupID.z][gl_WorkGroupID.y][gl_WorkGroupID.x] += size.x * 100 + size.y * 10 + size.z;
      })"),
                        {.bindings = {storage_buffer}, .flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT});
    const Buffer cells = device.zeroed_words(64);
    const Buffer arguments = device.zeroed_words(4);
    Commands commands(device);
    commands.bind(kernel, {cells}).dispatch(4, 2, 1).barrier().dispatch(4, 0, 4).barrier();
    vkCmdDispatchBase(commands.handle(), 1, 2, 3, 3, 2, 1);
    // The counts are read when the dispatch runs.
    const Words counts = {1, 2, 3};
    vkCmdUpdateBuffer(commands.handle(), arguments.handle(), 4, 12, counts.data());
    commands.barrier();
    vkCmdDispatchIndirect(commands.handle(), arguments.handle(), 4);
    commands.run();

    Words expected(64);
    for (uint32_t i = 0; i < 64; ++i) {
      const uint32_t x = i % 4, y = i / 4 % 4, z = i / 16;
      expected[i] = (y < 2 && z < 1) * 421 + (x >= 1 && y >= 2 && z >= 3) * 321 + (x < 1 && y < 2 && z < 3) * 123;
    }
    CHECK(words_of(cells) == expected);
  });
}

TEST_CASE("all 256 bytes of push constants arrive, and a partial push keeps the rest") {
  on_every_device([](TestDevice& device) {
    const Kernel kernel(device, glsl(R"(
      layout(local_size_x = 64) in;
      layout(binding = 0) buffer Out { uint result[]; };
      layout(push_constant) uniform Push { uint pushed[64]; };
      void main() { result[gl_LocalInvocationIndex] = pushed[gl_LocalInvocationIndex]; })"),
                        {.bindings = {storage_buffer}, .push_constant_size = 256});
    std::array<uint32_t, 64> values;
    std::iota(values.begin(), values.end(), 1);
    const Buffer first = device.zeroed_words(64);
    const Buffer second = device.zeroed_words(64);
    Commands commands(device);
    commands.bind(kernel, {first}).push(values).dispatch(1).bind(kernel, {second});
    const uint32_t last = 999;
    vkCmdPushConstants(commands.handle(), kernel.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 252, 4, &last);
    commands.dispatch(1).run();
    CHECK(std::ranges::equal(words_of(first), values));
    values.back() = last;
    CHECK(std::ranges::equal(words_of(second), values));
  });
}

TEST_CASE("a command buffer runs again, and a secondary runs in its place each time it is called") {
  on_every_device([](TestDevice& device) {
    const auto pool =
        device.create(vkCreateCommandPool, vkDestroyCommandPool, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO});
    const VkCommandBufferAllocateInfo allocation = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                                    VK_COMMAND_BUFFER_LEVEL_SECONDARY, 1};
    VkCommandBuffer secondary = VK_NULL_HANDLE;
    REQUIRE(vkAllocateCommandBuffers(device.handle(), &allocation, &secondary) == VK_SUCCESS);
    const Kernel kernel(device, glsl(R"(
      #extension GL_EXT_buffer_reference : require
      layout(buffer_reference, buffer_reference_align = 4) buffer Number { uint value; };
      layout(push_constant) uniform Push { Number number; };
      void main() { number.value = number.value * 10 + 7; })"),
                        {.push_constant_size = 8});
    const Buffer number = device.zeroed_words(1);
    const VkDeviceAddress address = number.device_address();

    const VkCommandBufferInheritanceInfo inheritance = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                            VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, &inheritance};
    vkBeginCommandBuffer(secondary, &begin);
    vkCmdBindPipeline(secondary, compute, kernel.pipeline());
    vkCmdPushConstants(secondary, kernel.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(address), &address);
    vkCmdDispatch(secondary, 1, 1, 1);
    REQUIRE(vkEndCommandBuffer(secondary) == VK_SUCCESS);

    const Kernel append = append_digit(device);
    Commands commands(device);
    for (const uint32_t digit : {1, 2}) {
      commands.bind(append, {number}).push(digit).dispatch(1).barrier();
      vkCmdExecuteCommands(commands.handle(), 1, &secondary);
      commands.barrier();
    }
    commands.run();
    commands.run();
    CHECK(words_of(number) == Words{1727'1727});
  });
}

TEST_CASE("a failure while recording is reported at once, returned at the end, and forgotten by a reset") {
  on_every_device(invalid_usage, [](TestDevice& device) {
    const Buffer buffer = device.zeroed_words(1);
    const Commands commands(device);
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    const auto expect_failure = [&](VkResult result, std::string_view message) {
      device.instance.expect_message(message);
      CHECK(vkEndCommandBuffer(commands.handle()) == result);
      device.instance.expect_message("vkEndCommandBuffer");
      vkBeginCommandBuffer(commands.handle(), &begin);
    };
    vkCmdDraw(commands.handle(), 3, 1, 0, 0);
    expect_failure(VK_ERROR_UNKNOWN, "vkCmdDraw: a draw must be inside a render pass");
    const VkViewport viewport = {};
    vkCmdSetViewport(commands.handle(), 16, 1, &viewport);
    expect_failure(VK_ERROR_UNKNOWN, "vkCmdSetViewport: 17 viewports or scissors are more than maxViewports, 16");
    vkCmdDispatch(commands.handle(), 1, 1, 1);
    expect_failure(VK_ERROR_UNKNOWN, "no pipeline is bound");
    vkCmdFillBuffer(commands.handle(), buffer.handle(), 0, 8, 0);
    expect_failure(VK_ERROR_UNKNOWN, "8 bytes at offset 0 do not fit");
    CHECK(vkEndCommandBuffer(commands.handle()) == VK_SUCCESS);
  });
}

}  // namespace
}  // namespace scoria::driver_test
