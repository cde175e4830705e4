"""Cheap pads, touch screens and a television's remote on uinput, through the real daemon."""

import contextlib
import math
import statistics

import pytest
import uinput
from guest import chip_colours, modprobe, screendump_rgb, settle
from harness import Daemon, wait_for
from view import stand_in_the_long_hall, view, wait_until_still

VM = {"qemu": "-device bochs-display"}

STICK, TRIGGER, HAT = (0, 255), (0, 255, 0), (-1, 1)
HATS = {"ABS_HAT0X": HAT, "ABS_HAT0Y": HAT}
NAMED = ["BTN_SOUTH", "BTN_EAST", "BTN_NORTH", "BTN_WEST", "BTN_SELECT", "BTN_START"]
NUMBERED = range(0x120, 0x12C)


@pytest.fixture(scope="module", autouse=True)
def screen():
    modprobe("bochs")
    settle()


def axes(kind, names):
    return {f"ABS_{name}": kind for name in names.split()}


@contextlib.contextmanager
def playing(device, config=""):
    with device, Daemon("--scene", "raybox", output="drm", config=config) as daemon:
        daemon.wait_for_device("display", "present")
        wait_for(lambda: device.name in daemon.device("input")["names"], what="the device")
        yield daemon


def expect_a_right_turn(daemon, begin, end):
    start = stand_in_the_long_hall(daemon)
    begin()
    wait_for(lambda: view(daemon).turned_right_from(start) > 1, what="a turn")
    end()
    assert wait_until_still(daemon)[:2] == start[:2]


def expect_a_walk(daemon, begin, end):
    start = stand_in_the_long_hall(daemon)
    begin()
    wait_for(lambda: view(daemon).x > start.x + 50, what="a walk")
    end()
    assert wait_until_still(daemon)[1:] == start[1:]


def push(pad, axis, value):
    """Returns two functions: one that pushes the axis, and one that lets it go."""
    return lambda: pad.send(**{axis: value}), lambda: pad.send(**{axis: pad.rests[axis]})


PADS = {
    "8BitDo M30": (NAMED, axes(STICK, "X Y RX RY") | axes(TRIGGER, "Z RZ") | HATS, "X", "Y"),
    "DragonRise": (NUMBERED, axes(STICK, "X Y Z RX RY") | HATS, "X", "Y"),
    "Bluetooth Xbox": (NAMED, axes(STICK, "X Y Z RZ") | axes(TRIGGER, "GAS BRAKE"), "Z", "Y"),
    "wheel": (NUMBERED, axes((0, 255, 255), "Y Z RZ") | {"ABS_X": (0, 65535)}, "X", "Z"),
}


@pytest.mark.parametrize("name", PADS)
def test_a_pad_walks_and_turns(name):
    keys, listed, turning, walking = PADS[name]
    pad = uinput.Device(name, keys, axes=listed)
    with playing(pad) as daemon:
        expect_a_right_turn(daemon, *push(pad, f"ABS_{turning}", listed[f"ABS_{turning}"][1]))
        expect_a_walk(daemon, *push(pad, f"ABS_{walking}", 0))


def test_start_and_select_of_a_pad_whose_buttons_are_merely_in_order():
    pad = uinput.Device("Dual Trigger", range(304, 316), axes=axes(STICK, "X Y Z RZ") | HATS)
    with playing(pad) as daemon:
        pad.send(BTN_START=1)
        wait_for(lambda: view(daemon).zoom > 1.01, what="a stick's click to zoom")
        pad.send(BTN_START=0)
        assert daemon.status()["scene"] == "raybox"
        pad.tap("BTN_TR2")
        wait_for(lambda: daemon.status()["scene"] != "raybox", what="Start")
        pad.tap("BTN_TL2")
        wait_for(lambda: daemon.status()["driver"] != "visitor", what="Select")


class SingleTouch(uinput.Device):
    """Resistive, as ads7846 reports it. Places run from 0 to 1 across the panel."""

    def __init__(self):
        super().__init__("resistive", ["BTN_TOUCH"], axes=axes((200, 3900), "X Y"))

    def touch(self, x, y):
        self.report(BTN_TOUCH=1, ABS_X=int(200 + 3700 * x), ABS_Y=int(200 + 3700 * y))

    def lift(self):
        self.report(BTN_TOUCH=0)


class MultiTouch(uinput.Device):
    def __init__(self):
        listed = axes((0, 999), "X Y MT_POSITION_X MT_POSITION_Y")
        listed |= axes((0, 9, 0), "MT_SLOT MT_TRACKING_ID MT_TOOL_TYPE")
        super().__init__("capacitive", ["BTN_TOUCH"], axes=listed, properties=["INPUT_PROP_DIRECT"])

    def touch(self, x, y, slot=1, **more):
        place = {"ABS_MT_POSITION_X": int(999 * x), "ABS_MT_POSITION_Y": int(999 * y)}
        self.report(ABS_MT_SLOT=slot, ABS_MT_TRACKING_ID=slot, **place, **more)

    def lift(self, slot=1):
        self.report(ABS_MT_SLOT=slot, ABS_MT_TRACKING_ID=-1)


def drag(panel, dx, dy):
    return lambda: (panel.touch(0.5, 0.5), panel.touch(0.5 + dx / 4, 0.5 + dy / 4)), panel.lift


# Where the top of an upright picture is on the panel, for each `rotate`.
UP = {0: (0, -1), 90: (1, 0), 180: (0, 1), 270: (-1, 0)}


@pytest.mark.parametrize("rotate", UP)
@pytest.mark.parametrize("upright", [True, False])
def test_a_drag_follows_the_picture(rotate, upright):
    panel = SingleTouch() if upright == (rotate < 180) else MultiTouch()
    dx, dy = UP[(rotate + (0 if upright else 90)) % 360]
    with playing(panel, f"[display]\nrotate = {rotate}\nupright = {upright}\n") as daemon:
        expect_a_walk(daemon, *drag(panel, dx, dy))
        expect_a_right_turn(daemon, *drag(panel, -dy, dx))


SKY, FLOOR = 0x03, 0x0C  # two colours that no wall has


def find_maze_and_text():
    """From what the screen shows: the middle of the sky, of the floor, and of the white text."""
    width, height, rgb = screendump_rgb()
    colours = chip_colours(rgb)

    def places(colour):
        found = [i for i in range(0, len(colours), 7) if colours[i] == colour]
        return [(i % width / width, i // width / height) for i in found]

    def middle(points):
        return [statistics.median_low(each) for each in zip(*points)]

    sky, floor = places(SKY), places(FLOOR)
    if len(sky) < 500 or len(floor) < 500:
        return None
    xs, ys = ((min(each), max(each)) for each in zip(*sky, *floor))
    text = [(x, y) for x, y in places(0x3F) if not (xs[0] <= x <= xs[1] and ys[0] <= y <= ys[1])]
    return middle(sky), middle(floor), middle(text)


@pytest.mark.parametrize(
    "rotate, mode",
    [(0, "640x480"), (90, "1024x768"), (180, "1280x800"), (270, "800x600")],
)
def test_in_the_exhibit_a_drag_goes_by_the_sky_and_only_the_placard_takes_a_tap(rotate, mode):
    panel = SingleTouch() if rotate < 180 else MultiTouch()
    config = f"[display]\nlayout = exhibit\nrotate = {rotate}\nmode = {mode}\n"
    with playing(panel, config) as daemon:
        stand_in_the_long_hall(daemon)
        daemon.ask(f"sky {SKY}")
        daemon.ask(f"floor {FLOOR}")
        sky, floor, text = wait_for(find_maze_and_text, what="the picture")
        for place in sky, floor:
            panel.touch(*place)
            panel.lift()
        dx, dy = (round((up - down) / math.dist(sky, floor)) for up, down in zip(sky, floor))
        expect_a_walk(daemon, *drag(panel, dx, dy))
        assert daemon.status()["scene"] == "raybox"
        panel.touch(*text)
        panel.lift()
        wait_for(lambda: daemon.status()["scene"] != "raybox", what="the next scene")


def test_a_palm_and_a_still_ghost_are_no_visitors_and_in_no_fingers_way():
    panel = MultiTouch()
    with playing(panel, "[display]\nupright = yes\n") as daemon:
        panel.touch(0.1, 0.1, slot=0)
        panel.touch(0.2, 0.2, slot=2, ABS_MT_TOOL_TYPE=2)
        panel.touch(0.8, 0.8, slot=2)
        view(daemon)
        assert daemon.status()["driver"] != "visitor"
        expect_a_walk(daemon, *drag(panel, 0, -1))


def test_a_remote_is_present_only_once_it_has_been_heard():
    keys = ["KEY_OK", "KEY_UP", "KEY_ENTER", "KEY_POWER", "KEY_F24"]
    remote = uinput.Device("vc4-hdmi", keys, ["REL_X", "REL_Y"], bus=uinput.BUS_CEC)
    with uinput.without_the_ps2_devices(), playing(remote) as daemon:
        assert daemon.device("input")["state"] == "absent"
        remote.tap("KEY_OK")
        wait_for(lambda: daemon.status()["driver"] == "visitor", what="the middle key")
        daemon.wait_for_device("input", "present")
        assert remote.is_grabbed()
        expect_a_walk(daemon, lambda: remote.send(KEY_UP=1), lambda: remote.send(KEY_UP=0))


def test_the_placard_follows_what_is_plugged_in():
    config = "[display]\nlayout = exhibit\n"
    with uinput.without_the_ps2_devices():
        with Daemon("--scene", "raybox", output="drm", config=config) as daemon:
            daemon.wait_for_device("input", "absent")
            daemon.wait_for_device("display", "present")

            def screen():
                return daemon.ask("screenshot --screen")

            seen = [screen()]
            for plug_in in uinput.gamepad, MultiTouch, lambda: uinput.Device("stick", NUMBERED):
                with plug_in():
                    wait_for(lambda: screen() not in seen, what="new advice")
                    seen.append(screen())
                wait_for(lambda: screen() == seen[0], what="the first advice")
