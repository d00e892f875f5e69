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

}  // namespace scoria::cpu
