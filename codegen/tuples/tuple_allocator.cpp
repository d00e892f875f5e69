#include "codegen/tuples/tuple_allocator.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>
#include <tuple>

#include "support/error.h"

namespace scoria::codegen {
namespace {

class TupleAllocator {
 public:
  TupleAllocator(const RegisterTrace& trace, std::span<const Tuple> tuples)
      : tuples_(tuples.begin(), tuples.end()),
        owners_(tuples.empty() ? 0 : tuples.back().first + tuples.back().count),
        leaders_(owners_.size()),
        lives_(trace.find_lives(owners_.size(), arena_)) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
    for (uint32_t id = 0; id < tuples.size(); ++id) std::fill_n(&owners_[tuples[id].first], tuples[id].count, id);
  }

  TupleAllocation run(TupleFile file) {
    std::ranges::stable_sort(lives_.copies, [](Copy a, Copy b) { return a.loop_depth > b.loop_depth; });
    for (const Copy copy : lives_.copies) coalesce(leader(copy.to), leader(copy.from));
    list_candidates();

    // Long tuples are the hardest to fit, and single registers fill the gaps between them.
    sort_candidates([](const Candidate& c) { return uint64_t{255U - c.tuple->count} << 32 | c.start; });
    if (!place_all(file.size, file.size, false)) {
      sort_candidates([](const Candidate& c) -> uint64_t {
        return c.tuple->spillable ? UINT32_MAX - static_cast<uint32_t>(std::min(c.heat * 0x1p16F, 0x1p30F))
                                  : 255U - c.tuple->count;
      });
      place_all(file.size, file.size - file.spill_reserve, true);
      assign_slots();
    }
    for (uint32_t reg = 0; reg < leaders_.size(); ++reg) result_.places[reg] = result_.places[leader(reg)];
    return std::move(result_);
  }

 private:
  struct Candidate {
    const Tuple* tuple = nullptr;
    uint32_t start = UINT32_MAX;
    uint32_t end = 0;
    float heat = 0;  // Traffic for each moment that it holds a register.
    uint64_t rank = 0;
  };

  struct Occupancy {
    Segments segments;
    bool in_all_lanes = false;
  };

  uint32_t leader(uint32_t reg) {
    while (leaders_[reg] != reg) reg = leaders_[reg] = leaders_[leaders_[reg]];
    return reg;
  }

  // Whether a write to `written` destroys a value that `other` needs.
  bool clobbers(uint32_t written, uint32_t other) {
    return std::ranges::any_of(lives_.of[written].writes, [&](Write write) {
      const Segment moment = {write.time, write.time + 1};
      return (write.copied == no_register || leader(write.copied) != other) &&
             overlaps({&moment, 1}, lives_.of[other].segments);
    });
  }

  // Puts the shorter tuple inside the longer, so that the two registers are one.
  void coalesce(uint32_t in_host, uint32_t in_guest) {
    const auto claim = [&](uint32_t reg) {
      const Tuple& tuple = tuples_[owners_[reg]];
      return std::tuple(tuple.count, tuple.fixed_place != no_register, lives_.of[reg].writes.size());
    };
    if (claim(in_host) < claim(in_guest)) std::swap(in_host, in_guest);
    Tuple& host = tuples_[owners_[in_host]];
    Tuple& guest = tuples_[owners_[in_guest]];
    const int64_t offset = int64_t{in_host - host.first} - (in_guest - guest.first);
    if (&host == &guest || host.lanes != guest.lanes || guest.fixed_place != no_register) return;
    if (offset < 0 || offset + guest.count > host.count || offset % guest.alignment != 0) return;
    if (host.lanes == Lanes::active && !(host.spillable && guest.spillable)) return;  // It must stay short-lived.

    const uint32_t base = host.first + offset;
    for (uint32_t i = 0; i < guest.count; ++i) {
      if (clobbers(base + i, guest.first + i) || clobbers(guest.first + i, base + i)) return;
    }
    for (uint32_t i = 0; i < guest.count; ++i) {
      Life& kept = lives_.of[base + i];
      const Life& absorbed = lives_.of[guest.first + i];
      add_segments(kept.segments, absorbed.segments);
      kept.writes.insert(kept.writes.end(), absorbed.writes.begin(), absorbed.writes.end());
      kept.traffic += absorbed.traffic;
      leaders_[guest.first + i] = base + i;
    }
    host.alignment = std::max(host.alignment, guest.alignment);
  }

  void list_candidates() {
    for (const Tuple& tuple : tuples_) {
      if (leaders_[tuple.first] != tuple.first) continue;
      Candidate candidate = {&tuple};
      uint64_t length = 0;
      for (Life& life : std::span(lives_.of).subspan(tuple.first, tuple.count)) {
        if (life.segments.empty()) continue;
        if (tuple.lanes == Lanes::all_always) life.segments.assign(1, lives_.whole_program);
        candidate.start = std::min(candidate.start, life.segments.front().start);
        candidate.end = std::max(candidate.end, life.segments.back().end);
        candidate.heat += life.traffic;
        for (const Segment segment : life.segments) length += segment.end - segment.start;
      }
      if (length == 0) continue;
      candidate.heat /= static_cast<float>(length);
      candidates_.push_back(candidate);
    }
  }

  // Those with a fixed place always go first, and then those that need places of their own.
  void sort_candidates(uint64_t (*rank)(const Candidate&)) {
    for (Candidate& c : candidates_) {
      c.rank = c.tuple->fixed_place != no_register ? 0 : c.tuple->lanes != Lanes::active ? 1 : 2 + rank(c);
    }
    std::ranges::stable_sort(candidates_, {}, &Candidate::rank);
  }

  bool place_all(uint32_t size, uint32_t size_for_spillable, bool may_spill) {
    result_ = {.places = std::vector<TuplePlace>(leaders_.size())};
    occupied_.assign(size, {});
    for (const Candidate& candidate : candidates_) {
      const Tuple& tuple = *candidate.tuple;
      const uint32_t place = find_place(tuple, tuple.spillable ? size_for_spillable : size);
      if (place != no_register) {
        occupy(tuple, place);
      } else if (!may_spill) {
        return false;
      } else if (tuple.spillable) {
        spilled_.push_back(candidate);
      } else {
        fail(ErrorKind::over_limit, "the shader needs more than {} registers at once, even with spills", size);
      }
    }
    return true;
  }

  bool fits(const Tuple& tuple, uint32_t part, const Occupancy& place) const {
    if (!place.segments.empty() && place.in_all_lanes != (tuple.lanes != Lanes::active)) return false;
    return !overlaps(lives_.of[tuple.first + part].segments, place.segments);
  }

  uint32_t find_place(const Tuple& tuple, uint32_t size) const {
    if (tuple.fixed_place != no_register) return tuple.fixed_place;
    for (uint32_t place = 0; place + tuple.count <= size; place += tuple.alignment) {
      uint32_t i = 0;
      while (i < tuple.count && fits(tuple, i, occupied_[place + i])) ++i;
      if (i == tuple.count) return place;
    }
    return no_register;
  }

  void occupy(const Tuple& tuple, uint32_t place) {
    for (uint32_t i = 0; i < tuple.count; ++i) {
      add_segments(occupied_[place + i].segments, lives_.of[tuple.first + i].segments);
      occupied_[place + i].in_all_lanes = tuple.lanes != Lanes::active;
      result_.places[tuple.first + i].number = place + i;
    }
    result_.registers = std::max(result_.registers, place + tuple.count);
  }

  // A tuple takes over the slots of one as long whose life has ended.
  void assign_slots() {
    std::ranges::stable_sort(spilled_, {}, &Candidate::start);
    std::set<std::array<uint32_t, 3>> taken;  // The count, the end of the life, and the first slot.
    for (const Candidate& candidate : spilled_) {
      const Tuple& tuple = *candidate.tuple;
      const auto oldest = taken.lower_bound({tuple.count, 0, 0});
      const bool is_free = oldest != taken.end() && (*oldest)[0] == tuple.count && (*oldest)[1] <= candidate.start;
      const uint32_t slot = is_free ? taken.extract(oldest).value()[2] : result_.slots;
      if (!is_free) result_.slots += tuple.count;
      taken.insert({tuple.count, candidate.end, slot});
      for (uint32_t i = 0; i < tuple.count; ++i) result_.places[tuple.first + i] = {slot + i, true};
    }
  }

  Arena arena_;
  std::vector<Tuple> tuples_;
  std::vector<uint32_t> owners_;   // By register: its tuple.
  std::vector<uint32_t> leaders_;  // By register: one that it was coalesced into, or itself.
  Lives lives_;
  std::vector<Candidate> candidates_;
  std::vector<Candidate> spilled_;
  std::vector<Occupancy> occupied_;  // By place.
  TupleAllocation result_;
};

}  // namespace

TupleAllocation allocate_tuples(const RegisterTrace& trace, std::span<const Tuple> tuples, TupleFile file) {
  return TupleAllocator(trace, tuples).run(file);
}

}  // namespace scoria::codegen
