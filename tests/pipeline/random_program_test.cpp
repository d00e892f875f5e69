// Random programs give the interpreter's bits after the passes, and from every back end. docs/ir.md says how to
// choose the seeds and shrink a failure.
#include "tests/random_program/random_program.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cstdio>
#include <ostream>

#include "ir/passes/lower/passes.h"
#include "ir/text/print.h"
#include "ir/validate.h"
#include "ir/walk.h"
#include "pipeline/diagnostics.h"
#include "pipeline/lower.h"
#include "pipeline/registry.h"
#include "support/error.h"
#include "support/float_state.h"
#include "tests/random_program/execute.h"
#include "tests/random_program/run.h"
#include "tests/random_program/settings.h"

namespace scoria::pipeline {
namespace {

using random_program::Program;
using random_program::Run;
using random_program::Settings;

// One program, and the bytes that the interpreter gives before any pass.
struct Trial {
  Trial(uint64_t program_seed, const random_program::Options& program_options, uint32_t bytes_per_descriptor)
      : seed(program_seed), options(program_options), descriptor_size(bytes_per_descriptor) {
    interpret(*program.shader, expected.dispatch());
  }

  // A fresh copy of the shader, after the pipeline's passes.
  std::unique_ptr<ir::Shader> lower(const ir::LoweringOptions& target, ir::PassRunner& runner) const {
    std::unique_ptr<ir::Shader> shader = generate(seed, options).shader;
    const Key key = {.bindings = expected.dispatch().layouts, .options = seed % 5 == 4 ? "no_unroll" : ""};
    lower_shader(*shader, key, target, runner);
    validate(*shader);
    return shader;
  }

  std::string difference_when_interpreted(const ir::Shader& shader) const {
    const Run run(program, descriptor_size);
    interpret(shader, run.dispatch());
    return run.difference_from(expected);
  }

  uint64_t seed;
  random_program::Options options;
  uint32_t descriptor_size;
  Program program = generate(seed, options);
  Run expected{program, descriptor_size};
};

// Throws at the first pass after which the IR is invalid or gives other bytes.
class PassChecker final : public ir::PassRunner {
 public:
  explicit PassChecker(const Trial& trial) : trial_(trial) {}

  void after(std::string_view name, const ir::Shader& shader, bool changed) override {
    if (!changed) return;
    try {
      validate(shader);
      const std::string difference = trial_.difference_when_interpreted(shader);
      if (!difference.empty()) throw Error(ErrorKind::internal, difference);
    } catch (const Error& error) {
      fail(ErrorKind::internal, "after {}: {}", name, error.what());
    }
  }

 private:
  const Trial& trial_;
};

// `run(trial, runner)` returns what went wrong, if anything. Checking each pass is slow, so it is done only for some
// seeds, and to find which pass is at fault.
template <typename RunTrial>
void check_seeds(const ir::LoweringOptions& target, uint32_t descriptor_size, const random_program::Options& options,
                 RunTrial run) {
  const DefaultFloatState float_state;
  const Settings settings(options);
  for (uint64_t seed = settings.first; seed <= settings.last; ++seed) {
    if (!settings.is_usual) fmt::print(stderr, "seed {}\r", seed);  // In case it crashes.
    const Trial trial(seed, settings.options, descriptor_size);
    const bool alone = settings.first == settings.last;
    if (alone) fmt::print(stderr, "\n{}\n", print_shader(*trial.program.shader));
    ir::PassRunner nobody;
    Diagnostics diagnostics(nobody);
    std::string fault;
    try {
      fault = run(trial, alone || seed % 50 == 0 ? diagnostics : nobody);
      PassChecker checker(trial);
      if (!fault.empty()) trial.lower(target, checker);
    } catch (const Error& error) {
      fault = error.what();
    }
    CHECK_MESSAGE(fault.empty(), fmt::format("{}\nTo see its IR: RANDOM_SEEDS={} RANDOM_SIZE={} RANDOM_WITHOUT={}",
                                             fault, seed, settings.options.size, settings.without));
  }
}

// It lacks all that it may, so that every expansion runs.
ir::LoweringOptions barest_target() {
  using enum ir::Op;
  const ir::OpSet missing =
      ir::op_set({ineg, iabs, ishr, imin, imax,        umin,      umax,     umul_high, imul_high, udiv,
                  idiv, umod, irem, imod, bit_reverse, bit_count, find_lsb, ufind_msb, u2f,       f2u});
  return {.system_values = {.has_local_invocation_id = false, .workgroup_id_has_base = false},
          .alu = {missing, missing | ir::op_set({i2f, f2i})}};
}

TEST_CASE("random programs give the same bits after the passes") {
  const ir::LoweringOptions target = barest_target();
  check_seeds(target, 16, {}, [&](const Trial& trial, ir::PassRunner& runner) {
    return trial.difference_when_interpreted(*trial.lower(target, runner));
  });
}

// The form that lower_int64 promises.
bool has_only_words(const ir::Instr& instr) {
  using enum ir::Op;
  const bool is_access = instr.op == load_at || instr.op == store_at || instr.op == atomic_at;
  const bool unpacks = instr.op == unpack_low || instr.op == unpack_high;
  for (const ir::Use& use : instr.operands) {
    const ir::Op maker = use.def()->op;
    const bool takes_pack =
        instr.op == atomic_at || (is_access && use.index() == 0 && instr.operand(1)->is_constant(0));
    const bool is_allowed = unpacks ? maker == atomic_at || maker == ballot : takes_pack && maker == pack_64;
    if (use.def()->bits == 64 && !is_allowed) return false;
  }
  return instr.bits < 64 || instr.op == pack_64 || instr.op == atomic_at || instr.op == ballot;
}

TEST_CASE("random programs give the same bits in 32-bit halves") {
  check_seeds({}, 16, {.has_float64 = false}, [](const Trial& trial, ir::PassRunner& runner) {
    const std::unique_ptr<ir::Shader> shader = trial.lower({}, runner);
    lower_int64(*shader, get_entrypoint(*shader), {});
    validate(*shader);
    for_each_instr(get_entrypoint(*shader).body, [](const ir::Instr& instr) {
      if (!has_only_words(instr)) fail(ErrorKind::internal, "a {} still has 64 bits", info(instr.op).name);
    });
    return trial.difference_when_interpreted(*shader);
  });
}

TEST_CASE("random programs give the same bits from each back end, with spills too") {
  REQUIRE_FALSE(backends().empty());
  for (const codegen::Backend* backend : backends()) {
    const codegen::TargetInfo& target = backend->info();
    CAPTURE(target.name);
    bool spilled = false;
    check_seeds(target.lowering, target.buffer_descriptor_size, random_program::options_for(target),
                [&](const Trial& trial, ir::PassRunner& runner) {
                  Diagnostics dumps(runner);
                  const std::unique_ptr<ir::Shader> shader = trial.lower(target.lowering, runner);
                  const codegen::Binary binary = backend->compile(*shader, runner);
                  dumps.report(*shader, *backend, binary);
                  spilled |= random_program::statistic(binary, "spills") > 0;
                  const Run run(trial.program, trial.descriptor_size);
                  random_program::execute(*backend, binary, run.dispatch());
                  return run.difference_from(trial.expected);
                });
    // A GPU has too many registers for these programs, so its own tests force spills.
    if (Settings().is_usual && !backend->emulation()) CHECK(spilled);
  }
}

}  // namespace
}  // namespace scoria::pipeline
