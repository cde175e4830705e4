#!/usr/bin/python3
"""Circles a point of the maze, facing it, with one POV word for each vblank.

    orbit.py [FRAMES]
"""

import math
import subprocess
import sys

import spidev  # type: ignore

BUS = 9  # beamd's virtual bus; 0 for a real chip on SPI0
CENTRE_X, CENTRE_Y, RADIUS = 11.5, 10.5, 0.4
FRAMES_PER_TURN = 360


def pov_word(x: float, y: float, angle: float) -> bytes:
    sin, cos = math.sin(angle), math.cos(angle)
    word = 0
    for value, bits in (x, 15), (y, 15), (sin, 11), (cos, 11), (-cos / 2, 11), (sin / 2, 11):
        word = word << bits | round(value * 512) % 2**bits
    return (word << 6).to_bytes(10, "big")


def main() -> int:
    chip = spidev.SpiDev()
    chip.open(BUS, 0)
    chip.mode = 0
    chip.max_speed_hz = 1_000_000

    with subprocess.Popen(["beamctl", "watch", *sys.argv[1:]], stdout=subprocess.PIPE) as watch:
        for frame, _ in enumerate(watch.stdout or []):
            angle = math.tau * frame / FRAMES_PER_TURN
            x, y = CENTRE_X - RADIUS * math.sin(angle), CENTRE_Y - RADIUS * math.cos(angle)
            chip.writebytes2(pov_word(x, y, angle))
    return watch.returncode


if __name__ == "__main__":
    sys.exit(main())
