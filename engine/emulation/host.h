// What an emulated device knows beyond its descriptors' bytes: the live allocations, and the table of border colours.
#pragma once

#include <functional>
#include <map>
#include <shared_mutex>
#include <vector>

#include "codegen/emulation.h"
#include "engine/textures/texture_unit.h"

namespace scoria::engine {

// Any thread may call any member.
class EmulationHost final : public codegen::EmulationHost {
 public:
  // Holds an entry for as long as it lives, which is no longer than the host does.
  using Lease = std::unique_ptr<EmulationHost, std::function<void(EmulationHost*)>>;
  using Color = std::array<uint32_t, 4>;

  EmulationHost(TextureUnit& unit, const std::atomic<bool>* stop) : unit_(unit), stop_(stop) {}

  Lease add_allocation(std::span<std::byte> memory);
  // Sets `slot` to the first that is free. Throws Error if that would be `slots`.
  Lease add_border(const Color& color, uint32_t slots, uint32_t& slot);

  std::span<std::byte> find_allocation(uint64_t address) const override;
  std::shared_ptr<const codegen::TextureHeader> make_view(const codegen::DecodedView& view) const override;
  std::shared_ptr<const void> make_sampler(const codegen::SamplerDescription& sampler) const override;
  const std::atomic<bool>* stop_flag() const override { return stop_; }

 private:
  Color border_of(const codegen::SamplerDescription& sampler) const;

  TextureUnit& unit_;
  const std::atomic<bool>* stop_;
  mutable std::shared_mutex mutex_;
  std::map<uint64_t, std::span<std::byte>> allocations_;  // By the address at which each ends.
  std::vector<std::optional<Color>> borders_;
};

}  // namespace scoria::engine
