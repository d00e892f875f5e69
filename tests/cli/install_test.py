import json
import os
import re

from tool import BUILD, SOURCE, ToolTest

COMMANDS = [["devices"], ["run"], ["compile"], ["opt"]] + [
    ["cache", name] for name in ["list", "show", "verify", "diff", "merge", "prune"]]


class InstallTest(ToolTest):
    def test_an_installation_works_after_it_is_moved(self):
        self.call(os.environ["CMAKE"], "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "moved")
        scoria = prefix / "bin/scoria"

        manifest = prefix / "share/vulkan/icd.d/scoria_icd.x86_64.json"
        self.assertEqual(json.loads(self.call(scoria, "devices", "--json").stdout)["manifest"], str(manifest))
        self.assertIn("Scoria CPU", self.call(prefix / "bin/scoria-demo").stdout)
        self.assertTrue(self.read("demo.png").startswith(b"\x89PNG"))
        self.call(scoria, "compile", prefix / "share/scoria/demo.comp")
        self.assertTrue((prefix / "share/man/man1/scoria.1").is_file())

        [library] = prefix.glob("lib*/**/libvulkan_scoria.so")
        library.unlink()
        self.assertIn("libvulkan_scoria.so", self.call(scoria, "devices", code=1).stdout)
        manifest.unlink()
        self.assertIn("scoria_icd*.json", self.call(scoria, "run", "--", "true", code=2).stderr)


class HelpTest(ToolTest):
    def test_every_command_has_examples_and_every_flag_is_documented(self):
        man_page = (BUILD / "scoria.1").read_text().replace("\\-", "-")
        manual = (SOURCE / "docs/cli.md").read_text()
        for command in COMMANDS:
            text = self.scoria(*command, "--help").stdout
            self.assertRegex(text, rf"Examples?:\n  scoria {' '.join(command)}")
            for flag in re.findall(r"(?m)^  (?:-\w,)?(--[a-z-]+)", text):
                self.assertIn(flag, man_page)
                self.assertIn(flag, manual)

    def test_a_mistyped_command_line_points_to_the_help(self):
        self.assert_refused("Usage:")
        self.assert_refused("Usage: scoria cache", "cache")
        self.assert_refused("scoria --help", "frobnicate")
        self.assert_refused("scoria cache list --help", "cache", "list")
