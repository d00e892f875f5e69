// Recorded work. A command carries all the state that it needs, and ends before the next begins, so there is no
// barrier among them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "codegen/executable.h"
#include "engine/counter.h"
#include "engine/query.h"
#include "engine/raster/draw.h"
#include "engine/tallies.h"
#include "engine/transfer/commands.h"
#include "support/arena.h"

namespace scoria::engine {

class Kernel;

namespace command {

struct Dispatch {
  Kernel* kernel = nullptr;
  const codegen::DispatchState* state = nullptr;
  const std::byte* indirect = nullptr;  // If set, three words here replace the state's workgroup counts.
};

struct Copy {
  std::span<std::byte> destination;
  const std::byte* source = nullptr;
};

struct Fill {
  std::span<uint32_t> destination;
  uint32_t value = 0;
};

struct Signal {
  Point point;
};

struct Wait {
  Point point;
};

struct WriteTimestamp {
  Queries queries;
};

struct ResetQueries {
  Queries queries;
};

struct CopyQueryResults {
  Queries queries;
  std::byte* destination = nullptr;
  QueryResultLayout layout;
};

// What it points to is in the list's arena.
template <typename Operation>
struct Transfer {
  const Operation* operation = nullptr;
};

// Draws and clears go to the target from here on.
struct BeginRendering {
  const RenderTarget* target = nullptr;
};

// Draws and clears are gathered, and run when a command of another kind comes. This one does nothing else.
struct FinishDraws {};

// No tally is in two queries that are active at once.
struct BeginQuery {
  TallySet tallies = 0;
};

// The first query gets the counts. With a view mask there is one for each view, and the others get 0.
struct EndQuery {
  TallySet tallies = 0;
  Queries queries;
};

// If the word is 0 now, or with `is_inverted` if it is not, draws, dispatches and conditional clears are skipped.
struct BeginCondition {
  const std::byte* word = nullptr;
  bool is_inverted = false;
};

struct EndCondition {};

struct BeginFeedback {
  const FeedbackBuffers* buffers = nullptr;
  const FeedbackCounters* counters = nullptr;
};

struct EndFeedback {
  const FeedbackCounters* counters = nullptr;
};

}  // namespace command

using Command =
    std::variant<command::Dispatch, command::Copy, command::Fill, command::Signal, command::Wait,
                 command::WriteTimestamp, command::ResetQueries, command::CopyQueryResults,
                 command::Transfer<CopySurface>, command::Transfer<ClearSurface>, command::Transfer<ResolveSurface>,
                 command::Transfer<BlitSurface>, command::BeginRendering, Draw, ClearAttachment, command::FinishDraws,
                 command::BeginQuery, command::EndQuery, command::BeginCondition, command::EndCondition,
                 command::BeginFeedback, command::EndFeedback>;

class CommandList {
 public:
  std::span<const Command> commands() const { return commands_; }
  // For the data that commands point to.
  Arena& arena() { return arena_; }

  void add(const Command& command) { commands_.push_back(command); }
  // The other list keeps its commands' data, so it must stay as it is while this one is in use.
  void append(const CommandList& other) {
    commands_.insert(commands_.end(), other.commands_.begin(), other.commands_.end());
  }
  void clear() {
    commands_ = std::vector<Command>();
    arena_.release();
  }

 private:
  std::vector<Command> commands_;
  Arena arena_;
};

}  // namespace scoria::engine
