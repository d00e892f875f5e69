// The benchmark's command line. docs/performance.md gives the method.
#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <system_error>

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
  std::string anv;
};

void declare_options(CLI::App& app, Arguments& arguments) {
  SuiteOptions& suite = arguments.suite;
  std::vector<std::string> known_names = default_names();
  for (const std::string& name : other_names()) known_names.push_back(name);
  const CLI::Range count(1, 1'000'000);

  CLI::Option* names = app.add_option("names", suite.names, "What to measure; by default, those before growth")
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
  CLI::Option* corpus =
      app.add_option("--corpus", arguments.corpus, "Compare the code for a folder of SPIR-V with RADV's or ANV's")
          ->check(CLI::ExistingDirectory)
          ->excludes(names);
  CLI::Option* radv = app.add_option("--radv", arguments.radv, "RADV's manifest, to compare amd with")
                          ->check(CLI::ExistingFile)
                          ->needs(corpus);
  app.add_option("--anv", arguments.anv, "ANV's manifest, to compare intel with")
      ->check(CLI::ExistingFile)
      ->needs(corpus)
      ->excludes(radv);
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
    const bool is_intel = !arguments.anv.empty();
    const CodeComparison code = compare_code(arguments.corpus, suite.scoria.manifest, is_intel ? anv() : radv(),
                                             is_intel ? arguments.anv : arguments.radv, suite.rounds);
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

// Only a library that is loaded first can stand in for the kernel. Returns if it already is.
void restart_with_library(const std::string& library, char** argv) {
  const char* others = std::getenv("LD_PRELOAD");
  if (others && std::string_view(others).ends_with(library)) return;
  setenv("LD_PRELOAD", others ? fmt::format("{}:{}", others, library).c_str() : library.c_str(), 1);
  execv("/proc/self/exe", argv);
  throw std::system_error(errno, std::generic_category(), "starting again");
}

int parse_and_run(int argc, char** argv) {
  CLI::App app("Measures Scoria against other Vulkan drivers, and checks that their results agree.", "bench");
  app.footer("For real programs, see scripts/bench --programs --help.");
  Arguments arguments;
  declare_options(app, arguments);
  try {
    app.parse(argc, argv);
    if (!arguments.corpus.empty() && arguments.radv.empty() && arguments.anv.empty()) {
      throw CLI::RequiresError("--corpus", "--radv or --anv");
    }
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? EXIT_SUCCESS : exit_error;
  }
  if (!arguments.anv.empty()) restart_with_library(INTEL_KERNEL_MOCK, argv);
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
