#!/usr/bin/python3
"""Counts the ARM instructions in a frame, from qemu-user's log of each block that it runs.

usage: instructions.py [WORKLOAD...]. Run `tests/cross arm64` and `tests/cross armhf` first.
"""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Sixteen of the recorded views, evenly spread.
VIEWS = (ROOT / "tests/vectors/raybox-frames.tsv").read_bytes().splitlines()[1::64]
FRAMES = {
    "raybox": 16,
    "silicon": 16,
    "nyancat": 4,
    "nyancat_changes": 73,
    "raybox_rgb565": 16,
    "raybox_1080p": 2,
    "compare_1080p": 2,
}
# The title, the build, the emulator and the width.
TARGETS = [
    ("arm64", "arm64", "qemu-aarch64", 16),
    ("armhf NEON", "armhf", "qemu-arm", 16),
    ("ARMv6", "armv6", "qemu-arm", 1),
]
# As Raspberry Pi OS compiles. The C library stays Debian's, which is for ARMv7.
ARMV6 = "[binaries]\nc = ['arm-linux-gnueabihf-gcc', '-marm', '-march=armv6', '-mfpu=vfp']\n"


def build(name: str) -> Path:
    folder = ROOT / f"build-{name}"
    if name == "armv6" and not folder.exists():
        folder.mkdir()
        (folder / "cross.ini").write_text((ROOT / "build-armhf/cross.ini").read_text())
        (folder / "armv6.ini").write_text(ARMV6)
        files = [f"--cross-file={folder / file}" for file in ("cross.ini", "armv6.ini")]
        setup = ["meson", "setup", str(folder), str(ROOT), "-Dwindow=disabled", *files]
        subprocess.run(setup, check=True, stdout=sys.stderr)
    subprocess.run(["ninja", "-C", folder, "tests/bench-frames"], check=True, stdout=sys.stderr)
    return folder


def count(folder: Path, emulator: str, *arguments: object) -> int:
    sysroot = (folder / "cross.ini").read_text().split("'")[1]
    command = [emulator, "-L", sysroot, "-d", "in_asm,exec,nochain", "-D", "/dev/stdout"]
    command += [str(folder / "tests/bench-frames"), *map(str, arguments), "/dev/stdin"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        assert run.stdin and run.stdout
        run.stdin.write(b"\n".join(VIEWS))
        run.stdin.close()
        runs: Counter[bytes] = Counter()
        lengths: dict[bytes, int] = {}
        listed = 0
        # A block's listing comes just before its first run.
        for line in run.stdout:
            if line.startswith(b"Trace"):
                runs[line] += 1
                if listed:
                    lengths[line], listed = listed, 0
            elif re.match(rb"0x[0-9a-f]+:", line):
                listed += 1
    assert run.returncode == 0
    return sum(lengths[block] * times for block, times in runs.items())


def main() -> None:
    folders = [build(name) for _, name, _, _ in TARGETS]
    print(f"{'Thousands a frame':20}", *(f"{title:>11}" for title, *_ in TARGETS))
    for workload in sys.argv[1:] or FRAMES:
        print(f"{workload:20}", end="")
        for folder, (_, _, emulator, lanes) in zip(folders, TARGETS):
            frames = FRAMES[workload]
            without, whole = (count(folder, emulator, workload, lanes, n) for n in (0, frames))
            print(f"{(whole - without) / frames / 1000:12.0f}", end="", flush=True)
        print()


if __name__ == "__main__":
    main()
