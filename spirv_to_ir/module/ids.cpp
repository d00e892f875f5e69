#include "spirv_to_ir/module/ids.h"

namespace scoria::spirv {

IdInfo& Ids::add(Id id) {
  if (id == 0 || id >= bound_) invalid("id {} is not between 0 and the module's bound of {}", id, bound_);
  constexpr size_t least_size = 1024;
  if (id >= table_.size()) table_.resize(std::min<size_t>(bound_, std::max<size_t>(least_size, id * 2)));
  return *(table_[id] = arena_.make<IdInfo>());
}

const Decorations& Ids::decorations(Id id) {
  static constexpr Decorations none;
  const Decorations* found = (*this)[id].decorations;
  return found ? *found : none;
}

Decorations& Ids::decorate(Id id) {
  IdInfo& info = (*this)[id];
  if (!info.decorations) info.decorations = arena_.make<Decorations>();
  return *info.decorations;
}

std::string Ids::describe(Id id) {
  const std::string_view name = (*this)[id].name;
  return name.empty() ? fmt::format("%{}", id) : fmt::format("%{} ({})", id, name);
}

void Ids::refuse(Id id, std::string_view expected) {
  const IdInfo& info = (*this)[id];
  if (std::holds_alternative<std::monostate>(info.meaning)) invalid("{} is not defined here", describe(id));
  if (info.function != 0 && info.function != function_) invalid("{} belongs to another function", describe(id));
  invalid("{} is not {}", describe(id), expected);
}

}  // namespace scoria::spirv
