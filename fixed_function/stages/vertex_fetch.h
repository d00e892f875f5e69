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

// The words of an attribute that ends `end` bytes into an element, or zeros if that is past the buffer's size.
TexelWords zeros_unless_inside(TexelWords words, Int element, Int stride, Int end, Int buffer_size);

// The element that an instance reads of a binding with this divisor.
Int divided_instance(Int instance_index, Int base_instance, uint32_t divisor);

// A bit for each location that `code` loads.
uint32_t input_locations(const ir::Block& code);
// The number of a component's list in VertexCall::fetched.
uint32_t fetched_list(uint32_t fetched_locations, uint32_t location, uint32_t component);

// It builds each thing once, when it is first asked for, so the cursor must stay where earlier values are in scope.
class VertexFetch {
 public:
  // Reads the bindings that `code` needs from the VertexCall. That is done once, outside the loop.
  VertexFetch(Generator& g, const VertexState& state, const ir::Block& code);

  uint32_t fetched_locations() const { return fetched_locations_; }

  // `first` is the step's place in the list.
  void begin_step(Int first, Int vertex_index, Int instance_index) {
    first_ = first;
    vertex_index_ = vertex_index;
    instance_index_ = instance_index;
  }
  Int component(uint32_t location, unsigned index);

 private:
  struct Binding {
    Range range;
    Int stride;
    std::vector<uint32_t> needed_words;  // Their offsets in a vertex, sorted.
    uint32_t extent = 0;                 // Of all its attributes, read or not.
    std::map<uint32_t, Int> words;       // Those loaded so far.
  };

  Int prefetched(uint32_t location, unsigned index);
  Int element(const VertexAttribute& attribute);
  Texel fetch(const VertexAttribute& attribute);
  Int word(Binding& binding, Int start, uint32_t offset);

  Generator& g_;
  std::array<const VertexAttribute*, ir::max_locations> attributes_ = {};
  std::array<uint8_t, ir::max_locations> components_read_ = {};
  std::array<std::optional<Texel>, ir::max_locations> texels_;
  std::map<uint32_t, Binding> bindings_;
  uint32_t fetched_locations_;
  bool is_robust_;
  Int first_;
  Int vertex_index_;
  Int instance_index_;
};

}  // namespace scoria::fixed_function
