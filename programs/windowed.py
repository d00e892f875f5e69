"""Programs that are judged by what they put on the screen. Each check returns what it saw."""

import os

from programs import install
from programs.session import HEIGHT, WIDTH, Picture, Session


def vkcube(session: Session) -> str:
    def shows_cube(screen: Picture) -> bool:
        teal = screen.share(lambda red, green, blue: green > red + 20 and blue > red + 20)
        return teal > 0.005 and screen.share(lambda *color: color == (51, 51, 51)) > 0.1

    session.confirm_device(session.run(["vkcube", "--c", "10"]))
    with session.start(["vkcube"]) as process:
        session.watch(process, "the cube", shows_cube)
    return "a textured cube on grey"


def mpv(session: Session) -> str:
    install.debian("desktop")
    bars = [(255, 0, 0), (0, 255, 0), (0, 0, 255)]

    def shows_bars(screen: Picture) -> bool:
        seen = [screen.at(WIDTH - 8, HEIGHT * (2 * row + 1) // 6) for row in range(3)]
        return all(abs(a - b) < 16 for pair in zip(seen, bars) for a, b in zip(*pair))

    options = ["--no-config", "--vo=gpu-next", "--gpu-context=x11vk", f"--vulkan-device={session.device_name}", "-v"]
    video = "av://lavfi:rgbtestsrc=size=640x360,format=yuv420p"
    with session.start(["mpv", *options, f"--geometry={WIDTH}x{HEIGHT}+0+0", video]) as process:
        session.watch(process, "the video", shows_bars)
    session.confirm_device(session.find(r"Device Name: (.*)", session.output()))
    return "red, green and blue bars, scaled up from YUV"


def vkd3d(session: Session) -> str:
    install.debian("desktop")

    def shows_gears(screen: Picture) -> bool:
        return all(screen.share(lambda *color: color[i] > 60 + sum(color) - color[i]) > 0.001 for i in range(3))

    with session.start(["vkd3d-gears"], VKD3D_DEBUG="trace") as process:
        session.watch(process, "three gears", shows_gears)
    session.confirm_device(session.output())
    return "a red, a green and a blue gear"


def warzone(session: Session) -> str:
    install.debian("desktop")

    def shows_map(screen: Picture) -> bool:
        """The loading screens have no blue panel in the corner."""
        red, green, blue = screen.at(8, HEIGHT - 132)
        grass = screen.share(lambda red, green, blue: green > red > blue)
        return blue > 40 + max(red, green) and grass > 0.05 and len(set(screen.colors())) > 5000

    # It is kept off the network, where it would look for news and updates.
    offline = ["unshare", "--net"] + ([] if os.geteuid() == 0 else ["--map-current-user"])
    options = ["--gfxbackend=vulkan", "--nosound", "--window", f"--resolution={WIDTH}x{HEIGHT}", "--game=TUTORIAL3"]
    command = [*offline, "/usr/games/warzone2100", *options, "--debug=3d"]
    with session.start(command, SDL_X11_XCB_LIBRARY="libX11-xcb.so.1") as process:
        session.watch(process, "the tutorial's map", shows_map)
    session.confirm_device(session.output())
    return "the tutorial's map"
