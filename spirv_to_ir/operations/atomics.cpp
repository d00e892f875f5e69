// Atomic operations and barriers. The IR's one memory barrier orders everything, so scopes and storage classes in
// the memory semantics make no difference.
#include "spirv_to_ir/memory/load_store.h"
#include "spirv_to_ir/operations/images.h"
#include "spirv_to_ir/operations/rules.h"

namespace scoria::spirv {
namespace {

using ir::AtomicOp;
using Semantics = spv::MemorySemanticsMask;

constexpr uint64_t mask(Semantics flag) { return static_cast<uint64_t>(flag); }
constexpr uint64_t both_ways = mask(Semantics::AcquireRelease) | mask(Semantics::SequentiallyConsistent);
constexpr uint64_t releases = mask(Semantics::Release) | both_ways;
constexpr uint64_t acquires = mask(Semantics::Acquire) | both_ways;

void memory_barrier(Operation& op) { op.b.emit(ir::Op::memory_barrier, 0, {}); }

// A subgroup runs in step, so only a workgroup or a patch has anyone to wait for.
void control_barrier(Operation& op) {
  const auto scope = static_cast<spv::Scope>(op.constant_operand(0));
  const ir::Stage stage = op.context.shader.info.stage;
  const bool waits = (stage == ir::Stage::compute || stage == ir::Stage::tessellation_control) &&
                     scope != spv::Scope::Subgroup && scope != spv::Scope::Invocation;
  op.b.emit(waits ? ir::Op::barrier : ir::Op::memory_barrier, 0, {});
}

Pointer atomic_pointer(const Operation& op, bool writes, bool allows_floats) {
  Pointer pointer = pointer_of(op.context, op.words[0]);
  const Kind kind = pointer.pointee->kind;
  if (!pointer.others_can_write()) invalid("the pointer is not into a buffer, an image or shared memory");
  if (kind != Kind::integer && !(allows_floats && kind == Kind::floating))
    invalid("it cannot work on {}", name_of(kind));
  if (pointer.pointee->bits < 32) unsupported("atomic operations on {} bits are not supported", pointer.pointee->bits);
  if (writes) check_writable(pointer);
  pointer.access = ir::Access::volatile_;
  return pointer;
}

// Runs `access` between the barriers that the semantics ask for.
template <typename Access>
void ordered(Operation& op, const Access& access) {
  const uint64_t semantics = op.constant_operand(2);
  if (semantics & releases) memory_barrier(op);
  access();
  if (semantics & acquires) memory_barrier(op);
}

ir::Value access_texel(Operation& op, const Pointer& pointer, ir::ImageAction action, Scalars texel,
                       AtomicOp atomic = {}) {
  ImageAccess access = *pointer.texel;
  access.operation.action = action;
  access.texel = texel;
  return emit_image_access(op.context, access, atomic);
}

void atomic_load(Operation& op) {
  const Pointer pointer = atomic_pointer(op, false, true);
  ordered(op, [&] {
    if (!pointer.texel) return op.define(load(op.context, pointer));
    op.define(op.b.extract(access_texel(op, pointer, ir::ImageAction::load, {}), 0));
  });
}

void atomic_store(Operation& op) {
  const Pointer pointer = atomic_pointer(op, true, true);
  const Scalars value = op.operand(3, *pointer.pointee);
  ordered(op, [&] {
    if (!pointer.texel) return store(op.context, pointer, value);
    access_texel(op, pointer, ir::ImageAction::store, value);
  });
}

void emit_atomic(Operation& op, AtomicOp atomic, ir::Value value, ir::Value comparand = nullptr) {
  const Pointer pointer = atomic_pointer(op, true, atomic == AtomicOp::exchange);
  check_same_type(op.context, *pointer.pointee, op.type);
  const std::array all = {pointer.texel ? nullptr : emit_address(op.context, pointer), value, comparand};
  const Scalars operands = std::span(all).first(comparand ? 3 : 2);
  ordered(op, [&] {
    if (pointer.texel)
      return op.define(access_texel(op, pointer, ir::ImageAction::atomic, operands.subspan(1), atomic));
    op.define(op.b.emit(ir::Op::atomic, op.type.bits, operands, ir::immediates(pointer.space, atomic)));
  });
}

ir::Value value_operand(const Operation& op, size_t index) {
  return op.operand(index, op.result(scalar(op.type.kind == Kind::floating ? Kind::floating : Kind::integer)))[0];
}

template <AtomicOp atomic>
void modify(Operation& op) {
  emit_atomic(op, atomic, value_operand(op, 3));
}

template <int amount>
void add_constant(Operation& op) {
  emit_atomic(op, AtomicOp::add, op.b.constant(op.result(scalar(Kind::integer)).bits, amount));
}

void subtract(Operation& op) {
  emit_atomic(op, AtomicOp::add, op.b.ineg(op.operand(3, op.result(scalar(Kind::integer)))[0]));
}

// The semantics for a failed comparison are never the stronger ones.
void compare_exchange(Operation& op) {
  ir::Value value = value_operand(op, 4);
  emit_atomic(op, AtomicOp::compare_exchange, value, value_operand(op, 5));
}

using enum spv::Op;
constexpr Rule rules[] = {
    {OpControlBarrier, control_barrier},
    {OpMemoryBarrier, memory_barrier},
    {OpAtomicLoad, atomic_load},
    {OpAtomicStore, atomic_store},
    {OpAtomicExchange, modify<AtomicOp::exchange>},
    {OpAtomicCompareExchange, compare_exchange},
    {OpAtomicIIncrement, add_constant<1>},
    {OpAtomicIDecrement, add_constant<-1>},
    {OpAtomicIAdd, modify<AtomicOp::add>},
    {OpAtomicISub, subtract},
    {OpAtomicSMin, modify<AtomicOp::imin>},
    {OpAtomicUMin, modify<AtomicOp::umin>},
    {OpAtomicSMax, modify<AtomicOp::imax>},
    {OpAtomicUMax, modify<AtomicOp::umax>},
    {OpAtomicAnd, modify<AtomicOp::iand>},
    {OpAtomicOr, modify<AtomicOp::ior>},
    {OpAtomicXor, modify<AtomicOp::ixor>},
};

}  // namespace

std::span<const Rule> atomic_rules() { return rules; }

}  // namespace scoria::spirv
