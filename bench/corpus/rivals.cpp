#include "bench/corpus/rivals.h"

namespace scoria::bench {

const Rival& radv() {
  constexpr uint64_t vgpr_granule = 24;  // In wave32 on gfx1100.
  static const Rival rival = {
      .name = "RADV",
      .device = "amd",
      .environment = {{"RADV_FORCE_FAMILY", "navi31"},
                      {"RADV_DEBUG", "nocache"},
                      {"RADV_PERFTEST", "cswave32,pswave32,gewave32"}},
      .metrics = {{"instructions", {"instructions"}, {"Instructions"}},
                  {"code_bytes", {"code_bytes"}, {"Code size"}},
                  {"vgprs", {"vgprs"}, {"VGPRs"}, vgpr_granule},
                  {"used_vgprs", {"vgprs"}, {"Pre-Sched VGPRs"}}},
  };
  return rival;
}

const Rival& anv() {
  static const Rival rival = {
      .name = "ANV",
      .device = "intel",
      // It would also try each pixel shader in SIMD32, which would count against its time.
      .environment = {{"INTEL_SIMD_DEBUG", "fs8,fs16"}},
      .chooses_width = true,
      .metrics = {{"instructions", {"instructions", "syncs"}, {"Instruction Count"}},
                  {"sends", {"sends"}, {"SEND Count"}}},
  };
  return rival;
}

}  // namespace scoria::bench
