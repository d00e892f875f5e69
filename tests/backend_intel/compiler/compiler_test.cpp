// The Intel compiler's code: that it gives the interpreter's bits, and that Intel's assembler reads it as we do.
// tests/pipeline runs more random programs, and tests/icd runs the graphics stages.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cstdio>
#include <map>
#include <ostream>

#include "backend_intel/backend.h"
#include "backend_intel/compiler/compile.h"
#include "backend_intel/isa/printer.h"
#include "ir/text/print.h"
#include "tests/backend_intel/iga.h"
#include "tests/gpu_compiler/checks.h"
#include "tests/ir/pass_check.h"
#include "tests/random_program/execute.h"
#include "tests/random_program/settings.h"

namespace scoria::intel {
namespace {

using random_program::statistic;

std::vector<uint64_t> words_of(const codegen::Binary& binary) {
  return to_words(std::string_view(reinterpret_cast<const char*>(binary.code.data()), binary.code.size()));
}

// Branches are relative, so all the code goes through iga64 as one.
void check_all_with_iga(std::span<const codegen::Binary> binaries) {
  REQUIRE_FALSE(binaries.empty());
  std::vector<uint64_t> code;
  for (const codegen::Binary& binary : binaries) {
    const std::vector<uint64_t> words = words_of(binary);
    code.insert(code.end(), words.begin(), words.end());
  }
  check_with_iga(code);
}

// Each runs at the width of its subgroups. One seed alone also prints its IR and its code.
std::vector<codegen::Binary> check_random_programs(uint64_t first_seed, CompileOptions options) {
  const random_program::Settings settings(random_program::options_for(backend().info()), first_seed, 60);
  std::vector<codegen::Binary> binaries;
  for (uint64_t seed = settings.first; seed <= settings.last; ++seed) {
    CAPTURE(seed);
    random_program::Options kind = settings.options;
    kind.least_subgroup_size = kind.most_subgroup_size = 8 << seed % 3;
    const auto compile_at_width = [&](ir::Shader& shader, ir::PassRunner& passes) {
      options.width = shader.info.subgroup_size;
      codegen::Binary binary = compile(shader, passes, options);
      CHECK(statistic(binary, "execution_width") == options.width);
      if (settings.first == settings.last)
        fmt::print(stderr, "{}\n{}\n", print_shader(shader), disassemble(words_of(binary)));
      return binary;
    };
    CHECK_NOTHROW(binaries.push_back(
        gpu_compiler::check_program(backend(), random_program::generate(seed, kind), compile_at_width)));
  }
  return binaries;
}

TEST_CASE("random programs give the interpreter's bits at each width, and iga64 agrees on their code") {
  check_all_with_iga(check_random_programs(1000, {}));
}

TEST_CASE("random programs give the interpreter's bits with few registers, and iga64 agrees on their code") {
  const auto binaries = check_random_programs(2000, {.lane_registers = 12, .scalar_registers = 4});
  std::map<uint64_t, uint64_t> spills;  // By width.
  for (const codegen::Binary& binary : binaries)
    spills[statistic(binary, "execution_width")] += statistic(binary, "spills");
  CHECK((spills[8] > 0 && spills[16] > 0 && spills[32] > 0));
  check_all_with_iga(binaries);
}

TEST_CASE("iga64 agrees on the code of the front end's examples") {
  check_all_with_iga(gpu_compiler::compile_examples(backend()));
}

// INTEL_CACHE names another cache to check, such as one of a corpus.
TEST_CASE("iga64 agrees on the code in a pipeline cache") {
  check_all_with_iga(gpu_compiler::read_binaries(backend(), "INTEL_CACHE", BENCH_CACHE));
}

TEST_CASE("every image operation compiles at both widths, with a loop if its descriptor varies") {
  std::vector<codegen::Binary> binaries;
  uint32_t number = 0;
  for (const ir::ImageOperation operation : gpu_compiler::image_operations()) {
    CAPTURE(operation.immediate());
    ++number;
    for (const uint32_t width : {8, 16}) {
      const bool varies = (number + width) % 3 == 0;
      const auto shader = gpu_compiler::image_shader(backend(), operation, varies);
      binaries.push_back(gpu_compiler::compile_lowered(backend(), *shader, width));
      CHECK(statistic(binaries.back(), "execution_width") == width);
      CHECK((disassemble(words_of(binaries.back())).find("while") != std::string::npos) == varies);
    }
  }
  check_all_with_iga(binaries);
}

// It keeps so many values alive in each lane.
random_program::Program program_with_pressure(unsigned values) {
  std::string text = R"(shader workgroup_size=64,1,1 subgroup_size=32
      %lane = system_value local_invocation_id
      %base:64 = buffer_ptr 0
      %p:64 = ptr_element buffer %base, %lane stride=4
  )";
  for (unsigned i = 0; i < values; ++i) text += fmt::format("%old{0} = atomic buffer add %p, {0}\n", i);
  for (unsigned i = 0; i < values; ++i) text += fmt::format("%new{0} = atomic buffer add %p, %old{0}\n", i);
  return gpu_compiler::program_of(text);
}

TEST_CASE("a compute shader gets the widest width that does not spill") {
  const auto compile_freely = [](ir::Shader& shader, ir::PassRunner& passes) { return compile(shader, passes); };
  for (const auto& [values, width] : std::map<unsigned, uint64_t>{{4, 32}, {40, 16}, {80, 8}, {140, 8}}) {
    CAPTURE(values);
    const codegen::Binary binary =
        gpu_compiler::check_program(backend(), program_with_pressure(values), compile_freely);
    CHECK(statistic(binary, "execution_width") == width);
    CHECK((statistic(binary, "spills") > 0) == (values > 128));
  }
}

TEST_CASE("a compute shader that requires narrower subgroups gets that width") {
  for (const uint32_t width : {8, 16}) {
    const random_program::Program program = program_with_pressure(4);
    program.shader->info.subgroup_size = width;
    const auto compile_freely = [](ir::Shader& shader, ir::PassRunner& passes) { return compile(shader, passes); };
    CHECK(statistic(gpu_compiler::check_program(backend(), program, compile_freely), "execution_width") == width);
  }
}

TEST_CASE("a pixel shader with more inputs than the hardware sets up is refused") {
  std::string text = "shader stage=fragment\n%sum0 = system_value primitive_id\n";
  for (unsigned i = 0; i < 32; ++i) {
    text += fmt::format("%in{0} = load_input slot={0}; %sum{1} = iadd %sum{0}, %in{0}\n", i, i + 1);
  }
  CHECK_THROWS_WITH(gpu_compiler::compile_lowered(backend(), *ir::parse_valid(text + "store_output %sum32"), 16),
                    doctest::Contains("reads 33 locations"));
}

TEST_CASE("a subgroup size that the hardware lacks is refused") {
  ir::PassRunner nobody;
  CHECK_THROWS_WITH(compile(*ir::parse_valid("shader subgroup_size=64"), nobody),
                    "the Intel device has subgroups of 8, 16 or 32, not 64");
}

}  // namespace
}  // namespace scoria::intel
