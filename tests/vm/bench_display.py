"""On vkms: flips a second, the time from a write to its flip, and how soon a screen lights up."""

import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from subprocess import DEVNULL

from guest import cpu_seconds, modprobe
from harness import Daemon
from screens import RESTLESS, display, set_moving, wait_for_display

WRITES = 200


def start(scene: str) -> Daemon:
    config = RESTLESS + "[display]\nmode = chip\n"
    return Daemon("--scene", scene, output="drm", config=config, stderr=DEVNULL)


def time_to_light(daemon: Daemon, cause: str, remove_cause: Callable[[], object]) -> None:
    remove_cause()
    began = time.monotonic()
    wait_for_display(daemon, "present")
    daemon.ask("sync")
    print(f"light after {cause:24} {time.monotonic() - began:6.2f} s")


def lighting() -> None:
    with start("raybox") as daemon:
        time_to_light(daemon, "a late driver", lambda: modprobe("vkms"))
        status = next(Path("/sys/class/drm").glob("card0-Virtual-*/status"))
    status.write_text("off")
    with start("raybox") as daemon:
        time_to_light(daemon, "a screen with no event", lambda: status.write_text("detect"))
    with open("/dev/dri/card0") as desktop, start("raybox") as daemon:
        time_to_light(daemon, "another master", desktop.close)


def flip_rate(scene: str) -> None:
    with start(scene) as daemon:
        set_moving(daemon)
        daemon.ask("sync")
        cpu = cpu_seconds(daemon.process.pid)
        flips, began = display(daemon)["flips"], time.monotonic()
        time.sleep(10)
        flips, seconds = display(daemon)["flips"] - flips, time.monotonic() - began
        cpu = cpu_seconds(daemon.process.pid) - cpu
        print(f"{scene:8} {flips / seconds:6.1f} flips/s, {cpu / flips * 1e3:.2f} ms of CPU each")


def write_to_flip(moving: bool, after_seconds: int = 0) -> None:
    period, pauses, delays = 420000 / 25.175e6, random.Random(1), []
    with start("raybox") as daemon:
        set_moving(daemon, moving)
        time.sleep(after_seconds)
        for write in range(WRITES):
            time.sleep(period * (1 + pauses.random()))
            began = time.monotonic()
            daemon.client.socket.sendall(f"sky {write % 64}\n".encode())
            daemon.ask("sync")
            daemon.client.lines.readline()
            delays.append((time.monotonic() - began) / period)
    median, worst = statistics.median(delays), statistics.quantiles(delays, n=20)[-1]
    case = f"{'moving' if moving else 'still':6} after {after_seconds:2} s:"
    print(f"write to flip, {case} median {median:.2f}, 95% {worst:.2f} refresh periods")


lighting()
flip_rate("raybox")
flip_rate("nyancat")
write_to_flip(moving=False)
write_to_flip(moving=True)
# The pacer starts with the longest lead, and remembers the slow first frames for ten seconds.
write_to_flip(moving=True, after_seconds=11)
