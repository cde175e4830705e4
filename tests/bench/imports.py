#!/usr/bin/python3
"""Times `beamctl import` against ImageMagick, and the daemon's loading of what it wrote.

ImageMagick shrinks the same pictures to the same size, maps them to the chip's 64 colours and writes
them raw; it is spared the choice of 16. It runs twice: as people type it, and tuned to average as
beamctl does and to shrink a JPEG while decoding. Each figure is the best of three runs, in CPU time.
"""

import random
import resource
import subprocess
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


def animation(path: Path, picture: Image.Image, frames: int, step: int = 1) -> None:
    first = picture.quantize(256, Image.FASTOCTREE) if path.suffix == ".gif" else picture
    rest = [ImageChops.offset(first, frame * step, 0) for frame in range(1, frames)]
    first.save(path, save_all=True, append_images=rest, duration=40, optimize=False, method=0)


def make_sources(folder: Path) -> list[Path]:
    animation(folder / "12x64x64.gif", photo(64, 64), 12)
    animation(folder / "256x64x64.gif", photo(64, 64), 256)
    animation(folder / "25x640x480.gif", photo(640, 480), 25)
    animation(folder / "100x640x480.gif", photo(640, 480), 100)
    animation(folder / "25x640x480.webp", photo(640, 480), 25)
    pixel_art = photo(64, 64).resize((640, 640), Image.NEAREST)
    animation(folder / "25x640x640-pixel-art.gif", pixel_art, 25, 10)
    for width, height in (200, 200), (4000, 3000):
        grain = Image.effect_noise((width, height), 8).convert("RGB")
        still = ImageChops.add(photo(width, height), grain, offset=-128)
        for ending in "png", "jpg", "webp", "bmp":
            still.save(folder / f"{width}x{height}-still.{ending}", compress_level=1, method=0)
    return sorted(folder.iterdir(), key=lambda path: path.stat().st_size)


def imagemagick(source: Path, tuning: str) -> None:
    command = f"convert -limit thread 1 {tuning} {source.name}".split()
    command += [] if "still" in source.name else ["-coalesce"]
    command += "-resize 64x60 +dither -remap chip.png -depth 8 rgb:out.rgb".split()
    subprocess.run(command, cwd=source.parent, check=True)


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
    sources = make_sources(folder)
    levels = bytes(colour >> shift & 3 for colour in range(64) for shift in (0, 2, 4))
    Image.frombytes("RGB", (64, 1), bytes(level * 85 for level in levels)).save(folder / "chip.png")
    print(f"{'ms of CPU, and ratio':32} {'beamctl':>8} {'ImageMagick':>14} {'tuned':>14}")
    for source in sources:
        ours = best_ms(partial(beamctl, "import", source, "-o", folder / source.stem))[1]
        print(f"import {source.name:25} {ours:8.1f}", end="")
        for tuning in "", "-define jpeg:size=256x256 -filter box":
            theirs = best_ms(partial(imagemagick, source, tuning))[1]
            print(f" {theirs:8.1f} {theirs / ours:4.1f}x", end="")
        print(flush=True)
    with Daemon(config=f"[animations]\nfolder = {folder}\n") as beamd:
        for scene in "nyancat", "12x64x64", "256x64x64":
            print(f"scene {scene:35} {best_ms(partial(beamd.ask, f'scene {scene}'))[0]:7.1f} ms")


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))
