#include "backend_cpu/select/lane_moves.h"

#include <algorithm>

namespace scoria::cpu {
namespace {

LaneAddresses operator+(LaneAddresses at, unsigned bytes) {
  at.first = at.first + bytes;
  at.group_offset += static_cast<int32_t>(bytes);
  return at;
}

int group_lanes(const LaneAddresses& at) {
  return static_cast<int>(slice_lanes / std::max<size_t>(at.groups.size(), 1));
}

// Within each aligned run of that many lanes.
bool has_stride(const LaneAddresses& at, int32_t stride, int lanes = slice_lanes) {
  return !at.gathered && at.stride == stride && group_lanes(at) >= lanes;
}

Operand address(Assembler& a, const LaneAddresses& at, int lane) {
  if (!at.groups.empty())
    return at.groups[lane / group_lanes(at)] + (at.group_offset + at.stride * (lane % group_lanes(at)));
  return at.gathered ? at.first.indexed(a.scalar(X86::load, 4, lane_table(0) + 4 * lane)) : at.first + at.stride * lane;
}

// Of a 4 by 4 matrix, in each half of the registers.
Components transpose(Assembler& a, std::span<const Slice> rows) {
  std::array<Reg, 4> pairs = {};
  for (size_t i = 0; i < 4; ++i)
    pairs[i] = a.vector(i % 2 ? X86::vunpckhps : X86::vunpcklps, rows[i & 2].low, rows[i | 1].low);
  Components columns;
  for (size_t i = 0; i < 4; ++i)
    columns[i].low = a.vector(X86::vshufps, pairs[i / 2], pairs[i / 2 + 2], i % 2 ? 0xee : 0x44);
  return columns;
}

Reg load_halves(Assembler& a, const LaneAddresses& from, int lane) {
  const Reg low = a.vector(X86::load_low, address(a, from, lane));
  return a.vector(X86::insert_high, low, address(a, from, lane + 4));
}

// Three words of each lane, and nothing past them. Unlike a masked store, a masked load is quick on AMD too.
Components load_triples(Assembler& a, const LaneAddresses& from) {
  const Reg mask = a.vector_reg(a.constant({~0U, ~0U, ~0U}));
  Components rows;
  for (int lane = 0; lane < 4; ++lane) {
    const Reg low = a.vector(X86::load_low_masked, mask, address(a, from, lane));
    rows[lane].low = a.vector(X86::insert_high, low, a.vector(X86::load_low_masked, mask, address(a, from, lane + 4)));
  }
  return transpose(a, rows);
}

// The low halves of the registers go to lanes 0 to 3, evenly spaced, and the high halves to lanes 4 to 7.
void store_halves(Assembler& a, const LaneAddresses& to, std::span<const Slice> registers) {
  const auto count = static_cast<int>(registers.size());
  for (int i = 2 * count; i-- > 0;) {
    a.store(i < count ? X86::store_low : X86::store_high, address(a, to, i * 4 / count), registers[i % count].low);
  }
}

// Broadcasts are plain loads, and blends run on any port.
Reg load_each(Assembler& a, const LaneAddresses& from, X86 spread, std::span<const int> lanes) {
  const int words = static_cast<int>(slice_lanes / lanes.size());
  Reg merged = a.vector(spread, address(a, from, lanes[0]));
  for (size_t i = 1; i < lanes.size() && !has_stride(from, 0); ++i) {
    const Reg next = a.vector(spread, address(a, from, lanes[i]));
    merged = a.vector(X86::vpblendd, merged, next, static_cast<int32_t>(bit_mask(words) << i * words));
  }
  return merged;
}

Slice load_scalar_lanes(Assembler& a, const LaneAddresses& from, unsigned bits) {
  const bool dense = has_stride(from, static_cast<int32_t>(bits / 8), bits == 64 ? 2 : slice_lanes);
  if (bits == 64) {
    Slice result;
    for (const auto& [half, lanes] : wide_lanes) {
      result.*half = dense ? load_halves(a, from, lanes[0]) : load_each(a, from, X86::vpbroadcastq, lanes);
    }
    return result;
  }
  if (dense) return {a.vector(bits == 8 ? X86::vpmovzxbd : bits == 16 ? X86::vpmovzxwd : X86::vmovups, from.first)};
  const X86 spread = bits == 8 ? X86::vpbroadcastb : bits == 16 ? X86::vpbroadcastw : X86::vpbroadcastd;
  const Reg merged = load_each(a, from, spread, std::array{0, 1, 2, 3, 4, 5, 6, 7});
  return {bits == 32 ? merged : a.vector(X86::vpand, merged, a.splat(bit_mask(bits)))};
}

void store_each(Assembler& a, const LaneAddresses& to, unsigned bits, Operand value, std::span<const int> lanes) {
  const X86 op = bits == 8 ? X86::vpextrb : bits == 16 ? X86::vpextrw : bits == 32 ? X86::vpextrd : X86::vpextrq;
  const size_t per_half = lanes.size() / 2;
  const std::array halves = {a.vector_reg(value), high_half(a, value)};
  for (size_t i = lanes.size(); i-- > 0;) {
    const auto element = static_cast<int32_t>(i % per_half * (bits < 32 ? 32 / bits : 1));
    a.store(op, address(a, to, lanes[i]), halves[i / per_half], element);
  }
}

void store_scalar_lanes(Assembler& a, const LaneAddresses& to, unsigned bits, const Slice& value) {
  const bool dense = has_stride(to, static_cast<int32_t>(bits / 8), bits == 64 ? 2 : slice_lanes);
  if (bits == 64 && dense) {
    store_halves(a, to, std::array{Slice{value.low}, Slice{value.high}});
  } else if (bits == 64) {
    for (const auto& [half, lanes] : wide_lanes) store_each(a, to, bits, value.*half, lanes);
  } else if (!dense) {
    store_each(a, to, bits, value.low, std::array{0, 1, 2, 3, 4, 5, 6, 7});
  } else if (bits == 32) {
    a.store(X86::store_vector, to.first, value.low);
  } else if (const Reg packed = pack_to_16(a, value.low); bits == 16) {
    a.store(X86::store_low, to.first, packed);
  } else {
    a.store(X86::vpextrq, to.first, a.vector(X86::vpackuswb, packed, packed));
  }
}

// Such a vector moves as words, in a half or a quarter of the accesses.
bool fills_words(unsigned bits, size_t components) { return (bits == 8 || bits == 16) && bits * components % 32 == 0; }

}  // namespace

Slice join_words(Assembler& a, Operand low, Operand high) {
  const Reg first = a.vector_reg(low);
  return {a.vector(X86::vunpcklps, first, high), a.vector(X86::vunpckhps, first, high)};
}

Reg low_words(Assembler& a, const Slice& x) { return a.vector(X86::vshufps, x.low, x.high, 0x88); }
Reg high_words(Assembler& a, const Slice& x) { return a.vector(X86::vshufps, x.low, x.high, 0xdd); }
Reg pack_to_16(Assembler& a, Operand x) { return a.vector(X86::vpermq, a.vector(X86::vpackusdw, x, x), 0x08); }

Components load_lanes(Assembler& a, const LaneAddresses& from, unsigned bits, unsigned components) {
  Components result;
  if (fills_words(bits, components)) {
    const Components words = load_lanes(a, from, 32, bits * components / 32);
    for (unsigned i = 0; i < components; ++i) {
      const auto shift = static_cast<int32_t>(i * bits % 32);
      Operand part = words[i * bits / 32].low;
      if (shift != 0) part = a.vector(X86::vpsrld, part, shift);
      result[i].low = shift + bits == 32 ? part : a.vector(X86::vpand, part, a.splat(bit_mask(bits)));
    }
    return result;
  }
  const bool in_groups = bits == 32 && !has_stride(from, 0);
  if (in_groups && components == 4) {
    for (int lane = 0; lane < 4; ++lane) result[lane].low = load_halves(a, from, lane);
    return transpose(a, result);
  }
  if (in_groups && components == 3 && from.gathered) return load_triples(a, from);
  unsigned done = 0;
  if (in_groups && components >= 2) {
    const Slice pair = load_scalar_lanes(a, from, 64);
    result[done++].low = low_words(a, pair);
    result[done++].low = high_words(a, pair);
  }
  for (; done < components; ++done) result[done] = load_scalar_lanes(a, from + done * bits / 8, bits);
  return result;
}

void store_lanes(Assembler& a, const LaneAddresses& to, unsigned bits, std::span<const Slice> components) {
  if (fills_words(bits, components.size())) {
    Components words;
    for (size_t i = 0; i < components.size(); ++i) {
      const auto shift = static_cast<int32_t>(i * bits % 32);
      Operand& word = words[i * bits / 32].low;
      word =
          shift == 0 ? components[i].low : a.vector(X86::vpor, word, a.vector(X86::vpslld, components[i].low, shift));
    }
    return store_lanes(a, to, 32, std::span(words).first(bits * components.size() / 32));
  }
  if (bits == 32 && components.size() == 4) {
    return store_halves(a, to, transpose(a, components));
  }
  unsigned done = 0;
  if (bits == 32 && components.size() >= 2) {
    store_scalar_lanes(a, to, 64, join_words(a, components[0].low, components[1].low));
    done = 2;
  }
  for (; done < components.size(); ++done) store_scalar_lanes(a, to + done * bits / 8, bits, components[done]);
}

}  // namespace scoria::cpu
