// Runs the emulator's image instructions on the driver's texture routines. It knows only the descriptors' bytes.
#pragma once

#include <memory>
#include <vector>

#include "backend_amd/device/descriptors.h"
#include "backend_amd/emulator/environment.h"

namespace scoria::amd {

// It keeps what it has decoded, so it must not outlive the command that it serves.
class Textures final : public TextureUnit {
 public:
  explicit Textures(const codegen::EmulationHost& host) : host_(host) {}

  void execute(const ImageRequest& request, const AddressSpace& memory) override;

 private:
  struct View {
    ImageDescriptor words;
    std::shared_ptr<const codegen::TextureHeader> texture;  // Null for a null descriptor.
    bool has_integers = false;
  };

  struct Sampler {
    SamplerDescriptor words;
    bool for_integers;
    bool unnormalized;  // By the instruction.
    std::shared_ptr<const void> state;
  };

  const View& find_view(const ImageRequest& request);
  const void* find_sampler(const ImageRequest& request, bool for_integers);

  const codegen::EmulationHost& host_;
  std::vector<View> views_;
  std::vector<Sampler> samplers_;
};

}  // namespace scoria::amd
