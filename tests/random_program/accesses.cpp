#include "tests/random_program/accesses.h"

namespace scoria::random_program {

using ir::Access;
using ir::AtomicOp;
using ir::immediates;

void Accesses::initialise() {
  values_.store(Space::private_, values_.variable_pointer(plan_.checksum), values_.u32(0));
  if (plan_.has(Feature::memory) || plan_.has(Feature::atomics) || plan_.has(Feature::pointers)) {
    values_.store(Space::private_, values_.variable_pointer(plan_.flag), values_.pick({1}));
    for (const Array& array : plan_.private_arrays) {
      for (uint32_t i = 0; i < array.length; ++i) fill(array_element(array, values_.u32(i)));
    }
    fill(own_element(plan_.own));
  }
  if (!plan_.has(Feature::barriers)) return;
  fill(own_element(plan_.board));
  Value index = values_.alu(Op::umod, values_.built_in(ir::SystemValue::local_invocation_index), plan_.tallies.length);
  values_.store(Space::shared, array_element(plan_.tallies, index).pointer, values_.u32(0));
  values_.emit(Op::barrier, 0, {});
}

void Accesses::fill(const Place& place) {
  std::vector<Value> operands = {place.pointer};
  for (uint32_t i = 0; i < place.size; i += 4) operands.push_back(values_.pick({}));
  values_.emit(Op::store, 0, operands, immediates(place.space));
}

void Accesses::write_access() {
  if (random_.percent(6)) {
    Value flag = values_.variable_pointer(plan_.flag);
    values_.offer({values_.load(Space::private_, flag, 1), {1}});
    values_.store(Space::private_, flag, values_.condition(false));
    return;
  }
  const Place place = choose_place();
  if (place.space == Space::buffer && random_.percent(8))
    values_.offer({values_.emit(Op::bytes_left, 32, {place.pointer})});
  if (random_.percent(2)) values_.emit(Op::memory_barrier, 0, {});
  for (unsigned count = random_.between(1, 3); count > 0; --count) access(place);
}

void Accesses::access(const Place& place) {
  unsigned bits = place.size > 16 && plan_.has(Feature::wide) && random_.percent(30) ? 64 : values_.random_bits();
  while (place.size % (bits / 8) != 0) bits /= 2;
  const uint32_t capacity = place.size / (bits / 8);
  const uint32_t most = std::min<uint32_t>(capacity, ir::max_components);
  const uint32_t components = random_.percent(30) ? most : random_.between(1, most);
  Value pointer = values_.offset(place.space, place.pointer, random_.between(0, capacity - components) * bits / 8);
  Access how = place.writable && random_.percent(4) ? Access::volatile_ : Access::plain;
  if (place.constant && random_.percent(60)) how = Access::read_only;

  if (place.writable && random_.percent(55)) {
    std::vector<Value> operands = {pointer};
    for (uint32_t i = 0; i < components; ++i) operands.push_back(values_.pick({bits}));
    values_.emit(Op::store, 0, operands, immediates(place.space, how));
    return;
  }
  Value loaded = values_.emit(Op::load, bits, {pointer}, immediates(place.space, how), components);
  for (uint32_t i = 0; i < components; ++i) {
    if (components > 1 && random_.percent(25)) continue;
    values_.offer(
        {components == 1 ? loaded : values_.emit(Op::extract, bits, {loaded}, {i}), {bits, false, place.uniform}});
  }
}

Value Accesses::claim_slot(Value workgroup) {
  Value slots = values_.element(Space::buffer, values_.buffer_pointer(slot_buffer), workgroup, 8 * slot_count);
  return values_.offset(Space::buffer, slots, 8 * plan_.slots_used++);
}

// Whichever invocation stores last, it stores the same.
void Accesses::write_uniform_store(bool converged) {
  if (plan_.slots_used == slot_count) return;
  const unsigned bits = values_.random_bits();
  Value value = converged ? values_.pick({bits, false, true}) : values_.builder.constant(bits, random_.next());
  values_.store(Space::buffer, claim_slot(values_.workgroup_number()), value);
}

void Accesses::write_exchange() {
  values_.emit(Op::barrier, 0, {});
  if (random_.percent(30)) {
    values_.offer(
        {values_.load(Space::shared, array_element(plan_.tallies, index_below(plan_.tallies.length)).pointer, 32)});
  }
  const Place own = own_element(plan_.board);
  fill(own);
  access(own);
  values_.emit(Op::barrier, 0, {});
  Place theirs = array_element(plan_.board, index_below(plan_.board.length));
  theirs.writable = false;
  access(pool_.emplace_back(theirs));
}

Value Accesses::atomic(Space space, Value pointer, AtomicOp op, Value value) {
  std::vector<Value> operands = {pointer, value};
  if (op == AtomicOp::compare_exchange) {
    // What is there, so that it succeeds, in some invocations.
    operands.push_back(values_.alu(
        Op::select, {values_.pick({1}), values_.load(space, pointer, value->bits), values_.pick({value->bits})}));
  }
  return values_.emit(Op::atomic, value->bits, operands, immediates(space, op));
}

void Accesses::write_atomic() {
  if (random_.percent(40)) return write_owned_atomic();
  if (random_.percent(20)) return write_ticket();
  const bool uniform = random_.percent(40);
  if (plan_.has(Feature::barriers) && random_.percent(40)) {
    Value tally = array_element(plan_.tallies, index_below(plan_.tallies.length, uniform)).pointer;
    atomic(Space::shared, tally, AtomicOp::add, values_.pick({}));
    return;
  }
  const uint32_t op = random_.below(static_cast<uint32_t>(AtomicOp::exchange));
  const bool wide = plan_.has(Feature::wide) && random_.percent(30);
  Value counters = values_.buffer_pointer(counter_buffers, values_.u32(2 * op + wide));
  Value counter = values_.element(Space::buffer, counters, index_below(10, uniform), wide ? 8 : 4);
  atomic(Space::buffer, counter, static_cast<AtomicOp>(op), values_.pick({wide ? 64U : 32U}));
}

// With no rival, the old value is specified.
void Accesses::write_owned_atomic() {
  const Space space = random_writable_space();
  if (space == Space::private_) return write_owned_atomic();
  const Place place = owned_place(space);
  if (place.size % 4 != 0) return;
  const bool has_wide = plan_.has(Feature::wide) && (space != Space::shared || plan_.options.has_shared_int64_atomics);
  const unsigned bits = has_wide && place.size % 8 == 0 && random_.percent(60) ? 64 : 32;
  const auto op = static_cast<AtomicOp>(random_.between(0, static_cast<uint32_t>(AtomicOp::compare_exchange)));
  values_.offer({atomic(space, place.pointer, op, values_.pick({bits})), {bits}});
  pool_.push_back(place);
}

// Who draws which ticket is unspecified, but the sum of their squares is not.
void Accesses::write_ticket() {
  if (plan_.slots_used == slot_count) return;
  Value slot = claim_slot(values_.u32(0));
  Value ticket = atomic(Space::buffer, slot, AtomicOp::add, values_.u32(random_.between(1, 3)));
  atomic(Space::buffer, values_.offset(Space::buffer, slot, 4), AtomicOp::add, values_.alu(Op::imul, {ticket, ticket}));
}

}  // namespace scoria::random_program
