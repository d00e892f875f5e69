#include "tests/backend_amd/emulator/opencl.h"

#include <doctest/doctest.h>
#include <elf.h>

#include <bit>

#include "backend_amd/emulator/emulator.h"
#include "tests/backend_amd/llvm_mc.h"
#include "tests/outside/memory.h"
#include "tests/outside/opencl_host.h"

namespace scoria::amd {
namespace {

using namespace opencl;

constexpr std::string_view prologue = R"(
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
#define INLINE static inline __attribute__((always_inline))
#define OVERLOAD INLINE __attribute__((overloadable))
typedef struct { uint u[4]; ulong l[4]; float f[4]; double d[4]; half h[8]; } Item;
OVERLOAD ulong bits(int x) { return (uint)x; }
OVERLOAD ulong bits(uint x) { return x; }
OVERLOAD ulong bits(long x) { return x; }
OVERLOAD ulong bits(ulong x) { return x; }
OVERLOAD ulong bits(half x) { return x != x ? 0x7e00 : as_ushort(x); }
OVERLOAD ulong bits(float x) { return x != x ? 0x7fc00000 : as_uint(x); }
OVERLOAD ulong bits(double x) { return x != x ? 0x7ff8UL << 48 : as_ulong(x); }
#define put(x) (results[result_count++ * COUNT + id] = bits(x))
#define me in[id]
#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max
#define FMA __builtin_elementwise_fma
#define ABS __builtin_elementwise_abs
#ifdef __AMDGCN__
#define barrier() (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \
                   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#else
#define barrier() wait(waiter)
#endif
#define PARAMETERS global ulong* restrict results, global const Item* restrict in, global uint* restrict totals
INLINE void body(PARAMETERS, uint id, uint local_id, uint group, local uint* shared, void (*wait)(ulong), ulong waiter) {
  uint result_count = 0;
)";

constexpr std::string_view epilogue = R"(
}
#ifdef __AMDGCN__
#ifdef LIMITS
LIMITS
#endif
kernel __attribute__((reqd_work_group_size(SIZE, 1, 1))) void varying(PARAMETERS) {
  local uint shared[4096] __attribute__((aligned(16)));
  uint local_id = __builtin_amdgcn_workitem_id_x(), group = __builtin_amdgcn_workgroup_id_x();
  body(results, in, totals, group * SIZE + local_id, local_id, group, shared, 0, 0);
}
#ifdef UNIFORM
kernel void uniform(PARAMETERS) { body(results, in, totals, __builtin_amdgcn_workgroup_id_x(), 0, 0, 0, 0, 0); }
#endif
#else
void host(PARAMETERS, uint id, local uint* shared, void (*wait)(ulong), ulong waiter) {
  body(results, in, totals, id, id % SIZE, id / SIZE, shared, wait, waiter);
}
#endif
)";

// The start of an amdhsa kernel descriptor, from LLVM's AMDGPU usage guide.
struct KernelDescriptor {
  uint32_t lds_bytes;
  uint32_t scratch_bytes;
  uint64_t argument_bytes;
  int64_t entry_offset;
  std::array<uint32_t, 6> unused;
  uint32_t rsrc1;
  uint32_t rsrc2;
  uint16_t properties;
};

std::string loaded_image(std::string_view file) {
  const auto header = read_at<Elf64_Ehdr>(file, 0);
  std::string image;
  for (size_t i = 0; i < header.e_phnum; ++i) {
    const auto segment = read_at<Elf64_Phdr>(file, header.e_phoff + i * sizeof(Elf64_Phdr));
    if (segment.p_type != PT_LOAD) continue;
    image.resize(segment.p_vaddr);
    image += file.substr(segment.p_offset, segment.p_filesz);
  }
  return image;
}

uint64_t symbol_address(std::string_view file, std::string_view name) {
  const std::string_view symbols = elf_section(file, ".dynsym");
  for (size_t at = 0; at < symbols.size(); at += sizeof(Elf64_Sym)) {
    const auto symbol = read_at<Elf64_Sym>(symbols, at);
    if (&elf_section(file, ".dynstr")[symbol.st_name] == name) return symbol.st_value;
  }
  fail(ErrorKind::invalid_input, "no symbol {}", name);
}

Answers run_on_emulator(std::string_view file, const std::string& name, unsigned wave_size,
                        const std::vector<Item>& items) {
  const std::string image = loaded_image(file);
  const uint64_t address = symbol_address(file, name + ".kd");
  const auto kernel = read_at<KernelDescriptor>(image, address);
  const Program program(to_dwords(image), {.name = name,
                                           .entry = static_cast<uint32_t>(address + kernel.entry_offset),
                                           .wave_size = wave_size,
                                           .vgprs = ((kernel.rsrc1 & 63) + 1) * (wave_size == 32 ? 8 : 4),
                                           .sgprs = max_sgprs,
                                           .lds_bytes = kernel.lds_bytes,
                                           .scratch_bytes = kernel.scratch_bytes,
                                           .flush_f32_denormals = (kernel.rsrc1 >> 16 & 3) == 0});
  program.check_every_path();
  // Its user SGPRs are pointers to some of: the dispatch packet, the queue, the arguments.
  const unsigned arguments_sgpr = 2 * std::popcount(kernel.properties & 6U);
  const unsigned group_sgpr = kernel.rsrc2 >> 1 & 31;

  Answers answers;
  TestMemory memory;
  const std::array<uint64_t, 8> arguments = {memory.add(answers.results), memory.add(items),
                                             memory.add(answers.totals)};
  const uint64_t arguments_address = memory.add(arguments);
  const Environment environment{.memory = &memory};
  const bool is_uniform = name == "uniform";
  const unsigned waves = is_uniform ? 1 : group_size / wave_size;
  Workgroup workgroup;
  for (unsigned group = 0; group < item_count / (is_uniform ? 1 : group_size); ++group) {
    workgroup.begin(program, environment, waves);
    for (unsigned wave = 0; wave < waves; ++wave) {
      workgroup.sgprs(wave)[arguments_sgpr] = static_cast<uint32_t>(arguments_address);
      workgroup.sgprs(wave)[arguments_sgpr + 1] = arguments_address >> 32;
      workgroup.sgprs(wave)[group_sgpr] = group;
      for (unsigned lane = 0; lane < wave_size; ++lane) workgroup.vgpr(wave, 0)[lane] = wave * wave_size + lane;
      if (is_uniform) workgroup.set_exec(wave, 1);
    }
    workgroup.run();
  }
  return answers;
}

void check(std::string_view body, std::string_view options, bool also_uniform) {
  const ToolFolder folder;
  folder.write("k.cl", fmt::format("{}{}{}", prologue, body, epilogue));
  const auto build = [&](std::string_view target, unsigned wave_size, std::string_view output) {
    folder.run(fmt::format(
        "clang-19 {} -cl-std=CL2.0 -O2 -ffp-contract=off -fvisibility=default -DSIZE={} -DCOUNT={} -DWAVE={} "
        "-c k.cl && ld.lld-19 -shared k.o -o {}",
        target, group_size, item_count, wave_size, output));
  };
  const std::vector<Item> items = make_items();
  Answers host;
  for (const unsigned wave_size : {32, 64}) {
    CAPTURE(wave_size);
    if (wave_size == 32 || body.find("WAVE") != std::string_view::npos) {
      build("-march=haswell -fPIC", wave_size, "host.so");
      host = run_on_host(folder.path("host.so"), "host", items, body.find("barrier()") != std::string_view::npos);
    }
    build(fmt::format("-target amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -cl-fp32-correctly-rounded-divide-sqrt "
                      "-m{}wavefrontsize64 {} {}",
                      wave_size == 64 ? "" : "no-", also_uniform ? "-DUNIFORM" : "", options),
          wave_size, "gpu.so");
    const std::string file = read_file(folder.path("gpu.so"));
    compare(run_on_emulator(file, "varying", wave_size, items), host);
    if (!also_uniform) continue;
    INFO("with uniform values");
    compare(run_on_emulator(file, "uniform", wave_size, items), host);
  }
}

}  // namespace

void check_kernel(std::string_view body, std::string_view options) { check(body, options, false); }
void check_vector_and_scalar(std::string_view body) { check(body, "", true); }

}  // namespace scoria::amd
