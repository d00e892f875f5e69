// The rules that tie instructions together: lists, scopes, jumps and uses.
#include "ir/validate.h"

#include <algorithm>
#include <bit>

#include "ir/limits.h"
#include "ir/text/print.h"
#include "ir/validate/operation_rules.h"
#include "ir/validate/widths.h"
#include "support/error.h"

namespace scoria::ir {
namespace {

// Runs before anything else walks the blocks, the printer included, and bounds their recursion.
void check_links(const Block& block, const Construct* parent, unsigned depth) {
  if (depth > limits::nesting_depth) {
    fail(ErrorKind::internal, "invalid IR: constructs nest more than {} deep", limits::nesting_depth);
  }
  const Instr* previous = nullptr;
  for (const Instr* instr = block.first; instr; previous = instr, instr = instr->next) {
    if (instr->prev != previous || instr->block != &block) {
      fail(ErrorKind::internal, "invalid IR: {} is not linked into its block", info(instr->op).name);
    }
    if (const Construct* construct = instr->as_construct()) {
      for (const Block& arm : construct->blocks()) check_links(arm, construct, depth + 1);
    }
  }
  if (block.last != previous || block.parent != parent) {
    fail(ErrorKind::internal, "invalid IR: a block does not know its last instruction or its parent");
  }
}

bool is_possible(const Capture& capture) {
  return capture.slot < static_cast<uint32_t>(Slot::count) && capture.component < max_components &&
         capture.buffer < max_capture_buffers && capture.stream < max_streams && capture.offset % 4 == 0 &&
         capture.offset < std::min(capture.stride, max_capture_bytes);
}

class Validator {
 public:
  explicit Validator(const Shader& shader) : shader_(shader), records_(shader.id_count()) {}

  void check_function(const Function& function) {
    const Impl& impl = function.impl;
    if (!impl.body.first) fail(ErrorKind::internal, "invalid IR: the function '{}' has no body", function.name);
    define_listed(impl.parameters, Op::parameter, impl.body, *impl.body.first);
    check_block(impl.body);
    leave_scope(0);
  }

  // Once every operand has been counted.
  void check_use_lists() const {
    for (const Record& record : records_) {
      if (!record.instr) continue;
      const Instr& def = *record.instr;
      uint32_t listed = 0;
      for (const Use* use = def.first_use; use && listed <= record.uses; use = use->next()) {
        const Instr& user = *use->user();
        const bool is_live = records_[user.id].instr == &user;
        if (!is_live && def.is_constant()) continue;  // A dropped function need not let go of constants.
        require(is_live, def, "it is used by an instruction that is in no block");
        require(use->def() == &def && use->index() < user.operands.size(), def, "its list of uses has a stray entry");
        ++listed;
      }
      require(listed == record.uses, def, "its list of uses does not match the operands that name it");
    }
  }

 private:
  struct Record {
    const Instr* instr = nullptr;
    bool in_scope = false;  // For a construct: whether the walk is inside it.
    uint32_t uses = 0;
    uint32_t exits = 0;
  };

  [[noreturn]] void refuse(const Instr& instr, std::string_view rule) const {
    fail(ErrorKind::internal, "invalid IR at `{}`: {}", print_instr(shader_, instr), rule);
  }

  void require(bool holds, const Instr& instr, const char* rule) const {
    if (!holds) refuse(instr, rule);
  }

  void define(const Instr& instr) {
    require(instr.id < records_.size() && !records_[instr.id].instr, instr, "its id is not its own");
    records_[instr.id] = {.instr = &instr, .in_scope = true};
    scope_.push_back(instr.id);
  }

  void leave_scope(size_t outer_size) {
    for (; scope_.size() > outer_size; scope_.pop_back()) records_[scope_.back()].in_scope = false;
  }

  // Phis and parameters. An error shows `owner`.
  void define_listed(std::span<const Value> values, Op op, const Block& block, const Instr& owner) {
    for (size_t i = 0; i < values.size(); ++i) {
      const Instr& value = *values[i];
      const bool placed = value.op == op && value.get(Imm::index) == i && value.block == &block &&
                          (op == Op::parameter || static_cast<const Phi&>(value).construct == &owner);
      if (!placed) refuse(owner, fmt::format("{} {} does not know its place", info(op).name, i));
      if (!std::has_single_bit(value.bits) || !(value.bits & all_widths) || value.components != 1) {
        refuse(owner, fmt::format("{} {} is not a scalar", info(op).name, i));
      }
      define(value);
    }
  }

  void check_block(const Block& block) {
    const size_t outer_size = scope_.size();
    if (!block.first) refuse(*block.parent, "one of its blocks is empty");
    for (const Instr& instr : block.instrs()) {
      const Op op = instr.op;
      require(op != Op::constant && op != Op::parameter && op != Op::phi && op != Op::header_phi, instr,
              "it may not be in a block's list");
      require(instr.has(trait::terminator) == !instr.next, instr, "a block ends in a terminator, and has no other");
      check_operands(instr);
      if (const Jump* jump = instr.as_jump()) check_jump(*jump);
      if (const std::string rule = broken_operation_rule(shader_, instr); !rule.empty()) refuse(instr, rule);
      define(instr);
      if (const Construct* construct = instr.as_construct()) check_construct(*construct);
    }
    leave_scope(outer_size);
  }

  void check_operands(const Instr& instr) {
    for (const Use& use : instr.operands) {
      const Instr* def = use.def();
      require(def && def->id < records_.size() && use.user() == &instr, instr, "an operand is not set");
      Record& record = records_[def->id];
      if (def->is_constant() && !record.instr) record = {.instr = def, .in_scope = true};
      if (record.instr != def || !record.in_scope)
        refuse(instr, fmt::format("operand {} is not in scope", use.index()));
      ++record.uses;
    }
  }

  void check_jump(const Jump& jump) {
    const Construct* target = jump.target;
    require(target && records_[target->id].in_scope, jump, "it is not inside its target");
    if (jump.op == Op::repeat) {
      require(target->op == Op::loop && jump.block == &target->body(), jump, "a repeat ends only its own loop's body");
      return;
    }
    require(jump.exit_index < target->exits.size() && target->exits[jump.exit_index] == &jump, jump,
            "it is not in its target's list of exits");
    ++records_[target->id].exits;
  }

  void check_construct(const Construct& construct) {
    require(construct.op == Op::loop || construct.header_phis.empty(), construct, "only a loop has header phis");
    const size_t outer_size = scope_.size();
    define_listed(construct.header_phis, Op::header_phi, construct.body(), construct);
    for (const Block& block : construct.blocks()) check_block(block);
    leave_scope(outer_size);
    Record& record = records_[construct.id];
    record.in_scope = false;
    require(record.exits == construct.exits.size(), construct, "its list of exits has one that is not inside it");
    define_listed(construct.phis, Op::phi, *construct.block, construct);
  }

  const Shader& shader_;
  std::vector<Record> records_;  // By id.
  std::vector<uint32_t> scope_;  // The ids that are in scope, innermost last.
};

}  // namespace

void validate(const Shader& shader) {
  if (shader.entry_point >= shader.functions.size() || shader.functions[shader.entry_point].removed ||
      !shader.functions[shader.entry_point].impl.parameters.empty()) {
    fail(ErrorKind::internal, "invalid IR: the entry point is not a function without parameters");
  }
  if (!std::ranges::all_of(shader.captures, is_possible)) {
    fail(ErrorKind::internal, "invalid IR: a capture is outside the slots, the streams or its buffer");
  }
  for (const Function& function : shader.functions) {
    if (!function.removed) check_links(function.impl.body, nullptr, 0);
  }
  Validator validator(shader);
  for (const Function& function : shader.functions) {
    if (!function.removed) validator.check_function(function);
  }
  validator.check_use_lists();
}

}  // namespace scoria::ir
