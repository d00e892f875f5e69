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
constexpr uint32_t past_any_buffer = 0xfffffff8;

Value root_value(Builder& b, uint32_t offset, unsigned bits) {
  Value word = b.emit(Op::argument, 32, {}, {root_word(offset)});
  if (bits == 64) return b.pack_64(word, root_value(b, offset + 4, 32));
  return bits == 32 ? word : b.convert(Op::u2u, bits, b.ushr(word, b.u32(offset % 4 * 8)));
}

Value root_address(Builder& b) { return b.emit(Op::argument, 64, {}, {root_word(offsetof(Root, address))}); }

bool is_access(const Instr& instr) {
  return instr.op == Op::load_at || instr.op == Op::store_at || instr.op == Op::atomic_at;
}

unsigned bits_of(const Instr& access) { return access.op == Op::store_at ? access.operand(2)->bits : access.bits; }

unsigned components_of(const Instr& access) {
  return access.op == Op::store_at ? access.extra_operands().size() : access.components;
}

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
      if (uint64_t{bounds[*instr.operand(1)]} + bits_of(instr) / 8 * components_of(instr) <= size_) return;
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

class AccessLowering {
 public:
  AccessLowering(Builder& builder, const SharedMemory& shared, Instr& access)
      : b(builder), shared_(shared), access_(access), bits_(bits_of(access)) {}

  bool run() {
    const bool is_pushed = access_.space() == Space::push_constant;
    if (is_pushed && access_.operand(1)->is_constant()) {
      const uint32_t first = push_constant_offset + access_.operand(1)->literal();
      return replace_load([&](unsigned i) { return root_value(b, first + i * bits_ / 8, bits_); });
    }
    if (is_pushed) {
      access_.operands[0].set(root_address(b));
      access_.operands[1].set(b.iadd(access_.operand(1), b.u32(push_constant_offset)));
      access_.immediates = immediates(Space::global, Access::read_only);
    }
    const bool stays_whole = bits_ == 32 && !(access_.space() == Space::shared && shared_.needs_split(access_));
    if (stays_whole || components_of(access_) == 1) {
      Value before = access_.operand(1);
      access_.operands[1].set(offset_of(0));
      return is_pushed || access_.operand(1) != before;
    }
    if (access_.op == Op::load_at) {
      return replace_load([&](unsigned i) {
        return b.emit(Op::load_at, bits_, {access_.operand(0), offset_of(i)}, access_.immediates);
      });
    }
    for (unsigned i = 0; i < components_of(access_); ++i) {
      b.emit(Op::store_at, 0, {access_.operand(0), offset_of(i), access_.operand(2 + i)}, access_.immediates);
    }
    remove(access_);
    return true;
  }

 private:
  Value offset_of(unsigned component) {
    Value offset = access_.operand(1);
    if (component != 0) offset = b.iadd(offset, b.u32(component * bits_ / 8));
    if (access_.space() == Space::shared) return shared_.place(b, access_, offset);
    if (access_.space() != Space::buffer || bits_ != 64) return offset;
    // The hardware checks each word, so it would do half of a 64-bit access. Such a one is moved wholly outside.
    Value size = b.emit(Op::buffer_size, 32, {access_.operand(0)});
    return b.select(b.ult(offset, b.isub(b.umax(size, b.u32(7)), b.u32(7))), offset, b.u32(past_any_buffer));
  }

  template <typename Load>
  bool replace_load(Load&& load) {
    std::array<Value, max_components> components = {};
    for (unsigned i = 0; i < access_.components; ++i) components[i] = load(i);
    replace_components(access_, components);
    return true;
  }

  Builder& b;
  const SharedMemory& shared_;
  Instr& access_;
  unsigned bits_;
};

Value sample_position(Builder& b, const Instr& instr) {
  constexpr uint32_t last_sample = std::tuple_size_v<decltype(Root::sample_positions)> - 1;
  Value entry = b.imul(b.umin(instr.operand(0), b.u32(last_sample)), b.u32(2 * sizeof(float)));
  Value offset = b.iadd(entry, b.u32(offsetof(Root, sample_positions) + instr.get(Imm::component) * sizeof(float)));
  return b.emit(Op::load_at, 32, {root_address(b), offset}, immediates(Space::global, Access::read_only));
}

}  // namespace

void replace_components(Instr& vector, std::span<const Value> components) {
  if (vector.components == 1) return replace(vector, components[0]);
  // The extracts are left dead rather than removed, since a walk may be about to visit one.
  for (Use& use : vector.uses()) {
    Instr& extract = *use.user();
    Value component = components[extract.get(Imm::component)];
    use.set(component);
    extract.set(Imm::component, 0);
    rewrite_uses(extract, component);
  }
  remove(vector);
}

bool lower_accesses(Shader& shader, Impl& impl) {
  const SharedMemory shared(shader, impl);
  return rewrite_each(shader, impl, [&](Builder& b, Instr& instr) {
    if (instr.op != Op::sample_position_of) return is_access(instr) && AccessLowering(b, shared, instr).run();
    replace(instr, sample_position(b, instr));
    return true;
  });
}

}  // namespace scoria::amd
