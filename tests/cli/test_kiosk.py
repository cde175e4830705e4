"""Who has the screen, on the real clock. tests/unit/daemon has the rules in simulated time."""

import os
import subprocess
import time

import pytest
from art import write_pair
from harness import Daemon, wait_for
from test_terminal import without_a_screen


def test_the_playlist_comes_back_unless_the_script_holds():
    with Daemon(config="[kiosk]\nscript_idle = 1\n") as daemon:
        daemon.ctl("hold")
        daemon.ctl("sky", 3)
        wait_for(lambda: daemon.status()["script"]["silent"] >= 2)
        assert (daemon.status()["driver"], daemon.status()["sky"]) == ("script", 3)
        daemon.ctl("tour")
        daemon.ctl("sky", 3)
        wait_for(lambda: "has written nothing for 1 s" in daemon.log())
        wait_for(lambda: daemon.status()["sky"] == 0x39)
        assert daemon.status()["driver"] == "playlist"


def test_a_playlist_of_one_shows_a_new_import(tmp_path):
    write_pair(tmp_path / "art", bytes(4096), [5] * 16)
    with Daemon(config=f"[kiosk]\nplaylist = art:1\n[animations]\nfolder = {tmp_path}\n") as daemon:
        assert set(daemon.frame()) == {0, 5}
        write_pair(tmp_path / "art", bytes(4096), [9] * 16)
        wait_for(lambda: set(daemon.frame()) == {0, 9})


@without_a_screen
@pytest.mark.parametrize("output", ["terminal", "window"])
def test_the_service_runs_though_its_output_cannot_be_had(output):
    options = {"stdout": subprocess.DEVNULL, "env": {"SDL_VIDEODRIVER": "x11"}}
    with Daemon("--lenient", output=None, config=f"[display]\noutput = {output}\n", **options) as daemon:
        (line,) = daemon.status()["mistakes"]
        assert line.startswith("using output = auto, because ") and output in line
        assert line in daemon.ctl("doctor", status=1).stdout
        daemon.ctl("reload", status=1)
        daemon.ctl("watch", 2)
        daemon.config.write_text("[display]\noutput = none\n")
        daemon.ctl("reload")
        assert daemon.status()["mistakes"] == []


def hours_from_now(first, last):
    """In a zone that is three and a half hours from UTC."""
    start, end = (time.gmtime(time.time() + (3.5 + hours) * 3600) for hours in (first, last))
    span = time.strftime("%a %H:%M-", start) + time.strftime("%H:%M", end)
    return f"[kiosk]\ntrust_clock = yes\nhours = {span}\n"


def test_the_screen_follows_the_hours_in_local_time_unless_it_is_told():
    def power():
        daemon.ask("sync")
        return daemon.device("display")["power"]

    with Daemon(config=hours_from_now(1, 23), env={**os.environ, "TZ": "ABC-3:30"}) as daemon:
        assert daemon.status()["dark"] and not power()
        assert daemon.device("clock")["detail"] == "outside the opening hours"
        daemon.ctl("screen", "on")
        assert power() and daemon.status()["driver"] == "playlist"
        daemon.ctl("screen", "auto")
        assert not power()
        daemon.config.write_text(hours_from_now(-1, 1))
        daemon.ctl("reload")
        assert power()
        daemon.ctl("screen", "off")
        assert not power()
        assert "off, on or auto" in daemon.ctl("screen", "dim", status=2).stderr
