// The passes that `scoria opt` offers by name.
#pragma once

#include <span>
#include <string_view>

#include "codegen/backend.h"
#include "ir/ir.h"

namespace scoria::cli {

// Each includes those before it.
enum class IrForm : uint8_t { any, returns_lowered, inlined };

struct NamedPass {
  std::string_view name;
  std::string_view description;
  IrForm needs;
  bool (*run)(ir::Shader& shader, const codegen::TargetInfo& target);
};

std::span<const NamedPass> named_passes();

// The passes that bring any IR into the form, as a comma list.
std::string_view passes_that_give(IrForm form);

IrForm form_of(const ir::Shader& shader);

}  // namespace scoria::cli
