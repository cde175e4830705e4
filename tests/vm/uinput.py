"""Keyboards, mice, gamepads and touch screens, made through the kernel's uinput."""

import contextlib
import fcntl
import os
import re
import struct
from pathlib import Path
from types import SimpleNamespace

from guest import modprobe

_header = Path("/usr/include/linux/input-event-codes.h").read_text()
_defines = re.findall(r"#define (\w+)\s+(0x\w+|\d+)", _header)
CODES = SimpleNamespace(**{name: int(value, 0) for name, value in _defines})
BUS_USB, BUS_HOST, BUS_CEC = 0x03, 0x19, 0x1E

# From linux/uinput.h.
_CREATE, _SETUP, _ABS_SETUP = 0x5501, 0x405C5503, 0x401C5504
_SET_TYPE, _SET_KEY, _SET_REL, _SET_PROPERTY = 0x40045564, 0x40045565, 0x40045566, 0x4004556E
_GET_SYSNAME = 0x8040552C
_GRAB = 0x40044590


def code(name):
    return getattr(CODES, name)


def _report(**values):
    kinds = {"KEY": 1, "BTN": 1, "REL": 2, "ABS": 3}
    events = [(kinds[name[:3]], code(name), value) for name, value in values.items()]
    return b"".join(struct.pack("llHHi", 0, 0, *event) for event in [*events, (0, 0, 0)])


class Device:
    """Plugged in from the start. `axes` maps names to (low, high), or (low, high, at rest)."""

    def __init__(self, name, keys=(), motions=(), axes=None, properties=(), bus=BUS_USB):
        if not Path("/sys/module/uinput").exists():
            modprobe("evdev")
            modprobe("uinput")
        self.name = name
        self._fd = os.open("/dev/uinput", os.O_WRONLY)
        for kind, request, codes in ((1, _SET_KEY, keys), (2, _SET_REL, motions)):
            for each in codes:
                fcntl.ioctl(self._fd, _SET_TYPE, kind)
                fcntl.ioctl(self._fd, request, each if isinstance(each, int) else code(each))
        self.rests = {}
        for axis, (low, high, *rest) in (axes or {}).items():
            self.rests[axis] = rest[0] if rest else (low + high) // 2
            fcntl.ioctl(self._fd, _SET_TYPE, 3)
            limits = struct.pack("H6i", code(axis), self.rests[axis], low, high, 0, 0, 0)
            fcntl.ioctl(self._fd, _ABS_SETUP, limits)
        for each in properties:
            fcntl.ioctl(self._fd, _SET_PROPERTY, code(each))
        fcntl.ioctl(self._fd, _SETUP, struct.pack("4H80sI", bus, 1, 1, 1, name.encode(), 0))
        fcntl.ioctl(self._fd, _CREATE)
        sysname = fcntl.ioctl(self._fd, _GET_SYSNAME, bytes(64)).rstrip(b"\0").decode()
        node = next(Path("/sys/class/input", sysname).glob("event*"))
        self.path = Path("/dev/input", node.name)

    def send(self, **values):
        """Each value is a report of its own."""
        os.write(self._fd, b"".join(_report(**{name: value}) for name, value in values.items()))

    def report(self, **values):
        os.write(self._fd, _report(**values))

    def tap(self, *keys):
        for key in keys:
            os.write(self._fd, _report(**{key: 1}) + _report(**{key: 0}))

    def is_grabbed(self):
        """Whether another reader of the device misses a key that means nothing."""
        with open(os.open(self.path, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as reader:
            self.tap("KEY_F24")
            return reader.read(4096) is None

    def grab(self):
        """Returns a file that holds the grab until it is closed."""
        holder = open(self.path, "rb")
        fcntl.ioctl(holder, _GRAB, 1)
        return holder

    def unplug(self):
        if self._fd is not None:
            os.close(self._fd)
        self._fd = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.unplug()


def keyboard(name="test keyboard"):
    return Device(name, keys=[*range(1, 128), "KEY_F24"])


def mouse():
    return Device("test mouse", ["BTN_LEFT", "BTN_RIGHT"], ["REL_X", "REL_Y", "REL_WHEEL"])


def gamepad():
    sticks = {axis: (-32768, 32767) for axis in ("ABS_X", "ABS_Y", "ABS_RX", "ABS_RY")}
    hat = {"ABS_HAT0X": (-1, 1), "ABS_HAT0Y": (-1, 1)}
    return Device("test gamepad", range(0x130, 0x13F), axes=sticks | hat)


@contextlib.contextmanager
def without_the_ps2_devices():
    """Hides the nodes of the keyboard and mouse that every PC guest has."""
    modprobe("evdev")
    events = Path("/sys/bus/serio/devices").glob("*/input/*/event*")
    nodes = [Path("/dev/input", event.name) for event in events]
    for node in nodes:
        node.rename(node.with_name(f"hidden-{node.name}"))
    yield
    for node in nodes:
        node.with_name(f"hidden-{node.name}").rename(node)
