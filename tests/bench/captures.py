#!/usr/bin/python3
"""Times `beamctl capture` beside vcd2fst and sigrok-cli, and gives its peak memory.

Each figure is the least CPU time of three runs.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from harness import BEAMCTL, ROOT, beamctl


def measure(*command: str, runs: int = 3) -> tuple[float, float]:
    """Milliseconds of CPU, and megabytes. A child's peak is never less than this script's size."""
    results = []
    for _ in range(runs):
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0, command
        results.append(((usage.ru_utime + usage.ru_stime) * 1000, usage.ru_maxrss / 1000))
    return min(results)


def show(name: str, *options: str, other: list[str], runs: int = 3) -> None:
    ours, memory = measure(BEAMCTL, "capture", name, *options, runs=runs)
    theirs = measure(*other, runs=runs)[0]
    print(
        f"{' '.join([name, *options]):34} {os.path.getsize(name) / 1e6:7.1f} MB {ours:7.1f} ms"
        f" {memory:5.1f} MB of memory {theirs / ours:5.1f} times as fast as {other[0]}"
    )


def show_vcd(name: str, *options: str, runs: int = 3) -> None:
    show(name, *options, other=["vcd2fst", name, "out.fst"], runs=runs)


def main() -> None:
    tour = "render", "--scene", "raybox", "--tour", "--frames"
    beamctl(*tour, 8, "-o", "clock.vcd")
    beamctl(*tour, 100, "--no-clock", "-o", "no-clock.vcd")
    beamctl("render", "--scene", "nyancat", "--frames", 300, "--no-clock", "-o", "cat.vcd")
    subprocess.run(["iverilog", "-o", "bars", ROOT / "tests/cli/tiny_vga.v"], check=True)
    subprocess.run(["vvp", "bars"], check=True, stdout=subprocess.DEVNULL)
    for name in "bars.vcd", "clock.vcd", "no-clock.vcd", "cat.vcd":
        show_vcd(name, "-o", "frame.png")
    show_vcd("clock.vcd", "--against", "raybox")
    show_vcd("no-clock.vcd", "--against", "raybox")
    show_vcd("cat.vcd", "--against", "nyancat")

    beamctl(*tour, 3, "--no-clock", "-o", "short.vcd")
    subprocess.run("sigrok-cli -I vcd:downsample=10 -i short.vcd -o chip.sr".split(), check=True)
    subprocess.run("sigrok-cli -i chip.sr -O csv > chip.csv", shell=True, check=True)
    show("chip.sr", other="sigrok-cli -i chip.sr -O binary".split())
    show("chip.csv", other="sigrok-cli -I csv -i chip.csv -O null".split(), runs=1)

    beamctl(*tour, 85, "-o", "large.vcd")
    show_vcd("large.vcd", runs=1)


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    main()
