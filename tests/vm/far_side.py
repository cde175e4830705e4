"""What stands at the far end of the two links: our model of the fabricated chip, and its wires."""

import contextlib
import json
import os
import random
import re
import select
import shutil
import signal
import subprocess
import tempfile
import threading
import time
import tty
from pathlib import Path

import guest
from harness import BUILD, ROOT, checksum, wait_for

SERIAL = "e6614c311b7a2c27"
BOARD_CONFIG = f"[chip]\nboard = {SERIAL}\n"
PROGRAM = (ROOT / "src/link/board_program.py").read_bytes()
VBLANK, RESET, DEBUG = 5, 6, 13
PORTS_CONFIG = "[chip]\npov = /dev/spidev0.0\nregisters = /dev/spidev0.1\n"
WIRED_CONFIG = PORTS_CONFIG + f"vblank = {VBLANK}\nreset = {RESET}\ndebug = {DEBUG}\n"


def next_view(daemon):
    """The daemon's registers after a frame, as far-chip prints its own."""
    daemon.ask("sync")
    status = daemon.status()
    return "{pov} {sky} {floor} {leak} ".format(**status) + str(int(status["pins"]["debug"]))


class FarChip:
    """tests/unit/link/far_chip.c. A subclass's changes() gives what its pins saw since last time."""

    def __init__(self):
        self._model = subprocess.Popen(
            [BUILD / "tests/unit/link/far-chip"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def catch_up(self, then=""):
        self._model.stdin.write((self.changes() + then).encode())
        self._model.stdin.flush()

    def ask(self, question):
        self.catch_up(question + "\n")
        return self._model.stdout.readline().decode().strip()

    def lose_power(self):
        self.catch_up("power\n")

    def wait_until_it_shows(self, daemon):
        """Waits for equal registers and frames. A shot's flash may still be fading at first."""

        def agrees():
            same_registers = next_view(daemon) == self.ask("registers")
            return same_registers and self.ask("frame") == checksum(daemon.frame())

        wait_for(agrees, what=f"the far chip to show {next_view(daemon)}")

    def close(self):
        self._model.communicate()


class WiredChip(FarChip):
    """Hangs on spi-link's master and a simulated GPIO chip, which the kernel's tracer watches."""

    TRACING = Path("/sys/kernel/tracing")
    EVENTS = ["spi/spi_setup", "spi/spi_set_cs", "spi/spi_transfer_start", "gpio/gpio_value"]
    SELECTS, RESET_N, DEBUG_PIN = (1 << 2, 1 << 12), 1 << 16, 1 << 3
    TRACE = re.compile(
        r"spi_set_cs: spi0\.(?P<selected>\d) (?P<how>\w+)"
        r"|spi_transfer_start: spi0\.(?P<port>\d) .* tx=\[(?P<bytes>[-\w]*)\]"
        r"|gpio_value: +(?P<gpio>\d+) +set (?P<level>\d)"
        r"|spi_setup: spi0\.\d setup (?P<setup>.*)"
    )

    def __init__(self):
        super().__init__()
        guest.modprobe("spi-link")
        self.gpio = guest.GpioChip()
        self._first_gpio = int(next(Path("/sys/class/gpio").glob("gpiochip*/base")).read_text())
        if not (self.TRACING / "trace_pipe").exists():
            guest.run("mount", "-t", "tracefs", "none", self.TRACING)
            (self.TRACING / "options/context-info").write_text("0")
            (self.TRACING / "set_event").write_text(" ".join(self.EVENTS).replace("/", ":"))
        (self.TRACING / "trace").write_text("")
        self._trace = os.open(self.TRACING / "trace_pipe", os.O_RDONLY | os.O_NONBLOCK)
        self._levels = sum(self.SELECTS) | self.RESET_N
        self.selections = []  # (port, [the bytes of each transfer]) for each fall of a select
        self.setups = []
        self._pulser = None

    def _set(self, pin, high):
        self._levels = self._levels | pin if high else self._levels & ~pin
        return f"{self._levels:x}\n"

    def _translate(self, event):
        if event["selected"]:
            port, active = int(event["selected"]), event["how"] == "activate"
            self.selections += [(port, [])] if active else []
            return self._set(self.SELECTS[port], not active)
        if event["port"]:
            digits = event["bytes"].replace("-", "")
            self.selections[-1][1].append(bytes.fromhex(digits))
            return f"shift {event['port']} {digits}\n"
        if event["gpio"]:
            line = int(event["gpio"]) - self._first_gpio
            pin = {RESET: self.RESET_N, DEBUG: self.DEBUG_PIN}[line]
            return self._set(pin, event["level"] == "1")
        self.setups.append(event["setup"])
        return ""

    def changes(self):
        text = b""
        with contextlib.suppress(BlockingIOError):
            while piece := os.read(self._trace, 65536):
                text += piece
        assert b"LOST" not in text
        return "".join(map(self._translate, self.TRACE.finditer(text.decode())))

    def lose_power(self):
        """Our wires keep their levels meanwhile."""
        self.catch_up("power\n" + self._set(0, True))

    def pulse_vblank(self, rate):
        """A rate of 0 stops it."""
        if self._pulser:
            self._pulser.kill()
            self._pulser.wait()
        script = Path(__file__).with_name("pulse_line.py")
        command = ["python3", "-S", script, self.gpio.pull_file(VBLANK), str(rate)]
        self._pulser = subprocess.Popen(command) if rate else None

    def set_bus(self, present):
        for device in ("spi0.0", "spi0.1"):
            Path("/sys/bus/spi/drivers/spidev", "bind" if present else "unbind").write_text(device)

    def close(self):
        self.pulse_vblank(0)
        os.close(self._trace)
        self.gpio.remove()
        super().close()


class DemoBoard(FarChip):
    """Real MicroPython behind g_serial, running tests/support/board in the firmware's place.

    Its standard input is a pipe that outlives a soft reset, as the RP2040's buffer does.
    """

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        shutil.copytree(ROOT / "tests/support/board", self.folder, dirs_exist_ok=True)
        (self.folder / "pins.log").touch()
        self._pins = open(self.folder / "pins.log")
        self._unread, self.notes = "", []
        self._relay = self._port = None
        guest.usb_serial(SERIAL)
        self._usb = next(Path("/sys/class/tty").glob("ttyACM*/device")).resolve().parent
        self.unplug()

    def install(self, version="2.0.4", shuttle="tt04", boot_seconds=0, watched=True):
        """For the next boot."""
        firmware = dict(version=version, shuttle=shuttle, boot_seconds=boot_seconds, watched=watched)
        (self.folder / "firmware.json").write_text(json.dumps(firmware))
        shutil.rmtree(self.folder / "ttboard", ignore_errors=True)
        if version:
            (self.folder / "ttboard").mkdir()

    def set_switches(self, byte):
        (self.folder / "switches.new").write_text(str(byte))
        (self.folder / "switches.new").rename(self.folder / "switches")

    def plug(self, switches=0, dead=False, config="", **firmware):
        """A dead board takes no byte at all, so those sent to it stay in the host's driver."""
        self.install(**firmware)
        self.set_switches(switches)
        (self.folder / "config.ini").write_text(config)
        (self.folder / "red-pixels").write_text("0")
        self.catch_up()
        self.received, self._typed, self.notes, self.frozen = b"", b"", [], False
        if not dead:
            self._port = os.open("/dev/ttyGS0", os.O_RDWR | os.O_NOCTTY)
            tty.setraw(self._port)
            self._input, self._output = os.pipe(), os.pipe()
            self._boot()
            self._relay = threading.Thread(target=self._carry_bytes)
            self._relay.start()
        (self._usb / "authorized").write_text("1")

    def unplug(self):
        (self._usb / "authorized").write_text("0")
        if self._relay:
            self._relay.join()
            self._python.kill()
            self._python.wait()
            for descriptor in (self._port, *self._input, *self._output):
                os.close(descriptor)
        self._relay = None
        self.catch_up()
        self._unread = ""
        self.lose_power()

    def _boot(self):
        """A soft reset from the raw REPL skips main.py."""
        skips_main = self._typed.rfind(b"\x01\x04") > self._typed.rfind(b"\x02\x04")
        self._python = subprocess.Popen(
            ["micropython", "-X", "heapsize=400K", "-i", *["main.py"] * (not skips_main)],
            cwd=self.folder,
            env={**os.environ, "HOME": str(self.folder)},
            stdin=self._input[0],
            stdout=self._output[1],
            stderr=self._output[1],
        )

    def _interrupt(self):
        """Ctrl-C interrupts running code, and is a byte like any other at a prompt."""
        self._python.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, self._python.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        status = Path(f"/proc/{self._python.pid}/status").read_text()
        running = int(re.search(r"SigCgt:\s*(\w+)", status)[1], 16) >> signal.SIGINT - 1 & 1
        if running:
            self._python.send_signal(signal.SIGINT)
        self._python.send_signal(signal.SIGCONT)
        if not running:
            self.inject(b"\x03")

    def _take(self, data):
        self.received += data
        for piece in re.split(b"(\x03)", b"" if self.frozen else data):
            self._interrupt() if piece == b"\x03" else self.inject(piece)

    def _carry_bytes(self):
        """Until the gadget's port hangs up."""
        with contextlib.suppress(OSError):
            while True:
                ready = select.select([self._port, self._output[0]], [], [], 0.1)[0]
                if self._port in ready:
                    if not (data := os.read(self._port, 4096)):
                        return
                    self._take(data)
                if self._output[0] in ready:
                    data = os.read(self._output[0], 4096)
                    # A board drops its output while DTR is low, which g_serial does not show.
                    if self.received:
                        os.write(self._port, data)
                # MicroPython on Linux exits where a board's resets.
                if self._python.poll() == 0:
                    self._boot()

    def inject(self, data):
        self._typed += data
        os.write(self._input[1], data)

    def changes(self):
        text, newline, self._unread = (self._unread + self._pins.read()).rpartition("\n")
        self.notes += re.findall(r"^# (.*)", text, re.MULTILINE)
        return text + newline

    def noted(self):
        """What the stand-in has remarked on since it was plugged in."""
        self.catch_up()
        return self.notes

    def soft_reset(self, raw):
        """As mpremote does from the raw REPL, or a person from the ordinary prompt."""
        before = self._python
        self.inject(b"\x01\x04" if raw else b"\x02\x04")
        wait_for(lambda: self._python is not before, what="the soft reset")

    def is_at_its_prompt(self):
        """Only the ordinary prompt runs a line on Enter."""
        self.inject(b"machine.note('typed')\r")
        return wait_for(lambda: "typed" in self.noted(), what="the prompt")

    def close(self):
        self.unplug()
        self._pins.close()
        shutil.rmtree(self.folder)
        super().close()


def random_action(chance):
    """One command of those that move the view, from a script, the game or the tour."""
    on_or_off = chance.choice(["on", "off"])
    place = f"{chance.uniform(0, 16):.3f} {chance.uniform(0, 16):.3f}"
    return chance.choice(
        [
            f"pov {place} --angle {chance.uniform(0, 360):.1f}",
            f"spi pov {chance.randbytes(chance.choice([10, 11, 19])).hex()}",
            f"spi reg {chance.randrange(64):02x}{chance.randbytes(chance.choice([1, 2])).hex()}",
            f"{chance.choice(['sky', 'floor', 'leak'])} {chance.randrange(64)}",
            f"pin {chance.choice(['debug', 'debug', 'inc_px', 'inc_py'])} {on_or_off}",
            f"play {chance.choice(['forward', 'left', 'turn-right'])} {on_or_off}",
            f"play look {chance.randrange(-90, 90)}",
            chance.choice(["reset", "tour", "play fire", "scene raybox", "scene nyancat"]),
        ]
    )


def come_to_rest(daemon):
    for line in ["scene silicon", "play stop", "pin inc_px off", "pin inc_py off"]:
        daemon.ask(line)
    wait_for(lambda: next_view(daemon) == next_view(daemon), what="the view to stand still")


def act_and_unplug(daemon, chip, unplug, plug):
    """1,000 random actions with 20 unplugs among them. The far chip must agree after each."""
    chance = random.Random(4)
    for _ in range(20):
        gone, back = sorted(chance.sample(range(50), 2))
        for step in range(50):
            if step in (gone, back):
                (unplug if step == gone else plug)()
            daemon.ask(random_action(chance))
            if chance.random() < 0.2:
                daemon.ask("sync")
        come_to_rest(daemon)
        chip.wait_until_it_shows(daemon)


def wakeups_a_second(daemon, seconds=3):
    """Starts and stops in mid-second, clear of the daemon's ticks."""
    time.sleep(1.5 - time.monotonic() % 1)
    before, start = guest.wakeups(daemon.process.pid), time.monotonic()
    time.sleep(seconds)
    return (guest.wakeups(daemon.process.pid) - before) / (time.monotonic() - start)
