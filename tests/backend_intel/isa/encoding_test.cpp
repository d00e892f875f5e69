#include "backend_intel/isa/encoding.h"

#include <doctest/doctest.h>

#include <random>
#include <set>

#include "backend_intel/isa/bits.h"
#include "backend_intel/isa/printer.h"
#include "support/error.h"
#include "tests/backend_intel/iga.h"

namespace scoria::intel {
namespace {

class Generator {
 public:
  Instruction valid(const OpcodeInfo& opcode) {
    while (true) {
      const Instruction instruction = any(opcode);
      if (broken_constraint(instruction).empty()) return instruction;
    }
  }

 private:
  uint8_t below(unsigned limit) { return random_() % limit; }
  bool one_in(unsigned count) { return below(count) == 0; }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  Operand direct(Type type) {
    const auto byte = static_cast<uint8_t>(one_in(2) ? 0 : below(32) & -size_of(type));
    return {.file = File::general, .type = type, .number = below(128), .byte = byte};
  }

  Operand direct_or_indirect(Type type) {
    if (!one_in(6)) return direct(type);
    const auto offset = static_cast<int16_t>(random_() % 1024 - 512);
    return {.file = File::general, .type = type, .indirect = true, .address_word = below(16), .address_offset = offset};
  }

  Operand source(const OpcodeInfo& opcode, unsigned index, Type type) {
    const bool is_ternary = opcode.format == Format::ternary;
    if (one_in(4) && !opcode.is_math()) {
      return {.file = File::immediate,
              .type = type,
              .immediate = static_cast<uint32_t>(random_() & bit_mask(8 * size_of(type) - 2))};
    }
    Operand operand = is_ternary || opcode.is_math() ? direct(type) : direct_or_indirect(type);
    operand.region.horizontal = pick({0, 1, 1, 2, 4});
    if (!is_ternary) operand.region.width = 1 << below(5);
    if (!is_ternary || index < 2)
      operand.region.vertical = is_ternary ? pick({0, 1, 4, 8}) : pick({0, 1, 2, 4, 8, 16, 32});
    if (operand.indirect && one_in(2)) operand.region.vertical = Region::address_per_row;
    operand.negate = one_in(3);
    operand.absolute = one_in(3);
    return operand;
  }

  void add_alu_parts(const OpcodeInfo& opcode, Instruction& instruction) {
    const bool floats = opcode.domain == Domain::floats || (opcode.domain == Domain::any && one_in(2));
    Type type = floats ? pick({Type::f, Type::hf}) : pick({Type::ud, Type::d, Type::uw, Type::w, Type::ub, Type::b});
    // For these, iga64 is stricter than the validator, and than Intel's compiler.
    using enum Opcode;
    if (!floats && (opcode.limits & only_32_bits) != 0) type = pick({Type::ud, Type::d});
    if (std::set{addc, subb, bfrev, cbit, fbh, fbl, lzd, rol, ror, shr}.contains(opcode.opcode)) type = Type::ud;
    const bool is_ternary = opcode.format == Format::ternary;
    instruction.destination = is_ternary || opcode.is_math() ? direct(type) : direct_or_indirect(type);
    instruction.destination.region.horizontal = 1 << below(is_ternary ? 2 : 3);
    if (is_ternary) instruction.destination.byte &= 24;
    for (unsigned i = 0; i < opcode.alu_sources(); ++i) instruction.sources[i] = source(opcode, i, type);
    instruction.saturate = one_in(3);
    instruction.write_accumulator = one_in(3);
    if (!opcode.is_math() && one_in(2)) instruction.condition = static_cast<Condition>(pick({1, 2, 3, 4, 5, 6, 9}));
  }

  void add_send_parts(Instruction& instruction) {
    for (Operand* operand : {&instruction.destination, &instruction.sources[0], &instruction.sources[1]}) {
      *operand = {.file = File::general, .number = below(96)};
    }
    Send& send = instruction.send;
    send = {.sfid = static_cast<Sfid>(pick({2, 3, 5, 6, 7, 9, 10, 11, 12})),
            .descriptor_in_a0 = one_in(4),
            .extended_in_a0 = one_in(4),
            .end_of_thread = one_in(4),
            .serialize = one_in(4)};
    if (!send.descriptor_in_a0) send.descriptor = random_();
    if (!send.extended_in_a0) send.extended = random_() & 0xffffffc0;
    if (send.extended_in_a0) send.extended_dword = below(8);
  }

  Swsb swsb(const OpcodeInfo& opcode) {
    const uint8_t distance = one_in(2) ? below(8) : 0;
    if (opcode.is_out_of_order()) return {distance, TokenUse::set, below(16)};
    if (one_in(2)) return {distance};
    return {distance, distance == 0 && one_in(2) ? TokenUse::source : TokenUse::destination, below(16)};
  }

  Instruction any(const OpcodeInfo& opcode) {
    Instruction instruction{.opcode = opcode.opcode, .swsb = swsb(opcode)};
    if (opcode.format == Format::nop) return instruction;
    instruction.no_mask = one_in(3) || opcode.opcode == Opcode::jmpi;
    if (opcode.format == Format::sync) {
      const bool has_list = (opcode.opcode == Opcode::sync_allrd || opcode.opcode == Opcode::sync_allwr) && one_in(2);
      if (has_list)
        instruction.sources[0] = {.file = File::immediate, .immediate = static_cast<uint32_t>(random_() % 0xffff + 1)};
      return instruction;
    }
    if (opcode.opcode != Opcode::jmpi) {
      instruction.size = 1 << below(6);
      instruction.first_channel = 4 * below(8);
    }
    if (opcode.opcode != Opcode::else_ && opcode.opcode != Opcode::endif && one_in(2)) {
      instruction.predicate = static_cast<Predicate>(1 + below(13));
      instruction.invert_predicate = one_in(2);
    }
    if (opcode.is_alu()) add_alu_parts(opcode, instruction);
    if (opcode.format == Format::send) add_send_parts(instruction);
    if (opcode.is_control_flow()) instruction.jip = 16 * (below(9) - 4);
    if (opcode.format == Format::branch) instruction.uip = 16 * (below(9) - 4);
    instruction.branch_control = opcode.opcode == Opcode::goto_ && one_in(2);
    instruction.atomic = !opcode.is_control_flow() && one_in(8);
    if (instruction.predicate != Predicate::none || instruction.condition != Condition::none)
      instruction.flag = below(4);
    return instruction;
  }

  std::mt19937_64 random_{1};
};

}  // namespace

TEST_CASE("iga64 agrees both ways on random instructions of every opcode, and decoding gives them back") {
  Generator generator;
  std::vector<uint64_t> code;
  for (const OpcodeInfo& opcode : opcode_table) {
    for (int i = 0; i < 24; ++i) {
      const Instruction instruction = generator.valid(opcode);
      encode(instruction, code);
      CHECK_MESSAGE((decode(std::span(code).last(2)) == instruction), to_text(instruction));
      std::vector<uint64_t> shortest;
      encode_shortest(instruction, shortest);
      Instruction expected = instruction;
      expected.compacted = shortest.size() == 1;
      CHECK_MESSAGE((decode(shortest) == expected), to_text(instruction));
    }
  }
  check_with_iga(code);
}

TEST_CASE("iga64 agrees on the entries of the compaction tables") {
  std::mt19937_64 random(1);
  std::vector<uint64_t> code;
  std::set<std::pair<Opcode, uint64_t>> controls;
  while (code.size() < 1500) {
    Bits bits{{random() & 0x7f7f'7fff'ff7f'077f, 0}};
    bits.set(opcode_field, info(std::array{Opcode::mov, Opcode::add, Opcode::mad}[random() % 3]).code);
    // These numbers also name architecture registers.
    if (random() % 2 == 0) bits.halves[0] &= random() % 2 == 0 ? 0x2020'20ff'ff20'ffff : 0x20ff'20ff'ff20'ffff;
    bits.set(compacted_field, 1);
    const std::optional<Instruction> instruction = decode(std::span(bits.halves).first(1));
    if (!instruction) continue;
    controls.emplace(instruction->opcode, bits.get({28, 24}));
    code.push_back(bits.halves[0]);
  }
  CHECK(controls.size() == 3 * 32);
  check_text_with_iga(code);
}

TEST_CASE("an instruction is compacted only if nothing is lost") {
  Instruction add = *decode(iga_assemble("add (8|M0) r1.0<1>:d r2.0<8;8,1>:d -2048:w"));
  CHECK(can_compact(add));
  std::vector<uint64_t> shortest;
  encode_shortest(add, shortest);
  CHECK(shortest == iga_assemble("add (8|M0) r1.0<1>:d r2.0<8;8,1>:d -2048:w {Compacted}"));
  add.sources[1].immediate = 2048;
  CHECK(!can_compact(add));
  add.compacted = true;
  std::vector<uint64_t> code;
  CHECK_THROWS_WITH_AS(encode(add, code), "this add has no compacted form", Error);
}

TEST_CASE("a value that has no encoding is refused") {
  const Instruction good = *decode(iga_assemble("add (8|M0) r1.0<1>:d r2.0<8;8,1>:d r[a0.0]<8;8,1>:d"));
  const auto refuses = [&](void (*change)(Instruction&)) {
    Instruction bad = good;
    change(bad);
    std::vector<uint64_t> code;
    CHECK_THROWS_WITH_AS(encode(bad, code), "this add has a value that Xe-LP cannot encode", Error);
  };
  refuses([](Instruction& bad) { bad.size = 3; });
  refuses([](Instruction& bad) { bad.destination.byte = 32; });
  refuses([](Instruction& bad) { bad.sources[0].region.horizontal = 8; });
  refuses([](Instruction& bad) { bad.sources[0].file = File::immediate; });
  refuses([](Instruction& bad) { bad.sources[1].address_offset = 512; });
  refuses([](Instruction& bad) { bad.swsb = {1, TokenUse::source, 2}; });
  refuses([](Instruction& bad) { bad.swsb = {0, TokenUse::set, 2}; });
}

TEST_CASE("the validator names the rule that an instruction breaks") {
  const std::pair<std::string, std::string> cases[] = {
      {"mov (4|M0) r1.0<1>:d r2.0<8;8,1>:d", "wider than the execution size"},
      {"mov (8|M0) r1.0<1>:d r2.0<4;8,1>:d", "has one row"},
      {"mov (8|M0) r1.0<1>:d r2.0<1;1,1>:d", "has a width of 1"},
      {"mov (1|M0) r1.0<1>:d r2.0<1;1,0>:d", "has one element"},
      {"mov (8|M0) r1.0<1>:d r2.0<0;4,0>:d", "has strides of 0"},
      {"mov (8|M0) r1.0<1>:d r2.1<8;8,1>:d", "crosses into another register"},
      {"mov (16|M0) r1.0<1>:d r4.0<2;1,0>:d", "source 0 spans more than two"},
      {"mov (32|M0) r1.0<1>:d 0:d", "more lanes than two registers hold"},
      {"bfrev (8|M0) r1.0<1>:ud r2.0<8;8,1>:uw", "too narrow"},
      {"mov (16|M0) r127.0<1>:d 0:d", "beyond r127"},
      {"mov (8|M0) r1.0<1>:w r2.0<8;8,1>:d", "narrower than the execution type"},
      {"mov (4|M0) r1.1<2>:w r2.0<4;4,1>:d", "not aligned to the execution type"},
      {"mov (8|M0) r1.1<1>:w 0x76543210:v", "of a vector immediate"},
      {"add (8|M0) r1.0<1>:f r2.0<8;8,1>:f r3.0<8;8,1>:d", "mixes integers and floats"},
      {"add (8|M0) r1.0<1>:d r2.0<8;8,1>:d r[a0.0]<1,0>:d", "an address for each row"},
      {"shl (8|M0) r1.0<1>:f r2.0<8;8,1>:f r3.0<8;8,1>:f", "does not take"},
      {"mul (8|M0) r1.0<1>:d r2.0<8;8,1>:d r3.0<8;8,1>:d", "at most 16 bits"},
      {"math.iqot (16|M0) r1.0<1>:d r3.0<8;8,1>:d r5.0<8;8,1>:d", "at most 8 lanes"},
      {"math.irem (8|M0) r1.0<1>:d -r3.0<8;8,1>:d r5.0<8;8,1>:d", "cannot have a modifier"},
      {"mul (8|M0) (sat)r1.0<1>:d r2.0<8;8,1>:d 3:w", "a product of dwords"},
      {"add (8|M0) r1.0<1>:w r2.0<8;8,1>:w r3.0<8;8,1>:b", "cannot be a byte"},
      {"mov (8|M0) r1.0<1>:hf r2.0<8;8,1>:w", "between an integer and a half"},
      {"add (16|M0) r1.0<1>:f r4.0<8;8,1>:f r3.0<8;8,1>:hf", "mixed halves and floats"},
      {"mad (8|M0) r1.0<1>:f r2.0<8;1>:f r3.0<8;1>:f 2.0:hf", "immediate half among floats"},
      {"csel (8|M0) (gt)f0.0 r1.0<1>:d r2.0<8;1>:d r3.0<8;1>:d r4.0<1>:w", "the destination's size"},
      {"addc (8|M0) r1.0<1>:ud r2.0<8;8,1>:ud r3.0<8;8,1>:ud", "needs AccWrEn"},
      {"cmp (8|M0) r1.0<1>:d r2.0<8;8,1>:d 0:d", "needs a condition"},
      {"sel (8|M0) r1.0<1>:d r2.0<8;8,1>:d 0:d", "either a condition or a predicate"},
      {"(f0.1) mov (16|M16) r1.0<1>:d 0:d", "overrun the flag"},
      {"mov (4|M0) f0.0<1>:ud 0:ud", "overruns its architecture register"},
      {"mov (16|M8) r1.0<1>:d 0:d", "no multiple of the execution size"},
  };
  std::string text;
  for (const auto& [line, complaint] : cases) text += line + '\n';
  const std::vector<uint64_t> code = iga_assemble(text, "-Wnone");
  for (size_t i = 0; i < std::size(cases); ++i) {
    const std::string complaint = broken_constraint(*decode(std::span(code).subspan(2 * i)));
    CHECK_MESSAGE(complaint.find(cases[i].second) != std::string::npos, cases[i].first, ": ", complaint);
  }
}

}  // namespace scoria::intel
