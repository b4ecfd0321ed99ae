"""Runs `glassbox view` in a real window, on an X server of its own, with real clicks and keys.

Usage: window_test.py GLASSBOX. The exit status is 77 if Xvfb, xdotool or Pillow is missing.
"""
import contextlib
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

Color = tuple[int, int, int]
Box = tuple[int, int, int, int]
RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
# The dot at a test that passed, and the cross at one that failed.
PASSED, FAILED = (104, 204, 128), (255, 112, 104)


@contextlib.contextmanager
def running(process: "subprocess.Popen[bytes]") -> Iterator["subprocess.Popen[bytes]"]:
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def wait_until(what: str, done: Callable[[], object]) -> None:
    limit = time.monotonic() + 120
    while not done():
        if time.monotonic() > limit:
            sys.exit(f"gave up waiting until {what}")
        time.sleep(0.1)


class Screen:
    def __init__(self, display: str) -> None:
        self.display = display

    def xdotool(self, *words: object) -> str:
        return subprocess.run(["xdotool", *map(str, words)], env={**os.environ, "DISPLAY": self.display}, check=True,
                              stdout=subprocess.PIPE, text=True, timeout=120).stdout.strip()

    def box_of(self, color: Color, region: Box = (0, 0, 1280, 520)) -> Box | None:
        """Around the pixels of this colour, measured from the region's corner."""
        grab, chops = importlib.import_module("PIL.ImageGrab"), importlib.import_module("PIL.ImageChops")
        red, green, blue = (band.point([255 * (code == wanted) for code in range(256)])
                            for band, wanted in zip(grab.grab(region, xdisplay=self.display).split(), color))
        box: Box | None = chops.darker(chops.darker(red, green), blue).getbbox()
        return box

    def width_of(self, color: Color) -> int:
        box = self.box_of(color, (0, 0, 880, 520))
        return box[2] - box[0] if box else 0


@contextlib.contextmanager
def x_server(size: str) -> Iterator[Screen]:
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", f"{size}x24"]
    with running(subprocess.Popen(command, stdout=subprocess.PIPE)) as server:
        assert server.stdout
        yield Screen(f":{int(server.stdout.readline())}")


def use_inspector(screen: Screen, folder: Path) -> None:
    wait_until("the picture shows", lambda: screen.width_of(RED) > 100)
    window = screen.xdotool("search", "--sync", "--name", "window.json - glassbox inspector")
    screen.xdotool("windowfocus", "--sync", window)

    side_panel = (900, 0, 1280, 250)
    picture = screen.box_of(BLUE)
    assert picture and not screen.box_of(FAILED, side_panel)
    screen.xdotool("mousemove", picture[0] + 30, picture[1] + 30, "click", 1)
    wait_until("the history marks the tests", lambda: all(screen.box_of(mark, side_panel) for mark in (FAILED, PASSED)))

    screen.xdotool("key", "Escape", "Home")
    wait_until("only the clear shows", lambda: screen.width_of(YELLOW) > 100 and not screen.width_of(RED))
    screen.xdotool("key", "End")
    shader = folder / "square.frag"
    shader.write_text(shader.read_text().replace("color = dyed;", "color = dyed.grba;"))
    wait_until("the saved shader shows", lambda: screen.width_of(GREEN) > 100)

    width = screen.width_of(GREEN)
    screen.xdotool("windowsize", window, 1000, 600)
    wait_until("the picture fits the smaller window", lambda: 0 < screen.width_of(GREEN) < width)
    screen.xdotool("key", "F12")
    wait_until("the screenshot is saved", (folder / "glassbox-screenshot-1.png").exists)
    assert importlib.import_module("PIL.Image").open(folder / "glassbox-screenshot-1.png").size == (1000, 600)
    screen.xdotool("key", "ctrl+q")


def main() -> int:
    command = [str(Path(sys.argv[1]).resolve()), "view", "window.json"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree(Path(__file__).parent / "data", Path(name) / "frame"))
        # Nothing here may find the user's own desktop.
        headless = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "WAYLAND_DISPLAY")}
        headless |= {"XDG_RUNTIME_DIR": name, "SDL_VIDEODRIVER": "x11,offscreen"}
        refused = subprocess.run(command, cwd=folder, env=headless, capture_output=True, text=True, timeout=120)
        assert refused.returncode == 2 and "there is no display" in refused.stderr, refused

        if not (shutil.which("Xvfb") and shutil.which("xdotool") and importlib.util.find_spec("PIL")):
            print("skipped: this needs Xvfb, xdotool and Pillow")
            return 77
        with x_server("1280x800") as screen, running(subprocess.Popen(
                [*command, "--scale", "1"], cwd=folder, env=headless | {"DISPLAY": screen.display})) as inspector:
            use_inspector(screen, folder)
            return inspector.wait(120)


if __name__ == "__main__":
    sys.exit(main())
