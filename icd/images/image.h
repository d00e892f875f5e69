// VkImage. Whatever its tiling, its memory is planes (colour, or depth and then stencil), each a run of levels, each a
// run of layers or depth slices, each a run of samples, each a run of rows. An emulated device lays out each plane
// itself.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "codegen/backend.h"
#include "codegen/descriptions.h"
#include "fixed_function/formats/format.h"
#include "fixed_function/surface.h"
#include "icd/api/object.h"

namespace scoria::icd {

// Generated code reaches a texel by a 32-bit offset.
inline constexpr VkDeviceSize max_image_bytes = (VkDeviceSize{1} << 32) - (1 << 16);

class Image : public Object {
 public:
  static constexpr uint32_t max_levels = codegen::max_image_levels;
  // After the last texel, for samplers to read.
  static constexpr uint32_t over_read_bytes = 16;

  // Throws Error if the format or the shape is not one that an image can have.
  Image(const codegen::Backend& backend, const VkImageCreateInfo& info);

  VkFormat format() const { return format_.id; }
  VkImageAspectFlags aspects() const { return format_.aspects(); }
  VkImageType type() const { return type_; }
  VkExtent3D extent(uint32_t level = 0) const;
  uint32_t level_count() const { return level_count_; }
  uint32_t layer_count() const { return layer_count_; }
  uint32_t samples() const { return samples_; }
  // Of memory. It includes over_read_bytes.
  VkDeviceSize size() const { return size_; }
  VkDeviceSize alignment() const { return alignment_; }

  void bind(const DeviceMemory& memory, VkDeviceSize offset);
  // To size() bytes that are aligned to alignment().
  void bind(std::byte* memory) { memory_ = memory; }

  // All the layers or depth slices, in the format of that plane. Throws Error if the image is not bound, or lacks the
  // aspect or the level.
  fixed_function::Surface surface(VkImageAspectFlagBits aspect, uint32_t level) const;
  VkSubresourceLayout layout(const VkImageSubresource& subresource) const;
  codegen::ImageShape shape(VkImageAspectFlagBits aspect) const;
  std::byte* plane_address(VkImageAspectFlagBits aspect) const;

 private:
  using Level = codegen::LevelLayout;

  void lay_out_plane(VkImageAspectFlagBits aspect, VkImageTiling tiling);
  void lay_out_plane(VkImageAspectFlagBits aspect, const codegen::EmulatedTarget& target);
  const Level& find_level(VkImageAspectFlagBits aspect, uint32_t level) const;

  const fixed_function::Format& format_;
  VkImageType type_;
  VkExtent3D extent_;
  uint32_t level_count_;
  uint32_t layer_count_;
  uint32_t samples_;
  VkImageUsageFlags usage_;
  VkImageCreateFlags flags_;
  std::array<std::array<Level, max_levels>, 2> planes_ = {};  // Stencil is the second.
  VkDeviceSize stencil_offset_ = 0;
  VkDeviceSize size_ = 0;
  VkDeviceSize alignment_;
  std::byte* memory_ = nullptr;
};

}  // namespace scoria::icd
