// The fragment function: for each step of the list, shade, settle the coverage, and write the colours.
//
// Every lane runs the shader, so that quads have derivatives. Those that are not alive, being uncovered or demoted,
// are kept from writing memory.
#include <algorithm>

#include "fixed_function/stages/color_output.h"
#include "fixed_function/stages/fragment_inputs.h"
#include "fixed_function/stages/fuse.h"
#include "ir/passes/optimize/passes.h"

namespace scoria::fixed_function {
namespace {

using ir::Instr;
using ir::Op;
using ir::Slot;
using ir::Space;

constexpr unsigned alpha = 3;

bool writes_memory(const Instr& instr) {
  if (instr.op == Op::store_at || instr.op == Op::atomic_at) return instr.space() != Space::private_;
  return instr.op == Op::image_write || instr.op == Op::image_atomic;
}

// What the shader does that bears on when the depth and stencil tests may run.
struct Effects {
  explicit Effects(const ir::Block& code) {
    for_each_instr(code, [&](const Instr& instr) {
      demotes |= instr.op == Op::demote;
      writes_memory |= fixed_function::writes_memory(instr);
      writes_depth |= instr.op == Op::store_output && instr.slot() == Slot::depth;
      writes_stencil |= instr.op == Op::store_output && instr.slot() == Slot::stencil;
      writes_mask |= instr.op == Op::store_output && instr.slot() == Slot::sample_mask;
      reads_mask |= instr.op == Op::system_value && instr.system_value() == ir::SystemValue::sample_mask_in;
    });
  }

  bool drops_samples(const FragmentState& state) const {
    return demotes || writes_mask || state.alpha_to_coverage != 0;
  }

  bool demotes = false;
  bool writes_memory = false;
  bool writes_depth = false;
  bool writes_stencil = false;
  bool writes_mask = false;
  bool reads_mask = false;
};

// One run of the shader: for a step's pixels, or for one of their samples.
class Invocations {
 public:
  Invocations(ShaderBody& body, const QuadStep& step, const FragmentState& state, bool demotes, Coverage coverage,
              Int sample)
      : body_(body),
        g_(body.generator()),
        b_(g_.builder()),
        inputs_(g_, step, body.code(), state.samples, coverage, sample),
        covered_(coverage.any()) {
    if (!demotes) return;
    std::vector<ir::Variable>& variables = b_.shader().variables;
    variables.push_back({.name = "alive", .size = 4});
    alive_pointer_ = b_.variable_ptr(variables.size() - 1);
    b_.store(Space::private_, alive_pointer_, covered_.value);
  }

  // Leaves `whole_run` once no lane is alive.
  void run(ir::Construct& whole_run) {
    body_.move_here([&](Instr& outermost) {
      const ir::Cursor end = b_.cursor();
      bool demoted = false;
      std::vector<Instr*> in_place;
      body_.replace_inputs(outermost, [&](Instr& instr) {
        ir::Value value = input(instr);
        if (!value && needs_lowering(instr)) in_place.push_back(&instr);
        demoted |= instr.op == Op::demote;
        return value;
      });
      for (Instr* instr : in_place) lower_in_place(*instr);
      b_.advance_to(end);
      if (demoted) b_.exit_if((!g_.any(alive())).value, whole_run);
    });
  }

  Bool alive() { return alive_pointer_ ? g_.term<Bool>(b_.load(Space::private_, alive_pointer_, 1)) : covered_; }

 private:
  ir::Value input(const Instr& instr) {
    if (instr.op == Op::load_input || instr.op == Op::load_interpolated) return inputs_.varying(instr);
    if (instr.op != Op::system_value) return nullptr;
    const std::optional<Int> value = inputs_.system_value(instr.system_value(), instr.get(ir::Imm::component));
    return value ? value->value : body_.common_system_value(instr.system_value()).value;
  }

  static bool needs_lowering(const Instr& instr) {
    return instr.op == Op::load_interpolated || instr.op == Op::sample_position_of || instr.op == Op::derivative ||
           instr.op == Op::is_helper || instr.op == Op::demote || writes_memory(instr);
  }

  void lower_in_place(Instr& instr) {
    b_.advance_to(ir::Cursor::before(instr));
    b_.location = instr.location;
    switch (instr.op) {
      case Op::load_interpolated: replace(instr, inputs_.varying_at_offset(instr).value); break;
      case Op::sample_position_of:
        replace(instr, inputs_.position_of(g_.term<Int>(instr.operand(0)), instr.get(ir::Imm::component)).value);
        break;
      case Op::derivative: replace(instr, derivative(instr).value); break;
      case Op::is_helper: replace(instr, (!alive()).value); break;
      case Op::demote:
        b_.store(Space::private_, alive_pointer_, b_.boolean(false));
        remove(instr);
        break;
      default: keep_from_helpers(instr);
    }
    b_.location = ir::LocationId::unknown;
  }

  Float derivative(const Instr& instr) {
    using enum ir::Derivative;
    const auto kind = static_cast<ir::Derivative>(instr.get(ir::Imm::derivative));
    const uint32_t step = kind == coarse_x || kind == fine_x ? 1 : 2;
    const Int from = g_.lane() & ~(kind == fine_x || kind == fine_y ? step : 3U);
    const auto value_in = [&](Int lane) {
      return g_.term<Float>(b_.emit(Op::shuffle, instr.bits, {instr.operand(0), lane.value}));
    };
    const Float start = value_in(from);
    return value_in(from + step) - start;
  }

  void keep_from_helpers(Instr& write) {
    const Bool is_alive = alive();
    ir::Construct& guard = b_.begin_if(is_alive.value);
    move(write, b_.cursor());
    const size_t results = write.bits != 0;
    if (results != 0) rewrite_uses(write, b_.shader().add_phi(guard, write.bits));
    const std::array<ir::Value, 2> values = {&write, results != 0 ? b_.constant(write.bits, 0) : nullptr};
    b_.exit(guard, std::span(values).first(results));
    b_.begin_else(guard);
    b_.exit(guard, std::span(values).last(results));
  }

  ShaderBody& body_;
  Generator& g_;
  ir::Builder& b_;
  FragmentInputs inputs_;
  Bool covered_;
  ir::Value alive_pointer_ = nullptr;
};

class FragmentStage {
 public:
  FragmentStage(ir::Shader& shader, const FragmentState& state, const ir::AluOptions& target)
      : shader_(shader), state_(state), body_(shader, target), g_(body_.generator()), effects_(body_.code()) {}

  void build(StageInterface& interface) {
    plan_tests(shader_, state_, interface);
    tests_late_ = interface.tests_late != 0;
    runs_per_sample_ = interface.runs_per_sample != 0;
    const Int first = pointer(offsetof(FragmentCall, quads));
    const Int end = pointer(offsetof(FragmentCall, quads_end));
    g_.repeat(first, end, g_.lanes() / 4 * sizeof(Quad), [&](Int quad) { take_step(QuadStep(g_, quad)); });
    const bool only_writes_colors = !tests_late_ && !effects_.writes_memory && !effects_.drops_samples(state_);
    if (only_writes_colors && !shader_.info.reads_attachments && interface.sees_subgroup == 0) {
      interface.replaced_colors = replaced_colors_;
    }
    if (!effects_.demotes) return;
    ir::Impl& impl = get_entrypoint(shader_);
    variables_to_ssa(shader_, impl);
    remove_dead_code(shader_, impl);
    remove_dead_variables(shader_);
  }

 private:
  Int pointer(size_t field) { return g_.read_pointer(g_.call_data(), field); }

  void take_step(const QuadStep& step) {
    if (!runs_per_sample_) return shade(step, {});
    g_.repeat(g_.integer(0), g_.integer(state_.samples), 1, [&](Int sample) {
      g_.when(g_.any(step.coverage(state_.samples, sample).any()), [&] { shade(step, sample); });
    });
  }

  void shade(const QuadStep& step, Int sample) {
    ir::Builder& b = g_.builder();
    ir::Construct& whole_run = b.begin_scope();
    Invocations invocations(body_, step, state_, effects_.demotes, step.coverage(state_.samples, sample), sample);
    invocations.run(whole_run);

    // Read again, so that it takes no register while the shader runs.
    Coverage coverage = step.coverage(state_.samples, sample);
    if (effects_.demotes) coverage = coverage.only(invocations.alive());
    if (const Int mask = body_.output(Slot::sample_mask)[0]; mask.value) coverage = coverage & mask;
    if (state_.alpha_to_coverage != 0) coverage = with_alpha(coverage);
    if (tests_late_) coverage = test(step, coverage);
    for (size_t i = 0; i < state_.colors.size(); ++i) {
      OutputWords color = body_.output(i);
      if (i == 0 && state_.smooth_lines != 0 && color[alpha].value) {
        color[alpha] = (color[alpha].as<Float>() * step.line_coverage()).as<Int>();
      }
      const ColorState& attachment = state_.colors[i];
      if (write_color(g_, step, state_, attachment, {color, body_.output(Slot::dual_source), coverage, sample})) {
        replaced_colors_ |= 1U << attachment.attachment;
      }
    }
    b.exit(whole_run);
    b.end(whole_run);
  }

  // Compaction leaves the alpha after the last colour.
  Coverage with_alpha(Coverage coverage) {
    const Int opacity = body_.output(state_.colors.size())[alpha];
    if (!opacity.value) return coverage;
    const Int count = truncate(fma(clamp(opacity.as<Float>(), 0.0, 1.0), state_.samples, 0.5));
    return coverage & ((g_.integer(1) << count) - 1);
  }

  Coverage test(const QuadStep& step, Coverage coverage) {
    const Int function = pointer(offsetof(FragmentCall, late_tests));
    const Int depth = body_.output(Slot::depth)[0];
    const Int stencil = body_.output(Slot::stencil)[0];
    const uint64_t flags =
        (depth.value ? FragmentCall::shader_depth : 0) | (stencil.value ? FragmentCall::shader_stencil : 0);
    const auto call = [&] {
      std::array operands =
          Generator::values_of(std::array{function, pointer(offsetof(FragmentCall, tests)), step.first_quad(),
                                          g_.integer(g_.lanes() + flags, 64), coverage.bits(), depth, stencil});
      const std::span given(operands.begin(), std::remove(operands.begin(), operands.end(), nullptr));
      return std::array{g_.term<Int>(g_.builder().emit(Op::call_host, 32, given))};
    };
    return {g_.branch(function != 0, call, [&] { return std::array{coverage.bits()}; })[0], state_.samples};
  }

  ir::Shader& shader_;
  const FragmentState& state_;
  ShaderBody body_;
  Generator& g_;
  Effects effects_;
  bool tests_late_ = false;
  bool runs_per_sample_ = false;
  uint32_t replaced_colors_ = 0;
};

}  // namespace

void plan_tests(const ir::Shader& shader, const FragmentState& state, StageInterface& interface) {
  const Effects effects(get_entrypoint(shader).body);
  // The sample mask that a shader reads is the coverage before the tests.
  const bool sees_failed_samples = effects.writes_memory || (effects.reads_mask && state.samples > 1);
  // An input attachment may be the depth or stencil that the tests are about to change.
  const bool precedes_writes = effects.drops_samples(state) || shader.info.reads_attachments;
  const bool gives_values = effects.writes_depth || effects.writes_stencil;
  interface.tests_late = !shader.info.early_fragment_tests && (precedes_writes || gives_values || sees_failed_samples);
  interface.may_reject_early = interface.tests_late != 0 && !effects.writes_depth && !sees_failed_samples;
  interface.runs_per_sample = state.samples > 1 && (state.sample_shading != 0 || shader.info.runs_per_sample);
  interface.sees_subgroup = shader.info.uses_subgroup_operations;
}

void fuse_fragment_stage(ir::Shader& shader, const FragmentState& state, const ir::AluOptions& target,
                         StageInterface& interface) {
  FragmentStage(shader, state, target).build(interface);
}

}  // namespace scoria::fixed_function
