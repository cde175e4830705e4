"""Keyboards, mice and gamepads on uinput, while the real daemon covers the console."""

import contextlib
import grp
import json
import os
import select
import signal
import time
import tty

import pytest
import uinput
from guest import cpu_seconds, modprobe, send_key, set_screen, settle
from harness import Client, Daemon, wait_for
from view import stand_in_the_long_hall, view, wait_until_still

VM = {"qemu": "-device bochs-display"}

NOBODY = 65534


@pytest.fixture(scope="module", autouse=True)
def screen():
    modprobe("bochs")
    settle()


@pytest.fixture
def console():
    """Returns a function that gives what has been typed at the text console since its last call."""
    fd = os.open("/dev/tty1", os.O_RDWR | os.O_NOCTTY)
    tty.setraw(fd)

    def typed():
        return os.read(fd, 999) if select.select([fd], [], [], 0.3)[0] else b""

    # What was typed while nobody had it open comes out only with the next key.
    send_key("spc")
    wait_for(lambda: typed().endswith(b" "))
    yield typed
    os.close(fd)


def kiosk(config="", **options):
    return Daemon("--scene", "raybox", output="drm", config=config, **options)


def wait_until_read(daemon, *devices):
    names = {device.name for device in devices}
    wait_for(lambda: names <= set(daemon.device("input")["names"]), what=f"{names} to be read")


@contextlib.contextmanager
def playing(make_device, config=""):
    with kiosk(config) as daemon, make_device() as device:
        wait_until_read(daemon, device)
        yield daemon, device, stand_in_the_long_hall(daemon)


def test_it_runs_with_no_input_device_at_all():
    """First, while the kernel has no evdev driver."""
    with kiosk() as daemon:
        daemon.wait_for_device("display", "present")
        daemon.wait_for_device("input", "absent")
        assert len(set(daemon.frame())) > 2


def test_the_console_gets_no_keys_until_the_daemon_exits(console):
    modprobe("evdev")
    with kiosk() as daemon:
        wait_for(lambda: daemon.device("input")["grabbed"] == 1, what="the grab")
        for key in "q", "esc", "ret", "9":
            send_key(key)
        wait_for(lambda: daemon.status()["leak"] == 1)
        assert console() == b""
    send_key("y")
    assert wait_for(console) == b"y"


def test_keyboards_are_grabbed_while_the_first_screen_is_awaited():
    set_screen(False)
    try:
        with uinput.keyboard() as keyboard, kiosk() as daemon:
            wait_for(keyboard.is_grabbed, what="the grab")
            assert daemon.device("display")["state"] == "absent"
            set_screen(True)
            daemon.wait_for_device("display", "present")
    finally:
        set_screen(True)


def test_a_desktop_on_another_card_keeps_its_keyboard():
    with open("/dev/dri/card0"), uinput.keyboard() as keyboard:
        modprobe("vkms")
        settle()
        set_screen(False, "card1")
        with kiosk() as daemon:
            daemon.wait_for_device("display", "blocked")
            daemon.wait_for_device("input", "off")
            assert not keyboard.is_grabbed()


def test_without_the_console_nothing_is_read_or_grabbed():
    with uinput.keyboard() as keyboard, uinput.gamepad() as pad, Daemon() as daemon:
        daemon.wait_for_device("input", "off")
        pad.tap("BTN_START")
        assert not keyboard.is_grabbed()
        assert not any("/dev/input" in path for path in open_files(daemon))


def open_files(daemon):
    folder = f"/proc/{daemon.process.pid}/fd"
    return [os.path.realpath(f"{folder}/{fd}") for fd in os.listdir(folder)]


def test_a_gamepad_can_be_asked_for_without_the_keyboard():
    with uinput.Device("both in one", ["KEY_9", "KEY_F24", "BTN_NORTH"]) as both:
        with Daemon(config="[input]\ngamepads = always\n") as daemon:
            wait_until_read(daemon, both)
            assert daemon.device("input")["names"] == [both.name]
            assert not both.is_grabbed()
            both.tap("KEY_9", "BTN_NORTH")
            wait_for(lambda: daemon.status()["map"])
            daemon.ask("sync")
            assert daemon.status()["leak"] == 0


def test_keyboard_and_mouse_play():
    with playing(uinput.keyboard) as (daemon, keyboard, start), uinput.mouse() as mouse:
        keyboard.send(KEY_W=1)
        wait_for(lambda: view(daemon).x > start.x + 100)
        keyboard.send(KEY_W=0)
        assert wait_until_still(daemon)[1:] == start[1:]
        keyboard.tap("KEY_GRAVE", "KEY_TAB", "KEY_KP9")
        wait_for(lambda: daemon.status()["sky"] == 0x16)
        assert daemon.status()["pins"]["debug"] and daemon.status()["map"]

        wait_until_read(daemon, mouse)
        mouse.send(REL_X=200, REL_WHEEL=5)
        wait_for(lambda: view(daemon).zoom > 1.1)
        assert view(daemon).turned_right_from(start) == pytest.approx(22.9, abs=0.2)


def test_a_gamepad_unplugged_in_mid_press_stops_and_costs_nothing():
    with playing(uinput.gamepad) as (daemon, pad, start):
        pad.send(ABS_Y=-12000)
        wait_for(lambda: view(daemon).x > start.x)
        pad.send(ABS_RX=12000, BTN_TR=1)
        wait_for(lambda: view(daemon).turned_right_from(start) > 0)
        pad.unplug()
        wait_until_still(daemon)
        wait_for(lambda: pad.name not in daemon.device("input")["names"])
        before = cpu_seconds(daemon.process.pid)
        time.sleep(1)
        assert cpu_seconds(daemon.process.pid) - before < 0.1


def test_a_release_lost_in_an_overflow_is_recovered():
    with playing(uinput.keyboard) as (daemon, keyboard, _):
        keyboard.send(KEY_LEFTBRACE=1)
        wait_for(lambda: daemon.status()["pins"]["inc_px"])
        daemon.process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, daemon.process.pid, os.WSTOPPED)
        keyboard.send(KEY_LEFTBRACE=0)
        keyboard.tap(*["KEY_F24"] * 300)
        daemon.process.send_signal(signal.SIGCONT)
        wait_for(lambda: not daemon.status()["pins"]["inc_px"])
        assert daemon.device("input")["resyncs"] == 1


def test_stray_input_is_no_visitor_but_a_button_is_until_idle():
    with contextlib.ExitStack() as stack:
        keyboard, pad, tilt, usb_power, own_power = map(
            stack.enter_context,
            (
                uinput.keyboard(),
                uinput.gamepad(),
                uinput.Device(
                    "tilt", axes={"ABS_X": (-99, 99)}, properties=["INPUT_PROP_ACCELEROMETER"]
                ),
                uinput.Device("power key", ["KEY_POWER", "KEY_F24"]),
                uinput.Device("power button", ["KEY_POWER", "KEY_F24"], bus=uinput.BUS_HOST),
            ),
        )
        config = "[kiosk]\nplaylist = raybox\nidle = 1\n"
        daemon = stack.enter_context(Daemon(output="drm", config=config))
        wait_until_read(daemon, keyboard, pad, usb_power)
        assert usb_power.is_grabbed() and not own_power.is_grabbed()
        keyboard.tap("KEY_ESC", "KEY_F1", "KEY_POWER")
        tilt.send(ABS_X=99)
        pad.send(ABS_X=6000, ABS_Y=-6000, ABS_RY=30000)
        view(daemon)
        assert "visitor" not in daemon.log()

        pad.send(ABS_HAT0X=1)
        wait_for(lambda: daemon.status()["driver"] == "visitor")
        assert pad.name in daemon.log()
        pad.send(ABS_HAT0X=0)
        wait_for(lambda: daemon.status()["driver"] == "playlist")


def test_access_that_is_granted_late_is_taken_up():
    options = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
    with Daemon(config="[input]\nkeyboards = always\n", **options) as daemon:
        with uinput.keyboard() as keyboard:
            settle()
            daemon.wait_for_device("input", "blocked")
            assert "group input" in daemon.device("input")["detail"]
            assert not keyboard.is_grabbed()
            keyboard.path.chmod(0o644)
            wait_for(keyboard.is_grabbed, what="the grab")


def test_a_member_of_group_input_hears_no_complaint_while_udev_works():
    options = {"user": NOBODY, "group": NOBODY, "extra_groups": [grp.getgrnam("input").gr_gid]}
    settle()
    with Daemon(config="[input]\nkeyboards = always\n", **options) as daemon:
        with uinput.keyboard() as keyboard:
            wait_until_read(daemon, keyboard)
            assert "blocked" not in daemon.log()


def test_another_programs_grab_is_reported_and_outwaited():
    with uinput.keyboard() as keyboard, keyboard.grab() as holder, kiosk() as daemon:
        wait_for(lambda: "another program" in daemon.device("input")["detail"])
        holder.close()
        daemon.wait_for_device("input", "present")
        assert keyboard.is_grabbed()


def test_a_key_that_is_down_at_the_start_delays_the_grab_but_not_for_ever():
    with uinput.keyboard() as keyboard:
        keyboard.send(KEY_W=1)
        started = time.monotonic()
        with kiosk() as daemon:
            before = view(daemon)
            wait_for(keyboard.is_grabbed, what="the grab")
            assert time.monotonic() - started >= 1
            assert view(daemon) == before


CHORD = ("KEY_LEFTCTRL", "KEY_LEFTALT", "KEY_ESC")


def at_console(daemon):
    return daemon.device("input")["console"]


def go_to_console(daemon, keyboard):
    keyboard.send(**dict.fromkeys(CHORD, 1))
    started = time.monotonic()
    wait_for(lambda: at_console(daemon), what="the console")
    assert time.monotonic() - started > 2.9
    keyboard.send(**dict.fromkeys(CHORD, 0))


def test_the_operator_reaches_the_console_and_returns(console):
    with playing(uinput.keyboard) as (daemon, keyboard, start):
        go_to_console(daemon, keyboard)
        wait_for(lambda: not keyboard.is_grabbed(), what="the keyboard to be let go")
        assert daemon.device("display")["state"] != "present"
        events = Client(daemon.socket)
        events.socket.sendall(b"events\n")
        daemon.ask("sync")
        keyboard.tap("KEY_W", "KEY_9")
        typed = bytearray()
        wait_for(lambda: typed.extend(console()) or len(typed) >= 2)
        assert typed == b"w9"
        assert view(daemon) == start and daemon.status()["leak"] == 0

        keyboard.send(**dict.fromkeys(CHORD, 1))
        keyboard.send(**dict.fromkeys(CHORD, 0))
        wait_for(keyboard.is_grabbed, what="the grab")
        daemon.wait_for_device("display", "present")
        keyboard.tap("KEY_F")
        with contextlib.closing(events):
            keys = (json.loads(line.removeprefix("ok ")).get("key") for line in events.lines)
            assert next(filter(None, keys)) == "KEY_F", "a password was reported"


def test_a_forgotten_console_is_covered_again():
    with playing(uinput.keyboard, "[input]\nconsole_idle = 1\n") as (daemon, keyboard, _):
        go_to_console(daemon, keyboard)
        wait_for(lambda: not at_console(daemon), what="the picture")
        wait_for(keyboard.is_grabbed, what="the grab")


@pytest.mark.parametrize(
    "config, keys", [("[input]\nconsole = off\n", CHORD), ("", (*CHORD, "KEY_F2"))]
)
def test_no_console_when_it_is_off_or_for_a_mashed_keyboard(config, keys):
    with playing(uinput.keyboard, config) as (daemon, keyboard, _):
        keyboard.send(**dict.fromkeys(keys, 1))
        time.sleep(3.5)
        assert not at_console(daemon)
        assert keyboard.is_grabbed()
