#include "spirv_to_ir/source_lines.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include "spirv_to_ir/values.h"

namespace scoria::spirv {
namespace {

void read_debug_info(Context& context, Id result, uint32_t number, const Instruction& operands) {
  switch (number) {
    case NonSemanticShaderDebugInfo100DebugSource:
      // It stands for its file's name.
      context.ids.define(result, context.ids.get<String>(operands[0]));
      return name_source(context, result);
    case NonSemanticShaderDebugInfo100DebugLine: {
      const uint32_t line = integer_constant(context, operands[1]);
      return set_line(context, operands[0], line, integer_constant(context, operands[3]));
    }
    case NonSemanticShaderDebugInfo100DebugNoLine: context.b.location = ir::LocationId::unknown; return;
    default: return;
  }
}

}  // namespace

void set_line(Context& context, Id file, uint32_t line, uint32_t column) {
  ir::Shader& shader = context.shader;
  String& name = context.ids.get<String>(file);
  if (!name.file) {
    context.spend(name.text.size());
    name.file = shader.files.size();
    shader.files.emplace_back(name.text);
    name_source(context, file);
  }
  context.b.location = static_cast<ir::LocationId>(shader.locations.size());
  shader.locations.push_back({*name.file, line, column});
}

void name_source(Context& context, Id file) {
  if (context.shader.source_name.empty()) context.shader.source_name = context.ids.get<String>(file).text;
}

bool read_non_semantic(Context& context, const Instruction& instruction) {
  using enum InstructionSet::Family;
  const InstructionSet::Family family = context.ids.get<InstructionSet>(instruction[2]).family;
  if (family == debug_info) read_debug_info(context, instruction[1], instruction[3], instruction.skip(4));
  return family == debug_info || family == non_semantic;
}

}  // namespace scoria::spirv
