#include "icd/images/image.h"

#include <algorithm>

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
    : format_(fixed_function::format_of(info.format)),
      type_(info.imageType),
      extent_(info.extent),
      level_count_(info.mipLevels),
      layer_count_(info.arrayLayers),
      samples_(info.samples),
      usage_(info.usage),
      flags_(info.flags),
      alignment_(memory_alignment(backend)) {
  const auto [least, most] = std::minmax({extent_.width, extent_.height, extent_.depth, layer_count_});
  if (least == 0 || most > 1U << (max_levels - 1) || level_count_ == 0 || level_count_ > max_levels ||
      (type_ == VK_IMAGE_TYPE_3D ? layer_count_ : extent_.depth) != 1 || (samples_ != 1 && samples_ != 4)) {
    fail(ErrorKind::invalid_input, "an image cannot have {}x{}x{} texels, {} layers, {} levels and {} samples",
         extent_.width, extent_.height, extent_.depth, layer_count_, level_count_, samples_);
  }
  for (const auto aspect : {VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_ASPECT_DEPTH_BIT, VK_IMAGE_ASPECT_STENCIL_BIT}) {
    if (!(aspects() & aspect)) continue;
    if (aspect == VK_IMAGE_ASPECT_STENCIL_BIT) stencil_offset_ = size_ = align_up(size_, alignment_);
    backend.emulation() ? lay_out_plane(aspect, *backend.emulation()) : lay_out_plane(aspect, info.tiling);
  }
  size_ += over_read_bytes;
}

void Image::lay_out_plane(VkImageAspectFlagBits aspect, VkImageTiling tiling) {
  const fixed_function::Format& texels = format_.plane(aspect);
  const auto blocks = [&](VkDeviceSize length) { return divide_up(length, texels.block_side()); };
  for (uint32_t i = 0; i < level_count_; ++i) {
    const VkExtent3D size = extent(i);
    Level& level = planes_[aspect == VK_IMAGE_ASPECT_STENCIL_BIT][i];
    level.offset = align_up(size_, cache_line);
    level.row_pitch = row_pitch_for(align_up(blocks(size.width), 4) * texels.bytes, tiling);
    level.sample_pitch = level.row_pitch * align_up(blocks(size.height), 2);
    level.layer_pitch = level.sample_pitch * samples_;
    size_ = level.offset + level.layer_pitch * size.depth * layer_count_;
  }
}

void Image::lay_out_plane(VkImageAspectFlagBits aspect, const codegen::EmulatedTarget& target) {
  codegen::PlaneLayout plane = target.lay_out(shape(aspect));
  for (Level& level : plane.levels) level.offset += size_;
  planes_[aspect == VK_IMAGE_ASPECT_STENCIL_BIT] = plane.levels;
  size_ += plane.size;
}

codegen::ImageShape Image::shape(VkImageAspectFlagBits aspect) const {
  const fixed_function::Format& texels = format_.plane(aspect);
  return {.extent = extent_,
          .levels = level_count_,
          .layers = layer_count_,
          .samples = samples_,
          .block_side = texels.block_side(),
          .block_bytes = texels.bytes,
          .is_depth_or_stencil = !format_.is_color(),
          .is_attachment = !format_.is_color() || (usage_ & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) != 0,
          .has_block_views = (flags_ & VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT) != 0};
}

std::byte* Image::plane_address(VkImageAspectFlagBits aspect) const {
  return memory_ + (aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? stencil_offset_ : 0);
}

VkExtent3D Image::extent(uint32_t level) const {
  const auto reduce = [&](uint32_t length) { return std::max(length >> level, 1U); };
  return {reduce(extent_.width), reduce(extent_.height), reduce(extent_.depth)};
}

void Image::bind(const DeviceMemory& memory, VkDeviceSize offset) { bind(memory.range(offset, size_).data()); }

const Image::Level& Image::find_level(VkImageAspectFlagBits aspect, uint32_t level) const {
  if (level >= level_count_)
    fail(ErrorKind::invalid_input, "an image with {} levels has no level {}", level_count_, level);
  return planes_[aspect == VK_IMAGE_ASPECT_STENCIL_BIT][level];
}

fixed_function::Surface Image::surface(VkImageAspectFlagBits aspect, uint32_t level) const {
  if (!memory_) fail(ErrorKind::invalid_input, "the image is not bound to memory");
  const Level& place = find_level(aspect, level);
  const VkExtent3D size = extent(level);
  return {.address = memory_ + place.offset,
          .format = format_.plane(aspect).id,
          .width = size.width,
          .height = size.height,
          .layers = size.depth * layer_count_,
          .samples = samples_,
          .row_pitch = static_cast<uint32_t>(place.row_pitch),
          .layer_pitch = static_cast<uint32_t>(place.layer_pitch),
          .sample_pitch = static_cast<uint32_t>(place.sample_pitch)};
}

VkSubresourceLayout Image::layout(const VkImageSubresource& subresource) const {
  const Level& level = find_level(static_cast<VkImageAspectFlagBits>(subresource.aspectMask), subresource.mipLevel);
  const VkDeviceSize layer_pitch = level.layer_pitch;
  return {.offset = level.offset + subresource.arrayLayer * layer_pitch,
          .size = layer_pitch * (extent(subresource.mipLevel).depth - 1) + level.sample_pitch * samples_,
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
  write_memory_requirements(unwrap(info.image)->size(), requirements, unwrap(info.image)->alignment());
}

void api::get_device_image_memory_requirements(Device& device, const VkDeviceImageMemoryRequirements& info,
                                               VkMemoryRequirements2& requirements) {
  const Image image(device.backend(), *info.pCreateInfo);
  write_memory_requirements(image.size(), requirements, image.alignment());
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
    if (presentable && presentable->swapchain) {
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
