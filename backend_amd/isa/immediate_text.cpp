#include "backend_amd/isa/immediate_text.h"

#include <fmt/core.h>

#include <bit>
#include <span>
#include <string_view>

namespace scoria::amd {
namespace {

struct Counter {
  std::string_view name;
  unsigned position;
  unsigned maximum;
};

constexpr auto wait_counters = std::to_array<Counter>({{"vmcnt", 10, 63}, {"expcnt", 0, 7}, {"lgkmcnt", 4, 63}});
constexpr auto dependency_counters = std::to_array<Counter>({
    {"depctr_hold_cnt", 7, 1},
    {"depctr_sa_sdst", 0, 1},
    {"depctr_va_vdst", 12, 15},
    {"depctr_va_sdst", 9, 7},
    {"depctr_va_ssrc", 8, 1},
    {"depctr_va_vcc", 1, 1},
    {"depctr_vm_vsrc", 2, 7},
});

// The counters that are waited for, or all of them if none is.
std::string counters_text(std::span<const Counter> counters, unsigned bits) {
  std::string all;
  std::string waited;
  for (const Counter& counter : counters) {
    const unsigned value = bits >> counter.position & counter.maximum;
    const std::string text = fmt::format(" {}({})", counter.name, value);
    all += text;
    if (value != counter.maximum) waited += text;
  }
  return (waited.empty() ? all : waited).substr(1);
}

std::string delay_text(unsigned bits) {
  const auto dependency = [](unsigned id) {
    if (id <= 4) return fmt::format("VALU_DEP_{}", id);
    if (id <= 7) return fmt::format("TRANS32_DEP_{}", id - 4);
    return id == 8 ? std::string("FMA_ACCUM_CYCLE_1") : fmt::format("SALU_CYCLE_{}", id - 8);
  };
  std::string text;
  if (const unsigned first = bits & 15) text += " | instid0(" + dependency(first) + ')';
  if (const unsigned skip = bits >> 4 & 7)
    text += skip == 1 ? " | instskip(NEXT)" : fmt::format(" | instskip(SKIP_{})", skip - 1);
  if (const unsigned second = bits >> 7 & 15) text += " | instid1(" + dependency(second) + ')';
  return text.empty() ? "0" : text.substr(3);
}

}  // namespace

std::string program_control_text(Opcode opcode, int32_t immediate) {
  constexpr int32_t unnamed_dependency_bits = 0x60;
  switch (opcode) {
    case Opcode::s_code_end:
    case Opcode::s_barrier:
    case Opcode::s_endpgm: return immediate == 0 ? "" : std::to_string(immediate);
    case Opcode::s_waitcnt: return counters_text(wait_counters, immediate);
    case Opcode::s_delay_alu: return delay_text(immediate);
    case Opcode::s_waitcnt_depctr:
      if ((immediate & unnamed_dependency_bits) == 0) return counters_text(dependency_counters, immediate);
      [[fallthrough]];
    case Opcode::s_clause:
    case Opcode::s_set_inst_prefetch_distance: return fmt::format("{:#x}", immediate);
    case Opcode::s_sendmsg:
      if (immediate == message::dealloc_vgprs) return "sendmsg(MSG_DEALLOC_VGPRS)";
      return immediate == message::gs_alloc_req ? "sendmsg(MSG_GS_ALLOC_REQ)" : std::to_string(immediate);
    default:
      return immediate <= 64 || info(opcode).has(trait::branches) ? std::to_string(immediate)
                                                                  : fmt::format("{:#x}", immediate);
  }
}

std::string swizzle_text(uint32_t pattern) {
  if (pattern >> 8 == 0x80) {
    return fmt::format("swizzle(QUAD_PERM,{},{},{},{})", pattern & 3, pattern >> 2 & 3, pattern >> 4 & 3,
                       pattern >> 6 & 3);
  }
  if (pattern >> 15 != 0) return std::to_string(pattern);
  const unsigned kept = pattern & 31;
  const unsigned set = pattern >> 5 & 31;
  const unsigned flipped = pattern >> 10;
  if (kept == 31 && set == 0 && std::has_single_bit(flipped)) return fmt::format("swizzle(SWAP,{})", flipped);
  if (kept == 31 && set == 0 && flipped != 0 && std::has_single_bit(flipped + 1)) {
    return fmt::format("swizzle(REVERSE,{})", flipped + 1);
  }
  const unsigned group = 32 - kept;
  if (group > 1 && std::has_single_bit(group) && set < group && flipped == 0) {
    return fmt::format("swizzle(BROADCAST,{},{})", group, set);
  }
  std::string bits;
  for (unsigned bit = 5; bit-- > 0;) {
    const unsigned from_zero = (set ^ flipped) >> bit & 1;
    const unsigned from_one = ((kept | set) ^ flipped) >> bit & 1;
    bits += "0pi1"[2 * from_zero + from_one];
  }
  return "swizzle(BITMASK_PERM,\"" + bits + "\")";
}

std::string dpp_text(const Dpp& dpp) {
  const uint32_t control = dpp.control;
  const auto list = [&](unsigned count, unsigned width) {
    std::string text;
    for (unsigned i = 0; i < count; ++i) text += fmt::format(",{}", control >> width * i & ((1U << width) - 1));
    return '[' + text.substr(1) + ']';
  };
  const char* fetch_inactive = dpp.fetch_inactive ? " fi:1" : "";
  if (dpp.kind == Dpp::Kind::dpp8) return "dpp8:" + list(8, 3) + fetch_inactive;

  constexpr std::array<std::string_view, 8> rows = {"shl", "shr", "ror", "", "", "share", "xmask", ""};
  std::string text = fmt::format("row_{}:{}", rows[control >> 4 & 7], control & 15);
  if (control < Dpp::row_shl) text = "quad_perm:" + list(4, 2);
  if (control == Dpp::row_mirror) text = "row_mirror";
  if (control == Dpp::row_half_mirror) text = "row_half_mirror";
  return fmt::format("{} row_mask:{:#x} bank_mask:{:#x}{}{}", text, dpp.row_mask, dpp.bank_mask,
                     dpp.bound_ctrl ? " bound_ctrl:1" : "", fetch_inactive);
}

std::string export_target_text(unsigned target) {
  using namespace export_target;
  if (target < mrtz) return fmt::format("mrt{}", target);
  if (target == mrtz) return "mrtz";
  if (target < prim) return fmt::format("pos{}", target - pos0);
  return target == prim ? "prim" : fmt::format("dual_src_blend{}", target - dual_src_blend0);
}

}  // namespace scoria::amd
