// The benchmark's command line. docs/performance.md gives the method.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdlib>

#include "bench/cache.h"
#include "bench/corpus/code_quality.h"
#include "bench/suite.h"

namespace scoria::bench {
namespace {

constexpr int exit_mismatch = 1;
constexpr int exit_error = 2;

struct Arguments {
  SuiteOptions suite{.scoria = {"Scoria", SCORIA_MANIFEST}, .names = default_names()};
  std::array<Driver, 2> peers{Driver{"lavapipe"}, Driver{"SwiftShader"}};
  bool no_peers = false;
  bool in_process = false;
  bool json = false;
  std::string worker_folder;
  std::string corpus;
  std::string radv;
};

void declare_options(CLI::App& app, Arguments& arguments) {
  SuiteOptions& suite = arguments.suite;
  std::vector<std::string> known_names = default_names();
  for (const Workload& workload : generated_workloads()) known_names.push_back(workload.name);
  const CLI::Range count(1, 1'000'000);

  CLI::Option* names = app.add_option("names", suite.names, "What to measure; by default, all but generated_*")
                           ->check(CLI::IsMember(known_names));
  app.add_option("--scoria", suite.scoria.manifest, "Scoria's manifest")->check(CLI::ExistingFile);
  app.add_option("--lavapipe", arguments.peers[0].manifest, "lavapipe's manifest")->check(CLI::ExistingFile);
  app.add_option("--swiftshader", arguments.peers[1].manifest, "SwiftShader's manifest")->check(CLI::ExistingFile);
  app.add_flag("--no-peers", arguments.no_peers, "Measure Scoria alone");
  app.add_flag("--in-process", arguments.in_process,
               "Run workloads or scenes on Scoria in this process, for a profiler")
      ->needs(names);
  app.add_option("--rounds", suite.rounds, "Fresh processes for each figure")->check(count)->capture_default_str();
  app.add_option("--runs", suite.runs, "Timed runs in each process")->check(count)->capture_default_str();
  app.add_option("--pictures", suite.picture_folder, "A folder in which to save each driver's picture of each scene");
  CLI::Option* radv = app.add_option("--radv", arguments.radv, "RADV's manifest")->check(CLI::ExistingFile);
  radv->needs(app.add_option("--corpus", arguments.corpus, "Compare amd's code for a folder of SPIR-V with RADV's")
                  ->check(CLI::ExistingDirectory)
                  ->needs(radv)
                  ->excludes(names));
  app.add_flag("--json", arguments.json, "Print JSON instead of tables");
  app.add_option("--worker", arguments.worker_folder)->group("");
}

int run(Arguments& arguments) {
  SuiteOptions& suite = arguments.suite;
  if (!arguments.worker_folder.empty()) {
    const std::string& name = suite.names.front();
    if (is_cache_scaling(name)) {
      time_pipelines(arguments.worker_folder, suite.scoria.manifest);
    } else if (const Scene* scene = find_scene(name)) {
      work(arguments.worker_folder, suite.scoria.manifest, *scene, suite.runs);
    } else {
      work(arguments.worker_folder, suite.scoria.manifest, find_workload(name), suite.runs);
    }
    return EXIT_SUCCESS;
  }

  // No driver may answer from a disk cache, or run under a layer that happens to be installed.
  setenv("SCORIA_CACHE", "off", 1);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  setenv("VK_LOADER_LAYERS_DISABLE", "~implicit~", 1);

  if (!arguments.corpus.empty()) {
    const CodeComparison code = compare_code(arguments.corpus, suite.scoria.manifest, arguments.radv, suite.rounds);
    fmt::print("{}", arguments.json ? to_json(code) : to_text(code));
    return EXIT_SUCCESS;
  }

  for (const Driver& peer : arguments.peers) {
    if (!arguments.no_peers && !peer.manifest.empty()) suite.peers.push_back(peer);
  }
  const Report report = arguments.in_process ? run_in_process(suite) : run_suite(suite);
  fmt::print("{}", arguments.json ? to_json(report) : to_text(report));
  return report.mismatches.empty() ? EXIT_SUCCESS : exit_mismatch;
}

int parse_and_run(int argc, char** argv) {
  CLI::App app("Measures Scoria against other Vulkan drivers, and checks that their results agree.", "bench");
  Arguments arguments;
  declare_options(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? EXIT_SUCCESS : exit_error;
  }
  return run(arguments);
}

}  // namespace
}  // namespace scoria::bench

int main(int argc, char** argv) {
  try {
    return scoria::bench::parse_and_run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench: %s\n", error.what());
    return scoria::bench::exit_error;
  }
}
