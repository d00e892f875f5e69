// Starts loads early, so that other work hides their latency and one wait serves several. Each passes only a few
// instructions, which bounds both the time that this takes and the registers that loads in flight hold.
#include <algorithm>

#include "backend_amd/compiler/machine/passes.h"

namespace scoria::amd {
namespace {

// The load and what it takes along.
constexpr size_t most_moved = 12;

enum class Queue : uint8_t { none, scalar, parameter, shared, vector };

Queue queue_of(const Inst& inst) {
  if (inst.opcode == Opcode::lds_param_load) return Queue::parameter;
  if (!inst.has(trait::loads)) return Queue::none;
  const Format format = info(inst.opcode).format;
  return format == Format::smem ? Queue::scalar : format == Format::ds ? Queue::shared : Queue::vector;
}

// How many instructions a load may pass.
size_t reach_of(Queue queue) { return queue == Queue::vector ? 32 : queue == Queue::scalar ? 24 : 8; }

bool is_fence(const Inst& inst) {
  const Format format = info(inst.opcode).format;
  return !inst.is_real() || format == Format::sopp || format == Format::sopk || inst.writes_exec() || inst.dst == m0 ||
         inst.opcode == Opcode::buffer_gl0_inv;
}

bool may_come_along(const Inst& inst) {
  if (inst.has(trait::reads_scc | trait::writes_scc | trait::reads_vcc) || !inst.carry.is_none()) return false;
  const Queue queue = queue_of(inst);
  return queue == Queue::scalar || queue == Queue::parameter || info(inst.opcode).is_salu() ||
         info(inst.opcode).is_valu();
}

class Mover {
 public:
  explicit Mover(std::vector<Inst>& insts) : insts_(insts) {}

  void hoist(size_t load) {
    const Queue queue = queue_of(insts_[load]);
    const bool passes_stores = insts_[load].freedom == Inst::Freedom::past_stores;
    moved_.clear();
    reads_.clear();
    writes_.clear();
    take(load);
    size_t top = load;
    for (size_t passed = 0; top > 0 && passed < reach_of(queue); --top) {
      const Inst& above = insts_[top - 1];
      if (is_fence(above) || queue_of(above) == queue || (above.writes_memory() && !passes_stores)) break;
      if (!must_precede(above)) {
        ++passed;
      } else if (moved_.size() < most_moved && may_come_along(above)) {
        take(top - 1);
      } else {
        break;
      }
    }
    for (auto from = moved_.rbegin(); from != moved_.rend(); ++from, ++top) {
      const Inst inst = insts_[*from];
      std::copy_backward(&insts_[top], &insts_[*from], &insts_[*from] + 1);
      insts_[top] = inst;
    }
  }

 private:
  void take(size_t index) {
    moved_.push_back(index);
    for_each_read(insts_[index], [&](Operand operand) { reads_.push_back(VirtualRun::of(operand)); });
    for_each_write(insts_[index], [&](Operand operand) { writes_.push_back(VirtualRun::of(operand)); });
  }

  bool must_precede(const Inst& inst) const {
    bool found = false;
    const auto look_in = [&](const std::vector<VirtualRun>& runs, Operand operand) {
      for (const VirtualRun run : runs) found |= run.overlaps(VirtualRun::of(operand));
    };
    for_each_read(inst, [&](Operand operand) { look_in(writes_, operand); });
    for_each_write(inst, [&](Operand operand) {
      look_in(reads_, operand);
      look_in(writes_, operand);
    });
    return found;
  }

  std::vector<Inst>& insts_;
  std::vector<size_t> moved_;  // Last first.
  std::vector<VirtualRun> reads_;
  std::vector<VirtualRun> writes_;
};

}  // namespace

void schedule_loads(MachineProgram& program) {
  Mover mover(program.insts);
  for (size_t i = 0; i < program.insts.size(); ++i) {
    if (program.insts[i].freedom != Inst::Freedom::none) mover.hoist(i);
  }
}

}  // namespace scoria::amd
