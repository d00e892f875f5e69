// The passes that `scoria opt` offers by name.
#pragma once

#include <span>
#include <string_view>

#include "cli/opt/parameters.h"
#include "codegen/backend.h"
#include "ir/ir.h"

namespace scoria::cli {

// Each includes those before it.
enum class IrForm : uint8_t { any, returns_lowered, inlined };

struct PassContext {
  const codegen::TargetInfo& target;
  const Arguments& arguments;
  // The stages before and after the shader, where they are given.
  ir::Shader* producer = nullptr;
  ir::Shader* consumer = nullptr;
};

struct NamedPass {
  std::string_view name;
  std::string_view description;
  IrForm needs;
  bool (*run)(ir::Shader& shader, const PassContext& context);
  std::span<const Parameter> parameters = {};
};

std::span<const NamedPass> named_passes();

// The passes that bring any IR into the form, as a comma list.
std::string_view passes_that_give(IrForm form);

IrForm form_of(const ir::Shader& shader);

}  // namespace scoria::cli
