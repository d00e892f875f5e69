// The pipeline and the descriptors that are bound at one bind point while a command buffer is recorded.
//
// Commands already recorded point to the tables of dynamic buffers and pushed descriptors, so a change to either is
// made in a new copy, in the command buffer's arena.
#pragma once

#include <array>
#include <span>

#include "icd/descriptors/descriptor_table.h"
#include "support/arena.h"

namespace scoria::icd {

using PushConstants = std::array<std::byte, ir::push_constant_bytes>;

class BoundState {
 public:
  using Tables = std::array<codegen::MemoryRange, ir::descriptor_table_count>;

  // Throws Error if there is none.
  Pipeline& pipeline() const;
  const Tables& tables() const { return tables_; }

  void bind_pipeline(Pipeline& pipeline) { pipeline_ = &pipeline; }
  void bind_sets(const PipelineLayout& layout, uint32_t first_set, std::span<const VkDescriptorSet> sets,
                 std::span<const uint32_t> dynamic_offsets, Arena& arena);
  // Returns the table to write, which holds the descriptors pushed before.
  DescriptorTable push_set(const PipelineLayout& layout, uint32_t set, Arena& arena);

 private:
  Pipeline* pipeline_ = nullptr;
  Tables tables_ = {};
  codegen::MemoryRange pushed_;
};

}  // namespace scoria::icd
