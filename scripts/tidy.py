#!/usr/bin/env python3
"""Runs clang-tidy on every source of a built preset, skipping those that have passed with the same input.

A pass is remembered as an empty file under ~/.cache/scoria/tidy, named by a hash of the tool's version, its
configuration, the compile command and the preprocessed source. Every checkout shares them.
"""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "scoria" / "tidy"
# From version 21 on, it does not search system headers, which took most of its time. Warnings are the compiler's
# job, and Clang has some of its own for GCC's standard library.
TIDY = ["clang-tidy-22", "--quiet", "--extra-arg=-w"]
# Keeps comments, macros, spacing and #include lines, since checks read all of these.
PREPROCESS = ["-E", "-fdirectives-only", "-C", "-dI", "-w"]


@dataclass(frozen=True)
class Unit:
    source: Path
    directory: Path
    command: list[str]


def flags_of(command: str) -> list[str]:
    """The compile command without its output, and without the precompiled header, which would hide missing includes."""
    words = shlex.split(command)
    with_value = {i + step for i, word in enumerate(words) if word in ("-o", "-include") for step in (0, 1)}
    return [word for i, word in enumerate(words) if i not in with_value and word != "-fpch-preprocess"]


def own_units(build: Path) -> list[Unit]:
    """The translation units that are neither generated nor another project's."""
    units = [
        Unit(Path(entry["file"]).resolve(), Path(entry["directory"]), flags_of(entry["command"]))
        for entry in json.loads((build / "compile_commands.json").read_text())
    ]
    return [unit for unit in units if unit.source.is_relative_to(ROOT) and not unit.source.is_relative_to(build)]


def cache_key(unit: Unit, version: bytes) -> str:
    preprocess = unit.command + PREPROCESS
    text = subprocess.check_output(preprocess, cwd=unit.directory)
    configurations = [folder / ".clang-tidy" for folder in unit.source.parents if folder.is_relative_to(ROOT)]
    parts = [version, shlex.join(TIDY + preprocess).encode(), text]
    parts += [path.read_bytes() for path in configurations if path.exists()]
    return hashlib.sha256(b"\0".join(parts).replace(bytes(ROOT), b"")).hexdigest()


def check(unit: Unit, version: bytes) -> str:
    """Returns "cached", "passed" or "failed"."""
    marker = CACHE / cache_key(unit, version)
    if marker.exists():
        return "cached"
    flags = unit.command[1:unit.command.index("-c")]
    command = [*TIDY, str(unit.source), "--", *flags]
    result = subprocess.run(command, cwd=unit.directory, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        print(f"{unit.source}:\n{result.stdout}", flush=True)
        return "failed"
    marker.touch()
    return "passed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder, such as build/debug")
    parser.add_argument("paths", type=Path, nargs="*", default=[ROOT], help="check only these files or folders")
    arguments = parser.parse_args()

    build = arguments.build.resolve()
    units = [unit for unit in own_units(build) if any(unit.source.is_relative_to(p.resolve()) for p in arguments.paths)]
    if not units:
        parser.error("no source to check")

    CACHE.mkdir(parents=True, exist_ok=True)
    version = subprocess.check_output([TIDY[0], "--version"])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        outcomes = list(pool.map(lambda unit: check(unit, version), units))
    print("clang-tidy:", ", ".join(f"{outcomes.count(kind)} {kind}" for kind in ("cached", "passed", "failed")))
    return 1 if "failed" in outcomes else 0


if __name__ == "__main__":
    sys.exit(main())
