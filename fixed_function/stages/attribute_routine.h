// The routine that stands for a GPU's vertex fetch unit.
#pragma once

#include "fixed_function/stages/state.h"

namespace scoria::fixed_function {

class Generator;

struct AttributeKey {
  VkFormat format = VK_FORMAT_UNDEFINED;
};

struct AttributeCall {
  VertexBuffer buffer;
  const uint32_t* indices = nullptr;  // One for each lane.
  uint32_t* rows = nullptr;           // For each of the four components, a word for each lane.
  uint32_t offset = 0;                // In a vertex.
};

// Reads and converts one attribute for each lane. Its data is an AttributeCall.
void generate_attribute_fetch(Generator& g, const AttributeKey& key);

}  // namespace scoria::fixed_function
