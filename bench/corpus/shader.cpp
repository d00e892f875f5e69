#include "bench/corpus/shader.h"

#include <optional>

#include "bench/files.h"
#include "spirv_to_ir/module/binary.h"

namespace scoria::bench {
namespace {

using spirv::Instruction;
using enum spv::Op;

constexpr uint32_t open_array_length = 16;

// What the instructions so far have said of an id.
struct Facts {
  std::map<spv::Decoration, uint32_t> decorations;
  uint32_t number = 1;  // Of a constant.
  // Of a type, or of what a pointer type points to:
  VkDescriptorType descriptor = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  VkFormat format = VK_FORMAT_UNDEFINED;
  uint32_t elements = 1;  // Of an array, or the columns of a matrix.

  void take_type(const Facts& inner, uint32_t count = 1) {
    descriptor = inner.descriptor;
    format = inner.format;
    elements = inner.elements * count;
  }
};

VkDescriptorType image_descriptor(const Instruction& type) {
  const auto dimension = static_cast<spv::Dim>(type[2]);
  const bool is_storage = type[6] == 2;
  if (dimension == spv::Dim::SubpassData) return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
  if (dimension != spv::Dim::Buffer)
    return is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  return is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
}

void read_type(const Instruction& in, std::map<spirv::Id, Facts>& ids) {
  Facts& type = ids[in[0]];
  switch (in.opcode) {
    case OpTypeInt: type.format = in[2] != 0 ? VK_FORMAT_R32_SINT : VK_FORMAT_R32_UINT; break;
    case OpTypeFloat: type.format = VK_FORMAT_R32_SFLOAT; break;
    // Vulkan numbers the three formats of each length together.
    case OpTypeVector: type.format = static_cast<VkFormat>(ids[in[1]].format + 3 * (in[2] - 1)); break;
    case OpTypeMatrix: type.take_type(ids[in[1]], in[2]); break;
    case OpTypeArray: type.take_type(ids[in[1]], ids[in[2]].number); break;
    case OpTypeRuntimeArray: type.take_type(ids[in[1]], open_array_length); break;
    case OpTypePointer: type.take_type(ids[in[2]]); break;
    case OpTypeImage: type.descriptor = image_descriptor(in); break;
    case OpTypeSampler: type.descriptor = VK_DESCRIPTOR_TYPE_SAMPLER; break;
    case OpTypeSampledImage: type.descriptor = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER; break;
    case OpTypeStruct:
      if (type.decorations.contains(spv::Decoration::BufferBlock)) type.descriptor = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
      break;
    default: break;
  }
}

void add_variable(CorpusShader& shader, spv::StorageClass storage, const Facts& type, Facts& variable) {
  if (variable.decorations.contains(spv::Decoration::Binding)) {
    const uint32_t binding = variable.decorations[spv::Decoration::Binding];
    const bool is_storage = storage == spv::StorageClass::StorageBuffer;
    VkDescriptorSetLayoutBinding declared = {binding, is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : type.descriptor,
                                             type.elements, VK_SHADER_STAGE_ALL};
    auto& set = shader.sets[variable.decorations[spv::Decoration::DescriptorSet]];
    // HLSL declares the two halves of a combined image sampler apart.
    if (set.contains(binding) && set[binding].descriptorType != declared.descriptorType) {
      declared.descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    }
    set[binding] = declared;
  }
  if (!variable.decorations.contains(spv::Decoration::Location)) return;
  auto& locations = storage == spv::StorageClass::Input ? shader.inputs : shader.outputs;
  for (uint32_t i = 0; i < type.elements; ++i)
    locations[variable.decorations[spv::Decoration::Location] + i] = type.format;
}

}  // namespace

CorpusShader::CorpusShader(const std::filesystem::path& path) : spirv(read_file<uint32_t>(path)) {
  std::map<spirv::Id, Facts> ids;
  spirv::Binary binary(spirv);
  binary.read_header();
  for (uint32_t offset = spirv::Binary::header_words; offset < binary.size();) {
    const Instruction in = binary.read(offset);
    offset = in.end;
    if (in.opcode == OpFunction) break;
    if (in.opcode == OpEntryPoint) entry_point = in.string(2);
    if (in.opcode == OpDecorate)
      ids[in[0]].decorations[static_cast<spv::Decoration>(in[1])] = in.size() > 2 ? in[2] : 0;
    if (in.opcode == OpConstant || in.opcode == OpSpecConstant) ids[in[1]].number = in[2];
    if (in.opcode >= OpTypeInt && in.opcode <= OpTypePointer) read_type(in, ids);
    if (in.opcode == OpVariable) add_variable(*this, static_cast<spv::StorageClass>(in[2]), ids[in[0]], ids[in[1]]);
  }
}

}  // namespace scoria::bench
