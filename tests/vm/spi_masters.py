"""A master for each way in, shared by the SPI tests and their benchmark."""

import contextlib
import ctypes
import fcntl
import os
import struct
import subprocess
import time
from pathlib import Path

from guest import modprobe
from harness import BUILD, wait_for
from spi_table import to_bytes

SCLK, MOSI, SELECTS = 5, 6, {"pov": 13, "reg": 19}
GPIO_CONFIG = "[spi]\nsclk = 5\nmosi = 6\nselect = 13\nregister_select = 19\n"
VIRTUAL = {"pov": "/dev/spidev9.0", "reg": "/dev/spidev9.1"}
LINK_MASTER, LINK_SLAVE = "/dev/spidev0.0", "/dev/spidev1.0"


def counted_word(number):
    """A POV word that holds its number three times, so that a torn one shows."""
    return (number.to_bytes(3, "big") * 3) + b"\0"


class GpioMaster:
    """Drives gpio-sim lines in mode 0. `pace` is called after each bit."""

    def __init__(self, chip, pace):
        lines = SCLK, MOSI, *SELECTS.values()
        self._files = {line: open(chip.pull_file(line), "wb", buffering=0) for line in lines}
        self.pace = pace

    def set(self, line, high):
        os.pwrite(self._files[line].fileno(), b"pull-up" if high else b"pull-down", 0)

    def shift(self, bits):
        for bit in bits:
            self.set(MOSI, bit == "1")
            self.set(SCLK, True)
            self.set(SCLK, False)
            self.pace()

    def send(self, port, bits):
        self.set(SELECTS[port], False)
        self.shift(bits)
        self.set(SELECTS[port], True)

    def close(self):
        for file in self._files.values():
            file.close()


class LinkMaster:
    """The master's end of spi-link."""

    def __init__(self):
        modprobe("spi-link")
        self._device = open(LINK_MASTER, "wb", buffering=0)
        parameters = Path("/sys/module/spi_link/parameters")
        self._armed = open(parameters / "armed", "rb", buffering=0)
        self._dropped = open(parameters / "dropped", "rb", buffering=0)

    def is_armed(self):
        return os.pread(self._armed.fileno(), 1, 0) == b"Y"

    def bytes_lost(self):
        return int(os.pread(self._dropped.fileno(), 32, 0))

    def write(self, data):
        self._device.write(data)

    def send(self, data):
        """Writes while a read is waiting, and again if that read ended just then."""
        deadline = time.monotonic() + 20
        while True:
            while not self.is_armed():
                assert time.monotonic() < deadline, "the target does not read"
                os.sched_yield()
            lost = self.bytes_lost()
            self.write(data)
            if self.bytes_lost() - lost < len(data):
                return

    def close(self):
        for file in self._device, self._armed, self._dropped:
            file.close()


@contextlib.contextmanager
def virtual_spidev(socket, *arguments):
    """Runs beamd-spidev, which must exit cleanly and take its devices with it."""
    modprobe("cuse")
    with subprocess.Popen([BUILD / "beamd-spidev", "--socket", socket, *arguments]) as service:
        try:
            wait_for(lambda: all(map(os.path.exists, VIRTUAL.values())), what="the devices")
            yield service
        finally:
            service.terminate()
    assert service.returncode == 0
    assert not any(map(os.path.exists, VIRTUAL.values()))


def request(direction, number, size):
    return {"": 0, "w": 1, "r": 2}[direction] << 30 | size << 16 | ord("k") << 8 | number


def transfer(tx=None, rx=None, length=None, bits=0, cs_change=0, tx_wires=0, rx_wires=0):
    """A spi_ioc_transfer. Buffers are addresses, or ctypes arrays that the caller keeps alive."""
    addresses = [b if isinstance(b, int) else ctypes.addressof(b) for b in (tx or 0, rx or 0)]
    length = len(tx or rx) if length is None else length
    return struct.pack("QQI6xBBBB2x", *addresses, length, bits, cs_change, tx_wires, rx_wires)


def buffer(data):
    return ctypes.create_string_buffer(data, len(data))


def message(device, *transfers):
    whole = bytearray(b"".join(transfers))
    return fcntl.ioctl(device, request("w", 0, len(whole)), whole)


def send_message(device, selects):
    """One SPI_IOC_MESSAGE, with cs_change between the selects and 1-bit words for odd lengths."""
    buffers, transfers = [], []
    for number, bits in enumerate(selects, 1):
        odd = len(bits) % 8 > 0
        buffers.append(buffer(bytes(map(int, bits)) if odd else to_bytes(bits)))
        transfers.append(transfer(buffers[-1], bits=odd, cs_change=number < len(selects)))
    return message(device, *transfers)
