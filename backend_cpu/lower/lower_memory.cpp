// Turns buffer and push-constant accesses into bounded ones, and lays out private memory for a whole batch.
#include <algorithm>

#include "backend_cpu/lower/host_state.h"
#include "backend_cpu/lower/passes.h"
#include "ir/passes/rewrite.h"
#include "support/bits.h"

namespace scoria::cpu {
namespace {

using namespace ir;
using codegen::DispatchState;

RangeValues load_descriptor(Builder& b, Value handle) {
  const DescriptorPlace place = find_descriptor(b, handle);
  return load_range(b, place.table, place.offset);
}

RangeValues push_constants(Builder& b) {
  return {b.iadd(dispatch_state(b).address, b.constant(64, offsetof(DispatchState, push_constants))),
          b.u32(push_constant_bytes)};
}

void make_bounded(Builder& b, Instr& access, RangeValues range) {
  std::array<Value, 3 + max_components> operands = {range.address, range.size};
  std::ranges::transform(access.operands.subspan(1), operands.begin() + 2, &Use::def);
  const Op op = access.op == Op::load_at    ? Op::load_bounded
                : access.op == Op::store_at ? Op::store_bounded
                                            : Op::atomic_bounded;
  replace(access, b.emit(op, access.bits, std::span(operands).first(access.operands.size() + 1), access.immediates,
                         access.components));
}

// Word w of every lane is side by side, so that a uniform index makes one vector move.
class PrivateMemory {
 public:
  PrivateMemory(Builder& b, uint32_t lanes) : b_(b), lanes_(lanes) {}

  Value load(Value offset, unsigned bits) {
    if (bits == 64) {
      Value low = load(offset, 32);
      return b_.pack_64(low, load(b_.iadd(offset, b_.u32(4)), 32));
    }
    if (is_part_of_word(bits)) return b_.convert(Op::u2u, bits, b_.ushr(load(word_of(offset), 32), bit_of(offset)));
    return b_.emit(Op::load_at, bits, {b_.u32(0), interleave(offset)}, immediates(Space::private_, Access::plain));
  }

  void store(Value offset, Value value) {
    if (value->bits == 64) {
      store(offset, b_.unpack_low(value));
      return store(b_.iadd(offset, b_.u32(4)), b_.unpack_high(value));
    }
    if (is_part_of_word(value->bits)) {
      Value own = b_.ishl(b_.u32(bit_mask(value->bits)), bit_of(offset));
      Value kept = b_.iand(load(word_of(offset), 32), b_.ixor(own, b_.u32(~0U)));
      return store(word_of(offset), b_.ior(kept, b_.ishl(b_.convert(Op::u2u, 32, value), bit_of(offset))));
    }
    b_.emit(Op::store_at, 0, {b_.u32(0), interleave(offset), value}, immediates(Space::private_, Access::plain));
  }

 private:
  // Whole words are moved for these, since a lane's own word is no one else's, and parts would go lane by lane.
  static bool is_part_of_word(unsigned bits) { return bits == 8 || bits == 16; }
  Value word_of(Value offset) { return b_.iand(offset, b_.u32(~3U)); }
  Value bit_of(Value offset) { return b_.ishl(b_.iand(offset, b_.u32(3)), b_.u32(3)); }

  Value interleave(Value offset) {
    Value lane = b_.imul(b_.system_value(SystemValue::lane_index), b_.u32(4));
    return b_.iadd(lane, b_.imul(offset, b_.u32(lanes_)));
  }

  Builder& b_;
  uint32_t lanes_;
};

void interleave_private(Builder& b, Instr& access, uint32_t lanes) {
  PrivateMemory memory(b, lanes);
  const auto offset = [&](unsigned component, unsigned bits) {
    return b.iadd(access.operand(1), b.u32(component * bits / 8));
  };
  if (access.op == Op::store_at) {
    unsigned component = 0;
    for (const Use& use : access.extra_operands()) memory.store(offset(component++, use.def()->bits), use.def());
  } else if (access.components == 1) {
    rewrite_uses(access, memory.load(access.operand(1), access.bits));
  } else {
    // The extracts are left dead rather than removed, since the walk may be about to visit one.
    for (Use& use : access.uses()) {
      Instr& extract = *use.user();
      Value loaded = memory.load(offset(extract.get(Imm::component), access.bits), access.bits);
      use.set(loaded);
      extract.set(Imm::component, 0);
      rewrite_uses(extract, loaded);
    }
  }
  remove(access);
}

}  // namespace

bool lower_memory(Shader& shader, Impl& impl, const BatchPlan& plan) {
  return rewrite_each(shader, impl, [&](Builder& b, Instr& instr) {
    if (instr.op == Op::buffer_size) {
      replace(instr, load_descriptor(b, instr.operand(0)).size);
      return true;
    }
    if (instr.op != Op::load_at && instr.op != Op::store_at && instr.op != Op::atomic_at) return false;
    switch (instr.space()) {
      case Space::buffer: make_bounded(b, instr, load_descriptor(b, instr.operand(0))); return true;
      case Space::push_constant: make_bounded(b, instr, push_constants(b)); return true;
      case Space::private_: interleave_private(b, instr, plan.lanes()); return true;
      default: return false;
    }
  });
}

}  // namespace scoria::cpu
