// The contract between compiled shaders and the device that launches them: what a wave finds in its registers and in
// memory, what it exports, and the metadata in a Binary. Registers are laid out as gfx1100 loads them.
//
// The compiler takes the IR that the pipeline's lowering leaves, just after gather_info. `argument index=N` is word N
// of the Root. A descriptor handle is a table of Root::tables and an offset in it (ir/layout.h). Vertex and fragment
// shaders are unfused, in the form that fixed_function/stages/unfused.h describes. A vertex shader has no load_input:
// its fetch is already loads from buffers whose handles are in `vertex_buffer_table`.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "ir/layout.h"

namespace scoria::amd {

// Descriptors. All zeros is a null one.
//
// A buffer's is raw: stride 0, its size in bytes as the number of records, and OOB_SELECT 3, so that each word is
// checked. The descriptors of dynamic buffers have their offsets applied. Vector memory accesses need no alignment.
//
// A texture descriptor starts with an image's 8 words, or with the 4 of a texel buffer (formatted, and indexed by
// texel). A cube's depth counts faces, and its loads and stores address it as a 2D array.
inline constexpr uint32_t buffer_descriptor_bytes = 16;
inline constexpr uint32_t texture_descriptor_bytes = 64;
inline constexpr uint32_t sampler_descriptor_offset = 32;  // In a texture descriptor.

inline constexpr uint32_t vertex_buffer_table = ir::descriptor_table_count;  // A buffer descriptor for each binding.
inline constexpr uint32_t table_count = vertex_buffer_table + 1;
inline constexpr uint32_t max_vertex_buffers = 32;

// The state of a dispatch or a draw, in memory. Each user SGPR is a copy of whichever of its words the compiler chose;
// a shader loads the others through `address`.
struct Root {
  uint64_t address;  // Its own.
  std::array<uint64_t, table_count> tables;
  std::array<uint32_t, 3> num_workgroups;
  uint32_t base_vertex;
  uint32_t base_instance;
  uint32_t draw_index;
  uint32_t view_index;
  std::array<uint32_t, 3> unused;
  std::array<uint32_t, 4> attribute_ring;                // A buffer descriptor.
  std::array<std::array<float, 2>, 4> sample_positions;  // In the pixel. With one sample, all are the centre.
  std::array<uint32_t, max_vertex_buffers> vertex_strides;
  std::array<uint32_t, ir::push_constant_bytes / 4> push_constants;
  std::array<uint32_t, 16> padding;  // So that a scalar load may be wider than the words that it is for.
};

// The number of a word of the Root, as in root_word(offsetof(Root, draw_index)).
constexpr uint32_t root_word(size_t offset) { return static_cast<uint32_t>(offset / 4); }

inline constexpr uint32_t max_compute_user_sgprs = 16;
inline constexpr uint32_t max_user_sgprs = 32;

// A compute wave has its user SGPRs from s0, and then those of these that Parameters::inputs enables, in this order.
// v0 is the local id, as x | y << 10 | z << 20. Lanes are invocations in the order of their local index, and exec has
// those that exist.
namespace compute_input {
enum : uint32_t {
  workgroup_x = 1 << 0,  // With the dispatch base.
  workgroup_y = 1 << 1,
  workgroup_z = 1 << 2,
  workgroup_info = 1 << 3,  // TG_SIZE: the number of waves in bits 0 to 5, and this one's index in bits 20 to 24.
};
}  // namespace compute_input

// A vertex shader is an NGG shader in passthrough mode with no allocation message, and a group is one wave. It sets
// exec itself. It stores its varyings, exports `primitive` as it got it from each lane that has one, and exports its
// positions. The last position export and the primitive export have `done`.
//
// Location N is stored by buffer_store with Root::attribute_ring, idxen, the lane's number as the index, offset 16 * N,
// and (attribute_offset & 0x7fff) << 9 as the scalar offset. The ring is swizzled, in elements of 16 bytes with an
// index stride of 32, and its descriptor already has the stride, 16 * Parameters::attributes.
namespace vertex_sgpr {
enum : uint32_t {
  group_info = 2,  // Vertices in bits 12 to 20, primitives in bits 22 to 30.
  wave_info = 3,   // Vertices in bits 0 to 7, primitives in 8 to 15, the wave's index in 24 to 27, waves in 28 to 31.
  attribute_offset = 5,
  first_user = 8,
};
}  // namespace vertex_sgpr

namespace vertex_vgpr {
enum : uint32_t {
  primitive = 0,
  vertex_id = 5,    // Without base_vertex.
  instance_id = 8,  // Without base_instance. It is loaded only if the shader declares that many registers.
};
}  // namespace vertex_vgpr

// The position is export pos0. Those of these that Parameters::outputs has follow it, numbered without gaps: one
// vector for the first three, and one for each half of the distances.
namespace vertex_output {
enum : uint32_t {
  point_size = 1 << 0,   // x
  layer = 1 << 1,        // Bits 0 to 15 of z.
  viewport = 1 << 2,     // Bits 16 to 19 of z.
  distances_0 = 1 << 3,  // Slot::clip_distance_0
  distances_1 = 1 << 4,
};
}  // namespace vertex_output

// A pixel wave has its user SGPRs from s0, and then the primitive mask, which it copies to m0 for lds_param_load. Exec
// has the covered lanes, and the VGPRs of their quads are loaded too. Those are the inputs that Parameters::inputs
// enables, as SPI_PS_INPUT_ENA does, packed from v0 in this order. At least one of the first seven is enabled.
enum class PixelInput : uint8_t {
  perspective_sample,  // i, j
  perspective_center,
  perspective_centroid,
  perspective_pull,  // i / w, j / w and 1 / w at the centre. They are linear in the framebuffer.
  linear_sample,
  linear_center,
  linear_centroid,
  line_stipple,  // Always 0.
  position_x,    // Of the sample if the shader runs per sample, else of the centre.
  position_y,
  position_z,
  position_w,       // The reciprocal of FragCoord.w.
  front_face,       // 1.0 or -1.0
  ancillary,        // The sample's number in bits 8 to 11, the layer in bits 16 to 28.
  sample_coverage,  // Of the whole pixel, even if the shader runs per sample.
  position_fixed,   // x | y << 16
  count,
};

constexpr uint32_t input_bit(PixelInput input) { return 1U << static_cast<unsigned>(input); }

// The first VGPR of an input. That of PixelInput::count is how many are loaded.
constexpr uint32_t first_vgpr(uint32_t enabled, PixelInput input) {
  const uint32_t before = enabled & (input_bit(input) - 1);
  return std::popcount(before) + std::popcount(before & (input_bit(PixelInput::line_stipple) - 1)) +
         ((before & input_bit(PixelInput::perspective_pull)) != 0);
}

// A pixel shader's attribute N is location N. Those of these that Parameters::extra_attributes has follow the last
// location, in this order.
namespace extra_attribute {
enum : uint32_t {
  point_coord = 1 << 0,  // x and y, interpolated with perspective.
  primitive = 1 << 1,    // Flat: x is the primitive's id, and y its viewport.
};
}  // namespace extra_attribute

// Location N is exported to mrtN as 32-bit words. With a dual source, location 0 and that go to dual_src_blend0 and 1:
// of each pair of lanes, the first target holds the even lane's two colours, and the second the odd lane's. mrtz has
// the depth in x, the stencil value in y, the sample mask in z, and in w the alpha for coverage (component 3 of
// Slot::depth).
//
// The last export has `done`, and its exec is the lanes that stay alive. A shader with nothing to export ends with an
// export of no components to mrt0. A wave whose lanes have all been discarded may do the same at any time.

enum class HardwareStage : uint32_t { compute, vertex, pixel };

// Binary::parameters, as words. Binary::code holds instructions from entry_offset to its end.
struct Parameters {
  HardwareStage stage = HardwareStage::compute;
  uint32_t wave_size = 32;
  uint32_t vgprs = 0;  // One more than the highest that is used or loaded, not rounded up.
  uint32_t sgprs = 0;  // The same, without vcc.
  uint32_t lds_bytes = 0;
  uint32_t scratch_bytes = 0;  // For each lane: private memory and spills, reached by scratch_load and scratch_store.
  uint32_t float_mode = 0xf0;  // MODE[7:0]: round to nearest even, and keep denormals.
  uint32_t user_sgpr_count = 0;
  std::array<uint32_t, max_user_sgprs> user_sgprs = {};  // The word of the Root that each holds.
  uint32_t inputs = 0;                                   // Bits of compute_input, or of PixelInput.
  uint32_t outputs = 0;                                  // Bits of vertex_output.
  uint32_t attributes = 0;        // One more than the last location that a vertex shader stores, or a pixel one reads.
  uint32_t flat_attributes = 0;   // A bit for each location that load_input reads. Its P10 and P20 are 0.
  uint32_t extra_attributes = 0;  // Bits of extra_attribute.
};

using ParameterWords = std::array<uint32_t, sizeof(Parameters) / 4>;

}  // namespace scoria::amd
