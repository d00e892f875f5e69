// Turns pointers into a base and an offset, and the accesses through them into their `_at` forms.
//
// A pointer's parts are kept in a side table. They become one 64-bit value only where the pointer is used as data:
// a global pointer is then its address, and any other is pack_64(offset, base | 1), which is never null. A
// descriptor handle is aligned, so its low bit is free.
#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "ir/passes/lower/passes.h"
#include "ir/passes/lower/variable_layout.h"
#include "ir/passes/rewrite.h"
#include "support/error.h"

namespace scoria::ir {
namespace {

constexpr uint64_t unbounded = uint64_t{1} << 32;

// The offset is `dynamic + constant`. They are added last, so that neighbouring accesses share the dynamic part.
struct Address {
  Value base = nullptr;
  Value dynamic = nullptr;  // Null for none, as always in global memory.
  uint32_t constant = 0;
  uint32_t dynamic_limit = 0;  // No less than `dynamic`.
  Space space = Space::private_;
};

bool is_pointer(Op op) {
  return op == Op::variable_ptr || op == Op::buffer_ptr || op == Op::ptr_cast || op == Op::ptr_offset ||
         op == Op::ptr_element;
}

// Whether the user reads the pointer from the side table.
bool is_address(const Use& use) {
  const Op op = use.user()->op;
  const bool accesses = op == Op::load || op == Op::store || op == Op::atomic || op == Op::bytes_left;
  return use.index() == 0 && (accesses || (is_pointer(op) && op != Op::buffer_ptr));
}

class PointerLowering {
 public:
  PointerLowering(Shader& shader, Impl& impl, std::span<const BindingLayout> bindings)
      : b(shader, Cursor::at_start(impl.body)),
        bindings_(bindings),
        variable_offsets_(lay_out_variables(shader)),
        addresses_(shader.id_count()) {}

  bool visit(Instr& instr) {
    b.advance_to_replace(instr);
    if (is_pointer(instr.op)) {
      lower_pointer(instr);
    } else if (instr.op == Op::load) {
      lower_load(instr);
    } else if (instr.op == Op::store || instr.op == Op::atomic) {
      lower_write(instr);
    } else if (instr.op == Op::descriptor) {
      replace(instr, descriptor_handle(instr));
    } else if (instr.op == Op::bytes_left) {
      replace(instr, bytes_left(address_of(instr.operand(0), Space::buffer)));
    } else if (instr.op == Op::extract && instr.bits != instr.operand(0)->bits) {
      replace(instr, to_boolean(b.extract(instr.operand(0), instr.get(Imm::component))));
    } else {
      return false;
    }
    return true;
  }

 private:
  void lower_pointer(Instr& pointer) {
    if (pointer.is_used()) addresses_[pointer.id] = compute_address(pointer);
    for (Use& use : pointer.uses()) {
      if (!is_address(use)) use.set(pack(addresses_[pointer.id]));
    }
    remove(pointer);
  }

  Address compute_address(const Instr& pointer) {
    if (pointer.op == Op::buffer_ptr) return {.base = descriptor_handle(pointer), .space = Space::buffer};
    const Space space = pointer.space();
    if (pointer.op == Op::variable_ptr) {
      return {.base = b.u32(0), .constant = variable_offsets_[pointer.get(Imm::variable)], .space = space};
    }
    Address address = address_of(pointer.operand(0), space);
    if (pointer.op == Op::ptr_offset) add_constant(address, pointer.get(Imm::offset));
    if (pointer.op == Op::ptr_element) {
      add_index(address, pointer.operand(1), pointer.get(Imm::stride), pointer.get(Imm::length));
    }
    return address;
  }

  Value descriptor_handle(const Instr& pointer) {
    const uint32_t set = pointer.get(Imm::set);
    const uint32_t binding = pointer.get(Imm::binding);
    const BindingLayout* layout = find_binding(bindings_, set, binding);
    if (!layout || layout->count == 0) {
      fail(ErrorKind::invalid_input,
           "the shader uses the {} at set {}, binding {}, but the pipeline layout has no such descriptor",
           pointer.op == Op::descriptor ? "image or sampler" : "buffer", set, binding);
    }
    Value first = b.u32(layout->table << handle_table_shift | layout->offset);
    if (layout->count == 1) return first;
    Value index = b.umin(to_32_bits(pointer.operand(0)), b.u32(layout->count - 1));
    return b.iadd(b.imul(index, b.u32(layout->stride)), first);
  }

  void add_constant(Address& address, uint64_t bytes) {
    if (address.space == Space::global && (bytes > INT32_MAX || address.constant + bytes > INT32_MAX)) {
      address.base = b.iadd(address.base, b.constant(64, bytes));
    } else {
      address.constant += bytes;
    }
  }

  void add_index(Address& address, Value index, uint32_t stride, uint32_t length) {
    const bool clamped = address.space == Space::private_ && length != 0;
    if (clamped) index = b.umin(index, b.constant(index->bits, length - 1));
    if (index->is_constant()) return add_constant(address, index->signed_literal() * uint64_t{stride});
    if (address.space == Space::global) {
      if (index->bits != 64) index = b.convert(Op::i2i, 64, index);
      address.base = b.iadd(address.base, b.imul(index, b.constant(64, stride)));
      return;
    }
    Value bytes = b.imul(to_32_bits(index), b.u32(stride));
    address.dynamic = address.dynamic ? b.iadd(address.dynamic, bytes) : bytes;
    const uint64_t limit = clamped ? uint64_t{length - 1} * stride : unbounded;
    address.dynamic_limit = std::min<uint64_t>(address.dynamic_limit + limit, UINT32_MAX);
  }

  Address address_of(Value pointer, Space space) {
    if (space == Space::input || space == Space::output) {
      fail(ErrorKind::invalid_input, "the shader reaches an input or output that its stage does not have");
    }
    if (!is_pointer(pointer->op)) return unpack(pointer, space);
    const Address& address = addresses_[pointer->id];
    return address.space == space ? address : unpack(pack(address), space);
  }

  Value pack(const Address& address) {
    if (address.space == Space::global) return b.iadd(address.base, b.constant(64, address.constant));
    Value low = offset(address);
    return b.pack_64(low, b.ior(address.base, b.u32(1)));
  }

  Address unpack(Value pointer, Space space) {
    if (space == Space::global) return {.base = pointer, .space = space};
    Value base = space == Space::buffer ? b.iand(b.unpack_high(pointer), b.u32(~1U)) : b.u32(0);
    return {.base = base, .dynamic = b.unpack_low(pointer), .dynamic_limit = UINT32_MAX, .space = space};
  }

  Value offset(const Address& address) {
    if (!address.dynamic) return b.u32(address.constant);
    return address.constant == 0 ? address.dynamic : b.iadd(address.dynamic, b.u32(address.constant));
  }

  // Back ends check no bounds in private memory or push constants, so an access that might leave them is moved in.
  Value access_offset(const Address& address, uint32_t bytes) {
    if (address.space != Space::private_ && address.space != Space::push_constant) return offset(address);
    uint32_t size = push_constant_bytes;
    if (address.space == Space::private_) {
      uint32_t& private_size = b.shader().info.private_size;
      size = private_size = std::max(private_size, align_up(bytes, 4U));
    }
    const bool inside = uint64_t{address.dynamic_limit} + address.constant + bytes <= size;
    return inside ? offset(address) : b.umin(offset(address), b.u32(size - bytes));
  }

  // A vector of booleans becomes one of words here, and visit() converts each component where it is extracted.
  void lower_load(Instr& load) {
    const Address address = address_of(load.operand(0), load.space());
    const unsigned bits = bits_in_memory(&load);
    Value at = access_offset(address, bits / 8 * load.components);
    Value loaded = b.emit(Op::load_at, bits, {address.base, at}, load.immediates, load.components);
    replace(load, load.bits == 1 && load.components == 1 ? to_boolean(loaded) : loaded);
  }

  void lower_write(Instr& write) {
    const Address address = address_of(write.operand(0), write.space());
    const bool is_store = write.op == Op::store;
    const size_t count = write.operands.size() - 1;
    const uint32_t bytes = bits_in_memory(write.operand(1)) / 8 * (is_store ? count : 1);
    std::array<Value, 2 + max_components> operands = {address.base, access_offset(address, bytes)};
    for (size_t i = 0; i < count; ++i) {
      Value value = write.operand(1 + i);
      operands[2 + i] = value->bits == 1 ? b.select(value, b.u32(1), b.u32(0)) : value;
    }
    const Op op = is_store ? Op::store_at : Op::atomic_at;
    replace(write, b.emit(op, write.bits, std::span(operands).first(2 + count), write.immediates));
  }

  Value bytes_left(const Address& address) {
    Value start = offset(address);
    return b.isub(b.umax(b.emit(Op::buffer_size, 32, {address.base}), start), start);
  }

  static unsigned bits_in_memory(const Instr* value) { return value->bits == 1 ? 32 : value->bits; }
  Value to_boolean(Value word) { return b.ine(word, b.u32(0)); }
  Value to_32_bits(Value index) { return index->bits == 32 ? index : b.convert(Op::i2i, 32, index); }

  Builder b;
  std::span<const BindingLayout> bindings_;
  std::vector<uint32_t> variable_offsets_;
  std::vector<Address> addresses_;  // By the id of the pointer, which may have been removed.
};

}  // namespace

bool lower_pointers(Shader& shader, Impl& impl, std::span<const BindingLayout> bindings) {
  PointerLowering lowering(shader, impl, bindings);
  bool changed = false;
  for_each_instr(impl.body, [&](Instr& instr) { changed |= lowering.visit(instr); });
  for (Variable& variable : shader.variables) {
    if (variable.removed || variable.space == Space::input || variable.space == Space::output) continue;
    variable.removed = changed = true;
  }
  return changed;
}

}  // namespace scoria::ir
