"""Times real programs on Scoria and its peers. docs/performance.md gives the method."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from programs import install
from programs.readback import ZINK, multiply_with_ggml
from programs.session import Failure, Session, expect, x_server

Figures = dict[str, float]


def first_frame(session: Session) -> Figures:
    samples = []
    for _ in range(11):
        start = time.perf_counter()
        with session.start(["/usr/bin/time", "--format", "peak %M", "vkcube", "--c", "1"]) as process:
            expect(process.wait() == 0, "vkcube failed")  # With a timeout, Python would poll.
            samples.append((time.perf_counter() - start, float(session.find(r"peak (\d+)", session.output()))))
    session.confirm_device(session.output())
    seconds, kibibytes = (statistics.median(column) for column in zip(*samples))
    return {"first_frame_ms": 1000 * seconds, "first_frame_mib": kibibytes / 1024}


def glmark2(session: Session) -> Figures:
    install.debian("zink")
    output = session.run(["glmark2", "--benchmark", ":duration=1"], **ZINK)
    session.confirm_device(output)
    return {"glmark2_score": float(session.find(r"glmark2 Score: (\d+)", output))}


def ggml(session: Session) -> Figures:
    seconds = multiply_with_ggml(session, 512, 5)
    return {"ggml_first_ms": 1000 * seconds["first"], "ggml_later_ms": 1000 * seconds["later"]}


# SwiftShader lacks what Zink and ggml need.
MEASURES: dict[str, tuple[Callable[[Session], Figures], list[str]]] = {
    "first_frame": (first_frame, ["scoria", "lavapipe", "swiftshader"]),
    "glmark2": (glmark2, ["scoria", "lavapipe"]),
    "ggml": (ggml, ["scoria", "lavapipe"]),
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/bench --programs", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(MEASURES)}; all by default")
    parser.add_argument("--programs", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--scoria", type=Path, default=install.ROOT / "build/release/scoria_icd.json")
    parser.add_argument("--lavapipe", type=Path)
    parser.add_argument("--swiftshader", type=Path)
    parser.add_argument("--no-peers", action="store_true", help="measure Scoria alone")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in MEASURES]:
        parser.error(f"there is no measurement {unknown[0]!r}; they are {', '.join(MEASURES)}")
    return options


def measure(options: argparse.Namespace) -> dict[str, Figures]:
    """For each figure, each driver's value, and the ratio to the better peer."""
    table: dict[str, Figures] = {}
    install.debian("screen")
    with x_server() as display, tempfile.TemporaryDirectory() as folder:
        for name in options.names or MEASURES:
            run, drivers = MEASURES[name]
            for driver in drivers[:1] if options.no_peers else filter(vars(options).get, drivers):
                print(f"measuring {name} on {driver}", file=sys.stderr)
                session = Session(vars(options)[driver].resolve(), display, Path(folder), {"SCORIA_CACHE": "off"})
                for figure, value in run(session).items():
                    table.setdefault(figure, {})[driver] = value
    for figure, values in table.items():
        own, *peers = values.values()
        if peers:
            values["ratio"] = own / max(peers) if figure.endswith("_score") else min(peers) / own
    return table


def main() -> int:
    options = parse_options()
    try:
        table = measure(options)
    except (Failure, OSError, subprocess.SubprocessError) as failure:
        print(f"bench: {failure}", file=sys.stderr)
        return 2
    lines = [f"{figure:17}" + "".join(f"{name:>13} {value:9.2f}" for name, value in row.items())
             for figure, row in table.items()]
    print(json.dumps(table, indent=2) if options.json else "\n".join(lines))
    return 0


if __name__ == "__main__":
    sys.exit(main())
