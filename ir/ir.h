// The IR: structured SSA, as a tree of blocks and the constructs (ifs, loops and scopes) that hold them.
//
// Scoping is lexical. A value is visible later in its own block and in the blocks nested there, and leaves a
// construct only through the construct's phis. So dominance is nesting, and loops are always in closed form.
// Values have a width but no type: an operation says how it reads the bits.
#pragma once

#include <cassert>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/io.h"
#include "ir/opcodes.h"
#include "ir/primitives.h"
#include "support/arena.h"
#include "support/bits.h"

namespace scoria::ir {

struct Block;
struct Construct;
struct Instr;
struct Jump;
class Shader;

// An instruction is its own def.
using Value = Instr*;

// An index into Shader::locations. 0 is unknown.
enum class LocationId : uint32_t { unknown };

// One operand, linked into its def's list of uses.
class Use {
 public:
  Value def() const { return def_; }
  Instr* user() const { return user_; }
  Use* next() const { return next_; }
  unsigned index() const;
  void set(Value def);

 private:
  friend class Shader;
  Value def_ = nullptr;
  Instr* user_ = nullptr;
  Use* next_ = nullptr;
  Use** link_ = nullptr;  // The pointer that points here.
};

// Walks an intrusive list. The current item may be removed; items inserted just after it are not visited.
template <typename T, T* (*Next)(T*)>
class Chain {
 public:
  explicit Chain(T* first) : item_(first), next_(first ? Next(first) : nullptr) {}
  Chain begin() const { return *this; }
  std::nullptr_t end() const { return nullptr; }
  bool operator==(std::nullptr_t) const { return item_ == nullptr; }
  T& operator*() const { return *item_; }
  void operator++() { *this = Chain(next_); }

 private:
  T* item_;
  T* next_;
};

inline Use* next_use(Use* use) { return use->next(); }

struct Instr {
  Op op = Op::constant;
  uint8_t bits = 0;        // 1, 8, 16, 32 or 64; 0 if it defines no value.
  uint8_t components = 0;  // Above 1 only for loads, image reads and host calls.
  // Float rules: `exact` forbids contraction and every rewrite that could change the result's bits.
  bool exact = false;
  uint32_t id = 0;  // Dense, below Shader::id_count(): the index into a pass's side tables.
  LocationId location = LocationId::unknown;
  Immediates immediates = {};
  std::span<Use> operands;
  Use* first_use = nullptr;
  // Where its value is in scope. Null for a constant, and once it is removed.
  Block* block = nullptr;
  Instr* prev = nullptr;
  Instr* next = nullptr;

  bool has(uint16_t traits) const { return (info(op).traits & traits) != 0; }
  Value operand(size_t index) const { return operands[index].def(); }
  Chain<Use, next_use> uses() const { return Chain<Use, next_use>(first_use); }
  bool is_used() const { return first_use != nullptr; }
  bool has_one_use() const { return first_use && !first_use->next(); }

  bool is_constant() const { return op == Op::constant; }
  bool is_constant(uint64_t number) const { return is_constant() && literal() == (number & bit_mask(bits)); }
  uint64_t literal() const { return immediates[0] | uint64_t{immediates[1]} << 32; }  // Zero-extended.
  int64_t signed_literal() const { return sign_extend(literal(), bits); }

  uint32_t get(Imm kind) const { return immediates[place(kind)]; }
  void set(Imm kind, uint32_t number) { immediates[place(kind)] = number; }
  Space space() const { return static_cast<Space>(get(Imm::space)); }
  Access access() const { return static_cast<Access>(get(Imm::access)); }
  AtomicOp atomic_op() const { return static_cast<AtomicOp>(get(Imm::atomic_op)); }
  SystemValue system_value() const { return static_cast<SystemValue>(get(Imm::system_value)); }
  Slot slot() const { return static_cast<Slot>(get(Imm::slot)); }
  // The operands after the fixed ones, such as a store's components.
  std::span<Use> extra_operands() const { return operands.subspan(info(op).operands); }

  bool is_load() const { return ir::is_load(op); }
  bool is_mergeable() const { return ir::is_mergeable(op, immediates); }
  // Whether it is mergeable, and may also run where the program would not have run it.
  bool is_speculatable() const { return is_mergeable() && !(is_load() && space() == Space::global); }
  bool has_side_effects() const { return has(trait::writes) || (is_load() && access() == Access::volatile_); }

  Construct* as_construct();
  const Construct* as_construct() const;
  Jump* as_jump();
  const Jump* as_jump() const;

 private:
  size_t place(Imm kind) const {
    const auto& kinds = info(op).immediates;
    const size_t found = kinds[0] == kind ? 0 : kinds[1] == kind ? 1 : 2;
    assert(kinds[found] == kind);
    return found;
  }
};

inline Instr* next_instr(Instr* instr) { return instr->next; }
inline Instr* previous_instr(Instr* instr) { return instr->prev; }

// A list of instructions whose last, and only that, is a terminator.
struct Block {
  Construct* parent = nullptr;  // Null for an impl's body.
  Instr* first = nullptr;
  Instr* last = nullptr;

  Chain<Instr, next_instr> instrs() const { return Chain<Instr, next_instr>(first); }
  Chain<Instr, previous_instr> reversed() const { return Chain<Instr, previous_instr>(last); }
};

// An `if` runs one of two blocks, a `scope` runs its body once, and a `loop` runs its body again at each `repeat`.
// Control passes to the next instruction only by an `exit` that names the construct, from any depth inside it.
// Invocations that entered together continue together from there.
struct Construct : Instr {
  explicit Construct(Arena& arena) : phis(&arena), header_phis(&arena), exits(&arena) {}

  std::span<Block> blocks() { return {arms.data(), op == Op::if_ ? 2U : 1U}; }
  std::span<const Block> blocks() const { return {arms.data(), op == Op::if_ ? 2U : 1U}; }
  Block& body() { return arms[0]; }
  const Block& body() const { return arms[0]; }
  Block& then_block() { return arms[0]; }
  Block& else_block() { return arms[1]; }

  std::array<Block, 2> arms;
  std::pmr::vector<Value> phis;         // In scope after the construct. Each exit has one operand for each.
  std::pmr::vector<Value> header_phis;  // A loop's, in scope in its body. The loop and its `repeat` feed them.
  std::pmr::vector<Jump*> exits;        // In no particular order.
};

// An `exit` or a `repeat`. A `repeat` may end only the body of its own loop, so a loop has at most one back edge.
struct Jump : Instr {
  Construct* target = nullptr;
  uint32_t exit_index = 0;  // Its place in target->exits.
};

inline Construct* Instr::as_construct() { return has(trait::construct) ? static_cast<Construct*>(this) : nullptr; }
inline const Construct* Instr::as_construct() const { return const_cast<Instr*>(this)->as_construct(); }
inline Jump* Instr::as_jump() { return op == Op::exit || op == Op::repeat ? static_cast<Jump*>(this) : nullptr; }
inline const Jump* Instr::as_jump() const { return const_cast<Instr*>(this)->as_jump(); }
inline unsigned Use::index() const { return static_cast<unsigned>(this - user_->operands.data()); }

// A phi or header phi, which knows its construct. Imm::index is its place in the construct's list.
struct Phi : Instr {
  Construct* construct = nullptr;
};

// The body of a function.
struct Impl {
  Block body;
  std::vector<Value> parameters;
};

struct Function {
  std::string name;
  Impl impl;
  bool removed = false;
};

// Untyped bytes in the private, shared, push-constant, input or output space. Contents start unspecified.
struct Variable {
  std::string name;
  Space space = Space::private_;
  uint32_t size = 0;
  uint32_t alignment = 4;
  bool aliased = false;  // Shared blocks with an explicit layout all start at offset 0.
  // Inputs and outputs are packed scalars of this width.
  uint8_t scalar_bits = 32;
  SystemValue system_value = SystemValue::none;
  // Its first word is at this slot and component. It is rows of `row_scalars`, each starting in a new slot at that
  // component; or if that is 0, one row. A row runs on into the next slot.
  uint32_t location = 0;  // A Slot.
  uint8_t component = 0;
  uint8_t row_scalars = 0;
  // If not 0, it is an array with this many bytes for each vertex of a primitive, and the slots are each vertex's.
  uint32_t vertex_size = 0;
  ScalarType scalar_type = ScalarType::floating;
  Interpolation interpolation = Interpolation::perspective;
  SamplePlace sample_place = SamplePlace::center;
  bool invariant = false;
  bool removed = false;
};

// A routine is fixed-function work that comes from no SPIR-V, such as a blit.
enum class Stage : uint8_t {
  vertex,
  tessellation_control,
  tessellation_evaluation,
  geometry,
  fragment,
  compute,
  routine,
};

struct SourceLocation {
  uint32_t file = 0;  // An index into Shader::files.
  uint32_t line = 0;
  uint32_t column = 0;
};

struct ShaderInfo {
  Stage stage = Stage::compute;
  std::array<uint32_t, 3> workgroup_size = {1, 1, 1};
  uint32_t subgroup_size = 8;
  // The widths (16, 32 and 64, or-ed) at which rewrites must keep signed zeros, infinities and NaNs.
  uint8_t preserve_special_floats = 0;
  bool early_fragment_tests = false;
  bool runs_per_sample = false;  // It declares an input that makes it so.
  bool reads_attachments = false;
  uint8_t clip_distances = 0;
  uint8_t cull_distances = 0;
  // Of a geometry shader, as in fixed_function::GeometryInterface.
  uint8_t invocations = 1;
  uint8_t input_corners = 0;
  uint8_t output_corners = 0;
  uint32_t output_vertices = 0;  // The most that it emits; or those of a patch, if a tessellation shader says.
  Domain domain = Domain::unspecified;
  Spacing spacing = Spacing::unspecified;
  Winding winding = Winding::unspecified;
  bool point_mode = false;
  // Bytes, set by lower_pointers.
  uint32_t shared_size = 0;
  uint32_t private_size = 0;
  // Set by gather_info.
  bool uses_barrier = false;
  bool uses_subgroup_operations = false;
  bool uses_demote = false;
  bool writes_memory = false;  // That outlives the shader.
  SlotMask inputs_read = 0;
  SlotMask outputs_written = 0;

  uint32_t workgroup_invocations() const { return workgroup_size[0] * workgroup_size[1] * workgroup_size[2]; }
};

// Owns everything. Functions and variables keep their index for life; a dropped one is marked `removed`.
class Shader {
 public:
  ShaderInfo info;
  std::string source_name;
  std::vector<std::string> files;
  std::vector<SourceLocation> locations = {{}};
  std::deque<Function> functions;
  uint32_t entry_point = 0;
  std::vector<Variable> variables;
  std::vector<Capture> captures;

  uint32_t id_count() const { return id_count_; }

  // The shader's one constant of this width and value.
  Value constant(unsigned bits, uint64_t literal);
  // A new instruction, in no block yet. A construct's blocks are empty.
  Instr* create(Op op, unsigned bits, unsigned components, std::span<const Value> operands, Immediates immediates = {});
  Jump* create_jump(Op op, Construct& target, std::span<const Value> operands);
  // These append the value alone: the caller gives the jumps, and the loop, an operand to match.
  Value add_phi(Construct& construct, unsigned bits);
  Value add_header_phi(Construct& loop, unsigned bits);
  Value add_parameter(Impl& impl, unsigned bits);
  void set_operands(Instr& instr, std::span<const Value> operands);
  void append_operands(Instr& instr, std::span<const Value> operands);

 private:
  Arena arena_;
  uint32_t id_count_ = 0;
  std::pmr::unordered_multimap<uint64_t, Value> constants_{&arena_};
};

// The body of the entry point, once it is the only function left.
Impl& get_entrypoint(Shader& shader);
const Impl& get_entrypoint(const Shader& shader);

}  // namespace scoria::ir
