// What a run leaves behind, and what `compare` makes of it.
#include <doctest/doctest.h>

#include <pugixml.hpp>

#include "tests/cts_runner/workspace.h"

namespace scoria::cts {
namespace {

constexpr const char* markup = "<a b=\"c\">&amp; ]]> é, #1 \\ \\x01\\x1b \\xff \\ufffe";

std::string query(const std::string& xml, const char* xpath) {
  pugi::xml_document document;
  REQUIRE(document.load_string(xml.c_str()));
  return pugi::xpath_query(xpath).evaluate_string(document);
}

TEST_CASE_FIXTURE(Workspace, "each failure has its own logs") {
  const std::string long_name = "c." + std::string(300, 'x') + ".fail";
  list({"a.crash", "b.fail", "b.pass", long_name});
  CHECK(run({"--env", "EXTRA=two words"}).code == 1);
  CHECK(contains(statuses(), long_name + ",Fail"));
  const std::string log = read("out/logs/vk.a.crash.log");
  CHECK(contains(log, "the driver's last words"));
  CHECK(contains(log, "EXTRA='two words'"));
  CHECK(contains(log, "runner'\\''s"));
  CHECK(contains(log, "--deqp-case=vk.a.crash\n"));
  CHECK_FALSE(contains(log, "vk.b.fail"));
  CHECK(read("out/logs/vk.b.fail.qpa") ==
        "#sessionInfo releaseName fake\n#beginSession\n\n"
        "#beginTestCaseResult vk.b.fail\n<Text>log of vk.b.fail</Text>\n#endTestCaseResult\n\n");
  CHECK_FALSE(exists("out/logs/vk.b.pass.log"));
  CHECK_FALSE(exists("out/.scratch"));
}

TEST_CASE_FIXTURE(Workspace, "the summary counts by group") {
  list({"a.deep.fail", "a.pass", "a_b.pass", "b.unsupported"});
  CHECK(run().out ==
        "Group   Total  Pass  Fail  Skip\n"
        "vk.a        2     1     1     0\n"
        "vk.a_b      1     1     0     0\n"
        "vk.b        1     0     0     1\n"
        "All         4     2     1     1\n"
        "\nUnexpected results:\n  vk.a.deep.fail,Fail\n"
        "\nPass: 2, Fail: 1, Skip: 1\n");
  CHECK(read("out/summary.csv") ==
        "Group,Total,Pass,Fail,Crash,Timeout,Missing,UnexpectedPass,ExpectedFail,Flake,Warn,Skip\n"
        "vk.a,2,1,1,0,0,0,0,0,0,0,0\nvk.a_b,1,1,0,0,0,0,0,0,0,0,0\nvk.b,1,0,0,0,0,0,0,0,0,0,1\n");
}

TEST_CASE_FIXTURE(Workspace, "JUnit XML has a suite for each group, and any message stays text") {
  list({"a.markup", "a.pass", "b.flaky", "b.unsupported"});
  run();
  REQUIRE(call({"compare", "--merge", "copy", "out"}).code == 1);  // By way of details.csv.
  for (const char* file : {"out/junit.xml", "copy/junit.xml"}) {
    const std::string xml = read(file);
    CHECK(query(xml, "concat(/*/@tests, /*/@failures, /*/@skipped, count(//testcase))") == "4114");
    CHECK(query(xml, "//testsuite[@name='vk.a']/testcase[@name='vk.a.markup']/failure/@message") == markup);
    CHECK(query(xml, "//testsuite[@name='vk.b']//skipped/@message") == "no such feature");
    CHECK(query(xml, "//testcase[@name='vk.b.flaky']/system-out") == "Flake: Fail (unlucky), then Pass");
  }
}

TEST_CASE_FIXTURE(Workspace, "compare shows the cases that differ, in our runs and deqp-runner's") {
  write("a.csv", "vk.x.same,Skip\nvk.x.changed,Pass\nvk.x.gone,Pass\n");
  write("mesa/results.csv", "vk.x.changed,UnexpectedImprovement(Pass),1e-3\nvk.x.new,KnownFlake,0\nvk.x.same,Skip,2\n");
  const Outcome outcome = call({"compare", "a.csv", "mesa"});
  CHECK(outcome.code == 1);
  CHECK(outcome.out ==
        "Case          a.csv            mesa\n"
        "vk.x.changed   Pass  UnexpectedPass\n"
        "vk.x.gone      Pass               -\n"
        "vk.x.new          -           Flake\n\n"
        "Status          a.csv  mesa\n"
        "Pass                2     0\n"
        "UnexpectedPass      0     1\n"
        "Flake               0     1\n"
        "Skip                1     1\n\n"
        "Cases that differ: 3\n");
  CHECK(call({"compare", "mesa", "mesa", "mesa"}).code == 0);
  CHECK(call({"compare", "mesa"}).code == 2);
  CHECK(call({"compare", "mesa", "absent"}).code == 2);
}

TEST_CASE_FIXTURE(Workspace, "merged fractions equal the whole run, and all must be there") {
  list({"a.fail", "a.pass", "b.crash", "b.pass", "c.unsupported"});
  run({}, "whole");
  for (const char* start : {"1", "2", "3"}) run({"--fraction", "3", "--fraction-start", start}, start);

  CHECK(contains(call({"compare", "--merge", "merged", "1", "3"}).err, "fraction 2 of 3 is absent"));
  CHECK(contains(call({"compare", "--merge", "merged", "1", "2", "3", "1"}).err, "repeats fraction 1 of 3"));
  CHECK(contains(call({"compare", "--merge", "1", "--overwrite", "1", "2", "3"}).err, "into itself"));
  CHECK(contains(call({"compare", "--merge", "whole", "1", "2", "3"}).err, "holds a different run"));
  CHECK_FALSE(exists("merged"));

  CHECK(call({"compare", "--merge", "merged", "3", "1", "2"}).code == 1);
  CHECK(statuses("merged") == statuses("whole"));
  CHECK(read("merged/failures.csv") == "vk.a.fail,Fail\nvk.b.crash,Crash\n");
  CHECK(read("merged/summary.csv") == read("whole/summary.csv"));
  CHECK(exists("merged/logs/vk.b.crash.log"));
}

TEST_CASE_FIXTURE(Workspace, "fractions from different lists or devices are not merged") {
  list({"a.one", "a.two"});
  run({"--fraction", "2"}, "1");
  run({"--fraction", "2", "--fraction-start", "2", "--device", "amd"}, "amd");
  list({"a.one", "a.two", "a.zero"});
  run({"--fraction", "2", "--fraction-start", "2"}, "longer");
  CHECK(contains(call({"compare", "--merge", "merged", "1", "longer"}).err, "other case lists"));
  CHECK(contains(call({"compare", "--merge", "merged", "1", "amd"}).err, "or on another device"));
}

// Users keep their runs. The files in stored_runs/ never change; a new format adds a folder.
TEST_CASE_FIXTURE(Workspace, "a run stored in format 1 opens whole") {
  copy(STORED_RUNS "/format1", "old");
  CHECK(call({"compare", "--merge", "new", "old"}).code == 1);
  for (const std::string file : {"/results.csv", "/failures.csv", "/details.csv"}) {
    CHECK_FALSE(read("old" + file).empty());
    CHECK(read("new" + file) == read("old" + file));
  }
  write("old/run.json", R"({"format": 1000})");
  CHECK(contains(call({"compare", "old", "new"}).err, "needs a newer cts_runner"));
}

}  // namespace
}  // namespace scoria::cts
