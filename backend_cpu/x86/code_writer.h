// Xbyak, writing into a buffer of ours; and a view of one allocated instruction as Xbyak operands.
#pragma once

#define XBYAK_NO_OP_NAMES
#include <xbyak/xbyak.h>

#include <vector>

#include "backend_cpu/x86/assembler.h"
#include "codegen/register_allocator.h"

namespace scoria::cpu {

inline const Xbyak::Reg64 worker_register(Xbyak::Operand::R15);
inline const Xbyak::Reg64 frame_register(Xbyak::Operand::RBP);

// The place of a jump's 32-bit displacement, to be filled in once its target is known.
struct ForwardJump {
  size_t end = 0;
};

// What is left to do for an instruction whose rare case goes out of line.
struct SlowPath {
  const codegen::Inst* inst = nullptr;
  ForwardJump entry;
  ForwardJump masked_entry;
  size_t resume = 0;
};

class CodeWriter : public Xbyak::CodeGenerator {
 public:
  CodeWriter(std::span<uint8_t> buffer, const codegen::MachineFunction& function, const codegen::Allocation& allocation,
             uint32_t batch_count)
      : CodeGenerator(buffer.size(), buffer.data()),
        frame_count(batch_count),
        function_(function),
        allocation_(allocation) {}

  // Xbyak's own labels cost a hash lookup each, and this is the hottest part of compiling a small shader.
  ForwardJump jump_forward() {
    db(0xe9);
    return leave_displacement();
  }
  ForwardJump jump_forward(Condition condition) {
    db(0x0f);
    db(0x80 | static_cast<int>(condition));
    return leave_displacement();
  }
  ForwardJump address_forward(const Xbyak::Reg64& to) {
    lea(to, ptr[rip]);
    return {getSize()};
  }
  void aim(ForwardJump jump, size_t target) { rewrite(jump.end - 4, target - jump.end, 4); }
  void land(ForwardJump jump) { aim(jump, getSize()); }

  static Xbyak::RegExp in_worker(size_t offset) { return worker_register + offset; }
  // Vector slots come first, since they must be aligned.
  Xbyak::RegExp slot(codegen::Reg reg) const {
    const size_t number = allocation_.slots[index(reg)];
    const size_t vectors = allocation_.slot_counts[static_cast<size_t>(RegClass::vector)];
    return frame_register + sizeof(Frame) +
           (is_vector(reg) ? number * vector_bytes : vectors * vector_bytes + number * 8);
  }
  bool is_vector(codegen::Reg reg) const { return function_.class_of(reg) == RegClass::vector; }

  const uint32_t frame_count;
  std::vector<SlowPath> slow_paths;

 private:
  ForwardJump leave_displacement() {
    dd(0);
    return {getSize()};
  }

  const codegen::MachineFunction& function_;
  const codegen::Allocation& allocation_;
};

// The names follow instructions.def. References to m are good until the next call.
class Operands {
 public:
  Operands(CodeWriter& x, const codegen::Inst& inst) : x_(x), inst_(inst) {}

  const codegen::Inst& inst() const { return inst_; }
  bool has(size_t use) const { return inst_.uses[use] != codegen::Reg::none; }
  Source source() const { return static_cast<Source>(inst_.modifiers[modifier_source]); }
  unsigned bytes() const { return inst_.modifiers[modifier_bytes]; }
  int32_t imm() const { return inst_.immediates[imm_main]; }
  int32_t displacement() const { return inst_.immediates[imm_displacement]; }

  Xbyak::Ymm d() const { return Xbyak::Ymm(inst_.def_place - first_vector_place); }
  Xbyak::Ymm a() const { return vector(use_a); }
  Xbyak::Ymm c() const { return vector(use_c); }
  Xbyak::Xmm d_low() const { return Xbyak::Xmm(d().getIdx()); }
  Xbyak::Xmm a_low() const { return Xbyak::Xmm(a().getIdx()); }
  const Xbyak::Operand& m() { return m_in_register() ? held(vector(use_m)) : memory(256); }
  const Xbyak::Operand& m_low() { return m_in_register() ? held(Xbyak::Xmm(vector(use_m).getIdx())) : memory(0); }
  const Xbyak::Operand& m_unsized() { return memory(0); }

  // At the instruction's width, but no narrower than 32 bits.
  Xbyak::Reg32e scalar_def() const { return general(inst_.def_place); }
  Xbyak::Reg32e scalar(size_t use) const { return general(inst_.use_places[use]); }
  // At exactly the instruction's width.
  const Xbyak::Operand& scalar_m() {
    return m_in_register() ? held(scalar(use_m).changeBit(8 * bytes())) : memory(8 * bytes());
  }

  // The memory operand without its index, and whole.
  Xbyak::RegExp base() const {
    const Xbyak::Reg64 reg = source() == Source::worker  ? worker_register
                             : source() == Source::frame ? frame_register
                                                         : scalar(use_base).cvt64();
    return reg + displacement();
  }
  Xbyak::Address address(uint32_t bits = 0) const {
    const Xbyak::AddressFrame frame(bits);
    if (source() == Source::reg) return frame[x_.slot(inst_.uses[use_m])];
    if (source() == Source::constant) return frame[x_.rip + (x_.getCode() + displacement())];
    return frame[has(use_index) ? base() + scalar(use_index).cvt64() * inst_.modifiers[modifier_scale] : base()];
  }

  // `op(register, operand)` for m, be it an immediate or not.
  template <typename Op>
  void with_m(const Xbyak::Reg32e& reg, Op op) {
    source() == Source::immediate ? op(reg, static_cast<uint32_t>(displacement())) : op(reg, scalar_m());
  }

  // `op(d, m)` computes d = d op m.
  template <typename Op>
  void two_address(Op op) {
    const bool def_is_m = m_in_register() && inst_.def_place == inst_.use_places[use_m];
    if (def_is_m && (inst_.traits & codegen::inst_trait::commutative)) return op(scalar_def(), scalar(use_a));
    const Xbyak::Reg32e work = def_is_m ? general(Xbyak::Operand::RAX) : scalar_def();
    if (work != scalar(use_a)) x_.mov(work, scalar(use_a));
    with_m(work, op);
    if (def_is_m) x_.mov(scalar_def(), work);
  }

  // Picks the form of fused multiply-add that overwrites the operand which shares the def's register.
  template <typename Form132, typename Form213, typename Form231>
  void fused(Form132 form_132, Form213 form_213, Form231 form_231) {
    const bool m_is_addend = imm() != 0;
    if (d() == c()) return m_is_addend ? form_213(d(), a(), m()) : form_231(d(), a(), m());
    if (d() == a()) return m_is_addend ? form_213(d(), c(), m()) : form_132(d(), c(), m());
    if (!m_in_register() || d() != vector(use_m)) x_.vmovups(d(), m());
    m_is_addend ? form_231(d(), a(), c()) : form_213(d(), a(), c());
  }

  bool m_in_register() const { return has(use_m) && inst_.use_places[use_m] != codegen::in_slot; }
  Xbyak::Reg32e general(int number) const { return Xbyak::Reg32e(number, bytes() == 8 ? 64 : 32); }

 private:
  Xbyak::Ymm vector(size_t use) const { return Xbyak::Ymm(inst_.use_places[use] - first_vector_place); }
  const Xbyak::Operand& held(const Xbyak::Reg& reg) { return register_ = reg; }
  const Xbyak::Operand& memory(uint32_t bits) { return address_ = address(bits); }

  CodeWriter& x_;
  const codegen::Inst& inst_;
  Xbyak::Reg register_;
  Xbyak::Address address_{0};
};

}  // namespace scoria::cpu
