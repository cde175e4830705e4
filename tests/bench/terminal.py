#!/usr/bin/python3
"""Bytes and CPU time a frame of the terminal output, on a pty that is read as fast as it fills."""

import select
import sys
import time
from pathlib import Path
from subprocess import DEVNULL

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from harness import Daemon
from pseudo_terminal import PseudoTerminal

SECONDS = 2


def totals(daemon: Daemon) -> list[int]:
    display = daemon.device("display")
    cpu_ns = int(Path(f"/proc/{daemon.process.pid}/schedstat").read_text().split()[0])
    return [display["flips"], display["bytes"], cpu_ns]


def drain(terminal: PseudoTerminal, seconds: float) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        select.select([terminal.master], [], [], 0.1)
        terminal.read()


def measure(scene: str, columns: int, rows: int, colours: str) -> None:
    terminal = PseudoTerminal(columns, rows)
    session = terminal.session(COLORTERM=colours)
    with Daemon("--scene", scene, output="terminal", stderr=DEVNULL, **session) as daemon:
        daemon.reply("pin inc_px on")
        drain(terminal, 0.2)
        before = totals(daemon)
        drain(terminal, SECONDS)
        frames, sent, cpu_ns = (after - start for after, start in zip(totals(daemon), before))
    terminal.close()
    print(
        f"{scene:8} {columns:4}x{rows:<4} {colours:10} {frames / SECONDS:5.1f} frames/s",
        f"{sent / frames:8.0f} bytes {cpu_ns / frames / 1e3:6.0f} us of CPU a frame",
    )


for scene in ("raybox", "nyancat"):
    measure(scene, 80, 24, "256")
    measure(scene, 240, 67, "256")
    measure(scene, 240, 67, "truecolor")
    measure(scene, 640, 320, "truecolor")
