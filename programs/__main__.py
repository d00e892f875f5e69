"""Installs real programs, runs each on a driver, confirms that it took that driver, and checks its output."""

import argparse
import subprocess
import sys
import time
from pathlib import Path

from programs import install, readback, windowed
from programs.session import Failure, Session, x_server

BUILD = install.ROOT / "build/release"
FAILURES = (Failure, OSError, subprocess.SubprocessError)
CHECKS = {
    check.__name__: check
    for check in [windowed.vkcube, readback.chromium, readback.dawn, readback.wgpu, readback.zink, readback.ffmpeg,
                  windowed.mpv, windowed.vkd3d, readback.ggml, windowed.warzone]
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/programs", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(CHECKS)}; all by default")
    parser.add_argument("--device", choices=["cpu", "amd", "intel"], default="cpu", help="Scoria's device")
    parser.add_argument("--driver", type=Path, help="another driver's manifest")
    parser.add_argument("--output", type=Path, default=BUILD / "programs", help="the folder for logs and screenshots")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in CHECKS]:
        parser.error(f"there is no program {unknown[0]!r}; the programs are {', '.join(CHECKS)}")
    if options.driver and not options.driver.is_file():
        parser.error(f"{options.driver} is not a file")
    return options


def passes(name: str, display: str, options: argparse.Namespace) -> bool:
    folder = options.output.resolve() / (options.driver.stem if options.driver else options.device) / name
    manifest = (options.driver or BUILD / "scoria_icd.json").resolve()
    start = time.monotonic()
    try:
        seen = CHECKS[name](Session(manifest, display, folder, {"SCORIA_DEVICE": options.device}))
    except FAILURES as failure:
        print(f"{name:9} FAILED  {failure}; see {folder}", flush=True)
        return False
    print(f"{name:9} passed  {seen} ({time.monotonic() - start:.0f} s)", flush=True)
    return True


def main() -> int:
    options = parse_options()
    try:
        install.debian("screen")
        with x_server() as display:
            return 0 if all([passes(name, display, options) for name in options.names or CHECKS]) else 1
    except FAILURES as failure:
        print(f"programs: {failure}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
