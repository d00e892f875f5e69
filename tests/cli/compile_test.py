from tool import ODD_NAME, ODD_NAME_IN_JSON, ODD_NAME_PRINTED, SCALE, ToolTest

DEVICES = ["cpu", "amd", "intel"]

TWO_ENTRY_POINTS = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %a "wide"
OpEntryPoint GLCompute %b "tall"
OpExecutionMode %a LocalSize 8 1 1
OpExecutionMode %b LocalSize 1 4 1
%void = OpTypeVoid
%type = OpTypeFunction %void
%a = OpFunction %void None %type
%1 = OpLabel
OpReturn
OpFunctionEnd
%b = OpFunction %void None %type
%2 = OpLabel
OpReturn
OpFunctionEnd
"""

CONSTANTS = """#version 450
layout(constant_id = 0) const int COUNT = 2;
layout(constant_id = 1) const bool ON = false;
layout(constant_id = 2) const uint MASK = 0;
layout(constant_id = 3) const double WIDE = 0;
layout(set = 2, binding = 0) buffer A { int x; } a[COUNT];
layout(set = 2, binding = 7) buffer B { int y; double z; } b[3];
void main() {
  if (ON) a[b[0].y].x = int(MASK);
  b[1].z = WIDE;
}
"""

VERTEX = """#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in mat2 turn;
layout(location = 4) in uint id;
layout(location = 0) out vec2 place;
layout(location = 1) out float unread;
void main() {
  gl_Position = vec4(position, 1);
  place = turn * position.xy;
  unread = sqrt(float(id));
}
"""

FRAGMENT = """#version 450
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;
layout(location = 2) out ivec4 number;
void main() {
  color = place.xyxy;
  number = ivec4(7);
}
"""


class CompileTest(ToolTest):
    def setUp(self):
        super().setUp()
        self.write("scale.comp", SCALE)
        self.write("sky.vert", VERTEX)
        self.write("sky.frag", FRAGMENT)

    def shader(self, *arguments, **options):
        return self.json("compile", *arguments, **options)["shaders"][0]

    def test_one_shader_shows_its_statistics(self):
        self.assertRegex(self.scoria("compile", "scale.comp").stdout, r"code_bytes +[1-9]\d* +Bytes of code")

    def test_all_devices_stand_side_by_side(self):
        alone = {device: self.shader("scale.comp", "--device", device)["statistics"] for device in DEVICES}
        together = self.json("compile", "scale.comp", "--device", "all")["shaders"]
        self.assertEqual({shader["device"]: shader["statistics"] for shader in together}, alone)
        table = self.scoria("compile", "scale.comp", "--device", "all").stdout
        sizes = " +".join(str(statistics["code_bytes"]) for statistics in alone.values())
        self.assertRegex(table, rf"(?s)cpu +amd +intel\n.*code_bytes +{sizes} .*vgprs +- +\d+ +- .*sends +- +- +\d+")

    def test_a_list_of_devices_compares_each_linked_stage(self):
        table = self.scoria("compile", "--link", "sky.vert", "sky.frag", "--device", "intel, cpu,intel").stdout
        self.assertRegex(table, r"(?s)vertex: statistics\n +intel +cpu\n.*fragment: statistics\n +intel +cpu\n")
        self.assert_refused("no device 'arm'", "compile", "scale.comp", "--device", "cpu,arm")
        self.assert_refused("only one --device", "compile", "scale.comp", "--device", "all", "-o", "new.cache")

    def test_a_device_that_refuses_a_shader_is_named_and_the_others_go_on(self):
        self.write("doubles.comp", SCALE.replace("float values", "double values"))
        result = self.scoria("compile", "doubles.comp", "scale.comp", "--device", "all", code=1)
        self.assertRegex(result.stderr, "doubles.comp on intel: unsupported: .*64-bit floats")
        self.assertRegex(result.stdout, r"(?s) cpu +amd\n.*doubles.comp on intel: refused\n.* cpu +amd +intel\n")
        self.assertIn("2 shaders on intel: 1 compiled, 1 unsupported", result.stdout)
        shaders = self.json("compile", "scale.comp", "--device", "all", "--subgroup-size", "16", code=1)["shaders"]
        self.assertEqual([shader["device"] for shader in shaders if "error" in shader], ["amd"])

    def test_instructions_stand_beside_their_source_line(self):
        listing = self.scoria("compile", "scale.comp", "--asm").stdout
        self.assertRegex(listing, r"; scale.comp:6  values\[gl_GlobalInvocationID.x\] \*= FACTOR;\n +[0-9a-f]+  \w+")

    def test_spirv_shows_the_source_that_it_holds(self):
        self.call("glslangValidator", "-V", "-g", "scale.comp", "-o", "scale.bin")
        (self.folder / "scale.comp").unlink()
        lines = {part["line"]: part["source"] for part in self.shader("scale.bin", "--asm")["disassembly"]}
        self.assertEqual(lines[6], "values[gl_GlobalInvocationID.x] *= FACTOR;")

    def test_a_file_from_windows_gives_the_same_code(self):
        clean = self.shader("scale.comp", "--asm")["disassembly"]
        self.write("scale.comp", "\ufeff" + SCALE.replace("\n", " \r\n"))
        self.assertEqual(self.shader("scale.comp", "--asm")["disassembly"], clean)

    def test_includes_are_found_beside_their_includer(self):
        start = '#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "lib/a.glsl"\n'
        self.write("s/main.comp", start + "void main() { square(); }")
        self.write("s/lib/a.glsl", '#include "b.glsl"\nvoid square() {\n  x *= x;\n}\n')
        self.assert_refused("cannot read s/lib/b.glsl", "compile", "s", code=1)
        self.write("s/lib/b.glsl", '#include "b.glsl"\n')
        self.assert_refused("includes nest more than", "compile", "s", code=1)
        self.write("s/lib/b.glsl", "layout(binding = 0) buffer B { float x; };\n")
        self.assertIn("; a.glsl:3  x *= x;", self.scoria("compile", "s", "--asm").stdout)

    def test_ir_is_shown_after_the_chosen_passes(self):
        passes = self.shader("--ir-after", "spirv_to_ir,lower_pointers", "scale.comp")["passes"]
        dumps = {run["name"]: run["ir"] for run in passes if "ir" in run}
        self.assertEqual(list(dumps), ["spirv_to_ir", "lower_pointers"])
        self.assertIn("buffer_ptr", dumps["spirv_to_ir"])
        self.assertNotIn("buffer_ptr", dumps["lower_pointers"])
        self.assert_refused("no pass 'nonesuch'", "compile", "scale.comp", "--ir-after", "nonesuch")

    def test_every_pass_is_timed(self):
        self.assertRegex(self.scoria("compile", "scale.comp", "--time").stdout,
                         r"(?s)spirv_to_ir +[\d.]+ us.*allocate_registers +[\d.]+ us.*total")

    def test_a_constant_is_set_by_name_or_id_and_reaches_the_code(self):
        for assignment in ["FACTOR=7.5", "3 = 7.5", "3=0x40f00000"]:
            self.assertRegex(self.shader("--spec", assignment, "scale.comp", "--ir")["ir"], r"fmul .*7\.5")

    def test_a_value_is_read_as_its_constants_type(self):
        self.write("c.comp", CONSTANTS)
        key = self.shader("c.comp", "-s", "COUNT=5", "-s", "ON=true", "-s", "MASK=4294967295", "-s", "WIDE=-2")["key"]
        self.assertEqual([key[f"specialization[{i}]"] for i in range(4)],
                         ["0x5", "0x1", "0xffffffff", "0xc000000000000000"])
        for wrong, cause in [("COUNT=2147483648", "signed integer of 32"), ("COUNT=1.5", "signed integer"),
                             ("MASK=-1", "unsigned"), ("MASK=0x100000000", "unsigned"), ("ON=2", "true or false"),
                             ("WIDE=1,5", "float of 64")]:
            self.assert_refused(cause, "compile", "c.comp", "-s", wrong, code=1)
        self.assert_refused("no specialization constant 'COUNTS'", "compile", "c.comp", "-s", "COUNTS=1")
        self.assert_refused("is not NAME=VALUE", "compile", "c.comp", "-s", "COUNT")

    def test_the_layout_follows_the_modules_bindings(self):
        self.write("c.comp", CONSTANTS)
        key = self.shader("c.comp", "-s", "COUNT=5")["key"]
        counts = [value.rsplit("count", 1)[1].strip(" =") for name, value in key.items() if name.startswith("binding")]
        self.assertEqual(counts, ["5", "3"])

    def test_the_entry_point_must_be_chosen_among_several(self):
        self.write("two.spvasm", TWO_ENTRY_POINTS)
        self.assert_refused("one of: wide, tall", "compile", "two.spvasm", code=1)
        self.assertEqual(self.shader("two.spvasm", "--entry", "tall")["workgroup_size"], [1, 4, 1])

    def test_the_validator_can_be_skipped(self):
        self.write("lax.spvasm", TWO_ENTRY_POINTS.replace("OpCapability Shader", ""))
        self.assert_refused("--no-validate", "compile", "lax.spvasm", "-e", "tall", code=1)
        self.scoria("compile", "lax.spvasm", "-e", "tall", "--no-validate")

    def test_state_enters_the_key_or_is_refused_at_once(self):
        key = self.shader("scale.comp", "--subgroup-size", "32", env={"SCORIA_OPTIONS": "no_unroll"})["key"]
        self.assertEqual((key["subgroup_size"], key["options"]), ("32", "no_unroll"))
        self.assert_refused("subgroup size 12", "compile", "scale.comp", "--subgroup-size", "12")
        self.assert_refused("no option 'fast'", "compile", "scale.comp", "--options", "fast")
        self.assert_refused("no device 'abacus'", "compile", "scale.comp", "--device", "abacus")
        self.assert_refused("absent.comp does not exist", "compile", "absent.comp")

    def test_a_bad_shader_does_not_stop_its_folder(self):
        self.write("all/a.comp", "#version 450\nvoid main() { oops; }")
        self.write("all/b.spv", b"\x03\x02\x23\x07\x00")
        self.write("all/c.frag.glsl", "#version 450\n#extension GL_EXT_fragment_shading_rate : enable\n"
                   "void main() { int rate = gl_ShadingRateEXT; }")
        self.write("all/deep/d.comp", SCALE)
        self.write("all/notes.txt", "not a shader")
        result = self.scoria("compile", "all", code=1)
        self.assertIn("4 shaders: 1 compiled, 1 unsupported, 2 failed", result.stdout)
        self.assertIn("all/a.comp:2: 'oops'", result.stderr)
        self.assertIn("the module uses SPV_KHR_fragment_shading_rate", result.stderr)
        self.assertIn("5 bytes are not whole words", result.stderr)
        statuses = [shader["status"] for shader in self.json("compile", "all", code=1)["shaders"]]
        self.assertEqual(statuses, ["failed", "failed", "unsupported", "compiled"])

    def test_tessellation_and_geometry_shaders_compile_alone_and_linked(self):
        passes = "void main() { gl_Position = gl_in[0].gl_Position; %s }"
        self.write("all/a.vert", "#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex); }")
        self.write("all/a.tesc", "#version 450\nlayout(vertices = 1) out;"
                   "void main() { gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position; }")
        self.write("all/a.tese", "#version 450\nlayout(triangles) in;" + passes % "")
        self.write("all/a.geom", "#version 450\nlayout(triangles) in; layout(points, max_vertices = 1) out;"
                   + passes % "EmitVertex();")
        self.assertEqual(self.json("compile", "all")["compiled"], 4)
        stages = self.json("compile", "--link", "all")["shaders"][0]["stages"]
        self.assertEqual([stage["stage"] for stage in stages],
                         ["vertex", "tessellation_control", "tessellation_evaluation", "geometry"])
        result = self.scoria("compile", "--device", "amd", "all/a.geom", code=1)
        self.assertIn("geometry shaders are not supported on the amd device", result.stderr)

    def test_a_graphics_shader_alone_gets_state_for_what_it_declares(self):
        vertex = self.shader("sky.vert", "--ir")
        self.assertEqual([value for name, value in vertex["key"].items() if name.startswith("attribute")],
                         ["R32G32B32_SFLOAT binding=0 offset=0", "R32G32_SFLOAT binding=0 offset=12",
                          "R32G32_SFLOAT binding=0 offset=20", "R32_UINT binding=0 offset=28"])
        self.assertIn("fsqrt", vertex["ir"])
        key = self.shader("sky.frag")["key"]
        self.assertEqual((key["attachment[0].format"], key["attachment[2].format"]),
                         ("R8G8B8A8_UNORM", "R32G32B32A32_SINT"))

    def test_linking_makes_one_pipeline_without_the_unread_outputs(self):
        pair = self.shader("--link", "sky.frag", "sky.vert", "--ir", "-o", "sky.cache")
        self.assertEqual([stage["stage"] for stage in pair["stages"]], ["vertex", "fragment"])
        self.assertEqual(pair["statistics"]["code_bytes"], sum(s["statistics"]["code_bytes"] for s in pair["stages"]))
        self.assertNotIn("fsqrt", pair["ir"])
        self.assertRegex(self.scoria("cache", "list", "sky.cache").stdout, "vertex,fragment +main +sky.vert . sky.frag")
        self.assertRegex(self.scoria("cache", "show", "sky.cache", "sky.frag").stdout,
                         r"(?s)vertex +fragment.*the vertex stage.*; sky.vert:9 .*the fragment stage")
        self.assertEqual([shader["paths"] for shader in self.json("compile", "--link", ".")["shaders"]],
                         [["./scale.comp"], ["./sky.frag", "./sky.vert"]])
        self.assert_refused("one of each stage", "compile", "--link", "sky.vert", "scale.comp", code=1)

    def test_graphics_state_enters_the_key_or_is_refused_at_once(self):
        key = self.shader("--link", "sky.vert", "sky.frag", "--attribute", "0=r8g8b8a8_snorm", "--blend", "alpha",
                          "--attachment", "0 = VK_FORMAT_B8G8R8A8_SRGB", "--attachment", "2=none", "--samples", "4",
                          "--points")["key"]
        expected = {"attribute[0]": "R8G8B8A8_SNORM binding=0 offset=0", "attachment[0].format": "B8G8R8A8_SRGB",
                    "attachment[0].color_blend": "SRC_ALPHA,ONE_MINUS_SRC_ALPHA,ADD", "attachment[2].format": None,
                    "samples": "4", "points": "true"}
        self.assertEqual({name: key.get(name) for name in expected}, expected)
        for flag, wrong, cause in [("--attribute", "0=RGB8", "no VK_FORMAT_RGB8"), ("--samples", "3", "1 or 4"),
                                   ("--attachment", "8=R8_UNORM", "from 0 to 7"), ("--blend", "over", "is not off"),
                                   ("--attachment", "0=D16_UNORM", "can have the format"),
                                   ("--blend", "ONE,TWO", "no VK_BLEND_FACTOR_TWO")]:
            self.assert_refused(cause, "compile", "sky.frag", flag, wrong)

    def test_the_output_replaces_nothing_but_a_cache(self):
        self.assert_refused("not replaced", "compile", "scale.comp", "-o", "scale.comp")
        self.assertEqual(self.read("scale.comp").decode(), SCALE)

    def test_names_stay_text(self):
        self.write(ODD_NAME, SCALE)
        out = self.scoria("compile", ODD_NAME, "--asm", "--ir").stdout
        self.assertIn(f"; {ODD_NAME_PRINTED}:6", out)
        self.assertNotIn("\x1b", out)
        self.assertEqual(self.shader(ODD_NAME)["path"], ODD_NAME_IN_JSON)
