// The tessellation control function. A lane has a patch, and InvocationId is the same in all lanes: so the work that
// only one invocation does is a real branch, and no lane idles for it. The invocations are a loop; or, with barriers,
// the batches of a workgroup, which take turns.
#include <unordered_set>

#include "fixed_function/stages/groups.h"
#include "fixed_function/stages/primitives/patch_layout.h"
#include "fixed_function/stages/primitives/primitive_lanes.h"

namespace scoria::fixed_function {
namespace {

using ir::Instr;
using ir::Op;

bool is_output_store(const Instr& instr) { return instr.op == Op::store_output || instr.op == Op::store_vertex_output; }

// Of an access to an output. Null for one of the patch's own.
ir::Value vertex_of(const Instr& access) {
  const bool has_one = access.op == Op::load_vertex_output || access.op == Op::store_vertex_output;
  return has_one ? access.operands.back().def() : nullptr;
}

bool stores_next_word(const Instr& store, const Instr& next) {
  return next.op == store.op && next.slot() == store.slot() && vertex_of(next) == vertex_of(store) &&
         next.get(ir::Imm::component) == store.get(ir::Imm::component) + 1;
}

// The stores that every lane makes, and to the same place in its patch.
std::unordered_set<const Instr*> find_stores_in_step(const ir::Shader& shader) {
  const Lockstep lockstep(shader);
  std::unordered_set<const Instr*> stores;
  for_each_instr(get_entrypoint(shader).body, [&](const Instr& instr) {
    if (!is_output_store(instr) || !lockstep.is_reached_together(instr)) return;
    if (!vertex_of(instr) || lockstep.is_uniform(*vertex_of(instr))) stores.insert(&instr);
  });
  return stores;
}

class ControlStage {
 public:
  ControlStage(ir::Shader& shader, ir::SlotMask inputs, const Patch& patch, const ir::AluOptions& target)
      : info_(shader.info),
        stores_in_step_(find_stores_in_step(shader)),
        body_(shader, target),
        g_(body_.generator()),
        lanes_(body_, inputs),
        layout_(patch) {}

  void build(TessellationInterface& interface) {
    interface.input_rows = lanes_.input_rows();
    interface.patch_rows = layout_.rows();
    const bool takes_turns = info_.uses_barrier && layout_.vertices() > 1;
    if (takes_turns) info_.workgroup_size = {g_.lanes(), layout_.vertices(), 1};

    lanes_.for_each_step(body_.field(offsetof(ControlCall, patch_corners)), [&](Int first) {
      patches_ = body_.pointer_field(offsetof(ControlCall, patches)) + widen_to_64(first) * layout_.bytes();
      body_.without_padding(first, lanes_.count(), [&] {
        if (takes_turns) return shade(g_.term<Int>(g_.builder().system_value(ir::SystemValue::invocation_id)));
        g_.repeat(g_.integer(0), g_.integer(layout_.vertices()), 1, [&](Int invocation) { shade(invocation); });
      });
      if (takes_turns) g_.builder().emit(Op::end_workgroup, 0, {});
    });
  }

 private:
  void shade(Int invocation) {
    body_.rewrite_here([&](Instr& instr) {
      if (is_output_store(instr)) return store(instr);
      const bool is_id = instr.op == Op::system_value && instr.system_value() == ir::SystemValue::invocation_id;
      const bool is_read_back = instr.op == Op::load_output || instr.op == Op::load_vertex_output;
      ir::Value value = is_id ? invocation.value : is_read_back ? load(instr).value : lanes_.input(instr);
      if (value) replace(instr, value);
    });
  }

  Range patches() { return {patches_, g_.integer(g_.lanes() * layout_.bytes())}; }
  Int in_own_patch(Int offset) { return g_.lane() * layout_.bytes() + offset; }

  Int load(const Instr& access) {
    return g_.load(patches(), in_own_patch(layout_.offset(g_, access, vertex_of(access))), 32, 1)[0];
  }

  // Adjacent words go together.
  void store(Instr& access) {
    if (run_.empty()) run_offset_ = layout_.offset(g_, access, vertex_of(access));
    run_.push_back(g_.term<Int>(access.operand(0)));
    if (!access.next || !stores_next_word(access, *access.next)) {
      if (stores_in_step_.contains(&access)) {
        const Int address = patches_ + widen_to_64(run_offset_);
        Groups{{&address, 1}, 0, layout_.bytes()}.store(g_, run_);
      } else {
        g_.store(patches(), in_own_patch(run_offset_), run_);
      }
      run_.clear();
    }
    remove(access);
  }

  ir::ShaderInfo& info_;
  std::unordered_set<const Instr*> stores_in_step_;
  ShaderBody body_;
  Generator& g_;
  PrimitiveLanes lanes_;
  PatchLayout layout_;
  Int patches_;  // Of the step.
  std::vector<Int> run_;
  Int run_offset_;
};

}  // namespace

void fuse_control_stage(ir::Shader& shader, ir::SlotMask inputs, const Patch& patch, const ir::AluOptions& target,
                        StageInterface& interface) {
  ControlStage(shader, inputs, patch, target).build(interface.tessellation);
}

}  // namespace scoria::fixed_function
