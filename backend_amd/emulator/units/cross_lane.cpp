// Moves between lanes, and between registers that are chosen at run time.
#include <algorithm>

#include "backend_amd/emulator/units/lanes.h"
#include "backend_amd/emulator/units/units.h"

SCORIA_BEGIN_AVX2
namespace scoria::amd::emulator {
namespace {

unsigned selected_lane(const Wave& wave, const Step& step) { return wave.scalar(step.src[1].low) & (wave.size - 1); }

void read_lane(Wave& wave, const Step& step) {
  wave.scalars[step.dst.low.scalar] = wave.row(step.src[0].low)[selected_lane(wave, step)];
}

void read_first_lane(Wave& wave, const Step& step) {
  wave.scalars[step.dst.low.scalar] = wave.row(step.src[0].low)[std::countr_zero(wave.active()) % 64];
}

void write_one_lane(Wave& wave, const Step& step) {
  wave.row(step.dst.low)[selected_lane(wave, step)] = wave.scalar(step.src[0].low);
}

// In wave32 it does nothing.
void swap_halves(Wave& wave, const Step& step) {
  if (wave.size == 32) return;
  const uint32_t* source = wave.row(step.src[0].low);
  std::rotate_copy(source, source + 32, source + 64, wave.temporary(0));
  copy_lanes(wave.row(step.dst.low), wave.temporary(0), wave.active());
}

void swap_registers(Wave& wave, const Step& step) {
  copy_lanes(wave.temporary(0), wave.row(step.dst.low), wave.active());
  copy_lanes(wave.row(step.dst.low), wave.row(step.src[0].low), wave.active());
  copy_lanes(wave.row(step.src[0].low), wave.temporary(0), wave.active());
}

uint32_t* relative_row(const Wave& wave, const Step& step, Operand base) {
  const uint64_t index = uint64_t{base.index()} + wave.scalars[m0.code];
  const unsigned declared = wave.group->flow->info.vgprs;
  if (index >= declared) {
    wave.report(Rule::register_count, step,
                fmt::format("v{} is beyond the {} VGPRs that are declared", index, declared));
  }
  return wave.row(vgpr(index));
}

void move_from_relative(Wave& wave, const Step& step) {
  copy_lanes(wave.row(step.dst.low), relative_row(wave, step, step.origin->instruction.src[0]), wave.active());
}

void move_to_relative(Wave& wave, const Step& step) {
  uint32_t* dst = relative_row(wave, step, step.origin->instruction.dst);
  const Place source = step.src[0].low;
  source.row != 0 ? copy_lanes(dst, wave.row(source), wave.active())
                  : fill_lanes(dst, wave.scalar(source), wave.active());
}

// The lane that ds_swizzle_b32 reads, among 32. The rotating and FFT patterns, from 0xc000, are refused before.
unsigned swizzled_lane(uint32_t pattern, unsigned lane) {
  if (pattern >> 15 != 0) return (lane & 28) | (pattern >> 2 * (lane & 3) & 3);
  return ((lane & pattern) | pattern >> 5) ^ pattern >> 10;
}

// These go through the LDS's crossbar but not its memory. Each 32 lanes are on their own, and inactive ones give 0.
void permute_through_lds(Wave& wave, const Step& step) {
  const Instruction& in = step.origin->instruction;
  const bool is_swizzle = in.opcode == Opcode::ds_swizzle_b32;
  if (is_swizzle && in.immediate >= 0xc000) wave.report(Rule::unknown_encoding, step, "this pattern is not emulated");
  const uint32_t* address = wave.row(in.src[Instruction::address]);
  const uint32_t* data = is_swizzle ? address : wave.row(in.src[Instruction::data]);
  const uint64_t active = wave.active();
  uint32_t* result = wave.temporary(0);
  fill_lanes(result, 0, active);
  for (uint64_t rest = active; rest != 0; rest &= rest - 1) {
    const unsigned lane = std::countr_zero(rest);
    const unsigned chosen = is_swizzle ? swizzled_lane(in.immediate, lane) : (address[lane] + in.immediate) / 4;
    const unsigned other = (lane & 32) | (chosen & 31);
    if (in.opcode == Opcode::ds_permute_b32) {
      result[other] = data[lane];
    } else if ((active >> other & 1) != 0) {
      result[lane] = data[other];
    }
  }
  copy_lanes(wave.row(in.dst), result, active);
}

Words pick_from_row(const uint32_t* row, Words selectors) {
  const auto permute = [&](unsigned at) {
    return (Words)_mm256_permutevar8x32_epi32((__m256i)load(row + at), (__m256i)selectors);
  };
  return choose((Ints)(selectors << 28), permute(8), permute(0));
}

}  // namespace

void permute_rows(Wave& wave, const Step& step) {
  const uint64_t active = wave.active();
  const uint64_t readable = (step.parameter & permute::fetch_inactive) != 0 ? ~uint64_t{0} : active;
  const uint64_t all_selectors = wave.scalar(step.src[1]);
  const unsigned crossing = (step.parameter & permute::other_row) != 0 ? 16 : 0;
  uint64_t found = 0;
  for (unsigned half = 0; half < 16; half += 8) {
    const Words selectors = splat(static_cast<uint32_t>(all_selectors >> 4 * half)) >> 4 * lane_numbers() & 15;
    const Ints has_source = expand(step.src[2].low.constant >> half);
    for (unsigned row = 0; row < wave.size; row += 16) {
      const unsigned source = row ^ crossing;
      const Ints is_found = has_source & ((splat(static_cast<uint32_t>(readable >> source)) >> selectors & 1) != 0);
      store(wave.row(step.dst.low) + row + half,
            pick_from_row(wave.row(step.src[0].low) + source, selectors) & (Words)is_found);
      found |= compress(is_found) << (row + half);
    }
  }
  if ((step.parameter & permute::narrows_exec) == 0) return;
  const uint32_t masks = step.src[2].high.constant;
  const uint64_t enabled = (masks & 0xffff) * _pdep_u64(masks >> 16, 0x0001000100010001);
  wave.set_mask(Place::saved_exec, active);
  wave.set_mask(exec.code, active & enabled & ((step.parameter & permute::missing_is_zero) != 0 ? enabled : found));
}

Handler cross_lane_handler(Opcode opcode) {
  switch (opcode) {
    case Opcode::v_readlane_b32: return read_lane;
    case Opcode::v_readfirstlane_b32: return read_first_lane;
    case Opcode::v_writelane_b32: return write_one_lane;
    case Opcode::v_permlane64_b32: return swap_halves;
    case Opcode::v_swap_b32: return swap_registers;
    case Opcode::v_movrels_b32: return move_from_relative;
    case Opcode::v_movreld_b32: return move_to_relative;
    case Opcode::ds_swizzle_b32:
    case Opcode::ds_permute_b32:
    case Opcode::ds_bpermute_b32: return permute_through_lds;
    default: return nullptr;
  }
}

}  // namespace scoria::amd::emulator
SCORIA_END_AVX2
