// An index that differs between lanes makes a load a gather and a store a scatter. For a short array, one select for
// each element is cheaper, and takes the array out of memory.
#include "ir/builder.h"
#include "ir/passes/optimize/passes.h"
#include "ir/passes/optimize/private_accesses.h"

namespace scoria::ir {
namespace {

constexpr uint32_t max_length = 8;
// A loop's counter is most likely the same in all lanes, and then memory costs little.
constexpr uint32_t max_length_for_counter = 4;

bool is_dynamic_element(const Instr& pointer) {
  return pointer.op == Op::ptr_element && !pointer.operand(1)->is_constant();
}

// The one dynamic step on the way from the variable to the access, or null if there is more to it.
const Instr* find_element(const Instr& access) {
  constexpr int max_steps = 16;
  const Instr* element = nullptr;
  const Instr* pointer = access.operand(0);
  for (int i = 0; i < max_steps && pointer->op != Op::variable_ptr; ++i, pointer = pointer->operand(0)) {
    if (pointer->op == Op::ptr_offset) continue;
    if (element || !is_dynamic_element(*pointer)) return nullptr;
    element = pointer;
  }
  return pointer->op == Op::variable_ptr ? element : nullptr;
}

bool allows_expansion(const PrivateAccess& access) {
  if (!access.indexed) return !access.is_opaque();
  const Instr* element = find_element(*access.indexed);
  if (!element) return false;
  return element->get(Imm::length) <= (element->operand(1)->op == Op::header_phi ? max_length_for_counter : max_length);
}

class Expansion {
 public:
  Expansion(Shader& shader, const PrivateAccess& access)
      : b_(shader, Cursor::before(*access.indexed)), access_(access), element_(*find_element(*access.indexed)) {
    b_.location = access.indexed->location;
  }

  void run() {
    Instr& instr = *access_.indexed;
    if (instr.op == Op::store) {
      for (const Use& use : instr.extra_operands()) store(use.index() - 1, use.def());
    } else if (instr.components == 1) {
      rewrite_uses(instr, load(0, instr.bits));
    } else {
      for (const Use& use : instr.uses()) replace(*use.user(), load(use.user()->get(Imm::component), instr.bits));
    }
    remove(instr);
  }

 private:
  uint32_t last() const { return element_.get(Imm::length) - 1; }

  // The index is clamped.
  Value is_chosen(uint32_t i) {
    Value index = element_.operand(1);
    return b_.alu(i == last() ? Op::uge : Op::ieq, index, b_.constant(index->bits, i));
  }

  Value pointer(uint32_t i, unsigned component, unsigned bits) {
    const uint32_t offset = access_.offset() + i * element_.get(Imm::stride) + component * scalar_size(bits);
    return b_.ptr_offset(Space::private_, b_.variable_ptr(access_.variable()), offset);
  }

  Value load(unsigned component, unsigned bits) {
    Value chosen = b_.load(Space::private_, pointer(last(), component, bits), bits);
    for (uint32_t i = 0; i < last(); ++i) {
      Value candidate = b_.load(Space::private_, pointer(i, component, bits), bits);
      chosen = b_.select(is_chosen(i), candidate, chosen);
    }
    return chosen;
  }

  void store(unsigned component, Value value) {
    for (uint32_t i = 0; i <= last(); ++i) {
      Value place = pointer(i, component, value->bits);
      Value old = b_.load(Space::private_, place, value->bits);
      b_.store(Space::private_, place, b_.select(is_chosen(i), value, old));
    }
  }

  Builder b_;
  const PrivateAccess& access_;
  const Instr& element_;
};

}  // namespace

bool expand_indices(Shader& shader, Impl& impl) {
  return change_each_private_variable(shader, impl, [&](std::span<const PrivateAccess> accesses) {
    if (!std::ranges::all_of(accesses, allows_expansion)) return false;
    bool changed = false;
    for (const PrivateAccess& access : accesses) {
      if (!access.indexed) continue;
      Expansion(shader, access).run();
      changed = true;
    }
    return changed;
  });
}

}  // namespace scoria::ir
