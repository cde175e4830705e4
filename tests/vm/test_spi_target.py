"""SPI in on the real spidev driver, whose far end is spi-link's master."""

import contextlib
import signal
import subprocess
import time
from pathlib import Path

import pytest
from guest import run, wakeups
from harness import Daemon, wait_for
from spi_masters import LINK_MASTER, LINK_SLAVE, LinkMaster, counted_word
from spi_table import CASES, RESET, A, B, shown, tally, to_bytes, word_bits

WAYS = {"pov": "spi-target", "reg": "spi-register-target"}
KEYS = {"pov": "target", "reg": "register_target"}
DRIVER = Path("/sys/bus/spi/drivers/spidev")


@pytest.fixture(scope="module")
def master():
    with contextlib.closing(LinkMaster()) as opened:
        yield opened


def listening(port, path=LINK_SLAVE):
    return Daemon("--scene", "raybox", config=f"[spi]\n{KEYS[port]} = {path}\n")


@pytest.fixture
def daemon(master):
    with listening("pov") as running:
        yield running


def abandoned_reads():
    return int(Path("/sys/bus/spi/devices/spi1.0/statistics/errors").read_text())


def wait_for_words(daemon, port, count):
    wait_for(lambda: tally(daemon, WAYS[port])[0] >= count, what=f"{count} words")
    assert tally(daemon, WAYS[port]) == (count, 0)


@pytest.mark.parametrize("port", WAYS)
def test_the_table(master, port):
    with listening(port) as daemon:
        words = 0
        for name, case in CASES.items():
            if case.port != port or min(map(len, case.selects)) < word_bits(port):
                continue
            daemon.ask("reset")
            for bits in case.selects:
                master.send(to_bytes(bits))
                words += 1
            wait_for_words(daemon, port, words)
            assert shown(daemon) == RESET | (case.target_changes or case.changes), name


def test_ten_thousand_words_arrive_whole(daemon, master):
    for number in range(1, 10001):
        master.send(counted_word(number))
        if number % 100 == 0:
            pov = bytes.fromhex(daemon.status()["pov"])
            assert pov.hex() == RESET["pov"] or pov == counted_word(int.from_bytes(pov[:3], "big"))
    wait_for_words(daemon, "pov", 10000)
    assert shown(daemon)["pov"] == counted_word(10000).hex()


def test_an_idle_bus_causes_no_restart_no_log_and_no_wake_up(daemon, master):
    wait_for(master.is_armed)
    before = abandoned_reads(), run("dmesg")
    time.sleep(1.2)
    master.send(bytes.fromhex(A))
    wait_for_words(daemon, "pov", 1)
    assert shown(daemon)["pov"] == A
    time.sleep(0.5)
    woken = wakeups(daemon.process.pid)
    time.sleep(2.5)
    assert wakeups(daemon.process.pid) == woken
    assert (abandoned_reads(), run("dmesg")) == before


def test_a_word_is_never_cut_however_slowly_it_comes(daemon, master):
    lost = master.bytes_lost()
    wait_for(master.is_armed)
    for byte in bytes.fromhex(B):
        master.write(bytes([byte]))
        time.sleep(0.15)
    wait_for_words(daemon, "pov", 1)
    assert shown(daemon)["pov"] == B and master.bytes_lost() == lost


def test_a_short_write_tears_one_word_and_no_more(daemon, master):
    for length in range(1, 10):
        daemon.ask("reset")
        for data in b"\xff" * length, bytes.fromhex(A), bytes.fromhex(B):
            master.send(data)
        wait_for_words(daemon, "pov", 2 * length)
        assert shown(daemon)["pov"] == B


def test_a_reload_stops_the_thread_in_mid_read(daemon, master):
    wait_for(master.is_armed)
    config = daemon.config.read_text()
    daemon.config.write_text("")
    daemon.process.send_signal(signal.SIGHUP)
    daemon.wait_for_device("spi-target", "off")
    assert not master.is_armed()
    assert len(list(Path(f"/proc/{daemon.process.pid}/task").iterdir())) == 1

    daemon.config.write_text(config)
    daemon.process.send_signal(signal.SIGHUP)
    master.send(bytes.fromhex(A))
    wait_for_words(daemon, "pov", 1)


def test_a_device_that_goes_away_is_picked_up_again(daemon, master):
    wait_for(master.is_armed)
    # The kernel lets go of a device only between two reads.
    unbind = subprocess.Popen(f"echo spi1.0 >{DRIVER}/unbind", shell=True)
    try:
        wait_for(lambda: master.write(bytes.fromhex(B)) or unbind.poll() == 0, what="the unbind")
        daemon.wait_for_device("spi-target", "absent")
    finally:
        (DRIVER / "bind").write_text("spi1.0")
    daemon.wait_for_device("spi-target", "present")
    taken = tally(daemon, "spi-target")[0]
    master.send(bytes.fromhex(A))
    wait_for_words(daemon, "pov", taken + 1)
    assert shown(daemon)["pov"] == A


def test_a_word_of_zeros_is_not_taken_for_a_master_s(master):
    with listening("reg") as daemon:
        wait_for(master.is_armed)
        time.sleep(0.1)
        master.send(bytes(2))
        wait_for_words(daemon, "reg", 1)
        assert shown(daemon)["sky"] == 0


def test_a_master_named_as_the_target_is_refused(master):
    with listening("pov", LINK_MASTER) as daemon:
        daemon.wait_for_device("spi-target", "blocked")
        assert "is a master" in daemon.device("spi-target")["detail"]
        assert shown(daemon) == RESET
        before = master.bytes_lost()
        time.sleep(1.2)
        assert master.bytes_lost() == before
