"""The virtual spidev on the kernel's CUSE, with other people's clients and beside the real one."""

import errno
import fcntl
import mmap
import struct
import subprocess
import sys
import termios
from contextlib import closing
from pathlib import Path

import pytest
import spidev
from guest import modprobe, run
from harness import BUILD, ROOT, Client, Daemon
from spi_masters import LINK_MASTER, VIRTUAL
from spi_masters import buffer, counted_word, message, request, send_message, transfer
from spi_masters import virtual_spidev
from spi_table import CASES, RESET, A, B, shown, tally, to_bytes

EXAMPLES = ROOT / "docs/examples"
MODE, LSB_FIRST, BITS_PER_WORD, SPEED, MODE32 = (1, "B"), (2, "B"), (3, "B"), (4, "I"), (5, "I")


@pytest.fixture(scope="class")
def running():
    with Daemon("--scene", "raybox") as daemon, virtual_spidev(daemon.socket):
        yield daemon


@pytest.fixture
def daemon(running):
    running.ask("reset")
    return running


def open_port(port):
    return open(VIRTUAL[port], "r+b", buffering=0)


def setting(device, which, value=None):
    number, layout = which
    size = struct.calcsize(layout)
    if value is not None:
        fcntl.ioctl(device, request("w", number, size), struct.pack(layout, value))
    return struct.unpack(layout, fcntl.ioctl(device, request("r", number, size), bytes(size)))[0]


def probes(device):
    """Calls at and past spidev's limits, by name."""
    data, unmapped = buffer(bytes(4097)), mmap.PAGESIZE

    def sized(*lengths, **fields):
        return lambda: message(device, *(transfer(length=n, **fields) for n in lengths))

    for size in 0, 1, 4096, 4097, 200_000:
        yield f"write {size}", lambda: device.write(bytes(size))
        yield f"read {size}", lambda: device.read(size)
    for lengths in [], [0], [4096], [4097], [4088, 8], [4089, 7], [8] * 100, [2**31]:
        yield f"tx {lengths}", sized(*lengths, tx=data)
        yield f"rx {lengths}", sized(*lengths, rx=data)
        yield f"both {lengths}", sized(*lengths, tx=data, rx=data)
    yield "too long in all", sized(2**30, 2**30)
    yield "no buffers", sized(5000)
    # Past 32 bits spi-link has no limit, unlike a Pi's controllers.
    for bits in 1, 9, 17, 32:
        for length in 1, 2, 4:
            yield f"{length} bytes of {bits} bits", sized(length, tx=data, bits=bits)
    for wires in 1, 2, 3:
        yield f"tx on {wires} wires", sized(4, tx=data, tx_wires=wires)
        yield f"rx on {wires} wires", sized(4, rx=data, rx_wires=wires)
    yield "bad tx_buf", sized(4, tx=unmapped)
    yield "bad rx_buf", sized(4, rx=unmapped)
    yield "bad argument", lambda: fcntl.ioctl(device, request("w", 0, 32), unmapped)
    for command in ("w", 0, 33), ("r", 0, 32), ("r", 1, 4), ("w", 9, 1), ("", 0, 0):
        yield f"ioctl {command}", lambda: fcntl.ioctl(device, request(*command), bytearray(64))
    yield "a terminal's ioctl", lambda: fcntl.ioctl(device, termios.TCGETS, bytearray(64))
    yield "three wires", lambda: setting(device, MODE, 0x10)
    yield "tx on three wires", sized(4, tx=data)
    yield "rx on three wires", sized(4, rx=data)
    yield "both on three wires", sized(4, tx=data, rx=data)
    modes = [1 << bit for bit in range(20)] + [0x300, 0xC00, 0x503, 0x110, 0x4010, 0x53, 0]
    for which, values in (
        (MODE, [3, 0x80, 0]),
        (MODE32, modes),
        (LSB_FIRST, [1, 0]),
        (BITS_PER_WORD, [10, 32, 0]),
        (SPEED, [1, 2**32 - 1, 0]),
    ):
        for value in values:
            yield f"set {which} to {value}", lambda: setting(device, which, value)


def outcomes(path):
    found = {}
    with open(path, "r+b", buffering=0) as device:
        for name, probe in probes(device):
            try:
                found[name] = probe()
            except OSError as error:
                found[name] = errno.errorcode[error.errno]
    return found


class TestWithOneDaemon:
    @pytest.mark.parametrize("whole_message", [True, False], ids=["message", "write"])
    def test_the_table(self, daemon, whole_message):
        for name, case in CASES.items():
            daemon.ask("reset")
            taken, dropped = tally(daemon, "spi-virtual")
            with open_port(case.port) as device:
                if whole_message:
                    send_message(device, case.selects)
                else:
                    for data in map(to_bytes, case.selects):
                        assert device.write(data) == len(data)
            assert shown(daemon) == RESET | case.changes, name
            counted = taken + case.taken, dropped + case.dropped
            assert tally(daemon, "spi-virtual") == counted, name

    def test_limits_and_errors_are_those_of_the_real_driver(self, daemon):
        modprobe("spi-link")
        real = outcomes(LINK_MASTER)
        assert {"EMSGSIZE", "EINVAL", "ENOTTY", "EFAULT", 4096} <= set(real.values())
        assert (real["three wires"], real["both on three wires"]) == (0x10, "EINVAL")
        assert outcomes(VIRTUAL["pov"]) == real

    def test_the_last_close_resets_the_speed_but_not_the_mode(self, daemon):
        with open_port("reg") as device:
            setting(device, MODE, 3)
            setting(device, SPEED, 1234)
        with open_port("reg") as device:
            assert (setting(device, MODE), setting(device, SPEED)) == (3, 5_000_000)

    def test_a_word_may_span_transfers_and_messages(self, daemon):
        parts = [buffer(bytes.fromhex(part)) for part in (B[:4], B[4:10], B[10:])]
        with open_port("pov") as device:
            assert message(device, transfer(parts[0]), transfer(parts[1], cs_change=1)) == 5
            assert shown(daemon) == RESET
            message(device, transfer(parts[2]))
        assert shown(daemon)["pov"] == B

    def test_writes_stay_in_order_with_the_socket(self, daemon):
        with open_port("pov") as device:
            for number in range(0, 10, 2):
                device.write(counted_word(number))
                daemon.ask(f"spi pov {counted_word(number + 1).hex()}")
                assert shown(daemon)["pov"] == counted_word(number + 1).hex()

    def test_python_spidev(self, daemon):
        pov, registers = spidev.SpiDev(9, 0), spidev.SpiDev(9, 1)
        pov.mode, pov.max_speed_hz = 0, 500_000
        for call, word in (pov.xfer, A), (pov.xfer2, B), (pov.xfer3, A):
            assert list(call(list(bytes.fromhex(word)))) == [0] * 10
            assert shown(daemon)["pov"] == word
        registers.writebytes([0x0C, 0x00])
        registers.bits_per_word = 10
        registers.writebytes2(struct.pack("H", 1 << 6 | 7))
        registers.bits_per_word = 8
        assert shown(daemon) == RESET | {"pov": A, "sky": 48, "floor": 7}
        pov.close()
        registers.close()

    def test_spi_tools(self, daemon):
        run("spi-config", "-d", VIRTUAL["pov"], "-m", "3")
        assert "mode=3, lsb=0, bits=8" in run("spi-config", "-d", VIRTUAL["pov"], "-q")
        taken, dropped = tally(daemon, "spi-virtual")
        command = ["spi-pipe", "-d", VIRTUAL["pov"], "-b", "10", "-n", "2"]
        assert subprocess.check_output(command, input=bytes.fromhex(A + B)) == bytes(20)
        assert shown(daemon)["pov"] == B
        assert tally(daemon, "spi-virtual") == (taken + 2, dropped)

    def test_the_shell_example(self, daemon):
        run(EXAMPLES / "look.sh")
        redirected = shown(daemon)
        daemon.ask("pov 11.5 10.5 --angle 90")
        assert redirected == shown(daemon) != RESET

    def test_the_orbit_example(self, daemon, monkeypatch):
        monkeypatch.setenv("BEAMD_SOCKET", str(daemon.socket))
        monkeypatch.setenv("PATH", str(BUILD), prepend=":")
        taken, dropped = tally(daemon, "spi-virtual")
        run(sys.executable, "-S", EXAMPLES / "orbit.py", 91)
        assert tally(daemon, "spi-virtual") == (taken + 91, dropped)
        orbited = shown(daemon)
        daemon.ask("pov 11.1 10.5 --angle 90")
        assert orbited == shown(daemon)

    def test_a_second_service_is_refused(self, daemon):
        second = subprocess.run([BUILD / "beamd-spidev"], capture_output=True, text=True)
        assert second.returncode == 1
        assert "/dev/spidev9.0 exists already" in second.stderr


def test_a_read_leaves_the_playlist_and_the_view_alone():
    with Daemon("--set", "kiosk.playlist=nyancat") as daemon, virtual_spidev(daemon.socket):
        before = shown(daemon)
        for port in 0, 1:
            device = spidev.SpiDev(9, port)
            device.no_cs = device.threewire = True
            assert device.readbytes(10) == [0] * 10
            device.close()
        assert shown(daemon) == before and tally(daemon, "spi-virtual") == (0, 0)
        assert (daemon.status()["driver"], daemon.status()["scene"]) == ("playlist", "nyancat")


def test_the_service_s_start_and_end_are_events():
    with Daemon("--scene", "raybox") as daemon, closing(Client(daemon.socket)) as events:
        events.socket.sendall(b"events\n")
        events.ask("")
        with virtual_spidev(daemon.socket):
            assert '"spi-virtual", "state": "present"' in events.lines.readline()
        assert '"spi-virtual", "state": "absent"' in events.lines.readline()


def test_a_descriptor_outlives_the_daemon_and_the_service_is_not_root():
    socket = Path("/run/spi-test-socket")
    with virtual_spidev(socket, "--user", "nobody") as service, open_port("pov") as device:
        status = Path(f"/proc/{service.pid}/status").read_text()
        assert "Uid:\t65534\t65534\t65534" in status and "CapPrm:\t0000000000000000" in status
        for word, taken, lost in (A, 1, 0), (B, 2, 0), (A, 3, 1):
            if lost:
                with pytest.raises(OSError) as failure:
                    device.write(bytes.fromhex(B))
                assert failure.value.errno == errno.ESHUTDOWN
            with Daemon("--scene", "raybox") as daemon:
                daemon.socket.chmod(0o666)
                socket.unlink(missing_ok=True)
                socket.symlink_to(daemon.socket)
                device.write(bytes.fromhex(word))
                assert shown(daemon)["pov"] == word
                assert tally(daemon, "spi-virtual") == (taken, lost)
                assert daemon.device("spi-virtual")["state"] == "present"
