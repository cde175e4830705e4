"""The USB demo board: the daemon and `beamctl board`, against real MicroPython behind g_serial."""

import ctypes
import fcntl
import os
import re
import select
import shutil
import signal
import time
from contextlib import closing, contextmanager
from pathlib import Path
from tty import setraw

import far_side
import guest
import pytest
from far_side import BOARD_CONFIG, SERIAL
from harness import ROOT, Daemon, beamctl, wait_for

VM = {"micropython": True}
pytestmark = pytest.mark.skipif(not shutil.which("micropython"), reason="no MicroPython")
MANUAL_INPUTS = "[DEFAULT]\nmode = ASIC_MANUAL_INPUTS\n"


@pytest.fixture(scope="module")
def gadget():
    guest.modprobe("dummy_hcd", "num=2")
    with closing(far_side.DemoBoard()) as board:
        yield board


@pytest.fixture
def board(gadget):
    yield gadget
    gadget.unplug()


@pytest.fixture
def daemon(board):
    with Daemon("--scene", "silicon", config=BOARD_CONFIG) as daemon:
        for line in ["pov 3.5 8.5 --angle 40", "sky 48", "floor 4", "leak 9", "pin debug on"]:
            daemon.ask(line)
        yield daemon


def tty():
    return wait_for(lambda: next(Path("/dev").glob("ttyACM*"), None), what="ttyACM")


def wait_for_detail(daemon, text):
    wait_for(lambda: text in daemon.device("board")["detail"], 40, repr(text))


def runs_in_step(daemon, board):
    daemon.wait_for_device("board", "present", 60)
    board.wait_until_it_shows(daemon)


def adopt(daemon, *words, status=0):
    done = daemon.ctl("board", "adopt", *words, "--config", daemon.config, status=status)
    return done.stdout + done.stderr


@contextmanager
def watching(path):
    """Gives a function that says whether anything has opened the file."""
    libc, in_open = ctypes.CDLL(None), 0x20
    inotify = libc.inotify_init()
    assert libc.inotify_add_watch(inotify, bytes(path), in_open) > 0
    yield lambda: bool(select.select([inotify], [], [], 0)[0])
    os.close(inotify)


@contextmanager
def another_pico(serial):
    """A second device with the same vendor and product."""
    guest.modprobe("usb_f_acm")
    if not Path("/sys/kernel/config").is_mount():
        guest.run("mount", "-t", "configfs", "none", "/sys/kernel/config")
    pico = Path("/sys/kernel/config/usb_gadget/pico")
    if not pico.exists():
        for folder in ["", "strings/0x409", "configs/c.1", "functions/acm.0"]:
            (pico / folder).mkdir()
        (pico / "configs/c.1/acm.0").symlink_to(pico / "functions/acm.0")
        (pico / "idVendor").write_text("0x2e8a")
        (pico / "idProduct").write_text("0x0005")
    (pico / "strings/0x409/serialnumber").write_text(serial)
    ttys = len(beamctl("board").stdout.splitlines())
    (pico / "UDC").write_text("dummy_udc.1")
    try:
        wait_for(lambda: len(beamctl("board").stdout.splitlines()) > ttys, what="the other Pico")
        yield
    finally:
        (pico / "UDC").write_text("\n")
        wait_for(lambda: len(beamctl("board").stdout.splitlines()) == ttys, what="it to go")


@pytest.mark.parametrize("version", ["0.9.21", "1.0.0", "1.1.0", "2.0.4"])
def test_a_board_is_set_up_streamed_to_and_left_at_its_prompt(board, version):
    board.plug(version=version)
    with Daemon("--scene", "silicon", config=BOARD_CONFIG) as daemon:
        runs_in_step(daemon, board)
        assert daemon.device("board")["detail"].endswith(f"TT04 demo board, SDK {version}")
        for line in ["pov 3.5 8.5 --angle 40", "leak 9", "pin debug on", "reset", "sky 48"]:
            daemon.ask(line)
            daemon.ask("sync")
        board.wait_until_it_shows(daemon)
        daemon.ask("pin reset on")
        wait_for(lambda: board.ask("registers").split()[1] == "21", what="the reset")
        daemon.ask("pin reset off")
        daemon.ask("floor 3")
        board.wait_until_it_shows(daemon)
        daemon.ask("pin reset on")
        wait_for(lambda: board.ask("registers").split()[2] == "42", what="the reset")
    wait_for(lambda: board.received.endswith(b"\n\n\x02"), what="the goodbye")
    assert board.is_at_its_prompt()
    assert board.noted() == ["boot", "booted", "project 33", "clock 25000000", "typed"]
    program = re.escape(far_side.PROGRAM)
    assert re.fullmatch(b"\n\r\x01\x05A\x01" + program + b"\x04[0-9a-f\n]*\x02", board.received)


def test_a_pico_that_is_not_configured_is_not_even_opened(board):
    board.plug()
    path = tty()
    guest.settle()
    with watching(path) as was_opened:
        with Daemon() as unset, Daemon(config=f"[chip]\nboard = {SERIAL[:-1]}") as other:
            assert beamctl("board").stdout == f"{SERIAL}\t{path}\n"
            guest.run("udevadm", "trigger", "--settle", path)
            time.sleep(1.1)  # past a tick
            assert unset.device("board")["state"] == "off"
            assert other.device("board")["state"] == "absent"
        assert not was_opened() and board.received == b""
        os.close(os.open(path, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK))
        assert was_opened()


def test_a_still_picture_wakes_the_daemon_at_most_twice_a_second(daemon, board):
    board.plug()
    runs_in_step(daemon, board)
    board.lose_power()
    assert far_side.wakeups_a_second(daemon) <= 2
    assert board.ask("registers").startswith(daemon.status()["pov"] + " 48 4 9")


@pytest.mark.parametrize(
    "firmware, advice",
    [
        ({"shuttle": "tt05"}, "shuttle is tt05, not tt04: fit a TT04 chip"),
        ({"version": "3.0.6"}, "SDK 3.0.6 is neither 1.x nor 2.x: install"),
        ({"version": "0.9.20"}, "SDK 0.9.20 is neither 1.x nor 2.x: install firmware 2.0.4"),
        ({"version": "1.1.0", "switches": 4}, "if it is one, turn all DIP switches off"),
        ({"config": MANUAL_INPUTS}, "put force_shuttle = tt04 in its config.ini"),
        ({"version": None}, "no Tiny Tapeout SDK starts on this Pico: check"),
    ],
)
def test_a_board_that_will_not_do_is_told_what_to_do(daemon, board, firmware, advice):
    board.plug(**firmware)
    wait_for_detail(daemon, advice)
    assert daemon.device("board")["state"] == "blocked" and daemon.log().count(advice) == 1
    wait_for(lambda: board.received.endswith(b"\x04\x02"), what="the goodbye")
    assert board.is_at_its_prompt() and "project 33" not in board.noted()


@pytest.mark.parametrize("version", ["1.1.0", "2.0.4"])
def test_a_dip_switch_is_named_until_it_is_turned_off_and_the_wait_leaks_nothing(board, version):
    board.plug(version=version)
    wait_for(lambda: "booted" in board.noted(), what="the boot")
    board.set_switches(0b10010100)
    with Daemon("--scene", "silicon", config=BOARD_CONFIG) as daemon:
        wait_for_detail(daemon, "holds ui_in 2, 4 high: turn all of the board's DIP switches off")
        wait_for(lambda: board.received.endswith(b"00\n00\n"), what="two more looks")
        board.set_switches(0b10000000)
        runs_in_step(daemon, board)
    assert board.received.count(b"\x05A\x01") == 1
    assert board.noted() == ["boot", "booted", "project 33", "clock 25000000"]


def test_the_manuals_config_frees_the_pins_and_clocks_the_chip_and_usb_still_works(board):
    sections = re.findall(r"```ini\n(.*?)```", (ROOT / "docs/real-chip.md").read_text(), re.DOTALL)
    board.plug(config=next(text for text in sections if "[DEFAULT]" in text))
    wait_for(lambda: "booted" in board.noted(), what="the boot")
    assert board.noted()[1:-1] == ["project 33", "mode ASIC_MANUAL_INPUTS", "clock 25000000"]
    with Daemon("--scene", "silicon", config=BOARD_CONFIG) as daemon:
        runs_in_step(daemon, board)


@pytest.mark.parametrize("raw", [True, False], ids=["raw", "ordinary"])
def test_a_chip_that_a_soft_reset_stopped_on_a_red_pixel_is_recognised(board, raw):
    board.plug()
    with Daemon(config=BOARD_CONFIG) as first:
        first.wait_for_device("board", "present")
    assert board.is_at_its_prompt()
    board.soft_reset(raw)
    with Daemon("--scene", "silicon", config=BOARD_CONFIG) as second:
        runs_in_step(second, board)
        assert "blocked" not in second.log()


def test_the_chip_is_recognised_after_our_own_reboot(daemon, board):
    board.plug()
    for starts in 1, 2:
        wait_for(lambda: board.noted().count("clock 25000000") == starts, what="a start")
        runs_in_step(daemon, board)
        board.inject(b"line noise\n")
    wait_for(lambda: board.noted().count("booted") == 2, what="the reboot")
    runs_in_step(daemon, board)


def test_a_slow_boot_is_not_interrupted(daemon, board):
    board.plug(boot_seconds=9)
    runs_in_step(daemon, board)
    assert b"\x03" not in board.received and board.noted().count("boot") == 1


def test_a_boot_that_never_ends_is_interrupted_and_run_again(daemon, board):
    board.plug(boot_seconds=1000)
    wait_for(lambda: "boot" in board.noted(), what="the boot")
    board.install()
    runs_in_step(daemon, board)
    assert board.noted()[:3] == ["boot", "boot", "booted"]


def test_a_traceback_is_reported_and_the_program_restarted(daemon, board):
    board.plug()
    runs_in_step(daemon, board)
    board.inject(b"line noise\n")
    daemon.ask("sky 7")
    wait_for(lambda: "stopped (ValueError: " in daemon.log(), what="the traceback")
    daemon.ask("sky 8")
    runs_in_step(daemon, board)


def test_a_hung_board_gets_a_bounded_backlog_and_is_restarted(daemon, board):
    board.plug()
    runs_in_step(daemon, board)
    board.frozen, before = True, len(board.received)
    for colour in range(20):
        daemon.ask(f"sky {colour}")
        daemon.ask("sync")
    wait_for_detail(daemon, "does not answer")
    assert board.received[before:].count(b"\n") <= 4
    board.frozen = False
    runs_in_step(daemon, board)


def test_a_killed_daemons_program_is_replaced(board):
    board.plug()
    with pytest.raises(AssertionError), Daemon(config=BOARD_CONFIG) as first:
        first.wait_for_device("board", "present")
        first.process.kill()
    assert first.process.returncode == -signal.SIGKILL
    with Daemon("--scene", "silicon", config=BOARD_CONFIG) as second:
        runs_in_step(second, board)
    assert b"\x03" not in board.received


def test_a_reload_hands_the_board_over(daemon, board):
    board.plug()
    runs_in_step(daemon, board)
    daemon.config.write_text(BOARD_CONFIG + "speed = 2000000")
    daemon.ask("reload")
    wait_for(lambda: board.noted().count("project 33") == 2, what="the second start")
    runs_in_step(daemon, board)
    assert "blocked" not in daemon.log()


def test_closing_a_port_with_unsent_bytes_holds_nothing_up(daemon, board):
    """The kernel would wait 30 s in close()."""
    board.plug(dead=True)
    wait_for(lambda: daemon.device("board")["bytes"] > 0, what="the first bytes")
    daemon.client.socket.settimeout(15)
    daemon.config.write_text("")
    daemon.process.send_signal(signal.SIGHUP)
    daemon.wait_for_device("board", "off")
    daemon.ask("sync")
    stacks = Path(f"/proc/{daemon.process.pid}/task").glob("*/stack")
    assert any("tty_wait_until_sent" in stack.read_text() for stack in stacks)
    daemon.process.terminate()
    daemon.process.wait(15)


def test_a_locked_port_is_left_alone_and_a_new_tty_name_is_followed(board):
    board.plug()
    holder = os.open(tty(), os.O_RDWR | os.O_NOCTTY)
    fcntl.flock(holder, fcntl.LOCK_EX)
    setraw(holder)
    with Daemon("--scene", "silicon", config=BOARD_CONFIG) as daemon:
        wait_for_detail(daemon, "/dev/ttyACM0 is in use")
        assert daemon.device("board")["bytes"] == 0
        fcntl.flock(holder, fcntl.LOCK_UN)
        runs_in_step(daemon, board)
        assert b"\x03" not in board.received
        board.unplug()
        daemon.wait_for_device("board", "absent")
        board.plug()
        runs_in_step(daemon, board)
        assert daemon.device("board")["detail"].startswith("/dev/ttyACM1: ")
        assert b"\x03" not in board.received
    os.close(holder)


def test_a_port_is_taken_once_its_permissions_allow(board):
    board.plug()
    guest.settle()
    tty().chmod(0o600)
    with Daemon(config=BOARD_CONFIG, user="nobody") as daemon:
        wait_for_detail(daemon, "needs the dialout group")
        tty().chmod(0o666)
        daemon.wait_for_device("board", "present")


def test_adopt_goes_from_plugging_in_to_a_moving_picture(board):
    with Daemon("--set", "kiosk.playlist=silicon") as daemon:
        assert "no MicroPython Pico" in adopt(daemon, status=1)
        board.plug()
        tty()
        assert "The board is running: /dev/ttyACM" in adopt(daemon)
        assert f"board = {SERIAL}\n" in (daemon.folder / "conf.d/50-board.conf").read_text()
        seen = set()
        wait_for(lambda: seen.add(board.ask("registers")) or len(seen) > 3, what="movement")
    assert "No daemon is running" in adopt_with_no_daemon()


def adopt_with_no_daemon():
    Path("/tmp/beamd.conf").touch()
    words = ["--socket", "/tmp/none", "board", "adopt", "--config", "/tmp/beamd.conf"]
    return beamctl(*words).stdout


def test_adopt_asks_which_of_several_and_passes_on_the_verdict(board):
    board.plug(shuttle="tt06")
    tty()
    with Daemon() as daemon, another_pico("0123456789abcdef"):
        refusal = adopt(daemon, status=1)
        assert "2 Picos could be" in refusal and SERIAL in refusal and "0123456789" in refusal
        assert not (daemon.folder / "conf.d").exists()
        assert "shuttle is tt06" in adopt(daemon, SERIAL.upper(), status=1)


def test_adopt_refuses_an_odd_serial_number(board):
    with Daemon() as daemon, another_pico("e6\n[spi]\x1b"):
        assert "odd serial number 'e6?[spi]?'" in adopt(daemon, status=1)
        assert not (daemon.folder / "conf.d").exists()


def test_adopt_says_when_the_daemon_is_set_otherwise(board):
    board.plug()
    tty()
    with Daemon("--set", "chip.board=other") as daemon:
        assert "did not take up the drop-in" in adopt(daemon, status=1)


def test_1000_actions_and_20_unplugs(daemon, board):
    versions = iter(["1.1.0", "2.0.4"] * 10)
    board.plug()
    runs_in_step(daemon, board)
    descriptors = len(os.listdir(f"/proc/{daemon.process.pid}/fd"))
    far_side.act_and_unplug(daemon, board, board.unplug, lambda: board.plug(version=next(versions)))
    assert daemon.device("board")["connections"] == 21
    fds = f"/proc/{daemon.process.pid}/fd"
    wait_for(lambda: len(os.listdir(fds)) == descriptors, what="no descriptor to have leaked")
