"""The buses of --internals, as GTKWave reads them, against the pins beside them."""

import pytest
from harness import VECTORS, beamctl
from waveforms import RAYBOX_OUTPUTS, Waveform

RRGGBB = ["blue0", "blue1", "green0", "green1", "red0", "red1"]
CAT_HERTZ, RAYBOX_HERTZ = 31_500_000, 25_175_000


def render(path, *options):
    beamctl("render", *options, "--internals", "-o", path)
    return path


def test_the_cats_stages_lead_its_pins(tmp_path):
    folder = tmp_path / "mine"
    folder.mkdir()
    rom = [at * at // 7 % 3 for at in range(2 * 4096)]
    (folder / "nyancat-frames.hex").write_text("".join(f"{index}\n" for index in rom))
    (folder / "nyancat-colors.hex").write_text("30\n0c\n03\n")
    # The image changes in the course of this frame.
    options = ["--scene", "mine", "--animations", tmp_path, "--frame", 6, "--no-clock"]
    waveform = Waveform(render(tmp_path / "a.vcd", *options))
    names = ["hcount", "vcount", "image", "address", "stage1_index", "stage2_rrggbb"]
    h, v, image, address, index, rrggbb = (waveform.bus(name, CAT_HERTZ) for name in names)

    syncs = bytes((not 24 <= x < 64) | (not 9 <= y < 12) << 1 for x, y in zip(h, v))
    assert len(h) == 432640 and waveform.samples(["hsync", "vsync"], CAT_HERTZ) == syncs
    assert waveform.samples(RRGGBB, CAT_HERTZ) == bytes(colour or 0 for colour in rrggbb)
    assert index[1:] == [None if at is None else rom[at] for at in address[:-1]]
    assert rrggbb[1:] == [None if i is None else (0x30, 0x0C, 0x03)[i] for i in index[:-1]]
    assert {(i, at // 4096) for i, at in zip(image, address) if at} == {(0, 0), (1, 1)}


def test_the_ray_casters_column_gives_its_pixels(tmp_path):
    world = next(path.parent for path in VECTORS.glob("worlds/*/raybox-textures.hex"))
    texels = [
        int(word, 16)
        for line in (world / "raybox-textures.hex").read_text().splitlines()
        for word in line.split("//")[0].split()
    ]
    options = ["--scene", world.name, "--animations", world.parent, "--no-clock"]
    waveform = Waveform(render(tmp_path / "a.vcd", *options, "--sky", 1, "--floor", 2))
    names = ["hcount", "vcount", "distance", "wall", "side", "size", "u", "v0"]
    buses = list(zip(*(waveform.bus(name, RAYBOX_HERTZ) for name in names)))
    colours = waveform.samples(RAYBOX_OUTPUTS[2:8], RAYBOX_HERTZ)

    blanks = bytes((x >= 640) | (y >= 480) << 1 for x, y, *_ in buses)
    assert len(buses) == 420000 and waveform.samples(["hblank", "vblank"], RAYBOX_HERTZ) == blanks
    walls = 0
    for colour, blank, (x, _, distance, wall, side, size, u, v0) in zip(colours, blanks, buses):
        v = (v0 + x * distance) >> 13 & 127
        if not blank and abs(x - 320) > size:
            assert colour == (1 if x >= 320 else 2)
        elif not blank and 0 < v < 63:
            assert colour == texels[4096 * (2 * (wall - 1) + side) + 64 * u + v]
            walls += 1
    assert walls > 10000


def test_a_replays_counters_follow_its_resets(tmp_path):
    script = "8 0 04 10\n2000 1 04 10\n3 0 04 10\n1700 1 04 10\n"
    distances = []
    for scene in ("raybox", "silicon"):
        vcd = tmp_path / f"{scene}.vcd"
        beamctl("replay", "--scene", scene, "-", "--vcd", vcd, "--internals", input=script)
        waveform = Waveform(vcd)
        x = waveform.bus("hcount", RAYBOX_HERTZ)
        assert x[8:2009] == [n % 800 for n in range(2001)] and x[2009:2013] == [0, 0, 0, 1]
        assert waveform.samples(["hblank"], RAYBOX_HERTZ) == bytes(n >= 640 for n in x)
        distances.append(waveform.bus("distance", RAYBOX_HERTZ)[1000])
    assert distances[0] != distances[1]
    refused = beamctl("replay", "--scene", "raybox", "-", "--internals", input=script, status=2)
    assert "--internals applies only with --vcd" in refused.stderr


@pytest.mark.parametrize("scene", ["silicon", "nyancat"])
def test_capture_still_finds_the_pins(tmp_path, scene):
    vcd = render(tmp_path / "a.vcd", "--scene", scene, "--frames", 2)
    beamctl("capture", vcd, "--against", scene, "-o", tmp_path / "a.raw")
    assert len(set((tmp_path / "a.raw").read_bytes())) > 4
