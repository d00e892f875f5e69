// VkPipelineLayout: the layouts of the sets, and the place of each set's dynamic buffers in their common table.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "icd/descriptors/set_layout.h"
#include "ir/layout.h"

namespace scoria::icd {

class SetLayouts {
 public:
  struct Set {
    std::shared_ptr<const SetLayout> layout;  // Null where a pipeline library leaves the set to another.
    // It depends only on the sets before this one, so compatible pipeline layouts agree on it.
    uint32_t dynamic_table_offset = 0;
  };

  explicit SetLayouts(const VkPipelineLayoutCreateInfo& info);

  // Takes from `other` each set that is null or empty here.
  void unite(const SetLayouts& other);

  // Throws Error if there is no such set.
  const Set& set(uint32_t index) const;
  uint32_t dynamic_table_size() const { return dynamic_table_size_; }
  // Every binding, as the compiler needs to know it.
  std::vector<ir::BindingLayout> shader_bindings() const;

 private:
  void place_dynamic_buffers();

  std::vector<Set> sets_;
  uint32_t dynamic_table_size_ = 0;
};

class PipelineLayout : public Object, public SetLayouts {
 public:
  using SetLayouts::SetLayouts;
};

// None for a null handle.
std::optional<SetLayouts> copy_of(VkPipelineLayout handle);

}  // namespace scoria::icd
