"""`beamctl import` of pictures. test_import_formats.py has more formats, and damaged files."""

import itertools
import random
import resource
import struct

import pytest
from art import BLACK, BLUE, COLOURS, FRAMES, GREEN, RED, WHITE
from art import frame_ms, numbers, raw_gif, raw_png, rgb_of
from harness import beamctl
from importing import dots, enlarged, noise, placed, plain, run, same, sheet_of
from PIL import Image, ImageChops, ImageDraw, ImageSequence, ImageStat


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
    frames = run(raw_gif((2, 2), [RED, GREEN, BLUE], patches), "--background", "#ffffff", "--fit", "crop")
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
    gif = raw_gif((64, 64), colours, [patch])
    assert same(run(gif, "--background", "000000"), [placed(expected, (0, 0))])


def test_a_patch_past_the_gifs_screen_is_kept(run):
    [frame] = run(raw_gif((1, 1), [RED], [dict(box=(1, 1, 1, 1), indices=[0])]))
    assert (frame.getpixel((2, 0)), frame.getpixel((61, 59))) == (BLACK, RED)


@pytest.mark.parametrize(
    "delays, options, shown, ms, said",
    [
        ([100, 150, 50], [], "RRGGGB", 50, "Repeated frames"),
        ([0, 10, 100], [], "RGB", 100, "as browsers do"),
        ([30, 40, 30], [], "RGGB", 25, "by up to 10 ms"),
        ([120000, 60000], [], "RRG", 60000, "Repeated frames"),
        ([100, 150, 50], ["--frame-ms", 33], "RGB", 33, "of 33 ms"),
        ([100, 100, 100], ["--frames", 12], "RRRRGGGGBBBB", 25, "12 of 3"),
        ([100] * 4, ["--frames", 2], "RB", 200, "Dropped 2 of the 4"),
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
    assert "Shortened pauses to 140 ms" in run.said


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
    differing = ImageChops.difference(run(ramp, "--fit", "crop")[0].convert("L"), expected).histogram()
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


@pytest.mark.parametrize(
    "size, times, corner",
    [((64, 60), 1, (0, 0)), ((32, 32), 1, (16, 16)), ((16, 16), 3, (8, 8)), ((8, 8), 7, (4, 4))]
    + [((21, 21), 2, (11, 11)), ((32, 16), 2, (0, 16)), ((16, 31), 1, (24, 16))],
)
def test_a_sprite_grows_only_as_far_as_the_screen_shows(run, size, times, corner):
    for source in noise(size), enlarged(noise(size), 2), enlarged(noise(size), 4):
        assert same(run(source, "--sheet", "1x1"), [placed(enlarged(noise(size), times), corner)])
        assert "all_rows" not in run.said


@pytest.mark.parametrize("size", [(64, 64), (64, 61), (40, 63), (320, 320), (301, 299), (90, 700)])
def test_the_bottom_of_any_picture_is_on_the_screen(run, size):
    picture = ImageChops.add(noise(size), plain((200, 200, 200), size))
    if size == (320, 320):
        picture = enlarged(picture.crop((0, 0, 64, 64)), 5)
    picture.paste((250, 0, 0), (0, size[1] - size[1] // 64 * 2 - 2, *size))
    [frame] = run(picture)
    assert frame.getpixel((32, 59)) == RED and frame.getbbox()[3] == 60


@pytest.mark.parametrize(
    "side, above, below, times, top",
    [(32, 0, 2, 2, 0), (32, 2, 0, 2, 0), (32, 1, 1, 2, 0), (32, 0, 1, 1, 16), (16, 2, 1, 4, 8)]
    + [(8, 0, 1, 8, 0), (64, 1, 3, 1, 0), (64, 3, 2, 1, 1), (62, 1, 1, 1, 0)],
)
def test_a_sprites_transparent_rows_may_go_off_the_screen(run, side, above, below, times, top):
    body = noise((side, side - above - below))
    sprite = Image.new("RGBA", (side, side))
    sprite.paste(body, (0, above))
    expected = placed(enlarged(body, times), (32 - side * times // 2, top))
    assert same(run(sprite, "--background", "000000"), [expected])


def test_a_frame_of_the_chips_size_is_not_shrunk_if_nothing_would_be_hidden(run):
    picture = placed(noise((64, 50)), (0, 0), (10, 10, 10))
    assert same(run(picture), [placed(noise((64, 50)), (0, 0))])
    assert "all_rows" not in run.said
    run(noise((64, 64)))
    assert "all_rows" in run.said


@pytest.mark.parametrize("ink, paper", [(BLACK, WHITE), (RED, BLUE)])
def test_an_icon_in_a_paint_programs_colours_is_all_on_the_screen(run, ink, paper):
    icon = plain(paper)
    ImageDraw.Draw(icon).rectangle((1, 1, 62, 62), outline=ink, width=2)
    [frame] = run(icon, "--background", "00ff00")
    assert frame.getpixel((32, 58)) == ink and frame.getpixel((32, 60)) == GREEN
    assert same(run(icon, "--fit", "crop"), [icon])


@pytest.mark.parametrize("background", [WHITE, (0, 0, 0, 0)])
def test_art_of_the_chips_size_moves_up_where_there_is_room(run, background):
    picture = Image.new("RGBA", (64, 64), background)
    picture.paste(noise((40, 58)), (12, 6))
    assert same(run(picture, "--background", "ffffff"), [placed(noise((40, 58)), (12, 2), WHITE)])
    assert "Moved it up 4 rows" in run.said


def logo(*colours):
    """Discs of these colours side by side, on nothing."""
    picture = Image.new("RGBA", (410, 200))
    for at, colour in enumerate(colours):
        ImageDraw.Draw(picture).ellipse((at * 130 + 10, 50, at * 130 + 110, 150), colour)
    return picture


@pytest.mark.parametrize(
    "colours, background",
    [
        ([WHITE], BLACK),
        ([RED, BLUE], BLACK),
        ([BLACK], WHITE),
        ([(35, 31, 32)], WHITE),
        ([(0, 0, 70)], WHITE),
        ([(68, 68, 68)], WHITE),
        ([(110, 0, 0)], WHITE),
        ([RED, RED, BLACK], WHITE),
        ([BLACK, WHITE], (170, 170, 170)),
    ],
)
def test_a_logo_gets_a_background_that_it_stands_out_from(run, colours, background):
    [frame] = run(logo(*colours))
    assert frame.getpixel((0, 0)) == frame.getpixel((0, 32)) == background
    assert all(frame.getpixel((9 + 20 * at, 32)) != background for at in range(len(colours)))


def test_a_logo_of_thin_lines_stays_visible(run):
    picture = Image.new("RGBA", (1201, 1201))
    ImageDraw.Draw(picture).ellipse((110, 110, 1090, 1090), outline=BLACK, width=2)
    [frame] = run(picture)
    assert frame.getpixel((32, 30)) == WHITE and max(frame.getpixel((32, 5))) <= 85


@pytest.mark.parametrize(
    "ink, paper, width, shown",
    [(BLACK, WHITE, 2, (BLACK, WHITE)), ((30, 30, 30), BLACK, 60, (WHITE, BLACK))]
    + [((255, 30, 0), RED, 60, ((255, 255, 0), RED)), ((5, 5, 5), BLACK, 60, (BLACK, BLACK))],
)
def test_a_faint_drawing_on_an_opaque_ground_stays_visible(run, ink, paper, width, shown):
    picture = plain(paper, (900, 900))
    picture.paste(ink, (451, 100, 451 + width, 800))
    [frame] = run(picture)
    assert (frame.getpixel((32, 30)), frame.getpixel((10, 30))) == shown


def test_black_inside_a_logo_does_not_change_the_background(run):
    picture = logo(RED)
    picture.paste(BLACK + (255,), (35, 75, 85, 125))
    assert run(picture)[0].getpixel((0, 0)) == BLACK


def test_a_background_that_is_given_is_used_and_a_blank_result_reported(run):
    assert same(run(logo(BLACK), "--background", "000000"), [plain(BLACK)])
    assert "all one colour" in run.said


@pytest.mark.parametrize(
    "side, columns, rows, options",
    [(64, 2, 1, []), (64, 1, 5, []), (16, 12, 1, []), (32, 3, 2, ["--sheet", "3x2"])],
)
def test_sprite_sheets(run, side, columns, rows, options):
    frames = [noise((side, side), seed) for seed in range(columns * rows)]
    expected = [enlarged(frame, 64 // side) for frame in frames]
    assert same(run(sheet_of(frames, columns, rows), "--fit", "crop", *options), expected)
    assert f"--sheet {columns}x{rows}" in run.said


def test_a_shape_that_may_be_one_picture_is_not_cut(run):
    assert len(run(noise((256, 128)))) == 1
    assert "--sheet COLUMNSxROWS" in run.said
    assert len(run(noise((192, 64)), "--sheet", "1x1")) == 1


def sprites(count, size, backdrop=(0, 0, 0, 0), inset=2):
    frames = [Image.new("RGBA", size, backdrop) for _ in range(count)]
    for seed, frame in enumerate(frames):
        frame.paste(noise((size[0] - 2 * inset, size[1] - 4), seed), (inset, 2))
    return frames


@pytest.mark.parametrize("upright", [False, True])
@pytest.mark.parametrize("backdrop", [(0, 0, 0, 0), (0, 0, 85, 255)])
@pytest.mark.parametrize(
    "count, width, inset, is_cut",
    [(3, 32, 2, True), (8, 32, 14, True), (4, 24, 2, False), (6, 16, 2, False)]
    + [(2, 48, 2, False), (2, 64, 20, False), (8, 20, 1, False)],
)
def test_a_strip_is_cut_only_between_its_sprites(run, count, width, inset, is_cut, backdrop, upright):
    sheet = sheet_of(sprites(count, (width, 32), backdrop, inset), count, 1)
    frames = run(sheet.transpose(Image.TRANSPOSE) if upright else sheet)
    assert len(frames) == (count if is_cut else 1)
    assert "--sheet" in run.said
    if width != 64:
        assert (f"--sheet 1x{count}" if upright else f"--sheet {count}x1") in run.said


@pytest.mark.parametrize("width, count", [(16, 6), (16, 8), (8, 12), (24, 4), (48, 2)])
def test_full_frames_that_are_not_square_are_not_cut_into_squares(run, width, count):
    frames = [plain([RED, GREEN, BLUE][at % 3], (width, 32)) for at in range(count)]
    for at, frame in enumerate(frames):
        frame.paste(WHITE, (2, 2 + at, 6, 8 + at))
    assert len(run(sheet_of(frames, count, 1))) == 1
    assert f"looks like --sheet {count}x1" in run.said


@pytest.mark.parametrize("backdrop", [(0, 0, 0, 0), (255, 0, 255, 255)])
@pytest.mark.parametrize("count, size", [(5, (32, 32)), (12, (8, 32)), (7, (32, 28)), (10, (22, 20))])
def test_sprites_that_touch_are_told_apart_by_their_shapes(run, count, size, backdrop):
    ball = Image.new("RGBA", size, backdrop)
    ImageDraw.Draw(ball).ellipse((0, 0, size[0] - 1, size[1] - 1), RED)
    assert len(run(sheet_of([ball] * count, count, 1))) == (count if size[0] == size[1] else 1)
    assert f"--sheet {count}x1" in run.said


def test_a_strip_is_cut_though_a_sprite_touches_its_end(run):
    frames = [placed(plain(RED, (9, 9)), (at * 13, 20), BLUE) for at in range(5)]
    assert same(run(sheet_of(frames, 5, 1)), frames)


def test_an_empty_frame_does_not_make_narrow_frames_pass_for_squares(run):
    frames = sprites(8, (16, 32))
    frames[5] = Image.new("RGBA", (16, 32))
    assert len(run(sheet_of(frames, 8, 1))) == 1
    assert "looks like --sheet 8x1" in run.said


def test_a_banner_or_a_panorama_is_not_taken_for_a_strip(run):
    banner = plain(WHITE, (192, 64))
    ImageDraw.Draw(banner).ellipse((10, 10, 180, 54), RED)
    badge = plain(WHITE, (192, 64))
    ImageDraw.Draw(badge).ellipse((74, 10, 118, 54), RED)
    for picture in banner, badge, noise((12, 4)).resize((600, 200), Image.BICUBIC):
        assert len(run(picture)) == 1 and "If it is a sprite sheet" in run.said


def test_strips_of_plain_frames_and_of_a_fixed_scene_are_cut(run):
    colours = [plain(colour) for colour in (RED, GREEN, RED, BLUE)]
    scene = [placed(plain(RED, (9, 9)), (5 + 11 * at, 35), BLUE) for at in range(4)]
    for frame in scene:
        frame.paste(GREEN, (0, 44, 64, 64))
    for frames in colours, scene:
        assert same(run(sheet_of(frames, 4, 1)), frames)


@pytest.mark.parametrize("gap, margin", [(1, 0), (0, 2), (3, 5)])
def test_a_sheets_gap_and_margin(run, gap, margin):
    frames = [noise((20, 30), seed) for seed in range(6)]
    sheet = plain(WHITE, (60 + 2 * gap + 2 * margin, 60 + gap + 2 * margin))
    for at, frame in enumerate(frames):
        sheet.paste(frame, (margin + at % 3 * (20 + gap), margin + at // 3 * (30 + gap)))
    shown = run(sheet, "--sheet", "3x2", "--gap", gap, "--margin", margin)
    assert same(shown, [placed(enlarged(frame, 2), (12, 0)) for frame in frames])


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


@pytest.mark.parametrize(
    "delays",
    [[30] * 300, [20] * 1000, [30, 30, 40] * 85, [30, 30, 40] * 86, [40, 40, 40, 40, 40, 50] * 20]
    + [[70, 60, 70] * 5, [100, 20] * 100, [100, 60000], [30] * 300 + [10000], [5000, 7000] * 60],
    ids=lambda delays: f"{len(delays)}x{delays[0]}",
)
@pytest.mark.parametrize("options", [[], ["--frames", 12]], ids=["all", "12"])
def test_a_loop_keeps_its_length(run, delays, options):
    frames = run(dots(delays), *options)
    assert len(frames) * frame_ms(run.out) == pytest.approx(sum(delays), rel=0.01)
    assert len(frames) == 12 or not options


@pytest.mark.parametrize(
    "delays",
    [[10000] + [30] * 119, [40] * 50 + [8000] + [40] * 50 + [20000], [50] * 3 + [60000] * 5],
    ids=["first", "two", "slides"],
)
def test_pauses_give_way_to_motion(run, delays):
    colours = [frame.getpixel((0, 0)) for frame in run(dots(delays))]
    shown = [len(list(group)) * frame_ms(run.out) for _, group in itertools.groupby(colours)]
    assert len(shown) == len(delays)
    assert all(ms == wanted if wanted < 500 else ms > 2000 for ms, wanted in zip(shown, delays))
    assert "Shortened pauses" in run.said


def test_more_frames_than_the_chip_holds_cannot_each_show_once(run):
    run(dots([30] * 300), "--frame-ms", 50, status=1)
    assert "add --frames 256" in run.said
    assert len(run(dots([30] * 300), "--frame-ms", 50, "--frames", 100)) == 100


def limit_time():
    resource.setrlimit(resource.RLIMIT_CPU, (2, 2))


EMPTY_PATCH = dict(box=(0, 0, 1, 1), indices=[])
# None of the first five has the pixels that it declares, so decoding it would give another message.
REFUSED = {
    "wide": (raw_png((16385, 1), 8, 0, []), "16385x1 is too large"),
    "huge": (raw_png((2**31 - 1, 2**31 - 1), 8, 0, []), "too large"),
    "area": (raw_gif((4097, 4096), [], [EMPTY_PATCH]), "4097x4096 is too large"),
    "frames": (raw_gif((1, 1), [], [EMPTY_PATCH] * 4097), "limit of 4096 frames"),
    "work": (raw_gif((4096, 4096), [], [EMPTY_PATCH] * 40), "600 million pixels"),
    "no pixels": (raw_gif((1, 1), [], [EMPTY_PATCH]), "damaged GIF"),
    "no patch": (raw_gif((1, 1), [], []), "no picture"),
    "short gif": (dots([20])[:-9], "in: damaged GIF: it is cut short"),
    "short png": (raw_png((1, 1), 8, 0, [b"\0"])[:45], "in: damaged PNG: it is cut short"),
    "tiff": (b"II*\0", "save other pictures as PNG"),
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
        (["--sheet", "64x65"], 2, "at most 4096 frames"),
        (["--gap", "1"], 2, "need --sheet"),
        (["--sheet", "2x1", "--margin", "32"], 1, "--gap and --margin"),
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
