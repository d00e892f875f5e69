#include "icd/pipelines/library.h"

#include <memory>

namespace scoria::icd {
namespace {

// Makes pointers point to copies, and follows none that Vulkan says is ignored.
class Keeper {
 public:
  Keeper(std::pmr::memory_resource& memory, const DynamicStates& dynamic) : memory_(memory), dynamic_(dynamic) {}

  template <typename State>
  void keep(const State*& state) {
    State* copy = keep_array(state, 1);
    if (!copy) return;
    keep_members(*copy);
    copy->pNext = keep_chain(copy->pNext);
  }

 private:
  template <typename T>
  T* keep_array(const T*& items, size_t count) {
    T* copy = nullptr;
    if (items && count != 0) {
      copy = std::pmr::polymorphic_allocator<T>(&memory_).allocate(count);
      std::uninitialized_copy_n(items, count, copy);
    }
    items = copy;
    return copy;
  }

  template <typename State>
  const void* keep_as(const void* next) {
    const auto* state = static_cast<const State*>(next);
    keep(state);
    return state;
  }

  // It has every structure that extends a pipeline's state, of the extensions that Scoria offers.
  const void* keep_chain(const void* chain) {
    for (const auto* next = static_cast<const VkBaseInStructure*>(chain); next; next = next->pNext) {
      switch (next->sType) {
        case VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT:
          return keep_as<VkPipelineVertexInputDivisorStateCreateInfoEXT>(next);
        case VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO:
          return keep_as<VkPipelineTessellationDomainOriginStateCreateInfo>(next);
        case VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT:
          return keep_as<VkPipelineViewportDepthClipControlCreateInfoEXT>(next);
        case VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT:
          return keep_as<VkPipelineRasterizationDepthClipStateCreateInfoEXT>(next);
        case VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT:
          return keep_as<VkPipelineRasterizationLineStateCreateInfoEXT>(next);
        case VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT:
          return keep_as<VkPipelineRasterizationProvokingVertexStateCreateInfoEXT>(next);
        case VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT:
          return keep_as<VkPipelineRasterizationStateStreamCreateInfoEXT>(next);
        case VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_ADVANCED_STATE_CREATE_INFO_EXT:
          return keep_as<VkPipelineColorBlendAdvancedStateCreateInfoEXT>(next);
        case VK_STRUCTURE_TYPE_PIPELINE_COLOR_WRITE_CREATE_INFO_EXT:
          return keep_as<VkPipelineColorWriteCreateInfoEXT>(next);
        default: break;
      }
    }
    return nullptr;
  }

  template <typename State>
  void keep_members(State& /*has_no_pointers*/) {}

  void keep_members(VkPipelineVertexInputStateCreateInfo& state) {
    keep_array(state.pVertexBindingDescriptions, state.vertexBindingDescriptionCount);
    keep_array(state.pVertexAttributeDescriptions, state.vertexAttributeDescriptionCount);
  }
  void keep_members(VkPipelineVertexInputDivisorStateCreateInfoEXT& state) {
    keep_array(state.pVertexBindingDivisors, state.vertexBindingDivisorCount);
  }
  void keep_members(VkPipelineViewportStateCreateInfo& state) {
    const bool sets_viewports =
        dynamic_.has(VK_DYNAMIC_STATE_VIEWPORT) || dynamic_.has(VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT);
    const bool sets_scissors =
        dynamic_.has(VK_DYNAMIC_STATE_SCISSOR) || dynamic_.has(VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT);
    keep_array(state.pViewports, sets_viewports ? 0 : state.viewportCount);
    keep_array(state.pScissors, sets_scissors ? 0 : state.scissorCount);
  }
  void keep_members(VkPipelineMultisampleStateCreateInfo& state) { keep_array(state.pSampleMask, 1); }
  void keep_members(VkPipelineColorBlendStateCreateInfo& state) {
    keep_array(state.pAttachments, state.attachmentCount);
  }
  void keep_members(VkPipelineColorWriteCreateInfoEXT& state) {
    if (dynamic_.has(VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT)) state.attachmentCount = 0;
    keep_array(state.pColorWriteEnables, state.attachmentCount);
  }

  std::pmr::memory_resource& memory_;
  const DynamicStates& dynamic_;
};

}  // namespace

Library::Library(GraphicsInfo info) : info_(std::move(info)) {
  Keeper keeper(memory_, info_.dynamic);
  keeper.keep(info_.pVertexInputState);
  keeper.keep(info_.pInputAssemblyState);
  keeper.keep(info_.pTessellationState);
  keeper.keep(info_.pViewportState);
  keeper.keep(info_.pRasterizationState);
  keeper.keep(info_.pMultisampleState);
  keeper.keep(info_.pDepthStencilState);
  keeper.keep(info_.pColorBlendState);
}

}  // namespace scoria::icd
