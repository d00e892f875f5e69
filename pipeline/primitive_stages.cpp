#include "pipeline/primitive_stages.h"

#include "pipeline/stages.h"
#include "support/error.h"

namespace scoria::pipeline {
namespace {

using ir::Stage;

// An unspecified mode is 0. Vulkan asks that two which are given agree, but some compilers write a default in one.
template <typename Mode>
void merge(Mode& preferred, Mode& other, Mode otherwise, const char* name) {
  preferred = other = preferred != Mode() ? preferred : other != Mode() ? other : otherwise;
  if (preferred == Mode()) fail(ErrorKind::invalid_input, "neither tessellation shader gives the {}", name);
}

}  // namespace

void fit_to_device(ir::Shader& shader, const codegen::Backend& backend) {
  if (!backend.emulation()) return;
  const Stage stage = shader.info.stage;
  if (stage > Stage::vertex && stage < Stage::fragment) {
    fail(ErrorKind::unsupported, "{} shaders are not supported on the {} device, only on cpu", kind_of(stage).name,
         backend.info().name);
  }
  shader.captures.clear();
}

void merge_tessellation_modes(const Shaders& shaders) {
  ir::ShaderInfo* control = nullptr;
  ir::ShaderInfo* evaluation = nullptr;
  for (const std::unique_ptr<ir::Shader>& shader : shaders) {
    if (shader->info.stage == Stage::tessellation_control) control = &shader->info;
    if (shader->info.stage == Stage::tessellation_evaluation) evaluation = &shader->info;
  }
  if (!control && !evaluation) return;
  const bool is_alone = !control || !evaluation;
  if (is_alone) control = evaluation = control ? control : evaluation;

  merge(control->output_vertices, evaluation->output_vertices, is_alone ? ir::max_patch_vertices : 0U,
        "number of vertices in a patch");
  merge(evaluation->domain, control->domain, is_alone ? ir::Domain::triangles : ir::Domain::unspecified, "domain");
  merge(evaluation->spacing, control->spacing, ir::Spacing::equal, "spacing");
  merge(evaluation->winding, control->winding, ir::Winding::counter_clockwise, "order of vertices");
  control->point_mode = evaluation->point_mode = control->point_mode || evaluation->point_mode;
}

bool makes_points(const ir::Shader& shader) { return shader.info.point_mode || shader.info.output_corners == 1; }

}  // namespace scoria::pipeline
