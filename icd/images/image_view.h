// VkImageView: some levels and layers of an image, for shaders or as an attachment.
#pragma once

#include <array>
#include <bit>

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
  const codegen::ViewDescription& description() const { return description_; }

 private:
  VkFormat format_;
  std::array<fixed_function::Surface, 3> surfaces_;  // Colour, depth and stencil.
  engine::TextureView texture_;
  codegen::ViewDescription description_;
};

}  // namespace scoria::icd
