// Reads lists such as "ir, time", as environment variables hold them.
#pragma once

#include <string_view>
#include <vector>

namespace scoria {

// The items, without the white space around them. Empty ones are left out.
std::vector<std::string_view> split_comma_list(std::string_view list);

}  // namespace scoria
