// Descriptor sets: writes, copies, templates, dynamic offsets, pushes, inline blocks and descriptor indexing.
#include <fmt/core.h>

#include <algorithm>

#include "client/image.h"
#include "tests/icd/fixture.h"

namespace scoria::driver_test {
namespace {

constexpr VkDescriptorType dynamic_storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
constexpr VkDescriptorType dynamic_uniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
constexpr VkDescriptorType inline_block = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
constexpr auto after_bind = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT;

struct Slot {
  uint32_t binding;
  VkDescriptorType type;
  uint32_t count = 1;
  VkDescriptorBindingFlags flags = 0;
  const VkSampler* immutable_samplers = nullptr;
};

// A pipeline over set layouts of the test's choice, and a pool to take their sets from.
class Program {
 public:
  Program(const Device& device, const std::vector<std::vector<Slot>>& sets, std::string_view source,
          VkDescriptorSetLayoutCreateFlags flags = 0)
      : device_(device), pool_(make_pool()) {
    std::vector<VkDescriptorSetLayout> handles;
    handles.reserve(sets.size());
    for (const auto& slots : sets) handles.push_back(set_layouts.emplace_back(make_set_layout(slots, flags)));
    layout = device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                           {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                            .setLayoutCount = static_cast<uint32_t>(handles.size()),
                            .pSetLayouts = handles.data()});
    pipeline = create_compute_pipeline(device, glsl(source), layout);
  }

  VkDescriptorSet allocate(uint32_t index, uint32_t variable_count = 0) const {
    const VkDescriptorSetVariableDescriptorCountAllocateInfo counts = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO, nullptr, 1, &variable_count};
    const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, &counts, pool_, 1,
                                              set_layouts[index].address()};
    VkDescriptorSet set = VK_NULL_HANDLE;
    device_.check(vkAllocateDescriptorSets(device_.handle(), &info, &set), "vkAllocateDescriptorSets");
    return set;
  }

  void bind(Commands& commands, uint32_t first, const std::vector<VkDescriptorSet>& sets,
            const Words& offsets = {}) const {
    vkCmdBindPipeline(commands.handle(), compute, pipeline);
    vkCmdBindDescriptorSets(commands.handle(), compute, layout, first, sets.size(), sets.data(), offsets.size(),
                            offsets.data());
  }

  void run(const std::vector<VkDescriptorSet>& sets) const {
    Commands commands(device_);
    bind(commands, 0, sets);
    commands.dispatch(1).run();
  }

  VkDescriptorPool pool() const { return pool_; }

  std::vector<Owned<VkDescriptorSetLayout>> set_layouts;
  Owned<VkPipelineLayout> layout;
  Owned<VkPipeline> pipeline;

 private:
  Owned<VkDescriptorPool> make_pool() const {
    const VkDescriptorPoolSize sizes[] = {{storage_buffer, 100},
                                          {dynamic_storage, 100},
                                          {dynamic_uniform, 100},
                                          {inline_block, 256},
                                          {combined_sampler, 100},
                                          {VK_DESCRIPTOR_TYPE_SAMPLER, 100},
                                          {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 100}};
    const VkDescriptorPoolInlineUniformBlockCreateInfo blocks = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO, nullptr, 8};
    return device_.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                          {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                           .pNext = &blocks,
                           .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
                           .maxSets = 8,
                           .poolSizeCount = std::size(sizes),
                           .pPoolSizes = sizes});
  }

  Owned<VkDescriptorSetLayout> make_set_layout(const std::vector<Slot>& slots,
                                               VkDescriptorSetLayoutCreateFlags flags) const {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    std::vector<VkDescriptorBindingFlags> binding_flags;
    for (const Slot& slot : slots) {
      bindings.push_back({slot.binding, slot.type, slot.count, VK_SHADER_STAGE_COMPUTE_BIT, slot.immutable_samplers});
      binding_flags.push_back(slot.flags);
    }
    const uint32_t count = slots.size();
    const VkDescriptorSetLayoutBindingFlagsCreateInfo flags_info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, nullptr, count, binding_flags.data()};
    return device_.create(
        vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
        {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, &flags_info, flags, count, bindings.data()});
  }

  const Device& device_;
  Owned<VkDescriptorPool> pool_;
};

// Where a write goes.
struct Place {
  VkDescriptorSet set;
  uint32_t binding;
  uint32_t element = 0;
  VkDescriptorType type = storage_buffer;
};

VkWriteDescriptorSet make_write(const Place& place, uint32_t count, const VkDescriptorBufferInfo* buffers) {
  return {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
          .dstSet = place.set,
          .dstBinding = place.binding,
          .dstArrayElement = place.element,
          .descriptorCount = count,
          .descriptorType = place.type,
          .pBufferInfo = buffers};
}

void write(const Device& device, const Place& place, const std::vector<VkDescriptorBufferInfo>& buffers) {
  const VkWriteDescriptorSet update = make_write(place, buffers.size(), buffers.data());
  vkUpdateDescriptorSets(device.handle(), 1, &update, 0, nullptr);
}

void copy(const Device& device, const Place& to, const Place& from, uint32_t count) {
  const VkCopyDescriptorSet update = {VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET,
                                      nullptr,
                                      from.set,
                                      from.binding,
                                      from.element,
                                      to.set,
                                      to.binding,
                                      to.element,
                                      count};
  vkUpdateDescriptorSets(device.handle(), 0, nullptr, 1, &update);
}

// A buffer of cells, each of which can be bound alone. Cell i starts with the word 100 + i.
class Cells {
 public:
  static constexpr uint32_t bytes = 256;

  Cells(const Device& device, uint32_t count) : buffer_(Buffer::zeroed(device, count * bytes)) {
    for (uint32_t i = 0; i < count; ++i) word(i) = 100 + i;
  }

  VkDescriptorBufferInfo operator[](uint32_t cell) const { return buffer_.range(cell * bytes, bytes); }
  uint32_t& word(uint32_t cell) const { return buffer_.as<uint32_t>()[cell * bytes / sizeof(uint32_t)]; }

 private:
  Buffer buffer_;
};

constexpr std::string_view gather_three = R"(
  layout(binding = 0) buffer Out { uint result[]; };
  layout(binding = 2) buffer Pair { uint value; } pair[2];
  layout(binding = 3) buffer Single { uint value; } single;
  void main() { result[0] = pair[0].value; result[1] = pair[1].value; result[2] = single.value; })";
const std::vector<Slot> three_slots = {{3, storage_buffer}, {0, storage_buffer}, {2, storage_buffer, 2}};

TEST_CASE("writes and copies run on into the next binding") {
  on_every_device([](TestDevice& device) {
    const Program program(device, {three_slots}, gather_three);
    const Cells cells(device, 3);
    const Buffer result = device.zeroed_words(3);
    VkDescriptorSet first = program.allocate(0);
    write(device, {first, 0}, {result});
    write(device, {first, 2}, {cells[0], cells[1], cells[2]});
    program.run({first});
    CHECK(words_of(result) == Words{100, 101, 102});

    VkDescriptorSet second = program.allocate(0);
    copy(device, {second, 0}, {first, 0}, 1);
    copy(device, {second, 2, 0}, {first, 2, 1}, 2);
    copy(device, {second, 3}, {first, 2, 0}, 1);
    program.run({second});
    CHECK(words_of(result) == Words{101, 102, 100});
  });
}

// The application's own structure for `gather_three`, with gaps.
struct TemplateData {
  struct Padded {
    VkDescriptorBufferInfo buffer;
    uint64_t gap;
  } inputs[3];
  VkDescriptorBufferInfo result;
};

Owned<VkDescriptorUpdateTemplate> make_template(const Device& device, const Program& program,
                                                VkDescriptorUpdateTemplateType type) {
  const VkDescriptorUpdateTemplateEntry entries[] = {
      {0, 0, 1, storage_buffer, offsetof(TemplateData, result), 0},
      {2, 0, 3, storage_buffer, offsetof(TemplateData, inputs), sizeof(TemplateData::Padded)}};
  return device.create(vkCreateDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate,
                       {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
                        .descriptorUpdateEntryCount = std::size(entries),
                        .pDescriptorUpdateEntries = entries,
                        .templateType = type,
                        .descriptorSetLayout = program.set_layouts[0],
                        .pipelineBindPoint = compute,
                        .pipelineLayout = program.layout});
}

TEST_CASE("a template reads the application's structure, and a set outlives its layout") {
  on_every_device([](TestDevice& device) {
    Program program(device, {three_slots}, gather_three);
    const Cells cells(device, 3);
    const Buffer result = device.zeroed_words(3);
    VkDescriptorSet set = program.allocate(0);
    const TemplateData data = {{{cells[2]}, {cells[0]}, {cells[1]}}, result};
    vkUpdateDescriptorSetWithTemplate(
        device.handle(), set, make_template(device, program, VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET), &data);
    program.set_layouts.clear();
    program.run({set});
    CHECK(words_of(result) == Words{102, 100, 101});
  });
}

TEST_CASE("a push keeps the descriptors pushed before, and does not change earlier dispatches") {
  on_every_device({.extensions = {"VK_KHR_push_descriptor"}}, [](TestDevice& device) {
    const Program program(device, {three_slots}, gather_three, VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR);
    const auto push_all = make_template(device, program, VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR);
    const Cells cells(device, 4);
    const Buffer first = device.zeroed_words(3);
    const Buffer second = device.zeroed_words(3);

    Commands commands(device);
    vkCmdBindPipeline(commands.handle(), compute, program.pipeline);
    const TemplateData data = {{{cells[0]}, {cells[1]}, {cells[2]}}, first};
    vkCmdPushDescriptorSetWithTemplateKHR(commands.handle(), push_all, program.layout, 0, &data);
    commands.dispatch(1);
    const VkDescriptorBufferInfo changed[] = {second, cells[3]};
    const VkWriteDescriptorSet writes[] = {make_write({nullptr, 0}, 1, &changed[0]),
                                           make_write({nullptr, 2, 1}, 1, &changed[1])};
    vkCmdPushDescriptorSetKHR(commands.handle(), compute, program.layout, 0, 2, writes);
    commands.dispatch(1).run();
    CHECK(words_of(first) == Words{100, 101, 102});
    CHECK(words_of(second) == Words{100, 103, 102});
  });
}

TEST_CASE("dynamic offsets go to their buffers in order, and rebinding one set leaves the other") {
  on_every_device([](TestDevice& device) {
    const Program program(device, {{{1, dynamic_uniform, 2}, {0, dynamic_uniform}}, {{0, dynamic_storage}}}, R"(
      layout(binding = 0) uniform A { uint value; } a;
      layout(binding = 1) uniform B { uint value; } b[2];
      layout(set = 1, binding = 0) buffer Out { uint result; };
      void main() { result = a.value * 1000000 + b[0].value * 1000 + b[1].value; })");
    const Cells inputs(device, 6);
    const Cells results(device, 2);
    VkDescriptorSet input_set = program.allocate(0);
    VkDescriptorSet result_set = program.allocate(1);
    write(device, {input_set, 0, 0, dynamic_uniform}, {inputs[0], inputs[0], inputs[1]});
    write(device, {result_set, 0, 0, dynamic_storage}, {results[0]});

    Commands commands(device);
    program.bind(commands, 0, {input_set, result_set}, {3 * Cells::bytes, Cells::bytes, 4 * Cells::bytes, 0});
    commands.dispatch(1);
    program.bind(commands, 1, {result_set}, {Cells::bytes});
    commands.dispatch(1).run();
    CHECK(results.word(0) == 103'101'105);
    CHECK(results.word(1) == 103'101'105);
  });
}

TEST_CASE("a shader reaches all of eight sets") {
  on_every_device([](TestDevice& device) {
    std::string source;
    std::string body;
    for (int i = 0; i < 8; ++i) {
      source += fmt::format("layout(set = {0}, binding = 0) buffer B{0} {{ uint x{0}; }};\n", i);
      body += fmt::format("x{0} += {0}000;", i);
    }
    const Program program(device, {8, {{0, storage_buffer}}}, source + "void main() {" + body + "}");
    const Cells cells(device, 8);
    std::vector<VkDescriptorSet> sets;
    for (uint32_t i = 0; i < 8; ++i) write(device, {sets.emplace_back(program.allocate(i)), 0}, {cells[i]});
    program.run(sets);
    for (uint32_t i = 0; i < 8; ++i) CHECK(cells.word(i) == 100 + 1001 * i);
  });
}

TEST_CASE("an inline uniform block is written and copied by bytes") {
  on_every_device([](TestDevice& device) {
    const Program program(device, {{{0, inline_block, 12}, {1, storage_buffer}}}, R"(
      layout(binding = 0) uniform Block { uint a, b, c; };
      layout(binding = 1) buffer Out { uint result[]; };
      void main() { result[0] = a; result[1] = b; result[2] = c; })");
    const Buffer result = device.zeroed_words(3);
    const auto make_set = [&](const Words& data) {
      VkDescriptorSet set = program.allocate(0);
      const VkWriteDescriptorSetInlineUniformBlock block = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK,
                                                            nullptr, 12, data.data()};
      VkWriteDescriptorSet update = make_write({set, 0, 0, inline_block}, 12, nullptr);
      update.pNext = &block;
      vkUpdateDescriptorSets(device.handle(), 1, &update, 0, nullptr);
      write(device, {set, 1}, {result});
      return set;
    };
    VkDescriptorSet set = make_set({1, 2, 3});
    copy(device, {set, 0, 4}, {make_set({7, 8, 9}), 0, 8}, 4);
    program.run({set});
    CHECK(words_of(result) == Words{1, 9, 3});
  });
}

TEST_CASE("an array of variable size is partly bound after its set is, and indexed by each lane") {
  on_every_device([](TestDevice& device) {
    const VkDescriptorBindingFlags flags = VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                           VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                                           VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT;
    const Program program(device, {{{0, storage_buffer}, {1, storage_buffer, 1000, flags}}}, R"(
      #extension GL_EXT_nonuniform_qualifier : require
      layout(local_size_x = 4) in;
      layout(binding = 0) buffer Out { uint result[]; };
      layout(binding = 1) buffer In { uint value; } inputs[];
      void main() { result[gl_LocalInvocationIndex] = inputs[nonuniformEXT(19 - gl_LocalInvocationIndex)].value; })",
                          after_bind);
    const Cells cells(device, 4);
    const Buffer result = device.zeroed_words(4);
    VkDescriptorSet set = program.allocate(0, 20);
    write(device, {set, 0}, {result});

    Commands commands(device);
    program.bind(commands, 0, {set});
    commands.dispatch(1).finish();
    write(device, {set, 1, 16}, {cells[0], cells[1], cells[2], cells[3]});
    commands.run();
    CHECK(words_of(result) == Words{103, 102, 101, 100});
  });
}

VkWriteDescriptorSet make_image_write(const Place& place, std::span<const VkDescriptorImageInfo> images) {
  VkWriteDescriptorSet update = make_write(place, images.size(), nullptr);
  update.pImageInfo = images.data();
  return update;
}

// Just past the right edge of an image of two texels, each of these reads another value.
struct EdgeSamplers {
  explicit EdgeSamplers(const Device& device)
      : repeat(create_sampler(device)),
        clamp(create_sampler(device, {.address_u = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE})) {}

  Owned<VkSampler> repeat;
  Owned<VkSampler> clamp;
};

Image image_of_two(const Device& device, uint32_t left, uint32_t right) {
  Image image(device, {.format = VK_FORMAT_R32_UINT, .width = 2});
  image.upload(Words{left, right});
  return image;
}

TEST_CASE("immutable samplers survive writes, copies and pushes") {
  constexpr std::string_view source = R"(
    layout(binding = 0) buffer Out { uint result[]; };
    layout(binding = 1) uniform usampler2D combined[2];
    layout(binding = 2) uniform utexture2D lone_image;
    layout(binding = 3) uniform sampler lone_sampler;
    void main() {
      result[0] = texture(combined[0], vec2(1.25)).x;
      result[1] = texture(combined[1], vec2(1.25)).x;
      result[2] = texture(usampler2D(lone_image, lone_sampler), vec2(1.25)).x;
    })";
  on_every_device({.extensions = {"VK_KHR_push_descriptor"}}, [&](TestDevice& device) {
    const EdgeSamplers samplers(device);
    const Image image = image_of_two(device, 1, 2);
    const VkSampler fixed[] = {samplers.clamp, samplers.repeat};
    const std::vector<Slot> slots = {{0, storage_buffer},
                                     {1, combined_sampler, 2, 0, fixed},
                                     {2, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE},
                                     {3, VK_DESCRIPTOR_TYPE_SAMPLER, 1, 0, fixed}};
    const Buffer results = device.zeroed_words(3);
    const VkDescriptorBufferInfo output = results;
    const VkDescriptorImageInfo info = {samplers.repeat, image.view(), VK_IMAGE_LAYOUT_GENERAL};
    const std::array images = {info, info};
    const auto writes_to = [&](VkDescriptorSet set) {
      return std::array{make_write({set, 0}, 1, &output), make_image_write({set, 1, 0, combined_sampler}, images),
                        make_image_write({set, 2, 0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE}, {&info, 1})};
    };

    const Program allocated(device, {slots}, source);
    VkDescriptorSet set = allocated.allocate(0);
    vkUpdateDescriptorSets(device.handle(), 3, writes_to(set).data(), 0, nullptr);
    copy(device, {set, 1, 1}, {set, 1, 0}, 1);
    allocated.run({set});
    CHECK(words_of(results) == Words{2, 1, 2});

    std::ranges::fill(results.as<uint32_t>(), 0);
    const Program pushed(device, {slots}, source, VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR);
    Commands commands(device);
    vkCmdBindPipeline(commands.handle(), compute, pushed.pipeline);
    vkCmdPushDescriptorSetKHR(commands.handle(), compute, pushed.layout, 0, 3, writes_to(nullptr).data());
    commands.dispatch(1).run();
    CHECK(words_of(results) == Words{2, 1, 2});
  });
}

TEST_CASE("each lane picks its own image and sampler, and one that was never written reads zeros") {
  on_every_device(invalid_usage, [](TestDevice& device) {
    const Program program(
        device, {{{0, storage_buffer}, {1, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 3}, {2, VK_DESCRIPTOR_TYPE_SAMPLER, 3}}},
        R"(
      #extension GL_EXT_nonuniform_qualifier : require
      layout(local_size_x = 9) in;
      layout(binding = 0) buffer Out { uint result[]; };
      layout(binding = 1) uniform utexture2D images[3];
      layout(binding = 2) uniform sampler samplers[3];
      void main() {
        uint i = gl_LocalInvocationIndex;
        #define PICKED nonuniformEXT(usampler2D(images[i / 3], samplers[i % 3]))
        result[i] = texture(PICKED, vec2(1.25)).x + 10 * textureSize(PICKED, 0).x;
      })");
    const EdgeSamplers samplers(device);
    const Image first = image_of_two(device, 1, 2);
    const Image second = image_of_two(device, 3, 4);
    const Buffer results = device.zeroed_words(9);
    VkDescriptorSet set = program.allocate(0);
    write(device, {set, 0}, {results});
    const VkDescriptorImageInfo infos[] = {{samplers.repeat, first.view(), VK_IMAGE_LAYOUT_GENERAL},
                                           {samplers.clamp, second.view(), VK_IMAGE_LAYOUT_GENERAL}};
    const std::array writes = {make_image_write({set, 1, 0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE}, infos),
                               make_image_write({set, 2, 0, VK_DESCRIPTOR_TYPE_SAMPLER}, infos)};
    vkUpdateDescriptorSets(device.handle(), writes.size(), writes.data(), 0, nullptr);
    program.run({set});
    // To the hardware, a sampler of zeros is one that repeats.
    const uint32_t repeats = device.is_emulated() ? 1 : 0;
    CHECK(words_of(results) == Words{21, 22, 20 + repeats, 23, 24, 20 + 3 * repeats, 0, 0, 0});
  });
}

TEST_CASE("a shader cannot leave the range of its descriptor") {
  on_every_device([](TestDevice& device) {
    const Buffer buffer = device.zeroed_words(200);
    device.run(R"(
      layout(local_size_x = 128) in;
      layout(binding = 0) buffer Out { uint words[]; };
      void main() { words[int(gl_LocalInvocationIndex) - 32] = words.length(); })",
               {buffer.range(256, 40)});
    Words expected(200);
    std::fill_n(expected.begin() + 64, 10, 10);
    CHECK(words_of(buffer) == expected);
  });
}

TEST_CASE("a pool runs out of sets quietly, and has them again after a reset") {
  on_every_device(invalid_usage, [](TestDevice& device) {
    const Program program(device, {three_slots}, gather_three);
    for (int i = 0; i < 8; ++i) program.allocate(0);
    const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, program.pool(),
                                              1, program.set_layouts[0].address()};
    VkDescriptorSet set = VK_NULL_HANDLE;
    CHECK(vkAllocateDescriptorSets(device.handle(), &info, &set) == VK_ERROR_OUT_OF_POOL_MEMORY);
    vkResetDescriptorPool(device.handle(), program.pool(), 0);
    CHECK_NOTHROW(program.allocate(0));
  });
}

TEST_CASE("a write past the end of a set, and a set too large for a handle, are reported") {
  on_every_device(invalid_usage, [](TestDevice& device) {
    const Program program(device, {three_slots}, gather_three);
    const Cells cells(device, 2);
    write(device, {program.allocate(0), 3}, {cells[0], cells[1]});
    device.instance.expect_message("past the end of its set");

    CHECK_THROWS(Program(device, {{{0, storage_buffer, UINT32_MAX}}}, gather_three));
    device.instance.expect_message("the set would take");
  });
}

}  // namespace
}  // namespace scoria::driver_test
