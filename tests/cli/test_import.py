"""`beamctl import` of pictures. test_import_text.py has the hex pair and animation.c."""

import random
import resource
import struct

import pytest
from art import BLACK, BLUE, COLOURS, FRAMES, GREEN, RED, WHITE
from art import frame_ms, numbers, pictures, raw_gif, raw_png, rgb_of
from harness import beamctl
from PIL import Image, ImageChops, ImageSequence, ImageStat

pytestmark = pytest.mark.usefixtures("in_scratch_folder")


@pytest.fixture
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(tmp_path):
    """Imports a picture, a file's bytes or file names. Returns the frames; keeps what it said."""

    def run(source, *options, status=0, **popen):
        if isinstance(source, bytes):
            (tmp_path / "in").write_bytes(source)
        elif isinstance(source, Image.Image):
            source.save("in", "PNG", compress_level=1)
        names = source if isinstance(source, list) else ["in"]
        done = beamctl("import", *names, "-o", "out", *options, status=status, **popen)
        run.said = done.stdout + done.stderr
        assert run.out.exists() == (status == 0)
        return pictures(run.out) if status == 0 else None

    run.out = tmp_path / "out"
    return run


def noise(size, seed=1):
    """Random cells in 16 of the chip's colours."""
    cells = bytes(byte & 15 for byte in random.Random(seed).randbytes(size[0] * size[1]))
    picture = Image.frombytes("P", size, cells)
    picture.putpalette([level for index in range(16) for level in rgb_of(index * 4 + index % 4)])
    return picture.convert("RGB")


def plain(colour, size=(64, 64)):
    return Image.new("RGB", size, colour)


def placed(picture, corner, background=BLACK):
    canvas = plain(background)
    canvas.paste(picture, corner)
    return canvas


def enlarged(picture, times):
    return picture.resize((picture.width * times, picture.height * times), Image.NEAREST)


def sheet_of(frames, columns, rows):
    width, height = frames[0].size
    sheet = Image.new("RGBA", (columns * width, rows * height))
    for at, frame in enumerate(frames):
        sheet.paste(frame, (at % columns * width, at // columns * height))
    return sheet


def same(frames, expected):
    return [frame.tobytes() for frame in frames] == [frame.tobytes() for frame in expected]


def dots(delays):
    """A GIF of one pixel, which is red, green, blue, red..."""
    patches = [dict(box=(0, 0, 1, 1), indices=[n % 3], delay=ms) for n, ms in enumerate(delays)]
    return raw_gif((1, 1), [RED, GREEN, BLUE], patches)


def test_art_that_fits_the_chip_is_unchanged_and_reported_so(run):
    assert same(run(noise((64, 64))), [noise((64, 64))])
    assert not any(word in run.said for word in ("Scaled", "Rounded", "Reduced", "Filled"))
    assert "Wrote 1 frame of 90 ms" in run.said


def test_a_gif_from_another_encoder_keeps_its_frames_and_delay(run):
    frames = [placed(noise((20, 20), seed), (seed * 9, 5)) for seed in range(5)]
    frames[0].save("in.gif", save_all=True, append_images=frames[1:], duration=70)
    assert same(run(["in.gif"]), frames)
    assert frame_ms(run.out) == 70


@pytest.mark.parametrize("disposal, left", [(0, GREEN), (1, GREEN), (2, WHITE), (3, RED)])
def test_gif_disposal(run, disposal, left):
    patches = [
        dict(box=(0, 0, 2, 2), indices=[0] * 4),
        dict(box=(1, 0, 1, 1), indices=[1], disposal=disposal),
        dict(box=(0, 1, 1, 1), indices=[2]),
    ]
    frames = run(raw_gif((2, 2), [RED, GREEN, BLUE], patches), "--background", "#ffffff")
    corners = [list(frame.resize((2, 2), Image.NEAREST).getdata()) for frame in frames]
    assert corners == [[RED] * 4, [RED, GREEN, RED, RED], [RED, left, BLUE, RED]]


def test_gif_transparency_shows_the_frame_before_and_lasts_one_frame(run):
    patches = [
        dict(box=(0, 0, 2, 1), indices=[0, 1], transparent=1),
        dict(box=(0, 0, 2, 1), indices=[1, 0], transparent=1, own=[BLUE]),
        dict(box=(0, 0, 2, 1), indices=[1, 1]),
    ]
    frames = run(raw_gif((2, 1), [RED, GREEN], patches))
    halves = [(frame.getpixel((0, 32)), frame.getpixel((63, 32))) for frame in frames]
    assert halves == [(RED, BLACK), (RED, BLUE), (GREEN, GREEN)]
    assert "transparent parts with #000000" in run.said


@pytest.mark.parametrize("height", [3, 61, 64])
def test_gif_interlace(run, height):
    indices = [byte & 15 for byte in random.Random(1).randbytes(64 * height)]
    colours = [rgb_of(index) for index in range(16)]
    patch = dict(box=(0, 0, 64, height), indices=indices, interlace=True)
    expected = Image.new("RGB", (64, height))
    expected.putdata([colours[index] for index in indices])
    assert same(run(raw_gif((64, 64), colours, [patch])), [placed(expected, (0, 0))])


def test_a_patch_past_the_gifs_screen_is_kept(run):
    [frame] = run(raw_gif((1, 1), [RED], [dict(box=(1, 1, 1, 1), indices=[0])]))
    assert (frame.getpixel((0, 0)), frame.getpixel((63, 63))) == (BLACK, RED)


@pytest.mark.parametrize(
    "delays, options, shown, ms, said",
    [
        ([100, 150, 50], [], "RRGGGB", 50, "Repeated frames"),
        ([0, 10, 100], [], "RGB", 100, "as browsers do"),
        ([30, 40, 30], [], "RRGGGBB", 15, "by up to 5 ms"),
        ([120000, 60000], [], "RRG", 60000, "Repeated frames"),
        ([100, 150, 50], ["--frame-ms", 33], "RGB", 33, "of 33 ms"),
        ([100, 100, 100], ["--frames", 12], "RRRRGGGGBBBB", 25, "12 of 3"),
        ([100] * 4, ["--frames", 2], "RB", 200, "Dropped"),
    ],
)
def test_delays_become_one_frame_time(run, delays, options, shown, ms, said):
    letters = {RED: "R", GREEN: "G", BLUE: "B"}
    assert "".join(letters[f.getpixel((0, 0))] for f in run(dots(delays), *options)) == shown
    assert frame_ms(run.out) == ms
    assert said in run.said


def test_a_long_pause_costs_no_frame_its_place(run):
    colours = [frame.getpixel((0, 0)) for frame in run(dots([20] * 249 + [5000]))]
    assert len(colours) <= 256
    assert colours[:250] == ([RED, GREEN, BLUE] * 84)[:250]
    assert "Changed delays" in run.said


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGBA"])
def test_png_kinds(run, mode):
    grey = noise((64, 64)).getchannel("G")
    picture = noise((64, 64)).quantize(16) if mode == "P" else grey.convert(mode)
    assert same(run(picture), [picture.convert("RGB")])


@pytest.mark.parametrize(
    "depth, colour_type, line, chunks, expected",
    [
        (16, 0, struct.pack(">H", 0x5500), {}, (85, 85, 85)),
        (16, 2, struct.pack(">3H", 0xFF00, 0x55FF, 0xAA00), {}, (255, 85, 170)),
        (16, 4, struct.pack(">2H", 0xFFFF, 0x5555), {}, (85, 85, 255)),
        (16, 6, struct.pack(">4H", 0xFFFF, 0, 0, 0xAAAA), {}, (170, 0, 85)),
        (2, 0, b"\x80", {}, (170, 170, 170)),
        (4, 3, b"\x10", {"PLTE": bytes(GREEN + RED), "tRNS": b"\xff\0"}, BLUE),
        (8, 2, bytes(RED), {"tRNS": struct.pack(">3H", *RED)}, BLUE),
        (8, 0, b"\x55", {"gAMA": struct.pack(">I", 100000)}, (85, 85, 85)),
    ],
)
def test_png_depths_and_transparency(run, depth, colour_type, line, chunks, expected):
    png = raw_png((1, 1), depth, colour_type, [line], **chunks)
    assert same(run(png, "--background", "0000ff"), [plain(expected)])


def test_png_interlace(run):
    passes = [bytes(RED), bytes(GREEN), bytes(BLUE + WHITE)]
    [frame] = run(raw_png((2, 2), 8, 2, passes, interlace=1))
    assert list(frame.resize((2, 2), Image.NEAREST).getdata()) == [RED, GREEN, BLUE, WHITE]


def test_an_animated_png_says_what_was_left(run):
    plain(RED).save("in.png", save_all=True, append_images=[plain(BLUE)])
    assert same(run(["in.png"]), [plain(RED)])
    assert "first frame of an animated PNG" in run.said


@pytest.mark.parametrize(
    "size, times, grows, corner",
    [((64, 64), 5, 1, (0, 0)), ((48, 40), 7, 1, (8, 12)), ((20, 12), 1, 3, (2, 14))],
)
def test_pixel_art_stays_sharp(run, size, times, grows, corner):
    frames = run(enlarged(noise(size), times))
    assert same(frames, [placed(enlarged(noise(size), grows), corner)])
    assert (f"enlarged {times} times" in run.said) == (times > 1)


def test_the_pixel_size_is_that_of_the_finest_frame(run):
    frames = [enlarged(noise((6, 6)), 8), noise((48, 48))]
    sheet = sheet_of([enlarged(frame, 3) for frame in frames], 2, 1)
    assert same(run(sheet, "--sheet", "2x1"), [placed(frame, (8, 8)) for frame in frames])


def test_shrinking_averages_as_pillow_does(run):
    ramp = Image.radial_gradient("L").resize((320, 320), Image.BICUBIC)
    expected = ramp.resize((64, 64), Image.BOX).point(lambda level: (level + 42) // 85 * 85)
    differing = ImageChops.difference(run(ramp)[0].convert("L"), expected).histogram()
    assert differing[0] > 4096 * 0.99
    assert "Scaled it to 64x64" in run.said and "Rounded the colours" in run.said


@pytest.mark.parametrize(
    "fit, top, left", [("pad", GREEN, RED), ("crop", WHITE, WHITE), ("stretch", WHITE, RED)]
)
def test_a_wide_picture(run, fit, top, left):
    picture = plain(WHITE, (301, 200))
    picture.paste(RED, (0, 0, 40, 200))
    [frame] = run(picture, "--fit", fit, "--background", "00ff00")
    assert (frame.getpixel((32, 0)), frame.getpixel((0, 32))) == (top, left)


def test_a_picture_is_kept_above_the_hidden_rows_if_it_can_be(run):
    assert same(run(noise((64, 60))), [placed(noise((64, 60)), (0, 0))])
    assert "all_rows" not in run.said
    run(noise((64, 61)))
    assert "all_rows" in run.said


@pytest.mark.parametrize(
    "side, columns, rows, options",
    [(64, 2, 1, []), (64, 1, 5, []), (16, 12, 1, []), (32, 3, 2, ["--sheet", "3x2"])],
)
def test_sprite_sheets(run, side, columns, rows, options):
    frames = [noise((side, side), seed) for seed in range(columns * rows)]
    expected = [enlarged(frame, 64 // side) for frame in frames]
    assert same(run(sheet_of(frames, columns, rows), *options), expected)
    assert f"--sheet {columns}x{rows}" in run.said


def test_a_shape_that_may_be_one_picture_is_not_cut(run):
    assert len(run(noise((256, 128)))) == 1
    assert "--sheet COLUMNSxROWS" in run.said
    assert len(run(noise((192, 64)), "--sheet", "1x1")) == 1


def test_a_sheets_empty_places_are_left_out(run):
    frames = [noise((64, 64), seed) for seed in range(4)]
    assert same(run(sheet_of(frames, 3, 2), "--sheet", "3x2"), frames)
    assert "2 empty places" in run.said


def test_several_files_play_in_the_order_given(run):
    names = ["f1.png", "f10.png", "f2.png"]
    for name, colour in zip(names, [RED, GREEN, BLUE]):
        plain(colour).save(name)
    assert same(run(names), map(plain, [RED, GREEN, BLUE]))
    assert "not that of their numbers" in run.said


def test_frames_of_two_sizes_are_refused(run):
    plain(RED).save("a.png")
    plain(RED, (64, 63)).save("b.png")
    run(["a.png", "b.png"], status=1)
    assert "b.png is 64x63, but a.png is 64x64" in run.said


def test_a_small_vivid_detail_outlives_commoner_colours(run):
    cool = [rgb_of(colour) for colour in range(20)]
    picture = Image.new("RGB", (64, 64))
    picture.putdata([cool[cell % 20] for cell in range(4096)])
    picture.paste(RED, (30, 30, 34, 34))
    [frame] = run(picture)
    assert frame.getpixel((30, 30)) == RED
    assert len(frame.getcolors()) == len(numbers(run.out / COLOURS)) == 16
    assert max(high for _, high in ImageChops.difference(frame, picture).getextrema()) == 85
    assert "Reduced 21 of the chip's colours to 16" in run.said


def test_dithering_keeps_the_mean_and_spares_exact_colours(run):
    [frame] = run(plain((128, 85, 20)), "--dither")
    assert ImageStat.Stat(frame).mean == pytest.approx([128, 85, 20], abs=3)
    assert len(frame.getchannel("G").getcolors()) == 1


def test_previews_show_the_result(run):
    frames = [noise((64, 64), seed) for seed in range(4)]
    large = [enlarged(frame, 4) for frame in frames]
    run(sheet_of(frames, 4, 1), "--preview", "p.png")
    assert same([Image.open("p.png").convert("RGBA")], [sheet_of(large, 4, 1)])
    beamctl("import", "in", "--preview", "p.gif")
    shown = [frame.convert("RGB") for frame in ImageSequence.Iterator(Image.open("p.gif"))]
    assert same(shown, large)
    assert Image.open("p.gif").info["duration"] == 90


def test_a_preview_never_replaces_the_source(run):
    plain(RED).save("a.png")
    run(["a.png"], "--preview", "./a.png", status=2)
    assert Image.open("a.png").size == (64, 64)


def test_the_most_frames(run):
    assert len(run(dots([20] * 256))) == 256
    assert (run.out / FRAMES).read_text().count("// Frame") == 256


def limit_time():
    resource.setrlimit(resource.RLIMIT_CPU, (2, 2))


EMPTY_PATCH = dict(box=(0, 0, 1, 1), indices=[])
# None of the first five has the pixels that it declares, so decoding it would give another message.
REFUSED = {
    "wide": (raw_png((16385, 1), 8, 0, []), "16385x1 is too large"),
    "huge": (raw_png((2**31 - 1, 2**31 - 1), 8, 0, []), "too large"),
    "area": (raw_gif((4097, 4096), [], [EMPTY_PATCH]), "4097x4096 is too large"),
    "frames": (raw_gif((1, 1), [], [EMPTY_PATCH] * 257), "limit of 256 frames"),
    "work": (raw_gif((4096, 4096), [], [EMPTY_PATCH] * 40), "600 million pixels"),
    "no pixels": (raw_gif((1, 1), [], [EMPTY_PATCH]), "damaged GIF"),
    "no patch": (raw_gif((1, 1), [], []), "no picture"),
    "short gif": (dots([20] * 3)[:-5], "in: damaged GIF: it is cut short"),
    "short png": (raw_png((1, 1), 8, 0, [b"\0"])[:45], "in: damaged PNG: it is cut short"),
    "jpeg": (b"\xff\xd8\xff\xe0", "save other pictures as PNG"),
    "empty": (b"", "empty"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals(run, case):
    run(REFUSED[case][0], status=1, preexec_fn=limit_time)
    assert REFUSED[case][1] in run.said


@pytest.mark.parametrize(
    "options, status, said",
    [
        (["--frame-ms", "13"], 2, "14..60000"),
        (["--frames", "257"], 2, "1..256"),
        (["--sheet", "64x64"], 2, "at most 256 frames"),
        (["--sheet", "3x1"], 1, "does not divide"),
        (["--fit", "zoom"], 2, "pad, crop or stretch"),
        (["--background", "red"], 2, "six hex digits"),
        (["--preview", "p.jpg"], 2, ".png or .gif"),
        (["--preview", "nowhere/p.png"], 1, "cannot write"),
        (["--colour"], 2, "--colour"),
        (["--fit"], 2, "--fit"),
        (["absent.png"], 1, "absent.png: No such file"),
    ],
)
def test_wrong_options(run, options, status, said):
    run(plain(RED), *options, status=status)
    assert said in run.said
