#include "cts_runner/deqp/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <thread>

namespace scoria::cts {
namespace {

constexpr size_t longest_line = size_t{64} * 1024;
constexpr int poll_milliseconds = 50;

std::atomic<bool> stop_requested = false;
std::atomic<int> received_signal = 0;

void handle_signal(int signal) {
  received_signal = signal;
  stop_requested = true;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

// Runs between fork and exec, where a threaded program may make only async-signal-safe calls.
[[noreturn]] void become(const char* folder, char* const* arguments, char* const* environment, int output) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  if (chdir(folder) == 0) execve(arguments[0], arguments, environment);
  constexpr std::string_view message = "The system cannot execute this file.\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(127);
}

}  // namespace

Environment inherited_environment() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const size_t equals = text.find('=');
    environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return environment;
}

void stop_processes_on_signals() {
  std::signal(SIGINT, handle_signal);
  std::signal(SIGTERM, handle_signal);
  if (std::signal(SIGHUP, handle_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // As under nohup.
}

void stop_processes() { stop_requested = true; }

int stopping_signal() { return received_signal; }

std::string Command::to_shell() const {
  std::string line = "cd " + shell_quoted(program.parent_path().native()) + " && env ";
  for (const auto& [name, value] : variables) line += shell_quoted(name) + '=' + shell_quoted(value) + ' ';
  line += shell_quoted("./" + program.filename().native());
  for (const std::string& argument : arguments) line += ' ' + shell_quoted(argument);
  return line;
}

Process::Process(const Command& command) {
  std::vector<std::string> arguments = command.arguments;
  arguments.insert(arguments.begin(), command.program);
  Environment environment = command.variables;
  environment.merge(inherited_environment());
  std::vector<std::string> assignments;
  for (const auto& [name, value] : environment) assignments.emplace_back(name + '=').append(value);
  const std::vector<char*> argv = null_terminated(arguments);
  const std::vector<char*> envp = null_terminated(assignments);
  const Path folder = command.program.parent_path();

  std::array<int, 2> pipe{};
  if (pipe2(pipe.data(), O_CLOEXEC) != 0 || (pid_ = fork()) < 0) fail_on_file("start", command.program);
  if (pid_ == 0) become(folder.c_str(), argv.data(), envp.data(), pipe[1]);
  setpgid(pid_, pid_);  // On both sides, since either may run first.
  close(pipe[1]);
  output_ = pipe[0];
}

Process::~Process() {
  if (pid_ != 0) finish();
  close(output_);
}

// It leaves the child unreaped, so that its id still names our process group and no other.
bool Process::has_exited() const {
  siginfo_t info{};
  return waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

// The end of the pipe does not mark the end of the process: it may close its output, or leave it to a grandchild.
bool Process::read_more(Clock::time_point deadline) {
  while (true) {
    if (stop_requested) throw Stopped();
    const bool exited = has_exited();
    if (exited) {
      kill(-pid_, SIGKILL);
    } else if (Clock::now() > deadline) {
      timed_out_ = true;
      return false;
    }
    pollfd output{.fd = output_, .events = POLLIN};
    if (poll(&output, 1, exited ? 0 : poll_milliseconds) > 0) {
      std::array<char, longest_line> chunk;
      const ssize_t size = read(output_, chunk.data(), chunk.size());
      if (size > 0) {
        buffer_.append(chunk.data(), size);
        return true;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    if (exited) return false;
  }
}

std::optional<std::string> Process::read_line(Clock::time_point deadline) {
  size_t newline = 0;
  while ((newline = buffer_.find('\n', consumed_)) == std::string::npos) {
    buffer_.erase(0, consumed_);
    consumed_ = 0;
    if (buffer_.size() < longest_line && !timed_out_ && read_more(deadline)) continue;
    if (buffer_.empty()) return std::nullopt;
    buffer_ += '\n';
  }
  std::string line = buffer_.substr(consumed_, newline - consumed_);
  consumed_ = newline + 1;
  return line;
}

Process::Exit Process::finish() {
  kill(-pid_, SIGKILL);
  int status = 0;
  waitpid(pid_, &status, 0);
  pid_ = 0;
  if (timed_out_) return {.timed_out = true};
  return WIFSIGNALED(status) ? Exit{.signal = WTERMSIG(status)} : Exit{.code = WEXITSTATUS(status)};
}

}  // namespace scoria::cts
