"""The installed service, under systemd, shows its picture again after each fault of a display.

The tests share one run of the daemon, which none of the faults may end.
"""

import contextlib
import os
import select
import signal
import time
from pathlib import Path

import pytest
from guest import run, set_screen, settle, wakeups
from harness import Client, Daemon, wait_for
from screens import (
    VIEWS,
    card_of,
    daemons_card,
    display,
    flip_in_place,
    kernel_state,
    load,
    put_to_sleep,
    set_moving,
    shown_by,
    wait_for_display,
    wait_for_view,
)

VM = {
    "qemu": "-device bochs-display,addr=0x10",
    "append": "modprobe.blacklist=bochs",
    "roots": ["bookworm"],
    "systemd": True,
    "package": True,
}

BOCHS = Path("/sys/bus/pci/drivers/bochs-drm")
SLOT = "0000:00:10.0"
VIEW = VIEWS[4]


def main_pid():
    return int(run("systemctl", "show", "--value", "-p", "MainPID", "beamd"))


class Service(Client):
    show = Daemon.show


@pytest.fixture(scope="module")
def service():
    """It shows a still view, so that only its own efforts can bring the picture back."""
    drop_in = Path("/run/systemd/system/beamd.service.d/scene.conf")
    drop_in.parent.mkdir()
    drop_in.write_text("[Service]\nExecStart=\nExecStart=/usr/bin/beamd --scene raybox\n")
    run("systemctl", "daemon-reload")
    run("systemctl", "restart", "beamd")
    service = Service("/run/beamd/control")
    service.pid = main_pid()
    service.show(VIEW)
    yield service
    assert main_pid() == service.pid


def unbind():
    if (BOCHS / SLOT).exists():
        (BOCHS / "unbind").write_text(SLOT)


def bind():
    load("bochs")
    if not (BOCHS / SLOT).exists():
        (BOCHS / "bind").write_text(SLOT)
        settle()


@pytest.fixture
def showing(service):
    bind()
    wait_for_display(service, "present", "bochs")
    return service


@contextlib.contextmanager
def stopped(service):
    """The daemon does nothing, and so finds the changes already made."""
    os.kill(service.pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(service.pid, signal.SIGCONT)


def replace_card():
    """Returns the name of a new card, which the stopped daemon has not seen."""
    unbind()
    bind()
    return next((BOCHS / SLOT / "drm").glob("card*")).name


def test_no_card_then_one_without_outputs_then_a_late_driver(service):
    unbind()
    load("vgem")
    wait_for_display(service, "absent", "no graphics card")
    service.ask("sync")
    bind()
    wait_for_view(VIEW)
    assert Path("/sys/class/drm/card0/device").resolve().name == "vgem"
    assert card_of(service) == "card1"


def test_the_driver_is_removed_under_a_moving_picture(showing):
    set_moving(showing)
    unbind()
    wait_for_display(showing, "absent", "no graphics card")
    set_moving(showing, False)
    showing.show(VIEW)
    bind()
    wait_for_view(VIEW)


def test_the_screen_is_unplugged(showing):
    card = card_of(showing)
    set_screen(False, card)
    wait_for_display(showing, "absent", "no screen on Virtual-")
    showing.show(VIEWS[0])
    set_screen(True, card)
    wait_for_view(VIEWS[0])
    showing.show(VIEW)


def test_a_card_with_no_screen_gets_one_and_sends_no_event(showing):
    with stopped(showing):
        card = replace_card()
        set_screen(False, card)
    wait_for_display(showing, "absent", "no screen on Virtual-")
    next(Path("/sys/class/drm").glob(f"{card}-*/status")).write_text("detect")
    wait_for_view(VIEW)


def test_a_screen_that_is_off_stays_off_and_idle_when_its_driver_restarts(showing):
    showing.ask("screen off")
    card = replace_card()
    wait_for(lambda: "active=1" not in kernel_state(card), what="the signal to stop")
    set_screen(False, card)
    settle()

    # The watchdog's pings are the only wake-ups left.
    before, began = wakeups(showing.pid), time.monotonic()
    time.sleep(6)
    assert wakeups(showing.pid) - before <= 2 + (time.monotonic() - began) / 5
    set_screen(True, card)
    settle()
    assert not display(showing)["power"] and "active=1" not in kernel_state(card)
    showing.ask("screen auto")
    wait_for_view(VIEW)


def test_another_master_is_told_from_a_lack_of_permission(showing):
    with stopped(showing):
        node = Path("/dev/dri", replace_card())
        desktop = node.open()
        node.chmod(0o600)
    wait_for_display(showing, "blocked", f"no permission to open {node}")
    node.chmod(0o660)
    wait_for_display(showing, "blocked", f"is DRM master of {node}")
    showing.ask("sync")
    desktop.close()
    wait_for_view(VIEW)
    assert run("journalctl", "-u", "beamd").count("is DRM master") == 1


@pytest.fixture
def on_vkms(service):
    """Only vkms takes time over a flip."""
    load("vkms")
    unbind()
    wait_for_display(service, "present", "vkms")
    set_moving(service)
    with daemons_card(service.pid) as card:
        yield card
    set_moving(service, False)


def wait_for_flips(service):
    flips = display(service)["flips"]
    wait_for(lambda: display(service)["flips"] > flips + 5, what="flips to resume")
    assert shown_by(card_of(service)) == "beamd"


def test_flips_are_refused(service, on_vkms):
    name, refused = card_of(service), display(service)["refused_flips"]
    wait_for(lambda: flip_in_place(on_vkms, name) or display(service)["refused_flips"] > refused)
    wait_for_flips(service)


def test_a_flip_event_is_lost(service, on_vkms):
    def steal_an_event():
        select.select([on_vkms], [], [], 1)
        with contextlib.suppress(BlockingIOError):
            return os.read(on_vkms, 4096)

    lost = display(service)["lost_flips"]
    os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(1))
    try:
        wait_for(steal_an_event)
    finally:
        os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))
    wait_for_flips(service)
    assert display(service)["lost_flips"] > lost


def test_the_screen_is_put_to_sleep(service, on_vkms):
    name = card_of(service)
    with stopped(service):
        put_to_sleep(on_vkms, name)
    wait_for_flips(service)
    assert "active=1" in kernel_state(name)
