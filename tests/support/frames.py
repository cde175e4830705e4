"""Frames as bytes, a colour a pixel: what a turned or scaled display should show."""

from harness import recording

WIDTH, HEIGHT = 640, 480


def views():
    """Recorded views with a sky and a floor of different colours."""
    return [row for row in recording("raybox-frames.tsv") if row["sky"] != row["floor"]]


def chip_colours(rgb):
    """RGB bytes as the chips' BBGGRR colours. A level that no chip makes sets bit 7."""
    colours = 0
    for channel in range(3):
        table = bytes(0x80 if v % 85 else v // 85 << 2 * channel for v in range(256))
        colours |= int.from_bytes(rgb[channel::3].translate(table), "big")
    return colours.to_bytes(len(rgb) // 3, "big")


def rows(frame, width):
    return [frame[start : start + width] for start in range(0, len(frame), width)]


def turned(frame, quarter_turns):
    """A chip's frame turned clockwise, as a list of rows."""
    width = WIDTH
    for _ in range(quarter_turns):
        frame, width = b"".join(frame[x::width][::-1] for x in range(width)), len(frame) // width
    return rows(frame, width)


def is_exhibit_of(screen, frame):
    """Whether a 640x480 screen has the maze upright and cropped, beside a placard with words."""
    lines = rows(screen, WIDTH)
    words = b"".join(line[480:] for line in lines[:200])
    return [line[:480] for line in lines] == turned(frame, 3)[80:560] and words.count(0x3F) > 500


def fitted(picture, width, height):
    """Scales a list of rows to fit, by the pixel under each centre, and centres it on black."""
    across, down = len(picture[0]), len(picture)
    wide = min(width, int(height * across / down + 0.5))
    high = min(height, int(width * down / across + 0.5))
    columns = [(2 * x + 1) * across // (2 * wide) for x in range(wide)]
    left, top = bytes((width - wide) // 2), bytes((height - high) // 2 * width)
    lines = (picture[(2 * y + 1) * down // (2 * high)] for y in range(high))
    scaled = ((left + bytes(map(line.__getitem__, columns))).ljust(width, b"\0") for line in lines)
    return (top + b"".join(scaled)).ljust(width * height, b"\0")
