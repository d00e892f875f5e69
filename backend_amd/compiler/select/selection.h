// Instruction selection: one walk over the IR, and what its parts share.
//
// A result is in scalar registers if its operands are and the scalar unit has the operation. So a scalar value is
// always uniform, while a uniform one, such as any float's, may be in a vector register.
#pragma once

#include <optional>
#include <vector>

#include "backend_amd/compiler/compile.h"
#include "backend_amd/compiler/select/emitter.h"
#include "codegen/recent_values.h"
#include "ir/analysis/uniformity.h"
#include "ir/analysis/upper_bounds.h"
#include "ir/passes/gpu/passes.h"

namespace scoria::amd {

using ir::Instr;
using ir::Op;
using ir::Value;

enum class Recent : uint8_t { root_words, descriptor, constant_words, reciprocal, lane_id, barycentrics };
using RecentValues = codegen::RecentValues<Recent, Arg>;

struct Selection : Emitter {
  Selection(MachineProgram& machine_program, const ir::Shader& ir_shader, RegisterLimits register_limits);

  Arg value(const Instr* def) const;
  Arg operand_of(const Instr& instr, size_t index) const { return value(instr.operand(index)); }
  void define(const Instr& def, Arg where) { values[def.id] = where; }
  bool is_uniform(const Instr* def) const { return uniformity.is_uniform(*def); }

  const ir::Shader& shader;
  const RegisterLimits limits;
  const ir::Uniformity uniformity;
  const ir::UpperBounds bounds;
  const bool memory_is_constant;
  std::vector<Arg> values;  // By id.
  RecentValues recent;

  std::vector<Inst> inputs;  // They go before everything else.
  uint32_t user_sgprs = 0;
  uint32_t divergent_depth = 0;  // While it is 0, inactive lanes hold nothing that matters.

  // Pixel shaders.
  Arg alive;  // The lanes that are not helpers. None if exec never has a helper.
  std::optional<Label> all_discarded;
  std::array<Arg, 2> pull_gradients;  // Of PixelInput::perspective_pull, along x and y.
  std::array<Arg, 2> linear_gradients;

  std::array<std::array<Arg, 4>, static_cast<size_t>(ir::Slot::count)> outputs;
};

void select_instructions(MachineProgram& program, const ir::Shader& shader, RegisterLimits limits);

// control_flow.cpp
void select_body(Selection& s, const ir::Block& body);
// selection.cpp: anything but control flow.
void select_instruction(Selection& s, const Instr& instr);

// integer_alu.cpp
Arg select_integer(Selection& s, const Instr& instr);
Arg integer_arithmetic(Selection& s, Op op, Arg a, Arg b);
Arg bit_field(Selection& s, Arg value, uint32_t first, uint32_t bits);

// conditions.cpp
Arg select_condition(Selection& s, const Instr& instr);  // Any ALU operation that gives a boolean.
Arg select_choice(Selection& s, const Instr& instr);
Arg compare(Selection& s, Op op, Arg a, Arg b);
Arg choose(Selection& s, Arg mask, Arg if_true, Arg if_false);
// For a uniform condition. Returns whether SCC is then the condition, and not its negation.
bool set_scc(Selection& s, const Instr* condition);

// float_alu.cpp
Arg select_float(Selection& s, const Instr& instr);
Arg float_source(const Selection& s, const Instr* value);  // With negation and magnitude as modifiers.
Opcode float_opcode(Op op, unsigned bits);

// inputs.cpp
void begin_stage(Selection& s);
Arg system_input(Selection& s, Bank bank, uint32_t number, unsigned size = 1);
Arg root_words(Selection& s, uint32_t first, unsigned size);
Arg lane_id(Selection& s);
Arg select_system_value(Selection& s, const Instr& instr);

// pixels.cpp
void begin_pixel_shader(Selection& s);
Arg select_pixel_value(Selection& s, const Instr& instr);
Arg select_attribute(Selection& s, const Instr& instr);
Arg derivative(Selection& s, Arg value, ir::Derivative which);
void demote(Selection& s, Arg lanes);
// Keeps helper lanes out of the instructions that are made until end().
class WithoutHelpers {
 public:
  explicit WithoutHelpers(Selection& selection, bool applies = true);
  void end();

 private:
  Selection& s_;
  Arg saved_;
};

// exports.cpp
void begin_vertex_shader(Selection& s);
void end_stage(Selection& s);

// descriptors.cpp
Arg load_descriptor(Selection& s, Value handle, unsigned size, uint32_t offset = 0);
// Loads the first few buffer descriptors that a loop uses, so that it need not in every turn.
void preload_descriptors(Selection& s, const ir::Construct& loop);
// `base` is an address or a buffer descriptor. The size is a power of two.
void scalar_load(Selection& s, Arg result, Arg base, Arg dynamic_offset, uint32_t offset);

// memory.cpp
Arg select_access(Selection& s, const Instr& instr);
void select_barrier(Selection& s, const Instr& instr);
// The row of that format that does the atomic.
Opcode atomic_opcode(Format format, const Instr& instr);
// In new registers: the value, and then the comparand if there is one.
Arg atomic_data(Selection& s, const Instr& instr, size_t value_index);

// images.cpp
Arg select_image(Selection& s, const Instr& instr);

// subgroups.cpp
Arg select_subgroup(Selection& s, const Instr& instr);

}  // namespace scoria::amd
