#!/usr/bin/python3
"""Times render, replay, screenshot, compare and the beam view through the commands that users call.

Each figure is the best of a few runs. CPU time is user and system together, and unlike the time
on the clock it leaves out the wait for the disk.
"""

import contextlib
import io
import resource
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from harness import VECTORS, Daemon, beamctl

RENDERS = [
    ("raybox", "a.raw"),
    ("raybox", "a.png"),
    ("nyancat --frame 1000000000000", "a.png"),
    ("raybox --tour --frame 1000000", "a.png"),
    ("compare --map", "a.png"),
    ("raybox --beam 330,290", "a.png"),
    ("silicon --upright --scale 8", "a.png"),
    ("nyancat", "a.gif"),
    ("nyancat --frames 1000", "a.gif"),
    ("raybox --upright --scale 0.5 --frames 100", "a.gif"),
    ("raybox --frames 1000", "a.gif"),
    ("compare --frames 1000", "a.gif"),
    ("raybox", "a.vcd"),
    ("raybox --tour --frames 30", "a.vcd"),
    ("nyancat --frames 30", "a.vcd"),
    ("raybox --tour --frames 600 --no-clock", "a.vcd"),
]

FILMS = [
    ("--upright", "a.gif", 2),
    ("--upright", "a.gif", 60),
    ("--scene compare --fps 50", "a.gif", 10),
    ("--layout exhibit --size 1920x1080", "a.gif", 5),
    ("--upright", "a.png", 600),
    ("--no-clock", "a.vcd", 10),
    ("--scene silicon", "a.vcd", 1),
]

SHOWS = [
    ("raybox", ["pin inc_px on"]),
    ("compare", ["pin inc_px on"]),
    ("raybox", ["beam speed 800"]),
    ("raybox", ["beam speed full"]),
    ("nyancat", ["beam speed 800"]),
    ("nyancat", ["beam speed full"]),
    ("raybox", ["beam pause"]),
]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def best_of_runs(*arguments: object) -> tuple[float, float]:
    """Seconds on the clock and of CPU."""
    runs: list[tuple[float, float]] = []
    while len(runs) < 2 or (len(runs) < 20 and sum(wall for wall, _ in runs) < 0.5):
        start, used = time.perf_counter(), children_seconds()
        beamctl(*arguments)
        runs.append((time.perf_counter() - start, children_seconds() - used))
    return min(wall for wall, _ in runs), min(cpu for _, cpu in runs)


def report(what: str, times: tuple[float, float], note: str) -> None:
    print(f"{what:66} {times[0] * 1e3:8.1f} ms {times[1] * 1e3:8.1f} ms CPU  {note}", flush=True)


def time_renders(folder: Path) -> None:
    for options, name in RENDERS:
        times = best_of_runs("render", "--scene", *options.split(), "-o", folder / name)
        size = (folder / name).stat().st_size
        report(f"render --scene {options} -o {name}", times, f"{size / 1e3:,.0f} kB")


def time_films(folder: Path) -> None:
    """A walk as `record` prints it, with another view in every frame."""
    for options, name, seconds in FILMS:
        views = (f"pov 11.5 10.5 --angle {n * 0.9:.1f}\nsync\n" for n in range(60 * seconds))
        (folder / "walk").write_text("".join(views))
        arguments = ["--script", folder / "walk", *options.split(), "-o", folder / name]
        times = best_of_runs("render", *arguments)
        note = f"{seconds / times[1]:.1f} times real time"
        report(f"render --script {options} -o {name}, of {seconds} s", times, note)


def scripts() -> dict[str, str]:
    reset = "8 0 04 10\n=\n"
    word = "".join(f"3 1 {bit % 3 & 2} 10\n3 1 {bit % 3 & 2 | 1} 10\n" for bit in range(74))
    recordings = "".join(path.read_text() for path in sorted((VECTORS / "pins").glob("*.pins")))
    holds = "\n".join(line for line in recordings.splitlines() if not line.startswith("="))
    return {
        "one frame": f"{reset}420000 1 04 10\n=\n",
        "every recording, joined": f"=\n{holds}\n=\n",
        "a new view in each of 1,000 frames": reset + f"{word}419556 1 04 10\n=\n" * 1000,
        "1,000 frames with debug and reg": f"{reset}420000000 1 4c 10\n=\n",
        "SPI without a pause": reset + word * 10000 + "=\n",
    }


def time_replays(folder: Path) -> None:
    for name, text in scripts().items():
        (folder / "a.pins").write_text(text)
        clocks = sum(int(line.split()[0]) for line in text.splitlines() if line[:1].isdigit())
        for scene in ("raybox", "silicon"):
            times = best_of_runs("replay", "--scene", scene, folder / "a.pins")
            rate = f"{clocks / times[1] / 1e6:.0f} million clocks a second"
            report(f"replay --scene {scene}: {name}", times, rate)


def daemon_seconds(daemon: Daemon) -> float:
    return int(Path(f"/proc/{daemon.process.pid}/schedstat").read_text().split()[0]) / 1e9


def time_shows(folder: Path) -> None:
    for scene, commands in SHOWS:
        # The harness prints each daemon's log.
        with contextlib.redirect_stdout(io.StringIO()), Daemon("--scene", scene) as daemon:
            for command in [*commands, "sync"]:
                daemon.ask(command)
            start, used = time.perf_counter(), daemon_seconds(daemon)
            time.sleep(1)
            share = (daemon_seconds(daemon) - used) / (time.perf_counter() - start)
            times = best_of_runs("--socket", daemon.socket, "screenshot", folder / "a.png")
        note = f"the daemon shows it with {share:.2%} of a core"
        report(f"screenshot a.png of {scene}, {', '.join(commands)}", times, note)


def main() -> None:
    parts = {"render": time_renders, "film": time_films, "replay": time_replays, "daemon": time_shows}
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or parts:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
