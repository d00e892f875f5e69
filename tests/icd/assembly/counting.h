// Query pools, and transform feedback as a way to see what primitives a draw makes.
#pragma once

#include <algorithm>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {

class QueryPool {
 public:
  QueryPool(const Device& device, VkQueryType type, uint32_t count = 1, VkQueryPipelineStatisticFlags statistics = 0)
      : device_(device),
        count_(count),
        pool_(device.create(vkCreateQueryPool, vkDestroyQueryPool,
                            {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, type, count, statistics})) {
    vkResetQueryPool(device.handle(), pool_, 0, count);
  }

  operator VkQueryPool() const { return pool_; }

  // Of all the queries, which have this many each.
  Words results(uint32_t values) const {
    Words words(count_ * values);
    CHECK(vkGetQueryPoolResults(device_.handle(), pool_, 0, count_, words.size() * sizeof(uint32_t), words.data(),
                                values * sizeof(uint32_t), 0) == VK_SUCCESS);
    return words;
  }

 private:
  const Device& device_;
  uint32_t count_;
  Owned<VkQueryPool> pool_;
};

inline void with_feedback(const std::function<void(TestDevice&)>& body) {
  VkPhysicalDeviceExtendedDynamicState2FeaturesEXT dynamic = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_2_FEATURES_EXT};
  VkPhysicalDevicePrimitiveTopologyListRestartFeaturesEXT restart = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRIMITIVE_TOPOLOGY_LIST_RESTART_FEATURES_EXT, &dynamic};
  VkPhysicalDeviceProvokingVertexFeaturesEXT provoking = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROVOKING_VERTEX_FEATURES_EXT, &restart};
  VkPhysicalDevicePrimitivesGeneratedQueryFeaturesEXT generated = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRIMITIVES_GENERATED_QUERY_FEATURES_EXT, &provoking};
  VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT, &generated};
  on_every_device(
      {.extensions = {"VK_EXT_transform_feedback", "VK_EXT_primitives_generated_query", "VK_EXT_provoking_vertex",
                      "VK_EXT_primitive_topology_list_restart", "VK_EXT_extended_dynamic_state2"},
       .features = &feedback,
       .emulated_too = false},
      body);
}

inline constexpr VkPipelineRasterizationProvokingVertexStateCreateInfoEXT last_provokes = {
    VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT, nullptr,
    VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT};

inline constexpr uint32_t unwritten = 77777777;

// Fit for a counter too.
inline Buffer feedback_buffer(const Device& device, size_t words) {
  Buffer buffer(
      device, words * sizeof(uint32_t),
      VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT | VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT);
  std::ranges::fill(buffer.as<uint32_t>(), unwritten);
  return buffer;
}

inline void bind_feedback(Commands& commands, uint32_t binding, const Buffer& buffer, VkDeviceSize offset = 0) {
  const VkBuffer handle = buffer.handle();
  vkCmdBindTransformFeedbackBuffersEXT(commands.handle(), binding, 1, &handle, &offset, nullptr);
}

// The words that the drawing's own `record` captures in buffer 0.
inline Words captured(const Device& device, Drawing drawing, size_t room = 4096) {
  const Buffer buffer = feedback_buffer(device, room);
  const Buffer counter = feedback_buffer(device, 1);
  drawing.record = [&, record = drawing.record](Commands& commands) {
    bind_feedback(commands, 0, buffer);
    vkCmdBeginTransformFeedbackEXT(commands.handle(), 0, 0, nullptr, nullptr);
    record(commands);
    const VkBuffer handle = counter.handle();
    vkCmdEndTransformFeedbackEXT(commands.handle(), 0, 1, &handle, nullptr);
  };
  Canvas(device).draw(drawing);
  Words words = words_of(buffer);
  words.resize(words_of(counter)[0] / sizeof(uint32_t));
  return words;
}

inline std::function<void(Commands&)> draws(uint32_t vertices, uint32_t instances = 1) {
  return [=](Commands& commands) { commands.draw(vertices, instances); };
}

// Vertex shaders that pass their index on at location 0, or capture it.
inline constexpr const char* passes_index = R"(
  layout(location = 0) out uint index;
  void main() { index = gl_VertexIndex; })";
inline constexpr const char* captures_index = R"(
  layout(location = 0, xfb_offset = 0) out uint index;
  void main() { index = gl_VertexIndex; gl_Position = vec4(0); gl_PointSize = 1; })";

}  // namespace scoria::driver_test
