#include "ir/analysis/dominance.h"

namespace scoria::ir {

Dominance::Dominance(const Shader& shader, const Impl& impl) : places_(shader.id_count()) { number(impl.body); }

void Dominance::number(const Block& block) {
  for (const Instr& instr : block.instrs()) {
    places_[instr.id].position = position_count_++;
    if (const Construct* construct = instr.as_construct()) number_construct(*construct);
  }
  for (const Instr& instr : block.instrs()) {
    places_[instr.id].scope_end = position_count_;
    if (const Construct* construct = instr.as_construct()) {
      for (Value phi : construct->phis) places_[phi->id] = {.position = end(*construct), .scope_end = position_count_};
    }
  }
}

void Dominance::number_construct(const Construct& construct) {
  const uint32_t header = position_count_++;
  for (const Block& block : construct.blocks()) number(block);
  for (Value phi : construct.header_phis) places_[phi->id] = {.position = header, .scope_end = position_count_};
  places_[construct.id].construct_end = position_count_++;
}

}  // namespace scoria::ir
