// Pointers, kept as a root and a chain of indices until they are used. So they carry the layout and the access rules
// that SPIR-V attaches to members, constant indices add up to one offset, and they are in scope everywhere.
#pragma once

#include "spirv_to_ir/context.h"

namespace scoria::spirv {

// A constant offset, and then an index that is not constant.
struct Step {
  uint32_t offset = 0;
  ir::Value index = nullptr;
  uint32_t stride = 0;
  uint32_t length = 0;
};

struct ImageAccess;

// One of the elements that a dynamic index into a split variable may mean.
struct Choice {
  ir::Value condition = nullptr;
  uint32_t first_leaf = 0;
};

struct Pointer {
  enum class Root : uint8_t {
    variable,
    split,  // An input or output that holds structures. It is a variable for each leaf, from `variable` on.
    texel,
    buffer,        // `base` indexes its binding, which may also be of images or samplers.
    buffer_array,  // A binding that has yet to be indexed; or, if there is a `base`, a variable pointer to one.
    value,         // `base` is the pointer.
  };

  const Type* pointee = nullptr;
  Root root = Root::variable;
  ir::Space space = ir::Space::private_;
  ir::Access access = ir::Access::plain;
  Layout layout = Layout::natural;
  bool may_alias = false;
  // It points to images or samplers. As a value, such a pointer to one of them is pack_64(handle, handle).
  bool is_descriptor = false;
  bool is_constant_table = false;   // It was filled when the entry point started, so its one store is dropped.
  bool is_split_by_vertex = false;  // The next index chooses a vertex in each leaf, and not among the leaves.
  uint8_t vertex_number = 0;        // That index, if it was constant.
  ir::Value vertex = nullptr;       // And if not.
  uint32_t variable = 0;
  uint32_t set = 0;
  uint32_t binding = 0;
  ir::Value base = nullptr;
  std::span<const Step> steps;
  uint64_t offset = 0;  // After the steps.
  MatrixLayout matrix;
  std::span<const Choice> choices;
  const ImageAccess* texel = nullptr;

  // A member, element, column or component.
  Pointer part(uint32_t index) const;
  Pointer chosen(const Choice& choice) const;
  // The bytes between the pointee's elements, columns or components.
  uint32_t stride() const;
  bool others_can_write() const {
    return space == ir::Space::buffer || space == ir::Space::global || space == ir::Space::shared;
  }
  // Makes the access read-only or volatile, if a variable, parameter or member is so decorated.
  void apply(const Decorations& decorations);
};

// A pointer of this type, with no root yet.
Pointer typed_pointer(const Context& context, const Type& type);
Pointer pointer_from_value(const Context& context, const Type& type, ir::Value value);
Pointer pointer_of(Context& context, Id id);
void define_pointer(Context& context, Id id, const Type& type, const Pointer& pointer);

// Applies one index of an access chain.
Pointer index_into(Context& context, const Pointer& pointer, ir::Value index);
// The object `index` strides away from the pointee.
Pointer step_over(Context& context, const Pointer& pointer, ir::Value index, uint32_t stride);
// For an access, and for a pointer that is selected, stored or passed.
ir::Value emit_address(Context& context, const Pointer& pointer);
ir::Value as_value(Context& context, const Pointer& pointer);

}  // namespace scoria::spirv
