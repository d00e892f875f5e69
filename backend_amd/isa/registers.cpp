#include "backend_amd/isa/registers.h"

#include <algorithm>
#include <bit>

#include "support/bits.h"

namespace scoria::amd {
namespace {

using I = Instruction;

unsigned dwords(Type type, unsigned wave_size) {
  return type == Type::mask ? wave_size / 32 : divide_up(size_in_bytes(type), 4U);
}

unsigned memory_data_size(const OpcodeInfo& op) {
  return dwords(op.src[I::data], 32) * (op.atomic() == Atomic::compare_swap ? 2 : 1);
}

unsigned flat_src_size(const Instruction& in, const OpcodeInfo& op, unsigned slot) {
  const bool has_base = op.format != Format::flat && !in.src[I::resource].is_none();
  const bool is_scratch = op.format == Format::scratch;
  switch (slot) {
    case I::address: return is_scratch ? !in.src[I::address].is_none() : has_base ? 1 : 2;
    case I::data: return memory_data_size(op);
    case I::resource: return !has_base ? 0 : is_scratch ? 1 : 2;
    default: return 0;
  }
}

unsigned buffer_src_size(const Instruction& in, const OpcodeInfo& op, unsigned slot) {
  if (op.traits == 0) return 0;  // It invalidates a cache.
  switch (slot) {
    case I::address: return in.idxen + in.offen;
    case I::data: return memory_data_size(op);
    case I::resource: return 4;
    default: return slot == I::soffset;
  }
}

unsigned image_src_size(const Instruction& in, const OpcodeInfo& op, unsigned slot) {
  const bool is_scattered = !in.src[I::more_addresses].is_none();
  switch (slot) {
    case I::address: return is_scattered ? 1 : image_address_count(in);
    case I::data: return op.src[I::data] == Type::none ? 0 : std::popcount(in.dmask);
    case I::resource: return 8;
    case I::sampler: return op.has(trait::samples) ? 4 : 0;
    default: break;
  }
  const unsigned index = slot - I::more_addresses + 1;
  const unsigned count = image_address_count(in);
  if (!is_scattered || index >= count) return 0;
  return slot == I::max_sources - 1 ? count - index : 1;
}

}  // namespace

unsigned image_address_count(const Instruction& in) {
  if (in.opcode == Opcode::image_get_resinfo) return 1;
  const OpcodeInfo& op = info(in.opcode);
  constexpr Traits single =
      trait::has_offset | trait::has_bias | trait::has_compare | trait::has_lod | trait::has_min_lod;
  return std::popcount(op.traits & single) + coordinate_count(in.dim) +
         (op.has(trait::has_gradients) ? 2 * gradient_count(in.dim) : 0);
}

Operand image_address(const Instruction& in, unsigned index) {
  if (index == 0 || in.src[I::more_addresses].is_none()) return in.src[I::address] + index;
  const unsigned listed = std::min(index, 4U);
  return in.src[I::more_addresses + listed - 1] + (index - listed);
}

unsigned dst_size(const Instruction& in, unsigned wave_size) {
  const OpcodeInfo& op = info(in.opcode);
  if (op.dst == Type::none) return 0;
  const bool is_atomic = op.atomic() != Atomic::none;
  if (is_atomic && op.format != Format::ds && !in.glc) return 0;
  if (op.format == Format::mimg)
    return op.has(trait::gathers) ? 4 : std::popcount(in.dmask) / (op.atomic() == Atomic::compare_swap ? 2 : 1);
  return dwords(op.dst, wave_size) * (op.has(trait::two_addresses) ? 2 : 1);
}

unsigned src_size(const Instruction& in, unsigned slot, unsigned wave_size) {
  const OpcodeInfo& op = info(in.opcode);
  switch (op.format) {
    case Format::exp: return slot < 4 && !in.src[slot].is_none();
    case Format::flat:
    case Format::global:
    case Format::scratch: return flat_src_size(in, op, slot);
    case Format::mubuf:
    case Format::mtbuf: return buffer_src_size(in, op, slot);
    case Format::mimg: return image_src_size(in, op, slot);
    default: break;
  }
  const Type type = slot % 4 == 3  ? Type::none
                    : slot < 4     ? op.src[slot]
                    : in.is_dual() ? info(in.dual).src[slot - 4]
                                   : Type::none;
  return dwords(type, wave_size);
}

OperandClass dst_class(const Instruction& in) {
  const Format format = info(in.opcode).format;
  const bool is_scalar = format <= Format::smem || format == Format::vopc || in.opcode == Opcode::v_readlane_b32 ||
                         in.opcode == Opcode::v_readfirstlane_b32;
  return is_scalar ? OperandClass::scalar : OperandClass::vgpr;
}

OperandClass src_class(const Instruction& in, unsigned slot) {
  using enum OperandClass;
  const OpcodeInfo& op = info(in.is_dual() && slot >= 4 ? in.dual : in.opcode);
  if (op.format == Format::sopk || op.format == Format::smem) return scalar;
  if (op.is_salu()) return uniform;
  if (op.is_vmem()) {
    if (slot == I::soffset && op.format != Format::mimg) return uniform;
    return slot == I::resource || slot == I::sampler ? scalar : vgpr;
  }
  if (!op.is_valu() || op.format == Format::vinterp) return vgpr;
  if (slot % 4 == 2 && op.src[2] == Type::mask) return scalar;
  switch (in.opcode) {
    case Opcode::v_writelane_b32: return uniform;
    case Opcode::v_readlane_b32:
    case Opcode::v_readfirstlane_b32:
    case Opcode::v_permlane16_b32:
    case Opcode::v_permlanex16_b32:
    case Opcode::v_permlane64_b32:
    case Opcode::v_movrels_b32:
    case Opcode::v_swap_b32: return slot == 0 ? vgpr : uniform;
    default: return in.dpp.kind != Dpp::Kind::none && slot < 2 ? vgpr : any;
  }
}

void RegisterList::add(Operand operand, unsigned count) {
  if (count == 0 || operand.is_none() || operand.is_constant() || operand == null_sgpr) return;
  ranges_[size_++] = {operand.code, static_cast<uint16_t>(count)};
}

bool RegisterList::overlaps(RegisterRange range) const {
  return std::any_of(begin(), end(), [&](RegisterRange own) { return own.overlaps(range); });
}

RegisterList registers_read(const Instruction& in, unsigned wave_size) {
  const OpcodeInfo& op = info(in.opcode);
  RegisterList list;
  for (unsigned slot = 0; slot < I::max_sources; ++slot) {
    if (!in.src[slot].is_none()) list.add(in.src[slot], src_size(in, slot, wave_size));
  }
  if (op.has(trait::reads_dst)) list.add(in.dst, dst_size(in, wave_size));
  if (in.is_dual() && info(in.dual).has(trait::reads_dst)) list.add(in.carry, 1);
  if (op.has(trait::reads_vcc)) list.add(vcc, wave_size / 32);
  if (op.has(trait::reads_exec)) list.add(exec, op.dst == Type::none ? wave_size / 32 : dst_size(in, wave_size));
  if (op.has(trait::reads_m0)) list.add(m0, 1);
  return list;
}

RegisterList registers_written(const Instruction& in, unsigned wave_size) {
  const OpcodeInfo& op = info(in.opcode);
  RegisterList list;
  list.add(in.dst, dst_size(in, wave_size));
  list.add(in.carry, in.is_dual() ? 1 : wave_size / 32);
  if (op.has(trait::writes_exec)) list.add(exec, op.dst == Type::none ? wave_size / 32 : dst_size(in, wave_size));
  if (in.opcode == Opcode::v_swap_b32) list.add(in.src[0], 1);
  return list;
}

}  // namespace scoria::amd
