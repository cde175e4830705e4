"""What the tests of importing pictures share: the `run` fixture, and pictures to give it."""

import random
import shutil

import pytest
from art import BLACK, BLUE, GREEN, RED, pictures, raw_gif, rgb_of
from harness import beamctl
from PIL import Image


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Imports a picture, a file's bytes or file names. Returns the frames; keeps what it said."""

    def run(source, *options, status=0, **popen):
        if isinstance(source, bytes):
            (tmp_path / "in").write_bytes(source)
        elif isinstance(source, Image.Image):
            source.save("in", "PNG", compress_level=1)
        shutil.rmtree(run.out, ignore_errors=True)
        names = source if isinstance(source, list) else ["in"]
        done = beamctl("import", *names, "-o", "out", *options, status=status, **popen)
        run.said = done.stdout + done.stderr
        assert run.out.exists() == (status == 0)
        return pictures(run.out) if status == 0 else None

    monkeypatch.chdir(tmp_path)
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
