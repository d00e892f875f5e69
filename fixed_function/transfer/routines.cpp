#include "fixed_function/transfer/routines.h"

#include <algorithm>

#include "fixed_function/formats/conversion.h"
#include "support/bits.h"

namespace scoria::fixed_function {
namespace {

// Stores `make(x)` at each texel of a RowCall's destination. Lanes past its end are dropped by the bounds check.
template <typename Make>
void generate_row(Generator& g, const Format& format, Make make) {
  const Int width = g.read(g.call_data(), offsetof(RowCall, width));
  const Range row = {g.read_pointer(g.call_data(), offsetof(RowCall, destination)), width * format.bytes};
  g.repeat(g.integer(0), width, g.lanes(), [&](Int first) {
    const Int x = first + g.lane();
    store_words(g, row, x * format.bytes, format.bytes, make(x));
  });
}

// The texel or block in column `x` of one of a RowCall's sources, or `count` of them side by side.
TexelWords load_source(Generator& g, const Format& format, size_t source, Int x, uint32_t count = 1) {
  const auto blocks = [&](Int texels) { return format.is_compressed() ? texels >> 2 : texels; };
  const Int width = g.read(g.call_data(), offsetof(RowCall, source_width));
  const Range row = {g.read_pointer(g.call_data(), offsetof(RowCall, sources) + source * sizeof(std::byte*)),
                     blocks(width + (format.block_side() - 1)) * format.bytes};
  return load_words(g, row, blocks(x) * format.bytes, count * format.bytes, ir::Access::read_only);
}

// Columns x and x + 1. As one access, the pairs of a vector's lanes are dense.
std::array<TexelWords, 2> load_pair(Generator& g, const Format& format, size_t source, Int x) {
  if (format.bytes > 8) return {load_source(g, format, source, x), load_source(g, format, source, x + 1)};
  const TexelWords both = load_source(g, format, source, x, 2);
  if (format.bytes == 8) return {{{both[0], both[1]}, {both[2], both[3]}}};
  if (format.bytes == 4) return {{{both[0]}, {both[1]}}};
  return {{{both[0] & bit_mask(8 * format.bytes)}, {both[0] >> 8 * format.bytes}}};
}

// The bytes of such texels can be averaged as they lie.
bool is_bytes_of_unorm(const Format& format) {
  return format.numeric == Numeric::unorm &&
         std::ranges::all_of(format.channels, [](Channel channel) { return channel.bits == 0 || channel.bits == 8; });
}

// The sums of alternate bytes have room to carry.
TexelWords average_bytes(const std::array<TexelWords, 4>& texels) {
  constexpr uint32_t even_bytes = 0x00ff00ff;
  const auto sum = [&](unsigned shift) {
    Int total = literal_like(texels[0][0], 0x00020002);
    for (const TexelWords& texel : texels) total = total + (texel[0] >> shift & even_bytes);
    return total;
  };
  return {(sum(0) >> 2 & even_bytes) | (sum(8) << 6 & even_bytes << 8)};
}

// Applies `combine` to the floats of each channel.
template <typename Combine>
Texel by_channel(const Texel& a, const Texel& b, Combine combine) {
  Texel result;
  for (size_t i = 0; i < result.size(); ++i) result[i] = combine(a[i].as<Float>(), b[i].as<Float>()).template as<Int>();
  return result;
}

// Unlike lerp, this takes equal infinities, and cannot overflow.
Texel mix(const Texel& a, const Texel& b, Float weight) {
  return by_channel(a, b, [&](Float x, Float y) { return fma(y, weight, x * (1.0 - weight)); });
}

TexelWords average(Generator& g, const Format& to, const Format& from, const std::array<TexelWords, 4>& texels) {
  if (to.id == from.id && is_bytes_of_unorm(from)) return average_bytes(texels);
  const auto pair = [&](size_t i) {
    return mix(unpack(g, from, texels[i]), unpack(g, from, texels[i + 1]), g.real(0.5));
  };
  return pack(g, to, mix(pair(0), pair(2), g.real(0.5)));
}

// Of depth or stencil, in a format's own bits.
Int extreme(const Format& format, VkResolveModeFlagBits mode, const std::array<TexelWords, 4>& samples) {
  const auto choose = [&](auto a, auto b) { return mode == VK_RESOLVE_MODE_MIN_BIT ? min(a, b) : max(a, b); };
  const auto value = [&](size_t i) { return samples[i][0] & bit_mask(format.channels[0].bits); };
  Int result = value(0);
  for (size_t i = 1; i < samples.size(); ++i) {
    result = format.numeric == Numeric::sfloat ? choose(result.as<Float>(), value(i).as<Float>()).as<Int>()
                                               : choose(result, value(i));
  }
  return result;
}

// The one or two columns of the source that a texel of a blit comes from.
struct Columns {
  Int first;
  Int second = {};
  Float weight = {};
};

Columns source_columns(Generator& g, BlitColumns kind, Int x) {
  const Float left = g.read_float(g.call_data(), offsetof(BlitCall, left));
  if (kind == BlitColumns::unscaled) return {truncate(left) + x};
  if (kind == BlitColumns::halved) return {truncate(left) + x * 2};

  const Int last = g.read(g.call_data(), offsetof(RowCall, source_width)) - 1;
  const auto inside = [&](Int column) { return signed_min(signed_max(column, uint64_t{0}), last); };
  const Float u = fma(to_float(x) + 0.5, g.read_float(g.call_data(), offsetof(BlitCall, scale)), left);
  if (kind == BlitColumns::nearest) return {inside(truncate(u))};
  const Float before = floor(u - 0.5);
  return {inside(truncate(before)), inside(truncate(before) + 1), u - 0.5 - before};
}

Texel filter_row(Generator& g, const Format& format, size_t row, const Columns& columns) {
  const auto fetch = [&](Int x) {
    const TexelWords words = load_source(g, format, row, x);
    if (!format.is_compressed()) return unpack(g, format, words);
    const Int y = g.read(g.call_data(), offsetof(BlitCall, rows_in_blocks) + row % 2 * sizeof(uint32_t));
    return decompress(g, format, words, y * 4 + (x & 3));
  };
  const Texel first = fetch(columns.first);
  return columns.second.value ? mix(first, fetch(columns.second), columns.weight) : first;
}

TexelWords blit_texel(Generator& g, const BlitKey& key, Int x) {
  const Format& to = format_of(key.destination);
  const Format& from = format_of(key.source);
  const Columns columns = source_columns(g, key.columns, x);
  if (key.columns == BlitColumns::halved) {
    const auto [top, bottom] = std::array{load_pair(g, from, 0, columns.first), load_pair(g, from, 1, columns.first)};
    return average(g, to, from, {top[0], top[1], bottom[0], bottom[1]});
  }
  if (key.rows == 1 && !columns.second.value && to.id == from.id) return load_source(g, from, 0, columns.first);
  const auto slice = [&](size_t row) {
    const Texel first = filter_row(g, from, row, columns);
    if (key.rows == 1) return first;
    return mix(first, filter_row(g, from, row + 1, columns),
               g.read_float(g.call_data(), offsetof(BlitCall, row_weight)));
  };
  const Texel first = slice(0);
  if (key.rows <= 2) return pack(g, to, first);
  return pack(g, to, mix(first, slice(2), g.read_float(g.call_data(), offsetof(BlitCall, slice_weight))));
}

}  // namespace

void generate_clear_value(Generator& g, const VkFormat& id) {
  const Format& format = format_of(id);
  Texel texel;
  for (size_t i = 0; i < texel.size(); ++i) {
    texel[i] = g.read(g.call_data(), offsetof(ClearValueCall, value) + i * sizeof(uint32_t));
    // An unsigned clear value is cast to fewer bits, where any other conversion clamps.
    if (format.numeric == Numeric::uint) texel[i] = texel[i] & bit_mask(format.channels[i].bits);
  }
  const Range packed = {g.read_pointer(g.call_data(), offsetof(ClearValueCall, packed)), g.integer(sizeof(TexelBytes))};
  store_words(g, packed, g.integer(0), format.bytes, pack(g, format, texel));
}

void generate_resolve(Generator& g, const ResolveKey& key) {
  const Format& to = format_of(key.destination);
  const Format& from = format_of(key.source);
  generate_row(g, to, [&](Int x) {
    std::array<TexelWords, 4> samples;
    for (size_t i = 0; i < samples.size(); ++i) samples[i] = load_source(g, from, i, x);
    if (key.mode == VK_RESOLVE_MODE_AVERAGE_BIT) return average(g, to, from, samples);
    return TexelWords{extreme(from, key.mode, samples)};
  });
}

void generate_blit(Generator& g, const BlitKey& key) {
  static_assert(offsetof(BlitCall, rows) == 0);
  generate_row(g, format_of(key.destination), [&](Int x) { return blit_texel(g, key, x); });
}

}  // namespace scoria::fixed_function
