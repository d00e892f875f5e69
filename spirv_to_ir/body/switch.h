// The cases of an OpSwitch, as a flat run of ifs in one scope.
//
// A case that breaks exits the scope. One that falls through exits its own `if`, and the next `if` is then taken
// because its condition includes this one's. Which case falls into which shows only as they are translated, so their
// order and their conditions are settled afterwards.
#pragma once

#include "spirv_to_ir/body/blocks.h"

namespace scoria::spirv {

class Switch;

struct Case {
  Switch* owner;
  Block* block;
  Case* shadowed;  // What `block` starts in an enclosing switch.
  std::pmr::vector<uint64_t> literals;
  ir::Construct* branch = nullptr;
  Case* falls_into = nullptr;
  bool is_fallen_into = false;
};

class Switch {
 public:
  // Marks the first block of each case, until it is destroyed.
  Switch(Context& context, const Instruction& instruction);
  ~Switch();
  Switch(const Switch&) = delete;
  Switch& operator=(const Switch&) = delete;

  // One for each distinct target. The default is first.
  std::span<Case* const> cases() const { return cases_; }
  void begin_case(Case& entry);
  void end_case();
  // Ends the current IR block with a jump from the current case to `next`.
  void fall_into(Case& next);
  // Call it with the cursor still in the scope, after the last case.
  void arrange();

 private:
  Case& case_at(Id label);
  ir::Value matches(const Case& entry);
  ir::Value matches_none_after(const Case& entry);
  size_t arrange_chain(Case& first);

  Context& context_;
  uint32_t offset_;
  ir::LocationId location_;
  ir::Value selector_ = nullptr;
  std::pmr::vector<Case*> cases_;
  Case* current_ = nullptr;
};

}  // namespace scoria::spirv
