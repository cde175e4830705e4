# Runs in the demo board's RAM, under MicroPython 1.22 or later. See board_session.h.
import sys
from binascii import unhexlify

import machine


class Beamd:
    DEBUG, RESET, POV = 1, 2, 4
    RP_CONTROL = 1

    def __init__(self, board):
        self.tt = board
        self.ui = "in" if board.version.startswith("1.") else "ui_in"

    def next_line(self):
        # Empty when the host says goodbye.
        return unhexlify(sys.stdin.readline().strip())

    def claim_inputs(self):
        # The SDK leaves an input that reads high undriven. The chip ignores ui_in 7.
        while True:
            self.tt.mode = self.RP_CONTROL
            held = [str(n) for n in range(7) if getattr(self.tt.pins, self.ui + str(n)).is_input]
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
        self.tt.reset_project(True)
        self.tt.reset_project(False)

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
                self.tt.reset_project(bool(in_reset))
            first = 1
            if line[0] & self.POV:
                self.send(self.pov, line[1:11])
                first = 11
            for at in range(first, len(line), 2):
                self.send(self.registers, line[at : at + 2])
            sys.stdout.write("\x06")
        self.tt.reset_project(False)

    @classmethod
    def run(cls, board):
        if not hasattr(board, "shuttle"):
            return print("\nbeamd no-sdk")
        version = getattr(board, "version", "unknown")
        if version[:2] not in ("1.", "2."):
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
