#include "backend_cpu/backend.h"

#include <cstring>

#include "backend_cpu/compile.h"
#include "backend_cpu/loader.h"
#include "backend_cpu/x86/disassembler.h"
#include "codegen/descriptions.h"
#include "codegen/host_processor.h"
#include "codegen/texture_descriptor.h"

namespace scoria::cpu {
namespace {

ir::AluOptions missing_operations() {
  using enum ir::Op;
  const ir::OpSet at_any_width = ir::op_set(
      {idiv, umod, irem, imod, bit_reverse, bit_count, find_lsb, ufind_msb, u2f, f2u, frsq, fexp2, flog2, fsin, fcos});
  return {at_any_width,
          at_any_width | ir::op_set({ineg, iabs, ishr, imin, imax, umin, umax, umul_high, imul_high, udiv, i2f, f2i})};
}

class CpuBackend final : public codegen::Backend {
 public:
  const codegen::TargetInfo& info() const override { return info_; }
  std::optional<std::string> why_unavailable() const override { return codegen::why_host_cannot_run(); }

  void write_buffer_descriptor(std::byte* descriptor, codegen::MemoryRange buffer) const override {
    std::memcpy(descriptor, &buffer, sizeof buffer);
  }
  void write_view_descriptor(std::byte* descriptor, const codegen::ViewDescription* view) const override {
    reinterpret_cast<codegen::TextureDescriptor*>(descriptor)->view = view ? view->texture : nullptr;
  }
  void write_sampler_descriptor(std::byte* descriptor, const codegen::SamplerDescription* sampler) const override {
    reinterpret_cast<codegen::TextureDescriptor*>(descriptor)->sampler = sampler ? sampler->sampler : nullptr;
  }

  codegen::Binary compile(ir::Shader& shader, ir::PassRunner& passes) const override {
    return cpu::compile(shader, info_.lowering.alu, passes);
  }
  std::unique_ptr<codegen::Executable> load(const codegen::Binary& binary,
                                            const codegen::LoadOptions& options) const override {
    return cpu::load(binary, options);
  }
  std::vector<codegen::DisassembledInstruction> disassemble(const codegen::Binary& binary) const override {
    return cpu::disassemble(binary);
  }

 private:
  codegen::TargetInfo info_ = {
      .name = "cpu",
      .device_name = "Scoria CPU",
      .device_id = 1,
      .default_subgroup_size = 8,
      .min_subgroup_size = 8,
      .max_subgroup_size = 64,
      .has_float64 = true,
      .buffer_descriptor_size = sizeof(codegen::MemoryRange),
      .texture_descriptor_size = sizeof(codegen::TextureDescriptor),
      .lowering = {.alu = missing_operations()},
  };
};

}  // namespace

const codegen::Backend& backend() {
  static const CpuBackend instance;
  return instance;
}

}  // namespace scoria::cpu
