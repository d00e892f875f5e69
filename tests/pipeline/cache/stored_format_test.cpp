// Every build reads the caches that users have stored. The files in stored/ came from the driver, and never change.
#include "pipeline/cache/compare.h"
#include "tests/pipeline/cache/samples.h"

namespace scoria::pipeline::cache {
namespace {

TEST_CASE("a cache of format 1 is read whole") {
  std::vector<Entry> entries;
  const ReadResult result =
      read_cache(STORED_CACHES "/format1.cache", [&](const Found& found) { entries.push_back(found.entry); });
  CHECK(result.verdict == Verdict::readable);
  CHECK(result.version == 1);
  CHECK(result.header.value_or(Header{}).device_id == 1);
  CHECK(result.damage.empty());
  REQUIRE(entries.size() == 2);

  const Description& description = entries[1].description;
  CHECK(to_string(description.id) == "394c1b639c06432999ea318e84f2ef4d");
  CHECK(to_string(description.stripped_spirv) == "70b255cb9a450e027d6feb610765203f");
  CHECK(description.source_name == "scale.comp");
  CHECK(description.key == std::vector<Field>{{"spirv", "1083b0b8faa08fe4146fe270adbcfdb2"},
                                              {"entry_point", "main"},
                                              {"specialization[3]", "0x2a"},
                                              {"binding[1.2]", "table=1 offset=32 stride=16 count=1"},
                                              {"target", "cpu"},
                                              {"subgroup_size", "16"},
                                              {"options", "no_unroll"},
                                              {"build", "c635fdc24a842cd50683167c261f8c29"}});

  const codegen::Binary& binary = entries[1].code.stages.at(0).binary;
  CHECK(to_string(hash_bytes(binary.code)) == "d774356986d5b27a5b08b71fa5d54ef5");
  CHECK(binary.entry_offset == 32);
  CHECK(binary.parameters.size() == 6);
  CHECK(binary.workgroup_size == std::array<uint32_t, 3>{32, 2, 1});
  CHECK(binary.files == std::vector<std::string>{"scale.comp"});
  CHECK(binary.lines == std::vector<codegen::LineEntry>{{57, 0, 6}, {116, 0, 0}, {128, 0, 6}, {226, 0, 0}});
  CHECK(binary.statistics.at(1) == codegen::Statistic{"code_bytes", 845});
}

TEST_CASE("a cache of format 2 is read whole") {
  std::vector<Entry> entries;
  const ReadResult result =
      read_cache(STORED_CACHES "/format2.cache", [&](const Found& found) { entries.push_back(found.entry); });
  CHECK(result.version == 2);
  CHECK(result.damage.empty());
  REQUIRE(entries.size() == 1);

  const auto& [description, code] = entries[0];
  CHECK(to_string(description.id) == "63d415e1cd8d2b8969621938469c7ee1");
  CHECK(description.source_name == "a.vert + a.frag");
  CHECK(description.key.size() == 19);
  CHECK(description.field("fragment.spirv") == "bee690d2013d7c75d6b7b4c361077354");
  CHECK(description.field("attachment[0].color_blend") == "SRC_ALPHA,ONE_MINUS_SRC_ALPHA,ADD");
  CHECK(code.interface == fixed_function::StageInterface{.vertex_rows = 3});
  REQUIRE(code.stages.size() == 2);
  CHECK(code.stages[0].stage == VK_SHADER_STAGE_VERTEX_BIT);
  CHECK(code.stages[0].binary.code.size() == 1487);
  CHECK(code.stages[1].stage == VK_SHADER_STAGE_FRAGMENT_BIT);
  CHECK(code.stages[1].binary.code.size() == 2598);
  CHECK(code.stages[1].binary.statistics.at(0) == codegen::Statistic{"instructions", 292});
}

TEST_CASE("this build spells a key as format 1 did, so only the build differs") {
  const Key key = {.stages = {{.spirv = {0x1083b0b8faa08fe4, 0x146fe270adbcfdb2}, .specialization = {{3, 42}}}},
                   .bindings = {{1, 2, 1, 32, 16, 1}},
                   .subgroup_size = 16,
                   .options = "no_unroll",
                   .build = {1, 2}};
  Neighbours stored;
  read_cache(STORED_CACHES "/format1.cache", [&](const Found& found) { stored.add(found.entry.description); });
  const Description wanted = describe(key, {Words()}, "");
  const Description* nearest = stored.nearest(wanted);
  REQUIRE(nearest);
  CHECK(compare(*nearest, wanted).fields ==
        std::vector<FieldDifference>{{"build", "c635fdc24a842cd50683167c261f8c29", to_string(key.build)}});
}

}  // namespace
}  // namespace scoria::pipeline::cache
