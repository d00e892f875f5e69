// Generates a fragment shader's varyings and system values.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <tuple>

#include "fixed_function/stages/quad_step.h"

namespace scoria::fixed_function {

// It builds each thing once, when it is first asked for, so the cursor must stay where earlier values are in scope.
class FragmentInputs {
 public:
  // `code` is the shader's. `sample` is the one being shaded, or has a null value if whole pixels are.
  FragmentInputs(Generator& g, const QuadStep& step, const ir::Block& code, uint32_t samples, Coverage coverage,
                 Int sample);

  // Null unless it is a flat input, or one at the centre, centroid or sample.
  ir::Value varying(const ir::Instr& load);
  // Empty if it is not one of this stage alone.
  std::optional<Int> system_value(ir::SystemValue which, unsigned component);

  // These two keep nothing, and may be built anywhere.
  Float varying_at_offset(const ir::Instr& load);
  Float position_of(Int sample, unsigned axis) const;

  using Point = std::array<Float, 2>;
  using Words = std::array<Float, 4>;
  // The values of a Primitive's four planes, and the weights of vertices 1 and 2 that follow from those.
  const Words& planes(ir::SamplePlace place);
  Point weights(const Words& planes, ir::Interpolation interpolation) const;

 private:
  // The loads from one slot that share their weights.
  using GroupKey = std::tuple<uint32_t, ir::Interpolation, ir::SamplePlace>;
  struct Group {
    unsigned components = 0;
    std::optional<Words> words;
  };

  void note(const ir::Instr& load);
  Float limited(Float z) const;
  Point position(ir::SamplePlace place) const;
  Point in_framebuffer(Point in_pixel) const;
  Words planes_at(std::span<const Int> primitives, Point place) const;
  Words interpolate(const GroupKey& key, unsigned components);

  Generator& g_;
  const QuadStep& step_;
  uint32_t samples_;
  Coverage coverage_;
  Int sample_;
  std::map<GroupKey, Group> groups_;
  std::map<uint32_t, GroupKey> keys_;  // By the id of a load.
  std::map<ir::SamplePlace, Words> planes_;
};

}  // namespace scoria::fixed_function
