#!/usr/bin/python3
"""Counts what the daemon costs for a second of the tour on an emulated Pi Zero, kernel included.

usage: bench.py [BEAMD_OPTION...]

QEMU advances the guest's clock by a nanosecond an instruction, so the times in the kernel's trace
are counts of instructions. Interrupts that come while the processor idles are not counted: the rig
can't end one as promptly as hardware does.
"""

import re
import sys
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))

from machine import Pi, build_programs, prepare

SECONDS = 5
TRACING = "/sys/kernel/debug/tracing"
SWITCH = r"([\d.]+): sched_switch: prev_comm=(.*) prev_pid=\d+ \S+ prev_state=(\w)"


def trace(pi, event, seconds):
    switch = f"{TRACING}/events/{event}/enable"
    pi.run(f": >{TRACING}/trace; echo 1 >{switch}; sleep {seconds}; echo 0 >{switch}")
    return pi.run(f"cat {TRACING}/trace")


def measure_tasks(pi):
    """Returns the instructions and the wake-ups of the daemon and of the kernel's threads."""
    switches = re.findall(SWITCH, trace(pi, "sched/sched_switch", SECONDS))
    instructions, wakes = Counter(), Counter()
    for (began, _, _), (ended, task, state) in zip(switches, switches[1:]):
        if task not in ("swapper", "sh", "sleep"):
            name = task if task == "beamd" else "kernel threads"
            instructions[name] += (float(ended) - float(began)) * 1e9
            wakes[name] += state != "R"
    return instructions, wakes


def count_system_calls(pi):
    header = next(prepare("packaging/cross-file", "armel").with_suffix("").rglob("unistd-eabi.h"))
    names = {n: name for name, n in re.findall(r"__NR_(\w+) \(\w+ \+ (\d+)", header.read_text())}
    pi.run(f"echo $daemon >{TRACING}/set_event_pid")
    numbers = re.findall(r"NR (\d+)", trace(pi, "raw_syscalls/sys_enter", 1))
    return Counter(names[number] for number in numbers)


def main():
    with Pi("zero", build_programs("zero", "beamd", "beamctl"), ["-icount", "shift=0"]) as pi:
        # The daemon then waits for udev's events, as a service does, in place of polling.
        pi.run("mkdir /run/udev; touch /run/udev/control")
        with pi.daemon(*sys.argv[1:]):
            pi.run("sleep 6")
            instructions, wakes = measure_tasks(pi)
            calls = count_system_calls(pi)
    print("In a second:")
    for name, count in instructions.most_common():
        print(f"{name:16}{count / SECONDS / 1e6:7.1f} million instructions", end="")
        print(f"{wakes[name] / SECONDS:6.0f} wake-ups")
    listed = ", ".join(f"{count} {name}" for name, count in calls.most_common())
    print(f"{calls.total()} system calls: {listed}")


if __name__ == "__main__":
    main()
