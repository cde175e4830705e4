#!/usr/bin/python3
"""A treasure hunt. Whenever the visitor lets go of a control, the sky tells how near they are:
blue is cold, red is hot, and gold is a find. Ctrl-C gives the screen back to the playlist.
"""

import itertools
import json
import math
import signal
import subprocess

TREASURES = [(13.5, 7.5), (6.5, 9.5), (11.5, 3.5)]
SKIES = [(1, "#ffff00"), (3, "#ff0000"), (6, "#aa00aa"), (math.inf, "#0000ff")]  # within, colour


def beamctl(*words: str) -> str:
    return subprocess.check_output(["beamctl", *words], text=True)


def hunt(events: "subprocess.Popen[bytes]") -> None:
    treasures = itertools.cycle(TREASURES)
    treasure = next(treasures)
    for event in map(json.loads, events.stdout or []):
        if event["event"] != "release":
            continue
        view = json.loads(beamctl("status", "--json"))
        distance = math.dist((view["x"], view["y"]), treasure)
        beamctl("sky", next(colour for within, colour in SKIES if distance < within))
        if distance < 1:
            print("found the treasure at", treasure, flush=True)
            treasure = next(treasures)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that `kill` ends the hold too
    beamctl("scene", "raybox")
    beamctl("hold")  # or the playlist would come back while nobody plays
    try:
        with subprocess.Popen(["beamctl", "events"], stdout=subprocess.PIPE) as events:
            hunt(events)
    except KeyboardInterrupt:
        pass
    finally:
        beamctl("tour")


if __name__ == "__main__":
    main()
