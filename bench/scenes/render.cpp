#include "bench/scenes/render.h"

#include <bit>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include "bench/files.h"
#include "bench/stopwatch.h"
#include "client/commands.h"
#include "client/graphics.h"
#include "support/error.h"

namespace scoria::bench {
namespace {

using namespace client;

const Material trivial = {"trivial.vert", "trivial.frag", {0}};

constexpr VkImageLayout sampled_layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

// A colour image, perhaps a depth image, and a render pass that clears them.
struct Target {
  Target(const Device& device, VkExtent2D size, bool has_depth, VkClearColorValue background)
      : color(device, {.width = size.width,
                       .height = size.height,
                       .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}),
        depth(has_depth ? std::make_optional<Image>(device,
                                                    ImageOptions{.format = VK_FORMAT_D32_SFLOAT,
                                                                 .width = size.width,
                                                                 .height = size.height,
                                                                 .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT})
                        : std::nullopt),
        pass(device, {.colors = {{&color, VkClearValue{.color = background}}},
                      .depth_stencil = {depth ? &*depth : nullptr, VkClearValue{.depthStencil = {1, 0}},
                                        VK_ATTACHMENT_STORE_OP_DONT_CARE},
                      .area = {{}, size}}) {}

  Image color;
  std::optional<Image> depth;
  RenderPass pass;
};

// Halves a square of RGBA bytes in place. Blits could do it, but would give each driver other texels.
void shrink(std::span<uint8_t> bytes, size_t side) {
  const size_t row = 4 * side;
  uint8_t* out = bytes.data();
  for (size_t y = 0; y + 1 < side; y += 2) {
    for (size_t x = 0; x < side; x += 2) {
      const uint8_t* in = &bytes[y * row + 4 * x];
      for (size_t i = 0; i < 4; ++i) *out++ = (in[i] + in[i + 4] + in[i + row] + in[i + row + 4] + 2) / 4;
    }
  }
}

Image upload(const Device& device, const Texture& texture) {
  const uint32_t side = texture.side;
  Image image(device, {.width = side,
                       .height = side,
                       .levels = static_cast<uint32_t>(std::bit_width(side)),
                       .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
  const Buffer staging(device, VkDeviceSize{4} * side * side);
  uint8_t* out = staging.as<uint8_t>().data();
  for (uint32_t y = 0; y < side; ++y) {
    for (uint32_t x = 0; x < side; ++x) {
      for (const float channel : texture.color((x + 0.5F) / side, (y + 0.5F) / side)) {
        *out++ = std::lround(255 * channel);
      }
    }
  }
  for (uint32_t level = 0; level < image.options().levels; ++level) {
    image.upload_from(staging, {level});
    shrink(staging.as<uint8_t>(), side >> level);
  }
  image.change_layout(VK_IMAGE_LAYOUT_GENERAL, sampled_layout);
  return image;
}

struct MeshBuffers {
  MeshBuffers(const Device& device, const Mesh& mesh)
      : vertices(Buffer::holding(device, mesh.vertices)), indices(Buffer::holding(device, mesh.indices)) {}

  void bind(Commands& commands) const { commands.bind_vertices(vertices).bind_indices(indices, VK_INDEX_TYPE_UINT16); }

  Buffer vertices;
  Buffer indices;
};

// A triangle of each winding that fills clip space.
Mesh probe_mesh() {
  const auto corner = [](float x, float y) {
    return Vertex{{x, y, 0.5F}, {0, 0, 1}, {0.125F + x / 64, 0.125F + y / 64}};
  };
  return {{corner(-1, -1), corner(3, -1), corner(-1, 3)}, {0, 1, 2, 0, 2, 1}};
}

// A scene's content on a device.
class Renderer {
 public:
  Renderer(const Device& device, const Scene& scene, const SceneShaders& shaders)
      : device_(device),
        scene_(scene),
        shaders_(shaders),
        content_(scene.build()),
        mesh_(device, std::exchange(content_.mesh, {})),
        uniforms_(Buffer::holding(device, std::array{content_.uniforms})),
        sampler_(create_sampler(device, trilinear)) {
    for (const Texture& texture : content_.textures) textures_.push_back(upload(device, texture));
  }

  // Makes these the pipelines. Drivers put off some compiling until first use, so each also shades one pixel.
  double compile_ms(std::span<const Material> materials) {
    const Target target(device_, {static_cast<uint32_t>(materials.size()), 1}, scene_.tests_depth, {});
    const MeshBuffers probe(device_, probe_mesh());
    const Buffer identity = Buffer::holding(device_, std::array{FrameUniforms{}});
    Commands commands(device_);
    pipelines_.clear();

    const Stopwatch stopwatch;
    probe.bind(commands.begin(target.pass));
    for (const Material& material : materials) {
      const VkRect2D pixel{{static_cast<int32_t>(pipelines_.size()), 0}, {1, 1}};
      pipelines_.emplace_back(device_, shaders_.at(material.vertex), shaders_.at(material.fragment),
                              state(material, target));
      vkCmdSetScissor(commands.handle(), 0, 1, &pixel);
      commands.bind(pipelines_.back(), descriptors(identity, 0)).push(Object{}).draw_indexed(6);
    }
    commands.end().run();
    const double elapsed = stopwatch.elapsed_ms();

    for (const uint32_t pixel : target.color.read<uint32_t>()) {
      if (pixel == 0) fail(ErrorKind::internal, "a first draw of {} shaded no pixel", scene_.name);
    }
    return elapsed;
  }

  double fastest_frame_ms(const Target& target, unsigned runs) const {
    std::vector<DescriptorSet> sets;
    sets.reserve(content_.texture_sets.size());
    for (size_t set = 0; set < content_.texture_sets.size(); ++set) {
      sets.emplace_back(device_, pipelines_.front(), descriptors(uniforms_, set));
    }
    Commands commands(device_);
    return fastest_ms(runs, [&] {
      mesh_.bind(commands.reset().begin(target.pass));
      const DrawCall* last = nullptr;
      for (const DrawCall& draw : content_.draws) {
        if (!last || last->material != draw.material) commands.bind_pipeline(pipelines_[draw.material]);
        if (!last || last->texture_set != draw.texture_set) commands.bind_set(sets[draw.texture_set]);
        commands.push(draw.object).draw_indexed(draw.indices.count, 1, draw.indices.first);
        last = &draw;
      }
      commands.end().run();
    });
  }

 private:
  std::vector<Descriptor> descriptors(const Buffer& uniforms, size_t set) const {
    std::vector<Descriptor> all = {{uniforms, uniform_buffer}};
    for (const size_t index : content_.texture_sets[set]) {
      all.emplace_back(textures_[index].view(), sampler_, sampled_layout);
    }
    return all;
  }

  GraphicsOptions state(const Material& material, const Target& target) const {
    constexpr VkVertexInputAttributeDescription fields[] = {
        {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, position)},
        {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, normal)},
        {2, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(Vertex, uv)},
        {3, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(Vertex, color)}};
    GraphicsOptions options{.bindings = types_of(descriptors(uniforms_, 0)),
                            .push_constant_size = sizeof(Object),
                            .vertex_bindings = {{0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX}},
                            .color_formats = {target.color.options().format},
                            .render_pass = target.pass.handle()};
    for (const uint32_t location : material.attributes) options.attributes.push_back(fields[location]);
    if (material.culls) options.cull_mode = VK_CULL_MODE_BACK_BIT;
    if (scene_.tests_depth) options.depth_test = VK_COMPARE_OP_LESS;
    if (material.blends) {
      options.blends = {blend(VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA)};
      options.blends[0].srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE;
    }
    return options;
  }

  const Device& device_;
  const Scene& scene_;
  const SceneShaders& shaders_;
  Content content_;  // Without its mesh.
  MeshBuffers mesh_;
  Buffer uniforms_;
  Owned<VkSampler> sampler_;
  std::vector<Image> textures_;
  std::vector<GraphicsPipeline> pipelines_;
};

}  // namespace

std::vector<std::string> shader_files(const Scene& scene) {
  std::vector<std::string> files = {trivial.vertex, trivial.fragment};
  for (const Material& material : scene.materials) files.insert(files.end(), {material.vertex, material.fragment});
  return files;
}

SceneShaders compile_shaders(const Scene& scene) {
  using shader_source::GlslStage;
  SceneShaders shaders;
  for (const std::string& file : shader_files(scene)) {
    if (shaders.contains(file)) continue;
    const auto text = read_file<char>(std::filesystem::path(SCORIA_BENCH_SHADERS) / file);
    shaders[file] = shader_source::compile_glsl(
        {text.data(), text.size()},
        {.stage = file.ends_with(".vert") ? GlslStage::vertex : GlslStage::fragment, .file_name = file});
  }
  return shaders;
}

Sample measure(const std::string& manifest, const Scene& scene, const SceneShaders& shaders, unsigned runs,
               const ResultReader& read_result) {
  const Instance instance({.driver_manifest = manifest});
  const Device device(instance, {.robust_access = false});
  Renderer renderer(device, scene, shaders);
  renderer.compile_ms({&trivial, 1});

  Sample sample{.device_name = std::to_array(device.properties().deviceName)};
  sample.figures.compile_ms = renderer.compile_ms(scene.materials);
  const Target target(device, {scene.width, scene.height}, scene.tests_depth, {{0.08F, 0.09F, 0.12F, 1}});
  sample.figures.run_ms = renderer.fastest_frame_ms(target, runs);
  sample.figures.peak_memory_mib = peak_memory_mib();
  if (read_result) read_result(target.color.download().as<uint32_t>());
  return sample;
}

}  // namespace scoria::bench
