// Generates the reads of a step's vertex attributes.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "fixed_function/formats/conversion.h"
#include "fixed_function/stages/state.h"

namespace scoria::fixed_function {

// Whether reading these components takes that word of a texel.
bool needs_word(const Format& format, unsigned components, unsigned word);

// It builds each thing once, when it is first asked for, so the cursor must stay where earlier values are in scope.
class VertexFetch {
 public:
  // Reads the bindings that `code` needs from the VertexCall. That is done once, outside the loop.
  VertexFetch(Generator& g, const VertexState& state, const ir::Block& code);

  void begin_step(Int vertex_index, Int instance_index) { indices_ = {vertex_index, instance_index}; }
  Int component(uint32_t location, unsigned index);

 private:
  struct Binding {
    Range range;
    Int stride;
    std::vector<uint32_t> needed_words;  // Their offsets in a vertex, sorted.
    uint32_t extent = 0;                 // Of all its attributes, read or not.
    std::map<uint32_t, Int> words;       // Those loaded so far.
  };

  Texel fetch(const VertexAttribute& attribute);
  Int word(Binding& binding, Int start, uint32_t offset);

  Generator& g_;
  std::array<const VertexAttribute*, ir::max_locations> attributes_ = {};
  std::array<uint8_t, ir::max_locations> components_read_ = {};
  std::array<std::optional<Texel>, ir::max_locations> texels_;
  std::map<uint32_t, Binding> bindings_;
  std::array<Int, 2> indices_;  // By VertexAttribute::per_instance.
};

}  // namespace scoria::fixed_function
