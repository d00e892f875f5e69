// The formulas are those of Vulkan's "Implicit Reconstruction" and "Sampler YCbCr Conversion".
#include "ir/passes/lower/ycbcr.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "ir/builder.h"
#include "ir/image.h"
#include "ir/walk.h"
#include "support/error.h"

namespace scoria::ir {
namespace {

using Color = std::array<Value, max_components>;

const YcbcrConversion* conversion_of(const Instr& instr, std::span<const BindingLayout> bindings) {
  if (instr.op != Op::image_read || ImageOperation::of(instr).action > ImageAction::sample_gradient) return nullptr;
  const Instr& image = *instr.operand(0);
  if (image.op != Op::descriptor) return nullptr;
  const BindingLayout* layout = find_binding(bindings, image.get(Imm::set), image.get(Imm::binding));
  if (!layout || layout->conversions.empty()) return nullptr;
  if (!image.operand(0)->is_constant() &&
      std::ranges::count(layout->conversions, layout->conversions[0]) != std::ssize(layout->conversions)) {
    fail(ErrorKind::invalid_input, "set {}, binding {} has different YCbCr conversions, so its index must be constant",
         layout->set, layout->binding);
  }
  const uint64_t index = image.operand(0)->is_constant() ? image.operand(0)->literal() : 0;
  const YcbcrConversion& conversion = layout->conversions[std::min<uint64_t>(index, layout->conversions.size() - 1)];
  return conversion == YcbcrConversion() ? nullptr : &conversion;
}

Value real(Builder& b, double number) { return b.float_constant(32, number); }

// Cosited chroma lies half a pixel before the middle of its texel.
void move_to_chroma_sites(Builder& b, const Instr& sample, const YcbcrConversion& conversion, std::span<Value> place) {
  const ImageOperation operation = ImageOperation::of(sample);
  const std::array is_cosited = {conversion.cosited_x, conversion.cosited_y};
  if (!(is_cosited[0] || is_cosited[1]) || operation.dimension != ImageDimension::two) return;
  const auto query = ImageOperation{.action = ImageAction::query_size, .arrayed = operation.arrayed};
  Value size = b.emit(Op::image_read, 32, {sample.operand(0), b.u32(0), b.u32(0)}, {query.immediate()}, max_components);
  for (unsigned axis = 0; axis < is_cosited.size(); ++axis) {
    if (!is_cosited[axis]) continue;
    Value pixels = b.convert(Op::i2f, 32, b.extract(size, axis));
    place[axis] = b.fadd(place[axis], b.fdiv(real(b, 0.5), pixels));
  }
}

Color sample_planes(Builder& b, const Instr& sample, const YcbcrConversion& conversion) {
  std::vector<Value> luma_operands;
  for (const Use& use : sample.operands) luma_operands.push_back(use.def());
  std::vector<Value> chroma_operands = luma_operands;
  move_to_chroma_sites(b, sample, conversion, std::span(chroma_operands).subspan(info(sample.op).operands));

  Color planes = {};
  const auto read = [&](const ChannelSource& source) {
    if (source.component >= ChannelSource::zero) return real(b, source.component == ChannelSource::one ? 1 : 0);
    Value& plane = planes.at(source.plane);
    if (!plane) {
      std::vector<Value>& operands = source.plane == 0 ? luma_operands : chroma_operands;
      operands[0] = operands[1] = b.iadd(sample.operand(0), b.u32(source.plane * conversion.plane_stride));
      plane = b.emit(Op::image_read, 32, operands, sample.immediates, max_components);
    }
    return b.extract(plane, source.component);
  };
  Color color;
  for (size_t i = 0; i < color.size(); ++i) color[i] = read(conversion.sources[i]);
  return color;
}

// Luma comes to lie in [0, 1], and chroma in [-0.5, 0.5].
Color expand_range(Builder& b, Color color, const YcbcrConversion& conversion) {
  for (size_t i = 0; i < 3; ++i) {
    const bool is_luma = i == 1;
    const double step = std::ldexp(1, conversion.sources[i].bits - 8);  // What an 8-bit step is worth.
    const double largest = 256 * step - 1;
    const double origin = !is_luma ? 128 * step : conversion.narrow_range ? 16 * step : 0;
    const double span = conversion.narrow_range ? (is_luma ? 219 : 224) * step : largest;
    if (origin != 0) color[i] = b.ffma(color[i], real(b, largest / span), real(b, -origin / span));
  }
  return color;
}

Color to_rgb(Builder& b, const Color& color, ColorModel model) {
  // The shares of red and blue in luma.
  const auto [red, blue] = model == ColorModel::bt709   ? std::pair(0.2126, 0.0722)
                           : model == ColorModel::bt601 ? std::pair(0.299, 0.114)
                                                        : std::pair(0.2627, 0.0593);
  const double green = 1 - red - blue;
  const auto& [cr, y, cb, alpha] = color;
  const auto add = [&](Value sum, double factor, Value chroma) { return b.ffma(chroma, real(b, factor), sum); };
  return {add(y, 2 - 2 * red, cr), add(add(y, (2 * red - 2) * red / green, cr), (2 * blue - 2) * blue / green, cb),
          add(y, 2 - 2 * blue, cb), alpha};
}

}  // namespace

bool lower_ycbcr(Shader& shader, Impl& impl, std::span<const BindingLayout> bindings) {
  if (std::ranges::all_of(bindings, [](const BindingLayout& layout) { return layout.conversions.empty(); }))
    return false;
  std::vector<Instr*> samples;
  for_each_instr(impl.body, [&](Instr& instr) {
    if (conversion_of(instr, bindings)) samples.push_back(&instr);
  });

  Builder b(shader, Cursor::at_start(impl.body));
  for (Instr* sample : samples) {
    const YcbcrConversion& conversion = *conversion_of(*sample, bindings);
    b.advance_to_replace(*sample);
    b.exact = true;
    Color color = sample_planes(b, *sample, conversion);
    if (conversion.model != ColorModel::rgb) color = expand_range(b, color, conversion);
    if (conversion.model > ColorModel::ycbcr) color = to_rgb(b, color, conversion.model);
    while (sample->is_used()) {
      Instr& extract = *sample->first_use->user();
      replace(extract, color[extract.get(Imm::component)]);
    }
    remove(*sample);
  }
  return !samples.empty();
}

}  // namespace scoria::ir
