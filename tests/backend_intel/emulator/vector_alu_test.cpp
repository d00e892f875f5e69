// Compares the two ways of running an ALU instruction.
#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "backend_intel/emulator/emulator.h"
#include "backend_intel/isa/encoding.h"
#include "backend_intel/isa/printer.h"
#include "tests/backend_intel/iga.h"

namespace scoria::intel {
namespace {

// Operands lie in r0 to r5, so that they often overlap. r6 has cr0 and the flags, and takes the flags back.
using Registers = std::array<uint32_t, 7 * 8>;

class Generator {
 public:
  Instruction valid(const OpcodeInfo& opcode) {
    const bool floats = opcode.domain == Domain::floats || (opcode.domain == Domain::any && one_in(2));
    const auto size = pick<uint8_t>({1, 2, 4, 8, 8, 16, 16});
    while (true) {
      const Instruction instruction = any(opcode, floats, opcode.is_math() && !floats ? 8 : size);
      if (broken_constraint(instruction).empty()) return instruction;
    }
  }

  // Adds the mul that starts a mach's product, and gives the mach the usual form, if it has at most 8 lanes.
  void make_wide_product(Instruction& mach, std::vector<uint64_t>& code) {
    const Type type = pick({Type::d, Type::ud});
    const auto operand = [&] {
      return Operand{.file = File::general, .type = type, .number = below(5), .region = {mach.size > 1, 1, 0}};
    };
    if (mach.size > 8) return;
    mach.predicate = Predicate::none;
    mach.destination = operand();
    mach.destination.region = {.horizontal = 1};
    mach.sources = {operand(), operand()};
    Instruction low = mach;
    low.opcode = Opcode::mul;
    low.destination = {.type = type, .number = arf::acc0, .region = {.horizontal = 1}};
    low.sources[1].type = Type::uw;
    low.sources[1].region.vertical *= 2;
    encode(low, code);
    mach.write_accumulator = true;
  }

  Registers registers(bool floats) {
    Registers values;
    for (uint32_t& dword : values) dword = value(floats);
    values[48] = one_in(2) ? 0 : random_() & 0x4b0;
    values[49] = random_();
    values[50] = random_();
    return values;
  }

  uint32_t mask() { return one_in(2) ? UINT32_MAX : random_(); }

 private:
  uint8_t below(unsigned limit) { return random_() % limit; }
  bool one_in(unsigned count) { return below(count) == 0; }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  uint32_t value(bool floats) {
    if (!floats) return one_in(2) ? random_() : pick<uint32_t>({0, 1, 31, 0x8000, 0xffff, 0x7fffffff, 0x80000000, ~0U});
    const float special = pick<float>({0, 0.5, 1, 2.5, 0x1p-130F, 0x1p-126F, 0x1p31F, 0x1p32F, INFINITY, NAN});
    const float magnitude = one_in(2) ? special : std::ldexp(static_cast<float>(random_()), -below(48));
    return std::bit_cast<uint32_t>(one_in(2) ? magnitude : -magnitude);
  }

  Type type(bool floats) {
    if (floats) return one_in(5) ? Type::hf : Type::f;
    return one_in(2) ? pick({Type::ud, Type::d}) : pick({Type::uw, Type::w, Type::ub, Type::b});
  }

  Operand direct(Type type) {
    return {.file = File::general,
            .type = type,
            .number = below(5),
            .byte = static_cast<uint8_t>(one_in(2) ? 0 : below(32) & -size_of(type))};
  }

  Operand source(bool is_ternary, bool floats) {
    Operand operand = direct(type(floats));
    if (one_in(5)) {
      if (one_in(4)) operand.type = floats ? Type::vf : pick({Type::v, Type::uv});
      const bool is_short = size_of(operand.type) == 2 && !is_packed_vector(operand.type);
      return {.file = File::immediate, .type = operand.type, .immediate = value(floats) & (is_short ? 0xffff : ~0U)};
    }
    operand.region = is_ternary
                         ? pick<Region>({{0, 1, 0}, {8, 1, 1}, {8, 1, 2}, {4, 1, 0}})
                         : pick<Region>({{0, 1, 0}, {1, 1, 0}, {1, 1, 0}, {2, 1, 0}, {4, 4, 0}, {0, 2, 1}, {8, 2, 4}});
    operand.negate = one_in(4);
    operand.absolute = one_in(6);
    return operand;
  }

  Instruction any(const OpcodeInfo& opcode, bool floats, uint8_t size) {
    const bool is_ternary = opcode.format == Format::ternary;
    Instruction instruction{.opcode = opcode.opcode,
                            .size = size,
                            .first_channel = static_cast<uint8_t>(4 * below(8)),
                            .no_mask = one_in(4)};
    if (one_in(3)) instruction.predicate = Predicate::normal;
    instruction.invert_predicate = one_in(2);
    if (one_in(3)) instruction.condition = static_cast<Condition>(1 + below(6));
    instruction.flag = below(4);
    instruction.saturate = one_in(6);
    instruction.swsb = opcode.is_math() ? Swsb{1, TokenUse::set} : Swsb{1};
    instruction.write_accumulator = opcode.opcode == Opcode::addc || opcode.opcode == Opcode::subb;
    instruction.destination = direct(type(floats != (!is_ternary && !opcode.is_math() && one_in(4))));
    if (is_ternary) instruction.destination.byte &= 24;
    instruction.destination.region.horizontal = 1 << below(is_ternary ? 2 : 3);
    if (one_in(32)) instruction.destination = {.type = Type::d, .region = {.horizontal = 1}};
    if (instruction.destination.is_null() && floats) instruction.destination.type = Type::f;
    for (unsigned i = 0; i < opcode.alu_sources(); ++i) instruction.sources[i] = source(is_ternary, floats);
    return instruction;
  }

  std::mt19937 random_{1};
};

Registers run(ThreadGroup& group, std::span<const uint64_t> code, bool uses_vectors, Registers registers,
              uint32_t mask) {
  const Program program(code, {.name = "test", .width = 32, .uses_vectors = uses_vectors});
  const Environment environment;
  group.begin(program, environment, 1);
  group.set_dispatch_mask(0, mask);
  std::ranges::copy(registers, group.registers(0).begin());
  group.run();
  std::copy_n(group.registers(0).begin(), registers.size(), registers.begin());
  return registers;
}

// A NaN's bits are not defined, and the math unit is not exact.
bool agree(const Instruction& instruction, uint32_t first, uint32_t second) {
  if (first == second || !is_float(instruction.destination.type)) return first == second;
  if (instruction.destination.type == Type::hf) {
    const auto same = [](uint16_t x, uint16_t y) { return x == y || std::min(x & 0x7fff, y & 0x7fff) > 0x7c00; };
    return same(first, second) && same(first >> 16, second >> 16);
  }
  const auto a = std::bit_cast<float>(first);
  const auto b = std::bit_cast<float>(second);
  if (std::isnan(a) && std::isnan(b)) return true;
  const bool is_angle = instruction.opcode == Opcode::math_sin || instruction.opcode == Opcode::math_cos;
  return info(instruction.opcode).is_math() && (first - second + 1 <= 2 || (is_angle && std::abs(a - b) < 1e-5));
}

}  // namespace

TEST_CASE("random ALU instructions give on vectors what they give a lane at a time") {
  const std::vector<uint64_t> frame = iga_assemble(R"(
    (W) mov (1|M0) cr0.0<1>:ud r6.0<0;1,0>:ud
    (W) mov (1|M0) f0.0<1>:ud r6.1<0;1,0>:ud
    (W) mov (1|M0) f1.0<1>:ud r6.2<0;1,0>:ud
    (W) mov (1|M0) r6.1<1>:ud f0.0<0;1,0>:ud
    (W) mov (1|M0) r6.2<1>:ud f1.0<0;1,0>:ud
    (W) send.ts (8|M0) null r127 null 0 0x02000010 {EOT})");
  Generator generator;
  ThreadGroup group;
  for (const OpcodeInfo& opcode : opcode_table) {
    for (int i = 0; opcode.is_alu() && i < (opcode.domain == Domain::any ? 600 : 100); ++i) {
      Instruction instruction = generator.valid(opcode);
      std::vector<uint64_t> code(frame.begin(), frame.begin() + 6);
      if (opcode.opcode == Opcode::mach) generator.make_wide_product(instruction, code);
      encode(instruction, code);
      code.insert(code.end(), frame.begin() + 6, frame.end());
      const Registers before = generator.registers(is_float(instruction.sources[0].type));
      const uint32_t mask = generator.mask();
      const Registers expected = run(group, code, false, before, mask);
      const Registers actual = run(group, code, true, before, mask);
      for (unsigned at = 0; at < before.size(); ++at) {
        if (at < 48 ? agree(instruction, actual[at], expected[at]) : actual[at] == expected[at]) continue;
        FAIL_CHECK(fmt::format("{} with cr0 = {:#x} leaves {:#x} in r{}.{}, and not {:#x}", to_text(instruction),
                               before[48], actual[at], at / 8, at % 8, expected[at]));
        break;
      }
    }
  }
}

}  // namespace scoria::intel
