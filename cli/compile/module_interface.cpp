#include "cli/compile/module_interface.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include "cli/derived_layout.h"
#include "spirv_to_ir/module/binary.h"

namespace scoria::cli {
namespace {

using spirv::Id;
using spirv::Instruction;
using enum spv::Op;

// For SPIR-V 1.0, glslang puts its options before the source, and this after them.
std::string_view without_preamble(std::string_view source) {
  constexpr std::string_view end = "#line 1\n";
  const size_t found = source.starts_with("// OpModuleProcessed") ? source.find(end) : std::string_view::npos;
  return found == std::string_view::npos ? source : source.substr(found + end.size());
}

// What the instructions so far have said of an id.
struct Facts {
  std::string_view text;  // A string's content, an instruction set's name or anything else's debug name.
  std::map<spv::Decoration, uint32_t> decorations;
  ScalarType scalar;
  Id array_length = 0;
  uint32_t number = open_descriptor_count;  // A constant's value, if it is a literal.
  uint32_t descriptors = 1;                 // Of a type, unless it has an array_length.
  Id pointee = 0;

  std::optional<uint32_t> get(spv::Decoration decoration) const {
    const auto found = decorations.find(decoration);
    return found == decorations.end() ? std::nullopt : std::optional(found->second);
  }
};

class InterfaceReader {
 public:
  void read(const Instruction& in) {
    read_debug_information(in);
    read_type(in);
    read_declaration(in);
  }

  ModuleInterface result;

 private:
  void read_debug_information(const Instruction& in) {
    switch (in.opcode) {
      case OpName:
      case OpString:
      case OpExtInstImport: ids_[in[0]].text = in.string(1); break;
      case OpSource:
        if (in.size() > 3) start_source(in[2], in.string(3));
        break;
      case OpSourceContinued: continue_source(in.string(0)); break;
      case OpExtInst:
        if (ids_[in[2]].text != "NonSemantic.Shader.DebugInfo.100") break;
        if (in[3] == NonSemanticShaderDebugInfo100DebugSource && in.size() > 5) start_source(in[4], ids_[in[5]].text);
        if (in[3] == NonSemanticShaderDebugInfo100DebugSourceContinued) continue_source(ids_[in[4]].text);
        break;
      default: break;
    }
  }

  void start_source(Id file, std::string_view text) {
    source_ = &result.sources[std::string(ids_[file].text)];
    *source_ = without_preamble(text);
  }

  void continue_source(std::string_view text) {
    if (source_) source_->append(text);
  }

  void read_type(const Instruction& in) {
    using enum ScalarType::Kind;
    switch (in.opcode) {
      case OpTypeInt: ids_[in[0]].scalar = {in[2] != 0 ? signed_integer : unsigned_integer, in[1]}; break;
      case OpTypeFloat: ids_[in[0]].scalar = {floating, in[1]}; break;
      case OpTypeArray: ids_[in[0]].array_length = in[2]; break;
      case OpTypeRuntimeArray: ids_[in[0]].descriptors = open_descriptor_count; break;
      case OpTypePointer: ids_[in[0]].pointee = in[2]; break;
      default: break;
    }
  }

  void read_declaration(const Instruction& in) {
    switch (in.opcode) {
      case OpEntryPoint: add_entry_point(static_cast<spv::ExecutionModel>(in[0]), in.string(2)); break;
      case OpDecorate:
        if (in.size() > 2) ids_[in[0]].decorations[static_cast<spv::Decoration>(in[1])] = in[2];
        break;
      case OpGroupDecorate:
        for (const Id target : in.skip(1).operands) ids_[target].decorations.merge(std::map(ids_[in[0]].decorations));
        break;
      case OpConstant:
      case OpSpecConstant: ids_[in[1]].number = in[2]; [[fallthrough]];
      case OpSpecConstantTrue:
      case OpSpecConstantFalse: add_constant(ids_[in[0]], ids_[in[1]]); break;
      case OpVariable:
        add_binding(ids_[ids_[in[0]].pointee], ids_[in[1]], static_cast<spv::StorageClass>(in[2]));
        break;
      default: break;
    }
  }

  void add_entry_point(spv::ExecutionModel model, std::string_view name) {
    // Up to compute, a stage's bit in Vulkan is its number in SPIR-V.
    const uint32_t bit = model <= spv::ExecutionModel::GLCompute ? 1U << static_cast<uint32_t>(model) : 0;
    result.entry_points.push_back({std::string(name), static_cast<VkShaderStageFlagBits>(bit)});
  }

  void add_constant(const Facts& type, const Facts& constant) {
    const std::optional id = constant.get(spv::Decoration::SpecId);
    if (id) result.constants.push_back({*id, std::string(constant.text), type.scalar});
  }

  void add_binding(const Facts& type, const Facts& variable, spv::StorageClass storage) {
    const std::optional binding = variable.get(spv::Decoration::Binding);
    if (!binding) return;
    DeclaredBinding declared = {variable.get(spv::Decoration::DescriptorSet).value_or(0), *binding, type.descriptors};
    declared.is_texture = storage == spv::StorageClass::UniformConstant;
    if (type.array_length != 0) {
      declared.count = ids_[type.array_length].number;
      declared.count_constant = ids_[type.array_length].get(spv::Decoration::SpecId);
    }
    result.bindings.push_back(declared);
  }

  std::map<Id, Facts> ids_;
  std::string* source_ = nullptr;
};

}  // namespace

ModuleInterface read_interface(std::span<const uint32_t> words) {
  spirv::Binary binary(words);
  InterfaceReader reader;
  try {
    binary.read_header();
    for (uint32_t offset = spirv::Binary::header_words; offset < binary.size();) {
      const Instruction instruction = binary.read(offset);
      if (instruction.opcode == OpFunction) break;
      reader.read(instruction);
      offset = instruction.end;
    }
  } catch (const Error& error) {
    fail(error.kind(), "{}: {}", binary.describe_blamed(), error.what());
  }
  return std::move(reader.result);
}

}  // namespace scoria::cli
