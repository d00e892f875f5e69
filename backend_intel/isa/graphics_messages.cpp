#include "backend_intel/isa/graphics_messages.h"

#include <bit>

#include "support/bits.h"

namespace scoria::intel {
namespace {

constexpr uint32_t typed_read = 0x05, typed_atomic = 0x06, typed_write = 0x0d;

constexpr uint8_t field(uint32_t word, unsigned shift, unsigned bits) { return word >> shift & bit_mask(bits); }
constexpr bool flag(uint32_t word, unsigned shift) { return field(word, shift, 1) != 0; }

// Encoding it again shows whether the descriptor has a bit that was not read.
template <typename Message>
std::optional<Message> if_whole(const Message& message, uint32_t descriptor) {
  const uint32_t lengths = MessageLengths::from(descriptor, 0).descriptor_bits();
  return (message.descriptor() | lengths) == descriptor ? std::optional(message) : std::nullopt;
}

DataMessage as_untyped(const TypedMessage& typed) {
  return {.access = typed.access,
          .shape = DataShape::untyped,
          .lanes = 8,
          .components = typed.components,
          .operation = typed.operation,
          .returns = typed.returns};
}

}  // namespace

std::optional<std::string_view> parameter_names(SamplerOperation operation) {
  using enum SamplerOperation;
  switch (operation) {
    case sample: return "u v r ai mlod";
    case sample_b: return "bias u v r ai mlod";
    case sample_l: return "lod u v r ai";
    case sample_c: return "ref u v r ai mlod";
    case sample_d: return "u dudx dudy v dvdx dvdy r drdx drdy ai mlod";
    case sample_b_c: return "ref bias u v r ai mlod";
    case sample_l_c: return "ref lod u v r ai";
    case sample_d_c: return "ref u dudx dudy v dvdx dvdy r drdx drdy ai mlod";
    case gather4:
    case lod:
    case sample_lz: return "u v r ai";
    case gather4_c:
    case sample_c_lz: return "ref u v r ai";
    case gather4_po: return "u v offu offv r";
    case gather4_po_c: return "ref u v offu offv r";
    case ld: return "u v lod r";
    case ld_lz: return "u v r";
    case ld2dms_w: return "si mcs0 mcs1 u v r";
    case resinfo: return "lod";
    case sampleinfo: return "";
  }
  return std::nullopt;
}

std::optional<SamplerMessage> SamplerMessage::decode(uint32_t descriptor) {
  const SamplerMessage message = {static_cast<SamplerOperation>(field(descriptor, 12, 5)), field(descriptor, 0, 8),
                                  field(descriptor, 8, 4), static_cast<uint8_t>(flag(descriptor, 18) ? 16 : 8)};
  return parameter_names(message.operation) ? if_whole(message, descriptor) : std::nullopt;
}

bool SamplerMessage::needs_header() const {
  using enum SamplerOperation;
  return operation == gather4 || operation == sampleinfo || (operation >= gather4_c && operation <= gather4_po_c);
}

std::optional<SamplerControls> SamplerControls::decode(uint32_t dword) {
  const auto offset = [&](unsigned shift) { return static_cast<int8_t>(sign_extend(field(dword, shift, 4), 4)); };
  const SamplerControls controls = {offset(8), offset(4), offset(0), field(~dword, 12, 4), field(dword, 16, 2)};
  return controls.dword() == dword ? std::optional(controls) : std::nullopt;
}

uint32_t TypedMessage::descriptor() const {
  if (access == Access::atomic) {
    return binding | static_cast<uint32_t>(operation) << 8 | uint32_t{is_upper_half} << 12 | uint32_t{returns} << 13 |
           typed_atomic << 14;
  }
  return binding | (~components & 15) << 8 | (is_upper_half ? 2 : 1) << 12 |
         (access == Access::read ? typed_read : typed_write) << 14;
}

std::optional<TypedMessage> TypedMessage::decode(uint32_t descriptor) {
  const uint32_t type = field(descriptor, 14, 5);
  TypedMessage message = {.binding = field(descriptor, 0, 8)};
  if (type == typed_atomic) {
    message.access = Access::atomic;
    message.operation = static_cast<AtomicOperation>(field(descriptor, 8, 4));
    message.is_upper_half = flag(descriptor, 12);
    message.returns = flag(descriptor, 13);
    if (message.operation < AtomicOperation::and_ || message.operation > AtomicOperation::compare_exchange) {
      return std::nullopt;
    }
  } else {
    message.access = type == typed_read ? Access::read : Access::write;
    message.components = field(~descriptor, 8, 4);
    message.is_upper_half = flag(descriptor, 13);
    if (message.components == 0 || (type != typed_read && !std::has_single_bit(message.components + 1U))) {
      return std::nullopt;
    }
  }
  return if_whole(message, descriptor);
}

unsigned TypedMessage::data_length() const { return as_untyped(*this).data_length(); }
unsigned TypedMessage::response_length() const { return as_untyped(*this).response_length(); }

std::optional<UrbMessage> UrbMessage::decode(uint32_t descriptor) {
  const UrbMessage message = {field(descriptor, 0, 4) == 7, static_cast<uint16_t>(descriptor >> 4 & bit_mask(11)),
                              flag(descriptor, 17), flag(descriptor, 15)};
  return message.is_write || !message.has_masks ? if_whole(message, descriptor) : std::nullopt;
}

std::optional<RenderTargetMessage> RenderTargetMessage::decode(uint32_t descriptor, uint32_t extended) {
  const RenderTargetMessage message = {static_cast<ColorLayout>(field(descriptor, 8, 3)), field(extended, 12, 3),
                                       flag(descriptor, 12), flag(extended, 20), flag(extended, 15)};
  const bool is_known = message.layout <= ColorLayout::simd8 && message.extended_descriptor() == (extended & ~0xfffU);
  return is_known ? if_whole(message, descriptor) : std::nullopt;
}

std::optional<InterpolatorMessage> InterpolatorMessage::decode(uint32_t descriptor) {
  return if_whole(InterpolatorMessage{static_cast<InterpolatorPlace>(field(descriptor, 12, 2)), field(descriptor, 0, 8),
                                      flag(descriptor, 14), static_cast<uint8_t>(flag(descriptor, 16) ? 16 : 8)},
                  descriptor);
}

}  // namespace scoria::intel
