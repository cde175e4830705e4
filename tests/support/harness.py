"""Runs the built programs as their users do. Shared by the command-line tests and the VM tests."""

import csv
import json
import os
import socket
import subprocess
import tempfile
import time
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BEAMD_BUILD", ROOT / "build"))
VECTORS = ROOT / "tests" / "vectors"
BEAMD = str(BUILD / "beamd")
BEAMCTL = str(BUILD / "beamctl")


def wait_for(condition, seconds=20, what="the condition"):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.02)
    return value


def recording(name):
    """The rows of raybox-frames.tsv or nyancat-frames.tsv."""
    with open(VECTORS / name, newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def checksum(data):
    return f"{zlib.crc32(data):08x}"


def beamctl(*arguments, status=0, **options):
    """Runs beamctl, checks its exit status, and returns the finished process."""
    done = subprocess.run(
        [BEAMCTL, *map(str, arguments)], capture_output=True, text=True, timeout=120, **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


class Client:
    """One connection to the control socket."""

    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(30)
        self.socket.connect(str(path))
        self.lines = self.socket.makefile("r", encoding="utf-8")

    def reply(self, line):
        self.socket.sendall(line.encode() + b"\n")
        return self.lines.readline().rstrip("\n")

    def ask(self, line):
        """Returns what follows "ok"."""
        reply = self.reply(line)
        assert reply.startswith("ok"), f"{line}: {reply}"
        return reply[3:]

    def status(self):
        return json.loads(self.ask("status --json"))

    def close(self):
        self.lines.close()
        self.socket.close()


class Daemon:
    """A beamd with its own socket and configuration. Use it in a `with`; it must exit cleanly."""

    def __init__(self, *arguments, output="none", config="", **popen):
        self._folder = tempfile.TemporaryDirectory()
        self.folder = Path(self._folder.name)
        self.folder.chmod(0o777)
        self.socket = self.folder / "control"
        self.config = self.folder / "beamd.conf"
        self.config.write_text(config)
        command = [BEAMD, "--config", self.config, "--socket", self.socket]
        command += ["--output", output] if output else []
        with open(self.folder / "log", "w") as log:
            self.process = subprocess.Popen(
                [*command, *map(str, arguments)],
                **{"stdin": subprocess.DEVNULL, "stderr": log, **popen},
            )
        self.client = wait_for(self._try_connect, what="the socket")
        self.ask, self.reply, self.status = self.client.ask, self.client.reply, self.client.status

    def _try_connect(self):
        assert self.process.poll() is None, self.log()
        try:
            return Client(self.socket)
        except (FileNotFoundError, ConnectionRefusedError):
            return None

    def log(self):
        return (self.folder / "log").read_text()

    def ctl(self, *arguments, **options):
        return beamctl("--socket", self.socket, *arguments, **options)

    def device(self, name):
        return self.status()["devices"][name]

    def wait_for_device(self, name, state, seconds=20):
        wait_for(lambda: self.device(name)["state"] == state, seconds, f"{name} to be {state}")

    def show(self, row):
        """Sets the registers of a row of raybox-frames.tsv, and waits until they are on screen."""
        self.ask(f"spi pov {row['pov']}")
        for register in ("sky", "floor", "leak"):
            self.ask(f"{register} {row[register]}")
        self.ask("pin debug " + ("on" if row["debug"] == "1" else "off"))
        self.ask("sync")

    def frame(self):
        """The chip's frame, a colour a byte."""
        self.ctl("screenshot", self.folder / "frame.raw")
        return (self.folder / "frame.raw").read_bytes()

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.client.close()
        self.process.terminate()
        try:
            status = self.process.wait(30)
        finally:
            self.process.kill()
            log = self.log()
            if failure:
                print(log)
            self._folder.cleanup()
        assert failure or status == 0, log
