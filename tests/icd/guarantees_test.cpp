// What users can rely on, where other software drivers are known to disappoint them.
#include <xmmintrin.h>

#include <bit>
#include <cmath>

#include "tests/icd/fixture.h"

namespace scoria::driver_test {
namespace {

uint32_t bits(float value) { return std::bit_cast<uint32_t>(value); }

TEST_CASE("nested loops of 1000 by 1000 run a million times") {
  on_every_device([](TestDevice& device) {
    const Buffer buffer = device.holding({1000, 0});
    device.run(R"(
      layout(binding = 0) buffer B { uint limit; uint count; };
      void main() {
        for (uint i = 0; i < limit; ++i) for (uint j = 0; j < limit; ++j) ++count;
      })",
               {buffer});
    CHECK(words_of(buffer) == Words{1000, 1'000'000});
  });
}

TEST_CASE("bindings of 1 and 3 GiB, in an allocation of 3 GiB, work to their last word") {
  on_every_device([](TestDevice& device) {
    constexpr VkDeviceSize gib = VkDeviceSize{1} << 30;
    const Buffer buffer(device, 3 * gib);
    const std::span<uint32_t> words = buffer.as<uint32_t>();
    for (const VkDeviceSize size : {gib, 3 * gib}) {
      const std::span<uint32_t> tail = words.last(16);
      for (uint32_t i = 0; i < 16; ++i) tail[i] = i;
      // The lanes go backwards in one statement and forwards in the other, so that both forms of access are used.
      device.run(R"(
        layout(local_size_x = 8) in;
        layout(binding = 0) buffer B { uint words[]; };
        void main() {
          uint size = words.length();
          words[size - 1 - gl_LocalInvocationIndex] += size;
          words[size - 16 + gl_LocalInvocationIndex] += size;
        })",
                 {buffer.range(3 * gib - size, size)});
      for (uint32_t i = 0; i < 16; ++i) CHECK(tail[i] == i + size / 4);
    }
  });
}

TEST_CASE("16777217 converted to float and back is 16777216") {
  on_every_device([](TestDevice& device) {
    const Buffer buffer = device.holding({16777217, 16777217});
    device.run(R"(
      layout(binding = 0) buffer B { uint u; int i; };
      void main() { u = uint(float(u)); i = int(float(i)); })",
               {buffer});
    CHECK(words_of(buffer) == Words{16777216, 16777216});
  });
}

TEST_CASE("fma gives the exact residual of a precise product") {
  on_every_device([](TestDevice& device) {
    const float a = 1.1F;
    const float b = 3.3F;
    const float residual = std::fma(a, b, -(a * b));
    REQUIRE(residual != 0);
    const Buffer buffer = device.holding({bits(a), bits(b), 0});
    device.run(R"(
      layout(binding = 0) buffer B { float a, b, residual; };
      void main() { precise float p = a * b; residual = fma(a, b, -p); })",
               {buffer});
    CHECK(words_of(buffer)[2] == bits(residual));
  });
}

TEST_CASE("1, 2 and 7 threads give the same bytes") {
  const auto results_with = [](const char* threads) {
    const ScopedVariable variable("SCORIA_THREADS", threads);
    std::vector<Words> results;
    on_every_device([&](TestDevice& device) {
      const Buffer buffer = device.zeroed_words(size_t{64} * 500);
      device.run(R"(
        layout(local_size_x = 64) in;
        layout(binding = 0) buffer Out { float result[]; };
        shared float neighbours[64];
        void main() {
          float x = float(gl_GlobalInvocationID.x + 1);
          for (uint i = 0; i < gl_GlobalInvocationID.x % 13; ++i) x = sin(x) + inversesqrt(x * x + 1.0);
          neighbours[gl_LocalInvocationIndex] = x;
          barrier();
          result[gl_GlobalInvocationID.x] = 2.0 + abs(x / neighbours[63 - gl_LocalInvocationIndex]);
        })",
                 {buffer}, 500);
      CHECK(buffer.as<float>().back() >= 2);
      results.push_back(words_of(buffer));
    });
    return results;
  };
  const std::vector<Words> one_thread = results_with("1");
  CHECK(results_with("2") == one_thread);
  CHECK(results_with("7") == one_thread);
}

TEST_CASE("the caller's floating-point state neither matters nor changes") {
  // The layer does arithmetic of its own on the caller's thread.
  on_every_device({.validation = false}, [](TestDevice& device) {
    const shader_source::Spirv spirv = glsl(R"(
      layout(constant_id = 0) const float specialized = 0.0;
      layout(binding = 0) buffer B { float tiny, one, folded, rounded, denormal; };
      void main() { folded = specialized + 1.0; rounded = one + tiny; denormal = tiny * 0.5; })");
    const Buffer buffer = device.holding({0x00800000, bits(1), 0, 0, 0});
    const KernelOptions options = {.bindings = {storage_buffer}, .specializations = {{0, 1e-20F}}};

    // Inexact results trap, rounding is upwards, and denormals are flushed.
    constexpr unsigned denormals_are_zero = 0x40;
    const unsigned unusual =
        (_MM_MASK_MASK & ~_MM_MASK_INEXACT) | _MM_ROUND_UP | _MM_FLUSH_ZERO_ON | denormals_are_zero;
    const unsigned usual = _mm_getcsr();
    _mm_setcsr(unusual);
    const Kernel kernel(device, spirv, options);
    Commands commands(device);
    commands.bind(kernel, {buffer}).dispatch(1).run();
    const unsigned after = _mm_getcsr();
    _mm_setcsr(usual);

    CHECK(after == unusual);
    CHECK(words_of(buffer) == Words{0x00800000, bits(1), bits(1), bits(1), 0x00400000});
  });
}

}  // namespace
}  // namespace scoria::driver_test
