// The addresses of memory instructions, and their checks: scalar, LDS, scratch, global, flat and buffer.
#include <algorithm>

#include "backend_amd/emulator/units/lanes.h"
#include "backend_amd/emulator/units/transfer.h"
#include "backend_amd/emulator/units/units.h"

SCORIA_BEGIN_AVX2
namespace scoria::amd::emulator {
namespace {

using I = Instruction;

struct alignas(32) Offsets : std::array<uint32_t, 64> {};

// `from` may be `to`, or null for zeros.
void add_to_all(const Wave& wave, Offsets& to, const uint32_t* from, uint32_t addend) {
  for (unsigned lane = 0; lane < wave.size; lane += 8) store(&to[lane], (from ? load(from + lane) : Words{}) + addend);
}

// The lanes whose value is at least `low`, and below `end`.
uint64_t lanes_between(const Wave& wave, const uint32_t* values, uint32_t low, int64_t end) {
  if (end <= low) return 0;
  const auto span = static_cast<uint32_t>(std::min<int64_t>(end - 1, UINT32_MAX) - low);
  uint64_t lanes = 0;
  for (unsigned lane = 0; lane < wave.size; lane += 8) lanes |= compress(load(values + lane) - low <= span) << lane;
  return lanes;
}

// The lanes whose `bytes` at that offset are all among the first `size`.
uint64_t lanes_inside(const Wave& wave, const uint32_t* offsets, unsigned bytes, int64_t size) {
  return lanes_between(wave, offsets, 0, size - bytes + 1);
}

Allocation find_allocation(const Wave& wave, const Step& step, uint64_t address, unsigned bytes) {
  Group& group = *wave.group;
  for (const Allocation& recent : group.recent_allocations) {
    if (recent.holds(address, bytes)) return recent;
  }
  Allocation found{reinterpret_cast<uintptr_t>(group.flow->code.data()), 4 * group.flow->code.size()};
  if (found.holds(address, bytes) && info(step.origin->instruction.opcode).has(trait::loads)) return found;
  found = group.environment->memory ? group.environment->memory->find(address) : Allocation();
  if (!found.holds(address, bytes)) {
    wave.report(Rule::address, step,
                fmt::format("the {} bytes at {:#x} are not inside any allocation", bytes, address));
  }
  return group.recent_allocations[group.allocations_found++ % group.recent_allocations.size()] = found;
}

void check_allocations(const Wave& wave, const Step& step, const Addresses& at, unsigned bytes) {
  for (uint64_t rest = at.lanes; rest != 0;) {
    const uint64_t offset = at.offsets[std::countr_zero(rest)];
    const Allocation allocation = find_allocation(wave, step, at.base + offset, bytes);
    const uint64_t room_before = at.base + offset - allocation.address;
    const uint64_t room_after = std::min<uint64_t>(allocation.size - room_before - bytes, UINT32_MAX);
    rest &= ~lanes_between(wave, at.offsets, offset - std::min(offset, room_before), offset + room_after + 1);
  }
}

void run_checked(const Wave& wave, const Step& step, const Transfer& transfer, const Addresses& at, bool is_shared) {
  if (is_shared) check_allocations(wave, step, at, transfer.bytes);
  for (unsigned lane = 0; transfer.op->atomic() != Atomic::none && lane < wave.size; lane += 8) {
    const Words misalignment = (load(at.offsets + lane) + static_cast<uint32_t>(at.base)) & (transfer.bytes - 1);
    if ((compress(misalignment != 0) & at.lanes >> lane) != 0)
      wave.report(Rule::address, step, "the address is misaligned");
  }
  run_transfer(transfer, at, is_shared);
}

void access_lds(const Wave& wave, const Step& step, const Transfer& transfer, const uint32_t* offsets, uint64_t lanes) {
  const uint32_t declared = wave.group->flow->info.lds_bytes;
  const auto base = reinterpret_cast<uintptr_t>(wave.group->lds.data());
  if ((lanes & ~lanes_inside(wave, offsets, transfer.bytes, declared)) == 0) {
    return run_checked(wave, step, transfer, {base, offsets, lanes}, false);
  }
  for (unsigned index = 0; index < transfer.parts(); ++index) {
    const Transfer part = transfer.part(index);
    Offsets at;
    add_to_all(wave, at, offsets, 4 * index);
    const uint64_t inside = lanes & lanes_inside(wave, at.data(), part.bytes, align_up(declared, 1024U));
    if (const uint64_t undeclared = inside & ~lanes_inside(wave, at.data(), part.bytes, declared)) {
      wave.report(Rule::address, step,
                  fmt::format("LDS address {} is beyond the {} bytes that are declared",
                              at[std::countr_zero(undeclared)], declared));
    }
    run_checked(wave, step, part, {base, at.data(), inside}, false);
    zero_result(part, lanes & ~inside);
  }
}

void access_scratch(const Wave& wave, const Step& step, const Transfer& transfer, const uint32_t* offsets,
                    uint64_t lanes) {
  const uint32_t declared = wave.group->flow->info.scratch_bytes;
  if (const uint64_t outside = lanes & ~lanes_inside(wave, offsets, transfer.bytes, declared)) {
    wave.report(Rule::address, step,
                fmt::format("scratch address {} is beyond the {} bytes that are declared",
                            offsets[std::countr_zero(outside)], declared));
  }
  Offsets at;
  for (unsigned lane = 0; lane < wave.size; lane += 8)
    store(&at[lane], load(offsets + lane) + (lane_numbers() + lane) * wave.scratch_stride);
  run_checked(wave, step, transfer, {reinterpret_cast<uintptr_t>(wave.scratch), at.data(), lanes}, false);
}

void run_lds(Wave& wave, const Step& step) {
  const Instruction& in = step.origin->instruction;
  Transfer transfer(wave, in);
  const uint32_t* address = wave.row(in.src[I::address]);
  Offsets first;
  if (!transfer.op->has(trait::two_addresses)) {
    add_to_all(wave, first, address, in.immediate);
    return access_lds(wave, step, transfer, first.data(), wave.active());
  }
  const uint32_t unit = transfer.bytes * (transfer.op->has(trait::stride64) ? 64 : 1);
  Offsets second;
  add_to_all(wave, first, address, (in.immediate & 255) * unit);
  add_to_all(wave, second, address, (in.immediate >> 8) * unit);
  access_lds(wave, step, transfer, first.data(), wave.active());
  if (transfer.dst) transfer.dst += transfer.bytes / 4 * wave.size;
  if (transfer.data) transfer.data = wave.row(in.src[2]);
  access_lds(wave, step, transfer, second.data(), wave.active());
}

void run_scratch(Wave& wave, const Step& step) {
  const Instruction& in = step.origin->instruction;
  Offsets offsets;
  add_to_all(wave, offsets, in.src[I::address].is_none() ? nullptr : wave.row(in.src[I::address]),
             wave.scalar(step.src[0].low) + in.immediate);
  access_scratch(wave, step, Transfer(wave, in), offsets.data(), wave.active());
}

// With 64-bit addresses in VGPRs, the lanes that have the same high dword go together.
void run_flat(Wave& wave, const Step& step) {
  const Instruction& in = step.origin->instruction;
  const Transfer transfer(wave, in);
  Offsets low;
  add_to_all(wave, low, wave.row(in.src[I::address]), 0);
  if (!in.src[I::resource].is_none()) {
    return run_checked(wave, step, transfer, {wave.scalar(step.src[0]) + in.immediate, low.data(), wave.active()},
                       true);
  }
  const uint32_t* highs = wave.row(in.src[I::address] + 1);
  for (uint64_t rest = wave.active(); rest != 0;) {
    const uint32_t high = highs[std::countr_zero(rest)];
    const uint64_t lanes = rest & lanes_between(wave, highs, high, int64_t{high} + 1);
    rest &= ~lanes;
    if (transfer.op->format == Format::flat && (high == shared_aperture || high == private_aperture)) {
      Offsets offsets;
      add_to_all(wave, offsets, low.data(), in.immediate);
      (high == shared_aperture ? access_lds : access_scratch)(wave, step, transfer, offsets.data(), lanes);
    } else {
      run_checked(wave, step, transfer, {(uint64_t{high} << 32) + in.immediate, low.data(), lanes}, true);
    }
  }
}

struct BufferDescriptor {
  explicit BufferDescriptor(const uint32_t* words)
      : base(words[0] | uint64_t{words[1] & 0xffff} << 32),
        stride(words[1] >> 16 & 0x3fff),
        element_size(words[1] >> 30 == 0 || stride == 0 ? 0 : 2U << (words[1] >> 30)),
        records(words[2]),
        selectors(words[3] & 0xfff),
        format(words[3] >> 12 & 63),
        index_stride(8U << (words[3] >> 21 & 3)),
        adds_lane((words[3] >> 23 & 1) != 0),
        range_check(static_cast<RangeCheck>(words[3] >> 28 & 3)) {
    if (element_size != 0 && range_check == RangeCheck::raw) range_check = RangeCheck::index_and_offset;
  }

  enum class RangeCheck : uint8_t { index_and_offset, index, empty, raw };  // OOB_SELECT

  uint64_t base;
  uint32_t stride;
  uint32_t element_size;  // 0 unless it is swizzled.
  uint32_t records;
  uint32_t selectors;
  uint32_t format;
  uint32_t index_stride;
  bool adds_lane;
  RangeCheck range_check;
};

// An instruction's index and offset for each lane.
class BufferAccess {
 public:
  BufferAccess(const Wave& wave, const Step& step)
      : buffer(&wave.scalars[step.origin->instruction.src[I::resource].code]),
        wave_(wave),
        soffset_(wave.scalar(step.src[0].low)) {
    const Instruction& in = step.origin->instruction;
    add_to_all(wave, offsets_, in.offen ? wave.row(in.src[I::address] + in.idxen) : nullptr, in.immediate);
    is_plain_ = !in.idxen && !buffer.adds_lane && buffer.element_size == 0 &&
                buffer.range_check == BufferDescriptor::RangeCheck::raw;
    for (unsigned lane = 0; lane < wave.size && !is_plain_; lane += 8) {
      const Words index = in.idxen ? load(wave.row(in.src[I::address]) + lane) : Words{};
      store(&indices_[lane], buffer.adds_lane ? index + lane_numbers() + lane : index);
    }
  }

  // The active lanes that pass the descriptor's range check.
  Addresses locate(unsigned bytes) {
    Addresses at{buffer.base + soffset_, offsets_.data(), wave_.active() & in_range(bytes)};
    if (is_plain_) return at;
    for (unsigned lane = 0; lane < wave_.size; lane += 8) {
      Words index = load(&indices_[lane]);
      Words offset = load(&offsets_[lane]);
      if (buffer.element_size != 0) {
        const Words low_index = index & (buffer.index_stride - 1);
        const Words low_offset = offset & (buffer.element_size - 1);
        index -= low_index;
        offset = (offset - low_offset) * buffer.index_stride + low_index * buffer.element_size + low_offset;
      }
      store(&located_[lane], index * buffer.stride + offset);
    }
    at.offsets = located_.data();
    return at;
  }

  bool straddles_elements(unsigned bytes) const {
    uint64_t lanes = 0;
    for (unsigned lane = 0; lane < wave_.size && buffer.element_size != 0; lane += 8) {
      lanes |= compress((load(&offsets_[lane]) & (buffer.element_size - 1)) + bytes > buffer.element_size) << lane;
    }
    return (lanes & wave_.active()) != 0;
  }

  void advance(uint32_t bytes) { add_to_all(wave_, offsets_, offsets_.data(), bytes); }

  const BufferDescriptor buffer;

 private:
  uint64_t in_range(unsigned bytes) const {
    using enum BufferDescriptor::RangeCheck;
    if (buffer.range_check == raw)
      return lanes_inside(wave_, offsets_.data(), bytes, int64_t{buffer.records} - soffset_);
    if (buffer.range_check == empty) return buffer.records == 0 ? 0 : ~uint64_t{0};
    const uint64_t lanes = lanes_between(wave_, indices_.data(), 0, buffer.records);
    return buffer.range_check == index ? lanes : lanes & lanes_inside(wave_, offsets_.data(), bytes, buffer.stride);
  }

  const Wave& wave_;
  uint32_t soffset_;
  bool is_plain_ = false;
  Offsets offsets_;
  Offsets indices_;
  Offsets located_;
};

void run_buffer(Wave& wave, const Step& step) {
  const Transfer transfer(wave, step.origin->instruction);
  BufferAccess access(wave, step);
  const Addresses whole = access.locate(transfer.bytes);
  if (whole.lanes == wave.active() && !access.straddles_elements(transfer.bytes)) {
    return run_checked(wave, step, transfer, whole, true);
  }
  for (unsigned index = 0; index < transfer.parts(); ++index, access.advance(4)) {
    const Transfer part = transfer.part(index);
    const Addresses at = access.locate(part.bytes);
    run_checked(wave, step, part, at, true);
    zero_result(part, wave.active() & ~at.lanes);
  }
}

void run_formatted_buffer(Wave& wave, const Step& step) {
  const Instruction& in = step.origin->instruction;
  const Transfer transfer(wave, in);
  BufferAccess access(wave, step);
  const bool is_typed = transfer.op->format == Format::mtbuf;
  const std::optional<BufferFormat> format = buffer_format(is_typed ? in.buffer_format : access.buffer.format);
  if (!format) return zero_result(transfer, wave.active());
  const Addresses at = access.locate(format->size_in_bytes());
  check_allocations(wave, step, at, format->size_in_bytes());
  constexpr uint32_t xyzw = 07654;
  transfer_formatted(transfer, *format, is_typed ? xyzw : access.buffer.selectors, at, wave.active() & ~at.lanes);
}

// Scalar loads ignore the two low bits of an address.
void run_scalar_load(Wave& wave, const Step& step) {
  const Instruction& in = step.origin->instruction;
  const OpcodeInfo& op = info(in.opcode);
  const unsigned bytes = size_in_bytes(op.dst);
  const int64_t offset = int64_t{wave.scalar(step.src[1].low)} + in.immediate;
  uint64_t base = wave.scalar(step.src[0]);
  unsigned in_range = bytes;
  if (op.src[0] == Type::b128) {
    const BufferDescriptor buffer(&wave.scalars[in.src[0].code]);
    base = buffer.base;
    in_range =
        std::clamp<int64_t>(int64_t{buffer.records} * std::max(buffer.stride, 1U) - (offset & ~3), 0, bytes) & ~3;
  }
  const uint64_t address = (base + offset) & ~uint64_t{3};
  uint32_t* dst = &wave.scalars[in.dst.code];
  if (in_range != 0) {
    find_allocation(wave, step, address, in_range);
    std::memcpy(dst, reinterpret_cast<const void*>(address), in_range);
  }
  std::fill(dst + in_range / 4, dst + bytes / 4, 0);
}

}  // namespace

Handler memory_handler(const OpcodeInfo& op) {
  switch (op.format) {
    case Format::smem: return run_scalar_load;
    case Format::ds: return run_lds;
    case Format::scratch: return run_scratch;
    case Format::flat:
    case Format::global: return run_flat;
    default: return op.has(trait::formatted) ? run_formatted_buffer : run_buffer;
  }
}

}  // namespace scoria::amd::emulator
SCORIA_END_AVX2
