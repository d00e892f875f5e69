// The fields have the hardware's names.
#include "backend_intel/device/sampler_state.h"

#include <algorithm>
#include <bit>

#include "codegen/descriptor_field.h"
#include "support/error.h"

namespace scoria::intel {
namespace {

using codegen::Field;
using codegen::fixed_lod;
using codegen::real_lod;

constexpr Field lod_bias = {0, 1, 13}, min_filter = {0, 14, 3}, mag_filter = {0, 17, 3}, mip_filter = {0, 20, 2},
                lod_preclamp = {0, 27, 2}, cube_override = {1, 0, 1}, shadow_function = {1, 1, 3}, max_lod = {1, 8, 12},
                min_lod = {1, 20, 12}, border_color_pointer = {2, 6, 26}, reduction_enable = {3, 9, 1},
                non_normalized = {3, 10, 1}, max_anisotropy = {3, 19, 3}, reduction_type = {3, 22, 2};
constexpr Field address_control(unsigned axis) { return {3, 6 - 3 * axis, 3}; }
constexpr Field min_rounding(unsigned axis) { return {3, 17 - 2 * axis, 1}; }
constexpr Field mag_rounding(unsigned axis) { return {3, 18 - 2 * axis, 1}; }

// By Vulkan's numbers. The shadow function says when the result is 0, with the texel on the left.
constexpr std::array<uint32_t, 5> address_controls = {0, 1, 2, 4, 5};
constexpr std::array<uint32_t, 8> shadow_functions = {0, 4, 6, 2, 7, 3, 5, 1};
constexpr std::array<uint32_t, 3> reduction_types = {0, 2, 3};
constexpr std::array<uint32_t, 2> mip_filters = {1, 3};
constexpr uint32_t anisotropic = 2, preclamp_as_opengl = 2;
constexpr float last_lod = 14;

// The border colours are 64 bytes apart: these, and then the custom ones.
constexpr uint32_t one = std::bit_cast<uint32_t>(1.0F);
constexpr std::array<std::array<uint32_t, 4>, 5> standard_borders = {
    {{0, 0, 0, 0}, {0, 0, 0, one}, {0, 0, 0, 1}, {one, one, one, one}, {1, 1, 1, 1}}};

template <typename Table>
uint32_t index_in(const Table& table, const typename Table::value_type& entry, std::string_view what) {
  const auto found = std::ranges::find(table, entry);
  if (found == table.end()) fail(ErrorKind::unsupported, "the sampler lacks this {}", what);
  return found - table.begin();
}

}  // namespace

SamplerState encode_sampler(const codegen::SamplerDescription& state) {
  SamplerState words = {};
  const bool is_anisotropic = state.anisotropy >= 2;
  const auto filter = [&](VkFilter asked) -> uint32_t {
    return is_anisotropic && asked == VK_FILTER_LINEAR ? anisotropic : uint32_t{asked};
  };
  min_filter.put(words, filter(state.min_filter));
  mag_filter.put(words, filter(state.mag_filter));
  mip_filter.put(words, mip_filters.at(state.mip_filter));
  if (is_anisotropic) max_anisotropy.put(words, static_cast<uint32_t>(std::fmin(state.anisotropy, 16)) / 2 - 1);
  lod_preclamp.put(words, preclamp_as_opengl);
  lod_bias.put(words, fixed_lod(state.lod_bias, -16, 15.996F));
  min_lod.put(words, fixed_lod(state.min_lod, 0, last_lod));
  max_lod.put(words, fixed_lod(state.max_lod, 0, last_lod));
  cube_override.put(words, 1);
  shadow_function.put(words, shadow_functions.at(state.comparison));
  non_normalized.put(words, state.unnormalized);
  reduction_enable.put(words, state.reduction != VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE);
  reduction_type.put(words, reduction_types.at(state.reduction));
  for (unsigned axis = 0; axis < state.address_modes.size(); ++axis) {
    address_control(axis).put(words, address_controls.at(state.address_modes[axis]));
    min_rounding(axis).put(words, state.min_filter != VK_FILTER_NEAREST);
    mag_rounding(axis).put(words, state.mag_filter != VK_FILTER_NEAREST);
  }
  border_color_pointer.put(words, state.border_slot ? standard_borders.size() + *state.border_slot
                                                    : index_in(standard_borders, state.border, "border colour"));
  return words;
}

codegen::SamplerDescription decode_sampler(const SamplerState& words) {
  const auto get = [&](Field field) { return static_cast<uint32_t>(field.of(words)); };
  const auto filter = [&](Field field) {
    if (get(field) > anisotropic) fail(ErrorKind::unsupported, "the sampler lacks this filter");
    return get(field) == 0 ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
  };
  codegen::SamplerDescription state = {
      .mag_filter = filter(mag_filter),
      .min_filter = filter(min_filter),
      .reduction = static_cast<VkSamplerReductionMode>(
          index_in(reduction_types, get(reduction_enable) * get(reduction_type), "reduction")),
      .comparison = static_cast<VkCompareOp>(index_in(shadow_functions, get(shadow_function), "comparison")),
      .unnormalized = get(non_normalized) != 0,
      .lod_bias = real_lod(sign_extend(get(lod_bias), lod_bias.bits)),
      .max_lod = codegen::first_level_only,
      .anisotropy = get(min_filter) == anisotropic || get(mag_filter) == anisotropic
                        ? 2 * static_cast<float>(get(max_anisotropy) + 1)
                        : 1};
  if (get(mip_filter) != 0) {
    state.mip_filter = static_cast<VkSamplerMipmapMode>(index_in(mip_filters, get(mip_filter), "filter of levels"));
    state.min_lod = real_lod(get(min_lod));
    state.max_lod = real_lod(get(max_lod));
  }
  for (unsigned axis = 0; axis < state.address_modes.size(); ++axis) {
    state.address_modes[axis] =
        static_cast<VkSamplerAddressMode>(index_in(address_controls, get(address_control(axis)), "address mode"));
  }
  if (const uint32_t border = get(border_color_pointer); border < standard_borders.size()) {
    state.border = standard_borders[border];
  } else {
    state.border_slot = border - standard_borders.size();
  }
  return state;
}

}  // namespace scoria::intel
