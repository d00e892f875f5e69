#include "backend_intel/isa/messages.h"

#include <algorithm>
#include <bit>

#include "support/bits.h"

namespace scoria::intel {
namespace {

struct MessageType {
  Sfid sfid;
  uint8_t code;  // The descriptor's bits 18 to 14.
  Access access;
  DataShape shape;
  bool long_addresses = false;
};

constexpr MessageType message_types[] = {
    {Sfid::constant_cache, 0x00, Access::read, DataShape::block},
    {Sfid::constant_cache, 0x01, Access::read, DataShape::unaligned_block},
    {Sfid::data_cache0, 0x00, Access::read, DataShape::block},
    {Sfid::data_cache0, 0x01, Access::read, DataShape::unaligned_block},
    {Sfid::data_cache0, 0x04, Access::read, DataShape::bytes},
    {Sfid::data_cache0, 0x07, Access::fence, DataShape::none},
    {Sfid::data_cache0, 0x08, Access::write, DataShape::block},
    {Sfid::data_cache0, 0x0c, Access::write, DataShape::bytes},
    {Sfid::data_cache1, 0x01, Access::read, DataShape::untyped},
    {Sfid::data_cache1, 0x02, Access::atomic, DataShape::untyped},
    {Sfid::data_cache1, 0x09, Access::write, DataShape::untyped},
    {Sfid::data_cache1, 0x10, Access::read, DataShape::bytes, true},
    {Sfid::data_cache1, 0x11, Access::read, DataShape::untyped, true},
    {Sfid::data_cache1, 0x12, Access::atomic, DataShape::untyped, true},
    {Sfid::data_cache1, 0x19, Access::write, DataShape::untyped, true},
    {Sfid::data_cache1, 0x1a, Access::write, DataShape::bytes, true},
};

// Reads the descriptor's bits 13 to 8, and returns whether they have a meaning.
bool read_controls(DataMessage& message, unsigned controls) {
  const bool bit4 = (controls & 16) != 0;
  if (message.access == Access::fence) {
    message.returns = (controls & 32) != 0;
    return true;
  }
  if (message.access == Access::atomic) {
    message.operation = static_cast<AtomicOperation>(controls & 15);
    message.returns = (controls & 32) != 0;
    message.lanes = bit4 || message.long_addresses ? 8 : 16;
    const bool is_64_bit = bit4 && message.long_addresses;
    return !is_64_bit && message.operation >= AtomicOperation::and_ &&
           message.operation <= AtomicOperation::compare_exchange;
  }
  if (message.is_block()) {
    const unsigned size = controls & 7;  // 1 is 16 bytes in a register's upper half.
    message.bytes = size == 0 ? 16 : 8 << size;
    return size != 1 && size <= 4;
  }
  if (message.shape == DataShape::untyped) {
    message.components = ~controls & 15;
    message.lanes = bit4 ? 16 : 8;
    // A write cannot leave a gap.
    const bool is_allowed = message.access == Access::read || std::has_single_bit(message.components + 1U);
    return message.components != 0 && is_allowed && bit4 != ((controls & 32) != 0);
  }
  message.bytes = 1 << (controls >> 2 & 3);
  message.lanes = (message.long_addresses ? bit4 : (controls & 1) != 0) ? 16 : 8;
  if (message.long_addresses && (controls & 15) == 1) {
    // This scatters whole dwords, one for each lane.
    message.shape = DataShape::untyped;
    message.bytes = 4;
    return true;
  }
  return message.bytes <= 4 && (!message.long_addresses || (controls & 3) == 0);
}

unsigned value_length(const DataMessage& message) {
  if (message.is_block()) return divide_up(message.bytes, register_bytes);
  return std::popcount(message.components) * message.lanes / 8;
}

}  // namespace

unsigned DataMessage::address_length() const { return lanes / (long_addresses ? 4 : 8); }

unsigned DataMessage::data_length() const {
  if (access != Access::atomic) return access == Access::write ? value_length(*this) : 0;
  if (operation == AtomicOperation::increment || operation == AtomicOperation::decrement) return 0;
  return value_length(*this) * (operation == AtomicOperation::compare_exchange ? 2 : 1);
}

unsigned DataMessage::response_length() const {
  if (access == Access::fence) return returns ? 1 : 0;
  return access == Access::read || returns ? value_length(*this) : 0;
}

bool is_typed_message(Sfid sfid, uint32_t descriptor) {
  const unsigned code = descriptor >> 14 & 31;
  return sfid == Sfid::data_cache1 && (code == 0x05 || code == 0x06 || code == 0x0d);
}

std::optional<DataMessage> decode_data_message(Sfid sfid, uint32_t descriptor) {
  const auto* type = std::ranges::find_if(message_types, [&](const MessageType& candidate) {
    return candidate.sfid == sfid && candidate.code == (descriptor >> 14 & 31);
  });
  if (type == std::end(message_types)) return std::nullopt;
  DataMessage message{type->access, type->shape, type->long_addresses, static_cast<uint8_t>(descriptor)};
  if (!read_controls(message, descriptor >> 8 & 63)) return std::nullopt;
  return message;
}

}  // namespace scoria::intel
