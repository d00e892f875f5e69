#include "spirv_to_ir/body/switch.h"

#include "spirv_to_ir/values.h"

namespace scoria::spirv {
namespace {

bool leads_to(const Case& first, const Case& wanted) {
  const Case* entry = &first;
  while (entry && entry != &wanted) entry = entry->falls_into;
  return entry != nullptr;
}

}  // namespace

Switch::Switch(Context& context, const Instruction& instruction)
    : context_(context), offset_(instruction.offset), location_(context.b.location), cases_(&context.arena) {
  if (type_of(context, instruction[0]).kind != Kind::integer) invalid("the selector is not an integer");
  selector_ = value_of(context, instruction[0])[0];
  case_at(instruction[1]);
  const size_t literal_words = selector_->bits == 64 ? 2 : 1;
  for (size_t i = 2; i < instruction.size(); i += literal_words + 1) {
    case_at(instruction[i + literal_words]).literals.push_back(instruction.literal(i, selector_->bits));
  }
}

Switch::~Switch() {
  for (const Case* entry : cases_) entry->block->starts = entry->shadowed;
}

Case& Switch::case_at(Id label) {
  Block& block = *context_.ids.get<Label>(label).block;
  if (!block.starts || block.starts->owner != this) {
    Arena& arena = context_.arena;
    block.starts =
        cases_.emplace_back(arena.make<Case>(Case{this, &block, block.starts, std::pmr::vector<uint64_t>(&arena)}));
  }
  return *block.starts;
}

void Switch::begin_case(Case& entry) {
  current_ = &entry;
  context_.b.location = location_;
  entry.branch = &context_.b.begin_if(context_.b.boolean(true));
}

void Switch::end_case() {
  ir::Builder& b = context_.b;
  b.begin_else(*current_->branch);
  b.exit(*current_->branch);
  b.end(*current_->branch);
}

void Switch::fall_into(Case& next) {
  if (!current_) invalid("a case branches back to its own start");
  if (current_->falls_into != &next) {
    if (current_->falls_into) invalid("a case falls through to two others");
    if (next.is_fallen_into) invalid("two cases fall through to the same one");
    current_->falls_into = &next;
    next.is_fallen_into = true;
  }
  context_.b.exit(*current_->branch);
}

// The chain of cases with the default in it goes last, where nothing else is left for the default to tell apart.
void Switch::arrange() {
  context_.binary.blame(offset_);
  context_.b.location = location_;
  size_t arranged = 0;
  for (const bool with_default : {false, true}) {
    for (Case* entry : cases_) {
      if (!entry->is_fallen_into && leads_to(*entry, *cases_[0]) == with_default) arranged += arrange_chain(*entry);
    }
  }
  if (arranged != cases_.size()) invalid("its cases fall through in a cycle");
}

size_t Switch::arrange_chain(Case& first) {
  ir::Builder& b = context_.b;
  size_t length = 0;
  ir::Value condition = nullptr;
  for (Case* entry = &first; entry; entry = entry->falls_into, ++length) {
    if (entry == cases_[0]) {
      condition = matches_none_after(*entry);
    } else {
      condition = condition ? b.ior(condition, matches(*entry)) : matches(*entry);
    }
    ir::move(*entry->branch, b.cursor());
    entry->branch->operands[0].set(condition);
  }
  return length;
}

ir::Value Switch::matches(const Case& entry) {
  ir::Builder& b = context_.b;
  ir::Value any = nullptr;
  for (const uint64_t literal : entry.literals) {
    ir::Value equal = b.ieq(selector_, b.constant(selector_->bits, literal));
    any = any ? b.ior(any, equal) : equal;
  }
  return any;
}

ir::Value Switch::matches_none_after(const Case& entry) {
  ir::Builder& b = context_.b;
  ir::Value none = b.boolean(true);
  for (const Case* later = entry.falls_into; later; later = later->falls_into) {
    none = b.iand(none, b.inot(matches(*later)));
  }
  return none;
}

}  // namespace scoria::spirv
