"""The EDIDs of the monitors that can be plugged into an emulated Pi."""

import struct

# The clock in 10 kHz; then the active length, blanking, front porch and sync, across and down.
FULL_HD = 14850, (1920, 280, 88, 44), (1080, 45, 4, 5)
XGA = 6500, (1024, 320, 24, 136), (768, 38, 3, 6)
# Bits of the established timings.
VGA_60, VGA_72 = 0x20, 0x08


def _block(data):
    data = data.ljust(127, b"\0")
    return data + bytes([-sum(data) % 256])


def _detailed_timing(clock, across, down):
    lengths = (n for a, b, *_ in (across, down) for n in (a & 255, b & 255, a >> 8 << 4 | b >> 8))
    syncs = *across[2:], down[2] << 4 | down[3], 0
    return struct.pack("<H", clock) + bytes([*lengths, *syncs]) + bytes.fromhex("408463 0000 1e")


def _edid(product, established, preferred, extension=b""):
    identity = bytes.fromhex("00ffffffffffff00 08ad") + struct.pack("<HI", product, 0)
    features = bytes.fromhex("0120 0103 80 a05a 78 0a") + bytes(10)
    modes = bytes([established, 0, 0]) + b"\1" * 16 + _detailed_timing(*preferred)
    unused = bytes.fromhex("00000010") + bytes(14)
    base = identity + features + modes + unused * 3 + bytes([bool(extension)])
    return _block(base) + (_block(extension) if extension else b"")


EDIDS = {
    # Its CTA extension lists 1080p, 720p and 640x480, and says that it takes HDMI.
    "television": _edid(1, VGA_60, FULL_HD, bytes.fromhex("02030e01 43900401 65030c001000")),
    "dvi_monitor": _edid(2, VGA_60 | VGA_72, XGA),
}
