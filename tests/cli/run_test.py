import json
import signal
import subprocess
import sys
from pathlib import Path

from tool import BUILD, DEMO, SCORIA, ToolTest, environment

# Without a report the tool becomes the program, and with one it stays as the parent.
MODES = [[], ["--report", "report.txt"]]

WAIT_FOR_SIGNAL = """
import signal, sys
wanted = {signal.SIGINT, signal.SIGTERM, signal.SIGUSR1}
assert not signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print(flush=True)
sys.exit(100 + signal.sigwait(wanted))
"""


class RunTest(ToolTest):
    def test_arguments_and_streams_pass_through(self):
        arguments = ["--help", "--", "", "two words", "[a,b]", "++", "$HOME", "--json"]
        echo = "import json, sys; print(json.dumps([sys.argv[1:], input()])); print('noise', file=sys.stderr)"
        for mode in MODES:
            result = self.scoria("run", *mode, "--", sys.executable, "-c", echo, *arguments, stdin="typed\n")
            self.assertEqual((json.loads(result.stdout), result.stderr), ([arguments, "typed"], "noise\n"))

    def test_the_exit_status_passes_through(self):
        self.write("data.txt", "")
        for mode in MODES:
            self.scoria("run", *mode, "--", "sh", "-c", "exit 37", code=37)
            self.scoria("run", *mode, "--", "sh", "-c", "kill -TERM $$", code=-signal.SIGTERM)
            self.assert_refused("cannot run ./absent", "run", *mode, "--", "./absent", code=127)
            self.assert_refused("Permission denied", "run", *mode, "--", "./data.txt", code=126)

    def test_signals_reach_the_program(self):
        for mode in MODES:
            for number in [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1]:
                with subprocess.Popen([SCORIA, "run", *mode, "--", sys.executable, "-c", WAIT_FOR_SIGNAL],
                                      cwd=self.folder, env=environment(), stdout=subprocess.PIPE) as process:
                    process.stdout.readline()
                    process.send_signal(number)
                    self.assertEqual(process.wait(), 100 + number)

    def test_the_program_sees_scoria_alone(self):
        out = self.scoria("run", "--device", "all", "--cache", "c", "--", "env", env={"VK_DRIVER_FILES": "x"}).stdout
        for line in [f"VK_DRIVER_FILES={BUILD.resolve()}/scoria_icd.json", "SCORIA_DEVICE=all",
                     f"SCORIA_CACHE={self.folder}/c"]:
            self.assertIn(line, out.splitlines())

    def test_mistakes_are_refused_before_the_program_runs(self):
        self.assert_refused("follows --", "run", "touch", "ran")
        self.assert_refused("no program", "run", "--")
        self.assert_refused("no device 'abacus'", "run", "--device", "abacus", "--", "touch", "ran")
        self.assert_refused("cannot write", "run", "--report", "absent/report", "--", "touch", "ran")
        self.assertFalse((self.folder / "ran").exists())

    def test_each_miss_is_explained(self):
        def explain(*options, **settings):
            return self.scoria("run", "--explain-cache", *options, "--", DEMO, **settings).stderr

        self.assertIn("demo.comp main: miss: the program passed no cache", explain())
        self.assertIn("nothing like it", explain("--cache", "c", "--fail-on-miss", code=1))
        self.assertRegex(explain("--cache", "c", "--fail-on-miss"), "hit in SCORIA_CACHE\n.*: 3 hits, 0 misses")

        report = json.loads(explain("--cache", "c", "--json", env={"SCORIA_OPTIONS": "no_unroll"}))
        self.assertEqual((report["hits"], report["misses"], report["pipelines"][0]["outcome"]), (0, 3, "differs"))
        self.assertEqual(report["pipelines"][0]["fields"], [{"name": "options", "before": "", "after": "no_unroll"}])

        for path in self.folder.glob(f"c/**/*{report['pipelines'][0]['nearest'][2:]}*"):
            path.write_bytes(path.read_bytes()[:-1])
        self.assertIn("the data was rejected", explain("--cache", "c"))

    def test_a_wave_can_be_traced(self):
        program = [BUILD / "bin/bench", "--in-process", "--runs", "1", "matmul"]
        trace = self.scoria("run", "--device", "amd", "--", *program, env={"SCORIA_DEBUG": "wave"}).stderr
        self.assertIn("scoria: a wave of the compute shader", trace)
        self.assertRegex(trace, r"(?m)^[0-9a-f]{6}: v_mov_b32_e32 v\d+, 1 ; v\d+=1$")
        trace = self.scoria("run", "--device", "intel", "--", *program, env={"SCORIA_DEBUG": "wave"}).stderr
        self.assertRegex(trace, r"(?m)^0x[0-9a-f]{4} \[[0-9a-f]{8}\] mov .* r\d+ = [0-9a-f]{8}")

    def test_a_profile_can_name_the_generated_code(self):
        script = 'echo $$; exec "$0"'
        process = self.scoria("run", "--", "sh", "-c", script, DEMO, env={"SCORIA_DEBUG": "perf"}).stdout.split()[0]
        perf_map = Path(f"/tmp/perf-{process}.map")
        self.addCleanup(perf_map.unlink)
        text = perf_map.read_text()
        self.assertRegex(text, r"(?m)^[0-9a-f]+ [0-9a-f]+ compute shader demo.comp of pipeline [0-9a-f]{12}$")
        self.assertRegex(text, r"(?m)^[0-9a-f]+ [0-9a-f]+ routine: texture access$")

    def test_fail_on_miss_needs_a_pipeline_and_hides_no_failure(self):
        self.assert_refused("0 pipelines", "run", "--fail-on-miss", "--", "true", code=1)
        self.scoria("run", "--fail-on-miss", "--", "sh", "-c", "exit 9", code=9)


class DevicesTest(ToolTest):
    def test_the_cpu_is_offered(self):
        self.assertIn("cpu: Scoria CPU", self.scoria("devices").stdout)
        [device] = self.json("devices")["offered"]
        self.assertEqual((device["device"], device["api_version"][:4], device["subgroup_size"]), ("cpu", "1.3.", 8))

    def test_it_lists_what_another_driver_has(self):
        other = BUILD / "scoria_icd.json"
        pairs = self.json("devices", "--device", "cpu,intel", "--compare", other)["comparisons"]
        lacking = {(pair["device"], pair["other_name"]): pair for pair in pairs}
        same, fewer = lacking["cpu", "Scoria CPU"], lacking["intel", "Scoria CPU"]
        self.assertEqual([same["extensions"], same["features"], same["limits"]], [[], [], []])
        self.assertIn("VK_EXT_transform_feedback", fewer["extensions"])
        self.assertLessEqual({"shaderFloat64", "shaderSharedInt64Atomics", "geometryStreams"}, set(fewer["features"]))
        self.assertIn({"name": "maxGeometryOutputVertices", "ours": [0], "theirs": [256]}, fewer["limits"])
        text = self.scoria("devices", "--device", "cpu,intel", "--compare", other).stdout
        self.assertIn("  limit      maxSubgroupSize: 32 against 64\n", text)

    def test_a_manifest_that_gives_no_device_is_refused(self):
        self.assert_refused("absent.json is not a file", "devices", "--compare", "absent.json")
        self.write("empty.json", "{}")
        self.assert_refused("empty.json gives no device", "devices", "--compare", "empty.json")

    def test_it_says_why_nothing_is_offered(self):
        report = self.json("devices", code=1, env={"SCORIA_DEVICE": "abacus"})
        self.assertEqual(report["offered"], [])
        self.assertIn("cpu", report["not_offered"])
        self.assertIn("SCORIA_DEVICE: there is no device 'abacus'", report["problems"][0])
