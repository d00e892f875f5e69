// Runs Intel's own compiler's code: the kernels of kernels.cl.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "backend_intel/emulator/emulator.h"
#include "backend_intel/isa/encoding.h"
#include "tests/backend_intel/iga.h"
#include "tests/outside/memory.h"
#include "tests/outside/opencl_host.h"
#include "tests/outside/tool_folder.h"

namespace scoria::intel {
namespace {

using namespace opencl;

struct Kernel {
  std::string name;
  unsigned width = 0;
  bool has_barriers = false;
};

std::vector<Kernel> list_kernels() {
  std::vector<Kernel> kernels;
  std::istringstream lines(read_file(KERNELS));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("KERNEL(")) {
      const size_t comma = line.find(',');
      kernels.push_back({line.substr(7, comma - 7), static_cast<unsigned>(std::stoi(line.substr(comma + 1)))});
    } else if (line.ends_with("BARRIER;")) {
      kernels.back().has_barriers = true;
    }
  }
  return kernels;
}

// Without the zeros that pad it.
std::vector<uint64_t> kernel_code(std::string_view file, const std::string& name) {
  std::vector<uint64_t> code = to_words(elf_section(file, ".text." + name));
  size_t end = 0;
  while (const auto instruction = decode(std::span(code).subspan(end))) end += instruction->bytes() / 8;
  CHECK(std::ranges::all_of(std::span(code).subspan(end), [](uint64_t word) { return word == 0; }));
  code.resize(end);
  return code;
}

// ocloc gives each argument the binding of its own index.
struct Arguments : Surfaces {
  std::array<Allocation, 3> buffers;

  Allocation buffer(uint8_t binding, uint32_t /*extended_descriptor*/) const override { return buffers.at(binding); }
};

// As .ze_info has it for all of these kernels. After r0 come the local ids' x, y and z, as words. Then comes what is
// common to the threads: a register with the global offset and the group's size, and one with the buffers' addresses.
void write_payload(std::span<uint32_t> registers, unsigned width, unsigned group, unsigned thread,
                   const Arguments& arguments) {
  const unsigned common = width == 32 ? 7 : 4;
  std::fill_n(registers.begin(), 8 * (common + 2), 0);
  registers[1] = group;
  registers[2] = (group + 1) << 24;
  for (unsigned lane = 0; lane < width; ++lane) registers[8 + lane / 2] |= (thread * width + lane) << lane % 2 * 16;
  std::ranges::copy(std::array<uint32_t, 3>{group_size, 1, 1}, &registers[8 * common + 3]);
  for (unsigned i = 0; i < 3; ++i) std::memcpy(&registers[8 * (common + 1) + 2 * i], &arguments.buffers[i].address, 8);
}

Answers run_on_emulator(std::span<const uint64_t> code, const Kernel& kernel, const std::vector<Item>& items,
                        bool uses_vectors) {
  const Program program(
      code, {.name = kernel.name, .width = kernel.width, .shared_bytes = 4096, .uses_vectors = uses_vectors});
  Answers answers;
  TestMemory memory;
  Arguments arguments;
  arguments.buffers = {memory.find(memory.add(answers.results)), memory.find(memory.add(items)),
                       memory.find(memory.add(answers.totals))};
  const Environment environment{.memory = &memory, .surfaces = &arguments};
  const unsigned threads = group_size / kernel.width;
  ThreadGroup thread_group;
  for (unsigned group = 0; group < item_count / group_size; ++group) {
    thread_group.begin(program, environment, threads);
    for (unsigned thread = 0; thread < threads; ++thread)
      write_payload(thread_group.registers(thread), kernel.width, group, thread, arguments);
    thread_group.run();
  }
  return answers;
}

}  // namespace

// They are one case, since most of the time goes to starting the compilers.
TEST_CASE("ocloc's kernels give the host's answers, and pass through the decoder, the encoder and iga64 unchanged") {
  const ToolFolder folder;
  folder.write("k.cl", read_file(KERNELS));
  const std::string options = fmt::format("-cl-std=CL2.0 -DSIZE={} -DCOUNT={}", group_size, item_count);
  folder.run(fmt::format(
      "ocloc compile -q -file k.cl -device tgllp --format zebin -options '{}' -output gpu -output_no_suffix >&2",
      options));
  folder.run(fmt::format(
      "clang-19 {} -DHOST -O1 -march=haswell -fPIC -fvisibility=default -c k.cl && ld.lld-19 -shared k.o -o host.so",
      options));
  const std::string file = read_file(folder.path("gpu"));
  const std::vector<Item> items = make_items();
  const std::vector<Kernel> kernels = list_kernels();
  REQUIRE(kernels.size() >= 25);

  std::vector<uint64_t> encoded;
  for (const Kernel& kernel : kernels) {
    CAPTURE(kernel.name);
    const std::vector<uint64_t> code = kernel_code(file, kernel.name);
    const Answers host = run_on_host(folder.path("host.so"), kernel.name.c_str(), items, kernel.has_barriers);
    for (const bool uses_vectors : {true, false})
      CHECK_NOTHROW(compare(run_on_emulator(code, kernel, items, uses_vectors), host));

    const size_t start = encoded.size();
    while (const auto instruction = decode(std::span(code).subspan(encoded.size() - start)))
      encode(*instruction, encoded);
    CHECK(std::ranges::equal(code, std::span(encoded).subspan(start)));
  }
  // ocloc mixes signed and unsigned types in ways that -Wtypes does not like.
  check_with_iga(encoded, "-Wregions");
}

}  // namespace scoria::intel
