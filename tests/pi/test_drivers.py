"""The daemon on the Pi's own display and GPIO drivers. Each model boots once."""

import hashlib
import threading

import pytest
from board import DPI_FUNCTION, HOTPLUG_LINE, PANEL_LINES, Signal
from frames import fitted, rows, turned, views
from harness import VECTORS, checksum, recording, wait_for
from machine import BOOT_MODE, MODELS, Pi, build_programs

VIEWS = views()
VGA_60, VGA_72 = (800, 525), (832, 520)
RECORDING_TESTS = "test-raybox-frames", "test-nyancat"
CAT_FRAMES = {row["pixels"] for row in recording("nyancat-frames.tsv")}
# The cat's recordings have red and blue the other way round.
RRGGBB = bytes((c & 3) << 4 | c & 0xCC | c >> 4 & 3 for c in range(256))


@pytest.fixture(scope="module", params=MODELS)
def model(request):
    return request.param


@pytest.fixture(scope="module")
def pi(model):
    files = build_programs(model, "beamd", "beamctl", *(f"tests/{t}" for t in RECORDING_TESTS))
    files |= {f"tests/vectors/{table.name}": table for table in VECTORS.glob("*.tsv")}
    with Pi(model, files) as pi:
        yield pi


@pytest.fixture(autouse=True)
def television(pi):
    pi.reset_screen()


def replug(pi, monitor):
    pi.unplug()
    pi.wait_for_display("absent", "no screen")
    pi.plug(monitor)
    pi.wait_for_display("present")


def assert_shows(pi, view, variant="design"):
    pi.show(view)
    assert checksum(pi.screen()) == view[variant]


def test_the_rig_wakes_a_kernel_whose_timer_alarm_was_set_too_late(pi):
    threading.Timer(0.5, pi.board.set_alarm, [-1]).start()
    assert pi.attempt("sleep 1", seconds=30) == (0, "")


@pytest.mark.parametrize("program", RECORDING_TESTS)
def test_every_recording_holds_on_this_processor(pi, program):
    assert "[  PASSED  ]" in pi.run(program)


@pytest.mark.parametrize("scene, variant", [("raybox", "design"), ("silicon", "silicon")])
def test_the_screen_equals_the_recordings(pi, scene, variant):
    with pi.daemon("--scene", scene):
        assert pi.board.signal() == Signal(640, 480, VGA_60, is_hdmi=True)
        for view in VIEWS[:: len(VIEWS) // 8]:
            assert_shows(pi, view, variant)
        assert pi.display()["driver"] == "vc4"


def test_all_64_colours_are_exact_in_16_bits_where_the_kernel_has_them(pi, model):
    expected = {"3b": ("XRGB4444", 16), "zero": ("XRGB8888", 32)}[model]
    with pi.daemon("--scene", "raybox"):
        pi.show(VIEWS[4])
        assert (pi.display()["format"], pi.board.plane().bits) == expected
        sky = pi.screen().index(int(VIEWS[4]["sky"]))
        floor = pi.screen().rindex(int(VIEWS[4]["floor"]))
        for colour in range(32):
            pi.run(f"printf 'sky {colour}\\nfloor {63 - colour}\\nsync\\n' | beamctl -")
            screen = pi.screen()
            assert {screen[sky], screen[floor]} == {colour, 63 - colour}


@pytest.mark.parametrize("monitor, totals", [("dvi_monitor", VGA_72), ("television", VGA_60)])
def test_the_cat_gets_72_hz_only_from_a_monitor_that_lists_it(pi, monitor, totals):
    pi.plug(monitor)
    with pi.daemon("--scene", "nyancat"):
        assert pi.board.signal().totals == totals
        seen = set()

        def has_moved():
            seen.add(checksum(pi.screen().translate(RRGGBB)))
            return len(seen) > 2

        wait_for(has_moved, 60, "three frames")
        assert seen <= CAT_FRAMES


def assert_screen_equals_the_screenshot(pi):
    """The cat moves meanwhile, but with no_tear it comes round to the same picture."""
    wanted = pi.run("beamctl screenshot --screen /tmp/s.raw && md5sum /tmp/s.raw").split()[0]
    wait_for(lambda: hashlib.md5(pi.screen()).hexdigest() == wanted, 60, "the screenshot's picture")


def test_the_default_exhibit_tours_with_an_upright_maze_and_a_placard(pi):
    with pi.daemon("--scene", "raybox"):
        assert_shows(pi, VIEWS[4])
        upright = turned(pi.screen(), 3)
    with pi.daemon():
        assert pi.board.signal() == Signal(640, 480, VGA_60, is_hdmi=True)
        first = pi.screen()
        wait_for(lambda: pi.screen() != first, what="the tour to move")
        pi.run("beamctl scene raybox")
        pi.show(VIEWS[4])
        screen = rows(pi.screen(), 640)
        assert [row[:480] for row in screen] == upright[80:560]
        assert len(set(b"".join(row[480:] for row in screen))) > 3


@pytest.mark.parametrize(
    "setting, size",
    [("rotate=0", (640, 480)), ("mode=preferred", (1920, 1080)), ("rotate=90", (1920, 1080))],
    ids=["default", "1080p", "portrait"],
)
def test_every_scene_of_the_exhibit(pi, setting, size):
    with pi.daemon("--set", f"display.{setting}", "--set", "animations.no_tear=yes"):
        for scene in "raybox", "silicon", "compare", "nyancat":
            pi.run(f"beamctl scene {scene}")
            assert_screen_equals_the_screenshot(pi)
        pi.run("printf 'scene raybox\\nbeam on\\nbeam pause\\n' | beamctl -")
        assert_screen_equals_the_screenshot(pi)
        assert (pi.board.signal().width, pi.board.signal().height) == size


def test_the_screen_stays_off_through_a_replug_until_it_is_switched_on(pi):
    with pi.daemon("--scene", "raybox"):
        pi.run("beamctl screen off")
        pi.wait_for_display("off", "switched off")
        wait_for(lambda: not pi.board.signal(), what="the signal to stop")
        pi.unplug()
        pi.plug("dvi_monitor")
        # Without udev, the daemon probes once a second.
        pi.run("sleep 1.5")
        assert not pi.board.signal()
        pi.run("beamctl screen on")
        pi.wait_for_display("present")
        assert pi.board.signal() == Signal(640, 480, VGA_60, is_hdmi=False)
        assert_shows(pi, VIEWS[4])


def test_the_bare_picture_at_1080p(pi):
    with pi.daemon("--scene", "raybox"):
        assert_shows(pi, VIEWS[4])
        frame = pi.screen()
    with pi.daemon("--scene", "raybox", "--set", "display.mode=preferred"):
        pi.show(VIEWS[4])
        assert pi.board.signal() == Signal(1920, 1080, (2200, 1125), is_hdmi=True)
        assert pi.screen() == fitted(turned(frame, 0), 1920, 1080)


def test_buttons_work_and_leave_a_panels_pins_alone(pi):
    inc_px, debug = 22, 24
    with pi.daemon("--scene", "raybox"):
        start = pi.status()["pov"]
        pi.board.set_line(inc_px, 0)
        wait_for(lambda: pi.status()["pov"] != start, what="the view to drift")
        pi.board.set_line(inc_px, 1)
        pi.board.set_line(debug, 0)
        wait_for(lambda: pi.status()["pins"]["debug"], what="the overlay")
        pi.board.set_line(debug, 1)
        wait_for(lambda: not any(pi.status()["pins"].values()), what="both to be released")
        assert {pi.board.line_function(line) for line in PANEL_LINES} == {DPI_FUNCTION}


def test_a_replugged_monitor_gets_the_picture_and_its_own_signalling(pi):
    with pi.daemon("--scene", "raybox"):
        for monitor, is_hdmi in ("dvi_monitor", False), ("television", True):
            replug(pi, monitor)
            assert pi.board.signal() == Signal(640, 480, VGA_60, is_hdmi)
            assert_shows(pi, VIEWS[4])


def test_a_screen_without_an_edid_gets_the_mode_that_the_kernel_booted_with(pi, model):
    if model == "zero":
        pytest.skip("without an EDID, vc4 in Linux 6.1 refuses every change of mode")
    with pi.daemon("--scene", "raybox"):
        assert_shows(pi, VIEWS[4])
        frame = pi.screen()
        replug(pi, None)
        pi.run("beamctl sync")
        assert pi.screen() == fitted(turned(frame, 0), *BOOT_MODE)


def test_commands_are_answered_while_a_probe_hangs(pi):
    with pi.daemon("--scene", "raybox"):
        pi.unplug()
        pi.wait_for_display("absent")
        pi.board.ddc_is_stuck = True
        pi.board.set_line(HOTPLUG_LINE, 1)
        pi.wait_for_display("blocked", "slow to probe")
        pi.show(VIEWS[4])
        pi.board.ddc_is_stuck = False
        pi.wait_for_display("present")
        wait_for(lambda: checksum(pi.screen()) == VIEWS[4]["design"], what="the picture")
