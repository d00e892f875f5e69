#include "backend_intel/device/launch.h"

#include <algorithm>
#include <cstring>

namespace scoria::intel {
namespace {

// A shader may not rely on the bits of r0.5 that are below its scratch pointer, so they are not left as zeros.
constexpr uint32_t thread_id = 0x2a;

uint32_t threads_in_group(const codegen::Binary& binary, const Parameters& parameters) {
  if (parameters.stage != HardwareStage::compute) return 1;
  const auto [x, y, z] = binary.workgroup_size;
  const uint64_t threads = divide_up(uint64_t{x} * y * z, parameters.width);
  if (threads > max_group_threads) {
    fail(ErrorKind::over_limit, "a workgroup of {} threads is more than the Intel device's {}", threads,
         max_group_threads);
  }
  return threads;
}

ProgramInfo program_info(const codegen::Binary& binary, const Parameters& parameters) {
  constexpr std::string_view stage_names[] = {"compute", "vertex", "pixel"};
  return {.name = codegen::shader_name(stage_names[static_cast<size_t>(parameters.stage)], binary),
          .width = parameters.width,
          .shared_bytes = parameters.shared_bytes};
}

class Shader final : public codegen::EmulatedShader {
 public:
  Shader(const codegen::Binary& binary, const codegen::EmulationHost* host)
      : loaded_(binary, host), per_thread_(per_thread_constants(loaded_)) {}

  size_t scratch_size() const override {
    return size_t{loaded_.group_threads} * loaded_.scratch_stride() +
           (loaded_.parameters.stage == HardwareStage::pixel ? pixel_launcher_bytes() : 0);
  }
  // A wave is dealt out to threads, so the longer it is, the fuller they are.
  uint32_t wave_lanes() const override { return ir::max_wave_lanes; }
  uint32_t input_rows() const override { return pixel_input_rows(loaded_.parameters); }

  void run(const codegen::DispatchState& state, const codegen::WorkgroupRow& row, std::byte* scratch) const override {
    run_workgroups(loaded_, per_thread_, state, row, scratch);
  }
  void shade_vertices(const codegen::DispatchState& state, const codegen::VertexBatch& batch,
                      std::byte* scratch) const override {
    intel::shade_vertices(loaded_, state, batch, scratch);
  }
  std::unique_ptr<codegen::FragmentLauncher> start_fragments(const codegen::DispatchState& state,
                                                             const codegen::FragmentConstants& constants,
                                                             std::byte* scratch) const override {
    return start_pixels(loaded_, state, constants, scratch);
  }

 private:
  LoadedShader loaded_;
  std::vector<uint32_t> per_thread_;
};

}  // namespace

std::unique_ptr<codegen::EmulatedShader> load(const codegen::Binary& binary, const codegen::EmulationHost* host) {
  return std::make_unique<Shader>(binary, host);
}

std::vector<uint64_t> code_words(const codegen::Binary& binary) {
  std::vector<uint64_t> words(binary.code.size() / 8);
  std::copy_n(binary.code.begin(), 8 * words.size(), reinterpret_cast<std::byte*>(words.data()));
  return words;
}

LoadedShader::LoadedShader(const codegen::Binary& binary, const codegen::EmulationHost* device)
    : host(device),
      parameters(read_parameters(binary.parameters)),
      workgroup_size(binary.workgroup_size),
      group_threads(threads_in_group(binary, parameters)),
      program(code_words(binary), program_info(binary, parameters)) {}

Launch::Launch(const LoadedShader& shader, HardwareStage stage, const codegen::DispatchState& state, std::byte* scratch,
               const DrawConstants& draw)
    : shader_(shader), memory_(shader.host, state), heap_(shader.parameters, state, shader.host, root_) {
  if (shader.parameters.stage != stage) refuse("is launched as another stage");
  std::memcpy(root_.push_constants.data(), state.push_constants.data(), sizeof root_.push_constants);
  root_.num_workgroups = state.num_workgroups;
  root_.base_vertex = draw.base_vertex;
  root_.base_instance = draw.base_instance;
  root_.draw_index = draw.draw_index;
  root_.view_index = draw.view_index;
  root_.sample_positions = draw.sample_positions;
  memory_.add(&root_, sizeof root_);
  memory_.add(scratch, size_t{shader.group_threads} * shader.scratch_stride());
  environment_.memory = &memory_;
  environment_.stop = shader.host ? shader.host->stop_flag() : nullptr;
  environment_.surfaces = &heap_;
  environment_.sampler = &sampler_;
  environment_.images = &images_;
  environment_.general_state_base = reinterpret_cast<uintptr_t>(scratch);
  gather_constants();
}

// A range is pushed whether or not the shader gets to it, so its buffer may have been freed.
void Launch::gather_constants() {
  const Parameters& parameters = shader_.parameters;
  first_constant_ = parameters.first_constant_register() * register_dwords;
  constant_count_ = parameters.first_input_register() * register_dwords - first_constant_;
  std::fill_n(constants_.begin(), constant_count_, 0);
  for (size_t i = 0; i < parameters.root_words.size(); ++i) {
    std::memcpy(&constants_[i], reinterpret_cast<const std::byte*>(&root_) + 4 * parameters.root_words[i], 4);
  }
  for (size_t i = 0; i < parameters.ranges.size(); ++i) {
    const PushedRange& range = parameters.ranges[i];
    const Allocation buffer = heap_.buffer_or_nothing(range.handle);
    const uint64_t offset = uint64_t{range.first} * register_bytes;
    if (offset >= buffer.size) continue;
    const uint64_t bytes = std::min<uint64_t>(range.count * register_bytes, buffer.size - offset);
    const uint64_t address = buffer.address + offset;
    if (!memory_.find(address).holds(address, bytes)) continue;
    std::memcpy(constants_.data() + (parameters.range_register(i) * register_dwords - first_constant_),
                reinterpret_cast<const void*>(address), bytes);
  }
}

ThreadGroup& Launch::begin(bool may_trace) {
  environment_.trace = may_trace ? shader_.trace.claim(shader_.program.info().name) : nullptr;
  threads_->begin(shader_.program, environment_, shader_.group_threads);
  for (uint32_t thread = 0; thread < shader_.group_threads; ++thread) {
    uint32_t* registers = threads_->registers(thread).data();
    std::fill_n(registers, register_dwords, 0);
    registers[scratch_pointer_dword] = thread * shader_.scratch_stride() | thread_id;
    std::copy_n(constants_.begin(), constant_count_, registers + first_constant_);
  }
  return *threads_;
}

void Launch::refuse(std::string_view what) const {
  fail(ErrorKind::invalid_input, "{} {}", shader_.program.info().name, what);
}

}  // namespace scoria::intel
