import os
import pty
import select

import pytest
from harness import Daemon, beamctl, checksum, recording, wait_for


def after(daemon, *commands):
    for command in (*commands, "sync"):
        daemon.ask(command)
    return daemon.status()["beam"]


def rendered(daemon, *options):
    beamctl("render", *options, "-o", daemon.folder / "render.raw")
    return (daemon.folder / "render.raw").read_bytes()


def test_steps_walk_the_ray_caster_through_its_raster():
    with Daemon("--scene", "raybox") as daemon:
        assert not after(daemon)["on"]
        beam = after(daemon, "beam step line 240", "beam step clock 320")
        assert (beam["on"], beam["paused"], beam["x"], beam["y"]) == (True, True, 320, 240)
        # The middle line's ray is twice the facing vector.
        assert beam["ray"] == [736, -710] and beam["wall"] == 1
        assert beam["horizontal"] == "visible" and beam["pins"]["hblank"] == 0

        beam = after(daemon, "beam step 337 clocks")
        assert beam["horizontal"] == "sync pulse" and beam["pins"]["hsync_n"] == 0
        beam = after(daemon, "beam step frame", "beam step line 251")
        assert (beam["x"], beam["y"], beam["clocks"]) == (657, 491, 420000 + 491 * 800 + 657)
        assert beam["vertical"] == "sync pulse" and beam["pins"]["vsync_n"] == 0


@pytest.mark.parametrize("scene, line", [("silicon", 800), ("nyancat", 832)])
def test_going_back_over_a_frame_and_on_again_changes_nothing(scene, line):
    with Daemon("--scene", scene) as daemon:
        there, picture = after(daemon, "sync", "beam goto 400,250"), daemon.frame()
        assert (there["x"], there["y"], there["paused"]) == (400, 250, True)
        daemon.ctl("beam", "step", "line", "-251")
        assert after(daemon)["clocks"] == 400 - line and daemon.frame() != picture
        assert after(daemon, "sky 3", "beam step line 251") == there
        assert daemon.frame() == picture


def test_status_has_the_designed_column_beside_the_wrong_one():
    with Daemon("--scene", "raybox") as daemon:
        right = after(daemon, "sync", "beam goto 0,100")
        wrong = after(daemon, "scene silicon", "beam goto 0,100")
        assert wrong["designed"].items() < right.items() and "fault" not in right
        assert wrong["distance"] != right["distance"] and wrong["fault"] in ("reciprocal", "both")
        assert wrong["fault"] in daemon.ctl("status").stdout


def test_a_move_and_a_reset_keep_their_order():
    with Daemon("--scene", "silicon") as daemon:
        daemon.ctl("-", input="reset\nbeam goto 5,5\nbeam step -1\n")
        assert after(daemon)["clocks"] == 4004
        daemon.ctl("-", input="beam goto 9,9\nreset\n")
        beam = after(daemon)
        # The reset has cleared the column, which is no fault's doing.
        assert (beam["clocks"], beam["distance"]) == (0, 0) and "fault" not in beam


def test_goto_is_held_to_the_chip_on_show():
    with Daemon("--scene", "raybox") as daemon:
        assert "0..799,0..524" in daemon.reply("beam goto 831,0")
        assert not after(daemon)["on"]
        assert after(daemon, "scene nyancat", "beam goto 831,0")["x"] == 831
        assert "0..831,0..519" in daemon.reply("beam goto 0,520")


def test_an_address_reaches_nyancats_pins_two_clocks_later():
    with Daemon("--scene", "nyancat") as daemon:
        steps = [after(daemon, "beam step line 48", "beam step clock 256")]
        steps += [after(daemon, "beam step") for _ in range(3)]
        inside = [[beam[stage] >= 0 for stage in ("address", "index", "rrggbb")] for beam in steps]
        assert [sum(stages) for stages in inside] == [0, 1, 2, 3]
        assert inside[1][0] and inside[2][1]
        assert steps[1]["address"] % 4096 == 64


def test_it_runs_slowly_and_leaves_the_exhibit_as_it_was():
    with Daemon("--scene", "raybox") as daemon:
        daemon.ctl("beam", "on")
        wait_for(lambda: daemon.status()["beam"].get("clocks"), what="the beam to move")
        start = after(daemon, "beam speed 100")
        assert start["speed"] == 100 and not start["paused"]
        wait_for(lambda: daemon.status()["beam"]["clocks"] > start["clocks"], what="slow motion")
        assert after(daemon, "beam pause") == after(daemon, "sync")
        assert not after(daemon, "beam off")["on"]
        assert checksum(daemon.frame()) == recording("raybox-frames.tsv")[0]["design"]


def test_a_write_shows_after_the_copys_own_latch_clock():
    with Daemon("--scene", "raybox") as daemon:
        after(daemon, "beam step line 239")
        after(daemon, "pov 9.5 11.5 --angle 0")
        assert after(daemon, "beam step line")["ray"] == [736, -710]
        assert after(daemon, "beam step frame")["ray"] == [0, 1024]


def test_it_follows_a_change_of_scene():
    with Daemon("--scene", "raybox") as daemon:
        after(daemon, "beam step line 100")
        beam = after(daemon, "scene nyancat", "sync", "beam step line")
        assert "address" in beam and beam["clocks"] == 832


def test_the_playlist_shows_it_for_one_entry():
    with Daemon(config="[kiosk]\nplaylist = silicon:600:beam, raybox:600\n") as daemon:
        beam = after(daemon)
        assert beam["on"] and not beam["paused"]
        assert not after(daemon, "next")["on"]


def test_keys_work_it_in_a_terminal():
    ours, theirs = pty.openpty()

    def press(key, condition):
        def reached():
            while select.select([ours], [], [], 0)[0]:
                os.read(ours, 1 << 16)
            return condition(daemon.status()["beam"])

        os.write(ours, key)
        wait_for(reached, what=f"the key {key}")

    with Daemon("--scene", "raybox", output="terminal", stdin=theirs, stdout=theirs) as daemon:
        press(b"", lambda beam: not beam["on"])
        press(b".", lambda beam: beam.get("y") == 1 and beam["paused"])
        press(b",", lambda beam: beam["x"] == 1)
        press(b"k", lambda beam: beam["clocks"] == 800)
        press(b"l", lambda beam: beam["clocks"] == 0)
        press(b";", lambda beam: beam["clocks"] == -420000)
        press(b" ", lambda beam: not beam["paused"])
        press(b"b", lambda beam: not beam["on"])
    os.close(ours)
    os.close(theirs)


def test_a_screenshot_of_the_beam_view_is_what_render_draws():
    with Daemon("--scene", "silicon") as daemon:
        after(daemon, "sync", "beam step line 290", "beam step clock 330")
        assert daemon.frame() == rendered(daemon, "--scene", "silicon", "--beam", "330,290")


def test_a_screenshot_of_compare_is_what_render_draws():
    with Daemon("--scene", "compare") as daemon:
        daemon.ask("sync")
        assert daemon.frame() == rendered(daemon, "--scene", "compare")


@pytest.mark.parametrize(
    "words, cause", [("speed 0", "1..31500000"), ("step pixel", "clock, line or frame")]
)
def test_a_bad_command_changes_nothing(words, cause):
    with Daemon("--scene", "raybox") as daemon:
        assert cause in daemon.ctl("beam", *words.split(), status=2).stderr
        assert cause in daemon.reply(f"beam {words}")
        assert not after(daemon)["on"]
