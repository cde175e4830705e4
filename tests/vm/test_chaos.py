"""A month's mishaps in a minute: seeded random events against the installed service."""

import contextlib
import os
import random
import re
import signal
import socket
import time
from pathlib import Path

import guest
import uinput
from harness import wait_for
from service import BUTTONS_CONFIG, DROP_IN, LINK_CONFIG, SERIAL, SOCKET, Service
from service import set_bound, set_card, unit_property

VM = {
    "qemu": "-device bochs-display",
    "roots": ["bookworm"],
    "systemd": True,
    "package": True,
    # Freed blocks in malloc's caches would look in use.
    "append": "systemd.setenv=GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0",
}
SEED, WARM_UP, EVENTS = 9, 60, 500
ROUNDING = 1024  # bytes: malloc may hand out a block a little larger than was asked for
HOME_CONFIG = BUTTONS_CONFIG + LINK_CONFIG
GOOD_CONFIGS = [
    HOME_CONFIG,
    HOME_CONFIG + "[display]\nrotate = 90\n",
    HOME_CONFIG + "[display]\nmode = 800x600\n[kiosk]\nplaylist = nyancat\n",
    BUTTONS_CONFIG + "debounce = 20\n[input]\nmouse_speed = 50\n",
    "[display]\noutput = none\n",
]
BAD_CONFIGS = ["[display]\nrotate = 45\n", "[nothing]\nkey = 1\n", "\0\1\2", "[chip]\npov\n"]
COMMANDS = ["scene silicon", "scene nyancat", "scene compare", "reset", "sky 3", "next", "leak 9"]


class Exhibit:
    """The service and all that is attached to it. Everything starts plugged in."""

    def __init__(self, chance):
        self.chance, self.beamd, self.stalled = chance, Service(), []
        self.beamd.shows_the_recording()
        self.pid, self.boot_time = self.beamd.pid(), time.time() - time.monotonic()
        guest.modprobe("spi-link")
        self.gpio, self.gamepad = guest.GpioChip(), uinput.gamepad()
        port = guest.usb_serial(SERIAL)
        self.usb = Path("/sys/class/tty", port.name, "device").resolve().parent
        self.switches = {
            "screen": self.set_screen,
            "card": self.set_card,
            "gamepad": self.set_gamepad,
            "gpio": lambda present: self.gpio.plug() if present else self.gpio.unplug(),
            "spi": lambda present: set_bound("spi/drivers/spidev", "spi0.0", present),
            "board": lambda present: (self.usb / "authorized").write_text(str(int(present))),
        }
        self.present = dict.fromkeys(self.switches, True)
        self.events = [lambda name=name: self.toggle(name) for name in self.switches]
        self.events += [self.reload_good, self.reload_bad, self.flood, self.stall, self.vanish]
        self.events += [self.step_clock, self.press, self.command]

    def toggle(self, name):
        self.present[name] = not self.present[name]
        self.switches[name](self.present[name])

    def set_screen(self, present):
        for card in Path("/sys/class/drm").glob("card?"):
            guest.set_screen(present, card.name)

    def set_card(self, present):
        set_card(present)
        self.present["screen"] = True

    def set_gamepad(self, present):
        self.gamepad.unplug()
        self.gamepad = uinput.gamepad() if present else self.gamepad

    def reload(self, text):
        DROP_IN.with_suffix(".new").write_text(text)
        DROP_IN.with_suffix(".new").rename(DROP_IN)
        os.kill(self.pid, signal.SIGHUP)

    def reload_good(self):
        self.reload(self.chance.choice(GOOD_CONFIGS))

    def reload_bad(self):
        self.reload(self.chance.choice(BAD_CONFIGS))

    def send(self, data):
        """As much as the socket takes at once. No reply is ever read."""
        client = socket.socket(socket.AF_UNIX)
        client.connect(str(SOCKET))
        with contextlib.suppress(ConnectionError):
            client.send(data, socket.MSG_DONTWAIT)
        return client

    def flood(self):
        line = self.chance.choice([b"sky 1\n", b"status\n", b"x" * 500, self.chance.randbytes(50)])
        self.send(line * 300).close()

    def stall(self):
        data = self.chance.choice([b"watch\n", b"pov 1", b"screenshot\n" * 5, b"status\n" * 300])
        self.stalled.append(self.send(data))
        if len(self.stalled) > 4:
            self.stalled.pop(0).close()

    def vanish(self):
        data = self.chance.choice([b"sync\n", b"screenshot\n", b"play forward on\n", b""])
        self.send(data).close()

    def step_clock(self):
        self.set_clock(error=self.chance.uniform(-1e6, 1e6))

    def set_clock(self, error):
        time.clock_settime(time.CLOCK_REALTIME, self.boot_time + time.monotonic() + error)

    def press(self):
        line, down = self.chance.randrange(22, 27), self.chance.random() < 0.5
        if self.present["gpio"]:
            self.gpio.set(line, not down)
        if self.present["gamepad"]:
            self.gamepad.send(ABS_Y=-32768 * down)

    def command(self):
        self.beamd.ask(self.chance.choice(COMMANDS))

    def suffer(self, count):
        for _ in range(count):
            self.chance.choice(self.events)()
            self.beamd.ask("sync")

    def put_everything_back(self):
        self.set_clock(error=0)
        while self.stalled:
            self.stalled.pop().close()
        for name in self.switches:
            if not self.present[name]:
                self.toggle(name)
        for line in range(22, 27):
            self.gpio.set(line, True)
        self.gamepad.send(ABS_Y=0)
        self.beamd.configure(HOME_CONFIG)
        guest.settle()
        for device in "buttons", "input":
            self.beamd.wait_for_device(device, "present")
        # Closing the last port can take 30 s, as the board never read what it was sent.
        for node in r"/dev/ttyACM\d+", "/dev/spidev0.0":
            wait_for(lambda: self.has_open(node), 60, node)
        self.beamd.ask("play stop")
        self.beamd.shows_the_recording()

    def has_open(self, pattern):
        links = Path(f"/proc/{self.pid}/fd").iterdir()
        return any(re.fullmatch(pattern, os.path.realpath(link)) for link in links)

    def descriptors(self):
        return len(os.listdir(f"/proc/{self.pid}/fd"))

    def private_kib(self):
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.search(r"RssAnon:\s*(\d+)", status)[1])

    def heap_blocks(self):
        """The sizes of malloc's blocks in use. Resident memory would only show its highest tide."""
        os.kill(self.pid, signal.SIGSTOP)
        wait_for(lambda: ") T " in Path(f"/proc/{self.pid}/stat").read_text(), what="the stop")
        maps = Path(f"/proc/{self.pid}/maps").read_text()
        start, end = (int(x, 16) for x in re.search(r"(\w+)-(\w+) .*\[heap]", maps).groups())
        with open(f"/proc/{self.pid}/mem", "rb") as memory:
            words = memoryview(os.pread(memory.fileno(), end - start, start)).cast("Q")
        os.kill(self.pid, signal.SIGCONT)
        # A block starts with its size, whose lowest bit says that the block before is in use.
        sizes, here = [], 1
        while (following := here + words[here] // 16 * 2) < len(words):
            assert following > here
            sizes += [8 * (following - here)] * (words[following] & 1)
            here = following
        return sizes


def test_random_mishaps_leave_no_mark():
    exhibit = Exhibit(random.Random(SEED))
    # Libraries keep a little from their first use, and that is no leak.
    for command in "beam on", "sync", "beam off":
        exhibit.beamd.ask(command)
    exhibit.suffer(WARM_UP)
    exhibit.put_everything_back()
    descriptors, blocks = exhibit.descriptors(), exhibit.heap_blocks()

    exhibit.suffer(EVENTS)
    exhibit.put_everything_back()

    assert (exhibit.beamd.pid(), unit_property("NRestarts")) == (exhibit.pid, "0")
    wait_for(lambda: exhibit.descriptors() <= descriptors, what="descriptors to close")
    wait_for(lambda: len(exhibit.heap_blocks()) <= len(blocks), what="blocks to be freed")
    assert sum(exhibit.heap_blocks()) <= sum(blocks) + ROUNDING
    assert exhibit.private_kib() <= 2048
