// The rules that the emulator enforces. The hardware checks none of the waits and hazards: it computes with stale
// values. They hold along the path that a wave takes, whatever exec is. The sources are AMD's RDNA3 ISA guide, and the
// hazards that LLVM and ACO work around on gfx1100.
#pragma once

#include <cstdint>

#include "codegen/rule_fault.h"

namespace scoria::amd {

enum class Rule : uint8_t {
  // The bits are no instruction of isa/table/, or the wave has left the code.
  unknown_encoding,
  // An SGPR or VGPR is beyond the declared count.
  register_count,
  // An access is outside every allocation or the declared scratch, or an atomic is misaligned. What the hardware
  // catches
  // is no fault, but reads as zero and is not written: the end of a buffer descriptor, and the end of the LDS
  // allocation, which is the declared size rounded up to 1024 bytes. The bytes that this rounding adds are a fault.
  address,
  // The texture unit or the export sink is missing, or refused.
  environment,

  // A register is read or written while a load into it may be outstanding. A wait for "at most n" covers an operation
  // if at least n later ones of its own kind were issued:
  //   vmcnt    buffer, global, scratch and image loads, and atomics that return. Stores are counted elsewhere.
  //   lgkmcnt  ds_*, stores too. Scalar loads return in any order, so only lgkmcnt(0) covers them.
  //   expcnt   lds_param_load. An interpolation's own wait_exp counts as a wait.
  //   A flat_* instruction counts as both a global and a ds_* one.
  // A load may overwrite an outstanding one of its own kind without a wait, unless they are scalar or flat, or only one
  // of them has a sampler.
  missing_wait,
  // A VGPR is written while an export of it may be outstanding. expcnt counts exports, in order among positions and
  // among the others.
  export_source,

  // Below, "drained" means that s_waitcnt_depctr va_vdst(0), or any vector memory, ds_* or export instruction, came in
  // between. VALU includes interpolation, and a dual-issue pair counts once.

  // A VALU reads the result of a transcendental with at most 5 VALUs and at most 1 other transcendental between them,
  // undrained.
  transcendental_use,
  // v_permlane* follows v_cmpx with no other VALU between them. v_nop does not count.
  permlane_after_cmpx,
  // lds_param_load writes a VGPR that an undrained VALU read or wrote n < 15 VALUs ago, and its wait_vdst is above n.
  // If a transcendental is among that VALU and the later ones, wait_vdst must be 0.
  parameter_load_after_valu,
  // lds_param_load writes a VGPR that a vector memory or ds_* instruction used, with no VALU, export,
  // `s_waitcnt 0` or s_waitcnt_depctr vm_vsrc(0) between them.
  parameter_load_after_memory,
  // Wave64: a VALU reads two VGPRs, which VALUs wrote before and after an SALU wrote exec, with at most 2 VALUs between
  // those two and at most 4 after the second, undrained.
  partial_forwarding,
  // Wave64: a VALU reads an SGPR as a lane mask (v_cndmask, carry in, v_div_fmas), an SALU then writes it, and an SALU
  // or VALU reads it, with no s_waitcnt_depctr sa_sdst(0) after the write. A VALU that reads any other SGPR or a
  // literal before the write also prevents it.
  mask_write,
};

using Fault = codegen::RuleFault<Rule>;

}  // namespace scoria::amd
