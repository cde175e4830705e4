"""The parts of an RP2040's `machine` that a demo board uses, for MicroPython on Linux.

It writes the levels on the chip's inputs to pins.log, as far-chip reads them, whenever the project
is selected and clocked. Lines that start with # tell tests what else happened.
"""

_open = open  # main.py watches the built-in one for writes to the flash
_log = open("pins.log", "a")

CLOCK_GPIO, RESET_GPIO, RED_GPIO = 0, 3, 7
UI_GPIOS = (9, 10, 11, 12, 17, 18, 19, 20)
UIO_GPIOS = tuple(range(21, 29))
CHIP_OUTPUT_GPIOS = (21, 22)
# Each GPIO's bit in a logged word: ui_in, then uio_in, then rst_n.
_BITS = {gpio: 1 << bit for bit, gpio in enumerate(UI_GPIOS + UIO_GPIOS + (RESET_GPIO,))}


class Board:
    system_hz = 133_000_000  # as another project might leave it
    clock_hz = 0
    project = None
    watched = True  # a benchmark does without the levels, which cost more than all the rest
    driven = 0
    latches = 0
    switches = 0
    reset_rises_in_us = 0  # of the board's own time, which passes in sleeps and in SPI words


def note(*words):
    print("#", *words, file=_log)
    _log.flush()


def _read_number(name):
    with open(name) as file:
        return int(file.read())


def read_switches():
    Board.switches = _read_number("switches")
    return Board.switches


def red_pixels_left():
    """A chip whose clock has stopped stays on one pixel. This outlives a soft reset."""
    return _read_number("red-pixels")


def set_red_pixels_left(count):
    with _open("red-pixels", "w") as file:
        file.write(str(count))


def pass_time(us):
    if Board.reset_rises_in_us:
        Board.reset_rises_in_us = max(Board.reset_rises_in_us - us, 0)
        _publish([_levels()])


def _levels():
    pulled_up = Board.switches | (0 if Board.reset_rises_in_us else _BITS[RESET_GPIO])
    return Board.latches & Board.driven | pulled_up & ~Board.driven


def _publish(words):
    if Board.watched and Board.project == 33 and Board.clock_hz:
        _log.write("%x\n" * len(words) % tuple(words))
        _log.flush()


def freq(hz=None):
    if hz is None:
        return Board.system_hz
    Board.system_hz = hz


class Pin:
    IN, OUT = 0, 1

    def __init__(self, gpio, mode=None):
        self.gpio = gpio
        self.bit = _BITS.get(gpio, 0)
        if mode is not None:
            self.init(mode)

    def init(self, mode):
        if mode == Pin.OUT and self.gpio in CHIP_OUTPUT_GPIOS:
            note("contention on", self.gpio)
        Board.driven = Board.driven & ~self.bit | (self.bit if mode == Pin.OUT else 0)
        _publish([_levels()])

    def value(self, level=None):
        if self.gpio == RED_GPIO:
            return int(red_pixels_left() > 0)
        if self.gpio == CLOCK_GPIO and level:
            set_red_pixels_left(max(red_pixels_left() - 1, 0))
        if level is None:
            read_switches()
            return int(bool(_levels() & self.bit))
        Board.latches = Board.latches & ~self.bit | (self.bit if level else 0)
        _publish([_levels()])

    __call__ = value


class SoftSPI:
    """Mode 0, MSB first. Like the real one, it takes only plain pins, and drives two of them."""

    def __init__(self, baudrate=500_000, *, sck, mosi, miso):
        if not all(isinstance(pin, Pin) for pin in (sck, mosi, miso)):
            raise ValueError("expecting a Pin")
        self.sck, self.mosi = sck, mosi
        sck(0)
        sck.init(Pin.OUT)
        mosi.init(Pin.OUT)
        miso.init(Pin.IN)

    def write(self, data):
        if Board.reset_rises_in_us and not Board.driven & _BITS[RESET_GPIO]:
            note("a word is lost while rst_n rises")
            pass_time(16 * len(data))
        if not Board.watched:
            return
        sck, mosi = self.sck.bit & Board.driven, self.mosi.bit & Board.driven
        rest = _levels() & ~sck & ~mosi
        words = []
        for byte in data:
            for shift in range(7, -1, -1):
                low = rest | mosi if byte >> shift & 1 else rest
                words += (low, low | sck, low)
        _publish(words)
        self.mosi(data[-1] & 1)
