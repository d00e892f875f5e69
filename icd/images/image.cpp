#include "icd/images/image.h"

#include <algorithm>
#include <bit>

#include "codegen/emulation.h"
#include "icd/api/failure.h"
#include "icd/api/structures.h"
#include "icd/device/device.h"
#include "icd/memory/device_memory.h"
#include "icd/wsi/swapchain.h"
#include "support/bits.h"

namespace scoria::icd {
namespace {

constexpr VkDeviceSize cache_line = engine::HostMemory::alignment;

// Rows start on cache lines unless they are short, so that two threads seldom write to one line. Rows a large power
// of two apart would all fall in the same few cache sets, but programs expect linear tiling to leave those unpadded.
VkDeviceSize row_pitch_for(VkDeviceSize row_bytes, VkImageTiling tiling) {
  if (tiling == VK_IMAGE_TILING_LINEAR || row_bytes < 4 * cache_line) return row_bytes;
  const VkDeviceSize pitch = align_up(row_bytes, cache_line);
  return pitch % 2048 == 0 ? pitch + cache_line : pitch;
}

}  // namespace

Image::Image(const codegen::Backend& backend, const VkImageCreateInfo& info)
    : format_(info.format),
      ycbcr_(fixed_function::find_ycbcr_format(info.format)),
      type_(info.imageType),
      level_count_(info.mipLevels),
      layer_count_(info.arrayLayers),
      samples_(info.samples),
      usage_(info.usage),
      flags_(info.flags),
      alignment_(memory_alignment(backend)) {
  const auto [width, height, depth] = info.extent;
  const auto [least, most] = std::minmax({width, height, depth, layer_count_});
  if (least == 0 || most > 1U << (max_levels - 1) || level_count_ == 0 || level_count_ > max_levels ||
      (type_ == VK_IMAGE_TYPE_3D ? layer_count_ : depth) != 1 || (samples_ != 1 && samples_ != 4)) {
    fail(ErrorKind::invalid_input, "an image cannot have {}x{}x{} texels, {} layers, {} levels and {} samples", width,
         height, depth, layer_count_, level_count_, samples_);
  }
  if (ycbcr_) {
    const VkExtent2D divisor = ycbcr_->chroma_divisor;
    if (level_count_ != 1 || width % divisor.width != 0 || height % divisor.height != 0) {
      fail(ErrorKind::invalid_input, "an image of this YCbCr format has one level, whose size is a multiple of {}x{}",
           divisor.width, divisor.height);
    }
    for (uint32_t i = 0; i < ycbcr_->plane_count(); ++i)
      add_plane(backend, aspect_of_plane(*ycbcr_, i), ycbcr_->plane(i), info);
  } else {
    const fixed_function::Format& format = fixed_function::format_of(format_);
    for (const auto aspect : {VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_ASPECT_DEPTH_BIT, VK_IMAGE_ASPECT_STENCIL_BIT}) {
      if (format.aspects() & aspect) add_plane(backend, aspect, {&format.plane(aspect)}, info);
    }
  }
  size_ += over_read_bytes;
}

void Image::add_plane(const codegen::Backend& backend, VkImageAspectFlagBits aspect,
                      const fixed_function::PlaneShape& form, const VkImageCreateInfo& info) {
  aspects_ |= aspect;
  Plane& added = planes_[plane_index(aspect)];
  added.format = form.format;
  added.extent = {info.extent.width / form.divisor.width, info.extent.height / form.divisor.height, info.extent.depth};
  if (const codegen::EmulatedTarget* target = backend.emulation()) {
    const codegen::PlaneLayout layout = target->lay_out(shape(aspect));
    added.levels = layout.levels;
    added.size = layout.size;
  } else {
    lay_out(added, info.tiling);
  }
  const VkDeviceSize offset = align_up(size_, alignment_);
  if (!is_disjoint()) added.offset = offset;
  size_ = offset + added.size;
}

void Image::lay_out(Plane& plane, VkImageTiling tiling) const {
  const auto blocks = [&](VkDeviceSize length) { return divide_up(length, plane.format->block_side()); };
  for (uint32_t i = 0; i < level_count_; ++i) {
    const VkExtent3D size = plane.level_extent(i);
    codegen::LevelLayout& level = plane.levels[i];
    level.offset = align_up(plane.size, cache_line);
    level.row_pitch = row_pitch_for(align_up(blocks(size.width), 4) * plane.format->bytes, tiling);
    level.sample_pitch = level.row_pitch * align_up(blocks(size.height), 2);
    level.layer_pitch = level.sample_pitch * samples_;
    plane.size = level.offset + level.layer_pitch * size.depth * layer_count_;
  }
}

size_t Image::plane_index(VkImageAspectFlagBits aspect) const {
  const VkImageAspectFlags bit = aspect;
  if (!(aspects_ & bit) || (bit & (bit - 1)) != 0)
    fail(ErrorKind::invalid_input, "format {} has no aspect {:#x}", static_cast<int>(format_), bit);
  return std::popcount(aspects_ & (bit - 1));
}

codegen::ImageShape Image::shape(VkImageAspectFlagBits aspect) const {
  const fixed_function::Format& texels = plane_format(aspect);
  return {.extent = plane(aspect).extent,
          .levels = level_count_,
          .layers = layer_count_,
          .samples = samples_,
          .block_side = texels.block_side(),
          .block_bytes = texels.bytes,
          .is_depth_or_stencil = !texels.is_color(),
          .is_attachment = !texels.is_color() || (usage_ & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) != 0,
          .has_block_views = (flags_ & VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT) != 0};
}

VkExtent3D Image::Plane::level_extent(uint32_t level) const {
  using codegen::level_size;
  return {level_size(extent.width, level), level_size(extent.height, level), level_size(extent.depth, level)};
}

VkDeviceSize Image::size(VkImageAspectFlagBits aspect) const {
  return is_disjoint() ? align_up(plane(aspect).size + over_read_bytes, alignment_) : size_;
}

void Image::bind(const DeviceMemory& memory, VkDeviceSize offset) { bind(memory.range(offset, size_).data()); }

void Image::bind(std::byte* memory) {
  for (Plane& bound : planes_) bound.address = memory + bound.offset;
}

void Image::bind(VkImageAspectFlagBits aspect, const DeviceMemory& memory, VkDeviceSize offset) {
  planes_[plane_index(aspect)].address = memory.range(offset, size(aspect)).data();
}

const codegen::LevelLayout& Image::find_level(const Plane& plane, uint32_t level) const {
  if (level >= level_count_)
    fail(ErrorKind::invalid_input, "an image with {} levels has no level {}", level_count_, level);
  return plane.levels[level];
}

fixed_function::Surface Image::surface(VkImageAspectFlagBits aspect, uint32_t level) const {
  const Plane& chosen = plane(aspect);
  if (!chosen.address) fail(ErrorKind::invalid_input, "the image is not bound to memory");
  const codegen::LevelLayout& place = find_level(chosen, level);
  const VkExtent3D size = chosen.level_extent(level);
  return {.address = chosen.address + place.offset,
          .format = chosen.format->id,
          .width = size.width,
          .height = size.height,
          .layers = size.depth * layer_count_,
          .samples = samples_,
          .row_pitch = static_cast<uint32_t>(place.row_pitch),
          .layer_pitch = static_cast<uint32_t>(place.layer_pitch),
          .sample_pitch = static_cast<uint32_t>(place.sample_pitch)};
}

VkSubresourceLayout Image::layout(const VkImageSubresource& subresource) const {
  const Plane& chosen = plane(static_cast<VkImageAspectFlagBits>(subresource.aspectMask));
  const codegen::LevelLayout& level = find_level(chosen, subresource.mipLevel);
  const VkDeviceSize layer_pitch = level.layer_pitch;
  return {.offset = chosen.offset + level.offset + subresource.arrayLayer * layer_pitch,
          .size = layer_pitch * (chosen.level_extent(subresource.mipLevel).depth - 1) + level.sample_pitch * samples_,
          .rowPitch = level.row_pitch,
          .arrayPitch = layer_pitch,
          .depthPitch = layer_pitch};
}

void api::create_image(Device& device, const VkImageCreateInfo& info, const VkAllocationCallbacks* callbacks,
                       VkImage& image) {
  if (const VkDeviceSize size = Image(device.backend(), info).size(); size > max_image_bytes) {
    fail(VK_ERROR_OUT_OF_DEVICE_MEMORY, "{} bytes are more than maxResourceSize, {}", size, max_image_bytes);
  }
  image = device.create<Image>(callbacks, device.backend(), info);
}

void api::destroy_image(Device&, Image* image, const VkAllocationCallbacks* callbacks) { destroy(image, callbacks); }

void api::get_image_memory_requirements(Device&, Image* image, VkMemoryRequirements& requirements) {
  requirements = memory_requirements(image->size(), image->alignment());
}

void api::get_image_memory_requirements2(Device&, const VkImageMemoryRequirementsInfo2& info,
                                         VkMemoryRequirements2& requirements) {
  const Image& image = *unwrap(info.image);
  const auto* plane = find_extension<const VkImagePlaneMemoryRequirementsInfo>(
      info, VK_STRUCTURE_TYPE_IMAGE_PLANE_MEMORY_REQUIREMENTS_INFO);
  write_memory_requirements(plane ? image.size(plane->planeAspect) : image.size(), requirements, image.alignment());
}

void api::get_device_image_memory_requirements(Device& device, const VkDeviceImageMemoryRequirements& info,
                                               VkMemoryRequirements2& requirements) {
  const Image image(device.backend(), *info.pCreateInfo);
  write_memory_requirements(image.size(info.planeAspect), requirements, image.alignment());
}

void api::get_image_subresource_layout(Device&, Image* image, const VkImageSubresource& subresource,
                                       VkSubresourceLayout& layout) {
  layout = image->layout(subresource);
}

void api::bind_image_memory(Device&, Image* image, DeviceMemory* memory, VkDeviceSize offset) {
  image->bind(*memory, offset);
}

void api::bind_image_memory2(Device&, std::span<const VkBindImageMemoryInfo> infos) {
  for (const VkBindImageMemoryInfo& info : infos) {
    const auto* presentable = find_extension<const VkBindImageMemorySwapchainInfoKHR>(
        info, VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR);
    const auto* plane =
        find_extension<const VkBindImagePlaneMemoryInfo>(info, VK_STRUCTURE_TYPE_BIND_IMAGE_PLANE_MEMORY_INFO);
    if (plane && unwrap(info.image)->is_disjoint()) {
      unwrap(info.image)->bind(plane->planeAspect, *unwrap(info.memory), info.memoryOffset);
    } else if (presentable && presentable->swapchain) {
      unwrap(presentable->swapchain)->bind(*unwrap(info.image), presentable->imageIndex);
    } else {
      unwrap(info.image)->bind(*unwrap(info.memory), info.memoryOffset);
    }
  }
}

// No image is sparse.
void api::get_image_sparse_memory_requirements(Device&, Image*,
                                               OutArray<VkSparseImageMemoryRequirements> requirements) {
  requirements.assign_none();
}

void api::get_image_sparse_memory_requirements2(Device&, const VkImageSparseMemoryRequirementsInfo2&,
                                                OutArray<VkSparseImageMemoryRequirements2> requirements) {
  requirements.assign_none();
}

void api::get_device_image_sparse_memory_requirements(Device&, const VkDeviceImageMemoryRequirements&,
                                                      OutArray<VkSparseImageMemoryRequirements2> requirements) {
  requirements.assign_none();
}

}  // namespace scoria::icd
