"""What a demo board runs at power-up, as firmware.json in the working directory describes it."""

import builtins
import json
import time

import machine
import sdk


def watch_the_flash(real_open=open):
    def watched_open(path, mode="r"):
        if mode not in ("r", "rb"):
            machine.note("flash write to", path)
        return real_open(path, mode)

    builtins.open = watched_open


with open("firmware.json") as file:
    firmware = json.load(file)

machine.Board.watched = firmware["watched"]
watch_the_flash()
machine.note("boot")
print("BOOT: stand-in SDK")
tt = None
time.sleep(firmware["boot_seconds"])
if firmware["version"]:
    tt = sdk.DemoBoard(firmware["version"], firmware["shuttle"])
machine.note("booted")
