import json
import re

from tool import BUILD, DEMO, SOURCE, ToolTest


def version_of(text):
    return tuple(map(int, text.split(".")))


class TarballTest(ToolTest):
    def setUp(self):
        super().setUp()
        version = self.scoria("--version").stdout.split()[1]
        tarball = BUILD / f"scoria-{version}-linux-x86_64.tar.gz"
        self.call("tar", "xf", tarball, "--strip-components=1")
        [self.driver] = self.folder.glob("lib*/**/libvulkan_scoria.so")
        self.tool = self.folder / "bin/scoria"

    def test_it_works_where_it_is_unpacked(self):
        manifest = json.loads(self.call(self.tool, "devices", "--json").stdout)["manifest"]
        self.assertEqual(manifest, str(self.folder / "share/vulkan/icd.d/scoria_icd.x86_64.json"))
        self.assertIn("Scoria CPU", self.call(self.tool, "run", "--", "vulkaninfo", "--summary").stdout)
        self.assertIn("demo.comp", self.call(self.tool, "run", "--explain-cache", "--", DEMO).stderr)

    def test_an_exception_inside_the_driver_becomes_an_error(self):
        result = self.call(self.tool, "devices", code=1, env={"SCORIA_DEVICE": "abacus"})
        self.assertIn("there is no device 'abacus'", result.stdout)

    def test_it_needs_only_the_glibc_that_the_manual_states(self):
        [stated] = re.findall(r"glibc (\d+\.\d+) or later", (SOURCE / "docs/install.md").read_text())
        for program in [self.driver, self.tool]:
            headers = self.call("objdump", "--private-headers", program).stdout
            needed = set(re.findall(r"NEEDED +(\S+)", headers))
            self.assertLessEqual(needed, {"libc.so.6", "libm.so.6", "ld-linux-x86-64.so.2"})
            self.assertLessEqual(max(map(version_of, re.findall(r"GLIBC_([\d.]+)", headers))), version_of(stated))
