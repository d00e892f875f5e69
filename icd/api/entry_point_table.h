// Every command's name and thunk, and when vkGet*ProcAddr may return it. The rows are generated.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace scoria::icd {

enum class CommandScope : uint8_t { global, instance, physical_device, device };

// A command that can be enabled in several ways has a row for each.
struct EntryPoint {
  std::string_view name;
  PFN_vkVoidFunction thunk;
  CommandScope scope;
  uint32_t version;
  std::array<std::string_view, 2> extensions;  // Unused places are empty.
};

// Sorted by name.
extern const std::span<const EntryPoint> entry_points;

}  // namespace scoria::icd
