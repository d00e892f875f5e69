// What a wave's past instructions mean for its next ones: the state behind the waits and hazards of rules.h.
// It follows from the path through the code alone, and never from a value in a register.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <vector>

#include "backend_amd/emulator/flow.h"
#include "backend_amd/isa/registers.h"

namespace scoria::amd::emulator {

// An instruction that is being checked.
struct Issue {
  const Flow& flow;
  const Located& at;
  const Instruction& in;
  const OpcodeInfo& op;
  RegisterList reads;
  RegisterList writes;
};

// The memory operations and exports that no wait has covered yet.
class Waits {
 public:
  void issue(const Issue& now);
  auto operator<=>(const Waits&) const = default;

  // The operations of one queue finish in order, except for those of `scalar`. A flat one joins the first two.
  enum class Queue : uint8_t { vector_memory, lds, scalar, parameter, position_export, other_export };

 private:
  struct Outstanding {
    RegisterRange registers;
    Queue queue;
    uint8_t later;  // How many have joined its queue since.
    const Located* origin;
    auto operator<=>(const Outstanding&) const = default;
  };

  void wait(WaitCounts counts);
  static void check(const Issue& now, const Outstanding& earlier);
  void join(const Issue& now, Queue queue);

  std::vector<Outstanding> outstanding_;
};

class Hazards {
 public:
  void issue(const Issue& now);
  auto operator<=>(const Hazards&) const = default;

 private:
  struct Valu {
    const Located* at;
    bool precedes_exec_write;  // By an SALU, before the next VALU.
    auto operator<=>(const Valu&) const = default;
  };
  using ScalarSet = std::array<uint64_t, 2>;

  void check_forwarding(const Issue& now) const;
  void check_parameter_load(const Issue& now) const;
  void track_masks(const Issue& now);
  void track_valus(const Issue& now);
  void track_memory_operands(const Issue& now);

  std::vector<Valu> recent_;                    // The undrained VALUs that can still matter, latest first.
  std::vector<RegisterRange> memory_operands_;  // VGPRs that a memory instruction may still be reading; sorted.
  ScalarSet read_as_mask_{};
  ScalarSet overwritten_masks_{};
  bool follows_cmpx_ = false;
};

struct History {
  // Throws a Fault at the first instruction that breaks a rule.
  void pass_through(const Flow& flow, const Block& block);
  auto operator<=>(const History&) const = default;

  Waits waits;
  Hazards hazards;
};

}  // namespace scoria::amd::emulator
