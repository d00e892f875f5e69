#include "cli/run/program.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "cli/exit_codes.h"
#include "cli/terminal.h"
#include "support/error.h"

namespace scoria::cli {
namespace {

// All but those of job control, which must stop us as well for the shell to notice.
sigset_t signals_to_pass_on() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int stop : {SIGTSTP, SIGTTIN, SIGTTOU}) sigdelset(&signals, stop);
  return signals;
}

int wait_and_pass_on(pid_t child, const sigset_t& signals) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) != child) {
    siginfo_t info = {};
    const int signal = sigwaitinfo(&signals, &info);
    // The terminal's signals, which come from the kernel, have reached the child already.
    const bool is_from_process = info.si_code <= SI_USER;
    if (signal > 0 && is_from_process && info.si_pid != child) kill(child, signal);
  }
  return status;
}

}  // namespace

void become_program(std::vector<std::string> command) {
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  execvp(arguments[0], arguments.data());
  const int cause = errno;
  print_error(fmt::format("cannot run {}: {}", command[0], std::strerror(cause)));
  _exit(cause == ENOENT ? exit_not_found : exit_cannot_run);
}

int supervise_program(const std::vector<std::string>& command) {
  const sigset_t signals = signals_to_pass_on();
  sigset_t inherited_mask;
  sigprocmask(SIG_BLOCK, &signals, &inherited_mask);
  const auto inherited_action = std::signal(SIGCHLD, SIG_DFL);  // Were it ignored, no status would be kept.

  const pid_t child = fork();
  if (child < 0) fail(ErrorKind::internal, "cannot start a process: {}", std::strerror(errno));
  if (child > 0) return wait_and_pass_on(child, signals);

  prctl(PR_SET_PDEATHSIG, SIGKILL);  // The one signal that we cannot pass on ourselves.
  std::signal(SIGCHLD, inherited_action);
  sigprocmask(SIG_SETMASK, &inherited_mask, nullptr);
  become_program(command);
}

int end_like(int wait_status) {
  if (WIFEXITED(wait_status)) return WEXITSTATUS(wait_status);
  const int signal = WTERMSIG(wait_status);
  const rlimit no_core = {};  // Ours would overwrite the program's.
  setrlimit(RLIMIT_CORE, &no_core);
  std::fflush(nullptr);
  std::signal(signal, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(signal);
  return 128 + signal;  // The first process of a container does not die of its own signals.
}

}  // namespace scoria::cli
