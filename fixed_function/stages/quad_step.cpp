#include "fixed_function/stages/quad_step.h"

#include "fixed_function/stages/abi.h"
#include "fixed_function/stages/groups.h"

namespace scoria::fixed_function {

PrimitiveRow::PrimitiveRow(Generator& g, std::span<const Int> primitives, size_t offset)
    : g_(g), first_(primitives[0]), offset_(offset) {
  if (primitives.size() > 1) words_ = Groups{primitives, static_cast<uint32_t>(offset)}.load(g, 32, 4);
}

Float PrimitiveRow::operator[](size_t word) const {
  return words_ ? g_.term<Float>(g_.builder().extract(words_, word)) : g_.read_float(first_, offset_ + 4 * word);
}

QuadStep::QuadStep(Generator& g, Int first_quad) : g_(g) {
  Int differences = g.integer(0, 64);
  for (size_t i = 0; i < g.lanes() / 4; ++i) {
    quads_.push_back(first_quad + i * sizeof(Quad));
    primitives_.push_back(g.read_pointer(first_quad, i * sizeof(Quad) + offsetof(Quad, primitive)));
    differences = differences | (primitives_[i] ^ primitives_[0]);
  }
  is_mixed_ = differences != 0;
}

Int QuadStep::quad_word(unsigned index) const {
  return g_.term<Int>(g_.builder().extract(Groups{quads_}.load(g_, 32, 4), index));
}

Coverage QuadStep::coverage(uint32_t samples, Int sample) const {
  const Int of_quad = quad_word(offsetof(Quad, coverage) / 4);
  const Int place = g_.lane() & 3;
  if (samples == 1) {
    const Int own = g_.integer(1) << place;
    return {select(compare(ir::Op::ieq, of_quad & own, own), g_.integer(1), g_.integer(0)), samples};
  }
  if (sample.value) return {(of_quad >> (sample << 2) >> place & 1) << sample, samples};
  const Int spread = of_quad >> place & 0x1111;
  const Int pairs = spread | spread >> 3;
  return {(pairs | pairs >> 6) & 0xf, samples};
}

Float QuadStep::line_coverage() const {
  const Int fades = quad_word(offsetof(Quad, coverage) / 4) >> Quad::sample_bits;
  const Int fade = fades >> ((g_.lane() & 3) << 2) & Quad::full_fade;
  return fma(to_float(fade), -1.0 / Quad::full_fade, 1.0);
}

std::array<Float, 2> QuadStep::corner() const {
  static_assert(offsetof(Quad, x) == 0 && offsetof(Quad, y) == 2);
  const Int both = quad_word(0);
  return {to_float(both & 0xffff), to_float(both >> 16)};
}

std::vector<Int> QuadStep::row_addresses(Int origin, Int row_pitch, uint32_t texel_bytes) const {
  std::vector<Int> rows;
  for (size_t i = 0; i < quads_.size(); ++i) {
    const auto coordinate = [&](size_t offset) {
      return resize(ir::Op::u2u, 32, g_.read(quads_[0], i * sizeof(Quad) + offset, 16));
    };
    const Int along = coordinate(offsetof(Quad, x)) * texel_bytes;
    const Int top = origin + widen_to_64(coordinate(offsetof(Quad, y)) * row_pitch + along);
    rows.insert(rows.end(), {top, top + widen_to_64(row_pitch)});
  }
  return rows;
}

}  // namespace scoria::fixed_function
