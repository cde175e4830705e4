"""`beamctl doctor` on real devices. The tests share one machine, and add devices as they go."""

import fcntl
import grp
import os
import re
import stat
import struct
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from guest import GpioChip, modprobe, run, set_screen, settle, usb_serial
from harness import BEAMCTL, Daemon, beamctl, wait_for

NOBODY = {"user": 65534, "group": 65534, "extra_groups": []}


def doctor(status, **options):
    return beamctl("doctor", status=status, **options).stdout


def wrong(report):
    """Each wrong finding with its next step, by topic."""
    found = re.findall(r"^WRONG +(\S+) (.*\n +next step: .*)", report, re.M)
    assert len(found) == report.count("\nWRONG") + report.startswith("WRONG")
    return dict(found)


@contextmanager
def held(path):
    with open(path, "rb") as device:
        holder = subprocess.Popen(["sleep", "600"], stdin=device)
    try:
        yield f"sleep (pid {holder.pid})"
    finally:
        holder.kill()
        holder.wait()


@contextmanager
def line_taken(chip, line, user):
    get_line_handle, as_input = 0xC16CB403, 1
    request = bytearray(struct.pack("I252xI64x32sIi", line, as_input, user.encode(), 1, -1))
    with open(chip.path, "rb") as node:
        fcntl.ioctl(node, get_line_handle, request)
    with open(struct.unpack_from("i", request, -4)[0], "rb"):
        yield


@pytest.fixture
def card():
    modprobe("vkms")
    settle()
    set_screen(True)
    return "/dev/dri/card0"


@pytest.fixture
def boot_config():
    path = Path("/boot/firmware/config.txt")
    path.parent.mkdir(parents=True, exist_ok=True)
    yield path
    path.unlink()


def test_no_card_is_wrong_but_on_a_desktop():
    assert "vc4-kms-v3d" in wrong(doctor(1))["screen"]
    doctor(0, env={**os.environ, "WAYLAND_DISPLAY": "wayland-0"})


def test_a_screen_that_is_there_and_then_not(card):
    assert re.search(r"ok +screen +Virtual-1 on /dev/dri/card0", doctor(0))
    set_screen(False)
    assert "check the cable" in wrong(doctor(1))["screen"]


def test_it_names_who_holds_the_card(card):
    with held(card) as holder:
        assert holder in wrong(doctor(1))["screen"]
        beamd = Daemon("--scene", "raybox", output="drm")
        beamd.wait_for_device("display", "blocked")
        findings = wrong(beamd.ctl("doctor", status=1).stdout)
    with beamd:
        assert set(findings) == {"display", "screen"} and holder in findings["screen"]
        beamd.wait_for_device("display", "present")
        assert re.search(r"ok +display", beamd.ctl("doctor").stdout)


def test_a_user_outside_the_cards_group(card):
    assert "sudo adduser $USER video" in wrong(doctor(1, **NOBODY))["permissions"]
    doctor(0, **{**NOBODY, "extra_groups": [grp.getgrnam("video").gr_gid]})
    run("usermod", "-aG", "video", "nobody")
    assert "log in again, to take up" in wrong(doctor(1, **NOBODY))["permissions"]


def test_a_user_who_may_not_use_the_socket(card):
    with Daemon() as beamd:
        beamd.socket.chmod(0o600)
        assert "permission" in wrong(beamd.ctl("doctor", status=1, **NOBODY).stdout)["daemon"]


def test_gpio_lines_in_use(card):
    with GpioChip() as chip, line_taken(chip, 8, "spi0 CS0"):
        assert "lines in use on pinctrl-bcm2711: 8 (spi0 CS0)" in doctor(0)
        with Daemon() as beamd:
            beamd.wait_for_device("buttons", "present")
            assert "22 (beamd)" in beamd.ctl("doctor").stdout
    with GpioChip() as chip, line_taken(chip, 23, "fan"):
        assert re.search("line 23 .* fan", wrong(doctor(1))["gpio"])
        with Daemon() as beamd:
            assert "fan" in wrong(beamd.ctl("doctor", status=1).stdout)["buttons"]
        with Daemon(config="[buttons]\ninc_py = 5\n") as beamd:
            beamd.ctl("doctor")


def test_a_pi_5s_boot_flash_is_never_offered_or_opened(card, tmp_path):
    flash = Path("/dev/spidev10.0")
    modprobe("spi-link", "master_bus=10")
    try:
        settle()
        Path("/dev/spidev1.0").chmod(0o666)
        assert "spidev10" not in doctor(0)
        report = subprocess.run([BEAMCTL, "doctor"], capture_output=True, text=True, **NOBODY).stdout
        assert "you may not use" in report and "spidev10" not in report
        (tmp_path / "link").symlink_to(flash)
        os.mknod("/dev/alias", stat.S_IFCHR, flash.stat().st_rdev)
        for path in flash, tmp_path / "link", "/dev/alias":
            for setting, device in ("chip.pov", "chip"), ("spi.target", "spi-target"):
                with Daemon("--set", f"{setting}={path}") as beamd:
                    beamd.ask("sync")
                    assert beamd.device(device)["state"] == "blocked"
                    assert "boot flash" in beamd.device(device)["detail"]
        assert Path("/sys/bus/spi/devices/spi10.0/statistics/messages").read_text() == "0\n"
    finally:
        run("rmmod", "spi-link")


def test_spi_overlays(card, boot_config):
    with Daemon(config="[chip]\npov = /dev/spidev0.0\n") as beamd:
        for text, step in [
            ("#dtparam=spi=on\n", "put dtparam=spi=on in"),
            ("[pi4]\narm_boost=1\n[all]\r\ndtparam=spi=on\r\n", "reboot, for dtparam=spi=on"),
            ("dtoverlay=spi0-1cs\ndtoverlay=vc4-kms-vga666\n", "remove one of the two"),
        ]:
            boot_config.write_text(text)
            assert step in wrong(beamd.ctl("doctor", status=1).stdout)["spi"]
    boot_config.write_text("dtparam=spi=on\n")
    modprobe("spi-link")
    wait_for(Path("/dev/spidev0.0").exists)
    assert re.search(r"ok +spi +real devices in /dev: spidev0.0", doctor(0))


def test_the_board_and_who_holds_it(card):
    tty = usb_serial("e660")
    assert f"{tty}; chip.board = e660" in doctor(0)
    with held(tty) as holder:
        assert re.search(rf"note +usb .*{re.escape(holder)}", doctor(0))


def test_it_opens_no_card_or_port_and_writes_nothing(card, tmp_path):
    assert list(Path("/dev").glob("ttyACM*"))
    trace = tmp_path / "trace"
    run("strace", "-f", "-o", trace, "-e", "trace=/^open", BEAMCTL, "doctor")
    opened = trace.read_text()
    assert "/proc/1/fd" in opened
    assert not re.search(r'"/dev/(dri/|input/|tty|spidev)\w|O_WRONLY|O_RDWR|O_CREAT', opened)


def test_a_jammed_reset_button_is_wrong():
    with GpioChip() as chip, Daemon("--scene", "raybox") as beamd:
        beamd.wait_for_device("buttons", "present")
        chip.set(25, False)
        wait_for(lambda: beamd.status()["jammed"], 60, "the jam")
        assert re.search("25.*reset.*jammed", wrong(beamd.ctl("doctor", status=1).stdout)["exhibit"])
