"""Runs `scoria` in a temporary folder, with none of the caller's settings for Scoria or Vulkan."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["SCORIA_BUILD"])
SOURCE = Path(os.environ["SCORIA_SOURCE"])
SCORIA = BUILD / "bin/scoria"
DEMO = BUILD / "bin/scoria-demo"

SCALE = """#version 450
layout(local_size_x = 64) in;
layout(constant_id = 3) const float FACTOR = 2.0;
layout(binding = 1) buffer Data { float values[]; };
void main() {
  values[gl_GlobalInvocationID.x] *= FACTOR;
}
"""

# A terminal escape, a line break, a quote and a byte that is not UTF-8.
ODD_NAME = os.fsdecode(b'a\x1b[2J\n"\xff.comp')
ODD_NAME_PRINTED = 'a\\x1b[2J\\n"\\xff.comp'
ODD_NAME_IN_JSON = 'a\x1b[2J\n"\ufffd.comp'


def environment(variables=None):
    return {k: v for k, v in os.environ.items() if not k.startswith(("SCORIA_", "VK_"))} | (variables or {})


class ToolTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="scoria's test ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.folder / name).read_bytes()

    def call(self, *command, code=0, stdin="", env=None):
        """The output must be valid UTF-8."""
        result = subprocess.run(command, cwd=self.folder, env=environment(env), input=stdin, capture_output=True,
                                encoding="utf-8")
        self.assertEqual(result.returncode, code, result.stdout + result.stderr)
        return result

    def scoria(self, *arguments, **options):
        return self.call(SCORIA, *arguments, **options)

    def json(self, *arguments, **options):
        return json.loads(self.scoria(*arguments, "--json", **options).stdout)

    def assert_refused(self, cause, *arguments, code=2, **options):
        self.assertIn(cause, self.scoria(*arguments, code=code, **options).stderr)
