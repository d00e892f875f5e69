// Cuts memory accesses down to those that the hardware has, and whose bounds it checks as the IR says.
#include <algorithm>
#include <vector>

#include "backend_amd/abi.h"
#include "backend_amd/compiler/lower/passes.h"
#include "ir/analysis/upper_bounds.h"
#include "ir/passes/rewrite.h"

namespace scoria::amd {
namespace {

using namespace ir;

constexpr uint32_t push_constant_offset = offsetof(Root, push_constants);

Value root_address(Builder& b) { return b.emit(Op::argument, 64, {}, {root_word(offsetof(Root, address))}); }

// The hardware checks shared memory only at the end of its allocation, which is whole granules. So if some access
// may stray, the variables go at that end, and one minimum sends a stray access there.
class SharedMemory {
 public:
  SharedMemory(Shader& shader, const Impl& impl) : size_(shader.info.shared_size), strays_(shader.id_count()) {
    if (size_ == 0) return;
    const UpperBounds bounds(shader, impl, shader.info.subgroup_size);
    bool has_wide_atomics = false;
    for_each_instr(impl.body, [&](const Instr& instr) {
      if (!is_access(instr) || instr.space() != Space::shared) return;
      has_wide_atomics |= instr.op == Op::atomic_at && instr.bits == 64;
      if (!may_stray(shader, instr, bounds)) return;
      strays_[instr.id] = true;
      shader.info.shared_size = align_up(size_, lds_granule);
    });
    end_ = shader.info.shared_size;
    is_at_end_ = !has_wide_atomics || size_ % 8 == 0;  // Those must stay aligned.
  }

  bool needs_split(const Instr& access) const { return strays_[access.id] && !is_at_end_; }

  Value place(Builder& b, const Instr& access, Value offset) const {
    const unsigned bytes = bits_of(access) / 8;
    const uint32_t start = is_at_end_ ? end_ - size_ : 0;
    if (strays_[access.id] && (bytes == 8 || !is_at_end_)) {
      offset = b.select(b.ult(offset, b.u32(std::max(size_ + 1, bytes) - bytes)), offset, b.u32(end_ - start));
    } else if (strays_[access.id]) {
      offset = b.umin(offset, b.u32(size_));
    }
    return b.iadd(offset, b.u32(start));
  }

 private:
  uint32_t size_;
  uint32_t end_ = 0;
  bool is_at_end_ = true;
  std::vector<bool> strays_;  // By id.
};

// The offset for a 64-bit access to a buffer. Hardware checks each word, so it would do half of one that straddles the
// end. Such a one is moved wholly outside.
Value whole_or_outside(Builder& b, Value handle, Value offset) {
  constexpr uint32_t past_any_buffer = 0xfffffff8;
  return b.select(holds_two_words(b, handle, offset), offset, b.u32(past_any_buffer));
}

bool lower_access(Builder& b, Instr& access, const SharedMemory& shared) {
  const bool is_pushed = access.space() == Space::push_constant;
  if (is_pushed && access.operand(1)->is_constant()) {
    load_from_arguments(b, access, push_constant_offset + access.operand(1)->literal());
    return true;
  }
  if (is_pushed) {
    access.operands[0].set(root_address(b));
    access.operands[1].set(b.iadd(access.operand(1), b.u32(push_constant_offset)));
    access.immediates = immediates(Space::global, Access::read_only);
  }
  const Space space = access.space();
  const auto place = [&](Value offset) {
    if (space == Space::shared) return shared.place(b, access, offset);
    return space == Space::buffer && bits_of(access) == 64 ? whole_or_outside(b, access.operand(0), offset) : offset;
  };
  const bool splits = bits_of(access) != 32 || (space == Space::shared && shared.needs_split(access));
  return adapt_access(b, access, splits, place) || is_pushed;
}

Value sample_position(Builder& b, const Instr& instr) {
  return b.emit(Op::load_at, 32, {root_address(b), sample_position_offset<Root>(b, instr)},
                immediates(Space::global, Access::read_only));
}

}  // namespace

bool lower_accesses(Shader& shader, Impl& impl) {
  const SharedMemory shared(shader, impl);
  return rewrite_each(shader, impl, [&](Builder& b, Instr& instr) {
    if (instr.op != Op::sample_position_of) return is_access(instr) && lower_access(b, instr, shared);
    replace(instr, sample_position(b, instr));
    return true;
  });
}

}  // namespace scoria::amd
