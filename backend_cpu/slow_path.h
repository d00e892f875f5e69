// The one service that generated code asks of the host.
#pragma once

#include "backend_cpu/abi.h"

namespace scoria::cpu {

// Carries out worker->slow_access, checking each component of each lane. Out of bounds, loads give 0 and stores
// are dropped.
void run_slow_access(Worker* worker);

}  // namespace scoria::cpu
