// Appends machine instructions, and moves their operands to where the hardware can read them.
#pragma once

#include <initializer_list>
#include <span>

#include "backend_amd/compiler/machine/program.h"

namespace scoria::amd {

// Where a value is. One of 8 or 16 bits has anything in the rest of its register. A boolean is a mask with a bit for
// each lane, and has anything in the bits of inactive ones.
struct Arg {
  enum class Kind : uint8_t { none, constant, sgpr, vgpr, hardware };

  Kind kind = Kind::none;
  uint8_t size = 0;  // In words.
  bool neg = false;  // Only the sources of float instructions may have these.
  bool abs = false;
  uint64_t number = 0;  // The constant's bits, the first virtual register, or the hardware's code.

  explicit operator bool() const { return kind != Kind::none; }
  bool is_constant() const { return kind == Kind::constant; }
  bool is_vector() const { return kind == Kind::vgpr; }
  Arg part(unsigned first, uint8_t words = 1) const {
    return {kind, words, false, false,
            !is_constant() ? number + first
            : words == 2   ? number
                           : uint32_t(number >> 32 * first)};
  }
  Arg operator-() const { return {kind, size, !neg, abs, number}; }
  bool operator==(const Arg&) const = default;
};

constexpr Arg word(uint32_t bits) { return {Arg::Kind::constant, 1, false, false, bits}; }
constexpr Arg float_word(float number) { return word(std::bit_cast<uint32_t>(number)); }
constexpr Arg double_word(uint64_t bits) { return {Arg::Kind::constant, 2, false, false, bits}; }
constexpr Arg hardware(Operand reg, uint8_t size = 1) { return {Arg::Kind::hardware, size, false, false, reg.code}; }

using Args = std::initializer_list<Arg>;

class Emitter {
 public:
  explicit Emitter(MachineProgram& machine_program) : program(machine_program) {}

  MachineProgram& program;
  // Given to what is made.
  ir::LocationId location = ir::LocationId::unknown;
  codegen::Lanes lanes = codegen::Lanes::active;

  uint32_t wave_size() const { return program.parameters.wave_size; }
  uint8_t mask_size() const { return wave_size() / 32; }
  Arg exec_mask() const { return hardware(exec, mask_size()); }
  Arg mask_constant(uint64_t bits) const { return wave_size() == 32 ? word(bits) : double_word(bits); }
  // For a scalar instruction of 32 bits: itself, or its twin of 64.
  static Opcode sized(Opcode narrow, unsigned words);
  Opcode for_masks(Opcode narrow) const { return sized(narrow, mask_size()); }

  Arg new_sgprs(unsigned size = 1);
  Arg new_vgprs(unsigned size = 1);
  Arg new_mask() { return new_sgprs(mask_size()); }

  // The reference lasts until the next instruction. For all but the ALU, the sources must be in the right bank.
  Inst& emit(Opcode opcode, Arg dst = {}, Args sources = {});
  // With a new result.
  Arg op(Opcode opcode, Args sources);
  Arg mask_op(Opcode narrow, Args sources) { return op(for_masks(narrow), sources); }
  Inst& emit_for_masks(Opcode narrow, Arg dst, Args sources) { return emit(for_masks(narrow), dst, sources); }
  // Lanes with no source get `missing`. Without that, every lane must have one.
  Arg move_across_lanes(Arg value, uint32_t dpp_control, Arg missing = {});
  Inst& last() { return program.insts.back(); }

  // A VGPR goes to scalar registers only if it is uniform.
  void copy(Arg to, Arg from);
  Arg in_vgprs(Arg value);
  Arg in_sgprs(Arg value);
  // Side by side in new registers.
  Arg join_in_vgprs(std::span<const Arg> parts);

  Inst& marker(Inst::Kind kind, Label label = 0);
  void label(Label label) { marker(Inst::Kind::label, label); }
  void branch(Opcode opcode, Label label) { emit(opcode).label = label; }
  void wave_branch(Opcode opcode, Label label);

  // For one that needs no literal of more than 32 bits.
  static Operand operand(Arg arg, Type type = Type::b32);

 private:
  void fit_vector_sources(const OpcodeInfo& facts, Opcode opcode, std::span<Arg> sources);
  void fit_scalar_sources(const OpcodeInfo& facts, std::span<Arg> sources);
};

}  // namespace scoria::amd
