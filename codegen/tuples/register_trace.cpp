#include "codegen/tuples/register_trace.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace scoria::codegen {

bool overlaps(std::span<const Segment> few, std::span<const Segment> many) {
  if (few.empty() || many.empty() || few.front().start >= many.back().end) return false;
  const Segment* next = many.data();
  const Segment* last = next + many.size();
  for (const Segment segment : few) {
    next = std::partition_point(next, last, [&](Segment other) { return other.end <= segment.start; });
    if (next == last) return false;
    if (next->start < segment.end) return true;
  }
  return false;
}

void add_segments(Segments& to, std::span<const Segment> more) {
  for (Segment segment : more) {
    const auto first =
        std::partition_point(to.begin(), to.end(), [&](Segment other) { return other.end < segment.start; });
    auto last = first;
    for (; last != to.end() && last->start <= segment.end; ++last) {
      segment = {std::min(segment.start, last->start), std::max(segment.end, last->end)};
    }
    if (first == last) {
      to.insert(first, segment);
    } else {
      *first = segment;
      to.erase(first + 1, last);
    }
  }
}

void RegisterTrace::label(uint32_t id) {
  if (blocks_.back().start != time_) end_block(no_label, true);
  label_blocks_[id] = last_block();
}

void RegisterTrace::end_block(uint32_t target, bool falls_through) {
  blocks_.back().target = target;
  blocks_.back().falls_through = falls_through;
  blocks_.push_back({time_});
}

class RegisterTrace::Solver {
 public:
  explicit Solver(const RegisterTrace& trace) : trace_(trace), blocks_(trace.blocks_.size()) {
    for (uint32_t id = 0; id < blocks_.size(); ++id) {
      const uint32_t label = trace.blocks_[id].target;
      blocks_[id].span = {trace.blocks_[id].start, id + 1 < blocks_.size() ? trace.blocks_[id + 1].start : trace.time_};
      if (label == no_label) continue;
      const uint32_t target = trace.label_blocks_[label];
      blocks_[id].next_jumper = std::exchange(blocks_[target].first_jumper, id);
      for (uint32_t inside = target; inside <= id; ++inside) ++blocks_[inside].loop_depth;
    }
  }

  // `events` are those of one register, in order.
  void solve(std::span<const Event> events, Life& life, std::vector<Copy>& copies) {
    reg_ = events.front().reg;
    found_.clear();
    for (size_t i = 0; i < events.size(); ++i) {
      const Event& event = events[i];
      Facts& block = blocks_[event.block];
      life.traffic += static_cast<float>(1U << 3 * std::min(block.loop_depth, 6U));
      if (event.is_write()) {
        life.writes.push_back({event.time, event.copied});
        if (event.copied != no_register) copies.push_back({reg_, event.copied, block.loop_depth});
        found_.push_back({event.time, event.time + 1});
        block.written = reg_;
        block.last_write = event.time;
      } else if (i > 0 && events[i - 1].block == event.block) {
        found_.back().end = event.time + 1;
      } else {
        found_.push_back({block.span.start, event.time + 1});
        reach_start(event.block);
      }
    }
    if (!pending_.empty()) follow_predecessors();
    add_segments(life.segments, found_);
  }

 private:
  static constexpr uint32_t no_block = UINT32_MAX;

  struct Facts {
    Segment span;
    uint32_t loop_depth = 0;
    uint32_t first_jumper = no_block;  // The blocks that jump here are a list.
    uint32_t next_jumper = no_block;
    // The latest register of which each was true.
    uint32_t live_in = no_register;
    uint32_t written = no_register;
    uint32_t last_write = 0;
  };

  void reach_start(uint32_t block) {
    if (std::exchange(blocks_[block].live_in, reg_) != reg_) pending_.push_back(block);
  }

  void reach_end(uint32_t id) {
    const Facts& block = blocks_[id];
    const Segment tail = {block.written == reg_ ? block.last_write : block.span.start, block.span.end};
    if (tail.start < tail.end) found_.push_back(tail);
    if (block.written != reg_) reach_start(id);
  }

  void follow_predecessors() {
    while (!pending_.empty()) {
      const uint32_t block = pending_.back();
      pending_.pop_back();
      if (block > 0 && trace_.blocks_[block - 1].falls_through) reach_end(block - 1);
      for (uint32_t from = blocks_[block].first_jumper; from != no_block; from = blocks_[from].next_jumper) {
        reach_end(from);
      }
    }
    std::sort(found_.begin(), found_.end(), [](Segment a, Segment b) { return a.start < b.start; });
  }

  const RegisterTrace& trace_;
  std::vector<Facts> blocks_;
  std::vector<uint32_t> pending_;
  std::vector<Segment> found_;
  uint32_t reg_ = no_register;
};

Lives RegisterTrace::find_lives(uint32_t register_count, Arena& arena) const {
  std::vector<uint32_t> ends(register_count + 1);
  for (const Event& event : events_) ++ends[event.reg + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Event> by_register(events_.size());
  for (const Event& event : events_) by_register[ends[event.reg]++] = event;

  Lives lives = {.whole_program = {0, time_}};
  lives.of.reserve(register_count);
  Solver solver(*this);
  for (uint32_t reg = 0, first = 0; reg < register_count; first = ends[reg++]) {
    Life& life = lives.of.emplace_back(arena);
    if (first != ends[reg]) solver.solve(std::span(by_register).subspan(first, ends[reg] - first), life, lives.copies);
  }
  return lives;
}

}  // namespace scoria::codegen
