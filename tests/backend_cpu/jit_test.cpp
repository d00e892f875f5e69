// The JIT's special paths, which random programs seldom take: each gives the interpreter's bytes, by the code meant.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "backend_cpu/backend.h"
#include "pipeline/compile.h"
#include "shader_source/shader_source.h"
#include "spirv_to_ir/spirv_to_ir.h"
#include "tests/random_program/execute.h"

namespace scoria::cpu {
namespace {

using Words = std::vector<uint32_t>;

// A shader that reads `a` and writes `b`, each of 1000 words, and has `n` = 37 and the address of `b` pushed.
class Kernel {
 public:
  Kernel(std::string_view local_size, std::string_view body, std::string_view globals = "")
      : spirv_(shader_source::compile_glsl(fmt::format(R"(#version 450
          #extension GL_EXT_buffer_reference : require
          layout({}) in;
          layout(binding = 0) readonly buffer A {{ uint a[]; }};
          layout(binding = 1) buffer B {{ uint b[]; }};
          layout(buffer_reference, buffer_reference_align = 4) buffer Pointer {{ uint at[]; }};
          layout(push_constant) uniform P {{ Pointer p; uint n; }};
          {}
          void main() {{ uint i = gl_GlobalInvocationID.x; {} }})",
                                                       local_size, globals, body))) {
    const uint32_t size = backend().info().buffer_descriptor_size;
    const pipeline::Key state = {.bindings = {{0, 0, 0, 0, size, 1}, {0, 1, 0, size, size, 1}}};
    binary = pipeline::compile(make_key(state, {spirv_}, backend().info()), {spirv_}).stages[0].binary;
  }

  Words run(std::array<uint32_t, 3> groups) const {
    return run_with(groups,
                    [&](const ir::Dispatch& dispatch) { random_program::execute(backend(), binary, dispatch); });
  }

  bool agrees(std::array<uint32_t, 3> groups) const {
    const Words expected =
        run_with(groups, [&](const ir::Dispatch& dispatch) { interpret(*spirv::spirv_to_ir(spirv_, {}), dispatch); });
    return expected != Words(expected.size()) && run(groups) == expected;
  }

  size_t count(std::string_view text) const {
    return std::ranges::count_if(backend().disassemble(binary),
                                 [&](const auto& line) { return line.text.find(text) != std::string::npos; });
  }

  codegen::Binary binary;

 private:
  template <typename Runner>
  static Words run_with(std::array<uint32_t, 3> groups, Runner runner) {
    Words a(1000);
    std::ranges::generate(a, [next = 1U]() mutable { return (next = next * 1664525 + 1013904223) >> 8; });
    Words b(1000);
    const std::array<uint64_t, 2> pushed = {reinterpret_cast<uintptr_t>(b.data()), 37};
    runner(
        {.num_workgroups = groups,
         .buffers = {{0, 0, 0, std::as_writable_bytes(std::span(a))}, {0, 1, 0, std::as_writable_bytes(std::span(b))}},
         .push_constants = std::as_bytes(std::span(pushed))});
    return b;
  }

  shader_source::Spirv spirv_;
};

// tzcnt starts the loop over lanes, and vpblendd merges a gather.
TEST_CASE("an affine access is vector moves with no mask, and stops at the buffer's end") {
  const Kernel kernel("local_size_x = 64", "b[i] = a[i + 1] + a[999 - i];");
  CHECK(kernel.agrees({17, 1, 1}));
  const Kernel dense("local_size_x = 64", "b[i] = a[i + 1];");
  CHECK(dense.count("tzcnt") + dense.count("vpblendd") + dense.count("vmovmskps") + dense.count("vmaskmovps") == 0);
}

TEST_CASE("a uniform loop branches on scalars") {
  const Kernel kernel("local_size_x = 64",
                      "uint sum = i; for (uint k = 0; k < n; ++k) sum = sum * 3 + a[k]; b[i] = sum;");
  CHECK(kernel.agrees({2, 1, 1}));
  CHECK(kernel.count("vtestps") + kernel.count("vblendvps") == 0);
}

TEST_CASE("clamped and wrapped indices are right both where they are dense and where they are not") {
  for (const std::string_view body : {"b[i] = a[clamp(int(i) - 5, 0, int(n) * 3)];", "b[i] = a[(i + 3) % (n * 3)];",
                                      "if ((i & 3) != 1) b[min(i, 2000) + n] = a[max(i, n)];"}) {
    CAPTURE(body);
    const Kernel kernel("local_size_x = 64", body);
    CHECK(kernel.agrees({17, 1, 1}));
    CHECK(kernel.count("vpblendd") == 0);
  }
}

TEST_CASE("a strided store leaves the words of inactive lanes alone") {
  const Kernel kernel("local_size_x = 64", "if (i < 70 || (a[i] & 1) != 0) { b[3 * i] = i; b[3 * i + 1] = n; }");
  CHECK(kernel.agrees({6, 1, 1}));
}

TEST_CASE("a dense device address is touched only by active lanes") {
  const Kernel kernel("local_size_x = 64", "if (i < 1000 && i != n) p.at[i] += a[i];");
  CHECK(kernel.agrees({17, 1, 1}));
}

TEST_CASE("a constant table stays intact beside private arrays that change") {
  const Kernel kernel("local_size_x = 100", R"(
      uint counts[12];
      for (int k = 0; k < 12; ++k) counts[k] = 0;
      for (uint k = 0; k < n; ++k) counts[a[i + k] % 12] += primes[a[k] % 12];
      b[i] = counts[i % 12] + primes[i % 12];)",
                      "const uint primes[12] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};");
  CHECK(kernel.agrees({3, 1, 1}));
}

TEST_CASE("tiles cover an image once, whatever their shape") {
  for (const auto& [width, height] : {std::pair{8, 8}, {16, 4}, {64, 2}, {24, 3}, {4, 12}, {5, 7}}) {
    const Kernel kernel(
        fmt::format("local_size_x = {}, local_size_y = {}", width, height),
        "b[gl_GlobalInvocationID.y * gl_NumWorkGroups.x * gl_WorkGroupSize.x + i] += gl_LocalInvocationIndex + 1;");
    CHECK(kernel.agrees({3, 2, 1}));
  }
}

TEST_CASE("an atomic on one address gives each invocation its own slot") {
  const Kernel kernel("local_size_x = 100", "if (i % 3 != 0) { b[2 + atomicAdd(b[0], 1)] += 1; atomicMax(b[1], i); }");
  Words expected(1000);
  expected[0] = 200;
  expected[1] = 299;
  std::fill_n(expected.begin() + 2, 200, 1);
  CHECK(kernel.run({3, 1, 1}) == expected);
}

// The shader breaks Vulkan's rule that all reach a barrier, as many real ones do.
TEST_CASE("batches that return before a barrier do not run ahead into the next workgroup") {
  const Kernel kernel("local_size_x = 256", R"(
      uint local = gl_LocalInvocationIndex;
      words[local] = i;
      if (local >= 64) return;
      barrier();
      barrier();
      b[i] = words[255 - local];)",
                      "shared uint words[256];");
  Words expected(1000);
  for (uint32_t i = 0; i < 768; ++i) expected[i] = i % 256 < 64 ? i / 256 * 256 + 255 - i % 256 : 0;
  CHECK(kernel.run({3, 1, 1}) == expected);
}

TEST_CASE("the execution width falls as register pressure rises") {
  const auto width = [](int live_vectors) {
    const Kernel kernel("local_size_x = 64", fmt::format(R"(
        uvec4 v[{0}];
        for (int k = 0; k < {0}; ++k) v[k] = uvec4(a[i + k]);
        for (uint r = 0; r < n; ++r) for (int k = 0; k < {0}; ++k) v[k] = v[k].yzwx * uvec4(3, 5, 7, 9) + r;
        for (int k = 0; k < {0}; ++k) b[i] += v[k].x;)",
                                                         live_vectors));
    CHECK(kernel.agrees({1, 1, 1}));
    return random_program::statistic(kernel.binary, "execution_width");
  };
  CHECK(width(1) == 32);
  CHECK(width(4) == 16);
}

}  // namespace
}  // namespace scoria::cpu
