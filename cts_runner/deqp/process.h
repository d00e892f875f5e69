// A child process whose output is read line by line, and which never outlives its owner.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>
#include <optional>

#include "cts_runner/data/text.h"

namespace scoria::cts {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Environment = std::map<std::string, std::string>;

Environment inherited_environment();

// After SIGINT, SIGTERM, SIGHUP or `stop_processes`, reading from any process throws this.
struct Stopped {};

void stop_processes_on_signals();
void stop_processes();

// The signal that stopped the processes, or 0.
int stopping_signal();

struct Command {
  Path program;  // It runs in its own folder.
  std::vector<std::string> arguments;
  Environment variables;  // Set on top of ours.

  std::string to_shell() const;
};

class Process {
 public:
  explicit Process(const Command& command);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // The next line of stdout and stderr, or nothing once the process has ended or the deadline has passed.
  std::optional<std::string> read_line(Clock::time_point deadline);

  struct Exit {
    bool timed_out = false;
    int signal = 0;
    int code = 0;
  };

  // Kills what is left of the process group. Call it once `read_line` has returned nothing.
  Exit finish();

 private:
  bool has_exited() const;
  bool read_more(Clock::time_point deadline);

  pid_t pid_ = 0;
  int output_ = -1;
  std::string buffer_;
  size_t consumed_ = 0;
  bool timed_out_ = false;
};

}  // namespace scoria::cts
