#include "icd/images/image_view.h"

#include "icd/api/failure.h"
#include "icd/device/device.h"
#include "icd/images/image.h"
#include "support/bits.h"

namespace scoria::icd {
namespace {

using namespace fixed_function;

// How many of the image's `total` levels or layers a range has.
uint32_t count_in_range(uint32_t first, uint32_t count, uint32_t total, const char* things) {
  if (count == VK_REMAINING_MIP_LEVELS && first < total) count = total - first;
  if (count == 0 || uint64_t{first} + count > total)
    fail(ErrorKind::invalid_input, "a view of {} {} from number {} is not in an image with {}", count, things, first,
         total);
  return count;
}

// In an uncompressed view of a compressed image, each texel is a block.
void reinterpret(Surface& surface, VkFormat view_format) {
  const Format& stored = format_of(surface.format);
  const Format& seen = format_of(view_format);
  if (seen.bytes != stored.bytes || seen.block_side() > stored.block_side())
    fail(ErrorKind::invalid_input, "a view's format is not compatible with its image's");
  surface.format = view_format;
  surface.width = divide_up(surface.width, stored.block_side() / seen.block_side());
  surface.height = divide_up(surface.height, stored.block_side() / seen.block_side());
}

// One plane of the image, and the format in which the view sees its texels.
struct Part {
  VkImageAspectFlagBits aspect;
  VkFormat format;
  bool splits_pairs = false;  // Each texel of a 4:2:2 plane is seen as its two pixels.
};

// `level` counts from the view's first.
Surface surface_of(const VkImageViewCreateInfo& info, const Part& part, uint32_t level = 0) {
  const VkImageSubresourceRange& range = info.subresourceRange;
  Surface surface = unwrap(info.image)->surface(part.aspect, range.baseMipLevel + level);
  // To any other view, the slices of a 3D image are layers.
  if (info.viewType != VK_IMAGE_VIEW_TYPE_3D) {
    surface.layers = count_in_range(range.baseArrayLayer, range.layerCount, surface.layers, "layers");
    surface.address += size_t{range.baseArrayLayer} * surface.layer_pitch;
  }
  if (part.splits_pairs) {
    surface.format = part.format;
    surface.width *= 2;
  }
  if (part.format != surface.format) reinterpret(surface, part.format);
  return surface;
}

// Null unless the view is of a whole YCbCr image.
const YcbcrFormat* whole_ycbcr(const VkImageViewCreateInfo& info) {
  return info.subresourceRange.aspectMask & VK_IMAGE_ASPECT_COLOR_BIT ? unwrap(info.image)->ycbcr() : nullptr;
}

// Shaders see the first of the view's aspects, or each plane of a YCbCr image.
Part shader_part(const VkImageViewCreateInfo& info, uint32_t index) {
  if (const YcbcrFormat* ycbcr = whole_ycbcr(info))
    return {aspect_of_plane(*ycbcr, index), ycbcr->sampled_plane(index).format->id, ycbcr->has_pairs() && index == 0};
  const Image& image = *unwrap(info.image);
  const VkImageAspectFlags aspects = info.subresourceRange.aspectMask & image.aspects();
  if (aspects == 0) fail(ErrorKind::invalid_input, "a view has none of its image's aspects");
  const auto aspect = static_cast<VkImageAspectFlagBits>(aspects & -aspects);
  const Format& stored = image.plane_format(aspect);
  return {aspect, stored.is_color() ? info.format : stored.id};
}

std::array<Surface, 3> attachment_surfaces(const VkImageViewCreateInfo& info) {
  const Image& image = *unwrap(info.image);
  if (!(image.aspects() & (VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT)))
    return {surface_of(info, shader_part(info, 0))};
  const auto plane = [&](VkImageAspectFlagBits aspect) {
    return image.aspects() & aspect ? surface_of(info, {aspect, image.plane_format(aspect).id}) : Surface();
  };
  return {Surface(), plane(VK_IMAGE_ASPECT_DEPTH_BIT), plane(VK_IMAGE_ASPECT_STENCIL_BIT)};
}

static_assert(Image::over_read_bytes >= padding_bytes && Image::max_levels < max_view_levels);

ViewState state_of(const VkComponentMapping& mapping) {
  const auto source = [](VkComponentSwizzle swizzle, Swizzle identity) {
    using enum Swizzle;
    const std::array sources = {identity, zero, one, red, green, blue, alpha};
    if (swizzle >= sources.size()) fail(ErrorKind::invalid_input, "a view has an unknown component swizzle");
    return sources[swizzle];
  };
  return ViewState{.red = source(mapping.r, Swizzle::red),
                   .green = source(mapping.g, Swizzle::green),
                   .blue = source(mapping.b, Swizzle::blue),
                   .alpha = source(mapping.a, Swizzle::alpha),
                   .is_padded = 1};
}

engine::TextureView texture_of(engine::TextureUnit& unit, const VkImageViewCreateInfo& info, const Part& part) {
  const Image& image = *unwrap(info.image);
  const VkImageSubresourceRange& range = info.subresourceRange;
  const uint32_t count = count_in_range(range.baseMipLevel, range.levelCount, image.level_count(), "levels");
  std::array<Surface, Image::max_levels> levels;
  for (uint32_t i = 0; i < count; ++i) levels[i] = surface_of(info, part, i);
  return {unit, std::span(levels).first(count), state_of(info.components)};
}

codegen::ViewDescription describe(const VkImageViewCreateInfo& info, const Part& part,
                                  const engine::TextureView& texture) {
  const Image& image = *unwrap(info.image);
  codegen::Swizzles swizzles = {info.components.r, info.components.g, info.components.b, info.components.a};
  for (size_t i = 0; i < swizzles.size(); ++i) {
    if (swizzles[i] == VK_COMPONENT_SWIZZLE_IDENTITY) swizzles[i] = codegen::no_swizzles[i];
  }
  codegen::ImageShape shape = image.shape(part.aspect);
  if (part.splits_pairs) {
    shape.extent.width *= 2;
    shape.block_bytes /= 2;
  }
  return {.texture = &texture,
          .address = image.plane_address(part.aspect),
          .shape = shape,
          .type = info.viewType,
          .format = texture.state.format,
          .swizzles = swizzles,
          .first_level = info.subresourceRange.baseMipLevel,
          .level_count = texture.level_count,
          .first_layer = info.viewType == VK_IMAGE_VIEW_TYPE_3D ? 0 : info.subresourceRange.baseArrayLayer,
          .layer_count = texture.extent[2]};
}

}  // namespace

ImageView::Plane::Plane(engine::TextureUnit& unit, const VkImageViewCreateInfo& info, uint32_t index)
    : texture(texture_of(unit, info, shader_part(info, index))),
      description(describe(info, shader_part(info, index), texture)) {}

ImageView::ImageView(engine::TextureUnit& unit, const VkImageViewCreateInfo& info)
    : format_(info.format), surfaces_(attachment_surfaces(info)), first_plane_(unit, info, 0) {
  const YcbcrFormat* ycbcr = whole_ycbcr(info);
  for (uint32_t i = 1; ycbcr && i < ycbcr->sampled_plane_count(); ++i)
    chroma_planes_.push_back(std::make_unique<Plane>(unit, info, i));
}

const codegen::ViewDescription* ImageView::description(uint32_t plane) const {
  if (plane == 0) return &description();
  return plane <= chroma_planes_.size() ? &chroma_planes_[plane - 1]->description : nullptr;
}

void api::create_image_view(Device& device, const VkImageViewCreateInfo& info, const VkAllocationCallbacks* callbacks,
                            VkImageView& view) {
  view = device.create<ImageView>(callbacks, device.engine().texture_unit(), info);
}

void api::destroy_image_view(Device&, ImageView* view, const VkAllocationCallbacks* callbacks) {
  destroy(view, callbacks);
}

}  // namespace scoria::icd
