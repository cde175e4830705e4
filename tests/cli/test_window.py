"""The window output, on an X server of its own."""

import contextlib
import ctypes
import os
import signal
import struct
import subprocess
import time
from pathlib import Path

import pytest
from frames import fitted, rows, turned, views
from harness import BEAMD, Daemon, wait_for
from PIL import Image
from view import stand_in_the_long_hall, view, wait_until_still

pytestmark = pytest.mark.skipif(
    b"built without the window" in Path(BEAMD).read_bytes(), reason="built without SDL"
)

BGR = [bytes((c >> 4, c >> 2 & 3, c & 3)[i] * 85 for c in range(64)) * 4 for i in range(3)]


class Desktop:
    def __init__(self, folder):
        self.screen = folder / "Xvfb_screen0"
        command = "Xvfb -displayfd 1 -noreset -nolisten tcp -extension GLX -screen 0 800x800x24"
        self.server = subprocess.Popen(
            [*command.split(), "-nocursor", "-fbdir", folder],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.environment = {**os.environ, "DISPLAY": f":{int(self.server.stdout.readline())}"}
        self.environment.update(SDL_VIDEODRIVER="x11", DBUS_SESSION_BUS_ADDRESS="disabled:")

    def do(self, command):
        """Real input, through the XTEST extension."""
        command = ["xdotool", *command.split()]
        return subprocess.check_output(command, env=self.environment, text=True, timeout=20)

    def click_close(self):
        """Sends what a window manager would."""
        x11, client_message = ctypes.CDLL("libX11.so.6"), 33
        x11.XOpenDisplay.restype = ctypes.c_void_p
        display = ctypes.c_void_p(x11.XOpenDisplay(self.environment["DISPLAY"].encode()))
        window = int(self.do("search --name ^beamd$"))
        kind = x11.XInternAtom(display, b"WM_PROTOCOLS", 0)
        what = x11.XInternAtom(display, b"WM_DELETE_WINDOW", 0)
        event = struct.pack("iLiPLLil192x", client_message, 0, 0, 0, window, kind, 32, what)
        x11.XSendEvent(display, ctypes.c_ulong(window), 0, ctypes.c_long(0), event)
        x11.XCloseDisplay(display)

    @contextlib.contextmanager
    def fullscreen_requests(self):
        """Yields a function that waits for what a window manager would be asked: True or False."""
        x11, client_message, substructure_notify = ctypes.CDLL("libX11.so.6"), 33, 1 << 19
        x11.XOpenDisplay.restype = ctypes.c_void_p
        display = ctypes.c_void_p(x11.XOpenDisplay(self.environment["DISPLAY"].encode()))
        root = ctypes.c_ulong(x11.XDefaultRootWindow(display))
        x11.XSelectInput(display, root, ctypes.c_long(substructure_notify))
        fullscreen = x11.XInternAtom(display, b"_NET_WM_STATE_FULLSCREEN", 0)
        event = ctypes.create_string_buffer(192)

        def received():
            if x11.XCheckTypedEvent(display, client_message, event):
                *_, add, state = struct.unpack_from("iLiPLLill", event)
                return state == fullscreen and [bool(add)]

        yield lambda: wait_for(received, what="a request to the window manager")[0]
        x11.XCloseDisplay(display)

    def daemon(self, output="window", **options):
        daemon = Daemon("--scene", "raybox", output=output, env=self.environment, **options)
        daemon.ask("sync")
        self.do("search --name ^beamd$ windowmove 0 0 windowfocus --sync")
        return daemon

    def corner(self, width, height):
        """The blue, green and red planes of the top left of the screen, an XWD file."""
        dump = self.screen.read_bytes()
        header = struct.unpack(">25I", dump[:100])
        start, pitch = header[0] + 12 * header[19], header[12]
        pixels = b"".join(row[: 4 * width] for row in rows(dump[start:], pitch)[:height])
        return [pixels[channel::4] for channel in range(3)]

    def wait_until_showing(self, frame, width, height):
        picture = fitted(turned(frame, 3), width, height)
        expected = [picture.translate(table) for table in BGR]
        wait_for(lambda: self.corner(width, height) == expected, what="the picture")

    def close(self):
        self.server.terminate()
        self.server.communicate()


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    desktop = Desktop(tmp_path_factory.mktemp("desktop"))
    yield desktop
    desktop.close()


def sleeps(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(status.split("\nvoluntary_ctxt_switches:")[1].split()[0])


def test_auto_opens_an_upright_window_that_can_be_resized_and_covered(desktop):
    with desktop.daemon(output="auto") as daemon:
        assert "display present: window" in daemon.log()
        daemon.show(views()[4])
        desktop.wait_until_showing(daemon.frame(), 640, 640)
        desktop.do("search --name ^beamd$ windowsize 300 500")
        desktop.wait_until_showing(daemon.frame(), 300, 500)
        desktop.do("search --name ^beamd$ windowunmap --sync windowmap --sync windowmove 0 0")
        desktop.wait_until_showing(daemon.frame(), 300, 500)

        before, start = sleeps(daemon), time.monotonic()
        time.sleep(0.3)
        assert sleeps(daemon) - before < 5 + 2 * (time.monotonic() - start)


def test_keys_and_the_captured_pointer(desktop, tmp_path):
    with desktop.daemon(cwd=tmp_path) as daemon:
        start = daemon.status()["pov"]
        desktop.do("keydown Left")
        wait_for(lambda: daemon.status()["pov"] != start)
        desktop.do("keyup Left key p")
        wait_for(lambda: any(tmp_path.glob("*.png")))
        desktop.do("key Escape")
        wait_for(lambda: daemon.status()["pov"] == start)

        desktop.do("mousemove 100 100 key m")
        wait_for(lambda: daemon.device("display")["pointer_captured"])
        wait_for(lambda: desktop.do("mousemove_relative 20 0") or daemon.status()["pov"] != start)
        desktop.do("key q")
        assert daemon.process.wait(20) == 0


def test_the_game_is_played_with_the_same_bindings(desktop):
    with desktop.daemon() as daemon:
        start = stand_in_the_long_hall(daemon)
        desktop.do("keydown w")
        wait_for(lambda: view(daemon).x > start.x, what="a step")
        desktop.do("keyup w")
        assert wait_until_still(daemon)[1:] == start[1:]
        desktop.do("key d")
        wait_for(lambda: view(daemon).y > start.y, what="a step aside")

        desktop.do("mousemove 100 100 click 4 keydown 2 click 4 keyup 2 key Tab grave")
        wait_for(lambda: daemon.status()["pins"]["debug"])
        assert view(daemon).zoom > 1.01
        assert (daemon.status()["leak"], daemon.status()["map"]) == (1, True)


def test_fullscreen_is_a_setting_and_a_key(desktop):
    with desktop.fullscreen_requests() as next_request:
        with desktop.daemon(config="[display]\nfullscreen = yes\n") as daemon:
            assert next_request() and daemon.device("display")["fullscreen"]
            desktop.do("key F10")
            wait_for(lambda: not next_request())
            assert not daemon.device("display")["fullscreen"]
            desktop.do("key F10")
            wait_for(next_request)
            assert daemon.device("display")["fullscreen"]


def test_a_window_is_black_while_the_screen_is_off(desktop):
    with desktop.daemon() as daemon:
        daemon.show(views()[4])
        frame = daemon.frame()
        daemon.ask("screen off")
        desktop.wait_until_showing(bytes(len(frame)), 640, 640)
        daemon.ask("screen on")
        desktop.wait_until_showing(frame, 640, 640)


def test_closing_the_window_ends_the_daemon(desktop):
    with desktop.daemon() as daemon:
        desktop.click_close()
        assert daemon.process.wait(20) == 0


def test_sdl_is_loaded_only_for_a_window(desktop):
    with Daemon(env=desktop.environment) as daemon:
        assert "libSDL" not in Path(f"/proc/{daemon.process.pid}/maps").read_text()


def test_an_explicit_window_does_not_fall_back(desktop, tmp_path):
    command = [BEAMD, "--config", os.devnull, "--socket", tmp_path / "s", "--output", "window"]
    environment = {**desktop.environment, "DISPLAY": ""}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=20)
    assert done.returncode == 1
    assert "cannot open a window" in done.stderr


@pytest.mark.parametrize("caught", ["drawing", "closing", "drawing and told to close"])
def test_the_daemon_ends_in_good_order_with_its_desktop(tmp_path, caught):
    desktop = Desktop(tmp_path)
    try:
        with desktop.daemon() as daemon:
            daemon.ask("sync")
            # With the server stopped, the daemon is caught in the middle of a call to it.
            desktop.server.send_signal(signal.SIGSTOP)
            if "drawing" in caught:
                daemon.client.socket.sendall(b"sky 1\n")
                time.sleep(0.2)
            if "clos" in caught:
                daemon.process.terminate()
                time.sleep(0.2)
            desktop.server.kill()
            assert daemon.process.wait(20) == 0
            assert not daemon.socket.exists()
    finally:
        desktop.server.kill()
        desktop.close()


def test_the_free_pointer_drags_like_a_finger(desktop):
    with desktop.daemon() as daemon:
        start = stand_in_the_long_hall(daemon)
        desktop.do("mousemove 320 300 mousedown 1 mousemove 320 150")
        wait_for(lambda: view(daemon).x > start.x, what="a step")
        desktop.do("mouseup 1")
        assert wait_until_still(daemon)[1:] == start[1:]
        desktop.do("mousedown 1 mousemove 420 150")
        wait_for(lambda: view(daemon).turned_right_from(start) > 1, what="a turn")
        desktop.do("mouseup 1")
        wait_until_still(daemon)


def test_a_click_on_the_placard_is_the_next_scene(desktop):
    with desktop.daemon(config="[display]\nlayout = exhibit\n") as daemon:
        daemon.ask("screenshot --screen")
        desktop.do("mousemove 320 200 click 1")
        wait_for(lambda: daemon.status()["driver"] == "visitor", what="a shot")
        assert daemon.status()["scene"] == "raybox"
        desktop.do("mousemove 630 630 click 1")
        wait_for(lambda: daemon.status()["scene"] != "raybox", what="the next scene")


def test_a_click_anywhere_wakes_a_dark_screen(desktop):
    with desktop.daemon() as daemon:
        daemon.ask("screen off")
        daemon.ask("sync")
        desktop.do("mousemove 320 200 click 1")
        wait_for(lambda: not daemon.status()["dark"], what="the screen to wake")


def test_the_placard_counts_down_and_p_saves_what_the_window_shows(desktop, tmp_path):
    def screen():
        daemon.ctl("screenshot", "--screen", tmp_path / "screen.png")
        return Image.open(tmp_path / "screen.png").convert("RGB")

    def has_counted():
        banners.add(screen().crop((480, 0, 900, 48)).tobytes())
        return len(banners) == 3

    config, banners = "[kiosk]\nplaylist = raybox\nidle = 9\n", set()
    with Daemon(output="window", env=desktop.environment, config=config, cwd=tmp_path) as daemon:
        daemon.ask("pov 11.2 11.6 --angle 266")
        before = screen()
        desktop.do("search --name ^beamd$ windowmove 0 0 windowfocus --sync key p")
        saved = wait_for(lambda: next(tmp_path.glob("beamd-*.png"), None))
        assert before.size == (900, 640) and Image.open(saved).convert("RGB") == before

        daemon.ask("tour")
        desktop.do("key Left")
        wait_for(has_counted, what="three different banners")
