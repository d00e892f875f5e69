import re

from tool import SCALE, SOURCE, ToolTest

SUM = """%p:64 = buffer_ptr 0
%unused:32 = imul 3, 5
%sum:32 = iadd 2, 40
store buffer %p, %sum
"""

CALL = """function @leave(%early:1) {
  if %early { return }
}
entry function @main() {
  call @leave true
}
"""


class OptTest(ToolTest):
    def test_the_passes_run_in_order(self):
        report = self.json("opt", "-p", "simplify, remove_dead_code", "-p", "simplify", stdin=SUM)
        self.assertEqual([run["name"] for run in report["passes"]], ["simplify", "remove_dead_code", "simplify"])
        self.assertEqual([report["passes"][0]["changed"], report["passes"][2]["changed"]], [True, False])
        self.assertRegex(report["ir"], r"store buffer %\w+, 42")
        self.assertNotIn("imul", report["ir"])

    def test_files_may_come_from_windows(self):
        self.write("in.ir", "\ufeff" + SUM.replace("\n", " \r\n\r\n"))
        self.scoria("opt", "-p", "simplify", "in.ir", "-o", "out.ir")
        self.assertEqual(self.read("out.ir").decode(), self.scoria("opt", "-p", "simplify", stdin=SUM).stdout)

    def test_bad_ir_is_refused_and_the_output_is_kept(self):
        self.write("out.ir", "precious")
        self.assert_refused("line 2", "opt", "-o", "out.ir", stdin="%a:32 = iadd 1, 2\n%b = nonesuch", code=1)
        self.assert_refused("the IR is invalid", "opt", "-o", "out.ir", stdin="%a:32 = iadd 1:64, 2:32", code=1)
        for text, cause in [("\n", "empty"), ("// A sum.\r" + SUM.replace("\n", "\r"), "CR alone"), ("\0", "UTF-8")]:
            self.assert_refused(cause, "opt", "-o", "out.ir", stdin=text, code=1)
        self.assertEqual(self.read("out.ir"), b"precious")
        self.assert_refused("no pass 'nonesuch'", "opt", "-p", "nonesuch")

    def test_a_pass_is_refused_until_the_ir_has_its_form(self):
        self.assert_refused("run lower_returns,inline_functions first", "opt", "-p", "simplify", stdin=CALL, code=1)
        self.assert_refused("run lower_returns first", "opt", "-p", "inline_functions", stdin=CALL, code=1)
        self.assertNotIn("call", self.scoria("opt", "-p", "lower_returns,inline_functions,simplify", stdin=CALL).stdout)

    def test_every_listed_pass_runs_on_a_dump_from_compile(self):
        self.write("scale.comp", SCALE)
        dump = self.scoria("compile", "scale.comp", "--ir-after", "spirv_to_ir").stdout
        names = [entry["name"] for entry in self.json("opt", "--list")["passes"]]
        lowered = self.scoria("opt", "-p", ",".join(names), stdin=dump).stdout
        self.assertIn("fmul exact", lowered)
        self.assertNotIn("buffer_ptr", lowered)

    def test_every_pass_of_the_ir_is_listed(self):
        headers = "".join(path.read_text() for path in SOURCE.glob("ir/passes/*/passes.h"))
        declared = set(re.findall(r"^bool (\w+)\(Shader&", headers, re.MULTILINE))
        self.assertIn("simplify", declared)
        self.assertEqual(declared - {entry["name"] for entry in self.json("opt", "--list")["passes"]}, set())
