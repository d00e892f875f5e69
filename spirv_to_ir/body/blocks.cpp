#include "spirv_to_ir/body/blocks.h"

#include "spirv_to_ir/body/functions.h"
#include "spirv_to_ir/memory/load_store.h"
#include "spirv_to_ir/memory/variables.h"
#include "spirv_to_ir/operations/operation.h"
#include "spirv_to_ir/source_lines.h"

namespace scoria::spirv {
namespace {

using enum spv::Op;

void declare_phi(Context& context, const Instruction& phi) {
  context.binary.blame(phi.offset);
  const Pointer* variable = context.arena.make<Pointer>(temporary(context, context.type(phi[0])));
  context.ids.define(phi[1], PendingPhi{variable});
  for (size_t i = 2; i < phi.size(); i += 2) {
    Block& parent = *context.ids.get<Label>(phi[i + 1]).block;
    parent.phi_inputs = context.arena.make<PhiInput>(PhiInput{phi.offset, variable, phi[i], parent.phi_inputs});
  }
}

void load_phi(Context& context, Id id) {
  const Pointer& variable = *context.ids.get<PendingPhi>(id).variable;
  context.ids[id].meaning = Object{.type = variable.pointee, .scalars = load(context, variable)};
}

void store_phi_inputs(Context& context, const Block& block) {
  for (const PhiInput* input = block.phi_inputs; input; input = input->next) {
    context.binary.blame(input->offset);
    store(context, *input->variable, value_of(context, input->value, *input->variable->pointee));
    context.check_instruction_count();
  }
}

bool is_terminator(spv::Op opcode) {
  return opcode == OpBranch || opcode == OpBranchConditional || opcode == OpSwitch || opcode == OpReturn ||
         opcode == OpReturnValue || opcode == OpUnreachable || opcode == OpKill || opcode == OpTerminateInvocation;
}

void translate_instruction(Context& context, const Instruction& in) {
  switch (in.opcode) {
    case OpAssumeTrueKHR:
    case OpNop: return;
    case OpLine: return set_line(context, in[0], in[1], in[2]);
    case OpNoLine: context.b.location = ir::LocationId::unknown; return;
    case OpPhi: return load_phi(context, in[1]);
    case OpVariable: return declare_local(context, in);
    case OpFunctionCall: return translate_call(context, in);
    case OpLabel:
    case OpFunctionEnd: invalid("the block before it has no terminator");
    default:
      if (in.opcode != OpExtInst || !read_non_semantic(context, in)) translate_operation(context, in);
  }
}

}  // namespace

Block& find_blocks(Context& context, uint32_t offset) {
  const Instruction first_label = context.binary.read(offset);
  Block* block = nullptr;
  std::vector<Instruction> phis;
  for (Instruction in = first_label; in.opcode != OpFunctionEnd; in = context.binary.read(in.end)) {
    if (in.opcode == OpLabel) {
      block = context.arena.make<Block>(Block{in[0], in.end});
      context.ids.define(in[0], Label{block});
    } else if (in.opcode == OpLoopMerge) {
      block->is_loop_header = true;
    } else if (in.opcode == OpPhi) {
      phis.push_back(in);
    }
  }
  for (const Instruction& phi : phis) declare_phi(context, phi);
  return *context.ids.get<Label>(first_label[0]).block;
}

BlockEnd translate_instructions(Context& context, Block& block) {
  if (std::exchange(block.translated, true)) {
    invalid("control flow is not structured: {} is reached again, and is no merge block or continue target there",
            context.ids.describe(block.id));
  }
  context.b.location = ir::LocationId::unknown;
  BlockEnd end;
  Instruction in = context.binary.read(block.offset);
  for (; !is_terminator(in.opcode); in = context.binary.read(in.end)) {
    if (in.opcode == OpSelectionMerge || in.opcode == OpLoopMerge) {
      end.merge = in;
    } else {
      translate_instruction(context, in);
      context.check_instruction_count();
    }
  }
  end.branch = in;
  store_phi_inputs(context, block);
  context.binary.blame(in.offset);
  return end;
}

}  // namespace scoria::spirv
