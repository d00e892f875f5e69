// Waits for each outstanding operation as late as possible, and for no more of them than it must.
//
// One forward sweep is enough, since whatever a loop starts is finished before its back edge.
#include <algorithm>

#include "backend_amd/compiler/machine/passes.h"
#include "backend_amd/isa/registers.h"

namespace scoria::amd {
namespace {

// Operations of one kind finish in order, except scalar loads.
enum class Event : uint8_t {
  vector_load,
  shared,
  scalar_load,
  parameter,
  position_export,
  other_export,
  transcendental
};

// A transcendental's result is safe after this many other vector instructions, or two more transcendentals.
constexpr uint32_t transcendental_latency = 6;

struct Pending {
  Event event = Event::vector_load;
  RegisterRange registers;
  uint32_t started_at = 0;
  uint32_t later = 0;  // Operations of its kind that are sure to have started since.
  uint32_t later_valus = 0;

  bool is_export() const { return event == Event::position_export || event == Event::other_export; }
};

using State = std::vector<Pending>;

struct Wait {
  WaitCounts counts;
  bool drains = false;

  // The counter that covers it, or null for the drain.
  uint8_t* counter(Event event) {
    if (event == Event::transcendental) return nullptr;
    return event == Event::vector_load ? &counts.vm : event <= Event::scalar_load ? &counts.lgkm : &counts.exp;
  }

  void include(const Pending& pending) {
    uint8_t* limit = counter(pending.event);
    if (!limit) {
      drains = true;
      return;
    }
    const uint32_t most = limit == &counts.exp ? 6 : 62;  // One more would not wait at all.
    *limit = std::min<uint32_t>({*limit, pending.later, most});
  }

  bool covers(const Pending& pending) {
    const uint8_t* limit = counter(pending.event);
    return limit ? *limit <= pending.later && *limit != *Wait().counter(pending.event) : drains;
  }
};

std::optional<Event> event_of(const Inst& inst) {
  const OpcodeInfo& facts = info(inst.opcode);
  switch (facts.format) {
    case Format::smem: return Event::scalar_load;
    case Format::ds: return Event::shared;
    case Format::ldsdir: return Event::parameter;
    case Format::exp:
      return inst.immediate >= export_target::pos0 && inst.immediate < export_target::prim ? Event::position_export
                                                                                           : Event::other_export;
    default:
      if (facts.is_vmem() && !inst.dst.is_none()) return Event::vector_load;
      return facts.has(trait::transcendental) ? std::optional(Event::transcendental) : std::nullopt;
  }
}

class WaitInserter {
 public:
  explicit WaitInserter(MachineProgram& program)
      : wave_size_(program.parameters.wave_size), arriving_(program.label_count), passed_at_(program.label_count) {}

  std::vector<Inst> run(const std::vector<Inst>& insts) {
    output_.reserve(insts.size() + insts.size() / 4);
    for (const Inst& inst : insts) {
      ++now_;
      if (inst.is_real()) {
        visit(inst);
      } else {
        merge(state_, std::exchange(arriving_[inst.label], {}));
        passed_at_[inst.label] = now_;
        output_.push_back(inst);
      }
    }
    return std::move(output_);
  }

 private:
  static void merge(State& into, const State& other) {
    for (const Pending& pending : other) {
      const auto same = std::ranges::find_if(into, [&](const Pending& known) {
        return known.started_at == pending.started_at && known.registers == pending.registers;
      });
      if (same == into.end()) {
        into.push_back(pending);
      } else {
        same->later = std::min(same->later, pending.later);
        same->later_valus = std::min(same->later_valus, pending.later_valus);
      }
    }
  }

  Wait needed_by(const Inst& inst) const {
    Wait wait;
    if (inst.opcode == Opcode::s_waitcnt) wait.counts = WaitCounts::of(inst.immediate);
    if (state_.empty()) return wait;
    const RegisterList read = registers_read(inst, wave_size_);
    const RegisterList written = registers_written(inst, wave_size_);
    const uint32_t loop_start = inst.has(trait::branches) ? passed_at_[inst.label] : 0;
    for (const Pending& pending : state_) {
      const bool conflicts =
          pending.event == Event::transcendental
              ? info(inst.opcode).is_valu() && read.overlaps(pending.registers)
              : written.overlaps(pending.registers) || (!pending.is_export() && read.overlaps(pending.registers));
      if (conflicts || (loop_start != 0 && pending.started_at > loop_start)) wait.include(pending);
    }
    return wait;
  }

  void visit(Inst inst) {
    Wait wait = needed_by(inst);
    const OpcodeInfo& facts = info(inst.opcode);
    const bool drains_itself = facts.is_vmem() || facts.format == Format::ds || facts.format == Format::exp;
    if (wait.drains) add(make_inst(Opcode::s_waitcnt_depctr, depctr::va_vdst), inst);
    wait.drains |= drains_itself;
    std::erase_if(state_, [&](const Pending& pending) { return wait.covers(pending); });

    if (facts.format == Format::vinterp) inst.wait = std::exchange(wait.counts.exp, WaitCounts().exp);
    if (wait.counts.immediate() != WaitCounts().immediate()) {
      add(make_inst(Opcode::s_waitcnt, wait.counts.immediate()), inst);
    }
    if (inst.opcode != Opcode::s_waitcnt) output_.push_back(inst);

    start(inst);
    if (inst.has(trait::branches) && passed_at_[inst.label] == 0) merge(arriving_[inst.label], state_);
    if (inst.opcode == Opcode::s_branch || inst.opcode == Opcode::s_endpgm) state_.clear();
  }

  void start(const Inst& inst) {
    const std::optional<Event> event = event_of(inst);
    const bool is_valu = info(inst.opcode).is_valu();
    for (Pending& pending : state_) {
      pending.later += pending.event == event && event != Event::scalar_load;
      pending.later_valus += is_valu;
    }
    std::erase_if(state_, [](const Pending& pending) {
      return pending.event == Event::transcendental &&
             (pending.later >= 2 || pending.later_valus >= transcendental_latency);
    });
    if (!event) return;
    const bool exports = inst.opcode == Opcode::exp;
    for (const RegisterRange range : exports ? registers_read(inst, wave_size_) : registers_written(inst, wave_size_)) {
      state_.push_back({*event, range, now_});
    }
  }

  void add(const Inst& wait, const Inst& before) { output_.emplace_back(wait).location = before.location; }

  uint32_t wave_size_;
  std::vector<State> arriving_;      // By label: what branches bring to it.
  std::vector<uint32_t> passed_at_;  // By label, or 0 if it is still ahead.
  State state_;
  uint32_t now_ = 0;
  std::vector<Inst> output_;
};

}  // namespace

void insert_waits(MachineProgram& program) { program.insts = WaitInserter(program).run(program.insts); }

}  // namespace scoria::amd
