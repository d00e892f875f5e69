// What `scoria` exits with. A command returns one of these, or throws, which gives exit_error.
#pragma once

namespace scoria::cli {

inline constexpr int exit_success = 0;
inline constexpr int exit_finding = 1;  // The command did its work, and the answer is no.
inline constexpr int exit_error = 2;
// Of `run`, as in a shell.
inline constexpr int exit_cannot_run = 126;
inline constexpr int exit_not_found = 127;

}  // namespace scoria::cli
