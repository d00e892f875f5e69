// Memory accesses by whole slices. Inactive lanes load too, which is harmless inside the bounds.
#include <algorithm>
#include <bit>

#include "backend_cpu/select/memory_access.h"

namespace scoria::cpu {
namespace {

using ir::Space;

// The lanes of a slice, a stride apart.
struct Run {
  Region memory;
  Scalar offset;  // Of its first lane.
  int32_t stride = 0;
  bool is_safe = false;
  const Slice* mask = nullptr;  // Null if every lane is active. Only a dense store looks at it.
};

bool is_dense_store(const MemoryAccess& access, int32_t stride) {
  return access.is_store && stride == 4 && access.bits == 32 && access.components == 1 && access.space != Space::global;
}

// A device address has no bounds to make a stray access safe, and only a dense store can take a mask.
bool needs_every_lane(const MemoryAccess& access, int32_t stride) {
  return !access.s.mask.empty() &&
         (access.space == Space::global || (access.is_store && !is_dense_store(access, stride)));
}

Components load_run(const MemoryAccess& load, const Run& run) {
  const OpenWindow window(load, {run.memory, run.offset, load.shape(run.stride, run.stride == 0 ? 1 : slice_lanes)},
                          run.is_safe);
  return load_lanes(load.s.a, {window.address(), run.stride}, load.bits, load.components);
}

void store_run(const MemoryAccess& store, const Run& run, uint32_t slice) {
  Assembler& a = store.s.a;
  Components values;
  for (unsigned i = 0; i < store.components; ++i) values[i] = store.s.values.lanes(*store.data[i].def())[slice];
  const Window window = {run.memory, run.offset, store.shape(run.stride, slice_lanes)};
  if (is_dense_store(store, run.stride) && (run.mask || !run.is_safe)) {
    if (run.is_safe && !store.size) {
      // No other thread sees shared or private memory, so inactive lanes may store what was there.
      const Operand address = OpenWindow(store, window, true).address();
      return a.store(X86::store_vector, address, blend(a, *run.mask, values[0], {a.vector_reg(address)}, 32).low);
    }
    const Reg mask = run.mask ? a.vector_reg(run.mask->low) : Reg::none;
    a.check(X86::store_dense, window, a.vector_reg(values[0].low), mask);
    return;
  }
  const OpenWindow opened(store, window, run.is_safe);
  store_lanes(a, {opened.address(), run.stride}, store.bits, std::span(values).first(store.components));
  opened.commit(a);
}

const Slice* mask_of(const Selection& s, uint32_t slice) { return s.mask.empty() ? nullptr : &s.mask[slice]; }

// The lanes whose address is not that of the slice's first lane plus their own number of strides.
Reg strays(Assembler& a, const Slice& address, unsigned bits, int32_t stride) {
  if (bits == 32) {
    VectorConstant steps;
    for (uint32_t lane = 0; lane < slice_lanes; ++lane) steps[lane] = lane * stride;
    const Reg expected = a.vector(X86::vpaddd, a.vector(X86::vpbroadcastd, address.low), a.constant(steps));
    return a.vector(X86::vpxor, a.vector(X86::vpcmpeqd, expected, address.low), a.ones());
  }
  const Reg first = a.vector(X86::vpbroadcastq, address.low);
  Slice matches;
  for (const auto& [half, lanes] : wide_lanes) {
    std::array<int64_t, 4> steps = {};
    std::ranges::transform(lanes, steps.begin(), [&](int64_t lane) { return lane * stride; });
    matches.*half = a.vector(
        X86::vpcmpeqq, a.vector(X86::vpaddq, first, a.constant(std::bit_cast<VectorConstant>(steps))), address.*half);
  }
  return a.vector(X86::vpxor, low_words(a, matches), a.ones());
}

// The lanes that rule out vector moves, merged into one register. `guessed` is the address, if its stride is a guess.
Reg obstacles(const MemoryAccess& access, const ir::Instr* guessed, int32_t stride) {
  Selection& s = access.s;
  Reg any = Reg::none;
  const auto add = [&](Operand lanes) {
    any = any == Reg::none ? s.a.vector_reg(lanes) : s.a.vector(X86::vpor, any, lanes);
  };
  for (uint32_t slice = 0; slice < s.plan.slices; ++slice) {
    const Slice* mask = mask_of(s, slice);
    if (needs_every_lane(access, stride)) add(complement(s.a, *mask).low);
    if (!guessed) continue;
    const Slice own = {strays(s.a, s.values.lanes(*guessed)[slice], guessed->bits, stride)};
    add(mask ? both(s.a, own, *mask).low : own.low);
  }
  return any;
}

// Copies results to registers that two paths share, which the first call makes.
void merge_results(const MemoryAccess& load, const BatchComponents& from, BatchComponents& to) {
  Assembler& a = load.s.a;
  for (uint32_t slice = 0; slice < load.s.plan.slices && !load.is_store; ++slice) {
    for (unsigned i = 0; i < load.components; ++i) {
      for (const auto& [half, lanes] : std::span(wide_lanes).first(load.bits == 64 ? 2 : 1)) {
        Operand& shared = to[slice][i].*half;
        if (shared.is_none()) shared = a.new_reg(RegClass::vector);
        a.copy(shared.reg, (from[slice][i].*half).reg);
      }
    }
  }
}

// One more than the greatest offset at which the access fits, in every lane.
Operand offset_limit(const MemoryAccess& load, Scalar size) {
  Assembler& a = load.s.a;
  const uint32_t overhang = load.bytes() * load.components - 1;
  if (size.is_constant()) return a.splat(std::max<uint64_t>(size.addend, overhang) - overhang);
  const Reg at_least = a.vector(X86::vpmaxud, load.s.values.lanes(*load.size)[0].low, a.splat(overhang));
  return a.vector(X86::vpsubd, at_least, a.splat(overhang));
}

BatchComponents access_known_runs(const MemoryAccess& access) {
  Selection& s = access.s;
  const ir::Shape shape = s.uniformity.shape(access.offset);
  const auto stride = static_cast<int32_t>(shape.lane_stride);
  const bool related = shape.kind == ir::Shape::Kind::affine;
  const Region memory = access.uniform_region();
  const bool is_safe = access.is_always_inside(memory);
  BatchComponents results;

  const AccessShape whole_batch = access.shape(stride, s.plan.lanes());
  if (!access.is_store && related && shape.register_stride == shape.lane_stride * slice_lanes &&
      whole_batch.window_bytes() <= max_window_bytes) {
    const Operand first = OpenWindow(access, {memory, s.values.scalar(access.offset), whole_batch}, is_safe).address();
    for (uint32_t slice = 0; slice < s.plan.slices; ++slice) {
      results[slice] =
          load_lanes(s.a, {first + int64_t{stride} * slice_lanes * slice, stride}, access.bits, access.components);
    }
    return results;
  }
  for (uint32_t slice = 0; slice < s.plan.slices; ++slice) {
    const Run run = {memory, s.values.scalar(access.offset, slice), stride, is_safe, mask_of(s, slice)};
    if (access.is_store) {
      store_run(access, run, slice);
    } else {
      results[slice] = slice > 0 && related && shape.register_stride == 0 ? results[0] : load_run(access, run);
    }
  }
  return results;
}

BatchComponents access_guessed_runs(const MemoryAccess& access, const ir::Instr& address, int32_t stride) {
  Selection& s = access.s;
  BatchComponents results;
  for (uint32_t slice = 0; slice < s.plan.slices; ++slice) {
    const Reg lanes = s.a.vector_reg(s.values.lanes(address)[slice].low);
    const Scalar first = {s.a.scalar(X86::to_scalar, scalar_bytes(address), lanes, {})};
    const Run run = access.space == Space::global
                        ? Run{access.region(first, {}), s.values.scalar(access.offset), stride}
                        : Run{access.uniform_region(), first, stride, false, mask_of(s, slice)};
    if (access.is_store) {
      store_run(access, run, slice);
    } else {
      results[slice] = load_run(access, run);
    }
  }
  return results;
}

}  // namespace

BatchComponents access_affine(const MemoryAccess& access, const ir::Instr& address, int32_t stride) {
  Selection& s = access.s;
  const bool is_guess = s.uniformity.shape(address).is_varying();
  if (!is_guess && !needs_every_lane(access, stride)) return access_known_runs(access);

  const auto [affine, otherwise, done] = std::array{s.a.new_block(), s.a.new_block(), s.a.new_block()};
  const Reg lanes = obstacles(access, is_guess ? &address : nullptr, stride);
  s.a.branch_any(lanes, lanes, otherwise, affine);
  s.a.start(affine);
  BatchComponents results;
  merge_results(access, is_guess ? access_guessed_runs(access, address, stride) : access_known_runs(access), results);
  s.a.jump(done);

  s.a.start(otherwise);
  s.a.mark_cold();
  merge_results(access, access_each_lane(access), results);
  s.a.start(done);
  return results;
}

BatchComponents gather(const MemoryAccess& load) {
  Selection& s = load.s;
  const Region memory = load.uniform_region();
  const Lanes offsets = s.values.lanes(load.offset);
  const bool is_safe = load.is_always_inside(memory);
  const Operand limit = is_safe ? Operand() : offset_limit(load, memory.size);
  AccessShape shape = load.shape(0, slice_lanes);
  shape.gathers = true;
  BatchComponents results;
  for (uint32_t slice = 0; slice < s.plan.slices; ++slice) {
    Operand start = memory.start;
    Operand own = offsets[slice].low;
    if (is_safe) {
      s.a.store(X86::store_vector, lane_table(0), own);
    } else {
      if (const Slice* mask = mask_of(s, slice)) own = both(s.a, {own}, *mask).low;
      const Reg outside = s.a.vector(X86::vpcmpeqd, s.a.vector(X86::vpmaxud, own, limit), own);
      start = Operand::at(s.a.check(X86::gather_window, {memory, {}, shape}, s.a.vector_reg(own), outside));
    }
    results[slice] = load_lanes(s.a, {.first = start, .gathered = true}, load.bits, load.components);
  }
  return results;
}

}  // namespace scoria::cpu
