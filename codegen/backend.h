// What the rest of the driver knows of a target.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/binary.h"
#include "codegen/executable.h"
#include "ir/passes/lowering_options.h"

namespace scoria::ir {
class Shader;
class PassRunner;
}  // namespace scoria::ir

namespace scoria::codegen {

class EmulatedTarget;
struct SamplerDescription;
struct ViewDescription;

struct TargetInfo {
  std::string_view name;         // As in SCORIA_DEVICE.
  std::string_view device_name;  // As Vulkan reports it.
  uint32_t device_id = 0;
  uint32_t default_subgroup_size = 0;
  uint32_t min_subgroup_size = 0;
  uint32_t max_subgroup_size = 0;
  bool has_float64 = false;
  uint32_t buffer_descriptor_size = 0;   // A power of two, and also its alignment. All zeros is a null descriptor.
  uint32_t texture_descriptor_size = 0;  // The same, for an image view, a sampler, both, or a buffer view.
  ir::LoweringOptions lowering;

  // What a GPU may have less of.
  bool has_shared_int64_atomics = true;
  bool has_etc2 = true;
  uint32_t max_descriptors = 1 << 20;  // Of each type, in a set or a pipeline layout.
  uint32_t max_workgroup_subgroups = UINT32_MAX;
  // If set, an interpolation offset is a signed number of this many bits.
  std::optional<uint32_t> interpolation_offset_bits = {};
};

struct LoadOptions {
  std::string_view name;  // For profiles.
  // Soon after it is set, running code returns with its work half done, even from an endless loop.
  const std::atomic<bool>* stop = nullptr;
};

class Backend {
 public:
  virtual ~Backend() = default;

  virtual const TargetInfo& info() const = 0;
  // Why this host cannot run the target's code, if it cannot. Compiling works on any host.
  virtual std::optional<std::string> why_unavailable() const = 0;
  virtual void write_buffer_descriptor(std::byte* descriptor, MemoryRange buffer) const = 0;
  // Each writes its own part of a texture descriptor, or a null one's.
  virtual void write_view_descriptor(std::byte* descriptor, const ViewDescription* view) const = 0;
  virtual void write_sampler_descriptor(std::byte* descriptor, const SamplerDescription* sampler) const = 0;
  // Null if the host runs the code itself.
  virtual const EmulatedTarget* emulation() const { return nullptr; }

  // Takes a shader at the end of the pipeline's lowering, and changes it further by passes of its own.
  virtual Binary compile(ir::Shader& shader, ir::PassRunner& passes) const = 0;
  virtual std::unique_ptr<Executable> load(const Binary& binary, const LoadOptions& options) const = 0;
  virtual std::vector<DisassembledInstruction> disassemble(const Binary& binary) const = 0;
};

// What a statistic counts, for people. Empty for a name that this build does not know.
std::string_view describe_statistic(std::string_view name);

}  // namespace scoria::codegen
