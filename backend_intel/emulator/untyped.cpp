// The quick way through untyped messages, for when every lane is plainly in bounds. Any other goes to run_send().
#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

#include "backend_intel/emulator/action.h"
#include "backend_intel/emulator/data_port.h"
#include "codegen/vectors/words.h"

SCORIA_BEGIN_AVX2
namespace scoria::intel {
namespace {

using namespace codegen::vectors;

// Eight long addresses, as offsets from `base`. One that is 4 GiB away or more gets all ones.
Words offsets_from(uint64_t base, const uint32_t* addresses) {
  const __m256i bases = _mm256_set1_epi64x(static_cast<int64_t>(base));
  const auto first = (Floats)_mm256_sub_epi64((__m256i)load(addresses), bases);
  const auto second = (Floats)_mm256_sub_epi64((__m256i)load(addresses + 8), bases);
  const Ints is_far = (Words)_mm256_shuffle_ps(first, second, 0xdd) != 0;
  return (Words)_mm256_permute4x64_epi64((__m256i)((Ints)_mm256_shuffle_ps(first, second, 0x88) | is_far), 0xd8);
}

// Each of these takes eight lanes, of which at least one is enabled.

[[gnu::always_inline]] inline bool are_in_a_row(Words offsets, uint32_t lanes) {
  return (compress(offsets == offsets[0] + 4 * lane_numbers()) & lanes) == 255;
}

[[gnu::always_inline]] inline void gather(const uint8_t* base, Words offsets, uint32_t lanes, uint32_t* to) {
  const auto* dwords = reinterpret_cast<const int*>(base);
  Words values;
  if (are_in_a_row(offsets, lanes)) {
    values = load(base + offsets[0]);
  } else if ((lanes & 1) != 0 && (lanes & ~compress(offsets == offsets[0])) == 0) {
    values = splat(dwords[offsets[0] / 4]);
  } else {
    values = (Words)_mm256_mask_i32gather_epi32(__m256i{}, dwords, (__m256i)offsets, (__m256i)expand(lanes), 1);
  }
  store(to, lanes == 255 ? values : choose(expand(lanes), values, load(to)));
}

[[gnu::always_inline]] inline void scatter(uint8_t* base, Words offsets, uint32_t lanes, const uint32_t* from) {
  if (are_in_a_row(offsets, lanes)) return store(base + offsets[0], load(from));
  for (; lanes != 0; lanes &= lanes - 1)
    std::memcpy(base + offsets[std::countr_zero(lanes)], from + std::countr_zero(lanes), 4);
}

// No other host thread sees shared memory.
[[gnu::always_inline]] inline void add(uint8_t* base, Words offsets, uint32_t lanes, Words addends, uint32_t* to,
                                       bool is_shared) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const unsigned lane = std::countr_zero(lanes);
    uint32_t& place = *reinterpret_cast<uint32_t*>(base + offsets[lane]);
    to[lane] =
        is_shared ? std::exchange(place, place + addends[lane]) : std::atomic_ref(place).fetch_add(addends[lane]);
  }
}

template <Access access, unsigned halves, bool long_addresses>
void run_untyped(Thread& thread, const Action& action) {
  const Step& step = *action.step;
  const SendPlan& plan = step.depends_on_a0 ? *thread.resolved_send : step.send;
  const DataMessage& data = *plan.data;
  const uint32_t lanes = action.mask.lanes(thread);
  if (lanes == 0) return;

  const uint32_t* addresses = &thread.dwords[action.sources[0].row / 4];
  Window window;
  if constexpr (long_addresses) {
    window =
        allocation_window(*thread.group, thread.get<uint64_t>(action.sources[0].row + 8 * std::countr_zero(lanes)));
  } else {
    window = find_window(*thread.group, data.binding, extended_descriptor(thread, step.instruction.send));
  }
  const uint32_t components = data.components;
  const unsigned span = 4 * std::bit_width(components);
  Words offsets[halves];
  uint32_t plain = 0;
  for (unsigned half = 0; half < halves; ++half) {
    offsets[half] = long_addresses ? offsets_from(window.base, addresses + 16 * half) : load(addresses + 8 * half);
    plain |= compress((offsets[half] <= window.checked_bytes - span) & ((offsets[half] & 3) == 0)) << 8 * half;
  }
  if (window.checked_bytes < span || window.base % 4 != 0 || (lanes & ~plain) != 0) return run_send(thread, action);

  const uint32_t* from = &thread.dwords[action.sources[1].row / 4];
  uint32_t* to = &thread.dwords[action.destination / 4];
  Words addends[halves];
  for (unsigned half = 0; access == Access::atomic && half < halves; ++half)
    addends[half] = data.operation == AtomicOperation::add ? load(from + 8 * half) : splat(1);
  for (uint32_t rest = components; rest != 0; rest &= rest - 1) {
    uint8_t* base = reinterpret_cast<uint8_t*>(window.base) + 4 * std::countr_zero(rest);
#pragma GCC unroll 2
    for (unsigned half = 0; half < halves; ++half, from += 8, to += 8) {
      const uint32_t eight = lanes >> 8 * half & 255;
      if (eight == 0) continue;
      if constexpr (access == Access::read) gather(base, offsets[half], eight, to);
      if constexpr (access == Access::write) scatter(base, offsets[half], eight, from);
      if constexpr (access == Access::atomic)
        add(base, offsets[half], eight, addends[half], to, data.binding == binding::shared_memory);
    }
  }
}

template <Access access>
Handler handler_for(const DataMessage& data) {
  if (data.long_addresses) return data.lanes == 8 ? run_untyped<access, 1, true> : run_untyped<access, 2, true>;
  return data.lanes == 8 ? run_untyped<access, 1, false> : run_untyped<access, 2, false>;
}

uint16_t row_of(const Operand& operand) {
  return operand.file == File::general ? operand.number * register_bytes : place::null;
}

}  // namespace

std::optional<Action> untyped_action(const Step& step) {
  const Instruction& instruction = step.instruction;
  const Send& send = instruction.send;
  if (send.descriptor_in_a0 || send.end_of_thread || instruction.predicate > Predicate::normal) return std::nullopt;
  const std::optional<DataMessage> data = decode_data_message(send.sfid, send.descriptor);
  if (!data || data->shape != DataShape::untyped || data->bytes != 4) return std::nullopt;
  if (MessageLengths::from(send.descriptor, 0).first != data->address_length()) return std::nullopt;
  if (data->operation != AtomicOperation::add && data->operation != AtomicOperation::increment) return std::nullopt;
  const Access access = data->access;
  return Action{.run = access == Access::read    ? handler_for<Access::read>(*data)
                       : access == Access::write ? handler_for<Access::write>(*data)
                                                 : handler_for<Access::atomic>(*data),
                .step = &step,
                .mask = LaneMask::of(instruction),
                .sources = {Source{row_of(instruction.sources[0])}, Source{row_of(instruction.sources[1])}},
                .destination = row_of(data->response_length() != 0 ? instruction.destination : Operand{})};
}

}  // namespace scoria::intel
SCORIA_END_AVX2
