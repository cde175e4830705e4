"""The game and the tour, through the socket and through a terminal's keys."""

import os
import pty
import subprocess
import threading

import pytest
from harness import BEAMD, Daemon, beamctl, wait_for
from view import stand_in_the_long_hall, view, wait_until_still


@pytest.fixture
def daemon():
    with Daemon("--scene", "raybox") as running:
        yield running


def test_a_script_walks_up_to_a_wall_and_through_it(daemon):
    daemon.ask("pov 14.2 11.5 --angle 90")
    daemon.ctl("play", "forward")
    wait_for(lambda: view(daemon).x == round((15 - 0.275) * 512), what="the wall")
    assert daemon.status()["driver"] == "script"
    daemon.ask("play noclip")
    wait_for(lambda: view(daemon).x > 15 * 512, what="the way through")
    daemon.ask("play stop")
    wait_until_still(daemon)


def test_sync_waits_for_the_games_step(daemon):
    start = stand_in_the_long_hall(daemon)
    daemon.ctl("play", "look", "-30")
    assert view(daemon).turned_right_from(start) == pytest.approx(-30, abs=0.1)


def test_the_game_shows_only_what_the_chip_draws_from_its_registers(daemon, tmp_path):
    for words in "look 100", "zoom -9", "sky 5", "floor -3", "leak 20":
        daemon.ask(f"play {words}")
    daemon.ask("sync")
    status = daemon.status()
    assert (status["sky"], status["floor"], status["leak"], status["map"]) == (26, 39, 20, False)
    options = [f"--{name}={status[name]}" for name in ("sky", "floor", "leak")]
    file = tmp_path / "steady.raw"
    beamctl("render", "--scene", "raybox", "--pov-hex", status["pov"], *options, "-o", file)
    assert daemon.frame() == file.read_bytes()


def test_the_tour_tidies_up_and_moves_on():
    with Daemon(config="[kiosk]\nplaylist = raybox\n") as daemon:
        stand_in_the_long_hall(daemon)
        for line in "leak 30", "sky 3", "play map", "play crawl", "play back", "tour":
            daemon.ask(line)
        start = view(daemon)
        wait_for(lambda: view(daemon) != start, what="the tour")
        status = daemon.status()
        assert (status["sky"], status["leak"], status["map"]) == (0x39, 0, False)


def drain(terminal):
    try:
        while os.read(terminal, 1 << 16):
            pass
    except OSError:
        pass


def test_a_terminal_plays_with_the_same_bindings():
    ours, theirs = pty.openpty()
    reader = threading.Thread(target=drain, args=[ours], daemon=True)
    reader.start()
    options = {"output": "terminal", "stdin": theirs, "stdout": theirs}
    with Daemon("--scene", "raybox", config="[input]\nkey_g = sky 12\n", **options) as daemon:
        os.close(theirs)
        daemon.wait_for_device("display", "present")
        start = stand_in_the_long_hall(daemon)
        os.write(ours, b"w")
        wait_for(lambda: view(daemon).x > start.x, what="a step")
        assert wait_until_still(daemon)[1:] == start[1:]
        os.write(ours, b"\x1b[C")
        wait_for(lambda: view(daemon).turned_right_from(start) > 0, what="a turn")
        os.write(ours, b"g`\t9")
        wait_for(lambda: daemon.status()["leak"] == 1, what="the last key")
        status = daemon.status()
        assert (status["sky"], status["pins"]["debug"], status["map"]) == (12, True, True)
    reader.join()
    os.close(ours)


@pytest.mark.parametrize("command", ["sync", "watch", "status", "screenshot", "reload"])
def test_a_line_cannot_be_bound_to_what_only_a_client_can_ask(command, tmp_path):
    config = tmp_path / "beamd.conf"
    config.write_text(f"[buttons]\nline5 = {command}\n")
    done = subprocess.run(
        [BEAMD, "--config", config, "--check-config"], capture_output=True, text=True
    )
    assert done.returncode != 0
    assert "can't be bound" in done.stderr and "beamd.conf:2" in done.stderr
