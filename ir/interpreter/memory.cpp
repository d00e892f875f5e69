#include "ir/interpreter/memory.h"

#include <algorithm>
#include <cstring>

#include "ir/text/spelling.h"
#include "support/error.h"

namespace scoria::ir::interpreter {

Memory::Memory(const Workgroup& workgroup)
    : workgroup_(workgroup),
      dispatch_(workgroup.dispatch),
      lowered_private_(allocate(Space::private_, workgroup.shader.info.private_size)),
      lowered_shared_(allocate(Space::shared, workgroup.shader.info.shared_size)),
      push_constant_pointer_(add_region({push_constants_.data(), push_constants_.size()})) {
  if (dispatch_.push_constants.size() > push_constant_bytes) {
    fail(ErrorKind::over_limit, "there are more than {} bytes of push constants", push_constant_bytes);
  }
  std::ranges::copy(dispatch_.push_constants, push_constants_.begin());
  for (const BoundBuffer& buffer : dispatch_.buffers) {
    buffer_pointers_.push_back(add_region({buffer.bytes.data(), buffer.bytes.size()}));
  }
  place_variables();
}

uint64_t Memory::add_region(Region region) {
  regions_.push_back(region);
  return (regions_.size() - 1) << 32;
}

uint64_t Memory::allocate(Space space, uint32_t size) {
  const bool is_shared = space == Space::shared;
  const size_t copies = is_shared ? 1 : workgroup_.shader.info.workgroup_invocations();
  return add_region({allocations_.emplace_back(size * copies).data(), size, is_shared ? 0 : size});
}

void Memory::place_variables() {
  const std::vector<Variable>& variables = workgroup_.shader.variables;
  uint32_t aliased_size = 0;
  for (const Variable& variable : variables) {
    if (variable.aliased) aliased_size = std::max(aliased_size, variable.size);
  }
  const uint64_t aliased = allocate(Space::shared, aliased_size);
  const auto place = [&](const Variable& variable) -> uint64_t {
    if (variable.removed) return 0;
    if (variable.space == Space::push_constant) return push_constant_pointer_;
    return variable.aliased ? aliased : allocate(variable.space, variable.size);
  };
  for (const Variable& variable : variables) variable_pointers_.push_back(place(variable));
}

void Memory::start_workgroup() {
  for (std::vector<std::byte>& bytes : allocations_) {
    if (!bytes.empty()) std::memset(bytes.data(), static_cast<uint8_t>(poison), bytes.size());
  }
  for (size_t i = 0; i < variable_pointers_.size(); ++i) {
    const Variable& variable = workgroup_.shader.variables[i];
    if (variable.removed || (variable.space != Space::input && variable.space != Space::output)) continue;
    start_interface(variable, regions_[variable_pointers_[i] >> 32]);
  }
}

void Memory::start_interface(const Variable& variable, Region& region) const {
  const uint32_t invocations = workgroup_.shader.info.workgroup_invocations();
  if (const auto given = dispatch_.io.find(variable.name); given != dispatch_.io.end()) {
    if (given->second.size() < workgroup_.ordinal(invocations) * variable.size) {
      fail(ErrorKind::invalid_input, "'{}' has too few bytes for the dispatch", variable.name);
    }
    region.data = given->second.data() + workgroup_.ordinal(0) * variable.size;
  } else if (variable.space == Space::input && variable.system_value != SystemValue::none) {
    for (uint32_t invocation = 0; invocation < invocations; ++invocation) {
      for (unsigned component = 0; component < variable.size / 4; ++component) {
        const uint32_t word = workgroup_.system_value(variable.system_value, component, invocation);
        std::memcpy(region.data + invocation * region.invocation_stride + 4 * component, &word, 4);
      }
    }
  }
}

uint64_t Memory::buffer_pointer(uint32_t set, uint32_t binding, uint32_t index) const {
  const auto matches = [&](const auto& entry) { return entry.set == set && entry.binding == binding; };
  uint32_t last = 0;
  for (const BoundBuffer& buffer : dispatch_.buffers) {
    if (matches(buffer)) last = std::max(last, buffer.index);
  }
  for (const BindingLayout& layout : dispatch_.layouts) {
    if (matches(layout)) last = layout.count - 1;
  }
  for (size_t i = 0; i < dispatch_.buffers.size(); ++i) {
    const BoundBuffer& buffer = dispatch_.buffers[i];
    if (matches(buffer) && buffer.index == std::min(index, last)) return buffer_pointers_[i];
  }
  return 0;
}

uint64_t Memory::handle_pointer(uint32_t handle) const {
  const uint32_t offset = handle & bit_mask(handle_table_shift);
  for (const BindingLayout& layout : dispatch_.layouts) {
    if (layout.table != handle >> handle_table_shift || offset < layout.offset) continue;
    const uint32_t index = (offset - layout.offset) / std::max(layout.stride, 1U);
    if (index < layout.count && offset == layout.offset + index * layout.stride) {
      return buffer_pointer(layout.set, layout.binding, index);
    }
  }
  fail(ErrorKind::invalid_input, "the handle {:#x} names no descriptor", handle);
}

uint64_t Memory::base_pointer(Space space, uint64_t base) const {
  switch (space) {
    case Space::private_: return lowered_private_;
    case Space::shared: return lowered_shared_;
    case Space::buffer: return handle_pointer(base);
    case Space::global: return base;
    case Space::push_constant: return push_constant_pointer_;
    default: fail(ErrorKind::unsupported, "inputs and outputs have no lowered accesses");
  }
}

uint64_t Memory::advance(Space space, uint64_t pointer, uint64_t bytes) {
  return space == Space::global ? pointer + bytes : (pointer >> 32 << 32) | static_cast<uint32_t>(pointer + bytes);
}

const Memory::Region& Memory::region_of(uint64_t pointer) const {
  if (pointer >> 32 >= regions_.size()) fail(ErrorKind::invalid_input, "{:#x} is not a pointer", pointer);
  return regions_[pointer >> 32];
}

uint32_t Memory::bytes_left(uint64_t pointer) const {
  const uint64_t size = region_of(pointer).size;
  return size - std::min<uint64_t>(size, static_cast<uint32_t>(pointer));
}

std::byte* Memory::locate(Space space, uint64_t pointer, uint32_t size, uint32_t invocation) const {
  if (space == Space::global) return locate_global(pointer, size);
  const Region& region = region_of(pointer);
  const uint64_t offset = static_cast<uint32_t>(pointer);
  if (offset + size <= region.size) return region.data + invocation * region.invocation_stride + offset;
  if (space == Space::buffer || space == Space::shared) return nullptr;
  fail(ErrorKind::invalid_input, "{} bytes at offset {} are outside {} bytes of {} memory", size, offset, region.size,
       text::immediate_words(Imm::space)[static_cast<size_t>(space)]);
}

std::byte* Memory::locate_global(uint64_t address, uint32_t size) const {
  const auto holds = [&](std::span<std::byte> bytes) {
    return bytes.size() >= size && address - reinterpret_cast<uint64_t>(bytes.data()) <= bytes.size() - size;
  };
  if (std::ranges::none_of(dispatch_.global_memory, holds) &&
      std::ranges::none_of(dispatch_.buffers, holds, &BoundBuffer::bytes)) {
    fail(ErrorKind::invalid_input, "{} bytes at the device address {:#x} are in no allocation", size, address);
  }
  return reinterpret_cast<std::byte*>(address);
}

}  // namespace scoria::ir::interpreter
