#include "bench/corpus/code_quality.h"

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "bench/corpus/compiler.h"
#include "bench/statistics.h"
#include "support/bits.h"
#include "support/error.h"

namespace scoria::bench {
namespace {

using Path = std::filesystem::path;

// NAME.comp.spv, and each NAME.vert.spv with its NAME.frag.spv.
std::vector<std::vector<Path>> find_pipelines(const Path& folder) {
  std::vector<std::vector<Path>> pipelines;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const Path& path = entry.path();
    const Path fragment = (path.parent_path() / path.stem().stem()) += ".frag.spv";
    if (path.native().ends_with(".comp.spv")) pipelines.push_back({path});
    if (path.native().ends_with(".vert.spv") && exists(fragment)) pipelines.push_back({path, fragment});
  }
  std::ranges::sort(pipelines);
  return pipelines;
}

// At least 1, so that it can enter a geometric mean.
double figure(const Executable& executable, const CodeMetric& metric, const Reading& reading) {
  const auto count = [&](const char* name) {
    const auto found = executable.statistics.find(name);
    if (found == executable.statistics.end()) fail(ErrorKind::unsupported, "there is no statistic '{}'", name);
    return found->second;
  };
  const uint64_t value = count(reading.statistic) - (reading.less ? count(reading.less) : 0);
  return static_cast<double>(align_up(std::max<uint64_t>(value, 1), metric.granule));
}

void compare_pipeline(std::span<const Path> files, const Path& folder, std::span<Compiler, 2> compilers,
                      unsigned rounds, CodeComparison& comparison) {
  const Rival& rival = comparison.rival;
  Shaders shaders(files.begin(), files.end());
  const auto width_of = [](const Executable& ours) {
    return static_cast<uint32_t>(ours.statistics.at("execution_width"));
  };
  // Scoria goes first: it refuses what is invalid, where the rival may crash.
  const std::vector<Executable> ours = compilers[0].executables(shaders, 0);
  const uint32_t required_size = rival.chooses_width && files.size() == 1 ? width_of(ours[0]) : 0;
  const std::vector<Executable> theirs = compilers[1].executables(shaders, required_size);
  for (const Executable& our : ours) {
    const std::string name =
        relative(our.stages == VK_SHADER_STAGE_FRAGMENT_BIT ? files.back() : files.front(), folder);
    const auto their = std::ranges::find_if(theirs, [&](const Executable& each) {
      return each.stages == our.stages && (!rival.chooses_width || each.subgroup_size == width_of(our));
    });
    if (their == theirs.end()) {
      comparison.left_out.push_back(fmt::format("{}: {} has no code of width {}", name, rival.name, width_of(our)));
      continue;
    }
    CodeComparison::Shader shader = {name, width_of(our)};
    for (const CodeMetric& metric : rival.metrics) {
      shader.figures.push_back({figure(our, metric, metric.ours), figure(*their, metric, metric.theirs)});
    }
    comparison.shaders.push_back(std::move(shader));
  }
  std::array<std::vector<double>, 2> times;
  for (unsigned round = 0; round < rounds; ++round) {
    times[0].push_back(compilers[0].compile_ms(shaders, 0));
    times[1].push_back(compilers[1].compile_ms(shaders, required_size));
  }
  comparison.pipelines.push_back({relative(files[0], folder), {median(times[0]), median(times[1])}});
}

// Geometric, for each of the two drivers.
std::vector<std::pair<const char*, std::array<double, 2>>> means(const CodeComparison& comparison) {
  const auto mean = [](const auto& rows, auto figure) {
    std::array<std::vector<double>, 2> values;
    for (const auto& row : rows) {
      for (size_t i = 0; i < values.size(); ++i) values[i].push_back(figure(row, i));
    }
    return std::array{geometric_mean(values[0]), geometric_mean(values[1])};
  };
  std::vector<std::pair<const char*, std::array<double, 2>>> all;
  all.reserve(comparison.rival.metrics.size() + 1);
  for (size_t metric = 0; metric < comparison.rival.metrics.size(); ++metric) {
    all.emplace_back(comparison.rival.metrics[metric].name,
                     mean(comparison.shaders, [&](const auto& row, size_t i) { return row.figures[metric][i]; }));
  }
  all.emplace_back("compile_ms",
                   mean(comparison.pipelines, [](const auto& row, size_t i) { return row.compile_ms[i]; }));
  return all;
}

}  // namespace

CodeComparison compare_code(const Path& folder, const std::string& scoria_manifest, const Rival& rival,
                            const std::string& rival_manifest, unsigned rounds) {
  setenv("SCORIA_DEVICE", rival.device, 1);
  for (const auto& [variable, value] : rival.environment) setenv(variable, value, 0);
  std::array compilers = {Compiler(scoria_manifest), Compiler(rival_manifest)};

  CodeComparison comparison = {rival};
  for (const std::vector<Path>& files : find_pipelines(folder)) {
    try {
      compare_pipeline(files, folder, compilers, rounds, comparison);
    } catch (const std::runtime_error& error) {
      comparison.left_out.push_back(fmt::format("{}: {}", relative(files[0], folder).native(), error.what()));
    }
  }
  if (comparison.shaders.empty()) {
    fail(ErrorKind::invalid_input, "nothing in {} compiles on both drivers{}", folder.native(),
         comparison.left_out.empty() ? "" : "; " + comparison.left_out[0]);
  }
  return comparison;
}

std::string to_text(const CodeComparison& comparison) {
  std::string text;
  for (const std::string& line : comparison.left_out) text += fmt::format("left out: {}\n", line);
  text += fmt::format("{} shaders in {} pipelines\n{:<18}{:>10}{:>10}{:>16}\n", comparison.shaders.size(),
                      comparison.pipelines.size(), "geometric mean", "Scoria", comparison.rival.name,
                      fmt::format("Scoria / {}", comparison.rival.name));
  for (const auto& [name, mean] : means(comparison)) {
    text += fmt::format("{:<18}{:>10.2f}{:>10.2f}{:>15.2f}x\n", name, mean[0], mean[1], mean[0] / mean[1]);
  }
  return text;
}

std::string to_json(const CodeComparison& comparison) {
  nlohmann::ordered_json json;
  for (const auto& [name, mean] : means(comparison)) json["means"][name] = mean;
  for (const auto& [name, width, figures] : comparison.shaders) {
    for (size_t i = 0; i < figures.size(); ++i) json["shaders"][name][comparison.rival.metrics[i].name] = figures[i];
    json["shaders"][name]["execution_width"] = {width, width};
  }
  for (const auto& [name, times] : comparison.pipelines) json["pipelines"][name]["compile_ms"] = times;
  json["left_out"] = comparison.left_out;
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace scoria::bench
