// What a SPIR-V module declares to its pipeline, which an application would know and the command line does not.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/listing.h"

namespace scoria::cli {

struct ScalarType {
  enum class Kind : uint8_t { boolean, signed_integer, unsigned_integer, floating };
  Kind kind = Kind::boolean;
  uint32_t bits = 32;
};

struct SpecializationConstant {
  uint32_t id = 0;
  std::string name;  // May be empty.
  ScalarType type;
};

struct DeclaredBinding {
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t count = 1;
  std::optional<uint32_t> count_constant;  // The id of a specialisation constant that replaces `count`.
  bool is_texture = false;
};

struct EntryPoint {
  std::string name;
  VkShaderStageFlagBits stage = {};  // None for mesh and ray tracing shaders.
};

struct ModuleInterface {
  std::vector<EntryPoint> entry_points;
  std::vector<SpecializationConstant> constants;
  std::vector<DeclaredBinding> bindings;
  Sources sources;  // Those that the debug information holds.
};

// Takes any words. It throws Error only for what it cannot read, and leaves the rest for the compiler to refuse.
ModuleInterface read_interface(std::span<const uint32_t> words);

}  // namespace scoria::cli
