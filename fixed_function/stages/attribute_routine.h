// The routine that fetches an attribute for dynamic vertex input, or in place of a GPU's fetch unit.
#pragma once

#include "fixed_function/stages/state.h"

namespace scoria::fixed_function {

class Generator;

struct AttributeKey {
  VkFormat format = VK_FORMAT_UNDEFINED;
};

struct AttributeCall {
  VertexBuffer buffer;
  const uint32_t* indices = nullptr;
  uint32_t* rows = nullptr;  // For each of the four components, a word for each index.
  uint32_t offset = 0;       // In a vertex.
  uint32_t count = 0;        // Of indices: a multiple of the lanes, and not 0.
};

// Reads and converts one attribute for each index. Its data is an AttributeCall.
void generate_attribute_fetch(Generator& g, const AttributeKey& key);

}  // namespace scoria::fixed_function
