#include "tests/anv/resources.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "backend_intel/device/sampler_state.h"
#include "backend_intel/device/surface_state.h"
#include "codegen/texture_descriptor.h"

namespace scoria::anv_test {
namespace {

void sum_operands(uint64_t view, uint64_t /*sampler*/, uint64_t request_bits, uint32_t* rows) noexcept {
  const auto request = std::bit_cast<codegen::TextureRequest>(request_bits);
  const ir::ImageOperation operation = request.operation;
  const ir::ImageOperands operands(operation);
  const bool fetches = operation.action == ir::ImageAction::fetch;
  for (unsigned lane = 0; lane < request.lanes; ++lane) {
    const auto word = [&](unsigned row) -> uint32_t& { return rows[(1 + row) * request.lanes + lane]; };
    float sum = static_cast<float>(reinterpret_cast<const codegen::TextureHeader*>(view)->extent[0]) +
                7.0F * static_cast<float>(operation.action) + 0.5F * operation.gathered_component;
    const auto add = [&](ir::ImageOperands::Group group, float weight, bool is_integer = false) {
      for (uint32_t i = 0; i < group.count; ++i) {
        const uint32_t bits = word(group.first + i);
        sum +=
            (weight + i) * (is_integer ? static_cast<float>(static_cast<int32_t>(bits)) : std::bit_cast<float>(bits));
      }
    };
    add(operands.coordinates, 1, fetches);
    add(operands.layer, 4, fetches);
    add(operands.reference, 5);
    add(operands.level, 6, fetches);
    add(operands.gradient_x, 7);
    add(operands.gradient_y, 10);
    add(operands.offset, 13, true);
    for (unsigned i = 0; i < 4; ++i) word(i) = std::bit_cast<uint32_t>(sum + 100.0F * i);
  }
}

struct View : codegen::TextureHeader {
  uint32_t* texels = nullptr;  // Of the storage image.
};

// Its only atomic is a sum.
void access_texels(uint64_t view, uint64_t /*sampler*/, uint64_t request_bits, uint32_t* rows) noexcept {
  const auto request = std::bit_cast<codegen::TextureRequest>(request_bits);
  const ir::ImageAction action = request.operation.action;
  const ir::ImageOperands operands(request.operation);
  for (unsigned lane = 0; lane < request.lanes; ++lane) {
    if (rows[lane] == 0) continue;
    const auto word = [&](unsigned row) -> uint32_t& { return rows[(1 + row) * request.lanes + lane]; };
    uint32_t& texel = reinterpret_cast<const View*>(view)->texels[word(1) % 8 * 8 + word(0) % 8];
    word(0) = texel;
    if (action == ir::ImageAction::store) texel = word(operands.texel.first);
    if (action == ir::ImageAction::atomic && request.atomic_op == ir::AtomicOp::add)
      texel += word(operands.texel.first);
  }
}

template <typename State>
void put(std::byte* descriptor, const State& state) {
  std::memcpy(descriptor, &state, sizeof state);
}

std::span<std::byte> bytes_of(const std::vector<uint32_t>& words) {
  return std::as_writable_bytes(std::span(const_cast<uint32_t*>(words.data()), words.size()));
}

}  // namespace

Resources::Resources() {
  for (uint32_t i = 0; i < push_words; ++i) push.push_back(random_word(i < 28));
  for (uint32_t i = 0; i < uniform_words; ++i) uniforms.push_back(random_word(i / 4 != 4));
  for (uint32_t i = 0; i < storage_words; ++i) storage.push_back(random_word(false));
  put(&table_[handle_of(uniform_binding)], intel::encode_raw_buffer({bytes_of(uniforms).data(), 4 * uniform_words}));
  put(&table_[handle_of(storage_binding)], intel::encode_raw_buffer({bytes_of(storage).data(), 4 * storage_words}));
  uint32_t binding = first_texture_binding;
  for (const TextureKind& kind : texture_kinds) {
    const codegen::ImageShape shape = {.extent = {kind.width, kind.height, kind.depth},
                                       .levels = texture_levels,
                                       .layers = kind.layers,
                                       .block_bytes = 4};
    std::byte* descriptor = &table_[handle_of(binding++)];
    put(descriptor, intel::encode_view({.shape = shape,
                                        .type = kind.type,
                                        .format = kind.format,
                                        .level_count = texture_levels,
                                        .layer_count = kind.layers}));
    put(descriptor + intel::sampler_state_offset, intel::encode_sampler({}));
  }
}

uint32_t Resources::random_word(bool is_float) {
  return is_float ? std::bit_cast<uint32_t>(static_cast<float>(random_() % 40'000) / 10'000 - 2) : random_() % 100;
}

codegen::DispatchState Resources::state() {
  codegen::DispatchState state;
  state.tables[0] = {table_.data(), static_cast<uint32_t>(table_.size())};
  std::ranges::copy(bytes_of(push), state.push_constants.begin());
  return state;
}

std::span<std::byte> Resources::find_allocation(uint64_t address) const {
  for (const std::span<std::byte> bytes : {bytes_of(uniforms), bytes_of(storage)}) {
    if (address - reinterpret_cast<uintptr_t>(bytes.data()) < bytes.size()) return bytes;
  }
  return {};
}

std::shared_ptr<const codegen::TextureHeader> Resources::make_view(const codegen::DecodedView& view) const {
  const codegen::DecodedView::Level& first = view.levels[0];
  const codegen::TextureHeader header{view.format == VK_FORMAT_R32_UINT ? access_texels : sum_operands,
                                      {first.width, first.height, first.layers},
                                      view.level_count,
                                      view.samples};
  return std::make_shared<View>(View{header, const_cast<uint32_t*>(&storage[storage_words - 64])});
}

std::shared_ptr<const void> Resources::make_sampler(const codegen::SamplerDescription& /*sampler*/) const { return {}; }

}  // namespace scoria::anv_test
