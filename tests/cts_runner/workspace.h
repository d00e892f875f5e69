// A temporary folder in which tests run cts_runner as its users do, on the fake deqp.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

namespace scoria::cts {

using Words = std::vector<std::string>;

struct Outcome {
  int code = 0;
  std::string out;
  std::string err;
};

inline bool contains(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

// Throws if the condition stays false for a very long time.
void wait_until(const std::function<bool()>& condition);

class Workspace {
 public:
  Workspace();
  ~Workspace();

  std::string path(const std::string& name) const { return root_ + '/' + name; }
  void write(const std::string& name, const std::string& content) const;
  void copy(const std::string& from, const std::string& name) const;
  void remove(const std::string& name) const;
  std::string read(const std::string& name) const;
  bool exists(const std::string& name) const;

  // Writes cases.txt. Each name gets the prefix "vk.".
  void list(const Words& cases) const;

  // Starts a program here. Its standard output and error go to files, which `finish` reads.
  pid_t start(Words command) const;
  Outcome finish(pid_t pid) const;

  // Runs cts_runner.
  Outcome call(const Words& arguments) const;

  // The command that runs cases.txt on one job, with `options` added.
  static Words run_command(const Words& options = {}, const std::string& output = "out");
  Outcome run(const Words& options = {}, const std::string& output = "out") const;

  // results.csv without its times.
  std::string statuses(const std::string& output = "out") const;

  // How often the fake deqp has started the case.
  size_t attempts(const std::string& name) const;

  // Waits for the end of every process that the fake deqp left behind, and returns their number.
  size_t wait_for_children() const;

 private:
  std::string root_;
};

}  // namespace scoria::cts
