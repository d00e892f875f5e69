#include "spirv_to_ir/module/declarations.h"

#include "spirv_to_ir/memory/variables.h"
#include "spirv_to_ir/module/constants.h"
#include "spirv_to_ir/source_lines.h"

namespace scoria::spirv {
namespace {

using enum spv::Op;

InstructionSet::Family family_of(std::string_view name) {
  using enum InstructionSet::Family;
  if (name == "GLSL.std.450") return glsl;
  if (name == "NonSemantic.Shader.DebugInfo.100") return debug_info;
  return name.starts_with("NonSemantic.") || name == "OpenCL.DebugInfo.100" ? non_semantic : unknown;
}

// Capabilities and extensions are not checked: what is unsupported is refused where the entry point uses it.
bool read_preamble(Context& context, const Instruction& in, EntryPointDeclarations& declarations) {
  switch (in.opcode) {
    case OpCapability:
      if (static_cast<spv::Capability>(in[0]) == spv::Capability::WorkgroupMemoryExplicitLayoutKHR) {
        context.shared_layout = Layout::decorated;
      }
      break;
    case OpExtInstImport: context.ids.define(in[0], InstructionSet{family_of(in.string(1)), in.string(1)}); break;
    case OpMemoryModel: {
      const auto model = static_cast<spv::AddressingModel>(in[0]);
      if (model != spv::AddressingModel::Logical && model != spv::AddressingModel::PhysicalStorageBuffer64) {
        invalid("addressing model {} is not one of Vulkan's", in[0]);
      }
      break;
    }
    case OpEntryPoint: declarations.entry_points.push_back(in); break;
    case OpExecutionMode:
    case OpExecutionModeId: declarations.execution_modes.push_back(in); break;
    case OpExtension: context.binary.extensions.push_back(in.string(0)); break;
    case OpNop: break;
    default: return false;
  }
  return true;
}

bool read_debug(Context& context, const Instruction& in) {
  switch (in.opcode) {
    case OpString: context.ids.define(in[0], String{in.string(1)}); break;
    case OpName: context.ids[in[0]].name = in.string(1); break;
    case OpSource:
      if (in.size() > 2) name_source(context, in[2]);
      break;
    case OpExtInst: return read_non_semantic(context, in);
    case OpSourceContinued:
    case OpSourceExtension:
    case OpMemberName:
    case OpModuleProcessed:
    case OpLine:
    case OpNoLine: break;
    default: return false;
  }
  return true;
}

Decorations& decorate_member(Context& context, Id structure, uint32_t member) {
  const MemberDecorations*& list = context.ids[structure].member_decorations;
  MemberDecorations& entry = context.allocate<MemberDecorations>(1)[0];
  entry = {.member = member, .next = list};
  list = &entry;
  return entry.decorations;
}

const Decorations& group_decorations(Context& context, Id group) {
  context.ids.get<DecorationGroup>(group);
  return context.ids.decorations(group);
}

bool read_annotation(Context& context, const Instruction& in) {
  switch (in.opcode) {
    case OpDecorate: context.ids.decorate(in[0]).add(in.skip(1)); break;
    case OpMemberDecorate: decorate_member(context, in[0], in[1]).add(in.skip(2)); break;
    case OpDecorationGroup: context.ids.define(in[0], DecorationGroup{}); break;
    case OpGroupDecorate:
      for (size_t i = 1; i < in.size(); ++i) context.ids.decorate(in[i]).add(group_decorations(context, in[0]));
      break;
    case OpGroupMemberDecorate:
      for (size_t i = 1; i < in.size(); i += 2) {
        decorate_member(context, in[i], in[i + 1]).add(group_decorations(context, in[0]));
      }
      break;
    case OpDecorateId:
    case OpDecorateString:
    case OpMemberDecorateString: break;
    default: return false;
  }
  return true;
}

// Returns its OpFunctionEnd.
Instruction skip_function(Context& context, Instruction in) {
  const Type& type = context.type(in[3]);
  if (type.kind != Kind::function) invalid("{} is not a function type", context.ids.describe(in[3]));
  check_same_type(context, context.type(in[0]), *type.element);
  context.ids.define(in[1], Function{&type, in.end});
  while (in.opcode != OpFunctionEnd) in = context.binary.read(in.end);
  return in;
}

bool is_workgroup_size(Context& context, Id id) {
  return context.ids.decorations(id).get(spv::Decoration::BuiltIn) ==
         static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize);
}

}  // namespace

EntryPointDeclarations read_declarations(Context& context) {
  EntryPointDeclarations declarations;
  for (uint32_t offset = Binary::header_words; offset < context.binary.size();) {
    Instruction in = context.binary.read(offset);
    if (in.opcode == OpFunction) {
      in = skip_function(context, in);
    } else if (in.opcode == OpVariable) {
      declare_global(context, in);
    } else if (declare_constant(context, in)) {
      if (is_workgroup_size(context, in[1])) declarations.workgroup_size = in[1];
      context.check_instruction_count();
    } else if (!read_annotation(context, in) && !read_debug(context, in) && !declare_type(context, in) &&
               !read_preamble(context, in, declarations)) {
      refuse_opcode(in.opcode, "outside a function");
    }
    offset = in.end;
  }
  return declarations;
}

}  // namespace scoria::spirv
