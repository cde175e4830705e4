# Runs in the demo board's RAM, under MicroPython 1.22 or later. See board_session.h.
import os
import sys
import time
from binascii import unhexlify

import machine


class Beamd:
    DEBUG, RESET, POV = 1, 2, 4
    RP_CONTROL = 1

    def __init__(self, board):
        self.tt = board
        self.ui = "ui_in" if board.version.startswith("2.") else "in"

    def next_line(self):
        # Empty when the host is done.
        return unhexlify(sys.stdin.readline().strip())

    def claim_inputs(self):
        # Each assignment of a mode leaks some of the SDK's memory.
        if self.tt.mode != self.RP_CONTROL:
            self.tt.mode = self.RP_CONTROL
        # An input that reads high must not be driven. The chip ignores ui_in 7.
        pins = [getattr(self.tt.pins, self.ui + str(n)) for n in range(7)]
        for pin in pins:
            pin.mode = machine.Pin.IN
        while True:
            held = [str(n) for n in range(7) if pins[n]()]
            if not held:
                return True
            print("\nbeamd switch", ", ".join(held))
            if not self.next_line():
                return False

    def select_project(self):
        # The board's config.ini could change the mode, or raise the demo inputs.
        applied, self.tt.apply_configs = self.tt.apply_configs, False
        try:
            self.tt.shuttle.tt_um_algofoogle_raybox_zero.enable()
        finally:
            self.tt.apply_configs = applied

    def output(self, name, level):
        pin = getattr(self.tt.pins, name)
        pin(level)
        pin.mode = machine.Pin.OUT
        return pin.raw_pin

    def port(self, prefix, first):
        # Neither port's clock is on a pin of the hardware SPI. Nothing drives uio 5.
        select = self.output(prefix + str(first + 2), 1)
        sck, mosi = (self.output(prefix + str(first + n), 0) for n in (0, 1))
        return select, machine.SoftSPI(500000, sck=sck, mosi=mosi, miso=self.tt.pins.pin_uio5)

    def start_chip(self):
        self.pov, self.registers = self.port(self.ui, 0), self.port("uio", 2)
        self.debug = self.output(self.ui + "3", 0)
        for n in (4, 5, 6):
            self.output(self.ui + str(n), 0)
        # Early SDKs divide whatever system clock the last project left.
        self.tt.clock_project_stop()
        machine.freq(125000000)
        self.tt.clock_project_PWM(25000000)
        self.reset(True)
        self.reset(False)

    def reset(self, held):
        self.tt.reset_project(held)
        # SDK 1.0.0 leaves rst_n to its pull-up, which takes 1.1 ms.
        time.sleep_ms(5)

    def send(self, port, word):
        select, bus = port
        select(0)
        bus.write(word)
        select(1)

    def stream(self):
        in_reset = 0
        while line := self.next_line():
            self.debug(line[0] & self.DEBUG)
            if in_reset != line[0] & self.RESET:
                in_reset = line[0] & self.RESET
                self.reset(bool(in_reset))
            first = 1
            if line[0] & self.POV:
                self.send(self.pov, line[1:11])
                first = 11
            for at in range(first, len(line), 2):
                self.send(self.registers, line[at : at + 2])
            sys.stdout.write("\x06")
        self.tt.reset_project(False)

    @staticmethod
    def leave_red_pixel():
        # A soft reset stops the chip on one pixel. If its red is 1, the SDK's next boot takes this
        # for another model of board. So clock the chip (GPIO 0) until that bit (GPIO 7) is low.
        try:
            os.stat("ttboard")
        except OSError:
            return  # some other Pico, whose pins are not ours to drive
        clock, red = machine.Pin(0, machine.Pin.OUT), machine.Pin(7, machine.Pin.IN)
        for _ in range(800):
            if not red():
                break
            clock(1)
            clock(0)

    @classmethod
    def run(cls, board):
        if not hasattr(board, "shuttle"):
            cls.leave_red_pixel()
            return print("\nbeamd no-sdk")
        version = getattr(board, "version", "unknown")
        if version[:2] not in ("1.", "2.") and version != "0.9.21":  # which is 1.0.0's code
            return print("\nbeamd sdk", version)
        if board.shuttle.run != "tt04":
            return print("\nbeamd shuttle", board.shuttle.run)
        self = cls(board)
        if self.claim_inputs():
            self.select_project()
            self.start_chip()
            print("\nbeamd ready", version)
            self.stream()


Beamd.run(globals().get("tt"))
