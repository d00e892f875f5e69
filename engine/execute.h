// What each command does.
#pragma once

#include "engine/command_list.h"

namespace scoria::engine {

class Queue;
class WorkerPool;

// Runs the commands in order, on this thread and the workers.
void execute(const CommandList& list, Queue& queue, WorkerPool& workers);

}  // namespace scoria::engine
