"""`beamctl capture` on the files of Icarus, GTKWave, sigrok and ourselves, and on faulty chips."""

import gzip
import json
import lzma
import re
import subprocess
import zipfile
from pathlib import Path

import pytest
from harness import BEAMCTL, VECTORS, beamctl, checksum
from PIL import Image
from waveforms import RAYBOX_OUTPUTS, UI_IN, run

RESET_VIEW = "31b01831"
NAMES = ["red0", "red1", "green0", "green1", "blue0", "blue1", "hsync", "vsync"]
UNNAMED = [f"Channel {number}" for number in range(8)]
RAYBOX_ORDER = [6, 7, 0, 1, 2, 3, 4, 5]
ORDER_NOTE = (
    "Nothing gives the order of the colour bits, so they are taken as BBGGRR. "
    "If the colours look wrong, name them with --pins."
)
VIEW = ["--pov", "9.5", "11.25", "--angle", "200"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def icarus():
    """The ray caster's RTL, from the middle of one frame to the end of the next."""
    return lzma.decompress((VECTORS / "captures" / "raybox.vcd.xz").read_bytes()).decode()


def save(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def report(*arguments, status=0):
    return json.loads(beamctl("capture", *arguments, "--json", status=status).stdout)


def words(*arguments, status=0):
    done = beamctl("capture", *arguments, status=status)
    return " ".join((done.stdout + done.stderr).split())


def frame_of(*arguments):
    beamctl("capture", *arguments, "-o", "frame.raw")
    return Path("frame.raw").read_bytes()


def rendered(scene, *options):
    beamctl("render", "--scene", scene, *options, "-o", "rendered.raw")
    return Path("rendered.raw").read_bytes()


def scan(*frames):
    """Lines of a byte a clock, in the order of NAMES, from line 485 of the frame before."""
    def line(y, pixels=bytes(640)):
        vsync = 0 if y in (490, 491) else 0x80
        levels = pixels + bytes(17), bytes(96), bytes(47)
        return b"".join(
            part.translate(bytes((level | syncs) & 255 for level in range(256)))
            for part, syncs in zip(levels, (vsync | 0x40, vsync, vsync | 0x40))
        )

    lines = [line(y) for y in range(485, 525)]
    for frame in frames:
        lines += [line(y, frame[640 * y : 640 * y + 640]) for y in range(480)]
        lines += [line(y) for y in range(480, 525)]
    return lines


FIRST_LINE = 40


def changes(lines):
    clocks = b"".join(lines)
    runs = re.finditer(rb"(.)\1*", clocks, re.S)
    return [*((run.start(), run[0][0]) for run in runs), (len(clocks), clocks[-1])]


def saleae(lines, names=NAMES, order=range(8), rate=100e6, start=0.0):
    """Logic 2's export of a chip at 25.175 MHz."""
    levels = [",".join(str(value >> bit & 1) for bit in order) for value in range(256)]
    rows = (
        f"{start + int(clock * rate / 25175000) / rate:.9f},{levels[value]}\n"
        for clock, value in changes(lines)
    )
    return save("digital.csv", f"Time [s],{','.join(names)}\n" + "".join(rows))


def vcd(lines, header, values):
    body = "".join(f"#{2 * clock}\n{values(value)}\n" for clock, value in changes(lines))
    return save("made.vcd", f"{header}\n$enddefinitions $end\n{body}")


@pytest.mark.parametrize("chip, crc", [("raybox", RESET_VIEW), ("nyancat", "f92a8ba6")])
def test_the_real_designs_give_their_recorded_frames(chip, crc):
    assert checksum(frame_of(VECTORS / "captures" / f"{chip}.vcd.xz")) == crc


def test_the_report_sets_the_timing_against_the_standard(icarus):
    found = report(save("chip.vcd", icarus))
    assert (found["mode"], found["frames"], found["exact"]) == ("640x480 at 60 Hz", 1, True)
    assert found["measured"]["pixel_hz"] == pytest.approx(25e6)
    assert found["measured"]["frame_hz"] == pytest.approx(25e6 / 420000)
    assert list(found["measured"]["horizontal"].values()) == [640, 17, 96, 47, 800, "negative"]
    assert list(found["standard"]["horizontal"].values()) == [640, 16, 96, 48, 800, "negative"]
    assert found["measured"]["vertical"] == found["standard"]["vertical"]
    assert found["pins"]["blue1"] == "tb.uo_out[7]"
    assert (found["departure"], found["notes"]) == (None, [ORDER_NOTE])
    text = words("chip.vcd")
    assert "25.000 MHz 25.175 MHz -0.7%" in text and "640 17 (16) 96 47 (48) 800 negative" in text


def test_a_design_that_we_dont_know_from_icarus_and_through_gtkwave():
    run("iverilog", "-o", "bars", Path(__file__).with_name("tiny_vga.v"))
    run("vvp", "bars")
    bars = bytes(((x >> 4) + (y >> 3)) & 63 | 1 for y in range(480) for x in range(640))
    assert frame_of("bars.vcd") == bars
    found = report("bars.vcd")
    assert "Tiny VGA" in found["pins_found"] and found["pins"]["hsync"] == "bench.uo_out[7]"
    assert found["measured"]["vertical"]["polarity"] == "positive"
    assert frame_of("bars.vcd", "--pins", "hsync=dut.hsync, vsync=vsync,r=R,g=G,b=B") == bars
    run("vcd2fst", "bars.vcd", "bars.fst")
    assert "fst2vcd converts" in words("bars.fst", status=1)
    assert frame_of(save("again.vcd", run("fst2vcd", "bars.fst"))) == bars


def wires(names, order=range(8)):
    """As a logic analyser or a flattened netlist has them."""
    header = "".join(f"$var wire 1 {chr(65 + bit)} {name} $end\n" for bit, name in enumerate(names))
    return header, lambda value: " ".join(
        f"{value >> bit & 1}{chr(65 + at)}" for at, bit in enumerate(order)
    )


def rrggbb(value):
    return (value & 3) << 4 | value & 12 | value >> 4 & 3


SYNCS = "$var wire 1 h VGA_HS $end $var wire 1 v VGA_VS $end"
DIALECTS = {
    "verilator": (
        "$version Generated by VerilatedVcd $end\n$timescale 1ps $end\n $scope module TOP $end\n"
        "  $scope module top $end\n   $var wire 32 %% r [31:0] $end\n   $var wire  1 h hs $end\n"
        "  $upscope $end\n  $var wire  6 #$ rgb [5:0] $end\n  $var wire  1 h o_hsync $end\n"
        "  $var wire  1 v o_vsync $end\n $upscope $end",
        lambda value: f"b{rrggbb(value):06b} #$\n{value >> 6 & 1}h\n{value >> 7}v\nb101 %%",
    ),
    "four bits a colour, z for black": (
        f"$timescale 10 fs $end {SYNCS} $var reg 4 r vga_r[3:0] $end $var reg 4 g vga_g[3:0] $end"
        " $var reg 4 b vga_b[0:3] $end",
        lambda value: "".join(
            f"b{value >> 2 * at & 3:b}01 {code} " if value >> 2 * at & 3 else f"bz {code} "
            for at, code in enumerate("rgb")
        )
        + f"{value >> 6 & 1}h {value >> 7}v $comment #0 1h $end r1.5 q",
    ),
    "vhdl's levels": (
        f"{SYNCS} $var reg 6 c bbggrr[5:0] $end",
        lambda value: f"b{value & 63:06b} c ".replace("1", "H").replace("0", "L")
        + f"{value >> 6 & 1}h {value >> 7}v",
    ),
    "ports beside the logic that feeds them": wires(
        ["r", "g", "b", "hsync", *(f"vga_{name}" for name in NAMES)], [1, 1, 1, 0, *range(8)]
    ),
    "a button called b": wires(["b", *(f"bgr{bit}" for bit in range(6)), "hs", "vs"], [7, *range(8)]),
    "a b in the bench, and constants named for colours": (
        "$var wire 1 Z b $end $scope module dut $end $var parameter 6 Y RED $end "
        + wires(NAMES)[0],
        wires(NAMES)[1],
    ),
    "a bus wire by wire": wires(
        ["red [0]", "red [1]", "green [0]", "green [1]", "blue [0]", "blue [1]", "hsync", "vsync"]
    ),
    "short names": wires(["R0", "R1", "G0", "G1", "B0", "B1", "H_SYNC", "v-sync"]),
    "only the colours named": wires([*NAMES[:6], "a", "b"]),
    "only the syncs named": wires(["hsync", "vsync", *"cdefij"], RAYBOX_ORDER),
    "Tiny VGA's, with its syncs named": wires([*"cde", "vs", *"fij", "hs"], [1, 3, 5, 7, 0, 2, 4, 6]),
    "letters, of which B and G are no colours": wires("ABCDEFGH", RAYBOX_ORDER),
    "two ports, of which B is no colour": wires("A0 A1 A2 A3 B0 B1 B2 B3".split(), RAYBOX_ORDER),
    "red alone named": wires(["hs", "vs", "red0", "red1", *"cdef"], RAYBOX_ORDER),
    "the ray caster's names": wires(
        ["hsync_n", "vsync_n", *(f"rgb{bit}" for bit in range(6))], RAYBOX_ORDER
    ),
    "uo_out from 7 down": wires([f"uo_out [{7 - at}]" for at in range(8)], RAYBOX_ORDER[::-1]),
    "Tiny VGA's, backwards": wires("cdefijkl", [6, 4, 2, 0, 7, 5, 3, 1]),
    "the cat's order": wires([f"D{bit}" for bit in range(8)], [4, 5, 2, 3, 0, 1, 6, 7]),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_dialects_of_vcd(dialect):
    frame = rendered("raybox")
    assert frame_of(vcd(scan(frame), *DIALECTS[dialect])) == frame


def test_a_simulation_that_counts_in_steps_is_exact_and_has_no_odd_rates():
    path = vcd(scan(rendered("raybox")), *DIALECTS["verilator"])
    assert report(path)["samples_per_pixel"] is None
    text = words(path)
    assert "pixel clock 5e+05 MHz 25.175 MHz lines" in text and "samples" not in text


def test_a_counter_after_the_syncs_is_not_taken_for_the_colours():
    def values(value):
        return f"{value >> 6 & 1}h {value >> 7}v b{value:b} x"

    path = vcd(scan(rendered("raybox")), f"{SYNCS} $var reg 10 x x[9:0] $end", values)
    assert "which signals are the colours" in words(path, status=2)


def test_one_bit_a_colour():
    frame = rendered("raybox")
    path = vcd(scan(frame), *wires(["x", "red", "y", "green", "z", "blue", "hs", "vs"]))
    assert frame_of(path) == bytes((pixel & 0x2A) | (pixel & 0x2A) >> 1 for pixel in frame)


@pytest.fixture(scope="module")
def session(tmp_path_factory, icarus):
    """sigrok's own .sr of the RTL's pins, at 96 MHz, which is no whole number of nanoseconds."""
    folder = tmp_path_factory.mktemp("sigrok")
    events = re.findall(r"^#(\d+)$|^b([01]+) #$", icarus, re.M)
    samples, level, start = bytearray(), 0, int(events[0][0])
    for time, value in events:
        if time:
            samples += bytes([level]) * ((int(time) - start) * 96 // 1000000 - len(samples))
        else:
            level = int(value, 2)
    (folder / "samples").write_bytes(samples)
    source = "binary:numchannels=8:samplerate=96000000"
    run("sigrok-cli", "-I", source, "-i", folder / "samples", "-o", folder / "chip.sr")
    return folder / "chip.sr"


def test_a_sigrok_session(session):
    assert checksum(frame_of(session)) == RESET_VIEW
    found = report(session)
    assert found["samples_per_pixel"] == pytest.approx(3.84)
    assert found["measured"]["pixel_hz"] == pytest.approx(25e6)


@pytest.mark.parametrize(
    "output", ["csv", "csv:time=true:dedup=true:label=channel", "csv:header=false:label=off", "vcd"]
)
def test_sigroks_exports(session, output):
    save("export", run("sigrok-cli", "-i", session, "-O", output))
    assert checksum(frame_of("export")) == RESET_VIEW
    rate = report("export")["measured"]["pixel_hz"]
    assert rate is None if "header=false" in output else rate == pytest.approx(25e6, rel=1e-5)


def test_a_session_of_wide_samples_in_any_order(session):
    with zipfile.ZipFile(session) as source:
        names = sorted((n for n in source.namelist() if "logic" in n), key=lambda n: (len(n), n))
        narrow = b"".join(map(source.read, names))
    samples = bytearray(3 * len(narrow))
    samples[1::3] = narrow
    probes = "".join(f"probe{9 + bit}=D{bit}\n" for bit in range(8))
    parts = [samples[at : at + 400001] for at in range(0, len(samples), 400001)]

    def write(missing=None):
        with zipfile.ZipFile("wide.sr", "w") as out:
            for number in sorted(set(range(len(parts))) - {missing}, key=str):
                out.writestr(f"logic-1-{number + 1}", parts[number])
            out.writestr("metadata", f"[device 1]\ncapturefile=logic-1\nunitsize=3\n{probes}")
        return "wide.sr"

    assert checksum(frame_of(write())) == RESET_VIEW
    assert "part 4 of its samples is missing" in words(write(missing=3), status=1)


SPELLINGS = {
    "logic 2": lambda text: text,
    "logic 1": lambda text: text.replace("Time [s]", "Time[s]").replace(",", ", "),
    "dates": lambda text: re.sub(r"(?m)^0(\.\d+)", r"2026-05-01T09:30:59\1+00:00", text),
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n",
    "spreadsheet": lambda text: "My chip\n\n" + text.replace(",", ";").replace(".", ","),
    "a row of units": lambda text: text.replace("\n", "\ns" + ",V" * 8 + "\n", 1),
    "quoted": lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_saleaes_transitions(spelling):
    frame = rendered("silicon", *VIEW)
    start = 0 if spelling == "dates" else -0.004
    text = Path(saleae(scan(frame), UNNAMED, RAYBOX_ORDER, start=start)).read_text()
    assert frame_of(save("digital.csv", SPELLINGS[spelling](text))) == frame
    assert report("digital.csv")["measured"]["pixel_hz"] == pytest.approx(25175000, rel=1e-5)


def test_pipes_and_packed_files(icarus, session):
    for content in icarus.encode(), gzip.compress(icarus.encode(), 1):
        subprocess.run([BEAMCTL, "capture", "-", "-o", "frame.raw"], input=content, check=True)
        assert checksum(Path("frame.raw").read_bytes()) == RESET_VIEW
    done = subprocess.run([BEAMCTL, "capture", "-"], input=session.read_bytes(), capture_output=True)
    assert done.returncode == 1 and b"can't come through a pipe" in done.stderr


def test_memory_does_not_grow_with_the_file():
    beamctl("render", "--scene", "raybox", "--tour", "--frames", "6", "-o", "long.vcd")
    assert Path("long.vcd").stat().st_size > 60e6
    # A child's peak starts at its parent's size, so a small program has to start it.
    peak = run("/usr/bin/python3", "-Sc", PEAK, BEAMCTL, "capture", "long.vcd", "--against", "raybox")
    assert "Every pixel of 6 frames" in peak and int(peak.split()[-1]) < 50000


PEAK = """import os, sys
print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"""


def test_where_it_cant_tell_it_asks_and_takes_the_answer():
    frame, order = rendered("raybox"), [3, 6, 0, 5, 7, 1, 4, 2]
    path = saleae(scan(frame), UNNAMED, order)
    question = words(path, status=2)
    assert "which signals are the colours" in question and "--pins" in question
    assert ", ".join(UNNAMED) in question
    answer = ",".join(f"{NAMES[wire]}=channel {at}" for at, wire in enumerate(order) if wire < 6)
    assert frame_of(path, "--pins", answer) == frame
    assert "no signal 'D9'" in words(path, "--pins", "hsync=D9", status=2)
    assert "not 'pink'" in words(path, "--pins", "pink=Channel 0", status=2)


def test_names_give_the_pins_that_the_option_leaves_out():
    frame = rendered("raybox")
    assert frame_of(saleae(scan(frame), ["spare", *NAMES[1:]]), "--pins", "red0=spare") == frame


def test_an_order_that_only_neighbours_suggest_is_called_a_guess():
    path = saleae(scan(rendered("raybox")), UNNAMED)
    assert report(path)["notes"] == [ORDER_NOTE.replace("BBGGRR", "RRGGBB")]
    assert report(path, "--against", "raybox", status=1)["notes"] == report(path)["notes"]
    assert report(saleae(scan(rendered("raybox")), UNNAMED, RAYBOX_ORDER), "--against", "raybox")["notes"] == []
    assert report(saleae(scan(rendered("raybox")), UNNAMED, [1, 3, 5, 7, 0, 2, 4, 6]))["notes"] == []


def test_a_picture_with_a_dark_top_has_no_sure_place():
    (note,) = report(saleae(scan(bytes(640) + b"\x3f" * 640 * 479)))["notes"]
    assert "dark at its top or bottom" in note


def test_few_samples_say_how_far_to_trust_it():
    path = saleae(scan(rendered("raybox")), rate=48e6)
    assert not report(path)["exact"]
    assert re.search(r"Only 1\.9 samples a pixel.* up to \d+ pixels", words(path))
    path = saleae(scan(rendered("raybox")), rate=24e6)
    assert "may be the capture's fault" in words(path, "--against", "raybox", status=1)


@pytest.mark.parametrize("output", ["srzip", "vcd"])
def test_few_samples_in_step_with_the_chip_are_not_called_exact(output):
    source = "binary:numchannels=8:samplerate=25000000"
    samples = save("samples", b"".join(scan(rendered("raybox"))))
    run("sigrok-cli", "-I", source, "-i", samples, "-O", output, "-o", "chip")
    found = report("chip")
    assert not found["exact"] and "Only 1.0 samples a pixel" in found["notes"][0]


def test_syncs_that_ring_are_still_found():
    frame = rendered("raybox")
    lines = scan(frame)
    for at, line in enumerate(lines):
        levels = bytearray(line)
        levels[659] ^= 0x40 * (at % 7 == 0)
        levels[754] ^= 0x40
        levels[700] ^= 0x80 * (at % 20 == 0)
        lines[at] = bytes(levels)
    path = saleae(lines, UNNAMED, RAYBOX_ORDER)
    assert frame_of(path) == frame and "hsync has a stray pulse" in words(path)


def test_a_flat_picture_says_nothing_of_the_sample_rate():
    found = report(saleae(scan(b"\x30" * 640 * 480), UNNAMED, RAYBOX_ORDER))
    assert found["exact"] and found["notes"] == [ORDER_NOTE, "Always low: red0, red1, green0, green1."]


def test_unknown_levels_are_noted(icarus):
    path = save("x.vcd", icarus.replace("b10101011 #", "b10101x11 #", 1))
    assert report(path)["notes"] == [ORDER_NOTE, "At times x or z, which is taken as 0: red0."]


def edit(lines, at, change):
    lines[FIRST_LINE + at] = change(lines[FIRST_LINE + at])


def without_hsync(line):
    return bytes(level | 0x40 for level in line)


FAULTS = [
    (123, lambda line: line[:645] + line[644:], "it lasts 801 clocks, not 800"),
    (300, lambda line: line[:645] + line[650:], "it lasts 795 clocks, not 800"),
    (7, lambda line: line[:752] + line[753:] + line[-1:], "its hsync pulse lasts 95 clocks, not 96"),
    (479, without_hsync, "its hsync pulse is missing"),
    (50, lambda line: line[:645] + b"\x80" + line[646:], "hsync has a stray pulse"),
    (200, lambda line: line[:645] + b"\xff" + line[646:], "it has colour in the blanking"),
    (485, lambda line: line + line, "vsync comes after 526 lines, not 525"),
    (490, lambda line: line + line, "the vsync pulse lasts 3 lines, not 2"),
]


@pytest.mark.parametrize("line, fault, what", FAULTS)
def test_it_names_the_first_line_that_departs(line, fault, what):
    frame = rendered("raybox")
    lines = scan(frame, frame)
    edit(lines, 525 + line, fault)
    found = report(saleae(lines), "--against", "raybox")
    assert found["frames"] == 2
    expected = {"frame": 2, "line": 491 if line == 485 else line, "what": what}
    assert {key: found["departure"][key] for key in expected} == expected
    assert f"line {expected['line']} of frame 2, at" in words("digital.csv")


def test_syncs_that_stop():
    lines = scan(*[rendered("raybox")] * 3)
    assert "line 100 of frame 2, at 21.126 ms: hsync stops" in words(saleae([*lines[: FIRST_LINE + 625], b"\xc0" * 9000]))
    for y in 490, 491:
        edit(lines, y, lambda line: bytes(level | 0x80 for level in line))
    assert "line 490 of frame 1, at 16.836 ms: the vsync pulse is missing" in words(saleae(lines))


def test_a_chip_that_loses_power_still_shows_its_pins():
    frame = rendered("raybox")
    path = saleae([*scan(frame), bytes(80000)], UNNAMED, RAYBOX_ORDER)
    assert frame_of(path) == frame and "hsync stops" in words(path)


def test_two_long_lines_are_not_blamed_on_their_neighbours():
    lines = scan(rendered("raybox"))
    for y in 100, 101:
        edit(lines, y, lambda line: line[:650] + line[641:])
    assert report(saleae(lines))["departure"]["line"] == 100


def test_pictures():
    frames = [rendered("raybox"), rendered("raybox", *VIEW), rendered("silicon", *VIEW)]
    path = saleae(scan(*frames))
    colours = [bytes(85 * (colour >> shift & 3) for shift in (0, 2, 4)) for colour in range(64)]
    expected = [b"".join(map(colours.__getitem__, frame)) for frame in frames]
    beamctl("capture", path, "-o", "first.png")
    assert Image.open("first.png").convert("RGB").tobytes() == expected[0]
    for options, count in ([], 3), (["--frames", "2"], 2):
        beamctl("capture", path, "-o", "all.gif", *options)
        with Image.open("all.gif") as gif:
            assert gif.n_frames == count
            for number in range(count):
                gif.seek(number)
                assert gif.convert("RGB").tobytes() == expected[number]


def test_it_says_which_variant_fits(icarus):
    assert "raybox fits" in words(save("rtl.vcd", icarus), "--against", "raybox")
    found = report(saleae(scan(rendered("silicon"))), "--against", "raybox", status=1)["against"]
    assert (found["fits"], found["wires"], found["variants"]["silicon"]) == ("silicon", [], 0)


def test_it_lists_and_shows_the_lines_that_differ():
    good = rendered("raybox", *VIEW)
    bad = bytearray(good)
    for y in 0, 17, 18, 19, 479:
        bad[640 * y + 300] ^= 0x21
    path = saleae(scan(good, bytes(bad)))
    text = words(path, "--against", "raybox", *VIEW, "--diff", "diff.png", status=1)
    assert "5 pixels differ, in 1 of 2 frames. In frame 2, 5 lines differ: 0, 17-19, 479." in text
    assert "No variant fits" in text and "Wires" not in text
    marks = Image.open("diff.png").convert("RGB").crop((1296, 28, 1936, 508))
    yellow = [divmod(at, 640) for at, rgb in enumerate(marks.getdata()) if rgb == (255, 255, 0)]
    assert yellow == [(y, 300) for y in (0, 17, 18, 19, 479)]


WIRE_FAULTS = {
    "green1 is stuck low": lambda level: level & ~8,
    "blue0 is stuck high": lambda level: level | 16,
    "red1 is inverted": lambda level: level ^ 2 if level & 0xC0 == 0xC0 else level,
    "red0 is swapped with blue1": lambda level: level & ~33 | level >> 5 & 1 | (level & 1) << 5,
    "green0 is swapped with green1": lambda level: level & ~12 | level >> 1 & 4 | level << 1 & 8,
    "blue0 is a copy of blue1": lambda level: level & ~16 | level >> 1 & 16,
}


@pytest.mark.parametrize("fault", WIRE_FAULTS)
def test_it_names_a_faulty_wire_and_still_reads_the_overlay(fault):
    table = bytes(map(WIRE_FAULTS[fault], range(256)))
    lines = [line.translate(table) for line in scan(rendered("silicon", *VIEW, "--debug"))]
    text = words(saleae(lines, UNNAMED, RAYBOX_ORDER), "--against", "raybox", status=1)
    assert f"Wires {fault}. Verdict silicon fits apart from that" in text
    assert "from the debug overlay" in text


def test_the_view_comes_from_spi_words_unless_given():
    beamctl("render", "--scene", "silicon", "--tour", "--frame", "400", "--frames", "4",
            "--no-clock", "-o", "tour.vcd")  # fmt: skip
    found = report("tour.vcd", "--against", "silicon")
    assert (found["against"]["frames"], found["frames"]) == (3, 4)
    assert "from the SPI words" in found["against"]["shows"] and "not compared" in found["notes"][0]
    beamctl("render", "--scene", "raybox", *VIEW, "--no-clock", "-o", "still.vcd")
    assert "from the next SPI word" in words("still.vcd", "--against", "raybox")
    assert "as given" in words("still.vcd", "--against", "raybox", "--pov", "3,3", "--angle", "0", status=1)


@pytest.mark.parametrize("script", ["01-reset", "08-demo-inputs", "10-registers"])
def test_it_follows_the_chips_other_inputs(script):
    beamctl("replay", "--scene", "raybox", VECTORS / "pins" / f"{script}.pins", "--vcd", "run.vcd")
    found = report("run.vcd", "--against", "raybox")
    assert found["against"]["frames"] == found["frames"] > 1


def test_an_analysers_sixteen_unnamed_channels_with_both_spi_ports():
    beamctl("replay", "--scene", "silicon", VECTORS / "pins" / "10-registers.pins", "--vcd", "run.vcd")
    header, body = Path("run.vcd").read_text().split("$enddefinitions")
    codes = {name: code for code, name in re.findall(r"\$var wire 1 (\S+) (\w+)", header)}
    channels = ["clk", *RAYBOX_OUTPUTS, *UI_IN[:3], "reg_sclk", "reg_mosi", "reg_ss_n"]
    channels += [name for name in codes if name not in channels]
    header = "".join(f"$var wire 1 {codes[name]} D{at} $end\n" for at, name in enumerate(channels))
    found = report(save("run.vcd", f"{header}$enddefinitions{body}"), "--against", "silicon")
    assert (found["pins"]["hsync"], found["pins"]["reg_sclk"]) == ("D1", "D14")
    assert found["against"]["frames"] == found["frames"] > 1


def test_a_fault_before_the_first_spi_word_is_not_passed_over():
    beamctl("render", "--scene", "raybox", "--tour", "--frames", "2", "--no-clock", "-o", "x.vcd")
    spike = re.sub(r"(#\d+\n)1a", r"\g<1>0a", Path("x.vcd").read_text(), count=3)
    assert report(save("x.vcd", spike), "--against", "raybox", status=1)["against"]["frame"] == 1


def test_the_reg_pin_delays_the_syncs_too():
    save("reg.pins", "8 0 44 10\n= - -\n840000 1 44 10\n")
    beamctl("replay", "--scene", "raybox", "reg.pins", "--vcd", "run.vcd")
    assert report("run.vcd", "--against", "raybox")["against"]["frames"] == 2


def test_a_frame_in_which_a_pin_changes_is_not_blamed_on_the_chip():
    def replay(script):
        save("run.pins", "8 0 04 10\n= - -\n" + script)
        beamctl("replay", "--scene", "raybox", "run.pins", "--vcd", "run.vcd")
        return "run.vcd", "--against", "raybox"

    found = report(*replay("640000 1 04 10\n8 0 04 10\n1300000 1 04 10\n"))
    assert (found["frames"], found["against"]["frames"]) == (4, 3)
    assert "1 frame is not compared" in found["notes"][0]
    assert found["measured"]["vertical"]["total"] == 525
    assert "1 frame is not compared" in words(*replay("20000 1 04 10\n820000 1 0c 10\n"))
    assert "pin changes during frame 1" in words(*replay("20000 1 04 10\n400000 1 0c 10\n"), status=1)


def test_another_sky_or_view_is_no_faulty_wire():
    view = ["--pov", "9.0567", "11.8358", "--angle", "221"]
    path = saleae(scan(rendered("silicon", *view, "--sky", "57", "--floor", "34")))
    for given in [], view:
        assert report(path, "--against", "silicon", *given, status=1)["against"]["wires"] == []


def test_syncs_that_are_not_where_the_emulation_has_them_are_noted():
    lines = [line[:645] + line[646:] + line[-1:] for line in scan(rendered("raybox"))]
    del lines[FIRST_LINE + 485]
    assert report(saleae(lines), "--against", "raybox")["notes"] == [
        "hsync comes 16 clocks after the picture, but in the emulation 17.",
        "vsync comes 9 lines after the picture, but in the emulation 10.",
    ]


def test_it_hints_at_what_was_left_unsaid():
    path = saleae(scan(rendered("raybox", "--sky", "3")))
    text = words(path, "--against", "raybox", status=1)
    assert "give --sky 3" in text and "give --pov" in text and "--floor" not in text
    beamctl("capture", path, "--against", "raybox", "--sky", "3")


def test_the_cat_is_found_in_its_animation_with_its_tear():
    beamctl("render", "--scene", "nyancat", "--frame", "78", "--frames", "3", "--no-clock",
            "-o", "cat.vcd")  # fmt: skip
    assert frame_of("cat.vcd") == rendered("nyancat", "--frame", "78")
    found = report("cat.vcd", "--against", "nyancat")["against"]
    assert (found["frames"], found["shows"]) == (3, "image 11, then 0")
    beamctl("capture", "cat.vcd", "--against", "nyancat", "--frame", "78")
    beamctl("capture", "cat.vcd", "--against", "nyancat", "--frame", "77", status=1)
    beamctl("capture", "cat.vcd", "--against", "nyancat", "--no-tear", status=1)


def test_a_capture_may_start_in_vsync_and_end_with_the_picture():
    frame = rendered("raybox")
    lines = scan(frame)[6 : FIRST_LINE + 480]
    assert frame_of(saleae(lines)) == frame
    lines[-1] = lines[-1][:630]
    assert "only lines 0 to 478" in words(saleae(lines), status=1)


def test_what_is_wrong_with_a_file_is_named(icarus, session):
    half = icarus[: icarus.index("\nb", len(icarus) // 2) + 4]
    lines = scan(rendered("raybox"))
    cases = {
        "is empty": "",
        "cut short in its list of signals": icarus[:150],
        "cut short (it stops in the middle of line": half,
        "cut short (its packed data stop": gzip.compress(icarus.encode(), 1)[:50000],
        "cut short (its packed data stop before": (VECTORS / "captures/raybox.vcd.xz").read_bytes()[:20000],
        "cut short or damaged": session.read_bytes()[:-100],
        "no whole frame: it holds": half[: half.rindex("\n") + 1],
        "line 30: 'hello' is not a time or a value": icarus.replace("#15086220000\n", "hello\n"),
        "'#5' is not a time after the last one": icarus.replace("#15086300000", "#5"),
        "no row of 0s and 1s": "Dear diary,\ntoday I made a chip.\n",
        "line 3 has 2 columns, not 3": "Time [s],a,b\n0,0,1\n1,0\n2,0,1\n",
        "line 3: b is '7', not 0 or 1": "Time [s],a,b\n0,0,1\n1,0,7\n",
        "end in CR alone": "Time [s],a,b\r0,0,1\r",
        "'Time [s]' has to be the first": "a,b,Time [s]\n0,1,0.5\n",
        "line 3: '#REF!' is not a time": "Time [s],a,b\n0,0,1\n#REF!,0,1\n",
        "longer than 1048576 bytes": "a" * 1300000,
        "vsync never pulses": Path(saleae(lines[10:525])).read_text(),
        "no signal pulses like vsync in 515": Path(saleae(lines[10:525], UNNAMED)).read_text(),
        "not 640x480: a frame has 449 lines": Path(saleae(lines[:449] * 3)).read_text(),
        "not 640x480: a frame has 1066 lines": Path(saleae((lines[:525] + lines[:1] * 541) * 2)).read_text(),
        "not 640x480: a frame has 628 lines": Path(saleae((lines[:525] + lines[:1] * 103) * 3)).read_text(),
    }
    for cause, content in cases.items():
        assert cause in words(save("bad", content), "-o", "none.png", status=1)
    assert "No such file" in words("absent.vcd", status=1)
    assert not Path("none.png").exists()


def test_whole_frames_before_a_cut_still_count(icarus):
    path = save("cut.vcd", icarus[: icarus.rindex("\nb") + 3])
    assert checksum(frame_of(path)) == RESET_VIEW
    assert "cut short" in report(path)["notes"][0]


@pytest.mark.parametrize(
    "arguments, mistake",
    [
        ("", "needs the name of one file"),
        ("x -o x.vcd", "must end in .png, .raw or .gif"),
        ("x --frames 2", "goes with -o FILE.gif"),
        ("x --sky 1", "--sky goes with --against"),
        ("x --against compare", "is of one chip"),
        ("x --against nyancat --debug", "does not apply"),
        ("x --against raybox --frame 1", "does not apply"),
        ("x --against nothing", "a scene is raybox"),
    ],
)
def test_mistakes(arguments, mistake):
    assert mistake in words(*arguments.split(), status=2)
