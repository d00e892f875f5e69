// All the variables of a chosen space move at once, so a pointer's new space is known even where its variable is not.
#include <algorithm>

#include "ir/analysis/pointer_origins.h"
#include "ir/builder.h"
#include "ir/passes/io/passes.h"
#include "ir/validate/widths.h"
#include "ir/walk.h"
#include "support/error.h"

namespace scoria::ir {
namespace {

struct Temporary {
  uint32_t original = 0;
  uint32_t copy = 0;
  std::vector<bool> copied;  // For each scalar.
};

class IoToTemporaries {
 public:
  IoToTemporaries(Shader& shader, Impl& impl, Space space)
      : shader_(shader), impl_(impl), space_(space), origins_(shader, impl), places_(shader.variables.size()) {}

  bool run() {
    const Op copy_point = shader_.info.stage == Stage::geometry ? Op::emit_vertex : Op::return_;
    std::vector<Instr*> copy_points;
    std::vector<Instr*> users;
    for_each_instr(impl_.body, [&](Instr& instr) {
      if (instr.op == copy_point) copy_points.push_back(&instr);
      if (instr.op == Op::interpolate_at && space_ == Space::input) point_to_original(instr);
      if (info(instr.op).immediates[0] == Imm::space && instr.space() == space_) users.push_back(&instr);
    });
    for (Instr* user : users) redirect(*user);

    Builder b(shader_, Cursor::at_start(impl_.body));
    if (space_ == Space::input) {
      copy_all(b);
    } else {
      for (Instr* point : copy_points) {
        b.advance_to_replace(*point);
        copy_all(b);
      }
    }
    return !users.empty();
  }

 private:
  void redirect(Instr& instr) {
    instr.set(Imm::space, static_cast<uint32_t>(Space::private_));
    if (instr.op == Op::variable_ptr) instr.set(Imm::variable, temporary_of(instr.get(Imm::variable)).copy);
    if (instr.op == Op::load) instr.set(Imm::access, static_cast<uint32_t>(Access::plain));
    if (instr.op == Op::store) note_store(instr);
  }

  Temporary& temporary_of(uint32_t original) {
    std::optional<size_t>& place = places_[original];
    if (!place) {
      place = temporaries_.size();
      const Variable& variable = shader_.variables[original];
      const size_t scalars = variable.size / bytes_in_memory(variable.scalar_bits);
      temporaries_.push_back({original, static_cast<uint32_t>(shader_.variables.size()), std::vector<bool>(scalars)});
      shader_.variables.push_back(
          {.name = variable.name + ".temporary", .size = variable.size, .alignment = variable.alignment});
    }
    return temporaries_[*place];
  }

  void note_store(const Instr& store) {
    const auto [variable, offset] = origins_[store.operand(0)];
    if (!variable) {
      copies_everything_ = true;
      return;
    }
    std::vector<bool>& copied = temporary_of(*variable).copied;
    const uint32_t scalar_size = bytes_in_memory(shader_.variables[*variable].scalar_bits);
    const size_t bytes = store.extra_operands().size() * bytes_in_memory(store.operand(1)->bits);
    const size_t end = offset ? std::min(divide_up(*offset + bytes, scalar_size), copied.size()) : copied.size();
    for (size_t scalar = offset.value_or(0) / scalar_size; scalar < end; ++scalar) copied[scalar] = true;
  }

  // Gives an interpolation a chain of pointers of its own, which the walk has passed and so leaves in the input space.
  void point_to_original(Instr& interpolation) {
    if (!origins_[interpolation.operand(0)].variable) {
      fail(ErrorKind::unsupported, "the shader interpolates through a pointer whose input is not known");
    }
    for (Instr* user = &interpolation; user->op != Op::variable_ptr; user = user->operand(0)) {
      const Expression pointer = Expression::of(*user->operand(0));
      const auto operands = std::span(pointer.operands).first(info(pointer.op).operands);
      Instr* clone = shader_.create(pointer.op, 64, 1, operands, pointer.immediates);
      insert(*clone, Cursor::before(*user));
      user->operands[0].set(clone);
    }
  }

  // In runs that stay within one group of four scalars.
  void copy_all(Builder& b) const {
    for (const Temporary& temporary : temporaries_) {
      const auto is_copied = [&](size_t i) {
        return i < temporary.copied.size() && (copies_everything_ || temporary.copied[i]);
      };
      for (size_t first = 0, end = 1; first < temporary.copied.size(); first = end++) {
        if (!is_copied(first)) continue;
        while (end % max_components != 0 && is_copied(end)) ++end;
        copy(b, temporary, first, end - first);
      }
    }
  }

  void copy(Builder& b, const Temporary& temporary, uint32_t first, uint32_t count) const {
    const unsigned bits = shader_.variables[temporary.original].scalar_bits;
    const auto pointer = [&](uint32_t variable) {
      return b.ptr_offset(shader_.variables[variable].space, b.variable_ptr(variable), first * bytes_in_memory(bits));
    };
    const bool inwards = space_ == Space::input;
    Value loaded = inwards ? b.load(Space::input, pointer(temporary.original), bits, count, Access::read_only)
                           : b.load(Space::private_, pointer(temporary.copy), bits, count);
    std::array<Value, max_components> scalars = {};
    for (uint32_t i = 0; i < count; ++i) scalars[i] = b.extract(loaded, i);
    b.store(inwards ? Space::private_ : Space::output, pointer(inwards ? temporary.copy : temporary.original),
            std::span(scalars).first(count));
  }

  Shader& shader_;
  Impl& impl_;
  Space space_;
  PointerOrigins origins_;
  std::vector<Temporary> temporaries_;
  std::vector<std::optional<size_t>> places_;  // In temporaries_, by the original's index.
  bool copies_everything_ = space_ == Space::input;
};

}  // namespace

bool lower_io_to_temporaries(Shader& shader, Impl& impl, IoToTemporariesOptions options) {
  if (shader.info.stage == Stage::tessellation_control) return false;
  const auto lower = [&](Space space) {
    const auto is_in_space = [&](const Variable& variable) { return !variable.removed && variable.space == space; };
    return std::ranges::any_of(shader.variables, is_in_space) && IoToTemporaries(shader, impl, space).run();
  };
  const bool lowered_inputs = options.inputs && lower(Space::input);
  const bool lowered_outputs = options.outputs && lower(Space::output);
  return lowered_inputs || lowered_outputs;
}

}  // namespace scoria::ir
