// The sparse forms of image instructions. Every texel of every image is resident, so each is its plain form beside a
// residency code that says nothing.
#include <algorithm>

#include "spirv_to_ir/operations/rules.h"

namespace scoria::spirv {
namespace {

template <spv::Op plain>
void as_resident(Operation& op) {
  if (op.type.kind != Kind::structure || op.type.length != 2) invalid("the result is not a code and a texel");
  const Shape code = check_shape(op.type.part(0), scalar(Kind::integer), "the residency code");
  Operation texel(op.context, op.type.part(1), op.id, op.words);
  texel.words.opcode = plain;
  translate_operation(texel);

  Object& result = op.context.ids.get<Object>(op.id);
  const std::span scalars = allocate_value(op.context, op.type);
  scalars[0] = op.b.constant(code.bits, 0);
  std::ranges::copy(result.scalars, scalars.begin() + 1);
  result = {.type = &op.type, .scalars = scalars};
}

void is_resident(Operation& op) {
  op.result(scalar(Kind::boolean));
  op.operand_shape(0, scalar(Kind::integer));
  op.define(op.b.boolean(true));
}

using enum spv::Op;
constexpr Rule rules[] = {
    {OpImageSparseSampleImplicitLod, as_resident<OpImageSampleImplicitLod>},
    {OpImageSparseSampleExplicitLod, as_resident<OpImageSampleExplicitLod>},
    {OpImageSparseSampleDrefImplicitLod, as_resident<OpImageSampleDrefImplicitLod>},
    {OpImageSparseSampleDrefExplicitLod, as_resident<OpImageSampleDrefExplicitLod>},
    {OpImageSparseFetch, as_resident<OpImageFetch>},
    {OpImageSparseGather, as_resident<OpImageGather>},
    {OpImageSparseDrefGather, as_resident<OpImageDrefGather>},
    {OpImageSparseRead, as_resident<OpImageRead>},
    {OpImageSparseTexelsResident, is_resident},
};

}  // namespace

std::span<const Rule> sparse_rules() { return rules; }

}  // namespace scoria::spirv
