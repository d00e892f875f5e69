// The geometry function. A lane has a primitive, whose invocations are a loop, and each emit appends a vertex to the
// invocation's slot. Where the lanes emit together, the count is uniform and often a constant.
#include "fixed_function/stages/groups.h"
#include "fixed_function/stages/primitives/primitive_lanes.h"
#include "fixed_function/stages/vertex_layout.h"

namespace scoria::fixed_function {
namespace {

using ir::Instr;
using ir::Op;

bool emits_in_step(const ir::Shader& shader) {
  const Lockstep lockstep(shader);
  bool in_step = true;
  for_each_instr(get_entrypoint(shader).body, [&](const Instr& instr) {
    if (instr.op == Op::emit_vertex) in_step &= lockstep.is_reached_together(instr);
  });
  return in_step;
}

// A word that changes across the shader's control flow, until variables_to_ssa gives it phis.
class Counter {
 public:
  Counter(Generator& g, const char* name) : g_(g), variable_(g.builder().shader().variables.size()) {
    g.builder().shader().variables.push_back({.name = name, .size = 4});
  }

  Int get() const { return g_.term<Int>(g_.builder().load(ir::Space::private_, pointer(), 32)); }
  void set(Int value) const { g_.builder().store(ir::Space::private_, pointer(), value.value); }

 private:
  ir::Value pointer() const { return g_.builder().variable_ptr(variable_); }

  Generator& g_;
  uint32_t variable_;
};

class GeometryStage {
 public:
  GeometryStage(ir::Shader& shader, ir::SlotMask inputs, const NextStage& next, const ir::AluOptions& target,
                StageInterface& interface)
      : info_(shader.info),
        emits_in_step_(emits_in_step(shader)),
        body_(shader, target),
        g_(body_.generator()),
        lanes_(body_, inputs),
        next_(next),
        interface_(interface),
        count_(g_, "emitted"),
        open_strips_(g_, "open_strips") {
    // Every vertex has room for what any of them is given.
    for_each_instr(body_.code(), [&](const Instr& instr) {
      if (instr.op == Op::store_output) blank_.take(instr, g_.integer(0));
    });
    outputs_ = blank_;
    vertex_bytes_ = lay_out_vertex(g_, blank_, next_, interface_).bytes();
  }

  void build() {
    interface_.geometry = {.invocations = info_.invocations,
                           .input_corners = info_.input_corners,
                           .output_corners = info_.output_corners,
                           .max_vertices = info_.output_vertices,
                           .input_rows = lanes_.input_rows()};
    lanes_.for_each_step(g_.integer(info_.input_corners), [&](Int first) {
      body_.without_padding(first, lanes_.count(), [&] {
        const auto run = [&](Int invocation) { shade(first * info_.invocations + invocation, invocation); };
        if (info_.invocations == 1) return run(g_.integer(0));
        g_.repeat(g_.integer(0), g_.integer(info_.invocations), 1, run);
      });
    });
  }

 private:
  uint32_t slot_bytes() const { return info_.output_vertices * vertex_bytes_; }

  // `slot` is the first lane's.
  void shade(Int slot, Int invocation) {
    vertices_ = body_.pointer_field(offsetof(GeometryCall, vertices)) + widen_to_64(slot) * slot_bytes();
    count_.set(g_.integer(0));
    open_strips_.set(g_.integer(0));
    body_.rewrite_here([&](Instr& instr) { lower(instr, invocation); });

    const Int address = body_.pointer_field(offsetof(GeometryCall, counts)) + widen_to_64(slot) * 4;
    const Int count = count_.get();
    Groups{{&address, 1}, 0, 4U * info_.invocations}.store(g_, {&count, 1});
  }

  void lower(Instr& instr, Int invocation) {
    if (instr.op == Op::store_output) {
      outputs_.take(instr, g_.term<Int>(instr.operand(0)));
    } else if (instr.op == Op::emit_vertex) {
      emit(instr.get(ir::Imm::index));
    } else if (instr.op == Op::end_primitive) {
      open_strips_.set(open_strips_.get() & ~(1U << instr.get(ir::Imm::index)));
    } else {
      const bool is_id = instr.op == Op::system_value && instr.system_value() == ir::SystemValue::invocation_id;
      if (ir::Value value = is_id ? invocation.value : lanes_.input(instr)) replace(instr, value);
      return;
    }
    remove(instr);
  }

  void emit(uint32_t stream) {
    VertexWords vertex = lay_out_vertex(g_, std::exchange(outputs_, blank_), next_, interface_);
    const Int open_strips = open_strips_.get();
    vertex.words[0] = ((~open_strips >> stream) & 1) * GeometryCall::starts_strip + stream;
    open_strips_.set(open_strips | 1U << stream);

    const Int count = count_.get();
    const Bool has_room = count < info_.output_vertices;
    g_.when(has_room, [&] { store(vertex, count * vertex_bytes_); });
    count_.set(select(has_room, count + 1, count));
  }

  void store(const VertexWords& vertex, Int offset) {
    const uint32_t stride = info_.invocations * slot_bytes();
    const std::span<const Int> words = vertex.words;
    if (emits_in_step_) {
      const Int address = vertices_ + widen_to_64(offset);
      Groups{{&address, 1}, 0, stride}.store(g_, words.first(1));
      return vertex.store_all_lanes(g_, address, stride);
    }
    const Range slots = {vertices_, g_.integer((g_.lanes() - 1) * stride + slot_bytes())};
    const Int start = g_.lane() * stride + offset;
    g_.store(slots, start, words.first(1));
    for (uint32_t word = vertex.first; word < words.size(); word += 4) {
      g_.store(slots, start + 4 * word, words.subspan(word, 4));
    }
  }

  const ir::ShaderInfo& info_;
  bool emits_in_step_;
  ShaderBody body_;
  Generator& g_;
  PrimitiveLanes lanes_;
  const NextStage& next_;
  StageInterface& interface_;
  Counter count_;
  Counter open_strips_;  // A bit for each stream.
  Outputs blank_;
  Outputs outputs_;  // Since the last emit.
  uint32_t vertex_bytes_ = 0;
  Int vertices_;  // Of the first lane's slot.
};

}  // namespace

void fuse_geometry_stage(ir::Shader& shader, ir::SlotMask inputs, uint32_t varying_rows, const ir::AluOptions& target,
                         StageInterface& interface) {
  const NextStage rasterizer = {.varying_rows = varying_rows};
  GeometryStage(shader, inputs, rasterizer, target, interface).build();
}

}  // namespace scoria::fixed_function
