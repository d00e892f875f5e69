// What the benchmark runs: a shader, its buffers, the dispatches of one run, and how closely drivers must agree.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bench/compare.h"

namespace scoria::bench {

enum class Fill : uint8_t { zeros, random_bits, random_floats };  // The floats lie in [0, 1).

struct BufferPlan {
  size_t words;
  Fill fill = Fill::zeros;
};

// Each is followed by a barrier.
struct Dispatch {
  std::vector<size_t> bindings;  // Indices into Workload::buffers.
  std::array<uint32_t, 3> groups;
  std::vector<uint32_t> push_constants;  // With all of them zero, the shader must do next to nothing.
};

struct Workload {
  std::string name;
  std::vector<BufferPlan> buffers;
  std::vector<Dispatch> dispatches;
  size_t result;  // The buffer that is compared.
  Tolerance tolerance;
  unsigned generated_blocks = 0;  // If not 0, the shader is generated with this length. Otherwise it is a file.
};

// The shaders of bench/kernels.
std::span<const Workload> kernels();

// A generated shader, and one ten times as long.
std::span<const Workload> generated_workloads();

const Workload& find_workload(std::string_view name);

std::string glsl_source(const Workload& workload);

}  // namespace scoria::bench
