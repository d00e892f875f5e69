#include "pipeline/compile.h"

#include "ir/copy_shader.h"
#include "pipeline/diagnostics.h"
#include "pipeline/lower.h"
#include "pipeline/primitive_stages.h"
#include "pipeline/registry.h"
#include "pipeline/shader_store.h"
#include "pipeline/stages.h"
#include "spirv_to_ir/spirv_to_ir.h"
#include "support/error.h"
#include "support/float_state.h"

namespace scoria::pipeline {
namespace {

std::unique_ptr<ir::Shader> copy(const ir::Shader& original, ir::PassRunner& runner) {
  runner.before("copy_shader", original);
  std::unique_ptr<ir::Shader> shader = ir::copy_shader(original);
  runner.after("copy_shader", *shader, false);
  return shader;
}

// Passes may choose by ids, which a copy renumbers. So the later ones always get a copy, stored or not.
std::unique_ptr<ir::Shader> shared_form(const Key& key, const StageKey& stage, Words spirv,
                                        const ir::LoweringOptions& target, ir::PassRunner& runner,
                                        ShaderStore* store) try {
  const ShaderStore::Id id = {stage, key.target, key.subgroup_size, key.options};
  if (const std::shared_ptr<const ir::Shader> stored = store ? store->find(id) : nullptr) return copy(*stored, runner);

  runner.before("spirv_to_ir", ir::Shader());
  std::unique_ptr<ir::Shader> shader = translate(stage, spirv, key.subgroup_size);
  runner.after("spirv_to_ir", *shader, true);
  lower_to_shared_form(*shader, key.options, target, runner);

  shader = copy(*shader, runner);
  if (store) store->insert(id, copy(*shader, runner));
  return shader;
} catch (const Error& error) {
  if (key.stages.size() == 1) throw;
  fail(error.kind(), "the {} shader: {}", kind_of(stage.stage).name, error.what());
}

}  // namespace

std::unique_ptr<ir::Shader> translate(const StageKey& stage, Words spirv, uint32_t subgroup_size) {
  spirv::Options options = {
      .stage = kind_of(stage.stage).stage, .entry_point = stage.entry_point, .subgroup_size = subgroup_size};
  for (const SpecializationValue& value : stage.specialization) options.specialization.emplace(value.id, value.bits);
  return spirv::spirv_to_ir(spirv, options);
}

Code compile(const Key& key, const Modules& modules, ir::PassRunner& observer, ShaderStore* store) {
  const DefaultFloatState float_state;
  const codegen::Backend& backend = find_backend(key.target);
  const ir::LoweringOptions& target = backend.info().lowering;
  Diagnostics diagnostics(observer);

  Code code;
  Shaders shaders;
  for (size_t i = 0; i < key.stages.size(); ++i) {
    shaders.push_back(shared_form(key, key.stages[i], modules[i], target, diagnostics, store));
    fit_to_device(*shaders.back(), backend);
    const std::string& name = shaders.back()->source_name;
    if (!name.empty()) code.source_name.append(code.source_name.empty() ? "" : name_separator).append(name);
  }

  if (key.is_compute()) {
    lower_to_target(*shaders[0], key.bindings, target, diagnostics);
  } else {
    code.interface = lower_graphics_stages(shaders, key, target, diagnostics);
  }

  for (const std::unique_ptr<ir::Shader>& shader : shaders) {
    code.stages.push_back({kind_of(shader->info.stage).bit, backend.compile(*shader, diagnostics)});
    diagnostics.report(*shader, backend, code.stages.back().binary);
  }
  return code;
}

Code compile(const Key& key, const Modules& modules, ShaderStore* store) {
  ir::PassRunner nobody;
  return compile(key, modules, nobody, store);
}

}  // namespace scoria::pipeline
