// VkBufferView: a part of a buffer, seen as an image of one row.
#pragma once

#include "engine/textures/texture_unit.h"
#include "icd/api/object.h"

namespace scoria::icd {

class BufferView : public Object {
 public:
  // Throws Error if the range is not in the buffer, or has more texels than maxTexelBufferElements.
  BufferView(Device& device, const VkBufferViewCreateInfo& info);

  const engine::TextureView& texture() const { return texture_; }

 private:
  engine::TextureView texture_;
};

}  // namespace scoria::icd
