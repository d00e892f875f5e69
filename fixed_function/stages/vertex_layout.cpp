#include "fixed_function/stages/vertex_layout.h"

#include <algorithm>

#include "fixed_function/stages/groups.h"

namespace scoria::fixed_function {
namespace {

using ir::Slot;

void append(std::vector<Int>& words, const OutputWords& row) { words.insert(words.end(), row.begin(), row.end()); }

// Appends the distances up to the last one that is written, and returns their number.
uint32_t append_distances(std::vector<Int>& words, const OutputWords& low, const OutputWords& high) {
  const size_t before = words.size();
  append(words, low);
  append(words, high);
  while (words.size() > before && !words.back().value) words.pop_back();
  return words.size() - before;
}

// Of two outputs at one offset, the first stands.
void append_captures(std::vector<Int>& words, const Outputs& outputs, std::vector<ir::Capture> captures,
                     StageInterface& interface) {
  interface.captures = {};
  std::ranges::stable_sort(captures, {}, [](const ir::Capture& word) { return std::pair(word.buffer, word.offset); });
  for (const ir::Capture& capture : captures) {
    CapturedBuffer& buffer = interface.captures[capture.buffer];
    if (buffer.stride == 0) buffer = {capture.stride, capture.stream, static_cast<uint32_t>(words.size())};
    uint32_t& mask = buffer.words[capture.offset / 4 / 32];
    const uint32_t bit = 1U << capture.offset / 4 % 32;
    if ((mask & bit) || capture.offset + 4 > buffer.stride) continue;
    mask |= bit;
    words.push_back(outputs.captured(capture));
  }
}

std::vector<Int> lay_out_shaded_vertex(Generator& g, const Outputs& outputs, uint32_t varying_rows,
                                       StageInterface& interface) {
  std::vector<Int> words(4 * StageInterface::position_row);
  const auto end_row = [&] {
    words.resize(align_up(words.size(), 4));
    return static_cast<uint32_t>(words.size() / 4);
  };
  append(words, outputs[Slot::position]);

  OutputWords extras = {outputs[Slot::point_size][0], outputs[Slot::layer][0], outputs[Slot::viewport][0],
                        outputs[Slot::primitive_id][0]};
  interface.writes_primitive_id = extras[3].value != nullptr;
  interface.extras_row = 0;
  if (std::ranges::any_of(extras, &Int::value)) {
    if (!extras[0].value) extras[0] = g.real(1).as<Int>();
    interface.extras_row = end_row();
    append(words, extras);
  }

  const uint32_t distance_row = end_row();
  interface.clip_distances = append_distances(words, outputs[Slot::clip_distance_0], outputs[Slot::clip_distance_1]);
  interface.cull_distances = append_distances(words, outputs[Slot::cull_distance_0], outputs[Slot::cull_distance_1]);
  interface.distance_row = end_row() > distance_row ? distance_row : 0;
  append_captures(words, outputs, g.builder().shader().captures, interface);

  interface.varying_row = end_row();
  for (uint32_t location = 0; location < varying_rows; ++location) append(words, outputs[static_cast<Slot>(location)]);
  interface.vertex_rows = end_row();
  return words;
}

}  // namespace

void VertexWords::store_all_lanes(Generator& g, Int address, uint32_t stride) const {
  for (uint32_t word = first; word < words.size(); word += 4) {
    Groups{{&address, 1}, 4 * word, stride}.store(g, std::span(words).subspan(word, 4));
  }
}

VertexWords lay_out_vertex(Generator& g, const Outputs& outputs, const NextStage& next, StageInterface& interface) {
  VertexWords vertex;
  if (next.passed) {
    for (ir::SlotMask left = *next.passed; left != 0; left &= left - 1) {
      append(vertex.words, outputs[static_cast<Slot>(std::countr_zero(left))]);
    }
  } else {
    vertex = {lay_out_shaded_vertex(g, outputs, next.varying_rows, interface), 4 * StageInterface::position_row};
  }
  for (Int& word : vertex.words) {
    if (!word.value) word = g.integer(0);
  }
  return vertex;
}

}  // namespace scoria::fixed_function
