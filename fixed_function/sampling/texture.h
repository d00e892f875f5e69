// What the parts of a texture routine share: the instruction's operands, the view and sampler, and the parts.
#pragma once

#include <array>

#include "fixed_function/formats/conversion.h"
#include "fixed_function/sampling/routine.h"

namespace scoria::fixed_function::sampling {

// That of the first active lane. The result is uniform.
inline Int read_first(Generator& g, Int x) { return g.term<Int>(g.builder().emit(ir::Op::read_first, 32, {x.value})); }

// The caller's rows, from the lane that the routine has got to.
class Rows : public ir::ImageOperands {
 public:
  Rows(Generator& g, const TextureKey& key, Int address);

  Bool is_active() const { return is_negative(load(0)); }
  Int word(Group group, uint32_t index = 0) const { return load(1 + group.first + index); }
  Float real(Group group, uint32_t index = 0) const { return word(group, index).as<Float>(); }
  // It overwrites an operand, so it comes after every read.
  void set_result(uint32_t component, Int value) const { g_.store(range_, offset_of(1 + component), {&value, 1}); }

 private:
  Int offset_of(uint32_t row) const { return g_.lane() * 4 + uint64_t{row} * row_bytes_; }
  Int load(uint32_t row) const { return g_.load(range_, offset_of(row), 32, 1, ir::Access::read_only)[0]; }

  Generator& g_;
  uint32_t row_bytes_;
  Range range_;
};

// Each lane's LevelData.
struct Level {
  Int offset, row_pitch, width, height, layer_pitch, layers, sample_pitch, samples;
};

// Lanes mostly agree on a level, whose data is then loaded once.
struct LevelNumber {
  LevelNumber(Generator& g, Int number) : own(number), first(read_first(g, own)), is_shared(!g.any(own != first)) {}

  Int own;
  Int first;
  Bool is_shared;
};

// Where a texel is.
struct Place {
  Int offset;
  Int number;  // In its block, if the format is compressed.
};

class Texture {
 public:
  Texture(Generator& generator, const TextureKey& routine_key);

  Generator& g;
  const TextureKey& key;
  const Format& format;
  const Int view;  // The addresses of the ViewData and the SamplerData.
  const Int sampler;
  const Range memory;

  bool is(ir::ImageAction action) const { return key.operation.action == action; }
  bool is(ir::ImageDimension dimension) const { return key.operation.dimension == dimension; }
  // Whether the format has the channel, and the shader uses it.
  bool reads_channel(unsigned channel) const { return channels_ >> channel & 1; }
  // What a swizzle gives if it names a constant, or a channel that the format lacks.
  Int absent(Swizzle source) const;

  Float sampler_float(size_t offset) const { return g.read_float(sampler, offset); }
  Int last_level() const;
  Level first_level() const { return read_level(g.integer(0)); }
  // No lane's number may be above the last. With a uniform step of 1 it gives the next level, or the last again.
  Level level(const LevelNumber& number, Int step) const;

  Place locate(const Level& level, Int x, Int y, Int layer) const;
  // The words that it does not fill are zeros.
  TexelWords load(const Range& range, Int offset, uint32_t bytes, ir::Access access) const;
  // For a sampler, whose offsets are inside the view unless the shader takes it for another type.
  TexelWords load_sampled(Int offset, uint32_t bytes) const;
  Texel decode(const TexelWords& words, Int number) const;

 private:
  Level read_level(Int number) const;

  uint32_t channels_ = 0;
};

// state = body(counter, state), for counters from 0 up to a uniform count of at least 1. It keeps one copy of the
// body's code.
template <size_t Size, typename Body>
std::array<Int, Size> fold(Generator& g, Int count, std::array<Int, Size> state, Body body) {
  ir::Builder& b = g.builder();
  const auto carried = [&](Int counter) {
    std::array<ir::Value, Size + 1> values = {counter.value};
    for (size_t i = 0; i < Size; ++i) values[i + 1] = state[i].value;
    return values;
  };
  ir::Construct& loop = b.begin_loop(carried(g.integer(0)));
  const Int counter = g.term<Int>(loop.header_phis[0]);
  for (size_t i = 0; i < Size; ++i) state[i].value = loop.header_phis[i + 1];
  state = body(counter, state);
  const Int next = counter + 1;
  b.exit_if((next >= count).value, loop, Generator::values_of(state));
  b.repeat(loop, carried(next));
  b.end(loop);
  for (size_t i = 0; i < Size; ++i) state[i].value = loop.phis[i];
  return state;
}

// texel_access.cpp: integer coordinates, and no sampler.
Texel load_texel(const Texture& t, const Rows& rows);
void store_texel(const Texture& t, const Rows& rows);
Int update_texel(const Texture& t, const Rows& rows);

// sample.cpp. Only `sample` leaves the swizzle to its caller.
Texel sample(const Texture& t, const Rows& rows);
Texel gather(const Texture& t, const Rows& rows);
Texel query_level(const Texture& t, const Rows& rows);

}  // namespace scoria::fixed_function::sampling
