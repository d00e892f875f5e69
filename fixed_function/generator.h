// What a generator builds with: constants, reads of the engine's structures, and control flow as lambdas.
#pragma once

#include <span>

#include "fixed_function/terms.h"

namespace scoria::fixed_function {

// Memory whose accesses are checked: outside it, loads give 0 and stores are dropped.
struct Range {
  Int address;  // 64 bits.
  Int size;
};

// Its arithmetic is exact: nothing is fused or reordered, so every lane and every routine rounds alike.
class Generator {
 public:
  // What `target` lacks is expanded as it is built.
  Generator(ir::Builder& builder, const ir::AluOptions& target) : expander_(builder, target), target_(target) {
    builder.exact = true;
  }

  ir::Builder& builder() const { return expander_.builder(); }
  const ir::AluOptions& target() const { return target_; }
  uint32_t lanes() const { return builder().shader().info.subgroup_size; }

  template <typename T>
  T term(ir::Value value) {
    return {{&expander_, value}};
  }
  Int integer(uint64_t number, unsigned bits = 32) { return term<Int>(builder().constant(bits, number)); }
  Float real(double number) { return term<Float>(builder().float_constant(32, number)); }
  Bool boolean(bool truth) { return term<Bool>(builder().boolean(truth)); }
  Int lane() { return term<Int>(builder().system_value(ir::SystemValue::lane_index)); }
  Int call_data() { return term<Int>(builder().emit(ir::Op::call_data, 64, {})); }

  // Unchecked accesses at a 64-bit address. `read` is for memory that does not change while the code runs.
  Int read(Int address, ir::alu::IntOperand offset, unsigned bits = 32);
  Int read_pointer(Int address, ir::alu::IntOperand offset) { return read(address, offset, 64); }
  Float read_float(Int address, ir::alu::IntOperand offset) { return read(address, offset).as<Float>(); }
  void write(Int address, ir::alu::IntOperand offset, const ir::alu::Term& value);

  // One to four components of `bits` each, side by side.
  std::array<Int, 4> load(const Range& range, Int offset, unsigned bits, unsigned components,
                          ir::Access access = ir::Access::plain);
  void store(const Range& range, Int offset, std::span<const Int> components);
  // Of an instruction with several.
  std::array<Int, 4> components(ir::Value wide);

  // Whether it holds in any active lane. The result is uniform.
  Bool any(Bool condition);

  template <typename Body>
  void when(Bool condition, Body body) {
    ir::Builder& b = builder();
    ir::Construct& branch = b.begin_if(condition.value);
    body();
    b.exit(branch);
    b.begin_else(branch);
    b.exit(branch);
    b.end(branch);
  }

  // condition ? if_true() : if_false(), by a branch. Each returns the same std::array of terms.
  template <typename IfTrue, typename IfFalse>
  auto branch(Bool condition, IfTrue if_true, IfFalse if_false) {
    ir::Builder& b = builder();
    ir::Construct& branch = b.begin_if(condition.value);
    auto results = if_true();
    b.exit(branch, values_of(results));
    b.begin_else(branch);
    b.exit(branch, values_of(if_false()));
    b.end(branch);
    for (size_t i = 0; i < results.size(); ++i) results[i].value = branch.phis[i];
    return results;
  }

  // do body(counter) while ((counter += step) < end), from `first`.
  template <typename Body>
  void repeat(Int first, Int end, uint64_t step, Body body) {
    ir::Builder& b = builder();
    ir::Construct& loop = b.begin_loop(std::span(&first.value, 1));
    const Int counter = term<Int>(loop.header_phis[0]);
    body(counter);
    const Int next = counter + step;
    b.exit_if((next >= end).value, loop);
    b.repeat(loop, std::span(&next.value, 1));
    b.end(loop);
  }

  template <typename T, size_t Count>
  static std::array<ir::Value, Count> values_of(const std::array<T, Count>& terms) {
    std::array<ir::Value, Count> values = {};
    for (size_t i = 0; i < Count; ++i) values[i] = terms[i].value;
    return values;
  }

 private:
  ir::alu::Expander expander_;
  const ir::AluOptions& target_;
};

}  // namespace scoria::fixed_function
