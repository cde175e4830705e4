"""The daemon plays imported animations."""

import os
import re
from pathlib import Path

import pytest
from art import COLOURS, FRAMES, raw_gif, rgb_of, write_pair
from harness import Daemon, beamctl, wait_for

PALETTE = list(range(1, 17))
FRAME_CLOCKS, CLOCKS_PER_MS = 832 * 520, 31500


def flashes(folder, count, ms):
    """Frame N is all of the colour N % 16 + 1."""
    cells = b"".join(bytes([frame % 16]) * 4096 for frame in range(count))
    return write_pair(folder, cells, PALETTE, f"// beamd-frame-ms: {ms}")


def daemon(folder, *arguments, settings=""):
    return Daemon(*arguments, config=f"[animations]\nfolder = {folder}\n{settings}")


def colours_in(frame):
    return set(frame) - {0}


def numbered_frame(beamd):
    """A frame, with the lowest and highest number that it can have."""
    before = beamd.status()["frame"]
    frame = beamd.frame()
    return frame, before, beamd.status()["frame"]


def test_an_imported_gif_is_on_screen_cell_for_cell(tmp_path):
    indices = [(cell * 7 + cell // 64) % 16 for cell in range(4096)]
    gif = raw_gif((64, 64), list(map(rgb_of, PALETTE)), [dict(box=(0, 0, 64, 64), indices=indices)])
    (tmp_path / "a.gif").write_bytes(gif)
    with daemon(tmp_path) as beamd:
        beamctl("import", tmp_path / "a.gif", "-o", tmp_path / "My-art")
        beamd.ctl("scene", "My-art")
        beamd.ask("sync")
        assert beamd.status()["scene"] == "My-art"
        rows = (bytes(PALETTE[indices[y * 64 + x // 8]] for x in range(512)) for y in range(60))
        assert beamd.frame() == b"".join((bytes(67) + row + bytes(61)) * 8 for row in rows)


@pytest.mark.parametrize("own_ms, setting, ms", [(70, "", 70), (60000, "frame_ms = 50", 50)])
def test_the_frame_time_is_the_animations_own_or_the_setting(tmp_path, own_ms, setting, ms):
    flashes(tmp_path / "art", 16, own_ms)
    with daemon(tmp_path, "--scene", "art", settings=setting) as beamd:
        wait_for(lambda: beamd.status()["frame"] > 20)
        frame, first, last = numbered_frame(beamd)
        images = (n * FRAME_CLOCKS // (ms * CLOCKS_PER_MS) for n in range(first - 1, last + 2))
        assert colours_in(frame) and colours_in(frame) <= {image % 16 + 1 for image in images}


def test_frames_tear_as_on_the_chip_unless_asked_not_to(tmp_path):
    flashes(tmp_path / "art", 16, 17)
    with daemon(tmp_path, "--scene", "art") as beamd:
        wait_for(lambda: len(colours_in(beamd.frame())) == 2, what="a tear")
    with daemon(tmp_path, "--scene", "art", settings="no_tear = yes") as beamd:
        beamd.ask("sync")
        seen = set()

        def one_more_whole_frame():
            [colour] = colours_in(beamd.frame())
            seen.add(colour)
            return len(seen) == 8

        wait_for(one_more_whole_frame)


@pytest.mark.parametrize("setting, rows, scale", [("", 60, 8), ("all_rows = yes", 64, 7)])
def test_the_bottom_rows_show_only_if_asked_for(tmp_path, setting, rows, scale):
    write_pair(tmp_path / "art", [0] * 60 * 64 + [1] * 4 * 64, PALETTE)
    with daemon(tmp_path, "--scene", "art", settings=setting) as beamd:
        beamd.ask("sync")
        frame = beamd.frame()
        assert [frame.count(1), frame.count(2)] == [n * 64 * scale**2 for n in (60, rows - 60)]


def test_importing_again_shows_when_the_scene_next_comes_up(tmp_path):
    flashes(tmp_path / "art", 1, 90)
    with daemon(tmp_path, "--scene", "art") as beamd:
        beamctl("import", write_pair(tmp_path / "new", [5] * 4096, PALETTE), "-o", tmp_path / "art")
        beamd.ask("sync")
        assert colours_in(beamd.frame()) == {1}
        beamd.ask("scene art")
        beamd.ask("sync")
        assert colours_in(beamd.frame()) == {6}


def test_a_script_is_told_what_is_wrong_and_the_scene_stays(tmp_path):
    (flashes(tmp_path / "bad", 1, 90) / COLOURS).write_text("01\ngg\n")
    (flashes(tmp_path / "pipe", 1, 90) / FRAMES).unlink()
    os.mkfifo(tmp_path / "pipe" / FRAMES)
    with daemon(tmp_path, "--scene", "silicon") as beamd:
        for name, why in ("bad", f"{COLOURS}:2:"), ("pipe", "plain file"), ("none", "beamctl import"):
            assert why in beamd.ctl("scene", name, status=1).stderr
        beamd.ask("sync")
        assert beamd.status()["scene"] == "silicon"


def test_the_playlist_reports_and_skips_a_damaged_animation(tmp_path):
    flashes(tmp_path / "good", 1, 90)
    (flashes(tmp_path / "bad", 1, 90) / FRAMES).write_text("1\n2\n")
    with daemon(tmp_path, "--set", "kiosk.playlist=bad:600, none:600, good:600") as beamd:
        wait_for(lambda: beamd.status()["scene"] == "good")
        beamd.ask("sync")
        assert colours_in(beamd.frame()) == {1}
        assert f"bad/{FRAMES}:2:" in beamd.log()


def test_the_exhibit_goes_on_with_nothing_but_damaged_animations(tmp_path):
    with daemon(tmp_path, "--set", "kiosk.playlist=none:600") as beamd:
        beamd.ask("sync")
        assert colours_in(beamd.frame())
        assert "no scene 'none'" in beamd.log()


def test_the_longest_animation_takes_its_size_in_memory_and_gives_it_back(tmp_path):
    flashes(tmp_path / "long", 256, 14)
    with daemon(tmp_path, "--scene", "nyancat") as beamd:

        def kib_in(scene):
            beamd.ask(f"scene {scene}")
            beamd.ask("sync")
            status = Path(f"/proc/{beamd.process.pid}/smaps_rollup").read_text()
            return int(re.search(r"Anonymous:\s+(\d+)", status)[1])

        kib_in("long")
        without, with_it, again = kib_in("nyancat"), kib_in("long"), kib_in("nyancat")
        assert 900 < with_it - without < 1300
        assert again - without < 300
