#include "fixed_function/sampling/routine.h"

#include <algorithm>
#include <bit>

#include "fixed_function/sampling/footprint.h"
#include "fixed_function/sampling/texture.h"
#include "ir/host_call.h"

namespace scoria::fixed_function {
namespace sampling {

using ir::ImageAction;
using ir::ImageDimension;

Rows::Rows(Generator& g, const TextureKey& key, Int address)
    : ImageOperands(key.operation),
      g_(g),
      row_bytes_(4 * key.caller_lanes),
      range_{address, g.integer(uint64_t{1 + ir::max_host_call_words} * row_bytes_)} {}

Texture::Texture(Generator& generator, const TextureKey& routine_key)
    : g(generator),
      key(routine_key),
      format(format_of(key.view.format)),
      view(g.read_pointer(g.call_data(), offsetof(TextureCall, view))),
      sampler(g.read_pointer(g.call_data(), offsetof(TextureCall, sampler))),
      memory{g.read_pointer(view, offsetof(ViewData, address)), g.read(view, offsetof(ViewData, size))} {
  const uint32_t components = is(ImageAction::gather) ? 1U << key.operation.gathered_component : key.components;
  for (unsigned i = 0; i < 4; ++i) {
    const auto channel = static_cast<unsigned>(key.view.swizzle()[i]);
    if ((components >> i & 1) && channel < 4 && format.channels[channel].bits != 0) channels_ |= 1U << channel;
  }
}

Int Texture::absent(Swizzle source) const {
  if (source != Swizzle::one && source != Swizzle::alpha) return g.integer(0);
  return format.is_integer() ? g.integer(1) : g.real(1).as<Int>();
}

Int Texture::last_level() const {
  return key.view.has_mipmaps ? g.read(view, offsetof(ViewData, last_level)) : g.integer(0);
}

Level Texture::read_level(Int number) const {
  const Range table = {view, g.integer(sizeof(ViewData))};
  const Int start = (number & (max_view_levels - 1)) * sizeof(LevelData) + offsetof(ViewData, levels);
  const auto first = g.load(table, start, 32, 4, ir::Access::read_only);
  const auto second = g.load(table, start + offsetof(LevelData, layer_pitch), 32, 4, ir::Access::read_only);
  return std::bit_cast<Level>(std::array{first, second});
}

Level Texture::level(const LevelNumber& number, Int step) const {
  if (!key.view.has_mipmaps) return first_level();
  const auto fields = [&](Int of) { return std::bit_cast<std::array<Int, 8>>(read_level(of + step)); };
  return std::bit_cast<Level>(g.branch(
      number.is_shared, [&] { return fields(number.first); }, [&] { return fields(number.own); }));
}

Place Texture::locate(const Level& level, Int x, Int y, Int layer) const {
  const unsigned shift = std::countr_zero(format.block_side());
  const Int row = level.offset + layer * level.layer_pitch + (y >> shift) * level.row_pitch;
  return {row + (x >> shift) * format.bytes, format.is_compressed() ? (y & 3) << 2 | (x & 3) : g.integer(0)};
}

TexelWords Texture::load(const Range& range, Int offset, uint32_t bytes, ir::Access access) const {
  TexelWords words = load_words(g, range, offset, bytes, access);
  for (Int& word : words) word = word.value ? word : g.integer(0);
  return words;
}

TexelWords Texture::load_sampled(Int offset, uint32_t bytes) const {
  if (!key.view.is_padded) return load(memory, offset, bytes, ir::Access::read_only);
  // One minimum costs less than a check with a path out of line. The back end sees that this range needs none.
  const Int last = min(memory.size - 1, UINT32_MAX - padding_bytes);
  return load({memory.address, g.integer(UINT32_MAX)}, min(offset, last), bytes, ir::Access::read_only);
}

Texel Texture::decode(const TexelWords& words, Int number) const {
  return format.is_compressed() ? decompress(g, format, words, number) : unpack(g, format, words);
}

namespace {

Texel apply_swizzle(const Texture& t, const Texel& texel) {
  Texel result;
  std::ranges::transform(t.key.view.swizzle(), result.begin(), [&](Swizzle source) {
    const auto channel = static_cast<unsigned>(source);
    return t.reads_channel(channel) ? texel[channel] : t.absent(source);
  });
  return result;
}

Texel run_action(const Texture& t, const Rows& rows) {
  switch (t.key.operation.action) {
    case ImageAction::gather: return gather(t, rows);
    case ImageAction::query_level: return query_level(t, rows);
    case ImageAction::fetch:
    case ImageAction::load: return apply_swizzle(t, load_texel(t, rows));
    case ImageAction::store: store_texel(t, rows); return {};
    case ImageAction::atomic: return {update_texel(t, rows)};
    default: return apply_swizzle(t, sample(t, rows));
  }
}

void run_lanes(const Texture& t, const Rows& rows) {
  const Texel result = run_action(t, rows);
  for (uint32_t i = 0; i < result.size(); ++i) {
    if (t.key.components >> i & 1) rows.set_result(i, result[i]);
  }
}

SamplerState normalize_sampler(SamplerState sampler, const TextureKey& key) {
  const ir::ImageOperation operation = key.operation;
  if (!operation.uses_sampler()) return SamplerState{};
  const ImageDimension dimension = operation.dimension;
  if (dimension != ImageDimension::three) sampler.address_w = AddressMode::clamp_to_edge;
  if (dimension == ImageDimension::one || dimension == ImageDimension::cube) sampler.address_v = sampler.address_w;
  if (dimension == ImageDimension::cube) sampler.address_u = sampler.address_w;
  if (!operation.compares) sampler.comparison = {};
  if (format_of(key.view.format).is_integer()) {
    sampler.min_filter = sampler.mag_filter = Filter::nearest;
    if (sampler.mip_filter == MipFilter::linear) sampler.mip_filter = MipFilter::nearest;
  }
  if (!key.view.has_mipmaps) sampler.mip_filter = MipFilter::first_level_only;
  if (operation.action == ImageAction::gather) {
    sampler.min_filter = sampler.mag_filter = Filter::linear;
    sampler.mip_filter = MipFilter::first_level_only;
    sampler.reduction = Reduction::average;
  }
  const bool has_gradients = operation.action != ImageAction::sample_level && operation.action != ImageAction::gather;
  // Vulkan leaves the scheme of anisotropic filtering to the device, and so where it applies.
  sampler.anisotropic = sampler.anisotropic && has_gradients && dimension == ImageDimension::two &&
                        has_linear_filter(sampler) && sampler.reduction == Reduction::average;
  return sampler;
}

}  // namespace
}  // namespace sampling

TextureKey normalize(TextureKey key) {
  ir::ImageOperation& operation = key.operation;
  key.sampler = sampling::normalize_sampler(key.sampler, key);
  const bool reads_levels = operation.uses_sampler() ? key.sampler.mip_filter != MipFilter::first_level_only
                                                     : ir::ImageOperands(operation).level.count != 0;
  const bool has_mipmaps = key.view.has_mipmaps && reads_levels;
  if (operation.compares) key.view = ViewState{.format = key.view.format, .is_padded = key.view.is_padded};
  key.view.has_mipmaps = has_mipmaps;
  operation.texel_type = operation.narrow_texels = 0;
  if (operation.compares) operation.gathered_component = 0;
  return key;
}

// A sample is one long chain of latencies, which two registers side by side hide. Runs of texels are seldom that long.
uint32_t routine_lanes(const TextureKey& key) {
  return key.operation.uses_sampler() ? std::min<uint32_t>(key.caller_lanes, 16) : 8;
}

void generate_texture_routine(Generator& g, const TextureKey& key) {
  const sampling::Texture texture(g, key);
  const Int first_row = g.read_pointer(g.call_data(), offsetof(TextureCall, rows));
  if (key.caller_lanes == g.lanes()) return sampling::run_lanes(texture, {g, key, first_row});
  g.repeat(g.integer(0), g.integer(uint64_t{4} * key.caller_lanes), uint64_t{4} * g.lanes(), [&](Int bytes_done) {
    const sampling::Rows rows(g, key, first_row + widen_to_64(bytes_done));
    g.when(g.any(rows.is_active()), [&] { sampling::run_lanes(texture, rows); });
  });
}

}  // namespace scoria::fixed_function
