#include "backend_cpu/x86/encoder.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include "backend_cpu/x86/sequences.h"

namespace scoria::cpu {
namespace {

using codegen::in_slot;
using codegen::Inst;
using codegen::MachineBlock;
using codegen::no_block;

bool is_transfer(const Inst& inst) { return inst.op < codegen::first_target_op; }
bool is_idle(const Inst& inst) { return is_transfer(inst) && inst.def_place == inst.use_places[use_m]; }

void encode_transfer(CodeWriter& x, const Inst& inst) {
  Operands o(x, inst);
  if (x.is_vector(inst.def)) {
    inst.def_place == in_slot ? x.vmovups(x.ptr[x.slot(inst.def)], Xbyak::Ymm(o.m().getIdx()))
                              : x.vmovups(o.d(), o.m());
  } else if (inst.def_place == in_slot) {
    x.mov(x.ptr[x.slot(inst.def)], o.scalar(use_m).cvt64());
  } else {
    o.m_in_register() ? x.mov(o.scalar_def().cvt64(), o.scalar(use_m).cvt64())
                      : x.mov(o.scalar_def().cvt64(), o.address());
  }
}

using Encoder = void (*)(CodeWriter&, Operands&);
constexpr Encoder encoders[] = {
#define INSTRUCTION(name, reg_class, traits, ...) [](CodeWriter& x, Operands& o) { __VA_ARGS__; },
#include "backend_cpu/x86/instructions.def"
#undef INSTRUCTION
};

void encode_inst(CodeWriter& x, const Inst& inst) {
  if (is_transfer(inst)) return encode_transfer(x, inst);
  Operands operands(x, inst);
  encoders[inst.op - codegen::first_target_op](x, operands);
}

// Lays the blocks out, warm ones first, and joins them with as few jumps as that order allows.
class BlockEncoder {
 public:
  BlockEncoder(CodeWriter& x, const std::vector<MachineBlock>& blocks, EncodedProgram& result)
      : x_(x), blocks_(blocks), result_(result), destinations_(blocks.size()), offsets_(blocks.size()) {}

  void run() {
    find_destinations();
    std::vector<BlockId> order;
    for (const bool cold : {false, true}) {
      for (BlockId id = 0; id < blocks_.size(); ++id) {
        if (destinations_[id] == id && blocks_[id].cold == cold) order.push_back(id);
      }
    }
    for (size_t i = 0; i < order.size(); ++i) encode_block(order[i], i + 1 < order.size() ? order[i + 1] : no_block);
    for (const auto& [jump, target] : jumps_) {
      x_.aim(jump, offsets_[target]);
      if (offsets_[target] < jump.end) result_.backward_jumps.push_back(jump.end);
    }
    locate(ir::LocationId::unknown);
  }

 private:
  // A block with no code stands for its successor. The entry and loop headers stay, which breaks every cycle.
  void find_destinations() {
    const auto is_empty = [&](BlockId id) {
      const MachineBlock& block = blocks_[id];
      return id != 0 && block.latch == no_block && block.successors().size() == 1 &&
             std::ranges::all_of(block.insts, is_idle);
    };
    for (BlockId id = blocks_.size(); id-- > 0;) {
      BlockId destination = id;
      while (is_empty(destination)) {
        const BlockId next = blocks_[destination].targets[0];
        destination = next > id ? destinations_[next] : next;
      }
      destinations_[id] = destination;
    }
  }

  void locate(ir::LocationId location) {
    const ir::LocationId current =
        result_.locations.empty() ? ir::LocationId::unknown : result_.locations.back().second;
    if (location != current) result_.locations.emplace_back(x_.getSize(), location);
  }

  void encode_block(BlockId id, BlockId next) {
    const MachineBlock& block = blocks_[id];
    offsets_[id] = x_.getSize();
    for (const Inst& inst : block.insts) {
      if (is_idle(inst)) continue;
      locate(inst.location);
      encode_inst(x_, inst);
      ++result_.instructions;
    }
    if (block.successors().empty()) return encode_epilogue(x_);

    BlockId last = destinations_[block.successors().back()];
    if (block.successors().size() == 2) {
      const Inst& branch = block.insts.back();
      auto condition = static_cast<X86>(branch.op) == X86::branch_any
                           ? Condition::not_equal
                           : static_cast<Condition>(branch.immediates[imm_main]);
      BlockId taken = destinations_[block.targets[0]];
      if (taken == next) {
        std::swap(taken, last);
        condition = !condition;
      }
      jumps_.emplace_back(x_.jump_forward(condition), taken);
    }
    if (last != next) jumps_.emplace_back(x_.jump_forward(), last);
  }

  CodeWriter& x_;
  const std::vector<MachineBlock>& blocks_;
  EncodedProgram& result_;
  std::vector<BlockId> destinations_;
  std::vector<uint32_t> offsets_;
  std::vector<std::pair<ForwardJump, BlockId>> jumps_;
};

// Generous, since pages that are never touched cost nothing.
size_t size_bound(const Program& program) {
  constexpr size_t fixed_code = 1024;
  constexpr size_t longest_sequence = 192;
  size_t bound = fixed_code + program.constants.size() * vector_bytes;
  for (const MachineBlock& block : program.function.blocks) bound += (block.insts.size() + 1) * longest_sequence;
  return bound;
}

}  // namespace

EncodedProgram encode(const Program& program, const codegen::Allocation& allocation, uint32_t frame_count) {
  const size_t capacity = size_bound(program);
  const auto buffer = std::make_unique_for_overwrite<uint8_t[]>(capacity);
  CodeWriter x({buffer.get(), capacity}, program.function, allocation, frame_count);

  EncodedProgram result;
  const auto constants = std::as_bytes(std::span(program.constants));
  std::ranges::copy(constants, reinterpret_cast<std::byte*>(buffer.get()));
  x.setSize(result.entry_offset = constants.size());
  encode_prologue(x);
  result.start_offset = x.getSize();
  BlockEncoder(x, program.function.blocks, result).run();
  encode_slow_paths(x);

  const auto bytes = std::as_bytes(std::span(buffer.get(), x.getSize()));
  result.bytes.assign(bytes.begin(), bytes.end());
  const auto& [scalars, vectors] = allocation.slot_counts;
  result.spill_bytes = align_up(scalars * 8, vector_bytes) + vectors * vector_bytes;
  return result;
}

}  // namespace scoria::cpu
