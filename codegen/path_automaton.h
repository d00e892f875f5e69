// Makes an emulator's checks of waits and hazards cost a few loads for each block of code that it runs.
//
// What those checks remember depends only on the path taken, and they soon forget most of it. So the states of a
// program form a small automaton, which is built as each of its edges is first taken. Only then is anything checked.
#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <mutex>
#include <set>

namespace scoria::codegen {

// A State is ordered by <. It and an Edge decide the next State. Threads share the automaton.
template <typename State, typename Edge>
class PathAutomaton {
  struct Link;

 public:
  struct Path {
    State state{};
    mutable std::atomic<const Link*> links = nullptr;

    Path() = default;
    explicit Path(State&& first) : state(std::move(first)) {}
    bool operator<(const Path& other) const { return state < other.state; }
  };

  explicit PathAutomaton(size_t blocks) : limit_(4096 + 16 * blocks) {}

  // Its state is the default one.
  const Path& start() const { return start_; }

  // If the edge is new, `advance()` gives the next state or throws. Once the automaton has reached its limit, a new
  // state is not kept but returned in `spare`, which the caller owns.
  const Path& follow(const Path& from, const Edge& edge, Path& spare, const auto& advance) {
    for (const Link* link = from.links.load(std::memory_order_acquire); link; link = link->other) {
      if (link->edge == edge) return *link->to;
    }
    return explore(from, edge, spare, advance);
  }

 private:
  struct Link {
    Edge edge;
    const Path* to;
    const Link* other;  // From the same path.
    unsigned count;     // This and the others.
  };
  static constexpr unsigned max_links = 32;

  [[gnu::noinline]] const Path& explore(const Path& from, const Edge& edge, Path& spare, const auto& advance) {
    Path next(advance());
    const std::lock_guard lock(mutex_);
    auto found = known_.find(next);
    if (found == known_.end()) {
      if (known_.size() >= limit_) {
        spare.state = std::move(next.state);
        return spare;
      }
      found = known_.emplace(std::move(next.state)).first;
    }
    const Link* other = from.links.load(std::memory_order_relaxed);
    const unsigned count = other ? other->count + 1 : 1;
    if (&from != &spare && count <= max_links)
      from.links.store(&links_.emplace_back(Link{edge, &*found, other, count}), std::memory_order_release);
    return *found;
  }

  size_t limit_;
  Path start_;
  std::mutex mutex_;
  std::set<Path> known_;
  std::deque<Link> links_;
};

}  // namespace scoria::codegen
