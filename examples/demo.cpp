// Draws a lit, textured scene on Scoria, through the Vulkan loader like any other program, and saves the picture.
#include <fmt/core.h>

#include <bit>
#include <chrono>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "client/commands.h"
#include "client/graphics.h"
#include "shader_source/shader_source.h"
#include "support/error.h"
#include "tool_support/own_driver.h"
#include "tool_support/png.h"

namespace scoria {
namespace {

using namespace client;
using shader_source::GlslStage;
using shader_source::Spirv;
using Clock = std::chrono::steady_clock;

constexpr VkExtent2D picture_size{1280, 720};
constexpr uint32_t texture_side = 512;
constexpr uint32_t workgroup_side = 8;
constexpr uint32_t cube_faces = 6;
constexpr uint32_t rock_count = 5;
constexpr uint32_t grid_side = 64;  // In vertices.

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

Spirv compile(const std::string& name, GlslStage stage) {
  const std::map<std::string, std::string> sources = {
#include "sources.inc"
  };
  const std::string prelude = stage == GlslStage::compute ? "" : sources.at("scene.glsl") + "#line 1\n";
  return shader_source::compile_glsl(
      prelude + sources.at(name), {.stage = stage, .debug_info = shader_source::DebugInfo::lines, .file_name = name});
}

struct Shaders {
  Spirv painter = compile("demo.comp", GlslStage::compute);
  Spirv rock_vertex = compile("rock.vert", GlslStage::vertex);
  Spirv rock_fragment = compile("rock.frag", GlslStage::fragment);
  Spirv lake_vertex = compile("lake.vert", GlslStage::vertex);
  Spirv lake_fragment = compile("lake.frag", GlslStage::fragment);
};

// Four samples for each pixel, resolved into `picture`.
struct Target {
  explicit Target(const Device& device)
      : samples(make(device, VK_FORMAT_R8G8B8A8_SRGB, VK_SAMPLE_COUNT_4_BIT)),
        depth(make(device, VK_FORMAT_D32_SFLOAT, VK_SAMPLE_COUNT_4_BIT)),
        picture(make(device, VK_FORMAT_R8G8B8A8_SRGB, VK_SAMPLE_COUNT_1_BIT)) {}

  static Image make(const Device& device, VkFormat format, VkSampleCountFlagBits count) {
    return {device, {.format = format, .width = picture_size.width, .height = picture_size.height, .samples = count}};
  }

  Rendering rendering() const {
    return {.colors = {{.image = &samples, .clear = VkClearValue{}, .resolve = &picture}},
            .depth_stencil = {&depth, VkClearValue{.depthStencil = {1, 0}}},
            .area = {{}, picture_size}};
  }

  Image samples;
  Image depth;
  Image picture;
};

struct Pipelines {
  Kernel painter;
  GraphicsPipeline rock;
  GraphicsPipeline lake;
};

Pipelines create_pipelines(const Device& device, const Shaders& shaders, const Target& target) {
  GraphicsOptions lake{.bindings = {combined_sampler, combined_sampler},
                       .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
                       .depth_test = VK_COMPARE_OP_LESS};
  lake.render_to(target.rendering());
  GraphicsOptions rock = lake;
  rock.vertex_bindings = {{0, 2 * sizeof(float), VK_VERTEX_INPUT_RATE_VERTEX}};
  rock.attributes = {{0, 0, VK_FORMAT_R32G32_SFLOAT, 0}};
  rock.primitive_restart = true;
  rock.cull_mode = VK_CULL_MODE_BACK_BIT;
  return {{device, shaders.painter, {.bindings = {storage_image}}},
          {device, shaders.rock_vertex, shaders.rock_fragment, rock},
          {device, shaders.lake_vertex, shaders.lake_fragment, lake}};
}

Image paint_textures(const Device& device, const Kernel& painter) {
  constexpr uint32_t layers = cube_faces + 1;
  constexpr uint32_t groups = texture_side / workgroup_side;
  Image image(device, {.format = VK_FORMAT_R16G16B16A16_SFLOAT,
                       .width = texture_side,
                       .height = texture_side,
                       .levels = std::bit_width(texture_side),
                       .layers = layers,
                       .flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT});
  const Owned<VkImageView> top_level = image.create_view({.levels = 1});
  Commands(device).bind(painter, {{top_level, storage_image}}).dispatch(groups, groups, layers).run();
  image.generate_mipmaps();
  return image;
}

// From -1 to 1, as a triangle strip for each row.
struct Grid {
  Grid() {
    const auto coordinate = [](uint32_t step) { return 2.0F * step / (grid_side - 1) - 1; };
    for (uint32_t i = 0; i < grid_side * grid_side; ++i) {
      vertices.insert(vertices.end(), {coordinate(i % grid_side), coordinate(i / grid_side)});
      if (i < grid_side) continue;
      if (i % grid_side == 0) indices.push_back(UINT32_MAX);
      indices.insert(indices.end(), {i, i - grid_side});
    }
  }

  std::vector<float> vertices;
  std::vector<uint32_t> indices;
};

void draw(const Device& device, const Pipelines& pipelines, const Target& target) {
  const Image textures = paint_textures(device, pipelines.painter);
  const Owned<VkImageView> rock = textures.create_view({.type = VK_IMAGE_VIEW_TYPE_CUBE, .layers = cube_faces});
  const Owned<VkImageView> lava =
      textures.create_view({.type = VK_IMAGE_VIEW_TYPE_2D, .first_layer = cube_faces, .layers = 1});
  const Owned<VkSampler> sampler = create_sampler(device, trilinear);
  const std::vector<Descriptor> descriptors = {{rock, sampler}, {lava, sampler}};
  const Grid grid;
  const Buffer vertices = Buffer::holding(device, grid.vertices);
  const Buffer indices = Buffer::holding(device, grid.indices);

  Commands commands(device);
  commands.begin(target.rendering()).bind_vertices(vertices).bind_indices(indices);
  commands.bind(pipelines.rock, descriptors).draw_indexed(grid.indices.size(), cube_faces * rock_count);
  commands.bind(pipelines.lake, descriptors).draw(6);
  commands.end().run();
}

void run_demo(const char* picture_path) {
  const Path manifest = use_own_driver();
  const Instance instance;
  const Device device(instance);
  const std::string_view name = device.properties().deviceName;
  if (!name.starts_with("Scoria")) fail(ErrorKind::unsupported, "the loader chose {}, which is not Scoria", name);
  fmt::print("Device:    {}\n", name);

  const Shaders shaders;
  const Target target(device);
  const Clock::time_point compile_start = Clock::now();
  const Pipelines pipelines = create_pipelines(device, shaders, target);
  fmt::print("Compiled:  three pipelines in {:.1f} ms\n", milliseconds_since(compile_start));

  const Clock::time_point draw_start = Clock::now();
  draw(device, pipelines, target);
  fmt::print("Drew:      {} x {} pixels in {:.0f} ms\n", picture_size.width, picture_size.height,
             milliseconds_since(draw_start));

  write_png(picture_path, picture_size.width, target.picture.download().as<uint32_t>());
  fmt::print("Wrote:     {}\n\n", picture_path);
  fmt::print("To run any other Vulkan program on Scoria, point the loader at the driver:\n\n");
  fmt::print("  export VK_DRIVER_FILES=\"{}\"\n", manifest.native());
}

}  // namespace
}  // namespace scoria

int main(int argc, char** argv) {
  if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
    std::fputs("usage: scoria-demo [PICTURE.png]\n", stderr);
    return 2;
  }
  try {
    scoria::run_demo(argc == 2 ? argv[1] : "demo.png");
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "scoria-demo: %s\n", error.what());
    return 1;
  }
}
