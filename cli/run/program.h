// Starts the user's program so that whoever started `scoria` can hardly tell the difference.
#pragma once

#include <string>
#include <vector>

namespace scoria::cli {

// Replaces this process. If that fails, it says why and exits as a shell would.
[[noreturn]] void become_program(std::vector<std::string> command);

// Runs the program as a child, passes on the signals that are sent to us, and returns its wait status. Signals stay
// blocked afterwards, so that one more cannot cut our report short.
int supervise_program(const std::vector<std::string>& command);

// Ends this process by the signal that ended the program, if one did. Otherwise returns the program's exit code.
int end_like(int wait_status);

}  // namespace scoria::cli
