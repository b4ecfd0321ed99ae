"""Measures the CPU time of the inspector's interface at 1600x900, in a real window under Xvfb. Linux only.

Usage: measure.py GLASSBOX INPUT [OPTION]...
"""
import os
import subprocess
import sys
import time
from pathlib import Path

from window_test import running, wait_until, x_server


def cpu_ms(process: int, thread: object = "*") -> float:
    files = Path(f"/proc/{process}/task").glob(f"{thread}/schedstat")
    return sum(int(file.read_text().split()[0]) for file in files) / 1e6


def cpu_ms_in(process: int, seconds: float) -> float:
    start = cpu_ms(process)
    time.sleep(seconds)
    return cpu_ms(process) - start


def main() -> None:
    command = [sys.argv[1], "view", *sys.argv[2:], "--scale", "1"]
    with x_server("1600x900") as screen, running(subprocess.Popen(
            command, env={**os.environ, "DISPLAY": screen.display, "SDL_VIDEODRIVER": "x11"})) as inspector:
        def settle() -> None:
            wait_until("it is idle", lambda: cpu_ms_in(inspector.pid, 1) < 2)

        def frame_time(what: str) -> None:
            # The moves are far enough apart for each to get a frame.
            settle()
            start, moves = cpu_ms(inspector.pid, inspector.pid), 30
            for move in range(moves):
                screen.xdotool("mousemove", 600 + move, 350, "sleep", 0.15)
            print(f"{what}: {(cpu_ms(inspector.pid, inspector.pid) - start) / moves:.1f} ms a frame")

        screen.xdotool("search", "--sync", "--name", "glassbox inspector", "windowfocus", "--sync")
        frame_time("as opened")
        screen.xdotool("click", 1, "key", "w")
        frame_time("with a history and an overlay")
        screen.xdotool("key", *["equal"] * 7)
        frame_time("zoomed in to the pixels")
        settle()
        print(f"idle: {cpu_ms_in(inspector.pid, 5) / 5:.2f} ms a second")


if __name__ == "__main__":
    main()
