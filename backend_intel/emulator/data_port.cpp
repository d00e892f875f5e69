// Reads, writes and atomics on buffers, on shared memory and at addresses.
#include <algorithm>
#include <atomic>
#include <bit>

#include "backend_intel/emulator/step.h"

namespace scoria::intel {
namespace {

// What a message's addresses are offsets into.
class Window {
 public:
  Window(GroupState& group, const DataMessage& data, const Message& message) : group_(group) {
    const Environment& environment = *group.environment;
    if (data.binding == binding::shared_memory) {
      is_shared_ = true;
    } else if (data.binding == binding::stateless || data.binding == binding::stateless_incoherent) {
      if (!data.long_addresses)
        base_ = environment.general_state_base + (data.is_block() ? message.payload[5] & ~1023U : 0);
    } else {
      if (!environment.surfaces) broken(Rule::environment, "this thread has no surfaces");
      const Allocation buffer = environment.surfaces->buffer(data.binding, message.extended_descriptor);
      base_ = buffer.address;
      size_ = buffer.size;
    }
  }

  // Null past the end of a buffer surface.
  uint8_t* find(uint64_t offset, unsigned bytes, unsigned alignment) const {
    if (size_ && offset + bytes > *size_) return nullptr;
    // Intel's compiler tags shared memory's addresses in their top bits, which the hardware ignores.
    if (is_shared_) offset &= 0x0fffffff;
    const uint64_t address = base_ + offset;
    if ((address & (alignment - 1)) != 0) broken(Rule::address, "{:#x} is not aligned to {} bytes", address, alignment);
    if (is_shared_) {
      const size_t size = group_.shared_memory.size();
      if (offset + bytes > size) broken(Rule::address, "{:#x} is beyond the {} bytes of shared memory", offset, size);
      return &group_.shared_memory[offset];
    }
    Allocation& allocation = group_.last_allocation;
    if (!allocation.holds(address, bytes)) allocation = group_.environment->memory->find(address);
    if (!allocation.holds(address, bytes))
      broken(Rule::address, "no allocation holds the {} bytes at {:#x}", bytes, address);
    return reinterpret_cast<uint8_t*>(address);
  }

 private:
  GroupState& group_;
  bool is_shared_ = false;
  uint64_t base_ = 0;
  std::optional<uint64_t> size_;
};

uint32_t combine(AtomicOperation operation, uint32_t old, uint32_t first, uint32_t second) {
  switch (operation) {
    case AtomicOperation::and_: return old & first;
    case AtomicOperation::or_: return old | first;
    case AtomicOperation::xor_: return old ^ first;
    case AtomicOperation::exchange: return first;
    case AtomicOperation::increment: return old + 1;
    case AtomicOperation::decrement: return old - 1;
    case AtomicOperation::add: return old + first;
    case AtomicOperation::subtract: return old - first;
    case AtomicOperation::reverse_subtract: return first - old;
    case AtomicOperation::signed_max: return std::max<int32_t>(old, first);
    case AtomicOperation::signed_min: return std::min<int32_t>(old, first);
    case AtomicOperation::unsigned_max: return std::max(old, first);
    case AtomicOperation::unsigned_min: return std::min(old, first);
    default: return old == first ? second : old;
  }
}

uint32_t apply_atomic(uint8_t* place, AtomicOperation operation, uint32_t first, uint32_t second) {
  if (!place) return 0;
  const std::atomic_ref<uint32_t> value(*reinterpret_cast<uint32_t*>(place));
  uint32_t old = value.load();
  while (!value.compare_exchange_weak(old, combine(operation, old, first, second))) {
  }
  return old;
}

// Moves up to a dword, to or from the dword at `index` of the data.
void move(uint8_t* place, unsigned bytes, std::span<const uint32_t> written, std::span<uint32_t> read, unsigned index) {
  if (!read.empty()) read[index] = 0;
  if (!place) return;
  if (read.empty()) {
    std::memcpy(place, &written[index], bytes);
  } else {
    std::memcpy(&read[index], place, bytes);
  }
}

void access_block(const Window& window, const DataMessage& data, const Message& message) {
  const uint64_t offset = uint64_t{message.payload[2]} * (data.shape == DataShape::block ? 16 : 1);
  for (unsigned i = 0; i < data.bytes / 4U; ++i) {
    move(window.find(offset + 4 * i, 4, 4), 4, message.payload.subspan(8), message.response, i);
  }
}

void access_lane(const Window& window, const DataMessage& data, const Message& message, unsigned lane) {
  const std::span payload = message.payload;
  const std::span values = payload.subspan(data.address_length() * 8);
  const uint64_t address =
      data.long_addresses ? uint64_t{payload[2 * lane + 1]} << 32 | payload[2 * lane] : payload[lane];
  if (data.access == Access::atomic) {
    const auto operand = [&](unsigned index) { return index < values.size() ? values[index] : 0; };
    const uint32_t old =
        apply_atomic(window.find(address, 4, 4), data.operation, operand(lane), operand(data.lanes + lane));
    if (data.returns) message.response[lane] = old;
    return;
  }
  const unsigned alignment = data.shape == DataShape::bytes ? 1 : 4;
  for (unsigned rest = data.components, index = lane; rest != 0; rest &= rest - 1, index += data.lanes) {
    move(window.find(address + 4 * std::countr_zero(rest), data.bytes, alignment), data.bytes, values, message.response,
         index);
  }
}

}  // namespace

void access_data(GroupState& group, const DataMessage& data, const Message& message) {
  if (data.access == Access::fence) return std::atomic_thread_fence(std::memory_order_seq_cst);
  const Window window(group, data, message);
  if (data.is_block()) return access_block(window, data, message);
  for (uint32_t rest = message.enabled; rest != 0; rest &= rest - 1)
    access_lane(window, data, message, std::countr_zero(rest));
}

}  // namespace scoria::intel
