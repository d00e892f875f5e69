// VK_KHR_pipeline_executable_properties. Each stage with code is an executable, with statistics, IR and disassembly.
#include <algorithm>
#include <array>
#include <cctype>

#include "icd/api/failure.h"
#include "icd/api/structures.h"
#include "icd/device/device.h"
#include "icd/pipelines/pipeline.h"
#include "ir/passes/pass_runner.h"
#include "ir/text/print.h"
#include "pipeline/compile.h"
#include "pipeline/stages.h"

namespace scoria::icd {
namespace {

const Capture& capture_of(const VkPipelineExecutableInfoKHR& info) {
  const std::optional<Capture>& capture = unwrap(info.pipeline)->capture();
  if (!capture) fail(ErrorKind::invalid_input, "the pipeline was made without a VK_PIPELINE_CREATE_CAPTURE_* flag");
  return *capture;
}

const pipeline::StageCode& code_of(const VkPipelineExecutableInfoKHR& info) {
  const std::vector<pipeline::StageCode>& stages = capture_of(info).code.stages;
  if (info.executableIndex >= stages.size()) {
    fail(ErrorKind::invalid_input, "the pipeline has no executable {}", info.executableIndex);
  }
  return stages[info.executableIndex];
}

struct IrRecorder final : ir::PassRunner {
  explicit IrRecorder(ir::Stage wanted) : stage(wanted) {}

  void after(std::string_view /*name*/, const ir::Shader& shader, bool changed) override {
    if (!changed || shader.info.stage != stage) return;
    last = ir::print_shader(shader);
    if (first.empty()) first = last;
  }

  ir::Stage stage;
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
std::array<Representation, 3> representations(const codegen::Backend& backend, const Capture& capture,
                                              const pipeline::StageCode& code) {
  IrRecorder recorder(pipeline::kind_of(code.stage).stage);
  pipeline::compile(capture.key, pipeline::Modules(capture.modules.begin(), capture.modules.end()), recorder);
  return {{{"Initial IR", "Scoria's IR, as translated from SPIR-V", std::move(recorder.first)},
           {"Final IR", "Scoria's IR after its last pass", std::move(recorder.last)},
           {"Disassembly", "The machine code that runs", disassembly(backend, code.binary)}}};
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
  const Pipeline& owner = *unwrap(info.pipeline);
  return executables.assign(owner.stages(), [&](VkPipelineExecutablePropertiesKHR& out, const Pipeline::Stage& stage) {
    const std::string_view name = pipeline::kind_of(stage.stage).name;
    out.stages = stage.stage;
    out.subgroupSize = owner.subgroup_size();
    copy_string(out.name, fmt::format("{:c}{} shader", std::toupper(name[0]), name.substr(1)));
    copy_string(out.description, fmt::format("The {} shader's code for {}", name, device.backend().info().device_name));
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
  return statistics.assign(code_of(info).binary.statistics, write);
}

VkResult api::get_pipeline_executable_internal_representations(
    Device& device, const VkPipelineExecutableInfoKHR& info,
    OutArray<VkPipelineExecutableInternalRepresentationKHR> out) {
  bool all_fitted = true;
  const VkResult result =
      out.assign(representations(device.backend(), capture_of(info), code_of(info)),
                 [&](auto& item, const auto& value) { all_fitted &= write_representation(item, value); });
  return all_fitted ? result : VK_INCOMPLETE;
}

}  // namespace scoria::icd
