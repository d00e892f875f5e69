// Runs Xe-LP machine code, strictly: what the hardware would get silently wrong is thrown as a Fault.
//
// A Program is decoded once, when it first runs, and is shared by all workers. Each worker has a ThreadGroup, which it
// uses again and again:
//
//   group.begin(program, environment, thread_count);
//   for each thread: put its payload in group.registers(thread), and set_dispatch_mask() if it is not full;
//   group.run();
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "backend_intel/emulator/environment.h"
#include "backend_intel/emulator/rules.h"

namespace scoria::intel {

// What a driver would put in the hardware's state along with the code's address.
struct ProgramInfo {
  std::string name;           // For messages.
  uint32_t width = 8;         // The channels of a thread: 8, 16 or 32.
  uint32_t shared_bytes = 0;  // For each group.
  bool uses_vectors = true;   // Without, it runs a lane at a time. That is the reference for tests.
};

class Program {
 public:
  // It starts at the first word. Bad code is not an error until a thread comes to it.
  Program(std::span<const uint64_t> code, ProgramInfo info);
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  const ProgramInfo& info() const;

 private:
  friend class ThreadGroup;
  struct Contents;
  std::unique_ptr<Contents> contents_;
};

// Threads that share memory and a barrier. A vertex or pixel thread on its own is a group of one.
class ThreadGroup {
 public:
  ThreadGroup();
  ~ThreadGroup();
  ThreadGroup(const ThreadGroup&) = delete;
  ThreadGroup& operator=(const ThreadGroup&) = delete;

  // Registers and shared memory then hold the same garbage every time, and every channel is enabled. cr0 is 0, which
  // rounds to nearest even and flushes denormals. Both arguments must live until run() returns.
  void begin(const Program& program, const Environment& environment, unsigned thread_count);

  // r0 to r127, as 8 dwords each. Bits 30 to 24 of r0.2 are the barrier's id.
  std::span<uint32_t> registers(unsigned thread);
  // Sets the enabled channels, and sr0.2 and sr0.3.
  void set_dispatch_mask(unsigned thread, uint32_t channels);

  // Runs every thread to its end, each until it must wait at a barrier and then the next. Throws Fault.
  void run();

 private:
  struct Contents;
  std::unique_ptr<Contents> contents_;
};

}  // namespace scoria::intel
