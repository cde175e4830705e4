"""The one table of SPI writes that the pins, the socket and every way in must agree on."""

from typing import NamedTuple

RESET = {"pov": "2e005400b869d1622e00", "sky": 0x15, "floor": 0x2A, "leak": 0}
A, B = "2e005401000000004000", "1234567d3c5aa5f00fc0"


def to_bits(hex_digits):
    return f"{int(hex_digits, 16):0{4 * len(hex_digits)}b}"


def to_bytes(bits):
    """Padded at the end."""
    return int(bits + "0" * (-len(bits) % 8), 2).to_bytes((len(bits) + 7) // 8, "big")


def pov(hex_digits):
    return to_bits(hex_digits)[:74]


def register(command, value):
    return f"{command:04b}{value:06b}"


class Case(NamedTuple):
    port: str
    selects: list  # the bits under each
    changes: dict  # from RESET
    taken: int
    dropped: int = 0
    # A spidev target can't see the select, and takes only the first word under each.
    target_changes: dict = None


CASES = {
    "exact": Case("pov", [pov(A)], {"pov": A}, 1),
    "padded": Case("pov", [to_bits(B)], {"pov": B}, 1),
    "padded with ones": Case("pov", [pov(A) + "111111"], {"pov": A}, 1),
    "short": Case("pov", [pov(A)[:72]], {}, 0, 1),
    "short, then whole": Case("pov", [pov(A)[:24], pov(B)], {"pov": B}, 1, 1),
    "select raised inside a word": Case("pov", [to_bits(B)[:40], to_bits(B)[40:]], {}, 0, 2),
    "long, then whole": Case("pov", [to_bits(A + "ffff"), pov(B)], {"pov": B}, 2, 1),
    "back to back": Case("pov", [pov(A) + pov(B)], {"pov": B}, 2, 0, {"pov": A}),
    "padding between words": Case(
        "pov", [to_bits(A + B)], {"pov": "0048d159f4f16a97c000"}, 2, 1, {"pov": A}
    ),
    "each register": Case(
        "reg",
        [register(0, 48), register(1, 7) + "000000", register(2, 20) + "111111"],
        {"sky": 48, "floor": 7, "leak": 20},
        3,
    ),
    "unknown command": Case("reg", [register(3, 63)], {}, 1),
    "one byte, then a register": Case("reg", ["00001111", register(1, 9)], {"floor": 9}, 1, 1),
    "registers back to back": Case(
        "reg", [register(1, 5) + register(2, 6)], {"floor": 5, "leak": 6}, 2, 0, {"floor": 5}
    ),
    "three bytes hold a second word": Case(
        "reg", [register(1, 12) + "0" * 14], {"floor": 12, "sky": 0}, 2, 0, {"floor": 12}
    ),
}


def word_bits(port):
    return 74 if port == "pov" else 10


def shown(daemon):
    """The registers on screen."""
    daemon.ask("sync")
    status = daemon.status()
    return {name: status[name] for name in RESET}


def tally(daemon, way):
    device = daemon.device(way)
    return device["taken"], device["dropped"]
