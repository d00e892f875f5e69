// A graphics pipeline library: a lasting copy of its create info. Its shaders are compiled when a whole pipeline links
// it, so a linked pipeline has the same key and code as one that is made in one piece.
#pragma once

#include <memory_resource>

#include "icd/pipelines/graphics_info.h"

namespace scoria::icd {

class Library {
 public:
  explicit Library(GraphicsInfo info);

  const GraphicsInfo& info() const { return info_; }

 private:
  std::pmr::monotonic_buffer_resource memory_;
  GraphicsInfo info_;
};

}  // namespace scoria::icd
