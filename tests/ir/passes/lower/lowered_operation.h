// One ALU operation, lowered for a target that lacks all that it may, and ready to evaluate.
#pragma once

#include <doctest/doctest.h>

#include <optional>
#include <vector>

#include "ir/builder.h"
#include "ir/evaluate.h"
#include "ir/passes/lower/passes.h"
#include "ir/passes/optimize/passes.h"
#include "ir/validate.h"

namespace scoria::ir {

inline AluOptions poorest_target() {
  using enum Op;
  const OpSet both =
      op_set({ineg, iabs, ishr, imin, imax,  umin,  umax, umul_high, imul_high,   udiv,      idiv,     umod,     irem,
              imod, u2f,  f2u,  frsq, fexp2, flog2, fsin, fcos,      bit_reverse, bit_count, find_lsb, ufind_msb});
  return {.missing_32 = both, .missing_64 = both | op_set({i2f, f2i})};
}

enum class Halves : uint8_t { together, apart };

class LoweredOperation {
 public:
  // The operands are arguments, but for the second if `constant` is given.
  LoweredOperation(Op op, unsigned bits, unsigned source_bits, std::optional<uint64_t> constant = {},
                   Halves halves = Halves::together) {
    Impl& impl = shader_.functions.emplace_back().impl;
    Builder b(shader_, Cursor::at_end(impl.body));
    std::vector<Value> operands;
    for (uint32_t i = 0; i < info(op).operands; ++i) {
      const unsigned width = i == 1 && info(op).signature == Signature::shift ? 32 : source_bits;
      operands.push_back(i == 1 && constant ? b.constant(width, *constant) : b.emit(Op::argument, width, {}, {i}));
    }
    b.emit(Op::store_at, 0, {b.u32(0), b.u32(0), b.emit(op, bits, operands)}, immediates(Space::private_));
    b.return_();

    // Dividing words would take doubles.
    if (halves == Halves::apart) target_ = {.missing_32 = target_.missing_32 & ~op_set({Op::udiv})};
    lower_alu(shader_, impl, target_);
    if (halves == Halves::apart) lower_int64(shader_, impl, target_);
    // Later passes must not bring back what the target lacks, nor spoil a rounding.
    simplify(shader_, impl, {.inexact_rules = true});
    contract_fma(shader_, impl);
    remove_dead_code(shader_, impl);
    validate(shader_);
    for (const Instr& instr : impl.body.instrs()) {
      if (is_alu(instr.op)) REQUIRE_MESSAGE(is_native(instr), info(instr.op).name, " remains");
      if (is_alu(instr.op) && halves == Halves::apart) {
        REQUIRE((instr.bits < 64 && (instr.operand(0)->bits < 64 || instr.operand(0)->op == Op::argument)));
      }
    }
    values_.resize(shader_.id_count());
  }

  uint64_t operator()(uint64_t a, uint64_t b = 0, uint64_t c = 0) {
    const uint64_t inputs[] = {a, b, c};
    const Instr* instr = get_entrypoint(shader_).body.first;
    for (; instr->op != Op::store_at; instr = instr->next) {
      values_[instr->id] = instr->op == Op::argument ? inputs[instr->get(Imm::index)]
                                                     : evaluate(instr->op, instr->bits, instr->operand(0)->bits,
                                                                read(*instr, 0), read(*instr, 1), read(*instr, 2));
    }
    return read(*instr, 2) | read(*instr, 3) << 32;
  }

  size_t alu_count() const {
    size_t count = 0;
    for (const Instr& instr : get_entrypoint(shader_).body.instrs()) count += is_alu(instr.op);
    return count;
  }

 private:
  bool is_native(const Instr& instr) const {
    const unsigned source_bits = instr.operand(0)->bits;
    const Signature signature = info(instr.op).signature;
    if (signature == Signature::select) return true;
    if ((source_bits | instr.bits) & (8 | 16)) {
      const bool resizes = signature == Signature::integer_to_integer || signature == Signature::float_to_float;
      return resizes && (source_bits == 32 || instr.bits == 32);
    }
    const unsigned bits = signature == Signature::float_to_integer ? instr.bits : source_bits;
    return !(bits == 64 ? target_.missing_64 : target_.missing_32)[static_cast<size_t>(instr.op)];
  }

  uint64_t read(const Instr& instr, size_t index) const {
    if (index >= instr.operands.size()) return 0;
    const Instr* value = instr.operand(index);
    return value->is_constant() ? value->literal() : values_[value->id];
  }

  AluOptions target_ = poorest_target();
  Shader shader_;
  std::vector<uint64_t> values_;  // By id.
};

}  // namespace scoria::ir
