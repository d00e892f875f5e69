// Random memory accesses that cannot race: an invocation writes only what it owns, or writes in a way that gives the
// same bytes in any order.
#pragma once

#include "tests/random_program/values.h"

namespace scoria::random_program {

// Bytes that may be accessed in any way. They are aligned to the largest power of two that divides their size.
struct Place {
  Space space = Space::private_;
  Value pointer = nullptr;
  uint32_t size = 4;
  bool writable = true;
  bool constant = false;  // Nothing ever writes it.
  bool uniform = false;   // As in Kind, for what it holds.
};

class Accesses {
 public:
  explicit Accesses(Values& function_values) : values_(function_values), plan_(values_.plan), random_(values_.random) {}

  // Gives private and shared memory their first contents. The whole workgroup must run it.
  void initialise();

  void write_access();
  void write_atomic();
  // A store that all invocations make to one address. `converged` says that the whole workgroup runs it.
  void write_uniform_store(bool converged);
  // Passes values between invocations. The whole workgroup must run it.
  void write_exchange();

  Space random_writable_space();
  // To at least one word that the invocation owns.
  Value word_pointer(Space space);
  // A pointer that came from word_pointer, by way of a phi or a parameter.
  void offer_word_pointer(Space space, Value pointer);
  size_t scope_mark() const { return pool_.size(); }
  void close_scope(size_t mark) { pool_.resize(mark); }

 private:
  Place choose_place();
  Place owned_place(Space space);
  Place owned_buffer_place(const OwnedBuffer& buffer, Space space);
  Place input_place();
  Place array_element(const Array& array, Value index);
  Place own_element(const Array& array);
  Place disguised(Place place);
  Value device_address(uint32_t which);
  Value index_below(uint32_t length, bool uniform = false);
  Value descriptor(Binding binding, bool uniform = false);
  Value claim_slot(Value workgroup);

  void access(const Place& place);
  void fill(const Place& place);
  Value atomic(Space space, Value pointer, ir::AtomicOp op, Value value);
  void write_owned_atomic();
  void write_ticket();

  Values& values_;
  Plan& plan_;
  Random& random_;
  std::vector<Place> pool_;
};

}  // namespace scoria::random_program
