"""The installed package under systemd, and the hardware that its tests plug and unplug."""

import json
import string
from contextlib import closing
from pathlib import Path

import guest
from frames import is_exhibit_of
from guest import run
from harness import Client, Daemon, checksum, recording, wait_for

SOCKET = Path("/run/beamd/control")
CONFIG = Path("/etc/beamd/beamd.conf")
DROP_IN = Path("/etc/beamd/conf.d/test.conf")
SERIAL = "e660"
LINK_CONFIG = f"[chip]\npov = /dev/spidev0.0\nregisters = /dev/spidev0.1\nboard = {SERIAL}\n"
BUTTONS_CONFIG = "[buttons]\nchip = pinctrl-bcm2711\n"
VIEW = next(row for row in recording("raybox-frames.tsv")[100:] if row["debug"] == "0")
BASE64 = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"


def systemctl(*arguments, **options):
    return run("systemctl", *arguments, **options).strip()


def unit_property(name, unit="beamd.service"):
    return systemctl("show", "--value", "-p", name, unit)


def journal(*matches):
    """The daemon's own lines."""
    run("journalctl", "--sync")
    return run("journalctl", "-qo", "cat", "_COMM=beamd", *matches).splitlines()


def has_picture():
    """The text console is larger, and has two colours."""
    width, height, rgb = guest.screendump_rgb()
    colours = set(guest.chip_colours(rgb))
    return (width, height) == (640, 480) and len(colours) > 3 and max(colours) < 64


class Service(Daemon):
    """Asks over a new connection each time, so it outlives restarts."""

    socket = SOCKET

    def __init__(self):
        pass

    def ask(self, line):
        with closing(Client(SOCKET)) as client:
            return client.ask(line)

    def status(self):
        return json.loads(self.ask("status --json"))

    def log(self):
        return "\n".join(journal())

    def pid(self):
        """0 while there is none. Quicker than asking systemctl."""
        try:
            group = Path("/sys/fs/cgroup/system.slice/beamd.service/cgroup.procs").read_text()
        except OSError:
            return 0
        return int((group or "0").split()[0])

    def stand_still(self):
        """The tour would take most of an emulated CPU."""
        self.ask("scene raybox")

    def configure(self, text):
        DROP_IN.write_text(text)
        self.ask("reload")

    def frame(self):
        return bytes(map(BASE64.index, self.ask("screenshot").split()[-1]))

    def shows_the_recording(self):
        self.stand_still()
        self.wait_for_device("display", "present")
        self.show(VIEW)
        frame = self.frame()
        assert checksum(frame) == VIEW["design"]
        wait_for(lambda: is_exhibit_of(guest.screendump(), frame), what="the recorded frame")


def set_bound(driver, device, bound):
    Path("/sys/bus", driver, "bind" if bound else "unbind").write_text(device)


def set_card(present):
    """Gives QEMU's display to its driver, or takes it away."""
    devices = Path("/sys/bus/pci/devices").iterdir()
    display = next(d for d in devices if (d / "vendor").read_text() == "0x1234\n")
    set_bound("pci/drivers/bochs-drm", display.name, present)
