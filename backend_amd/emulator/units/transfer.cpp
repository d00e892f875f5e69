#include "backend_amd/emulator/units/transfer.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "backend_amd/emulator/units/lanes.h"

namespace scoria::amd::emulator {

Transfer::Transfer(const Wave& wave, const Instruction& in)
    : op(&info(in.opcode)),
      bytes(size_in_bytes(op->has(trait::loads) ? op->dst : op->src[Instruction::data])),
      stride(wave.size) {
  if (!in.dst.is_none()) dst = wave.row(in.dst);
  if (op->has(trait::loads)) return;
  data = wave.row(in.src[Instruction::data]);
  if (op->atomic() == Atomic::compare_swap)
    comparand = op->format == Format::ds ? wave.row(in.src[2]) : data + bytes / 4 * stride;
}

Transfer Transfer::part(unsigned index) const {
  Transfer result = *this;
  if (parts() == 1) return result;
  result.bytes = 4;
  if (dst) result.dst += index * stride;
  if (data) result.data += index * stride;
  return result;
}

}  // namespace scoria::amd::emulator

SCORIA_BEGIN_AVX2
namespace scoria::amd::emulator {
namespace {

std::byte* pointer(const Addresses& at, unsigned lane) {
  return reinterpret_cast<std::byte*>(at.base + at.offsets[lane]);
}

// Whether eight active lanes have addresses that are `step` apart.
bool is_regular(const Addresses& at, unsigned lane, uint32_t step) {
  const uint32_t first = at.offsets[lane];
  return first <= at.offsets[lane + 7] &&
         (compress(load(at.offsets + lane) == first + step * lane_numbers()) & at.lanes >> lane) == 0xff;
}

// Between four rows of eight lanes, and lanes n and n + 4 in the halves of vector n.
void transpose(std::array<Words, 4>& v) {
  const __m256 a = _mm256_unpacklo_ps((__m256)v[0], (__m256)v[1]);
  const __m256 b = _mm256_unpackhi_ps((__m256)v[0], (__m256)v[1]);
  const __m256 c = _mm256_unpacklo_ps((__m256)v[2], (__m256)v[3]);
  const __m256 d = _mm256_unpackhi_ps((__m256)v[2], (__m256)v[3]);
  v[0] = (Words)_mm256_shuffle_ps(a, c, 0x44);
  v[1] = (Words)_mm256_shuffle_ps(a, c, 0xee);
  v[2] = (Words)_mm256_shuffle_ps(b, d, 0x44);
  v[3] = (Words)_mm256_shuffle_ps(b, d, 0xee);
}

__m128i_u* quad_at(const Addresses& at, unsigned lane) { return reinterpret_cast<__m128i_u*>(pointer(at, lane)); }

int32_t dword_at(const std::byte* address) {
  int32_t value = 0;
  std::memcpy(&value, address, sizeof value);
  return value;
}

// Eight lanes from `first`, of which some are active. The others read where the first active one does.
void load_eight(const Transfer& t, const Addresses& at, unsigned first) {
  const uint64_t lanes = at.lanes >> first;
  uint32_t* dst = t.dst + first;
  if (t.bytes == 4 && is_regular(at, first, 4)) return store(dst, load(pointer(at, first)));

  std::array<uint32_t, 8> offsets;
  store(offsets.data(),
        choose(expand(lanes), load(at.offsets + first), splat(at.offsets[first + std::countr_zero(lanes)])));
  const Addresses safe{at.base, offsets.data()};
  if (t.bytes == 16) {
    std::array<Words, 4> v;
    for (unsigned i = 0; i < 4; ++i) v[i] = (Words)_mm256_loadu2_m128i(quad_at(safe, i + 4), quad_at(safe, i));
    transpose(v);
    for (unsigned i = 0; i < 4; ++i) store_lanes(dst + i * t.stride, v[i], lanes);
    return;
  }
  for (unsigned byte = 0; byte < t.bytes; byte += 4, dst += t.stride) {
    const auto read = [&](unsigned lane) { return dword_at(pointer(safe, lane) + byte); };
    store_lanes(dst, (Words)Ints{read(0), read(1), read(2), read(3), read(4), read(5), read(6), read(7)}, lanes);
  }
}

void store_eight(const Transfer& t, const Addresses& at, unsigned first) {
  const uint32_t* data = t.data + first;
  const uint64_t lanes = at.lanes >> first & 0xff;
  if (t.bytes == 4 && is_regular(at, first, 4)) return store(pointer(at, first), load(data));
  if (t.bytes == 16 && lanes == 0xff) {
    std::array<Words, 4> v;
    for (unsigned i = 0; i < 4; ++i) v[i] = load(data + i * t.stride);
    transpose(v);
    for (unsigned i = 0; i < 4; ++i)
      _mm256_storeu2_m128i(quad_at(at, first + i + 4), quad_at(at, first + i), (__m256i)v[i]);
    return;
  }
  for (unsigned byte = 0; byte < t.bytes; byte += 4, data += t.stride) {
    for (uint64_t rest = lanes; rest != 0; rest &= rest - 1) {
      const unsigned lane = std::countr_zero(rest);
      std::memcpy(pointer(at, first + lane) + byte, data + lane, 4);
    }
  }
}

// The bits of the register that a load of 8 or 16 bits writes.
uint32_t written_bits(const OpcodeInfo& op) {
  return op.has(trait::low_half) ? 0xffff : op.has(trait::high_half) ? 0xffff0000 : UINT32_MAX;
}

template <typename T>
void move_narrow(const Transfer& t, const Addresses& at) {
  const uint32_t written = written_bits(*t.op);
  const unsigned shift = std::countr_zero(written);
  for (uint64_t rest = at.lanes; rest != 0; rest &= rest - 1) {
    const unsigned lane = std::countr_zero(rest);
    T value = t.dst ? 0 : static_cast<T>(t.data[lane] >> shift);
    if (t.dst) {
      std::memcpy(&value, pointer(at, lane), sizeof value);
      t.dst[lane] = (t.dst[lane] & ~written) | (static_cast<uint32_t>(int32_t{value}) << shift & written);
    } else {
      std::memcpy(pointer(at, lane), &value, sizeof value);
    }
  }
}

uint32_t combine_floats(Atomic operation, uint32_t old_bits, uint32_t data_bits) {
  const auto old = std::bit_cast<float>(old_bits);
  const auto data = std::bit_cast<float>(data_bits);
  if (operation == Atomic::add) return std::bit_cast<uint32_t>(old + data);
  if (std::isnan(old) || std::isnan(data)) return std::isnan(old) ? data_bits : old_bits;
  const bool data_is_less = data < old || (data == old && std::signbit(data));
  return data_is_less == (operation == Atomic::min) ? data_bits : old_bits;
}

template <typename T>
T combine(Atomic operation, Type type, T old, T data, T comparand) {
  if (type == Type::f32) return combine_floats(operation, old, data);
  const T bias = is_signed(type) ? T{1} << (8 * sizeof(T) - 1) : 0;
  switch (operation) {
    case Atomic::compare_swap: return old == comparand ? data : old;
    case Atomic::add: return old + data;
    case Atomic::subtract: return old - data;
    case Atomic::min: return std::min<T>(old ^ bias, data ^ bias) ^ bias;
    case Atomic::max: return std::max<T>(old ^ bias, data ^ bias) ^ bias;
    case Atomic::bit_and: return old & data;
    case Atomic::bit_or: return old | data;
    case Atomic::bit_xor: return old ^ data;
    case Atomic::increment: return old >= data ? 0 : old + 1;
    case Atomic::decrement: return old == 0 || old > data ? data : old - 1;
    default: return data;
  }
}

template <typename T>
void run_atomic(const Transfer& t, const Addresses& at, bool is_shared) {
  const Atomic operation = t.op->atomic();
  const Type type = t.op->src[Instruction::data];
  for (uint64_t rest = at.lanes; rest != 0; rest &= rest - 1) {
    const unsigned lane = std::countr_zero(rest);
    const auto read = [&](const uint32_t* row) {
      return static_cast<T>(row[lane] | (sizeof(T) == 8 ? uint64_t{row[lane + t.stride]} << 32 : 0));
    };
    const T data = read(t.data);
    const T comparand = t.comparand ? read(t.comparand) : 0;
    T old = 0;
    if (is_shared) {
      const std::atomic_ref<T> word(*reinterpret_cast<T*>(pointer(at, lane)));
      if (operation == Atomic::add && type != Type::f32) {
        old = word.fetch_add(data);
      } else {
        for (old = word.load(); !word.compare_exchange_weak(old, combine(operation, type, old, data, comparand));) {
        }
      }
    } else {
      std::memcpy(&old, pointer(at, lane), sizeof old);
      const T result = combine(operation, type, old, data, comparand);
      std::memcpy(pointer(at, lane), &result, sizeof result);
    }
    for (unsigned i = 0; t.dst && i < sizeof(T) / 4; ++i)
      t.dst[lane + i * t.stride] = static_cast<uint32_t>(uint64_t{old} >> 32 * i);
  }
}

}  // namespace

void run_transfer(const Transfer& t, const Addresses& at, bool is_shared) {
  if (t.op->atomic() != Atomic::none)
    return t.bytes == 4 ? run_atomic<uint32_t>(t, at, is_shared) : run_atomic<uint64_t>(t, at, is_shared);
  if (t.bytes == 1) return t.op->dst == Type::i8 ? move_narrow<int8_t>(t, at) : move_narrow<uint8_t>(t, at);
  if (t.bytes == 2) return t.op->dst == Type::i16 ? move_narrow<int16_t>(t, at) : move_narrow<uint16_t>(t, at);
  for (unsigned first = 0; first < t.stride; first += 8) {
    if ((at.lanes >> first & 0xff) != 0) t.dst ? load_eight(t, at, first) : store_eight(t, at, first);
  }
}

void zero_result(const Transfer& t, uint64_t lanes) {
  const uint32_t kept = ~written_bits(*t.op);
  for (unsigned row = 0; t.dst && lanes != 0 && row < divide_up(t.bytes, 4U); ++row) {
    uint32_t* dst = t.dst + row * t.stride;
    for (unsigned lane = 0; lane < t.stride; lane += 8) store_lanes(dst + lane, load(dst + lane) & kept, lanes >> lane);
  }
}

}  // namespace scoria::amd::emulator
SCORIA_END_AVX2
