// The allocator, on a made-up target with few registers; and the checker that judges it.
#include "codegen/register_allocator.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "support/error.h"

namespace scoria::codegen {
namespace {

constexpr RegisterFile small_file = {0b0001'1111, 0b0011'1111 << 16};

// Random instructions in nested loops and branches, over variables that are all written first.
class RandomFunction {
 public:
  RandomFunction(unsigned seed, size_t variable_count) : random_(seed) {
    start(function.new_block());
    for (size_t i = 0; i < variable_count; ++i) {
      variables_.push_back(function.new_reg(i % 2 ? RegClass::vector : RegClass::scalar));
      append({.op = first_target_op, .def = variables_.back()});
    }
    add_statements(4);
    for (const Reg variable : variables_) append({.op = first_target_op, .uses = {variable}});
    arrange_blocks(function, order_);
  }

  MachineFunction function;

 private:
  Reg any() { return variables_[random_() % variables_.size()]; }
  void start(BlockId block) { order_.push_back(block); }
  void append(const Inst& inst) { function.blocks[order_.back()].insts.push_back(inst); }
  void end(BlockId first, BlockId second, BlockId next) {
    if (second != no_block) append({.op = first_target_op, .uses = {any()}});
    function.blocks[order_.back()].targets = {first, second};
    start(next);
  }

  void add_statements(unsigned depth) {
    for (unsigned count = 1 + random_() % 6; count > 0; --count) {
      const unsigned kind = random_() % (depth > 0 ? 24 : 16);
      if (kind < 15) {
        const uint8_t traits = kind % 3 == 0   ? inst_trait::none
                               : kind % 3 == 1 ? inst_trait::memory
                                               : inst_trait::memory | inst_trait::commutative;
        append({.op = first_target_op,
                .traits = traits,
                .def = any(),
                .uses = {any(), any(), kind < 4 ? any() : Reg::none}});
      } else if (kind == 15) {
        append({.op = first_target_op, .traits = inst_trait::clobbers});
      } else {
        const BlockId inside = function.new_block();
        const BlockId after = function.new_block();
        const bool is_loop = kind % 2 == 0;
        end(inside, is_loop ? no_block : after, inside);
        add_statements(depth - 1);
        end(is_loop ? inside : after, is_loop ? after : no_block, after);
      }
    }
  }

  std::mt19937 random_;
  std::vector<Reg> variables_;
  std::vector<BlockId> order_;
};

TEST_CASE("allocations of random functions pass the checker, at low and high pressure") {
  uint32_t spills = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    RandomFunction random(seed, 4 + seed % 30);
    const Allocation allocation = allocate_registers(random.function, small_file);
    CHECK_NOTHROW(check_allocation(random.function, small_file, allocation));
    spills += allocation.spills;
  }
  CHECK(spills > 1000);
}

TEST_CASE("the checker sees a lost reload, a wrong register and a shared slot") {
  RandomFunction random(1, 30);
  MachineFunction& function = random.function;
  Allocation allocation = allocate_registers(function, small_file);
  SUBCASE("reloads dropped") {
    for (MachineBlock& block : function.blocks)
      std::erase_if(block.insts, [](const Inst& inst) { return inst.op == op_reload; });
  }
  SUBCASE("a def moved to another register") { function.blocks[0].insts[0].def_place ^= 1; }
  SUBCASE("every value in one slot") {
    std::ranges::replace_if(
        allocation.slots, [](uint32_t slot) { return slot != no_slot; }, 0);
  }
  CHECK_THROWS_AS(check_allocation(function, small_file, allocation), Error);
}

TEST_CASE("values that a loop does not use are spilled before it, not inside") {
  MachineFunction function;
  const std::array blocks = {function.new_block(), function.new_block(), function.new_block()};
  const auto define_and_use = [&](BlockId defined, BlockId used, int count) {
    std::vector<Reg> regs;
    for (int i = 0; i < count; ++i) {
      regs.push_back(function.new_reg(RegClass::scalar));
      function.blocks[defined].insts.push_back({.op = first_target_op, .def = regs.back()});
    }
    for (const Reg reg : regs) function.blocks[used].insts.push_back({.op = first_target_op, .uses = {reg}});
  };
  define_and_use(blocks[0], blocks[2], 5);
  define_and_use(blocks[1], blocks[1], 4);
  function.blocks[0].targets[0] = blocks[1];
  function.blocks[1].targets = {blocks[1], blocks[2]};
  arrange_blocks(function, blocks);

  CHECK(allocate_registers(function, small_file).spills >= 4);
  CHECK(function.blocks[1].insts.size() == 8);
  CHECK(function.blocks[1].targets[0] == 1);
}

TEST_CASE("registers that swap on an edge go round by a slot") {
  const auto [a, b] = std::array{Reg{1}, Reg{2}};
  RegisterState from;
  RegisterState to;
  from.assign(0, a, true);
  from.assign(1, b, true);
  to.assign(0, b, true);
  to.assign(1, a, true);
  std::vector<Inst> insts;
  reconcile(from, to, insts);
  REQUIRE(insts.size() == 3);
  CHECK((insts[0].op == op_spill && insts[0].def == a));
  CHECK((insts[1].op == op_move && insts[1].def == b && insts[1].def_place == 0));
  CHECK((insts[2].op == op_reload && insts[2].def == a && insts[2].def_place == 1));
}

}  // namespace
}  // namespace scoria::codegen
