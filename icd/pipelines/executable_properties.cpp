// VK_KHR_pipeline_executable_properties. A compute pipeline has one executable, with statistics, IR and disassembly.
#include <algorithm>
#include <array>

#include "icd/api/failure.h"
#include "icd/api/structures.h"
#include "icd/device/device.h"
#include "icd/pipelines/pipeline.h"
#include "ir/passes/pass_runner.h"
#include "ir/text/print.h"
#include "pipeline/compile.h"

namespace scoria::icd {
namespace {

const Capture& capture_of(const VkPipelineExecutableInfoKHR& info) {
  const std::optional<Capture>& capture = unwrap(info.pipeline)->capture();
  if (!capture) fail(ErrorKind::invalid_input, "the pipeline was made without a VK_PIPELINE_CREATE_CAPTURE_* flag");
  return *capture;
}

struct IrRecorder final : ir::PassRunner {
  void after(std::string_view /*name*/, const ir::Shader& shader, bool changed) override {
    if (!changed) return;
    last = ir::print_shader(shader);
    if (first.empty()) first = last;
  }

  std::string first;
  std::string last;
};

struct Representation {
  std::string_view name;
  std::string_view description;
  std::string text;
};

// The disassembler is a library that may not be installed. The IR is still worth having then.
std::string disassembly(const codegen::Backend& backend, const codegen::Binary& binary) try {
  std::string text;
  for (const codegen::DisassembledInstruction& instruction : backend.disassemble(binary)) {
    text += fmt::format("{:6x}  {}\n", instruction.offset, instruction.text);
  }
  return text;
} catch (const Error& error) {
  return fmt::format("There is no disassembly: {}\n", error.what());
}

// Caches keep no IR. Compiling is deterministic, so doing it again gives the IR that the code came from.
std::array<Representation, 3> representations(const codegen::Backend& backend, const Capture& capture) {
  IrRecorder recorder;
  pipeline::compile(capture.key, capture.spirv, recorder);
  return {{{"Initial IR", "Scoria's IR, as translated from SPIR-V", std::move(recorder.first)},
           {"Final IR", "Scoria's IR after its last pass", std::move(recorder.last)},
           {"Disassembly", "The machine code that runs", disassembly(backend, capture.binary)}}};
}

// Returns whether all of the text fitted. What is written always ends with a null character.
bool write_representation(VkPipelineExecutableInternalRepresentationKHR& out, const Representation& representation) {
  copy_string(out.name, representation.name);
  copy_string(out.description, representation.description);
  out.isText = VK_TRUE;
  const size_t whole = representation.text.size() + 1;
  out.dataSize = out.pData ? std::min(out.dataSize, whole) : whole;
  if (auto* text = static_cast<char*>(out.pData); text && out.dataSize != 0) {
    text[representation.text.copy(text, out.dataSize - 1)] = '\0';
  }
  return out.dataSize == whole;
}

}  // namespace

VkResult api::get_pipeline_executable_properties(Device& device, const VkPipelineInfoKHR& info,
                                                 OutArray<VkPipelineExecutablePropertiesKHR> executables) {
  const std::array subgroup_sizes = {unwrap(info.pipeline)->subgroup_size()};
  return executables.assign(subgroup_sizes, [&](VkPipelineExecutablePropertiesKHR& out, uint32_t subgroup_size) {
    out.stages = VK_SHADER_STAGE_COMPUTE_BIT;
    out.subgroupSize = subgroup_size;
    copy_string(out.name, "Compute shader");
    copy_string(out.description, fmt::format("The compute shader's code for {}", device.backend().info().device_name));
  });
}

VkResult api::get_pipeline_executable_statistics(Device&, const VkPipelineExecutableInfoKHR& info,
                                                 OutArray<VkPipelineExecutableStatisticKHR> statistics) {
  const auto write = [](VkPipelineExecutableStatisticKHR& out, const codegen::Statistic& statistic) {
    copy_string(out.name, statistic.name);
    copy_string(out.description, codegen::describe_statistic(statistic.name));
    out.format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR;
    out.value.u64 = statistic.value;
  };
  return statistics.assign(capture_of(info).binary.statistics, write);
}

VkResult api::get_pipeline_executable_internal_representations(
    Device& device, const VkPipelineExecutableInfoKHR& info,
    OutArray<VkPipelineExecutableInternalRepresentationKHR> out) {
  bool all_fitted = true;
  const VkResult result =
      out.assign(representations(device.backend(), capture_of(info)),
                 [&](auto& item, const auto& value) { all_fitted &= write_representation(item, value); });
  return all_fitted ? result : VK_INCOMPLETE;
}

}  // namespace scoria::icd
