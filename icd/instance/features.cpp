#include "icd/instance/features.h"

#include "icd/api/failure.h"

namespace scoria::icd {
namespace {

// Mandatory in Vulkan 1.3.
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
  features.shaderSharedInt64Atomics = target.has_shared_int64_atomics;
  features.variablePointersStorageBuffer = true;
  features.variablePointers = true;
  features.scalarBlockLayout = true;
  features.workgroupMemoryExplicitLayout = true;
  features.workgroupMemoryExplicitLayoutScalarBlockLayout = true;
  features.workgroupMemoryExplicitLayout8BitAccess = true;
  features.workgroupMemoryExplicitLayout16BitAccess = true;
}

void add_descriptor_features(Features& features) {
  features.descriptorIndexing = true;
  features.shaderUniformBufferArrayDynamicIndexing = true;
  features.shaderStorageBufferArrayDynamicIndexing = true;
  features.shaderSampledImageArrayDynamicIndexing = true;
  features.shaderStorageImageArrayDynamicIndexing = true;
  features.shaderInputAttachmentArrayDynamicIndexing = true;
  features.shaderUniformTexelBufferArrayDynamicIndexing = true;
  features.shaderStorageTexelBufferArrayDynamicIndexing = true;
  features.shaderUniformBufferArrayNonUniformIndexing = true;
  features.shaderStorageBufferArrayNonUniformIndexing = true;
  features.shaderSampledImageArrayNonUniformIndexing = true;
  features.shaderStorageImageArrayNonUniformIndexing = true;
  features.shaderInputAttachmentArrayNonUniformIndexing = true;
  features.shaderUniformTexelBufferArrayNonUniformIndexing = true;
  features.shaderStorageTexelBufferArrayNonUniformIndexing = true;
  features.descriptorBindingUniformBufferUpdateAfterBind = true;
  features.descriptorBindingStorageBufferUpdateAfterBind = true;
  features.descriptorBindingSampledImageUpdateAfterBind = true;
  features.descriptorBindingStorageImageUpdateAfterBind = true;
  features.descriptorBindingUniformTexelBufferUpdateAfterBind = true;
  features.descriptorBindingStorageTexelBufferUpdateAfterBind = true;
  features.descriptorBindingInlineUniformBlockUpdateAfterBind = true;
  features.descriptorBindingUpdateUnusedWhilePending = true;
  features.descriptorBindingPartiallyBound = true;
  features.descriptorBindingVariableDescriptorCount = true;
  features.runtimeDescriptorArray = true;
}

void add_robustness_features(Features& features) {
  features.robustBufferAccess2 = true;
  features.robustImageAccess2 = true;
  features.nullDescriptor = true;
  features.pipelineRobustness = true;
}

void add_image_features(Features& features, const codegen::TargetInfo& target) {
  features.imageCubeArray = true;
  features.textureCompressionBC = true;
  features.textureCompressionETC2 = target.has_etc2;
  features.samplerYcbcrConversion = true;
  features.ycbcr2plane444Formats = true;
  features.ycbcrImageArrays = true;
  features.image2DViewOf3D = true;
  features.sampler2DViewOf3D = true;
  features.formatA4R4G4B4 = true;
  features.formatA4B4G4R4 = true;
  features.texelBufferAlignment = true;
  features.samplerAnisotropy = true;
  features.samplerMirrorClampToEdge = true;
  features.samplerFilterMinmax = true;
  features.customBorderColors = true;
  features.customBorderColorWithoutFormat = true;
  features.borderColorSwizzle = true;
  features.borderColorSwizzleFromImage = true;
  features.shaderImageGatherExtended = true;
  features.shaderResourceMinLod = true;
  features.shaderStorageImageExtendedFormats = true;
  features.shaderStorageImageMultisample = true;
  features.shaderStorageImageReadWithoutFormat = true;
  features.shaderStorageImageWriteWithoutFormat = true;
}

void add_vertex_features(Features& features) {
  features.fullDrawIndexUint32 = true;
  features.indexTypeUint8 = true;
  features.primitiveTopologyListRestart = true;
  features.provokingVertexLast = true;
  features.multiDraw = true;
  features.multiDrawIndirect = true;
  features.drawIndirectFirstInstance = true;
  features.drawIndirectCount = true;
  features.shaderDrawParameters = true;
  features.vertexPipelineStoresAndAtomics = true;
  features.storageInputOutput16 = true;
  features.shaderClipDistance = true;
  features.shaderCullDistance = true;
  features.shaderOutputLayer = true;
  features.shaderOutputViewportIndex = true;
  features.vertexAttributeInstanceRateDivisor = true;
  features.vertexAttributeInstanceRateZeroDivisor = true;
  features.vertexInputDynamicState = true;
}

void add_raster_features(Features& features) {
  features.extendedDynamicState = true;
  features.extendedDynamicState2 = true;
  features.extendedDynamicState2LogicOp = true;
  features.multiViewport = true;
  features.depthClipEnable = true;
  features.depthClipControl = true;
  features.depthClamp = true;
  features.depthBiasClamp = true;
  features.depthBounds = true;
  features.fillModeNonSolid = true;
  features.wideLines = true;
  features.rectangularLines = features.stippledRectangularLines = true;
  features.bresenhamLines = features.stippledBresenhamLines = true;
  features.smoothLines = features.stippledSmoothLines = true;
  features.largePoints = true;
  features.variableMultisampleRate = true;
  features.sampleRateShading = true;
  features.fragmentStoresAndAtomics = true;
  features.alphaToOne = true;
  features.independentBlend = true;
  features.dualSrcBlend = true;
  features.logicOp = true;
  features.colorWriteEnable = true;
  features.advancedBlendCoherentOperations = true;
  features.rasterizationOrderColorAttachmentAccess = true;
  features.rasterizationOrderDepthAttachmentAccess = true;
  features.rasterizationOrderStencilAttachmentAccess = true;
  features.occlusionQueryPrecise = true;
  features.pipelineStatisticsQuery = true;
  features.inheritedQueries = true;
  features.conditionalRendering = true;
  features.inheritedConditionalRendering = true;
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
  add_robustness_features(features);
  add_image_features(features, target);
  add_vertex_features(features);
  add_raster_features(features);
  features.swapchainMaintenance1 = true;
  features.pipelineExecutableInfo = true;
  features.graphicsPipelineLibrary = true;
  features.globalPriorityQuery = true;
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
