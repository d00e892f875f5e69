// Memory accesses by scalar instructions: one for the whole batch, or one for each active lane.
#include "backend_cpu/select/lane_loop.h"
#include "backend_cpu/select/memory_access.h"
#include "ir/evaluate.h"

namespace scoria::cpu {
namespace {

using ir::AtomicOp;
using Scalars = std::array<Scalar, ir::max_components>;

// The lane tables of the loop over lanes. Operands and then results take one each, from `data_table` on.
enum : unsigned { offset_table, base_table, size_table, data_table };

// Out of bounds, this is a copy that reads as 0 and is never written back.
Operand open_lane(const MemoryAccess& access, const Region& memory, Scalar offset) {
  AccessShape shape = access.shape();
  shape.stores = false;
  return OpenWindow(access, {memory, offset, shape}, access.is_always_inside(memory)).address();
}

void store_scalars(const MemoryAccess& store, const Region& memory, Scalar offset, const Scalars& values) {
  Assembler& a = store.s.a;
  const unsigned bytes = store.bytes();
  if (store.components == 1) {
    const Operand address = open_lane(store, memory, offset);
    return a.store_scalar(bytes, address, a.scalar_reg(values[0], bytes));
  }
  const OpenWindow window(store, {memory, offset, store.shape()}, store.is_always_inside(memory));
  for (unsigned i = 0; i < store.components; ++i)
    a.store_scalar(bytes, window.address() + i * bytes, a.scalar_reg(values[i], bytes));
  window.commit(a);
}

Reg update(const MemoryAccess& atomic, Operand address, const Scalars& values, bool locked) {
  Assembler& a = atomic.s.a;
  const Reg value = a.scalar_reg(values[0], atomic.bytes());
  const Reg comparand = atomic.data.size() > 1 ? a.scalar_reg(values[1], atomic.bytes()) : Reg::none;
  const int32_t op = static_cast<int32_t>(atomic.instr.atomic_op()) | (locked ? atomic_locked : 0);
  return a.scalar(X86::atomic, atomic.bytes(), value, address, op, comparand);
}

Operand result_table(const MemoryAccess& access, unsigned component) {
  return lane_table(data_table + access.data.size() + component);
}

void put_result(const MemoryAccess& access, unsigned component, Reg lane, Reg value) {
  if (!access.instr.is_used()) return;
  access.s.a.store_scalar(access.bytes(), result_table(access, component).indexed(lane, access.bytes()), value);
}

BatchComponents collect_results(const MemoryAccess& access) {
  BatchComponents results;
  const auto bytes = static_cast<int32_t>(access.bytes());
  for (uint32_t slice = 0; slice < access.s.plan.slices && !access.is_store; ++slice) {
    for (unsigned i = 0; i < access.components; ++i) {
      results[slice][i] =
          load_lanes(access.s.a, {result_table(access, i) + slice * slice_lanes * bytes, bytes}, access.bits, 1)[0];
    }
  }
  return results;
}

}  // namespace

void access_once(const MemoryAccess& access) {
  Selection& s = access.s;
  const Region memory = access.uniform_region();
  const Scalar offset = s.values.scalar(access.offset);
  if (access.is_store) {
    Scalars values;
    for (unsigned i = 0; i < access.components; ++i) values[i] = s.values.scalar(*access.data[i].def());
    return store_scalars(access, memory, offset, values);
  }
  const Operand address = open_lane(access, memory, offset);
  // Both forms are loaded, and one that goes unused is dropped. Two loads of memory that may change could disagree.
  const bool is_steady = access.instr.access() == ir::Access::read_only || access.space == ir::Space::shared;
  for_each_component(access.instr, [&](const ir::Instr& value, unsigned component) {
    const Operand from = address + component * access.bytes();
    const bool as_vector = access.bits >= 32 && (is_steady || is_read_as_float(value));
    if (is_steady || !as_vector) s.values.define_scalars(value)[0] = {s.a.scalar(X86::load, access.bytes(), from)};
    if (!as_vector) return;
    const Reg spread = s.a.vector(access.bits == 64 ? X86::vpbroadcastq : X86::vpbroadcastd, from);
    s.values.define_lanes(value)[0] = {spread, spread};
  });
}

BatchComponents access_each_lane(const MemoryAccess& access) {
  Selection& s = access.s;
  const StagedValue offset(s, access.offset, offset_table);
  const StagedValue base(s, access.base, base_table);
  const StagedValue size = access.size ? StagedValue(s, *access.size, size_table) : StagedValue();
  std::array<StagedValue, ir::max_components> data;
  for (unsigned i = 0; i < access.data.size(); ++i) data[i] = StagedValue(s, *access.data[i].def(), data_table + i);

  for_each_active_lane(s, [&](Reg lane) {
    const Scalar start = base.read(s, lane);
    const Region memory = access.region(start, access.size ? size.read(s, lane) : Scalar());
    Scalars values;
    for (unsigned i = 0; i < access.data.size(); ++i) values[i] = data[i].read(s, lane);
    if (access.is_store) return store_scalars(access, memory, offset.read(s, lane), values);
    const Operand address = open_lane(access, memory, offset.read(s, lane));
    // One thread owns a workgroup, so shared memory needs no lock.
    if (!access.instr.is_load())
      return put_result(access, 0, lane, update(access, address, values, access.space != ir::Space::shared));
    for (unsigned i = 0; i < access.components; ++i) {
      put_result(access, i, lane, s.a.scalar(X86::load, access.bytes(), address + i * access.bytes()));
    }
  });
  return collect_results(access);
}

bool can_combine(const MemoryAccess& atomic) {
  const AtomicOp op = atomic.instr.atomic_op();
  if (atomic.space == ir::Space::shared || op == AtomicOp::exchange || op == AtomicOp::compare_exchange) return false;
  return op == AtomicOp::add || !atomic.instr.is_used();
}

// The lanes update a cell of this thread's, which then updates the memory.
BatchComponents combine_atomic(const MemoryAccess& atomic) {
  Selection& s = atomic.s;
  const unsigned bytes = atomic.bytes();
  const Operand cell = lane_table(offset_table);
  const uint64_t identity = ir::reduction_identity(ir::arithmetic_of(atomic.instr.atomic_op()), atomic.bits);
  s.a.store_scalar(bytes, cell, s.a.scalar_reg({Reg::none, identity}, bytes));
  const StagedValue value(s, *atomic.data[0].def(), data_table);
  for_each_active_lane(
      s, [&](Reg lane) { put_result(atomic, 0, lane, update(atomic, cell, {value.read(s, lane)}, false)); });

  const Region memory = atomic.uniform_region();
  const Operand address = open_lane(atomic, memory, s.values.scalar(atomic.offset));
  const Reg old = update(atomic, address, {Scalar{s.a.scalar(X86::load, bytes, cell)}}, true);
  BatchComponents results = collect_results(atomic);
  const Reg before = broadcast(s.a, old, bytes);
  for (uint32_t slice = 0; slice < s.plan.slices; ++slice) {
    Slice& sum = results[slice][0];
    sum.low = s.a.vector(bytes == 8 ? X86::vpaddq : X86::vpaddd, sum.low, before);
    if (bytes == 8) sum.high = s.a.vector(X86::vpaddq, sum.high, before);
  }
  return results;
}

}  // namespace scoria::cpu
