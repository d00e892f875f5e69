#include "spirv_to_ir/memory/interface.h"

#include "spirv_to_ir/memory/captures.h"
#include "spirv_to_ir/memory/variables.h"

namespace scoria::spirv {
namespace {

using ir::Slot;
using ir::Space;
using ir::Stage;
using ir::SystemValue;
using spv::Decoration;

using StageMask = uint32_t;
constexpr StageMask stage_bit(Stage stage) { return 1U << static_cast<unsigned>(stage); }
constexpr StageMask vertex = stage_bit(Stage::vertex);
constexpr StageMask control = stage_bit(Stage::tessellation_control);
constexpr StageMask evaluation = stage_bit(Stage::tessellation_evaluation);
constexpr StageMask geometry = stage_bit(Stage::geometry);
constexpr StageMask fragment = stage_bit(Stage::fragment);
constexpr StageMask compute = stage_bit(Stage::compute);
constexpr StageMask primitive_stages = control | evaluation | geometry;
constexpr StageMask before_rasterizer = vertex | primitive_stages;
constexpr StageMask all_stages = before_rasterizer | fragment | compute;

struct BuiltIn {
  spv::BuiltIn name;
  StageMask stages;
  Kind kind;
  uint32_t scalars;
  SystemValue value = SystemValue::none;
  Slot slot = {};         // If it is no system value.
  bool is_array = false;  // Of at most `scalars`.
};

using Name = spv::BuiltIn;
constexpr Kind integer = Kind::integer;
constexpr Kind floating = Kind::floating;
constexpr SystemValue none = SystemValue::none;

constexpr BuiltIn built_in_inputs[] = {
    {Name::GlobalInvocationId, compute, integer, 3, SystemValue::global_invocation_id},
    {Name::LocalInvocationId, compute, integer, 3, SystemValue::local_invocation_id},
    {Name::LocalInvocationIndex, compute, integer, 1, SystemValue::local_invocation_index},
    {Name::WorkgroupId, compute, integer, 3, SystemValue::workgroup_id},
    {Name::WorkgroupSize, compute, integer, 3, SystemValue::workgroup_size},
    {Name::NumWorkgroups, compute, integer, 3, SystemValue::num_workgroups},
    {Name::SubgroupId, compute, integer, 1, SystemValue::subgroup_id},
    {Name::NumSubgroups, compute, integer, 1, SystemValue::num_subgroups},
    {Name::SubgroupSize, all_stages, integer, 1, SystemValue::subgroup_size},
    {Name::SubgroupLocalInvocationId, all_stages, integer, 1, SystemValue::subgroup_invocation},
    {Name::SubgroupEqMask, all_stages, integer, 4, SystemValue::subgroup_eq_mask},
    {Name::SubgroupGeMask, all_stages, integer, 4, SystemValue::subgroup_ge_mask},
    {Name::SubgroupGtMask, all_stages, integer, 4, SystemValue::subgroup_gt_mask},
    {Name::SubgroupLeMask, all_stages, integer, 4, SystemValue::subgroup_le_mask},
    {Name::SubgroupLtMask, all_stages, integer, 4, SystemValue::subgroup_lt_mask},
    {Name::DeviceIndex, all_stages, integer, 1, SystemValue::device_index},
    {Name::VertexIndex, vertex, integer, 1, SystemValue::vertex_index},
    {Name::InstanceIndex, vertex, integer, 1, SystemValue::instance_index},
    {Name::BaseVertex, vertex, integer, 1, SystemValue::base_vertex},
    {Name::BaseInstance, vertex, integer, 1, SystemValue::base_instance},
    {Name::DrawIndex, vertex, integer, 1, SystemValue::draw_index},
    {Name::ViewIndex, before_rasterizer | fragment, integer, 1, SystemValue::view_index},
    {Name::InvocationId, control | geometry, integer, 1, SystemValue::invocation_id},
    {Name::PatchVertices, control | evaluation, integer, 1, SystemValue::patch_vertices},
    {Name::TessCoord, evaluation, floating, 3, SystemValue::tessellation_coord},
    {Name::TessLevelOuter, evaluation, floating, 4, none, Slot::tessellation_outer, true},
    {Name::TessLevelInner, evaluation, floating, 2, none, Slot::tessellation_inner, true},
    {Name::Position, primitive_stages, floating, 4, none, Slot::position},
    {Name::PointSize, primitive_stages, floating, 1, none, Slot::point_size},
    {Name::FragCoord, fragment, floating, 4, SystemValue::frag_coord},
    {Name::FrontFacing, fragment, Kind::boolean, 1, SystemValue::front_facing},
    {Name::PointCoord, fragment, floating, 2, SystemValue::point_coord},
    {Name::PrimitiveId, primitive_stages | fragment, integer, 1, SystemValue::primitive_id},
    {Name::Layer, fragment, integer, 1, SystemValue::layer},
    {Name::ViewportIndex, fragment, integer, 1, SystemValue::viewport_index},
    {Name::SampleId, fragment, integer, 1, SystemValue::sample_id},
    {Name::SamplePosition, fragment, floating, 2, SystemValue::sample_position},
    {Name::SampleMask, fragment, integer, 4, SystemValue::sample_mask_in, {}, true},
    {Name::HelperInvocation, fragment, Kind::boolean, 1},  // Its loads become is_helper.
    {Name::ClipDistance, primitive_stages | fragment, floating, 8, none, Slot::clip_distance_0, true},
    {Name::CullDistance, primitive_stages | fragment, floating, 8, none, Slot::cull_distance_0, true},
};

constexpr BuiltIn built_in_outputs[] = {
    {Name::Position, before_rasterizer, floating, 4, none, Slot::position},
    {Name::PointSize, before_rasterizer, floating, 1, none, Slot::point_size},
    {Name::ClipDistance, before_rasterizer, floating, 8, none, Slot::clip_distance_0, true},
    {Name::CullDistance, before_rasterizer, floating, 8, none, Slot::cull_distance_0, true},
    {Name::Layer, vertex | evaluation | geometry, integer, 1, none, Slot::layer},
    {Name::ViewportIndex, vertex | evaluation | geometry, integer, 1, none, Slot::viewport},
    {Name::PrimitiveId, geometry, integer, 1, none, Slot::primitive_id},
    {Name::TessLevelOuter, control, floating, 4, none, Slot::tessellation_outer, true},
    {Name::TessLevelInner, control, floating, 2, none, Slot::tessellation_inner, true},
    {Name::FragDepth, fragment, floating, 1, none, Slot::depth},
    {Name::FragStencilRefEXT, fragment, integer, 1, none, Slot::stencil},
    {Name::SampleMask, fragment, integer, 4, none, Slot::sample_mask, true},
};

// The vector or scalar that a leaf repeats.
const Type& row_of(const Type& leaf) {
  const Type* type = &leaf;
  while (type->is_array() || type->kind == Kind::matrix) type = type->element;
  return *type;
}

// A block may say Patch on its members alone.
bool is_per_patch(const Type& type) {
  if (type.is_array()) return is_per_patch(*type.element);
  return type.kind == Kind::structure && type.length > 0 && type.members[0].decorations.has(Decoration::Patch);
}

// Whether it is an array with an element for each vertex of a primitive or a patch.
bool is_per_vertex(Stage stage, Space space, const Decorations& decorations, const Type& type) {
  if (!(stage_bit(stage) & (space == Space::input ? primitive_stages : control))) return false;
  if (const std::optional number = decorations.get(Decoration::BuiltIn)) {
    constexpr std::array of_vertices = {Name::Position, Name::PointSize, Name::ClipDistance, Name::CullDistance};
    return std::ranges::count(of_vertices, static_cast<Name>(*number)) != 0;
  }
  return stage == Stage::geometry || !(decorations.has(Decoration::Patch) || is_per_patch(type));
}

class Splitter {
 public:
  // `vertices` is 0 unless each leaf is repeated for so many.
  Splitter(Context& context, Id id, Space space, uint32_t vertices)
      : context_(context), id_(id), space_(space), vertices_(vertices) {}

  // `variable` holds what the enclosing declarations say.
  void add(const Type& type, const Decorations& decorations, ir::Variable variable) {
    if (decorations.has(Decoration::Location)) location_ = decorations.get(Decoration::Location);
    if (decorations.has(Decoration::NoPerspective)) variable.interpolation = ir::Interpolation::linear;
    if (decorations.has(Decoration::Flat)) variable.interpolation = ir::Interpolation::flat;
    if (decorations.has(Decoration::Centroid)) variable.sample_place = ir::SamplePlace::centroid;
    if (decorations.has(Decoration::Sample)) variable.sample_place = ir::SamplePlace::sample;
    variable.invariant |= decorations.has(Decoration::Invariant);
    if (!type.holds_structure) return add_leaf(type, decorations, std::move(variable));

    context_.spend(type.length);
    for (uint32_t i = 0; i < type.length; ++i) {
      ir::Variable part = variable;
      part.name += fmt::format(".{}", i);
      add(type.part(i), type.kind == Kind::structure ? type.members[i].decorations : Decorations(), std::move(part));
    }
  }

 private:
  Stage stage() const { return context_.shader.info.stage; }
  std::string name() const { return context_.ids.describe(id_); }

  void add_leaf(const Type& type, const Decorations& decorations, ir::Variable variable) {
    const Type& row = row_of(type);
    variable.size = type.size.natural;
    variable.alignment = std::max(type.alignment, 4U);
    variable.scalar_type = row.scalar_type();
    if (const std::optional number = decorations.get(Decoration::BuiltIn)) {
      place_built_in(type, *number, variable);
    } else {
      place_at_location(type, decorations, variable);
    }
    if (vertices_ != 0) {
      variable.vertex_size = variable.size;
      variable.size *= vertices_;
    }
    add_variable(context_, std::move(variable));
  }

  void place_built_in(const Type& type, uint32_t number, ir::Variable& variable) {
    const std::span table = space_ == Space::input ? std::span<const BuiltIn>(built_in_inputs) : built_in_outputs;
    const auto found = std::ranges::find(table, static_cast<Name>(number), &BuiltIn::name);
    if (found == table.end()) unsupported("{} is built-in {}, which is not supported", name(), number);
    if (!(found->stages & stage_bit(stage()))) invalid("{} is built-in {}, which this stage lacks", name(), number);
    const Type& one = found->is_array && type.is_array() ? *type.element : type;
    const bool fits = found->is_array ? type.scalars <= found->scalars : type.scalars == found->scalars;
    if (!fits || one.scalar_kind != found->kind || (one.bits != 32 && found->kind != Kind::boolean)) {
      invalid("the built-in {} must be {}{} {}{}s", name(), found->is_array ? "at most " : "", found->scalars,
              found->kind == Kind::boolean ? "" : "32-bit ", name_of(found->kind));
    }
    variable.system_value = found->value;
    variable.location = static_cast<uint32_t>(found->slot);
    if (found->value == SystemValue::sample_mask_in) variable.size = 4;  // No image has more than 32 samples.
    if (found->name == Name::HelperInvocation) context_.helper_inputs.push_back(context_.shader.variables.size());
  }

  void place_at_location(const Type& type, const Decorations& decorations, ir::Variable& variable) {
    const Type& row = row_of(type);
    if (stage() == Stage::compute) invalid("the input or output {} is not a built-in", name());
    if (!location_) invalid("{} has neither a Location nor a BuiltIn", name());
    if (row.scalar_kind != integer && row.scalar_kind != floating) {
      invalid("the input or output {} holds a {}", name(), name_of(row.scalar_kind));
    }
    const uint32_t component = decorations.get(Decoration::Component).value_or(0);
    const uint32_t words = row.scalars * (row.bits == 64 ? 2 : 1);
    if (component != 0 && uint64_t{component} + words > 4)
      invalid("{} does not fit at component {}", name(), component);
    const uint64_t end = *location_ + uint64_t{type.scalars / row.scalars} * divide_up(words, 4U);
    check_limit(end, ir::max_locations, "the number of locations");

    variable.scalar_bits = row.bits;
    variable.location = *location_;
    variable.component = component;
    variable.row_scalars = &row == &type ? 0 : row.scalars;
    if (space_ == Space::output && stage() == Stage::fragment && decorations.get(Decoration::Index).value_or(0) != 0) {
      if (end != 1) invalid("{} has an Index, and is not at location 0 alone", name());
      variable.location = static_cast<uint32_t>(Slot::dual_source);
    }
    location_ = end;
  }

  Context& context_;
  Id id_;
  Space space_;
  uint32_t vertices_;
  std::optional<uint32_t> location_;  // For the next leaf.
};

}  // namespace

void allocate_interface(Context& context, Id id, Pointer& pointer) {
  const Type& whole = *pointer.pointee;
  if (!whole.is_data) invalid("an input or output cannot hold this {} type", name_of(whole.kind));
  const Decorations& decorations = context.ids.decorations(id);
  const bool per_vertex = is_per_vertex(context.shader.info.stage, pointer.space, decorations, whole);
  if (per_vertex) {
    if (!whole.is_array()) invalid("{} is not an array with an element for each vertex", context.ids.describe(id));
    check_limit(whole.length, ir::max_patch_vertices, "the number of vertices in an input or output");
  }
  const Type& type = per_vertex ? *whole.element : whole;
  check_limit(type.leaves, 4 * static_cast<uint32_t>(Slot::count), "the number of members in an input or output");
  pointer.root = type.holds_structure ? Pointer::Root::split : Pointer::Root::variable;
  pointer.is_split_by_vertex = per_vertex && type.holds_structure;
  pointer.variable = context.shader.variables.size();
  Splitter(context, id, pointer.space, per_vertex ? whole.length : 0)
      .add(type, decorations, {.name = std::string(context.ids[id].name), .space = pointer.space});
  if (context.captures_outputs && pointer.space == Space::output && !per_vertex) {
    record_captures(context, id, type, pointer.variable);
  }
}

bool is_per_sample(Context& context, const Decorations& decorations, const Type& type) {
  const std::optional built_in = decorations.get(Decoration::BuiltIn);
  if (decorations.has(Decoration::Sample) || built_in == static_cast<uint32_t>(Name::SampleId) ||
      built_in == static_cast<uint32_t>(Name::SamplePosition)) {
    return true;
  }
  if (type.is_array()) return is_per_sample(context, {}, *type.element);
  context.spend(type.members.size());
  return std::ranges::any_of(
      type.members, [&](const Member& member) { return is_per_sample(context, member.decorations, *member.type); });
}

}  // namespace scoria::spirv
