// The workloads' sizes, parameters and tolerances. A run takes lavapipe 20 to 200 ms on two cores.
#include "bench/workload.h"

#include <bit>

#include "bench/files.h"
#include "bench/generated_shader.h"

namespace scoria::bench {
namespace {

uint32_t bits(float value) { return std::bit_cast<uint32_t>(value); }

Workload saxpy() {
  constexpr uint32_t count = 1 << 23;
  return {.name = "saxpy",
          .buffers = {{count, Fill::random_floats}, {count, Fill::random_floats}},
          .dispatches = {{{0, 1}, {count / 256, 1, 1}, {count, bits(2.5F)}}},
          .result = 1,
          .tolerance = {.float_error = 1e-5F}};
}

Workload mandelbrot() {
  constexpr uint32_t width = 1280, height = 720, max_iterations = 256;
  return {.name = "mandelbrot",
          .buffers = {{width * height}},
          .dispatches = {{{0},
                          {width / 16, height / 16, 1},
                          {width, height, bits(-0.6F), bits(0.0F), bits(3.6F), max_iterations}}},
          .result = 0,
          .tolerance = {.outliers = 0.005}};
}

Workload matmul() {
  constexpr uint32_t side = 256;
  return {.name = "matmul",
          .buffers = {{side * side, Fill::random_floats}, {side * side, Fill::random_floats}, {side * side}},
          .dispatches = {{{0, 1, 2}, {side / 16, side / 16, 1}, {side, side, side}}},
          .result = 2,
          .tolerance = {.float_error = 1e-5F}};
}

Workload nbody() {
  constexpr uint32_t count = 4096;
  return {.name = "nbody",
          .buffers = {{4 * count, Fill::random_floats}, {4 * count}},
          .dispatches = {{{0, 1}, {count / 128, 1, 1}, {count, bits(1e-4F), bits(0.01F)}}},
          .result = 1,
          .tolerance = {.float_error = 1e-4F}};
}

Workload reduction() {
  constexpr uint32_t count = 1 << 20, first = count / 256, second = first / 256;
  // The second level is compared: in the total, one workgroup's error would be lost.
  return {.name = "reduction",
          .buffers = {{count, Fill::random_floats}, {first}, {second}, {1}},
          .dispatches = {{{0, 1}, {first, 1, 1}, {count}},
                         {{1, 2}, {second, 1, 1}, {first}},
                         {{2, 3}, {1, 1, 1}, {second}}},
          .result = 2,
          .tolerance = {.float_error = 1e-6F}};
}

Workload histogram() {
  constexpr uint32_t count = 3840 * 2160;
  return {.name = "histogram",
          .buffers = {{count, Fill::random_bits}, {256}},
          .dispatches = {{{0, 1}, {count / (256 * 16), 1, 1}, {count}}},
          .result = 1};
}

Workload stencil() {
  constexpr uint32_t side = 2048;
  const auto step = [](size_t from, size_t to) {
    return Dispatch{{from, to}, {side / 16, side / 16, 1}, {side, side, bits(0.2F)}};
  };
  return {.name = "stencil",
          .buffers = {{side * side, Fill::random_floats}, {side * side}},
          .dispatches = {step(0, 1), step(1, 0)},
          .result = 0,
          .tolerance = {.float_error = 1e-5F}};
}

Workload hash() {
  constexpr uint32_t count = 1 << 20, rounds = 16;
  return {.name = "hash",
          .buffers = {{4 * count, Fill::random_bits}, {count}},
          .dispatches = {{{0, 1}, {count / 64, 1, 1}, {count, rounds}}},
          .result = 1};
}

Workload path_tracer() {
  constexpr uint32_t width = 640, height = 360, samples = 4, max_bounces = 8;
  return {.name = "path_tracer",
          .buffers = {{4 * width * height}},
          .dispatches = {{{0}, {width / 8, height / 8, 1}, {width, height, samples, max_bounces}}},
          .result = 0,
          .tolerance = {.float_error = 1e-2F, .outliers = 0.005}};
}

Workload generated(const char* name, unsigned blocks) {
  constexpr uint32_t count = 1 << 14;
  return {.name = name,
          .buffers = {{count, Fill::random_floats}, {count}},
          .dispatches = {{{0, 1}, {count / 64, 1, 1}, {count}}},
          .result = 1,
          .tolerance = {.float_error = 1e-3F},
          .generated_blocks = blocks};
}

}  // namespace

std::span<const Workload> kernels() {
  static const std::array workloads{saxpy(),     mandelbrot(), matmul(), nbody(),      reduction(),
                                    histogram(), stencil(),    hash(),   path_tracer()};
  return workloads;
}

std::span<const Workload> generated_workloads() {
  static const std::array workloads{generated("generated_short", 10), generated("generated_long", 100)};
  return workloads;
}

const Workload& find_workload(std::string_view name) {
  for (const auto group : {kernels(), generated_workloads()}) {
    for (const Workload& workload : group) {
      if (workload.name == name) return workload;
    }
  }
  fail(ErrorKind::invalid_input, "there is no workload named '{}'", name);
}

std::string glsl_source(const Workload& workload) {
  if (workload.generated_blocks != 0) return generate_shader(workload.generated_blocks);
  const auto text = read_file<char>(std::filesystem::path(SCORIA_BENCH_KERNELS) / (workload.name + ".comp"));
  return {text.begin(), text.end()};
}

}  // namespace scoria::bench
