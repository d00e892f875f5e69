#include "pipeline/key.h"

#include <algorithm>
#include <bit>

#include "codegen/backend.h"
#include "pipeline/build_id.h"
#include "pipeline/options.h"
#include "support/error.h"

namespace scoria::pipeline {

Key make_key(Key state, std::span<const uint32_t> spirv, const codegen::TargetInfo& target) {
  std::ranges::sort(state.bindings);
  std::ranges::sort(state.specialization);
  if (const auto twice = std::ranges::adjacent_find(state.specialization, {}, &SpecializationValue::id);
      twice != state.specialization.end()) {
    fail(ErrorKind::invalid_input, "specialization constant {} is given twice", twice->id);
  }

  if (state.subgroup_size == 0) state.subgroup_size = target.default_subgroup_size;
  if (!std::has_single_bit(state.subgroup_size) || state.subgroup_size < target.min_subgroup_size ||
      state.subgroup_size > target.max_subgroup_size) {
    fail(ErrorKind::invalid_input, "subgroup size {} is not a power of two from {} to {}", state.subgroup_size,
         target.min_subgroup_size, target.max_subgroup_size);
  }

  state.target = target.name;
  state.options = to_string(parse_options(state.options));
  state.spirv = hash_bytes(std::as_bytes(spirv));
  state.build = build_id();
  return state;
}

}  // namespace scoria::pipeline
