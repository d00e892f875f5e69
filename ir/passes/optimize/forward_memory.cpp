// Remembers the latest access through each pointer, and lets a load reuse its values if nothing that may write or
// order that memory came between. Equal addresses have one pointer, once `simplify` has numbered them.
// Reads of sampled images, and derivatives, are reused likewise: they are convergent, so `simplify` leaves them alone.
#include <algorithm>
#include <unordered_map>

#include "ir/edit.h"
#include "ir/image.h"
#include "ir/passes/optimize/passes.h"

namespace scoria::ir {
namespace {

constexpr size_t space_count = static_cast<size_t>(Space::output) + 1;

// A device address may point into any buffer.
size_t alias_class(Space space) { return static_cast<size_t>(space == Space::global ? Space::buffer : space); }

// In a buffer or in shared memory, a store may be out of bounds, and then its value does not come back.
bool keeps_stores(Space space) { return space == Space::private_ || space == Space::global; }

// Another invocation may write a storage image, and a load does not say whether it watches for that.
bool is_repeatable(const Instr& instr) {
  return instr.op == Op::derivative ||
         (instr.op == Op::image_read && ImageOperation::of(instr).action != ImageAction::load);
}

class Forwarder {
 public:
  explicit Forwarder(const Shader& shader) : shader_(shader) {}

  bool sweep(const Block& block) {
    bool changed = false;
    for (Instr& instr : block.instrs()) {
      if (const Construct* construct = instr.as_construct()) {
        // A write late in a loop's body comes before the loads of the next iteration.
        if (instr.op == Op::loop) written_at_.fill(++time_);
        for (const Block& arm : construct->blocks()) changed |= sweep(arm);
      } else if (instr.op == Op::load && instr.access() == Access::plain) {
        changed |= visit_load(instr);
      } else if (instr.op == Op::store && instr.access() == Access::plain) {
        written_at_[alias_class(instr.space())] = ++time_;
        if (keeps_stores(instr.space())) latest(instr) = {&instr, time_};
      } else if (is_repeatable(instr)) {
        changed |= visit_repeatable(instr);
      } else if (instr.has_side_effects()) {
        written_at_.fill(++time_);
      }
    }
    return changed;
  }

 private:
  struct Latest {
    Instr* access = nullptr;
    uint32_t time = 0;
  };

  Latest& latest(const Instr& access) {
    latest_.resize(shader_.id_count());
    return latest_[access.operand(0)->id];
  }

  bool visit_load(Instr& load) {
    const auto [earlier, time] = latest(load);
    const bool is_current = earlier && earlier->space() == load.space() &&
                            time >= written_at_[alias_class(load.space())] && encloses(*earlier->block, *load.block);
    if (is_current && (earlier->op == Op::load ? reuse_load(load, *earlier) : reuse_store(load, *earlier))) return true;
    latest(load) = {&load, time_};
    return false;
  }

  bool visit_repeatable(Instr& instr) {
    uint64_t hash = instr.immediates[0];
    for (const Use& use : instr.operands) hash = hash * 0x9e3779b97f4a7c15 + use.def()->id;
    auto& [earlier, time] = repeatable_[hash];
    // A texel buffer may be the memory of any buffer.
    const bool is_current = earlier && encloses(*earlier->block, *instr.block) &&
                            (instr.op == Op::derivative || time >= written_at_[alias_class(Space::buffer)]);
    if (is_current && earlier->op == instr.op && earlier->immediates == instr.immediates &&
        std::ranges::equal(earlier->operands, instr.operands, {}, &Use::def, &Use::def)) {
      return reuse_load(instr, *earlier);
    }
    earlier = &instr;
    time = time_;
    return false;
  }

  static bool reuse_load(Instr& load, Instr& earlier) {
    if (earlier.bits != load.bits || earlier.components != load.components) return false;
    replace(load, &earlier);
    return true;
  }

  static bool reuse_store(Instr& load, const Instr& store) {
    const auto stored = store.extra_operands();
    if (stored[0].def()->bits != load.bits || stored.size() < load.components) return false;
    if (load.components > 1) {
      // The extracts and the load are left for remove_dead_code.
      bool changed = false;
      for (const Use& use : load.uses()) {
        changed |= use.user()->is_used();
        rewrite_uses(*use.user(), stored[use.user()->get(Imm::component)].def());
      }
      return changed;
    }
    replace(load, stored[0].def());
    return true;
  }

  const Shader& shader_;
  std::vector<Latest> latest_;                       // By the pointer's id.
  std::unordered_map<uint64_t, Latest> repeatable_;  // By a hash of the operands.
  std::array<uint32_t, space_count> written_at_ = {};
  uint32_t time_ = 0;
};

}  // namespace

bool forward_memory(Shader& shader, Impl& impl) { return Forwarder(shader).sweep(impl.body); }

}  // namespace scoria::ir
