#include "backend_intel/device/state_heap.h"

#include "backend_intel/isa/messages.h"
#include "support/bits.h"
#include "support/error.h"

namespace scoria::intel {
namespace {

// The table of samplers comes before the first descriptor table.
constexpr uint32_t first_place = max_sampler_table_entries * sizeof(SamplerState);
constexpr uint64_t heap_bytes = uint64_t{1} << (32 - bindless_surface_shift);

[[noreturn]] void report_unbound(uint32_t handle) {
  fail(ErrorKind::invalid_input, "byte {} of descriptor table {} is not bound",
       handle & bit_mask(ir::handle_table_shift), handle >> ir::handle_table_shift);
}

}  // namespace

ir::ImageOperation Texture::operation(ir::ImageAction action) const {
  ir::ImageOperation operation;
  operation.action = action;
  const bool sees_faces = dimension == ir::ImageDimension::cube && !operation.uses_sampler();
  operation.dimension = sees_faces ? ir::ImageDimension::two : dimension;
  operation.arrayed = is_array || sees_faces;
  operation.multisampled = header->samples > 1;
  return operation;
}

StateHeap::StateHeap(const Parameters& parameters, const codegen::DispatchState& state,
                     const codegen::EmulationHost* host, Root& root)
    : parameters_(parameters),
      state_(state),
      host_(host),
      root_(root),
      root_surface_(encode_raw_buffer({reinterpret_cast<std::byte*>(&root), sizeof root})) {
  uint64_t end = first_place;
  for (size_t i = 0; i < state.tables.size(); ++i) {
    root.tables[i] = end;
    root.table_addresses[i] = reinterpret_cast<uintptr_t>(state.tables[i].address);
    end += align_up(state.tables[i].size, sizeof(SurfaceState));
  }
  if (end > heap_bytes) {
    fail(ErrorKind::over_limit, "the bound descriptor sets take {} bytes; the Intel device's limit is {}", end,
         heap_bytes);
  }
}

template <typename State>
const State* StateHeap::find(uint32_t handle) const {
  const uint32_t table = handle >> ir::handle_table_shift;
  const uint32_t offset = handle & bit_mask(ir::handle_table_shift);
  if (table >= state_.tables.size() || offset + sizeof(State) > state_.tables[table].size) return nullptr;
  return reinterpret_cast<const State*>(state_.tables[table].address + offset);
}

uint32_t StateHeap::handle_at(uint32_t place) const {
  for (uint32_t table = 0; table < root_.tables.size(); ++table) {
    const uint32_t offset = place - root_.tables[table];
    if (offset < state_.tables[table].size) return table << ir::handle_table_shift | offset;
  }
  fail(ErrorKind::invalid_input, "no bound descriptor is at {:#x} in the state heap", place);
}

const codegen::EmulationHost& StateHeap::host() const {
  if (!host_) fail(ErrorKind::unsupported, "there is no texture unit");
  return *host_;
}

const SurfaceState& StateHeap::surface(uint8_t binding, uint32_t extended_descriptor) const {
  const std::vector<uint32_t>& table = parameters_.binding_table;
  if (binding != binding::bindless && (binding >= table.size() || table[binding] == render_target_handle)) {
    fail(ErrorKind::invalid_input, "the binding table has no buffer or image at {}", binding);
  }
  const uint32_t handle = binding == binding::bindless
                              ? handle_at((extended_descriptor & ~bit_mask(12)) >> bindless_surface_shift)
                              : table[binding];
  const SurfaceState* words = handle == root_handle ? &root_surface_ : find<SurfaceState>(handle);
  if (!words) report_unbound(handle);
  return *words;
}

Allocation StateHeap::buffer(uint8_t binding, uint32_t extended_descriptor) const {
  const std::optional<Allocation> range = decode_raw_buffer(surface(binding, extended_descriptor));
  if (!range) fail(ErrorKind::invalid_input, "its surface is not a raw buffer");
  return *range;
}

Allocation StateHeap::buffer_or_nothing(uint32_t handle) const {
  const SurfaceState* words = handle == root_handle ? &root_surface_ : find<SurfaceState>(handle);
  return words ? decode_raw_buffer(*words).value_or(Allocation()) : Allocation();
}

const Texture& StateHeap::texture(const SurfaceState& words) {
  return textures_.find(words, [&] {
    const std::optional<DecodedSurface> decoded = decode_surface(words);
    return decoded ? Texture{host().make_view(decoded->view), decoded->dimension, decoded->is_array} : Texture();
  });
}

const void* StateHeap::sampler(uint32_t pointer, uint8_t index) {
  const uint32_t place = (pointer & ~31U) + index * sizeof(SamplerState);
  const uint32_t entry = place / sizeof(SamplerState);
  if (place < first_place && entry >= parameters_.samplers.size()) {
    fail(ErrorKind::invalid_input, "the table of samplers has no entry {}", entry);
  }
  const uint32_t handle = place < first_place ? parameters_.samplers[entry] + sampler_state_offset : handle_at(place);
  const SamplerState* words = find<SamplerState>(handle);
  if (!words) report_unbound(handle);
  return samplers_.find(*words, [&] { return host().make_sampler(decode_sampler(*words)); }).get();
}

}  // namespace scoria::intel
