// A slot holds 32-bit words: a narrower scalar is widened to one, and a 64-bit scalar takes two.
#include <algorithm>
#include <array>
#include <utility>

#include "ir/limits.h"
#include "ir/passes/io/passes.h"
#include "ir/passes/rewrite.h"
#include "ir/validate/widths.h"
#include "support/error.h"

namespace scoria::ir {
namespace {

constexpr uint32_t words_in_slot = 4;
constexpr uint32_t word_count = words_in_slot * static_cast<uint32_t>(Slot::count);

bool is_interface(Space space) { return space == Space::input || space == Space::output; }

[[noreturn]] void refuse(const char* cause) { fail(ErrorKind::invalid_input, "the shader {}", cause); }

// Where a scalar starts, counted in words from the start of slot 0.
uint32_t first_word(const Variable& variable, uint64_t offset, unsigned bits) {
  if (bits != variable.scalar_bits || bits == 1 || offset >= variable.size) {
    refuse("reaches an input or output that its stage does not have");
  }
  const uint64_t scalar = offset / bytes_in_memory(bits);
  const uint32_t scalar_words = bits == 64 ? 2 : 1;
  const uint64_t row = variable.row_scalars ? scalar / variable.row_scalars : 0;
  const uint32_t row_slots = divide_up(variable.component + variable.row_scalars * scalar_words, words_in_slot);
  const uint64_t word = (variable.location + row * row_slots) * words_in_slot + variable.component +
                        (scalar - row * variable.row_scalars) * scalar_words;
  if (word + scalar_words > word_count) refuse("has an input or output past the last slot");
  return word;
}

Op resizing(const Variable& variable) {
  constexpr Op conversions[] = {Op::f2f, Op::i2i, Op::u2u};
  return conversions[static_cast<size_t>(variable.scalar_type)];
}

bool has_float_words(const Variable& variable) {
  return variable.scalar_type == ScalarType::floating && variable.scalar_bits != 64;
}

class IoToSlots {
 public:
  explicit IoToSlots(Shader& shader) : shader_(shader) {}

  bool visit(Builder& b, Instr& instr) {
    if (instr.op == Op::emit_vertex) stores_ = {};
    if (instr.op == Op::interpolate_at) {
      replace(instr, read(b, instr, instr.operand(0), 0));
      return true;
    }
    if (info(instr.op).immediates[0] != Imm::space || !is_interface(instr.space())) return false;
    leftovers_.push_back(&instr);
    if (instr.op == Op::load) lower_load(b, instr);
    if (instr.op == Op::store) lower_store(b, instr);
    return true;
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
  void lower_load(Builder& b, Instr& load) {
    if (load.components == 1) return rewrite_uses(load, read(b, load, load.operand(0), 0));
    std::array<Value, max_components> scalars = {};
    for (const Use& use : load.uses()) scalars[use.user()->get(Imm::component)] = &load;
    for (uint32_t i = 0; i < load.components; ++i) {
      if (scalars[i]) scalars[i] = read(b, load, load.operand(0), uint64_t{i} * bytes_in_memory(load.bits));
    }
    for (const Use& use : load.uses()) {
      rewrite_uses(*use.user(), scalars[use.user()->get(Imm::component)]);
      leftovers_.push_back(use.user());
    }
  }

  // The scalar `offset` bytes past the pointer. A dynamic index selects among the elements.
  Value read(Builder& b, const Instr& access, const Instr* pointer, uint64_t offset) {
    for (; pointer->op == Op::ptr_offset || pointer->op == Op::ptr_cast; pointer = pointer->operand(0)) {
      if (pointer->op == Op::ptr_offset) offset += pointer->get(Imm::offset);
    }
    if (pointer->op == Op::variable_ptr && pointer->space() == Space::input) {
      return read_scalar(b, access, shader_.variables[pointer->get(Imm::variable)], offset);
    }
    const uint32_t length = pointer->op == Op::ptr_element ? pointer->get(Imm::length) : 0;
    if (length == 0 || length > word_count) refuse("reads an output, or through a pointer whose input is not known");
    const uint64_t stride = pointer->get(Imm::stride);
    Value index = pointer->operand(1);
    Value chosen = read(b, access, pointer->operand(0), offset + (length - 1) * stride);
    for (uint32_t i = length - 1; i-- > 0;) {
      Value element = read(b, access, pointer->operand(0), offset + i * stride);
      chosen = b.select(b.ieq(index, b.constant(index->bits, i)), element, chosen);
    }
    if (shader_.id_count() > limits::instructions) {
      fail(ErrorKind::over_limit, "indexing inputs takes more than {} instructions", limits::instructions);
    }
    return chosen;
  }

  Value read_scalar(Builder& b, const Instr& access, const Variable& variable, uint64_t offset) {
    const uint32_t word = first_word(variable, offset, access.bits);
    Value low = read_word(b, access, variable, word);
    if (access.bits == 64) return b.pack_64(low, read_word(b, access, variable, word + 1));
    return access.bits == 32 ? low : b.convert(resizing(variable), access.bits, low);
  }

  Value read_word(Builder& b, const Instr& access, const Variable& variable, uint32_t word) {
    count_distances(word);
    const Immediates place = {word / words_in_slot, word % words_in_slot};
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
    const Instr* pointer = store.operand(0);
    uint64_t offset = 0;
    for (; pointer->op == Op::ptr_offset; pointer = pointer->operand(0)) offset += pointer->get(Imm::offset);
    if (pointer->op != Op::variable_ptr) refuse("indexes an output that has no temporary");
    const Variable& variable = shader_.variables[pointer->get(Imm::variable)];
    for (const Use& use : store.extra_operands()) {
      Value scalar = use.def();
      const uint32_t word = first_word(variable, offset, scalar->bits);
      offset += bytes_in_memory(scalar->bits);
      if (scalar->bits == 64) {
        write_word(b, variable, word, b.unpack_low(scalar));
        write_word(b, variable, word + 1, b.unpack_high(scalar));
      } else {
        write_word(b, variable, word, scalar->bits == 32 ? scalar : b.convert(resizing(variable), 32, scalar));
      }
    }
  }

  // Where two variables overlap, the later store stands.
  void write_word(Builder& b, const Variable& variable, uint32_t word, Value value) {
    count_distances(word);
    const uint32_t flags = has_float_words(variable) ? 0U : output_flag::integer;
    Instr* store = b.emit(Op::store_output, 0, {value}, {word / words_in_slot, word % words_in_slot, flags});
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
  std::vector<Instr*> leftovers_;  // What has been replaced or has lost its purpose, each before its users.
};

}  // namespace

bool lower_io_to_slots(Shader& shader, Impl& impl) {
  if (shader.info.stage == Stage::compute) return false;
  IoToSlots lowering(shader);
  bool changed = rewrite_each(shader, impl, [&](Builder& b, Instr& instr) { return lowering.visit(b, instr); });
  lowering.remove_leftovers();
  for (Variable& variable : shader.variables) {
    if (!variable.removed && is_interface(variable.space)) variable.removed = changed = true;
  }
  return changed;
}

}  // namespace scoria::ir
