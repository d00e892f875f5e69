// A primary command buffer that is recorded once and may run many times:
//
//   Commands(device).bind(kernel, {input, output}).push(parameters).dispatch(groups).run();
//   Commands(device).begin(rendering).bind(pipeline, {{image.view(), sampler}}).draw(3).end().run();
#pragma once

#include <span>
#include <vector>

#include "client/kernel.h"

namespace scoria::client {

class Image;
class RenderPass;
struct Rendering;

class Commands {
 public:
  // Begins recording.
  explicit Commands(const Device& device);

  VkCommandBuffer handle() const { return handle_; }

  // Forgets what was recorded, and begins again.
  Commands& reset();

  // Binds the pipeline, and a new descriptor set with one descriptor for each of its bindings.
  Commands& bind(const Pipeline& pipeline, const std::vector<Descriptor>& descriptors = {});

  // The same in two steps, for a set that the caller keeps.
  Commands& bind_pipeline(const Pipeline& pipeline);
  Commands& bind_set(const DescriptorSet& set);

  // Sets the push constants of the pipeline bound last.
  template <typename T>
  Commands& push(const T& constants) {
    return push_bytes(std::as_bytes(std::span(&constants, 1)));
  }
  Commands& push_bytes(std::span<const std::byte> constants);

  Commands& dispatch(uint32_t x, uint32_t y = 1, uint32_t z = 1);

  // Both also set the dynamic viewport and scissor to the render area.
  Commands& begin(const Rendering& rendering);
  Commands& begin(const RenderPass& pass);
  Commands& end();

  Commands& bind_vertices(const Buffer& buffer, uint32_t binding = 0);
  Commands& bind_indices(const Buffer& buffer, VkIndexType type = VK_INDEX_TYPE_UINT32);
  Commands& draw(uint32_t vertices, uint32_t instances = 1, uint32_t first_vertex = 0, uint32_t first_instance = 0);
  Commands& draw_indexed(uint32_t indices, uint32_t instances = 1, uint32_t first_index = 0, int32_t vertex_offset = 0,
                         uint32_t first_instance = 0);

  // From all of one level to all of another.
  Commands& blit(const Image& from, uint32_t from_level, const Image& to, uint32_t to_level, VkFilter filter);

  // Makes every earlier write visible to every later command, and to the host.
  Commands& barrier();

  // Ends recording with a barrier, unless it has ended. For callers that submit it themselves.
  VkCommandBuffer finish();

  // Finishes, submits and waits.
  void run();

 private:
  Commands& set_viewport_and_scissor(VkRect2D area);

  const Device& device_;
  Owned<VkCommandPool> pool_;
  Owned<VkFence> fence_;
  std::vector<DescriptorSet> sets_;
  VkCommandBuffer handle_ = VK_NULL_HANDLE;
  VkPipelineLayout bound_layout_ = VK_NULL_HANDLE;
  VkPipelineBindPoint bind_point_ = VK_PIPELINE_BIND_POINT_COMPUTE;
  VkShaderStageFlags bound_stages_ = 0;
  bool in_render_pass_ = false;
  bool recording_ = true;
};

}  // namespace scoria::client
