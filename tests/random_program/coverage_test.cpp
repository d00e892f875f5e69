// What the generator's programs contain, read from their IR and not from the generator's own account.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <ostream>
#include <set>

#include "ir/analysis/liveness.h"
#include "ir/edit.h"
#include "ir/text/parse.h"
#include "ir/text/print.h"
#include "ir/text/spelling.h"
#include "ir/validate.h"
#include "ir/validate/widths.h"
#include "ir/walk.h"
#include "tests/random_program/run.h"

namespace scoria::random_program {
namespace {

using namespace ir;

constexpr unsigned widths[] = {1, 8, 16, 32, 64};

std::string_view name_of(Op op) { return text::op_words()[static_cast<size_t>(op)]; }
std::string_view word_of(const Instr& instr, Imm kind) { return text::immediate_words(kind)[instr.get(kind)]; }

std::string alu_form(Op op, unsigned bits, unsigned source_bits) {
  return fmt::format("{} from {} to {} bits", name_of(op), source_bits, bits);
}

// How a value differs between invocations, as far as its own expression shows.
enum class Spread : uint8_t { constant, uniform, affine, unknown };
constexpr std::string_view spread_names[] = {"constant", "uniform", "affine", "scattered"};

class Census {
 public:
  std::set<std::string> seen;

  void add(const Program& program) {
    shader_ = program.shader.get();
    spreads_.assign(shader_->id_count(), Spread::unknown);
    const ShaderInfo& info = shader_->info;
    seen.insert(fmt::format("subgroups of {}", info.subgroup_size));
    seen.insert(fmt::format("{}x{}x{}", info.workgroup_size[0], info.workgroup_size[1], info.workgroup_size[2]));
    if (program.num_workgroups[0] > 1 && program.num_workgroups[1] > 1) seen.insert("a grid of workgroups");
    for (const Function& function : shader_->functions) {
      for_each_instr(function.impl.body, [&](const Instr& instr) { add(instr); });
      const auto words = [](const Instr& value) { return value.bits == 32 ? 1U : 0U; };
      if (Liveness(*shader_, function.impl).peak_pressure(words) > 32) seen.insert("more live values than registers");
    }
  }

 private:
  Spread spread(const Instr* value) const { return value->is_constant() ? Spread::constant : spreads_[value->id]; }
  std::string_view spread_name(const Instr* value) const { return spread_names[static_cast<size_t>(spread(value))]; }

  Spread find_spread(const Instr& instr) const {
    if (instr.op == Op::variable_ptr) {
      const SystemValue which = shader_->variables[instr.get(Imm::variable)].system_value;
      if (which == SystemValue::global_invocation_id || which == SystemValue::local_invocation_index)
        return Spread::affine;
      return instr.space() == Space::push_constant ? Spread::uniform : Spread::unknown;
    }
    Spread widest = Spread::constant;
    for (const Use& use : instr.operands) widest = std::max(widest, spread(use.def()));
    const bool is_linear = instr.op == Op::iadd || instr.op == Op::ptr_offset || instr.op == Op::extract ||
                           (instr.op == Op::imul && instr.operand(1)->is_constant()) ||
                           (instr.op == Op::load && instr.space() == Space::input);
    return is_linear || (widest <= Spread::uniform && instr.is_mergeable()) ? widest : Spread::unknown;
  }

  void add(const Instr& instr) {
    spreads_[instr.id] = find_spread(instr);
    seen.emplace(name_of(instr.op));
    if (is_alu(instr.op)) seen.insert(alu_form(instr.op, instr.bits, instr.operand(0)->bits));
    if (instr.op == Op::load || instr.op == Op::store) {
      const bool is_load = instr.op == Op::load;
      seen.insert(fmt::format("{} {}", name_of(instr.op), word_of(instr, Imm::space)));
      seen.insert(fmt::format("{} {} {}x{}", name_of(instr.op), word_of(instr, Imm::space),
                              is_load ? instr.bits : instr.operand(1)->bits,
                              is_load ? instr.components : instr.extra_operands().size()));
    }
    if (instr.op == Op::atomic) seen.insert(fmt::format("atomic {}", word_of(instr, Imm::atomic_op)));
    if (instr.op == Op::ptr_element) {
      seen.insert(fmt::format("{} {} index", spread_name(instr.operand(1)), word_of(instr, Imm::space)));
    }
    if (instr.op == Op::ptr_cast) seen.insert(fmt::format("pointer from {}", name_of(instr.operand(0)->op)));
    if (instr.op == Op::buffer_ptr) seen.insert(fmt::format("{} descriptor", spread_name(instr.operand(0))));
    if (instr.op == Op::if_) seen.insert(fmt::format("{} condition", spread_name(instr.operand(0))));
    add_control_flow(instr);
  }

  void add_control_flow(const Instr& instr) {
    const Construct* parent = instr.block->parent;
    for (const Construct* outer = parent; outer; outer = outer->block->parent) {
      seen.insert(fmt::format("{} in {}", name_of(instr.op), name_of(outer->op)));
      if (instr.op != Op::exit || outer->op != Op::loop || instr.operands.empty()) continue;
      if (encloses(instr.as_jump()->target->body(), *outer->block)) seen.insert("exit with values through a loop");
    }
    if (const Construct* construct = instr.as_construct(); construct && construct->exits.size() > 2) {
      if (instr.op == Op::loop) seen.insert("several breaks");
      if (instr.op == Op::scope && parent && parent->op == Op::loop) seen.insert("several continues");
    }
    if (instr.op != Op::repeat) return;
    for (const Use& use : instr.operands) {
      if (use.def()->op != Op::header_phi || use.def()->block != instr.block) continue;
      const uint32_t other = use.def()->get(Imm::index);
      if (other != use.index() && instr.operand(other) == parent->header_phis[use.index()])
        seen.insert("phis that swap");
    }
  }

  const Shader* shader_ = nullptr;
  std::vector<Spread> spreads_;
};

void require_every_alu_form(std::vector<std::string>& required) {
  Shader scratch;
  for (size_t index = 0; index < op_count; ++index) {
    const auto op = static_cast<Op>(index);
    if (!is_alu(op) || (info(op).traits & trait::inexact)) continue;
    for (const unsigned bits : widths) {
      const WidthSet sources = operand_widths(*scratch.create(op, bits, 1, {}), 0);
      for (const unsigned source_bits : widths) {
        if ((result_widths(op) & bits) && (sources & source_bits)) required.push_back(alu_form(op, bits, source_bits));
      }
    }
  }
}

std::vector<std::string> required_coverage() {
  // clang-format off
  std::vector<std::string> required = {
      "subgroups of 8", "subgroups of 16", "subgroups of 32", "subgroups of 64",
      "1x1x1", "7x3x1", "8x8x1", "16x4x2", "64x1x1", "100x1x1", "a grid of workgroups",
      "uniform condition", "scattered condition", "if in if", "if in loop", "loop in loop", "loop in if", "scope in loop",
      "several breaks", "several continues", "exit with values through a loop", "phis that swap",
      "return in if", "return in loop", "call in loop", "barrier in loop", "barrier in if", "reduce in loop",
      "load private", "load shared", "load global", "load push_constant", "load input",
      "store private", "store shared", "store global", "bytes_left",
      "uniform buffer index", "affine buffer index", "scattered buffer index", "affine shared index",
      "scattered shared index", "uniform private index", "scattered private index", "affine global index",
      "uniform descriptor", "scattered descriptor",
      "pointer from select", "pointer from load", "pointer from phi", "pointer from parameter",
      "elect", "ballot", "vote_any", "vote_all", "read_first", "read_lane", "shuffle", "reduce", "inclusive_scan",
      "exclusive_scan", "more live values than registers",
  };
  // clang-format on
  require_every_alu_form(required);
  for (const std::string_view op : text::immediate_words(Imm::atomic_op))
    required.push_back(fmt::format("atomic {}", op));
  for (const unsigned bits : {8, 16, 32, 64}) {
    for (size_t components = 1; components <= max_components; ++components) {
      for (const char* op : {"load", "store"}) required.push_back(fmt::format("{} buffer {}x{}", op, bits, components));
    }
  }
  return required;
}

TEST_CASE("the programs that every run tests cover each exact opcode and each kind of control flow and access") {
  Census census;
  for (uint64_t seed = 0; seed < usual_seed_count; ++seed) census.add(generate(seed));
  std::string missing;
  for (const std::string& item : required_coverage()) {
    if (!census.seen.contains(item)) missing += item + "; ";
  }
  CHECK_MESSAGE(missing.empty(), missing);
}

TEST_CASE("a seed always gives the same valid program, which round-trips as text") {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    const Program program = generate(seed);
    const Program again = generate(seed);
    validate(*program.shader);
    const Run expected(program, 16);
    const Run reparsed(again, 16);
    const std::string text = print_shader(*again.shader);
    const std::unique_ptr<Shader> parsed = parse_shader(text);
    CHECK(print_shader(*program.shader).compare(text) == 0);
    CHECK(print_shader(*parsed).compare(text) == 0);
    interpret(*program.shader, expected.dispatch());
    CHECK_FALSE(reparsed.difference_from(expected).empty());
    interpret(*parsed, reparsed.dispatch());
    CHECK(reparsed.difference_from(expected).empty());
  }
}

}  // namespace
}  // namespace scoria::random_program
