#include "ir/analysis/likely_strides.h"

#include <algorithm>

#include "ir/walk.h"

namespace scoria::ir {
namespace {

// A period shorter than this breaks the pattern too often.
constexpr uint64_t shortest_period = 32;

int32_t wrapped(int64_t number) { return static_cast<int32_t>(number); }

// For an operation that gives one operand or the other. One that stands still is a bound, and seldom reached.
std::optional<int32_t> either(int32_t a, int32_t b) {
  if (a != 0 && b != 0 && a != b) return std::nullopt;
  return a != 0 ? a : b;
}

}  // namespace

LikelyStrides::LikelyStrides(const Shader& shader, const Impl& impl, const Uniformity& uniformity)
    : uniformity_(uniformity), strides_(shader.id_count()) {
  for_each_instr(impl.body, [&](const Instr& instr) {
    if (is_alu(instr.op) && uniformity.shape(instr).is_varying()) strides_[instr.id] = guess(instr);
  });
}

std::optional<int32_t> LikelyStrides::operator[](const Instr& value) const {
  const Shape shape = uniformity_.shape(value);
  return shape.is_varying() ? strides_[value.id] : static_cast<int32_t>(shape.lane_stride);
}

std::optional<int32_t> LikelyStrides::guess(const Instr& instr) const {
  std::array<int32_t, 3> strides = {};
  for (const Use& use : instr.operands) {
    const std::optional<int32_t> stride = (*this)[*use.def()];
    if (!stride) return std::nullopt;
    strides[use.index()] = *stride;
  }
  const auto [a, b, c] = strides;
  if (instr.bits == 1 || strides == std::array<int32_t, 3>{}) return 0;

  const Instr& last = *instr.operands.back().def();
  const auto only_if = [](bool holds, int32_t stride) { return holds ? std::optional(stride) : std::nullopt; };
  switch (instr.op) {
    case Op::iadd: return wrapped(int64_t{a} + b);
    case Op::isub: return wrapped(int64_t{a} - b);
    case Op::imul: return only_if(last.is_constant(), wrapped(static_cast<uint64_t>(a) * last.literal()));
    case Op::ishl: return only_if(last.is_constant(), wrapped(int64_t{a} << last.literal() % 32));
    case Op::iabs:
    case Op::u2u:
    case Op::i2i: return a;
    case Op::imin:
    case Op::imax:
    case Op::umin:
    case Op::umax: return either(a, b);
    case Op::select: return either(b, c);
    case Op::iand: return only_if(b == 0 && (!last.is_constant() || (last.literal() + 1) % shortest_period == 0), a);
    // Quotients.
    case Op::udiv: return only_if(b == 0, 0);
    case Op::umul_high: return only_if(a == 1 && last.is_constant(), 0);
    case Op::ishr:
    case Op::ushr:
      return only_if(a == 1 && last.is_constant() && uint64_t{1} << last.literal() % 32 >= shortest_period, 0);
    default: return std::nullopt;
  }
}

}  // namespace scoria::ir
