// Measures one workload on one driver, in this process.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>

#include "bench/workload.h"
#include "shader_source/shader_source.h"

namespace scoria::bench {

struct Figures {
  double compile_ms = 0;
  double run_ms = 0;
  double peak_memory_mib = 0;
};

// Plain bytes, so that one process can hand it to another.
struct Sample {
  Figures figures;
  std::array<char, 256> device_name{};
};

// Of this process, so far.
double peak_memory_mib();

// The fastest of `runs` calls.
double fastest_ms(unsigned runs, const std::function<void()>& run);

struct Shaders {
  shader_source::Spirv warm_up;  // A trivial shader, which sets the driver's compiler up.
  shader_source::Spirv workload;
};

Shaders compile_shaders(const Workload& workload);

using ResultReader = std::function<void(std::span<const uint32_t>)>;

// Compiles once, then runs once untimed and `runs` times timed. The run time is that of the fastest.
Sample measure(const std::string& manifest, const Workload& workload, const Shaders& shaders, unsigned runs,
               const ResultReader& read_result = {});

}  // namespace scoria::bench
