#include "backend_cpu/x86/assembler.h"

#include <bit>
#include <utility>

namespace scoria::cpu {

using codegen::Inst;
using codegen::no_block;

Assembler::Assembler(Program& program) : program_(program), constant_offsets_(&program.function.arena) {
  start(new_block());
}

void Assembler::start(BlockId block) {
  if (block_ != no_block && program_.function.blocks[block_].targets[0] == no_block) jump(block);
  order_.push_back(block_ = block);
  constexpr size_t typical_insts = 8;
  program_.function.blocks[block].insts.reserve(typical_insts);
}

void Assembler::end_block(BlockId first, BlockId second) { program_.function.blocks[block_].targets = {first, second}; }

void Assembler::jump(BlockId target) { end_block(target, no_block); }

void Assembler::branch(const Comparison& test, BlockId if_true, BlockId if_false) {
  Inst& inst = append(X86::branch_compare, test.left, test.right);
  inst.modifiers[modifier_bytes] = test.bytes;
  inst.immediates[imm_main] = static_cast<int32_t>(test.condition);
  end_block(if_true, if_false);
}

void Assembler::branch_any(Operand lanes, Operand also, BlockId if_any, BlockId if_none) {
  append(X86::branch_any, vector_reg(lanes), also);
  end_block(if_any, if_none);
}

void Assembler::finish() {
  arrange_blocks(program_.function, order_);
  remove_dead_insts(program_.function);
}

Operand Assembler::constant(const VectorConstant& lanes) {
  const auto [entry, is_new] = constant_offsets_.try_emplace(lanes, program_.constants.size() * vector_bytes);
  if (is_new) program_.constants.push_back(lanes);
  return {Source::constant, entry->second};
}

Operand Assembler::splat_64(uint64_t lane) {
  return constant(std::bit_cast<VectorConstant>(std::array{lane, lane, lane, lane}));
}

bool Assembler::is_zeros(Operand value) const {
  return value.source == Source::constant && lanes_of(value) == VectorConstant{};
}

Reg Assembler::vector_reg(Operand value) {
  if (value.is_reg()) return value.reg;
  // The slices of an instruction follow each other, and can share a constant's register.
  constexpr size_t reach = 4;
  const size_t position = program_.function.blocks[block_].insts.size();
  LoadedConstant& last = last_constant_;
  if (last.value == value && last.block == block_ && position <= last.position + reach) return last.reg;
  const Reg reg = define(is_zeros(value) ? append(X86::zero, Reg::none, {}) : append(X86::vmovups, Reg::none, value));
  if (value.source == Source::constant) last = {value, reg, block_, position};
  return reg;
}

Operand Assembler::scalar_operand(Scalar value, unsigned bytes) {
  const auto low = static_cast<int32_t>(value.addend);
  if (value.is_constant() && (bytes < 8 || low == static_cast<int64_t>(value.addend))) return Operand::immediate(low);
  return scalar_reg(value, bytes);
}

Reg Assembler::scalar_reg(Scalar value, unsigned bytes) {
  const auto low = static_cast<int32_t>(value.addend);
  if (!value.is_constant()) return low == 0 ? value.reg : scalar(X86::lea, 4, Operand::at(value.reg) + low);
  if (bytes < 8 || value.addend <= UINT32_MAX) return scalar(X86::load, 4, Operand::immediate(low));
  return scalar(X86::load, 8, splat_64(value.addend));
}

void Assembler::copy(Reg to, Reg from) { append(X86::copy, Reg::none, from).def = to; }

Reg Assembler::vector(X86 op, Operand a, Operand m, int32_t immediate) {
  const uint8_t traits = info(op).traits;
  if (!a.is_reg() && (traits & codegen::inst_trait::commutative)) std::swap(a, m);
  if (!(traits & codegen::inst_trait::memory)) m = vector_reg(m);
  Inst& inst = append(op, vector_reg(a), m);
  inst.immediates[imm_main] = immediate;
  return define(inst);
}

Reg Assembler::blend(Operand mask, Operand if_set, Operand if_clear) {
  const Reg selector = vector_reg(mask);
  Inst& inst = append(X86::vblendvps, vector_reg(if_clear), if_set);
  inst.uses[use_c] = selector;
  return define(inst);
}

Reg Assembler::multiply_add(X86 op, Operand a, Operand b, Operand addend) {
  if (!a.is_reg()) std::swap(a, b);
  const bool addend_in_memory = !addend.is_reg();
  const Reg c = vector_reg(addend_in_memory ? b : addend);
  Inst& inst = append(op, vector_reg(a), addend_in_memory ? addend : b);
  inst.uses[use_c] = c;
  inst.immediates[imm_main] = addend_in_memory;
  if (!addend_in_memory) inst.traits |= codegen::inst_trait::commutative;
  return define(inst);
}

void Assembler::store(X86 op, Operand address, Operand value, int32_t immediate) {
  append(op, vector_reg(value), address).immediates[imm_main] = immediate;
}

Reg Assembler::scalar(X86 op, unsigned bytes, Reg a, Operand m, int32_t immediate, Reg c) {
  Inst& inst = append(op, a, m);
  inst.modifiers[modifier_bytes] = bytes;
  inst.immediates[imm_main] = immediate;
  inst.uses[use_c] = c;
  return define(inst);
}

Reg Assembler::set_if(const Comparison& test) {
  return scalar(X86::set_if, test.bytes, test.left, test.right, static_cast<int32_t>(test.condition));
}

Reg Assembler::move_if(const Comparison& test, Reg if_true, Reg if_false) {
  Inst& inst = append(X86::move_if, test.left, test.right);
  inst.modifiers[modifier_bytes] = test.bytes;
  inst.immediates[imm_main] = static_cast<int32_t>(test.condition);
  inst.uses[use_c] = if_true;
  inst.uses[use_base] = if_false;
  return define(inst);
}

void Assembler::store_scalar(unsigned bytes, Operand address, Reg value) {
  append(X86::store, value, address).modifiers[modifier_bytes] = bytes;
}

Reg Assembler::check(X86 op, const Window& window, Reg a, Reg c) {
  const Scalar size = window.region.size;
  const Reg size_reg = size.is_constant() ? Reg::none : scalar_reg(size);
  Inst& inst = append(op, a, window.region.start.indexed(window.offset.reg));
  inst.uses[use_m] = size_reg;
  inst.uses[use_c] = c;
  inst.immediates[imm_main] = std::bit_cast<int32_t>(window.shape);
  inst.immediates[imm_window_offset] = static_cast<int32_t>(window.offset.addend);
  inst.immediates[imm_size] = static_cast<int32_t>(size.addend);
  return op == X86::store_dense ? Reg::none : define(inst);
}

void Assembler::effect(X86 op, Reg a) { append(op, a, {}); }

Inst& Assembler::append(X86 op, Reg a, Operand m) {
  codegen::MachineBlock& block = program_.function.blocks[block_];
  const bool has_branch = block.targets[1] != no_block;
  Inst& inst = *block.insts.emplace(block.insts.end() - has_branch);
  inst.op = static_cast<uint16_t>(op);
  inst.traits = op == X86::copy ? uint8_t{codegen::inst_trait::memory} : info(op).traits;
  inst.location = location;
  inst.uses[use_a] = a;
  inst.uses[m.is_reg() ? use_m : use_base] = m.reg;
  inst.uses[use_index] = m.index;
  inst.modifiers = {static_cast<uint8_t>(m.source), m.scale, 4};
  inst.immediates[imm_displacement] = m.displacement;
  return inst;
}

Reg Assembler::define(Inst& inst) { return inst.def = new_reg(info(static_cast<X86>(inst.op)).def_class); }

}  // namespace scoria::cpu
