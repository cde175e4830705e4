"""Lets the chip author's raybox_game.py play on beamd, with no chip and no board.

Put this file in the place of the raybox_controller.py beside the game, and run the game as usual.
The game's bits go to the chip as they are. `beamctl pov` would round where the game truncates,
and on the fabricated chip that last bit can change a third of the picture.
"""

import subprocess

REGISTERS = {"sky": 0, "floor": 1, "leak": 2}


class RayboxZeroController:
    def __init__(self, **_board_options: object) -> None:
        self._beamctl = subprocess.Popen(["beamctl", "-"], stdin=subprocess.PIPE, text=True)
        self._send("scene silicon")
        self._send("reset")
        self.debug(True)  # as the game expects at its start

    def _send(self, line: str) -> None:
        print(line, file=self._beamctl.stdin, flush=True)

    def _send_word(self, port: str, word: int, bits: int) -> None:
        padded = word % 2**bits << -bits % 8
        self._send(f"spi {port} {padded.to_bytes((bits + 7) // 8, 'big').hex()}")

    def set_raw_pov(self, bits: str) -> None:
        self._send_word("pov", int(bits, 2), 74)

    def call_peripheral_method(self, port: str, register: str, *values: float) -> None:
        """Only later chips have the game's other registers."""
        if port == "reg" and register in REGISTERS:
            self._send_word("reg", REGISTERS[register] << 6 | int(values[0]) % 64, 10)

    def set_sky(self, colour: int) -> None:
        self.call_peripheral_method("reg", "sky", colour)

    def set_floor(self, colour: int) -> None:
        self.call_peripheral_method("reg", "floor", colour)

    def set_leak(self, texels: int) -> None:
        self.call_peripheral_method("reg", "leak", texels)

    def debug(self, on: bool) -> None:
        self._debug = bool(on)
        self._send(f"pin debug {self._debug:d}")

    def toggle_debug(self) -> int:
        self.debug(not self._debug)
        return int(self._debug)

    def enable_player_auto_increment(self, inc_px: bool = True, inc_py: bool = True) -> None:
        self._send(f"pin inc_px {bool(inc_px):d}")
        self._send(f"pin inc_py {bool(inc_py):d}")

    def set_gen_tex(self, on: bool) -> None:
        """Only later chips have this pin."""


# Other versions of the game import it under these names.
RayboxZeroControllerTTSDK1 = RayboxZeroControllerTTSDK2 = RayboxZeroController
RayboxZeroControllerCI2311 = RayboxZeroCI2311Controller = RayboxZeroController
