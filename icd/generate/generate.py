"""Generates the driver's entry points and its tables of extensions, features and properties."""

import argparse
from pathlib import Path

import capabilities
import entry_points
from registry import Registry


def read_list(name: str) -> list[str]:
    lines = (line.strip() for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registry", type=Path, help="vk.xml")
    parser.add_argument("output", type=Path, help="the folder to write to")
    options = parser.parse_args()

    registry = Registry(options.registry, read_list("extensions.txt"))
    files = {
        "entry_points.h": entry_points.header(registry),
        "entry_points.cpp": entry_points.source(registry),
        "capabilities.h": capabilities.header(registry),
        "capabilities.cpp": capabilities.source(registry),
    }
    options.output.mkdir(parents=True, exist_ok=True)
    for name, lines in files.items():
        text = "\n".join(["// Generated from vk.xml by icd/generate/.", *lines, ""])
        (options.output / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
