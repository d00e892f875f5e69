#include "ir/ir.h"

#include <algorithm>

namespace scoria::ir {

void Use::set(Value def) {
  if (def_) {
    *link_ = next_;
    if (next_) next_->link_ = link_;
  }
  def_ = def;
  if (!def) return;
  link_ = &def->first_use;
  next_ = def->first_use;
  if (next_) next_->link_ = &next_;
  def->first_use = this;
}

Value Shader::constant(unsigned bits, uint64_t literal) {
  literal &= bit_mask(bits);
  for (auto [entry, end] = constants_.equal_range(literal); entry != end; ++entry) {
    if (entry->second->bits == bits) return entry->second;
  }
  Value value =
      create(Op::constant, bits, 1, {}, {static_cast<uint32_t>(literal), static_cast<uint32_t>(literal >> 32)});
  constants_.emplace(literal, value);
  return value;
}

Instr* Shader::create(Op op, unsigned bits, unsigned components, std::span<const Value> operands,
                      Immediates immediates) {
  Instr* instr = nullptr;
  if (ir::info(op).traits & trait::construct) {
    auto* construct = arena_.make<Construct>(arena_);
    for (Block& arm : construct->arms) arm.parent = construct;
    instr = construct;
  } else if (op == Op::exit || op == Op::repeat) {
    instr = arena_.make<Jump>();
  } else if (op == Op::phi || op == Op::header_phi) {
    instr = arena_.make<Phi>();
  } else {
    instr = arena_.make<Instr>();
  }
  instr->op = op;
  instr->bits = bits;
  instr->components = components;
  instr->id = id_count_++;
  instr->immediates = immediates;
  set_operands(*instr, operands);
  return instr;
}

Jump* Shader::create_jump(Op op, Construct& target, std::span<const Value> operands) {
  Jump* jump = create(op, 0, 0, operands)->as_jump();
  jump->target = &target;
  if (op == Op::exit) {
    jump->exit_index = target.exits.size();
    target.exits.push_back(jump);
  }
  return jump;
}

Value Shader::add_phi(Construct& construct, unsigned bits) {
  auto* phi = static_cast<Phi*>(create(Op::phi, bits, 1, {}, {static_cast<uint32_t>(construct.phis.size())}));
  phi->construct = &construct;
  phi->block = construct.block;
  return construct.phis.emplace_back(phi);
}

Value Shader::add_header_phi(Construct& loop, unsigned bits) {
  auto* phi = static_cast<Phi*>(create(Op::header_phi, bits, 1, {}, {static_cast<uint32_t>(loop.header_phis.size())}));
  phi->construct = &loop;
  phi->block = &loop.body();
  return loop.header_phis.emplace_back(phi);
}

Value Shader::add_parameter(Impl& impl, unsigned bits) {
  Value parameter = create(Op::parameter, bits, 1, {}, {static_cast<uint32_t>(impl.parameters.size())});
  parameter->block = &impl.body;
  return impl.parameters.emplace_back(parameter);
}

void Shader::set_operands(Instr& instr, std::span<const Value> operands) {
  for (Use& use : instr.operands) use.set(nullptr);
  instr.operands = operands.size() <= instr.operands.size() ? instr.operands.first(operands.size())
                                                            : arena_.make_array<Use>(operands.size());
  for (size_t i = 0; i < operands.size(); ++i) {
    instr.operands[i].user_ = &instr;
    instr.operands[i].set(operands[i]);
  }
}

void Shader::append_operands(Instr& instr, std::span<const Value> operands) {
  std::vector<Value> all;
  all.reserve(instr.operands.size() + operands.size());
  for (const Use& use : instr.operands) all.push_back(use.def());
  all.insert(all.end(), operands.begin(), operands.end());
  set_operands(instr, all);
}

Impl& get_entrypoint(Shader& shader) {
  assert(std::ranges::count(shader.functions, false, &Function::removed) == 1);
  Impl& impl = shader.functions[shader.entry_point].impl;
  assert(impl.parameters.empty());
  return impl;
}

const Impl& get_entrypoint(const Shader& shader) { return get_entrypoint(const_cast<Shader&>(shader)); }

}  // namespace scoria::ir
