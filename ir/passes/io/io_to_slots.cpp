// Follows each access back to its variable, and moves the words that ir/variable_slots.h gives it.
#include <algorithm>
#include <array>
#include <bitset>
#include <utility>

#include "ir/limits.h"
#include "ir/passes/io/passes.h"
#include "ir/passes/rewrite.h"
#include "ir/validate/widths.h"
#include "ir/variable_slots.h"
#include "support/error.h"

namespace scoria::ir {
namespace {

constexpr uint32_t word_count = words_in_slot * static_cast<uint32_t>(Slot::count);

bool is_interface(Space space) { return space == Space::input || space == Space::output; }

[[noreturn]] void refuse(const char* cause) { fail(ErrorKind::invalid_input, "the shader {}", cause); }

// Where a scalar starts, counted in words from the start of slot 0.
uint32_t first_word(const Variable& variable, uint64_t offset, unsigned bits) {
  if (bits != variable.scalar_bits || bits == 1 || offset >= variable.size) {
    refuse("reaches an input or output that its stage does not have");
  }
  if (variable.vertex_size != 0) offset %= variable.vertex_size;
  const uint64_t word = first_word_of(variable, offset / bytes_in_memory(bits));
  if (word + words_in_scalar(variable) > word_count) refuse("has an input or output past the last slot");
  return word;
}

Op resizing(const Variable& variable) {
  constexpr Op conversions[] = {Op::f2f, Op::i2i, Op::u2u};
  return conversions[static_cast<size_t>(variable.scalar_type)];
}

bool has_float_words(const Variable& variable) {
  return variable.scalar_type == ScalarType::floating && variable.scalar_bits != 64;
}

// What a chain of pointers adds to its variable, so far as it has been followed back.
struct Place {
  uint64_t offset = 0;
  Value vertex = nullptr;  // An index that chooses among vertices.
};

// Folds the constant steps into `place`, and a step between vertices. Returns the variable_ptr, or a dynamic index.
const Instr* follow(Builder& b, const Instr* pointer, const Variable& variable, Place& place) {
  for (; pointer->op != Op::variable_ptr; pointer = pointer->operand(0)) {
    if (pointer->op == Op::ptr_offset) place.offset += pointer->get(Imm::offset);
    if (pointer->op != Op::ptr_element) continue;
    if (variable.vertex_size == 0 || pointer->get(Imm::stride) != variable.vertex_size) break;
    // An array as large as a vertex may also be that vertex's own, with one element.
    if (pointer->get(Imm::length) == 1) continue;
    Value index = pointer->operand(1);
    place.vertex = index->bits == 32 ? index : b.convert(Op::i2i, 32, index);
  }
  return pointer;
}

// Null if the variable is not per vertex.
Value vertex_at(Builder& b, const Variable& variable, const Place& place) {
  if (variable.vertex_size == 0) return nullptr;
  Value constant = b.u32(place.offset / variable.vertex_size);
  return place.vertex ? b.iadd(place.vertex, constant) : constant;
}

class IoToSlots {
 public:
  explicit IoToSlots(Shader& shader) : shader_(shader) {}

  bool visit(Builder& b, Instr& instr) {
    if (instr.op == Op::emit_vertex) stores_ = {};
    if (instr.op == Op::interpolate_at) {
      replace(instr, read(b, instr, 0));
      return true;
    }
    if (info(instr.op).immediates[0] != Imm::space || !is_interface(instr.space())) return false;
    leftovers_.push_back(&instr);
    if (instr.op == Op::load) lower_load(b, instr);
    if (instr.op == Op::store) lower_store(b, instr);
    return true;
  }

  void mark_read_back() const {
    for (Instr* store : shared_stores_) {
      const uint32_t word = store->get(Imm::slot) * words_in_slot + store->get(Imm::component);
      if (!read_back_[store->op == Op::store_vertex_output][word]) continue;
      store->set(Imm::output_flags, store->get(Imm::output_flags) | output_flag::read_back);
    }
  }

  // Last first, so that each is unused by its turn.
  void remove_leftovers() {
    for (; !leftovers_.empty(); leftovers_.pop_back()) {
      Instr& instr = *leftovers_.back();
      if (instr.is_used()) refuse("uses a pointer to an input or output as a value");
      remove(instr);
    }
  }

 private:
  bool shares_outputs() const { return shader_.info.stage == Stage::tessellation_control; }

  // Null if the pointer was selected or loaded.
  const Variable* variable_of(const Instr* pointer) const {
    while (pointer->op == Op::ptr_offset || pointer->op == Op::ptr_cast || pointer->op == Op::ptr_element) {
      pointer = pointer->operand(0);
    }
    const bool is_known = pointer->op == Op::variable_ptr && is_interface(pointer->space());
    return is_known ? &shader_.variables[pointer->get(Imm::variable)] : nullptr;
  }

  uint32_t checked_length(const Instr& element) const {
    const uint32_t length = element.get(Imm::length);
    if (length == 0 || length > word_count) refuse("indexes an input or output whose length is not known");
    if (shader_.id_count() > limits::instructions) {
      fail(ErrorKind::over_limit, "indexing inputs takes more than {} instructions", limits::instructions);
    }
    return length;
  }

  void lower_load(Builder& b, Instr& load) {
    if (load.components == 1) return rewrite_uses(load, read(b, load, 0));
    std::array<Value, max_components> scalars = {};
    for (const Use& use : load.uses()) scalars[use.user()->get(Imm::component)] = &load;
    for (uint32_t i = 0; i < load.components; ++i) {
      if (scalars[i]) scalars[i] = read(b, load, uint64_t{i} * bytes_in_memory(load.bits));
    }
    for (const Use& use : load.uses()) {
      rewrite_uses(*use.user(), scalars[use.user()->get(Imm::component)]);
      leftovers_.push_back(use.user());
    }
  }

  // The scalar `offset` bytes past the access's pointer.
  Value read(Builder& b, const Instr& access, uint64_t offset) {
    const Variable* variable = variable_of(access.operand(0));
    if (!variable || (variable->space == Space::output && !shares_outputs())) {
      refuse("reads an output, or through a pointer whose input is not known");
    }
    return read(b, access, *variable, access.operand(0), {offset});
  }

  // A dynamic index selects among the elements.
  Value read(Builder& b, const Instr& access, const Variable& variable, const Instr* pointer, Place place) {
    pointer = follow(b, pointer, variable, place);
    if (pointer->op == Op::variable_ptr) return read_scalar(b, access, variable, place);
    const uint32_t length = checked_length(*pointer);
    const auto element = [&](uint64_t i) {
      return read(b, access, variable, pointer->operand(0),
                  {place.offset + i * pointer->get(Imm::stride), place.vertex});
    };
    Value index = pointer->operand(1);
    Value chosen = element(length - 1);
    for (uint32_t i = length - 1; i-- > 0;) {
      Value candidate = element(i);
      chosen = b.select(b.ieq(index, b.constant(index->bits, i)), candidate, chosen);
    }
    return chosen;
  }

  Value read_scalar(Builder& b, const Instr& access, const Variable& variable, const Place& place) {
    const uint32_t word = first_word(variable, place.offset, access.bits);
    Value vertex = vertex_at(b, variable, place);
    Value low = read_word(b, access, variable, word, vertex);
    if (access.bits == 64) return b.pack_64(low, read_word(b, access, variable, word + 1, vertex));
    return access.bits == 32 ? low : b.convert(resizing(variable), access.bits, low);
  }

  Value read_word(Builder& b, const Instr& access, const Variable& variable, uint32_t word, Value vertex) {
    count_distances(word);
    const Immediates place = {word / words_in_slot, word % words_in_slot};
    if (variable.space == Space::output) {
      read_back_[vertex != nullptr][word] = true;
      return vertex ? b.emit(Op::load_vertex_output, 32, {vertex}, place) : b.emit(Op::load_output, 32, {}, place);
    }
    if (vertex) return b.emit(Op::load_vertex_input, 32, {vertex}, place);
    if (shader_.info.stage != Stage::fragment || variable.interpolation == Interpolation::flat ||
        !has_float_words(variable)) {
      return b.emit(Op::load_input, 32, {}, place);
    }
    const auto position = [&](unsigned axis) {
      if (access.op == Op::interpolate_at) return access.operand(1 + axis);
      if (variable.sample_place == SamplePlace::center) return b.float_constant(32, 0.5);
      const bool at_centroid = variable.sample_place == SamplePlace::centroid;
      return b.system_value(at_centroid ? SystemValue::centroid_position : SystemValue::sample_position, axis);
    };
    return b.emit(Op::load_interpolated, 32, {position(0), position(1)},
                  immediates(place[0], place[1], variable.interpolation));
  }

  void lower_store(Builder& b, const Instr& store) {
    const Variable* variable = variable_of(store.operand(0));
    if (!variable) refuse("indexes an output that has no temporary");
    write(b, store, *variable, store.operand(0), {}, b.boolean(true));
  }

  // A dynamic index gives each element a branch, as other invocations may be writing the rest.
  void write(Builder& b, const Instr& store, const Variable& variable, const Instr* pointer, Place place, Value when) {
    pointer = follow(b, pointer, variable, place);
    if (pointer->op == Op::variable_ptr) {
      if (when->is_constant(1)) return write_scalars(b, store, variable, place);
      Construct& branch = b.begin_if(when);
      write_scalars(b, store, variable, place);
      b.exit(branch);
      b.begin_else(branch);
      b.exit(branch);
      return b.end(branch);
    }
    if (!shares_outputs()) refuse("indexes an output that has no temporary");
    const uint32_t length = checked_length(*pointer);
    Value index = pointer->operand(1);
    for (uint64_t i = 0; i < length; ++i) {
      write(b, store, variable, pointer->operand(0), {place.offset + i * pointer->get(Imm::stride), place.vertex},
            b.iand(when, b.ieq(index, b.constant(index->bits, i))));
    }
  }

  void write_scalars(Builder& b, const Instr& store, const Variable& variable, Place place) {
    Value vertex = vertex_at(b, variable, place);
    for (const Use& use : store.extra_operands()) {
      Value scalar = use.def();
      const uint32_t word = first_word(variable, place.offset, scalar->bits);
      place.offset += bytes_in_memory(scalar->bits);
      if (scalar->bits == 64) {
        Value low = b.unpack_low(scalar);
        Value high = b.unpack_high(scalar);
        write_word(b, variable, word, vertex, low);
        write_word(b, variable, word + 1, vertex, high);
      } else {
        write_word(b, variable, word, vertex, scalar->bits == 32 ? scalar : b.convert(resizing(variable), 32, scalar));
      }
    }
  }

  // Where two variables overlap, the later store stands.
  void write_word(Builder& b, const Variable& variable, uint32_t word, Value vertex, Value value) {
    count_distances(word);
    const uint32_t flags = has_float_words(variable) ? 0U : output_flag::integer;
    const Immediates place = {word / words_in_slot, word % words_in_slot, flags};
    Instr* store = vertex ? b.emit(Op::store_vertex_output, 0, {value, vertex}, place)
                          : b.emit(Op::store_output, 0, {value}, place);
    if (shares_outputs()) return shared_stores_.push_back(store);
    Instr* earlier = std::exchange(stores_[word], store);
    if (earlier && earlier->block == store->block) remove(*earlier);
  }

  // By what the code reaches, since GLSL declares both arrays in every vertex shader.
  void count_distances(uint32_t word) {
    const auto count = [&](Slot first, uint8_t& distances) {
      const uint32_t index = word - static_cast<uint32_t>(first) * words_in_slot;
      if (index < 2 * words_in_slot) distances = std::max<uint32_t>(distances, index + 1);
    };
    count(Slot::clip_distance_0, shader_.info.clip_distances);
    count(Slot::cull_distance_0, shader_.info.cull_distances);
  }

  Shader& shader_;
  std::array<Instr*, word_count> stores_ = {};
  // In a tessellation control shader: every store, and the words of the patch and of its vertices that are loaded.
  std::vector<Instr*> shared_stores_;
  std::array<std::bitset<word_count>, 2> read_back_ = {};
  std::vector<Instr*> leftovers_;  // What has been replaced or has lost its purpose, each before its users.
};

}  // namespace

bool lower_io_to_slots(Shader& shader, Impl& impl) {
  if (shader.info.stage == Stage::compute) return false;
  IoToSlots lowering(shader);
  bool changed = rewrite_each(shader, impl, [&](Builder& b, Instr& instr) { return lowering.visit(b, instr); });
  lowering.mark_read_back();
  lowering.remove_leftovers();
  for (Variable& variable : shader.variables) {
    if (!variable.removed && is_interface(variable.space)) variable.removed = changed = true;
  }
  return changed;
}

}  // namespace scoria::ir
