#include "fixed_function/stages/outputs.h"

namespace scoria::fixed_function {

void Outputs::take(const ir::Instr& store, Int value) {
  const uint32_t slot = store.get(ir::Imm::slot);
  const uint32_t component = store.get(ir::Imm::component);
  const uint32_t flags = store.get(ir::Imm::output_flags);
  // Fixed function reads no location.
  const uint32_t unread = is_location(store.slot()) ? ir::output_flag::not_varying : ir::output_flag::not_system_value;
  if (!(flags & unread)) words_[slot][component] = value;
  if (!(flags & ir::output_flag::captured)) return;
  captured_.resize(words_.size());
  captured_[slot][component] = value;
}

Int Outputs::captured(const ir::Capture& capture) const {
  return captured_.empty() ? Int() : captured_[capture.slot][capture.component];
}

}  // namespace scoria::fixed_function
