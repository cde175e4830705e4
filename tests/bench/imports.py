#!/usr/bin/python3
"""Times `beamctl import`, small and large, and the daemon's loading of what it wrote.

Each figure is the best of three runs. CPU time leaves out the wait for the disk.
"""

import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PIL import Image, ImageChops

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from harness import Daemon, beamctl


def photo(width: int, height: int) -> Image.Image:
    """Smooth colours, which do not pass for pixel art."""
    noise = Image.frombytes("RGB", (24, 24), random.Random(1).randbytes(24 * 24 * 3))
    return noise.resize((width, height), Image.BICUBIC)


def gif(path: Path, picture: Image.Image, frames: int, step: int = 1) -> None:
    first = picture.quantize(256, Image.FASTOCTREE)
    rest = (ImageChops.offset(first, frame * step, 0) for frame in range(1, frames))
    first.save(path, save_all=True, append_images=rest, duration=40, optimize=False)


def make_sources(folder: Path) -> list[list[str]]:
    gif(folder / "12x64x64.gif", photo(64, 64), 12)
    gif(folder / "256x64x64.gif", photo(64, 64), 256)
    gif(folder / "25x640x480.gif", photo(640, 480), 25)
    gif(folder / "250x640x480.gif", photo(640, 480), 250)
    gif(folder / "25x640x640-pixel-art.gif", photo(64, 64).resize((640, 640), Image.NEAREST), 25, 10)
    photo(768, 64).save(folder / "strip-of-12.png")
    photo(4096, 4096).save(folder / "4096x4096.png", compress_level=1)
    sources = [[path.name] for path in sorted(folder.iterdir(), key=lambda p: p.stat().st_size)]
    return [*sources, ["256x64x64"], ["256x64x64", "--preview", "preview.gif"]]


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def best_ms(action: Callable[[], object]) -> tuple[float, float]:
    """On the clock, and of child processes' CPU."""
    runs = []
    for _ in range(3):
        clock, cpu = time.perf_counter(), cpu_seconds()
        action()
        runs.append(((time.perf_counter() - clock) * 1000, (cpu_seconds() - cpu) * 1000))
    return min(clock for clock, _ in runs), min(cpu for _, cpu in runs)


def main(folder: Path) -> None:
    for source in make_sources(folder):
        command = "import", *source, "-o", Path(source[0]).stem
        clock, cpu = best_ms(partial(beamctl, *command, cwd=folder))
        print(f"import {' '.join(source):34} {clock:7.1f} ms {cpu:7.1f} ms of CPU")
    with Daemon(config=f"[animations]\nfolder = {folder}\n") as beamd:
        for scene in "nyancat", "12x64x64", "256x64x64":
            print(f"scene {scene:35} {best_ms(partial(beamd.ask, f'scene {scene}'))[0]:7.1f} ms")


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))
