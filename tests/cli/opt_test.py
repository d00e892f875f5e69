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

VERTEX = """shader stage=vertex
%x = load_input
store_output %x slot=position
store_output %x slot=3 component=1
store_output 7 slot=4
"""

FRAGMENT = """shader stage=fragment
%x = load_input slot=3 component=1
%y = load_input slot=4
store_output %x slot=1
store_output %y slot=2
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

    def test_parameters_reach_their_pass(self) -> None:
        for passes, text, present, absent in [
            ("remove_varying:slot=position", VERTEX, "slot=position flags=not_varying", "slot=4 flags"),
            ("remove_varying : slot=position : next_stage = geometry", VERTEX, "slot=4", "position"),
            ("remove_sysval_output:slot=4", VERTEX, "slot=4 flags=not_system_value", "position flags"),
            ("lower_passthrough_edgeflags:attribute=9", VERTEX, "load_input slot=9", "load_input slot=edge_flag"),
            ("compact_render_targets:attachments=0x4:alpha_to_coverage", FRAGMENT, "slot=0", "slot=1"),
            ("lower_clamp_color_outputs:locations=1", FRAGMENT, "slot=1", "fmin"),
            ("lower_texcoord_replace_late:locations=8:point_coord_is_system_value=0", FRAGMENT, "slot=point_coord",
             "slot=3"),
            ("lower_bitmap:binding=2:component=3", FRAGMENT, "binding=2", "set="),
        ]:
            result = self.scoria("opt", "-p", passes, stdin=text).stdout
            self.assertIn(present, result)
            self.assertNotIn(absent, result)

    def test_bad_parameters_are_refused(self) -> None:
        self.assert_refused("simplify has no parameter 'x'", "opt", "-p", "simplify:x=1")
        self.assert_refused("from 0 to 3", "opt", "-p", "lower_bitmap:component=4")
        self.assert_refused("set is ''", "opt", "-p", "lower_bitmap:set")
        self.assert_refused("one of: vertex", "opt", "-p", "remove_varying:next_stage=pixel")

    def test_linking_reads_the_other_stage_from_a_file(self) -> None:
        self.write("vertex.ir", VERTEX)
        self.assert_refused("needs --producer", "opt", "-p", "fold_outputs_into_inputs", stdin=FRAGMENT, code=1)
        self.scoria("opt", "-p", "fold_outputs_into_inputs", "--producer", "vertex.ir", "-o", "f.ir", stdin=FRAGMENT)
        self.assertIn(b"store_output 7 slot=2", self.read("f.ir"))
        linked = self.scoria("opt", "-p", "remove_unread_outputs,pack_varyings", "--consumer", "f.ir", "vertex.ir")
        self.assertEqual(re.findall(r"store_output \S+ slot=(\w+)", linked.stdout), ["position", "0"])

    def test_every_listed_pass_runs_on_a_dump_from_compile(self):
        self.write("scale.comp", SCALE)
        dump = self.scoria("compile", "scale.comp", "--ir-after", "spirv_to_ir").stdout
        names = [entry["name"] for entry in self.json("opt", "--list")["passes"]]
        names = [name for name in names if name not in ("fold_outputs_into_inputs", "pack_varyings")]
        lowered = self.scoria("opt", "-p", ",".join(names), stdin=dump).stdout
        self.assertIn("fmul exact", lowered)
        self.assertNotIn("buffer_ptr", lowered)

    def test_every_pass_of_the_ir_is_listed(self):
        headers = "".join(path.read_text() for path in SOURCE.glob("ir/passes/*/*passes.h"))
        declared = set(re.findall(r"^bool (\w+)\(Shader&", headers, re.MULTILINE))
        self.assertIn("simplify", declared)
        self.assertEqual(declared - {entry["name"] for entry in self.json("opt", "--list")["passes"]}, set())
