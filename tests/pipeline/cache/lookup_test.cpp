// What hits, what misses, and what the report says of it.
#include <fstream>
#include <thread>

#include "pipeline/cache/driver/caching_compiler.h"
#include "pipeline/cache/driver/memory_cache.h"
#include "pipeline/cache/spirv/stripped_hash.h"
#include "pipeline/registry.h"
#include "shader_source/shader_source.h"
#include "tests/pipeline/cache/samples.h"

namespace scoria::pipeline::cache {
namespace {

using shader_source::DebugInfo;
using shader_source::Spirv;

Spirv shader(DebugInfo debug_info = DebugInfo::lines, const char* factor = "3") {
  const std::string source = std::string(R"(#version 450
    layout(local_size_x = 4) in;
    layout(constant_id = 1) const uint scale = 7;
    layout(constant_id = 2) const bool flag = false;
    layout(binding = 1) buffer Data { uint words[]; };
    void main() { if (words[1] > 9) words[0] = scale * )") +
                             factor + " + uint(flag); }";
  return shader_source::compile_glsl(source, {.debug_info = debug_info, .file_name = "scale.comp"});
}

const codegen::TargetInfo& cpu() { return find_backend("cpu").info(); }

Key key_of(const Spirv& spirv, Key state = {}) {
  state.bindings.push_back({.binding = 1, .offset = 16, .stride = 16, .count = 1});
  return make_key(state, {spirv}, cpu());
}

// A compiler whose report is read back.
class Session {
 public:
  explicit Session(const std::string& folder = "")
      : compiler(cpu(), {.folder = folder, .report_file = scratch_ / "report"},
                 [this](const std::string& text) { warnings.push_back(text); }) {}

  Outcome request(const Spirv& spirv, MemoryCache* cache, const Key& state = {}) {
    REQUIRE(compiler.obtain({key_of(spirv, state), {spirv}, cache}));
    std::ifstream report(scratch_ / "report");
    std::string last;
    for (std::string line; std::getline(report, line);) last = line;
    return parse_outcome(last);
  }

 private:
  ScratchFolder scratch_;

 public:
  std::vector<std::string> warnings;
  CachingCompiler compiler;
};

TEST_CASE("a change to any field of the key is a miss, and the field is named") {
  const Spirv spirv = shader();
  const Key key = key_of(spirv, {.stages = {{.specialization = {{1, 5}}}}});
  Session session;
  MemoryCache cache(cpu(), false);
  REQUIRE(session.compiler.obtain({key, {spirv}, &cache}));
  const auto hits = [&](const Key& wanted) {
    return session.compiler.obtain({wanted, {spirv}, &cache, false}).has_value();
  };
  REQUIRE(hits(key));

  const std::pair<const char*, void (*)(Key&)> changes[] = {
      {"spirv", [](Key& k) { ++k.stages[0].spirv.low; }},
      {"entry_point", [](Key& k) { k.stages[0].entry_point = "other"; }},
      {"specialization[1]", [](Key& k) { k.stages[0].specialization[0].bits = 6; }},
      {"specialization[1]", [](Key& k) { k.stages[0].specialization[0].id = 2; }},
      {"binding[0.1]", [](Key& k) { ++k.bindings[0].set; }},
      {"binding[0.1]", [](Key& k) { ++k.bindings[0].binding; }},
      {"binding[0.1]", [](Key& k) { ++k.bindings[0].table; }},
      {"binding[0.1]", [](Key& k) { ++k.bindings[0].offset; }},
      {"binding[0.1]", [](Key& k) { ++k.bindings[0].stride; }},
      {"binding[0.1]", [](Key& k) { ++k.bindings[0].count; }},
      {"binding[0.1]", [](Key& k) { k.bindings[0].partially_bound = true; }},
      {"target", [](Key& k) { k.target = "amd"; }},
      {"subgroup_size", [](Key& k) { k.subgroup_size = 16; }},
      {"options", [](Key& k) { k.options = "no_unroll"; }},
      {"build", [](Key& k) { ++k.build.high; }},
  };
  for (const auto& change : changes) {
    Key changed = key;
    change.second(changed);
    INFO(std::string(change.first));
    CHECK_FALSE(hits(changed));
    CHECK(compare(describe(key, {spirv}, ""), describe(changed, {spirv}, "")).fields.at(0).name == change.first);
  }
}

TEST_CASE("each part of a YCbCr conversion is in the key, under its element's name") {
  using Conversion = ir::YcbcrConversion;
  const Spirv spirv = shader();
  Key key = key_of(spirv, {});
  key.bindings[0].conversions = {{}};
  const std::pair<const char*, void (*)(Conversion&)> changes[] = {
      {"bt709 full plane0.r,plane0.g,plane0.b,plane0.a", [](Conversion& c) { c.model = ir::ColorModel::bt709; }},
      {"rgb narrow plane0.r,plane0.g,plane0.b,plane0.a", [](Conversion& c) { c.narrow_range = true; }},
      {"rgb full plane2.r,plane0.g,plane0.b,plane0.a", [](Conversion& c) { c.sources[0].plane = 2; }},
      {"rgb full plane0.r,plane0.g:10,plane0.b,plane0.a", [](Conversion& c) { c.sources[1].bits = 10; }},
      {"rgb full plane0.r,plane0.g,plane0.b,1", [](Conversion& c) { c.sources[3].component = ir::ChannelSource::one; }},
      {"rgb full plane0.r,plane0.g,plane0.b,plane0.a cosited_x", [](Conversion& c) { c.cosited_x = true; }},
      {"rgb full plane0.r,plane0.g,plane0.b,plane0.a cosited_y", [](Conversion& c) { c.cosited_y = true; }},
  };
  for (const auto& [spelling, change] : changes) {
    Key changed = key;
    change(changed.bindings[0].conversions[0]);
    CHECK(key_id(changed) != key_id(key));
    CHECK(describe(changed, {spirv}, "").field("conversion[0.1.0]") == spelling);
  }
}

// A vertex shader with inputs at locations 0, 2 and 3, and a fragment shader with a constant.
struct Graphics {
  explicit Graphics(DebugInfo debug_info = DebugInfo::lines)
      : vertex(shader_source::compile_glsl(
            R"(#version 450
          layout(location = 0) in vec2 position;
          layout(location = 2) in mat2 turn;
          void main() { gl_Position = vec4(turn * position, gl_VertexIndex, 1); })",
            {.stage = shader_source::GlslStage::vertex, .debug_info = debug_info, .file_name = "a.vert"})),
        fragment(shader_source::compile_glsl(
            R"(#version 450
          layout(constant_id = 1) const float shade = 1;
          layout(location = 0) out vec4 color;
          void main() { color = vec4(shade); })",
            {.stage = shader_source::GlslStage::fragment, .debug_info = debug_info, .file_name = "a.frag"})) {
    Key state = {.stages = {{VK_SHADER_STAGE_VERTEX_BIT}, {VK_SHADER_STAGE_FRAGMENT_BIT}}};
    for (const uint32_t location : {0, 2, 3}) {
      state.graphics.vertex.attributes.push_back({location, 0, VK_FORMAT_R32G32_SFLOAT});
    }
    state.graphics.fragment = {.colors = {{0, VK_FORMAT_R8G8B8A8_UNORM, 0xF}}, .samples = 4};
    key = make_key(state, modules(), cpu());
  }

  Modules modules() const { return {vertex, fragment}; }
  Description describe(const Key& changed) const { return cache::describe(changed, modules(), ""); }

  Spirv vertex;
  Spirv fragment;
  Key key;
};

TEST_CASE("a change to any graphics state is a miss, and is spelled out") {
  const Graphics graphics;
  Session session;
  MemoryCache cache(cpu(), false);
  const Obtained cold = session.compiler.obtain({graphics.key, graphics.modules(), &cache}).value_or(Obtained());
  const auto find = [&](const Key& wanted) {
    return session.compiler.obtain({wanted, graphics.modules(), &cache, false});
  };
  CHECK(cold.code.source_name == "a.vert + a.frag");
  REQUIRE(find(graphics.key).value_or(Obtained()).code == cold.code);

  Key key;
  auto& attributes = key.graphics.vertex.attributes;
  fixed_function::FragmentState& fragment = key.graphics.fragment;
  auto& colors = fragment.colors;
  const std::pair<const char*, std::function<void()>> changes[] = {
      {"vertex.spirv: ", [&] { ++key.stages[0].spirv.low; }},
      {"fragment.spirv: ", [&] { ++key.stages[1].spirv.low; }},
      {"fragment.entry_point: main -> other", [&] { key.stages[1].entry_point = "other"; }},
      {"fragment.specialization[1]: unset -> 0x0",
       [&] {
         key.stages[1].specialization = {{1, 0}};
       }},
      {"attribute[3]: R32G32_SFLOAT binding=0 offset=0 -> unset", [&] { attributes.pop_back(); }},
      {"-> R8G8_SNORM binding=0", [&] { attributes[0].format = VK_FORMAT_R8G8_SNORM; }},
      {"binding=1 offset=0", [&] { attributes[1].binding = 1; }},
      {"binding=0 offset=4", [&] { attributes[2].offset = 4; }},
      {"offset=0 per_instance", [&] { attributes[0].per_instance = 1; }},
      {"offset=0 divisor=0", [&] { attributes[0].divisor = 0; }},
      {"dynamic_vertex_input: unset -> true", [&] { key.graphics.vertex.is_dynamic = 1; }},
      {"robust_attributes: unset -> true", [&] { key.graphics.vertex.is_robust = 1; }},
      {"attachment[1].format: unset -> R8G8B8A8_UNORM", [&] { colors[0].attachment = 1; }},
      {"attachment[0].format: R8G8B8A8_UNORM -> B8G8R8A8_SRGB", [&] { colors[0].format = VK_FORMAT_B8G8R8A8_SRGB; }},
      {"write_mask: RGBA -> RB", [&] { colors[0].write_mask = 5; }},
      {"color_blend: off -> SRC_ALPHA,ZERO,ADD", [&] { colors[0].color.source = VK_BLEND_FACTOR_SRC_ALPHA; }},
      {"color_blend: off -> ONE,ONE,ADD", [&] { colors[0].color.destination = VK_BLEND_FACTOR_ONE; }},
      {"alpha_blend: off -> ONE,ZERO,SUBTRACT", [&] { colors[0].alpha.op = VK_BLEND_OP_SUBTRACT; }},
      {"color_blend: off -> MULTIPLY_EXT", [&] { colors[0].color.op = VK_BLEND_OP_MULTIPLY_EXT; }},
      {"advanced_blend: unset -> straight,premultiplied,DISJOINT_EXT",
       [&] {
         colors[0].color.op = VK_BLEND_OP_XOR_EXT;
         colors[0].advanced = {0, 1, VK_BLEND_OVERLAP_DISJOINT_EXT};
       }},
      {"smooth_lines: unset -> true", [&] { fragment.smooth_lines = 1; }},
      {"logic_op: COPY -> dynamic", [&] { fragment.logic_op = fixed_function::dynamic_logic_op; }},
      {"logic_op: COPY -> XOR", [&] { fragment.logic_op = VK_LOGIC_OP_XOR; }},
      {"samples: 4 -> 1", [&] { fragment.samples = 1; }},
      {"sample_shading: false -> true", [&] { fragment.sample_shading = 1; }},
      {"alpha_to_coverage: false -> true", [&] { fragment.alpha_to_coverage = 1; }},
      {"alpha_to_one: false -> true", [&] { fragment.alpha_to_one = 1; }},
      {"points: false -> true", [&] { key.graphics.draws_points = true; }},
      {"keeps_outputs: unset -> true", [&] { key.graphics.keeps_outputs = true; }},
  };
  for (const auto& [expected, change] : changes) {
    key = graphics.key;
    change();
    Description changed = graphics.describe(key);
    ++changed.stripped_spirv.low;  // As for another module.
    const std::string difference = to_string(compare(graphics.describe(graphics.key), changed));
    INFO(difference);
    CHECK_FALSE(find(key));
    CHECK(difference.find(expected) != std::string::npos);
  }

  key = graphics.key;
  attributes.insert(attributes.begin() + 1, {.location = 1});
  attributes.push_back({.location = 4});
  key.stages[0].specialization = {{1, 0}};
  CHECK_MESSAGE(find(key), "what a shader does not declare cannot matter");

  const Graphics plain(DebugInfo::names);
  CHECK(compare(graphics.describe(graphics.key), plain.describe(plain.key)).only_debug_information());
}

TEST_CASE("state that cannot change the code is a hit") {
  const Spirv spirv = shader();
  Session session;
  MemoryCache cache(cpu(), true);
  const auto hits = [&](const Key& state) { return session.request(spirv, &cache, state).is_hit(); };
  CHECK_FALSE(hits({}));
  CHECK(hits({.stages = {{.specialization = {{99, 1}}}}}));
  CHECK(hits({.stages = {{.specialization = {{2, 0}, {1, 7}}}}}));
  CHECK(hits({.bindings = {{.binding = 0}, {.binding = 2}, {.set = 1, .binding = 1}}}));
  CHECK(hits({.subgroup_size = cpu().default_subgroup_size}));
  CHECK_FALSE(hits({.stages = {{.specialization = {{2, 1}}}}}));
  CHECK(hits({.stages = {{.specialization = {{2, 0xFF}}}}}));
}

TEST_CASE("no pass runs on a hit, in memory or on disk") {
  const ScratchFolder folder;
  Spirv spirv = shader();
  const Key key = key_of(spirv);
  MemoryCache cache(cpu(), false);
  const Obtained cold = Session(folder.path()).compiler.obtain({key, {spirv}, &cache}).value_or(Obtained());

  spirv.back() = 0;  // The front end, which is the first pass, would now refuse it.
  CHECK_THROWS(Session().compiler.obtain({key, {spirv}}));
  const Obtained from_memory = Session().compiler.obtain({key, {spirv}, &cache}).value_or(Obtained());
  const Obtained from_disk = Session(folder.path()).compiler.obtain({key, {spirv}}).value_or(Obtained());
  CHECK((from_memory.origin == Origin::application_cache && from_memory.code == cold.code));
  CHECK((from_disk.origin == Origin::disk_cache && from_disk.code == cold.code));
}

TEST_CASE("the report says why a pipeline missed") {
  const Spirv spirv = shader();
  Session session;
  CHECK(session.request(spirv, nullptr).kind == OutcomeKind::no_cache);

  MemoryCache cache(cpu(), true);
  const Outcome first = session.request(spirv, &cache);
  CHECK(first.kind == OutcomeKind::new_shader);
  CHECK(first.source_name == "scale.comp");
  Bytes data = cache.data(SIZE_MAX).bytes;

  const Outcome wider =
      session.request(spirv, &cache, {.stages = {{.specialization = {{1, 42}}}}, .subgroup_size = 16});
  CHECK(wider.nearest == first.id);
  CHECK(to_string(wider.difference) == "specialization[1]: unset -> 0x2a; subgroup_size: 8 -> 16");
  CHECK(to_string(session.request(shader(DebugInfo::names), &cache).difference) == "only debug information differs");
  const Outcome edited = session.request(shader(DebugInfo::lines, "4"), &cache);
  CHECK(edited.nearest == first.id);
  CHECK(to_string(edited.difference).starts_with("spirv: "));

  data.back() ^= std::byte{1};
  MemoryCache damaged(cpu(), true);
  damaged.load(data);
  CHECK(session.request(spirv, &damaged).cause == "its entry is damaged: its checksum does not match");
  MemoryCache zeroed(cpu(), true);
  zeroed.load(Bytes(100));
  CHECK(session.request(spirv, &zeroed).cause == "it does not start with a pipeline cache's header");
}

TEST_CASE("another build's entry is explained, and neither run nor kept") {
  const Spirv spirv = shader();
  Key key = key_of(spirv);
  key.build = {1, 2};
  const Entry old = {describe(key, {spirv}, ""), sample_entry(1).code};
  MemoryCache cache(cpu(), true);
  CHECK(cache.load(write_container(make_header(cpu()), records_of({old}))).damage.empty());
  CHECK(cache.data_size() == container_size({}));
  const Outcome outcome = Session().request(spirv, &cache);
  REQUIRE(outcome.difference.fields.size() == 1);
  CHECK(outcome.difference.fields[0].name == "build");
}

TEST_CASE("a folder serves a later device, repairs itself, and explains its misses") {
  const ScratchFolder folder;
  const Spirv spirv = shader();
  const Hash128 id = Session(folder.path()).request(spirv, nullptr).id;
  CHECK(Session(folder.path()).request(spirv, nullptr, {.subgroup_size = 32}).nearest == id);
  std::filesystem::resize_file(folder / (to_string(id) + ".scoria"), 200);
  CHECK(Session(folder.path()).request(spirv, nullptr).cause.starts_with("its entry is damaged: it is cut short"));

  Session session(folder.path());
  MemoryCache cache(cpu(), true);
  CHECK(session.request(spirv, &cache).kind == OutcomeKind::disk_hit);
  CHECK(session.request(spirv, &cache).kind == OutcomeKind::hit);
  CHECK(session.warnings.empty());
}

TEST_CASE("a folder that cannot be written costs one warning") {
  const ScratchFolder folder;
  std::ofstream(folder / ".drafts") << "a file where writers need a folder";
  Session session(folder.path());
  CHECK_FALSE(session.request(shader(), nullptr).is_hit());
  CHECK_FALSE(session.request(shader(), nullptr).is_hit());
  REQUIRE(session.warnings.size() == 1);
  CHECK(session.warnings[0].ends_with("Not a directory"));
}

TEST_CASE("the stripped hash ignores every kind of debug information, and nothing else") {
  const Hash128 plain = stripped_hash(shader(DebugInfo::names));
  CHECK(stripped_hash(shader(DebugInfo::lines)) == plain);
  CHECK(stripped_hash(shader(DebugInfo::non_semantic)) == plain);
  CHECK(stripped_hash(shader(DebugInfo::names, "4")) != plain);
  CHECK(stripped_hash(shader(DebugInfo::names, "scale")) != plain);
}

TEST_CASE("report lines keep any text, and threads do not mix theirs") {
  const ScratchFolder scratch;
  const Outcome outcome = {.kind = OutcomeKind::differs,
                           .id = {1, 2},
                           .source_name = "a\tb\nc\\n\r" + std::string(5000, 'x'),
                           .difference = {{{"options", "", std::nullopt}, {"spirv", "=", "\t"}}, true}};
  {
    std::array<std::jthread, 4> threads;
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (int i = 0; i < 10; ++i) append_outcome(scratch / "report", outcome);
      });
    }
  }
  std::ifstream report(scratch / "report");
  int count = 0;
  for (std::string line; std::getline(report, line);) count += parse_outcome(line) == outcome;
  CHECK(count == 40);
  CHECK_THROWS_WITH(parse_outcome("hit\t12"), doctest::Contains("not a line of a cache report"));
}

}  // namespace
}  // namespace scoria::pipeline::cache
