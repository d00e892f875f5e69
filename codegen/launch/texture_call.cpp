#include "codegen/launch/texture_call.h"

#include <bit>

namespace scoria::codegen {

TextureRows::TextureRows(ir::ImageOperation operation, uint32_t lanes, uint64_t active)
    : ImageOperands(operation), request_{.operation = operation, .lanes = static_cast<uint8_t>(lanes)} {
  for (uint32_t lane = 0; lane < lanes; ++lane) words_[lane] = 0 - static_cast<uint32_t>(active >> lane & 1);
}

void TextureRows::put(Group group, const uint32_t* const* sources) {
  for (uint32_t i = 0; i < group.count; ++i) {
    uint32_t* destination = row(group.first + i).data();
    sources[i] ? std::copy_n(sources[i], request_.lanes, destination) : std::fill_n(destination, request_.lanes, 0);
  }
}

void TextureRows::run(const TextureHeader& view, const void* sampler, uint8_t components, ir::AtomicOp atomic_op) {
  request_.components = components;
  request_.atomic_op = atomic_op;
  view.access(reinterpret_cast<uintptr_t>(&view), reinterpret_cast<uintptr_t>(sampler),
              std::bit_cast<uint64_t>(request_), words_.data());
}

}  // namespace scoria::codegen
