// The compacted form keeps the opcode, the SWSB mark and the register numbers. Its other fields are indices into tables
// that are fixed in the hardware, whose entries hold runs of the full form's fields.
#include <algorithm>
#include <span>
#include <utility>

#include "backend_intel/isa/bits.h"

namespace scoria::intel {
namespace {

// Each table's fields are listed from the entry's highest bits to its lowest.
constexpr Field control_fields[] = {{95, 92}, {34, 31}, {28, 16}};
constexpr uint64_t controls[] = {0x4,     0x3,     0x2000,  0x2004,  0x2003,  0x80004, 0x24,    0xa0004,
                                 0x0,     0x10004, 0x13,    0x60004, 0x20004, 0x22004, 0x40004, 0x104,
                                 0xa0003, 0x184,   0x2001,  0x144,   0x1c4,   0x82004, 0x23,    0x33,
                                 0xa2004, 0x80003, 0x22000, 0x10003, 0xa0084, 0x20003, 0x8003,  0x2024};

constexpr Field type_fields[] = {{98, 98}, {91, 88}, {66, 66}, {50, 46}, {43, 35}};
constexpr uint64_t types[] = {0xd6954, 0x6954,  0x2b54,  0x56d54, 0xd4954, 0xd2954, 0x54d54, 0x800,
                              0xd0954, 0x2eccc, 0xb68cc, 0x52d54, 0x96844, 0x50d54, 0x36ccc, 0x16c44,
                              0x7154,  0x2cccc, 0x822,   0x2844,  0x26c2a, 0xec22,  0x97044, 0x694c,
                              0x8c8cc, 0x6854,  0x2ec4c, 0x2822,  0x6834,  0x6814,  0x68d4,  0x2954};

constexpr Field subregister_fields[] = {{103, 99}, {71, 67}, {55, 51}};
constexpr uint64_t subregisters[] = {0x0,   0x4000, 0x1000, 0x3000, 0x80,  0x2000, 0x5000, 0x8,  0x100, 0x6000, 0x7000,
                                     0x200, 0x4,    0x300,  0x280,  0x180, 0x380,  0x1c,   0x10, 0xc,   0x18,   0x14,
                                     0x2,   0x140,  0x40,   0x84,   0x5c,  0x42,   0x18c,  0x20, 0x60,  0x6300};

constexpr Field source0_fields[] = {{87, 80}, {65, 64}, {45, 44}};
constexpr uint64_t sources0[] = {0x464, 0x0,   0x466, 0x465, 0x2,   0x200, 0x240, 0x340,
                                 0x224, 0x300, 0x226, 0x344, 0x467, 0x100, 0x1,   0xf10};

constexpr Field source1_fields[] = {{121, 112}, {97, 96}};
constexpr uint64_t sources1[] = {0x119, 0x0,  0x919, 0x800, 0x519, 0x8d0, 0x80,  0x89,
                                 0x889, 0xd0, 0xd1,  0xc0,  0xd19, 0x400, 0xc00, 0x8d1};

constexpr Field ternary_control_fields[] = {{95, 92}, {90, 88}, {82, 80}, {50, 50},
                                            {48, 48}, {42, 36}, {34, 31}, {28, 16}};
constexpr uint64_t ternary_controls[] = {
    0x4a540004, 0x4a540003, 0x48540003, 0x4a542003, 0x48542003, 0x48540013, 0x4a540013, 0x48542013,
    0x4a542013, 0x4a542004, 0x48540004, 0x4a550004, 0x4a540024, 0x48542004, 0x4a542000, 0x4a550003,
    0x48542033, 0x48542023, 0x4a542033, 0x4a542023, 0x48540023, 0x48540033, 0x4a540023, 0x4a540033,
    0x48550004, 0x4a552004, 0x4a542024, 0x4a442000, 0x48540024, 0x4a550024, 0x4a542002, 0x48550003};

constexpr Field ternary_source_fields[] = {{114, 112}, {98, 96}, {91, 91}, {87, 83}, {66, 64}, {47, 43}, {35, 35}};
constexpr uint64_t ternary_sources[] = {0x12c300, 0x12c242, 0x16c343, 0x12c343, 0x160143, 0x16c34b, 0x14c343, 0x10c300,
                                        0x16c300, 0x16cb43, 0x16e343, 0x160100, 0x10c343, 0x12e300, 0x12e343, 0x12c34b,
                                        0x120143, 0x12c308, 0x120100, 0x16e300, 0x12cb00, 0x14c300, 0x12cb43, 0x16cb4b,
                                        0x14c34b, 0x16e34b, 0x162143, 0x160943, 0x16c308, 0x16cb00, 0x120943, 0x14cb43};

constexpr Field ternary_subregister_fields[] = {{119, 115}, {103, 99}, {71, 67}, {55, 51}};
constexpr uint64_t ternary_subregisters[] = {0x0,     0x20000, 0x180,   0xa0000, 0x80380, 0x60000, 0x40000, 0x2000,
                                             0x1000,  0xc0000, 0x80000, 0xe0000, 0x6000,  0x80,    0x4000,  0x3000,
                                             0x5000,  0x7000,  0x100,   0x200,   0x300,   0x280,   0x380,   0xc0380,
                                             0x20100, 0x20180, 0x40180, 0x80300, 0x80280, 0x60080, 0xa0380, 0x40080};

constexpr Field opcode_fields[] = {opcode_field};
constexpr Field swsb_fields[] = {{15, 8}};
constexpr Field destination_number[] = {{63, 56}};
constexpr Field source0_number[] = {{79, 72}};
constexpr Field source1_number[] = {{111, 104}};
constexpr Field source2_number[] = {{127, 120}};

// A field of the compacted form. With no table, it holds the full form's fields as they are.
struct Part {
  Field place;
  std::span<const Field> fields;
  std::span<const uint64_t> table;
};

constexpr Part basic_parts[] = {
    {opcode_field, opcode_fields},
    {{15, 8}, swsb_fields},
    {{23, 16}, destination_number},
    {{28, 24}, control_fields, controls},
    {{34, 30}, type_fields, types},
    {{39, 35}, subregister_fields, subregisters},
    {{47, 40}, source0_number},
    {{51, 48}, source0_fields, sources0},
    // An immediate takes the place of these two.
    {{55, 52}, source1_fields, sources1},
    {{63, 56}, source1_number},
};

constexpr Part ternary_parts[] = {
    {opcode_field, opcode_fields},
    {{15, 8}, swsb_fields},
    {{23, 16}, destination_number},
    {{28, 24}, ternary_control_fields, ternary_controls},
    {{34, 30}, ternary_source_fields, ternary_sources},
    {{39, 35}, ternary_subregister_fields, ternary_subregisters},
    {{47, 40}, source0_number},
    {{55, 48}, source2_number},
    {{63, 56}, source1_number},
};

constexpr Field short_immediate{63, 52};
constexpr Field full_immediate{127, 96};

std::span<const Part> parts(bool is_ternary) {
  return is_ternary ? std::span<const Part>(ternary_parts) : std::span<const Part>(basic_parts);
}

// The encoding of the type of a unary or binary instruction's immediate.
std::optional<unsigned> immediate_type(const Bits& full) {
  if (full.get(bit(46))) return full.get({43, 40});
  if (full.get(bit(47))) return full.get({91, 88});
  return std::nullopt;
}

// Twelve bits are kept: the high ones of a float, and the low ones of anything else.
unsigned immediate_shift(unsigned type) { return type == 10 ? 20 : type == 9 ? 4 : 0; }

uint64_t expand_immediate(uint64_t kept, unsigned type) {
  const uint64_t value = type == 5 || type == 6 ? sign_extend(kept, 12) : kept << immediate_shift(type);
  return type % 4 == 1 ? (value & 0xffff) * 0x10001 : value;
}

// Moves a part's fields from `rest` to `small`, and returns whether its table has them. Being templates, these compile
// to a few shifts for each part.
template <const auto& parts, size_t index>
bool take_part(Bits& rest, Bits& small) {
  static constexpr const Part& part = parts[index];
  uint64_t value = 0;
#pragma GCC unroll 8
  for (const Field field : part.fields) {
    value = value << field.width() | rest.get(field);
    rest.set(field, 0);
  }
  if constexpr (!part.table.empty()) {
    value = std::ranges::find(part.table, value) - part.table.begin();
    if (value == part.table.size()) return false;
  }
  small.set(part.place, value);
  return true;
}

template <const auto& parts, size_t... index>
bool take_parts(Bits& rest, Bits& small, std::index_sequence<index...> /*unused*/) {
  return (take_part<parts, index>(rest, small) && ...);
}

}  // namespace

Bits expand_bits(uint64_t compacted, bool is_ternary) {
  const Bits small{{compacted, 0}};
  Bits full;
  for (const Part& part : parts(is_ternary)) {
    uint64_t value = part.table.empty() ? small.get(part.place) : part.table[small.get(part.place)];
    for (size_t i = part.fields.size(); i-- > 0; value >>= part.fields[i].width()) full.set(part.fields[i], value);
  }
  if (const auto type = immediate_type(full); type && !is_ternary) {
    full.set(full_immediate, expand_immediate(small.get(short_immediate), *type));
  }
  return full;
}

std::optional<uint64_t> compact_bits(const Bits& full, bool is_ternary) {
  Bits rest = full;
  Bits small;
  small.set(compacted_field, 1);
  const auto type = is_ternary ? std::nullopt : immediate_type(full);
  const uint64_t kept =
      type ? full.get(full_immediate) >> immediate_shift(*type) & bit_mask(short_immediate.width()) : 0;
  if (type) {
    if (static_cast<uint32_t>(expand_immediate(kept, *type)) != full.get(full_immediate)) return std::nullopt;
    rest.set(full_immediate, 0);
  }
  const bool fits = is_ternary
                        ? take_parts<ternary_parts>(rest, small, std::make_index_sequence<std::size(ternary_parts)>())
                        : take_parts<basic_parts>(rest, small, std::make_index_sequence<std::size(basic_parts)>());
  if (!fits || rest != Bits{}) return std::nullopt;
  if (type) small.set(short_immediate, kept);
  return small.halves[0];
}

}  // namespace scoria::intel
