// Loads and stores by groups of lanes that each have an address. Nothing is checked or masked.
//
//   a group is whole slices      the vector moves of an affine access
//   a quad reads one row         each half of a register takes a quad's row, and each extract is one shuffle
//   a pair has adjacent texels   one move for each pair
//   anything else                one move for each lane
#include <algorithm>

#include "backend_cpu/select/lane_moves.h"
#include "backend_cpu/select/selection.h"

namespace scoria::cpu {
namespace {

using ir::Imm;
using ir::Instr;
using ir::Op;

constexpr int32_t row_bytes = 16;

class GroupAccess {
 public:
  GroupAccess(Selection& s, const Instr& instr)
      : s_(s),
        a_(s.a),
        instr_(instr),
        bases_(instr.operands.first(instr.get(Imm::length))),
        group_lanes_(static_cast<int>(s.plan.lanes() / bases_.size())),
        stride_(static_cast<int32_t>(instr.get(Imm::stride))) {
    for (const ir::Use& base : bases_) addresses_.push_back(address_of(*base.def()) + instr.get(Imm::offset));
  }

  void load() {
    if (is_row_of_quads()) return load_rows();
    BatchComponents results;
    for (uint32_t slice = 0; slice < s_.plan.slices; ++slice) {
      if (is_dense_pairs(instr_.bits, instr_.components)) {
        results[slice][0].low = load_pairs(lanes_of(slice));
      } else {
        results[slice] = load_lanes(a_, lanes_of(slice), instr_.bits, instr_.components);
      }
    }
    for_each_component(instr_, [&](const Instr& value, unsigned component) {
      const Lanes lanes = s_.values.define_lanes(value);
      for (size_t slice = 0; slice < lanes.size(); ++slice) lanes[slice] = results[slice][component];
    });
  }

  void store() {
    const std::span<const ir::Use> data = instr_.operands.subspan(bases_.size());
    const unsigned bits = data[0].def()->bits;
    for (uint32_t slice = s_.plan.slices; slice-- > 0;) {
      Components values;
      for (size_t i = 0; i < data.size(); ++i) values[i] = s_.values.lanes(*data[i].def())[slice];
      if (is_dense_pairs(bits, data.size())) {
        store_pairs(lanes_of(slice), bits, values[0].low);
      } else {
        store_lanes(a_, lanes_of(slice), bits, std::span(values).first(data.size()));
      }
    }
  }

 private:
  // A sum that starts from another group's address takes no register of its own.
  Operand address_of(const Instr& value) {
    const auto is_base = [&](const Instr* part) {
      return std::ranges::any_of(bases_, [&](const ir::Use& base) { return base.def() == part; });
    };
    if (value.op != Op::iadd || !(is_base(value.operand(0)) || is_base(value.operand(1)))) {
      return Operand::at(s_.values.scalar_reg(value));
    }
    const Operand start = Operand::at(s_.values.scalar_reg(*value.operand(0)));
    const Instr& step = *value.operand(1);
    const bool is_near = step.is_constant() && step.literal() <= INT32_MAX / 2;
    return is_near ? start + step.signed_literal() : start.indexed(s_.values.scalar_reg(step));
  }

  LaneAddresses lanes_of(uint32_t slice) const {
    const auto first_lane = static_cast<int>(slice * slice_lanes);
    const std::span<const Operand> groups = std::span(addresses_).subspan(first_lane / group_lanes_);
    if (group_lanes_ >= int{slice_lanes}) return {groups[0] + int64_t{stride_} * (first_lane % group_lanes_), stride_};
    return {.stride = stride_, .groups = groups.first(slice_lanes / group_lanes_)};
  }

  bool is_row_of_quads() const {
    return group_lanes_ == 4 && stride_ == 0 && instr_.bits == 32 && instr_.components == 4;
  }

  void load_rows() {
    const Lanes rows = s_.values.define_lanes(instr_);
    for (size_t slice = 0; slice < rows.size(); ++slice) {
      const Operand low = addresses_[2 * slice];
      const Operand high = addresses_[2 * slice + 1];
      if (!instr_.has_one_use()) {
        rows[slice].low = high == low + row_bytes ? a_.vector_reg(low)
                                                  : a_.vector(X86::insert_high, a_.vector(X86::load_low, low), high);
        continue;
      }
      const Instr& extract = *instr_.first_use->user();
      const unsigned word = extract.get(Imm::component);
      const Lanes words = slice == 0 ? s_.values.define_lanes(extract) : s_.values.lanes(extract);
      if (high == low + row_bytes) {
        words[slice].low = spread_word(a_, low, word);
      } else {
        const Reg first = a_.vector(X86::vpbroadcastd, low + 4 * word);
        words[slice].low = a_.vector(X86::vpblendd, first, a_.vector(X86::vpbroadcastd, high + 4 * word), 0xf0);
      }
    }
  }

  bool is_dense_pairs(unsigned bits, size_t components) const {
    return group_lanes_ == 2 && components == 1 && bits <= 32 && stride_ == static_cast<int32_t>(bits / 8);
  }

  Reg load_pairs(const LaneAddresses& from) {
    const unsigned bits = instr_.bits;
    const X86 spread = bits == 32 ? X86::vpbroadcastq : bits == 16 ? X86::vpbroadcastd : X86::vpbroadcastw;
    Reg pairs = a_.vector(spread, from.groups[0]);
    for (size_t i = 1; i < from.groups.size(); ++i) {
      pairs = a_.vector(X86::vpblendd, pairs, a_.vector(spread, from.groups[i]), 3 << 2 * i);
    }
    if (bits == 32) return pairs;
    const Reg own = a_.vector(X86::vpsrlvd, pairs, a_.splat_64(uint64_t{bits} << 32));
    return a_.vector(X86::vpand, own, a_.splat(bit_mask(bits)));
  }

  void store_pairs(const LaneAddresses& to, unsigned bits, Operand value) {
    if (bits < 32) value = a_.vector(X86::vpor, value, a_.vector(X86::vpsrlq, value, static_cast<int32_t>(32 - bits)));
    const std::array halves = {a_.vector_reg(value), high_half(a_, value)};
    for (size_t i = to.groups.size(); i-- > 0;) {
      if (bits == 32) {
        a_.store(i % 2 == 0 ? X86::vmovlps : X86::vmovhps, to.groups[i], halves[i / 2]);
      } else {
        const auto element = static_cast<int32_t>(i % 2 * 32 / bits);
        a_.store(bits == 16 ? X86::vpextrd : X86::vpextrw, to.groups[i], halves[i / 2], element);
      }
    }
  }

  Selection& s_;
  Assembler& a_;
  const Instr& instr_;
  std::span<const ir::Use> bases_;
  int group_lanes_;
  int32_t stride_;
  std::vector<Operand> addresses_;
};

}  // namespace

void select_group_access(Selection& s, const Instr& access) {
  GroupAccess groups(s, access);
  access.op == Op::load_groups ? groups.load() : groups.store();
}

void select_extract(Selection& s, const Instr& extract) {
  if (extract.operand(0)->op != Op::load_groups || s.values.has_lanes(extract)) return;
  const Lanes rows = s.values.lanes(*extract.operand(0));
  const Lanes words = s.values.define_lanes(extract);
  for (size_t slice = 0; slice < words.size(); ++slice) {
    words[slice].low = spread_word(s.a, rows[slice].low, extract.get(Imm::component));
  }
}

}  // namespace scoria::cpu
