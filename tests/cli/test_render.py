import os
import re
import resource
import signal
import subprocess

import pytest
from harness import BEAMCTL, beamctl, checksum, recording
from PIL import Image, ImageSequence
from waveforms import RAYBOX_OUTPUTS, Waveform, spi_words

VIEWS = recording("raybox-frames.tsv")
CAT = recording("nyancat-frames.tsv")
RRGGBB = ["blue0", "blue1", "green0", "green1", "red0", "red1"]


@pytest.fixture
def render(tmp_path):
    def run(scene, *options, name="a.raw"):
        done = beamctl("render", "--scene", scene, *options, "-o", tmp_path / name)
        assert done.stdout == ""
        return tmp_path / name

    return run


@pytest.fixture
def animation(tmp_path):
    """Makes the scene "mine" of flat images, and returns the options that find it."""

    def make(indices):
        folder = tmp_path / "art" / "mine"
        folder.mkdir(parents=True)
        (folder / "nyancat-frames.hex").write_text("".join(f"{i}\n" * 4096 for i in indices))
        (folder / "nyancat-colors.hex").write_text("30\n0c\n03\n")
        return "--animations", folder.parent

    return make


def registers(row):
    words = ["--pov-hex", row["pov"], "--sky", row["sky"], "--floor", row["floor"]]
    return [*words, "--leak", row["leak"], *["--debug"] * int(row["debug"])]


def pixels_only(image):
    plain = image.convert("RGB")
    plain.info = {}
    return plain


def rgb(path):
    with Image.open(path) as image:
        return pixels_only(image)


def pictures(path):
    with Image.open(path) as gif:
        assert gif.info["loop"] == 0
        return [(pixels_only(one), one.info["duration"]) for one in ImageSequence.Iterator(gif)]


@pytest.mark.parametrize("scene, column", [("raybox", "design"), ("silicon", "silicon")])
def test_the_ray_caster_equals_its_recording(render, scene, column):
    assert checksum(render(scene).read_bytes()) == VIEWS[0][column]
    for row in VIEWS[1::97]:
        assert checksum(render(scene, *registers(row)).read_bytes()) == row[column]


def test_nyancat_equals_its_recording_at_any_distance(render):
    for frame in (0, 6, 7, 159):
        assert checksum(render("nyancat", "--frame", frame).read_bytes()) == CAT[frame]["pixels"]
    # 212625 video frames are a whole number of loops.
    far = render("nyancat", "--frame", 212625 * 4_000_000 + 6)
    assert checksum(far.read_bytes()) == CAT[6]["pixels"]


@pytest.mark.parametrize("scene, shifts", [("raybox", (0, 2, 4)), ("nyancat", (4, 2, 0))])
def test_a_png_shows_the_raw_colours(render, scene, shifts):
    raw = render(scene).read_bytes()
    for band, shift in zip(rgb(render(scene, name="A.PNG")).split(), shifts):
        assert band.tobytes() == raw.translate(bytes((i >> shift & 3) * 85 for i in range(256)))


@pytest.mark.parametrize(
    "words",
    [
        "--pov 11.5 10.5 0.71875 -0.6934 0.3457 0.3594",
        "pov 11.5 10.5 0.71875 -0.6934 0.3457 0.3594",
        "--pov=11.5,10.5,0.71875,-0.6934,0.3457,0.3594",
    ],
)
def test_a_view_in_plain_numbers(render, words):
    assert checksum(render("raybox", *words.split()).read_bytes()) == VIEWS[0]["design"]


def test_a_view_by_angle(render):
    west = render("raybox", "--pov", 9.5, 11.5, -1.5, 0, 0, -0.5).read_bytes()
    assert render("raybox", "--zoom", 1.5, "--pov", 9.5, 11.5, "--angle", -90).read_bytes() == west
    assert render("raybox", "--pov", "9.5 11.5 --angle 270 --zoom 1.5").read_bytes() == west


def test_upright_and_scale(render):
    upright = rgb(render("raybox", name="a.png")).transpose(Image.Transpose.ROTATE_90)
    assert rgb(render("raybox", "--upright", name="a.png")) == upright
    for scale, size in ((2, (960, 1280)), (0.5, (240, 320))):
        scaled = rgb(render("raybox", "--upright", "--scale", scale, name="a.png"))
        assert scaled.size == size
        assert scale < 1 or scaled == upright.resize(size, Image.Resampling.NEAREST)


def test_compare_shows_both_and_the_map_only_when_asked(render):
    both = rgb(render("compare", name="a.png"))
    for scene, left in (("raybox", 0), ("silicon", 325)):
        alone = rgb(render(scene, "--upright", "--scale", 420 / 640, name="b.png"))
        assert both.crop((left, 60, left + 315, 480)) == alone
    mapped = rgb(render("compare", "--map", name="a.png"))
    assert mapped != both and mapped.crop((0, 0, 500, 480)) == both.crop((0, 0, 500, 480))


def test_the_exhibit_options(render):
    torn, whole = (render("nyancat", "--frame", 6, *o).read_bytes() for o in ([], ["--no-tear"]))
    assert torn != whole and checksum(whole) in (CAT[5]["pixels"], CAT[7]["pixels"])
    assert checksum(render("nyancat", "--all-rows").read_bytes()) != CAT[0]["pixels"]


def test_an_imported_animation(render, animation):
    where = animation([0, 1])
    assert set(render("mine", *where).read_bytes()) == {0, 0x30}
    assert set(render("mine", *where, "--frame", 7).read_bytes()) == {0, 0x0C}
    missing = beamctl("render", "--scene", "raybx", *where, "-o", where[1] / "a.png", status=2)
    assert "raybx" in missing.stderr


def test_the_cat_as_a_gif_is_one_loop_without_a_tear(render):
    loop = pictures(render("nyancat", name="a.gif"))
    assert [ms for _, ms in loop] == [90] * 12
    for image in (0, 1, 2, 11):
        middle = int((image + 0.5) * 2835000 / 432640)
        assert loop[image][0] == rgb(render("nyancat", "--frame", middle, name="a.png"))


def test_the_tour_as_a_gif(render):
    options = ["--upright", "--scale", 0.5, "--frame", 300, "--seed", 3]
    run = pictures(render("raybox", *options, "--frames", 9, "--fps", 30, name="a.gif"))
    assert len({picture.tobytes() for picture, _ in run}) == 9
    assert sum(ms for _, ms in run) == 300
    assert run[0][0] == rgb(render("raybox", "--tour", *options, name="a.png"))
    assert run[0][0] != rgb(render("raybox", "--tour", *options[:-1], 4, name="a.png"))


@pytest.mark.parametrize("scene", ["silicon", "nyancat"])
def test_the_beam_as_a_gif_at_a_chosen_speed(render, scene):
    options = ["--beam", "330,290", "--speed", 20, "--fps", 10, "--frames", 4]
    run = pictures(render(scene, *options, name="a.gif"))
    assert [ms for _, ms in run] == [100] * 4
    # The heading differs, as it gives the speed.
    below = (0, 25, 640, 480)
    for at, (picture, _) in enumerate(run):
        still = rgb(render(scene, "--beam", f"{330 + 2 * at},290", name="a.png"))
        assert picture.crop(below).tobytes() == still.crop(below).tobytes()


@pytest.mark.parametrize(
    "options, seconds", [("", 22), ("--speed 105000", 4), ("--speed 1 --layout exhibit", 30)]
)
def test_the_beam_as_a_gif_lasts_one_frame_or_half_a_minute(render, options, seconds):
    gif = render("raybox", "--beam", "0,0", "--fps", 0.5, *options.split(), name="a.gif")
    assert sum(ms for _, ms in pictures(gif)) == 1000 * seconds


def test_a_repeated_picture_lengthens_the_one_before(render, animation):
    where = animation([0, 0, 0, 1, 2, 2])
    assert [ms for _, ms in pictures(render("mine", *where, name="a.gif"))] == [270, 90, 180]
    # 54 s are a whole number of loops, and a delay holds only 655.35 s.
    slow = render("mine", *where, "--fps", 1 / 54, "--frames", 13, name="a.gif")
    assert [ms for _, ms in pictures(slow)] == [655350, 46650]


def test_a_long_run_shows_progress_and_can_be_interrupted(tmp_path):
    command = [BEAMCTL, "render", "--scene", "silicon", "--frames", "100000", "--scale", "2"]
    # A job in a shell's background inherits an ignored SIGINT.
    with subprocess.Popen(
        [*command, "-o", tmp_path / "a.gif"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        line = process.stderr.readline()
        process.send_signal(signal.SIGINT)
        process.wait()
    assert re.fullmatch(r"\d+ of 100000 pictures \(\d+%\)\n", line)
    assert process.returncode == -signal.SIGINT and not os.listdir(tmp_path)


def test_a_waveform_of_the_ray_caster(render):
    row = next(row for row in VIEWS[500:] if row["debug"] == "1")
    vcd = render("silicon", *registers(row), "--no-clock", name="a.vcd")
    colours = Waveform(vcd).samples(RAYBOX_OUTPUTS[2:8], 25_175_000)
    assert len(colours) == 420000
    assert checksum(b"".join(colours[800 * y :][:640] for y in range(480))) == row["silicon"]


def test_a_waveform_of_the_tour_carries_each_next_view(render):
    vcd = render("raybox", "--tour", "--frame", 400, "--frames", 2, "--no-clock", name="a.vcd")
    words = spi_words(vcd, "pov", 80)
    assert len(set(words)) == 2
    sent = render("raybox", "--pov-hex", f"{words[0]:020x}").read_bytes()
    assert sent == render("raybox", "--tour", "--frame", 401).read_bytes()


def test_a_waveform_of_nyancat(render):
    waveform = Waveform(render("nyancat", "--frame", 5, "--frames", 2, "--no-clock", name="a.vcd"))
    assert set(waveform.codes) == {*RRGGBB, "hsync", "vsync", "activevideo", "reset"}
    pins = bytearray(4 * 432640)
    pins[0::2] = waveform.samples(RRGGBB, 31_500_000)
    pins[1::2] = waveform.samples(["hsync", "vsync", "activevideo"], 31_500_000)
    assert [checksum(pins[: 2 * 432640]), checksum(pins[2 * 432640 :])] == [
        CAT[5]["pins"],
        CAT[6]["pins"],
    ]


@pytest.mark.parametrize(
    "words, cause",
    [
        ("-o a.png", "needs --scene"),
        ("--scene raybox", "needs --scene NAME and -o"),
        ("--scene raybox a.png", "goes after -o"),
        ("--scene raybox -o a.jpg", ".png, .raw, .gif or .vcd"),
        ("--scene ../x -o a.png", "../x"),
        ("--scene raybox --colour -o a.png", "--colour"),
        ("--scene nyancat --sky 1 -o a.png", "--sky does not apply to the scene nyancat"),
        ("--scene raybx -o a.png", "raybox, silicon, compare"),
        ("--scene raybox --no-tear -o a.png", "--no-tear does not apply"),
        ("--scene nyancat --frames 2 -o a.png", "--frames does not apply to a .png"),
        ("--scene raybox --scale 2 -o a.vcd", "--scale does not apply to a .vcd"),
        ("--scene compare -o a.vcd", "of one chip"),
        ("--scene raybox --seed 2 -o a.png", "goes with --tour"),
        ("--scene raybox --pov 2 2 --angle 0 --frames 5 -o a.gif", "goes with --tour"),
        ("--scene raybox --pov 2 2 --angle 0 --tour -o a.png", "not both"),
        ("--scene raybox --angle 0 -o a.png", "go with --pov"),
        ("--scene raybox --pov 2 2 1 -o a.png", "X Y FX FY VX VY"),
        ("--scene raybox --pov 2 2 1 1 1 -3 -o a.png", "VY must be"),
        ("--scene raybox --pov-hex 2e00 -o a.png", "20 hex digits"),
        ("--scene raybox --sky 64 -o a.png", "0..63"),
        ("--scene raybox --scale 9 -o a.png", "0.1..8"),
        ("--scene raybox --fps 60 -o a.gif", "0.01..50"),
        ("--scene nyancat --frame -1 -o a.png", "0..1000000000000"),
        ("--scene nyancat --frames 601 -o a.vcd", "1..600"),
        ("--scene raybox --beam 800,0 -o a.png", "0..799,0..524"),
        ("--scene nyancat --internals -o a.gif", "--internals does not apply to a .gif"),
        ("--scene raybox --beam 80 -o a.gif", "CLOCK,LINE"),
        ("--scene raybox --speed 5 -o a.gif", "goes with --beam"),
        ("--scene raybox --beam 0,0 --speed 5 -o a.png", "--speed does not apply to a .png"),
        ("--scene raybox --beam 0,0 --seed 5 -o a.gif", "goes with --tour"),
    ],
)
def test_wrong_usage_is_refused_with_its_cause(tmp_path, words, cause):
    assert cause in beamctl("render", *words.split(), status=2, cwd=tmp_path).stderr
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize(
    "words, option",
    [
        ("raybox", "--frame 7"),
        ("compare", "--upright"),
        ("nyancat", "--upright"),
        ("silicon --beam 5,5", "--upright"),
    ],
)
def test_asking_for_what_is_so_already_changes_nothing(render, words, option):
    plain = render(*words.split()).read_bytes()
    assert render(*words.split(), *option.split()).read_bytes() == plain


@pytest.mark.parametrize("name", ["a.png", "a.raw", "a.gif", "a.vcd"])
def test_a_failed_write_keeps_the_old_file(tmp_path, name):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    (tmp_path / name).write_text("old")
    arguments = ["render", "--scene", "silicon", "-o", tmp_path / name]
    done = beamctl(*arguments, status=1, preexec_fn=limit)
    assert "File too large" in done.stderr
    assert os.listdir(tmp_path) == [name] and (tmp_path / name).read_text() == "old"
