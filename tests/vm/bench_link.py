"""Updates a second and bytes an update on each link. Run it as `tests/vm/run bench_link`.

Neither simulated bus takes any time. So flat out, the wired figure is the host's cost alone, and
the board's is that of USB and our program on the emulated CPU, not on an RP2040.
"""

import json
import time
from contextlib import closing
from typing import Any

import far_side
import guest
from harness import BUILD, Daemon, wait_for

VM = {"micropython": True}
SECONDS = 4


def show(what: str, updates: float, size: float, more: str = "") -> None:
    print(f"{what:18}{updates:9.1f} updates/s {size:6.1f} bytes/update  {more}")


def counters(daemon: Daemon, name: str) -> dict[str, Any]:
    status = daemon.status()
    return {**status["devices"][name], "frame": status["frame"], "time": time.monotonic()}


def through_the_daemon(what: str, name: str, config: str) -> None:
    with Daemon("--scene", "silicon", config=config) as daemon:
        wait_for(lambda: daemon.device(name)["updates"], what="the link")
        wakeups = far_side.wakeups_a_second(daemon)
        daemon.ask("pin inc_px on")
        before = counters(daemon, name)
        time.sleep(SECONDS)
        after = counters(daemon, name)
    keys = "updates", "bytes", "frame", "time"
    updates, size, frames, seconds = (after[key] - before[key] for key in keys)
    more = f"{frames / seconds:.1f} frames/s; {wakeups:.1f} wake-ups/s when still"
    show(f"{what}, daemon", updates / seconds, size / updates, more)


def flat_out(what: str, *serial: str) -> None:
    device = json.loads(guest.run(BUILD / "tests/unit/link/link-rate", SECONDS, *serial))
    upload = len(far_side.PROGRAM) if serial else 0
    size = (device["bytes"] - upload) / device["updates"]
    show(f"{what}, flat out", device["updates"] / SECONDS, size)


def main() -> None:
    guest.modprobe("spi-link")
    through_the_daemon("wired", "chip", far_side.PORTS_CONFIG)
    flat_out("wired")
    with closing(far_side.DemoBoard()) as board:
        board.plug(watched=False)
        through_the_daemon("board", "board", far_side.BOARD_CONFIG)
        flat_out("board", far_side.SERIAL)


if __name__ == "__main__":
    main()
