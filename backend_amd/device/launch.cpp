#include "backend_amd/device/launch.h"

#include <algorithm>
#include <cstring>

#include "support/bits.h"

namespace scoria::amd {
namespace {

ProgramInfo program_info(const codegen::Binary& binary, const Parameters& parameters) {
  constexpr std::string_view stage_names[] = {"compute", "vertex", "pixel"};
  const bool is_pixel = parameters.stage == HardwareStage::pixel;
  return {.name = codegen::shader_name(stage_names[static_cast<size_t>(parameters.stage)], binary),
          .entry = binary.entry_offset,
          .wave_size = parameters.wave_size,
          .vgprs = parameters.vgprs,
          .sgprs = parameters.sgprs,
          .lds_bytes = is_pixel ? pixel_parameter_bytes(parameters) : parameters.lds_bytes,
          .scratch_bytes = parameters.scratch_bytes,
          .flush_f32_denormals = (parameters.float_mode & 0x30) == 0,
          .flush_f16_f64_denormals = (parameters.float_mode & 0xc0) == 0};
}

}  // namespace

Parameters read_parameters(const codegen::Binary& binary) {
  ParameterWords words = {};
  const bool fits = binary.parameters.size() == words.size();
  if (fits) std::ranges::copy(binary.parameters, words.begin());
  const auto parameters = std::bit_cast<Parameters>(words);
  if (!fits || parameters.stage > HardwareStage::pixel || (parameters.wave_size != 32 && parameters.wave_size != 64) ||
      parameters.user_sgpr_count > max_user_sgprs || parameters.attributes > ir::max_locations ||
      std::ranges::max(parameters.user_sgprs) >= root_word(sizeof(Root))) {
    fail(ErrorKind::invalid_input, "the binary is not one of the AMD back end's");
  }
  return parameters;
}

std::vector<uint32_t> code_words(const codegen::Binary& binary) {
  std::vector<uint32_t> words(binary.code.size() / 4);
  std::copy_n(binary.code.begin(), 4 * words.size(), reinterpret_cast<std::byte*>(words.data()));
  return words;
}

LoadedShader::LoadedShader(const codegen::Binary& binary, const codegen::EmulationHost* device)
    : host(device),
      parameters(read_parameters(binary)),
      program(code_words(binary), program_info(binary, parameters)) {}

Launch::Launch(const LoadedShader& shader, HardwareStage stage, const codegen::DispatchState& state,
               ExportSink* exports)
    : shader_(shader), memory_(shader.host, state) {
  if (shader.parameters.stage != stage) refuse("is launched as another stage");
  root_.address = reinterpret_cast<uintptr_t>(&root_);
  root_.num_workgroups = state.num_workgroups;
  std::memcpy(root_.push_constants.data(), state.push_constants.data(), sizeof root_.push_constants);
  map(&root_, sizeof root_);
  for (size_t i = 0; i < state.tables.size(); ++i) {
    root_.tables[i] = reinterpret_cast<uintptr_t>(state.tables[i].address);
  }
  environment_.memory = &memory_;
  environment_.stop = shader.host ? shader.host->stop_flag() : nullptr;
  environment_.exports = exports;
  if (shader.host) environment_.textures = &textures_.emplace(*shader.host);
}

Workgroup& Launch::begin(unsigned wave_count, unsigned first_user_sgpr, bool may_trace) {
  const Parameters& parameters = shader_.parameters;
  environment_.trace = may_trace ? shader_.trace.claim(shader_.program.info().name) : nullptr;
  waves_->begin(shader_.program, environment_, wave_count);
  for (unsigned wave = 0; wave < wave_count; ++wave) {
    uint32_t* user = &waves_->sgprs(wave)[first_user_sgpr];
    for (uint32_t i = 0; i < parameters.user_sgpr_count; ++i) {
      std::memcpy(user + i, reinterpret_cast<const std::byte*>(&root_) + 4 * parameters.user_sgprs[i], 4);
    }
  }
  return *waves_;
}

void Launch::refuse(std::string_view what) const {
  fail(ErrorKind::invalid_input, "{} {}", shader_.program.info().name, what);
}

void run_workgroups(const LoadedShader& shader, std::span<const uint32_t> local_ids,
                    const codegen::DispatchState& state, const codegen::WorkgroupRow& row) {
  const Parameters& parameters = shader.parameters;
  const auto wave_count = static_cast<uint32_t>(divide_up(local_ids.size(), parameters.wave_size));
  Launch launch(shader, HardwareStage::compute, state);
  for (uint32_t i = 0; i < row.count; ++i) {
    const std::array id = {row.first[0] + i, row.first[1], row.first[2]};
    Workgroup& waves = launch.begin(wave_count, 0, id == state.base_workgroup);
    for (uint32_t wave = 0; wave < wave_count; ++wave) {
      uint32_t* next = &waves.sgprs(wave)[parameters.user_sgpr_count];
      for (unsigned axis = 0; axis < id.size(); ++axis) {
        if (parameters.inputs & compute_input::workgroup_x << axis) *next++ = id[axis];
      }
      if (parameters.inputs & compute_input::workgroup_info) *next = wave_count | wave << 20;
      const std::span rest = local_ids.subspan(wave * parameters.wave_size);
      const std::span own = rest.first(std::min<size_t>(rest.size(), parameters.wave_size));
      std::ranges::copy(own, waves.vgpr(wave, 0).begin());
      waves.set_exec(wave, bit_mask(own.size()));
    }
    waves.run();
  }
}

std::vector<uint32_t> packed_local_ids(std::array<uint32_t, 3> size) {
  std::vector<uint32_t> ids;
  for (uint32_t z = 0; z < size[2]; ++z) {
    for (uint32_t y = 0; y < size[1]; ++y) {
      for (uint32_t x = 0; x < size[0]; ++x) ids.push_back(x | y << 10 | z << 20);
    }
  }
  return ids;
}

}  // namespace scoria::amd
