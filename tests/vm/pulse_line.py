"""Usage: pulse_line.py PULL_FILE RATE. Pulses a gpio-sim line until it is killed."""

import os
import sys
import time

line, period = os.open(sys.argv[1], os.O_WRONLY), 1 / float(sys.argv[2])
os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(10))
while True:
    time.sleep(period - time.monotonic() % period)
    os.write(line, b"pull-up")
    os.write(line, b"pull-down")
