// Commands and their fields are as in the Tiger Lake manuals' command reference.
#include "tests/anv/command_stream.h"

#include <algorithm>
#include <cstring>

#include "backend_intel/device/surface_state.h"
#include "backend_intel/isa/encoding.h"
#include "backend_intel/isa/graphics_messages.h"
#include "support/bits.h"
#include "support/error.h"
#include "tests/anv/resources.h"

namespace scoria::anv_test {
namespace {

using namespace intel;

// The upper half of a command's first dword.
enum : uint16_t {
  state_base_address = 0x6101,
  vertex_elements = 0x7809,
  vs = 0x7810,
  wm = 0x7814,
  constant_vs = 0x7815,
  constant_ps = 0x7817,
  sbe = 0x781f,
  ps = 0x7820,
  binding_table_pointers_vs = 0x7826,
  binding_table_pointers_ps = 0x782a,
  vf_sgvs = 0x784a,
  ps_extra = 0x784f,
  sbe_swiz = 0x7851,
  vf_sgvs_2 = 0x7856,
  constant_all = 0x786d,
  binding_table_pool_alloc = 0x7919,
  primitive = 0x7b00,
};
// The top nine bits of one for the command streamer itself.
enum : uint16_t { batch_buffer_end = 0x0a, batch_buffer_start = 0x31 };

constexpr uint32_t unused_input = 4 * (ir::max_locations - 1);
// ANV always leaves room for the clip distances.
constexpr uint32_t first_varying_slot = vue_slot::distances + 2;

uint32_t length_of(uint32_t header) {
  const bool is_single = header >> 29 == 0 ? header >> 23 < 0x10 : (header >> 27 & 3) == 1;
  return is_single ? 1 : (header & 255) + 2;
}

}  // namespace

struct CommandStream::Command {
  std::vector<uint32_t> dwords;

  // 0 in a command that has not been given.
  uint32_t field(size_t dword, unsigned low, unsigned width = 1) const {
    return dword < dwords.size() ? dwords[dword] >> low & bit_mask(width) : 0;
  }
  uint64_t address(size_t dword, unsigned alignment_bits) const {
    return (uint64_t{field(dword + 1, 0, 16)} << 32 | field(dword, 0, 32)) & ~bit_mask(alignment_bits);
  }
};

template <typename T>
T CommandStream::read(uint64_t address) const {
  for (const i915_mock::BufferObject& object : submission_->objects) {
    if (!codegen::AddressRange{object.address, object.bytes.size()}.holds(address, sizeof(T))) continue;
    T value;
    std::memcpy(&value, &object.bytes[address - object.address], sizeof value);
    return value;
  }
  fail(ErrorKind::invalid_input, "ANV has submitted nothing at {:#x}", address);
}

void CommandStream::follow(const i915_mock::Submission& submission) {
  submission_ = &submission;
  for (uint64_t at = submission.first_command; read<uint32_t>(at) >> 23 != batch_buffer_end;) {
    Command command;
    for (uint32_t left = length_of(read<uint32_t>(at)); left > 0; --left, at += 4)
      command.dwords.push_back(read<uint32_t>(at));
    if (command.field(0, 23, 9) == batch_buffer_start) at = command.address(1, 2);
    take(command);
  }
}

void CommandStream::take(const Command& command) {
  const uint16_t opcode = command.field(0, 16, 16);
  state_[opcode] = command.dwords;
  std::vector<ConstantBuffer> buffers;
  if (opcode == constant_vs || opcode == constant_ps) {
    for (unsigned i = 0; i < 4; ++i)
      buffers.push_back({command.address(3 + 2 * i, 5), command.field(1 + i / 2, i % 2 * 16, 16)});
    constants_[opcode == constant_vs ? HardwareStage::vertex : HardwareStage::pixel] = buffers;
  } else if (opcode == constant_all) {
    for (size_t i = 2; i < command.dwords.size(); i += 2)
      buffers.push_back({command.address(i, 5), command.field(i, 0, 5)});
    if (command.field(0, 8) != 0) constants_[HardwareStage::vertex] = buffers;
    if (command.field(0, 12) != 0) constants_[HardwareStage::pixel] = buffers;
  } else if (opcode == primitive && last(vs).field(7, 0) != 0) {
    // ANV's own clears have no vertex shader.
    last_draw = {vertex_kernel(), pixel_kernels()};
  }
}

CommandStream::Command CommandStream::last(uint16_t opcode) const {
  return state_.contains(opcode) ? Command{state_.at(opcode)} : Command{};
}

void CommandStream::add_constants(Parameters& parameters) const {
  for (const ConstantBuffer& buffer : constants_.at(parameters.stage)) {
    if (buffer.registers == 0) continue;
    if (const uint32_t first = read<uint32_t>(buffer.address) - uniform_mark; first < uniform_words) {
      parameters.ranges.push_back({handle_of(uniform_binding), first / 8, buffer.registers});
      continue;
    }
    for (uint32_t i = 0; i < 8 * buffer.registers; ++i) {
      const uint32_t word = read<uint32_t>(buffer.address + 4 * i) - push_mark;
      parameters.root_words.push_back(word < push_words ? word : 0);
    }
  }
}

uint32_t CommandStream::surface_handle(HardwareStage stage, uint32_t index) const {
  const uint64_t surfaces = last(state_base_address).address(4, 12);
  const Command pool = last(binding_table_pool_alloc);
  const uint64_t table =
      (pool.field(1, 11) != 0 ? pool.address(1, 12) : surfaces) +
      last(stage == HardwareStage::vertex ? binding_table_pointers_vs : binding_table_pointers_ps).field(1, 0, 21);
  const auto state = read<SurfaceState>(surfaces + read<uint32_t>(table + 4 * index));
  if (const std::optional<codegen::AddressRange> buffer = decode_raw_buffer(state)) {
    for (const uint32_t binding : {uniform_binding, storage_binding}) {
      const uint32_t words = binding == uniform_binding ? uniform_words : storage_words;
      if (((buffer->address ^ buffer_addresses[binding]) & bit_mask(48)) == 0 && buffer->size == 4 * words)
        return handle_of(binding);
    }
    fail(ErrorKind::invalid_input, "surface {} is {} bytes at {:#x}, which is no buffer of ours", index, buffer->size,
         buffer->address);
  }
  const auto* kind = std::ranges::find(texture_kinds, (state[2] & bit_mask(14)) + 1, &TextureKind::width);
  if (kind == std::end(texture_kinds)) fail(ErrorKind::invalid_input, "surface {} is no texture of ours", index);
  return handle_of(first_texture_binding + (kind - texture_kinds));
}

// No command gives the length of the code or of its binding table, so this reads to the thread's end.
Kernel CommandStream::kernel_at(uint64_t offset, Parameters parameters) const {
  const uint64_t start = last(state_base_address).address(10, 12) + offset;
  Kernel kernel;
  std::vector<uint32_t>& table = parameters.binding_table;
  for (bool has_ended = false; !has_ended;) {
    const auto words = read<std::array<uint64_t, 2>>(start + 8 * kernel.code.size());
    const std::optional<Instruction> instruction = decode(words);
    if (!instruction) fail(ErrorKind::invalid_input, "{:#018x} {:#018x} is no instruction", words[0], words[1]);
    kernel.code.insert(kernel.code.end(), words.begin(), words.begin() + instruction->bytes() / 8);
    const Send& send = instruction->send;
    has_ended = send.end_of_thread;
    const uint8_t index = send.descriptor;
    const bool names_surface = info(instruction->opcode).format == Format::send && send.sfid != Sfid::urb &&
                               send.sfid != Sfid::pixel_interpolator;
    if (!names_surface || index >= max_binding_table_entries) continue;
    table.resize(std::max<size_t>(table.size(), index + 1), root_handle);
    table[index] = send.sfid == Sfid::render_cache ? render_target_handle : surface_handle(parameters.stage, index);
  }
  parameters.samplers.assign(std::size(texture_kinds), handle_of(first_texture_binding));
  add_constants(parameters);
  kernel.parameters = parameters;
  return kernel;
}

// The slot of a vertex that each of the pixel shader's attributes comes from.
std::vector<uint32_t> CommandStream::attribute_slots() const {
  const Command setup = last(sbe);
  std::vector<uint32_t> slots(setup.field(1, 22, 6));
  for (uint32_t i = 0; i < slots.size(); ++i)
    slots[i] = 2 * setup.field(1, 5, 6) + (i < 16 ? last(sbe_swiz).field(1 + i / 2, i % 2 * 16, 5) : i);
  return slots;
}

Kernel CommandStream::vertex_kernel() const {
  const Command shader = last(vs);
  Parameters parameters{.stage = HardwareStage::vertex,
                        .scratch_bytes = shader.address(4, 10) != 0 ? 1024U << shader.field(4, 0, 4) : 0,
                        .pushed_inputs = 8 * shader.field(6, 11, 6),
                        .first_varying_slot = first_varying_slot};
  std::vector<uint32_t>& inputs = parameters.vertex_inputs;
  const Command elements = last(vertex_elements);
  for (size_t i = 1; i < elements.dwords.size(); i += 2) {
    // After the 31 buffers of the application, ANV has one with the bases and one with the draw's index.
    const uint32_t buffer = elements.field(i, 26, 6);
    const uint32_t first = buffer == 0    ? elements.field(i, 0, 12) / 4
                           : buffer == 31 ? vertex_input::base_vertex
                                          : vertex_input::draw_index;
    for (uint32_t c = 0; c < 4; ++c)
      inputs.push_back(elements.field(i + 1, 28 - 4 * c, 3) == 1 ? first + c : unused_input);
  }
  inputs.resize(std::max<size_t>(inputs.size(), parameters.pushed_inputs), unused_input);
  const auto generate = [&](const Command& command, size_t dword, unsigned low, uint32_t input) {
    if (command.field(dword, low + 15) != 0)
      inputs.at(4 * command.field(dword, low, 6) + command.field(dword, low + 13, 2)) = input;
  };
  generate(last(vf_sgvs), 1, 0, vertex_input::vertex_id);
  generate(last(vf_sgvs), 1, 16, vertex_input::instance_id);
  generate(last(vf_sgvs_2), 1, 0, vertex_input::base_vertex);
  generate(last(vf_sgvs_2), 1, 16, vertex_input::base_instance);
  generate(last(vf_sgvs_2), 2, 0, vertex_input::draw_index);
  Kernel kernel = kernel_at(shader.address(1, 6), parameters);
  kernel.first_constant_register = shader.field(6, 20, 5);
  return kernel;
}

std::vector<Kernel> CommandStream::pixel_kernels() const {
  const Command shader = last(ps);
  const Command extra = last(ps_extra);
  const Command setup = last(sbe);
  const auto input = [](PixelInput which, uint32_t field) { return field != 0 ? input_bit(which) : 0; };
  Parameters parameters{.stage = HardwareStage::pixel,
                        .inputs = last(wm).field(1, 11, 6) | input(PixelInput::depth, extra.field(1, 24)) |
                                  input(PixelInput::w, extra.field(1, 23)) |
                                  input(PixelInput::sample_position, shader.field(6, 3, 2)) |
                                  input(PixelInput::coverage, extra.field(1, 0, 2)),
                        .uses_interpolator = extra.field(1, 3)};
  if (extra.field(1, 26, 2) != 0) parameters.outputs |= pixel_output::depth;
  if (extra.field(1, 29) != 0) parameters.outputs |= pixel_output::sample_mask;
  const std::vector<uint32_t> slots = attribute_slots();
  for (uint32_t i = 0; i < slots.size(); ++i) {
    const uint32_t location =
        (slots[i] - first_varying_slot) | (setup.field(3, i) != 0 ? uint32_t{attribute::flat} : 0);
    // Either command can put it in an attribute's place.
    const bool is_primitive_id = (setup.field(1, 16) != 0 && setup.field(1, 0, 5) == i) ||
                                 (i < 16 && last(sbe_swiz).field(1 + i / 2, i % 2 * 16 + 9, 2) == 3);
    parameters.attributes.push_back(setup.field(2, i) != 0 ? attribute::point_coord
                                    : is_primitive_id      ? attribute::primitive_id
                                                           : location);
  }

  std::vector<Kernel> kernels;
  const uint32_t widths = shader.field(6, 0, 3);
  for (const uint32_t width : {8, 16}) {
    if ((widths & width / 8) == 0) continue;
    // The code for 16 lanes has the third pointer, unless it is alone.
    const bool is_first = width == 8 || widths == 2;
    parameters.width = width;
    Kernel& kernel = kernels.emplace_back(kernel_at(shader.address(is_first ? 1 : 10, 6), parameters));
    kernel.first_constant_register = shader.field(7, is_first ? 16 : 0, 7);
    kernel.runs_per_sample = extra.field(1, 6) != 0;
  }
  return kernels;
}

}  // namespace scoria::anv_test
