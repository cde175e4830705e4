"""What the display tests share: real cards, their kernel state, and ways to upset them."""

import contextlib
import ctypes
import fcntl
import grp
import os
import re
import struct
from pathlib import Path

from frames import views
from guest import modprobe, rmmod, screendump, settle
from harness import checksum, wait_for

VIEWS = views()
# The cat then changes in every frame.
RESTLESS = "[animations]\nframe_ms = 14\n"


def _drm_ioctl(number, layout):
    def call(card, *fields):
        data = bytearray(struct.pack(layout, *fields))
        fcntl.ioctl(card, 3 << 30 | len(data) << 16 | ord("d") << 8 | number, data)
        return struct.unpack(layout, data)

    return call


_get_crtc = _drm_ioctl(0xA1, "=12xII84x")
_get_property = _drm_ioctl(0xAA, "=16xI4x32s8x")
_set_property = _drm_ioctl(0xAB, "=QII")
_page_flip = _drm_ioctl(0xB0, "=II16x")


def load(*modules):
    for module in modules:
        modprobe(module)
    settle()


def unload(module):
    """The text console holds a driver's module, so it has to let go first."""
    for console in Path("/sys/class/vtconsole").glob("vtcon[1-9]/bind"):
        console.write_text("0")
    rmmod(module)


def unprivileged():
    """Popen's arguments for a user with no more than the service has."""
    return {"user": 65534, "group": 65534, "extra_groups": [grp.getgrnam("video").gr_gid]}


def display(daemon):
    return daemon.status()["devices"]["display"]


def set_moving(daemon, moving=True):
    """Makes the ray caster change in every frame. Inside a wall, only its overlay would."""
    for pin in ("inc_px", "debug"):
        daemon.reply(f"pin {pin} {'on' if moving else 'off'}")


def wait_for_display(daemon, state, detail=""):
    def reached():
        now = display(daemon)
        return now["state"] == state and detail in now["detail"]

    try:
        wait_for(reached)
    except AssertionError:
        raise AssertionError(f"not {state} with '{detail}': {display(daemon)}") from None


def wait_for_view(view, **head):
    """Waits until QEMU's display equals the recording."""
    wait_for(lambda: checksum(screendump(**head)) == view["design"], what="the recorded picture")


def card_of(daemon):
    return Path(display(daemon)["device"]).name


def kernel_state(card):
    return Path(f"/sys/kernel/debug/dri/{card.removeprefix('card')}/state").read_text()


def kernel_mode(card):
    """The clock in kHz, then the horizontal and vertical timings, as the CRTC has them."""
    return re.search(r'mode: "[^"]*": \d+ ((?:\d+ ){8}\d+)', kernel_state(card))[1]


def shown_by(card):
    """The program that made the framebuffer on screen."""
    found = re.search(r"allocated by = (.*)", kernel_state(card))
    return found and found[1]


@contextlib.contextmanager
def daemons_card(pid):
    """The daemon's own open card. Sharing it is the only way to act as its DRM master."""
    links = Path(f"/proc/{pid}/fd").iterdir()
    number = next(int(link.name) for link in links if "/dri/card" in str(link.resolve()))
    process, pidfd_getfd = os.pidfd_open(pid), 438
    card = ctypes.CDLL(None).syscall(pidfd_getfd, process, number, 0)
    os.close(process)
    assert card >= 0
    try:
        yield card
    finally:
        os.close(card)


def flip_in_place(card, name):
    """Keeps the CRTC busy until the next vblank."""
    crtc = int(re.search(r"crtc\[(\d+)\]", kernel_state(name))[1])
    with contextlib.suppress(OSError):
        _page_flip(card, *_get_crtc(card, crtc, 0))


def put_to_sleep(card, name):
    """DPMS off."""
    connector = int(re.search(r"connector\[(\d+)\]: Virtual", kernel_state(name))[1])
    for number in range(1, connector):
        with contextlib.suppress(FileNotFoundError):
            if _get_property(card, number, b"")[1].rstrip(b"\0") == b"DPMS":
                _set_property(card, 3, number, connector)
    assert "active=0" in kernel_state(name)
