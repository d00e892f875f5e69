// The passes of ir/passes/io/slot_passes.h.
#include "ir/passes/io/slot_passes.h"

#include <optional>
#include <string>
#include <vector>

#include "ir/edit.h"
#include "ir/passes/io/passes.h"
#include "ir/passes/optimize/passes.h"
#include "ir/text/print.h"
#include "ir/walk.h"
#include "support/error.h"
#include "tests/ir/pass_check.h"

namespace scoria::ir {
namespace {

std::string vertex(const std::string& code) { return "shader stage=vertex\n" + code; }
std::string fragment(const std::string& code) { return "shader stage=fragment\n" + code; }

std::string store_to(const std::string& slot, const std::string& flags = "") {
  return "store_output 1 slot=" + slot + (flags.empty() ? "" : " flags=" + flags);
}

auto as_varying(std::optional<Stage> next_stage) {
  return [=](Shader&, Impl& impl) { return remove_varying(*impl.body.first, next_stage); };
}

bool as_system_value(Shader& /*shader*/, Impl& impl) { return remove_sysval_output(*impl.body.first); }

TEST_CASE("remove_varying keeps just the system values of the next stage") {
  const auto check = [](const std::string& slot, std::optional<Stage> user) {
    for (const std::optional<Stage> next :
         std::vector<std::optional<Stage>>{std::nullopt, Stage::tessellation_control, Stage::tessellation_evaluation,
                                           Stage::geometry, Stage::fragment}) {
      const bool stays = user && (!next || next == user);
      check_pass(as_varying(next), store_to(slot), stays ? store_to(slot, "not_varying") : "return");
    }
  };
  for (const char* slot : {"position", "point_size", "edge_flag", "clip_distance_0", "clip_distance_1",
                           "cull_distance_0", "cull_distance_1", "layer", "viewport", "view_index"}) {
    check(slot, Stage::fragment);
  }
  for (const char* slot : {"tessellation_outer", "tessellation_inner"}) check(slot, Stage::tessellation_evaluation);
  for (const char* slot : {"0", "31", "front_color_0"}) check(slot, std::nullopt);
  check_unchanged(as_varying(Stage::fragment), store_to("position", "not_varying"));
}

TEST_CASE("an output goes with its second role, in either order, unless it is captured or read back") {
  const auto as_fragment_varying = as_varying(Stage::fragment);
  check_pass(as_system_value, store_to("point_size"), store_to("point_size", "not_system_value"));
  check_unchanged(as_system_value, store_to("point_size", "not_system_value"));
  check_pass(as_fragment_varying, store_to("point_size", "not_system_value"), "return");
  check_pass(as_fragment_varying, store_to("point_size"), store_to("point_size", "not_varying"));
  check_pass(as_system_value, store_to("point_size", "not_varying"), "return");
  for (const std::string reason : {"captured", "read_back"}) {
    const std::string kept = store_to("point_size", reason + ",not_varying,not_system_value");
    check_pass(as_fragment_varying, store_to("point_size", reason + ",not_system_value"), kept);
    check_pass(as_system_value, store_to("point_size", reason + ",not_varying"), kept);
    check_pass(as_fragment_varying, store_to("2", reason), store_to("2", reason + ",not_varying"));
  }
}

TEST_CASE("kill_point_size touches no other output") {
  check_pass(kill_point_size, store_to("point_size", "not_varying"), "return");
  check_unchanged(kill_point_size, store_to("position", "not_varying"));
}

TEST_CASE("constant, missing and duplicate outputs fold into the consumer") {
  const auto producer = parse_valid(vertex(R"(
    %x = load_input; %c = flt %x, 0.0
    store_output 2.5 slot=0
    store_output %x slot=1; store_output %x slot=2 component=3; store_output %x slot=3
    if %c { store_output 1.0 slot=5 }
    store_output 1.0 slot=6 flags=not_varying,captured)"));
  const auto fold = [&](Shader& shader, Impl& impl) { return fold_outputs_into_inputs(shader, impl, *producer); };
  check_pass(fold, fragment(R"(
    %constant = load_interpolated perspective 0.5, 0.5 slot=0
    %first = load_interpolated perspective 0.5, 0.5 slot=1
    %twin = load_interpolated perspective 0.25, 0.5 slot=2 component=3
    %missing = load_input slot=4; %withdrawn = load_input slot=6
    store global 0, %constant, %first, %twin, %missing; store global 16, %withdrawn)"),
             fragment(R"(
    %first = load_interpolated perspective 0.5, 0.5 slot=1
    %twin = load_interpolated perspective 0.25, 0.5 slot=1
    store global 0, 2.5, %first, %twin, 0; store global 16, 0)"));
  check_unchanged(fold, fragment(R"(
    %smooth = load_interpolated perspective 0.5, 0.5 slot=1
    %linear = load_interpolated linear 0.5, 0.5 slot=2 component=3
    %flat = load_input slot=3
    %conditional = load_input slot=5
    %sprite = load_interpolated linear 0.5, 0.5 slot=point_coord)"));
}

TEST_CASE("unread outputs go, word by word, and all varyings go with no consumer") {
  const auto consumer = parse_valid(fragment("%a = load_input slot=1 component=1"));
  const auto remove_for = [](const Shader* next) {
    return [=](Shader& shader, Impl& impl) { return remove_unread_outputs(shader, impl, next); };
  };
  const std::string read = "store_output 2 slot=1 component=1\n";
  const std::string before = vertex(read + "store_output 1 slot=1\n" + store_to("position"));
  const std::string position = store_to("position", "not_varying");
  check_pass(remove_for(consumer.get()), before, vertex(read + position));
  check_unchanged(remove_for(consumer.get()), vertex(read + position));
  check_pass(remove_for(nullptr), before, vertex(position));
}

TEST_CASE("varyings pack densely, and a distance that is read is stored twice") {
  const auto producer = parse_valid(vertex(R"(
    store_output 1 slot=0 component=1; store_output 2 slot=0 component=3 flags=integer
    store_output 3 slot=7; store_output 4 slot=31 component=2 flags=captured
    store_output 5 slot=clip_distance_0 component=1)"));
  const auto consumer = parse_valid(fragment(R"(
    %1 = load_interpolated perspective 0.5, 0.5 slot=0 component=1; %2 = load_input slot=0 component=3
    %3 = load_interpolated linear 0.25, 0.5 slot=7; %4 = load_input slot=31 component=2
    %5 = load_interpolated perspective 0.5, 0.5 slot=clip_distance_0 component=1)"));
  for (int round = 0; round < 2; ++round) {  // The second changes nothing.
    CHECK(pack_varyings(*producer, *consumer) == 2);
    check_shader(*producer, vertex(R"(
      store_output 1 slot=0; store_output 2 slot=0 component=1 flags=integer
      store_output 3 slot=0 component=2
      store_output 4 slot=0 component=3; store_output 4 slot=31 component=2 flags=captured,not_varying
      store_output 5 slot=1; store_output 5 slot=clip_distance_0 component=1 flags=not_varying)"));
    check_shader(*consumer, fragment(R"(
      %1 = load_interpolated perspective 0.5, 0.5 slot=0; %2 = load_input slot=0 component=1
      %3 = load_interpolated linear 0.25, 0.5 slot=0 component=2; %4 = load_input slot=0 component=3
      %5 = load_interpolated perspective 0.5, 0.5 slot=1)"));
  }
}

TEST_CASE("more varyings than the locations hold are refused") {
  std::string loads = "%distance = load_input slot=clip_distance_0\n";
  for (uint32_t word = 0; word < 4 * max_locations; ++word) {
    loads += fmt::format("%{} = load_input slot={} component={}\n", word, word / 4, word % 4);
  }
  CHECK_THROWS_WITH_AS(pack_varyings(*parse_valid(vertex("return")), *parse_valid(fragment(loads))),
                       doctest::Contains("129 input components"), Error);
}

TEST_CASE("render targets are compacted, with the dual source and the coverage alpha") {
  const auto compact = [](const std::vector<uint32_t>& attachments, bool alpha_to_coverage) {
    return [=](Shader& shader, Impl& impl) {
      return compact_render_targets(shader, impl, {attachments, alpha_to_coverage});
    };
  };
  const std::string depth = "store_output 9 slot=depth\n";
  const std::string first =
      "store_output 1 slot=0; store_output 2 slot=0 component=3; store_output 3 slot=dual_source\n";
  const std::string before = fragment(depth + first + "store_output 4 slot=1; store_output 5 slot=2");
  check_pass(compact({0, 2}, false), before, fragment(depth + first + "store_output 5 slot=1"));
  check_pass(compact({2}, false), before, fragment(depth + "store_output 5 slot=0"));
  check_pass(compact({2}, true), before, fragment(depth + "store_output 2 slot=1 component=3; store_output 5 slot=0"));
  check_pass(compact({}, true), before, fragment(depth + "store_output 2 slot=0 component=3"));
  check_pass(compact({0}, true), fragment("store_output 2 slot=0 component=3"),
             fragment("store_output 2 slot=1 component=3; store_output 2 slot=0 component=3"));
  check_unchanged(compact({0, 1, 2, 5}, false), before);
  check_unchanged(compact({}, false), vertex(store_to("0")));
}

auto clamp(uint32_t locations) {
  return [=](Shader& shader, Impl& impl) { return lower_clamp_color_outputs(shader, impl, locations); };
}

TEST_CASE("only colours are clamped, in slots and in variables") {
  struct Case {
    std::string stage;
    std::string slot;
    uint32_t mask;
    bool clamps;
  };
  const Case cases[] = {
      {"fragment", "2", 4, true},
      {"fragment", "2", 3, false},
      {"fragment", "dual_source", 1, true},
      {"fragment", "dual_source", 2, false},
      {"fragment", "fragment_color", 2, true},
      {"fragment", "depth", ~0U, false},
      {"fragment", "stencil", ~0U, false},
      {"fragment", "sample_mask", ~0U, false},
      {"vertex", "front_color_0", 0, true},
      {"tessellation_evaluation", "back_color_1", 0, true},
      {"geometry", "back_color_0", 0, true},
      {"tessellation_control", "front_color_1", 0, false},
      {"vertex", "0", 1, false},
  };
  for (const Case& test : cases) {
    const std::string start = fmt::format(
        "shader stage={}\nvariable @o output size=4 location={}\n%o = variable_ptr @o; %x = load global 0\n",
        test.stage, test.slot);
    for (const std::string& store : {"store_output %x slot=" + test.slot, std::string("store output %o, %x")}) {
      if (!test.clamps) {
        check_unchanged(clamp(test.mask), start + store);
        continue;
      }
      std::string clamped = start + "%y = fmax %x, 0.0; %z = fmin %y, 1.0\n";
      clamped += std::string(store).replace(store.find("%x"), 2, "%z");
      check_pass(clamp(test.mask), start + store, clamped);
    }
  }
  check_unchanged(clamp(1), fragment("store_output -1 slot=0 flags=integer"));
  check_unchanged(clamp(1),
                  fragment("variable @o output size=4 scalar_type=signed\n%o = variable_ptr @o; store output %o, -1"));
  check_pass(clamp(1), fragment("store_output 0x7fc00000 slot=0"), fragment("store_output 0 slot=0"));
  check_unchanged(clamp(1), fragment("store_output 0.5 slot=0"));
}

// What is left of a fragment shader once `index` is known, its I/O is in slots and it is optimised. The early pass sees
// the index as a dynamic one.
std::string settle(const std::string& code, uint32_t index, const PassUnderTest& early, const PassUnderTest& late) {
  const auto shader = parse_valid(fragment(code));
  Impl& impl = get_entrypoint(*shader);
  early.run(*shader);
  lower_io_to_temporaries(*shader, impl, {.outputs = true});
  lower_io_to_slots(*shader, impl);
  late.run(*shader);
  for_each_instr(impl.body, [&](Instr& instr) {
    if (instr.op == Op::argument) replace(instr, shader->constant(32, index));
  });
  PassRunner runner;
  optimize(*shader, impl, runner);
  remove_dead_variables(*shader);
  shader->info.inputs_read = 0;
  return print_shader(*parse_valid(print_shader(*shader)));
}

bool no_pass(Shader& /*shader*/) { return false; }

TEST_CASE("clamping an array by a dynamic index agrees before and after I/O lowering") {
  const std::string code = R"(
    variable @o output size=12 row_scalars=1 location=1
    %i = argument; %o = variable_ptr @o; %e = ptr_element output %o, %i stride=4 length=3
    store output %e, 2.0)";
  for (uint32_t index = 0; index < 4; ++index) {
    const std::string early = settle(code, index, clamp(0b0100), no_pass);
    CHECK(early == settle(code, index, no_pass, clamp(0b0100)));
    CHECK((early == settle(code, index, no_pass, no_pass)) == (index != 1));
  }
}

auto sprites(decltype(lower_texcoord_replace)* pass, uint8_t mask, bool is_system_value) {
  return [=](Shader& shader, Impl& impl) { return pass(shader, impl, mask, is_system_value); };
}

TEST_CASE("late point sprites replace the masked inputs, and update the record of inputs") {
  const std::string before = R"(shader stage=fragment inputs_read=1,2
    %y = load_interpolated perspective 0.5, 0.5 slot=1 component=1; %z = load_input slot=1 component=2
    %w = load_interpolated linear 0.5, 0.5 slot=1 component=3; %other = load_input slot=2
    store global 0, %y, %z, %w, %other)";
  const std::string rest = "; %other = load_input slot=2; store global 0, %y, 0.0, 1.0, %other";
  check_pass(sprites(lower_texcoord_replace_late, 2, true), before,
             "shader stage=fragment inputs_read=2\n%y = system_value point_coord component=1" + rest);
  check_pass(sprites(lower_texcoord_replace_late, 2, false), before,
             "shader stage=fragment inputs_read=2,point_coord\n"
             "%y = load_interpolated linear 0.5, 0.5 slot=point_coord component=1" +
                 rest);
  check_unchanged(sprites(lower_texcoord_replace_late, 0xf9, true), before);
  check_unchanged(sprites(lower_texcoord_replace_late, 0xff, true), fragment("%x = load_input slot=8"));
  check_unchanged(sprites(lower_texcoord_replace_late, 0xff, true), vertex("%x = load_input slot=0"));
}

TEST_CASE("early point sprites replace the masked variables") {
  const std::string start = fragment("variable @t input size=8 location=1 component=1\n%t = variable_ptr @t\n");
  const std::string before = start + "%y = load input %t; store global 0, %y";
  check_pass(sprites(lower_texcoord_replace, 2, true), before,
             start + "%y = system_value point_coord component=1; store global 0, %y");
  check_unchanged(sprites(lower_texcoord_replace, 0xfd, true), before);
}

TEST_CASE("early and late point sprites agree") {
  const std::string start = R"(
    variable @t input size=48 row_scalars=4 location=6
    %i = argument; %t = variable_ptr @t
  )";
  const std::string reads[] = {
      R"(%e = ptr_element input %t, %i stride=16 length=3; %v:32x2 = load input %e
         %y = extract %v component=1; store global 0, %y)",
      R"(%r = ptr_offset input %t offset=16; %e = ptr_element input %r, %i stride=4 length=4
         %v = load input %e; store global 0, %v)",
      R"(%e = ptr_element input %t, %i stride=16 length=3; %v = interpolate_at %e, 0.25, 0.25; store global 0, %v)",
  };
  for (const std::string& read : reads) {
    for (uint32_t index = 0; index < 4; ++index) {
      for (const bool is_system_value : {false, true}) {
        const std::string early =
            settle(start + read, index, sprites(lower_texcoord_replace, 0x80, is_system_value), no_pass);
        CHECK(early ==
              settle(start + read, index, no_pass, sprites(lower_texcoord_replace_late, 0x80, is_system_value)));
        if (index == 1) CHECK(early.find("point_coord") != std::string::npos);
      }
    }
  }
}

TEST_CASE("lower_bitmap discards where the mask is set, before anything else") {
  const auto bitmap = [](Shader& shader, Impl& impl) { return lower_bitmap(shader, impl, {1, 2, 3}); };
  check_pass(bitmap, fragment("store global 0, 1"), fragment(R"(
    %u = load_interpolated perspective 0.5, 0.5 slot=0; %v = load_interpolated perspective 0.5, 0.5 slot=0 component=1
    %mask = descriptor 0 set=1 binding=2
    %texel:32x4 = image_read sample %mask, %mask, %u, %v
    %alpha = extract %texel component=3; %is_set = fne %alpha, 0.0
    if %is_set { demote }
    store global 0, 1)"));
  check_unchanged(bitmap, vertex("store global 0, 1"));
}

TEST_CASE("the edge flag is passed through, unless the shader writes it") {
  const auto pass = [](Shader& shader, Impl& impl) { return lower_passthrough_edgeflags(shader, impl, Slot{5}); };
  const std::string after =
      vertex(store_to("position") + "; %flag = load_input slot=5; store_output %flag slot=edge_flag");
  check_pass(pass, vertex(store_to("position")), after);
  check_unchanged(pass, after);
  check_unchanged(pass, fragment(store_to("0")));
}

}  // namespace
}  // namespace scoria::ir
