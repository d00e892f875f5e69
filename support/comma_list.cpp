#include "support/comma_list.h"

#include <algorithm>

namespace scoria {

std::vector<std::string_view> split_comma_list(std::string_view list) {
  constexpr std::string_view spaces = " \t\r\n";
  std::vector<std::string_view> items;
  for (size_t start = 0; start < list.size();) {
    const size_t end = std::min(list.find(',', start), list.size());
    const std::string_view item = list.substr(start, end - start);
    if (const size_t first = item.find_first_not_of(spaces); first != std::string_view::npos) {
      items.push_back(item.substr(first, item.find_last_not_of(spaces) + 1 - first));
    }
    start = end + 1;
  }
  return items;
}

}  // namespace scoria
