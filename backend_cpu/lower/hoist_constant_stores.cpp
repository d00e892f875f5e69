// A constant table that is indexed dynamically is private memory which every invocation fills. Batches reuse their
// frame, and private memory starts unspecified; so bytes that only ever get one constant can get it once, up front.
#include <algorithm>

#include "backend_cpu/lower/passes.h"
#include "ir/analysis/upper_bounds.h"
#include "ir/edit.h"
#include "ir/walk.h"

namespace scoria::cpu {
namespace {

using namespace ir;

// The bytes that a store may write.
struct Extent {
  uint64_t begin;
  uint64_t end;
  Instr* store;
};

Extent extent_of(Instr& store, const UpperBounds& bounds) {
  const Instr& offset = *store.operand(1);
  const uint64_t highest = bounds[offset];
  // A sum with a known bound cannot have wrapped.
  const bool adds_constant = offset.op == Op::iadd && offset.operand(1)->is_constant() && highest != UINT32_MAX;
  const uint64_t lowest = offset.is_constant() ? highest : adds_constant ? offset.operand(1)->literal() : 0;
  return {lowest, highest + store.extra_operands().size() * store.operand(2)->bits / 8, &store};
}

}  // namespace

bool hoist_constant_stores(Shader& shader, Impl& impl, const BatchPlan& plan) {
  if (shader.info.private_size == 0) return false;
  const UpperBounds bounds(shader, impl, plan.lanes());
  std::vector<Extent> extents;
  for_each_instr(impl.body, [&](Instr& instr) {
    if (instr.op == Op::store_at && instr.space() == Space::private_) extents.push_back(extent_of(instr, bounds));
  });
  std::ranges::stable_sort(extents, {}, &Extent::begin);

  const Cursor start = Cursor::at_start(impl.body);
  bool changed = false;
  uint64_t written_up_to = 0;
  for (size_t i = 0; i < extents.size(); ++i) {
    const auto [begin, end, store] = extents[i];
    const bool is_alone = written_up_to <= begin && (i + 1 == extents.size() || end <= extents[i + 1].begin);
    written_up_to = std::max(written_up_to, end);
    if (!is_alone || !std::ranges::all_of(store->operands, [](const Use& use) { return use.def()->is_constant(); }))
      continue;
    move(*store, start);
    changed = true;
  }
  return changed;
}

}  // namespace scoria::cpu
