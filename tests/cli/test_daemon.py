"""The daemon with no display: its options, its frames, reloading, and what it costs."""

import os
import re
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest
from harness import BEAMD, BUILD, Client, Daemon, checksum, recording, wait_for
from PIL import Image

FRAMES = recording("raybox-frames.tsv")


def beamd(folder, *arguments, status=0):
    command = [BEAMD, "--config", os.devnull, "--socket", folder / "control", "--output", "none"]
    done = subprocess.run([*command, *arguments], capture_output=True, text=True, timeout=60)
    assert done.returncode == status, done.stderr
    return done


def colours(png):
    pixels = Image.open(png).convert("RGB").tobytes()
    return bytes(r // 85 | g // 85 << 2 | b // 85 << 4 for r, g, b in zip(*[iter(pixels)] * 3))


@pytest.mark.parametrize("scene, column", [("raybox", "design"), ("silicon", "silicon")])
def test_written_views_equal_the_recording(scene, column):
    with Daemon("--scene", scene) as daemon:
        for row in FRAMES[1::200]:
            daemon.show(row)
            assert checksum(daemon.frame()) == row[column]
            assert daemon.status()["pov"] == row["pov"]


def test_frames_and_save_png(tmp_path):
    beamd(tmp_path, "--scene", "raybox", "--frames", "2", "--save-png", tmp_path / "maze.png")
    assert checksum(colours(tmp_path / "maze.png")) == FRAMES[0]["design"]
    assert not (tmp_path / "control").exists()


def test_the_cat_starts_from_reset(tmp_path):
    torn = recording("nyancat-frames.tsv")[6]
    beamd(tmp_path, "--scene", "nyancat", "--frames", "7", "--save-png", tmp_path / "cat.raw")
    assert checksum((tmp_path / "cat.raw").read_bytes()) == torn["pixels"]


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["--frames", "0"], "1..1000000000000"),
        (["--frames", "ten"], "1..1000000000000"),
        (["--output", "vga"], "terminal"),
        (["--scene", "../x"], "letters, digits"),
        (["--scene", "rayboxx"], "raybox, silicon, compare"),
        (["--save-png", "x.jpg"], ".png"),
        (["--colour"], "--help"),
        (["status"], "beamctl"),
    ],
)
def test_wrong_usage(tmp_path, arguments, message):
    assert message in beamd(tmp_path, *arguments, status=2).stderr


def test_sync_after_reset_waits_for_a_steady_frame():
    with Daemon("--scene", "raybox") as daemon:
        daemon.show(FRAMES[5])
        daemon.ask("pin debug off")
        daemon.ask("reset")
        daemon.ask("sync")
        assert checksum(daemon.frame()) == FRAMES[0]["design"]


@pytest.mark.parametrize("scene, frame_us", [("raybox", 16683.2), ("nyancat", 13734.6)])
def test_watch_ticks_at_the_chips_rate(scene, frame_us):
    with Daemon("--scene", scene) as daemon:
        watcher = Client(daemon.socket)
        watcher.socket.sendall(b"watch\n")
        ticks = [line.split()[1:] for line, _ in zip(watcher.lines, range(12))]
        (first_frame, first_us), (last_frame, last_us) = (map(int, ticks[i]) for i in (1, -1))
        assert (last_us - first_us) / (last_frame - first_frame) == pytest.approx(frame_us, abs=1)


def wake_ups(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(re.search(r"\nvoluntary_ctxt_switches:\s+(\d+)", status)[1])


def test_a_still_picture_sleeps_while_chip_time_goes_on():
    with Daemon("--scene", "raybox") as daemon:
        daemon.ask("sync")
        frame, before, start = daemon.status()["frame"], wake_ups(daemon), time.monotonic()
        time.sleep(1)
        # One is its going to sleep after the status.
        assert wake_ups(daemon) - before <= 1 + 2 * (time.monotonic() - start)
        assert daemon.status()["frame"] - frame >= 59


@pytest.mark.parametrize("entry", ["raybox", "compare", "nyancat", "raybox:60:beam"])
def test_touring_allocates_nothing(tmp_path, entry):
    counter = tmp_path / "allocations"
    counter.write_bytes(bytes(8))
    preload = {
        "LD_PRELOAD": str(BUILD / "tests/libcount-allocations.so"),
        "ALLOCATIONS_FILE": str(counter),
    }
    playlist = f"[kiosk]\nplaylist = {entry}\n"
    with Daemon(config=playlist, env={**os.environ, **preload}) as daemon:
        watcher = Client(daemon.socket)
        watcher.socket.sendall(b"watch\n")
        counts = [counter.read_bytes() for _ in zip(watcher.lines, range(25))]
        assert counts[4] != bytes(8)
        # A look for devices, once a second where udev is not running, may fall among them.
        assert len(set(counts[4:])) <= 2


def test_reload_takes_a_good_file_and_keeps_running_on_a_bad_one():
    with Daemon(config="[kiosk]\nplaylist = raybox\n") as daemon:
        daemon.config.write_text("[kiosk]\nplaylist = silicon\n")
        daemon.process.send_signal(signal.SIGHUP)
        wait_for(lambda: daemon.status()["scene"] == "silicon")

        daemon.config.write_text("[kiosk]\nplaylist = compare\nidle = soon\n")
        daemon.process.send_signal(signal.SIGHUP)
        wait_for(lambda: "keeping the running configuration" in daemon.log())
        assert "beamd.conf:3" in daemon.log()
        assert daemon.status()["scene"] == "silicon"


def test_a_reload_does_not_renew_the_console_keys():
    with Daemon() as daemon:
        fresh = daemon.device("input")["console_seconds"]
        assert 240 < fresh <= 300
        wait_for(lambda: daemon.device("input")["console_seconds"] < fresh)
        for setting, seconds in ("on", None), ("off", 0):
            daemon.config.write_text(f"[input]\nconsole = {setting}\n")
            daemon.ask("reload")
            assert daemon.device("input")["console_seconds"] == seconds
        daemon.config.write_text("")
        daemon.ask("reload")
        assert 0 < daemon.device("input")["console_seconds"] < min(fresh, 299)


def test_a_display_that_cannot_work_is_not_reloaded():
    with Daemon("--scene", "raybox", output=None, config="[display]\noutput = none\n") as daemon:
        daemon.config.write_text("[display]\noutput = terminal\n")
        assert daemon.reply("reload").startswith("error")
        daemon.show(FRAMES[3])
        assert checksum(daemon.frame()) == FRAMES[3]["design"]


def test_systemd_hears_of_readiness_status_and_life(tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(tmp_path / "notify"))
        manager.settimeout(20)
        env = {**os.environ, "NOTIFY_SOCKET": str(tmp_path / "notify"), "WATCHDOG_USEC": "200000"}
        with Daemon("--scene", "silicon", env=env):
            heard = []
            while "READY=1" not in heard or heard.count("WATCHDOG=1") < 3:
                heard.append(manager.recv(1000).decode())
        assert any(line.startswith("STATUS=silicon") for line in heard)
