"""Times a button's press to its event's line and to the flip that shows it, on gpio-sim and vkms.

The kernel's trace stamps the flip, on the clock that stamps the press. The presses come at random
points of the refresh, to a picture that was still.
"""

import json
import os
import random
import re
import statistics
import time
from pathlib import Path

from guest import GpioChip, modprobe, run, settle
from harness import Client, Daemon

SPARE, DEBUG, DEBOUNCE_MS, PRESSES = 17, 24, 5, 100
TRACING = Path("/sys/kernel/tracing")


def trace_flips():
    run("mount", "-t", "tracefs", "none", TRACING, check=False)
    (TRACING / "trace_clock").write_text("mono")
    (TRACING / "events/drm/drm_vblank_event_delivered/enable").write_text("1")


def time_change(daemon, wire, level):
    """In milliseconds."""
    flips = daemon.device("display")["flips"]
    (TRACING / "trace").write_text("")
    time.sleep(random.uniform(0.03, 0.06))
    pressed = time.monotonic()
    os.pwrite(wire, level, 0)
    time.sleep(0.12)
    stamps = re.findall(r"(\d+\.\d+): drm_vblank_event_delivered", (TRACING / "trace").read_text())
    if len(stamps) != 1 or daemon.device("display")["flips"] != flips + 1:
        return None
    return (float(stamps[0]) - pressed) * 1000


def time_line(events, wire, level):
    """In milliseconds past the debounce, until the listener has read the line."""
    time.sleep(random.uniform(0.02, 0.04))
    pressed = time.monotonic()
    os.pwrite(wire, level, 0)
    line = events.lines.readline()
    taken = time.monotonic() - pressed
    assert json.loads(line.removeprefix("ok "))["line"] == SPARE, line
    return taken * 1000 - DEBOUNCE_MS


def time_round_trip(daemon):
    """The yardstick: a command that does nothing, to a daemon that was asleep."""
    time.sleep(random.uniform(0.02, 0.04))
    start = time.monotonic()
    daemon.ask("pin debug off")
    return (time.monotonic() - start) * 1000


def show(what, times):
    timed = sorted(each for each in times if each is not None)
    print(
        f"{what}: best {timed[0]:.1f} ms, median {statistics.median(timed):.1f} ms, "
        f"90% {timed[len(timed) * 9 // 10]:.1f} ms, worst {timed[-1]:.1f} ms, "
        f"of {len(timed)} in {len(times)}"
    )


def main():
    modprobe("vkms")
    settle()
    trace_flips()
    levels = [b"pull-down", b"pull-up"] * (PRESSES // 2)
    config = f"[buttons]\nline{SPARE} = report\n"
    with GpioChip() as chip, Daemon("--scene", "raybox", output="drm", config=config) as daemon:
        for device in "display", "buttons":
            daemon.wait_for_device(device, "present")
        print(daemon.device("display")["detail"])
        debug, spare = (os.open(chip.pull_file(line), os.O_WRONLY) for line in (DEBUG, SPARE))

        events = Client(daemon.socket)
        events.socket.sendall(b"events\n")
        daemon.ask("sync")
        times = [time_line(events, spare, level) for level in levels]
        show("press to line, past the debounce", times)
        events.close()
        print("target for the median: 2.0 ms")
        show("a command's round trip", [time_round_trip(daemon) for _ in levels])

        show("press to flip", [time_change(daemon, debug, level) for level in levels])
        print(f"target for the median: {1000 / 59.94 + DEBOUNCE_MS:.1f} ms")


if __name__ == "__main__":
    main()
