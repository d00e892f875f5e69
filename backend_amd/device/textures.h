// Runs the emulator's image instructions on the driver's texture routines. It knows only the descriptors' bytes.
#pragma once

#include <memory>
#include <tuple>

#include "backend_amd/device/descriptors.h"
#include "backend_amd/emulator/environment.h"
#include "codegen/launch/texture_call.h"

namespace scoria::amd {

// It keeps what it has decoded, so it must not outlive the command that it serves.
class Textures final : public TextureUnit {
 public:
  explicit Textures(const codegen::EmulationHost& host) : host_(host) {}

  void execute(const ImageRequest& request, const AddressSpace& memory) override;

 private:
  struct View {
    std::shared_ptr<const codegen::TextureHeader> texture;  // Null for a null descriptor.
    bool has_integers = false;
  };

  // The words, whether it is for integers, and whether the instruction makes it unnormalized.
  using SamplerKey = std::tuple<SamplerDescriptor, bool, bool>;

  const View& find_view(const ImageRequest& request);
  const void* find_sampler(const ImageRequest& request, bool for_integers);

  const codegen::EmulationHost& host_;
  codegen::DecodedDescriptors<ImageDescriptor, View> views_;
  codegen::DecodedDescriptors<SamplerKey, std::shared_ptr<const void>> samplers_;
};

}  // namespace scoria::amd
