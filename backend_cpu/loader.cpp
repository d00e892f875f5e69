#include "backend_cpu/loader.h"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <span>
#include <system_error>

#include "backend_cpu/abi.h"
#include "backend_cpu/perf_map.h"
#include "backend_cpu/slow_path.h"
#include "backend_cpu/x86/stoppable.h"
#include "support/debug.h"
#include "support/error.h"

namespace scoria::cpu {
namespace {

struct Unmap {
  size_t size;
  // A perf map cannot say that an address has a new owner, so none is given back while one is written.
  void operator()(std::byte* pages) const {
    if (!debug_enabled(DebugFlag::perf)) munmap(pages, size);
  }
};
using CodePages = std::unique_ptr<std::byte, Unmap>;

// The pages are writable and then executable, never both.
CodePages map_code(std::span<const std::byte> code) {
  void* address = mmap(nullptr, code.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  if (address == MAP_FAILED) throw std::bad_alloc();
  CodePages pages(static_cast<std::byte*>(address), {code.size()});
  std::memcpy(address, code.data(), code.size());
  if (mprotect(address, code.size(), PROT_READ | PROT_EXEC) != 0) {
    fail(ErrorKind::unsupported, "cannot make code executable: {}", std::generic_category().message(errno));
  }
  return pages;
}

Parameters read_parameters(const codegen::Binary& binary) {
  Parameters parameters{};
  if (std::span(binary.parameters).size_bytes() < sizeof parameters) {
    fail(ErrorKind::invalid_input, "the binary is not one of the CPU back end's");
  }
  std::memcpy(&parameters, binary.parameters.data(), sizeof parameters);
  return parameters;
}

CodePages map_binary(const codegen::Binary& binary, const codegen::LoadOptions& options) {
  const auto backward_jumps = std::span(binary.parameters).subspan(sizeof(Parameters) / sizeof(uint32_t));
  CodePages pages =
      options.stop ? map_code(make_stoppable(binary.code, backward_jumps, *options.stop)) : map_code(binary.code);
  if (debug_enabled(DebugFlag::perf)) add_to_perf_map({pages.get(), pages.get_deleter().size}, options.name);
  return pages;
}

class LoadedCode final : public codegen::Executable {
 public:
  LoadedCode(const codegen::Binary& binary, const codegen::LoadOptions& options)
      : parameters_(read_parameters(binary)),
        pages_(map_binary(binary, options)),
        entry_(reinterpret_cast<EntryPoint>(pages_.get() + binary.entry_offset)) {}

  size_t scratch_size() const override { return frames_offset(parameters_.frame_count); }

  void run(const codegen::DispatchState& state, const codegen::WorkgroupRow& row, std::byte* scratch) const override {
    Worker* worker = prepare(&state, scratch);
    worker->first_x = row.first[0];
    worker->y = row.first[1];
    worker->z = row.first[2];
    worker->end_x = row.first[0] + row.count;
    entry_(worker);
  }

  void call(const codegen::DispatchState* state, const void* data, std::byte* scratch) const override {
    Worker* worker = prepare(state, scratch);
    worker->call_data = data;
    entry_(worker);
  }

 private:
  Worker* prepare(const codegen::DispatchState* state, std::byte* scratch) const {
    const auto frame = [&](uint32_t index) {
      return reinterpret_cast<Frame*>(scratch + frames_offset(index) + parameters_.private_bytes);
    };
    for (uint32_t i = 0; i < parameters_.frame_count; ++i) {
      Frame* next = frame(i + 1 < parameters_.frame_count ? i + 1 : 0);
      *frame(i) = {pages_.get() + parameters_.start_offset, next, i * parameters_.batch_lanes};
    }
    auto* worker = new (scratch) Worker;
    worker->dispatch_state = state;
    worker->running_batches = parameters_.frame_count;
    worker->first_frame = frame(0);
    worker->slow_path = run_slow_access;
    return worker;
  }

  size_t frames_offset(size_t index) const {
    const size_t frame_bytes = parameters_.private_bytes + sizeof(Frame) + parameters_.spill_bytes;
    return shared_memory_offset + parameters_.shared_bytes + index * frame_bytes;
  }

  Parameters parameters_;
  CodePages pages_;
  EntryPoint entry_;
};

}  // namespace

std::unique_ptr<codegen::Executable> load(const codegen::Binary& binary, const codegen::LoadOptions& options) {
  return std::make_unique<LoadedCode>(binary, options);
}

}  // namespace scoria::cpu
