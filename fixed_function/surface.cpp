#include "fixed_function/surface.h"

#include "fixed_function/formats/format.h"

namespace scoria::fixed_function {

Surface Surface::window(VkRect2D area, uint32_t first_layer, uint32_t layer_count) const {
  const Format& texels = format_of(format);
  Surface part = *this;
  part.address += size_t{first_layer} * layer_pitch + size_t{area.offset.y / texels.block_side()} * row_pitch +
                  size_t{area.offset.x / texels.block_side()} * texels.bytes;
  part.width = area.extent.width;
  part.height = area.extent.height;
  part.layers = layer_count;
  return part;
}

}  // namespace scoria::fixed_function
