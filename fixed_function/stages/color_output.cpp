// Whole quads are read and written back, so a texel that is not covered gets what it held.
#include "fixed_function/stages/color_output.h"

#include <algorithm>
#include <bit>

#include "fixed_function/stages/blend.h"
#include "fixed_function/stages/groups.h"
#include "support/error.h"

namespace scoria::fixed_function {
namespace {

constexpr unsigned alpha = 3;

class ColorWriter {
 public:
  ColorWriter(Generator& g, const FragmentState& state, const ColorState& attachment, const ShadedColor& color)
      : g_(g),
        attachment_(attachment),
        format_(format_of(attachment.format)),
        word_count_(divide_up(format_.bytes, 4)),
        blends_(attachment.blends() && state.logic_op == VK_LOGIC_OP_COPY && !format_.is_integer()),
        logic_op_(takes_logic_ops() ? state.logic_op : VK_LOGIC_OP_COPY),
        source_(completed(color.first, state.alpha_to_one != 0)),
        second_source_(completed(color.second, state.alpha_to_one != 0)) {
    if (!std::has_single_bit(format_.bytes) || format_.encoding != Encoding::plain) {
      fail(ErrorKind::unsupported, "format {} cannot be rendered to", static_cast<int>(format_.id));
    }
    for (unsigned i = 0; i < format_.channels.size(); ++i) {
      const Channel channel = format_.channels[i];
      if (channel.bits == 0) continue;
      const bool has_value = color.first[i].value || (i == alpha && state.alpha_to_one != 0 && color.first[0].value);
      if (has_value && (attachment.write_mask >> i & 1) != 0) {
        writes_ = true;
      } else {
        kept_bits_[channel.offset / 32] |= bit_mask(channel.bits) << channel.offset % 32;
      }
    }
  }

  bool writes() const { return writes_; }
  bool keeps_some() const { return blends_ || logic_op_ != VK_LOGIC_OP_COPY || kept_bits_ != decltype(kept_bits_){}; }
  uint32_t texel_bytes() const { return format_.bytes; }

  void write(std::span<const Int> rows, Bool covered) {
    const Groups texels = {rows, 0, format_.bytes};
    if (keeps_some()) {
      const TexelWords old = load(texels);
      return store(texels, merge(covered, combine(old), old));
    }
    const TexelWords packed = pack(g_, format_, source_);
    store(texels, g_.branch(
                      g_.any(!covered), [&] { return padded(merge(covered, packed, load(texels))); },
                      [&] { return padded(packed); }));
  }

 private:
  bool takes_logic_ops() const {
    return format_.is_integer() || format_.numeric == Numeric::unorm || format_.numeric == Numeric::snorm;
  }

  // A blend factor may read a word that the shader did not write.
  Texel completed(OutputWords words, bool alpha_to_one) const {
    if (!format_.is_integer() && (alpha_to_one || !words[alpha].value)) words[alpha] = g_.real(1).as<Int>();
    return padded(words);
  }

  TexelWords padded(TexelWords words) const {
    for (Int& word : words) {
      if (!word.value) word = g_.integer(0);
    }
    return words;
  }

  TexelWords load(const Groups& texels) const {
    TexelWords words = g_.components(texels.load(g_, component_bits(), word_count_));
    words[0] = resize(ir::Op::u2u, 32, words[0]);
    return words;
  }

  void store(const Groups& texels, TexelWords words) const {
    words[0] = resize(ir::Op::u2u, component_bits(), words[0]);
    texels.store(g_, std::span(words).first(word_count_));
  }

  unsigned component_bits() const { return 8 * std::min<unsigned>(format_.bytes, 4); }

  TexelWords merge(Bool covered, TexelWords words, const TexelWords& old) const {
    for (unsigned i = 0; i < word_count_; ++i) words[i] = select(covered, words[i], old[i]);
    return words;
  }

  TexelWords combine(const TexelWords& old) const {
    TexelWords words = blends_ ? blend(g_, attachment_, blend_inputs(), old) : pack(g_, format_, source_);
    for (unsigned i = 0; i < word_count_; ++i) {
      words[i] = (logic(words[i], old[i]) & ~kept_bits_[i]) | (old[i] & kept_bits_[i]);
    }
    return words;
  }

  Int logic(Int source, Int destination) const {
    if (logic_op_ != dynamic_logic_op) return apply_logic_op(logic_op_, source, destination);
    return apply_logic_op(g_.read(g_.call_data(), offsetof(FragmentCall, logic_op)), source, destination);
  }

  BlendInputs blend_inputs() const {
    BlendInputs inputs;
    for (size_t i = 0; i < source_.size(); ++i) {
      inputs.source[i] = source_[i].as<Float>();
      inputs.second_source[i] = second_source_[i].as<Float>();
      inputs.constants[i] = g_.read_float(g_.call_data(), offsetof(FragmentCall, blend_constants) + 4 * i);
    }
    return inputs;
  }

  Generator& g_;
  const ColorState& attachment_;
  const Format& format_;
  unsigned word_count_;
  bool blends_;
  VkLogicOp logic_op_;
  Texel source_;
  Texel second_source_;
  std::array<uint32_t, 4> kept_bits_ = {};  // Of the channels that are masked or have no output.
  bool writes_ = false;
};

}  // namespace

bool write_color(Generator& g, const QuadStep& step, const FragmentState& state, const ColorState& attachment,
                 const ShadedColor& color) {
  ColorWriter writer(g, state, attachment, color);
  if (!writer.writes()) return false;
  const size_t target = offsetof(FragmentCall, targets) + attachment.attachment * sizeof(ColorTarget);
  const Int address = g.read_pointer(g.call_data(), target + offsetof(ColorTarget, address));
  const auto write_sample = [&](Int sample) {
    const Int sample_pitch = g.read(g.call_data(), target + offsetof(ColorTarget, sample_pitch));
    const Int row_pitch = g.read(g.call_data(), target + offsetof(ColorTarget, row_pitch));
    writer.write(step.row_addresses(address + widen_to_64(sample * sample_pitch), row_pitch, writer.texel_bytes()),
                 color.coverage.has(sample));
  };
  g.when(address != 0, [&] {
    if (color.sample.value) return write_sample(color.sample);
    state.samples == 1 ? write_sample(g.integer(0)) : g.repeat(g.integer(0), g.integer(state.samples), 1, write_sample);
  });
  return !writer.keeps_some();
}

}  // namespace scoria::fixed_function
