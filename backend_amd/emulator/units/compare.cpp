// Vector comparisons. The low bits of an opcode's number are the outcomes for which it is true: less, equal, greater
// and, for floats, unordered.

#include "backend_amd/emulator/units/lanes.h"
#include "backend_amd/emulator/units/units.h"

SCORIA_BEGIN_AVX2
namespace scoria::amd::emulator {
namespace {

template <typename T, bool is_floating>
void compare(Wave& wave, const Step& step) {
  const Reader<T> left(wave, step.src[0]);
  const Reader<T> right(wave, step.src[1]);
  uint64_t less = 0;
  uint64_t equal = 0;
  uint64_t greater = 0;
  const auto bits = [](auto outcome) -> uint64_t {
    if constexpr (std::is_same_v<decltype(outcome), bool>) {
      return outcome;
    } else {
      return compress(outcome);
    }
  };
  for (unsigned lane = 0; lane < wave.size; lane += sizeof(T) == sizeof(Words) ? 8 : 1) {
    const T a = left(lane);
    const T b = right(lane);
    less |= bits(a < b) << lane;
    equal |= bits(a == b) << lane;
    if constexpr (is_floating) greater |= bits(a > b) << lane;
  }
  const uint64_t other = ~(less | equal | greater);
  const auto wanted = [&](unsigned bit) { return -static_cast<uint64_t>(step.parameter >> bit & 1); };
  const uint64_t result =
      (less & wanted(0)) | (equal & wanted(1)) | (greater & wanted(2)) | (other & wanted(is_floating ? 3 : 2));
  wave.set_mask(step.dst.low.scalar, result & wave.active());
}

// The classes are numbered: signalling NaN, quiet NaN, and then from -infinity to +infinity through normals, denormals
// and zeros. The source is not widened.
template <unsigned size, unsigned mantissa_size>
void test_class(Wave& wave, const Step& step) {
  const Reader<uint64_t> value(wave, step.src[0]);
  const Reader<uint32_t> classes(wave, step.src[1]);
  constexpr uint64_t infinity = bit_mask(size - 1) & ~bit_mask(mantissa_size);
  uint64_t result = 0;
  for (unsigned lane = 0; lane < wave.size; ++lane) {
    const uint64_t magnitude = value(lane) & bit_mask(size - 1);
    const unsigned rank = (magnitude > 0) + (magnitude > bit_mask(mantissa_size)) + (magnitude == infinity);
    const bool is_negative = (value(lane) >> (size - 1) & 1) != 0;
    const unsigned number = magnitude > infinity ? magnitude >> (mantissa_size - 1) & 1
                            : is_negative        ? 5 - rank
                                                 : 6 + rank;
    result |= uint64_t{classes(lane) >> number & 1} << lane;
  }
  wave.set_mask(step.dst.low.scalar, result & wave.active());
}

}  // namespace

Handler compare_handler(Opcode opcode) {
  const OpcodeInfo& op = info(opcode);
  if (op.format != Format::vopc) return nullptr;
  const bool is_class = op.src[0] != op.src[1];
  switch (op.src[0]) {
    case Type::f16: return is_class ? test_class<16, 10> : compare<Floats, true>;
    case Type::f32: return is_class ? test_class<32, 23> : compare<Floats, true>;
    case Type::f64: return is_class ? test_class<64, 52> : compare<double, true>;
    case Type::i64: return compare<int64_t, false>;
    case Type::b64: return compare<uint64_t, false>;
    case Type::b32: return compare<Words, false>;
    default: return compare<Ints, false>;
  }
}

}  // namespace scoria::amd::emulator
SCORIA_END_AVX2
