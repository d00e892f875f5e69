#include "backend_cpu/x86/disassembler.h"

#include <Zydis/Zydis.h>
#include <dlfcn.h>

#include <array>
#include <memory>

#include "support/error.h"

namespace scoria::cpu {
namespace {

// The release whose headers we were built with, since its structures differ from others'.
class Zydis {
 public:
  Zydis() : library_(dlopen(name_.c_str(), RTLD_NOW | RTLD_LOCAL), dlclose) {
    if (!library_) fail(ErrorKind::unsupported, "disassembly needs {}: {}", name_, dlerror());
  }

  template <typename Function>
  Function* find(const char* symbol) const {
    void* address = dlsym(library_.get(), symbol);
    if (!address) fail(ErrorKind::unsupported, "{} lacks {}", name_, symbol);
    return reinterpret_cast<Function*>(address);
  }

 private:
  std::string name_ =
      fmt::format("libZydis.so.{}.{}", ZYDIS_VERSION_MAJOR(ZYDIS_VERSION), ZYDIS_VERSION_MINOR(ZYDIS_VERSION));
  std::unique_ptr<void, int (*)(void*)> library_;
};

}  // namespace

std::vector<codegen::DisassembledInstruction> disassemble(const codegen::Binary& binary) {
  const Zydis zydis;
#define ZYDIS(function) zydis.find<decltype(function)>(#function)
  ZydisDecoder decoder;
  ZYDIS(ZydisDecoderInit)(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  ZydisFormatter formatter;
  ZYDIS(ZydisFormatterInit)(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
  ZYDIS(ZydisFormatterSetProperty)(&formatter, ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE, ZYDIS_PADDING_DISABLED);
  ZYDIS(ZydisFormatterSetProperty)(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
  const auto decode = ZYDIS(ZydisDecoderDecodeFull);
  const auto format = ZYDIS(ZydisFormatterFormatInstruction);
#undef ZYDIS

  std::vector<codegen::DisassembledInstruction> listing;
  for (uint32_t offset = binary.entry_offset; offset < binary.code.size();) {
    ZydisDecodedInstruction instruction;
    std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands;
    if (ZYAN_FAILED(
            decode(&decoder, &binary.code[offset], binary.code.size() - offset, &instruction, operands.data()))) {
      listing.push_back({offset++, "(not an instruction)"});
      continue;
    }
    std::array<char, 256> text = {};
    format(&formatter, &instruction, operands.data(), instruction.operand_count_visible, text.data(), text.size(),
           offset, nullptr);
    listing.push_back({offset, text.data()});
    offset += instruction.length;
  }
  return listing;
}

}  // namespace scoria::cpu
