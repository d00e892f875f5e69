// The quads that the fragment function takes in one step: their places, coverage and primitives.
#pragma once

#include <span>
#include <vector>

#include "fixed_function/generator.h"

namespace scoria::fixed_function {

// One Row of each lane's Primitive. A word costs nothing until it is asked for.
class PrimitiveRow {
 public:
  // There is a primitive for each quad, or one for them all.
  PrimitiveRow(Generator& g, std::span<const Int> primitives, size_t offset);

  Float operator[](size_t word) const;

 private:
  Generator& g_;
  Int first_;
  size_t offset_;
  ir::Value words_ = nullptr;  // Null if there is one primitive.
};

// Which samples of each lane's pixel are covered.
class Coverage {
 public:
  Coverage(Int bits, uint32_t samples) : bits_(bits), samples_(samples) {}

  Int bits() const { return bits_; }
  Bool any() const { return bits_ != 0; }
  Bool has(Int sample) const { return samples_ == 1 ? any() : (bits_ & literal_like(bits_, 1) << sample) != 0; }
  Coverage operator&(Int mask) const { return {bits_ & mask, samples_}; }
  // `alive` implies any().
  Coverage only(Bool alive) const {
    return {select(alive, samples_ == 1 ? literal_like(bits_, 1) : bits_, literal_like(bits_, 0)), samples_};
  }

 private:
  Int bits_;
  uint32_t samples_;
};

class QuadStep {
 public:
  // `first_quad` is the address of a Quad.
  QuadStep(Generator& g, Int first_quad);

  Int first_quad() const { return quads_[0]; }
  // `sample`, unless its value is null, is the only one that counts.
  Coverage coverage(uint32_t samples, Int sample) const;
  // The part of each lane's pixel that a smooth line covers. It is 1 in any other primitive.
  Float line_coverage() const;
  // Of the top left corner of each lane's quad.
  std::array<Float, 2> corner() const;
  // The addresses of the two rows of each quad, in a picture that starts at `origin`.
  std::vector<Int> row_addresses(Int origin, Int row_pitch, uint32_t texel_bytes) const;

  std::span<const Int> primitives() const { return primitives_; }
  PrimitiveRow row(size_t offset) const { return {g_, primitives_, offset}; }

  // `compute(primitives)` gives an array of terms from PrimitiveRows. It is built twice: most steps of all but small
  // triangles have one primitive, whose words are broadcasts that every slice shares.
  template <typename Compute>
  auto from_primitives(Compute compute) const {
    const std::span<const Int> each = primitives_;
    return g_.branch(
        is_mixed_, [&] { return compute(each); }, [&] { return compute(each.first(1)); });
  }

 private:
  Int quad_word(unsigned index) const;

  Generator& g_;
  std::vector<Int> quads_;
  std::vector<Int> primitives_;
  Bool is_mixed_;  // Whether it has more than one primitive.
};

}  // namespace scoria::fixed_function
