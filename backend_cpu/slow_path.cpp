#include "backend_cpu/slow_path.h"

#include <cstring>
#include <utility>

namespace scoria::cpu {
namespace {

template <size_t Bytes>
void copy_lanes(Worker& worker) {
  const SlowAccess access = worker.slow_access;
  const AccessShape shape = access.shape;
  for (uint32_t lane = 0; lane < shape.lanes; ++lane) {
    if (shape.stores && !(access.active_lanes >> lane & 1)) continue;
    const uint32_t place = shape.gathers ? lane * shape.lane_bytes() : shape.lead() + lane * shape.stride;
    uint32_t offset = shape.gathers ? std::exchange(worker.lane_tables[0][lane], place) : access.window_offset + place;
    std::byte* staged = worker.bounce.data() + place;
    for (uint32_t component = 0; component < shape.components; ++component, offset += Bytes, staged += Bytes) {
      const bool in_bounds = uint64_t{offset} + Bytes <= access.size;
      if (shape.stores) {
        if (in_bounds) std::memcpy(access.base + offset, staged, Bytes);
      } else if (in_bounds) {
        std::memcpy(staged, access.base + offset, Bytes);
      } else {
        std::memset(staged, 0, Bytes);
      }
    }
  }
}

}  // namespace

void run_slow_access(Worker* worker) {
  switch (worker->slow_access.shape.component_bytes) {
    case 1: return copy_lanes<1>(*worker);
    case 2: return copy_lanes<2>(*worker);
    case 4: return copy_lanes<4>(*worker);
    default: return copy_lanes<8>(*worker);
  }
}

}  // namespace scoria::cpu
