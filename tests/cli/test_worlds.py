"""Worlds: importing a map and its walls, and showing them."""

import csv
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from art import BLUE, GREEN, RED, WHITE, numbers, write_pair
from harness import ROOT, VECTORS, Daemon, beamctl, checksum, recording, wait_for
from PIL import Image

MAP, TEXTURES = "raybox-map.hex", "raybox-textures.hex"
ROOM = "#####\n#...2\n#.>.3\n#...#\n#####\n"
WORLDS = sorted(path.name for path in (VECTORS / "worlds").iterdir())


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(text, *more, status=0):
    """Imports a map as the world w. Returns what beamctl said."""
    Path("map.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    done = beamctl("import", "map.txt", *more, "-o", "w", status=status)
    assert status == 0 or not Path("w", MAP).exists()
    return done.stdout + done.stderr


def rows():
    cells = "".join(map(str, numbers(Path("w", MAP))))
    return [cells[at : at + 16] for at in range(0, 256, 16)]


def walled(*inner):
    return [row.ljust(16, "1") for row in [*inner, *[""] * 16][:16]]


def start():
    return tuple(map(int, re.search(r"beamd-start: (.*)", Path("w", MAP).read_text())[1].split()))


def texture(wall, side):
    return numbers(Path("w", TEXTURES))[4096 * (2 * (wall - 1) + side) :][:4096]


def render(*options, scene="w", folder=".", to="view.raw", status=0):
    done = beamctl("render", "--animations", folder, "--scene", scene, *options, "-o", to, status=status)
    return Path(to).read_bytes() if status == 0 else done.stderr


def render_row(row, **where):
    options = ["--pov-hex", row["pov"], *(["--debug"] if row["debug"] == "1" else [])]
    return render(*options, *(f"--{name}={row[name]}" for name in ("sky", "floor", "leak")), **where)


def frames_of(world):
    with open(VECTORS / "worlds" / world / "frames.tsv", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@pytest.mark.parametrize("world", WORLDS)
def test_every_recorded_frame(world):
    frames = frames_of(world)
    found = [checksum(render_row(row, scene=world, folder=VECTORS / "worlds")) for row in frames]
    assert len(frames) == 96 and found == [row["design"] for row in frames]


def test_the_daemon_shows_worlds_and_then_the_stock_maze_again():
    with Daemon(config=f"[animations]\nfolder = {VECTORS / 'worlds'}\n") as beamd:
        for scene in *WORLDS, "raybox":
            row = (recording("raybox-frames.tsv") if scene == "raybox" else frames_of(scene))[1]
            beamd.ask(f"scene {scene}")
            beamd.show(row)
            assert checksum(beamd.frame()) == row["design"]


def test_a_world_in_the_playlist_is_toured_from_inside(tmp_path):
    make(ROOM)
    with Daemon(config=f"[animations]\nfolder = {tmp_path}\n[kiosk]\nplaylist = w\n") as beamd:
        seen = set()

        def moved_on():
            status = beamd.status()
            assert status["scene"] == "w" and not status["in_wall"]
            seen.add(status["pov"])
            return len(seen) > 10

        wait_for(lambda: beamd.status()["frame"] > 3)
        wait_for(moved_on)


def test_the_files_have_a_word_to_a_line_and_the_stock_walls():
    assert "Read a map of 5x5" in make(ROOM)
    assert rows() == walled("11111", "10002", "10003", "10001")
    assert Path("w", MAP).read_text().splitlines()[255:] == ["1", "// beamd-format: 1", "// beamd-start: 2 2 90"]
    assert re.fullmatch(r"([0-3][0-9a-f]\n){24576}", Path("w", TEXTURES).read_text())
    assert render() == render("--pov", 2.5, 2.5, "--angle", 90)


def test_the_stock_map_typed_in_gives_the_stock_pictures():
    source = (ROOT / "src/chips/raybox/rom.c").read_text()
    make("\n".join(re.findall(r"/\* ([123.]{16}) \*/", source)))
    for row in recording("raybox-frames.tsv")[:5]:
        assert checksum(render_row(row)) == row["design"]


TYPINGS = {
    "crlf and bom": ("\ufeff" + ROOM.replace("\n", "\r\n")).encode(),
    "cr": ROOM.replace("\n", "\r"),
    "utf-16": ROOM.encode("utf-16"),
    "digits": ROOM.replace("#", "1").replace(".", "0"),
    "spaces": ROOM.replace(".", " "),
    "no-break spaces": ROOM.replace(".", "\u00a0"),
    "spaces after the last row": ROOM + "     \n" * 20,
    "blank lines and stray spaces": "\n\n" + ROOM.replace("\n", " \t\n \n"),
    "indented": "\t " + ROOM.replace("\n", "\n\t "),
    "comment": "// ours\n" + ROOM.rstrip(),
    "spaced out": "\n".join(map(" ".join, ROOM.split())),
    "commas": "\n".join(map(",".join, ROOM.split())),
    "commas and spaces": ",\n".join(map(", ".join, ROOM.split())),
}


@pytest.mark.parametrize("typing", TYPINGS)
def test_a_map_reads_however_it_was_typed(typing):
    make(TYPINGS[typing])
    assert (rows(), start()) == (walled("11111", "10002", "10003", "10001"), (2, 2, 90))


@pytest.mark.parametrize(
    "mark, degrees", [("v", 0), ("V", 0), (">", 90), ("^", 180), ("<", 270), ("@", 270), ("S", 270), ("p", 270)]
)
def test_the_start(mark, degrees):
    assert "line 2, column 5" in make(f"######\n#...{mark}#\n######")
    assert start() == (4, 1, degrees)


def test_a_small_map_is_walled_in_and_loses_no_floor():
    make("...\n.2.\n..")
    assert rows() == walled("11111", "10001", "10201", "10001")
    make(".")
    assert (rows(), start()[:2]) == (walled("111", "101"), (1, 1))


def test_an_open_edge_is_closed_and_a_start_in_it_steps_inside():
    said = make("\n".join(["3" * 5 + "S." + "3" * 9] + ["3" + "." * 14 + "3"] * 14 + ["3" * 16]))
    assert rows()[0] == "3333311333333333" and start() == (5, 1, 0)
    assert "open at line 1, column 6 and in 1 more cell" in said


def test_the_blank_around_a_building_is_filled_but_a_closed_room_kept():
    said = make("####\n#..#\n######\n  #..#\n  ###########\n")
    assert rows() == walled("", "", "1100", "", "111100")
    assert start()[:2] == (2, 2) and "2 cells of floor can't be reached" in said


def test_a_row_of_spaces_is_floor():
    make("####\n    \n####")
    assert rows() == walled("", "10000")
    make("#####\n#   #\n     \n#   #\n#####")
    assert rows() == walled("", "11000", "100000", "11000")


def test_a_building_with_a_door_to_the_outside_is_not_filled_for_a_cupboard():
    said = make("#######\n#   #.#\n#   ###\n#    \n#####")
    assert rows() == walled("", "100010", "1000", "1000000", "1111100")
    assert start()[1] == 3 and "1 cell of floor can't be reached" in said


def test_the_blank_between_two_wings_is_filled():
    assert "reached" not in make("#########\n#       #\n# ##### #\n# #   # #\n###   ###")
    assert rows() == walled("", "10000000", "10111110", "10111110")


def test_the_blank_beside_a_full_width_building_is_no_open_edge():
    assert "Closed the edge" not in make("#" * 16 + "\n#" + "." * 14 + "#\n" + "#" * 16 + "\n   ###")


def test_any_map_becomes_one_that_loads_with_its_start_on_floor():
    dice = random.Random(1)
    for _ in range(40):
        width, height = dice.randint(3, 16), dice.randint(3, 16)
        cells = [dice.choices("#23.", [1, 1, 1, dice.choice([1, 9])], k=width) for _ in range(height)]
        cells[1][1] = "."
        make("\n".join(map("".join, cells)))
        x, y, _ = start()
        assert rows()[y][x] == "0"
        assert "0" not in rows()[0] + rows()[15] + "".join(row[0] + row[15] for row in rows())
        render()


@pytest.mark.parametrize(
    "text, said",
    [
        ("\n" + "#.#\n" * 17, "map.txt:18: this is row 17"),
        ("###\n  " + "." * 15, "map.txt:2: column 17 is cell 17"),
        ("###\n#4#", "map.txt:2: column 2 is '4'"),
        ("###\n#█#", "map.txt:2: column 2 is '█'"),
        ("###\n#\t.#", r"map.txt:2: column 2 is '\t'"),
        ("\t####\n    #..#\n\t####", r"map.txt:1: column 1 is '\t'"),
        ("#>#\n#.<", "map.txt:2: column 3 is a second start; line 1"),
        ("\n###\n###", "lines 2 to 3 have no floor"),
        ("." + "#" * 15, "no floor inside the edge"),
        (" \n", "there is no map"),
        ("." * 2**20 + ".", "limit of 1 MiB"),
    ],
    ids=lambda value: value[:12],
)
def test_a_wrong_map_is_refused_with_the_place(text, said):
    assert said in make(text, status=1)


@pytest.mark.parametrize(
    "more, status, said",
    [
        (["absent.png"], 1, "absent.png: No such file"),
        (["-", "-", "-", "-"], 2, "3 kinds of wall"),
        (["--frames", 3], 2, "are for animations"),
        (["--preview", "p.gif"], 2, "must end in .png"),
    ],
)
def test_wrong_arguments(more, status, said):
    assert said in make(ROOM, *more, status=status)


def save_quarters(name, colours, size=(64, 64)):
    picture = Image.new("RGB", (2, 2))
    picture.putdata(colours)
    picture.resize(size, Image.NEAREST).save(name)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_picture_reads_the_right_way_on_every_face(degrees):
    colours = [RED, GREEN, BLUE, WHITE]
    save_quarters("wall.png", colours)
    make(ROOM.replace("2", "#").replace("3", "#"), "wall.png")
    render("--pov", 2.5, 2.5, "--angle", degrees, "--upright", to="view.png")
    view = Image.open("view.png").convert("RGB")
    seen = [view.getpixel((240 + x, 320 + y)) for y in (-60, 60) for x in (-60, 60)]
    level = 170 if degrees in (90, 270) else 255
    assert seen == [tuple(level * channel // 255 for channel in colour) for colour in colours]


def test_the_map_is_not_mirrored():
    save_quarters("red.png", [RED] * 4)
    make("#####\n#2###\n#...#\n#.^.#\n#####", "-", "red.png")
    render("--pov", 2.0, 3.5, "--angle", 180, "--upright", to="view.png")
    view = Image.open("view.png").convert("RGB")
    assert view.getpixel((120, 300)) == RED != view.getpixel((360, 300))


def test_only_walls_with_a_picture_change():
    make(ROOM)
    stock = [texture(wall, side) for wall in (1, 2, 3) for side in (0, 1)]
    save_quarters("red.jpg", [RED] * 4, (700, 700))
    make(ROOM, "-", "red.jpg")
    expected = stock[:2] + [[2] * 4096, [3] * 4096] + stock[4:]
    assert [texture(wall, side) for wall in (1, 2, 3) for side in (0, 1)] == expected

    beamctl("import", "w", "red.jpg", "-o", "w")
    assert (texture(1, 1), texture(2, 1), start()) == ([3] * 4096, [3] * 4096, (2, 2, 90))
    assert "no such wall" in make("#.#", "-", "red.jpg")


@pytest.mark.parametrize("greys", [(0, 85), (85, 170), (170, 255), (0, 255)])
def test_lettering_survives_on_the_dark_side(greys):
    save_quarters("wall.png", [(grey,) * 3 for grey in greys] * 2)
    make(ROOM, "wall.png")
    assert len(set(texture(1, 0))) == 2
    assert all(dark <= lit for dark, lit in zip(texture(1, 0), texture(1, 1)))


@pytest.mark.parametrize("side", [24, 48, 50])
def test_a_small_tile_fills_its_wall(side):
    Image.frombytes("L", (side, side), bytes(255 - at % 7 * 20 for at in range(side**2))).save("tile.png")
    make(ROOM, "tile.png")
    assert 0 not in texture(1, 1)


def test_a_black_logo_is_put_on_white():
    make(ROOM, VECTORS / "art/black-logo.png")
    assert (texture(1, 1)[0], texture(1, 1)[32 * 64 + 32]) == (0x3F, 0)


def test_the_example_and_its_preview():
    example = ROOT / "docs/examples/workshop"
    beamctl("import", example / "map.txt", example / "sign.png", "--preview", "look.png")
    assert [path.name for path in Path().iterdir()] == ["look.png"]
    shown, in_manual = Image.open("look.png"), Image.open(ROOT / "docs/images/workshop.png")
    assert shown.convert("RGB").tobytes() == in_manual.convert("RGB").tobytes()


def edit_map(changes):
    lines = Path("w", MAP).read_text().splitlines()
    Path("w", MAP).write_text("\n".join(changes.get(at, line) for at, line in enumerate(lines)))


@pytest.mark.parametrize(
    "changes, said",
    [
        ({3: "0"}, "the edge is open at x = 3, y = 0"),
        ({16 * 7 + 15: "0"}, "the edge is open at x = 15, y = 7"),
        ({at: "1" for at in range(256)}, "no floor"),
        ({20: "4"}, ":21: '4' is not a cell"),
        ({20: ""}, "ends after 255 of its 256 cells"),
        ({20: "1 1"}, "more than 256 cells"),
        ({256: "// beamd-format: 2"}, "reads format 1, not '2'"),
        ({257: "// beamd-start: 2 16 0"}, "beamd-start must be"),
    ],
)
def test_a_wrong_stored_map_is_refused(changes, said):
    make(ROOM)
    edit_map(changes)
    assert said in render(status=1)


def test_a_world_without_its_textures_says_so():
    make(ROOM)
    Path("w", TEXTURES).unlink()
    assert TEXTURES in render(status=1)


@pytest.mark.parametrize("comment", ["", "// beamd-start: 9 9 0"])
def test_a_stored_map_with_no_start_on_floor_gets_one(comment):
    make("#####\n#...#\n#####")
    edit_map({257: comment})
    assert render() == render("--pov", 1.5, 1.5, "--angle", 90)


def test_a_folder_holds_a_world_or_an_animation():
    make(ROOM)
    art = write_pair(Path("art"), [0] * 4096, [1])
    assert "holds a world" in beamctl("import", art, "-o", "w", status=1).stderr
    assert "holds an animation" in beamctl("import", "map.txt", "-o", art, status=1).stderr
    shutil.copytree(art, "w", dirs_exist_ok=True)
    assert "both a world and an animation" in render(status=1)


@pytest.mark.skipif(not shutil.which("iverilog"), reason="needs iverilog")
def test_the_manuals_verilog_loads_the_pair():
    make(ROOM, VECTORS / "art/sprite-16.png")
    snippets = re.findall(r"```verilog\n(.*?)```", (ROOT / "docs/worlds.md").read_text(), re.S)
    Path("w/bench.v").write_text(
        f"""module bench;
            reg [3:0] i_row, i_col;
            reg [1:0] wall;
            reg side;
            reg [5:0] texu, texv;
            wire [1:0] o_val;
            wire [5:0] rgb;
            integer i;
            {"".join(snippets)}
            initial begin
                for (i = 0; i < 256; i = i + 1) begin
                    i_row = i / 16; i_col = i % 16; #1 $display("%h", o_val);
                end
                for (i = 0; i < 24576; i = i + 1) begin
                    wall = i / 8192 + 1; side = i / 4096; texu = i / 64; texv = i; #1 $display("%h", rgb);
                end
            end
        endmodule"""
    )
    subprocess.run(["iverilog", "bench.v"], cwd="w", check=True)
    shown = subprocess.check_output(["vvp", "a.out"], cwd="w", stderr=subprocess.STDOUT, text=True)
    assert [int(word, 16) for word in shown.split()] == numbers(Path("w", MAP)) + numbers(Path("w", TEXTURES))
