// Fetches, loads, stores and atomics. Outside the view a texel's bits read as zeros, and writes are dropped.
#include "fixed_function/sampling/texture.h"

namespace scoria::fixed_function::sampling {
namespace {

struct CheckedPlace : Place {
  Bool is_inside;
};

CheckedPlace find_texel(const Texture& t, const Rows& rows) {
  Generator& g = t.g;
  Bool is_inside = g.boolean(true);
  Int level_number = g.integer(0);
  if (rows.level.count != 0) {
    level_number = min(rows.word(rows.level), t.last_level());
    is_inside = level_number == rows.word(rows.level);
  }
  const Level level = t.level({g, level_number}, g.integer(0));

  std::array<Int, 3> at = {g.integer(0), g.integer(0), g.integer(0)};
  const std::array limits = {level.width, level.height, level.layers};
  const auto take = [&](uint32_t axis, Int coordinate) {
    at[axis] = coordinate;
    is_inside = is_inside & (coordinate < limits[axis]);
  };
  for (uint32_t axis = 0; axis < rows.coordinates.count; ++axis) {
    const Int coordinate = rows.word(rows.coordinates, axis);
    take(axis, rows.offset.count != 0 ? coordinate + rows.word(rows.offset, axis) : coordinate);
  }
  if (rows.layer.count != 0) take(2, rows.word(rows.layer));

  Place place = t.locate(level, at[0], at[1], at[2]);
  if (rows.sample.count != 0) {
    const Int number = rows.word(rows.sample);
    place.offset = place.offset + number * level.sample_pitch;
    is_inside = is_inside & (number < level.samples);
  }
  return {place, is_inside};
}

// The offsets of the texels that follow the first lane's. The back end knows them for vector moves.
Int run_from_first_lane(const Texture& t, Int offset) { return read_first(t.g, offset) + t.g.lane() * t.format.bytes; }

}  // namespace

Texel load_texel(const Texture& t, const Rows& rows) {
  Generator& g = t.g;
  const CheckedPlace place = find_texel(t, rows);
  const Int offset = select(place.is_inside, place.offset, g.integer(0));
  const auto load = [&](Int from) { return t.load(t.memory, from, t.format.bytes, ir::Access::plain); };
  const auto zeros_outside = [&](std::array<Int, 4> words) {
    for (Int& word : words) word = select(place.is_inside, word, g.integer(0));
    return words;
  };
  // A block of zeros need not decode to zeros.
  if (t.format.is_compressed()) return zeros_outside(t.decode(load(offset), place.number));
  const Int run = run_from_first_lane(t, offset);
  const TexelWords words = g.branch(
      !g.any(offset != run), [&] { return load(run); }, [&] { return load(offset); });
  return t.decode(zeros_outside(words), place.number);
}

void store_texel(const Texture& t, const Rows& rows) {
  Generator& g = t.g;
  const CheckedPlace place = find_texel(t, rows);
  Texel texel;
  for (uint32_t i = 0; i < texel.size(); ++i) texel[i] = rows.word(rows.texel, i);
  const TexelWords words = pack(g, t.format, texel);
  const Bool stores = place.is_inside & rows.is_active();
  const Int run = run_from_first_lane(t, place.offset);
  const Bool is_scattered = g.any(!(stores & (place.offset == run)));
  g.when(!is_scattered, [&] { store_words(g, t.memory, run, t.format.bytes, words); });
  g.when(is_scattered, [&] { g.when(stores, [&] { store_words(g, t.memory, place.offset, t.format.bytes, words); }); });
}

Int update_texel(const Texture& t, const Rows& rows) {
  Generator& g = t.g;
  const CheckedPlace place = find_texel(t, rows);
  const auto update = [&] {
    const bool compares = t.key.atomic_op == ir::AtomicOp::compare_exchange;
    const auto operands = Generator::values_of(std::array{t.memory.address, t.memory.size, place.offset,
                                                          rows.word(rows.texel), rows.word(rows.texel, compares)});
    return std::array{g.term<Int>(g.builder().emit(ir::Op::atomic_bounded, 32, std::span(operands).first(4 + compares),
                                                   ir::immediates(ir::Space::buffer, t.key.atomic_op)))};
  };
  return g.branch(place.is_inside & rows.is_active(), update, [&] { return std::array{g.integer(0)}; })[0];
}

}  // namespace scoria::fixed_function::sampling
