#include "backend_intel/isa/messages.h"

#include <algorithm>
#include <bit>

#include "support/bits.h"
#include "support/error.h"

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
    {Sfid::data_cache1, 0x14, Access::read, DataShape::block, true},
    {Sfid::data_cache1, 0x15, Access::write, DataShape::block, true},
    {Sfid::data_cache1, 0x19, Access::write, DataShape::untyped, true},
    {Sfid::data_cache1, 0x1a, Access::write, DataShape::bytes, true},
};

// A scratch message has a layout of its own: the size in bits 13 and 12, and the offset below.
constexpr uint32_t scratch_bit = 1 << 18, scratch_write_bit = 1 << 17, scratch_by_dwords_bit = 1 << 16;
// Among the controls of a block with a long address.
constexpr unsigned unaligned_control = 8;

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
    message.bytes = bit4 && message.long_addresses ? 8 : 4;
    return message.operation >= AtomicOperation::and_ && message.operation <= AtomicOperation::compare_exchange;
  }
  if (message.is_block()) {
    const unsigned size = controls & 7;  // 1 is 16 bytes in a register's upper half.
    message.bytes = size == 0 ? 16 : 8 << size;
    if (message.long_addresses && (controls & 24) != 0) {
      if ((controls & 24) != unaligned_control || message.access != Access::read) return false;
      message.shape = DataShape::unaligned_block;
    }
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

unsigned write_controls(const DataMessage& message) {
  const unsigned returns = message.returns ? 32 : 0;
  const bool is_wide = message.lanes == 16;
  const unsigned log_bytes = std::countr_zero(message.bytes);
  if (message.access == Access::fence) return returns;
  if (message.access == Access::atomic) {
    const bool bit4 = message.long_addresses ? message.bytes == 8 : !is_wide;
    return static_cast<unsigned>(message.operation) | (bit4 ? 16 : 0) | returns;
  }
  if (message.is_block()) {
    const bool says_unaligned = message.long_addresses && message.shape == DataShape::unaligned_block;
    return (message.bytes == 16 ? 0 : log_bytes - 3) | (says_unaligned ? unaligned_control : 0);
  }
  if (message.shape == DataShape::untyped) return (~message.components & 15) | (is_wide ? 16 : 32);
  return log_bytes << 2 | (!is_wide ? 0 : message.long_addresses ? 16 : 1);
}

// Without the lengths.
std::optional<Send> encode_function(const DataMessage& message, bool is_constant) {
  if (message.shape == DataShape::scratch) {
    const uint32_t access = message.access == Access::write ? scratch_write_bit : 0;
    const uint32_t size = std::countr_zero(message.bytes / register_bytes);
    return Send{Sfid::data_cache0,
                scratch_bit | access | scratch_by_dwords_bit | size << 12 | message.scratch_register};
  }
  const DataShape shape = message.long_addresses && message.is_block() ? DataShape::block : message.shape;
  for (const MessageType& type : message_types) {
    if (type.access != message.access || type.shape != shape || type.long_addresses != message.long_addresses) continue;
    if (type.sfid == Sfid::constant_cache && !is_constant) continue;
    return Send{type.sfid, uint32_t{type.code} << 14 | write_controls(message) << 8 | message.binding};
  }
  return std::nullopt;
}

std::optional<DataMessage> decode_scratch_message(uint32_t descriptor) {
  const unsigned size = descriptor >> 12 & 3;
  if (size == 3) return std::nullopt;
  return DataMessage{.access = (descriptor & scratch_write_bit) != 0 ? Access::write : Access::read,
                     .shape = DataShape::scratch,
                     .bytes = static_cast<uint8_t>(register_bytes << size),
                     .scratch_register = static_cast<uint16_t>(descriptor & 4095)};
}

unsigned value_length(const DataMessage& message) {
  if (message.is_block()) return divide_up(message.bytes, register_bytes);
  return std::popcount(message.components) * message.lanes / (message.bytes == 8 ? 4 : 8);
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
  if (sfid == Sfid::data_cache0 && (descriptor & scratch_bit) != 0) return decode_scratch_message(descriptor);
  const auto* type = std::ranges::find_if(message_types, [&](const MessageType& candidate) {
    return candidate.sfid == sfid && candidate.code == (descriptor >> 14 & 31);
  });
  if (type == std::end(message_types)) return std::nullopt;
  DataMessage message{type->access, type->shape, type->long_addresses, static_cast<uint8_t>(descriptor)};
  if (!read_controls(message, descriptor >> 8 & 63)) return std::nullopt;
  return message;
}

Send encode_data_message(const DataMessage& message, bool is_constant) {
  std::optional<Send> send = encode_function(message, is_constant);
  const std::optional<DataMessage> decoded = send ? decode_data_message(send->sfid, send->descriptor) : std::nullopt;
  if (decoded != message) fail(ErrorKind::internal, "the data port has no such message");
  const MessageLengths lengths{.first = (message.needs_header() ? 1 : 0) + message.address_length(),
                               .second = message.data_length(),
                               .response = message.response_length(),
                               .has_header = message.needs_header()};
  send->descriptor |= lengths.descriptor_bits();
  send->extended = lengths.extended_bits();
  return *send;
}

}  // namespace scoria::intel
