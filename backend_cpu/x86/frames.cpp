// Encodes the passing of control: from the host and back, and from batch to batch at barriers. See abi.h.
#include <array>

#include "backend_cpu/x86/sequences.h"

namespace scoria::cpu {
namespace {

using namespace Xbyak::util;

// By the System V ABI.
const std::array callee_saved = {rbx, rbp, r12, r13, r14, r15};
const std::array caller_saved = {rcx, rsi, rdi, r8, r9, r10, r11};
constexpr int vector_registers = 16;

template <size_t Count>
void pop_all(CodeWriter& x, const std::array<Xbyak::Reg64, Count>& registers) {
  for (auto reg = registers.rbegin(); reg != registers.rend(); ++reg) x.pop(*reg);
}

Xbyak::Address resume_field(const Xbyak::Reg64& frame) { return qword[frame + offsetof(Frame, resume)]; }
Xbyak::Address next_field(const Xbyak::Reg64& frame) { return qword[frame + offsetof(Frame, next)]; }

void run_next_batch(CodeWriter& x) {
  x.mov(frame_register, next_field(frame_register));
  x.jmp(resume_field(frame_register));
}

}  // namespace

void encode_prologue(CodeWriter& x) {
  for (const Xbyak::Reg64& reg : callee_saved) x.push(reg);
  x.mov(worker_register, rdi);
  x.mov(frame_register, ptr[x.in_worker(offsetof(Worker, first_frame))]);
}

void encode_epilogue(CodeWriter& x) {
  x.vzeroupper();
  pop_all(x, callee_saved);
  x.ret();
}

void encode_barrier(CodeWriter& x, Operands& /*o*/) {
  const ForwardJump resume = x.address_forward(rax);
  x.mov(resume_field(frame_register), rax);
  run_next_batch(x);
  x.land(resume);
}

// A batch that gets here passes its turn until all have; the last then sends each on from here.
void encode_end_workgroup(CodeWriter& x, Operands& /*o*/) {
  const Xbyak::Address running = dword[x.in_worker(offsetof(Worker, running_batches))];
  x.dec(running);
  const ForwardJump last = x.jump_forward(Condition::equal);
  const ForwardJump pass = x.address_forward(rax);
  x.mov(resume_field(frame_register), rax);
  x.land(pass);
  run_next_batch(x);

  x.land(last);
  x.mov(running, x.frame_count);
  const ForwardJump resume = x.address_forward(rax);
  x.mov(frame_register, ptr[x.in_worker(offsetof(Worker, first_frame))]);
  x.mov(rdx, frame_register);
  const uint8_t* next_frame = x.getCurr();
  x.mov(resume_field(rdx), rax);
  x.mov(rdx, next_field(rdx));
  x.cmp(rdx, frame_register);
  x.jne(next_frame);
  x.land(resume);
}

void encode_call_host(CodeWriter& x, Operands& /*o*/) {
  const auto word = [&](size_t index) { return qword[x.in_worker(offsetof(Worker, host_call) + 8 * index)]; };
  x.mov(rdi, word(1));
  x.mov(rsi, word(2));
  x.mov(rdx, word(3));
  x.lea(rcx, ptr[x.in_worker(offsetof(Worker, host_call_rows))]);
  x.push(rax);  // Aligns the stack.
  x.vzeroupper();
  x.call(word(0));
  x.pop(rax);
}

void encode_slow_path_call(CodeWriter& x) {
  // Two return addresses and thirteen registers are on the stack, and a call needs it aligned to 16.
  constexpr uint32_t stack_bytes = vector_registers * vector_bytes + 8;
  for (const Xbyak::Reg64& reg : caller_saved) x.push(reg);
  x.sub(rsp, stack_bytes);
  for (int i = 0; i < vector_registers; ++i) x.vmovups(ptr[rsp + i * vector_bytes], Xbyak::Ymm(i));
  x.vzeroupper();
  x.mov(rdi, worker_register);
  x.call(qword[x.in_worker(offsetof(Worker, slow_path))]);
  for (int i = 0; i < vector_registers; ++i) x.vmovups(Xbyak::Ymm(i), ptr[rsp + i * vector_bytes]);
  x.add(rsp, stack_bytes);
  pop_all(x, caller_saved);
  x.ret();
}

}  // namespace scoria::cpu
