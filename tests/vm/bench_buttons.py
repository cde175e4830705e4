"""Times a button's press to the flip that shows it, on gpio-sim and vkms.

The kernel's trace stamps the flip, on the clock that stamps the press. The presses come at random
points of the refresh, to a picture that was still.
"""

import os
import random
import re
import statistics
import time
from pathlib import Path

from guest import GpioChip, modprobe, run, settle
from harness import Daemon

DEBUG, DEBOUNCE_MS, PRESSES = 24, 5, 100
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


def main():
    modprobe("vkms")
    settle()
    trace_flips()
    with GpioChip() as chip, Daemon("--scene", "raybox", output="drm") as daemon:
        for device in "display", "buttons":
            daemon.wait_for_device(device, "present")
        wire = os.open(chip.pull_file(DEBUG), os.O_WRONLY)
        levels = [b"pull-down", b"pull-up"] * (PRESSES // 2)
        times = [time_change(daemon, wire, level) for level in levels]
        print(daemon.device("display")["detail"])
    timed = sorted(each for each in times if each is not None)
    print(f"{len(timed)} of {PRESSES} changes made just one flip within 120 ms")
    print(
        f"press to flip: best {timed[0]:.1f} ms, median {statistics.median(timed):.1f} ms, "
        f"90% {timed[len(timed) * 9 // 10]:.1f} ms, worst {timed[-1]:.1f} ms"
    )
    print(f"target for the median: {1000 / 59.94 + DEBOUNCE_MS:.1f} ms")


if __name__ == "__main__":
    main()
