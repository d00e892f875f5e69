// Conversion between registers and the data formats of buffers.

#include "backend_amd/emulator/units/lanes.h"
#include "backend_amd/emulator/units/transfer.h"
#include "codegen/vectors/floats.h"

SCORIA_BEGIN_AVX2
namespace scoria::amd::emulator {
namespace {

// One element of each of eight lanes, as dwords. No component straddles two of them.
using Elements = std::array<std::array<uint32_t, 8>, 4>;

uint32_t largest(unsigned bits) { return static_cast<uint32_t>(bit_mask(bits)); }

// The floats of 10 and 11 bits are halves without the sign and the last bits.
Words unpack(Words dword, unsigned at, unsigned bits, NumberFormat number) {
  const Words value = dword >> at & largest(bits);
  const Ints signed_value = (Ints)(value << (32 - bits)) >> static_cast<int32_t>(32 - bits);
  switch (number) {
    case NumberFormat::unorm: return (Words)(to_floats((Ints)value) / static_cast<float>(largest(bits)));
    case NumberFormat::snorm:
      return (Words)clamp(to_floats(signed_value) / static_cast<float>(largest(bits - 1)), -1, 1);
    case NumberFormat::uscaled: return (Words)to_floats((Ints)value);
    case NumberFormat::sscaled: return (Words)to_floats(signed_value);
    case NumberFormat::uint: return value;
    case NumberFormat::sint: return (Words)signed_value;
    default: return bits == 32 ? value : (Words)from_half(bits == 16 ? value : value << (15 - bits));
  }
}

Words round_into(Floats x, float low, float high) {
  return (Words)((Ints)_mm256_cvtps_epi32(clamp(x, low, high)) & ~is_nan(x));
}

// Integers that do not fit are clamped.
Words pack(Words value, unsigned bits, NumberFormat number) {
  if (bits == 32) return value;
  const auto x = (Floats)value;
  const auto top = static_cast<float>(largest(bits));
  const auto signed_top = static_cast<float>(largest(bits - 1));
  switch (number) {
    case NumberFormat::unorm: return round_into(x * top, 0, top);
    case NumberFormat::snorm: return round_into(x * signed_top, -signed_top, signed_top);
    case NumberFormat::uscaled: return round_into(x, 0, top);
    case NumberFormat::sscaled: return round_into(x, -signed_top - 1, signed_top);
    case NumberFormat::uint: return choose(value > largest(bits), splat(largest(bits)), value);
    case NumberFormat::sint: return round_into(to_floats((Ints)value), -signed_top - 1, signed_top);
    default: break;
  }
  if (bits == 16) return to_half(x);
  return (to_half<_MM_FROUND_TO_ZERO>(choose(x < 0, Floats{}, x)) & 0x7fff) >> (15 - bits);
}

// Calls copy(bytes in memory, dword of `elements`, size) for each dword of the active lanes among eight.
void for_each_dword(const Addresses& at, unsigned first, unsigned size, Elements& elements, auto copy) {
  for (uint64_t rest = at.lanes >> first & 0xff; rest != 0; rest &= rest - 1) {
    const unsigned lane = std::countr_zero(rest);
    auto* element = reinterpret_cast<std::byte*>(at.base + at.offsets[first + lane]);
    if (size < 4) copy(element, &elements[0][lane], size);
    for (unsigned i = 0; i < size / 4; ++i) copy(element + 4 * i, &elements[i][lane], 4);
  }
}

void load_eight(const Transfer& t, const BufferFormat& format, uint32_t selectors, const Addresses& at, unsigned first,
                uint64_t written) {
  Elements elements{};
  for_each_dword(at, first, format.size_in_bytes(), elements,
                 [](const void* from, void* to, size_t size) { std::memcpy(to, from, size); });
  const bool is_integer = format.number == NumberFormat::uint || format.number == NumberFormat::sint;
  const Words one = splat(is_integer ? 1 : std::bit_cast<uint32_t>(1.0F));
  // By selector: 0, 1, two reserved, and x to w.
  std::array<Words, 8> choices{};
  choices[1] = one;
  choices[7] = one & (Words)expand(at.lanes >> first);
  for (unsigned i = 0, bit = 0; i < 4 && format.bits[i] != 0; bit += format.bits[i++]) {
    choices[4 + i] = unpack(load(elements[bit / 32].data()), bit % 32, format.bits[i], format.number);
  }
  for (unsigned i = 0; i < t.bytes / 4; ++i)
    store_lanes(t.dst + i * t.stride + first, choices[selectors >> 3 * i & 7], written >> first);
}

void store_eight(const Transfer& t, const BufferFormat& format, const Addresses& at, unsigned first) {
  Elements elements{};
  for (unsigned i = 0, bit = 0; i < t.bytes / 4 && format.bits[i] != 0; bit += format.bits[i++]) {
    const Words packed =
        pack(load(t.data + i * t.stride + first), format.bits[i], format.number) & largest(format.bits[i]);
    store(elements[bit / 32].data(), load(elements[bit / 32].data()) | packed << bit % 32);
  }
  for_each_dword(at, first, format.size_in_bytes(), elements,
                 [](void* to, const void* from, size_t size) { std::memcpy(to, from, size); });
}

}  // namespace

void transfer_formatted(const Transfer& transfer, const BufferFormat& format, uint32_t selectors, const Addresses& at,
                        uint64_t out_of_range) {
  for (unsigned first = 0; first < transfer.stride; first += 8) {
    transfer.dst ? load_eight(transfer, format, selectors, at, first, at.lanes | out_of_range)
                 : store_eight(transfer, format, at, first);
  }
}

}  // namespace scoria::amd::emulator
SCORIA_END_AVX2
