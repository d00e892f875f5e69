// The state that the parts of the front end share while they translate one entry point.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "ir/builder.h"
#include "ir/limits.h"
#include "spirv_to_ir/module/ids.h"
#include "spirv_to_ir/spirv_to_ir.h"

namespace scoria::spirv {

// A variable whose first contents are stored when the entry point starts.
struct Initializer {
  const Pointer* variable;
  Id value;
};

struct Call {
  uint32_t caller;  // Both are indices into Shader::functions.
  uint32_t callee;
  uint32_t offset;
};

// See memory/buffer_arrays.h.
struct BufferSelection {
  ir::Instr* placeholder;
  bool is_descriptor;
};

struct FunctionState {
  uint32_t index = 0;
  const Pointer* result = nullptr;             // Where its result goes, if it has one.
  std::unordered_map<Id, Id> constant_tables;  // From a variable to the one constant that it ever holds.
};

struct Context {
  Context(Binary& module, const Options& chosen, ir::Shader& target)
      : binary(module),
        options(chosen),
        shader(target),
        b(target, ir::Cursor::at_end(target.functions.emplace_back().impl.body)),
        ids(arena, module.read_header()) {}

  const Type& type(Id id) { return *ids.get<TypeName>(id).type; }

  // Counts work on the parts of composites, of which a few words can ask for any amount.
  void spend(size_t scalars) {
    scalars_handled += scalars;
    check_limit(scalars_handled, limits::scalars_handled, "the number of scalars that instructions handle");
  }
  void require_fragment_stage() const {
    if (shader.info.stage != ir::Stage::fragment) invalid("only a fragment shader may use it");
  }
  void check_instruction_count() const {
    check_limit(shader.id_count(), ir::limits::instructions, "the number of scalar instructions");
  }
  // Spends as for the scalars that would fill the same room.
  template <typename T>
  std::span<T> allocate(size_t count) {
    spend(count * divide_up(sizeof(T[1]), sizeof(uint64_t)));
    return arena.make_array<T>(count);
  }

  Binary& binary;
  const Options& options;
  ir::Shader& shader;
  ir::Builder b;
  Arena arena;
  Ids ids;
  uint64_t scalars_handled = 0;

  Layout shared_layout = Layout::natural;
  bool captures_outputs = false;  // By the execution mode Xfb.
  std::vector<Initializer> initializers;
  std::vector<uint32_t> helper_inputs;  // The variables that stand for HelperInvocation.
  std::unordered_map<Id, const Pointer*> table_of_constant;
  std::vector<std::optional<uint32_t>> demoted;  // By IR id: the variable that carries it out of its block.
  std::vector<Id> functions;                     // As Shader::functions.
  std::vector<Call> calls;                       // In order of caller.
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> buffer_array_numbers;  // By set and binding.
  std::vector<BufferSelection> buffer_selections;
  FunctionState function;
};

}  // namespace scoria::spirv
