// The rest of the chip, as the emulator sees it: memory, the texture unit, and whatever takes exports.
// An Error that one of them throws becomes a Fault with the instruction's place.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <string_view>

#include "backend_amd/isa/instruction.h"
#include "codegen/address_space.h"

namespace scoria::amd {

using codegen::AddressSpace;
using Allocation = codegen::AddressRange;

// An image instruction, with its address registers sorted out. Each pointer is to a value for every lane of the wave,
// aligned to 32 bytes, and is null if the instruction has no such operand.
struct ImageRequest {
  using Lanes = const uint32_t*;

  Opcode opcode = Opcode::image_load;  // Its traits say what to do.
  ImageDim dim = ImageDim::d1;
  uint8_t dmask = 0;  // For a gather, one bit: the component.
  bool unorm = false;
  unsigned wave_size = 0;
  uint64_t active = 0;  // Never 0. Implicit derivatives come from each four lanes' coordinates, active or not.
  const uint32_t* image = nullptr;    // The descriptor's 8 dwords.
  const uint32_t* sampler = nullptr;  // 4 dwords.

  Lanes offset = nullptr;  // Six signed bits in each of the three low bytes.
  Lanes bias = nullptr;
  Lanes compare = nullptr;
  std::array<Lanes, 3> ddx{};
  std::array<Lanes, 3> ddy{};
  std::array<Lanes, 4> coordinates{};
  Lanes lod = nullptr;
  Lanes min_lod = nullptr;
  // A store has the components of dmask, each in its place. An atomic has its operand, and then the comparand.
  std::array<Lanes, 4> data{};

  // Never null. All lanes of all four may be written: the emulator keeps the active lanes of dmask's components, or of
  // a gather's four texels, or of an atomic's result[0].
  std::array<uint32_t*, 4> result{};
};

class TextureUnit {
 public:
  virtual ~TextureUnit() = default;
  // It checks the image's memory against `memory` itself.
  virtual void execute(const ImageRequest& request, const AddressSpace& memory) = 0;
};

struct Export {
  unsigned wave = 0;
  uint8_t target = 0;  // See export_target.
  bool done = false;
  uint64_t active = 0;  // May be 0. At a pixel shader's `done` export, the pixels that were not discarded.
  // A value for each lane, valid during the call; null for a component that is off.
  std::array<const uint32_t*, 4> components{};
};

class ExportSink {
 public:
  virtual ~ExportSink() = default;
  virtual void receive(const Export& values) = 0;
  // MSG_GS_ALLOC_REQ, which an NGG shader sends before its first export.
  virtual void allocate(unsigned /*vertices*/, unsigned /*primitives*/) {}
};

struct Environment {
  const AddressSpace* memory = nullptr;
  TextureUnit* textures = nullptr;  // If one of these two is null, an instruction that needs it is a fault.
  ExportSink* exports = nullptr;
  const std::atomic<bool>* stop = nullptr;  // Once it is set, a run throws Error.
  // If set, it gets a line for each instruction that wave `traced_wave` runs, with the values that it wrote.
  std::function<void(std::string_view line)> trace;
  unsigned traced_wave = 0;
};

}  // namespace scoria::amd
