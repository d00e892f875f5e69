#include "backend_amd/isa/encoding.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <sstream>

#include "backend_amd/emulator/emulator.h"
#include "backend_amd/isa/layouts.h"
#include "backend_amd/isa/printer.h"
#include "backend_amd/isa/registers.h"
#include "support/error.h"
#include "tests/backend_amd/llvm_mc.h"

namespace scoria::amd {
namespace {

constexpr unsigned samples_per_opcode = 8;

// Guesses at instructions, with every kind of operand and modifier. encoding_problem() sorts out the real ones.
class Generator {
 public:
  explicit Generator(unsigned wave_size) : wave_size_(wave_size), random_(wave_size) {}

  std::optional<Instruction> valid(Opcode opcode, Opcode dual = Opcode::count) {
    for (unsigned attempt = 0; attempt < 2000; ++attempt) {
      literal_ = 0x1001 + below(0x1000);
      const Instruction in =
          dual == Opcode::count ? guess(opcode, true) : make_dual(guess(opcode, false), guess(dual, false));
      if (!encoding_problem(in, wave_size_)) return in;
    }
    return std::nullopt;
  }

 private:
  unsigned below(unsigned end) { return random_() % end; }
  bool one_in(unsigned n) { return below(n) == 0; }
  unsigned sometimes(unsigned end) { return one_in(3) ? below(end) : 0; }

  Operand operand(OperandClass kind, unsigned size, Type type) {
    if (size == 0) return {};
    if (kind == OperandClass::vgpr || (kind == OperandClass::any && !one_in(3)))
      return vgpr(below(one_in(4) ? 240 : 128));
    if (kind != OperandClass::scalar && one_in(2)) {
      if (one_in(3)) return literal(literal_);
      const bool takes_floats = is_float(type) || size_in_bytes(type) > 2;
      return Operand{static_cast<uint16_t>(takes_floats && one_in(2) ? 240 + below(9) : 128 + below(81))};
    }
    if (size <= 2 && (one_in(8) || (type == Type::mask && !one_in(3)))) return vcc;
    if (kind != OperandClass::scalar && one_in(6)) return std::array{exec, null_sgpr, size == 1 ? m0 : vcc}[below(3)];
    return sgpr(below(88) / std::min(size, 4U) * std::min(size, 4U));
  }

  void add_dpp(Instruction& in) {
    in.dpp = {.kind = Dpp::Kind::dpp8, .fetch_inactive = one_in(2), .control = below(1 << 24)};
    if (one_in(3)) return;
    in.dpp.kind = Dpp::Kind::dpp16;
    in.dpp.control = one_in(4) ? below(0x100) : one_in(4) ? Dpp::row_mirror + below(2) : 0x100 + below(0x70);
    in.dpp.row_mask = below(16);
    in.dpp.bank_mask = below(16);
    in.dpp.bound_ctrl = one_in(2);
  }

  void add_alu_modifiers(Instruction& in, const OpcodeInfo& op) {
    const unsigned sources = op.src[2] == Type::none ? 3 : 7;
    in.force_vop3 = op.format <= Format::vopc && op.src[0] != Type::none && one_in(6);
    in.neg = sometimes(8);
    in.abs = in.opcode == Opcode::v_dot4_i32_iu8 ? 0 : sometimes(8);
    in.clamp = one_in(5);
    in.omod = one_in(2) ? sometimes(4) : 0;
    if (op.has(trait::selects_halves)) in.op_sel = below(16) & (op.has(trait::reads_dst) ? 3 : sources | 8);
    if (op.format == Format::vop3p) {
      const bool has_halves = op.src[0] != Type::b32;
      in.op_sel = has_halves ? below(8) & sources : 0;
      in.op_sel_hi = has_halves ? (below(8) | ~sources) & 7 : 7;
    }
    if (op.format == Format::vinterp) in.wait = below(8);
    if (one_in(3)) add_dpp(in);
  }

  int32_t program_control_immediate(Opcode opcode) {
    switch (opcode) {
      case Opcode::s_endpgm:
      case Opcode::s_barrier:
      case Opcode::s_code_end: return 0;
      case Opcode::s_waitcnt: return below(0x10000) & ~8;
      case Opcode::s_waitcnt_depctr: return below(0x10000) & (one_in(2) ? ~0x60 : ~0);
      case Opcode::s_delay_alu: return below(12) | below(6) << 4 | below(12) << 7;
      case Opcode::s_sendmsg: return one_in(2) ? message::dealloc_vgprs : message::gs_alloc_req;
      default: return below(info(opcode).has(trait::branches) ? 0x10000 : 100);
    }
  }

  // A lane mask can be written in several ways, and LLVM's assembler picks one.
  int32_t swizzle_pattern() {
    const unsigned kept = one_in(2) ? 31 : below(32);
    return one_in(3) ? 0x8000 | below(256) : kept | (below(32) & ~kept) << 5 | (sometimes(32) & kept) << 10;
  }

  // Optional operands get a placeholder, so that their sizes can be asked for.
  void add_memory_fields(Instruction& in, const OpcodeInfo& op) {
    const Operand given = vgpr(0);
    const bool is_plain_image = op.format == Format::mimg && op.atomic() == Atomic::none;
    if (op.is_vmem()) {
      in.glc = one_in(2);
      in.slc = one_in(2);
      in.dlc = one_in(2);
    }
    switch (op.format) {
      case Format::smem:
        in.glc = one_in(2);
        in.dlc = one_in(2);
        in.immediate = sometimes(1 << 20) * (op.src[0] == Type::b64 && one_in(2) ? -1 : 1);
        break;
      case Format::ds: in.immediate = in.opcode == Opcode::ds_swizzle_b32 ? swizzle_pattern() : below(0x10000); break;
      case Format::ldsdir:
        in.immediate = below(128);
        in.wait = below(16);
        break;
      case Format::exp:
        in.immediate = below(24);
        in.done = one_in(2);
        for (unsigned slot = 0; slot < 4; ++slot) in.src[slot] = one_in(3) ? Operand{} : given;
        break;
      case Format::flat: in.immediate = below(4096); break;
      case Format::global:
      case Format::scratch:
        in.immediate = sometimes(8192) - sometimes(2) * 4096;
        in.immediate = std::min(in.immediate, 4095);
        if (one_in(2)) in.src[Instruction::address] = given;
        if (one_in(2)) in.src[Instruction::resource] = given;
        break;
      case Format::mtbuf: in.buffer_format = below(64); [[fallthrough]];
      case Format::mubuf:
        in.immediate = sometimes(4096);
        in.idxen = one_in(2);
        in.offen = one_in(2);
        break;
      default:
        in.dim = static_cast<ImageDim>(below(8));
        in.dmask = is_plain_image ? below(16) : below(4);
        in.unorm = one_in(2);
        if (one_in(2) && image_address_count(in) > 1) in.src[Instruction::more_addresses] = given;
    }
  }

  Instruction guess(Opcode opcode, bool with_modifiers) {
    const OpcodeInfo& op = info(opcode);
    Instruction in{.opcode = opcode};
    if (op.format == Format::sopk) in.immediate = below(0x10000);
    if (op.format == Format::sopp) in.immediate = program_control_immediate(opcode);
    if (op.is_valu() && with_modifiers) add_alu_modifiers(in, op);
    if (!op.is_salu() && !op.is_valu() && (op.traits != 0 || op.src[0] != Type::none)) add_memory_fields(in, op);

    in.dst = operand(dst_class(in), dst_size(in, wave_size_), op.dst);
    if (op.has(trait::carries)) in.carry = operand(OperandClass::scalar, wave_size_ / 32, Type::mask);
    const Instruction shape = in;
    for (unsigned slot = 0; slot < Instruction::max_sources; ++slot) {
      in.src[slot] =
          operand(src_class(shape, slot), src_size(shape, slot, wave_size_), slot < 3 ? op.src[slot] : Type::b32);
    }
    if (op.has(trait::literal_src1 | trait::literal_src2))
      in.src[op.has(trait::literal_src1) ? 1 : 2] = literal(literal_);
    if (op.format >= Format::mubuf && op.atomic() != Atomic::none && in.glc) in.dst = in.src[Instruction::data];
    if (op.format == Format::smem && op.traits != 0 && one_in(2)) in.src[1] = null_sgpr;
    if (opcode >= Opcode::s_waitcnt_vscnt && opcode <= Opcode::s_waitcnt_lgkmcnt) in.src[0] = null_sgpr;
    return in;
  }

  unsigned wave_size_;
  std::mt19937 random_;
  uint32_t literal_ = 0;
};

std::vector<Instruction> examples_of_every_opcode(unsigned wave_size) {
  Generator generator(wave_size);
  std::vector<Instruction> examples;
  const auto add = [&](Opcode opcode, Opcode dual) {
    const std::optional<Instruction> example = generator.valid(opcode, dual);
    REQUIRE_MESSAGE(example, std::string(info(opcode).name));
    examples.push_back(*example);
  };
  for (size_t i = 0; i < opcode_table.size(); ++i) {
    for (unsigned n = 0; n < samples_per_opcode; ++n) add(static_cast<Opcode>(i), Opcode::count);
  }
  for (size_t x = 0; x < 16 && wave_size == 32; ++x) {
    for (const Opcode y : dual_opcodes) {
      if (dual_opcodes[x] != Opcode::count && y != Opcode::count) add(dual_opcodes[x], y);
    }
  }
  return examples;
}

std::string problem_of(const Instruction& in) {
  const char* problem = encoding_problem(in, 32);
  return problem ? problem : "none";
}

}  // namespace

TEST_CASE("LLVM reads and writes every opcode as we do") {
  for (const unsigned wave_size : {32, 64}) {
    CAPTURE(wave_size);
    std::vector<uint32_t> code;
    std::string text;
    for (const Instruction& example : examples_of_every_opcode(wave_size)) {
      encode(example, wave_size, code);
      text += to_string(example, wave_size) + '\n';
    }
    std::istringstream ours(text);
    std::istringstream decoded(disassemble(code, wave_size));
    std::istringstream theirs(llvm_disassemble(code, wave_size));
    for (std::string line, other; std::getline(ours, line);) {
      std::getline(decoded, other);
      REQUIRE(other == line);
      std::getline(theirs, other);
      CHECK(other == line);
    }
    const std::vector<uint32_t> assembled = llvm_assemble(text, wave_size);
    const size_t same =
        std::mismatch(code.begin(), code.end(), assembled.begin(), assembled.end()).first - code.begin();
    CHECK_MESSAGE(same == code.size(),
                  disassemble(std::span(code).subspan(same).first(std::min<size_t>(code.size() - same, 3)), wave_size));
    CHECK(assembled.size() == code.size());
  }
}

// The registers hold garbage, so most accesses are faults.
TEST_CASE("the emulator runs every opcode, or reports a broken rule") {
  Workgroup workgroup;
  const Environment environment;
  for (const unsigned wave_size : {32, 64}) {
    for (const Instruction& example : examples_of_every_opcode(wave_size)) {
      const OpcodeInfo& op = info(example.opcode);
      if (op.has(trait::branches)) continue;
      std::vector<uint32_t> code;
      encode(example, wave_size, code);
      encode({.opcode = Opcode::s_endpgm}, wave_size, code);
      const Program program(
          code,
          {.wave_size = wave_size, .vgprs = max_vgprs, .sgprs = max_sgprs, .flush_f32_denormals = wave_size == 64});
      workgroup.begin(program, environment, 1);
      try {
        workgroup.run();
      } catch (const Fault& fault) {
        const bool only_computes =
            (op.is_salu() || op.is_valu()) && op.format != Format::sopp && !op.has(trait::reads_m0);
        CHECK_MESSAGE(!only_computes, std::string(fault.what()));
      }
    }
  }
}

TEST_CASE("constants are inline where the hardware has them, and keep their value") {
  CHECK(constant(64, Type::b32) == Operand{192});
  CHECK(constant(0xfff0, Type::i16) == Operand{208});
  CHECK(constant(0x3c00, Type::f16) == Operand{242});
  CHECK(constant(0x3c00, Type::b16) == literal(0x3c00));
  CHECK(constant(0x3ff0000000000000, Type::b64) == Operand{242});
  CHECK(constant(0x4008000000000000, Type::f64) == literal(0x40080000));
  CHECK(constant(0xffffff00, Type::b64) == literal(0xffffff00));
  CHECK(constant(~uint64_t{0xff}, Type::i64) == literal(0xffffff00));
  CHECK_FALSE(constant(~uint64_t{0xff}, Type::b64));
  CHECK_FALSE(constant(0x4008000000000001, Type::f64));
}

TEST_CASE("what the hardware lacks is refused with a reason") {
  using enum Opcode;
  CHECK(problem_of({.opcode = v_fma_f32, .dst = vgpr(0), .src = {sgpr(0), sgpr(1), sgpr(0)}}) == "none");
  CHECK(problem_of({.opcode = v_fma_f32, .dst = vgpr(0), .src = {sgpr(0), sgpr(1), sgpr(2)}}) ==
        "too many scalar sources");
  CHECK(problem_of({.opcode = s_add_u32, .dst = sgpr(0), .src = {literal(99), literal(100)}}) == "two literals");
  CHECK(problem_of({.opcode = s_mov_b64, .dst = sgpr(1), .src = {sgpr(2)}}) == "a misaligned SGPR tuple");
  CHECK(problem_of({.opcode = s_mov_b32, .dst = sgpr(1), .src = {vgpr(2)}}) == "a VGPR in a scalar's place");
  CHECK(problem_of({.opcode = v_not_b32, .dst = vgpr(1), .src = {vgpr(2)}, .neg = 1}) == "neg or abs on an integer");
  CHECK(problem_of(make_dual({.opcode = v_mov_b32, .dst = vgpr(0), .src = {vgpr(2)}},
                             {.opcode = v_mov_b32, .dst = vgpr(1), .src = {vgpr(6)}})) == "a bank conflict");
  std::vector<uint32_t> code;
  CHECK_THROWS_WITH(encode({.opcode = ds_load_b32, .dst = vgpr(0), .src = {vgpr(1)}, .immediate = 65536}, 32, code),
                    "`ds_load_b32 v0, v1 offset:65536` has an immediate that does not fit");
}

TEST_CASE("bits that are no known instruction are printed as data") {
  const std::vector<uint32_t> code = {0xffffffff, 0xbfb00000, 0x7e0002ff};
  CHECK(disassemble(code, 32) == ".long 0xffffffff\ns_endpgm\n.long 0x7e0002ff\n");
}

}  // namespace scoria::amd
