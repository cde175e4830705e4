"""The arm64 package, installed on a Pi 3 under systemd, within its unit's restrictions."""

import subprocess
import time

import pytest
from frames import views
from harness import ROOT, checksum, wait_for
from machine import HERE, Pi, prepare

VIEW = views()[4]
DROP_INS = "/etc/systemd/system/beamd.service.d"


@pytest.fixture(scope="module")
def pi():
    folder = ROOT / "build-deb"
    subprocess.check_output([ROOT / "packaging/build-deb", folder, "arm64"])
    package = next(folder.glob("beamd_*_arm64.deb"))
    files = {
        "root.squashfs": prepare("tests/pi/make-root", package),
        "rig/beamd.deb": package,
        "rig/serve.service": HERE / "serve.service",
    }
    with Pi("3b", files) as pi:
        # A call that the filter refuses then kills the service, where it would fail unseen.
        pi.run(f"mkdir {DROP_INS}")
        pi.run(f"printf '[Service]\\nSystemCallErrorNumber=\\n' >{DROP_INS}/a.conf")
        # The root holds the package's dependencies, but dpkg has no record of them.
        pi.run("dpkg --install --force-depends /rig/beamd.deb")
        pi.wait_for_display("present")
        yield pi


@pytest.fixture(autouse=True)
def the_service_never_restarts(pi):
    yield
    log = pi.run("journalctl --no-pager -o cat -u beamd.service")
    assert pi.run("systemctl show --value -p NRestarts beamd.service") == "0", log
    assert "not permitted" not in log and "denied" not in log


def configure(pi, text):
    pi.run(f"printf '{text}\\n' >/etc/beamd/conf.d/test.conf && systemctl reload beamd")


def flips_go_on(pi):
    flips = pi.display()["flips"]
    wait_for(lambda: pi.display()["flips"] > flips + 10, 60, "more flips")


def test_the_tour_runs_confined(pi):
    flips_go_on(pi)
    status = pi.run("cat /proc/$(systemctl show --value -p MainPID beamd.service)/status")
    assert "Seccomp:\t2" in status and "Uid:\t0\t" not in status


def test_the_filter_lets_it_ask_whether_the_clock_is_synchronised(pi):
    configure(pi, "[kiosk]\\nhours = 10:00-10:01")
    wait_for(lambda: "not synchronised" in pi.status()["devices"]["clock"]["detail"], 60)


def test_a_button_starts_a_visit(pi):
    pi.board.set_line(22, 0)
    wait_for(lambda: pi.status()["visits"] == 1, what="a visit")
    pi.board.set_line(22, 1)


def test_a_reload_and_a_replug_end_in_the_recorded_picture(pi):
    configure(pi, "[display]\\nupright = no")
    pi.unplug()
    pi.wait_for_display("absent")
    pi.plug("dvi_monitor")
    pi.wait_for_display("present")
    pi.run("beamctl hold; beamctl scene raybox")
    pi.show(VIEW)
    assert checksum(pi.screen()) == VIEW["design"]
    pi.run("beamctl tour")


def test_a_probe_that_outlasts_the_watchdog_does_not_set_it_off(pi):
    pi.board.ddc_is_stuck = True
    pi.run("udevadm trigger --subsystem-match=drm")
    pi.wait_for_display("blocked", "slow to probe")
    time.sleep(12)
    pi.board.ddc_is_stuck = False
    pi.wait_for_display("present")
    flips_go_on(pi)
