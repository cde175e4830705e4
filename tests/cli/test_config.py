"""Configuration as users meet it: files, conf.d, --set, --check-config and reload."""

import os
import subprocess

import pytest
from harness import BEAMD, ROOT, Daemon


def check(path, *arguments, status):
    command = [BEAMD, "--config", path, "--check-config", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=30)
    assert done.returncode == status, done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        ("[display]\n\nrotation = 90", 3, "it takes output, connector, mode, rotate, layout, upright"),
        ("[screen]\nrotate = 90", 2, "the sections are kiosk, display"),
        ("idle = 5", 1, "needs a [section]"),
        ("[kiosk\nidle = 5", 1, "expected [section]"),
        ("[display] upright = ja", 1, "a line of its own"),
        ("[display]\n[kiosk] idle\n", 2, "a line of its own"),
        ("[kiosk]\nidle 5\nidle = x", 2, "key = value"),
        ("[kiosk]\nidle = 5m", 2, "1..86400 (seconds)"),
        ("[kiosk]\nplaylist =", 2, "needs a scene"),
        ("[kiosk]\nplaylist = raybox nyancat", 2, "commas"),
        ("[kiosk]\nplaylist = raybox:0", 2, "SCENE[:SECONDS][:beam]"),
        ("[kiosk]\nplaylist = ../secret", 2, "letters, digits"),
        ("[display]\nrotate = 45", 2, "0, 90, 180 or 270"),
        ("[display]\nmode = huge", 2, "640x480@60"),
        ("[display]\nconnector = " + "x" * 32, 2, "31 bytes"),
        ("[animations]\nframe_ms = 1", 2, "14..60000"),
        ("[animations]\nno_tear = maybe", 2, "yes or no"),
        ("[buttons]\nnext = -1", 2, "or none"),
        ("[input]\nkey_f1 = sky 64", 2, "0..63"),
        ("[spi]\ntarget = spidev0.0", 2, "full path"),
        ("[spi]\nsclk = 4\nselect = 5", 2, "give spi.mosi a line"),
        ("[spi]\nsclk = 4\nmosi = 5", 2, "give spi.select a line"),
        ("[chip]\nspeed = 5000001", 2, "5 MHz"),
        ("[chip]\nboard = a'b", 2, "beamctl board"),
        ("[chip]\npov = /dev/spidev9.0", 2, "virtual"),
        ("[buttons]\ndebug = 24\n[chip]\nreset = 24", 4, "line 24, and so does buttons.debug"),
        ("[buttons]\nnext = 5\nline5 = forward", 3, "beamd.conf:2"),
        ("[spi]\ntarget = /dev/a\n[chip]\npov = /dev/a", 4, "/dev/a, and so does spi.target"),
        ("[spi]\nchip = none\nsclk = 512", 3, "0..511"),
        ("# Saved long ago\r[kiosk]\ridle = x\r", 3, "seconds"),
        ("[kiosk]\nidle = 5\0 0", 2, "UTF-8"),
    ],
)
def test_a_mistake_names_file_line_and_fix(tmp_path, text, line, advice):
    path = tmp_path / "beamd.conf"
    path.write_text(text)
    message = check(path, status=1)
    assert f"{path}:{line}: " in message and advice in message


def test_the_shipped_file_is_good_and_checking_starts_nothing(tmp_path):
    check(ROOT / "etc/beamd.conf", "--socket", tmp_path / "no/control", status=0)


@pytest.mark.parametrize("value", ['"sky #ff0000"', "'sky #ff0000'  # red", "sky #ff0000 # red"])
def test_a_colour_is_no_comment_with_or_without_quotes(tmp_path, value):
    (tmp_path / "beamd.conf").write_text(f"[buttons]\nline5 = {value}\n")
    check(tmp_path / "beamd.conf", status=0)


def test_a_misspelt_scene_is_pointed_out():
    assert "will skip raybx" in check("/dev/null", "--set", "kiosk.playlist=raybx", status=0)


def test_a_named_file_must_be_there(tmp_path):
    assert "No such file" in check(tmp_path / "typo.conf", status=1)
    assert "Is a directory" in check(tmp_path, status=1)


def test_a_bad_override_is_named():
    assert "--set kiosk.idle: " in check("/dev/null", "--set", "kiosk.idle=x", status=1)
    assert "SECTION.KEY=VALUE" in check("/dev/null", "--set", "idle=1.5", status=1)


def test_a_default_button_says_that_it_gives_way():
    assert "buttons.next is off" in check("/dev/null", "--set", "chip.vblank=26", status=0)


def test_a_pipe_in_conf_d_is_not_waited_for(tmp_path):
    (tmp_path / "beamd.conf").touch()
    (tmp_path / "conf.d").mkdir()
    os.mkfifo(tmp_path / "conf.d/a.conf")
    assert "is a pipe" in check(tmp_path / "beamd.conf", status=1)


def test_drop_ins_are_read_in_order_and_a_bad_one_changes_nothing():
    with Daemon(config="[kiosk]\nplaylist = compare") as daemon:
        assert daemon.status()["scene"] == "compare"
        folder = daemon.folder / "conf.d"
        folder.mkdir()
        for name in ("20-b.conf", "10-a.conf", "30.conf~", "30.conf.dpkg-old", ".#30.conf"):
            scene = {"2": "silicon", "1": "nyancat"}.get(name[0], "not read")
            (folder / name).write_text(f"[kiosk]\nplaylist = {scene}\n")
        daemon.ctl("reload")
        assert daemon.status()["scene"] == "silicon"

        (folder / "40.conf").write_text("[kiosk]\nplaylist = raybox\nidle = soon\n")
        assert f"{folder}/40.conf:3: " in daemon.ctl("reload", status=1).stderr
        assert daemon.status()["scene"] == "silicon"


def test_a_piped_file_is_read_once_and_stays_in_force():
    reader, writer = os.pipe()
    os.write(writer, b"[kiosk]\nplaylist = compare\n")
    os.close(writer)
    with open(reader) as pipe, Daemon("--config", "/dev/stdin", stdin=pipe) as daemon:
        assert "is a pipe" in daemon.ctl("reload", status=1).stderr
        assert daemon.status()["scene"] == "compare"


def test_an_override_beats_the_files():
    with Daemon("--set", "Kiosk.Playlist = nyancat", config="[kiosk]\nplaylist=compare") as daemon:
        assert daemon.status()["scene"] == "nyancat"


TYPOS = "[kiosk]\nplaylist = compare\nidle = soon\n[chip]\npov = /dev/null\nspeed = fast\n"


def test_a_lenient_start_runs_without_the_bad_lines_and_says_so():
    with Daemon("--lenient", config=TYPOS) as daemon:
        path = daemon.folder / "beamd.conf"
        status = daemon.status()
        assert status["scene"] == "compare" and status["devices"]["chip"]["state"] == "off"
        first, second, summary = status["mistakes"]
        assert first.startswith(f"{path}:3: ") and second.startswith(f"{path}:6: ")
        assert summary.endswith("[chip]")
        page, report = daemon.ctl("status").stdout, daemon.ctl("doctor", status=1).stdout
        for line in status["mistakes"]:
            assert line in page and line in report and daemon.log().count(line) == 1

        check(path, "--lenient", status=1)
        daemon.ctl("reload", status=1)
        assert daemon.status()["mistakes"] == status["mistakes"]
        path.write_text("[kiosk]\nplaylist = compare\n")
        daemon.ctl("reload")
        assert daemon.status()["mistakes"] == []


def test_a_start_by_hand_fails_on_a_mistake(tmp_path):
    (tmp_path / "beamd.conf").write_text(TYPOS)
    command = [BEAMD, "--config", "beamd.conf", "--output", "none", "--socket", "s", "--frames=1"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 1


def test_repeated_log_lines_are_counted():
    with Daemon() as daemon:
        for _ in range(4):
            daemon.ask("reload")
        assert daemon.log().count("configuration reloaded") == 1
        (daemon.folder / "beamd.conf").write_text("?")
        daemon.ctl("reload", status=1)
        assert "repeated 3 times: configuration reloaded" in daemon.log()
        daemon.ctl("reload", status=1)
        daemon.process.terminate()
        daemon.process.wait()
        assert "repeated 1 time: keeping the running" in daemon.log()


@pytest.fixture
def boot(tmp_path):
    (tmp_path / "boot").mkdir()
    return tmp_path / "boot"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["show.conf", "SHOW.CONF", "Show.conf.TXT"])
def test_the_boot_folder_is_read_last_as_a_laptop_saves_it(boot, name, encoding):
    mark = "\ufeff" if "16" in encoding else ""
    text = f"{mark}[Kiosk]\r\n# caf\u00e9 \U0001f408\r\nplaylist = silicon"
    (boot / name).write_bytes(text.encode(encoding))
    (boot / "a.conf").write_text("[kiosk]\nplaylist = nyancat\n")
    for other in (f"._{name}", ".DS_Store", "README.txt", "show.conf.bak"):
        (boot / other).write_bytes(b"\0\5\x16\7")
    with Daemon("--boot-folder", boot, config="[kiosk]\nplaylist = compare") as daemon:
        assert daemon.status()["scene"] == "silicon"


def test_what_is_wrong_in_the_boot_folder_is_named(boot):
    assert "No such file" in check("/dev/null", "--boot-folder", boot / "typo", status=1)
    (boot / "show.conf.rtf").write_text("{\\rtf1\\ansi")
    assert "Make Plain Text" in check("/dev/null", "--boot-folder", boot, status=1)


def test_a_scene_in_the_boot_folder_comes_before_one_of_the_same_name(boot, tmp_path):
    for folder, colour in [("boot/animations/both", 1), ("home/both", 2), ("home/only", 3)]:
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "nyancat-frames.hex").write_text("0\n" * 4096)
        (tmp_path / folder / "nyancat-colors.hex").write_text(f"{colour}\n")
    with Daemon("--boot-folder", boot, "--set", f"animations.folder={tmp_path}/home") as daemon:
        for name, colour in [("both", 1), ("only", 3)]:
            daemon.ask(f"scene {name}")
            assert daemon.frame()[240 * 640 + 320] == colour
