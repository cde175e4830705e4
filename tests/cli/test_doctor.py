"""What `beamctl doctor` says of the daemon. tests/vm/test_doctor.py has the devices."""

import re
import socket
import threading

from harness import Daemon, beamctl


def finding(report, topic):
    """The topic's wrong finding, with the next step that must follow it."""
    return re.search(rf"^WRONG +{topic} .*\n +next step: .*", report, re.M)[0]


def test_a_healthy_daemon():
    with Daemon("--scene", "raybox", config="[buttons]\nchip = none\n") as beamd:
        report = beamd.ctl("doctor", "--config", beamd.config).stdout
        assert re.search(f"ok +daemon +answers at {beamd.socket}", report)
        assert report.endswith("Nothing is wrong.\n")


def test_what_holds_the_picture_is_named():
    with Daemon(config="[buttons]\nchip = none\n") as beamd:
        assert " exhibit " not in beamd.ctl("doctor").stdout
        for line in ("pin reset on", "beam pause", "screen off"):
            beamd.ask(line)
        notes = re.findall("^note +exhibit +(.*)\n +next step: ", beamd.ctl("doctor").stdout, re.M)
        for note, words in zip(notes, ["pin reset", "script_idle", "paused", "off"], strict=True):
            assert words in note
        beamd.ask("hold")
        assert "no time limit" in beamd.ctl("doctor").stdout


def test_a_skipped_scene_is_wrong():
    with Daemon(config="[kiosk]\nplaylist = raybx, raybox\n") as beamd:
        assert "raybx" in finding(beamd.ctl("doctor", status=1).stdout, "exhibit")




def test_configured_devices_that_are_missing():
    with Daemon(config="[chip]\nboard = nosuchboard\n[spi]\ntarget = /dev/spidev99.0\n") as beamd:
        report = beamd.ctl("doctor", status=1).stdout
        assert "nosuchboard" in finding(report, "board")
        assert "/dev/spidev99.0" in finding(report, "spi-target")


def test_no_daemon_and_a_mistake_in_the_configuration(tmp_path):
    (tmp_path / "a.conf").write_text("[display]\nrotate = 45\n")
    arguments = "--socket", tmp_path / "socket", "doctor", "--config", tmp_path / "a.conf"
    report = beamctl(*arguments, status=1).stdout
    assert f"beamd --socket {tmp_path}/socket" in finding(report, "daemon")
    assert "a.conf:2" in finding(report, "configuration")
    assert all(f" {topic} " in report for topic in ("screen", "permissions", "gpio", "spi", "usb"))


def test_a_socket_that_is_not_beamds(tmp_path):
    def answer():
        with listener.accept()[0] as peer:
            peer.recv(100)
            peer.sendall(b"\x1b[2Jhello\n")

    with socket.create_server(str(tmp_path / "socket"), family=socket.AF_UNIX) as listener:
        threading.Thread(target=answer, daemon=True).start()
        report = beamctl("--socket", tmp_path / "socket", "doctor", status=1).stdout
    assert "?[2Jhello" in finding(report, "daemon")


def test_usage():
    assert "changes nothing" in beamctl("doctor", "--help").stdout
    beamctl("doctor", "--fix", status=2)
