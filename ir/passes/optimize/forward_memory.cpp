// Remembers the latest access through each pointer, and lets a load reuse its values if nothing that may write or
// order that memory came between. Equal addresses have one pointer, once `simplify` has numbered them.
#include "ir/edit.h"
#include "ir/passes/optimize/passes.h"

namespace scoria::ir {
namespace {

constexpr size_t space_count = static_cast<size_t>(Space::output) + 1;

// A device address may point into any buffer.
size_t alias_class(Space space) { return static_cast<size_t>(space == Space::global ? Space::buffer : space); }

// In a buffer or in shared memory, a store may be out of bounds, and then its value does not come back.
bool keeps_stores(Space space) { return space == Space::private_ || space == Space::global; }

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
  std::vector<Latest> latest_;  // By the pointer's id.
  std::array<uint32_t, space_count> written_at_ = {};
  uint32_t time_ = 0;
};

}  // namespace

bool forward_memory(Shader& shader, Impl& impl) { return Forwarder(shader).sweep(impl.body); }

}  // namespace scoria::ir
