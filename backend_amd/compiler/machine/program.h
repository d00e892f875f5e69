// The machine IR: a list of the hardware's own instructions, whose operands may be virtual registers, among labels.
//
// It is not in SSA form. Branches say where the wave goes; where a lane goes instead, markers say so beside them. SCC
// and vcc hold a value only within a short sequence that has no label in it.
#pragma once

#include <vector>

#include "backend_amd/abi.h"
#include "backend_amd/isa/instruction.h"
#include "codegen/tuples/tuple_allocator.h"
#include "ir/ir.h"

namespace scoria::amd {

enum class Bank : uint8_t { scalar, vector };

// Consecutive virtual registers within one tuple. As an Operand, it has a code that the hardware lacks.
struct VirtualRun {
  static constexpr uint16_t first_code = 1024;
  static constexpr uint16_t codes_in_bank = 32;

  Bank bank = Bank::scalar;
  uint32_t first = 0;
  uint32_t size = 1;

  static bool is(Operand operand) { return operand.code >= first_code; }
  static VirtualRun of(Operand operand) {
    const uint32_t code = operand.code - first_code;
    return {static_cast<Bank>(code / codes_in_bank), operand.literal, code % codes_in_bank};
  }
  Operand operand() const {
    return {static_cast<uint16_t>(first_code + static_cast<uint32_t>(bank) * codes_in_bank + size), first};
  }
  bool overlaps(VirtualRun other) const {
    return bank == other.bank && first < other.first + other.size && other.first < first + size;
  }
};

using Label = uint32_t;

struct Inst : Instruction {
  enum class Kind : uint8_t {
    real,
    label,
    lanes_branch,  // Some lanes may go on at the label.
    lanes_jump,    // All of them do.
    // These define dst with no code.
    root_input,    // The word of the Root that `immediate` names.
    system_input,  // The stage's own input of that number.
    undefined,
  };
  // How far a load may run ahead of its place.
  enum class Freedom : uint8_t { none, until_store, past_stores };

  Kind kind = Kind::real;
  Freedom freedom = Freedom::none;
  bool wave_only = false;  // A branch that is taken only with no active lane, or for lanes that a marker has sent on.
  bool keeps_dst = false;  // It reads dst, or writes only some of its active lanes.
  bool pinned = false;     // It stays even if its result is unused.
  Label label = 0;
  ir::LocationId location = ir::LocationId::unknown;

  bool is_real() const { return kind == Kind::real; }
  bool has(Traits traits) const { return info(opcode).has(traits); }
  bool writes_exec() const { return dst == exec || has(trait::writes_exec); }
  bool writes_memory() const { return has(trait::stores) || info(opcode).atomic() != Atomic::none; }
  bool is_move() const {
    return (opcode == Opcode::v_mov_b32 || opcode == Opcode::s_mov_b32 || opcode == Opcode::s_mov_b64) &&
           dpp.kind == Dpp::Kind::none;
  }
  // Between virtual registers of one bank.
  bool is_copy() const { return is_move() && VirtualRun::is(dst) && dst.code == src[0].code; }
};

inline Inst make_inst(Opcode opcode, int32_t immediate = 0) {
  Inst inst;
  inst.opcode = opcode;
  inst.immediate = immediate;
  return inst;
}

// `visit(Operand&)`, for the virtual ones.
template <typename SomeInst, typename Visit>
void for_each_read(SomeInst& inst, Visit&& visit) {
  for (auto& source : inst.src) {
    if (VirtualRun::is(source)) visit(source);
  }
  if (inst.keeps_dst && VirtualRun::is(inst.dst)) visit(inst.dst);
}

template <typename SomeInst, typename Visit>
void for_each_write(SomeInst& inst, Visit&& visit) {
  if (VirtualRun::is(inst.dst)) visit(inst.dst);
  if (VirtualRun::is(inst.carry)) visit(inst.carry);
}

struct MachineProgram {
  std::vector<codegen::Tuple>& tuples_of(Bank bank) { return tuples[static_cast<size_t>(bank)]; }
  uint32_t register_count(Bank bank) const {
    const std::vector<codegen::Tuple>& all = tuples[static_cast<size_t>(bank)];
    return all.empty() ? 0 : all.back().first + all.back().count;
  }
  // The new tuple is the last of its bank.
  VirtualRun new_tuple(Bank bank, uint32_t size) {
    const uint32_t first = register_count(bank);
    const uint8_t alignment = bank == Bank::vector ? 1 : size > 2 ? 4 : size;
    tuples_of(bank).push_back({first, static_cast<uint8_t>(size), alignment});
    return {bank, first, size};
  }
  Label new_label() { return label_count++; }

  std::vector<Inst> insts;
  std::array<std::vector<codegen::Tuple>, 2> tuples;
  uint32_t label_count = 0;
  Parameters parameters;
};

}  // namespace scoria::amd
