#include "bench/measure.h"

#include <algorithm>
#include <fstream>
#include <limits>

#include "bench/stopwatch.h"
#include "client/buffer.h"
#include "client/commands.h"
#include "support/error.h"

namespace scoria::bench {
namespace {

using client::Buffer;
using client::Commands;
using client::Device;
using client::Kernel;

constexpr std::string_view warm_up_source = R"(#version 450
layout(local_size_x = 1) in;
layout(binding = 0) writeonly buffer Output { uint value; };
void main() { value = 1; }
)";

std::vector<Buffer> create_buffers(const Device& device, std::span<const BufferPlan> plans) {
  uint64_t state = 1;
  const auto random = [&] {
    state = state * 6364136223846793005 + 1442695040888963407;  // Knuth's generator, whose high bits are good.
    return static_cast<uint32_t>(state >> 32);
  };
  std::vector<Buffer> buffers;
  for (const BufferPlan& plan : plans) {
    const Buffer& buffer = buffers.emplace_back(Buffer::zeroed(device, plan.words * sizeof(uint32_t)));
    if (plan.fill == Fill::random_bits) std::ranges::generate(buffer.as<uint32_t>(), random);
    if (plan.fill == Fill::random_floats) {
      std::ranges::generate(buffer.as<float>(), [&] { return static_cast<float>(random() >> 8) * 0x1p-24F; });
    }
  }
  return buffers;
}

void record(Commands& commands, const Kernel& kernel, const Dispatch& dispatch, std::span<const Buffer> buffers) {
  std::vector<client::Descriptor> bound;
  bound.reserve(dispatch.bindings.size());
  for (const size_t index : dispatch.bindings) bound.emplace_back(buffers[index]);
  const auto [x, y, z] = dispatch.groups;
  commands.bind(kernel, bound)
      .push_bytes(std::as_bytes(std::span(dispatch.push_constants)))
      .dispatch(x, y, z)
      .barrier();
}

void warm_up(const Device& device, std::span<const uint32_t> spirv) {
  const Buffer output(device, sizeof(uint32_t));
  const Kernel kernel(device, spirv, {.bindings = {client::storage_buffer}});
  Commands(device).bind(kernel, {output}).dispatch(1).run();
}

// The peers put off compiling until first use, so this also runs one workgroup that has nothing to do.
Kernel compile_to_first_use(const Device& device, std::span<const uint32_t> spirv, const Dispatch& dispatch,
                            std::span<const Buffer> buffers) {
  const size_t constant_count = dispatch.push_constants.size();
  Kernel kernel(device, spirv,
                {.bindings = std::vector(dispatch.bindings.size(), client::storage_buffer),
                 .push_constant_size = static_cast<uint32_t>(constant_count * sizeof(uint32_t))});
  Commands commands(device);
  record(commands, kernel, {dispatch.bindings, {1, 1, 1}, std::vector<uint32_t>(constant_count)}, buffers);
  commands.run();
  return kernel;
}

}  // namespace

// getrusage would not do: its peak carries over from the parent process.
double peak_memory_mib() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (double kib = 0; word == "VmHWM:" && status >> kib) return kib / 1024;
  }
  fail(ErrorKind::unsupported, "/proc/self/status gives no peak memory");
}

double fastest_ms(unsigned runs, const std::function<void()>& run) {
  double fastest = std::numeric_limits<double>::infinity();
  for (unsigned i = 0; i < runs; ++i) {
    const Stopwatch stopwatch;
    run();
    fastest = std::min(fastest, stopwatch.elapsed_ms());
  }
  return fastest;
}

Shaders compile_shaders(const Workload& workload) {
  return {shader_source::compile_glsl(warm_up_source),
          shader_source::compile_glsl(glsl_source(workload), {.file_name = workload.name})};
}

Sample measure(const std::string& manifest, const Workload& workload, const Shaders& shaders, unsigned runs,
               const ResultReader& read_result) {
  const client::Instance instance({.driver_manifest = manifest});
  const Device device(instance, {.robust_access = false});
  const std::vector<Buffer> buffers = create_buffers(device, workload.buffers);
  warm_up(device, shaders.warm_up);

  Sample sample{.device_name = std::to_array(device.properties().deviceName)};
  const Stopwatch stopwatch;
  const Kernel kernel = compile_to_first_use(device, shaders.workload, workload.dispatches.front(), buffers);
  sample.figures.compile_ms = stopwatch.elapsed_ms();

  Commands commands(device);
  for (const Dispatch& dispatch : workload.dispatches) record(commands, kernel, dispatch, buffers);
  commands.run();
  sample.figures.run_ms = fastest_ms(runs, [&] { commands.run(); });
  sample.figures.peak_memory_mib = peak_memory_mib();
  if (read_result) read_result(buffers[workload.result].as<uint32_t>());
  return sample;
}

}  // namespace scoria::bench
