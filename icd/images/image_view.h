// VkImageView: some levels and layers of an image, for shaders or as an attachment.
#pragma once

#include <array>
#include <bit>
#include <memory>
#include <vector>

#include "codegen/descriptions.h"
#include "engine/textures/texture_unit.h"
#include "fixed_function/surface.h"
#include "icd/api/object.h"

namespace scoria::icd {

class ImageView : public Object {
 public:
  // Throws Error if the range is not in the image, or the format's texels have another size than the image's.
  ImageView(engine::TextureUnit& unit, const VkImageViewCreateInfo& info);

  VkFormat format() const { return format_; }
  // The first level and all the layers, in the view's format for colour and the plane's for depth or stencil. It has no
  // address if the image lacks the aspect. An attachment has both depth and stencil, whatever the view's aspect mask.
  fixed_function::Surface surface(VkImageAspectFlagBits aspect) const {
    return surfaces_[std::countr_zero(static_cast<uint32_t>(aspect))];
  }
  // What shaders see. Only a view of a whole YCbCr image has further planes, and any that it lacks is null.
  const codegen::ViewDescription& description() const { return first_plane_.description; }
  const codegen::ViewDescription* description(uint32_t plane) const;

 private:
  struct Plane {
    Plane(engine::TextureUnit& unit, const VkImageViewCreateInfo& info, uint32_t index);
    Plane(const Plane&) = delete;
    Plane& operator=(const Plane&) = delete;

    engine::TextureView texture;
    codegen::ViewDescription description;  // It points to the texture.
  };

  VkFormat format_;
  std::array<fixed_function::Surface, 3> surfaces_;  // Colour, depth and stencil.
  Plane first_plane_;
  std::vector<std::unique_ptr<Plane>> chroma_planes_;
};

}  // namespace scoria::icd
