// Runs one wave of assembly, with s[0:1] pointing to `words`, m0 zero, and each lane's number in v0.
#pragma once

#include <array>
#include <numeric>
#include <string>
#include <vector>

#include "backend_amd/emulator/emulator.h"
#include "tests/backend_amd/llvm_mc.h"
#include "tests/outside/memory.h"

namespace scoria::amd {

struct Machine : ExportSink {
  void receive(const Export& /*values*/) override {}
  void allocate(unsigned vertices, unsigned primitives) override { allocated = {vertices, primitives}; }

  std::vector<uint32_t> assemble(const std::string& text) const {
    return llvm_assemble("s_mov_b32 m0, 0\n" + text + "\ns_endpgm", info.wave_size);
  }

  void run(const Program& program) {
    TestMemory memory;
    const uint64_t address = memory.add(words);
    const Environment environment{.memory = &memory, .exports = this, .trace = trace};
    group.begin(program, environment, 1);
    std::copy(sgprs.begin(), sgprs.end(), group.sgprs(0).begin());
    group.sgprs(0)[0] = static_cast<uint32_t>(address);
    group.sgprs(0)[1] = address >> 32;
    std::iota(group.vgpr(0, 0).begin(), group.vgpr(0, 0).end(), 0);
    group.run();
  }
  void run(const std::string& text) { run(Program(assemble(text), info)); }

  std::vector<uint32_t> lanes(unsigned vgpr, unsigned count) {
    const std::span<uint32_t> values = group.vgpr(0, vgpr).first(count);
    return {values.begin(), values.end()};
  }

  ProgramInfo info{.name = "shader", .vgprs = 16, .sgprs = 16, .lds_bytes = 512, .scratch_bytes = 16};
  std::array<uint32_t, 16> sgprs{};
  std::vector<uint32_t> words = std::vector<uint32_t>(512);
  std::function<void(std::string_view)> trace;
  std::array<unsigned, 2> allocated{};
  Workgroup group;
};

}  // namespace scoria::amd
