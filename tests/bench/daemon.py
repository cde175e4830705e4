#!/usr/bin/python3
"""What the whole daemon costs with no display: its start, CPU time, wake-ups and private memory."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from harness import BEAMD, Daemon

SECONDS = 5


def time_start(*arguments: str) -> None:
    times = []
    with tempfile.TemporaryDirectory() as folder:
        command = [BEAMD, "--config", os.devnull, "--socket", f"{folder}/control"]
        command += ["--output", "none", "--frames", "1", *arguments]
        for _ in range(50):
            start = time.perf_counter()
            subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
            times.append(time.perf_counter() - start)
    what = " ".join(arguments) or "playlist"
    print(f"start, first frame and exit, {what}: {statistics.median(times) * 1000:.1f} ms")


def proc(daemon: Daemon, name: str) -> str:
    return Path(f"/proc/{daemon.process.pid}/{name}").read_text()


def field(text: str, name: str) -> int:
    match = re.search(rf"^{name}:\s+(\d+)", text, re.MULTILINE)
    assert match
    return int(match[1])


def usage(daemon: Daemon) -> tuple[int, int]:
    """Nanoseconds on a core, and wake-ups."""
    wake_ups = field(proc(daemon, "status"), "voluntary_ctxt_switches")
    return int(proc(daemon, "schedstat").split()[0]), wake_ups


def measure(what: str, *arguments: str) -> None:
    with Daemon(*arguments) as daemon:
        daemon.ask("sync")
        before = usage(daemon)
        time.sleep(SECONDS)
        ns, wake_ups = (now - then for now, then in zip(usage(daemon), before))
        daemon.frame()
        kilobytes = field(proc(daemon, "status"), "RssAnon")
        print(
            f"{what}: {ns / SECONDS / 1e9:.3%} of a core, {wake_ups / SECONDS:.1f} wake-ups a second,"
            f" {kilobytes} kB private after a screenshot"
        )


def main() -> None:
    time_start()
    time_start("--scene", "nyancat")
    measure("still", "--scene", "raybox")
    for scene in ("raybox", "compare", "nyancat"):
        measure(f"touring, {scene}", "--set", f"kiosk.playlist={scene}")


if __name__ == "__main__":
    main()
