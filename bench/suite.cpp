#include "bench/suite.h"

#include <fmt/core.h>

#include <cstdio>
#include <optional>
#include <utility>

#include "bench/cache.h"
#include "bench/scenes/render.h"
#include "tool_support/png.h"

namespace scoria::bench {
namespace {

constexpr const char* thread_scaling = "threads";
constexpr const char* length_scaling = "length";
constexpr const char* growth_scaling = "growth";
constexpr const char* soak_scaling = "soak";

struct Trial {
  const WorkerJob& job;
  Driver driver;
};

// Each round runs every trial once, so that a slow spell of the machine falls on all of them alike.
// `on_first_round` is called with each trial while its result can be read.
template <typename Callback>
std::vector<Summary> run_rounds(std::span<const Trial> trials, const SuiteOptions& options, Callback on_first_round) {
  std::vector<std::vector<Sample>> samples(trials.size());
  for (unsigned round = 0; round < options.rounds; ++round) {
    for (size_t i = 0; i < trials.size(); ++i) {
      samples[i].push_back(trials[i].job.run(trials[i].driver, options.runs));
      if (round == 0) on_first_round(trials[i]);
    }
  }
  std::vector<Summary> summaries;
  summaries.reserve(trials.size());
  for (size_t i = 0; i < trials.size(); ++i) summaries.push_back(summarize(trials[i].driver.name, samples[i]));
  return summaries;
}

// Runs a workload on several drivers, and checks each one's result against the first's.
std::vector<Summary> run_checked(const Workload& workload, std::span<const Driver> drivers, const Tolerance& tolerance,
                                 const SuiteOptions& options, Report& report) {
  const WorkerJob job(workload);
  std::vector<Trial> trials;
  for (const Driver& driver : drivers) trials.push_back({job, driver});

  std::vector<uint32_t> first_result;
  return run_rounds(trials, options, [&](const Trial& trial) {
    if (&trial == &trials.front()) {
      first_result = job.result();
    } else if (const auto mismatch = find_mismatch(first_result, job.result(), tolerance)) {
      report.mismatches.push_back(
          fmt::format("{}, {} against {}: {}", workload.name, drivers.front().name, trial.driver.name, *mismatch));
    }
  });
}

void compare_with_peers(const Workload& workload, const SuiteOptions& options, Report& report) {
  std::vector<Driver> drivers = options.peers;
  drivers.insert(drivers.begin(), options.scoria);
  report.comparisons.push_back({workload.name, run_checked(workload, drivers, workload.tolerance, options, report)});
}

void save_picture(const Scene& scene, const Driver& driver, std::span<const uint32_t> pixels,
                  const SuiteOptions& options) {
  if (options.picture_folder.empty()) return;
  const std::filesystem::path folder = options.picture_folder;
  std::filesystem::create_directories(folder);
  write_png((folder / fmt::format("{}-{}.png", scene.name, driver.name)).c_str(), scene.width, pixels);
}

void check_thread_counts(const Scene& scene, const WorkerJob& job, std::span<const uint32_t> picture,
                         const SuiteOptions& options, Report& report) {
  for (const char* setting : {"SCORIA_THREADS=1", "SCORIA_THREADS=2", "SCORIA_THREADS=7"}) {
    job.run({setting, options.scoria.manifest, {setting}}, 1);
    if (const auto mismatch = find_mismatch(picture, job.result(), {})) {
      report.mismatches.push_back(fmt::format("{}, Scoria against itself at {}: {}", scene.name, setting, *mismatch));
    }
  }
}

void compare_with_peers(const Scene& scene, const SuiteOptions& options, Report& report) {
  const WorkerJob job(scene);
  std::vector<Trial> trials = {{job, options.scoria}};
  for (const Driver& peer : options.peers) trials.push_back({job, peer});
  std::vector<std::vector<uint32_t>> pictures;
  Comparison comparison{scene.name, run_rounds(trials, options, [&](const Trial& trial) {
                          save_picture(scene, trial.driver, pictures.emplace_back(job.result()), options);
                        })};
  check_thread_counts(scene, job, pictures.front(), options, report);

  if (!options.peers.empty()) {
    std::vector<double>& shares = comparison.agreement;
    for (const auto& picture : pictures) shares.push_back(picture_agreement(picture, pictures[1]));
    if (!agrees_enough(shares[0], shares.size() > 2 ? std::optional(shares[2]) : std::nullopt)) {
      report.mismatches.push_back(fmt::format("{}, Scoria against {}: only {:.2f}% of pixels agree", scene.name,
                                              options.peers.front().name, 100 * shares[0]));
    }
  }
  report.scenes.push_back(std::move(comparison));
}

void scale_threads(const SuiteOptions& options, Report& report) {
  const std::array drivers{Driver{"1 thread", options.scoria.manifest, {"SCORIA_THREADS=1"}},
                           Driver{"2 threads", options.scoria.manifest, {"SCORIA_THREADS=2"}}};
  const std::vector<Summary> summaries = run_checked(find_workload("mandelbrot"), drivers, {}, options, report);
  report.scalings.push_back({thread_scaling, run_time, summaries[0], summaries[1]});
}

void scale_length(const SuiteOptions& options, Report& report) {
  const Workload& shorter = generated_workloads().front();
  const Workload& longer = generated_workloads().back();
  const WorkerJob short_job(shorter);
  const WorkerJob long_job(longer);
  const std::array trials{Trial{long_job, {longer.name, options.scoria.manifest}},
                          Trial{short_job, {shorter.name, options.scoria.manifest}}};
  const std::vector<Summary> summaries = run_rounds(trials, options, [](const Trial&) {});
  report.scalings.push_back({length_scaling, compile_time, summaries[0], summaries[1]});
}

void scale_growth(const SuiteOptions& options, Report& report) {
  for (const auto& [name, time] :
       {std::pair("draws", frame_time), {"triangles", frame_time}, {"pipelines", compile_time}}) {
    const std::array names = {fmt::format("{}_10x", name), fmt::format("{}_1x", name)};
    const WorkerJob larger(*find_scene(names[0]));
    const WorkerJob smaller(*find_scene(names[1]));
    const std::array trials{Trial{larger, {names[0], options.scoria.manifest}},
                            Trial{smaller, {names[1], options.scoria.manifest}}};
    const std::vector<Summary> summaries = run_rounds(trials, options, [](const Trial&) {});
    report.scalings.push_back({name, time, summaries[0], summaries[1]});
    report.scalings.push_back({fmt::format("{}_memory", name), peak_memory, summaries[0], summaries[1]});
  }
}

void soak(const SuiteOptions& options, Report& report) {
  const WorkerJob job(*find_scene("tiny_frame"));
  const auto after = [&](unsigned frames) {
    return summarize(fmt::format("{} frames", frames), std::array{job.run(options.scoria, frames)});
  };
  report.scalings.push_back({soak_scaling, peak_memory, after(200'000), after(2'000)});
}

}  // namespace

std::vector<std::string> default_names() {
  std::vector<std::string> names;
  for (const Workload& workload : kernels()) names.push_back(workload.name);
  for (const Scene& scene : scenes()) names.push_back(scene.name);
  names.insert(names.end(), {thread_scaling, length_scaling, application_cache_scaling, disk_cache_scaling});
  return names;
}

std::vector<std::string> other_names() {
  std::vector<std::string> names = {growth_scaling, soak_scaling};
  for (const Workload& workload : generated_workloads()) names.push_back(workload.name);
  for (const Scene& scene : growth_scenes()) names.push_back(scene.name);
  return names;
}

Report run_suite(const SuiteOptions& options) {
  Report report;
  for (const std::string& name : options.names) {
    fmt::print(stderr, "measuring {}\n", name);
    if (name == thread_scaling) {
      scale_threads(options, report);
    } else if (name == length_scaling) {
      scale_length(options, report);
    } else if (name == growth_scaling) {
      scale_growth(options, report);
    } else if (name == soak_scaling) {
      soak(options, report);
    } else if (is_cache_scaling(name)) {
      report.scalings.push_back(scale_cache(name, options.scoria.manifest, options.rounds));
    } else if (const Scene* scene = find_scene(name)) {
      compare_with_peers(*scene, options, report);
    } else {
      compare_with_peers(find_workload(name), options, report);
    }
  }
  return report;
}

Report run_in_process(const SuiteOptions& options) {
  Report report;
  for (const std::string& name : options.names) {
    if (const Scene* scene = find_scene(name)) {
      const Sample sample = measure(options.scoria.manifest, *scene, compile_shaders(*scene), options.runs,
                                    [&](auto pixels) { save_picture(*scene, options.scoria, pixels, options); });
      report.scenes.push_back({name, {summarize(options.scoria.name, {&sample, 1})}});
    } else {
      const Workload& workload = find_workload(name);
      const Sample sample = measure(options.scoria.manifest, workload, compile_shaders(workload), options.runs);
      report.comparisons.push_back({name, {summarize(options.scoria.name, {&sample, 1})}});
    }
  }
  return report;
}

}  // namespace scoria::bench
