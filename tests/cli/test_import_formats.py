"""`beamctl import` of each picture format, as other programs write it, whole and damaged."""

import io
import resource
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import pytest
from art import BLUE, FRAMES, GREEN, RED, WHITE, frame_ms, numbers
from harness import BEAMCTL, VECTORS
from importing import dots, enlarged, noise, placed, plain, run, same
from PIL import Image, ImageOps

SAMPLES = VECTORS / "art"
FOUR = [RED, GREEN, BLUE, (255, 255, 0)]
needs_magick = pytest.mark.skipif(not shutil.which("convert"), reason="needs ImageMagick")


def saved(picture, kind, *more, **options):
    file = io.BytesIO()
    options |= {"save_all": True, "append_images": more} if more else {}
    picture.save(file, kind, **options)
    return file.getvalue()


def quarters(size=(120, 80)):
    picture = Image.new("RGB", (2, 2))
    picture.putdata(FOUR)
    return picture.resize(size, Image.NEAREST)


def corners(frame):
    return [frame.getpixel((x, y)) for y in (20, 44) for x in (20, 44)]


def middles(frames):
    return [frame.getpixel((32, 32)) for frame in frames]


@pytest.mark.parametrize(
    "name, options, count, loop_ms",
    [
        ("no-trailer.gif", [], 4, 400),
        ("hidden-default.png", [], 4, 400),
        ("300-frames.gif", ["--frames", 12], 12, 9000),
        ("30fps.gif", [], 121, 3993),
        ("long-hold.gif", [], 256, 256 * 30),
        ("4-of-24x32.png", [], 1, 90),
        ("photo.jpg", [], 1, 90),
        ("readmemh-address", [], 1, 90),
    ],
)
def test_samples(run, name, options, count, loop_ms):
    assert len(run([SAMPLES / name], *options)) == count
    assert count * frame_ms(run.out) == loop_ms


def test_what_the_samples_show(run):
    assert middles(run([SAMPLES / "hidden-default.png"])) == FOUR
    with_gap = run([SAMPLES / "gap1.png"], "--sheet", "4x1", "--gap", 1)
    assert middles(with_gap) == FOUR
    assert same(run([SAMPLES / "border2.png"], "--sheet", "4x1", "--margin", 2), with_gap)
    assert run([SAMPLES / "black-logo.png"])[0].getpixel((0, 0)) == WHITE
    assert run([SAMPLES / "sprite-16.png"])[0].getbbox() == (8, 8, 56, 56)
    run([SAMPLES / "readmemh-address"])
    assert numbers(run.out / FRAMES)[:32:8] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    "kind, mode, options",
    [
        ("JPEG", "RGB", {}),
        ("JPEG", "RGB", {"progressive": True, "subsampling": 0}),
        ("JPEG", "CMYK", {}),
        ("WEBP", "RGB", {}),
        ("WEBP", "RGBA", {"lossless": True}),
        ("BMP", "RGB", {}),
        ("BMP", "RGBA", {}),
        ("BMP", "P", {}),
    ],
)
@pytest.mark.parametrize("size", [(121, 81), (1203, 1101)], ids=["small", "large"])
def test_still_pictures(run, kind, mode, options, size):
    [frame] = run(saved(quarters(size).convert(mode), kind, **options))
    assert corners(frame) == FOUR
    assert f"Read 1 frame of {size[0]}x{size[1]}" in run.said and frame_ms(run.out) == 90


@pytest.mark.parametrize("kind, mode", [("JPEG", "L"), ("BMP", "L"), ("BMP", "1")])
def test_grey_pictures(run, kind, mode):
    picture = plain(WHITE, (90, 90))
    picture.paste((0, 0, 0), (0, 0, 47, 47))
    assert corners(run(saved(picture.convert(mode), kind))[0]) == [(0, 0, 0)] + [WHITE] * 3


@needs_magick
@pytest.mark.parametrize(
    "target",
    ["BMP2:in", "BMP3:in", "BMP:in", "-type palette -compress RLE BMP3:in", "-alpha on BMP:in"]
    + ["-type palette -compress none BMP:in", "-type truecolor -define bmp:subtype=RGB565 BMP:in"]
    + ["-type truecolor BMP2:in", "-type truecolor BMP:in"],
)
def test_bmp_as_imagemagick_writes_it(run, target):
    noise((61, 60)).save("a.png")
    subprocess.run(["convert", "a.png", *target.split()], check=True)
    assert same(run(["in"]), [placed(noise((61, 60)), (1, 0))])


def raw_bmp(size, depth, compression, pixels, palette=()):
    table = b"".join(bytes(colour[::-1]) + b"\0" for colour in palette)
    info = struct.pack("<IiiHHII8xII", 40, *size, 1, depth, compression, 0, len(palette), 0)
    return struct.pack("<2sI4xI", b"BM", 0, 54 + len(table)) + info + table + pixels


def test_bmp_runs_of_four_bits_and_rows_from_the_top(run):
    runs = bytes([0, 3, 0x01, 0x20, 1, 0x30, 0, 0, 0, 2, 2, 0, 2, 0x10, 0, 1])
    [frame] = run(raw_bmp((4, 2), 4, 2, runs, FOUR), "--fit", "stretch", "--background", "ffffff")
    assert list(frame.resize((4, 2), Image.NEAREST).getdata()) == [WHITE, WHITE, GREEN, RED] + FOUR
    top_down = raw_bmp((2, -2), 8, 0, bytes([0, 1, 0, 0, 2, 3, 0, 0]), FOUR)
    assert corners(run(top_down)[0]) == FOUR


def exif_with(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return exif


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "PNG"])
def test_a_photograph_is_turned_as_its_exif_says(run, kind, orientation):
    file = saved(quarters(), kind, exif=exif_with(orientation))
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(file)))
    assert corners(run(file)[0]) == corners(run(upright)[0])
    assert (corners(run(file)[0]) == FOUR) == (orientation == 1)
    assert "Read 1 frame of {}x{}".format(*upright.size) in run.said


def test_exif_is_found_behind_other_metadata(run):
    file = saved(quarters(), "JPEG", exif=exif_with(3))
    xmp = b"http://ns.adobe.com/xap/1.0/\0<x/>"
    file = file[:2] + b"\xff\xe1" + struct.pack(">H", len(xmp) + 2) + xmp + file[2:]
    assert corners(run(file)[0]) == FOUR[::-1]


def test_a_cameras_photograph_is_within_the_limits(run):
    assert corners(run(saved(quarters((6000, 4000)), "JPEG", quality=30))[0]) == FOUR


def test_large_lossless_pixel_art_stays_sharp(run):
    file = saved(enlarged(noise((60, 60)), 11), "WEBP", lossless=True)
    assert same(run(file), [placed(noise((60, 60)), (2, 0))])


@pytest.mark.parametrize("kind", ["JPEG", "WEBP"])
def test_a_large_sheet_is_cut_at_full_size(run, kind):
    file = saved(quarters((1210, 1210)), kind)
    assert middles(run(file, "--sheet", "2x2", "--gap", 10, "--margin", 300)) == FOUR


MOVING = [placed(noise((20, 20), seed), (seed * 9, 5)) for seed in range(4)]
ANIMATIONS = {
    "gif": saved(MOVING[0], "GIF", *MOVING[1:], duration=70),
    "png": saved(MOVING[0], "PNG", *MOVING[1:], duration=70),
    "webp": saved(MOVING[0], "WEBP", *MOVING[1:], duration=70, lossless=True),
}


@pytest.mark.parametrize("kind", ANIMATIONS)
def test_animations_whole_and_with_untidy_endings(run, kind):
    file = ANIMATIONS[kind]
    endings = [file, file + b"\0" * 99, file + b"\r\n<html>"]
    if kind == "gif":
        endings += [file[:-1], file[:-2], file[:-2] + b";", file[:-1] + b"\0\0;"]
        endings += [file[:-1] + tail for tail in (b"junk", b"!\xf9\x04\0", b",\0\0\0", b"," + b"\x7f" * 12)]
    if kind == "png":
        endings += [file[:-12], file[:-5]]
    for ending in endings:
        assert same(run(ending), MOVING) and frame_ms(run.out) == 70
    assert same(run(file[:-60]), MOVING[:3])
    assert "took its whole frames" in run.said


def test_zeros_between_a_gifs_frames_are_passed_over(run):
    assert middles(run(dots([50] * 3).replace(b"\0!\xf9", b"\0\0!\xf9"))) == FOUR[:3]


def raw_apng(patches, colour_type=6, **chunks):
    """Two pixels wide. A patch is (x, RGBA pixels, disposal, blend, delay as a fraction)."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    file = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBB3x", 2, 1, 8, colour_type))
    file += b"".join(chunk(kind.encode(), data) for kind, data in chunks.items())
    file += chunk(b"acTL", struct.pack(">II", len(patches), 0))
    for at, (x, pixels, disposal, blend, delay) in enumerate(patches):
        file += chunk(b"fcTL", struct.pack(">5I2H2B", 0, len(pixels), 1, x, 0, *delay, disposal, blend))
        data = zlib.compress(b"\0" + b"".join(map(bytes, pixels)))
        for piece in data[:5], data[5:]:
            file += chunk(b"fdAT", bytes(4) + piece) if at else chunk(b"IDAT", piece)
    return file + chunk(b"IEND", b"")


@pytest.mark.parametrize("disposal", [0, 1, 2])
@pytest.mark.parametrize("blend, shown", [(0, (170, 255, 170)), (1, (170, 85, 0))])
def test_apng_disposal_and_blending(run, disposal, blend, shown):
    red, blue, faint_green = RED + (255,), BLUE + (255,), GREEN + (85,)
    patches = [(0, [red, red], 0, 0, (1, 10)), (1, [faint_green], disposal, blend, (10, 0))]
    frames = run(raw_apng([*patches, (0, [blue], 0, 1, (0, 1))]), "--background", "ffffff")
    halves = [(frame.getpixel((0, 32)), frame.getpixel((63, 32))) for frame in frames]
    assert halves == [(RED, RED), (RED, shown), (BLUE, [shown, WHITE, RED][disposal])]
    assert frame_ms(run.out) == 100


@pytest.mark.parametrize("rate", [24, 30, 60])
def test_an_apng_keeps_a_rate_that_is_no_whole_number_of_milliseconds(run, rate):
    frames = run(raw_apng([(0, [(n, 0, 0, 255)] * 2, 0, 0, (1, rate)) for n in range(2 * rate)]))
    assert len(frames) * frame_ms(run.out) == pytest.approx(2000, rel=0.01)
    assert "Dropped" not in run.said


def test_an_apng_with_a_palette_and_transparency(run):
    patches = [(0, [[index]] * 2, 0, 0, (1, 10)) for index in range(3)]
    file = raw_apng(patches, 3, PLTE=bytes(RED + GREEN + BLUE), tRNS=b"\xff\0")
    assert middles(run(file, "--background", "ffffff")) == [RED, WHITE, BLUE]


def test_a_jpeg_may_lack_its_end_or_have_more_after_it(run):
    file = saved(quarters(), "JPEG")
    for ending in file[:-2], file + b"a video follows", file[:-2] + b"\0\0\0\0\0\0\0\0\0\0\xff\xd9":
        assert corners(run(ending)[0]) == FOUR


def test_a_jpeg_with_odd_headers_is_read(run):
    file = saved(quarters(), "JPEG")
    edits = [(b"JFIF\0\1", b"JFIF\0\2"), (b"\xff\xdb", b"\0\0\xff\xdb"), (b"\x11\0\x3f\0", b"\x11\0\0\0")]
    for old, new in edits:
        assert old in file and corners(run(file.replace(old, new, 1))[0]) == FOUR


@needs_magick
@pytest.mark.parametrize("sampling", ["1x2", "4x1", "3x1", "4x2"])
def test_jpeg_sampling(run, sampling):
    quarters().save("a.png")
    subprocess.run(["convert", "a.png", "-sampling-factor", sampling, "JPEG:in"], check=True)
    assert corners(run(["in"])[0]) == FOUR


def test_a_bmp_may_have_a_colour_table_that_it_does_not_use(run):
    rows = b"".join(bytes(a[::-1] + b[::-1]) + b"\0\0" for a, b in (FOUR[2:], FOUR[:2]))
    assert corners(run(raw_bmp((2, 2), 24, 0, rows, FOUR))[0]) == FOUR


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "BMP", "PNG", "GIF"])
@pytest.mark.parametrize("share", [0.002, 0.7])
def test_a_still_picture_that_is_cut_short_is_refused(run, kind, share):
    file = saved(noise((200, 200)), kind)
    run(file[: int(len(file) * share)], status=1)
    assert "in: " in run.said and kind in run.said.upper()


def test_a_png_with_one_wrong_pixel_is_refused(run):
    file = bytearray(saved(noise((20, 20)), "PNG", compress_level=0))
    file[-30] ^= 1
    run(bytes(file), status=1)
    assert "damaged PNG" in run.said


def declaring(kind, width, height):
    """A small file whose header claims that size."""
    file = saved(plain(RED, (16, 16)), kind, lossless=True)
    if kind == "JPEG":
        return file.replace(b"\x08\0\x10\0\x10", struct.pack(">BHH", 8, height, width))
    if kind == "BMP":
        return file[:18] + struct.pack("<ii", width, height) + file[26:]
    return file[:21] + struct.pack("<I", width - 1 | height - 1 << 14) + file[25:]


@pytest.mark.parametrize(
    "kind, size",
    [("JPEG", (8193, 8192)), ("JPEG", (60000, 1)), ("WEBP", (16000, 16000)), ("BMP", (4097, 4096))]
    + [("BMP", (2**31 - 1, 1 - 2**31))],
)
def test_the_limits_hold_before_decoding(run, kind, size):
    def limit_time():
        resource.setrlimit(resource.RLIMIT_CPU, (2, 2))

    run(declaring(kind, *size), status=1, preexec_fn=limit_time)
    assert f"{size[0]}x{abs(size[1])} is too large" in run.said


def test_the_daemon_links_no_decoder():
    def linked(program):
        return subprocess.check_output(["ldd", program], text=True)

    daemon = Path(BEAMCTL).with_name("beamd")
    for library in "libturbojpeg", "libexif", "libwebp", "libstb", "libgif":
        assert library in linked(BEAMCTL) and library not in linked(daemon)
    # It has libpng, to write with.
    assert b"png_read_info" in Path(BEAMCTL).read_bytes() and b"png_read_info" not in daemon.read_bytes()
