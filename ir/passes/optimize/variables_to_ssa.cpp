// Promotes private memory to SSA values, one slot (a scalar at one address) at a time. Each load looks outwards
// through the constructs for the store before it, and a phi is made only where such a search needs one. This is the
// on-demand construction of Braun et al. (2013), with a binary search among the stores in place of a walk over blocks.
#include <algorithm>

#include "ir/limits.h"
#include "ir/passes/optimize/passes.h"
#include "ir/passes/optimize/private_accesses.h"
#include "ir/passes/optimize/restructure.h"
#include "support/error.h"

namespace scoria::ir {
namespace {

// What a slot holds. A store's operand may be a load that is yet to be replaced, so it is read late.
struct Content {
  const Use* stored = nullptr;
  Value value = nullptr;

  Value get() const { return stored ? stored->def() : value; }
};

class Promoter {
 public:
  Promoter(Shader& shader, PrivateAccesses found)
      : shader_(shader), found_(std::move(found)), contents_(shader.id_count()), promoted_(shader.id_count()) {}

  bool run() {
    promote_slots();
    feed_phis();
    for (Instr* instr : found_.instrs) {
      if (instr->op != Op::store && promoted_[instr->id]) rewrite_uses(*instr, contents_[instr->id].get());
    }
    return remove_leftovers();
  }

 private:
  struct Feed {
    Instr* jump;  // Or a loop, for its initial values.
    Content content;
  };

  // A slot is promoted if all its accesses have one width, and nothing else overlaps it.
  void promote_slots() {
    const auto end = found_.accesses.end();
    uint64_t covered = 0;
    for (auto first = found_.accesses.begin(), next = first; first != end; first = next) {
      bool is_alone = covered <= first->address;
      for (; next != end && next->address == first->address; ++next) {
        is_alone &= next->bits() != 0 && next->bits() == first->bits();
        covered = std::max(covered, next->address + next->size);
      }
      if (is_alone && (next == end || next->address >= covered)) promote({first, next});
    }
  }

  void promote(std::span<const PrivateAccess> slot) {
    bits_ = slot.front().bits();
    first_phi_id_ = shader_.id_count();
    stores_.clear();
    for (const PrivateAccess& access : slot) {
      ++promoted_[(access.loaded ? access.loaded : access.stored->user())->id];
      if (access.stored) stores_.push_back(&access);
    }
    for (const PrivateAccess& access : slot) {
      if (!access.loaded || !access.loaded->is_used()) continue;
      const Instr& load = access.loaded->op == Op::extract ? *access.loaded->operand(0) : *access.loaded;
      contents_[access.loaded->id] = content_before(load);
    }
    for (; fed_ < feeds_.size(); ++fed_) {
      const Content content = content_before(*feeds_[fed_].jump);
      feeds_[fed_].content = content;
    }
    // Many variables that are live across many exits need their product in operands.
    constexpr size_t max_feeds = size_t{4} * limits::instructions;
    if (fed_ > max_feeds) fail(ErrorKind::over_limit, "control flow would carry more than {} values", max_feeds);
  }

  uint32_t time_of(const Instr& instr) const { return found_.times[instr.id]; }

  Content content_before(const Instr& start) {
    for (const Instr* place = &start;;) {
      const Block& block = *place->block;
      const auto later = std::ranges::lower_bound(stores_, time_of(*place), {}, &PrivateAccess::time);
      if (later != stores_.begin() && later[-1]->time >= time_of(*block.first)) return content_after(*later[-1], block);
      Construct* parent = block.parent;
      if (!parent) return {nullptr, shader_.constant(bits_, 0)};
      if (back_edge(*parent) && later != stores_.end() && (*later)->time < time_of(*block.last)) {
        return {nullptr, header_phi(*parent)};
      }
      place = parent;
    }
  }

  // After the instruction of `block` that is the store, or that holds it.
  Content content_after(const PrivateAccess& store, const Block& block) {
    Construct* holder = holder_in(block, *store.stored->user()).as_construct();
    return holder ? Content{nullptr, phi(*holder)} : Content{store.stored};
  }

  Value this_slots(std::span<const Value> phis) const {
    return !phis.empty() && phis.back()->id >= first_phi_id_ ? phis.back() : nullptr;
  }

  Value phi(Construct& construct) {
    if (Value known = this_slots(construct.phis)) return known;
    if (construct.exits.empty()) return shader_.constant(bits_, 0);
    for (Jump* exit : construct.exits) feeds_.push_back({exit});
    return shader_.add_phi(construct, bits_);
  }

  Value header_phi(Construct& loop) {
    if (Value known = this_slots(loop.header_phis)) return known;
    feeds_.push_back({&loop});
    feeds_.push_back({back_edge(loop)});
    return shader_.add_header_phi(loop, bits_);
  }

  // Each jump gets all its new operands at once.
  void feed_phis() {
    std::ranges::stable_sort(feeds_, {}, [](const Feed& feed) { return feed.jump->id; });
    std::vector<Value> operands;
    for (auto feed = feeds_.begin(); feed != feeds_.end();) {
      Instr& jump = *feed->jump;
      operands.clear();
      for (const Use& use : jump.operands) operands.push_back(use.def());
      for (; feed != feeds_.end() && feed->jump == &jump; ++feed) operands.push_back(feed->content.get());
      shader_.set_operands(jump, operands);
    }
  }

  // A store stays whole if any of its components is still in memory.
  bool remove_leftovers() {
    bool changed = false;
    std::vector<bool> named(shader_.variables.size());
    for (auto place = found_.instrs.rbegin(); place != found_.instrs.rend(); ++place) {
      Instr& instr = **place;
      if (instr.op == Op::store ? promoted_[instr.id] == instr.extra_operands().size() : !instr.is_used()) {
        remove(instr);
        changed = true;
      } else if (instr.op == Op::variable_ptr) {
        named[instr.get(Imm::variable)] = true;
      }
    }
    for (size_t i = 0; i < named.size(); ++i) {
      Variable& variable = shader_.variables[i];
      if (is_private(variable) && !named[i]) variable.removed = changed = true;
    }
    return changed;
  }

  Shader& shader_;
  PrivateAccesses found_;
  std::vector<Content> contents_;  // By the id of a load or an extract.
  std::vector<uint8_t> promoted_;  // By id: how many of an access's scalars.
  std::vector<Feed> feeds_;
  size_t fed_ = 0;  // How many of them have their content.

  // Of the slot in hand.
  unsigned bits_ = 0;
  uint32_t first_phi_id_ = 0;
  std::vector<const PrivateAccess*> stores_;
};

}  // namespace

bool variables_to_ssa(Shader& shader, Impl& impl) {
  // Promoting a variable that holds a pointer may free the one that it points to, for the next round.
  constexpr int max_rounds = 4;
  bool changed = false;
  for (int round = 0; round < max_rounds && has_private_variables(shader); ++round) {
    PrivateAccesses found = find_private_accesses(shader, impl);
    const bool stores_pointer = found.stores_pointer;
    if (!Promoter(shader, std::move(found)).run()) break;
    changed = true;
    if (!stores_pointer) break;
  }
  return changed;
}

}  // namespace scoria::ir
