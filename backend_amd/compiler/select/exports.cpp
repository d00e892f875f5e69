// How each stage hands its outputs on, and ends.
#include <algorithm>
#include <bit>

#include "backend_amd/compiler/select/selection.h"

namespace scoria::amd {
namespace {

using ir::Slot;
using Vector = std::array<Arg, 4>;

struct Export {
  uint32_t target = 0;
  Vector words;
};

bool is_stored(const Vector& words) {
  return std::ranges::any_of(words, [](Arg part) { return static_cast<bool>(part); });
}

const Vector& output(const Selection& s, Slot slot) { return s.outputs[static_cast<size_t>(slot)]; }

// All of them first, so that no register is written while an export may be reading it.
void move_to_vgprs(Selection& s, std::vector<Export>& exports) {
  std::vector<std::pair<Arg, Arg>> moved;
  for (Export& each : exports) {
    for (Arg& part : each.words) {
      if (!part || part.is_vector()) continue;
      const auto known = std::ranges::find(moved, part, &std::pair<Arg, Arg>::first);
      part = known != moved.end() ? known->second : moved.emplace_back(part, s.in_vgprs(part)).second;
    }
  }
}

void emit_exports(Selection& s, std::span<const Export> exports) {
  for (const auto& [target, words] : exports) {
    s.emit(Opcode::exp, {}, {words[0], words[1], words[2], words[3]}).immediate = static_cast<int32_t>(target);
  }
  s.last().done = true;
}

// Leaves in exec as many lanes as a byte of the wave's information says.
void enable_lanes(Selection& s, uint32_t first_bit) {
  s.copy(s.exec_mask(), s.mask_constant(-1));
  const Arg total = bit_field(s, system_input(s, Bank::scalar, vertex_sgpr::wave_info), first_bit, 8);
  s.emit(Opcode::v_cmpx_gt_u32, {}, {total, lane_id(s)});
}

void store_varyings(Selection& s) {
  using enum Opcode;
  static constexpr std::array stores = {buffer_store_b32, buffer_store_b64, buffer_store_b96, buffer_store_b128};
  const auto locations = static_cast<uint32_t>(s.shader.info.outputs_written);
  s.program.parameters.attributes = std::bit_width(locations);
  if (locations == 0) return;
  const Arg ring = root_words(s, root_word(offsetof(Root, attribute_ring)), 4);
  const Arg place = bit_field(s, system_input(s, Bank::scalar, vertex_sgpr::attribute_offset), 0, 15);
  const Arg base = integer_arithmetic(s, Op::ishl, place, word(9));
  for (uint32_t location = 0; location < s.program.parameters.attributes; ++location) {
    const Vector& words = s.outputs[location];
    unsigned size = 4;
    while (size > 0 && !words[size - 1]) --size;
    if (size == 0) continue;
    const Arg data = s.new_vgprs(size);
    for (unsigned i = 0; i < size; ++i) s.copy(data.part(i), words[i] ? words[i] : word(0));
    Inst& store = s.emit(stores[size - 1], {}, {lane_id(s), data, ring, base});
    store.idxen = store.glc = true;
    store.immediate = static_cast<int32_t>(16 * location);
  }
}

Vector point_layer_and_viewport(Selection& s) {
  const Arg size = output(s, Slot::point_size)[0];
  const Arg layer = output(s, Slot::layer)[0];
  const Arg viewport = output(s, Slot::viewport)[0];
  uint32_t& outputs = s.program.parameters.outputs;
  if (size) outputs |= vertex_output::point_size;
  if (layer) outputs |= vertex_output::layer;
  if (!viewport) return {size, {}, layer};
  outputs |= vertex_output::viewport;
  return {size, {}, s.op(Opcode::v_lshl_or_b32, {viewport, word(16), layer ? layer : word(0)})};
}

void end_vertex_shader(Selection& s) {
  store_varyings(s);
  std::vector<Export> exports = {{export_target::pos0, output(s, Slot::position)}};
  for (Arg& part : exports[0].words) part = part ? part : word(0);
  const auto add = [&](const Vector& words, uint32_t flag) {
    if (!is_stored(words)) return;
    exports.push_back({exports.back().target + 1, words});
    s.program.parameters.outputs |= flag;
  };
  add(point_layer_and_viewport(s), 0);
  add(output(s, Slot::clip_distance_0), vertex_output::distances_0);
  add(output(s, Slot::clip_distance_1), vertex_output::distances_1);
  move_to_vgprs(s, exports);
  // Pixel shaders may start once the positions are done, and must find the varyings in memory.
  if (s.program.parameters.attributes != 0 || s.shader.info.writes_memory) {
    s.emit(Opcode::s_waitcnt_vscnt, {}, {hardware(null_sgpr)});
  }
  emit_exports(s, exports);
}

// Each pair of lanes trades a colour, so that each target holds both colours of one lane.
void add_dual_source(Selection& s, std::vector<Export>& exports) {
  constexpr uint32_t neighbour = Dpp::quad_perm(1, 0, 3, 2);
  const Arg odd_lanes = s.in_sgprs(s.mask_constant(0xaaaa'aaaa'aaaa'aaaa));
  Export even = {export_target::dual_src_blend0};
  Export odd = {export_target::dual_src_blend0 + 1};
  for (size_t i = 0; i < 4; ++i) {
    const auto part = [&](const Vector& words) { return words[i] ? words[i] : word(0); };
    const Arg first = part(s.outputs[0]);
    const Arg second = part(output(s, Slot::dual_source));
    even.words[i] = choose(s, odd_lanes, s.move_across_lanes(second, neighbour), first);
    odd.words[i] = choose(s, odd_lanes, second, s.move_across_lanes(first, neighbour));
  }
  exports.insert(exports.end(), {even, odd});
}

void end_pixel_shader(Selection& s) {
  std::vector<Export> exports;
  const Vector depth = {output(s, Slot::depth)[0], output(s, Slot::stencil)[0], output(s, Slot::sample_mask)[0],
                        output(s, Slot::depth)[3]};
  if (is_stored(depth)) exports.push_back({export_target::mrtz, depth});
  const bool is_dual = is_stored(output(s, Slot::dual_source));
  if (is_dual) add_dual_source(s, exports);
  for (uint32_t location = is_dual; location < export_target::mrtz; ++location) {
    if (is_stored(s.outputs[location])) exports.push_back({export_target::mrt0 + location, s.outputs[location]});
  }
  const Export nothing = {export_target::mrt0};
  if (exports.empty()) exports.push_back(nothing);
  move_to_vgprs(s, exports);
  if (s.alive) s.copy(s.exec_mask(), s.alive);
  emit_exports(s, exports);

  if (!s.all_discarded) return;
  s.emit(Opcode::s_endpgm);
  s.label(*s.all_discarded);
  s.copy(s.exec_mask(), s.mask_constant(0));
  emit_exports(s, {&nothing, 1});
}

}  // namespace

void begin_vertex_shader(Selection& s) {
  enable_lanes(s, 8);
  const Export primitive = {export_target::prim, {system_input(s, Bank::vector, vertex_vgpr::primitive)}};
  emit_exports(s, {&primitive, 1});
  enable_lanes(s, 0);
}

void end_stage(Selection& s) {
  if (s.program.parameters.stage == HardwareStage::vertex) end_vertex_shader(s);
  if (s.program.parameters.stage == HardwareStage::pixel) end_pixel_shader(s);
  s.emit(Opcode::s_endpgm);
}

}  // namespace scoria::amd
