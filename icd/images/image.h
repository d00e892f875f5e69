// VkImage. Whatever its tiling, its memory is planes (colour; depth and then stencil; or those of a YCbCr format), each
// a run of levels, each a run of layers or depth slices, each a run of samples, each a run of rows. An emulated device
// lays out each plane itself.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "codegen/backend.h"
#include "codegen/descriptions.h"
#include "fixed_function/formats/ycbcr.h"
#include "fixed_function/surface.h"
#include "icd/api/object.h"

namespace scoria::icd {

// Generated code reaches a texel by a 32-bit offset.
inline constexpr VkDeviceSize max_image_bytes = (VkDeviceSize{1} << 32) - (1 << 16);

// That of a plane of a YCbCr format.
inline VkImageAspectFlagBits aspect_of_plane(const fixed_function::YcbcrFormat& format, uint32_t index) {
  if (format.plane_count() == 1) return VK_IMAGE_ASPECT_COLOR_BIT;
  return static_cast<VkImageAspectFlagBits>(VK_IMAGE_ASPECT_PLANE_0_BIT << index);
}

class Image : public Object {
 public:
  static constexpr uint32_t max_levels = codegen::max_image_levels;
  // After the last texel, for samplers to read.
  static constexpr uint32_t over_read_bytes = 16;

  // Throws Error if the format or the shape is not one that an image can have.
  Image(const codegen::Backend& backend, const VkImageCreateInfo& info);

  VkFormat format() const { return format_; }
  // Null unless its format is one.
  const fixed_function::YcbcrFormat* ycbcr() const { return ycbcr_; }
  // Whether each plane is bound on its own. With one plane, the flag only lets the image alias such a plane.
  bool is_disjoint() const { return ycbcr_ && ycbcr_->plane_count() > 1 && (flags_ & VK_IMAGE_CREATE_DISJOINT_BIT); }
  // One for each plane.
  VkImageAspectFlags aspects() const { return aspects_; }
  // This and the other functions that take an aspect throw Error if the image lacks it.
  const fixed_function::Format& plane_format(VkImageAspectFlagBits aspect) const { return *plane(aspect).format; }
  VkImageType type() const { return type_; }
  uint32_t level_count() const { return level_count_; }
  uint32_t layer_count() const { return layer_count_; }
  uint32_t samples() const { return samples_; }
  // Of memory. It includes over_read_bytes.
  VkDeviceSize size() const { return size_; }
  // Of the memory of one plane, if the image is disjoint.
  VkDeviceSize size(VkImageAspectFlagBits aspect) const;
  VkDeviceSize alignment() const { return alignment_; }

  void bind(const DeviceMemory& memory, VkDeviceSize offset);
  // To size() bytes that are aligned to alignment().
  void bind(std::byte* memory);
  void bind(VkImageAspectFlagBits aspect, const DeviceMemory& memory, VkDeviceSize offset);

  // All the layers or depth slices, in the format of that plane. Throws Error if the image is not bound, or lacks the
  // level.
  fixed_function::Surface surface(VkImageAspectFlagBits aspect, uint32_t level) const;
  VkSubresourceLayout layout(const VkImageSubresource& subresource) const;
  codegen::ImageShape shape(VkImageAspectFlagBits aspect) const;
  std::byte* plane_address(VkImageAspectFlagBits aspect) const { return plane(aspect).address; }

 private:
  struct Plane {
    const fixed_function::Format* format = nullptr;
    VkExtent3D extent = {};
    VkDeviceSize offset = 0;  // In an image that is not disjoint.
    VkDeviceSize size = 0;
    std::byte* address = nullptr;
    std::array<codegen::LevelLayout, max_levels> levels = {};  // Their offsets are from the plane's.

    VkExtent3D level_extent(uint32_t level) const;
  };

  void add_plane(const codegen::Backend& backend, VkImageAspectFlagBits aspect, const fixed_function::PlaneShape& form,
                 const VkImageCreateInfo& info);
  void lay_out(Plane& plane, VkImageTiling tiling) const;
  size_t plane_index(VkImageAspectFlagBits aspect) const;
  const Plane& plane(VkImageAspectFlagBits aspect) const { return planes_[plane_index(aspect)]; }
  const codegen::LevelLayout& find_level(const Plane& plane, uint32_t level) const;

  VkFormat format_;
  const fixed_function::YcbcrFormat* ycbcr_;
  VkImageAspectFlags aspects_ = 0;
  VkImageType type_;
  uint32_t level_count_;
  uint32_t layer_count_;
  uint32_t samples_;
  VkImageUsageFlags usage_;
  VkImageCreateFlags flags_;
  std::array<Plane, fixed_function::max_planes> planes_ = {};  // In the order of their aspects' bits.
  VkDeviceSize size_ = 0;
  VkDeviceSize alignment_;
};

}  // namespace scoria::icd
