#include <algorithm>

#include "backend_intel/device/units.h"

namespace scoria::intel {
namespace {

using ir::AtomicOp;
using ir::ImageAction;

constexpr unsigned lanes = 8;
constexpr unsigned most_coordinates = 4;

AtomicOp atomic_op_of(AtomicOperation operation) {
  switch (operation) {
    case AtomicOperation::and_: return AtomicOp::iand;
    case AtomicOperation::or_: return AtomicOp::ior;
    case AtomicOperation::xor_: return AtomicOp::ixor;
    case AtomicOperation::exchange: return AtomicOp::exchange;
    case AtomicOperation::signed_max: return AtomicOp::imax;
    case AtomicOperation::signed_min: return AtomicOp::imin;
    case AtomicOperation::unsigned_max: return AtomicOp::umax;
    case AtomicOperation::unsigned_min: return AtomicOp::umin;
    case AtomicOperation::compare_exchange: return AtomicOp::compare_exchange;
    case AtomicOperation::reverse_subtract: fail(ErrorKind::unsupported, "the device's images lack this atomic");
    default: return AtomicOp::add;
  }
}

// The routines take the comparand second, and have only an addition for counting and subtracting.
void put_atomic_operands(codegen::TextureRows& rows, AtomicOperation operation, const uint32_t* const* data) {
  const bool compares = operation == AtomicOperation::compare_exchange;
  rows.put(rows.texel, data + compares);
  if (compares) rows.put({rows.count, 1}, data);
  for (uint32_t& operand : rows.row(rows.texel.first)) {
    if (operation == AtomicOperation::increment || operation == AtomicOperation::decrement) operand = 1;
    if (operation == AtomicOperation::subtract || operation == AtomicOperation::decrement) operand = 0 - operand;
  }
}

// Those that the words lack are null.
std::array<const uint32_t*, 4> registers_in(std::span<const uint32_t> words) {
  std::array<const uint32_t*, 4> registers = {};
  for (size_t i = 0; i < words.size() / lanes; ++i) registers[i] = &words[i * lanes];
  return registers;
}

}  // namespace

void StorageImages::receive(const Message& message, const AddressSpace& /*memory*/) {
  const TypedMessage typed = known(TypedMessage::decode(message.descriptor), "typed message");
  expect_lanes(message, lanes);
  if (has_header(message)) broken(Rule::message, "the device takes this message only without a header");
  if (typed.is_upper_half != (message.first_channel % 16 != 0)) {
    broken(Rule::message, "its slot group is not the instruction's");
  }
  expect_registers(message.payload, "payload", typed.data_length() + 1, typed.data_length() + most_coordinates);
  expect_registers(message.response, "response", typed.response_length(), typed.response_length());
  const uint8_t returned = message.response.empty() ? 0 : typed.components;

  const Texture& texture = heap_.texture(heap_.surface(typed.binding, message.extended_descriptor));
  if (!texture.header) return respond_with(message, returned, [](unsigned, unsigned) { return 0; });
  const ImageAction action = typed.access == Access::read    ? ImageAction::load
                             : typed.access == Access::write ? ImageAction::store
                                                             : ImageAction::atomic;
  const std::span data = message.payload.last(typed.data_length() * lanes);
  const std::array coordinates = registers_in(message.payload.first(message.payload.size() - data.size()));
  codegen::TextureRows rows(texture.operation(action), lanes, message.enabled);
  rows.put(rows.coordinates, coordinates.data());
  rows.put(rows.layer, &coordinates[rows.coordinates.count]);
  rows.put(rows.sample, &coordinates.back());
  if (action == ImageAction::store) rows.put(rows.texel, registers_in(data).data());
  if (action == ImageAction::atomic) put_atomic_operands(rows, typed.operation, registers_in(data).data());
  rows.run(*texture.header, nullptr, action == ImageAction::store ? 0 : typed.components,
           atomic_op_of(typed.operation));
  respond_with(message, returned, [&](unsigned component, unsigned lane) { return rows.row(component)[lane]; });
}

}  // namespace scoria::intel
