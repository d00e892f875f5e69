// One compiled pipeline as a cache keeps it: what it was made from, in a form that every build can read, and its code.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pipeline/code.h"
#include "pipeline/key.h"

namespace scoria::pipeline::cache {

// One field of a key, as text, such as "subgroup_size" and "8", or "specialization[3]" and "0x2a". Builds differ in
// the fields that they have, so a reader takes any name.
struct Field {
  std::string name;
  std::string value;

  bool operator==(const Field&) const = default;
};

// The fields that every key has. A graphics pipeline has the first two for each stage, as in "vertex.spirv".
namespace field_name {
inline constexpr std::string_view spirv = "spirv";
inline constexpr std::string_view entry_point = "entry_point";
inline constexpr std::string_view target = "target";
inline constexpr std::string_view build = "build";  // to_string(build_id()) of the build that made the entry.
}  // namespace field_name

// Whether a field's name is `name`, of whichever stage.
inline bool is_field(std::string_view field, std::string_view name) {
  return field.substr(field.rfind('.') + 1) == name;
}

struct Description {
  Hash128 id;              // The hash of the key.
  std::vector<Field> key;  // Its field "spirv" is the hash of the SPIR-V as given.
  Hash128 stripped_spirv;  // The hash of the SPIR-V without its debug information.
  std::string source_name;

  // Empty if the key has no such field.
  std::string_view field(std::string_view name) const;
  // The stages' entry points, or the one name if they agree.
  std::string entry_point() const;
  bool operator==(const Description&) const = default;
};

struct Entry {
  Description description;
  Code code;  // With the statistics.

  bool operator==(const Entry&) const = default;
};

// Formats no text, so it is cheap enough for every look-up.
Hash128 key_id(const Key& key);

Description describe(const Key& key, const Modules& modules, std::string source_name);

}  // namespace scoria::pipeline::cache
