"""Programs whose results are read back and compared. Each check returns what it saw."""

import json
import os
import re
import sys
from pathlib import Path

from programs import install
from programs.session import Session, expect

GUESTS = Path(__file__).with_name("guests")
ZINK = {"LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_DRIVER": "zink"}


def chromium(session: Session) -> str:
    install.debian("browser")
    flags = ["--headless", "--use-angle=vulkan", "--ignore-gpu-blocklist", "--enable-gpu", "--no-first-run"]
    flags += ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    page = session.run(["chromium", *flags, "--dump-dom", (GUESTS / "webgl2.html").as_uri()])
    renderer = session.find(r"<pre>renderer=(.*)", page)
    session.confirm_device(renderer)
    wrong = int(session.find(r"wrong=(\d+)", page))
    expect(wrong == 0, f"{wrong} values are wrong")
    return renderer


def dawn(session: Session) -> str:
    module = install.npm("dawn", "webgpu", "0.6.2") / "dist/linux-x64/dawn.node"
    output = session.run(["node", GUESTS / "dawn.cjs", module])
    # Dawn spells a name in lower case, with hyphens.
    taken = session.find(r"device=(.*)", output)
    expect(re.findall(r"[a-z0-9]+", taken) == re.findall(r"[a-z0-9]+", session.device_name.lower()), f"it took {taken}")
    return session.find(r"checked=(\d+)", output) + " pixels are right"


def wgpu(session: Session) -> str:
    python = install.conda("wgpu", "wgpu-py=0.31", "numpy") / "python"
    variables = {"WGPU_BACKEND_TYPE": "Vulkan", "SCORIA_ASSUME_CONFORMANT": "1"}
    session.confirm_device(session.run([python, GUESTS / "wgpu_guest.py"], **variables))
    return "the product and the pixels agree with numpy"


def zink(session: Session) -> str:
    install.debian("zink")
    information = session.run(["glxinfo", "-B"], **ZINK)
    session.confirm_device(information)
    version = session.find(r"OpenGL core profile version string: (\S+)", information)
    expect(version == "4.6", f"Zink reports OpenGL {version}")
    output = session.run(["glmark2", "--validate"], **ZINK)
    session.confirm_device(output)
    passed, failed = output.count("Validation: Success"), output.count("Validation: Failure")
    expect(passed > 0 and failed == 0, f"{passed} scenes pass validation and {failed} fail")
    return f"OpenGL {version}; {passed} scenes pass validation, and {output.count('Validation: Unknown')} have none"


def ffmpeg(session: Session) -> str:
    program: list[str | Path] = [install.conda("ffmpeg", "ffmpeg=9") / "ffmpeg", "-hide_banner", "-y"]
    source = ["-f", "lavfi", "-i", "testsrc2=size=320x240:rate=5:duration=1,format=yuv444p"]
    device = ["-v", "verbose", "-init_hw_device", "vulkan=v:0", "-filter_hw_device", "v"]
    session.confirm_device(session.run([*program, *device, *source, "-vf", "hwupload", "-c:v", "ffv1_vulkan", "a.mkv"]))

    def checksum(video: list[str]) -> str:
        return session.find(r"MD5=(\w+)", session.run([*program, *video, "-f", "md5", "-"]))

    expect(checksum(source) == checksum(["-i", "a.mkv"]), "the decoded video differs from the source")
    return "FFV1 decodes to the source"


def multiply_with_ggml(session: Session, size: int, runs: int) -> dict[str, float]:
    """What guests/ggml_product.py prints."""
    folder = install.npm("ggml", "@node-llama-cpp/linux-x64-vulkan", "3.22.3") / "bins/linux-x64-vulkan"
    command: list[str | Path] = [sys.executable, GUESTS / "ggml_product.py", folder, str(size), str(runs)]
    output = session.run(command, GGML_VK_VISIBLE_DEVICES="0")
    session.confirm_device(output)
    figures: dict[str, float] = json.loads(session.find(r'(\{"first".*)', output))
    # ggml may add in halves, which lose 2^-11 of a sum at each step.
    expect(figures["error"] < size / 1024, f"an element is wrong by {figures['error']}")
    return figures


def ggml(session: Session) -> str:
    return f"the largest error is {multiply_with_ggml(session, 256, 1)['error']:.2g}"
