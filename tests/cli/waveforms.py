"""Reads our waveforms through programs that we did not write: GTKWave's converters and sigrok."""

import subprocess

RAYBOX_OUTPUTS = ["hsync_n", "vsync_n", "red0", "red1", "green0", "green1", "blue0", "blue1"]
RAYBOX_OUTPUTS += ["hblank", "vblank"]
UI_IN = ["pov_sclk", "pov_mosi", "pov_ss_n", "debug", "inc_px", "inc_py", "reg"]
RAYBOX_INPUTS = [*UI_IN, "reg_sclk", "reg_mosi", "reg_ss_n", "rst_n"]


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout


class Waveform:
    """A VCD after a trip through GTKWave's own format."""

    def __init__(self, path):
        run("vcd2fst", path, path.with_suffix(".fst"))
        header, body = run("fst2vcd", path.with_suffix(".fst")).split("$enddefinitions $end")
        assert "1ns" in header
        variables = [line.split() for line in header.splitlines() if line.startswith("$var")]
        self.codes = {words[4]: words[3] for words in variables}
        self.words = body.split()

    def changes(self, names):
        """(ns, the levels from then on), with names[0] as the lowest bit, up to the end."""
        bits = {self.codes[name]: 1 << at for at, name in enumerate(names)}
        now, levels = 0, 0
        for word in self.words:
            if word[0] == "#":
                if int(word[1:]) > now:
                    yield now, levels
                now = int(word[1:])
            elif word[0] in "01" and (bit := bits.get(word[1:])):
                levels = levels | bit if word[0] == "1" else levels & ~bit
        yield now, levels

    def samples(self, names, hertz, size=1):
        """The levels in each clock, as `size` bytes."""
        changes = [(round(ns * hertz / 1e9), levels) for ns, levels in self.changes(names)]
        return b"".join(
            levels.to_bytes(size, "little") * (end - start)
            for (start, levels), (end, _) in zip(changes, changes[1:])
        )

    def bus(self, name, hertz):
        """Its value in each clock, or None where that is x."""
        values, value = [], None
        words = iter(self.words)
        for word in words:
            if word[0] == "#":
                values += [value] * (round(int(word[1:]) * hertz / 1e9) - len(values))
            elif word[0] != "$":
                bits, code = (word[1:], next(words)) if word[0] == "b" else (word[0], word[1:])
                if code == self.codes[name]:
                    value = None if "x" in bits else int(bits, 2)
        return values


def spi_words(path, port, bits):
    """What sigrok's SPI decoder reads on a port."""
    decoder = f"spi:clk={port}_sclk:mosi={port}_mosi:cs={port}_ss_n:wordsize={bits}"
    reader = "vcd:downsample=20:compress=1000"
    found = run("sigrok-cli", "-I", reader, "-i", path, "-P", decoder, "-A", "spi=mosi-data")
    return [int(line.split()[-1], 16) for line in found.splitlines()]
