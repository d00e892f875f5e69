// The hazards of rules.h, from Rule::transcendental_use on.
#include <algorithm>

#include "backend_amd/emulator/checks/history.h"
#include "backend_amd/isa/printer.h"

namespace scoria::amd::emulator {
namespace {

constexpr size_t parameter_load_window = 15;
constexpr size_t forwarding_window = 8;

bool waits_for(const Instruction& in, int32_t counter) {
  return in.opcode == Opcode::s_waitcnt_depctr && depctr::waits_for(in.immediate, counter);
}

bool is_memory(const OpcodeInfo& op) { return op.is_vmem() || op.format == Format::ds; }
bool is_transcendental(const Located& at) { return info(at.instruction.opcode).has(trait::transcendental); }

std::array<uint64_t, 2> scalars_of(const RegisterList& list) {
  std::array<uint64_t, 2> set{};
  for (const RegisterRange range : list) {
    for (unsigned code = range.first; code < range.first + range.count && code < exec.code; ++code) {
      set[code / 64] |= uint64_t{1} << code % 64;
    }
  }
  return set;
}

}  // namespace

void Hazards::check_forwarding(const Issue& now) const {
  // A bit for each recent VALU that was the last to write one of the sources.
  unsigned producers = 0;
  std::vector<uint16_t> sources;
  for (const RegisterRange range : now.reads) {
    for (unsigned i = 0; i < range.count && range.is_vgpr(); ++i) sources.push_back(range.first + i);
  }
  unsigned transcendentals = 0;
  for (size_t age = 0; age < std::min(recent_.size(), forwarding_window) && !sources.empty(); ++age) {
    const Located& earlier = *recent_[age].at;
    const RegisterList written = registers_written(earlier.instruction, now.flow.info.wave_size);
    const bool produces = std::erase_if(sources, [&](uint16_t code) { return written.overlaps({code, 1}); }) != 0;
    producers |= produces << age;
    if (produces && is_transcendental(earlier) && age <= 5 && transcendentals <= 1) {
      now.flow.report(
          Rule::transcendental_use, now.at,
          fmt::format("it reads the result of the {} at offset {:#x} too soon, without s_waitcnt_depctr va_vdst(0)",
                      info(earlier.instruction.opcode).name, earlier.offset));
    }
    transcendentals += is_transcendental(earlier);
  }

  for (size_t second = 0; second <= 4; ++second) {
    bool exec_changed = false;
    for (size_t first = second + 1; first <= second + 3 && first < recent_.size(); ++first) {
      exec_changed |= recent_[first].precedes_exec_write;
      if (!exec_changed || (producers >> first & producers >> second & 1) == 0) continue;
      now.flow.report(Rule::partial_forwarding, now.at,
                      fmt::format("it reads results from offsets {:#x} and {:#x}, between which exec changed, without "
                                  "s_waitcnt_depctr va_vdst(0)",
                                  recent_[first].at->offset, recent_[second].at->offset));
    }
  }
}

void Hazards::check_parameter_load(const Issue& now) const {
  const RegisterRange dst{now.in.dst.code, 1};
  const unsigned wave_size = now.flow.info.wave_size;
  if (std::any_of(memory_operands_.begin(), memory_operands_.end(), [&](RegisterRange r) { return r.overlaps(dst); })) {
    now.flow.report(Rule::parameter_load_after_memory, now.at,
                    "it writes a register of a memory instruction without s_waitcnt_depctr vm_vsrc(0)");
  }
  bool in_order = true;
  for (size_t age = 0; age < recent_.size(); ++age) {
    const Located& earlier = *recent_[age].at;
    in_order &= !is_transcendental(earlier);
    if (!registers_read(earlier.instruction, wave_size).overlaps(dst) &&
        !registers_written(earlier.instruction, wave_size).overlaps(dst)) {
      continue;
    }
    const size_t limit = in_order ? age : 0;
    if (now.in.wait <= limit) return;
    now.flow.report(Rule::parameter_load_after_valu, now.at,
                    fmt::format("it writes a register of the {} at offset {:#x}, and needs wait_vdst:{}",
                                info(earlier.instruction.opcode).name, earlier.offset, limit));
  }
}

void Hazards::track_masks(const Issue& now) {
  if (waits_for(now.in, depctr::sa_sdst)) read_as_mask_ = overwritten_masks_ = {};
  const ScalarSet reads = scalars_of(now.reads);
  const ScalarSet writes = scalars_of(now.writes);
  for (size_t i = 0; i < reads.size(); ++i) {
    if ((reads[i] & overwritten_masks_[i]) != 0 && (now.op.is_salu() || now.op.is_valu())) {
      now.flow.report(
          Rule::mask_write, now.at,
          "it reads an SGPR that was overwritten after its use as a lane mask, without s_waitcnt_depctr sa_sdst(0)");
    }
    overwritten_masks_[i] &= ~writes[i];
    if (now.op.is_salu()) overwritten_masks_[i] |= writes[i] & read_as_mask_[i];
  }
  const bool has_literal = std::any_of(now.in.src.begin(), now.in.src.end(), [](Operand s) { return s.is_literal(); });
  if (!now.op.is_valu() || (reads == ScalarSet{} && !has_literal)) return;
  RegisterList mask;
  if (now.op.src[2] == Type::mask) mask.add(now.in.src[2], 2);
  if (now.op.has(trait::reads_vcc)) mask.add(vcc, 2);
  read_as_mask_ = scalars_of(mask);
}

void Hazards::track_valus(const Issue& now) {
  const bool drains = is_memory(now.op) || now.op.format == Format::exp || waits_for(now.in, depctr::va_vdst) ||
                      (now.op.format == Format::ldsdir && now.in.wait == 0);
  if (drains) recent_.clear();
  if (now.op.is_valu()) {
    recent_.insert(recent_.begin(), {&now.at, false});
    if (recent_.size() > (now.flow.loads_parameters ? parameter_load_window : forwarding_window)) recent_.pop_back();
    if (now.in.opcode != Opcode::v_nop) follows_cmpx_ = now.op.has(trait::writes_exec);
  } else if (now.flow.info.wave_size == 64 && !recent_.empty() && now.writes.overlaps({exec.code, 2})) {
    recent_.front().precedes_exec_write = true;
  }
}

void Hazards::track_memory_operands(const Issue& now) {
  if (now.op.is_valu() || now.op.format == Format::exp || waits_for(now.in, depctr::vm_vsrc) ||
      (now.in.opcode == Opcode::s_waitcnt && now.in.immediate == 0)) {
    memory_operands_.clear();
  }
  if (!is_memory(now.op)) return;
  for (const RegisterList* list : {&now.reads, &now.writes}) {
    for (const RegisterRange range : *list) {
      const auto place = std::lower_bound(memory_operands_.begin(), memory_operands_.end(), range);
      if (range.is_vgpr() && (place == memory_operands_.end() || *place != range))
        memory_operands_.insert(place, range);
    }
  }
}

void Hazards::issue(const Issue& now) {
  if (now.op.is_valu()) check_forwarding(now);
  if (now.op.format == Format::ldsdir) check_parameter_load(now);
  if (follows_cmpx_ && now.op.name.starts_with("v_permlane")) {
    now.flow.report(Rule::permlane_after_cmpx, now.at, "it follows v_cmpx with no other VALU between them");
  }
  if (now.flow.info.wave_size == 64) track_masks(now);
  if (now.flow.loads_parameters) track_memory_operands(now);
  track_valus(now);
}

}  // namespace scoria::amd::emulator
