#include "backend_amd/isa/opcodes.h"

namespace scoria::amd {

using namespace trait;
using enum Atomic;

constinit const std::array<OpcodeInfo, static_cast<size_t>(Opcode::count)> opcode_table = {{
#define X(name, format, number, dst, src0, src1, src2, traits) \
  {#name, Format::format, number, Type::dst, {Type::src0, Type::src1, Type::src2}, traits},
#include "backend_amd/isa/table/rows.h"
#undef X
}};

}  // namespace scoria::amd
