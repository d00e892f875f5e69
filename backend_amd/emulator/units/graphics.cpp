// The instructions that talk to fixed-function hardware: parameters, images, exports and messages.

#include "backend_amd/emulator/units/lanes.h"
#include "backend_amd/emulator/units/units.h"
#include "backend_amd/isa/registers.h"

SCORIA_BEGIN_AVX2
namespace scoria::amd::emulator {
namespace {

void sort_addresses(const Wave& wave, const Instruction& in, ImageRequest& request) {
  const OpcodeInfo& op = info(in.opcode);
  unsigned count = 0;
  const auto next = [&](bool is_present) { return is_present ? wave.row(image_address(in, count++)) : nullptr; };
  request.offset = next(op.has(trait::has_offset));
  request.bias = next(op.has(trait::has_bias));
  request.compare = next(op.has(trait::has_compare));
  for (auto* gradient : {&request.ddx, &request.ddy}) {
    for (unsigned i = 0; i < gradient_count(in.dim); ++i) (*gradient)[i] = next(op.has(trait::has_gradients));
  }
  for (unsigned i = 0; i < coordinate_count(in.dim); ++i)
    request.coordinates[i] = next(in.opcode != Opcode::image_get_resinfo);
  request.lod = next(op.has(trait::has_lod));
  request.min_lod = next(op.has(trait::has_min_lod));
}

ExportSink& export_sink(const Wave& wave, const Step& step) {
  if (!wave.group->environment->exports) wave.report(Rule::environment, step, "this stage has no exports");
  return *wave.group->environment->exports;
}

}  // namespace

// Every lane of a quad that has an active one is written: the first three get P0, P10 and P20.
void run_parameter_load(Wave& wave, const Step& step) {
  const Instruction& in = step.origin->instruction;
  const uint32_t state = wave.scalars[m0.code];
  const auto starts = static_cast<uint32_t>((state >> 15 & ~1U) & bit_mask(wave.size / 4));
  const unsigned primitives = std::popcount(starts) + 1;
  const size_t first = (state & 0xffff) / 4 + parameter_dword(in.immediate / 4, 0, primitives) + in.immediate % 4;
  const std::span<const uint32_t> lds = wave.group->lds;
  if (first + parameter_dword(0, primitives - 1, primitives) + 8 >= lds.size()) {
    wave.report(Rule::address, step,
                fmt::format("the attribute is beyond the {} bytes of LDS that are declared", lds.size_bytes()));
  }
  const uint64_t active = wave.active();
  const uint32_t* parameters = &lds[first];
  for (unsigned lane = 0; lane < wave.size; lane += 4) {
    parameters += (starts >> lane / 4 & 1) * parameter_dword(0, 1, primitives);
    const std::array<uint32_t, 4> quad = {parameters[0], parameters[4], parameters[8], 0};
    if ((active >> lane & 15) != 0) std::memcpy(wave.row(in.dst) + lane, quad.data(), sizeof quad);
  }
}

void run_image(Wave& wave, const Step& step) {
  const Instruction& in = step.origin->instruction;
  const OpcodeInfo& op = info(in.opcode);
  const Environment& environment = *wave.group->environment;
  if (!environment.textures || !environment.memory) wave.report(Rule::environment, step, "there is no texture unit");
  if (wave.active() == 0) return;

  ImageRequest request{in.opcode,
                       in.dim,
                       in.dmask,
                       in.unorm,
                       wave.size,
                       wave.active(),
                       &wave.scalars[in.src[Instruction::resource].code]};
  if (op.has(trait::samples)) request.sampler = &wave.scalars[in.src[Instruction::sampler].code];
  sort_addresses(wave, in, request);
  for (unsigned i = 0, count = 0; i < 4; ++i) {
    request.result[i] = wave.temporary(i);
    if (!op.has(trait::loads) && (in.dmask >> i & 1) != 0)
      request.data[i] = wave.row(in.src[Instruction::data] + count++);
  }
  environment.textures->execute(request, *environment.memory);

  const unsigned kept = in.dst.is_none() ? 0 : op.has(trait::gathers) ? 15 : op.has(trait::loads) ? in.dmask : 1;
  for (unsigned i = 0, count = 0; i < 4; ++i) {
    if ((kept >> i & 1) != 0) copy_lanes(wave.row(in.dst + count++), request.result[i], request.active);
  }
}

void run_export(Wave& wave, const Step& step) {
  const Instruction& in = step.origin->instruction;
  Export values{wave.index, static_cast<uint8_t>(in.immediate), in.done, wave.active()};
  for (unsigned i = 0; i < 4; ++i) values.components[i] = in.src[i].is_none() ? nullptr : wave.row(in.src[i]);
  export_sink(wave, step).receive(values);
}

void run_message(Wave& wave, const Step& step) {
  const int32_t sent = step.origin->instruction.immediate;
  if (sent == message::dealloc_vgprs) return;
  if (sent != message::gs_alloc_req) wave.report(Rule::unknown_encoding, step, "this message is not emulated");
  export_sink(wave, step).allocate(wave.scalars[m0.code] & 0x7ff, wave.scalars[m0.code] >> 12 & 0x7ff);
}

}  // namespace scoria::amd::emulator
SCORIA_END_AVX2
