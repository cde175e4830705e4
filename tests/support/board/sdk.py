"""Behaves as the Tiny Tapeout SDK's DemoBoard does, in what beamd touches or could trip over."""

import machine
from machine import Board, Pin

SAFE, RP_CONTROL, MANUAL_INPUTS = range(3)


class NamedPin:
    def __init__(self, gpio):
        self.raw_pin = Pin(gpio)
        self.mode = Pin.IN

    @property
    def mode(self):
        return self._mode

    @mode.setter
    def mode(self, mode):
        self._mode = mode
        self.raw_pin.init(mode)

    @property
    def is_input(self):
        return self._mode == Pin.IN

    def __call__(self, level=None):
        return self.raw_pin.value(level)


class Pins:
    def __init__(self, input_prefix):
        self._inputs = [input_prefix + str(n) for n in range(8)]
        self._bidirs = ["uio" + str(n) for n in range(8)]

    def begin(self, mode):
        names = self._inputs + self._bidirs + ["nprojectrst"]
        gpios = machine.UI_GPIOS + machine.UIO_GPIOS + (machine.RESET_GPIO,)
        machine.read_switches()
        for name, gpio in zip(names, gpios):
            setattr(self, name, NamedPin(gpio))
            setattr(self, "pin_" + name, getattr(self, name).raw_pin)
        for name in self._inputs if mode == RP_CONTROL else ():
            if getattr(self, name)():
                print("ttboard.pins:", name, "reads high, and stays an input")
            else:
                getattr(self, name).mode = Pin.OUT

    def safe_bidir(self):
        for name in self._bidirs:
            getattr(self, name).mode = Pin.IN


class Design:
    def __init__(self, board, address):
        self._board, self._address = board, address

    def enable(self):
        self._board.pins.safe_bidir()
        Board.project = self._address
        machine.note("project", self._address)
        # As the project's section of a config.ini might ask.
        if self._board.apply_configs:
            self._board.mode = MANUAL_INPUTS


class Shuttle:
    def __init__(self, board, run):
        self.run = run
        if run == "tt04":
            self.tt_um_algofoogle_raybox_zero = Design(board, 33)


class DemoBoard:
    def __init__(self, version, shuttle):
        self.version = version
        self.apply_configs = True
        self.pins = Pins("in" if version < "2" else "ui_in")
        self.shuttle = Shuttle(self, shuttle)
        self._mode = None
        self.mode = MANUAL_INPUTS
        # An earlier project left ones in the output latches.
        Board.latches = 0xFFFF

    @property
    def mode(self):
        return self._mode

    @mode.setter
    def mode(self, mode):
        if mode != self._mode:
            self.clock_project_stop()
        self._mode = mode
        self.pins.begin(mode)

    def clock_project_PWM(self, hz):
        # From 1.2.1 on, the SDK looks for a system clock that divides evenly.
        if self.version >= "1.2.1":
            machine.freq(4 * hz)
        Board.clock_hz = machine.freq() // round(machine.freq() / hz)
        machine.note("clock", Board.clock_hz)
        print("ttboard.demoboard: clocking at", Board.clock_hz)

    def clock_project_stop(self):
        Board.clock_hz = 0

    def reset_project(self, in_reset):
        pin = self.pins.nprojectrst
        if in_reset:
            print("ttboard.demoboard: the reset pin is an output now")
            pin.mode = Pin.OUT
        pin(not in_reset)
        if not in_reset:
            pin.mode = Pin.IN
