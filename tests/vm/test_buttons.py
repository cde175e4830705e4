"""Switches on gpio-sim lines, through the real daemon."""

import contextlib
import fcntl
import json
import os
import signal
import struct
import time

import pytest
from guest import GpioChip, cpu_seconds
from harness import Client, Daemon, wait_for
from view import View, stand_in_the_long_hall, view, wait_until_still

INC_PX, INC_PY, DEBUG, RESET, NEXT = range(22, 27)


@pytest.fixture
def header():
    with GpioChip() as chip:
        yield chip


@contextlib.contextmanager
def wired(*arguments, config="", state="present"):
    with Daemon(*arguments, config=config) as daemon:
        daemon.wait_for_device("buttons", state)
        # The lines are first read one debounce time after they are requested.
        time.sleep(0.05)
        daemon.ask("sync")
        yield daemon


def still(config="", **options):
    return wired("--scene", "raybox", config=config, **options)


@contextlib.contextmanager
def holding(daemon, chip, line, level=False):
    chip.set(line, level)
    wait_for(lambda: line in daemon.device("buttons")["held"], what=f"line {line} to be held")
    daemon.ask("sync")
    yield
    chip.set(line, not level)
    wait_for(lambda: line not in daemon.device("buttons")["held"], what="the release")
    daemon.ask("sync")


@contextlib.contextmanager
def stopped(daemon):
    """As on a very busy machine: the daemon gets the edges only afterwards."""
    daemon.process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, daemon.process.pid, os.WSTOPPED)
    yield
    daemon.process.send_signal(signal.SIGCONT)


def request_line(chip, line, user):
    """Returns a descriptor that keeps the line busy (GPIO_V2_GET_LINE_IOCTL, as an input)."""
    request = bytearray(592)
    struct.pack_into("I", request, 0, line)
    struct.pack_into("32sQ", request, 256, user.encode(), 4)
    struct.pack_into("I", request, 560, 1)
    with open(chip.path) as node:
        fcntl.ioctl(node, 0xC250B407, request)
    return struct.unpack_from("i", request, 588)[0]


def test_off_a_pi_nothing_is_requested_or_said():
    with GpioChip("a laptop") as chip, still(state="off") as daemon:
        assert chip.pull(INC_PX) == "pull-down"
        assert "buttons" not in daemon.log()


@pytest.mark.parametrize("labels", [("pinctrl-rp1", "other"), ("other", "pinctrl-rp1")])
def test_the_header_is_found_by_its_label_and_pulled_up(labels):
    with GpioChip(labels[0]) as first, GpioChip(labels[1]) as second, still():
        for label, chip in zip(labels, (first, second)):
            pulled = [line for line in range(28) if chip.pull(line) == "pull-up"]
            assert pulled == ([] if label == "other" else [22, 23, 24, 25, 26])


def test_buttons_are_the_chips_pins_while_held(header):
    with still() as daemon:
        after_reset, plain = view(daemon), daemon.frame()
        with holding(daemon, header, DEBUG):
            assert daemon.frame() != plain
        assert daemon.frame() == plain
        stand_in_the_long_hall(daemon)
        with holding(daemon, header, RESET):
            assert daemon.status()["pins"]["reset"]
        assert view(daemon) == after_reset
        assert "reset, from GPIO 25" in daemon.log()


def test_inc_px_pauses_the_tour_and_drifts_exactly_until_idle(header):
    with wired(config="[kiosk]\nplaylist = raybox\nidle = 1\n") as daemon:
        assert daemon.status()["driver"] == "playlist"
        with holding(daemon, header, INC_PX):
            first = daemon.status()
            # Longer than `idle`: a held button is still a visitor.
            time.sleep(1.3)
            last = daemon.status()
        start, frames = View.of(first), last["frame"] - first["frame"]
        assert frames > 0
        assert View.of(last) == start._replace(x=start.x - frames)
        assert last["driver"] == "visitor"
        wait_for(lambda: daemon.status()["driver"] == "playlist", what="the playlist")
        left_at = view(daemon)
        wait_for(lambda: view(daemon)[2:] != left_at[2:], what="the tour to turn")


def tap_between_frames(daemon, chip, line):
    presses = daemon.device("buttons")["presses"]
    with stopped(daemon):
        chip.set(line, False)
        time.sleep(0.008)
        chip.set(line, True)
        time.sleep(0.008)
    wait_for(lambda: daemon.device("buttons")["presses"] == presses + 1)


def test_a_press_within_one_frame_counts_once(header):
    with still() as daemon:
        before = view(daemon)
        tap_between_frames(daemon, header, INC_PY)
        assert wait_until_still(daemon) == before._replace(y=before.y - 1)
        tap_between_frames(daemon, header, NEXT)
        assert daemon.status()["scene"] != "raybox"
        assert daemon.log().count("next, from GPIO 26") == 1


def test_spikes_do_nothing_and_lost_edges_leave_nothing_stuck(header):
    with still("[buttons]\ndebounce = 300\n") as daemon:
        time.sleep(0.3)
        for _ in range(5):
            header.set(RESET, False)
            header.set(RESET, True)
        header.set(DEBUG, False)
        wait_for(lambda: daemon.status()["pins"]["debug"])
        with stopped(daemon):
            # More edges than the kernel's queue holds.
            for edge in range(1101):
                header.set(DEBUG, edge % 2 == 0)
        wait_for(lambda: not daemon.status()["pins"]["debug"])
        assert "reset" not in daemon.log()


def test_an_arcade_stick_walks_and_lines_give_commands():
    config = "[buttons]\nchip = panel\nactive = high\nline0 = forward\nline1 = sky 9\n"
    config += "".join(f"{name} = none\n" for name in "inc_px inc_py debug reset next".split())
    with GpioChip("panel", 2) as panel:
        panel.set(0, True)
        with still(config) as daemon:
            assert panel.pull(0) == "pull-down"
            start = stand_in_the_long_hall(daemon)
            with holding(daemon, panel, 0, level=True):
                wait_for(lambda: view(daemon).x > start.x + 100)
            end = wait_until_still(daemon)
            assert end[1:] == start[1:]
            with holding(daemon, panel, 1, level=True):
                assert daemon.status()["sky"] == 9
            assert "sky 9, from GPIO 1" in daemon.log()


def test_a_spare_button_belongs_to_a_script(header):
    with wired(config="[buttons]\nline17 = report\n") as daemon:
        with contextlib.closing(Client(daemon.socket)) as events:
            events.socket.sendall(b"events 2\n")
            daemon.ask("sync")
            with holding(daemon, header, 17):
                assert daemon.status()["driver"] == "playlist"
            heard = [json.loads(events.lines.readline().removeprefix("ok ")) for _ in range(2)]
    assert [(each["event"], each["line"], each["action"]) for each in heard] == [
        ("press", 17, "report"),
        ("release", 17, "report"),
    ]


def test_a_busy_line_is_reported_and_the_others_go_on(header):
    holder = request_line(header, INC_PY, "a-fan")
    with still(state="blocked") as daemon:
        assert "line 23 of pinctrl-bcm2711 is in use by a-fan" in daemon.device("buttons")["detail"]
        with holding(daemon, header, DEBUG):
            os.close(holder)
            daemon.wait_for_device("buttons", "present")
            assert daemon.status()["pins"]["debug"]
        assert daemon.log().count("a-fan") == 1


def test_a_chip_may_come_late_and_leave_in_mid_press():
    with still("[buttons]\nchip = expander\n", state="absent") as daemon:
        with GpioChip("expander") as chip:
            daemon.wait_for_device("buttons", "present")
            chip.set(INC_PX, False)
            wait_for(lambda: daemon.status()["pins"]["inc_px"])
            chip.unplug()
            daemon.wait_for_device("buttons", "absent")
            wait_until_still(daemon)
            before = cpu_seconds(daemon.process.pid)
            time.sleep(0.5)
            assert cpu_seconds(daemon.process.pid) - before < 0.1
            chip.plug()
            daemon.wait_for_device("buttons", "present")
            with holding(daemon, chip, DEBUG):
                assert daemon.status()["pins"]["debug"]
