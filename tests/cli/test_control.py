"""beamctl against a running daemon: single commands, and scripts on standard input."""

import base64
import json
import os
import subprocess

import pytest
from harness import BEAMCTL, Daemon, beamctl, checksum, recording, wait_for
from PIL import Image

REGISTERS = ("pov", "sky", "floor", "leak")


@pytest.fixture(scope="module")
def shared_daemon():
    with Daemon("--scene", "raybox") as running:
        yield running


@pytest.fixture
def daemon(shared_daemon):
    shared_daemon.ctl("-", input="scene raybox\npin debug off\nreset\nsync\n")
    return shared_daemon


def registers(daemon):
    daemon.ask("sync")
    status = daemon.status()
    return [status[name] for name in REGISTERS]


def start(daemon, *arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [BEAMCTL, "--socket", daemon.socket, *arguments]
    return subprocess.Popen(command, text=True, bufsize=1, **pipes)


def test_writes_are_silent_and_show_in_status(daemon):
    for words in ("pov 0 0 -2 0 0 1.998", "SKY #ff0000", "floor 0x2b", "spi reg 2280", "sync"):
        done = daemon.ctl(*words.split())
        assert done.stdout + done.stderr == ""
    status = json.loads(daemon.ctl("status", "--json").stdout)
    assert [status[name] for name in REGISTERS] == ["0000000200000000ffc0", 3, 43, 10]


def test_the_view_in_json_is_exact_and_has_no_stray_digits(daemon):
    daemon.ask("pov 63.998 10.5 --angle 135")
    daemon.ask("sync")
    text = daemon.ctl("status", "--json").stdout
    assert '"x": 63.998046875, "y": 10.5,' in text
    daemon.ask("pov 3 8 --angle 4")
    daemon.ask("sync")
    assert '"angle": 4.03, "zoom": 1.001,' in daemon.ctl("status", "--json").stdout


def test_status_is_readable(daemon):
    page = daemon.ctl("status").stdout
    rows = [line.split()[:2] for line in page.splitlines()]
    status = daemon.status()
    assert ["scene", "raybox"] in rows and ["pov", status["pov"]] in rows
    assert {row[0] for row in rows} >= {*status, *status["devices"]}
    assert "{" not in page
    assert daemon.ask("status").startswith("scene=raybox frame=")


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("pov 1 1 0 -3 0 0", "-2..1.998"),
        ("sky 64", "0..63"),
        ("leak -1", "0..63"),
        ("spi pov 00ff", "10..4096 bytes"),
        ("frobnicate", "the commands are"),
        ("screenshot", "FILE.png"),
        ("screenshot --upright", "FILE.png"),
        ("screenshot --uprigth x.png", "unknown option '--uprigth'"),
        ("screenshot -o x.png", "unknown option '-o'"),
        ("screenshot x --force.png", "unknown option"),
        ("screenshot a.jpg", ".png"),
        ("sky 1\nreset", "one line"),
        ("- script.txt", "< FILE"),
        ("--bogus", "--help"),
        ("", "Usage"),
    ],
)
def test_wrong_usage_needs_no_daemon(tmp_path, words, advice):
    done = beamctl("--socket", tmp_path / "none", *filter(None, words.split(" ")), status=2)
    assert advice in done.stderr and done.stdout == ""


def test_a_refused_write_changes_nothing(daemon):
    before = registers(daemon)
    for line in ("pov 1 1 1 1 1 9", "sky 64", "spi pov " + "00" * 9, "spi reg 0fc0 zz"):
        assert daemon.reply(line).startswith("error ")
    assert "missing" in daemon.ctl("scene", "missing", status=1).stderr
    assert registers(daemon) == before and daemon.status()["scene"] == "raybox"


def test_help_and_version():
    assert "pov X Y --angle DEG" in beamctl("--help").stdout
    assert beamctl("pov", "--help").stdout == beamctl("help").stdout
    assert beamctl("--version").stdout.startswith("beamctl 0.")


def test_beamctl_loads_no_display_library():
    loaded = subprocess.check_output(["ldd", BEAMCTL], text=True)
    assert "libc.so" in loaded and "SDL" not in loaded and "libdrm" not in loaded


@pytest.mark.parametrize(
    ("scene", "turn"), [("raybox", 90), ("raybox\nplay map on", 90), ("compare", 0)]
)
def test_an_upright_screenshot_stands_a_sideways_frame_up(daemon, tmp_path, scene, turn):
    script = f"scene {scene}\nscreenshot plain.png\nscreenshot a b.png --upright\n"
    daemon.ctl("-", input=script, cwd=tmp_path)
    daemon.ctl("screenshot", "--upright", "x.png", cwd=tmp_path)
    expected = Image.open(tmp_path / "plain.png").convert("RGB").rotate(turn, expand=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a b.png", "plain.png", "x.png"]
    for name in ("a b.png", "x.png"):
        picture = Image.open(tmp_path / name).convert("RGB")
        assert (picture.size, picture.tobytes()) == (expected.size, expected.tobytes())


def test_a_screenshot_has_all_earlier_writes(daemon, tmp_path):
    rows = [row for row in recording("raybox-frames.tsv") if row["debug"] == "0"][100:104]
    script = "".join(
        f"spi pov {row['pov']}\nsky {row['sky']}\nfloor {row['floor']}\nleak {row['leak']}\n"
        f"screenshot view {number}.raw  # with a space\n"
        for number, row in enumerate(rows)
    )
    daemon.ctl("-", input=script, cwd=tmp_path)
    for number, row in enumerate(rows):
        assert checksum((tmp_path / f"view {number}.raw").read_bytes()) == row["design"]
    daemon.ctl("screenshot", tmp_path / "view #5.png")
    assert (tmp_path / "view #5.png").read_bytes().startswith(b"\x89PNG")
    assert "cannot write" in daemon.ctl("screenshot", tmp_path / "no/a.png", status=1).stderr


def test_the_socket_gives_pixels_and_opens_no_path(daemon, tmp_path):
    assert daemon.reply(f"screenshot {tmp_path}/a.png").startswith("error ")
    assert not list(tmp_path.iterdir())
    order, digits = daemon.ask("screenshot").split()
    pixels = daemon.frame()
    assert order == "bbggrr" and len(digits) == len(pixels) == 640 * 480
    assert digits == base64.b64encode(bytes(b for p in pixels for b in (0, 0, p))).decode()[3::4]


def test_watch_gives_a_line_per_vblank(daemon):
    lines = [tuple(map(int, line.split())) for line in daemon.ctl("watch", 4).stdout.splitlines()]
    assert len(lines) == 4
    for (frame, time), (next_frame, next_time) in zip(lines, lines[1:]):
        assert (next_time - time) / (next_frame - frame) == pytest.approx(16683, abs=5)


def test_a_script_names_each_bad_line_and_runs_the_rest(daemon):
    script = "\ufeffSKY 1\r\n\r\n# note\r\nsky 99\r\nwatch 2\nscreenshot a.gif\nwatch x\n floor 2"
    done = daemon.ctl("-", input=script, status=1)
    assert [line.split(": ")[1] for line in done.stderr.splitlines()] == [
        "line 4",
        "line 6",
        "line 7",
    ]
    assert len(done.stdout.splitlines()) == 2
    assert registers(daemon)[1:3] == [1, 2]


def test_a_script_may_be_long_in_both_directions(daemon):
    done = daemon.ctl("-", input=("leak 5 " + " " * 200 + "\nstatus --json\n") * 2000 + "leak 6\n")
    assert len(done.stdout.splitlines()) == 2000
    assert registers(daemon)[3] == 6


def test_a_script_may_be_a_conversation(daemon):
    with start(daemon, "-") as script:
        script.stdin.write("sky 9\nsync\nstatus --json\n")
        assert json.loads(script.stdout.readline())["sky"] == 9
        script.stdin.write("sky purple\n")
        assert "line 4" in script.stderr.readline()
        script.stdin.close()
        assert script.wait(30) == 1


def test_watchers_end_with_their_reader_or_their_daemon():
    with Daemon("--scene", "raybox") as daemon:
        watchers = [start(daemon, "watch"), start(daemon, "-"), start(daemon, "watch")]
        for watcher in watchers:
            watcher.stdin.write("watch\n")
            watcher.stdin.close()
            assert watcher.stdout.readline()[0].isdigit()
        watchers[2].stdout.close()
        wait_for(lambda: watchers[2].poll() is not None)
    for watcher in watchers[:2]:
        assert watcher.wait(30) == 1
        assert "closed the connection" in watcher.stderr.read()


def test_output_that_cannot_be_written_is_a_failure(daemon):
    with open("/dev/full", "w") as full:
        for command in ("status", "watch"):
            words = [BEAMCTL, "--socket", daemon.socket, command]
            done = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, timeout=30)
            assert done.returncode == 1 and b"standard output" in done.stderr


def test_no_client_can_change_the_virtual_devices_counts(daemon):
    before = daemon.device("spi-virtual")
    assert daemon.reply("tally 2 1").startswith("error unknown command")
    assert daemon.device("spi-virtual") == before


def test_a_script_needs_standard_input():
    assert "< FILE" in beamctl("-", status=2, preexec_fn=lambda: os.close(0)).stderr


def test_a_late_socket_option_is_told_its_place():
    assert "before the command" in beamctl("status", "--socket", "/a", status=2).stderr


def test_the_status_page_says_off_and_none_in_words():
    with Daemon("--scene", "raybox") as daemon:
        page = daemon.ctl("status").stdout
    assert "\nbeam      off\n" in page and "\nskipped   none\n" in page
