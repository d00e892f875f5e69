// The passes that bring the IR closer to Xe-LP's instructions, in their order. Each returns whether it changed
// anything.
#pragma once

#include "backend_intel/abi.h"
#include "ir/passes/gpu/passes.h"

namespace scoria::intel {

// `argument index=N` is word N of the Root, or from this number on, a word of the pushed ranges.
inline constexpr uint32_t first_range_argument = root_word(sizeof(Root));

inline ir::Value argument(ir::Builder& b, uint32_t index) { return b.emit(ir::Op::argument, 32, {}, {index}); }

// For an offset that need not be constant.
inline ir::Value load_from_root(ir::Builder& b, ir::Value root, ir::Value offset) {
  return b.emit(ir::Op::load_at, 32, {root, offset}, ir::immediates(ir::Space::buffer, ir::Access::read_only));
}

// Expands exact division, conversion towards zero, and what ir::expand_for_gpu does.
bool lower_arithmetic(ir::Shader& shader, ir::Impl& impl);

// Turns push constants and the state of the command into words of the Root. Leaves every access with up to four 32-bit
// components or one of another width, and with only one if it may stray from shared memory. A 64-bit atomic gets an
// address.
bool lower_accesses(ir::Shader& shader, ir::Impl& impl);

// Chooses the parts of read-only buffers that a graphics thread gets in registers, and turns their loads into
// arguments.
bool push_ranges(ir::Shader& shader, ir::Impl& impl, Parameters& parameters);

// Fills the tables of surfaces and samplers. Afterwards a constant handle is an index into its table, and any other is
// a descriptor's place.
bool lower_handles(ir::Shader& shader, ir::Impl& impl, Parameters& parameters);

// Gives image instructions the operands that the sampler takes.
bool lower_images(ir::Shader& shader, ir::Impl& impl);

}  // namespace scoria::intel
