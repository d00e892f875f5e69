// Measures one scene on one driver, in this process.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "bench/measure.h"
#include "bench/scenes/scene.h"

namespace scoria::bench {

// By file name.
using SceneShaders = std::map<std::string, shader_source::Spirv>;

// The scene's, and those of the trivial pipeline that sets the driver's compiler up.
std::vector<std::string> shader_files(const Scene& scene);

SceneShaders compile_shaders(const Scene& scene);

// Compiles once, then records and draws `runs` frames. The run time is that of the fastest, and the result its pixels.
Sample measure(const std::string& manifest, const Scene& scene, const SceneShaders& shaders, unsigned runs,
               const ResultReader& read_result = {});

}  // namespace scoria::bench
