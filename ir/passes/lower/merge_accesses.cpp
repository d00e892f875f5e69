// Joins neighbouring 32-bit loads, and stores, within a block. A load moves up to the earlier one and a store down to
// the later one, so an access stays open to merging only until something that may alias it comes by.
#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <vector>

#include "ir/edit.h"
#include "ir/passes/lower/passes.h"

namespace scoria::ir {
namespace {

// The bytes that a load_at or store_at covers: from `dynamic + start` to `dynamic + end`.
struct Extent {
  Instr* instr = nullptr;
  Value dynamic = nullptr;  // Null for none.
  int64_t start = 0;
  int64_t end = 0;

  bool is_store() const { return instr->op == Op::store_at; }
  unsigned bits() const { return is_store() ? instr->operand(2)->bits : instr->bits; }
  bool has_origin_of(const Extent& other) const {
    return instr->space() == other.instr->space() && instr->operand(0) == other.instr->operand(0) &&
           dynamic == other.dynamic;
  }
};

Extent extent_of(Instr& access) {
  Extent extent = {&access, access.operand(1)};
  if (Value offset = extent.dynamic; offset->is_constant()) {
    extent = {&access, nullptr, offset->signed_literal()};
  } else if (offset->op == Op::iadd && offset->operand(1)->is_constant()) {
    extent = {&access, offset->operand(0), offset->operand(1)->signed_literal()};
  }
  const size_t components = extent.is_store() ? access.extra_operands().size() : access.components;
  extent.end = extent.start + static_cast<int64_t>(components * extent.bits() / 8);
  return extent;
}

bool is_device_memory(Space space) { return space == Space::buffer || space == Space::global; }

// Whether `later` ends the chance of `earlier` to merge. A store ends it for a load even if they do not overlap,
// since it may write the neighbour that would move up.
bool blocks(const Extent& earlier, const Extent& later) {
  if (!earlier.is_store() && !later.is_store()) return false;
  if (earlier.instr->is_mergeable() || later.instr->is_mergeable()) return false;
  if (earlier.is_store() && earlier.has_origin_of(later)) return earlier.start < later.end && later.start < earlier.end;
  const Space space = earlier.instr->space();
  return space == later.instr->space() || (is_device_memory(space) && is_device_memory(later.instr->space()));
}

constexpr int64_t largest_stride = int64_t{1} << 31;

// A number that the offset is a multiple of, as far as a short look at its arithmetic shows.
int64_t stride_of(const Instr* offset, unsigned depth = 4) {
  if (!offset) return largest_stride;
  if (depth == 0 || offset->operands.size() != 2) return 1;
  const Instr* second = offset->operand(1);
  if (offset->op == Op::iadd) return std::gcd(stride_of(offset->operand(0), depth - 1), stride_of(second, depth - 1));
  if ((offset->op != Op::imul && offset->op != Op::ishl) || !second->is_constant()) return 1;
  const int64_t factor = offset->op == Op::imul ? second->signed_literal() : int64_t{1} << second->literal() % 32;
  return std::clamp<int64_t>(stride_of(offset->operand(0), depth - 1) * std::abs(factor), 1, largest_stride);
}

// Only parts of one array element merge. With i = 0, a[i - 1] is out of bounds but a[i] is not, and one access that
// starts at the first would miss the second.
bool can_merge(const Extent& low, const Extent& high) {
  constexpr int64_t most_bytes = 4 * max_components;
  if (low.end != high.start || high.end - low.start > most_bytes) return false;
  if (low.instr->op != high.instr->op || low.instr->access() != high.instr->access()) return false;
  return low.has_origin_of(high) && high.start % stride_of(low.dynamic) != 0;
}

class AccessMerger {
 public:
  explicit AccessMerger(Shader& shader) : shader_(shader) {}

  bool run(Block& block) {
    for (Instr* instr = block.first; instr;) {
      const bool is_access = (instr->op == Op::load_at || instr->op == Op::store_at);
      const bool is_movable = is_access && instr->access() != Access::volatile_;
      if (is_movable && instr->op == Op::load_at) shrink(*instr);
      Instr* next = instr->next;
      if (is_movable) {
        add(extent_of(*instr));
      } else if (Construct* construct = instr->as_construct()) {
        open_.clear();
        for (Block& nested : construct->blocks()) run(nested);
      } else if (instr->has(trait::reads | trait::writes | trait::terminator)) {
        open_.clear();
      }
      instr = next;
    }
    return changed_;
  }

 private:
  // Bounds the search for a neighbour, which keeps the pass linear.
  static constexpr size_t most_open = 16;

  void add(Extent access) {
    std::erase_if(open_, [&](const Extent& earlier) { return blocks(earlier, access); });
    if (access.bits() != 32) return;
    size_t place = open_.size();
    for (size_t i = open_.size(); i-- > 0;) {
      const Extent earlier = open_[i];
      if (!can_merge(earlier, access) && !can_merge(access, earlier)) continue;
      open_.erase(open_.begin() + static_cast<ptrdiff_t>(i));
      access = access.is_store() ? merge_stores(earlier, access) : merge_loads(earlier, access);
      place = access.is_store() ? open_.size() : i;
      changed_ = true;
    }
    open_.insert(open_.begin() + static_cast<ptrdiff_t>(place), access);
    if (open_.size() > most_open) open_.erase(open_.begin());
  }

  Extent merge_stores(const Extent& earlier, const Extent& later) {
    const auto [low, high] = std::minmax(earlier, later, [](auto& a, auto& b) { return a.start < b.start; });
    std::array<Value, 2 + max_components> operands = {};
    auto end = std::ranges::transform(low.instr->operands, operands.begin(), &Use::def).out;
    end = std::ranges::transform(high.instr->extra_operands(), end, &Use::def).out;
    shader_.set_operands(*later.instr, std::span(operands.begin(), end));
    remove(*earlier.instr);
    return {later.instr, low.dynamic, low.start, high.end};
  }

  Extent merge_loads(const Extent& earlier, const Extent& later) {
    const Extent both = {earlier.instr, earlier.dynamic, std::min(earlier.start, later.start),
                         std::max(earlier.end, later.end)};
    redirect(earlier, both);
    redirect(later, both);
    resize(earlier, both);
    remove(*later.instr);
    return both;
  }

  void shrink(Instr& load) {
    if (load.components == 1 || !load.is_used()) return;
    unsigned used = 0;
    for (const Use& use : load.uses()) used |= 1U << use.user()->get(Imm::component);
    const Extent old = extent_of(load);
    const int64_t size = load.bits / 8;
    const Extent cut = {&load, old.dynamic, old.start + size * std::countr_zero(used),
                        old.start + size * static_cast<int64_t>(std::bit_width(used))};
    if (cut.start == old.start && cut.end == old.end) return;
    redirect(old, cut);
    resize(old, cut);
    if (load.components == 1) {
      // The uses that this adds go to the head of the list, and are not visited.
      for (Use& use : load.uses()) replace(*use.user(), &load);
    }
    changed_ = true;
  }

  // Makes the users of one load extract the same bytes from another, which may be the same instruction.
  void redirect(const Extent& from, const Extent& to) {
    Instr& load = *from.instr;
    if (load.components == 1) {
      Instr* extract = make(Op::extract, load.bits, std::array<Value, 1>{}, Cursor::after(load), load);
      rewrite_uses(load, extract);
      extract->operands[0].set(&load);
    }
    for (Use& use : load.uses()) {
      Instr& extract = *use.user();
      extract.set(Imm::component, extract.get(Imm::component) + (from.start - to.start) / (load.bits / 8));
      if (to.instr != &load) use.set(to.instr);
    }
  }

  void resize(const Extent& old, const Extent& extent) {
    Instr& load = *extent.instr;
    load.components = (extent.end - extent.start) / (load.bits / 8);
    if (extent.start == old.start) return;
    Value offset = shader_.constant(32, extent.start);
    if (extent.dynamic && extent.start == 0) {
      offset = extent.dynamic;
    } else if (extent.dynamic) {
      offset = make(Op::iadd, 32, std::array{extent.dynamic, offset}, Cursor::before(load), load);
    }
    load.operands[1].set(offset);
  }

  // Not by a Builder, whose value table would have to be cleared for each move backwards.
  Instr* make(Op op, unsigned bits, std::span<const Value> operands, Cursor cursor, const Instr& source) {
    Instr* instr = shader_.create(op, bits, 1, operands);
    instr->location = source.location;
    insert(*instr, cursor);
    return instr;
  }

  Shader& shader_;
  std::vector<Extent> open_;  // In program order.
  bool changed_ = false;
};

}  // namespace

bool merge_accesses(Shader& shader, Impl& impl) { return AccessMerger(shader).run(impl.body); }

}  // namespace scoria::ir
