#include "tests/cts_runner/workspace.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace scoria::cts {
namespace {

namespace fs = std::filesystem;

std::string read_file(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path).rdbuf();
  return content.str();
}

Words lines_of(const std::string& text) {
  Words lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

}  // namespace

void wait_until(const std::function<bool()>& condition) {
  constexpr unsigned tries = 24'000;
  for (unsigned i = 0; i < tries; ++i) {
    if (condition()) return;
    usleep(5000);
  }
  throw std::runtime_error("waited in vain");
}

// The space and the quote test every use of a path.
Workspace::Workspace() : root_(fs::canonical(fs::temp_directory_path()) / "cts runner's XXXXXX") {
  if (mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot create " + root_);
  fs::create_directory(path("state"));
  // Named in every run, so that none depends on whether the real driver has been built.
  write("driver.json", R"({"ICD": {"library_path": "./driver.so"}})");
  write("driver.so", "first build");
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

void Workspace::write(const std::string& name, const std::string& content) const {
  fs::create_directories(fs::path(path(name)).parent_path());
  std::ofstream(path(name)) << content;
}

void Workspace::copy(const std::string& from, const std::string& name) const {
  fs::create_directories(fs::path(path(name)).parent_path());
  fs::copy(from, path(name), fs::copy_options::recursive);
}

void Workspace::remove(const std::string& name) const { fs::remove(path(name)); }

std::string Workspace::read(const std::string& name) const { return read_file(path(name)); }

bool Workspace::exists(const std::string& name) const { return fs::exists(path(name)); }

void Workspace::list(const Words& cases) const {
  std::string text;
  for (const std::string& name : cases) text += "vk." + name + '\n';
  write("cases.txt", text);
}

pid_t Workspace::start(Words command) const {
  std::fflush(nullptr);  // Or the child would print our buffered output again.
  const pid_t pid = fork();
  if (pid != 0) return pid;
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  const std::string id = std::to_string(getpid());
  setenv("FAKE_STATE", path("state").c_str(), 1);
  unsetenv("SCORIA_DEVICE");
  unsetenv("VK_DRIVER_FILES");
  unsetenv("VK_ICD_FILENAMES");
  if (chdir(root_.c_str()) == 0 && std::freopen((id + ".out").c_str(), "w", stdout) != nullptr &&
      std::freopen((id + ".err").c_str(), "w", stderr) != nullptr) {
    execv(arguments[0], arguments.data());
  }
  _exit(127);
}

Outcome Workspace::finish(pid_t pid) const {
  int status = 0;
  waitpid(pid, &status, 0);
  const std::string id = std::to_string(pid);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read(id + ".out"), read(id + ".err")};
}

Outcome Workspace::call(const Words& arguments) const {
  Words command = {RUNNER};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return finish(start(command));
}

Words Workspace::run_command(const Words& options, const std::string& output) {
  Words command = {RUNNER,     "run",  "--deqp",   FAKE_DEQP,     "--caselist", "cases.txt",
                   "--output", output, "--driver", "driver.json", "--jobs",     "1"};
  command.insert(command.end(), options.begin(), options.end());
  return command;
}

Outcome Workspace::run(const Words& options, const std::string& output) const {
  return finish(start(run_command(options, output)));
}

std::string Workspace::statuses(const std::string& output) const {
  std::string text;
  for (const std::string& row : lines_of(read(output + "/results.csv"))) text += row.substr(0, row.rfind(',')) + '\n';
  return text;
}

size_t Workspace::attempts(const std::string& name) const {
  size_t count = 0;
  for (const std::string& started : lines_of(read("state/cases"))) count += started == name ? 1 : 0;
  return count;
}

size_t Workspace::wait_for_children() const {
  const Words children = lines_of(read("state/children"));
  for (const std::string& pid : children) {
    wait_until([&] {
      const std::string stat = read_file("/proc/" + pid + "/stat");
      return stat.empty() || contains(stat, ") Z ");  // A container may have nothing that reaps orphans.
    });
  }
  return children.size();
}

}  // namespace scoria::cts
