"""`beamctl events`, and the examples that need no device."""

import json
import math
import os
import runpy
import signal
import subprocess
from contextlib import closing, contextmanager

import pytest
from harness import BEAMCTL, BUILD, ROOT, Daemon, beamctl, wait_for
from pseudo_terminal import PseudoTerminal

EXAMPLES = ROOT / "docs/examples"


@pytest.fixture
def daemon(monkeypatch):
    """Draws in a terminal, where `daemon.type()` presses keys, and is the one that beamctl finds."""
    with closing(PseudoTerminal(8, 4)) as terminal:
        with Daemon(output="terminal", **terminal.session()) as running:
            running.type = terminal.type
            monkeypatch.setenv("BEAMD_SOCKET", str(running.socket))
            monkeypatch.setenv("PATH", str(BUILD), prepend=":")
            yield running
            terminal.read()


@contextmanager
def listening(daemon):
    """Gives the events that `beamctl` prints. The reply to `status` shows that it is listening."""
    with subprocess.Popen([BEAMCTL, "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as script:
        try:
            script.stdin.write(b"events\nstatus --json\n")
            script.stdin.close()
            lines = map(json.loads, script.stdout)
            next(line for line in lines if "devices" in line)
            yield lines
        finally:
            script.kill()


def until(events, name):
    return next(event for event in events if event["event"] == name)


def test_scenes_visits_presses_and_devices_are_reported(daemon):
    with listening(daemon) as events:
        daemon.ask("scene silicon")
        scene = until(events, "scene")
        assert (scene["scene"], scene["driver"]) == ("silicon", "script")

        daemon.type("w")
        press = until(events, "press")
        assert (press["key"], press["action"]) == ("KEY_W", "forward")
        assert until(events, "visit")["state"] == "start"
        assert until(events, "release")["time"] > press["time"] > scene["time"]

        daemon.config.write_text(f"[chip]\npov = {daemon.folder}/no-such-bus\n")
        daemon.ask("reload")
        device = until(events, "device")
        assert (device["device"], device["state"]) == ("chip", "absent")
        assert device["detail"] == daemon.device("chip")["detail"]
        daemon.config.write_text("")
        daemon.ask("reload")
        device = until(events, "device")
        assert (device["device"], device["state"]) == ("chip", "off")


def test_a_count_ends_it_and_listening_borrows_nothing():
    with Daemon(config="[kiosk]\nplaylist = raybox, nyancat\n") as daemon:
        command = [BEAMCTL, "--socket", daemon.socket, "events", "2"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as listener:
            wait_for(lambda: daemon.ask("next") or listener.poll() is not None, what="two events")
            events = [json.loads(line) for line in listener.stdout]
        assert listener.returncode == 0
        assert sorted(event["scene"] for event in events) == ["nyancat", "raybox"]
        assert daemon.status()["driver"] == "playlist"


@pytest.mark.parametrize("count", ["0", "many", "1 2"])
def test_a_wrong_count(count):
    assert "COUNT" in beamctl("events", *count.split(), status=2).stderr


def test_the_authors_game_gets_its_own_bits_to_the_chip(daemon):
    def shown():
        status = daemon.status()
        return [status[name] for name in ("scene", "pov", "sky", "floor", "leak")], status["pins"]

    # The game cuts each number down to 1/512, towards zero.
    sin, cos = math.sin(2.5), math.cos(2.5)
    view = (11.501, 15), (10.5, 15), (sin, 11), (cos, 11), (-cos / 2, 11), (sin / 2, 11)
    bits = "".join(f"{int(value * 512) % 2**size:0{size}b}" for value, size in view)
    word = f"{int(bits + '000000', 2):020x}"
    daemon.ask("pov 11.501 10.5 " + " ".join(str(value) for value, _ in view[2:]))
    daemon.ask("sync")
    assert daemon.status()["pov"] != word

    module = runpy.run_path(EXAMPLES / "raybox_controller.py")
    chip = module["RayboxZeroControllerTTSDK2"](debug=False, gen_tex=False)
    wait_for(lambda: shown()[1]["debug"], what="the debug overlay")
    chip.set_raw_pov(bits)
    chip.set_sky(0b100100)
    chip.set_floor(0b010000)
    chip.call_peripheral_method("reg", "leak", 7.0)
    chip.call_peripheral_method("reg", "mapd", 1, 2, 3, 0)
    assert chip.toggle_debug() == 0
    wait_for(lambda: shown()[0] == ["silicon", word, 36, 16, 7], what="the registers")
    chip.enable_player_auto_increment(inc_py=False)
    wait_for(lambda: [pin for pin, on in shown()[1].items() if on] == ["inc_px"], what="the pins")


def test_the_treasure_hunt(daemon):
    def sky_becomes(colour):
        """A terminal's key is let go at the next. These two change the pace, and move nobody."""
        wait_for(lambda: daemon.type("xz") or daemon.status()["sky"] == colour, what="the sky")

    treasures = runpy.run_path(EXAMPLES / "treasure_hunt.py")["TREASURES"]
    with subprocess.Popen(
        EXAMPLES / "treasure_hunt.py",
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as hunt:
        try:
            wait_for(lambda: daemon.status()["script"].get("hold"), what="the start")
            daemon.ask("pov 1.5 1.5 --angle 0")
            sky_becomes(0b110000)
            daemon.ask("pov {} {} --angle 0".format(treasures[0][0], treasures[0][1] + 2))
            sky_becomes(0b000011)
            for x, y in treasures:
                daemon.ask(f"pov {x} {y} --angle 0")
                daemon.ask("sync")
                assert not daemon.status()["in_wall"]
                daemon.type("x")
                assert hunt.stdout.readline() == f"found the treasure at {(x, y)}\n"
        finally:
            os.killpg(hunt.pid, signal.SIGTERM)
    assert hunt.returncode == 0 and daemon.status()["driver"] == "playlist"
