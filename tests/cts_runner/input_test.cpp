// What users give the runner: lists, baselines, options and drivers.
#include <doctest/doctest.h>

#include "tests/cts_runner/workspace.h"

namespace scoria::cts {
namespace {

void check_error(const Outcome& outcome, const std::string& message) {
  INFO(outcome.err);
  CHECK(outcome.code == 2);
  CHECK(contains(outcome.err, message));
}

TEST_CASE_FIXTURE(Workspace, "every input works as people save it") {
  const std::string mark = "\xEF\xBB\xBF";
  write("cases.txt",
        mark + "vk.a.fail\r\n\r\n# A \"comment\r\n\t vk.b.crash  # why\r\nvk.a.fail\r\nvk.c.fail \r\nvk.d.fail");
  write("baseline.csv",
        mark + "Test,Status,\r\n,,\r\n # note\r\n vk.a.fail , Fail, a remark # bug 7\r\n\"vk.d.fail\",\"Fail\",\r\n");
  write("skips.txt", mark + " crash$ \r\n\r\n  \r\n# .*\r\n");
  write("flakes.txt", mark + "\r\nvk\\.c  # sometimes\r\n");
  CHECK(run({"--baseline", "baseline.csv", "--skips", "skips.txt", "--flakes", "flakes.txt"}).code == 0);
  CHECK(statuses() == "vk.a.fail,ExpectedFail\nvk.b.crash,Skip\nvk.c.fail,Flake\nvk.d.fail,ExpectedFail\n");
}

TEST_CASE_FIXTURE(Workspace, "a list may name other lists, or be deqp's own listing or a table") {
  write("cases.txt", "lists/first.txt\n");
  write("lists/first.txt", "vk.a.one\nmore/second.txt\n");
  write("lists/more/second.txt", "GROUP: vk.b\nTEST: vk.b.two\n");
  write("a table.csv", "case,first,second\nvk.c.three,Fail,Pass\n");
  run({"--caselist", "a table.csv"});
  CHECK(statuses() == "vk.a.one,Pass\nvk.b.two,Pass\nvk.c.three,Pass\n");
}

TEST_CASE_FIXTURE(Workspace, "fractions count from 1 among the included cases, in the order of their names") {
  list({"a.e", "a.d", "a.c", "a.b", "a.a", "Other.x"});
  run({"--include-tests", "^vk\\.a", "--fraction", "3"}, "first");
  run({"--include-tests", "^vk\\.a", "--fraction", "3", "--fraction-start", "3"}, "third");
  CHECK(statuses("first") == "vk.a.a,Pass\nvk.a.d,Pass\n");
  CHECK(statuses("third") == "vk.a.c,Pass\n");
  CHECK(run({"--fraction", "9", "--fraction-start", "9"}, "empty").code == 0);
  CHECK(exists("empty/results.csv"));
}

TEST_CASE_FIXTURE(Workspace, "a bad case list is refused with its line and the cause") {
  const auto check_list = [&](const std::string& content, const std::string& message) {
    write("cases.txt", content);
    check_error(run(), message);
  };
  check_list("vk.a.b\n\nvk.a.*\n", "cases.txt:3: 'vk.a.*' is not a case name: patterns belong in");
  check_list("vk.a b\n", "cases.txt:1: 'vk.a b' is not a case name");
  check_list("vk..b\n", "cases.txt:1: 'vk..b' is not a case name");
  check_list("vk.a.b\rvk.a.c\r", "CR alone");
  check_list(std::string("v\0k\0", 4), "not UTF-8");
  check_list("# nothing\n", "name no case");
  check_list("absent.txt\n", "cases.txt:1: cannot read absent.txt: No such file");
  check_list("cases.txt\n", "does one name itself?");
  CHECK_FALSE(exists("out"));
}

TEST_CASE_FIXTURE(Workspace, "bad baselines and patterns are refused with their line and the cause") {
  list({"a.pass"});
  const auto check_file = [&](const std::string& option, const std::string& content, const std::string& message) {
    write("file", content);
    check_error(run({option, "file"}), message);
  };
  check_file("--baseline", "vk.a.b,Fail\nvk.a.c,Broken\n", "file:2: 'Broken' is not a status");
  check_file("--baseline", "vk.a.b\n", "file:1: expected a comma and a status");
  check_file("--baseline", "vk.a.b,Fail\nvk.a.b,Crash\n", "vk.a.b is both Fail and Crash in file");
  check_file("--skips", "fine\n(open\n", "file:2: bad regular expression");
  check_error(run({"--flakes", "state"}), "cannot read state: Is a directory");
  CHECK_FALSE(exists("out"));
}

TEST_CASE_FIXTURE(Workspace, "bad options are refused") {
  list({"a.pass"});
  check_error(run({"--fraction", "2", "--fraction-start", "3"}), "--fraction-start must be from 1 to");
  check_error(run({"--fraction-start", "0"}), "--fraction-start");
  check_error(run({"--timeout", "0"}), "--timeout");
  check_error(run({"--timeout", "nan"}), "--timeout");
  check_error(run({"--retries=-1"}), "--retries");
  check_error(run({"--env", "NAME"}), "NAME is not NAME=VALUE");
  check_error(run({"--device", "nvidia"}), "--device");
  check_error(run({"--include-tests", "nothing"}), "matches no case");
  check_error(run({}, "cases.txt"), "cannot create the folder");
  check_error(call({"--deqp", "absent", "-c", "cases.txt", "-o", "out"}), "cannot run absent");
  write("driver.json", "{}");
  check_error(run(), "driver.json is not a Vulkan driver manifest");
}

TEST_CASE_FIXTURE(Workspace, "help gives examples and exit codes") {
  for (const Words& arguments : {Words{"--help"}, Words{"run", "--help"}, Words{"compare", "--help"}}) {
    const Outcome outcome = call(arguments);
    CHECK(outcome.code == 0);
    CHECK(contains(outcome.out, "Examples:"));
    CHECK(contains(outcome.out, "Exit codes:"));
  }
}

TEST_CASE_FIXTURE(Workspace, "deqp gets the driver, the device, the variables and the arguments") {
  list({"a.environment"});
  run({"--device", "intel", "--env", "EXTRA=a=b, $c", "--", "--deqp-shadercache=enable", "--other=two words"});
  const std::string manifest = path("driver.json");
  CHECK(contains(read("out/details.csv"), manifest + '|' + manifest + "|intel|a=b, $c"));
  const std::string arguments = read("state/arguments");
  CHECK(contains(arguments, "--deqp-shadercache=enable\n--other=two words\n"));
  CHECK_FALSE(contains(arguments, "--deqp-shadercache=disable"));
}

TEST_CASE_FIXTURE(Workspace, "the default driver is the Scoria that came with the runner") {
  list({"a.environment"});
  copy(RUNNER, "prefix/bin/cts_runner");
  const auto driver_used = [&](const std::string& variable) {
    finish(start({"prefix/bin/cts_runner", "--deqp", FAKE_DEQP, "-c", "cases.txt", "-o", "out", "--overwrite", "--env",
                  variable}));
    const std::string row = read("out/details.csv");
    const size_t first = row.find('"') + 1;
    return row.substr(first, row.find('|') - first);
  };
  CHECK(driver_used("EXTRA=").empty());
  for (const char* manifest : {"prefix/share/vulkan/icd.d/scoria_icd.x86_64.json", "prefix/scoria_icd.json"}) {
    write(manifest, R"({"ICD": {"library_path": "libvulkan_scoria.so"}})");
    CHECK(driver_used("EXTRA=") == path(manifest));
  }
  CHECK(driver_used("VK_DRIVER_FILES=/chosen.json") == "/chosen.json");
}

}  // namespace
}  // namespace scoria::cts
