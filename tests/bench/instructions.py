#!/usr/bin/python3
"""Counts the ARM instructions in a frame, and the bytes that it writes, under qemu-user."""

import argparse
import re
import statistics
import subprocess
import sys
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PLUGIN = ROOT / "build/count-plugin.so"
RECORDED = (ROOT / "tests/vectors/raybox-frames.tsv").read_text().splitlines()[1:]
# The workloads of `beamctl bench`, and how many frames to draw. Any of them may end in _4444.
FRAMES = {
    "raybox": 16,
    "silicon": 16,
    "nyancat": 4,
    "nyancat_changes": 73,
    "raybox_rgb565": 16,
    "raybox_exhibit": 16,
    "raybox_1080p": 2,
    "compare_1080p": 2,
    "raybox_4444": 16,
    "nyancat_4444": 4,
    "raybox_exhibit_4444": 16,
    "raybox_1080p_4444": 2,
    "compare_1080p_4444": 2,
    "exhibit_touring_4444": 300,
    "exhibit_bare_4444": 300,
    "exhibit_1080p_4444": 100,
    "exhibit_beam_4444": 600,
}


class Target(NamedTuple):
    title: str
    architecture: str
    emulator: str
    lanes: int


TARGETS = [
    Target("arm64", "arm64", "qemu-aarch64", 16),
    Target("armhf NEON", "armhf", "qemu-arm", 16),
    Target("ARMv6", "armel", "qemu-arm", 1),
]


class Count(NamedTuple):
    instructions: Counter[str]  # by function
    written: Counter[str]  # bytes, to the "screen" and to "other" memory


def build(targets: list[Target], program: str) -> None:
    about = subprocess.check_output(["qemu-arm", "--version"], text=True)
    major = int(re.findall(r"\d+", about)[0])
    PLUGIN.parent.mkdir(exist_ok=True)
    flags = ["-O2", "-shared", "-fPIC", *(["-DBEFORE_QEMU_9"] if major < 9 else [])]
    subprocess.run(["cc", *flags, ROOT / "tests/bench/count_plugin.c", "-o", PLUGIN], check=True)
    for target in targets:
        command = [str(ROOT / "tests/cross"), target.architecture, program]
        subprocess.run(command, check=True, stdout=sys.stderr)


def emulate(target: Target, pages: bool, program: str, *args: object, text: str = "") -> list[str]:
    folder = ROOT / f"build-{target.architecture}"
    sysroot = (folder / "cross.ini").read_text().split("'")[1]
    command = [target.emulator, "-L", sysroot, "-plugin", f"{PLUGIN}{',pages=on' * pages}"]
    command += [str(folder / program), *map(str, args)]
    return subprocess.check_output(command, input=text, text=True).splitlines()


def count(target: Target, workload: str, frames: int, views: list[str], pages: bool) -> Count:
    arguments = workload, target.lanes, frames, "/dev/stdin"
    lines = emulate(target, pages, "tests/bench-frames", *arguments, text="\n".join(views))
    result = Count(Counter(), Counter())
    screens = []
    for kind, *fields in map(str.split, lines):
        address, *numbers = map(int, fields[:3])
        if kind == "screen":
            screens.append(range(address, address + numbers[0]))
        elif kind == "block":
            result.instructions[fields[3]] += numbers[0] * numbers[1]
        elif any(address in screen for screen in screens):
            assert numbers[0] == 0, "the screen's memory was read"
            result.written["screen"] += numbers[1]
        else:
            result.written["other"] += numbers[1]
    return result


def print_row(title: str, cells: list[int], frames: int) -> None:
    print(f"{title:32}", *(f"{cell / frames / 1000:11.0f}" for cell in cells), flush=True)


def print_workload(
    targets: list[Target], workload: str, frames: int, views: list[str], by_function: bool
) -> None:
    """The bytes are those of the last target, as watching memory is slow."""
    counts = []
    for target in targets:
        pages = target == targets[-1]
        without, whole = (count(target, workload, n, views, pages) for n in (0, frames))
        counts.append(
            Count(whole.instructions - without.instructions, whole.written - without.written)
        )
    written = [counts[-1].written[where] for where in ("screen", "other")]
    print_row(workload, [each.instructions.total() for each in counts] + written, frames)
    functions = sum((each.instructions for each in counts), Counter[str]())
    for name, total in functions.most_common() if by_function else []:
        if total >= 1000 * frames:
            print_row(f"  {name:.30}", [each.instructions[name] for each in counts], frames)


def print_playlist(target: Target, seconds: int) -> None:
    lines = emulate(target, False, "tests/bench-playlist", target.lanes, seconds)
    shown = [line.split()[1:] for line in lines if line.startswith("frame ")]
    marks = [int(line.split()[1]) for line in lines if line.startswith("mark ")]
    costs = defaultdict(list)
    drawn = [shown[0][0]]
    for (scene, state), (start, end) in zip(shown[1:], pairwise(marks)):
        # A new scene is drawn in full on each of the two buffers.
        kind = scene if drawn[-2:] == [scene, scene] else "changes of scene"
        costs[kind if state == "drawn" else f"{scene}, unchanged"].append(end - start)
        drawn += [scene] if state == "drawn" else []
    print(f"{target.title + ', thousands':32}", *(f"{t:>11}" for t in ("Median", "Mean", "Worst")))
    print_row("start to the first picture", marks[:1], 1)
    for scene, frames in costs.items():
        figures = [statistics.median_low(frames), sum(frames) // len(frames), max(frames)]
        print_row(f"{scene}, {len(frames)} frames", figures, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(FRAMES))
    parser.add_argument("--functions", action="store_true", help="break each row down")
    parser.add_argument("--only", choices=[target.architecture for target in TARGETS])
    parser.add_argument("--views", type=Path, help="draw every view of this file instead")
    parser.add_argument(
        "--playlist", type=int, metavar="SECONDS", help="count each frame of the default playlist"
    )
    options = parser.parse_args()
    targets = [target for target in TARGETS if options.only in (None, target.architecture)]
    if options.playlist is not None:
        build(targets, "tests/bench-playlist")
        for target in targets:
            print_playlist(target, options.playlist)
        return

    # By default sixteen of the recorded views, evenly spread.
    views = options.views.read_text().splitlines() if options.views else RECORDED[::64]
    build(targets, "tests/bench-frames")
    titles = [target.title for target in targets] + ["Screen, B", "Other, B"]
    print(f"{'Thousands a frame':32}", *(f"{title:>11}" for title in titles))
    for workload in options.workloads or FRAMES:
        frames = FRAMES.get(workload, FRAMES.get(f"{workload}_4444", 16))
        frames = len(views) if options.views else frames
        print_workload(targets, workload, frames, views, options.functions)


if __name__ == "__main__":
    main()
