// Copies and fills of plain memory, shared between the workers when they are large.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace scoria::engine {

class WorkerPool;

void copy_memory(std::span<std::byte> destination, const std::byte* source, WorkerPool& workers);
void fill_memory(std::span<uint32_t> destination, uint32_t value, WorkerPool& workers);

}  // namespace scoria::engine
