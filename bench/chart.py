#!/usr/bin/env python3
"""Draws docs/performance.svg: scripts/bench --json | bench/chart.py > docs/performance.svg"""

import json
import math
import sys
from xml.etree.ElementTree import Element, SubElement, indent, tostring

ROW, LEFT, PER_DOUBLING, DOUBLINGS = 26, 130, 80, 6
BARS = [("run_ms", "run or frame time", "#c2410c"), ("compile_ms", "compile time", "#94a3b8")]


def add(parent: Element, tag: str, text: str = "", **attributes: object) -> None:
    SubElement(parent, tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()}).text = text


def place(ratio: float) -> int:
    return round(LEFT + PER_DOUBLING * math.log2(ratio))


def main() -> None:
    report = json.load(sys.stdin)
    rows = report["workloads"] | report["scenes"]
    if not rows or any("ratio" not in row for row in rows.values()):
        sys.exit("chart.py: the report needs workloads or scenes, measured beside a peer")
    top, bottom = 56, 56 + ROW * len(rows)
    width, height = place(2**DOUBLINGS) + 40, bottom + 24
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "width": str(width), "height": str(height),
                          "font-family": "sans-serif", "font-size": "12"})
    add(svg, "rect", width=width, height=height, fill="white")
    add(svg, "text", "The better peer's time over Scoria's (logarithmic)", x=LEFT, y=20, font_size=14)
    for doubling in range(DOUBLINGS + 1):
        x = place(2**doubling)
        add(svg, "line", x1=x, x2=x, y1=top, y2=bottom, stroke="#e2e8f0")
        add(svg, "text", f"{2**doubling}x", x=x, y=bottom + 16, text_anchor="middle")
    for index, (key, title, color) in enumerate(BARS):
        add(svg, "rect", x=LEFT + 160 * index, y=32, width=10, height=10, fill=color)
        add(svg, "text", title, x=LEFT + 160 * index + 16, y=41)
        for number, row in enumerate(rows.values()):
            ratio, y = row["ratio"][key], top + ROW * number + 11 * index
            add(svg, "rect", x=min(LEFT, place(ratio)), y=y, width=abs(place(ratio) - LEFT), height=10, fill=color)
            add(svg, "text", f"{ratio:.1f}", x=max(LEFT, place(ratio)) + 4, y=y + 9, font_size=10)
    for number, name in enumerate(rows):
        add(svg, "text", name, x=LEFT - 8, y=top + ROW * number + 15, text_anchor="end")
    indent(svg)
    print(tostring(svg, encoding="unicode"))


if __name__ == "__main__":
    main()
