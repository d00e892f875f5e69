"""Runs `bench --corpus` beside the RADV and ANV of Debian's mesa-vulkan-drivers."""

import json
import math
import os

from tool import BUILD, SCALE, ToolTest

BENCH = BUILD / "bin/bench"
RADV = "/usr/share/vulkan/icd.d/radeon_icd.x86_64.json"
ANV = os.environ.get("TEST_ANV_MANIFEST", "/usr/share/vulkan/icd.d/intel_icd.x86_64.json")

SHADERS = {
    "scale.comp": SCALE,
    "doubles.comp": SCALE.replace("float values", "double values"),
    "sky.vert": """#version 450
layout(location = 0) in vec3 position;
layout(location = 0) out vec2 place;
void main() { gl_Position = vec4(position, 1); place = position.xy; }
""",
    "sky.frag": """#version 450
layout(binding = 0) uniform sampler2D clouds;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;
void main() { color = texture(clouds, place) + texture(clouds, 2 * place); }
""",
}


class CorpusTest(ToolTest):
    def setUp(self):
        super().setUp()
        for name, source in SHADERS.items():
            self.write(name, source)
            self.call("glslangValidator", "-V", name, "-o", f"{name}.spv")

    def bench(self, *arguments, **options):
        return self.call(BENCH, "--corpus", ".", "--rounds", "1", *arguments, **options)

    def check_against_the_tool(self, report, device, figure, statistic):
        ours = self.json("compile", "scale.comp.spv", "--device", device)["shaders"][0]["statistics"]
        self.assertEqual(report["shaders"]["scale.comp.spv"][figure][0], statistic(ours))
        for driver in 0, 1:
            figures = [shader[figure][driver] for shader in report["shaders"].values()]
            self.assertAlmostEqual(report["means"][figure][driver], math.prod(figures) ** (1 / len(figures)))
            self.assertGreater(report["pipelines"]["sky.vert.spv"]["compile_ms"][driver], 0)

    def test_amd_stands_beside_radv(self):
        # This RADV's name for the chip.
        report = json.loads(self.bench("--radv", RADV, "--json", env={"RADV_FORCE_FAMILY": "gfx1100"}).stdout)
        self.assertEqual(list(report["means"]), ["instructions", "code_bytes", "vgprs", "used_vgprs", "compile_ms"])
        self.assertEqual(set(report["shaders"]), {f"{name}.spv" for name in SHADERS})
        self.assertEqual(report["shaders"]["scale.comp.spv"]["vgprs"], [24, 24])
        self.check_against_the_tool(report, "amd", "code_bytes", lambda ours: ours["code_bytes"])

    def test_intel_stands_beside_anv_and_what_it_refuses_is_left_out(self):
        report = json.loads(self.bench("--anv", ANV, "--json").stdout)
        widths = {name: shader["execution_width"] for name, shader in report["shaders"].items()}
        self.assertEqual(widths, {"scale.comp.spv": [32, 32], "sky.vert.spv": [8, 8], "sky.frag.spv": [16, 16]})
        # In SIMD32 the load and the store take two messages each, and one more ends the thread.
        self.assertEqual(report["shaders"]["scale.comp.spv"]["sends"], [5, 5])
        self.assertRegex(*report["left_out"], "^doubles.comp.spv: .*64-bit floats")
        self.check_against_the_tool(report, "intel", "instructions", lambda ours: ours["instructions"] - ours["syncs"])
        self.assertRegex(self.bench("--anv", ANV).stdout, r"3 shaders in 2 pipelines\n.*Scoria / ANV\ninstructions ")

    def test_a_corpus_needs_one_rival_and_some_shader(self):
        self.assertIn("--corpus requires --radv or --anv", self.bench(code=2).stderr)
        self.assertIn("excludes", self.bench("--anv", ANV, "--radv", RADV, code=2).stderr)
        (self.folder / "empty").mkdir()
        self.assertIn("nothing in empty compiles", self.call(BENCH, "--corpus", "empty", "--anv", ANV, code=2).stderr)
