#include "pipeline/compile.h"

#include <memory>

#include "pipeline/diagnostics.h"
#include "pipeline/lower.h"
#include "pipeline/registry.h"
#include "spirv_to_ir/spirv_to_ir.h"
#include "support/float_state.h"

namespace scoria::pipeline {
namespace {

std::unique_ptr<ir::Shader> translate(const Key& key, std::span<const uint32_t> spirv, ir::PassRunner& runner) {
  spirv::Options options = {.entry_point = key.entry_point, .subgroup_size = key.subgroup_size};
  for (const SpecializationValue& value : key.specialization) options.specialization.emplace(value.id, value.bits);
  runner.before("spirv_to_ir", ir::Shader());
  std::unique_ptr<ir::Shader> shader = spirv::spirv_to_ir(spirv, options);
  runner.after("spirv_to_ir", *shader, true);
  return shader;
}

}  // namespace

codegen::Binary compile(const Key& key, std::span<const uint32_t> spirv, ir::PassRunner& observer) {
  const DefaultFloatState float_state;
  const codegen::Backend& backend = find_backend(key.target);
  Diagnostics diagnostics(observer);

  const std::unique_ptr<ir::Shader> shader = translate(key, spirv, diagnostics);
  lower_shader(*shader, key, backend.info().lowering, diagnostics);
  codegen::Binary binary = backend.compile(*shader, diagnostics);

  diagnostics.report(*shader, backend, binary);
  return binary;
}

codegen::Binary compile(const Key& key, std::span<const uint32_t> spirv) {
  ir::PassRunner nobody;
  return compile(key, spirv, nobody);
}

}  // namespace scoria::pipeline
