// The descriptors of messages to the sampler, storage images, the URB, render targets and the pixel interpolator.
//
// Each `descriptor()` leaves out the bits of MessageLengths. Each `decode` gives nothing if the descriptor has a field
// that the structure cannot hold. A "parameter" or a "channel" is a dword for each lane: one register for 8 lanes.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "backend_intel/isa/messages.h"

namespace scoria::intel {

// With their parameters. Those at the end may be left out, and are then 0; at least one is sent. The surface says what
// u, v, r and ai are: its coordinates, and then its layer, which the sampler rounds. A cube's direction is divided by
// its largest component first.
enum class SamplerOperation : uint8_t {
  sample = 0,         // u v r ai mlod
  sample_b = 1,       // bias u v r ai mlod
  sample_l = 2,       // lod u v r ai
  sample_c = 3,       // ref u v r ai mlod
  sample_d = 4,       // u dudx dudy v dvdx dvdy r drdx drdy ai mlod. Only 8 lanes.
  sample_b_c = 5,     // ref bias u v r ai mlod
  sample_l_c = 6,     // ref lod u v r ai
  ld = 7,             // u v lod r, as integers. It reads texel buffers too.
  gather4 = 8,        // u v r ai
  lod = 9,            // u v r ai. It gives the level that would be read, and the level of detail.
  resinfo = 10,       // lod. It gives each size and then the layers or whole cubes; channel 3 is the levels.
  sampleinfo = 11,    // None: it is a header alone. It gives the samples.
  gather4_c = 16,     // ref u v r ai
  gather4_po = 17,    // u v offu offv r. The offsets are integers of 6 bits.
  gather4_po_c = 18,  // ref u v offu offv r
  sample_d_c = 20,    // ref, and those of sample_d. Only 8 lanes.
  sample_lz = 24,     // u v r ai
  sample_c_lz = 25,   // ref u v r ai
  ld_lz = 26,         // u v r
  ld2dms_w = 28,      // si mcs0 mcs1 u v r. No surface has an MCS, so those two are ignored.
};

// The names above, apart by spaces. Nothing for an unknown operation.
std::optional<std::string_view> parameter_names(SamplerOperation operation);

// Of the whole payload, with its header.
inline constexpr unsigned max_sampler_registers = 11;

// The response is the channels that the header does not leave out, end to end. With no header, it is as many of the
// four as its length has room for.
struct SamplerMessage {
  SamplerOperation operation = SamplerOperation::sample;
  uint8_t binding = 0;
  uint8_t sampler = 0;  // Below 16.
  uint8_t lanes = 8;    // Or 16.

  constexpr uint32_t descriptor() const {
    return binding | sampler << 8 | static_cast<uint32_t>(operation) << 12 | lanes / 8U << 17;
  }
  static std::optional<SamplerMessage> decode(uint32_t descriptor);
  // Gathers and sampleinfo do.
  bool needs_header() const;
};

// Dword 2 of a sampler message's header. Dword 3 points at the sampler states, and the others are ignored.
struct SamplerControls {
  int8_t offset_u = 0;  // In texels, from -8 to 7.
  int8_t offset_v = 0;
  int8_t offset_r = 0;
  uint8_t channels = 15;  // A bit for each that is returned.
  uint8_t gathered = 0;

  constexpr uint32_t dword() const {
    return (offset_r & 15) | (offset_v & 15) << 4 | (offset_u & 15) << 8 | (~channels & 15) << 12 | gathered << 16;
  }
  static std::optional<SamplerControls> decode(uint32_t dword);
};

// A read, write or atomic on a storage image or texel buffer, to Sfid::data_cache1. It has 8 lanes and no header. The
// payload is one to four of u, v, r and the sample's number, and then the data, as in an untyped message.
struct TypedMessage {
  Access access = Access::read;
  uint8_t binding = 0;
  bool is_upper_half = false;  // The lanes are 8 to 15, or 24 to 31.
  uint8_t components = 1;      // A bit for each. A write leaves no gap.
  AtomicOperation operation = AtomicOperation::add;
  bool returns = false;  // Of an atomic.

  uint32_t descriptor() const;
  static std::optional<TypedMessage> decode(uint32_t descriptor);
  // In registers.
  unsigned data_length() const;
  unsigned response_length() const;
};

// It has 8 lanes. The payload is the handles, which count as its header; each lane's further offset, if any; each
// lane's mask of dwords in bits 23 to 16, if any; and for a write, one to eight dwords. A read gives one to eight.
struct UrbMessage {
  bool is_write = true;
  uint16_t slot = 0;  // The offset, in units of four dwords.
  bool has_offsets = false;
  bool has_masks = false;

  constexpr uint32_t descriptor() const {
    return (is_write ? 7 : 8) | slot << 4 | uint32_t{has_masks} << 15 | uint32_t{has_offsets} << 17;
  }
  static std::optional<UrbMessage> decode(uint32_t descriptor);
};

enum class ColorLayout : uint8_t {
  simd16 = 0,
  simd16_replicated = 1,  // The colour is the first four dwords of one register.
  dual_source_low = 2,    // Lanes 0 to 7.
  dual_source_high = 3,   // Lanes 8 to 15.
  simd8 = 4,
};

// Sent by sendc, with no header. The payload is those that it has of: source 0's alpha; the sample mask, as one
// register with a word for each of 16 lanes; red, green, blue and alpha; the second source's four; and the depth.
struct RenderTargetMessage {
  ColorLayout layout = ColorLayout::simd8;
  uint8_t target = 0;  // It is also the index in the binding table.
  bool is_last = false;
  bool is_null = false;  // The colour goes nowhere.
  bool has_source0_alpha = false;

  constexpr uint32_t descriptor() const {
    return target | static_cast<uint32_t>(layout) << 8 | uint32_t{is_last} << 12 | 12U << 14;
  }
  constexpr uint32_t extended_descriptor() const {
    return target << 12 | uint32_t{has_source0_alpha} << 15 | uint32_t{is_null} << 20;
  }
  static std::optional<RenderTargetMessage> decode(uint32_t descriptor, uint32_t extended);
};

// Offsets are from the pixel's centre, in sixteenths from -8 to 7.
enum class InterpolatorPlace : uint8_t {
  shared_offset,  // `data` is x | y << 4.
  sample,         // `data` is its number << 4.
  centroid,
  lane_offsets,  // The payload is x and y, as two parameters whose low 4 bits count.
};

// It has no header. Without offsets, its payload is any one register. The response is barycentrics, laid out as in a
// thread's payload.
struct InterpolatorMessage {
  InterpolatorPlace place = InterpolatorPlace::lane_offsets;
  uint8_t data = 0;
  bool is_linear = false;
  uint8_t lanes = 8;  // Or 16.

  constexpr uint32_t descriptor() const {
    return data | static_cast<uint32_t>(place) << 12 | uint32_t{is_linear} << 14 | lanes / 16U << 16;
  }
  static std::optional<InterpolatorMessage> decode(uint32_t descriptor);
};

}  // namespace scoria::intel
