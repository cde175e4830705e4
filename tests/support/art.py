"""Makes art for `beamctl import`, and reads what it wrote, with none of beamd's code."""

import re
import struct
import zlib

from PIL import Image

FRAMES, COLOURS = "nyancat-frames.hex", "nyancat-colors.hex"
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def rgb_of(rrggbb):
    return tuple((rrggbb >> shift & 3) * 85 for shift in (4, 2, 0))


def numbers(path):
    return [int(word, 16) for word in re.sub("//.*", "", path.read_text()).split()]


def frame_ms(folder):
    return int(re.search(r"beamd-frame-ms: (\d+)", (folder / FRAMES).read_text())[1])


def pictures(folder):
    """The hex pair as 64x64 RGB pictures."""
    cells = bytes(numbers(folder / FRAMES))
    palette = [level for colour in numbers(folder / COLOURS) for level in rgb_of(colour)]
    frames = []
    for start in range(0, len(cells), 4096):
        frame = Image.frombytes("P", (64, 64), cells[start : start + 4096])
        frame.putpalette(palette)
        frames.append(frame.convert("RGB"))
    return frames


def write_pair(folder, cells, colours, header=""):
    """Lays the files out as the vga-nyancat project does."""
    folder.mkdir(parents=True, exist_ok=True)
    lines = [header] if header else []
    for start in range(0, len(cells), 4096):
        lines += [f"// Frame {start // 4096}", *bytes(cells[start : start + 4096]).hex()[1::2]]
    (folder / FRAMES).write_text("\n".join(lines) + "\n")
    entries = (f"{colour:02x}  // {index}: \"'\" (a, b)\n" for index, colour in enumerate(colours))
    (folder / COLOURS).write_text("// Palette\n" + "".join(entries))
    return folder


def raw_gif(size, colours, patches):
    """A GIF of exactly these patches, which Pillow would optimise. Its LZW compresses nothing."""

    def table(entries):
        return b"".join(map(bytes, entries)).ljust(128 * 3, b"\0")

    def patch(box, indices, disposal=0, transparent=None, delay=100, interlace=False, own=None):
        _, _, width, height = box
        rows = [bytes(indices[y * width : (y + 1) * width]) for y in range(height)]
        if interlace:
            rows = rows[0::8] + rows[4::8] + rows[2::4] + rows[1::2]
        pixels = b"".join(rows)
        runs = [b"\x80" + pixels[at : at + 100] for at in range(0, len(pixels), 100)] + [b"\x81"]
        flags = disposal << 2 | (transparent is not None)
        data = struct.pack("<3sBHBx", b"\x21\xf9\x04", flags, delay // 10, transparent or 0)
        data += struct.pack("<c4HB", b",", *box, interlace << 6 | (0x86 if own else 0))
        data += table(own) if own else b""
        return data + b"\x07" + b"".join(bytes([len(run)]) + run for run in runs) + b"\0"

    header = b"GIF89a" + struct.pack("<HHBxx", *size, 0x86) + table(colours)
    return header + b"".join(patch(**one) for one in patches) + b";"


def raw_png(size, depth, colour_type, scan_lines, interlace=0, **chunks):
    """For the kinds of PNG that Pillow can't write."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    parts = {
        "IHDR": struct.pack(">IIBBxxB", *size, depth, colour_type, interlace),
        **chunks,
        "IDAT": zlib.compress(b"".join(b"\0" + line for line in scan_lines)),
        "IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(k.encode(), data) for k, data in parts.items())
