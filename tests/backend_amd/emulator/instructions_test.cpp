// What clang's kernels do not reach. The expected values are worked out from AMD's RDNA3 ISA guide.
#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "tests/backend_amd/emulator/machine.h"

namespace scoria::amd {
namespace {

using Words = std::vector<uint32_t>;

constexpr uint32_t f(float value) { return std::bit_cast<uint32_t>(value); }

// The inputs are in v1 to v3 and in s4 to s6, and the result in v4 or s[8:9], which start as 0x11112222 each.
struct Row {
  std::string text;
  std::array<uint32_t, 3> inputs;
  uint64_t expected;
};

void check_rows(const std::vector<Row>& rows, bool is_scalar, bool flushes = false) {
  std::string text;
  for (const Row& row : rows) {
    text += ".p2align 7\nv_mov_b32 v1, s4\nv_mov_b32 v2, s5\nv_mov_b32 v3, s6\nv_mov_b32 v4, s8\n" + row.text +
            "\ns_endpgm\n";
  }
  const Words code = llvm_assemble(text, 32);
  Machine machine;
  machine.info.flush_f32_denormals = machine.info.flush_f16_f64_denormals = flushes;
  machine.sgprs[8] = machine.sgprs[9] = 0x11112222;
  for (const Row& row : rows) {
    CAPTURE(row.text);
    std::copy(row.inputs.begin(), row.inputs.end(), &machine.sgprs[4]);
    machine.run(Program(code, machine.info));
    const std::span<uint32_t> sgprs = machine.group.sgprs(0);
    const uint64_t high = row.text.find("s[8:9]") != std::string::npos ? sgprs[9] : 0;
    CHECK((is_scalar ? sgprs[8] | high << 32 : machine.group.vgpr(0, 4)[31]) == row.expected);
    machine.info.entry += 128;
  }
}

// Puts a descriptor of `words` in s[0:3].
std::string describe(uint32_t stride, uint32_t records, uint32_t word3) {
  return "s_or_b32 s1, s1, " + std::to_string(stride << 16) + "\ns_mov_b32 s2, " + std::to_string(records) +
         "\ns_mov_b32 s3, " + std::to_string(word3) + '\n';
}
constexpr uint32_t by_index = 1 << 28, raw = 3 << 28;

}  // namespace

TEST_CASE("rare scalar instructions") {
  const std::string scc = "\ns_cselect_b32 s8, 1, 0";
  const std::string exec_15 = "s_mov_b32 exec_lo, 15\n";
  const std::string new_exec = " s7, s4\ns_mov_b32 s8, exec_lo";
  check_rows(
      {
          {"s_absdiff_i32 s8, s4, s5", {2, 0xfffffffd}, 5},
          {"s_lshl1_add_u32 s8, s4, s5", {3, 1}, 7},
          {"s_lshl4_add_u32 s8, s4, s5" + scc, {0x10000000, 0}, 1},
          {"s_add_i32 s8, s4, s5" + scc, {0x7fffffff, 1}, 1},
          {"s_nand_b64 s[8:9], s[4:5], 6", {3, 1}, 0xfffffffffffffffd},
          {"s_xnor_b32 s8, s4, s5" + scc, {0xf, 0xfffffff0}, 0},
          {"s_bfe_u64 s[8:9], s[4:5], s6", {0xa0000000, 0x123, 12 << 16 | 28}, 0x23a},
          {"s_bfe_i64 s[8:9], s[4:5], s6", {0xa0000000, 0xf, 8 << 16 | 28}, 0xfffffffffffffffa},
          {"s_bfm_b64 s[8:9], s4, s5", {8, 28}, 0xff0000000},
          {"s_pack_ll_b32_b16 s8, s4, s5", {0xaaaabbbb, 0xccccdddd}, 0xddddbbbb},
          {"s_pack_lh_b32_b16 s8, s4, s5", {0xaaaabbbb, 0xccccdddd}, 0xccccbbbb},
          {"s_pack_hh_b32_b16 s8, s4, s5", {0xaaaabbbb, 0xccccdddd}, 0xccccaaaa},
          {"s_cmp_eq_i32 0, 1\ns_cmov_b64 s[8:9], 5", {}, 0x1111222211112222},
          {"s_cmp_lg_i32 0, 1\ns_cmovk_i32 s8, 0xfffe", {}, 0xfffffffe},
          {"s_cls_i32_i64 s8, s[4:5]", {0xf0000000, 0xffffffff}, 36},
          {"s_bitset0_b32 s8, s4", {33}, 0x11112220},
          {"s_bitset1_b64 s[8:9], s4", {32}, 0x1111222311112222},
          {"s_bitreplicate_b64_b32 s[8:9], s4", {0x80000005}, 0xc000000000000033},
          {"s_bcnt0_i32_b64 s8, s[4:5]", {7, 1}, 60},
          {"s_quadmask_b32 s8, s4", {0x80000120}, 0x86},
          {"s_wqm_b64 s[8:9], s[4:5]", {0x80000120, 4}, 0xff0000ff0},
          {"s_bitcmp1_b64 s[4:5], 33" + scc, {0, 2}, 1},
          {"s_cmpk_lt_i32 s4, 0xffff" + scc, {5}, 0},
          {"s_cmpk_le_u32 s4, 0xffff" + scc, {0x10000}, 0},
          {exec_15 + "s_xor_saveexec_b32 s8, s4", {0x3c}, 15},
          {exec_15 + "s_xor_saveexec_b32" + new_exec, {0x3c}, 0x33},
          {exec_15 + "s_nor_saveexec_b32" + new_exec, {0x3c}, 0xffffffc0},
          {exec_15 + "s_and_not0_saveexec_b32" + new_exec, {0x3c}, 3},
          {exec_15 + "s_or_not0_saveexec_b32" + new_exec, {0x3c}, 0xffffffcf},
          {exec_15 + "s_or_not1_saveexec_b32" + new_exec, {0x3c}, 0xfffffffc},
      },
      true);
}

TEST_CASE("rare vector integer instructions") {
  check_rows(
      {
          {"v_subrev_nc_u32 v4, v1, v2", {3, 10}, 7},
          {"v_add_co_u32 v4, s7, v1, v2 clamp", {0xfffffff0, 99}, 0xffffffff},
          {"v_sub_co_u32 v4, s7, v1, v2 clamp", {1, 2}, 0},
          {"v_mad_i32_i24 v4, v1, v2, v3 clamp", {0x7fffff, 0x800000, 0}, 0x80000000},
          {"v_alignbyte_b32 v4, v1, v2, v3", {0x11223344, 0x55667788, 1}, 0x44556677},
          {"v_perm_b32 v4, v1, v2, v3", {0x11223344, 0x5566f788, 0x0d0c0807}, 0xff00ff11},
          {"v_bfm_b32 v4, v1, v2", {4, 8}, 0xf00},
          {"v_sad_u8 v4, v1, v2, v3", {0x01ff0510, 0x03000210, 1000}, 1260},
          {"v_sad_u16 v4, v1, v2, v3", {0x00010500, 0x00030200, 1}, 0x303},
          {"v_cvt_pk_u16_u32 v4, v1, v2", {70000, 5}, 0x0005ffff},
          {"v_cvt_pk_i16_i32 v4, v1, v2", {0xfff00000, 70000}, 0x7fff8000},
          {"v_cvt_i32_i16 v4, v1", {0x18000}, 0xffff8000},
          {"v_not_b16 v4, v1", {0xff}, 0x1111ff00},
          {"v_max3_i16 v4, v1, v2, v3", {0x8000, 0xffff, 0xfff0}, 0x1111ffff},
          {"v_med3_u16 v4, v1, v2, v3 op_sel:[1,0,0,1]", {0x80000001, 0xffff, 7}, 0x80002222},
          {"v_sub_nc_i16 v4, v1, v2 clamp", {0x8001, 5}, 0x11118000},
          {"v_mad_u16 v4, v1, v2, v3 clamp", {0xffff, 0xffff, 9}, 0x1111ffff},
          {"v_mad_i32_i16 v4, v1, v2, v3 op_sel:[0,1,0,0]", {0xfffe, 0x30000, 100}, 94},
          {"v_pk_mad_i16 v4, v1, v2, v3 clamp", {0x7000fffe, 0x00020003, 0x00010001}, 0x7ffffffb},
          {"v_dot4_i32_iu8 v4, v1, v2, v3 neg_lo:[1,0,0]", {0x000002ff, 0x000003ff, 1000}, 751},
          {"v_swap_b32 v4, v1\nv_sub_nc_u32 v4, v1, v4", {0x22}, 0x11112200},
          {"v_dual_mov_b32 v1, v4 :: v_dual_add_nc_u32 v4, v1, v2", {5, 6}, 11},
      },
      false);
}

TEST_CASE("rare vector float instructions") {
  check_rows(
      {
          {"v_cvt_i32_f32 v4, v1", {f(3e9F)}, 0x7fffffff},
          {"v_cvt_i32_f32 v4, v1", {f(NAN)}, 0},
          {"v_cvt_u32_f32 v4, v1", {f(-5)}, 0},
          {"v_cvt_u32_f32 v4, v1", {f(5e9F)}, 0xffffffff},
          {"v_cvt_nearest_i32_f32 v4, v1", {f(-2.5F)}, 0xfffffffe},
          {"v_cvt_floor_i32_f32 v4, v1", {f(-2.5F)}, 0xfffffffd},
          {"v_cvt_off_f32_i4 v4, v1", {9}, f(-0.4375F)},
          {"v_fract_f32 v4, v1", {f(-1e-20F)}, 0x3f7fffff},
          {"v_fract_f16 v4, v1", {0x8001}, 0x11113bff},
          {"v_min_f32 v4, v1, v2", {0, f(-0.0F)}, f(-0.0F)},
          {"v_max_f32 v4, v1, v2", {0, f(-0.0F)}, 0},
          {"v_subrev_f32 v4, v1, v2", {f(1), f(4)}, f(3)},
          {"v_mul_dx9_zero_f32 v4, v1, v2", {0, f(INFINITY)}, 0},
          {"v_fma_dx9_zero_f32 v4, v1, v2, v3", {f(NAN), 0, f(3)}, f(3)},
          {"v_add_f32 v4, v1, v2 mul:2", {f(1), f(2)}, f(3)},
          {"v_add_f32 v4, v1, v2 clamp", {f(NAN), f(2)}, 0},
          {"v_rcp_f32 v4, v1", {0x80400000}, f(-INFINITY)},
          {"v_div_scale_f32 v5, vcc_lo, v1, v2, v1\nv_mov_b32 v4, vcc_lo", {f(1), 0}, 0xffffffff},
          {"v_div_scale_f32 v5, vcc_lo, v1, v2, v1\nv_mov_b32 v4, vcc_lo", {f(0x1p-126F), f(1)}, 0xffffffff},
          {"v_log_f32 v4, v1", {0}, f(-INFINITY)},
          {"v_exp_f32 v4, v1", {f(-127)}, 0},
          {"v_exp_f32 v4, v1", {f(128)}, f(INFINITY)},
          {"v_rsq_f16 v4, v1", {0x4400}, 0x11113800},
          {"v_cos_f16 v4, v1", {0x3800}, 0x1111bc00},
          {"v_ldexp_f16 v4, v1, v2", {0x3c00, 0xffe8}, 0x11110001},
          {"v_frexp_exp_i16_f16 v4, v1", {0x0001}, 0x1111ffe9},
          // 3 * 683 is a tie in f16, which the tiny addend must break although an f32 sum loses it.
          {"v_fma_f16 v4, v1, v2, v3", {0x4200, 0x6156, 0x0001}, 0x11116801},
          {"v_pk_fma_f16 v4, v1, v2, v3 neg_hi:[0,0,1]", {0x40004200, 0x44004000, 0x3c003c00}, 0x47004700},
          {"v_fma_mixhi_f16 v4, v1, v2, v3 op_sel:[1,0,0] op_sel_hi:[1,0,0]", {0x40000000, f(3), f(1)}, 0x47002222},
          {"v_dot2_f32_f16 v4, v1, v2, v3", {0x40004200, 0x44004000, f(0.5F)}, f(14.5F)},
          {"v_mov_b32 v4, v3\nv_dot2acc_f32_f16 v4, v1, v2", {0x40004200, 0x44004000, f(0.5F)}, f(14.5F)},
          {"v_pack_b32_f16 v4, -v1, v2 op_sel:[0,1,0]", {0x3c00, 0x00010000}, 0x0001bc00},
          {"v_cvt_pk_rtz_f16_f32 v4, v1, v2", {f(1.0009F), f(1e9F)}, 0x7bff3c00},
          {"v_cvt_pk_norm_u16_f32 v4, v1, v2", {f(0.25F), f(7)}, 0xffff4000},
          {"v_cvt_pk_norm_i16_f32 v4, v1, v2", {f(-7), f(0.25F)}, 0x20008001},
          {"v_cvt_pk_u8_f32 v4, v1, v2, v3", {f(300), 2, 0x01020304}, 0x01ff0304},
      },
      false);
}

TEST_CASE("a mode that flushes denormals also enables omod") {
  check_rows({{"v_add_f32 v4, v1, v2 mul:2", {f(1), f(2)}, f(6)},
              {"v_add_f16 v4, v1, v2 div:2", {0x4400, 0x03ff}, 0x11114000},
              {"v_mul_f16 v4, v1, v2", {0x8400, 0x3800}, 0x11118000}},
             false, true);
}

TEST_CASE("transcendentals are within one ULP") {
  const auto check = [](const std::string& name, double (*reference)(double), float low, float high) {
    CAPTURE(name);
    Machine machine;
    const Program program(
        machine.assemble("v_lshlrev_b32 v1, 2, v0\nglobal_load_b32 v1, v1, s[0:1]\ns_waitcnt 0\n" + name + " v2, v1"),
        machine.info);
    double worst = 0;
    for (unsigned first = 0; first < 3200; first += 32) {
      for (unsigned lane = 0; lane < 32; ++lane)
        machine.words[lane] = f(low + (high - low) * (static_cast<float>(first + lane) + 0.37F) / 3200);
      machine.run(program);
      for (unsigned lane = 0; lane < 32; ++lane) {
        const double exact = reference(std::bit_cast<float>(machine.words[lane]));
        const double error = std::abs(std::bit_cast<float>(machine.group.vgpr(0, 2)[lane]) - exact) /
                             std::ldexp(1, std::ilogb(exact) - 23);
        worst = error <= worst ? worst : error;
        REQUIRE(std::isfinite(error));
      }
    }
    CHECK(worst <= 1);
  };
  check(
      "v_exp_f32", [](double x) { return std::exp2(x); }, -125, 127);
  check(
      "v_log_f32", [](double x) { return std::log2(x); }, 0, 4);
  check(
      "v_log_f32", [](double x) { return std::log2(x); }, 0, 1e30F);
  check(
      "v_sin_f32", [](double x) { return std::sin(2 * std::numbers::pi * x); }, -3, 3);
  check(
      "v_cos_f32", [](double x) { return std::cos(2 * std::numbers::pi * x); }, -3, 3);
  check(
      "v_rsq_f32", [](double x) { return 1 / std::sqrt(x); }, 0, 100);
}

TEST_CASE("DPP treats an inactive lane as missing, unless it may fetch from it") {
  const auto lanes = [](const std::string& modifiers) {
    Machine machine;
    machine.run("v_mov_b32 v1, 50\nv_add_nc_u32 v0, 10, v0\ns_mov_b32 exec_lo, 13\nv_mov_b32 v1, v0 row_shr:1 " +
                modifiers);
    return machine.lanes(1, 4);
  };
  CHECK(lanes("") == Words{50, 50, 50, 12});
  CHECK(lanes("bound_ctrl:1") == Words{0, 50, 0, 12});
  CHECK(lanes("fi:1") == Words{50, 50, 11, 12});
}

TEST_CASE("a raw buffer is checked dword by dword, with the scalar offset") {
  Machine machine;
  std::iota(machine.words.begin(), machine.words.end(), 100);
  machine.run(describe(0, 28, raw) +
              "v_lshlrev_b32 v1, 3, v0\nbuffer_load_b96 v[2:4], v1, s[0:3], 4 offen offset:4\n"
              "s_buffer_load_b128 s[4:7], s[0:3], 20\ns_waitcnt 0\nbuffer_store_b64 v[0:1], v1, s[0:3], 0 offen");
  CHECK(machine.lanes(2, 4) == Words{102, 104, 106, 0});
  CHECK(machine.lanes(3, 4) == Words{103, 105, 0, 0});
  CHECK(machine.lanes(4, 4) == Words{104, 106, 0, 0});
  CHECK(Words(&machine.group.sgprs(0)[4], &machine.group.sgprs(0)[8]) == Words{105, 106, 0, 0});
  CHECK(Words(&machine.words[4], &machine.words[9]) == Words{2, 16, 3, 107, 108});
}

TEST_CASE("a buffer atomic out of range returns zero") {
  Machine machine;
  machine.words = {7, 8, 9};
  machine.run(describe(4, 2, by_index) +
              "v_mov_b32 v1, 30\nv_mov_b32 v2, 8\nbuffer_atomic_cmpswap_b32 v[1:2], v0, s[0:3], 0 idxen glc");
  CHECK(machine.lanes(1, 3) == Words{7, 8, 0});
  CHECK(machine.words == Words{7, 30, 9});
}

TEST_CASE("a swizzled buffer keeps the same element of 32 indices together") {
  Machine machine;
  machine.info.wave_size = 64;
  machine.run(describe(0xc000 | 32, 64, raw | 2 << 21) +
              "v_add_nc_u32 v1, 100, v0\nbuffer_store_b64 v[0:1], v0, s[0:3], 0 idxen offset:12");
  CHECK(machine.words[4 * 5 + 3] == 5);
  CHECK(machine.words[128 + 4 * 5] == 105);
  CHECK(machine.words[256 + 128 + 4 * 1] == 133);
}

TEST_CASE("buffer formats convert both ways") {
  struct Case {
    std::string format;
    Words memory;
    Words values;
  };
  const std::vector<Case> cases = {
      {"8_8_8_8_UNORM", {0xff330100, 0}, {0, f(1 / 255.0F), f(0.2F), f(1)}},
      {"8_8_SNORM", {0x7f81, 0}, {f(-1), f(1), 0, f(1)}},
      {"8_SSCALED", {0xfe, 0}, {f(-2), 0, 0, f(1)}},
      {"16_16_16_16_SINT", {0x8000ffff, 0x00057fff}, {0xffffffff, 0xffff8000, 0x7fff, 5}},
      {"16_16_FLOAT", {0xc0003800, 0}, {f(0.5F), f(-2), 0, f(1)}},
      {"32_32_UINT", {0xfedcba98, 7}, {0xfedcba98, 7, 0, 1}},
      {"2_10_10_10_UINT", {2U << 30 | 5 << 20 | 1023 << 10 | 9, 0}, {9, 1023, 5, 2}},
      {"10_11_11_FLOAT", {0x200U << 22 | 0x3e0 << 11 | 0x380, 0}, {f(0.5F), f(1.5F), f(2), f(1)}},
  };
  for (const Case& c : cases) {
    CAPTURE(c.format);
    Machine machine;
    machine.words = {c.memory[0], c.memory[1], 0, 0};
    machine.run(
        fmt::format("{0}tbuffer_load_format_xyzw v[1:4], off, s[0:3], 0 format:[BUF_FMT_{1}]\ns_waitcnt 0\n"
                    "tbuffer_store_format_xyzw v[1:4], off, s[0:3], 0 format:[BUF_FMT_{1}] offset:8",
                    describe(0, 16, raw), c.format));
    for (unsigned i = 0; i < 4; ++i) CHECK(machine.lanes(1 + i, 1)[0] == c.values[i]);
    CHECK(Words(machine.words.begin() + 2, machine.words.end()) == c.memory);
  }
}

TEST_CASE("a descriptor gives a formatted load its format and its order of components") {
  Machine machine;
  machine.words = {0x04030201, 0x08070605};
  constexpr uint32_t rgba8_uint = 46 << 12, zy0w = 07056;
  machine.run(describe(4, 2, by_index | rgba8_uint | zy0w) + "buffer_load_format_xyzw v[1:4], v0, s[0:3], 0 idxen");
  CHECK(machine.lanes(1, 3) == Words{3, 7, 0});
  CHECK(machine.lanes(3, 3) == Words{0, 0, 0});
  CHECK(machine.lanes(4, 3) == Words{4, 8, 0});
}

TEST_CASE("LDS beyond the allocation reads as zero and is not written") {
  Machine machine;
  machine.info.lds_bytes = 1024;
  machine.run(
      "v_lshlrev_b32 v1, 3, v0\nv_add_nc_u32 v0, 7, v0\nds_store_b64 v1, v[0:1] offset:1012\nds_load_b64 v[2:3], v1 "
      "offset:1012");
  CHECK(machine.lanes(2, 3) == Words{7, 8, 0});
  CHECK(machine.lanes(3, 3) == Words{0, 0, 0});
}

TEST_CASE("wrapping and floating atomics") {
  Machine machine;
  machine.words = {0, 0, f(20.5F)};
  machine.run(
      "v_mov_b32 v1, 0\nv_mov_b32 v2, 2\nv_cvt_f32_u32 v5, v0\nglobal_atomic_inc_u32 v3, v1, v2, s[0:1] glc\n"
      "global_atomic_dec_u32 v4, v1, v2, s[0:1] offset:4 glc\nglobal_atomic_max_f32 v1, v5, s[0:1] offset:8");
  CHECK(machine.lanes(3, 5) == Words{0, 1, 2, 0, 1});
  CHECK(machine.lanes(4, 5) == Words{0, 2, 1, 0, 2});
  CHECK(machine.words[2] == f(31));
}

TEST_CASE("the allocation message reaches the export sink") {
  Machine machine;
  machine.run("s_mov_b32 m0, 0x5009\ns_sendmsg sendmsg(MSG_GS_ALLOC_REQ)");
  CHECK(machine.allocated == std::array{9U, 5U});
}

TEST_CASE("a trace shows each instruction and what it wrote") {
  Machine machine;
  std::string trace;
  machine.trace = [&](std::string_view line) { (trace += line) += '\n'; };
  machine.run("s_and_b32 exec_lo, exec_lo, 0xb\nv_add_f32 v1, -s4, 1.0\nv_lshlrev_b32 v2, 3, v0");
  CHECK(trace ==
        "000000: s_mov_b32 m0, 0 ; m0=0\n"
        "000004: s_and_b32 exec_lo, exec_lo, 11 ; exec_lo=b scc=1\n"
        "000008: v_add_f32_e64 v1, -s4, 1.0 ; v1=3f800000\n"
        "000010: v_lshlrev_b32_e32 v2, 3, v0 ; v2=[0 8 . 18 . . . . . . . . . . . . . . . . . . . . . . . . . . . .]\n"
        "000014: s_endpgm\n");
}

}  // namespace scoria::amd
