// A key as text, which people read and every build can compare.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "pipeline/cache/entry.h"

namespace scoria::pipeline::cache {

// An enumerator of Vulkan's, without its prefix, as in "R8G8B8A8_UNORM" and "ONE_MINUS_SRC_ALPHA".
struct EnumName {
  int32_t value = 0;
  std::string_view name;
};

std::span<const EnumName> format_names();
std::span<const EnumName> blend_factor_names();
std::span<const EnumName> blend_op_names();

std::vector<Field> key_fields(const Key& key);

}  // namespace scoria::pipeline::cache
