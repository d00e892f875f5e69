#include "fixed_function/stages/blend.h"

#include <bit>

#include "support/error.h"

namespace scoria::fixed_function {
namespace {

constexpr unsigned alpha = 3;

bool is_number(Float x, float number) { return x.value->is_constant(std::bit_cast<uint32_t>(number)); }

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
    const Product s = {source, factor(equation.source, i)};
    const Product d = {destination, factor(equation.destination, i)};
    switch (equation.op) {
      case VK_BLEND_OP_ADD: return sum(s, d);
      case VK_BLEND_OP_SUBTRACT: return sum(s, {-d.value, d.factor});
      case VK_BLEND_OP_REVERSE_SUBTRACT: return sum({-s.value, s.factor}, d);
      default: fail(ErrorKind::unsupported, "blend operation {} is not supported", static_cast<int>(equation.op));
    }
  }

 private:
  struct Product {
    Float value;
    Float factor;
  };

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
  Float one_minus(Float x) const { return is_signed_ ? min(1.0 - x, 1.0) : 1.0 - x; }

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

}  // namespace

TexelWords blend(Generator& g, const ColorState& state, const BlendInputs& inputs, const TexelWords& destination) {
  const Format& format = format_of(state.format);
  Blender blender(g, format, inputs, unpack(g, format, destination));
  Texel result;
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

}  // namespace scoria::fixed_function
