#include "bench/worker.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <system_error>

#include "bench/files.h"
#include "bench/scenes/render.h"

namespace scoria::bench {
namespace {

constexpr const char* warm_up_file = "warm_up.spv";
constexpr const char* workload_file = "workload.spv";
constexpr const char* sample_file = "sample";
constexpr const char* result_file = "result";

std::filesystem::path make_temporary_folder() {
  std::string path = std::filesystem::temp_directory_path() / "scoria-bench-XXXXXX";
  if (!mkdtemp(path.data())) throw std::system_error(errno, std::generic_category(), "cannot make " + path);
  return path;
}

// Returns the status as waitpid gives it.
int run_program(std::vector<std::string> command) {
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  pid_t child = 0;
  if (const int error = posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ)) {
    throw std::system_error(error, std::generic_category(), "cannot start " + command[0]);
  }
  int status = 0;
  if (waitpid(child, &status, 0) < 0) throw std::system_error(errno, std::generic_category(), "waitpid");
  return status;
}

ResultReader result_writer(const std::filesystem::path& folder) {
  return [folder](std::span<const uint32_t> result) { write_file(folder / result_file, result); };
}

}  // namespace

WorkerFolder::WorkerFolder() : path_(make_temporary_folder()) {}

WorkerFolder::~WorkerFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Sample WorkerFolder::run(const std::string& name, const Driver& driver, unsigned runs) const {
  std::vector<std::string> command{"env"};
  command.insert(command.end(), driver.environment.begin(), driver.environment.end());
  command.insert(command.end(), {fmt::format("/proc/{}/exe", getpid()), "--worker", path_, "--scoria", driver.manifest,
                                 "--runs", std::to_string(runs), name});
  if (const int status = run_program(command); status != 0) {
    fail(ErrorKind::internal, "{} on {}: {}", name, driver.name,
         WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "the worker failed");
  }
  return read_file<Sample>(path_ / sample_file).at(0);
}

void write_sample(const std::filesystem::path& folder, const Sample& sample) {
  write_file<Sample>(folder / sample_file, {&sample, 1});
}

WorkerJob::WorkerJob(const Workload& workload) : name_(workload.name) {
  const Shaders shaders = compile_shaders(workload);
  write_file<uint32_t>(folder_ / warm_up_file, shaders.warm_up);
  write_file<uint32_t>(folder_ / workload_file, shaders.workload);
}

WorkerJob::WorkerJob(const Scene& scene) : name_(scene.name) {
  for (const auto& [file, spirv] : compile_shaders(scene)) write_file<uint32_t>(folder_ / file, spirv);
}

std::vector<uint32_t> WorkerJob::result() const { return read_file<uint32_t>(folder_ / result_file); }

void work(const std::filesystem::path& folder, const std::string& manifest, const Workload& workload, unsigned runs) {
  const Shaders shaders{read_file<uint32_t>(folder / warm_up_file), read_file<uint32_t>(folder / workload_file)};
  write_sample(folder, measure(manifest, workload, shaders, runs, result_writer(folder)));
}

void work(const std::filesystem::path& folder, const std::string& manifest, const Scene& scene, unsigned runs) {
  SceneShaders shaders;
  for (const std::string& file : shader_files(scene)) shaders[file] = read_file<uint32_t>(folder / file);
  write_sample(folder, measure(manifest, scene, shaders, runs, result_writer(folder)));
}

}  // namespace scoria::bench
