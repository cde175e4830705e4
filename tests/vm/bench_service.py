"""Start to first frame of the installed service, on an emulated CPU and display."""

import statistics
import time

from service import Service, systemctl, unit_property

VM = {"qemu": "-device bochs-display", "roots": ["trixie"], "systemd": True, "package": True}


def start_to_first_frame(beamd):
    """The connection starts the service, and `sync` returns with the first frame on screen."""
    systemctl("stop", "beamd.service")
    beamd.ask("sync")
    shown = time.monotonic()
    assert beamd.device("display")["flips"] + beamd.device("display")["mode_sets"] > 0
    beamd.stand_still()
    return shown - int(unit_property("ExecMainStartTimestampMonotonic")) / 1e6


beamd = Service()
beamd.shows_the_recording()
times = [1000 * start_to_first_frame(beamd) for _ in range(7)]
print(
    "From systemd's fork to the first frame on screen, sandbox included: "
    f"median {statistics.median(times):.0f} ms, least {min(times):.0f} ms"
)
