// IR that reads what the host passes to the generated code.
#pragma once

#include "backend_cpu/abi.h"
#include "ir/builder.h"

namespace scoria::cpu {

inline ir::Value argument(ir::Builder& b, Argument which) {
  return b.emit(ir::Op::argument, which == Argument::dispatch_state ? 64 : 32, {}, ir::immediates(which));
}

// An ir::Value for each field of a codegen::MemoryRange.
struct RangeValues {
  ir::Value address;
  ir::Value size;
};

inline RangeValues dispatch_state(ir::Builder& b) {
  return {argument(b, Argument::dispatch_state), b.u32(sizeof(codegen::DispatchState))};
}

inline ir::Value load_read_only(ir::Builder& b, RangeValues range, ir::Value offset, unsigned bits) {
  return b.emit(ir::Op::load_bounded, bits, {range.address, range.size, offset},
                ir::immediates(ir::Space::buffer, ir::Access::read_only));
}

inline RangeValues load_range(ir::Builder& b, RangeValues table, ir::Value offset) {
  return {load_read_only(b, table, b.iadd(offset, b.u32(offsetof(codegen::MemoryRange, address))), 64),
          load_read_only(b, table, b.iadd(offset, b.u32(offsetof(codegen::MemoryRange, size))), 32)};
}

// Outside its table, a descriptor reads as zeros, which is a null one.
struct DescriptorPlace {
  RangeValues table;
  ir::Value offset;
};

inline DescriptorPlace find_descriptor(ir::Builder& b, ir::Value handle) {
  ir::Value entry = b.imul(b.ushr(handle, b.u32(ir::handle_table_shift)), b.u32(sizeof(codegen::MemoryRange)));
  return {load_range(b, dispatch_state(b), b.iadd(entry, b.u32(offsetof(codegen::DispatchState, tables)))),
          b.iand(handle, b.u32(bit_mask(ir::handle_table_shift)))};
}

}  // namespace scoria::cpu
