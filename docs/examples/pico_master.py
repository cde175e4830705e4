"""MicroPython for a Raspberry Pi Pico: sets the sky, then turns on the spot for ever.

    Pico   GP18   GP19   GP17     GP20              GND
    Pi     sclk   mosi   select   register_select   GND

Run it with `mpremote run pico_master.py`.
"""

import math
import time

from machine import Pin, SoftSPI  # type: ignore

CLOCK_HZ = 1000  # for beamd's GPIO lines; the real chip takes up to 5 MHz

select = Pin(17, Pin.OUT, value=1)
register_select = Pin(20, Pin.OUT, value=1)
# The Pico's hardware SPI can't run this slowly. GP16 stays unconnected.
spi = SoftSPI(baudrate=CLOCK_HZ, polarity=0, phase=0, sck=Pin(18), mosi=Pin(19), miso=Pin(16))


def send(port: Pin, fields: list[tuple[int, int]]) -> None:
    """Sends (value, bits) pairs as one word, padded at the end."""
    word = length = 0
    for value, bits in fields:
        word = word << bits | value & (1 << bits) - 1
        length += bits
    port.value(0)
    spi.write((word << -length % 8).to_bytes((length + 7) // 8, "big"))
    port.value(1)
    time.sleep(1 / CLOCK_HZ)  # or the select's rise and fall would merge


def look(x: float, y: float, degrees: int) -> None:
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    position = [(round(value * 512), 15) for value in (x, y)]
    vectors = [(round(value * 512), 11) for value in (sin, cos, -cos / 2, sin / 2)]
    send(select, position + vectors)


send(register_select, [(0, 4), (0b110100, 6)])
while True:
    for degrees in range(0, 360, 3):
        look(11.5, 10.5, degrees)
