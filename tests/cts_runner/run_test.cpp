// How cases get their statuses: verdicts, crashes, time-outs, baselines, flakes and interruptions.
#include <doctest/doctest.h>

#include <csignal>

#include "tests/cts_runner/workspace.h"

namespace scoria::cts {
namespace {

TEST_CASE_FIXTURE(Workspace, "a run with no failure exits with 0") {
  list({"a.pass", "a.unsupported", "b.warn"});
  const Outcome outcome = run();
  CHECK(outcome.code == 0);
  CHECK(statuses() == "vk.a.pass,Pass\nvk.a.unsupported,Skip\nvk.b.warn,Warn\n");
  CHECK(exists("out/failures.csv"));
  CHECK(read("out/failures.csv").empty());
  CHECK(contains(outcome.out, "Pass: 1, Warn: 1, Skip: 1"));
  CHECK_FALSE(contains(outcome.err, "\x1b"));
}

TEST_CASE_FIXTURE(Workspace, "whatever ends deqp is charged to its case, and the others still run once") {
  list({"a.pass", "b.crash", "c.pass", "d.exit", "e.pass", "f.no_memory", "g.pass", "h.crash_before", "i.pass"});
  CHECK(run().code == 1);
  CHECK(read("out/failures.csv") ==
        "vk.b.crash,Crash\nvk.d.exit,Crash\nvk.f.no_memory,Fail\nvk.h.crash_before,Crash\n");
  for (const char* name : {"vk.a.pass", "vk.c.pass", "vk.e.pass", "vk.g.pass", "vk.i.pass"}) {
    CHECK(attempts(name) == 1);
    CHECK(contains(statuses(), std::string(name) + ",Pass"));
  }
}

TEST_CASE_FIXTURE(Workspace, "a case that hangs times out, and the run goes on") {
  list({"a.pass", "b.hang"});
  write("baseline.csv", "vk.b.hang,Timeout\n");
  // On a busy machine a.pass may time out too, and is then tried again.
  CHECK(run({"--timeout", "1", "--baseline", "baseline.csv", "--retries", "20"}).code == 0);
  CHECK(contains(statuses(), "vk.b.hang,ExpectedFail"));
  CHECK(contains(read("out/logs/vk.b.hang.log"), "Timeout (deqp made no progress for 1 s"));
  CHECK(attempts("vk.a.pass") >= 1);
}

TEST_CASE_FIXTURE(Workspace, "a crash after the last verdict is charged to the last case") {
  list({"a.crash_afterwards", "b.pass"});
  CHECK(run().code == 1);
  CHECK(statuses() == "vk.a.crash_afterwards,Crash\nvk.b.pass,Pass\n");
  CHECK(contains(read("out/details.csv"), "after the case ended"));
}

TEST_CASE_FIXTURE(Workspace, "a crash between cases that no case reproduces is a warning") {
  list({"a.pass", "b.crash_afterwards"});
  CHECK(contains(run().err, "Warning: deqp was killed by signal 11"));
  CHECK(statuses() == "vk.a.pass,Pass\nvk.b.crash_afterwards,Pass\n");
}

TEST_CASE_FIXTURE(Workspace, "a child that deqp leaves behind is killed, and does not make a crash a time-out") {
  list({"a.crash_with_child"});
  run({"--retries", "0"});
  CHECK(statuses() == "vk.a.crash_with_child,Crash\n");
  CHECK(wait_for_children() == 1);
}

TEST_CASE_FIXTURE(Workspace, "other output does not disturb verdicts") {
  list({"a.noisy", "a.two_lines"});
  run();
  CHECK(statuses() == "vk.a.noisy,Pass\nvk.a.two_lines,Fail\n");
}

TEST_CASE_FIXTURE(Workspace, "a case that the suite does not know is Missing, even among known flakes") {
  list({"a.pass", "a.unknown", "b.crash", "c.unknown"});
  write("flakes.txt", "unknown|crash\n");
  const Outcome outcome = run({"--flakes", "flakes.txt"});
  CHECK(outcome.code == 1);
  CHECK(read("out/failures.csv") == "vk.a.unknown,Missing\nvk.c.unknown,Missing\n");
  CHECK(contains(outcome.err, "vk.a.unknown: the suite has no such case"));
}

TEST_CASE_FIXTURE(Workspace, "a driver that cannot start stops the run, and no case is blamed") {
  list({"a.pass", "b.pass"});
  write("state/broken", "");
  const Outcome outcome = run();
  CHECK(outcome.code == 2);
  CHECK(contains(outcome.err, "gave up outside any case with FATAL ERROR: VK_ERROR_INCOMPATIBLE_DRIVER"));
  CHECK_FALSE(exists("out/results.csv"));
  remove("state/broken");
  CHECK(run().code == 0);
}

TEST_CASE_FIXTURE(Workspace, "jobs share the batches, and run each case once") {
  Words cases;
  for (int i = 0; i < 40; ++i) cases.push_back("a.case" + std::to_string(i));
  list(cases);
  const Outcome outcome = call(
      {"--deqp", FAKE_DEQP, "-c", "cases.txt", "-o", "out", "--driver", "driver.json", "-j3", "--tests-per-group=7"});
  CHECK(contains(outcome.out, "Pass: 40\n"));
  for (const std::string& name : cases) CHECK(attempts("vk." + name) == 1);
  const std::string arguments = read("state/arguments");
  size_t processes = 0;
  for (size_t at = 0; (at = arguments.find("--deqp-caselist-file", at)) != std::string::npos; ++at) ++processes;
  CHECK(processes == 6);
}

TEST_CASE_FIXTURE(Workspace, "retries tell flakes from failures") {
  list({"a.fail", "a.fail_then_skip", "a.flaky", "a.very_flaky"});
  SUBCASE("one by default") {
    run();
    CHECK(statuses() == "vk.a.fail,Fail\nvk.a.fail_then_skip,Fail\nvk.a.flaky,Flake\nvk.a.very_flaky,Fail\n");
    CHECK(contains(read("out/logs/vk.a.flaky.log"), "Fail (unlucky)"));
  }
  SUBCASE("two") {
    run({"--retries", "2"});
    CHECK(contains(statuses(), "vk.a.very_flaky,Flake"));
    CHECK(attempts("vk.a.fail") == 3);
    CHECK(attempts("vk.a.flaky") == 2);
  }
  SUBCASE("none") {
    run({"--retries", "0"});
    CHECK(contains(statuses(), "vk.a.flaky,Fail"));
  }
}

TEST_CASE_FIXTURE(Workspace, "known flakes and skips do not fail the run") {
  list({"a.fail", "a.pass", "b12.crash"});
  write("flakes.txt", "vk\\.a\\.\n");
  write("skips.txt", "nothing\nb\\d+\\.(?:crash|hang)$\n");
  CHECK(run({"--flakes", "flakes.txt", "--skips", "skips.txt"}).code == 0);
  CHECK(statuses() == "vk.a.fail,Flake\nvk.a.pass,Pass\nvk.b12.crash,Skip\n");
  CHECK(attempts("vk.a.fail") == 1);
  CHECK(attempts("vk.b12.crash") == 0);
}

TEST_CASE_FIXTURE(Workspace, "a baseline excuses exactly the failures that it names") {
  list({"a.crash", "a.fail", "b.crash", "b.fail", "c.pass", "c.unsupported", "d.crash", "e.fail"});
  write("baseline.csv",
        "vk.a.crash,Crash\nvk.a.fail,Fail\nvk.b.crash,Fail\nvk.b.fail,Crash\nvk.c.pass,Fail\nvk.c.unsupported,Timeout\n"
        "vk.d.crash,ExpectedFail\nvk.e.fail,Pass\nvk.not.listed,Fail\n");
  CHECK(run({"--baseline", "baseline.csv"}).code == 1);
  CHECK(statuses() ==
        "vk.a.crash,ExpectedFail\nvk.a.fail,ExpectedFail\nvk.b.crash,Crash\nvk.b.fail,Fail\nvk.c.pass,UnexpectedPass\n"
        "vk.c.unsupported,UnexpectedPass\nvk.d.crash,ExpectedFail\nvk.e.fail,Fail\n");
}

TEST_CASE_FIXTURE(Workspace, "a run's own files serve as the next one's baseline") {
  list({"a.crash", "a.fail", "a.pass", "a.unknown"});
  REQUIRE(run().code == 1);
  for (const char* baseline : {"out/failures.csv", "out/results.csv", "out"}) {
    const Outcome outcome = run({"--baseline", baseline, "--overwrite"}, "next");
    CHECK(outcome.code == 0);
    CHECK(contains(outcome.out, "Pass: 1, ExpectedFail: 3\n"));
  }
}

TEST_CASE_FIXTURE(Workspace, "an interrupt kills deqp's process group, and the run resumes where it stopped") {
  list({"a.pass", "b.hang_once", "c.pass"});
  const pid_t runner = start(run_command());
  wait_until([&] { return exists("state/hanging") && contains(read("out/details.csv"), "vk.c.pass"); });

  const Outcome intruder = run();
  CHECK(intruder.code == 2);
  CHECK(contains(intruder.err, "another cts_runner"));

  kill(runner, SIGINT);
  CHECK(finish(runner).code == 128 + SIGINT);
  CHECK(wait_for_children() == 1);
  CHECK_FALSE(exists("out/results.csv"));
  CHECK(contains(call({"compare", "out", "out"}).err, "not finished"));

  write("out/details.csv", read("out/details.csv") + "vk.a.pass,Fail,0.");  // As if killed in the middle of a row.
  const Outcome resumed = run({"--timeout", "100"});
  CHECK(resumed.code == 0);
  CHECK(contains(resumed.err, "1 of 3 cases already have results"));
  CHECK(statuses() == "vk.a.pass,Pass\nvk.b.hang_once,Pass\nvk.c.pass,Pass\n");
  CHECK(attempts("vk.c.pass") == 1);
}

TEST_CASE_FIXTURE(Workspace, "a folder that holds a different run is refused, and left as it is") {
  list({"a.fail"});
  run();
  const std::string stored = read("out/results.csv");
  const auto check_refused = [&](const Words& options, const std::string& difference) {
    const Outcome outcome = run(options);
    CHECK(outcome.code == 2);
    CHECK(contains(outcome.err, "differs in: " + difference + ')'));
    CHECK(read("out/results.csv") == stored);
  };
  write("patterns.txt", "a\n");
  check_refused({"--device", "amd"}, "$SCORIA_DEVICE");
  check_refused({"--fraction", "2"}, "fraction");
  check_refused({"--skips", "patterns.txt"}, "skips");
  check_refused({"--flakes", "patterns.txt"}, "flakes");
  check_refused({"--baseline", "out"}, "baseline");
  check_refused({"--", "--deqp-base-seed=1"}, "deqp_arguments");
  write("driver.so", "second build");
  check_refused({}, "driver_build");
  list({"a.pass"});
  check_refused({}, "cases, driver_build");

  write("out/notes.txt", "mine");
  CHECK(run({"--overwrite"}).code == 0);
  CHECK(statuses() == "vk.a.pass,Pass\n");
  CHECK_FALSE(exists("out/logs/vk.a.fail.log"));
  CHECK(read("out/notes.txt") == "mine");

  write("other/results.csv", "vk.x.y,Pass,1\n");
  CHECK(run({}, "other").code == 2);
  CHECK(statuses("other") == "vk.x.y,Pass\n");
}

}  // namespace
}  // namespace scoria::cts
