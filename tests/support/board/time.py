"""Takes the place of MicroPython's own, so that a sleep passes the board's time too."""

import machine
import utime
from utime import sleep


def sleep_ms(ms):
    utime.sleep_ms(ms)
    machine.pass_time(1000 * ms)
