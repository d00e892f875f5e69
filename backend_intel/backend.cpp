#include "backend_intel/backend.h"

#include "backend_intel/compiler/compile.h"
#include "backend_intel/device/image_layout.h"
#include "backend_intel/device/launch.h"
#include "backend_intel/device/surface_formats.h"
#include "backend_intel/isa/encoding.h"
#include "backend_intel/isa/printer.h"
#include "codegen/descriptor_field.h"
#include "codegen/host_processor.h"

namespace scoria::intel {
namespace {

using codegen::write_words;

class IntelBackend final : public codegen::Backend, codegen::EmulatedTarget {
 public:
  const codegen::TargetInfo& info() const override { return info_; }
  std::optional<std::string> why_unavailable() const override { return codegen::why_host_cannot_run(); }
  const EmulatedTarget* emulation() const override { return this; }

  void write_buffer_descriptor(std::byte* descriptor, codegen::MemoryRange buffer) const override {
    write_words(descriptor, encode_raw_buffer(buffer));
  }
  void write_view_descriptor(std::byte* descriptor, const codegen::ViewDescription* view) const override {
    write_words(descriptor, view ? encode_view(*view) : encode_null_surface());
  }
  void write_sampler_descriptor(std::byte* descriptor, const codegen::SamplerDescription* sampler) const override {
    write_words(descriptor + sampler_state_offset, sampler ? encode_sampler(*sampler) : SamplerState());
  }

  codegen::Binary compile(ir::Shader& shader, ir::PassRunner& passes) const override {
    return intel::compile(shader, passes);
  }
  std::unique_ptr<codegen::Executable> load(const codegen::Binary& binary, const codegen::LoadOptions&) const override {
    return intel::load(binary, nullptr);
  }

  std::vector<codegen::DisassembledInstruction> disassemble(const codegen::Binary& binary) const override {
    const std::vector<uint64_t> code = code_words(binary);
    std::vector<codegen::DisassembledInstruction> listing;
    for (uint32_t at = 0; at < code.size();) {
      const std::optional<Instruction> decoded = decode(std::span(code).subspan(at));
      listing.push_back({8 * at, decoded ? to_text(*decoded) : fmt::format("// {:#018x}", code[at])});
      at += decoded && !decoded->compacted ? 2 : 1;
    }
    return listing;
  }

 private:
  const codegen::EmulationInfo& emulation_info() const override {
    static constexpr codegen::EmulationInfo facts = {.image_alignment = image_alignment,
                                                     .border_slots = border_color_slots};
    return facts;
  }
  codegen::PlaneLayout lay_out(const codegen::ImageShape& shape) const override {
    return lay_out_image(shape, pitches_of(shape));
  }
  bool has_texel_buffers_of(VkFormat format) const override { return find_surface_format(format) != nullptr; }
  std::unique_ptr<codegen::EmulatedShader> load_on(const codegen::EmulationHost& host,
                                                   const codegen::Binary& binary) const override {
    return intel::load(binary, &host);
  }

  codegen::TargetInfo info_ = {
      .name = "intel",
      .device_name = "Scoria Intel Xe-LP (emulated)",
      .device_id = 3,
      .default_subgroup_size = default_subgroup_size,
      .min_subgroup_size = 8,
      .max_subgroup_size = 32,
      .has_float64 = false,
      .buffer_descriptor_size = buffer_descriptor_bytes,
      .texture_descriptor_size = texture_descriptor_bytes,
      .lowering = lowering_options(),
      .has_shared_int64_atomics = false,
      .max_descriptors = 500'000,  // The least that Vulkan allows, and nearly all that bindless handles reach.
      .max_workgroup_subgroups = max_group_threads,
      .interpolation_offset_bits = 4,
  };
};

}  // namespace

const codegen::Backend& backend() {
  static const IntelBackend instance;
  return instance;
}

}  // namespace scoria::intel
