"""One driver and a private X server, on which programs run."""

import os
import re
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]
Color = tuple[int, int, int]

WIDTH, HEIGHT = 1280, 720
PATIENCE = 900  # Seconds.


class Failure(Exception):
    pass


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


@dataclass(frozen=True)
class Picture:
    rgb: bytes

    def at(self, x: int, y: int) -> Color:
        red, green, blue = self.rgb[3 * (y * WIDTH + x):][:3]
        return red, green, blue

    def colors(self) -> list[Color]:
        """Of every seventh pixel."""
        return list(zip(self.rgb[0::21], self.rgb[1::21], self.rgb[2::21]))

    def share(self, test: Callable[[int, int, int], bool]) -> float:
        colors = self.colors()
        return sum(test(*color) for color in colors) / len(colors)


@contextmanager
def x_server() -> Iterator[str]:
    """Gives the value of DISPLAY."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            number = server.stdout.readline().strip() if server.stdout else ""
            expect(number, "Xvfb did not start")
            yield f":{number}"
        finally:
            server.terminate()


class Session:
    """A program's home is `folder`, and all that it prints is added to log.txt there."""

    def __init__(self, manifest: Path, display: str, folder: Path, variables: Mapping[str, str]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self._log = folder / "log.txt"
        self._log.write_text("")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "WAYLAND_"))}
        self.environment = {
            **inherited,
            "DISPLAY": display,
            "HOME": str(folder),
            "XDG_RUNTIME_DIR": str(folder),
            "VK_DRIVER_FILES": str(manifest),
            "VK_ICD_FILENAMES": str(manifest),
            "NODEVICE_SELECT": "1",
            "MESA_SHADER_CACHE_DISABLE": "true",
            **variables,
        }
        # A conda prefix's lavapipe needs newer versions of these than a Debian program would load first.
        libraries = [manifest.parent / f"../../../lib/libxcb-{name}.so.0" for name in ("dri3", "present")]
        if own := [library for library in libraries if library.exists()]:
            self.environment["LD_PRELOAD"] = " ".join(map(str, own))
        self.device_name = self.find(r"deviceName += (.+)", self.run(["vulkaninfo", "--summary"]))

    @contextmanager
    def start(self, command: Command, **variables: str) -> Iterator["subprocess.Popen[bytes]"]:
        """Ends the program, and all that it started, on leaving."""
        with self._log.open("ab") as log:
            self._start_of_output = log.tell()
            process = subprocess.Popen(command, cwd=self.folder, env=self.environment | variables, stdout=log,
                                       stderr=log, stdin=subprocess.DEVNULL, start_new_session=True)
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def output(self) -> str:
        """Of the latest program, so far."""
        return self._log.read_bytes()[self._start_of_output:].decode(errors="replace")

    def run(self, command: Command, **variables: str) -> str:
        with self.start(command, **variables) as process:
            status = process.wait(PATIENCE)
        expect(status == 0, f"{Path(command[0]).name} exited with {status}")
        return self.output()

    def find(self, pattern: str, text: str) -> str:
        """The pattern's first group."""
        if match := re.search(pattern, text):
            return match[1].strip()
        raise Failure(f"nothing in the output matches {pattern!r}")

    def confirm_device(self, text: str) -> None:
        """Several programs fall back to another driver without a word."""
        expect(self.device_name in text, f"it did not take {self.device_name}")

    def screenshot(self) -> Picture:
        """Also saves it as screen.png."""
        path = self.folder / "screen.png"
        subprocess.run(["import", "-window", "root", f"png24:{path}"], env=self.environment, check=True)
        return Picture(subprocess.check_output(["convert", f"png:{path}", "-depth", "8", "rgb:-"]))

    def watch(self, process: "subprocess.Popen[bytes]", wanted: str, shows: Callable[[Picture], bool]) -> None:
        """Waits until the screen passes the test."""
        deadline = time.monotonic() + PATIENCE / 3
        while not shows(self.screenshot()):
            expect(process.poll() is None, f"it exited with {process.returncode} before it showed {wanted}")
            expect(time.monotonic() < deadline, f"the screen never showed {wanted}")
            time.sleep(1)
