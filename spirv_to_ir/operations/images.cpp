// Sampling, fetching, reading, writing and querying images.
#include "spirv_to_ir/operations/images.h"

#include <bit>

#include "spirv_to_ir/math/real.h"
#include "spirv_to_ir/memory/load_store.h"
#include "spirv_to_ir/operations/rules.h"

namespace scoria::spirv {
namespace {

using ir::ImageAction;
using ir::ImageDimension;
using ir::Op;
using ir::Value;
using Flag = spv::ImageOperandsMask;

template <typename... Flags>
constexpr uint32_t mask(Flags... flags) {
  return (static_cast<uint32_t>(flags) | ...);
}

// The optional operands at the end of an instruction: a mask, and then ids in the order of its bits.
class OptionalOperands {
 public:
  OptionalOperands(const Operation& op, size_t index, uint32_t allowed)
      : mask_(index < op.words.size() ? op.words[index] : 0), first_(index + 1) {
    // Accesses to storage images are never cached, merged or moved, which is all that the memory model's flags ask.
    constexpr uint32_t always = mask(Flag::MakeTexelAvailable, Flag::MakeTexelVisible, Flag::NonPrivateTexel,
                                     Flag::VolatileTexel, Flag::SignExtend, Flag::ZeroExtend, Flag::Nontemporal);
    if (const uint32_t extra = mask_ & ~(allowed | always)) {
      unsupported("the image operands {:#x} are not supported on this instruction and image", extra);
    }
  }

  bool has(Flag flag) const { return (mask_ & mask(flag)) != 0; }
  // Of the flag's first id, for the flags up to MinLod.
  size_t index(Flag flag) const {
    const uint32_t earlier = mask_ & (mask(flag) - 1);
    return first_ + std::popcount(earlier) + ((earlier & mask(Flag::Grad)) != 0);
  }

 private:
  uint32_t mask_;
  size_t first_;
};

ImageDimension dimension_of(const Type& image) {
  switch (image.dimension) {
    case spv::Dim::Dim1D: return ImageDimension::one;
    case spv::Dim::SubpassData:
    case spv::Dim::Dim2D: return ImageDimension::two;
    case spv::Dim::Dim3D: return ImageDimension::three;
    case spv::Dim::Cube: return ImageDimension::cube;
    case spv::Dim::Buffer: return ImageDimension::buffer;
    default: invalid("Vulkan has no images of dimensionality {}", static_cast<uint32_t>(image.dimension));
  }
}

// Gathers the operands of one instruction.
class ImageInstruction {
 public:
  ImageInstruction(Operation& op, ImageAction action, const Type& type, Value handles)
      : op_(op), b(op.b), is_subpass_(type.dimension == spv::Dim::SubpassData) {
    ir::ImageOperation& operation = access.operation = type.image;
    operation.action = action;
    operation.dimension = dimension_of(type);
    if (type.kind != (operation.uses_sampler() ? Kind::sampled_image : Kind::image)) {
      invalid("it cannot work on this {}", name_of(type.kind));
    }
    access.image = operation.uses_sampler() ? b.unpack_low(handles) : handles;
    access.sampler = operation.uses_sampler() ? b.unpack_high(handles) : b.u32(0);
    if (type.element->bits == 64) unsupported("images with 64-bit texels are not supported");
    check_kind_of_image();
  }
  ImageInstruction(Operation& op, ImageAction action) : ImageInstruction(op, action, op.operand_type(0), handles(op)) {}

  ImageAccess access;

  uint32_t axes() const { return ir::ImageOperands(access.operation).coordinates.count; }

  // The first `count` components of an operand, at 32 bits.
  std::span<Value> take(size_t index, Kind kind, uint32_t count = 1) const {
    const Scalars given = op_.operand(index, any(kind));
    if (given.size() < count) invalid("an operand has {} components, and needs {}", given.size(), count);
    return widen(given.first(count), kind == Kind::floating ? Op::f2f : Op::i2i);
  }

  std::span<Value> widen(Scalars given, Op conversion) const {
    const std::span words = op_.context.allocate<Value>(given.size());
    std::ranges::transform(given, words.begin(), [&](Value x) { return resize(b, conversion, 32, x); });
    return words;
  }

  std::span<Value> take_place(Kind kind, uint32_t extra = 0) const {
    const ir::ImageOperands groups(access.operation);
    return take(1, kind, groups.coordinates.count + groups.layer.count + extra);
  }

  void take_integer_place(const OptionalOperands& optional) {
    const std::span place = take_place(Kind::integer);
    take_offset(optional);
    for (size_t i = 0; i < access.offset.size(); ++i) place[i] = b.iadd(place[i], access.offset[i]);
    access.offset = {};
    access.operation.has_offset = false;
    access.place = is_subpass_ ? place_in_attachment(place) : place;
    if (optional.has(Flag::Sample)) access.sample = take(optional.index(Flag::Sample), Kind::integer);
    if (optional.has(Flag::Lod)) access.level = take(optional.index(Flag::Lod), Kind::integer);
  }

  void take_offset(const OptionalOperands& optional) {
    for (const Flag flag : {Flag::ConstOffset, Flag::Offset}) {
      if (optional.has(flag)) set_offset(take(optional.index(flag), Kind::integer, axes()));
    }
  }

  void set_offset(Scalars offset) {
    access.operation.has_offset = !std::ranges::all_of(offset, [](Value x) { return x->is_constant(0); });
    access.offset = access.operation.has_offset ? offset : Scalars();
  }

  void take_reference(size_t index) {
    access.operation.compares = true;
    access.reference = take(index, Kind::floating);
  }

  // Of the texels that the shader gives or gets.
  void set_texel_type(const Type& texel, const OptionalOperands& optional) {
    const bool is_float = texel.scalar_kind == Kind::floating;
    check_shape(texel, any(is_float ? Kind::floating : Kind::integer), "the texel");
    if (texel.bits == 64) unsupported("images with 64-bit texels are not supported");
    auto type = static_cast<ir::ScalarType>(access.operation.texel_type);
    if (is_float || type == ir::ScalarType::floating) type = texel.scalar_type();
    if (!is_float && optional.has(Flag::SignExtend)) type = ir::ScalarType::signed_;
    if (!is_float && optional.has(Flag::ZeroExtend)) type = ir::ScalarType::unsigned_;
    access.operation.texel_type = static_cast<uint32_t>(type);
    access.operation.narrow_texels = texel.bits == 16;
  }

  Value emit() const { return emit_image_access(op_.context, access); }

  // One component of what an image_read gave, at the result's width.
  Value result(Value read, unsigned component) const {
    const Op conversion = op_.type.scalar_kind == Kind::floating ? Op::f2f : Op::u2u;
    return resize(b, conversion, op_.type.bits, b.extract(read, component));
  }

  void define_result(unsigned first_component = 0) const {
    Value read = emit();
    op_.define_each([&](unsigned i) { return result(read, first_component + i); });
  }

 private:
  static Value handles(const Operation& op) {
    if (!op.operand_type(0).is_handle()) invalid("it cannot work on this {}", name_of(op.operand_type(0).kind));
    return op.operand(0)[0];
  }

  void check_kind_of_image() const {
    const ir::ImageOperation operation = access.operation;
    const ImageDimension dimension = operation.dimension;
    if ((operation.arrayed && (dimension == ImageDimension::three || dimension == ImageDimension::buffer)) ||
        (operation.multisampled && dimension != ImageDimension::two)) {
      invalid("Vulkan has no such arrayed or multisampled image");
    }
    if (operation.uses_sampler() && (operation.multisampled || dimension == ImageDimension::buffer)) {
      invalid("a buffer or a multisampled image cannot be sampled");
    }
    if (operation.action == ImageAction::gather && dimension != ImageDimension::two &&
        dimension != ImageDimension::cube) {
      invalid("only a 2D image or a cube can be gathered");
    }
    if (is_subpass_ && operation.action != ImageAction::load) invalid("a subpass input can only be read");
  }

  // A subpass input is an array, read at the fragment's own pixel and layer.
  Scalars place_in_attachment(Scalars relative) {
    using enum ir::SystemValue;
    op_.context.require_fragment_stage();
    op_.context.shader.info.reads_attachments = true;
    access.operation.arrayed = true;
    const std::span place = op_.context.allocate<Value>(3);
    for (unsigned axis = 0; axis < 2; ++axis) {
      place[axis] = b.iadd(b.convert(Op::f2i, 32, b.system_value(frag_coord, axis)), relative[axis]);
    }
    Value own_layer = b.system_value(layer);
    place[2] = b.iadd(own_layer, b.system_value(view_index));
    return place;
  }

  Operation& op_;
  ir::Builder& b;
  bool is_subpass_;
};

constexpr uint32_t offset_flags = mask(Flag::ConstOffset, Flag::Offset);

enum class Level : uint8_t { implicit, explicit_ };
enum class Projection : uint8_t { none, projective };
enum class Comparison : uint8_t { none, depth };

ImageAction sampling_action(const Operation& op, Level level, const OptionalOperands& optional) {
  if (level == Level::implicit) {
    op.context.require_fragment_stage();
    return optional.has(Flag::Bias) ? ImageAction::sample_bias : ImageAction::sample;
  }
  if (optional.has(Flag::Lod) == optional.has(Flag::Grad)) invalid("it needs either Lod or Grad");
  return optional.has(Flag::Lod) ? ImageAction::sample_level : ImageAction::sample_gradient;
}

void project(Operation& op, ImageInstruction& image) {
  if (image.access.operation.arrayed) invalid("an arrayed image has no projective sampling");
  const std::span place = image.take_place(Kind::floating, 1);
  const auto divided = [&](Scalars scalars) {
    const std::span quotients = op.context.allocate<Value>(scalars.size());
    std::ranges::transform(scalars, quotients.begin(), [&](Value x) { return op.b.fdiv(x, place.back()); });
    return quotients;
  };
  image.access.place = divided(place.first(place.size() - 1));
  image.access.reference = divided(image.access.reference);
}

void sample_image(Operation& op, Level level, Projection projection, Comparison comparison) {
  const uint32_t level_flags = level == Level::implicit ? mask(Flag::Bias) : mask(Flag::Lod, Flag::Grad);
  const OptionalOperands optional(op, comparison == Comparison::depth ? 3 : 2,
                                  level_flags | offset_flags | mask(Flag::MinLod));
  ImageInstruction image(op, sampling_action(op, level, optional));
  ImageAccess& access = image.access;
  image.set_texel_type(op.type, optional);
  if (comparison == Comparison::depth) image.take_reference(2);
  if (projection == Projection::projective) {
    project(op, image);
  } else {
    access.place = image.take_place(Kind::floating);
  }
  for (const Flag flag : {Flag::Bias, Flag::Lod}) {
    if (optional.has(flag)) access.level = image.take(optional.index(flag), Kind::floating);
  }
  if (optional.has(Flag::Grad)) {
    access.gradient_x = image.take(optional.index(Flag::Grad), Kind::floating, image.axes());
    access.gradient_y = image.take(optional.index(Flag::Grad) + 1, Kind::floating, image.axes());
  }
  access.operation.has_min_level = optional.has(Flag::MinLod);
  if (optional.has(Flag::MinLod)) access.min_level = image.take(optional.index(Flag::MinLod), Kind::floating);
  image.take_offset(optional);
  image.define_result();
}

template <Level level, Projection projection = Projection::none, Comparison comparison = Comparison::none>
void sample(Operation& op) {
  sample_image(op, level, projection, comparison);
}

// Each offset names one texel: the first corner of its footprint, which a gather gives last.
void gather_four_offsets(Operation& op, ImageInstruction& image, size_t index) {
  const Type& type = op.operand_type(index);
  if (type.kind != Kind::array || type.length != 4) invalid("ConstOffsets is not an array of four offsets");
  check_shape(*type.element, {Kind::integer, 0, image.axes()}, "an offset");
  const Scalars offsets = image.widen(op.operand(index), Op::i2i);
  op.define_each([&](size_t i) {
    image.set_offset(offsets.subspan(i * image.axes(), image.axes()));
    return image.result(image.emit(), 3);
  });
}

template <Comparison comparison>
void gather(Operation& op) {
  const OptionalOperands optional(op, 3, offset_flags | mask(Flag::ConstOffsets));
  ImageInstruction image(op, ImageAction::gather);
  image.set_texel_type(op.type, optional);
  image.access.place = image.take_place(Kind::floating);
  if (comparison == Comparison::depth) {
    image.take_reference(2);
  } else {
    const uint64_t component = op.constant_operand(2);
    if (component >= ir::max_components) invalid("there is no component {} to gather", component);
    image.access.operation.gathered_component = component;
  }
  if (optional.has(Flag::ConstOffsets)) return gather_four_offsets(op, image, optional.index(Flag::ConstOffsets));
  image.take_offset(optional);
  image.define_result();
}

template <ImageAction action>
void read(Operation& op) {
  const uint32_t fetch_flags = action == ImageAction::fetch ? mask(Flag::Lod) : 0;
  const OptionalOperands optional(op, 2, fetch_flags | offset_flags | mask(Flag::Sample));
  ImageInstruction image(op, action);
  image.set_texel_type(op.type, optional);
  image.take_integer_place(optional);
  image.define_result();
}

void write(Operation& op) {
  const OptionalOperands optional(op, 3, offset_flags | mask(Flag::Sample));
  ImageInstruction image(op, ImageAction::store);
  image.set_texel_type(op.operand_type(2), optional);
  image.take_integer_place(optional);
  constexpr Op widening[] = {Op::f2f, Op::i2i, Op::u2u};  // By ScalarType.
  image.access.texel = image.widen(op.operand(2), widening[image.access.operation.texel_type]);
  image.emit();
}

void texel_pointer(Operation& op) {
  const Pointer variable = pointer_of(op.context, op.words[0]);
  if (variable.pointee->kind != Kind::image) invalid("it cannot work on this {}", name_of(variable.pointee->kind));
  ImageInstruction image(op, ImageAction::atomic, *variable.pointee, load(op.context, variable)[0]);
  image.access.place = image.take_place(Kind::integer);
  image.access.sample = image.take(2, Kind::integer);
  const Type& texel = pointee_of(op.type);
  if (op.type.storage != spv::StorageClass::Image) invalid("the result is not a pointer into an image");
  check_shape(texel, {variable.pointee->element->kind, 32, 1}, "the texel");
  define_pointer(op.context, op.id, op.type,
                 {.pointee = &texel,
                  .root = Pointer::Root::texel,
                  .space = ir::Space::global,
                  .texel = op.context.arena.make<ImageAccess>(image.access)});
}

template <bool has_level>
void query_size(Operation& op) {
  op.result(any(Kind::integer));
  ImageInstruction image(op, ImageAction::query_size);
  if (has_level) image.access.level = image.take(1, Kind::integer);
  image.define_result();
}

template <unsigned component>
void query_count(Operation& op) {
  op.result(scalar(Kind::integer));
  ImageInstruction(op, ImageAction::query_counts).define_result(component);
}

void query_level(Operation& op) {
  op.context.require_fragment_stage();
  op.result({Kind::floating, 0, 2});
  ImageInstruction image(op, ImageAction::query_level);
  image.access.place = image.take_place(Kind::floating);
  image.define_result();
}

void combine(Operation& op) {
  op.result(scalar(Kind::sampled_image));
  Value image = op.scalar_operand(0, Kind::image);
  op.define(op.b.pack_64(image, op.scalar_operand(1, Kind::sampler)));
}

void image_alone(Operation& op) {
  op.result(scalar(Kind::image));
  op.define(op.b.unpack_low(op.scalar_operand(0, Kind::sampled_image)));
}

using enum spv::Op;
constexpr Rule rules[] = {
    {OpSampledImage, combine},
    {OpImage, image_alone},
    {OpImageSampleImplicitLod, sample<Level::implicit>},
    {OpImageSampleExplicitLod, sample<Level::explicit_>},
    {OpImageSampleDrefImplicitLod, sample<Level::implicit, Projection::none, Comparison::depth>},
    {OpImageSampleDrefExplicitLod, sample<Level::explicit_, Projection::none, Comparison::depth>},
    {OpImageSampleProjImplicitLod, sample<Level::implicit, Projection::projective>},
    {OpImageSampleProjExplicitLod, sample<Level::explicit_, Projection::projective>},
    {OpImageSampleProjDrefImplicitLod, sample<Level::implicit, Projection::projective, Comparison::depth>},
    {OpImageSampleProjDrefExplicitLod, sample<Level::explicit_, Projection::projective, Comparison::depth>},
    {OpImageGather, gather<Comparison::none>},
    {OpImageDrefGather, gather<Comparison::depth>},
    {OpImageFetch, read<ImageAction::fetch>},
    {OpImageRead, read<ImageAction::load>},
    {OpImageWrite, write},
    {OpImageTexelPointer, texel_pointer},
    {OpImageQuerySizeLod, query_size<true>},
    {OpImageQuerySize, query_size<false>},
    {OpImageQueryLod, query_level},
    {OpImageQueryLevels, query_count<0>},
    {OpImageQuerySamples, query_count<1>},
};

}  // namespace

std::span<const Rule> image_rules() { return rules; }

ir::Value emit_image_access(Context& context, const ImageAccess& access, ir::AtomicOp atomic) {
  const ImageAction action = access.operation.action;
  const ir::ImageOperands groups(access.operation);
  const uint32_t comparands = action == ImageAction::atomic && atomic == ir::AtomicOp::compare_exchange;
  const std::span operands = context.allocate<Value>(2 + groups.count + comparands);
  operands[0] = in_scope(context, access.image);
  operands[1] = in_scope(context, access.sampler);
  const auto put = [&](ir::ImageOperands::Group group, Scalars scalars) {
    for (uint32_t i = 0; i < group.count; ++i) {
      operands[2 + group.first + i] = i < scalars.size() ? in_scope(context, scalars[i]) : context.b.u32(0);
    }
  };
  put({groups.coordinates.first, groups.coordinates.count + groups.layer.count}, access.place);
  put(groups.reference, access.reference);
  put(groups.level, access.level);
  put(groups.gradient_x, access.gradient_x);
  put(groups.gradient_y, access.gradient_y);
  put(groups.min_level, access.min_level);
  put(groups.offset, access.offset);
  put(groups.sample, access.sample);
  put({groups.texel.first, groups.texel.count + comparands}, access.texel);

  const uint32_t operation = access.operation.immediate();
  switch (action) {
    case ImageAction::store: return context.b.emit(Op::image_write, 0, operands, {operation});
    case ImageAction::atomic: return context.b.emit(Op::image_atomic, 32, operands, ir::immediates(operation, atomic));
    default: return context.b.emit(Op::image_read, 32, operands, {operation}, ir::max_components);
  }
}

}  // namespace scoria::spirv
