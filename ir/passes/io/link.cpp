// Links a stage's outputs to the next stage's inputs, one 32-bit word at a time.
#include <algorithm>
#include <array>
#include <map>
#include <utility>
#include <vector>

#include "ir/passes/io/slot_passes.h"
#include "ir/passes/rewrite.h"
#include "support/error.h"

namespace scoria::ir {
namespace {

constexpr SlotMask slots(std::initializer_list<Slot> list) {
  SlotMask mask = 0;
  for (const Slot slot : list) mask |= slot_bit(slot);
  return mask;
}

constexpr SlotMask before_rasterizer = slots({Slot::position, Slot::point_size, Slot::edge_flag, Slot::clip_distance_0,
                                              Slot::clip_distance_1, Slot::cull_distance_0, Slot::cull_distance_1,
                                              Slot::layer, Slot::viewport, Slot::view_index, Slot::primitive_id});
constexpr SlotMask before_tessellator = slots({Slot::tessellation_outer, Slot::tessellation_inner});

SlotMask system_value_outputs(std::optional<Stage> next_stage) {
  if (!next_stage) return before_rasterizer | before_tessellator;
  if (next_stage == Stage::fragment) return before_rasterizer;
  return next_stage == Stage::tessellation_evaluation ? before_tessellator : 0;
}

uint32_t flags_of(const Instr& store) { return store.get(Imm::output_flags); }

// Takes one of its two roles from a store, and removes the store if that leaves it no purpose.
bool drop_role(Instr& store, uint32_t role, bool has_other_role) {
  const uint32_t flags = flags_of(store);
  if (!has_other_role && !(flags & (output_flag::captured | output_flag::read_back))) {
    remove(store);
    return true;
  }
  store.set(Imm::output_flags, flags | role);
  return !(flags & role);
}

// Words are numbered through all the slots, and then through them again for a patch's own.
constexpr uint32_t vertex_word_count = static_cast<uint32_t>(Slot::count) * max_components;
constexpr uint32_t word_count = 2 * vertex_word_count;

bool is_of_patch(const Shader& shader, const Instr& access) {
  if (shader.info.stage == Stage::tessellation_evaluation) return access.op == Op::load_input;
  return shader.info.stage == Stage::tessellation_control &&
         (access.op == Op::store_output || access.op == Op::load_output);
}

uint32_t word_of(const Shader& shader, const Instr& access) {
  return (is_of_patch(shader, access) ? vertex_word_count : 0) + access.get(Imm::slot) * max_components +
         access.get(Imm::component);
}

Immediates place_of(uint32_t word) {
  return immediates(word % vertex_word_count / max_components, word % max_components);
}

bool loads_varying(const Instr& instr) {
  return (instr.op == Op::load_input || instr.op == Op::load_interpolated || instr.op == Op::load_vertex_input) &&
         instr.slot() != Slot::point_coord;
}

bool stores_output(const Instr& instr) { return instr.op == Op::store_output || instr.op == Op::store_vertex_output; }

bool stores_varying(const Instr& instr) {
  return stores_output(instr) && !(flags_of(instr) & output_flag::not_varying);
}

// For each word, a bit for each Interpolation with which the shader reads it.
using Readings = std::array<uint8_t, word_count>;

Readings find_readings(const Shader& consumer) {
  Readings readings = {};
  for_each_instr(get_entrypoint(consumer).body, [&](const Instr& instr) {
    if (!loads_varying(instr)) return;
    const bool is_flat = instr.op != Op::load_interpolated;
    readings[word_of(consumer, instr)] |=
        1 << (is_flat ? static_cast<uint32_t>(Interpolation::flat) : instr.get(Imm::interpolation));
  });
  return readings;
}

struct Output {
  bool written = false;
  Value value = nullptr;  // If it is stored just once, and whichever way control goes.
};

std::array<Output, word_count> find_outputs(const Shader& producer) {
  std::array<Output, word_count> outputs = {};
  const bool is_shared = producer.info.stage == Stage::tessellation_control;
  for_each_instr(get_entrypoint(producer).body, [&](const Instr& instr) {
    if (!stores_varying(instr)) return;
    Output& output = outputs[word_of(producer, instr)];
    output.value = is_shared || output.written || instr.block->parent ? nullptr : instr.operand(0);
    output.written = true;
  });
  return outputs;
}

Value load_word(Builder& b, const Instr& like, uint32_t word) {
  Immediates place = place_of(word);
  if (like.op == Op::load_input) return b.emit(like.op, 32, {}, place);
  if (like.op == Op::load_vertex_input) return b.emit(like.op, 32, {like.operand(0)}, place);
  place[2] = like.get(Imm::interpolation);
  return b.emit(like.op, 32, {like.operand(0), like.operand(1)}, place);
}

}  // namespace

bool remove_varying(Instr& store, std::optional<Stage> next_stage) {
  const bool feeds_fixed_function =
      !(flags_of(store) & output_flag::not_system_value) && (system_value_outputs(next_stage) & slot_bit(store.slot()));
  return drop_role(store, output_flag::not_varying, feeds_fixed_function);
}

bool remove_sysval_output(Instr& store) {
  return drop_role(store, output_flag::not_system_value, stores_varying(store));
}

bool kill_point_size(Shader& shader, Impl& impl) {
  return rewrite_each(shader, impl, [](Builder&, Instr& instr) {
    return instr.op == Op::store_output && instr.slot() == Slot::point_size && remove_sysval_output(instr);
  });
}

bool mark_captured_outputs(Shader& shader, Impl& impl) {
  std::array<bool, word_count> is_captured = {};
  for (const Capture& capture : shader.captures) is_captured[capture.slot * max_components + capture.component] = true;
  return rewrite_each(shader, impl, [&](Builder&, Instr& instr) {
    if (instr.op != Op::store_output || !is_captured[word_of(shader, instr)]) return false;
    const uint32_t flags = flags_of(instr);
    instr.set(Imm::output_flags, flags | output_flag::captured);
    return !(flags & output_flag::captured);
  });
}

bool fold_outputs_into_inputs(Shader& consumer, Impl& impl, const Shader& producer) {
  const Readings readings = find_readings(consumer);
  const std::array outputs = find_outputs(producer);
  // Hardware fixes the interpolation for each word, so only words that are read alike may become one.
  std::map<std::pair<uint32_t, uint8_t>, uint32_t> first_words;
  for (uint32_t word = 0; word < word_count; ++word) {
    if (outputs[word].value) first_words.try_emplace({outputs[word].value->id, readings[word]}, word);
  }
  return replace_each(consumer, impl, [&](Builder& b, const Instr& load) -> Value {
    if (!loads_varying(load)) return nullptr;
    const uint32_t word = word_of(consumer, load);
    const auto [written, value] = outputs[word];
    if (!written) return b.u32(0);
    if (!value) return nullptr;
    if (value->is_constant()) return b.constant(32, value->literal());
    const uint32_t first = first_words.at({value->id, readings[word]});
    return first == word ? nullptr : load_word(b, load, first);
  });
}

bool remove_unread_outputs(Shader& producer, Impl& impl, const Shader* consumer) {
  const Readings readings = consumer ? find_readings(*consumer) : Readings{};
  const Stage next_stage = consumer ? consumer->info.stage : Stage::fragment;
  return rewrite_each(producer, impl, [&](Builder&, Instr& instr) {
    return stores_output(instr) && !readings[word_of(producer, instr)] && remove_varying(instr, next_stage);
  });
}

PassedSlots find_passed_slots(const Shader* producer, const Shader* consumer) {
  PassedSlots passed;
  const auto add = [&](const Shader& shader, bool (*is_meant)(const Instr&)) {
    for_each_instr(get_entrypoint(shader).body, [&](const Instr& instr) {
      if (is_meant(instr)) (is_of_patch(shader, instr) ? passed.patch : passed.vertex) |= slot_bit(instr.slot());
    });
  };
  if (consumer) add(*consumer, loads_varying);
  if (producer) {
    add(*producer, [](const Instr& instr) {
      return stores_output(instr) || instr.op == Op::load_output || instr.op == Op::load_vertex_output;
    });
  }
  return passed;
}

uint32_t pack_varyings(Shader& producer, Shader& consumer, bool flat_apart) {
  const Readings readings = find_readings(consumer);
  std::array<uint32_t, word_count> packed = {};
  uint32_t count = 0;
  const uint8_t late = flat_apart ? 1 << static_cast<uint32_t>(Interpolation::flat) : 0;
  for (uint32_t word = 0; word < word_count; ++word) {
    if (readings[word] & ~late) packed[word] = count++;
  }
  if (flat_apart) count = align_up(count, max_components);
  for (uint32_t word = 0; word < word_count; ++word) {
    if (readings[word] != 0 && readings[word] == late) packed[word] = count++;
  }
  if (count > max_locations * max_components) {
    fail(ErrorKind::over_limit, "the shader reads {} input components, and at most {} can pass between two stages",
         count, max_locations * max_components);
  }

  replace_each(consumer, get_entrypoint(consumer), [&](Builder& b, const Instr& load) -> Value {
    if (!loads_varying(load) || packed[word_of(consumer, load)] == word_of(consumer, load)) return nullptr;
    return load_word(b, load, packed[word_of(consumer, load)]);
  });
  rewrite_each(producer, get_entrypoint(producer), [&](Builder& b, Instr& store) {
    if (!stores_varying(store)) return false;
    const uint32_t word = word_of(producer, store);
    if (readings[word]) {
      if (packed[word] == word) return false;
      Immediates place = place_of(packed[word]);
      place[2] = flags_of(store) & output_flag::integer;
      b.emit(Op::store_output, 0, {store.operand(0)}, place);
    }
    return remove_varying(store, consumer.info.stage);
  });
  return divide_up(count, max_components);
}

}  // namespace scoria::ir
