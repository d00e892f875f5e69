// Encodes the instructions that check a whole access at once. If any of it is out of bounds, code out of line sends
// the access through Worker::bounce; see SlowAccess in abi.h.
#include <bit>

#include "backend_cpu/x86/sequences.h"

namespace scoria::cpu {
namespace {

using namespace Xbyak::util;

constexpr size_t bounce = offsetof(Worker, bounce);
constexpr size_t request = offsetof(Worker, slow_access);
constexpr uint32_t whole_slice = 0xff;

AccessShape shape_of(const Operands& o) { return std::bit_cast<AccessShape>(o.imm()); }

// The size's register, or else its spill slot.
template <typename Use>
void with_size(CodeWriter& x, Operands& o, Use use) {
  o.m_in_register() ? use(o.scalar(use_m).cvt64()) : use(ptr[x.slot(o.inst().uses[use_m])]);
}

// Leaves the window's offset in rax, and jumps if the window does not fit.
ForwardJump check_bounds(CodeWriter& x, Operands& o) {
  const int32_t addend = o.inst().immediates[imm_window_offset];
  const uint32_t bytes = shape_of(o).window_bytes();
  const auto constant_size = static_cast<uint32_t>(o.inst().immediates[imm_size]);
  o.has(use_index) ? x.lea(eax, ptr[o.scalar(use_index).cvt64() + addend]) : x.mov(eax, static_cast<uint32_t>(addend));
  if (o.has(use_m)) {
    x.lea(rdx, ptr[rax + bytes]);
    with_size(x, o, [&](const auto& size) { x.cmp(rdx, size); });
  } else if (constant_size >= bytes) {
    x.cmp(eax, constant_size - bytes);
  } else {
    return x.jump_forward();
  }
  return x.jump_forward(Condition::above);
}

// Fills in Worker::slow_access, but for the active lanes.
void describe_access(CodeWriter& x, Operands& o) {
  x.mov(dword[x.in_worker(request + offsetof(SlowAccess, window_offset))], eax);
  x.lea(rax, ptr[o.base()]);
  x.mov(ptr[x.in_worker(request + offsetof(SlowAccess, base))], rax);
  if (o.has(use_m)) {
    with_size(x, o, [&](const auto& size) { x.mov(rax, size); });
  } else {
    x.mov(eax, static_cast<uint32_t>(o.inst().immediates[imm_size]));
  }
  x.mov(dword[x.in_worker(request + offsetof(SlowAccess, size))], eax);
  x.mov(dword[x.in_worker(request + offsetof(SlowAccess, shape))], o.imm());
}

void encode_slow_dense_store(CodeWriter& x, Operands& o, const SlowPath& path, const uint8_t* host_call) {
  o.has(use_c) ? x.vmovmskps(edx, o.c()) : x.mov(edx, whole_slice);
  x.mov(dword[x.in_worker(request + offsetof(SlowAccess, active_lanes))], edx);
  x.test(edx, edx);
  x.aim(x.jump_forward(Condition::equal), path.resume);
  x.vmovups(ptr[x.in_worker(bounce)], o.a());
  describe_access(x, o);
  x.call(host_call);
  if (!o.has(use_c)) return;
  x.aim(x.jump_forward(), path.resume);
  // In bounds, but not every lane stores. vmaskmovps is slow on AMD, so it is kept from the other cases.
  x.land(path.masked_entry);
  x.test(edx, edx);
  x.aim(x.jump_forward(Condition::equal), path.resume);
  x.vmaskmovps(ptr[o.base() + rax], o.c(), o.a());
}

void encode_slow_path(CodeWriter& x, const SlowPath& path, const uint8_t* host_call) {
  Operands o(x, *path.inst);
  x.land(path.entry);
  switch (static_cast<X86>(path.inst->op)) {
    case X86::store_dense: encode_slow_dense_store(x, o, path, host_call); break;
    case X86::commit_window: x.call(host_call); break;
    case X86::store_window:
      x.mov(dword[x.in_worker(request + offsetof(SlowAccess, active_lanes))], whole_slice);
      describe_access(x, o);
      break;
    default: describe_access(x, o); x.call(host_call);
  }
  if (path.inst->def != Reg::none) x.lea(o.scalar_def().cvt64(), ptr[x.in_worker(bounce)]);
  x.aim(x.jump_forward(), path.resume);
}

void resume_here(CodeWriter& x, const Operands& o, ForwardJump entry, ForwardJump masked_entry = {}) {
  x.slow_paths.push_back({&o.inst(), entry, masked_entry, x.getSize()});
}

}  // namespace

void encode_load_window(CodeWriter& x, Operands& o) {
  const ForwardJump outside = check_bounds(x, o);
  x.lea(o.scalar_def().cvt64(), ptr[o.base() + rax]);
  resume_here(x, o, outside);
}

// It differs only in its slow path.
void encode_store_window(CodeWriter& x, Operands& o) { encode_load_window(x, o); }

void encode_commit_window(CodeWriter& x, Operands& o) {
  x.lea(rax, ptr[x.in_worker(bounce)]);
  x.cmp(rax, o.scalar(use_a).cvt64());
  resume_here(x, o, x.jump_forward(Condition::equal));
}

void encode_store_dense(CodeWriter& x, Operands& o) {
  const ForwardJump outside = check_bounds(x, o);
  ForwardJump partial;
  if (o.has(use_c)) {
    x.vmovmskps(edx, o.c());
    x.cmp(edx, whole_slice);
    partial = x.jump_forward(Condition::not_equal);
  }
  x.vmovups(ptr[o.base() + rax], o.a());
  resume_here(x, o, outside, partial);
}

void encode_gather_window(CodeWriter& x, Operands& o) {
  x.vmovups(ptr[x.in_worker(offsetof(Worker, lane_tables))], o.a());
  x.vtestps(o.c(), o.c());
  const ForwardJump outside = x.jump_forward(Condition::not_equal);
  x.lea(o.scalar_def().cvt64(), ptr[o.base()]);
  resume_here(x, o, outside);
}

void encode_slow_paths(CodeWriter& x) {
  if (x.slow_paths.empty()) return;
  const uint8_t* host_call = x.getCurr();
  encode_slow_path_call(x);
  for (const SlowPath& path : x.slow_paths) encode_slow_path(x, path, host_call);
}

}  // namespace scoria::cpu
