// Sends a message for all the lanes, in as many pieces as it takes.
#pragma once

#include "backend_intel/compiler/select/selection.h"
#include "backend_intel/isa/messages.h"

namespace scoria::intel {

// Parameters, each a dword for every lane.
struct PayloadPart {
  std::vector<Arg> words = {};  // One of no bank is left undefined.
  bool has_qwords = false;      // Each two are the halves of one parameter of 64 bits.
};

struct Request {
  Send send;  // Its lengths may be left out.
  uint8_t lanes = 0;
  Arg surface = {};  // What lower_handles left, if the message has a surface. The descriptor has binding_of() that.
  Arg header = {};   // One register. It takes the place of `first`.
  PayloadPart first = {};
  PayloadPart second = {};
  uint8_t results = 0;            // Dwords for each lane, which are qwords if those of `second` are.
  uint32_t upper_descriptor = 0;  // If it differs for lanes 8 to 15 and 24 to 31.
  bool is_uniform = false;        // One lane sends it for all, and the results are scalars.
  bool has_effect = false;
  bool skips_helpers = false;
  bool is_guarded = false;  // Only the lanes in f0 send it.
};

inline uint8_t binding_of(Arg surface) { return surface.is_immediate() ? surface.number : binding::bindless; }

Selection::Vector send(Selection& s, const Request& request);

// One instruction, whose registers are ready. `surface` is a scalar, if there is one.
Inst& emit_send(Selection& s, Send message, Arg result, Arg first, Arg second = {}, Arg surface = {});

struct AtomicData {
  AtomicOperation operation = AtomicOperation::add;
  PayloadPart data;
};

// `value_index` is the operand that has the atomic's value.
AtomicData atomic_data(const Selection& s, const Instr& instr, size_t value_index);

}  // namespace scoria::intel
