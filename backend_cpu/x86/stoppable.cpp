#include "backend_cpu/x86/stoppable.h"

#include <cstring>

#include "backend_cpu/x86/sequences.h"
#include "support/error.h"

namespace scoria::cpu {

// Between blocks, neither rax nor the flags hold anything, and the stack is as the prologue left it.
std::vector<std::byte> make_stoppable(std::span<const std::byte> code, std::span<const uint32_t> backward_jumps,
                                      const std::atomic<bool>& stop) {
  constexpr size_t longest_addition = 32;
  std::vector<std::byte> bytes(code.begin(), code.end());
  bytes.resize(code.size() + longest_addition * (1 + backward_jumps.size()));
  const codegen::MachineFunction no_function;
  const codegen::Allocation no_allocation;
  CodeWriter x({reinterpret_cast<uint8_t*>(bytes.data()), bytes.size()}, no_function, no_allocation, 0);
  x.setSize(code.size());
  encode_epilogue(x);
  for (const uint32_t end : backward_jumps) {
    int32_t displacement = 0;
    if (end < sizeof displacement || end > code.size()) fail(ErrorKind::invalid_input, "a jump lies outside the code");
    std::memcpy(&displacement, &code[end - sizeof displacement], sizeof displacement);
    x.land({end});
    x.mov(x.rax, reinterpret_cast<uintptr_t>(&stop));
    x.cmp(x.byte[x.rax], 0);
    x.aim(x.jump_forward(Condition::equal), int64_t{end} + displacement);
    x.aim(x.jump_forward(), code.size());
  }
  return bytes;
}

}  // namespace scoria::cpu
