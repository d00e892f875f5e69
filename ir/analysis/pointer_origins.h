// Which variable a pointer points into, and where, as far as its chain of offsets, elements and casts shows.
#pragma once

#include <optional>
#include <vector>

#include "ir/ir.h"

namespace scoria::ir {

struct PointerOrigin {
  std::optional<uint32_t> variable;  // None for a pointer that was selected, loaded or passed by a phi.
  std::optional<uint32_t> offset;
};

class PointerOrigins {
 public:
  PointerOrigins(const Shader& shader, const Impl& impl);

  // For a value that existed when the analysis was made.
  const PointerOrigin& operator[](const Instr* pointer) const { return origins_[pointer->id]; }

 private:
  std::vector<PointerOrigin> origins_;
};

}  // namespace scoria::ir
