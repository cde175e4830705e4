"""The terminal and none outputs, and what `auto` takes on a machine with no screen."""

import os
import re
import resource
import signal
import subprocess
import termios
from pathlib import Path

import pyte
import pytest
from frames import fitted, turned, views
from harness import BEAMD, Client, Daemon, wait_for
from pseudo_terminal import PseudoTerminal

ENTER, LEAVE, SHOW_CURSOR = b"\x1b[?1049h", b"\x1b[?1049l", b"\x1b[?25h"

without_a_screen = pytest.mark.skipif(
    any(Path("/dev").glob("dri/card*")) or any(Path("/dev").glob("fb[0-9]*")),
    reason="auto would take this machine's own screen",
)


class Terminal(PseudoTerminal):
    """Interprets what it is sent with pyte, a terminal emulator."""

    def __init__(self):
        self.screen = pyte.Screen(1, 1)
        self.stream = pyte.ByteStream(self.screen)
        self.received = b""
        super().__init__(40, 16)
        self.settings = termios.tcgetattr(self.slave)

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        super().resize(columns, rows)

    def receive(self):
        data = self.read()
        self.stream.feed(data)
        self.received += data
        return self.received

    def pixels(self):
        self.receive()
        screen = self.screen
        return [
            cell.fg if cell.data == half else cell.bg
            for y in range(screen.lines)
            for half in "▀▄"
            for cell in (screen.buffer[y][x] for x in range(screen.columns))
        ]

    def wait_until_showing(self, frame, turns=3, levels=("00", "55", "aa", "ff")):
        picture = fitted(turned(frame, turns), self.screen.columns, self.screen.lines * 2)
        expected = [levels[c & 3] + levels[c >> 2 & 3] + levels[c >> 4] for c in picture]
        wait_for(lambda: self.pixels() == expected, what="the picture")

    def is_restored(self):
        data = self.receive()
        return (
            data.rfind(LEAVE) > data.rfind(SHOW_CURSOR) > data.rfind(ENTER) >= 0
            and termios.tcgetattr(self.slave) == self.settings
        )


@pytest.fixture
def terminal():
    terminal = Terminal()
    yield terminal
    terminal.close()


def raybox(terminal, *arguments, output="terminal", **options):
    options = {**terminal.session(), **options}
    return Daemon("--scene", "raybox", *arguments, output=output, **options)


def test_the_ray_caster_stands_upright_and_follows_the_size(terminal):
    with raybox(terminal) as daemon:
        daemon.show(views()[4])
        terminal.wait_until_showing(daemon.frame())
        terminal.resize(21, 25)
        terminal.wait_until_showing(daemon.frame())
        assert daemon.device("display")["mode"] == "21x50"
    assert terminal.is_restored()


def test_a_terminal_is_black_while_the_screen_is_off(terminal):
    with raybox(terminal) as daemon:
        daemon.show(views()[4])
        frame = daemon.frame()
        daemon.ask("screen off")
        terminal.wait_until_showing(bytes(len(frame)))
        daemon.ask("screen on")
        terminal.wait_until_showing(frame)


def test_upright_can_be_switched_off_and_256_colours_serve(terminal):
    session = terminal.session(COLORTERM="")
    with raybox(terminal, "--set", "display.upright=no", **session) as daemon:
        daemon.show(views()[4])
        terminal.wait_until_showing(daemon.frame(), turns=0, levels=("00", "5f", "af", "ff"))


def test_only_changes_are_sent(terminal):
    with raybox(terminal) as daemon:
        daemon.ask("sync")
        terminal.wait_until_showing(daemon.frame())
        whole = daemon.device("display")["bytes"]
        for _ in range(3):
            daemon.ask("sync")
        assert daemon.device("display")["bytes"] == whole
        daemon.ask("pin debug on")
        daemon.ask("sync")
        terminal.wait_until_showing(daemon.frame())
        assert 0 < daemon.device("display")["bytes"] - whole < whole / 2


def test_a_stopped_terminal_holds_nothing_up_and_then_catches_up(terminal):
    with raybox(terminal) as daemon:
        termios.tcflow(terminal.slave, termios.TCOOFF)
        sent = daemon.device("display")["bytes"]
        for view in views()[:5]:
            daemon.show(view)
        assert daemon.device("display")["bytes"] == sent
        termios.tcflow(terminal.slave, termios.TCOON)
        terminal.wait_until_showing(daemon.frame())


def test_a_terminal_that_is_never_read_does_not_prevent_an_exit(terminal):
    terminal.resize(600, 200)
    with raybox(terminal) as daemon:
        for view in views()[:5]:
            daemon.show(view)
    assert LEAVE in terminal.read()
    assert termios.tcgetattr(terminal.slave) == terminal.settings


def test_keys_move_save_reset_and_quit(terminal, tmp_path):
    with raybox(terminal, cwd=tmp_path) as daemon:
        start = daemon.status()["pov"]
        terminal.type("\x1b[A")
        wait_for(lambda: daemon.status()["pov"] != start)
        terminal.type("p")
        wait_for(lambda: any(tmp_path.glob("*.png")))
        terminal.type("\x1b")
        wait_for(lambda: daemon.status()["pov"] == start)
        terminal.type("q")
        assert daemon.process.wait(20) == 0
    assert terminal.is_restored()


def test_the_log_waits_until_the_picture_is_gone(terminal):
    with raybox(terminal, stderr=terminal.slave) as daemon:
        daemon.ask("sync")
        terminal.type("\x03")
        assert daemon.process.wait(20) == 0
    assert terminal.is_restored()
    assert terminal.received.index(b"display present: terminal") > terminal.received.index(LEAVE)


@pytest.mark.parametrize("name", ["SIGSEGV", "SIGABRT", "SIGQUIT"])
def test_a_crash_restores_the_terminal(terminal, tmp_path, name):
    command = [BEAMD, "--config", os.devnull, "--socket", tmp_path / "s", "--output", "terminal"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **terminal.session()) as process:
        try:
            resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
            wait_for(lambda: ENTER in terminal.receive())
            process.send_signal(signal.Signals[name])
            assert process.wait(20) != 0
        finally:
            process.kill()
    assert terminal.is_restored()


def test_a_hang_up_ends_the_daemon(terminal):
    with raybox(terminal) as daemon:
        daemon.ask("sync")
        terminal.hang_up()
        assert daemon.process.wait(20) == 0


def test_ctrl_z_bg_and_fg_in_a_shell(terminal, tmp_path):
    shell = ["bash", "--norc", "--noediting", "+o", "history", "-i"]
    with subprocess.Popen(shell, stderr=terminal.slave, **terminal.session()) as bash:
        try:
            terminal.type(f"{BEAMD} --config /dev/null --socket {tmp_path}/s --output terminal\n")
            wait_for(lambda: ENTER in terminal.receive() and (tmp_path / "s").exists())
            terminal.type("\x1a")
            wait_for(lambda: b"Stopped" in terminal.receive() and terminal.is_restored())
            terminal.type("bg\n")
            client = Client(tmp_path / "s")
            client.ask("sync")
            client.close()
            assert terminal.is_restored()
            terminal.type("fg; exit\n")
            wait_for(lambda: terminal.receive().rfind(ENTER) > terminal.received.rfind(LEAVE))
            terminal.type("q")
            wait_for(lambda: terminal.receive() and bash.poll() is not None)
            assert bash.returncode == 0
        finally:
            terminal.hang_up()


def test_a_pipe_is_refused(tmp_path):
    command = [BEAMD, "--config", os.devnull, "--socket", tmp_path / "s", "--output", "terminal"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=20)
    assert (done.returncode, done.stdout) == (1, "")
    assert "needs a terminal" in done.stderr


def test_none_leaves_a_terminal_alone(terminal):
    with raybox(terminal, output="none") as daemon:
        daemon.ask("sync")
        assert daemon.device("display")["output"] == "none"
    assert terminal.receive() == b""


@without_a_screen
def test_auto_takes_the_terminal_and_says_so(terminal):
    with raybox(terminal, output="auto") as daemon:
        assert daemon.device("display")["output"] == "terminal"
        assert "display present: terminal" in daemon.log()


@without_a_screen
def test_auto_with_nothing_says_once_how_to_get_a_screenshot(terminal):
    with raybox(terminal, output="auto", stdout=subprocess.DEVNULL) as daemon:
        daemon.show(views()[0])
        display = daemon.device("display")
        assert (display["output"], display["state"]) == ("none", "absent")
        assert len(re.findall("no graphics card.*beamctl screenshot FILE.png", daemon.log())) == 1


@without_a_screen
@pytest.mark.parametrize("output", ["drm", "fbdev"])
def test_an_explicit_output_waits_and_does_not_fall_back(terminal, output):
    with raybox(terminal, output=output) as daemon:
        daemon.ask("sync")
        display = daemon.device("display")
        assert (display["output"], display["state"]) == (output, "absent")
    assert terminal.receive() == b""


def test_the_placard_is_set_in_the_terminals_own_letters(terminal):
    def words():
        terminal.receive()
        return " ".join(re.sub("[▀▄]", " ", " ".join(terminal.screen.display)).split())

    terminal.resize(80, 24)
    config = "[kiosk]\nplaylist = raybox\n[captions]\ntitle = Λαβύρινθος 迷\n"
    with Daemon(output="terminal", config=config, **terminal.session()) as daemon:
        keys = "Press the arrows to walk Press N for the next scene Press Q to quit"
        wait_for(lambda: keys in words(), what="the keys")
        assert words().startswith("Λαβύρινθος ? A maze on a chip This computer imitates a real")
        daemon.ask("scene nyancat")
        wait_for(lambda: "A cat on a chip" in words() and "exactly" not in words())
