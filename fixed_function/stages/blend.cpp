#include "fixed_function/stages/blend.h"

#include <algorithm>
#include <bit>

#include "fixed_function/packed.h"
#include "fixed_function/stages/advanced_blend.h"
#include "support/error.h"

namespace scoria::fixed_function {
namespace {

constexpr unsigned alpha = 3;

bool is_number(Float x, float number) { return x.value->is_constant(std::bit_cast<uint32_t>(number)); }

struct Product {
  Float value;
  Float factor;
};

class Blender {
 public:
  Blender(Generator& g, const Format& format, const BlendInputs& inputs, const Texel& destination)
      : g_(g), is_signed_(format.numeric == Numeric::snorm), inputs_(inputs) {
    const bool is_unsigned = format.numeric == Numeric::unorm || format.numeric == Numeric::srgb;
    for (unsigned i = 0; i < destination.size(); ++i) {
      destination_[i] = destination[i].as<Float>();
      inputs_.source[i] = signed_clamp(inputs.source[i]);
      inputs_.second_source[i] = signed_clamp(inputs.second_source[i]);
      inputs_.constants[i] = is_unsigned ? clamp(inputs.constants[i], 0.0, 1.0) : signed_clamp(inputs.constants[i]);
    }
  }

  Float channel(const BlendEquation& equation, unsigned i) {
    const Float source = inputs_.source[i];
    const Float destination = destination_[i];
    if (equation.op == VK_BLEND_OP_MIN) return min(source, destination);
    if (equation.op == VK_BLEND_OP_MAX) return max(source, destination);
    const Product s = source_term(equation, i);
    const Product d = {destination, destination_factor(equation, i)};
    switch (equation.op) {
      case VK_BLEND_OP_ADD: return sum(s, d);
      case VK_BLEND_OP_SUBTRACT: return sum(s, {-d.value, d.factor});
      case VK_BLEND_OP_REVERSE_SUBTRACT: return sum({-s.value, s.factor}, d);
      default: fail(ErrorKind::unsupported, "blend operation {} is not supported", static_cast<int>(equation.op));
    }
  }

  Rgba advanced(const ColorState& state) { return blend_advanced(g_, state, inputs_.source, destination_); }

  Product source_term(const BlendEquation& equation, unsigned i) {
    return {inputs_.source[i], factor(equation.source, i)};
  }
  Float destination_factor(const BlendEquation& equation, unsigned i) { return factor(equation.destination, i); }

 private:
  // A factor of zero drops its term, be that infinite or a NaN.
  Float evaluate(Product x) {
    if (is_number(x.factor, 0)) return g_.real(0);
    return is_number(x.factor, 1) ? x.value : x.value * x.factor;
  }

  Float sum(Product x, Product y) {
    if (is_number(x.factor, 0)) return evaluate(y);
    if (is_number(y.factor, 0)) return evaluate(x);
    if (is_number(x.factor, 1)) std::swap(x, y);
    return is_number(x.factor, 1) ? x.value + y.value : fma(x.value, x.factor, evaluate(y));
  }

  Float signed_clamp(Float x) const { return is_signed_ ? clamp(x, -1.0, 1.0) : x; }
  // With a signed format it can reach 2. It is not clamped, as in the conformance suite's reference.
  static Float one_minus(Float x) { return 1.0 - x; }

  Float factor(VkBlendFactor which, unsigned i) {
    const auto& [source, second, constants] = inputs_;
    switch (which) {
      case VK_BLEND_FACTOR_ZERO: return g_.real(0);
      case VK_BLEND_FACTOR_ONE: return g_.real(1);
      case VK_BLEND_FACTOR_SRC_COLOR: return source[i];
      case VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR: return one_minus(source[i]);
      case VK_BLEND_FACTOR_DST_COLOR: return destination_[i];
      case VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR: return one_minus(destination_[i]);
      case VK_BLEND_FACTOR_SRC_ALPHA: return source[alpha];
      case VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA: return one_minus(source[alpha]);
      case VK_BLEND_FACTOR_DST_ALPHA: return destination_[alpha];
      case VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA: return one_minus(destination_[alpha]);
      case VK_BLEND_FACTOR_CONSTANT_COLOR: return constants[i];
      case VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR: return one_minus(constants[i]);
      case VK_BLEND_FACTOR_CONSTANT_ALPHA: return constants[alpha];
      case VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_ALPHA: return one_minus(constants[alpha]);
      case VK_BLEND_FACTOR_SRC_ALPHA_SATURATE:
        return i == alpha ? g_.real(1) : min(source[alpha], one_minus(destination_[alpha]));
      case VK_BLEND_FACTOR_SRC1_COLOR: return second[i];
      case VK_BLEND_FACTOR_ONE_MINUS_SRC1_COLOR: return one_minus(second[i]);
      case VK_BLEND_FACTOR_SRC1_ALPHA: return second[alpha];
      case VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA: return one_minus(second[alpha]);
      default: fail(ErrorKind::invalid_input, "{} is not a blend factor", static_cast<int>(which));
    }
  }

  Generator& g_;
  bool is_signed_;
  BlendInputs inputs_;
  Rgba destination_;
};

bool reads_destination(VkBlendFactor factor) {
  return factor == VK_BLEND_FACTOR_DST_COLOR || factor == VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR ||
         factor == VK_BLEND_FACTOR_DST_ALPHA || factor == VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA ||
         factor == VK_BLEND_FACTOR_SRC_ALPHA_SATURATE;
}

// Whether the destination is four bytes, which are only scaled and added to.
bool suits_integers(const Format& format, const ColorState& state) {
  const auto is_plain_sum = [](const BlendEquation& equation) {
    return equation.op == VK_BLEND_OP_ADD && !reads_destination(equation.source) &&
           !reads_destination(equation.destination);
  };
  return format.numeric == Numeric::unorm && is_plain_sum(state.color) && is_plain_sum(state.alpha) &&
         std::ranges::all_of(format.channels, [](Channel channel) { return channel.bits == 8; });
}

// One channel of such a sum.
struct ByteSum {
  Product source;
  Float destination_factor;

  // It cannot if the destination's factor is 1 less something that is no smaller than the source's term.
  bool may_pass_one() const {
    if (is_number(source.factor, 0) || is_number(destination_factor, 0)) return false;
    const auto is_one_minus = [&](Float x) { return destination_factor.value == (1.0 - x).value; };
    return !is_one_minus(source.factor) && !is_one_minus(source.value);
  }
};

// Blends two bytes at once, each as the upper half of 16 bits. The result errs by less than 0.52 of a step.
Pair blend_pair(const ByteSum& low, const ByteSum& high, Pair destination) {
  constexpr double round_bias = 0x1.8p23;  // Adding it leaves a small float, rounded, in the sum's low bits.
  constexpr double half_step = 0x80;
  const auto pair = [](Float x, Float y) {
    return x.value == y.value ? twice(x.as<Int>()) : merge_halves(x.as<Int>(), y.as<Int>() << 16).as<Pair>();
  };
  const auto term = [&](const ByteSum& sum) {
    return fma(sum.source.value, sum.source.factor * 0xff00, round_bias + half_step);
  };
  const auto weight = [&](const ByteSum& sum) { return fma(sum.destination_factor, 0xffff, round_bias); };
  const Float low_term = term(low);
  const Pair source = pair(low_term, term(high));
  if (!is_number(low.destination_factor, 1) || !is_number(high.destination_factor, 1)) {
    const Float low_weight = weight(low);
    destination = multiply_high(destination, pair(low_weight, weight(high)));
  }
  const bool saturates = low.may_pass_one() || high.may_pass_one();
  return destination + (saturates ? min(source, (~destination.word()).as<Pair>()) : source);
}

Int blend_bytes(Generator& g, const Format& format, const ColorState& state, const BlendInputs& inputs,
                Int destination) {
  Blender blender(g, format, inputs, {});
  std::array<ByteSum, 4> bytes;
  for (unsigned i = 0; i < bytes.size(); ++i) {
    const BlendEquation& equation = i == alpha ? state.alpha : state.color;
    bytes[format.channels[i].offset / 8] = {blender.source_term(equation, i), blender.destination_factor(equation, i)};
  }
  using ir::alu::zero_byte;
  constexpr uint32_t upper_halves = 0xff00ff00;
  const Pair even = blend_pair(bytes[0], bytes[2], permute_bytes(destination, {zero_byte, 0, zero_byte, 2}).as<Pair>());
  const Pair odd = blend_pair(bytes[1], bytes[3], (destination & upper_halves).as<Pair>());
  const Int even_result = odd_bytes(even.word()).word();
  return even_result | (odd.word() & upper_halves);
}

}  // namespace

TexelWords blend(Generator& g, const ColorState& state, const BlendInputs& inputs, const TexelWords& destination) {
  const Format& format = format_of(state.format);
  if (suits_integers(format, state)) return {blend_bytes(g, format, state, inputs, destination[0])};
  Blender blender(g, format, inputs, unpack(g, format, destination));
  Texel result;
  if (state.color.is_advanced()) {
    std::ranges::transform(blender.advanced(state), result.begin(), [](Float x) { return x.as<Int>(); });
    return pack(g, format, result);
  }
  for (unsigned i = 0; i < result.size(); ++i) {
    result[i] = blender.channel(i == alpha ? state.alpha : state.color, i).as<Int>();
  }
  return pack(g, format, result);
}

Int apply_logic_op(VkLogicOp op, Int source, Int destination) {
  switch (op) {
    case VK_LOGIC_OP_CLEAR: return literal_like(source, 0);
    case VK_LOGIC_OP_AND: return source & destination;
    case VK_LOGIC_OP_AND_REVERSE: return source & ~destination;
    case VK_LOGIC_OP_COPY: return source;
    case VK_LOGIC_OP_AND_INVERTED: return ~source & destination;
    case VK_LOGIC_OP_NO_OP: return destination;
    case VK_LOGIC_OP_XOR: return source ^ destination;
    case VK_LOGIC_OP_OR: return source | destination;
    default:
      if (op > VK_LOGIC_OP_SET) fail(ErrorKind::invalid_input, "{} is not a logic operation", static_cast<int>(op));
      // An operation's number is its truth table, so the other eight are the complements of those.
      return ~apply_logic_op(static_cast<VkLogicOp>(VK_LOGIC_OP_SET - op), source, destination);
  }
}

Int apply_logic_op(Int op, Int source, Int destination) {
  const auto all_if = [&](VkLogicOp row) { return literal_like(op, 0) - (op >> std::countr_zero<uint32_t>(row) & 1); };
  const auto choose = [](Int mask, Int if_set, Int if_clear) { return if_clear ^ (mask & (if_set ^ if_clear)); };
  const std::array rows = {all_if(VK_LOGIC_OP_AND), all_if(VK_LOGIC_OP_AND_REVERSE), all_if(VK_LOGIC_OP_AND_INVERTED),
                           all_if(VK_LOGIC_OP_NOR)};
  const Int with_source = choose(destination, rows[0], rows[1]);
  return choose(source, with_source, choose(destination, rows[2], rows[3]));
}

}  // namespace scoria::fixed_function
