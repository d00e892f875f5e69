// Where the accesses go: pointers with uniform, affine and scattered addresses in every space.
#include <bit>
#include <numeric>

#include "tests/random_program/accesses.h"

namespace scoria::random_program {

Space Accesses::random_writable_space() {
  if (plan_.has(Feature::pointers) && random_.percent(20)) return Space::global;
  return random_.one_of({Space::buffer, Space::buffer, Space::private_, Space::private_, Space::shared});
}

Place Accesses::choose_place() {
  if (!pool_.empty() && random_.percent(35)) return random_.element_of(pool_);
  Place place;
  if (random_.percent(30)) {
    place = input_place();
  } else if (plan_.has(Feature::barriers) && random_.percent(15)) {
    place = array_element(plan_.board, index_below(plan_.board.length));
    place.writable = false;
  } else {
    place = owned_place(random_writable_space());
    if (plan_.has(Feature::pointers) && random_.percent(25)) place = disguised(place);
  }
  return pool_.emplace_back(place);
}

Place Accesses::owned_place(Space space) {
  if (space == Space::shared) return own_element(plan_.own);
  if (space == Space::global) return owned_buffer_place(plan_.owned_buffers[0], space);
  if (space == Space::buffer) return owned_buffer_place(random_.element_of(plan_.owned_buffers), space);
  const Array& array = random_.element_of(plan_.private_arrays);
  if (random_.percent(50)) return array_element(array, values_.u32(random_.below(array.length)));
  // A private index is clamped, so any will do.
  return array_element(array, random_.percent(80) ? index_below(array.length) : values_.pick({}));
}

Place Accesses::owned_buffer_place(const OwnedBuffer& buffer, Space space) {
  Value index = values_.invocation_number();
  if (buffer.scatter) index = values_.alu(Op::ixor, index, buffer.scatter);
  if (buffer.step != 1) index = values_.alu(Op::imul, index, buffer.step);
  if (buffer.first != 0) index = values_.alu(Op::iadd, index, buffer.first);
  if (random_.percent(50)) {
    Value row = index_below(OwnedBuffer::rows, random_.percent(70));
    index = values_.alu(Op::iadd, {values_.alu(Op::imul, row, buffer.row_pitch), index});
  }
  const uint32_t size = buffer.element_size;
  if (space == Space::buffer && size > 1 && std::has_single_bit(size) && random_.percent(15)) {
    // Half way round the 32-bit offsets is out of bounds, and all the way round is the same element.
    index = values_.alu(Op::iadd, index, (uint64_t{1} << random_.between(31, 32)) / size);
  }
  if (plan_.has(Feature::wide) && random_.percent(10)) index = values_.emit(Op::i2i, 64, {index});
  Value start = space == Space::global ? device_address(1) : descriptor(buffer.where);
  return {space, values_.element(space, start, index, size), size};
}

// An element never straddles offset 0, where what a wide access gives is unspecified.
Place Accesses::input_place() {
  Place place = {.size = random_.one_of<uint32_t>({4, 4, 4, 8, 12, 16, 32}), .writable = false, .constant = true};
  if (plan_.has(Feature::narrow) && random_.percent(20)) place.size = random_.one_of({1, 2});
  place.uniform = random_.percent(25);
  Value start = nullptr;
  Value index = nullptr;
  if (random_.percent(10)) {
    place.space = Space::push_constant;
    start = values_.offset(place.space, values_.variable_pointer(plan_.push_constants), push_constant_data);
    index = index_below(push_constant_data_size / place.size, place.uniform);
  } else if (plan_.has(Feature::pointers) && random_.percent(20)) {
    place.space = Space::global;
    start = device_address(0);
    index = index_below(input_size / place.size, place.uniform);
  } else {
    place.space = Space::buffer;
    start = descriptor(random_.percent(30) ? input_array : input_buffer, place.uniform);
    index = !place.uniform && random_.percent(60) ? values_.affine() : index_below(80, place.uniform);
    if (std::has_single_bit(place.size) && random_.percent(15)) index = values_.pick({.uniform = place.uniform});
    // Neighbouring elements, as in a stencil.
    for (int step = random_.percent(25) ? -1 : 2; step < 2; ++step) {
      place.pointer = values_.element(place.space, start, values_.alu(Op::iadd, index, step), place.size);
      access(place);
    }
  }
  place.pointer = values_.element(place.space, start, index, place.size);
  return place;
}

Place Accesses::array_element(const Array& array, Value index) {
  const Space space = plan_.program.shader->variables[array.variable].space;
  Value start = values_.variable_pointer(array.variable);
  return {space, values_.element(space, start, index, array.element_size, array.length), array.element_size};
}

Place Accesses::own_element(const Array& array) {
  return array_element(array, values_.built_in(ir::SystemValue::local_invocation_index));
}

// The same place or another, through a pointer that was selected or kept in memory.
Place Accesses::disguised(Place place) {
  if (random_.percent(65)) {
    const Place other = owned_place(place.space);
    place.pointer = values_.alu(Op::select, {values_.pick({1}), place.pointer, other.pointer});
    place.size = std::gcd(place.size, other.size);
  } else {
    Value holder = values_.variable_pointer(plan_.pointer_holder);
    values_.store(Space::private_, holder, place.pointer);
    place.pointer = values_.load(Space::private_, holder, 64);
  }
  place.pointer = values_.emit(Op::ptr_cast, 64, {place.pointer}, ir::immediates(place.space));
  return place;
}

Value Accesses::word_pointer(Space space) {
  while (true) {
    if (const Place place = owned_place(space); place.size % 4 == 0) return place.pointer;
  }
}

void Accesses::offer_word_pointer(Space space, Value pointer) {
  if (random_.percent(50)) pointer = values_.emit(Op::ptr_cast, 64, {pointer}, ir::immediates(space));
  access(pool_.emplace_back(Place{space, pointer}));
}

Value Accesses::device_address(uint32_t which) {
  Value holder = values_.offset(Space::push_constant, values_.variable_pointer(plan_.push_constants), 8 * which);
  Value address = values_.load(Space::push_constant, holder, 64, ir::Access::read_only);
  return values_.emit(Op::ptr_cast, 64, {address}, ir::immediates(Space::global));
}

Value Accesses::index_below(uint32_t length, bool uniform) {
  if (random_.percent(20)) return values_.u32(random_.below(length));
  if (!uniform && random_.percent(30)) {
    const Op op = random_.one_of({Op::umin, Op::umod});
    return values_.alu(op, values_.affine(), op == Op::umin ? length - 1 : length);
  }
  return values_.alu(Op::umod, values_.pick({.uniform = uniform || random_.percent(25)}), length);
}

// The index may pass the array's end, where it is clamped.
Value Accesses::descriptor(Binding binding, bool uniform) {
  if (binding.count == 1) return values_.buffer_pointer(binding);
  return values_.buffer_pointer(binding, index_below(binding.count + 1, uniform || random_.percent(40)));
}

}  // namespace scoria::random_program
