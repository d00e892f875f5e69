// Runs gfx1100 machine code, strictly: what the hardware would get silently wrong is thrown as a Fault.
//
// A Program is decoded once and shared by all threads. Each thread has a Workgroup, which it uses again and again:
//
//   group.begin(program, environment, wave_count);
//   for each wave: fill group.sgprs(wave) and group.vgpr(wave, n) as the hardware would, and set_exec();
//   group.run();
//
// The caller holds a DefaultFloatState, and has checked that the processor has AVX2, FMA, F16C, BMI1 and BMI2.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "backend_amd/emulator/environment.h"
#include "backend_amd/emulator/rules.h"
#include "backend_amd/isa/instruction.h"

namespace scoria::amd {

// What a driver would put in the hardware's registers along with the code's address.
struct ProgramInfo {
  std::string name;    // For messages.
  uint32_t entry = 0;  // In bytes.
  uint32_t wave_size = 32;
  uint32_t vgprs = 0;
  uint32_t sgprs = 0;          // vcc, m0 and exec are not among them.
  uint32_t lds_bytes = 0;      // For each workgroup. A pixel shader's parameters count.
  uint32_t scratch_bytes = 0;  // For each lane.
  // The float mode is fixed: rounding to nearest even, DX10_CLAMP on and IEEE off. `omod` acts only on flushed types.
  bool flush_f32_denormals = false;
  bool flush_f16_f64_denormals = false;
};

class Program {
 public:
  // Decodes what the entry can reach. The code may also hold data, which it addresses through s_getpc_b64.
  // Bad code is not an error until a wave comes to it.
  Program(std::span<const uint32_t> code, ProgramInfo info);
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  const ProgramInfo& info() const;

  // Throws the Fault that some wave would meet if every branch could go either way. It runs nothing, so it knows of no
  // address. A program with very many histories (checks/paths.h) is checked only until they fill the automaton.
  void check_every_path() const;

 private:
  friend class Workgroup;
  struct Contents;
  std::unique_ptr<Contents> contents_;
};

// Where lds_param_load finds an attribute of a primitive, in dwords from the byte offset in m0[15:0]: the x, y, z and w
// of P0, then of P10 (P1 - P0), then of P20. Bit 15 + n of m0 is set if quad n, from 1 up, starts another primitive.
constexpr unsigned parameter_dword(unsigned attribute, unsigned primitive, unsigned primitive_count) {
  return (attribute * primitive_count + primitive) * 12;
}

// Waves that share LDS and barriers. A vertex or pixel wave on its own is a workgroup of one.
class Workgroup {
 public:
  Workgroup();
  ~Workgroup();
  Workgroup(const Workgroup&) = delete;
  Workgroup& operator=(const Workgroup&) = delete;

  // Registers, LDS and scratch then hold the same garbage every time, and every lane is active.
  // Both arguments must live until run() returns.
  void begin(const Program& program, const Environment& environment, unsigned wave_count);

  std::span<uint32_t> sgprs(unsigned wave);
  // A value for each lane, aligned to 32 bytes. Registers beyond the declared count exist, though no code may use them.
  std::span<uint32_t> vgpr(unsigned wave, unsigned index);
  void set_exec(unsigned wave, uint64_t lanes);
  std::span<uint32_t> lds();

  // Runs every wave to its end, each until it meets a barrier and then the next. Throws Fault.
  void run();

 private:
  struct Contents;
  std::unique_ptr<Contents> contents_;
};

}  // namespace scoria::amd
