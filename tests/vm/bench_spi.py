"""Times each way in.

The guest's clock counts instructions, a nanosecond each, so the figures are those of one core that
runs 10^9 instructions a second, whatever the host and its load. The masters share that core.
"""

import contextlib
import os
import statistics
import time

from guest import GpioChip, cpu_seconds
from harness import Daemon
from spi_masters import GPIO_CONFIG, LINK_SLAVE, MOSI, SCLK, SELECTS, VIRTUAL
from spi_masters import GpioMaster, LinkMaster, counted_word, send_message, virtual_spidev
from spi_table import RESET, A, pov, shown, tally, to_bits, to_bytes

VM = {"roots": ["host", "trixie"], "qemu": "-icount shift=0,sleep=off"}

SECONDS = 0.25
GPIO_WORDS = 20
GPIO_CLOCKS_HZ = 1000, 2000, 4000, 8000, 12000, 16000, 24000, 32000


def rate(name, daemon, write, words_each=1):
    count, cpu, start = 0, cpu_seconds(daemon.process.pid), time.monotonic()
    while (elapsed := time.monotonic() - start) < SECONDS:
        write()
        count += words_each
    cost = (cpu_seconds(daemon.process.pid) - cpu) / count
    print(f"{name:44}{count / elapsed:9.0f} words/s, {cost * 1e6:6.1f} us of daemon CPU a word")


def latency(name, daemon, write):
    """From the start of a write until `status` has it among the latched registers."""
    times = []
    for number in range(1, 41):
        time.sleep(number / 40 / 60)  # so that the writes fall all over the frame
        start = time.monotonic()
        write(counted_word(number))
        while shown(daemon)["pov"] != counted_word(number).hex():
            assert time.monotonic() - start < 20
        times.append(time.monotonic() - start)
    print(f"{name:44}{statistics.median(times) * 1e3:9.1f} ms from write to frame, median")


def bench_socket_and_virtual():
    word, full, eight = bytes.fromhex(A), to_bytes(pov(A) * 442), [to_bits(A)] * 8
    with Daemon("--scene", "raybox") as daemon, virtual_spidev(daemon.socket):
        rate("socket, one round trip a word", daemon, lambda: daemon.ask(f"spi pov {A}"))
        latency("socket", daemon, lambda data: daemon.ask(f"spi pov {data.hex()}"))
        with open(VIRTUAL["pov"], "wb", buffering=0) as device:
            rate("virtual, write() of a word", daemon, lambda: device.write(word))
            rate("virtual, write() of 442 words", daemon, lambda: device.write(full), 442)
            rate("virtual, message of a word", daemon, lambda: send_message(device, eight[:1]))
            rate("virtual, message of 8 selects", daemon, lambda: send_message(device, eight), 8)
            latency("virtual", daemon, device.write)


def bench_target():
    config = f"[spi]\ntarget = {LINK_SLAVE}\n"
    with contextlib.closing(LinkMaster()) as master:
        with Daemon("--scene", "raybox", config=config) as daemon:
            rate("target, each word once it reads", daemon, lambda: master.send(bytes.fromhex(A)))
            latency("target", daemon, master.send)


def clock_words(daemon, master, hz):
    """Returns the clock reached, and whether the view at the end is free of torn words."""
    words = [counted_word(0x5A5A00 + number).hex() for number in range(GPIO_WORDS)]
    busy = 0
    daemon.ask("reset")
    for word in words:
        master.set(SELECTS["pov"], False)
        start = due = time.monotonic()
        for bit in to_bits(word):
            master.set(MOSI, bit == "1")
            for level in True, False:
                # Like a real master, it never hurries to make up for a stall.
                due = max(due + 0.5 / hz, time.monotonic())
                time.sleep(max(0, due - time.monotonic()))
                master.set(SCLK, level)
        busy += time.monotonic() - start
        master.set(SELECTS["pov"], True)
        time.sleep(1 / hz)
    return GPIO_WORDS * 80 / busy, shown(daemon)["pov"] in (*words, RESET["pov"])


def bench_gpio():
    best, lossless = 0, True
    with GpioChip() as chip, Daemon("--scene", "raybox", config=GPIO_CONFIG) as daemon:
        daemon.wait_for_device("spi-gpio", "present")
        # An outside master does not wait for the daemon. The kernel's GPIO threads are above both.
        os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(1))
        with contextlib.closing(GpioMaster(chip, lambda: None)) as master:
            for hz in GPIO_CLOCKS_HZ:
                before = tally(daemon, "spi-gpio")[0]
                reached, whole = clock_words(daemon, master, hz)
                time.sleep(0.3)
                taken = tally(daemon, "spi-gpio")[0] - before
                print(
                    f"GPIO, {hz} Hz asked and {reached:.0f} Hz reached: "
                    f"{taken} of {GPIO_WORDS} words taken{'' if whole else ', TORN'}"
                )
                lossless &= taken == GPIO_WORDS
                best = max(best, reached) if lossless else best
    limit = " (the master can go no faster)" if lossless else ""
    print(f"GPIO, highest clock that lost nothing: {best:.0f} Hz{limit}")


bench_socket_and_virtual()
bench_target()
bench_gpio()
