// Loads, stores and atomics. The shape of the address picks the code:
//
//   uniform                    one scalar access                                  scalar_accesses.cpp
//   affine, with a short step  vector moves behind one bounds check               vector_accesses.cpp
//   likely to be that          the same, if a test at run time says so            vector_accesses.cpp
//   varying offset, loading    a gather behind one bounds check for each slice    vector_accesses.cpp
//   anything else              a loop of scalar accesses over the active lanes    scalar_accesses.cpp
#pragma once

#include "backend_cpu/select/lane_moves.h"
#include "backend_cpu/select/selection.h"

namespace scoria::cpu {

// An instruction's operands by meaning, and the bounds checks that its code is built from.
class MemoryAccess {
 public:
  MemoryAccess(Selection& selection, const ir::Instr& access);

  Selection& s;
  const ir::Instr& instr;
  const ir::Space space;
  const ir::Instr& base;
  const ir::Instr* const size;  // Null unless the access is a bounded one.
  const ir::Instr& offset;
  const std::span<const ir::Use> data;
  const bool is_store;
  const unsigned bits;
  const unsigned components;

  unsigned bytes() const { return bits / 8; }
  AccessShape shape(int32_t stride = 0, uint32_t lanes = 1) const {
    return {.stride = stride, .lanes = lanes, .component_bytes = bytes(), .components = components, .stores = is_store};
  }

  Region region(Scalar base_value, Scalar size_value) const;
  // For when every lane has the same.
  Region uniform_region() const { return region(s.values.scalar(base), size ? s.values.scalar(*size) : Scalar()); }
  // Whether no lane's offset, active or not, can take the access out of the region.
  bool is_always_inside(const Region& memory) const;
};

// The address of lane 0 of a window, checked unless `is_safe`. It is good until the next window is opened.
class OpenWindow {
 public:
  OpenWindow(const MemoryAccess& access, const Window& from_lane_0, bool is_safe);

  Operand address() const { return address_; }
  // After the stores through a window whose shape says that it stores.
  void commit(Assembler& a) const;

 private:
  Operand address_;
  Reg checked_pointer_ = Reg::none;
};

// scalar_accesses.cpp
void access_once(const MemoryAccess& access);
BatchComponents access_each_lane(const MemoryAccess& access);
// Whether an atomic on one address can be combined over the batch first, and so lock the memory only once.
bool can_combine(const MemoryAccess& atomic);
BatchComponents combine_atomic(const MemoryAccess& atomic);

// vector_accesses.cpp
BatchComponents access_affine(const MemoryAccess& access, const ir::Instr& address, int32_t stride);
BatchComponents gather(const MemoryAccess& load);

}  // namespace scoria::cpu
