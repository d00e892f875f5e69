// Draws demo.comp on Scoria, through the Vulkan loader like any other program, and saves the picture.
#include <fmt/core.h>
#include <png.h>

#include <chrono>
#include <cstdio>

#include "client/buffer.h"
#include "client/commands.h"
#include "shader_source/shader_source.h"
#include "support/bits.h"
#include "support/error.h"
#include "tool_support/own_driver.h"

namespace scoria {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::string_view shader =
#include "demo.comp.inc"
    ;

constexpr VkExtent2D picture_size{1280, 720};
constexpr uint32_t workgroup_side = 8;

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

void write_png(const char* path, std::span<const uint32_t> rgba) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = picture_size.width,
                  .height = picture_size.height,
                  .format = PNG_FORMAT_RGBA};
  if (!png_image_write_to_file(&image, path, 0, rgba.data(), 0, nullptr)) {
    fail(ErrorKind::invalid_input, "cannot write {}: {}", path, image.message);
  }
}

void run_demo(const char* picture_path) {
  const Path manifest = use_own_driver();
  const client::Instance instance;
  const client::Device device(instance);
  const std::string_view name = device.properties().deviceName;
  if (!name.starts_with("Scoria")) fail(ErrorKind::unsupported, "the loader chose {}, which is not Scoria", name);
  fmt::print("Device:    {}\n", name);

  const shader_source::Spirv spirv =
      shader_source::compile_glsl(shader, {.debug_info = shader_source::DebugInfo::lines, .file_name = "demo.comp"});
  const Clock::time_point compile_start = Clock::now();
  const client::Kernel kernel(device, spirv,
                              {.bindings = {client::storage_buffer}, .push_constant_size = sizeof(picture_size)});
  fmt::print("Compiled:  {} words of SPIR-V in {:.1f} ms\n", spirv.size(), milliseconds_since(compile_start));

  const client::Buffer pixels(device, sizeof(uint32_t) * picture_size.width * picture_size.height);
  const Clock::time_point draw_start = Clock::now();
  client::Commands(device)
      .bind(kernel, {pixels})
      .push(picture_size)
      .dispatch(divide_up(picture_size.width, workgroup_side), divide_up(picture_size.height, workgroup_side))
      .run();
  fmt::print("Drew:      {} x {} pixels in {:.0f} ms\n", picture_size.width, picture_size.height,
             milliseconds_since(draw_start));

  write_png(picture_path, pixels.as<uint32_t>());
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
