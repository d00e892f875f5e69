// The AMD compiler's code: that it gives the interpreter's bits, that LLVM reads it as we do, and that it has the
// shape that the hardware wants. tests/pipeline runs more random programs, and tests/icd runs the graphics stages.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstring>
#include <ostream>

#include "backend_amd/backend.h"
#include "backend_amd/compiler/compile.h"
#include "backend_amd/isa/printer.h"
#include "ir/passes/gpu/passes.h"
#include "support/error.h"
#include "tests/backend_amd/llvm_mc.h"
#include "tests/gpu_compiler/checks.h"
#include "tests/ir/pass_check.h"
#include "tests/random_program/execute.h"
#include "tests/random_program/settings.h"

namespace scoria::amd {
namespace {

using gpu_compiler::check_has;
using gpu_compiler::program_of;
using random_program::statistic;

constexpr RegisterLimits few_registers = {.sgprs = 40, .vgprs = 28};

// Gathers code, so that llvm-mc runs only once for each wave size and direction.
class Listing {
 public:
  // Returns the text of this binary.
  std::string add(const codegen::Binary& binary) {
    const auto wave_size = static_cast<unsigned>(statistic(binary, "execution_width"));
    std::vector<uint32_t> words(binary.code.size() / 4);
    std::memcpy(words.data(), binary.code.data(), binary.code.size());
    code_[wave_size / 64].insert(code_[wave_size / 64].end(), words.begin(), words.end());
    const std::string text = disassemble(words, wave_size);
    text_[wave_size / 64] += text;
    return text;
  }

  void check_against_llvm() const {
    REQUIRE_FALSE((text_[0].empty() && text_[1].empty()));
    for (const unsigned wave_size : {32, 64}) {
      const std::string& text = text_[wave_size / 64];
      if (text.empty()) continue;
      CHECK(text.find(".long") == std::string::npos);
      const std::string theirs = llvm_disassemble(code_[wave_size / 64], wave_size);
      const size_t line = text.rfind('\n', std::ranges::mismatch(text, theirs).in1 - text.begin() - 1) + 1;
      CHECK(text.substr(line, 100) == theirs.substr(line, 100));
      CHECK((llvm_assemble(text, wave_size) == code_[wave_size / 64]));
    }
  }

 private:
  std::array<std::vector<uint32_t>, 2> code_;
  std::array<std::string, 2> text_;
};

codegen::Binary check_program(const random_program::Program& program, RegisterLimits limits) {
  return gpu_compiler::check_program(
      backend(), program, [&](ir::Shader& shader, ir::PassRunner& passes) { return compile(shader, passes, limits); });
}

// The text is already lowered.
std::string code_of(Listing& listing, ir::Shader& shader, uint32_t wave_size) {
  return listing.add(gpu_compiler::compile_lowered(backend(), shader, wave_size));
}

TEST_CASE("random programs give the interpreter's bits with few registers, and LLVM agrees on their code") {
  Listing listing;
  std::array<bool, 2> spilled_scalars = {};
  std::array<bool, 2> spilled_vectors = {};
  const random_program::Settings settings(random_program::options_for(backend().info()), 1000, 80);
  for (uint64_t seed = settings.first; seed <= settings.last; ++seed) {
    CAPTURE(seed);
    const codegen::Binary binary = check_program(random_program::generate(seed, settings.options), few_registers);
    CHECK(statistic(binary, "vgprs") <= few_registers.vgprs);
    CHECK(statistic(binary, "sgprs") <= few_registers.sgprs);
    const size_t wave = statistic(binary, "execution_width") / 64;
    spilled_scalars[wave] |= listing.add(binary).find("v_writelane_b32") != std::string::npos;
    spilled_vectors[wave] |= statistic(binary, "scratch_bytes") > statistic(binary, "private_bytes");
  }
  listing.check_against_llvm();
  CHECK((spilled_scalars[0] && spilled_scalars[1] && spilled_vectors[0] && spilled_vectors[1]));
}

TEST_CASE("LLVM agrees on the code of the front end's examples") {
  Listing listing;
  for (const codegen::Binary& binary : gpu_compiler::compile_examples(backend())) listing.add(binary);
  listing.check_against_llvm();
}

// AMD_CACHE names another cache to check, such as one of a corpus.
TEST_CASE("LLVM agrees on the code in a pipeline cache") {
  Listing listing;
  for (const auto& binary : gpu_compiler::read_binaries(backend(), "AMD_CACHE", BENCH_CACHE)) listing.add(binary);
  listing.check_against_llvm();
}

TEST_CASE("quotients and roots are rounded correctly next to each power of two") {
  for (const unsigned bits : {32, 64}) {
    // Each invocation takes one exponent, and from one to eight units below or above it.
    random_program::Program program = program_of(fmt::format(
        R"(shader workgroup_size=1024,1,1 subgroup_size=32
        %lane = system_value local_invocation_id
        %wide:64 = u2u %lane
        %id:{0} = u2u %wide
        %step = ushr %id, 4
        %power = imul %step, {1}
        %units = iand %id, 15
        %x0 = iadd %power, %units
        %x = isub %x0, 8
        %magnitude = fabs exact %x
        %y = fmin exact %magnitude, inf
        %root = fsqrt exact %y
        %third = fdiv exact %y, 3.0
        %inverse = fdiv exact 1.0, %y
        %base:64 = buffer_ptr 0
        %p:64 = ptr_element buffer %base, %lane stride=24
        store buffer %p, %root, %third, %inverse)",
        bits, bits == 32 ? uint64_t{3} << 23 : uint64_t{31} << 52));
    program.buffers[0].bytes.resize(1024 * 24);
    check_program(program, {});
  }
}

TEST_CASE("a loop that is longer than a branch can reach still runs") {
  std::string text = R"(shader workgroup_size=2,1,1 subgroup_size=32
      %lane = system_value local_invocation_id
      %base:64 = buffer_ptr 0
      %p:64 = ptr_element buffer %base, %lane stride=4
      %last:32 = loop ^each (%x0:32 = %lane, %turn:32 = 0) {
        %done:1 = ult %lane, %turn
        if %done { exit ^each %x0 }
  )";
  constexpr uint32_t steps = 5000;
  for (uint32_t i = 0; i < steps; ++i) {
    text += fmt::format("%y{0} = imul %x{0}, {2}; %z{0} = umul_high %y{0}, {3}; %x{1} = isub %y{0}, %z{0}\n", i, i + 1,
                        0x12345 + 2 * i, 0x76543210 + i);
  }
  text += fmt::format("%next = iadd %turn, 1; repeat ^each %x{}, %next }}; store buffer %p, %last", steps);
  CHECK(check_program(program_of(text), {}).code.size() > 4 * INT16_MAX);
}

TEST_CASE("uniform work stays in the scalar unit, and loads start before their waits") {
  Listing listing;
  for (const uint32_t wave_size : {32, 64}) {
    const auto shader = ir::parse_valid(R"(shader workgroup_size=64,1,1
        %lane = system_value local_invocation_id
        %a:32x4 = load_at buffer read_only 0, 0
        %a0 = extract %a
        %b:32x4 = load_at buffer read_only 0, 16
        %b3 = extract %b component=3
        %scale = imul %a0, %b3
        %at = ishl %lane, 2
        %x = load_at buffer 16, %at
        %y = imul %x, %scale
        %beyond = iadd %at, 256
        %z = load_at buffer 16, %beyond
        %sum = isub %y, %z
        %go:1 = ult %a0, 7
        if %go { store_at buffer 16, %at, %sum })");
    const std::string text = code_of(listing, *shader, wave_size);
    check_has(text, {"s_buffer_load_b256", "s_mul_i32", "s_cmp_lt_u32", "s_cbranch_scc0", "buffer_store_b32"});
    check_has(text, {"buffer_load_b32", "offset:256", "vmcnt(1)", "v_mul_lo_u32", "vmcnt(0)"});
    CHECK(text.find("exec") == std::string::npos);
  }
  listing.check_against_llvm();
}

TEST_CASE("a vertex shader exports its primitive, stores its varyings and then exports its positions") {
  Listing listing;
  for (const uint32_t wave_size : {32, 64}) {
    const auto shader = ir::parse_valid(R"(shader stage=vertex
        %id = system_value vertex_index_zero_based
        %x:32 = u2f %id
        store_output %x slot=position; store_output 1.0 slot=position component=3
        store_output %x slot=1; store_output %id slot=1 component=1
        store_output 2.0 slot=point_size; store_output %x slot=clip_distance_1)");
    check_has(code_of(listing, *shader, wave_size),
              {"exp prim v0, off, off, off done", "buffer_store_b64", "idxen offset:16", "s_waitcnt_vscnt", "exp pos0",
               "exp pos1", "exp pos2", "done", "s_endpgm"});
  }
  listing.check_against_llvm();
}

TEST_CASE("a pixel shader keeps its helpers for derivatives, and out of stores and exports") {
  Listing listing;
  for (const uint32_t wave_size : {32, 64}) {
    const auto shader = ir::parse_valid(R"(shader stage=fragment
        %u = load_interpolated perspective 0.5, 0.5
        %n = load_input slot=1
        %gone:1 = flt %u, 0.25
        if %gone { demote }
        %d = derivative fine_y %u
        store_at buffer 0, %n, %d
        %v = load_interpolated perspective %d, 0.125 component=1
        store_output %v slot=depth; store_output %d; store_output %u slot=dual_source)");
    check_has(code_of(listing, *shader, wave_size),
              {"s_wqm", "lds_param_load", "v_interp_p10_f32", "v_interp_p2_f32", "s_cbranch_scc0",
               "quad_perm:[2,3,2,3]", "s_and_saveexec", "buffer_store_b32", "exp mrtz", "exp dual_src_blend0",
               "exp dual_src_blend1", "s_endpgm", "exp mrt0 off, off, off, off done"});
  }
  listing.check_against_llvm();
}

TEST_CASE("a discarded lane stays in its quad, unless a loop or an indexed descriptor follows") {
  constexpr std::string_view form = R"(shader stage=fragment uses_demote
      %u = load_interpolated perspective 0.5, 0.5
      %gone:1 = flt %u, 0.25
      %color:32 = scope ^end {{
        if %gone {{ demote; {} }}
        {}
        %d = derivative coarse_x %u
        exit ^end %d
      }}
      store_output %color)";
  const auto shader = [&](std::string_view discard, std::string_view rest) { return fmt::format(form, discard, rest); };
  ir::check_pass(ir::keep_discarded_lanes, shader("exit ^end 0", ""), shader("", ""));
  ir::check_unchanged(ir::keep_discarded_lanes,
                      shader("exit ^end 0", "loop ^spin { if %gone {} else { exit ^spin }; repeat ^spin }"));
  for (const std::string_view handles : {"%h, 0", "0, %h"}) {
    const std::string sample = fmt::format("%h = load_input slot=1; %t:32x4 = image_read sample {}, %u, %u", handles);
    ir::check_unchanged(ir::keep_discarded_lanes, shader("exit ^end 0", sample));
  }
}

TEST_CASE("every image operation compiles, with a loop if its descriptor varies") {
  Listing listing;
  uint32_t number = 0;
  for (const ir::ImageOperation operation : gpu_compiler::image_operations()) {
    CAPTURE(operation.immediate());
    const bool varies = ++number % 3 == 0;
    const auto shader = gpu_compiler::image_shader(backend(), operation, varies);
    const std::string text = code_of(listing, *shader, number % 2 ? 32 : 64);
    CHECK((text.find("v_readfirstlane_b32") != std::string::npos) == varies);
  }
  listing.check_against_llvm();
}

TEST_CASE("a subgroup size that the hardware lacks is refused") {
  ir::PassRunner nobody;
  CHECK_THROWS_WITH(compile(*ir::parse_valid("shader subgroup_size=16"), nobody),
                    "the AMD device has subgroups of 32 or 64, not 16");
}

TEST_CASE("the compiler refuses more scratch than the device would load") {
  ir::PassRunner nobody;
  CHECK_NOTHROW(backend().load(compile(*ir::parse_valid("shader subgroup_size=32 private_size=262144"), nobody), {}));
  CHECK_THROWS_WITH(compile(*ir::parse_valid("shader subgroup_size=32 private_size=262148"), nobody),
                    "the shader needs 262148 bytes of private memory and spills for each invocation; the AMD device's "
                    "limit is 262144");
}

}  // namespace
}  // namespace scoria::amd
