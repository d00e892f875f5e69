// Loads, stores and atomics. The shape of the address picks the code:
//
//   uniform                    one scalar access
//   affine, with a short step  vector moves behind one bounds check
//   varying offset, loading    a gather behind one bounds check for each slice
//   anything else              a loop of scalar accesses over the active lanes
#include <algorithm>
#include <cstdlib>

#include "backend_cpu/select/lane_loop.h"

namespace scoria::cpu {
namespace {

using ir::Instr;
using ir::Op;
using ir::Space;

constexpr int32_t max_window_stride = max_window_bytes / slice_lanes - 32;

// The lane tables of the loop over lanes. Components use one each, from `data_table` on.
enum : unsigned { offset_table, base_table, size_table, data_table };

class MemoryAccess {
 public:
  MemoryAccess(Selection& s, const Instr& instr) : s_(s), a_(s.a), instr_(instr), space_(instr.space()) {
    const bool bounded =
        instr.op == Op::load_bounded || instr.op == Op::store_bounded || instr.op == Op::atomic_bounded;
    base_ = instr.operand(0);
    size_ = bounded ? instr.operand(1) : nullptr;
    offset_ = instr.operand(bounded ? 2 : 1);
    data_ = instr.operands.subspan(bounded ? 3 : 2);
    is_store_ = instr.bits == 0;
    bits_ = is_store_ ? data_[0].def()->bits : instr.bits;
    components_ = is_store_ ? data_.size() : instr.components;
  }

  void select() {
    const ir::Shape shape = s_.uniformity.shape(*offset_);
    const auto is_uniform = [&](const Instr* value) { return !value || s_.uniformity.is_uniform(*value); };
    const bool is_atomic = !is_store_ && !instr_.is_load();
    if (is_atomic || !is_uniform(base_) || !is_uniform(size_)) return access_each_lane();
    if (shape.is_uniform() && std::ranges::all_of(data_, is_uniform, &ir::Use::def)) return access_once();
    if (space_ == Space::global) return access_each_lane();

    const auto stride = static_cast<int32_t>(shape.lane_stride);
    const bool fits_window = !shape.is_varying() && stride >= -max_window_stride && stride <= max_window_stride;
    if (!is_store_) return fits_window ? load_windows(shape) : gather();
    fits_window&& stride != 0 ? store_windows(stride) : access_each_lane();
  }

 private:
  unsigned bytes() const { return bits_ / 8; }
  AccessShape lane_shape(int32_t stride = 0, uint32_t lanes = 1) const {
    return {
        .stride = stride, .lanes = lanes, .component_bytes = bytes(), .components = components_, .stores = is_store_};
  }

  Region region(Scalar base, Scalar size) {
    const auto fixed = [](Operand start, uint32_t bytes) { return Region{start, {Reg::none, bytes}}; };
    if (space_ == Space::shared) return fixed(Operand::in_worker(shared_memory_offset), s_.shader.info.shared_size);
    if (space_ != Space::private_) return {Operand::at(a_.scalar_reg(base, 8)), size};
    const uint32_t bytes = private_bytes(s_.shader, s_.plan);
    return fixed(Operand::in_frame(-static_cast<int32_t>(bytes)), bytes);
  }
  Region uniform_region() { return region(s_.values.scalar(*base_), size_ ? s_.values.scalar(*size_) : Scalar()); }

  bool is_always_inside(const Region& memory) const {
    return memory.size.is_constant() &&
           uint64_t{s_.upper_bounds[*offset_]} + bytes() * components_ <= memory.size.addend;
  }

  // The address of the window's lane 0, which is safe to use until the next window is opened.
  Operand open(X86 check, const Region& memory, Scalar first_offset, AccessShape shape, Reg active = Reg::none) {
    if (space_ == Space::global) {
      const bool is_near = first_offset.is_constant() && first_offset.addend <= INT32_MAX / 2;
      return is_near ? memory.start + first_offset.addend : memory.start.indexed(a_.scalar_reg(first_offset));
    }
    if (is_always_inside(memory) && active == Reg::none)
      return memory.start.indexed(first_offset.reg) + first_offset.addend;
    opened_ = a_.check(check, {memory, first_offset.plus(-shape.lead()), shape}, Reg::none, active);
    return Operand::at(opened_) + shape.lead();
  }

  void commit() {
    if (opened_ != Reg::none) a_.effect(X86::commit_window, std::exchange(opened_, Reg::none));
  }

  // `define(value, component)` for the load itself, or for each extract from it.
  template <typename Define>
  void for_each_result(Define define) {
    if (components_ == 1) return define(instr_, 0);
    for (const ir::Use& use : instr_.uses()) define(*use.user(), use.user()->get(ir::Imm::component));
  }

  void define_results(std::span<const Components> slices) {
    for_each_result([&](const Instr& value, unsigned component) {
      const Lanes lanes = s_.values.define_lanes(value);
      for (size_t slice = 0; slice < lanes.size(); ++slice) lanes[slice] = slices[slice][component];
    });
  }

  void store_scalars(const Region& memory, Scalar offset, std::span<const Scalar> values) {
    // A lone component that is out of bounds goes to the bounce buffer, and can be left there.
    AccessShape shape = lane_shape();
    shape.stores = components_ > 1;
    const Operand address = open(shape.stores ? X86::store_window : X86::load_window, memory, offset, shape);
    for (unsigned i = 0; i < components_; ++i) {
      a_.store_scalar(bytes(), address + i * bytes(), a_.scalar_reg(values[i], bytes()));
    }
    if (shape.stores) commit();
  }

  void access_once() {
    const Region memory = uniform_region();
    const Scalar offset = s_.values.scalar(*offset_);
    if (is_store_) {
      std::array<Scalar, ir::max_components> values;
      for (unsigned i = 0; i < components_; ++i) values[i] = s_.values.scalar(*data_[i].def());
      return store_scalars(memory, offset, values);
    }
    const Operand address = open(X86::load_window, memory, offset, lane_shape());
    // Both forms are loaded, and one that goes unused is dropped. Two loads of volatile memory could disagree.
    for_each_result([&](const Instr& value, unsigned component) {
      const Operand from = address + component * bytes();
      s_.values.define_scalars(value)[0] = {a_.scalar(X86::load, bytes(), from)};
      if (bits_ < 32 || instr_.access() == ir::Access::volatile_) return;
      const Reg spread = a_.vector(bits_ == 64 ? X86::vpbroadcastq : X86::vpbroadcastd, from);
      s_.values.define_lanes(value)[0] = {spread, spread};
    });
  }

  // Inactive lanes load too: inside the bounds that is harmless.
  void load_windows(ir::Shape shape) {
    const auto stride = static_cast<int32_t>(shape.lane_stride);
    const bool related = shape.kind == ir::Shape::Kind::affine;
    const bool one_window = related && shape.register_stride == shape.lane_stride * slice_lanes &&
                            lane_shape(stride, s_.plan.lanes()).window_bytes() <= max_window_bytes;
    const Region memory = uniform_region();
    std::array<Components, max_batch_lanes / slice_lanes> slices;
    Operand first;
    for (uint32_t slice = 0; slice < s_.plan.slices; ++slice) {
      if (slice > 0 && related && shape.register_stride == 0) {
        slices[slice] = slices[0];
        continue;
      }
      const uint32_t lanes = stride == 0 ? 1 : one_window ? s_.plan.lanes() : slice_lanes;
      first = slice > 0 && one_window
                  ? first + stride * int64_t{slice_lanes}
                  : open(X86::load_window, memory, s_.values.scalar(*offset_, slice), lane_shape(stride, lanes));
      slices[slice] = load_lanes(a_, {first, stride}, bits_, components_);
    }
    define_results(slices);
  }

  // One more than the greatest offset at which the access fits, in every lane.
  Operand offset_limit(Scalar size) {
    const uint32_t overhang = bytes() * components_ - 1;
    if (size.is_constant()) return a_.splat(std::max<uint64_t>(size.addend, overhang) - overhang);
    const Reg at_least = a_.vector(X86::vpmaxud, s_.values.lanes(*size_)[0].low, a_.splat(overhang));
    return a_.vector(X86::vpsubd, at_least, a_.splat(overhang));
  }

  void gather() {
    const Region memory = uniform_region();
    const Lanes offsets = s_.values.lanes(*offset_);
    const bool inside = is_always_inside(memory);
    const Operand limit = inside ? Operand() : offset_limit(memory.size);
    AccessShape shape = lane_shape(0, slice_lanes);
    shape.gathers = true;
    std::array<Components, max_batch_lanes / slice_lanes> slices;
    for (uint32_t slice = 0; slice < s_.plan.slices; ++slice) {
      Operand start = memory.start;
      Operand own = offsets[slice].low;
      if (inside) {
        a_.store(X86::store_vector, lane_table(0), own);
      } else {
        if (!s_.mask.empty()) own = both(a_, {own}, s_.mask[slice]).low;
        const Reg outside = a_.vector(X86::vpcmpeqd, a_.vector(X86::vpmaxud, own, limit), own);
        start = Operand::at(a_.check(X86::gather_window, {memory, {}, shape}, a_.vector_reg(own), outside));
      }
      slices[slice] = load_lanes(a_, {.first = start, .gathered = true}, bits_, components_);
    }
    define_results(slices);
  }

  void store_dense(const Region& memory, Scalar offset, const Slice& value, const Slice* mask) {
    if (!is_always_inside(memory) || (mask && size_)) {
      const Reg data = a_.vector_reg(value.low);
      a_.check(X86::store_dense, {memory, offset, lane_shape(4, slice_lanes)}, data,
               mask ? a_.vector_reg(mask->low) : Reg::none);
      return;
    }
    // No other thread sees shared or private memory, so inactive lanes may store what was there.
    const Operand address = open(X86::store_window, memory, offset, {});
    a_.store(X86::store_vector, address, mask ? blend(a_, *mask, value, {a_.vector_reg(address)}, 32).low : value.low);
  }

  void store_windows(int32_t stride) {
    const Region memory = uniform_region();
    for (uint32_t slice = 0; slice < s_.plan.slices; ++slice) {
      Components values;
      for (unsigned i = 0; i < components_; ++i) values[i] = s_.values.lanes(*data_[i].def())[slice];
      const Scalar offset = s_.values.scalar(*offset_, slice);
      const Slice* mask = s_.mask.empty() ? nullptr : &s_.mask[slice];
      if (stride == 4 && bits_ == 32 && components_ == 1) {
        store_dense(memory, offset, values[0], mask);
        continue;
      }
      const Reg active = mask ? a_.scalar(X86::vmovmskps, 4, a_.vector_reg(mask->low), {}) : Reg::none;
      const Operand first = open(X86::store_window, memory, offset, lane_shape(stride, slice_lanes), active);
      store_lanes(a_, {first, stride}, bits_, std::span(values).first(components_));
      commit();
    }
  }

  Reg atomic(Operand address, std::span<const Scalar> values) {
    const Reg value = a_.scalar_reg(values[0], bytes());
    const Reg comparand = data_.size() > 1 ? a_.scalar_reg(values[1], bytes()) : Reg::none;
    const int32_t op = static_cast<int32_t>(instr_.atomic_op()) | (space_ == Space::shared ? 0 : atomic_locked);
    return a_.scalar(X86::atomic, bytes(), value, address, op, comparand);
  }

  void access_each_lane() {
    const StagedValue offset(s_, *offset_, offset_table);
    const StagedValue base(s_, *base_, base_table);
    const StagedValue size = size_ ? StagedValue(s_, *size_, size_table) : StagedValue();
    std::array<StagedValue, ir::max_components> data;
    for (unsigned i = 0; i < data_.size(); ++i) data[i] = StagedValue(s_, *data_[i].def(), data_table + i);
    const auto result_table = [&](unsigned component) { return lane_table(data_table + data_.size() + component); };

    for_each_active_lane(s_, [&](Reg lane) {
      const Scalar start = base.read(s_, lane);
      const Region memory = region(start, size_ ? size.read(s_, lane) : Scalar());
      std::array<Scalar, ir::max_components> values;
      for (unsigned i = 0; i < data_.size(); ++i) values[i] = data[i].read(s_, lane);
      if (is_store_) return store_scalars(memory, offset.read(s_, lane), values);
      const Operand address = open(X86::load_window, memory, offset.read(s_, lane), lane_shape());
      for (unsigned i = 0; i < components_; ++i) {
        const Reg result =
            instr_.is_load() ? a_.scalar(X86::load, bytes(), address + i * bytes()) : atomic(address, values);
        if (instr_.is_used()) a_.store_scalar(bytes(), result_table(i).indexed(lane, bytes()), result);
      }
    });
    if (is_store_) return;

    std::array<Components, max_batch_lanes / slice_lanes> slices;
    for (uint32_t slice = 0; slice < s_.plan.slices; ++slice) {
      for (unsigned i = 0; i < components_; ++i) {
        const LaneAddresses results = {result_table(i) + slice * slice_lanes * bytes(), static_cast<int32_t>(bytes())};
        slices[slice][i] = load_lanes(a_, results, bits_, 1)[0];
      }
    }
    define_results(slices);
  }

  Selection& s_;
  Assembler& a_;
  const Instr& instr_;
  Space space_;
  const Instr* base_;
  const Instr* size_;  // Null unless the access is a bounded one.
  const Instr* offset_;
  std::span<const ir::Use> data_;
  bool is_store_;
  unsigned bits_;
  unsigned components_;
  Reg opened_ = Reg::none;  // The pointer from the latest bounds check.
};

}  // namespace

void select_memory_access(Selection& s, const Instr& access) { MemoryAccess(s, access).select(); }

}  // namespace scoria::cpu
