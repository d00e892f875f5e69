// VkPipelineLayout: the layouts of the sets, and the place of each set's dynamic buffers in their common table.
#pragma once

#include <memory>
#include <vector>

#include "icd/descriptors/set_layout.h"
#include "ir/layout.h"

namespace scoria::icd {

class PipelineLayout : public Object {
 public:
  struct Set {
    std::shared_ptr<const SetLayout> layout;
    // It depends only on the sets before this one, so compatible pipeline layouts agree on it.
    uint32_t dynamic_table_offset = 0;
  };

  explicit PipelineLayout(const VkPipelineLayoutCreateInfo& info);

  // Throws Error if there is no such set.
  const Set& set(uint32_t index) const;
  uint32_t dynamic_table_size() const { return dynamic_table_size_; }
  // Every binding, as the compiler needs to know it.
  std::vector<ir::BindingLayout> shader_bindings() const;

 private:
  std::vector<Set> sets_;
  uint32_t dynamic_table_size_ = 0;
};

}  // namespace scoria::icd
