// How each stage hands its outputs on, and ends.
#include <algorithm>

#include "backend_intel/compiler/select/messages.h"
#include "backend_intel/isa/graphics_messages.h"

namespace scoria::intel {
namespace {

using ir::Slot;
using Vector = Selection::Vector;

constexpr size_t most_urb_dwords = 8;

bool is_stored(Arg word) { return static_cast<bool>(word); }
bool has_stores(const Vector& words) { return std::ranges::any_of(words, is_stored); }

// Every dword of the vertex's entry.
std::vector<Arg> vertex_entry(Selection& s) {
  Parameters& parameters = s.program.parameters;
  std::vector<Arg> entry = {{}, s.output(Slot::layer)[0], s.output(Slot::viewport)[0], s.output(Slot::point_size)[0]};
  parameters.outputs = (entry[1] ? +vertex_output::layer : 0U) | (entry[2] ? +vertex_output::viewport : 0U) |
                       (entry[3] ? +vertex_output::point_size : 0U);
  const auto add = [&](const Vector& words) { entry.insert(entry.end(), words.begin(), words.end()); };
  add(s.output(Slot::position));
  const uint32_t distances = s.shader.info.clip_distances + s.shader.info.cull_distances;
  if (distances > 0) add(s.output(Slot::clip_distance_0));
  if (distances > 4) add(s.output(Slot::clip_distance_1));
  parameters.first_varying_slot = entry.size() / 4;
  std::ranges::for_each(std::span(s.outputs).first(ir::max_locations), add);
  return entry;
}

void end_vertex_shader(Selection& s) {
  std::vector<Arg> entry = vertex_entry(s);
  if (std::ranges::none_of(entry, is_stored)) entry[4 * vue_slot::position] = immediate(0);
  const auto next_slot = [&](size_t from) {
    return (std::find_if(entry.begin() + static_cast<ptrdiff_t>(from), entry.end(), is_stored) - entry.begin()) / 4;
  };
  for (size_t slot = next_slot(0); 4 * slot < entry.size();) {
    std::span words = std::span(entry).subspan(4 * slot, std::min(most_urb_dwords, entry.size() - 4 * slot));
    const UrbMessage message = {.slot = static_cast<uint16_t>(slot)};
    slot = next_slot(4 * slot + words.size());
    while (!words.back()) words = words.first(words.size() - 1);
    send(s, {.send = {.sfid = Sfid::urb, .descriptor = message.descriptor(), .end_of_thread = 4 * slot == entry.size()},
             .lanes = s.width(),
             .header = payload_register(1),
             .second = {{words.begin(), words.end()}},
             .has_effect = true});
  }
}

// What comes before the colour. The sample mask is a word for each lane, so it does not fit the lane bank.
Arg leading_registers(Selection& s, Arg alpha, Arg sample_mask) {
  const unsigned alpha_length = alpha ? s.width() / register_dwords : 0;
  const Arg registers = s.new_registers(alpha_length + is_stored(sample_mask));
  if (alpha) s.copy(registers, alpha);
  if (sample_mask) {
    s.emit(Opcode::mov, registers.as(Type::uw).at(alpha_length * register_bytes), sample_mask.field(Type::uw));
  }
  return registers;
}

void write_target(Selection& s, RenderTargetMessage message, Arg alpha) {
  const Vector& color = s.outputs[message.target];
  std::vector<Arg> words(color.begin(), color.end());
  message.layout = s.width() == register_dwords ? ColorLayout::simd8 : ColorLayout::simd16;
  if (const Vector& second = s.output(Slot::dual_source); has_stores(second) && message.target == 0) {
    words.insert(words.end(), second.begin(), second.end());
    message.layout = ColorLayout::dual_source_low;
  }
  if (const Arg depth = s.output(Slot::depth)[0]) words.push_back(depth);
  const Arg stencil = s.output(Slot::stencil)[0];
  if (stencil) words.emplace_back();
  message.has_source0_alpha = is_stored(alpha);

  const Arg sample_mask = s.output(Slot::sample_mask)[0];
  const Arg leading = alpha || sample_mask ? leading_registers(s, alpha, sample_mask) : Arg{};
  const Arg values = s.join(words);
  if (stencil) s.emit(Opcode::mov, values.part(words.size() - 1).as(Type::ub), stencil.field(Type::ub));
  const unsigned length = values.size * s.width() / register_dwords;
  const MessageLengths lengths =
      leading ? MessageLengths{leading.size / register_dwords, length} : MessageLengths{length};
  const Send write = {.sfid = Sfid::render_cache,
                      .descriptor = message.descriptor() | lengths.descriptor_bits(),
                      .extended = message.extended_descriptor() | lengths.extended_bits(),
                      .end_of_thread = message.is_last};
  Inst& inst = emit_send(s, write, {}, leading ? leading : values, leading ? values : Arg{});
  inst.is_predicated = s.shader.info.uses_demote;
  inst.flag = inst.is_predicated ? alive_flag : 0;
}

void end_pixel_shader(Selection& s) {
  s.program.parameters.outputs = (s.output(Slot::sample_mask)[0] ? +pixel_output::sample_mask : 0U) |
                                 (s.output(Slot::depth)[0] ? +pixel_output::depth : 0U) |
                                 (s.output(Slot::stencil)[0] ? +pixel_output::stencil : 0U);
  const Arg for_coverage = s.output(Slot::depth)[3];
  const Arg alpha = for_coverage != s.outputs[0][3] ? for_coverage : Arg{};
  const uint32_t targets =
      static_cast<uint32_t>(s.shader.info.outputs_written) | has_stores(s.output(Slot::dual_source));
  if (targets == 0) return write_target(s, {.is_last = true, .is_null = true}, alpha);
  for (uint32_t rest = targets; rest != 0; rest &= rest - 1) {
    const bool is_last = std::has_single_bit(rest);
    write_target(s, {.target = static_cast<uint8_t>(std::countr_zero(rest)), .is_last = is_last},
                 is_last ? alpha : Arg{});
  }
}

}  // namespace

void end_stage(Selection& s) {
  if (s.parameters.stage == HardwareStage::vertex) return end_vertex_shader(s);
  if (s.parameters.stage == HardwareStage::pixel) return end_pixel_shader(s);
  Inst& end = emit_send(s, end_compute_thread_message, {}, payload_register(0));
  end.size = register_dwords;
  end.no_mask = true;
}

}  // namespace scoria::intel
