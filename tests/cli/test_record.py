"""`beamctl record`, its playback, and `render --script`."""

import subprocess
from contextlib import contextmanager

import pytest
from harness import BEAMCTL, Daemon, beamctl, checksum, recording, wait_for
from PIL import Image, ImageSequence

ROWS = recording("raybox-frames.tsv")[100:106]
WALK = [
    "play forward",
    "watch 5",
    "play turn-left 0.5",
    "play fire",
    "watch 20",
    "play stop",
    "watch 12",
    "pin inc_px on",
    "pin debug on",
    "watch 3",
    "pin inc_px off",
    "reset",
    "sync",
    "scene silicon",
    "play map",
    "pin reset on",
    "watch 2",
    "pin reset off",
    "pov 9.5 9.5 --angle 77",
    "leak 9",
    "sync",
]


@contextmanager
def recorder(daemon, path):
    with open(path, "w") as file:
        process = subprocess.Popen([BEAMCTL, "--socket", daemon.socket, "record"], stdout=file)
    try:
        wait_for(lambda: "sync" in path.read_text())
        yield
        daemon.ask("floor 1")
        wait_for(lambda: path.read_text().endswith("floor 1\nsync\n"))
    finally:
        process.terminate()
        process.wait()


def writes(path):
    """A busy machine may draw a pause out."""
    return [line for line in path.read_text().splitlines() if not line.startswith("watch")]


def test_a_recorded_walk_plays_back_as_the_same_frames(tmp_path):
    walk, again = tmp_path / "walk", tmp_path / "again"
    with Daemon("--scene", "raybox") as daemon, recorder(daemon, walk):
        daemon.ctl("-", input="\n".join(WALK))
    assert sum(line.startswith("spi pov") for line in writes(walk)) >= 10
    assert {"reset", "pin reset on", "scene silicon", "play map on"} <= set(writes(walk))
    assert "watch 1" in walk.read_text() and "forward" not in walk.read_text()

    with Daemon("--scene", "raybox") as daemon:
        with recorder(daemon, again):
            daemon.ctl("-", input=walk.read_text().removesuffix("floor 1\nsync\n"))
        daemon.ask("play map off")
        last = daemon.frame()
    assert writes(again) == writes(walk)
    render(walk.read_text() + "play map off", tmp_path / "last.raw")
    assert (tmp_path / "last.raw").read_bytes() == last


def render(script, path, *options, status=0):
    return beamctl("render", "--script", "-", *options, "-o", path, input=script, status=status)


def show(row):
    debug = "on" if row["debug"] == "1" else "off"
    return "spi pov {pov}\nsky {sky}\nfloor {floor}\nleak {leak}\n".format(**row) + f"pin debug {debug}\n"


def test_a_gif_has_each_view_for_as_long_as_the_script_waits(tmp_path):
    render("".join(show(row) + "watch 30\n" for row in ROWS), tmp_path / "a.gif", "--fps", 10)
    found = []
    for picture in ImageSequence.Iterator(Image.open(tmp_path / "a.gif")):
        colours = bytes(r // 85 | g // 85 << 2 | b // 85 << 4 for r, g, b in picture.convert("RGB").getdata())
        found.append((checksum(colours), picture.info["duration"]))
    assert [crc for crc, _ in found] == [row["design"] for row in ROWS]
    assert all(500 <= ms <= 600 for _, ms in found)


def test_a_waveform_sends_the_words_that_give_each_frame(tmp_path):
    script = "scene silicon\n" + "".join(show(row) + "sync\n" for row in ROWS[:3])
    render(script, tmp_path / "a.vcd", "--no-clock")
    assert waveform_frames(tmp_path / "a.vcd") == [row["silicon"] for row in ROWS[:3]]


def waveform_frames(path):
    """The checksum of each frame's visible pixels."""
    head, body = path.read_text().split("$enddefinitions $end")
    weights = {"red0": 1, "red1": 2, "green0": 4, "green1": 8, "blue0": 16, "blue1": 32}
    wires = [line.split() for line in head.splitlines() if line.startswith("$var")]
    weight = {words[3]: weights.get(words[4], 0) for words in wires}
    clocks, colour = bytearray(), 0
    for word in body.split():
        if word[0] == "#":
            clocks += bytes([colour]) * (round(int(word[1:]) * 0.025175) - len(clocks))
        else:
            colour = colour & ~weight[word[1]] | weight[word[1]] * int(word[0])
    frames = (clocks[at : at + 420000] for at in range(0, len(clocks), 420000))
    return [checksum(b"".join(f[800 * y :][:640] for y in range(480))) for f in frames]


@pytest.mark.parametrize(
    "script, ending, cause",
    [
        ("sky 1\n\nsky 99", "gif", "-:3: "),
        ("status", "gif", "-:1: only the control socket"),
        ("watch", "gif", "needs a COUNT"),
        ("watch 2000000000", "gif", "may last 1000000 frames"),
        ("scene gone", "png", "no scene"),
        ("sync\nscene nyancat", "vcd", "can't show nyancat"),
        ("watch 601", "vcd", "may last 600 frames"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(tmp_path, script, ending, cause):
    assert cause in render(script, tmp_path / f"a.{ending}", status=1).stderr
    assert not list(tmp_path.iterdir())
