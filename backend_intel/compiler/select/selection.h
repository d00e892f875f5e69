// Instruction selection: one walk over the IR, and what its parts share.
//
// A result is a scalar if its operands are. A boolean is a dword of all ones or of zeros, and a value of 8 or 16 bits
// is the low end of a dword, whose other bits are anything.
#pragma once

#include <optional>
#include <vector>

#include "backend_intel/compiler/select/emitter.h"
#include "ir/analysis/uniformity.h"
#include "ir/analysis/upper_bounds.h"
#include "ir/passes/gpu/passes.h"

namespace scoria::intel {

using ir::Instr;
using ir::Op;
using ir::Value;

// What holds at every width.
struct Analyses {
  explicit Analyses(const ir::Shader& shader);

  ir::Uniformity uniformity;
  ir::UpperBounds bounds;
  bool memory_is_constant;
};

// In a pixel shader that needs to know, f1.0 has the lanes that are not helpers.
inline constexpr uint8_t alive_flag = 2;

struct Selection : Emitter {
  using Vector = std::array<Arg, ir::max_components>;

  Selection(MachineProgram& machine_program, const ir::Shader& ir_shader, const Analyses& known, bool keeps_scalars);

  Arg value(const Instr* def) const;
  Arg operand_of(const Instr& instr, size_t index) const { return value(instr.operand(index)); }
  void define(const Instr& def, Arg where) { values[def.id] = where; }
  // What stands for a value that may have several components, or the two words of a 64-bit one.
  Arg define_parts(const Instr& def, const Vector& parts);
  Vector& output(ir::Slot slot) { return outputs[static_cast<size_t>(slot)]; }
  bool is_loose(const Instr& instr) const { return !instr.exact && (shader.info.preserve_special_floats & 32) == 0; }

  const ir::Shader& shader;
  const Analyses& analyses;
  const Parameters& parameters;
  std::vector<Arg> values;  // By id. For a value with parts, `number` is an index into `vectors`.
  std::vector<Vector> vectors;

  Arg pushed_inputs;    // Of a vertex shader.
  Arg private_address;  // Of each lane's private memory.
  bool has_helpers = false;
  std::array<Vector, static_cast<size_t>(ir::Slot::count)> outputs;
};

// Chooses what the payload holds. Afterwards `argument index=N` is dword N of its constants. Returns whether that
// changed any.
bool lay_out_payload(ir::Shader& shader, Parameters& parameters);
// In bytes, from one lane's private memory to the next's.
inline uint32_t private_stride(const ir::Shader& shader) { return align_up(shader.info.private_size, 4); }

void select_instructions(MachineProgram& program, const ir::Shader& shader, const Analyses& analyses, bool has_scalars);

// control_flow.cpp
void select_body(Selection& s, const ir::Block& body);
// selection.cpp: anything but control flow.
void select_instruction(Selection& s, const Instr& instr);

// integer_alu.cpp
Arg select_integer(Selection& s, const Instr& instr);
Arg bit_field(Selection& s, Arg value, uint32_t first, uint32_t bits);
Arg logic_source(const Selection& s, const Instr* value);  // With a complement as its modifier.
Opcode logic_opcode(Op op);

// float_alu.cpp
Arg select_float(Selection& s, const Instr& instr);
Arg float_source(const Selection& s, const Instr* value);  // With negation and magnitude as modifiers.

// conditions.cpp
Arg select_condition(Selection& s, const Instr& instr);  // Any ALU operation that gives a boolean.
Arg select_choice(Selection& s, const Instr& instr);
// Sets f0, and `result` too if it has a bank.
void compare(Selection& s, Arg result, Condition condition, Arg a, Arg b);
// Sets f0 for the active lanes, or its first bit. Returns whether it then holds the condition's negation.
bool set_flag(Selection& s, const Instr* condition, bool as_scalar = false);
// Writes `result` by f0.
void choose(Selection& s, Arg result, Arg if_set, Arg if_clear);
// The lesser with `lt`, and the greater with `ge`.
Arg extreme(Selection& s, Condition condition, Type type, Arg a, Arg b);

// payload.cpp: what an instruction reads from the payload, if anything.
std::optional<ComputeInput> compute_input_of(const Instr& instr);
std::optional<uint32_t> vertex_input_of(const Instr& instr);
// In one of the Parameters' sorted lists.
inline uint32_t index_in(const std::vector<uint32_t>& list, uint32_t item) {
  return std::ranges::lower_bound(list, item) - list.begin();
}

// inputs.cpp
void begin_stage(Selection& s);
Arg select_system_value(Selection& s, const Instr& instr);
Arg select_vertex_input(Selection& s, const Instr& instr);

// pixels.cpp
void enable_pixel_inputs(const ir::Shader& shader, const Instr& instr, Parameters& parameters);
Arg select_pixel_value(Selection& s, const Instr& instr);
Arg pixel_coordinate(Selection& s, uint32_t axis);  // A word for each lane.
Arg select_attribute(Selection& s, const Instr& instr);
Arg select_derivative(Selection& s, const Instr& instr);
// Makes helpers of the active lanes, or of those where `condition` is `wanted`.
void demote(Selection& s, const Instr* condition = nullptr, bool wanted = true);
Arg is_helper(Selection& s);

// outputs.cpp
void end_stage(Selection& s);

// memory.cpp
Arg select_access(Selection& s, const Instr& instr);
void select_barrier(Selection& s, const Instr& instr);

// images.cpp
Arg select_image(Selection& s, const Instr& instr);
Arg select_buffer_size(Selection& s, const Instr& instr);

// subgroups.cpp
Arg select_subgroup(Selection& s, const Instr& instr);

}  // namespace scoria::intel
