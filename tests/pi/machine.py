"""Boots an emulated Raspberry Pi, and runs shell commands in it."""

import contextlib
import json
import queue
import re
import shlex
import shutil
import socket
import subprocess
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path

from board import HOTPLUG_LINE, Board, patch_tree
from frames import chip_colours
from harness import ROOT, wait_for
from monitors import EDIDS

HERE = Path(__file__).resolve().parent
FONTS = Path("/usr/share/fonts/truetype/dejavu")
# A mode for a screen with no EDID, which the kernel would not make up by itself.
BOOT_MODE = 800, 480


@dataclass(frozen=True)
class Model:
    arch: str
    qemu: str
    ram: int  # for the moved registers: in the video core's share, which Linux leaves alone
    timer: int  # the address of the system timer


MODELS = {
    "zero": Model("armel", "qemu-system-arm -M raspi0", 0x1D000000, 0x20003000),
    "3b": Model("arm64", "qemu-system-aarch64 -M raspi3b", 0x3D000000, 0x3F003000),
}


def prepare(script, *arguments):
    """Runs one of the scripts that make something once and print where it is."""
    return Path(subprocess.check_output([ROOT / script, *arguments], text=True).strip())


def build_programs(model, *targets):
    """Cross-builds ninja targets. Returns them, with libraries and fonts, as `files` for Pi."""
    arch = MODELS[model].arch
    subprocess.run([ROOT / "tests/cross", arch, *targets], check=True, stdout=2)
    sysroot = prepare("packaging/cross-file", arch).with_suffix("")
    libraries = {path.name: path for path in sysroot.rglob("*.so*") if path.is_file()}
    files = {f"bin/{Path(name).name}": ROOT / f"build-{arch}" / name for name in targets}
    pending = list(files.values())
    files |= {str(font.relative_to("/")): font for font in FONTS.glob("DejaVuSans*.ttf")}
    while pending:
        listing = subprocess.check_output(["readelf", "-dl", pending.pop()], text=True)
        for name in re.findall(r"(?:library: \[|interpreter: /lib/)([^\]]+)\]", listing):
            if f"lib/{name}" not in files:
                files[f"lib/{name}"] = libraries[name]
                pending.append(libraries[name])
    return files


def make_initramfs(kernel, files, work):
    root = work / "root"
    for folder in "dev", "proc", "sys", "run", "tmp", "lib/firmware":
        (root / folder).mkdir(parents=True)
    shutil.copytree(kernel / "modules", root / "modules")
    ours = {"init": HERE / "init", "rig/serve": HERE / "serve", "bin/busybox": kernel / "busybox"}
    for name, source in {**ours, **files}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, root / name)
    for name, edid in EDIDS.items():
        (root / "lib/firmware" / name).write_bytes(edid)
    subprocess.check_call("find . | cpio --quiet -o -H newc >../initramfs", shell=True, cwd=root)
    return work / "initramfs"


class Pi:
    """Use it in a `with`. `files` maps paths in the Pi to files here. It has a television."""

    def __init__(self, model, files, qemu_options=()):
        self._silence = None
        kernel, model = prepare("tests/pi/make-kernel", model), MODELS[model]
        self._folder = tempfile.TemporaryDirectory(prefix="beamd-pi-")
        work = Path(self._folder.name)
        patch_tree(shutil.copy(kernel / "tree.dtb", work), model.ram)
        append = "console=ttyAMA0 loglevel=1 cma=64M video=HDMI-A-1:%dx%d@60" % BOOT_MODE
        command = [
            *f"{model.qemu} -accel tcg -display none -monitor none -serial stdio".split(),
            *("-qtest", f"unix:{work}/qtest", "-qtest-log", "/dev/null", *qemu_options),
            *("-kernel", kernel / "vmlinuz", "-dtb", work / "tree.dtb", "-append", append),
            *("-initrd", make_initramfs(kernel, files, work)),
        ]
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(f"{work}/qtest")
            listener.listen()
            listener.settimeout(60)
            self._qemu = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, errors="replace"
            )
            self.board = Board(listener.accept()[0], model.ram, model.timer)
        self._lines = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()

    def __enter__(self):
        try:
            self._reply("booting", 240)
            self.plug("television")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._qemu.kill()
        self._qemu.wait()
        self._folder.cleanup()

    def _listen(self):
        for line in self._qemu.stdout:
            self._lines.put(line)

    def _reply(self, what, seconds):
        output = ""
        try:
            while not (line := self._lines.get(timeout=seconds)).startswith("@status "):
                output += line
        except queue.Empty:
            self._silence = TimeoutError(f"no end of {what}:\n{output[-4000:]}")
            raise self._silence from None
        return int(line.split()[1]), output.strip()

    def attempt(self, command, seconds=180):
        """Returns a line of shell's exit status and output."""
        if self._silence:  # The shell is still busy, so later tests fail without waiting.
            raise self._silence
        print(command, file=self._qemu.stdin, flush=True)
        return self._reply(command, seconds)

    def run(self, command):
        status, output = self.attempt(command)
        assert status == 0, f"{command}: {output}"
        return output

    def detect(self):
        """The kernel would notice by itself, but polls the hotplug line only every ten seconds."""
        self.run("echo detect >$(echo /sys/class/drm/card*-HDMI-A-1)/status")

    def plug(self, monitor):
        """Plugs in one of EDIDS, or for None a screen without an EDID."""
        self.run(f"echo {monitor or ''} >/sys/module/drm/parameters/edid_firmware")
        self.board.set_line(HOTPLUG_LINE, 1)
        self.detect()

    def reset_screen(self):
        # Each poll would find no EDID on our DDC, and forget that the screen takes HDMI.
        self.run("echo N >/sys/module/drm_kms_helper/parameters/poll")
        self.board.ddc_is_stuck = False
        self.plug("television")

    def unplug(self):
        self.board.set_line(HOTPLUG_LINE, 0)
        self.detect()

    def status(self):
        return json.loads(self.run("beamctl status --json"))

    def display(self):
        return self.status()["devices"]["display"]

    def wait_for_display(self, state, detail=""):
        def reached():
            display = self.display()
            return display["state"] == state and detail in display["detail"]

        wait_for(reached, 90, f"the display to be {state} with '{detail}'")

    def screen(self):
        """What the monitor shows, a colour a byte; empty if it shows nothing."""
        plane = self.board.signal() and self.board.plane()
        return chip_colours(plane.rgb) if plane else b""

    def show(self, row):
        """Sets the registers of a row of raybox-frames.tsv, and waits until they are on screen."""
        lines = [f"spi pov {row['pov']}", *(f"{r} {row[r]}" for r in ("sky", "floor", "leak"))]
        lines += ["pin debug " + ("on" if row["debug"] == "1" else "off"), "sync"]
        self.run(f"printf '%s\\n' {shlex.join(lines)} | beamctl -")

    @contextlib.contextmanager
    def daemon(self, *arguments):
        """Runs beamd with no configuration file. It must exit cleanly."""
        self.run("export BEAMD_SOCKET=/run/control")
        command = ["beamd", "--config", "/dev/null", "--socket", "/run/control", *arguments]
        self.run(f"{shlex.join(command)} 2>/tmp/log & daemon=$!")
        try:
            self.run("until beamctl sync 2>/dev/null; do kill -0 $daemon || break; sleep 0.1; done")
            self.wait_for_display("present")
            yield
        finally:
            status, log = self.attempt("kill $daemon; wait $daemon; (s=$?; cat /tmp/log; exit $s)")
            print(log)
        assert status == 0
