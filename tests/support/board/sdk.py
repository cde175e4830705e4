"""Behaves as the Tiny Tapeout SDK's DemoBoard does, in what beamd touches or could trip over."""

import machine
from machine import Board, Pin

SAFE, RP_CONTROL, MANUAL_INPUTS = range(3)
MODE_NAMES = ["SAFE", "ASIC_RP_CONTROL", "ASIC_MANUAL_INPUTS"]
PROJECT = "tt_um_algofoogle_raybox_zero"
MODE_CHANGES_MAX = 50  # each leaks, and so many fill the heap


def read_config():
    """config.ini, by section and key."""
    sections = {"DEFAULT": {}, PROJECT: {}}
    with open("config.ini") as file:
        for line in file:
            if line.startswith("["):
                keys = sections[line.strip()[1:-1]]
            elif "=" in line:
                key, value = line.split("=")
                keys[key.strip()] = value.strip()
    return sections["DEFAULT"], sections[PROJECT]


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
        if self._board.apply_configs:
            self._board.apply_project_config()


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
        self._mode, self._mode_changes = None, 0
        defaults, self._project_config = read_config()
        self.mode = MODE_NAMES.index(defaults.get("mode", "ASIC_RP_CONTROL"))
        self.shuttle = Shuttle(self, self._read_shuttle(shuttle, defaults.get("force_shuttle")))
        if defaults.get("project") == PROJECT and self.shuttle.run == "tt04":
            getattr(self.shuttle, PROJECT).enable()
        # An earlier project left ones in the output latches.
        Board.latches = 0xFFFF & ~Board.driven

    def _read_shuttle(self, fitted, forced):
        # From 1.2.0 on, a red of 1 on the chip's outputs passes for another model of board.
        if self.version >= "1.2.0" and machine.red_pixels_left():
            return "unknown"
        if self.version >= "1.2.0" and forced:
            return forced
        # The chip's ROM is addressed through ui_in.
        if self.mode == MANUAL_INPUTS or (self.version < "2.0.3" and machine.read_switches()):
            return "unknown" if self.version >= "1.2.0" else "tt03p5"
        return fitted

    def apply_project_config(self):
        # With no section of its own, the stand-in does the worst that one might ask.
        self.mode = MODE_NAMES.index(self._project_config.get("mode", "ASIC_MANUAL_INPUTS"))
        if "clock_frequency" in self._project_config:
            self.clock_project_PWM(int(float(self._project_config["clock_frequency"])))

    @property
    def mode(self):
        return self._mode

    @mode.setter
    def mode(self, mode):
        self._mode_changes += 1
        if self._mode_changes > MODE_CHANGES_MAX:
            raise MemoryError("memory allocation failed")
        if self._mode is not None:
            machine.note("mode", MODE_NAMES[mode])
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
        if Board.project == 33:
            machine.set_red_pixels_left(300)  # at worst, it stops in the default sky
        print("ttboard.demoboard: clocking at", Board.clock_hz)

    def clock_project_stop(self):
        Board.clock_hz = 0

    def reset_project(self, in_reset):
        pin = self.pins.nprojectrst
        if in_reset:
            print("ttboard.demoboard: the reset pin is an output now")
            pin.mode = Pin.OUT
        # 1.0.0 only lets go of the pin, and leaves the rest to its pull-up.
        if not in_reset and self.version <= "1.0.0":
            Board.reset_rises_in_us = 0 if pin.is_input else 1100
        else:
            pin(not in_reset)
        if not in_reset:
            pin.mode = Pin.IN
