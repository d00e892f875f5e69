// The opcodes of opcodes.def as an enumeration and a table, and the enumerations that immediates hold.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace scoria::ir {

enum class Op : uint8_t {
#define ALU(name, ...) name,
#define OP(name, ...) name,
#include "ir/opcodes.def"
#undef ALU
#undef OP
};

// How the widths of an ALU operation's operands and result relate. Integers have 8 to 64 bits, floats 16 to 64.
enum class Signature : uint8_t {
  not_alu,
  integer,  // All of one width.
  logic,    // As integer, and 1 bit too.
  floating,
  shift,     // (n, 32) -> n
  count,     // n -> 32
  equality,  // (n, n) -> 1, for any width.
  integer_compare,
  float_compare,
  select,  // (1, n, n) -> n
  packed,  // (32, 32) -> 32
  integer_to_integer,
  integer_to_float,
  float_to_integer,
  float_to_float,
  pack,    // (32, 32) -> 64
  unpack,  // 64 -> 32
};

namespace trait {
enum : uint16_t {
  none = 0,
  value = 1 << 0,        // Defines a value.
  pure = 1 << 1,         // Depends on its operands alone, so it may be merged, moved and speculated.
  commutative = 1 << 2,  // In its first two operands.
  inexact = 1 << 3,
  variadic = 1 << 4,
  reads = 1 << 5,
  writes = 1 << 6,      // Has an effect, so it stays even if unused.
  convergent = 1 << 7,  // Depends on which invocations run it, so it stays in its control flow.
  construct = 1 << 8,
  terminator = 1 << 9,
};
}  // namespace trait

// What an immediate means. `variable` and `function` index the shader's lists.
enum class Imm : uint8_t {
  none,
  index,
  component,
  function,
  variable,
  system_value,
  space,
  set,
  binding,
  offset,
  stride,
  length,
  access,
  atomic_op,
  reduce_op,  // An Op: iadd, imul, the minima and maxima, iand, ior, ixor, fadd or fmul.
  cluster,
  slot,  // These three are in ir/io.h.
  interpolation,
  output_flags,
  derivative,
  image,  // An ImageOperation.
};

inline constexpr size_t max_immediates = 3;
using Immediates = std::array<uint32_t, max_immediates>;

struct OpInfo {
  std::string_view name;
  uint8_t operands;
  Signature signature;
  uint16_t traits;
  std::array<Imm, max_immediates> immediates;
};

namespace detail {
using namespace trait;
using enum Imm;
inline constexpr uint16_t alu_traits = value | pure;
inline constexpr OpInfo op_table[] = {
#define ALU(name, operands, signature, traits) {#name, operands, Signature::signature, alu_traits | trait::traits, {}},
#define OP(name, operands, traits, ...) {#name, operands, Signature::not_alu, traits, {__VA_ARGS__}},
#include "ir/opcodes.def"
#undef ALU
#undef OP
};
}  // namespace detail

inline constexpr size_t op_count = std::size(detail::op_table);
constexpr const OpInfo& info(Op op) { return detail::op_table[static_cast<size_t>(op)]; }
constexpr bool is_alu(Op op) { return info(op).signature != Signature::not_alu; }

// Whether the result's width is the instruction's own, whatever the operand's.
constexpr bool is_conversion(Op op) {
  return info(op).signature >= Signature::integer_to_integer && info(op).signature <= Signature::float_to_float;
}

// Whether the operation reads floats, and so has float rules.
constexpr bool is_float_arithmetic(Op op) {
  const Signature signature = info(op).signature;
  return signature == Signature::floating || signature == Signature::float_compare ||
         signature == Signature::float_to_float || signature == Signature::float_to_integer;
}

inline constexpr size_t max_components = 4;

enum class Space : uint8_t {
  private_,  // One invocation's own: SPIR-V's Function and Private classes.
  shared,
  buffer,
  global,  // Device addresses, which cannot be checked.
  push_constant,
  input,
  output,
};

enum class Access : uint8_t {
  plain,
  read_only,  // Nothing writes it while the shader runs, so a load may be merged and moved.
  volatile_,  // Another invocation may be watching: never merged, split, moved or removed.
};

constexpr bool is_load(Op op) { return op == Op::load || op == Op::load_at || op == Op::load_bounded; }

// Whether two that look alike give the same value wherever they stand.
constexpr bool is_mergeable(Op op, const Immediates& immediates) {
  return (info(op).traits & trait::pure) || (is_load(op) && static_cast<Access>(immediates[1]) == Access::read_only);
}

enum class AtomicOp : uint8_t { add, imin, umin, imax, umax, iand, ior, ixor, exchange, compare_exchange };

enum class Derivative : uint8_t { coarse_x, coarse_y, fine_x, fine_y };

// Built-in inputs. Components are 32 bits wide.
#define SCORIA_SYSTEM_VALUES(X)                            \
  X(none)                                                  \
  X(global_invocation_id)                                  \
  X(local_invocation_id)                                   \
  X(local_invocation_index)                                \
  X(workgroup_id)            /* With the dispatch base. */ \
  X(workgroup_id_zero_based) /* Without it. */             \
  X(base_workgroup)                                        \
  X(workgroup_size)                                        \
  X(num_workgroups)                                        \
  X(subgroup_size)                                         \
  X(subgroup_id)                                           \
  X(num_subgroups)                                         \
  X(subgroup_invocation)                                   \
  X(subgroup_eq_mask)                                      \
  X(subgroup_ge_mask)                                      \
  X(subgroup_gt_mask)                                      \
  X(subgroup_le_mask)                                      \
  X(subgroup_lt_mask)                                      \
  X(device_index)                                          \
  X(vertex_index)                                          \
  X(vertex_index_zero_based)                               \
  X(base_vertex)                                           \
  X(instance_index)                                        \
  X(instance_index_zero_based)                             \
  X(base_instance)                                         \
  X(draw_index)                                            \
  X(view_index)                                            \
  X(invocation_id)                                         \
  X(patch_vertices)                                        \
  X(tessellation_coord)                                    \
  X(frag_coord)                                            \
  X(front_facing) /* 1 or 0. */                            \
  X(point_coord)                                           \
  X(primitive_id)                                          \
  X(layer)                                                 \
  X(viewport_index)                                        \
  X(sample_id)                                             \
  X(sample_mask_in)                                        \
  X(sample_position)   /* In the pixel. */                 \
  X(centroid_position) /* In the pixel. */                 \
  X(lane_index)        /* In the group of lanes that a back end runs in lockstep. */

enum class SystemValue : uint8_t {
#define X(name) name,
  SCORIA_SYSTEM_VALUES(X)
#undef X
};

}  // namespace scoria::ir
