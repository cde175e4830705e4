#!/usr/bin/python3
"""Counts the ARM instructions in a frame, and the bytes that it writes, under qemu-user."""

import argparse
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PLUGIN = ROOT / "build/count-plugin.so"
RECORDED = (ROOT / "tests/vectors/raybox-frames.tsv").read_text().splitlines()[1:]
FRAMES = {
    "raybox": 16,
    "silicon": 16,
    "nyancat": 4,
    "nyancat_changes": 73,
    "raybox_rgb565": 16,
    "raybox_1080p": 2,
    "compare_1080p": 2,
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


def build(targets: list[Target]) -> None:
    about = subprocess.check_output(["qemu-arm", "--version"], text=True)
    major = int(re.findall(r"\d+", about)[0])
    PLUGIN.parent.mkdir(exist_ok=True)
    flags = ["-O2", "-shared", "-fPIC", *(["-DBEFORE_QEMU_9"] if major < 9 else [])]
    subprocess.run(["cc", *flags, ROOT / "tests/bench/count_plugin.c", "-o", PLUGIN], check=True)
    for target in targets:
        command = [str(ROOT / "tests/cross"), target.architecture, "tests/bench-frames"]
        subprocess.run(command, check=True, stdout=sys.stderr)


def count(target: Target, workload: str, frames: int, views: list[str]) -> Count:
    folder = ROOT / f"build-{target.architecture}"
    sysroot = (folder / "cross.ini").read_text().split("'")[1]
    command = [target.emulator, "-L", sysroot, "-plugin", str(PLUGIN)]
    command += [str(folder / "tests/bench-frames"), workload, str(target.lanes), str(frames)]
    output = subprocess.check_output([*command, "/dev/stdin"], input="\n".join(views), text=True)
    result = Count(Counter(), Counter())
    screens = []
    for kind, *fields in map(str.split, output.splitlines()):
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


def count_frames(target: Target, workload: str, frames: int, views: list[str]) -> Count:
    without, whole = (count(target, workload, n, views) for n in (0, frames))
    return Count(whole.instructions - without.instructions, whole.written - without.written)


def print_row(title: str, cells: list[int], frames: int) -> None:
    print(f"{title:32}", *(f"{cell / frames / 1000:11.0f}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(FRAMES))
    parser.add_argument("--functions", action="store_true", help="break each row down")
    parser.add_argument("--only", choices=[target.architecture for target in TARGETS])
    parser.add_argument("--views", type=Path, help="draw every view of this file instead")
    options = parser.parse_args()
    targets = [target for target in TARGETS if options.only in (None, target.architecture)]
    # By default sixteen of the recorded views, evenly spread.
    views = options.views.read_text().splitlines() if options.views else RECORDED[::64]

    build(targets)
    titles = [target.title for target in targets] + ["Screen, B", "Other, B"]
    print(f"{'Thousands a frame':32}", *(f"{title:>11}" for title in titles))
    for workload in options.workloads or FRAMES:
        frames = len(views) if options.views else FRAMES[workload]
        counts = [count_frames(target, workload, frames, views) for target in targets]
        written = [counts[-1].written[where] for where in ("screen", "other")]
        print_row(workload, [each.instructions.total() for each in counts] + written, frames)
        functions = sum((each.instructions for each in counts), Counter[str]())
        for name, total in functions.most_common() if options.functions else []:
            if total >= 1000 * frames:
                print_row(f"  {name:.30}", [each.instructions[name] for each in counts], frames)


if __name__ == "__main__":
    main()
