// One device in use by several of a program's threads. It is most telling under ThreadSanitizer.
#include <future>
#include <mutex>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

constexpr uint32_t thread_count = 4;
constexpr uint32_t rounds = 3;
constexpr uint32_t side = 40;

// What all threads use.
struct Shared {
  explicit Shared(const TestDevice& owner)
      : device(owner),
        cache(device.create(vkCreatePipelineCache, vkDestroyPipelineCache,
                            {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO})),
        texture(device, {.format = VK_FORMAT_R32_UINT}) {
    texture.upload(Words{100});
  }

  // Only the submission needs the program's lock.
  void run(Commands& commands) {
    const auto fence = device.create(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
    VkCommandBuffer handle = commands.finish();
    const VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &handle};
    {
      const std::lock_guard lock(queue_mutex);
      device.check(vkQueueSubmit(device.queue(), 1, &info, fence), "submitting");
    }
    device.check(vkWaitForFences(device.handle(), 1, fence.address(), VK_TRUE, UINT64_MAX), "waiting");
  }

  const TestDevice& device;
  Owned<VkPipelineCache> cache;
  Image texture;
  std::mutex queue_mutex;
  shader_source::Spirv vertex = vertex_glsl(R"(
    void main() { gl_Position = vec4(gl_VertexIndex / 2 * 4 - 1, gl_VertexIndex % 2 * 4 - 1, 0, 1); })");
  shader_source::Spirv fragment = fragment_glsl(R"(
    layout(binding = 0) uniform usampler2D t;
    layout(constant_id = 0) const uint added = 0;
    layout(location = 0) out uint color;
    void main() { color = texture(t, vec2(0.5)).x + added; })");
  shader_source::Spirv sum = glsl(R"(
    layout(local_size_x = 8) in;
    layout(binding = 0, r32ui) uniform uimage2D drawn;
    layout(binding = 1) buffer B { uint sums[]; };
    void main() {
      for (int y = 0; y < imageSize(drawn).y; ++y) {
        sums[gl_GlobalInvocationID.x] += imageLoad(drawn, ivec2(gl_GlobalInvocationID.x, y)).x;
      }
    })");
};

// Makes every object afresh, draws 100 + `added`, and sums each column of the drawing.
Words draw_and_sum(Shared& shared, const Canvas& canvas, uint32_t added) {
  const TestDevice& device = shared.device;
  const auto view = shared.texture.create_view({});
  const auto sampler = create_sampler(device);
  const Buffer sums = device.zeroed_words(side);
  const std::vector<Descriptor> sampled = {{view, sampler}};
  const std::vector<Descriptor> summed = {{canvas.color().view()}, sums};
  GraphicsOptions state = {.bindings = types_of(sampled), .specializations = {{0, added}}, .cache = shared.cache};
  state.render_to(canvas.rendering());
  const GraphicsPipeline pipeline(device, shared.vertex, shared.fragment, state);
  const Kernel kernel(device, shared.sum, {.bindings = types_of(summed), .cache = shared.cache});

  Commands commands(device);
  commands.begin(canvas.rendering()).bind(pipeline, sampled).draw(3).end().barrier();
  shared.run(commands.bind(kernel, summed).dispatch(side / 8));
  return words_of(sums);
}

// The validation layer is off, since its locks would hide races.
TEST_CASE("threads make pipelines and resources, record, submit and wait on one device at once") {
  on_every_device({.validation = false}, [](TestDevice& device) {
    Shared shared(device);
    const auto canvas_options = CanvasOptions{.width = side, .height = side, .colors = {VK_FORMAT_R32_UINT}};
    std::vector<Canvas> canvases;
    canvases.reserve(thread_count);
    for (uint32_t thread = 0; thread < thread_count; ++thread) canvases.emplace_back(device, canvas_options);

    std::vector<std::future<void>> threads;
    threads.reserve(thread_count);
    for (uint32_t thread = 0; thread < thread_count; ++thread) {
      threads.push_back(std::async(std::launch::async, [&, thread] {
        for (uint32_t added = thread; added < thread + rounds; ++added) {
          CHECK(draw_and_sum(shared, canvases[thread], added) == Words(side, side * (100 + added)));
        }
      }));
    }
    for (std::future<void>& thread : threads) thread.get();
  });
}

}  // namespace
}  // namespace scoria::driver_test
