"""The exhibit layout and [captions], through render, screenshot --screen and --check-config."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from frames import fitted, is_exhibit_of, rows, turned, views
from harness import BEAMD, ROOT, Daemon, beamctl, wait_for
from PIL import Image

FONTS = Path("/usr/share/fonts/truetype/dejavu")
EXHIBIT = ("--scene", "raybox", "--set", "display.layout=exhibit")


def render(tmp_path, scene, *options):
    beamctl("render", "--scene", scene, *options, "-o", tmp_path / "out.raw")
    return (tmp_path / "out.raw").read_bytes()


def exhibit(tmp_path, scene, width, height, *options):
    frame = render(tmp_path, scene, "--layout", "exhibit", "--size", f"{width}x{height}", *options)
    assert len(frame) == width * height
    return rows(frame, width)


def screen(daemon):
    daemon.ctl("screenshot", "--screen", daemon.folder / "screen.raw")
    return (daemon.folder / "screen.raw").read_bytes()


def placard(daemon):
    return [row[480:] for row in rows(screen(daemon), 640)]


def stands_up(daemon):
    return is_exhibit_of(screen(daemon), daemon.frame())


def check(tmp_path, text, status):
    (tmp_path / "beamd.conf").write_bytes(text if isinstance(text, bytes) else text.encode())
    command = [BEAMD, "--check-config", "--config", tmp_path / "beamd.conf"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == status, done.stderr
    return done.stderr


@pytest.mark.parametrize("scene", ["raybox", "silicon"])
@pytest.mark.parametrize("width, height", [(640, 480), (800, 480), (480, 640)])
def test_the_maze_stands_pixel_for_pixel_less_80_rows_each_end(tmp_path, scene, width, height):
    shown = exhibit(tmp_path, scene, width, height)
    assert [row[:480] for row in shown[:480]] == turned(render(tmp_path, scene), 3)[80:560]
    rest = b"".join([row[480:] for row in shown] + shown[480:])
    assert rest.count(0x3F) > 1500


def test_a_larger_screen_shows_all_of_the_maze(tmp_path):
    whole = rows(fitted(turned(render(tmp_path, "raybox"), 3), 810, 1080), 810)
    shown = exhibit(tmp_path, "raybox", 1920, 1080)
    left = shown[0].index(whole[0])
    assert [row[left : left + 810] for row in shown] == whole


def test_compare_drops_no_row_of_either_view(tmp_path):
    shown = [row[:480] for row in exhibit(tmp_path, "compare", 640, 480)]
    assert shown[22:240] == turned(render(tmp_path, "raybox"), 3)[211:429]
    assert shown[262:] == turned(render(tmp_path, "silicon"), 3)[211:429]


def test_the_cat_keeps_every_column(tmp_path):
    beamctl("render", "--scene", "nyancat", "-o", tmp_path / "bare.png")
    beamctl("render", "--scene", "nyancat", "--layout", "exhibit", "-o", tmp_path / "shown.png")
    bare, shown = (Image.open(tmp_path / f"{n}.png").convert("RGB") for n in ("bare", "shown"))
    assert shown.crop((0, 0, 512, 480)).tobytes() == bare.crop(bare.getbbox()).tobytes()


def test_the_beam_view_is_whole_where_there_is_room(tmp_path):
    bare = rows(render(tmp_path, "raybox", "--beam", "300,200"), 640)
    for width, kept in (640, 438), (800, 640):
        shown = exhibit(tmp_path, "raybox", width, 480, "--beam", "300,200")
        assert [row[:kept] for row in shown] == [row[:kept] for row in bare]


def test_the_debug_overlay_outlasts_the_crop(tmp_path):
    whole = turned(render(tmp_path, "raybox", "--debug"), 3)
    shown = exhibit(tmp_path, "raybox", 640, 480, "--debug")
    assert [row[:65] for row in shown[:161]] == [row[:65] for row in whole[:161]]


@pytest.mark.parametrize(
    "arguments, config, is_exhibit",
    [
        ((), "", True),
        ((), "upright = yes", True),
        ((), "upright = no", False),
        ((), "layout = chip", False),
        (("--scene", "raybox"), "", False),
        (("--scene", "raybox"), "layout = Exhibit", True),
    ],
)
def test_auto_is_the_exhibit_but_under_scene_or_upright_no(arguments, config, is_exhibit):
    with Daemon(*arguments, config=f"[display]\n{config}\n") as daemon:
        daemon.show({**views()[4], "debug": "0"})
        assert stands_up(daemon) if is_exhibit else screen(daemon) == daemon.frame()


def test_the_daemon_and_render_give_one_picture(tmp_path):
    with Daemon(*EXHIBIT) as daemon:
        daemon.ask("sync")
        assert rows(screen(daemon), 640) == exhibit(tmp_path, "raybox", 640, 480)
        assert daemon.ask("screenshot --screen").startswith("bbggrr 640x480 ")
        daemon.ctl("screenshot", "--screen", "--upright", tmp_path / "x.png", status=2)
    with Daemon(*EXHIBIT, "--set", "display.rotate=90") as daemon:
        daemon.ask("sync")
        assert turned(screen(daemon), 3) == exhibit(tmp_path, "raybox", 480, 640)


def test_each_caption_changes_the_placard_at_a_reload():
    with Daemon(*EXHIBIT) as daemon:
        seen = [placard(daemon)]
        for line in (
            "title = Μουσείο",
            "raybox = Настоящая микросхема.",
            "RayBox.Title = Größe 100%s %n",
            "raybox =",
            f"font = {FONTS}/DejaVuSerif.ttf",
        ):
            daemon.config.write_text(f"[captions]\n{line}\n")
            daemon.ctl("reload")
            assert placard(daemon) not in seen and stands_up(daemon)
            seen.append(placard(daemon))
        daemon.config.write_text("[captions]\nsilicon = Another scene's.\n")
        daemon.ctl("reload")
        assert placard(daemon) == seen[0]


def test_a_bad_font_fails_the_check_and_leaves_the_exhibit_up(tmp_path):
    with Daemon(*EXHIBIT) as daemon:
        usual = screen(daemon)
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "short.ttf").write_bytes((FONTS / "DejaVuSans.ttf").read_bytes()[:200])
    for name in "missing.ttf", "pipe", "short.ttf", ".":
        config = f"[captions]\nfont = {tmp_path / name}\n"
        assert str(tmp_path / name) in check(tmp_path, config, 1)
        with Daemon(*EXHIBIT, config=config) as daemon:
            assert screen(daemon) == usual and "using the packaged font" in daemon.log()


def test_a_font_may_be_overwritten_while_it_is_in_use(tmp_path):
    font = tmp_path / "font.ttf"
    font.write_bytes((FONTS / "DejaVuSerif.ttf").read_bytes())
    with Daemon(*EXHIBIT, config=f"[captions]\nfont = {font}\n") as daemon:
        before = placard(daemon)
        font.write_bytes(b"")
        daemon.ask("scene silicon")
        assert placard(daemon) != before


LONG = "A sentence that goes on. " * 38


@pytest.mark.parametrize(
    "lines, complaint",
    [
        ("title = Ελληνικά, русский, Français\nline26 = the red button", None),
        ("title = 迷路", "captions.title: the font has no glyph for '迷' (U+8FF7)"),
        ("line26 = 赤", "captions.line26: the font has no glyph"),
        (f"silicon = {LONG}", "captions.silicon: with its titles and the controls, the text can't"),
        (f"silicon = {LONG}\n[display]\nmode = 1920x1080", None),
        (f"beam = {LONG * 2}", "at most 1000 bytes"),
        (f"control.stick = {LONG}", "can't fit"),
        (f"label.designed = {LONG}", "captions.compare"),
        ("raybox.title = Donaudampfschifffahrtsgesellschaft", "can't fit"),
        ("control.stik = Push", "[captions] has no key 'control.stik'"),
    ],
    ids=range(10),
)
def test_check_config_reports_what_cannot_be_shown(tmp_path, lines, complaint):
    said = check(tmp_path, f"[captions]\n{lines}\n", 1 if complaint else 0)
    assert (complaint or "the configuration is good") in said


def test_text_that_cannot_fit_is_cut_off_with_one_warning():
    with Daemon(*EXHIBIT, config=f"[captions]\nraybox = {LONG}\n") as daemon:
        daemon.ask("pov 3.5 3.5 --angle 20")
        assert stands_up(daemon) and daemon.log().count("don't fit the placard") == 1


def test_every_word_is_in_the_manual():
    keys = re.findall(r'\] = \{"([a-z_.]+)",', (ROOT / "src/scene/captions.c").read_text())
    page, man = ((ROOT / "docs" / n).read_text() for n in ("layout.md", "man/beamd.conf.5.scd"))
    assert len(keys) > 20
    assert [key for key in keys if f"`{key}`" not in page or f"*{key}*" not in man] == []


def test_check_config_refuses_latin_1_and_doubts_an_unknown_scene(tmp_path):
    assert "UTF-8" in check(tmp_path, b"[captions]\ntitle = Gr\xf6\xdfe\n", 1)
    assert "captions.titel is of no use" in check(tmp_path, "[captions]\ntitel = A\n", 0)


def test_an_import_has_a_caption_by_its_name(tmp_path):
    Image.new("RGB", (64, 64), "red").save(tmp_path / "red.png")
    beamctl("import", tmp_path / "red.png", "-o", tmp_path / "Red")
    config = f"[animations]\nfolder = {tmp_path}\n[kiosk]\nplaylist = Red\n[captions]\n"
    with Daemon(config=config) as daemon:
        before = screen(daemon)
        daemon.config.write_text(config + "Red = Painted by class 4.\n")
        daemon.ctl("reload")
        assert screen(daemon) != before
    assert "no use" not in check(tmp_path, config + "Red = Painted by class 4.\n", 0)
    assert "can't fit" in check(tmp_path, config + f"Red = {LONG}\n", 1)


@pytest.mark.parametrize("layout", ["chip", "exhibit"])
def test_mistakes_at_boot_are_on_the_screen_until_they_are_mended(layout):
    def is_told():
        return rows(screen(daemon), 640)[-1][:480] == bytes([2]) * 480

    good = f"[display]\nlayout = {layout}\n"
    with Daemon("--lenient", config=good + "rotation = 90\n") as daemon:
        assert is_told()
        daemon.config.write_text(good)
        daemon.ctl("reload")
        wait_for(lambda: not is_told())
