#include "backend_cpu/select/memory_access.h"

#include <algorithm>

namespace scoria::cpu {
namespace {

using ir::Instr;
using ir::Op;
using ir::Space;

size_t offset_index(const Instr& access) {
  return access.op == Op::load_bounded || access.op == Op::store_bounded || access.op == Op::atomic_bounded ? 2 : 1;
}

bool suits_window(const MemoryAccess& access, std::optional<int32_t> stride) {
  constexpr int32_t longest = max_window_bytes / slice_lanes - 32;
  return stride && *stride >= -longest && *stride <= longest && !(access.is_store && *stride == 0);
}

BatchComponents access_lanes(const MemoryAccess& access, bool has_one_region) {
  const Selection& s = access.s;
  if (!access.is_store && !access.instr.is_load()) {
    const bool combine = has_one_region && s.uniformity.is_uniform(access.offset) && can_combine(access);
    return combine ? combine_atomic(access) : access_each_lane(access);
  }
  // A device address varies in its base, and anything else in its offset.
  const bool is_global = access.space == Space::global;
  if (is_global ? !s.uniformity.is_uniform(access.offset) : !has_one_region) return access_each_lane(access);
  const Instr& address = is_global ? access.base : access.offset;
  const std::optional<int32_t> stride = s.likely_strides[address];
  if (suits_window(access, stride)) return access_affine(access, address, stride.value_or(0));
  return access.is_store || is_global ? access_each_lane(access) : gather(access);
}

}  // namespace

MemoryAccess::MemoryAccess(Selection& selection, const Instr& access)
    : s(selection),
      instr(access),
      space(access.space()),
      base(*access.operand(0)),
      size(offset_index(access) == 2 ? access.operand(1) : nullptr),
      offset(*access.operand(offset_index(access))),
      data(access.operands.subspan(offset_index(access) + 1)),
      is_store(access.bits == 0),
      bits(is_store ? data[0].def()->bits : access.bits),
      components(is_store ? data.size() : access.components) {}

Region MemoryAccess::region(Scalar base_value, Scalar size_value) const {
  if (space == Space::shared) return {Operand::in_worker(shared_memory_offset), {Reg::none, s.shader.info.shared_size}};
  if (space != Space::private_) return {Operand::at(s.a.scalar_reg(base_value, 8)), size_value};
  const uint32_t frame_bytes = private_bytes(s.shader, s.plan);
  return {Operand::in_frame(-static_cast<int32_t>(frame_bytes)), {Reg::none, frame_bytes}};
}

bool MemoryAccess::is_always_inside(const Region& memory) const {
  return memory.size.is_constant() && uint64_t{s.upper_bounds[offset]} + bytes() * components <= memory.size.addend;
}

OpenWindow::OpenWindow(const MemoryAccess& access, const Window& from_lane_0, bool is_safe) {
  Assembler& a = access.s.a;
  const auto& [memory, offset, shape] = from_lane_0;
  if (access.space == Space::global) {
    const bool is_near = offset.is_constant() && offset.addend <= INT32_MAX / 2;
    address_ = is_near ? memory.start + offset.addend : memory.start.indexed(a.scalar_reg(offset));
  } else if (is_safe) {
    address_ = memory.start.indexed(offset.reg) + offset.addend;
  } else {
    const X86 check = shape.stores ? X86::store_window : X86::load_window;
    checked_pointer_ = a.check(check, {memory, offset.plus(-shape.lead()), shape});
    address_ = Operand::at(checked_pointer_) + shape.lead();
  }
}

void OpenWindow::commit(Assembler& a) const {
  if (checked_pointer_ != Reg::none) a.effect(X86::commit_window, checked_pointer_);
}

void select_memory_access(Selection& s, const Instr& instr) {
  const MemoryAccess access(s, instr);
  const auto is_uniform = [&](const ir::Use& use) { return s.uniformity.is_uniform(*use.def()); };
  if ((access.is_store || instr.is_load()) && std::ranges::all_of(instr.operands, is_uniform))
    return access_once(access);

  const BatchComponents results =
      access_lanes(access, std::ranges::all_of(instr.operands.first(offset_index(instr)), is_uniform));
  if (access.is_store) return;
  for_each_component(access.instr, [&](const Instr& value, unsigned component) {
    const Lanes lanes = s.values.define_lanes(value);
    for (size_t slice = 0; slice < lanes.size(); ++slice) lanes[slice] = results[slice][component];
  });
}

}  // namespace scoria::cpu
