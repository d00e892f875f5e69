// Each strict rule is broken, and then kept by as little as will do.
#include <doctest/doctest.h>

#include "tests/backend_amd/emulator/machine.h"

namespace scoria::amd {
namespace {

// `text` has an @, where `broken` gives a fault whose message has `message`, and `kept` gives none.
struct Case {
  std::string text;
  std::string broken;
  std::string kept;
  std::string message;
  unsigned wave_size = 32;
};

void check_rule(Rule rule, const Case& c) {
  CAPTURE(c.text);
  Machine machine;
  machine.info.wave_size = c.wave_size;
  const auto with = [&](const std::string& part) { return std::string(c.text).replace(c.text.find('@'), 1, part); };
  CHECK_NOTHROW(machine.run(with(c.kept)));
  try {
    machine.run(with(c.broken));
    FAIL_CHECK("there is no fault");
  } catch (const Fault& fault) {
    CHECK(fault.rule() == rule);
    CHECK_MESSAGE(std::string(fault.what()).find(c.message) != std::string::npos, std::string(fault.what()));
  }
}

std::string valus(unsigned count) { return ".rept " + std::to_string(count) + "\nv_mov_b32 v15, 0\n.endr"; }

const std::string address = "v_lshlrev_b32 v1, 2, v0\n";

}  // namespace

TEST_CASE("a fault names the shader, the offset and the instruction") {
  Machine machine;
  CHECK_THROWS_WITH_AS(machine.run("s_load_b32 s4, s[0:1], 0\ns_add_u32 s5, s4, 1"),
                       "shader at offset 0xc, s_add_u32 s5, s4, 1: it reads s4 without s_waitcnt lgkmcnt(0) for the "
                       "s_load_b32 at offset 0x4",
                       Fault);
}

TEST_CASE("an unknown encoding is a fault when a wave comes to it") {
  const Rule rule = Rule::unknown_encoding;
  check_rule(rule, {"@\n.long 0xffffffff", "", "s_branch 1", "0x4, .long 0xffffffff: this is no known instruction"});
  check_rule(rule, {"@", "s_setpc_b64 s[0:1]", "", ".long 0xbe804800"});
  check_rule(rule, {"s_branch @", "100", "0", "past the end"});
  check_rule(rule, {"s_branch @", "-100", "0", "past the end"});
  check_rule(rule, {"@\ns_code_end", "", "s_endpgm", "has left the code"});
}

TEST_CASE("a register beyond the declared count is a fault") {
  const Rule rule = Rule::register_count;
  check_rule(rule, {"v_cvt_f64_u32 @, v0", "v[15:16]", "v[14:15]", "v16 is beyond the 16 VGPRs"});
  check_rule(rule, {"v_mov_b32 v1, @", "s16", "vcc_hi", "s16 is beyond the 16 SGPRs"});
  check_rule(rule, {"s_mov_b32 m0, @\nv_movreld_b32 v4, v0", "12", "11", "v16 is beyond"});
}

TEST_CASE("an address outside every allocation is a fault") {
  const Rule rule = Rule::address;
  const std::string outside = "not inside any allocation";
  check_rule(rule, {address + "global_load_b32 v2, v1, s[0:1] offset:@", "1921", "1920", outside});
  check_rule(rule, {address + "global_store_b32 v1, v0, s[0:1] offset:@", "-4", "0", outside});
  check_rule(rule, {"s_load_b128 s[4:7], s[0:1], @", "2036", "2032", outside});
  check_rule(
      rule, {address + "s_mov_b32 s2, @\ns_mov_b32 s3, 0x30014000\nbuffer_load_b32 v2, v1, s[0:3], 0 offen offset:2000",
             "4096", "2048", outside});
  check_rule(rule, {address + "global_atomic_add_u32 v1, v0, s[0:1] offset:@", "2", "4", "misaligned"});
  check_rule(rule, {address + "ds_store_b32 v1, v0 offset:@", "388", "384", "LDS address 512 is beyond the 512 bytes"});
  check_rule(rule, {"lds_param_load v1, @", "attr10.x", "attr9.w", "beyond the 512 bytes of LDS"});
  check_rule(rule,
             {"scratch_load_b64 v[1:2], off, off offset:@", "12", "8", "scratch address 12 is beyond the 16 bytes"});
}

TEST_CASE("an inactive lane's address is not checked") {
  check_rule(Rule::address, {"v_lshlrev_b32 v1, 8, v0\ns_mov_b32 exec_lo, @\nglobal_load_b32 v2, v1, s[0:1]", "0x1ff",
                             "0xff", "the 4 bytes at"});
}

TEST_CASE("an image instruction without a texture unit is a fault") {
  check_rule(Rule::environment, {"@", "image_load v1, v0, s[8:15] dmask:1 dim:SQ_RSRC_IMG_1D", "", "no texture unit"});
}

TEST_CASE("a result that is used before its wait is a fault") {
  const Rule rule = Rule::missing_wait;
  const std::string load = address + "global_load_b32 v2, v1, s[0:1]\n";
  const std::string use = "\nv_add_nc_u32 v4, v2, v0";
  check_rule(rule, {load + "global_load_b32 v3, v1, s[0:1]\ns_waitcnt vmcnt(@)" + use, "2", "1",
                    "without s_waitcnt vmcnt(1)"});
  check_rule(rule, {load + "global_store_b32 v1, v0, s[0:1]\ns_waitcnt vmcnt(@)" + use, "1", "0", "reads v2"});
  check_rule(rule, {load + "@", "v_mov_b32 v2, 0", "global_load_b32 v2, v1, s[0:1]", "writes v2"});
  check_rule(rule, {"ds_load_b32 v2, v0\nds_store_b32 v0, v0\ns_waitcnt lgkmcnt(@)" + use, "2", "1", "lgkmcnt(1)"});
  check_rule(rule, {"s_load_b32 s4, s[0:1], 0\ns_load_b32 s5, s[0:1], 0\ns_waitcnt lgkmcnt(@)\ns_mov_b32 s6, s4", "1",
                    "0", "reads s4"});
  check_rule(rule, {"v_mov_b32 v5, s0\nv_mov_b32 v6, s1\nflat_load_b32 v2, v[5:6]\ns_waitcnt vmcnt(0) @" + use, "",
                    "lgkmcnt(0)", "lgkmcnt(0)"});
  check_rule(rule,
             {"lds_param_load v1, attr0.x\nlds_param_load v2, attr0.y\nv_interp_p10_f32 v3, v1, v0, v1 wait_exp:@", "2",
              "1", "expcnt(1)"});
}

TEST_CASE("a wait counts only on the path that has it") {
  check_rule(
      Rule::missing_wait,
      {"ds_load_b32 v2, v0\ns_cmp_eq_u32 0, @\ns_cbranch_scc1 skip\ns_waitcnt lgkmcnt(0)\nskip: v_mov_b32 v3, v2", "0",
       "1", "reads v2"});
  check_rule(
      Rule::missing_wait,
      {"again: v_mov_b32 v3, v2\nds_load_b32 v2, v0\ns_add_u32 s4, s4, 1\ns_cmp_lt_u32 s4, @\ns_cbranch_scc1 again",
       "2", "1", "reads v2"});
}

TEST_CASE("paths that no wave takes can be checked too") {
  Machine machine;
  const std::string load = "ds_load_b32 v2, v0\ns_cbranch_execz skip\n";
  const Program broken(machine.assemble(load + "s_waitcnt 0\nskip: v_mov_b32 v3, v2"), machine.info);
  CHECK_NOTHROW(machine.run(broken));
  CHECK_THROWS_AS(broken.check_every_path(), Fault);
  CHECK_NOTHROW(
      Program(machine.assemble(load + "skip: s_waitcnt 0\nv_mov_b32 v3, v2"), machine.info).check_every_path());
}

// Each turn of the loop leaves another subset of fourteen loads outstanding.
TEST_CASE("the checks go on when a program has too many histories to remember") {
  std::string text = "s_mov_b32 s4, 1\nagain: s_waitcnt lgkmcnt(0)\ns_mul_i32 s4, s4, 0x9e3779b5\n";
  for (unsigned i = 1; i <= 14; ++i) {
    text += "s_bitcmp1_b32 s4, " + std::to_string(i + 12) + "\ns_cbranch_scc1 2\nds_load_b32 v" + std::to_string(i) +
            ", v0\n";
  }
  text += "s_add_u32 s5, s5, 1\ns_cmp_lt_u32 s5, 1200\ns_cbranch_scc1 again\n@\nv_mov_b32 v15, 0\n";
  for (unsigned i = 1; i <= 14; ++i) text += "v_mov_b32 v15, v" + std::to_string(i) + '\n';
  check_rule(Rule::missing_wait, {text, "", "s_waitcnt lgkmcnt(0)", "ds_load_b32"});
}

TEST_CASE("overwriting what is being exported is a fault") {
  check_rule(Rule::export_source, {"exp mrt0 v0, v1, off, off\n@\nv_mov_b32 v1, v0", "", "s_waitcnt expcnt(0)",
                                   "writes v1 without s_waitcnt expcnt(0)"});
}

TEST_CASE("using a transcendental's result too soon is a fault") {
  const Rule rule = Rule::transcendental_use;
  const std::string text = "v_rcp_f32 v1, v0\n@\nv_add_f32 v2, v1, v0";
  const std::string message = "the result of the v_rcp_f32 at offset 0x4 too soon";
  check_rule(rule, {text, "s_nop 7", "s_waitcnt_depctr 0xfff", message});
  check_rule(rule, {text, valus(5), valus(6), message});
  check_rule(rule, {text, "v_exp_f32 v3, v0", "v_exp_f32 v3, v0\nv_log_f32 v4, v0", message});
}

TEST_CASE("a permute straight after v_cmpx is a fault") {
  check_rule(Rule::permlane_after_cmpx,
             {"v_cmpx_eq_u32 v0, v0\n@\nv_permlanex16_b32 v1, v0, 0, 0", "v_nop", valus(1), "follows v_cmpx"});
}

TEST_CASE("a parameter load that overtakes a VALU is a fault") {
  const Rule rule = Rule::parameter_load_after_valu;
  check_rule(rule, {"v_mov_b32 v2, v1\n" + valus(3) + "\nlds_param_load v1, attr0.x wait_vdst:@", "4", "3",
                    "needs wait_vdst:3"});
  check_rule(rule, {"v_mov_b32 v1, 0\nv_rcp_f32 v3, v0\nlds_param_load v1, attr0.x wait_vdst:@", "1", "0",
                    "needs wait_vdst:0"});
}

TEST_CASE("a parameter load that overtakes a memory instruction is a fault") {
  check_rule(Rule::parameter_load_after_memory,
             {"ds_store_b32 v0, v1\n@\nlds_param_load v1, attr0.x", "", "s_waitcnt_depctr 0xffe3", "vm_vsrc(0)"});
}

TEST_CASE("results from both sides of a write to exec are a fault in wave64") {
  const std::string text = "v_mov_b32 v1, 1\ns_mov_b64 exec, 15\nv_mov_b32 v2, 2\n@\nv_add_nc_u32 v3, v1, v2";
  check_rule(Rule::partial_forwarding,
             {text, "", "s_waitcnt_depctr 0xfff", "offsets 0x4 and 0xc, between which exec changed", 64});
  check_rule(Rule::partial_forwarding, {text, valus(4), valus(5), "exec changed", 64});
}

TEST_CASE("reading a lane mask that an SALU overwrote is a fault in wave64") {
  const std::string mask = "v_cndmask_b32 v1, v0, v0, s[4:5]\n";
  check_rule(Rule::mask_write,
             {mask + "s_mov_b64 s[4:5], 0\n@\ns_mov_b32 s6, s5", "", "s_waitcnt_depctr 0xfffe", "sa_sdst(0)", 64});
  check_rule(Rule::mask_write,
             {mask + "v_mov_b32 v2, @\ns_mov_b64 s[4:5], 0\ns_mov_b32 s6, s5", "1", "s8", "sa_sdst(0)", 64});
}

TEST_CASE("a program beyond the hardware's limits is refused") {
  const std::vector<uint32_t> code = {0xbfb00000};
  CHECK_THROWS_WITH(Program(code, {.name = "big", .lds_bytes = 65540}),
                    "big declares 0 VGPRs, 65540 bytes of LDS and 0 of scratch; the limits are 256, 65536 and 262144");
}

}  // namespace scoria::amd
