#include "tests/anv/anv.h"

#include <doctest/doctest.h>

#include <cstdlib>
#include <numeric>

#include "backend_intel/device/launch.h"
#include "client/commands.h"
#include "shader_source/shader_source.h"

// ANV leaks a little as it is unloaded.
extern "C" [[gnu::visibility("default")]] int __lsan_is_turned_off() { return 1; }

namespace scoria::anv_test {
namespace {

using namespace client;
using shader_source::GlslStage;

std::vector<uint32_t> marked(uint32_t mark, uint32_t count) {
  std::vector<uint32_t> words(count);
  std::iota(words.begin(), words.end(), mark);
  return words;
}

VkFormat format_of(const Variable& variable) {
  if (variable.is_float()) return VK_FORMAT_R32G32B32A32_SFLOAT;
  return variable.type.starts_with('u') ? VK_FORMAT_R32G32B32A32_UINT : VK_FORMAT_R32G32B32A32_SINT;
}

shader_source::Spirv compile(const Shader& shader, GlslStage stage) {
  std::string text =
      "#version 460\n#extension GL_EXT_demote_to_helper_invocation : enable\n"
      "#extension GL_ARB_shader_viewport_layer_array : enable\n";
  text += buffer_declarations;
  uint32_t binding = first_texture_binding;
  for (const TextureKind& kind : texture_kinds)
    text += fmt::format("layout(binding = {}) uniform {};\n", binding++, kind.declaration);
  return shader_source::compile_glsl(text + shader.source, {.stage = stage});
}

InstanceOptions instance_options() {
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  const char* manifest = std::getenv("TEST_ANV_MANIFEST");
  return {.driver_manifest = manifest ? manifest : "/usr/share/vulkan/icd.d/intel_icd.x86_64.json"};
}

// It must be there from the start, as ANV sets some state only once.
class Watcher {
 public:
  Watcher() {
    // Nothing may be thrown through ANV.
    i915_mock::watch_submissions(
        [this](const i915_mock::Submission& submission) { CHECK_NOTHROW(stream.follow(submission)); });
  }
  ~Watcher() { i915_mock::watch_submissions({}); }
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;

  CommandStream stream;
};

class Anv {
 public:
  Anv() {
    watcher_.stream.buffer_addresses = {uniforms_.device_address(), storage_.device_address()};
    for (const TextureKind& kind : texture_kinds) {
      const bool is_cube = kind.type == VK_IMAGE_VIEW_TYPE_CUBE;
      const Image& image = textures_.emplace_back(
          device_, ImageOptions{kind.format, kind.width, kind.height, kind.depth, texture_levels, kind.layers,
                                VK_SAMPLE_COUNT_1_BIT, kind.depth > 1 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
                                is_cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
                                kind.is_storage() ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT});
      VkImageView view = views_.emplace_back(image.create_view({.type = kind.type}));
      descriptors_.push_back(kind.is_storage() ? Descriptor(view) : Descriptor(view, sampler_));
    }
  }

  Draw draw(const Shader& vertex, const Shader& pixel, GraphicsOptions options) {
    std::vector<Image> targets;
    targets.reserve(pixel.outputs.size() + 1);
    const auto add_target = [&](VkFormat format, VkImageUsageFlags usage) {
      return &targets.emplace_back(device_, ImageOptions{.format = format, .samples = options.samples, .usage = usage});
    };
    Rendering rendering{.area = {{}, {1, 1}}};
    rendering.depth_stencil.image = add_target(VK_FORMAT_D32_SFLOAT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    for (const Variable& output : pixel.outputs) {
      if (output.is_second_source) continue;
      rendering.colors.resize(std::max<size_t>(rendering.colors.size(), output.location + 1));
      rendering.colors[output.location].image = add_target(format_of(output), VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    }
    options.render_to(rendering);
    options.depth_test = VK_COMPARE_OP_LESS;
    options.bindings = types_of(descriptors_);
    options.push_constant_size = 4 * push_words;
    options.vertex_bindings = {{0, 16 * ir::max_locations}};
    for (const Variable& input : vertex.inputs)
      options.attributes.push_back({input.location, 0, format_of(input), 16 * input.location});

    const GraphicsPipeline pipeline(device_, compile(vertex, GlslStage::vertex), compile(pixel, GlslStage::fragment),
                                    options);
    const std::vector<uint32_t> push = marked(push_mark, push_words);
    watcher_.stream.last_draw.reset();
    Commands(device_)
        .begin(rendering)
        .bind(pipeline, descriptors_)
        .push_bytes(std::as_bytes(std::span(push)))
        .bind_vertices(uniforms_)
        .draw(3)
        .end()
        .run();
    REQUIRE(watcher_.stream.last_draw);
    return *watcher_.stream.last_draw;
  }

 private:
  Watcher watcher_;
  Instance instance_{instance_options()};
  Device device_{instance_, {.robust_access = false}};
  Buffer uniforms_ = Buffer::holding(device_, marked(uniform_mark, uniform_words));
  Buffer storage_ = Buffer::zeroed(device_, 4 * storage_words);
  Owned<VkSampler> sampler_ = create_sampler(device_);
  std::vector<Image> textures_;
  std::vector<Owned<VkImageView>> views_;
  std::vector<Descriptor> descriptors_ = {{uniforms_, uniform_buffer}, storage_};
};

}  // namespace

Kernel compile_vertex_shader(const Shader& shader) {
  std::string text = "layout(location = 0) out vec4 color;\n";
  std::string sum = "vec4(0)";
  for (const auto& [location, unused, qualifiers, type, name] : shader.outputs) {
    text += fmt::format("layout(location = {}) {} in {} {};\n", location, qualifiers, type, name);
    sum += fmt::format(" + {}.{}", type.ends_with('t') ? fmt::format("vec4({})", name) : name,
                       type.ends_with('2')   ? "xyxy"
                       : type.ends_with('3') ? "xyzx"
                                             : "xyzw");
  }
  return Anv().draw(shader, Shader(fmt::format("{}void main() {{ color = {}; }}", text, sum)), {}).vertex;
}

std::vector<Kernel> compile_pixel_shader(const Shader& shader, const GraphicsOptions& options) {
  std::string text;
  std::string copies;
  for (const auto& [location, unused, qualifiers, type, name] : shader.inputs) {
    text += fmt::format("layout(location = {0}) in {1} in_{2};\nlayout(location = {0}) {3} out {1} {2};\n", location,
                        type, name, qualifiers);
    copies += fmt::format("{0} = in_{0}; ", name);
  }
  const Shader vertex(fmt::format("{}void main() {{ {}gl_Position = push.v[0]; gl_PointSize = 1; }}", text, copies));
  return Anv().draw(vertex, shader, options).pixel;
}

std::unique_ptr<codegen::EmulatedShader> load_on_device(const Kernel& kernel, const Resources& resources) {
  CHECK(kernel.first_constant_register == kernel.parameters.first_constant_register());
  const std::span bytes = std::as_bytes(std::span(kernel.code));
  return intel::load({.code = {bytes.begin(), bytes.end()}, .parameters = to_words(kernel.parameters)}, &resources);
}

}  // namespace scoria::anv_test
