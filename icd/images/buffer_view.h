// VkBufferView: a part of a buffer, seen as an image of one row.
#pragma once

#include "codegen/descriptions.h"
#include "engine/textures/texture_unit.h"
#include "icd/api/object.h"

namespace scoria::icd {

class BufferView : public Object {
 public:
  // Throws Error if the range is not in the buffer, or has more texels than maxTexelBufferElements.
  BufferView(Device& device, const VkBufferViewCreateInfo& info);

  const codegen::ViewDescription& description() const { return description_; }

 private:
  engine::TextureView texture_;
  codegen::ViewDescription description_;
};

}  // namespace scoria::icd
