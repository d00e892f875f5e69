// Images of several planes, and sampling through YCbCr conversions.
#include <array>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

using Bytes = std::vector<uint8_t>;
using Halves = std::vector<uint16_t>;
using Conversion = VkSamplerYcbcrConversionCreateInfo;

const TestOptions pushing = {.extensions = {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME}};

constexpr VkFormat nv12 = VK_FORMAT_G8_B8R8_2PLANE_420_UNORM;
constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
constexpr std::array planes = {VK_IMAGE_ASPECT_PLANE_0_BIT, VK_IMAGE_ASPECT_PLANE_1_BIT, VK_IMAGE_ASPECT_PLANE_2_BIT};
// Of a 4x4 image.
constexpr VkExtent3D whole = {4, 4, 1};
constexpr VkExtent3D halved = {2, 2, 1};

VkImageSubresourceLayers layer_of(VkImageAspectFlags aspect) { return {aspect, 0, 0, 1}; }

// A 4x4 image.
class Picture {
 public:
  // It is disjoint if it is given a number of planes.
  Picture(const TestDevice& device, VkFormat format, uint32_t disjoint_planes = 0, VkImageUsageFlags plane_usage = 0)
      : device_(device), format_(format) {
    VkImageCreateFlags flags = disjoint_planes != 0 ? VK_IMAGE_CREATE_DISJOINT_BIT : 0;
    if (plane_usage != 0) flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    image_ = device.create(vkCreateImage, vkDestroyImage,
                           {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                            .flags = flags,
                            .imageType = VK_IMAGE_TYPE_2D,
                            .format = format,
                            .extent = whole,
                            .mipLevels = 1,
                            .arrayLayers = 1,
                            .samples = VK_SAMPLE_COUNT_1_BIT,
                            .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                     VK_IMAGE_USAGE_SAMPLED_BIT | plane_usage});
    bind(disjoint_planes);
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .newLayout = general,
                                          .image = image_,
                                          .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    Commands commands(device);
    vkCmdPipelineBarrier(commands.handle(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, nullptr, 0, nullptr, 1, &barrier);
    commands.run();
  }

  VkImage handle() const { return image_; }

  template <typename Items>
  void upload(VkImageAspectFlags aspect, VkExtent3D extent, const Items& texels, VkOffset3D offset = {}) const {
    const Buffer buffer = Buffer::holding(device_, texels);
    const VkBufferImageCopy region = {0, extent.width, 0, layer_of(aspect), offset, extent};
    Commands commands(device_);
    vkCmdCopyBufferToImage(commands.handle(), buffer.handle(), image_, general, 1, &region);
    commands.run();
  }

  Owned<VkImageView> view(VkImageAspectFlags aspect, VkFormat format, VkImageUsageFlags usage,
                          const void* next = nullptr) const {
    const VkImageViewUsageCreateInfo use = {VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, next, usage};
    return device_.create(vkCreateImageView, vkDestroyImageView,
                          {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                           .pNext = &use,
                           .image = image_,
                           .viewType = VK_IMAGE_VIEW_TYPE_2D,
                           .format = format,
                           .subresourceRange = {aspect, 0, 1, 0, 1}});
  }

  // The colour at a place in pixels through each conversion, all from one array of samplers with a nearest luma filter.
  std::vector<Vec4> sample(float x, float y, std::vector<Conversion> wanted) const {
    std::vector<Element> elements;
    std::vector<VkSampler> samplers;
    std::vector<VkDescriptorImageInfo> images;
    std::string body;
    for (size_t i = 0; i < wanted.size(); ++i) {
      const Element& element = elements.emplace_back(make_element(wanted[i]));
      samplers.push_back(element.sampler);
      images.push_back({VK_NULL_HANDLE, element.view, general});
      body += "colors[" + std::to_string(i) + "] = at(pictures[" + std::to_string(i) + "]);";
    }
    const Buffer colors = Buffer::holding(device_, std::vector<Vec4>(wanted.size(), {x, y}));
    run("layout(binding = 0) uniform sampler2D pictures[" + std::to_string(wanted.size()) + R"(];
        layout(binding = 1) buffer Out { vec4 colors[]; };
        vec2 place;
        vec4 at(sampler2D picture) { return textureLod(picture, place / textureSize(picture, 0), 0); }
        void main() { place = colors[0].xy;)" +
            body + "}",
        samplers, images, colors);
    return {colors.as<Vec4>().begin(), colors.as<Vec4>().end()};
  }

 private:
  struct Element {
    Owned<VkSamplerYcbcrConversion> conversion;
    Owned<VkSampler> sampler;
    Owned<VkImageView> view;
  };

  void bind(uint32_t disjoint_planes) {
    std::array<VkBindImagePlaneMemoryInfo, planes.size()> bound_planes = {};
    std::vector<VkBindImageMemoryInfo> binds;
    for (uint32_t i = 0; i < std::max(disjoint_planes, 1U); ++i) {
      const VkImagePlaneMemoryRequirementsInfo plane = {VK_STRUCTURE_TYPE_IMAGE_PLANE_MEMORY_REQUIREMENTS_INFO, nullptr,
                                                        planes[i]};
      const VkImageMemoryRequirementsInfo2 query = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2,
                                                    disjoint_planes != 0 ? &plane : nullptr, image_};
      VkMemoryRequirements2 needs = {VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
      vkGetImageMemoryRequirements2(device_.handle(), &query, &needs);
      memory_.push_back(device_.allocate(needs.memoryRequirements, 0));
      bound_planes[i] = {VK_STRUCTURE_TYPE_BIND_IMAGE_PLANE_MEMORY_INFO, nullptr, planes[i]};
      binds.push_back({VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO, disjoint_planes != 0 ? &bound_planes[i] : nullptr,
                       image_, memory_.back()});
    }
    REQUIRE(vkBindImageMemory2(device_.handle(), binds.size(), binds.data()) == VK_SUCCESS);
  }

  Element make_element(Conversion info) const {
    info.sType = VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_CREATE_INFO;
    info.format = format_;
    Element element = {device_.create(vkCreateSamplerYcbcrConversion, vkDestroySamplerYcbcrConversion, info)};
    const VkSamplerYcbcrConversionInfo link = {VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO, nullptr,
                                               element.conversion};
    element.sampler = create_sampler(device_, {.address_u = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, .next = &link});
    element.view = view(VK_IMAGE_ASPECT_COLOR_BIT, format_, VK_IMAGE_USAGE_SAMPLED_BIT, &link);
    return element;
  }

  void run(const std::string& source, std::span<const VkSampler> samplers,
           std::span<const VkDescriptorImageInfo> images, VkDescriptorBufferInfo output) const {
    const auto count = static_cast<uint32_t>(samplers.size());
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, combined_sampler, count, VK_SHADER_STAGE_COMPUTE_BIT, samplers.data()},
        {1, storage_buffer, 1, VK_SHADER_STAGE_COMPUTE_BIT}};
    const auto set = device_.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                    {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr,
                                     VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, 2, bindings});
    const auto layout = device_.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                       {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, set.address()});
    const auto pipeline = create_compute_pipeline(device_, glsl(source), layout);
    constexpr VkStructureType write = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    const VkWriteDescriptorSet writes[] = {
        {.sType = write, .descriptorCount = count, .descriptorType = combined_sampler, .pImageInfo = images.data()},
        {.sType = write,
         .dstBinding = 1,
         .descriptorCount = 1,
         .descriptorType = storage_buffer,
         .pBufferInfo = &output}};
    Commands commands(device_);
    vkCmdBindPipeline(commands.handle(), compute, pipeline);
    vkCmdPushDescriptorSetKHR(commands.handle(), compute, layout, 0, 2, writes);
    commands.dispatch(1).run();
  }

  const TestDevice& device_;
  VkFormat format_;
  std::vector<Owned<VkDeviceMemory>> memory_;
  Owned<VkImage> image_;
};

Vec4 of_bytes(float red, float green, float blue) { return {red / 255, green / 255, blue / 255, 1}; }

Conversion narrow(VkSamplerYcbcrModelConversion model) {
  return {.ycbcrModel = model, .ycbcrRange = VK_SAMPLER_YCBCR_RANGE_ITU_NARROW};
}

TEST_CASE("each model turns its own code for red into red") {
  on_every_device(pushing, [](TestDevice& device) {
    // Luma, Cb and Cr, as the ITU's recommendations give them for 10 bits.
    const std::pair<Conversion, std::array<uint16_t, 3>> reds[] = {
        {narrow(VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_601), {326, 361, 960}},
        {narrow(VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_709), {250, 409, 960}},
        {narrow(VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_2020), {294, 387, 960}},
        {{.ycbcrModel = VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_601}, {306, 339, 1023}}};
    const Picture picture(device, VK_FORMAT_G10X6_B10X6_R10X6_3PLANE_444_UNORM_3PACK16, 3);
    for (const auto& [conversion, code] : reds) {
      for (size_t i = 0; i < planes.size(); ++i) picture.upload(planes[i], whole, Halves(16, code[i] << 6));
      CHECK(near(picture.sample(1, 1, {conversion})[0], {1, 0, 0, 1}, 0.004F));
    }
  });
}

TEST_CASE("each element of an array of samplers has its own swizzle and range") {
  on_every_device(pushing, [](TestDevice& device) {
    const Picture picture(device, nv12);
    picture.upload(planes[0], whole, Bytes(16, 235));
    picture.upload(planes[1], halved, Halves(4, 240 << 8 | 72));
    const Conversion swapped = {
        .components = {.r = VK_COMPONENT_SWIZZLE_B, .b = VK_COMPONENT_SWIZZLE_R, .a = VK_COMPONENT_SWIZZLE_ZERO}};
    const std::vector<Vec4> colors =
        picture.sample(2, 2, {{}, swapped, narrow(VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_IDENTITY)});
    CHECK(near(colors[0], of_bytes(240, 235, 72)));
    CHECK(near(colors[1], {72 / 255.F, 235 / 255.F, 240 / 255.F, 0}));
    CHECK(near(colors[2], {0.5, 1, -0.25, 1}));
  });
}

TEST_CASE("chroma has its own filter, between the sites that the conversion names") {
  on_every_device(pushing, [](TestDevice& device) {
    const Picture picture(device, nv12, 2);
    picture.upload(planes[0], whole, Bytes{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
    // Cb grows across, and Cr downwards.
    picture.upload(planes[1], halved, Bytes{0, 0, 100, 0, 0, 200, 100, 200});
    constexpr VkChromaLocation middle = VK_CHROMA_LOCATION_MIDPOINT;
    const std::vector<Vec4> colors = picture.sample(1.5, 1.5,
                                                    {{.chromaFilter = VK_FILTER_NEAREST},
                                                     {.xChromaOffset = middle, .chromaFilter = VK_FILTER_LINEAR},
                                                     {.yChromaOffset = middle, .chromaFilter = VK_FILTER_LINEAR}});
    CHECK(near(colors[0], of_bytes(0, 5, 0)));
    CHECK(near(colors[1], of_bytes(100, 5, 25)));
    CHECK(near(colors[2], of_bytes(50, 5, 50)));
  });
}

TEST_CASE("two pixels share the chroma of a 4:2:2 texel, and copies count pixels") {
  on_every_device(pushing, [](TestDevice& device) {
    for (const VkFormat format : {VK_FORMAT_G8B8G8R8_422_UNORM, VK_FORMAT_B8G8R8G8_422_UNORM}) {
      const Picture picture(device, format);
      const Bytes pairs =
          format == VK_FORMAT_G8B8G8R8_422_UNORM ? Bytes{1, 2, 3, 4, 5, 6, 7, 8} : Bytes{2, 1, 4, 3, 6, 5, 8, 7};
      picture.upload(VK_IMAGE_ASPECT_COLOR_BIT, halved, pairs, {2, 1, 0});
      CHECK(near(picture.sample(2.5, 1.5, {{}})[0], of_bytes(4, 1, 2)));
      CHECK(near(picture.sample(3.5, 2.5, {{}})[0], of_bytes(8, 7, 6)));
    }
  });
}

TEST_CASE("a shader stores to a plane through a view, and a copy takes the plane to an ordinary image") {
  on_every_device([](TestDevice& device) {
    const Picture picture(device, nv12, 0, VK_IMAGE_USAGE_STORAGE_BIT);
    const auto chroma = picture.view(planes[1], VK_FORMAT_R8G8_UINT, VK_IMAGE_USAGE_STORAGE_BIT);
    device.run(R"(
      layout(binding = 0, rg8ui) uniform uimage2D chroma;
      void main() {
        ivec2 at = ivec2(gl_WorkGroupID.x % 2, gl_WorkGroupID.x / 2);
        imageStore(chroma, at, uvec4(gl_WorkGroupID.x, imageSize(chroma).x, 0, 0));
      })",
               {{chroma}}, 4);
    picture.upload(planes[0], whole, Bytes(16, 255));

    const Image plain(device, {.format = VK_FORMAT_R8G8_UNORM, .width = 2, .height = 2});
    const VkImageCopy region = {layer_of(planes[1]), {}, plain.layers(), {}, halved};
    Commands commands(device);
    vkCmdCopyImage(commands.handle(), picture.handle(), general, plain.handle(), general, 1, &region);
    commands.run();
    CHECK(plain.read<uint8_t>() == Bytes{0, 2, 1, 2, 2, 2, 3, 2});
  });
}

TEST_CASE("a subsampled image of an odd size is refused") {
  on_every_device(invalid_usage, [](TestDevice& device) {
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = nv12,
                                    .extent = {4, 3, 1},
                                    .mipLevels = 1,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT};
    VkImage image = VK_NULL_HANDLE;
    CHECK(vkCreateImage(device.handle(), &info, nullptr, &image) == VK_ERROR_UNKNOWN);
    device.instance.expect_message("whose size is a multiple of 2x2");
  });
}

}  // namespace
}  // namespace scoria::driver_test
