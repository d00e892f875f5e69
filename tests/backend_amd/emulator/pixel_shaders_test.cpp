// Pixel shaders in LLVM IR, compiled by llc for wave32 and wave64, must give the pixels that the host works out.
//
// The picture is 16 by 8. Its quads belong to several primitives, and some pixels are not covered.
#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <map>

#include "backend_amd/emulator/emulator.h"
#include "tests/backend_amd/llvm_mc.h"
#include "tests/outside/memory.h"

namespace scoria::amd {
namespace {

using Vec4 = std::array<float, 4>;
using Outputs = std::map<unsigned, Vec4>;  // By export target. A discarded pixel has none.

constexpr unsigned width = 16;
constexpr unsigned pixel_count = width * 8;
constexpr unsigned attribute_count = 3;
constexpr unsigned parameter_offset = 64;
constexpr uint32_t image_word = 0x1000;
constexpr uint32_t sampler_word = 0x2000;

float vertex_value(unsigned primitive, unsigned vertex, unsigned attribute, unsigned component) {
  return static_cast<float>((primitive * 7 + vertex * vertex * 5 + attribute * 11 + component * (vertex + 3)) % 17) /
             8 -
         1;
}

struct Pixel {
  // Lanes go through the quads in rows.
  static Pixel at_lane(unsigned n) { return {n / 4 % 8 * 2 + n % 2, n / 32 * 2 + n / 2 % 2}; }

  unsigned primitive() const { return (y / 2 * 8 + x / 2) / 3; }
  bool is_covered() const { return (x * 3 + y * 5) % 7 != 0 && x / 2 != y / 2 + 2; }
  float i() const { return static_cast<float>(x) / 16 + static_cast<float>(y * x) / 256; }
  float j() const { return static_cast<float>(y) / 8 - static_cast<float>(x) / 64; }
  float flat(unsigned attribute, unsigned component, unsigned vertex = 0) const {
    return vertex_value(primitive(), vertex, attribute, component);
  }
  float in(unsigned a, unsigned c) const {
    return flat(a, c) * (1 - i() - j()) + flat(a, c, 1) * i() + flat(a, c, 2) * j();
  }
  Pixel in_quad(unsigned dx, unsigned dy) const { return {x / 2 * 2 + dx, y / 2 * 2 + dy}; }
  // Coarse derivatives.
  float ddx(unsigned a, unsigned c) const { return in_quad(1, 0).in(a, c) - in_quad(0, 0).in(a, c); }
  float ddy(unsigned a, unsigned c) const { return in_quad(0, 1).in(a, c) - in_quad(0, 0).in(a, c); }

  unsigned x;
  unsigned y;
};

// The operands of an image instruction for one pixel. The texture is a formula in all of them, with a weight of its own
// for each, so that an operand in the wrong place shows.
struct Lookup {
  Vec4 texel() const {
    float sum = lod * 0.37F + bias * 0.41F + compare * 0.43F + min_lod * 0.47F + static_cast<float>(offset) / 1024;
    for (unsigned i = 0; i < 3; ++i)
      sum += (coordinates[i] + 3 * ddx[i] - 5 * ddy[i]) * (1 + 0.3F * static_cast<float>(i));
    return {sum, 2 * sum + 1, 3 - sum, sum * sum};
  }

  Vec4 coordinates{};
  Vec4 ddx{};
  Vec4 ddy{};
  float lod = 0;
  float bias = 0;
  float compare = 0;
  float min_lod = 0;
  uint32_t offset = 0;
};

Lookup implicit_lookup(const Pixel& p, unsigned attribute) {
  return {{p.in(attribute, 0), p.in(attribute, 1)},
          {p.ddx(attribute, 0), p.ddx(attribute, 1)},
          {p.ddy(attribute, 0), p.ddy(attribute, 1)}};
}

class Framebuffer : public TextureUnit, public ExportSink {
 public:
  void execute(const ImageRequest& r, const AddressSpace& /*memory*/) override {
    const OpcodeInfo& op = info(r.opcode);
    CHECK(r.image[7] == image_word + 7);
    CHECK((op.has(trait::samples) ? r.sampler[3] == sampler_word + 3 : !r.sampler));
    const auto read = [&](const uint32_t* lanes, unsigned lane) {
      return !lanes ? 0 : op.has(trait::samples) ? std::bit_cast<float>(lanes[lane]) : static_cast<float>(lanes[lane]);
    };
    const bool is_implicit = op.has(trait::samples) && !op.has(trait::has_gradients | trait::has_lod | trait::lod_zero);
    for (unsigned lane = 0; lane < r.wave_size; ++lane) {
      Lookup lookup{.lod = read(r.lod, lane),
                    .bias = read(r.bias, lane),
                    .compare = read(r.compare, lane),
                    .min_lod = read(r.min_lod, lane),
                    .offset = r.offset ? r.offset[lane] : 0};
      for (unsigned i = 0, corner = lane & ~3U; i < 3; ++i) {
        const uint32_t* coordinate = r.coordinates[i];
        lookup.coordinates[i] = read(coordinate, lane);
        lookup.ddx[i] = is_implicit ? read(coordinate, corner + 1) - read(coordinate, corner) : read(r.ddx[i], lane);
        lookup.ddy[i] = is_implicit ? read(coordinate, corner + 2) - read(coordinate, corner) : read(r.ddy[i], lane);
      }
      for (unsigned i = 0; i < 4; ++i) r.result[i][lane] = std::bit_cast<uint32_t>(lookup.texel()[i]);
      if (op.has(trait::stores) && (r.active >> lane & 1) != 0) {
        for (unsigned i = 0; i < 4; ++i)
          stored[first + lane][i] = r.data[i] ? std::bit_cast<float>(r.data[i][lane]) : 0;
      }
    }
  }

  void receive(const Export& values) override {
    for (unsigned lane = 0; lane < wave_size; ++lane) {
      Outputs& outputs = pixels[first + lane];
      const bool is_active = (values.active >> lane & 1) != 0;
      for (unsigned i = 0; i < 4 && is_active; ++i) {
        if (values.components[i]) outputs[values.target][i] = std::bit_cast<float>(values.components[i][lane]);
      }
      if (values.done && !is_active) outputs.clear();
    }
  }

  unsigned wave_size = 0;
  unsigned first = 0;
  std::array<Outputs, pixel_count> pixels;
  std::map<unsigned, Vec4> stored;
};

// llc declares the intrinsics that are used. `opt` inlines these helpers.
constexpr std::string_view prologue = R"(
define internal float @interpolate(float %p, <2 x float> %ij) alwaysinline {
  %i = extractelement <2 x float> %ij, i32 0
  %j = extractelement <2 x float> %ij, i32 1
  %partial = call float @llvm.amdgcn.interp.inreg.p10(float %p, float %i, float %p)
  %value = call float @llvm.amdgcn.interp.inreg.p2(float %p, float %j, float %partial)
  ret float %value
}
define internal void @color(float %r, float %g, float %b, float %a) alwaysinline {
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %r, float %g, float %b, float %a, i1 true, i1 true)
  ret void
}
define internal void @color4(<4 x float> %v) alwaysinline {
  %r = extractelement <4 x float> %v, i32 0
  %g = extractelement <4 x float> %v, i32 1
  %b = extractelement <4 x float> %v, i32 2
  %a = extractelement <4 x float> %v, i32 3
  call void @color(float %r, float %g, float %b, float %a)
  ret void
}
define amdgpu_ps void @main(<8 x i32> inreg %image, <4 x i32> inreg %sampler, <4 x i32> inreg %buffer, i32 inreg %m0,
                            <2 x float> %ij, <2 x i32> %xy) "InitialPSInputAddr"="3" {
entry:
  %x = extractelement <2 x i32> %xy, i32 0
  %y = extractelement <2 x i32> %xy, i32 1
)";

// Each attribute's components are at hand as %a0 to %c3, and as loaded from LDS in %pa0 to %pc3.
std::string shader_text(std::string_view body) {
  std::string text(prologue);
  for (unsigned n = 0; n < 4 * attribute_count; ++n) {
    text += fmt::format(
        "  %p{0}{1} = call float @llvm.amdgcn.lds.param.load(i32 {1}, i32 {2}, i32 %m0)\n"
        "  %{0}{1} = call float @interpolate(float %p{0}{1}, <2 x float> %ij)\n",
        "abc"[n / 4], n % 4, n / 4);
  }
  text += std::string(body) + "\n  ret void\n}\n";
  const std::string_view macro = "SAMPLER";
  for (size_t at = 0; (at = text.find(macro)) != std::string::npos;) {
    text.replace(at, macro.size(), "<8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0");
  }
  return text;
}

void load_wave(Workgroup& group, unsigned first, unsigned wave_size, uint64_t buffer) {
  const std::span<uint32_t> sgprs = group.sgprs(0);
  for (unsigned i = 0; i < 12; ++i) sgprs[i] = i < 8 ? image_word + i : sampler_word + i - 8;
  const std::array<uint32_t, 4> descriptor = {static_cast<uint32_t>(buffer), static_cast<uint32_t>(buffer >> 32),
                                              4 * pixel_count, 3U << 28};
  std::copy(descriptor.begin(), descriptor.end(), &sgprs[12]);
  sgprs[16] = parameter_offset;

  std::vector<Pixel> primitives;
  uint64_t covered = 0;
  for (unsigned lane = 0; lane < wave_size; ++lane) {
    const Pixel pixel = Pixel::at_lane(first + lane);
    if (lane == 0 || primitives.back().primitive() != pixel.primitive()) {
      sgprs[16] |= lane == 0 ? 0 : 1U << (15 + lane / 4);
      primitives.push_back(pixel);
    }
    const std::array<uint32_t, 4> inputs = {std::bit_cast<uint32_t>(pixel.i()), std::bit_cast<uint32_t>(pixel.j()),
                                            pixel.x, pixel.y};
    for (unsigned i = 0; i < 4; ++i) group.vgpr(0, i)[lane] = inputs[i];
    covered |= uint64_t{pixel.is_covered()} << lane;
  }
  group.set_exec(0, covered);

  for (unsigned p = 0; p < primitives.size(); ++p) {
    for (unsigned n = 0; n < 12 * attribute_count; ++n) {
      const unsigned attribute = n / 12;
      const unsigned vertex = n / 4 % 3;
      const float value =
          primitives[p].flat(attribute, n % 4, vertex) - (vertex == 0 ? 0 : primitives[p].flat(attribute, n % 4));
      group.lds()[parameter_offset / 4 + parameter_dword(attribute, p, primitives.size()) + n % 12] =
          std::bit_cast<uint32_t>(value);
    }
  }
}

struct Picture {
  Framebuffer framebuffer;
  std::array<uint32_t, pixel_count> buffer{};
};

// `also` checks what else a shader did.
void check_shader(std::string_view body, const std::function<Outputs(const Pixel&)>& reference,
                  const std::function<void(const Picture&)>& also = {}) {
  const ToolFolder folder;
  folder.write("shader.ll", shader_text(body));
  folder.run("opt-19 -mtriple=amdgcn-amd-amdpal -passes=always-inline,adce shader.ll -o shader.bc");
  for (const unsigned wave_size : {32, 64}) {
    CAPTURE(wave_size);
    folder.run(
        fmt::format("llc-19 -mcpu=gfx1100 -mattr=+wavefrontsize{} -filetype=obj shader.bc -o shader.o", wave_size));
    const Program program(
        to_dwords(elf_section(read_file(folder.path("shader.o")), ".text")),
        {.name = "pixel shader", .wave_size = wave_size, .vgprs = 32, .sgprs = 32, .lds_bytes = 1024});
    program.check_every_path();
    Picture picture;
    Framebuffer& framebuffer = picture.framebuffer;
    TestMemory memory;
    const uint64_t buffer = memory.add(picture.buffer);
    const Environment environment{.memory = &memory, .textures = &framebuffer, .exports = &framebuffer};
    Workgroup group;
    framebuffer.wave_size = wave_size;
    for (; framebuffer.first < pixel_count; framebuffer.first += wave_size) {
      group.begin(program, environment, 1);
      load_wave(group, framebuffer.first, wave_size, buffer);
      group.run();
    }

    unsigned drawn = 0;
    for (unsigned n = 0; n < pixel_count; ++n) {
      const Pixel pixel = Pixel::at_lane(n);
      INFO("pixel ", pixel.x, ", ", pixel.y);
      const Outputs expected = pixel.is_covered() ? reference(pixel) : Outputs();
      REQUIRE(framebuffer.pixels[n].size() == expected.size());
      drawn += !expected.empty();
      for (const auto& [target, values] : expected) {
        for (unsigned i = 0; i < 4; ++i)
          REQUIRE(framebuffer.pixels[n].at(target)[i] == doctest::Approx(values[i]).epsilon(1e-4));
      }
    }
    CHECK(drawn > 10);
    if (also) also(picture);
  }
}

Outputs color(const Vec4& value) { return {{export_target::mrt0, value}}; }

}  // namespace

TEST_CASE("llc's pixel shader interpolates across several primitives") {
  check_shader("call void @color(float %a0, float %a3, float %b1, float %c2)", [](const Pixel& p) {
    return color({p.in(0, 0), p.in(0, 3), p.in(1, 1), p.in(2, 2)});
  });
}

TEST_CASE("llc's pixel shader reads flat inputs") {
  check_shader(R"(
    %bits = bitcast float %pb2 to i32
    %p0 = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %bits, i32 0, i32 15, i32 15, i1 true)
    %p20 = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %bits, i32 170, i32 15, i32 15, i1 true)
    %first = call i32 @llvm.amdgcn.wqm.i32(i32 %p0)
    %edge = call i32 @llvm.amdgcn.wqm.i32(i32 %p20)
    %r = bitcast i32 %first to float
    %g = bitcast i32 %edge to float
    call void @color(float %r, float %g, float 0.0, float 1.0)
  )",
               [](const Pixel& p) {
                 return color({p.flat(1, 2), p.flat(1, 2, 2) - p.flat(1, 2), 0, 1});
               });
}

TEST_CASE("llc's pixel shader takes fine derivatives from helper lanes") {
  check_shader(
      R"(
    %square = fmul float %a1, %b0
    %bits = bitcast float %square to i32
    %left = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %bits, i32 160, i32 15, i32 15, i1 true)
    %right = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %bits, i32 245, i32 15, i32 15, i1 true)
    %top = call i32 @llvm.amdgcn.ds.swizzle(i32 %bits, i32 32836)
    %bottom = call i32 @llvm.amdgcn.ds.swizzle(i32 %bits, i32 33006)
    %l = bitcast i32 %left to float
    %r = bitcast i32 %right to float
    %t = bitcast i32 %top to float
    %b = bitcast i32 %bottom to float
    %dx = fsub float %r, %l
    %dy = fsub float %b, %t
    %ddx = call float @llvm.amdgcn.wqm.f32(float %dx)
    %ddy = call float @llvm.amdgcn.wqm.f32(float %dy)
    call void @color(float %ddx, float %ddy, float %square, float 1.0)
  )",
      [](const Pixel& p) {
        const auto at = [&](unsigned dx, unsigned dy) {
          return p.in_quad(dx, dy).in(0, 1) * p.in_quad(dx, dy).in(1, 0);
        };
        return color({at(1, p.y % 2) - at(0, p.y % 2), at(p.x % 2, 1) - at(p.x % 2, 0), at(p.x % 2, p.y % 2), 1});
      });
}

TEST_CASE("llc's pixel shader samples with implicit derivatives") {
  check_shader(R"(
    %t = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %b0, float %b1, SAMPLER)
    call void @color4(<4 x float> %t)
  )",
               [](const Pixel& p) { return color(implicit_lookup(p, 1).texel()); });
}

TEST_CASE("llc's pixel shader samples where an earlier sample points") {
  check_shader(R"(
    %uv = call <2 x float> @llvm.amdgcn.image.sample.2d.v2f32.f32(i32 6, float %a0, float %a1, SAMPLER)
    %u = extractelement <2 x float> %uv, i32 0
    %v = extractelement <2 x float> %uv, i32 1
    %t = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %v, float %u, SAMPLER)
    call void @color4(<4 x float> %t)
  )",
               [](const Pixel& p) {
                 const Vec4 own = implicit_lookup(p, 0).texel();
                 const auto step = [&](unsigned dx, unsigned dy) {
                   const Vec4 to = implicit_lookup(p.in_quad(dx, dy), 0).texel();
                   const Vec4 from = implicit_lookup(p.in_quad(0, 0), 0).texel();
                   return Vec4{to[2] - from[2], to[1] - from[1]};
                 };
                 return color(Lookup{{own[2], own[1]}, step(1, 0), step(0, 1)}.texel());
               });
}

TEST_CASE("llc's pixel shader samples with an offset, a bias, a comparison and a clamp") {
  check_shader(R"(
    %t = call float @llvm.amdgcn.image.sample.c.b.cl.o.2d.f32.f32.f32(i32 1, i32 515, float %b2, float %c3, float %a0, float %a1, float %b0, SAMPLER)
    call void @color(float %t, float %c3, float %a0, float 1.0)
  )",
               [](const Pixel& p) {
                 Lookup lookup = implicit_lookup(p, 0);
                 lookup.offset = 515;
                 lookup.bias = p.in(1, 2);
                 lookup.compare = p.in(2, 3);
                 lookup.min_lod = p.in(1, 0);
                 return color({lookup.texel()[0], p.in(2, 3), p.in(0, 0), 1});
               });
}

TEST_CASE("llc's pixel shader samples with gradients and with a level, gathers and fetches") {
  check_shader(R"(
    %r = call float @llvm.amdgcn.image.sample.d.3d.f32.f32.f32(i32 1, float %a0, float %b1, float %c2, float %a3, float %b0,
                                                               float %c1, float %a2, float %b3, float %c0, SAMPLER)
    %g = call float @llvm.amdgcn.image.sample.l.2darray.f32.f32(i32 2, float %c0, float %a1, float %b2, float %a0, SAMPLER)
    %four = call <4 x float> @llvm.amdgcn.image.gather4.lz.2d.v4f32.f32(i32 1, float %a2, float %c3, SAMPLER)
    %b = extractelement <4 x float> %four, i32 2
    %a = call float @llvm.amdgcn.image.load.mip.2d.f32.i32(i32 8, i32 %y, i32 %x, i32 3, <8 x i32> %image, i32 0, i32 0)
    call void @color(float %r, float %g, float %b, float %a)
  )",
               [](const Pixel& p) {
                 const Lookup gradients{{p.in(0, 2), p.in(1, 3), p.in(2, 0)},
                                        {p.in(0, 0), p.in(1, 1), p.in(2, 2)},
                                        {p.in(0, 3), p.in(1, 0), p.in(2, 1)}};
                 const Lookup level{.coordinates = {p.in(2, 0), p.in(0, 1), p.in(1, 2)}, .lod = p.in(0, 0)};
                 const Lookup fetch{.coordinates = {static_cast<float>(p.y), static_cast<float>(p.x)}, .lod = 3};
                 return color({gradients.texel()[0], level.texel()[1], Lookup{{p.in(0, 2), p.in(2, 3)}}.texel()[2],
                               fetch.texel()[3]});
               });
}

// The reference is Vulkan's table of cube map faces.
TEST_CASE("llc's pixel shader selects a cube's face") {
  check_shader(R"(
    %face = call float @llvm.amdgcn.cubeid(float %a0, float %b1, float %c2)
    %s = call float @llvm.amdgcn.cubesc(float %a0, float %b1, float %c2)
    %t = call float @llvm.amdgcn.cubetc(float %a0, float %b1, float %c2)
    %major = call float @llvm.amdgcn.cubema(float %a0, float %b1, float %c2)
    call void @color(float %face, float %s, float %t, float %major)
  )",
               [](const Pixel& p) {
                 const float x = p.in(0, 0);
                 const float y = p.in(1, 1);
                 const float z = p.in(2, 2);
                 const float major = std::max({std::abs(x), std::abs(y), std::abs(z)});
                 if (std::abs(z) == major) return color(z >= 0 ? Vec4{4, x, -y, 2 * z} : Vec4{5, -x, -y, 2 * z});
                 if (std::abs(y) == major) return color(y >= 0 ? Vec4{2, x, z, 2 * y} : Vec4{3, x, -z, 2 * y});
                 return color(x >= 0 ? Vec4{0, -z, -y, 2 * x} : Vec4{1, z, -y, 2 * x});
               });
}

TEST_CASE("llc's pixel shader discards pixels, and whole waves") {
  check_shader(R"(
    %bright = fcmp ogt float %a2, -0.25
    %upper = icmp ult i32 %y, 4
    %kept = and i1 %bright, %upper
    call void @llvm.amdgcn.kill(i1 %kept)
    call void @color(float %a2, float %b2, float 0.0, float 1.0)
  )",
               [](const Pixel& p) {
                 return p.in(0, 2) > -0.25F && p.y < 4 ? color({p.in(0, 2), p.in(1, 2), 0, 1}) : Outputs();
               });
}

TEST_CASE("llc's pixel shader demotes pixels, which still help with derivatives") {
  check_shader(R"(
    %rest = urem i32 %x, 3
    %demoted = icmp eq i32 %rest, 1
    br i1 %demoted, label %demote, label %sample
  demote:
    call void @llvm.amdgcn.wqm.demote(i1 false)
    br label %sample
  sample:
    %t = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %c0, float %c1, SAMPLER)
    call void @color4(<4 x float> %t)
  )",
               [](const Pixel& p) { return p.x % 3 == 1 ? Outputs() : color(implicit_lookup(p, 2).texel()); });
}

TEST_CASE("llc's pixel shader exports depth and two colours") {
  check_shader(R"(
    %scaled = fmul float %b3, 0.75
    %positive = call float @llvm.maxnum.f32(float %scaled, float 0.0)
    %depth = call float @llvm.minnum.f32(float %positive, float 1.0)
    call void @llvm.amdgcn.exp.f32(i32 8, i32 1, float %depth, float undef, float undef, float undef, i1 false, i1 false)
    call void @llvm.amdgcn.exp.f32(i32 2, i32 5, float %a1, float undef, float %c1, float undef, i1 false, i1 false)
    %sum = fadd float %a1, %depth
    call void @color(float %sum, float %c1, float 0.5, float 1.0)
  )",
               [](const Pixel& p) {
                 const float depth = std::clamp(p.in(1, 3) * 0.75F, 0.0F, 1.0F);
                 return Outputs{{export_target::mrtz, {depth}},
                                {2, {p.in(0, 1), 0, p.in(2, 1)}},
                                {0, {p.in(0, 1) + depth, p.in(2, 1), 0.5F, 1}}};
               });
}

TEST_CASE("llc's pixel shader lights a surface with transcendentals") {
  check_shader(R"(
    %squared = call float @llvm.fma.f32(float %a0, float %a0, float 0.5)
    %inverse = call float @llvm.amdgcn.rsq.f32(float %squared)
    %log = call float @llvm.log2.f32(float %inverse)
    %scaled = fmul float %log, 5.0
    %power = call float @llvm.exp2.f32(float %scaled)
    %sine = call float @llvm.sin.f32(float %b0)
    %cosine = call float @llvm.cos.f32(float %power)
    %fraction = call float @llvm.amdgcn.fract.f32(float %c3)
    call void @color(float %power, float %sine, float %cosine, float %fraction)
  )",
               [](const Pixel& p) {
                 const float power = std::pow(p.in(0, 0) * p.in(0, 0) + 0.5F, -2.5F);
                 return color({power, std::sin(p.in(1, 0)), std::cos(power), p.in(2, 3) - std::floor(p.in(2, 3))});
               });
}

TEST_CASE("llc's pixel shader samples in a loop whose length varies") {
  check_shader(R"(
    %count = urem i32 %x, 5
    br label %loop
  loop:
    %n = phi i32 [0, %entry], [%next, %loop]
    %sum = phi <4 x float> [zeroinitializer, %entry], [%more, %loop]
    %lod = uitofp i32 %n to float
    %t = call <4 x float> @llvm.amdgcn.image.sample.l.2d.v4f32.f32(i32 15, float %a0, float %b1, float %lod, SAMPLER)
    %more = fadd <4 x float> %sum, %t
    %next = add i32 %n, 1
    %again = icmp ult i32 %n, %count
    br i1 %again, label %loop, label %end
  end:
    call void @color4(<4 x float> %more)
  )",
               [](const Pixel& p) {
                 Vec4 sum{};
                 for (unsigned n = 0; n <= p.x % 5; ++n) {
                   const Lookup lookup{.coordinates = {p.in(0, 0), p.in(1, 1)}, .lod = static_cast<float>(n)};
                   for (unsigned i = 0; i < 4; ++i) sum[i] += lookup.texel()[i];
                 }
                 return color(sum);
               });
}

TEST_CASE("llc's pixel shader has no side effects in helper lanes") {
  check_shader(
      R"(
    %row = mul i32 %y, 16
    %index = add i32 %row, %x
    %offset = mul i32 %index, 4
    %old = call i32 @llvm.amdgcn.raw.buffer.atomic.add.i32(i32 %offset, <4 x i32> %buffer, i32 %offset, i32 0, i32 0)
    %t = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %a0, float %a1, SAMPLER)
    %pair = shufflevector <4 x float> %t, <4 x float> poison, <2 x i32> <i32 2, i32 0>
    call void @llvm.amdgcn.image.store.2d.v2f32.i32(<2 x float> %pair, i32 10, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
    call void @color4(<4 x float> %t)
  )",
      [](const Pixel& p) { return color(implicit_lookup(p, 0).texel()); },
      [](const Picture& picture) {
        for (unsigned n = 0; n < pixel_count; ++n) {
          const Pixel p = Pixel::at_lane(n);
          const unsigned index = p.y * width + p.x;
          CHECK(picture.buffer[index] == (p.is_covered() ? 4 * index : 0));
          REQUIRE(picture.framebuffer.stored.contains(n) == p.is_covered());
          if (p.is_covered()) CHECK(picture.framebuffer.stored.at(n)[3] == picture.framebuffer.pixels[n].at(0)[0]);
        }
      });
}

}  // namespace scoria::amd
