// Runs a few lines of assembly.
#pragma once

#include <array>
#include <cstring>
#include <string>
#include <vector>

#include "backend_intel/emulator/emulator.h"
#include "backend_intel/isa/messages.h"
#include "tests/backend_intel/iga.h"
#include "tests/outside/memory.h"

namespace scoria::intel {

// A thread starts with its lanes' numbers in r1, their offsets as dwords in r2, and the 64-bit addresses of the first
// dwords of `data` in r3 and r4. r0 is 0, but for the thread's number in r0.1. Binding 0 is the first half of `data`,
// and bindless surface N is its dwords from N on.
class Machine : private Surfaces {
 public:
  using Row = std::array<uint32_t, 8>;

  std::vector<uint32_t> data = std::vector<uint32_t>(32);
  Environment environment{.memory = &memory_, .surfaces = this};
  uint32_t dispatch_mask = 0xff;
  unsigned threads = 1;

  Machine() { environment.general_state_base = memory_.add(data); }

  // It adds the end of the thread.
  void run(const std::string& text) {
    run(iga_assemble(text + "\n(W) send.ts (8|M0) null r127 null 0 0x02000010 {EOT}", "-Wnone"));
  }

  void run(std::span<const uint64_t> code) {
    const Program program(code, {.name = "test", .shared_bytes = 64});
    group_.begin(program, environment, threads);
    for (unsigned thread = 0; thread < threads; ++thread) {
      const std::span<uint32_t> registers = group_.registers(thread);
      for (unsigned lane = 0; lane < 8; ++lane) {
        const uint64_t address = reinterpret_cast<uintptr_t>(&data[lane]);
        registers[lane] = lane == 1 ? thread : 0;
        registers[8 + lane] = lane;
        registers[16 + lane] = 4 * lane;
        std::memcpy(&registers[24 + 2 * lane], &address, sizeof address);
      }
      group_.set_dispatch_mask(thread, dispatch_mask);
    }
    group_.run();
  }

  // A register of the first thread.
  Row row(unsigned number) {
    Row values;
    std::memcpy(values.data(), &group_.registers(0)[8 * number], sizeof values);
    return values;
  }

 private:
  Allocation buffer(uint8_t binding, uint32_t extended_descriptor) const override {
    const uint32_t first = extended_descriptor >> 12;
    if (binding == binding::bindless) return {reinterpret_cast<uintptr_t>(&data.at(first)), 4 * (data.size() - first)};
    if (binding != 0) fail(ErrorKind::invalid_input, "binding {} is empty", binding);
    return {reinterpret_cast<uintptr_t>(data.data()), 64};
  }

  TestMemory memory_;
  ThreadGroup group_;
};

}  // namespace scoria::intel
