#include "spirv_to_ir/module/entry_point.h"

#include "spirv_to_ir/memory/interface.h"
#include "spirv_to_ir/memory/variables.h"
#include "spirv_to_ir/values.h"

namespace scoria::spirv {
namespace {

std::optional<ir::Stage> stage_of(const Instruction& entry) {
  switch (static_cast<spv::ExecutionModel>(entry[0])) {
    case spv::ExecutionModel::Vertex: return ir::Stage::vertex;
    case spv::ExecutionModel::TessellationControl: return ir::Stage::tessellation_control;
    case spv::ExecutionModel::TessellationEvaluation: return ir::Stage::tessellation_evaluation;
    case spv::ExecutionModel::Geometry: return ir::Stage::geometry;
    case spv::ExecutionModel::Fragment: return ir::Stage::fragment;
    case spv::ExecutionModel::GLCompute: return ir::Stage::compute;
    default: return std::nullopt;
  }
}

const Instruction& find_entry_point(Context& context, std::span<const Instruction> entry_points) {
  const Options& options = context.options;
  for (const Instruction& entry : entry_points) {
    context.binary.blame(entry.offset);
    if ((!options.stage || stage_of(entry) == options.stage) && entry.string(2) == options.entry_point) return entry;
  }
  if (entry_points.empty()) context.binary.blame(0);
  invalid("the module has no entry point named \"{}\" for this stage", context.options.entry_point);
}

using Size = std::array<uint64_t, 3>;

uint32_t count_at_most(uint32_t count, uint32_t most, const char* what) {
  check_limit(count, most, what);
  return count;
}

// The modes of geometry and tessellation shaders.
void apply_primitive_mode(ir::ShaderInfo& info, const Instruction& in) {
  using enum spv::ExecutionMode;
  const bool is_geometry = info.stage == ir::Stage::geometry;
  switch (static_cast<spv::ExecutionMode>(in[1])) {
    case Invocations:
      info.invocations = count_at_most(in[2], ir::max_geometry_invocations, "the number of invocations");
      return;
    case OutputVertices:
      info.output_vertices = count_at_most(in[2], is_geometry ? ir::max_emitted_vertices : ir::max_patch_vertices,
                                           "the number of output vertices");
      return;
    case InputPoints: info.input_corners = 1; return;
    case InputLines: info.input_corners = 2; return;
    case InputLinesAdjacency: info.input_corners = 4; return;
    case InputTrianglesAdjacency: info.input_corners = 6; return;
    case OutputPoints: info.output_corners = 1; return;
    case OutputLineStrip: info.output_corners = 2; return;
    case OutputTriangleStrip: info.output_corners = 3; return;
    case Triangles:
      if (is_geometry) info.input_corners = 3;
      if (!is_geometry) info.domain = ir::Domain::triangles;
      return;
    case Quads: info.domain = ir::Domain::quads; return;
    case Isolines: info.domain = ir::Domain::isolines; return;
    case SpacingEqual: info.spacing = ir::Spacing::equal; return;
    case SpacingFractionalEven: info.spacing = ir::Spacing::fractional_even; return;
    case SpacingFractionalOdd: info.spacing = ir::Spacing::fractional_odd; return;
    case VertexOrderCw: info.winding = ir::Winding::clockwise; return;
    case VertexOrderCcw: info.winding = ir::Winding::counter_clockwise; return;
    case PointMode: info.point_mode = true; return;
    // Promises such as DepthGreater, and what the IR always does: OriginUpperLeft, DenormPreserve and RoundingModeRTE.
    default: return;
  }
}

void check_geometry_modes(const ir::ShaderInfo& info) {
  if (info.input_corners == 0) invalid("the geometry shader names no input primitive");
  if (info.output_corners == 0) invalid("the geometry shader names no output primitive");
  if (info.invocations == 0) invalid("the geometry shader has 0 invocations");
}

void apply_mode(Context& context, const Instruction& in, std::optional<Size>& workgroup_size) {
  using enum spv::ExecutionMode;
  const auto constant = [&](size_t index) { return integer_constant(context, in[index]); };
  switch (static_cast<spv::ExecutionMode>(in[1])) {
    case LocalSize: workgroup_size = {in[2], in[3], in[4]}; return;
    case LocalSizeId: workgroup_size = {constant(2), constant(3), constant(4)}; return;
    case SignedZeroInfNanPreserve: context.shader.info.preserve_special_floats |= in[2] & (16 | 32 | 64); return;
    case EarlyFragmentTests: context.shader.info.early_fragment_tests = true; return;
    case PostDepthCoverage: unsupported("the execution mode PostDepthCoverage is not supported");
    case DenormFlushToZero: unsupported("the execution mode DenormFlushToZero is not supported");
    case RoundingModeRTZ: unsupported("the execution mode RoundingModeRTZ is not supported");
    case Xfb: context.captures_outputs = context.shader.info.stage < ir::Stage::fragment; return;
    default: return apply_primitive_mode(context.shader.info, in);
  }
}

Size read_size_constant(Context& context, Id id) {
  const Type& type = type_of(context, id);
  if (type.scalar_kind != Kind::integer || type.scalars != 3) invalid("WorkgroupSize is not a vector of 3 integers");
  const Scalars size = value_of(context, id);
  return {size[0]->literal(), size[1]->literal(), size[2]->literal()};
}

void set_workgroup_size(ir::ShaderInfo& info, const Size& size) {
  for (size_t axis = 0; axis < size.size(); ++axis) {
    if (size[axis] == 0) invalid("the workgroup size is 0 along an axis");
    check_limit(size[axis], ir::limits::workgroup_invocations, "the workgroup size along an axis");
    info.workgroup_size[axis] = size[axis];
  }
  check_limit(info.workgroup_invocations(), ir::limits::workgroup_invocations, "the workgroup size");
}

// Some variables matter even if the code never names them: an input that makes the shader run for each sample, an
// output that has an initialiser or may be captured, and a zeroed shared block, since those with explicit layouts
// overlap.
void read_interface(Context& context, const Instruction& entry) {
  using enum spv::StorageClass;
  ir::ShaderInfo& info = context.shader.info;
  const size_t name_words = entry.string(2).size() / 4 + 1;
  for (const Id id : entry.skip(2 + name_words).operands) {
    const Object& variable = context.ids.get<Object>(id);
    if (variable.form != Object::Form::global) continue;
    const spv::StorageClass storage = variable.type->storage;
    if (storage == Input && info.stage == ir::Stage::fragment) {
      info.runs_per_sample |= is_per_sample(context, context.ids.decorations(id), pointee_of(*variable.type));
    }
    const bool overlaps = storage == Workgroup && context.shared_layout == Layout::decorated;
    const bool may_be_captured = storage == Output && context.captures_outputs;
    if (may_be_captured || (variable.initializer && (storage == Output || overlaps))) create_global(context, id);
  }
}

ir::Stage supported_stage(const Instruction& entry) {
  const std::optional<ir::Stage> stage = stage_of(entry);
  if (!stage) unsupported("mesh shading, ray tracing and kernels are not supported (execution model {})", entry[0]);
  return *stage;
}

}  // namespace

Id set_up_entry_point(Context& context, const EntryPointDeclarations& declarations) {
  const Instruction& entry = find_entry_point(context, declarations.entry_points);
  ir::ShaderInfo& info = context.shader.info;
  info.stage = supported_stage(entry);
  info.subgroup_size = context.options.subgroup_size;
  std::optional<Size> workgroup_size;
  for (const Instruction& mode : declarations.execution_modes) {
    context.binary.blame(mode.offset);
    if (mode[0] == entry[1]) apply_mode(context, mode, workgroup_size);
  }

  context.binary.blame(entry.offset);
  if (info.stage == ir::Stage::compute) {
    if (declarations.workgroup_size) workgroup_size = read_size_constant(context, declarations.workgroup_size);
    if (!workgroup_size) invalid("the entry point has no workgroup size");
    set_workgroup_size(info, *workgroup_size);
  }
  if (info.stage == ir::Stage::geometry) check_geometry_modes(info);
  read_interface(context, entry);

  const Type& type = *context.ids.get<Function>(entry[1]).type;
  if (type.element->kind != Kind::void_ || !type.members.empty()) invalid("the entry point has parameters or a result");
  return entry[1];
}

}  // namespace scoria::spirv
