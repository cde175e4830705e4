#!/usr/bin/python3
"""Times the control socket, beamctl and the reading of the configuration, small and large.

A frame counts as missed when `watch`, on another connection, skips its number.
"""

import contextlib
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from harness import BEAMCTL, BEAMD, Daemon, recording

POVS = [row["pov"] for row in recording("raybox-frames.tsv")]
FORMS: dict[str, Callable[[int], str]] = {
    "pov --angle": lambda n: f"pov 11.5 10.5 --angle {n * 0.37:.2f}\n",
    "pov, six numbers": lambda n: f"pov {n % 1500 / 100:.4f} 10.5 0.7188 -0.6934 0.3457 0.3594\n",
    "spi pov": lambda n: f"spi pov {POVS[n % len(POVS)]}\n",
}
COMMANDS = [
    "pov 11.5 10.5 --angle 135",
    "sky #5555ff",
    "pin debug off",
    "reset",
    "scene raybox",
    "status",
    "status --json",
    "reload",
    "sync",
    "screenshot",
]


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_ms(work: Callable[[], object], runs: int) -> float:
    return 1000 * statistics.median(seconds_of(work) for _ in range(runs))


def private_kib(daemon: Daemon) -> str:
    text = Path(f"/proc/{daemon.process.pid}/smaps_rollup").read_text()
    return str(re.findall(r"Anonymous: *(\d+)", text)[0])


@contextlib.contextmanager
def watching(daemon: Daemon, frames: list[int]) -> Iterator[None]:
    command = [BEAMCTL, "--socket", str(daemon.socket), "watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watcher:
        assert watcher.stdout
        frames.append(int(watcher.stdout.readline().split()[0]))
        yield
        daemon.ctl("watch", 2)
        watcher.terminate()
        frames.extend(int(line.split()[0]) for line in watcher.stdout)


def time_writes(daemon: Daemon, form: str, count: int) -> None:
    script = daemon.folder / "script"
    script.write_text("".join(map(FORMS[form], range(10_000))) * (count // 10_000))
    frames: list[int] = []
    with watching(daemon, frames), open(script) as lines:
        seconds = seconds_of(partial(daemon.ctl, "-", stdin=lines))
    total = frames[-1] - frames[0] + 1
    print(
        f"{form:18}{count:10,}{seconds:9.2f}{count / seconds:12,.0f}"
        f"{total - len(frames):7} of {total:<5}{private_kib(daemon):>8}"
    )


def time_round_trips(daemon: Daemon, commands: list[str]) -> None:
    for command in commands:
        words = command.split() + [str(daemon.folder / "a.png")] * (command == "screenshot")
        on_socket = median_ms(partial(daemon.ask, command), 31)
        print(f"{command:28}{on_socket:10.3f}{median_ms(partial(daemon.ctl, *words), 15):10.2f}")


def time_beside_a_flood(daemon: Daemon) -> None:
    command = [BEAMCTL, "--socket", str(daemon.socket), "-"]
    with subprocess.Popen(["yes", FORMS["pov --angle"](1)], stdout=subprocess.PIPE) as source:
        with subprocess.Popen(command, stdin=source.stdout) as flood:
            daemon.ctl("watch", 6)
            time_round_trips(daemon, ["status --json", "sync"])
            flood.terminate()
        source.terminate()


def time_configuration(folder: Path, lines: int) -> None:
    path = folder / "large.conf"
    path.write_text("[kiosk]\n" + "idle=10\n" * lines)
    command = [BEAMD, "--config", str(path), "--check-config"]
    run = partial(subprocess.run, command, check=True, capture_output=True)
    print(f"{lines:7,} lines{median_ms(run, 5):10.1f} ms")


def main() -> None:
    with Daemon("--scene", "raybox") as daemon:
        print(f"{'beamctl -':18}{'writes':>10}{'s':>9}{'a second':>12}  frames missed  daemon KiB")
        for form in FORMS:
            for count in (200_000, 2_000_000):
                time_writes(daemon, form, count)
        print(f"\n{'round trip, median ms':28}{'socket':>10}{'beamctl':>10}")
        time_round_trips(daemon, COMMANDS)
        print("\nbeside a client that floods")
        time_beside_a_flood(daemon)
        print("\nbeamd --check-config")
        for lines in (100, 10_000, 100_000):
            time_configuration(daemon.folder, lines)


if __name__ == "__main__":
    main()
