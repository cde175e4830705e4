"""What several test files need of the guest that they run in."""

import functools
import itertools
import json
import os
import socket
import struct
import subprocess
from pathlib import Path

from frames import chip_colours
from harness import wait_for

# Shared with the host, where it is QEMU's working directory.
JOB = Path("/rig/job")


def run(*command, check=True):
    """Returns the command's output."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert not check or done.returncode == 0, f"{command}: {done.stdout}{done.stderr}"
    return done.stdout


def modprobe(module, *parameters):
    run("modprobe", module, *parameters)


def rmmod(module):
    run("rmmod", module)


def settle():
    """Returns once udev has passed on every event so far."""
    run("udevadm", "settle")


class GpioChip:
    """A gpio-sim chip, plugged in from the start. Use it in a `with`, or call remove()."""

    _numbers = itertools.count()

    def __init__(self, label="pinctrl-bcm2711", lines=28):
        configfs = Path("/sys/kernel/config")
        if not (configfs / "gpio-sim").exists():
            modprobe("gpio-sim")
            if not configfs.is_mount():
                run("mount", "-t", "configfs", "none", configfs)
        self._config = configfs / "gpio-sim" / f"chip{next(self._numbers)}"
        self._bank = self._config / "bank0"
        self._bank.mkdir(parents=True)
        (self._bank / "num_lines").write_text(str(lines))
        (self._bank / "label").write_text(label)
        self.plug()

    def plug(self):
        (self._config / "live").write_text("1")
        self.name = (self._bank / "chip_name").read_text().strip()
        self.path = Path("/dev", self.name)
        self.sysfs = Path("/sys/bus/gpio/devices", self.name)
        self.plugged = True

    def unplug(self):
        (self._config / "live").write_text("0")
        self.plugged = False

    def pull_file(self, line):
        return self.sysfs / f"sim_gpio{line}" / "pull"

    def set(self, line, high):
        """Drives an input from outside."""
        self.pull_file(line).write_text("pull-up" if high else "pull-down")

    def pull(self, line):
        """Either "pull-up" or "pull-down": the last set(), or the bias that a program asked for."""
        return self.pull_file(line).read_text().strip()

    def get(self, line):
        """The line's level, 0 or 1."""
        return int((self.sysfs / f"sim_gpio{line}" / "value").read_text())

    def remove(self):
        if self.plugged:
            self.unplug()
        self._bank.rmdir()
        self._config.rmdir()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.remove()


def drm_hotplug(card="card0"):
    """Sends the uevent of a screen coming or going, which forcing a connector's status does not."""
    device = Path("/sys/class/drm", card).resolve()
    path = str(device).removeprefix("/sys")
    fields = [f"change@{path}", "ACTION=change", f"DEVPATH={path}", "SUBSYSTEM=drm", "HOTPLUG=1"]
    body = "\0".join(fields + (device / "uevent").read_text().split()).encode() + b"\0"
    kobject_uevent, min_type, request = 15, 16, 1
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, kobject_uevent) as kernel:
        kernel.send(struct.pack("IHHII", 16 + len(body), min_type, request, 0, 0) + body)


def set_screen(connected, card="card0"):
    """Plugs a screen into the card's connector, or pulls it out."""
    for status in Path("/sys/class/drm").glob(f"{card}-Virtual-*/status"):
        status.write_text("on" if connected else "off")
    drm_hotplug(card)


def usb_serial(serial="e660", vendor=0x2E8A, product=0x0005):
    """Plugs in a USB serial device: programs open /dev/ttyACM*, and its far end is /dev/ttyGS0."""
    run("modprobe", "-a", "dummy_hcd", "cdc_acm")
    identity = f"idVendor={vendor} idProduct={product} iSerialNumber={serial}"
    modprobe("g_serial", "iManufacturer=MicroPython", *identity.split())
    return wait_for(lambda: next(Path("/dev").glob("ttyACM*"), None), what="ttyACM")


@functools.cache
def _monitor():
    names = Path("/sys/class/virtio-ports").glob("*/name")
    port = next(name.parent.name for name in names if name.read_text() == "qmp\n")
    descriptor = os.open(f"/dev/{port}", os.O_RDWR)
    monitor = descriptor, open(descriptor, "rb")
    _execute(monitor, "qmp_capabilities", {})
    return monitor


def _execute(monitor, command, arguments):
    descriptor, lines = monitor
    os.write(descriptor, json.dumps({"execute": command, "arguments": arguments}).encode())
    for reply in map(json.loads, lines):
        assert "error" not in reply, reply
        if "return" in reply:
            return reply["return"]


def qmp(command, **arguments):
    """Runs a command of QEMU's monitor, and returns its result."""
    return _execute(_monitor(), command, arguments)


def send_key(*keys):
    """Presses keys together, by QEMU's names ("ret", "a", "ctrl"), on the PS/2 keyboard."""
    qmp("send-key", keys=[{"type": "qcode", "data": key} for key in keys])


def screendump_rgb(**arguments):
    """Returns the width, height and RGB bytes of QEMU's display."""
    qmp("screendump", filename="screen.ppm", **arguments)
    _, size, _, pixels = (JOB / "screen.ppm").read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return width, height, pixels


def screendump(**arguments):
    """QEMU's display, a colour a byte, as in the recordings."""
    return chip_colours(screendump_rgb(**arguments)[2])


def _threads(pid):
    return Path(f"/proc/{pid}/task").iterdir()


def cpu_seconds(pid):
    return sum(int((t / "schedstat").read_text().split()[0]) for t in _threads(pid)) / 1e9


def wakeups(pid):
    """How often the process's threads have gone to sleep, and so been woken."""
    lines = (line for t in _threads(pid) for line in (t / "status").read_text().splitlines())
    return sum(int(line.split()[1]) for line in lines if line.startswith("voluntary_ctxt"))
