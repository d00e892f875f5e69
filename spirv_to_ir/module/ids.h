// The table of ids: each one's name, its decorations, and what it stands for.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "ir/ir.h"
#include "spirv_to_ir/module/types.h"

namespace scoria::spirv {

struct Block;
struct Pointer;

// A value of any type, flattened in the order of its parts.
using Scalars = std::span<const ir::Value>;

struct TypeName {
  static constexpr std::string_view noun = "a type";
  Type* type;
};

// Anything with a type: a constant, a variable or an instruction's result.
struct Object {
  static constexpr std::string_view noun = "a value";
  enum class Form : uint8_t {
    scalars,
    pointer,
    null,    // Null or undefined. It gets its scalars when it is first used.
    global,  // A variable outside functions. It becomes a pointer when it is first used.
  };

  const Type* type;
  Form form = Form::scalars;
  Scalars scalars;
  const Pointer* pointer = nullptr;
  Id initializer = 0;
};

// An OpPhi whose block is not yet translated. It becomes an Object there.
struct PendingPhi {
  static constexpr std::string_view noun = "a phi";
  const Pointer* variable;
};

struct String {
  static constexpr std::string_view noun = "a string";
  std::string_view text;
  std::optional<uint32_t> file;  // Its index in Shader::files, once a line names it.
};

struct InstructionSet {
  static constexpr std::string_view noun = "an extended instruction set";
  enum class Family : uint8_t { glsl, debug_info, non_semantic, unknown };

  Family family;
  std::string_view name;
};

struct DecorationGroup {
  static constexpr std::string_view noun = "a decoration group";
};

struct Function {
  static constexpr std::string_view noun = "a function";
  const Type* type;
  uint32_t offset;                // Of what follows its OpFunction.
  std::optional<uint32_t> index;  // In Shader::functions, once it is called.
};

struct Label {
  static constexpr std::string_view noun = "a label";
  Block* block;
};

struct IdInfo {
  std::variant<std::monostate, TypeName, Object, PendingPhi, String, InstructionSet, DecorationGroup, Function, Label>
      meaning;
  Id function = 0;  // The one that it is local to.
  std::string_view name;
  Decorations* decorations = nullptr;
  const MemberDecorations* member_decorations = nullptr;
};

class Ids {
 public:
  Ids(Arena& arena, uint32_t bound) : arena_(arena), bound_(bound) {}

  IdInfo& operator[](Id id) { return id < table_.size() && table_[id] ? *table_[id] : add(id); }
  const Decorations& decorations(Id id);
  Decorations& decorate(Id id);
  // "%12", and its name if it has one.
  std::string describe(Id id);

  // What is defined from now on is local to this function, or to none for 0.
  void enter_function(Id function) { function_ = function; }

  template <typename T>
  void define(Id id, const T& meaning) {
    IdInfo& info = (*this)[id];
    if (!std::holds_alternative<std::monostate>(info.meaning)) invalid("{} is defined twice", describe(id));
    info.meaning = meaning;
    info.function = function_;
  }

  template <typename T>
  T* find(Id id) {
    IdInfo& info = (*this)[id];
    return info.function == 0 || info.function == function_ ? std::get_if<T>(&info.meaning) : nullptr;
  }

  template <typename T>
  T& get(Id id) {
    T* meaning = find<T>(id);
    if (!meaning) refuse(id, T::noun);
    return *meaning;
  }

 private:
  IdInfo& add(Id id);
  [[noreturn]] void refuse(Id id, std::string_view expected);

  Arena& arena_;
  uint32_t bound_;
  Id function_ = 0;
  std::vector<IdInfo*> table_;  // Sized by the ids that occur, not by the bound that the header claims.
};

}  // namespace scoria::spirv
