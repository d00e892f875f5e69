#include "icd/instance/features.h"

#include "icd/api/failure.h"

namespace scoria::icd {
namespace {

// Mandatory in Vulkan 1.3. Those of images and graphics are reported too, since the version demands it.
void add_mandatory_features(Features& features) {
  features.robustBufferAccess = true;
  features.multiview = true;
  features.imagelessFramebuffer = true;
  features.uniformBufferStandardLayout = true;
  features.shaderSubgroupExtendedTypes = true;
  features.separateDepthStencilLayouts = true;
  features.hostQueryReset = true;
  features.timelineSemaphore = true;
  features.subgroupBroadcastDynamicId = true;
  features.bufferDeviceAddress = true;
  features.vulkanMemoryModel = true;
  features.vulkanMemoryModelDeviceScope = true;
  features.vulkanMemoryModelAvailabilityVisibilityChains = true;
  features.robustImageAccess = true;
  features.inlineUniformBlock = true;
  features.pipelineCreationCacheControl = true;
  features.privateData = true;
  features.shaderDemoteToHelperInvocation = true;
  features.shaderTerminateInvocation = true;
  features.subgroupSizeControl = true;
  features.computeFullSubgroups = true;
  features.synchronization2 = true;
  features.shaderZeroInitializeWorkgroupMemory = true;
  features.dynamicRendering = true;
  features.shaderIntegerDotProduct = true;
  features.maintenance4 = true;
}

void add_shader_features(Features& features, const codegen::TargetInfo& target) {
  features.shaderInt8 = true;
  features.shaderInt16 = true;
  features.shaderInt64 = true;
  features.shaderFloat16 = true;
  features.shaderFloat64 = target.has_float64;
  features.storageBuffer8BitAccess = true;
  features.uniformAndStorageBuffer8BitAccess = true;
  features.storagePushConstant8 = true;
  features.storageBuffer16BitAccess = true;
  features.uniformAndStorageBuffer16BitAccess = true;
  features.storagePushConstant16 = true;
  features.shaderBufferInt64Atomics = true;
  features.shaderSharedInt64Atomics = true;
  features.variablePointersStorageBuffer = true;
  features.variablePointers = true;
  features.scalarBlockLayout = true;
  features.workgroupMemoryExplicitLayout = true;
  features.workgroupMemoryExplicitLayoutScalarBlockLayout = true;
  features.workgroupMemoryExplicitLayout8BitAccess = true;
  features.workgroupMemoryExplicitLayout16BitAccess = true;
}

// For buffers alone, so `descriptorIndexing`, which promises the same of images, is not set.
void add_descriptor_features(Features& features) {
  features.shaderUniformBufferArrayDynamicIndexing = true;
  features.shaderStorageBufferArrayDynamicIndexing = true;
  features.shaderUniformBufferArrayNonUniformIndexing = true;
  features.shaderStorageBufferArrayNonUniformIndexing = true;
  features.descriptorBindingUniformBufferUpdateAfterBind = true;
  features.descriptorBindingStorageBufferUpdateAfterBind = true;
  features.descriptorBindingInlineUniformBlockUpdateAfterBind = true;
  features.descriptorBindingUpdateUnusedWhilePending = true;
  features.descriptorBindingPartiallyBound = true;
  features.descriptorBindingVariableDescriptorCount = true;
  features.runtimeDescriptorArray = true;
}

bool flag_at(const void* structure, uint32_t offset) {
  return static_cast<const VkBool32*>(structure)[offset / sizeof(VkBool32)] != VK_FALSE;
}

void check_structure(VkStructureType type, const void* requested, const Features& supported) {
  for (const Field& field : Features::fields) {
    if (field.structure == type && flag_at(requested, field.offset) && !flag_at(&supported, field.flat_offset)) {
      fail(VK_ERROR_FEATURE_NOT_PRESENT, "Scoria does not support the feature {}", field.name);
    }
  }
}

}  // namespace

Features supported_features(const codegen::TargetInfo& target) {
  Features features;
  add_mandatory_features(features);
  add_shader_features(features, target);
  add_descriptor_features(features);
  features.pipelineExecutableInfo = true;
  return features;
}

void check_requested_features(const VkDeviceCreateInfo& info, const Features& supported) {
  if (info.pEnabledFeatures) check_structure(core_features, info.pEnabledFeatures, supported);
  for (const auto* next = static_cast<const VkBaseInStructure*>(info.pNext); next; next = next->pNext) {
    if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2) {
      check_structure(core_features, &reinterpret_cast<const VkPhysicalDeviceFeatures2*>(next)->features, supported);
    } else {
      check_structure(next->sType, next, supported);
    }
  }
}

}  // namespace scoria::icd
