#include "backend_amd/backend.h"

#include "backend_amd/compiler/compile.h"
#include "backend_amd/device/image_layout.h"
#include "backend_amd/device/launch.h"
#include "backend_amd/isa/encoding.h"
#include "backend_amd/isa/printer.h"
#include "codegen/descriptor_field.h"
#include "codegen/host_processor.h"

namespace scoria::amd {
namespace {

using codegen::write_words;

class Shader final : public codegen::EmulatedShader {
 public:
  Shader(const codegen::Binary& binary, const codegen::EmulationHost* host)
      : loaded_(binary, host), local_ids_(packed_local_ids(binary.workgroup_size)) {}

  size_t scratch_size() const override {
    return loaded_.parameters.stage == HardwareStage::vertex ? vertex_scratch_size() : pixel_scratch_size();
  }
  uint32_t wave_lanes() const override { return loaded_.parameters.wave_size; }
  uint32_t input_rows() const override { return pixel_input_rows(loaded_.parameters); }

  void run(const codegen::DispatchState& state, const codegen::WorkgroupRow& row, std::byte*) const override {
    run_workgroups(loaded_, local_ids_, state, row);
  }
  void shade_vertices(const codegen::DispatchState& state, const codegen::VertexBatch& batch,
                      std::byte* scratch) const override {
    amd::shade_vertices(loaded_, state, batch, scratch);
  }
  std::unique_ptr<codegen::FragmentLauncher> start_fragments(const codegen::DispatchState& state,
                                                             const codegen::FragmentConstants& constants,
                                                             std::byte* scratch) const override {
    return start_pixels(loaded_, state, constants, scratch);
  }

 private:
  LoadedShader loaded_;
  std::vector<uint32_t> local_ids_;
};

class AmdBackend final : public codegen::Backend, codegen::EmulatedTarget {
 public:
  const codegen::TargetInfo& info() const override { return info_; }
  std::optional<std::string> why_unavailable() const override { return codegen::why_host_cannot_run(); }
  const EmulatedTarget* emulation() const override { return this; }

  void write_buffer_descriptor(std::byte* descriptor, codegen::MemoryRange buffer) const override {
    write_words(descriptor, encode_raw_buffer(buffer));
  }
  void write_view_descriptor(std::byte* descriptor, const codegen::ViewDescription* view) const override {
    write_words(descriptor, view ? encode_view(*view) : ImageDescriptor());
  }
  void write_sampler_descriptor(std::byte* descriptor, const codegen::SamplerDescription* sampler) const override {
    write_words(descriptor + sampler_descriptor_offset, sampler ? encode_sampler(*sampler) : SamplerDescriptor());
  }

  codegen::Binary compile(ir::Shader& shader, ir::PassRunner& passes) const override {
    return amd::compile(shader, passes);
  }
  std::unique_ptr<codegen::Executable> load(const codegen::Binary& binary, const codegen::LoadOptions&) const override {
    return std::make_unique<Shader>(binary, nullptr);
  }

  std::vector<codegen::DisassembledInstruction> disassemble(const codegen::Binary& binary) const override {
    const uint32_t wave_size = read_parameters(binary).wave_size;
    const std::vector<uint32_t> code = code_words(binary);
    std::vector<codegen::DisassembledInstruction> listing;
    for (uint32_t at = binary.entry_offset / 4; at < code.size();) {
      const std::optional<Decoded> decoded = decode(std::span(code).subspan(at), wave_size);
      listing.push_back(
          {4 * at, decoded ? to_string(decoded->instruction, wave_size) : fmt::format(".long {:#010x}", code[at])});
      at += decoded ? decoded->dwords : 1;
    }
    return listing;
  }

 private:
  const codegen::EmulationInfo& emulation_info() const override {
    static constexpr codegen::EmulationInfo facts = {
        .image_alignment = image_alignment,
        .border_slots = border_color_slots,
        .vertex_fetch = codegen::ShaderVertexFetch{vertex_buffer_table << ir::handle_table_shift,
                                                   root_word(offsetof(Root, vertex_strides))}};
    return facts;
  }
  codegen::PlaneLayout lay_out(const codegen::ImageShape& shape) const override {
    return lay_out_image(shape, tiling_of(shape));
  }
  bool has_texel_buffers_of(VkFormat format) const override { return is_buffer_format(format); }
  std::unique_ptr<codegen::EmulatedShader> load_on(const codegen::EmulationHost& host,
                                                   const codegen::Binary& binary) const override {
    return std::make_unique<Shader>(binary, &host);
  }

  codegen::TargetInfo info_ = {
      .name = "amd",
      .device_name = "Scoria AMD gfx1100 (emulated)",
      .device_id = 2,
      .default_subgroup_size = 32,
      .min_subgroup_size = 32,
      .max_subgroup_size = 64,
      .has_float64 = true,
      .buffer_descriptor_size = buffer_descriptor_bytes,
      .texture_descriptor_size = texture_descriptor_bytes,
      .lowering = lowering_options(),
      .has_etc2 = false,
  };
};

}  // namespace

const codegen::Backend& backend() {
  static const AmdBackend instance;
  return instance;
}

}  // namespace scoria::amd
