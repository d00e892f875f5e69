// Takes 64-bit values apart, in one sweep. Each becomes a pack of two words, so the unpacks of its users fold away.
// ir/passes/lower/alu/halves.cpp has the arithmetic; here are phis, memory and subgroup operations.
#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>
#include <vector>

#include "ir/evaluate.h"
#include "ir/passes/gpu/passes.h"
#include "ir/passes/lower/alu/terms.h"
#include "ir/passes/lower/passes.h"
#include "ir/passes/optimize/passes.h"
#include "ir/passes/rewrite.h"
#include "support/error.h"

namespace scoria::ir {
namespace {

using alu::Bool;
using alu::Int;

constexpr uint32_t past_any_memory = 0xfffffff8;

bool is_wide(const Instr* value) { return value->bits == 64; }
bool has_wide_operand(const Instr& instr) { return std::ranges::any_of(instr.operands, is_wide, &Use::def); }

class Splitter {
 public:
  Splitter(Shader& shader, Impl& impl, const AluOptions& options)
      : shader_(shader), b(shader, Cursor::at_start(impl.body)), e(b, options, alu::Integers::words_only) {}

  bool visit(Instr& instr) {
    Construct* construct = instr.as_construct();
    const bool has_wide_phi = construct && std::ranges::any_of(construct->phis, is_wide);
    if (!has_wide_phi && !is_wide(&instr) && !has_wide_operand(instr)) return false;
    b.advance_to_replace(instr);
    b.exact = true;
    if (construct || instr.as_jump()) {
      split_control_flow(instr);
    } else if (instr.op == Op::load_at && is_wide(&instr)) {
      split_load(instr);
    } else if (instr.op == Op::store_at && is_wide(instr.operand(2))) {
      split_store(instr);
    } else if (Value replacement = split_value(instr)) {
      if (replacement != &instr) replace(instr, replacement);
    } else {
      pack_operands(instr);
    }
    return true;
  }

 private:
  Int term(Value value) { return {{&e, value}}; }
  Int word(uint32_t number) { return term(b.u32(number)); }

  // The builder would fold it into a constant, or into the value that both words come from.
  Value fresh_pack(Value low, Value high, Cursor cursor) {
    Value pack = shader_.create(Op::pack_64, 64, 1, std::array{low, high});
    pack->location = b.location;
    insert(*pack, cursor);
    return pack;
  }

  // Each phi keeps its place for the low word, and the high words follow the last phi, in the same order.
  void split_control_flow(Instr& instr) {
    std::vector<Value> high_words;
    for (Use& use : instr.operands) {
      if (!is_wide(use.def())) continue;
      high_words.push_back(b.unpack_high(use.def()));
      use.set(b.unpack_low(use.def()));
    }
    if (!high_words.empty()) shader_.append_operands(instr, high_words);
    Construct* construct = instr.as_construct();
    if (!construct) return;
    for (size_t i = 0; i < construct->phis.size(); ++i) {
      if (Value phi = construct->phis[i]; is_wide(phi)) split_phi(*phi, shader_.add_phi(*construct, 32));
    }
    for (size_t i = 0; i < construct->header_phis.size(); ++i) {
      if (Value phi = construct->header_phis[i]; is_wide(phi)) split_phi(*phi, shader_.add_header_phi(*construct, 32));
    }
  }

  void split_phi(Instr& phi, Value high) {
    Value pack = fresh_pack(high, high, Cursor::after(phi));
    rewrite_uses(phi, pack);
    pack->operands[0].set(&phi);
    phi.bits = 32;
  }

  // Whether both words at `offset` are in bounds, where those are checked and might end between them.
  std::optional<Bool> is_whole(const Instr& access, Int offset) {
    const uint32_t shared_size = shader_.info.shared_size;
    if (access.space() == Space::shared && shared_size % 8 != 0) return offset < std::max(shared_size, 7U) - 7;
    if (access.space() != Space::buffer) return std::nullopt;
    return term(holds_two_words(b, access.operand(0), offset.value)).as<Bool>();
  }

  // As operands, for the component of this number.
  std::vector<Value> place_of(const Instr& access, unsigned component) {
    const Int offset = term(access.operand(1));
    if (access.space() != Space::global) return {access.operand(0), (offset + 8 * component).value};
    const Int address = term(access.operand(0)) + (resize(Op::u2u, 64, offset) + 8 * component);
    return {fresh_pack(low_half(address).value, high_half(address).value, b.cursor()), b.u32(0)};
  }

  void split_load(Instr& load) {
    std::array<Value, max_components> components = {};
    Value words = nullptr;
    for (unsigned i = 0; i < load.components; ++i) {
      if (i % 2 == 0) {
        words = b.emit(Op::load_at, 32, place_of(load, i), load.immediates, 2 * std::min(load.components - i, 2U));
      }
      Int low = term(b.extract(words, i % 2 * 2));
      if (const auto whole = is_whole(load, term(load.operand(1)) + 8 * i)) low = select(*whole, low, word(0));
      components[i] = pack(low, term(b.extract(words, i % 2 * 2 + 1))).value;
    }
    if (load.components == 1) return replace(load, components[0]);
    loaded_.emplace(&load, components);
    remove(load);
  }

  void split_store(Instr& store) {
    const std::span<Use> components = store.extra_operands();
    for (unsigned i = 0; i < components.size();) {
      std::vector<Value> operands = place_of(store, i);
      const auto whole = is_whole(store, term(operands[1]));
      if (whole) operands[1] = select(*whole, term(operands[1]), word(past_any_memory)).value;
      for (const size_t end = std::min<size_t>(i + (whole ? 1 : 2), components.size()); i < end; ++i) {
        operands.push_back(b.unpack_low(components[i].def()));
        operands.push_back(b.unpack_high(components[i].def()));
      }
      b.emit(Op::store_at, 0, operands, store.immediates);
    }
    remove(store);
  }

  // For an instruction that keeps its 64 bits.
  void pack_operands(Instr& instr) {
    if (is_access(instr)) {
      const std::vector<Value> place = place_of(instr, 0);
      for (const size_t i : {0, 1}) instr.operands[i].set(place[i]);
    }
    for (Use& use : instr.operands.subspan(is_access(instr) ? 2 : 0)) {
      if (!is_wide(use.def())) continue;
      Value low = b.unpack_low(use.def());
      use.set(fresh_pack(low, b.unpack_high(use.def()), b.cursor()));
    }
  }

  // Null for an instruction that stays.
  Value split_value(Instr& instr) {
    switch (instr.op) {
      case Op::pack_64:
      case Op::unpack_low:
      case Op::unpack_high: return b.simplify(instr);
      case Op::extract:
        if (instr.operand(0)->components == 1) return instr.operand(0);
        return loaded_.at(instr.operand(0))[instr.get(Imm::component)];
      case Op::load:
      case Op::store:
      case Op::load_bounded:
        fail(ErrorKind::invalid_input, "lower_int64 takes only the accesses that lower_pointers leaves");
      case Op::ballot: return ballot(instr.operand(0)).value;
      case Op::read_first:
      case Op::read_lane:
      case Op::shuffle:
      case Op::set_inactive:
      case Op::swap_lanes: return on_each_half(instr).value;
      case Op::reduce:
      case Op::inclusive_scan:
      case Op::exclusive_scan: return split_reduction(instr).value;
      default: break;
    }
    if (!is_alu(instr.op)) return nullptr;
    const auto [first, second, third] = Expression::of(instr).operands;
    return e.build({instr.op, instr.bits, first, second, third});
  }

  Int ballot(Value condition) {
    const Int lanes = term(b.emit(Op::ballot, 64, {condition}));
    return shader_.info.subgroup_size > 32 ? lanes : pack(low_half(lanes), word(0));
  }

  Int on_each_half(const Instr& instr) {
    const auto on_half = [&](Op unpack) {
      std::vector<Value> operands;
      for (const Use& use : instr.operands) {
        operands.push_back(is_wide(use.def()) ? b.alu(unpack, use.def()) : use.def());
      }
      return term(b.emit(instr.op, 32, operands, instr.immediates));
    };
    const Int low = on_half(Op::unpack_low);
    return pack(low, on_half(Op::unpack_high));
  }

  Int split_reduction(const Instr& instr) {
    const auto op = static_cast<Op>(instr.get(Imm::reduce_op));
    if (op == Op::iand || op == Op::ior || op == Op::ixor) return on_each_half(instr);
    if (op != Op::iadd) return reduce_by_shuffles(instr, op);
    // Sums of 16-bit digits have room for their carries.
    const auto sum = [&](Int digits) { return term(b.emit(instr.op, 32, {digits.value}, instr.immediates)); };
    const Int x = term(instr.operand(0));
    const Int first = sum(low_half(x) & 0xffff);
    const Int second = sum(low_half(x) >> 16) + (first >> 16);
    return pack((first & 0xffff) | second << 16, sum(high_half(x)) + (second >> 16));
  }

  Int read(Op op, Int x, Int lane) {
    if (x.bits() == 32) return term(b.emit(op, 32, {x.value, lane.value}));
    const Int low = read(op, low_half(x), lane);
    return pack(low, read(op, high_half(x), lane));
  }

  // Wyllie's pointer jumping. Each lane points at the nearest active lane below those that it has gathered, so no
  // inactive lane is read.
  Int reduce_by_shuffles(const Instr& instr, Op op) {
    const uint32_t lanes = shader_.info.subgroup_size;
    const uint32_t asked = instr.op == Op::reduce ? instr.get(Imm::cluster) : 0;
    const uint32_t cluster = asked ? std::min(asked, lanes) : lanes;
    const Int own = term(b.system_value(SystemValue::subgroup_invocation));
    Int members = ballot(b.boolean(true));
    if (lanes <= 32) members = low_half(members);
    if (cluster < lanes) members = members & literal_like(members, bit_mask(cluster)) << (own & -cluster);
    const Int previous = (members & ((literal_like(members, 1) << own) - 1)).apply<Int>(Op::ufind_msb, 32);

    Int total = term(instr.operand(0));
    const Int identity = literal_like(total, reduction_identity(op, 64));
    const auto read_or = [&](Int x, Int lane, Int otherwise) {
      return select(is_negative(lane), otherwise, read(Op::shuffle, x, select(is_negative(lane), own, lane)));
    };
    Int pointer = previous;
    for (uint32_t gathered = 1; gathered < cluster; gathered *= 2) {
      total = binary(op, total, read_or(total, pointer, identity));
      pointer = read_or(pointer, pointer, pointer);
    }
    if (instr.op == Op::inclusive_scan) return total;
    if (instr.op == Op::exclusive_scan) return read_or(total, previous, identity);
    return read(cluster < lanes ? Op::shuffle : Op::read_lane, total, members.apply<Int>(Op::ufind_msb, 32));
  }

  Shader& shader_;
  Builder b;
  alu::Expander e;
  std::unordered_map<Value, std::array<Value, max_components>> loaded_;  // By the load, which has been removed.
};

}  // namespace

bool lower_int64(Shader& shader, Impl& impl, const AluOptions& options) {
  Splitter splitter(shader, impl, options);
  bool changed = false;
  for_each_instr(impl.body, [&](Instr& instr) { changed |= splitter.visit(instr); });
  if (changed) remove_dead_code(shader, impl);
  return changed;
}

}  // namespace scoria::ir
