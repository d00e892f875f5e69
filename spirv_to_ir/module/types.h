// SPIR-V's types, with what the typeless IR needs of them: how they flatten into scalars and lie in memory.
#pragma once

#include <span>

#include "ir/image.h"
#include "spirv_to_ir/module/binary.h"
#include "spirv_to_ir/module/decorations.h"

namespace scoria::spirv {

struct Context;
struct Type;

enum class Kind : uint8_t {
  void_,
  boolean,
  integer,
  floating,
  pointer,
  vector,
  matrix,
  array,
  runtime_array,
  structure,
  function,
  // These are scalars: a descriptor's handle, or for a sampled image pack_64(image, sampler).
  image,
  sampler,
  sampled_image,
  ray_tracing,  // Such types may be declared, and no more.
};

// A type has two layouts: ours, which packs scalars at their own alignment, and the one that its decorations give.
enum class Layout : uint8_t { natural, decorated };

struct Bytes {
  uint32_t natural = 0;
  uint32_t decorated = 0;  // As `natural` where a decoration is missing.

  uint32_t operator[](Layout layout) const { return layout == Layout::natural ? natural : decorated; }
};

// It belongs to the member that holds the matrices, not to their type.
struct MatrixLayout {
  uint32_t stride = 0;  // 0 for packed columns.
  bool row_major = false;
};

struct Member {
  const Type* type = nullptr;
  uint32_t first_scalar = 0;
  uint32_t first_leaf = 0;
  Bytes offset;
  MatrixLayout matrix;
  Decorations decorations;
};

// Counts and sizes saturate, so a huge type may be declared and is refused only when something needs all of it.
struct Type {
  Kind kind = Kind::void_;
  Kind scalar_kind = Kind::void_;  // For scalars, vectors and matrices, as is
  uint8_t bits = 0;                // their scalars' width.
  bool is_data = false;            // Whether it can be a value, and so be loaded and stored.
  bool fully_decorated = true;     // Whether it has every Offset and ArrayStride that a buffer needs.
  bool is_signed = false;          // Of integers and their vectors.
  bool holds_structure = false;    // Whether it is one, or an array of them.
  uint32_t leaves = 1;             // Its largest parts that hold no structure.
  uint32_t depth = 0;
  uint32_t scalars = 0;
  uint32_t length = 0;              // Its components, columns, elements or members.
  const Type* element = nullptr;    // Also what a pointer points to, and what a function returns.
  std::span<const Member> members;  // Also a function's parameters.
  spv::StorageClass storage = spv::StorageClass::Function;
  uint32_t alignment = 1;
  Bytes size;
  Bytes stride;  // Between its elements; for a pointer, between the objects that OpPtrAccessChain steps over.
  const Decorations* decorations = nullptr;
  // Of an image or a sampled image.
  spv::Dim dimension = spv::Dim::Dim2D;
  // What the type says about every operation on it, but for the dimension.
  ir::ImageOperation image = ir::ImageOperation();

  bool is_handle() const { return kind >= Kind::image && kind <= Kind::sampled_image; }
  bool is_scalar() const { return kind == scalar_kind && bits != 0; }
  bool is_array() const { return kind == Kind::array || kind == Kind::runtime_array; }
  bool is_composite() const { return kind >= Kind::vector && kind <= Kind::structure; }
  // The type of a composite's part, and the index of its first scalar.
  const Type& part(uint32_t index) const { return kind == Kind::structure ? *members[index].type : *element; }
  uint32_t first_scalar(uint32_t index) const {
    return kind == Kind::structure ? members[index].first_scalar : index * element->scalars;
  }
  uint32_t first_leaf(uint32_t index) const {
    return kind == Kind::structure ? members[index].first_leaf : index * element->leaves;
  }
  ir::ScalarType scalar_type() const {
    if (scalar_kind == Kind::floating) return ir::ScalarType::floating;
    return is_signed ? ir::ScalarType::signed_ : ir::ScalarType::unsigned_;
  }
};

// Returns false if the instruction declares no type.
bool declare_type(Context& context, const Instruction& instruction);

// Refuses two types that differ in more than signedness, decorations and what their pointers point to.
void check_same_type(Context& context, const Type& actual, const Type& expected);
const Type& pointee_of(const Type& pointer);
const char* name_of(Kind kind);

}  // namespace scoria::spirv
