// Scratch messages obey the execution mask, so a slot is to each lane what a register is.
#include "backend_intel/compiler/machine/spill.h"

#include "backend_intel/isa/messages.h"
#include "support/error.h"

namespace scoria::intel {
namespace {

constexpr uint32_t most_spill_bytes = 4096 * register_bytes;  // That a scratch message can reach.

class Spiller {
 public:
  Spiller(MachineProgram& program, const codegen::TupleAllocation& allocation)
      : program_(program), allocation_(allocation), width_(program.parameters.width), base_(program.spill_bytes) {
    program.spill_bytes += allocation.slots * width_ * 4;
    if (program.spill_bytes > most_spill_bytes) {
      fail(ErrorKind::over_limit, "the shader spills {} values; the Intel device's limit is {}",
           program.spill_bytes / width_ / 4, most_spill_bytes / width_ / 4);
    }
  }

  void run() {
    for (const Inst& inst : std::exchange(program_.insts, {})) {
      location_ = inst.location;
      const bool copies = inst.is_copy() && inst.size == width_;
      if (copies && is_spilled(inst.dst) && !is_spilled(inst.src[0])) {
        transfer(inst.src[0], slot_of(inst.dst), Access::write);
      } else if (copies && is_spilled(inst.src[0]) && !is_spilled(inst.dst)) {
        transfer(inst.dst, slot_of(inst.src[0]), Access::read);
      } else if (!(copies && is_spilled(inst.dst) && slot_of(inst.dst) == slot_of(inst.src[0]))) {
        rewrite(inst);
      }
    }
  }

 private:
  bool is_spilled(Arg arg) const { return arg.bank == Bank::lane && allocation_.places[arg.number].spilled; }
  uint32_t slot_of(Arg arg) const { return allocation_.places[arg.number].number; }

  Arg stand_in(Arg arg, bool is_read) {
    const Arg run = program_.new_tuple(Bank::lane, arg.size);
    program_.tuples_of(Bank::lane).back().spillable = false;
    if (is_read) transfer(run, slot_of(arg), Access::read);
    return arg.with(&Arg::number, run.number);
  }

  void rewrite(const Inst& original) {
    if (original.kind == InstKind::undefined && is_spilled(original.dst)) return;
    Inst inst = original;
    for (size_t i = 0; i < inst.src.size(); ++i) {
      if (!is_spilled(inst.src[i])) continue;
      const bool repeats = i > 0 && !inst.is_send() && original.src[i].overlaps(original.src[i - 1]);
      inst.src[i].number = repeats ? inst.src[i - 1].number : stand_in(inst.src[i], true).number;
    }
    if (is_spilled(inst.dst)) inst.dst = stand_in(inst.dst, inst.keeps_dst);
    program_.insts.push_back(inst);
    if (is_spilled(original.dst)) transfer(inst.dst, slot_of(original.dst), Access::write);
  }

  void transfer(Arg run, uint32_t slot, Access access) {
    const uint8_t lanes = std::min(width_, lanes_in_half);
    for (uint32_t i = 0; i < run.size; ++i) {
      for (uint8_t first = 0; first < width_; first += lanes) {
        const uint32_t offset = base_ + ((slot + i) * width_ + first) * 4;
        Inst& inst = program_.insts.emplace_back(Inst{.opcode = Opcode::send, .size = lanes, .first_channel = first});
        inst.send = encode_data_message({.access = access,
                                         .shape = DataShape::scratch,
                                         .bytes = static_cast<uint8_t>(lanes * 4),
                                         .scratch_register = static_cast<uint16_t>(offset / register_bytes)});
        inst.src[0] = payload_register(0);
        (access == Access::write ? inst.src[1] : inst.dst) = run.part(i);
        inst.keeps_dst = first != 0;
        inst.location = location_;
        ++(access == Access::write ? program_.spills : program_.reloads);
      }
    }
  }

  MachineProgram& program_;
  const codegen::TupleAllocation& allocation_;
  uint8_t width_;
  uint32_t base_;
  ir::LocationId location_ = ir::LocationId::unknown;
};

}  // namespace

void insert_spills(MachineProgram& program, const codegen::TupleAllocation& allocation) {
  Spiller(program, allocation).run();
}

}  // namespace scoria::intel
