// The passes that bring the IR closer to RDNA3's instructions. Each returns whether it changed anything.
#pragma once

#include "ir/builder.h"

namespace scoria::amd {

// Expands integer division, exact square roots and the packed operations. Subgroup operations on booleans and on
// narrow numbers get 32 bits.
bool lower_arithmetic(ir::Shader& shader, ir::Impl& impl);

inline constexpr uint32_t lds_granule = 1024;

// Turns push constants and sample positions into words of the Root. Leaves every access with up to four 32-bit
// components or one of another width, and where the hardware's own check of bounds is the IR's.
bool lower_accesses(ir::Shader& shader, ir::Impl& impl);

// Gives image instructions the operands that the hardware takes: a whole layer, a cube's gradients on its face, and
// the packed offsets as the first offset. Then puts whatever has a varying descriptor in a loop over its values.
bool lower_descriptors(ir::Shader& shader, ir::Impl& impl);

// Lets the lanes that are discarded run on as helpers, where that is sure to be harmless.
bool keep_discarded_lanes(ir::Shader& shader, ir::Impl& impl);

// A 32-bit value as `dynamic + constant`.
struct Sum {
  ir::Value dynamic = nullptr;  // Null for none.
  uint32_t constant = 0;
};

inline Sum as_sum(ir::Value value) {
  if (value->is_constant()) return {nullptr, static_cast<uint32_t>(value->literal())};
  if (value->op != ir::Op::iadd || !value->operand(1)->is_constant()) return {value, 0};
  return {value->operand(0), static_cast<uint32_t>(value->operand(1)->literal())};
}

// Redirects the uses of a load or image read to its components, and removes it.
void replace_components(ir::Instr& vector, std::span<const ir::Value> components);

}  // namespace scoria::amd
