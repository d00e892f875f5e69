// The software scoreboard, as emulator/rules.h has it, a whole register at a time.
//
// A jump lets in-order instructions finish, so distances are counted along the list. Tokens follow the thread's path:
// they merge at labels, and a loop's end waits for whatever was not yet pending at its start.
#include <bit>
#include <memory>
#include <optional>

#include "backend_intel/compiler/machine/passes.h"

namespace scoria::intel {
namespace {

constexpr uint32_t pipeline_depth = 10;
constexpr uint32_t longest_distance = 7;

// A bit for each token.
struct Waits {
  uint32_t destination = 0;
  uint32_t source = 0;
};

// The registers that each token's instruction may still write and read.
struct Tokens {
  uint32_t pending = 0;
  std::array<RegisterSet, token_count> writes;
  std::array<RegisterSet, token_count> reads;

  template <typename Visit>
  void for_each_pending(Visit&& visit) const {
    for (uint32_t rest = pending; rest != 0; rest &= rest - 1) visit(std::countr_zero(rest));
  }

  void merge(const Tokens& other) {
    pending |= other.pending;
    other.for_each_pending([&](int token) {
      writes[token] |= other.writes[token];
      reads[token] |= other.reads[token];
    });
  }

  // What must finish before `no_writes` are free of pending writes, and `no_reads` of pending reads.
  template <typename NoWrites, typename NoReads>
  Waits waits_for(NoWrites&& no_writes, NoReads&& no_reads) const {
    Waits waits;
    for_each_pending([&](int token) {
      if ((writes[token] & no_writes(token)).any()) {
        waits.destination |= 1U << token;
      } else if ((reads[token] & no_reads(token)).any()) {
        waits.source |= 1U << token;
      }
    });
    return waits;
  }

  void finish(Waits waits) {
    for_each_pending([&](int token) {
      if ((waits.destination >> token & 1) != 0) writes[token].reset();
      if (((waits.destination | waits.source) >> token & 1) != 0) reads[token].reset();
      if (writes[token].none() && reads[token].none()) pending &= ~(1U << token);
    });
  }
};

bool goes_back(const Instruction& instruction) {
  return instruction.opcode == Opcode::while_ || instruction.branch_control;
}

bool uses_a0(const Instruction& instruction) {
  return instruction.send.extended_in_a0 || instruction.sources[0].indirect;
}

class Marker {
 public:
  Marker(size_t size, uint32_t label_count) : at_label_(label_count), is_head_(label_count) {
    code_.reserve(size + size / 8 + 4);
  }

  std::vector<Placed> run(const std::vector<Placed>& code) {
    for (const Placed& placed : code) {
      if (goes_back(placed.instruction)) is_head_[head_of(placed)] = true;
    }
    for (const Placed& placed : code) {
      if (placed.kind == InstKind::real) {
        mark(placed);
      } else {
        follow(placed);
      }
    }
    return std::move(code_);
  }

 private:
  struct InOrder {
    RegisterSet reads;
    RegisterSet writes;
    uint8_t architecture = arf::null;  // The register of that file that it writes.
  };

  static Label head_of(const Placed& back) { return back.instruction.branch_control ? back.uip : back.label; }

  void follow(const Placed& flow) {
    std::unique_ptr<Tokens>& there = at_label_[flow.label];
    if (flow.kind == InstKind::label) {
      if (there) tokens_.merge(*there);
      there = is_head_[flow.label] ? std::make_unique<Tokens>(tokens_) : nullptr;
      code_.push_back(flow);
      return;
    }
    if (!there) there = std::make_unique<Tokens>();
    there->merge(tokens_);
    if (flow.kind == InstKind::thread_jump) tokens_ = {};
  }

  uint8_t distance_for(const Placed& placed, bool is_out_of_order) {
    for (uint32_t distance = 1; distance <= unfinished_; ++distance) {
      const InOrder& earlier = recent_[(issued_ - distance) % recent_.size()];
      const bool depends = (placed.reads & earlier.writes).any() ||
                           (is_out_of_order && (placed.writes & (earlier.writes | earlier.reads)).any()) ||
                           earlier.architecture == arf::cr0 ||
                           (earlier.architecture == arf::a0 && uses_a0(placed.instruction));
      if (!depends) continue;
      unfinished_ = std::min(distance, longest_distance) - 1;
      return unfinished_ + 1;
    }
    return 0;
  }

  Waits waits_for(const Placed& placed) const {
    if (!goes_back(placed.instruction)) {
      const RegisterSet touched = placed.reads | placed.writes;
      return tokens_.waits_for([&](int) { return touched; }, [&](int) { return placed.writes; });
    }
    const Tokens& head = *at_label_[head_of(placed)];
    return tokens_.waits_for([&](int token) { return ~head.writes[token]; },
                             [&](int token) { return ~head.reads[token]; });
  }

  // Moves one of the waits to an in-order instruction's mark, if that has room.
  static void absorb(Instruction& instruction, Waits& waits) {
    Swsb& mark = instruction.swsb;
    if (mark.use != TokenUse::none || info(instruction.opcode).is_out_of_order()) return;
    const bool takes_source = waits.source != 0 && mark.distance == 0;
    uint32_t& tokens = takes_source ? waits.source : waits.destination;
    if (tokens == 0) return;
    mark.use = takes_source ? TokenUse::source : TokenUse::destination;
    mark.token = std::countr_zero(tokens);
    tokens &= tokens - 1;
  }

  void add_sync(const Placed& before, Waits waits) {
    const uint32_t all = waits.destination | waits.source;
    if (all == 0) return;
    Instruction sync = {.opcode = Opcode::sync_nop};
    if (std::has_single_bit(all)) {
      absorb(sync, waits);
    } else {
      sync.opcode = waits.destination != 0 ? Opcode::sync_allwr : Opcode::sync_allrd;
      sync.sources[0] = {.file = File::immediate, .immediate = waits.destination != 0 ? waits.destination : all};
      if (waits.destination != 0) add_sync(before, {.source = waits.source});
    }
    code_.push_back({.instruction = sync, .location = before.location});
  }

  // Setting a token waits for its last holder. So it is one that must be waited for anyway, or else a free one.
  uint8_t choose_token(Waits& waits) {
    uint8_t token = std::countr_zero(waits.destination);
    if (waits.destination == 0) {
      const auto free = std::rotr(static_cast<uint16_t>(~tokens_.pending), next_token_);
      token = (next_token_ + std::countr_zero(free)) % token_count;
      next_token_ = (token + 1) % token_count;
    }
    waits.destination &= ~(1U << token);
    waits.source &= ~(1U << token);
    return token;
  }

  void mark(Placed placed) {
    Instruction& instruction = placed.instruction;
    const OpcodeInfo& opcode = info(instruction.opcode);
    Waits waits = waits_for(placed);
    tokens_.finish(waits);
    instruction.swsb.distance = distance_for(placed, opcode.is_out_of_order());
    if (opcode.is_out_of_order() && !instruction.send.end_of_thread) {
      const uint8_t token = instruction.swsb.token = choose_token(waits);
      instruction.swsb.use = TokenUse::set;
      tokens_.pending |= 1U << token;
      tokens_.writes[token] = placed.writes;
      tokens_.reads[token] = placed.reads;
    }
    absorb(instruction, waits);
    // The label before a `while` must stay on it.
    const std::optional label = instruction.opcode == Opcode::while_ ? std::optional(code_.back()) : std::nullopt;
    if (label) code_.pop_back();
    if (!code_.empty() && info(code_.back().instruction.opcode).is_alu()) absorb(code_.back().instruction, waits);
    add_sync(placed, waits);
    if (label) code_.push_back(*label);
    code_.push_back(placed);
    if (opcode.is_out_of_order() || opcode.format == Format::sync) return;
    const Operand& written = instruction.destination;
    recent_[issued_++ % recent_.size()] = {placed.reads, placed.writes,
                                           written.file == File::architecture ? written.number : arf::null};
    unfinished_ = std::min(unfinished_ + 1, pipeline_depth);
  }

  std::vector<Placed> code_;
  Tokens tokens_;
  std::vector<std::unique_ptr<Tokens>> at_label_;
  std::vector<bool> is_head_;
  uint8_t next_token_ = 0;
  std::array<InOrder, 16> recent_;  // A ring.
  uint32_t issued_ = 0;
  uint32_t unfinished_ = 0;  // How many of the latest in-order instructions may still be running.
};

}  // namespace

std::vector<Placed> mark_dependencies(const std::vector<Placed>& code, uint32_t label_count) {
  return Marker(code.size(), label_count).run(code);
}

}  // namespace scoria::intel
