"""SPI in on gpio-sim."""

import contextlib
import shutil
import signal
import subprocess
import sys
import time

import pytest
from guest import GpioChip, wakeups
from harness import ROOT, Daemon, wait_for
from spi_masters import GPIO_CONFIG, MOSI, SCLK, SELECTS, GpioMaster
from spi_table import CASES, RESET, A, B, shown, tally, to_bits

VM = {"micropython": True}


@pytest.fixture(scope="module")
def chip():
    # The header is not the first chip.
    with GpioChip("expander"), GpioChip("pinctrl-rp1") as header:
        yield header


@pytest.fixture(scope="module")
def daemon(chip):
    with Daemon("--scene", "raybox", config=GPIO_CONFIG) as running:
        yield running


def open_master(chip, daemon):
    """It goes at the daemon's own pace, so that a loaded machine loses nothing."""
    daemon.wait_for_device("spi-gpio", "present")
    return contextlib.closing(GpioMaster(chip, lambda: daemon.ask("")))


@pytest.fixture
def master(chip, daemon):
    daemon.ask("reset")
    with open_master(chip, daemon) as opened:
        yield opened


@contextlib.contextmanager
def counting(daemon, taken, dropped):
    before = tally(daemon, "spi-gpio")
    yield
    wanted = before[0] + taken, before[1] + dropped
    wait_for(lambda: sum(tally(daemon, "spi-gpio")) >= sum(wanted), what="the words")
    assert tally(daemon, "spi-gpio") == wanted


def test_the_pulls_hold_an_unconnected_bus_idle(chip, daemon):
    daemon.wait_for_device("spi-gpio", "present")
    pulls = [chip.pull(line) for line in (SCLK, MOSI, *SELECTS.values())]
    assert pulls == ["pull-down", "pull-down", "pull-up", "pull-up"]
    assert daemon.device("spi-gpio")["detail"] == "lines 13, 19, 5, 6 of pinctrl-rp1"


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_table(daemon, master, case):
    with counting(daemon, case.taken, case.dropped):
        for bits in case.selects:
            master.send(case.port, bits)
    assert shown(daemon) == RESET | case.changes


def test_a_word_that_lost_a_clock_pulse_is_dropped(daemon, master):
    with counting(daemon, 0, 1):
        master.send("pov", to_bits(B)[:30] + to_bits(B)[31:])
    assert shown(daemon) == RESET


def shift_unheard(daemon, master, bits):
    """Leaves the edges in the kernel's queues, as a daemon that is busy drawing does."""
    pace, master.pace = master.pace, lambda: None
    daemon.process.send_signal(signal.SIGSTOP)
    master.shift(bits)
    daemon.process.send_signal(signal.SIGCONT)
    master.pace = pace
    pace()


def test_edges_that_queued_up_are_put_in_order(daemon, master):
    with counting(daemon, 1, 0):
        master.set(SELECTS["pov"], False)
        for at in range(0, 80, 5):
            shift_unheard(daemon, master, to_bits(B)[at : at + 5])
        master.set(SELECTS["pov"], True)
    assert shown(daemon)["pov"] == B


def test_a_queue_that_overflows_drops_its_words_and_no_later_one(daemon, master):
    taken, dropped = tally(daemon, "spi-gpio")
    master.set(SELECTS["pov"], False)
    master.shift("1" * 72)
    shift_unheard(daemon, master, "1" * 600)
    master.shift("1" * 8)
    master.set(SELECTS["pov"], True)
    wait_for(lambda: tally(daemon, "spi-gpio") != (taken, dropped), what="the drop")
    assert tally(daemon, "spi-gpio")[0] == taken
    assert shown(daemon) == RESET
    with counting(daemon, 1, 0):
        master.send("pov", to_bits(B))
    assert shown(daemon)["pov"] == B


PICO_STAND_IN = """
import sys

class Pin:
    OUT = 1
    def __init__(self, number, *_, **__):
        self.number = number
    def value(self, level):
        print("pin", self.number, level)

class SoftSPI:
    def __init__(self, **_):
        pass
    def write(self, data):
        print("write", 0, data.hex())

class machine:
    pass

machine.Pin, machine.SoftSPI = Pin, SoftSPI
sys.modules["machine"] = machine
exec(open(sys.argv[1]).read())
"""


def test_the_pico_example(daemon, master):
    python = ["micropython"] if shutil.which("micropython") else [sys.executable, "-Su"]
    command = [*python, "-c", PICO_STAND_IN, ROOT / "docs/examples/pico_master.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as pico:
        calls = [pico.stdout.readline().split() for _ in range(9)]
        pico.kill()
    with counting(daemon, 3, 0):
        for call, number, value in calls:
            if call == "pin":
                master.set(SELECTS[{"17": "pov", "20": "reg"}[number]], value == "1")
            else:
                master.shift(to_bits(value))
    turned = shown(daemon)
    assert turned["sky"] == 0b110100
    daemon.ask("pov 11.5 10.5 --angle 3")
    assert shown(daemon) == turned


def test_idle_lines_wake_nobody(daemon):
    time.sleep(0.2)
    before, start = wakeups(daemon.process.pid), time.monotonic()
    time.sleep(1)
    assert wakeups(daemon.process.pid) - before <= time.monotonic() - start + 2


def test_busy_lines_name_their_user_and_are_taken_when_free():
    config = GPIO_CONFIG + "chip = shared\n"
    with GpioChip("shared"), contextlib.ExitStack() as first:
        first.enter_context(Daemon("--scene", "raybox", config=config))
        with Daemon("--scene", "raybox", config=config) as second:
            assert second.device("spi-gpio")["state"] == "blocked"
            assert "line 13 of shared is in use by beamd" in second.device("spi-gpio")["detail"]
            first.close()
            second.wait_for_device("spi-gpio", "present")


def test_a_chip_that_goes_away_in_mid_word_is_picked_up_again(chip, daemon):
    with counting(daemon, 0, 1):
        with open_master(chip, daemon) as master:
            master.set(SELECTS["pov"], False)
            master.shift("1010")
        chip.unplug()
        daemon.wait_for_device("spi-gpio", "absent")
    chip.plug()
    with open_master(chip, daemon) as master, counting(daemon, 1, 0):
        master.send("pov", to_bits(A))
    assert shown(daemon)["pov"] == A
