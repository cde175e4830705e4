"""The package under real systemd. The guest boots with it installed; the last tests remove it."""

import ctypes
import grp
import json
import os
import pwd
import re
import select
import signal
import struct
import subprocess
import tty
from contextlib import closing
from pathlib import Path

import guest
import pytest
import uinput
from guest import run
from harness import BUILD, Client, wait_for
from service import BUTTONS_CONFIG, CONFIG, DROP_IN, LINK_CONFIG, SERIAL, SOCKET, Service
from service import has_picture, journal, set_card, systemctl, unit_property

VM = {
    "qemu": "-device bochs-display -machine i8042=off",
    "roots": ["trixie"],
    "systemd": True,
    "package": True,
}
PACKAGE = BUILD / "beamd.deb"
VIRTUAL_SPIDEV = Path("/dev/spidev9.0")
beamd = Service()


def as_user(*command, groups=(), **options):
    """Runs a command as nobody."""
    options |= {"user": "nobody", "group": "nogroup", "extra_groups": list(groups)}
    return subprocess.run(command, capture_output=True, text=True, **options)


def comes_back(old_pid):
    wait_for(lambda: beamd.pid() not in (0, old_pid), 60, "a new process")
    wait_for(has_picture, 60, "the picture")
    beamd.stand_still()


def test_boots_to_a_picture_with_no_keyboard_gpio_or_spi():
    wait_for(has_picture, 60, "the picture")
    assert beamd.status()["driver"] == "playlist"
    beamd.shows_the_recording()
    assert "keyboard" not in Path("/proc/bus/input/devices").read_text()
    assert not [*Path("/dev").glob("gpiochip*"), *Path("/dev").glob("spidev[0-8]*")]
    assert not {"gpio", "spi"} & {group.gr_name for group in grp.getgrall()}
    assert unit_property("NRestarts") == "0"


def test_status_line_names_the_scene_and_the_screen():
    beamd.ask("scene silicon")
    wait_for(lambda: re.match("silicon.*640x480", unit_property("StatusText")), what="the line")
    guest.set_screen(False)
    wait_for(lambda: "no picture" in unit_property("StatusText"), what="the line")
    guest.set_screen(True)
    beamd.shows_the_recording()


def test_journal_has_no_repeats():
    before = journal()
    assert any("listening on /run/beamd/control" in line for line in before)
    for _ in range(5):
        guest.drm_hotplug()
    guest.settle()
    beamd.ask("sync")
    assert journal() == before
    assert all(line != following for line, following in zip(before, before[1:]))


def test_runs_as_its_own_user_with_no_capabilities():
    lines = Path(f"/proc/{beamd.pid()}/status").read_text().splitlines()
    status = {name: value.split() for name, value in (line.split(":", 1) for line in lines)}
    assert set(status["Uid"]) == {str(pwd.getpwnam("beamd").pw_uid)} != {"0"}
    assert int(status["CapBnd"][0], 16) == int(status["CapPrm"][0], 16) == 0
    assert (status["NoNewPrivs"], status["Seccomp"]) == (["1"], ["2"])
    assert set(unit_property("RestrictAddressFamilies").split()) == {"AF_UNIX", "AF_NETLINK"}


def test_exposure_is_low():
    report = run("systemd-analyze", "security", "beamd.service")
    assert float(re.search(r"exposure level for \S+ ([\d.]+)", report)[1]) <= 1.5, report


def test_only_the_group_may_use_the_socket():
    refused = as_user("beamctl", "sky", "7")
    assert refused.returncode == 1 and "adduser" in refused.stderr
    assert as_user("beamctl", "sky", "9", groups=["beamd"]).returncode == 0
    beamd.ask("sync")
    assert beamd.status()["sky"] == 9


def test_only_the_group_may_use_the_virtual_spidev():
    write = "dd", f"of={VIRTUAL_SPIDEV}", "bs=10", "conv=nocreat"
    word = b"@@@@@@@@@@"
    assert "Permission denied" in as_user(*write, input=word.decode()).stderr
    assert as_user(*write, input=word.decode(), groups=["beamd"]).returncode == 0
    wait_for(lambda: beamd.status()["pov"] == word.hex(), what="the word")
    assert beamd.status()["devices"]["spi-virtual"]["taken"] > 0


def test_the_virtual_spidev_gives_up_root_and_outlives_a_restart():
    status = Path(f"/proc/{unit_property('MainPID', 'beamd-spidev')}/status").read_text()
    assert re.search(r"Uid:(\t[1-9]\d*){4}", status) and re.search(r"CapPrm:\t0+\n", status)
    with open(VIRTUAL_SPIDEV, "wb", buffering=0) as device:
        device.write(b"AAAAAAAAA@")
        systemctl("restart", "beamd")
        device.write(b"BBBBBBBBB@")
    wait_for(lambda: beamd.status()["pov"] == b"BBBBBBBBB@".hex(), what="the word")


def test_the_group_may_add_animations():
    art = Path("/run/dot.gif")
    art.write_bytes(b"GIF89a\1\0\1\0\x80\0\0\xff\0\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;")
    command = "beamctl", "import", art, "-o", "/var/lib/beamd/animations/dot"
    assert as_user(*command).returncode == 1
    assert as_user(*command, groups=["beamd"]).returncode == 0
    beamd.ask("scene dot")
    assert beamd.status()["scene"] == "dot"

    by_root = *command[:-1], "/var/lib/beamd/animations/roots"
    subprocess.run(by_root, check=True, umask=0o077)
    beamd.ask("scene roots")
    assert as_user(*by_root, groups=["beamd"], umask=0o077).returncode == 0
    beamd.ask("scene roots")
    beamd.stand_still()


def test_reload_applies_a_good_file_and_refuses_a_bad_one():
    pid = beamd.pid()
    DROP_IN.write_text("[display]\nrotate = 180\n")
    beamd.shows_the_recording()
    turned = guest.screendump()[::-1]
    systemctl("reload", "beamd")
    wait_for(lambda: guest.screendump() == turned, what="the turned picture")

    DROP_IN.write_text("[display]\nrotate = 0\nmoed = chip\n")
    assert subprocess.run(["systemctl", "reload", "beamd"]).returncode != 0
    os.kill(pid, signal.SIGHUP)
    complaint = re.compile(r"keeping the running configuration.*test.conf:3")
    wait_for(lambda: complaint.search(beamd.log()), what="the complaint")
    assert guest.screendump() == turned
    assert (beamd.pid(), unit_property("ActiveState")) == (pid, "active")
    beamd.configure("")


def test_starts_in_spite_of_a_typo():
    DROP_IN.write_text("[kiosk]\nplaylist = compare\n[input]\nconsole = of\n")
    systemctl("restart", "beamd")
    status = beamd.status()
    assert status["scene"] == "compare" and "test.conf:4: console" in status["mistakes"][0]
    assert beamd.log().count("test.conf:4: console") == 1
    beamd.configure("")
    assert beamd.status()["mistakes"] == []
    beamd.stand_still()


def make_fat16(image):
    """An empty file system of 4 MiB, as the guest has no mkfs.vfat."""
    sectors, fat_sectors = 8192, 32
    boot = struct.pack("<11xHBHBHHBH", 512, 1, 1, 1, 512, sectors, 0xF8, fat_sectors)
    image.write_bytes((boot.ljust(512, b"\0") + b"\xf8\xff\xff\xff").ljust(sectors * 512, b"\0"))


@pytest.fixture
def boot_partition(tmp_path):
    """Gives a function that mounts a real vfat, late, while the service is asked to start."""
    make_fat16(image := tmp_path / "boot.img")
    units = Path("/run/systemd/system")
    (units / "slow-card.service").write_text("[Service]\nType=oneshot\nExecStart=sleep 2\n")

    def boot(options):
        systemctl("stop", "beamd")
        subprocess.run(["umount", "--quiet", "/boot/firmware"])
        (units / "boot-firmware.mount").write_text(
            "[Unit]\nDefaultDependencies=no\nWants=slow-card.service\nAfter=slow-card.service\n"
            f"[Mount]\nWhat={image}\nWhere=/boot/firmware\nType=vfat\nOptions=loop,{options}\n"
        )
        systemctl("daemon-reload")
        systemctl("start", "beamd", "boot-firmware.mount")

    Path("/boot/firmware").mkdir(parents=True, exist_ok=True)
    run("mount", "-t", "vfat", "-o", "loop", image, "/boot/firmware")
    yield boot
    systemctl("stop", "boot-firmware.mount")
    beamd.configure("")
    beamd.stand_still()


def test_reads_what_a_laptop_put_on_the_boot_partition(boot_partition):
    folder = Path("/boot/firmware/BEAMD")
    (fish := folder / "Animations/FISH").mkdir(parents=True)
    (fish / "NYANCAT-FRAMES.HEX").write_bytes(b"0\r\n" * 4096)
    (fish / "Nyancat-Colors.hex").write_bytes(b"03\r\n")
    (fish / "._NYANCAT-FRAMES.HEX").write_bytes(b"\0\5\x16\7")
    (folder / "._Exhibit.CONF.txt").write_bytes(b"\0\5\x16\7")
    (folder / "Exhibit.CONF.txt").write_text("[Kiosk]\r\nPlaylist = fish\r\n", encoding="utf-16")
    DROP_IN.write_text("[kiosk]\nplaylist = compare\n")
    boot_partition("defaults")
    status = beamd.status()
    assert (status["scene"], status["mistakes"]) == ("fish", [])
    assert "umask" not in doctor()

    boot_partition("umask=0077")
    status = beamd.status()
    assert (status["scene"], status["mistakes"]) == ("compare", [])
    assert "umask=0022" in beamd.log() and "umask=0022" in doctor()
    beamd.ask("reload")


def doctor():
    return subprocess.run(["beamctl", "doctor"], capture_output=True, text=True).stdout


def test_uses_a_gpio_chip_that_comes_late():
    beamd.configure(BUTTONS_CONFIG)
    with guest.GpioChip() as chip:
        beamd.wait_for_device("buttons", "present")
        chip.set(22, False)
        wait_for(lambda: beamd.status()["pins"]["inc_px"], what="the button")
        assert as_user("head", "-c0", chip.path, groups=["beamd"]).returncode != 0
    beamd.configure("")


def test_uses_a_keyboard_that_comes_late():
    with uinput.keyboard() as keyboard:
        wait_for(keyboard.is_grabbed, what="the grab")
    beamd.stand_still()


def synchronise_clock():
    """As a time daemon does: ADJ_MAXERROR, with an error of 1 ms."""
    timex = ctypes.create_string_buffer(struct.pack("I3l", 4, 0, 0, 1000), 208)
    assert ctypes.CDLL(None).adjtimex(timex) >= 0


def test_keeps_to_its_hours_once_the_time_is_known_and_logs_each_visit():
    def set_day(day):
        run("date", "-s", f"2027-01-{day} 12:00")

    def visits_from(source):
        entries = run("journalctl", "-qo", "json", "BEAMD_EVENT=visit").splitlines()
        return "".join(entry for entry in entries if source in entry)

    set_day(4)
    beamd.configure("[kiosk]\nidle = 2\nhours = Tue-Sun 10:00-18:00\n")
    assert "not synchronised" in beamd.device("clock")["detail"] and not beamd.status()["dark"]
    synchronise_clock()
    beamd.ask("reload")
    wait_for(lambda: not beamd.device("display")["power"], what="darkness on Monday")
    with uinput.keyboard("a night visitor") as keyboard:
        wait_for(keyboard.is_grabbed, what="the grab")
        keyboard.tap("KEY_F")
        visit = wait_for(lambda: visits_from(keyboard.name), what="the visit's entry")
    assert float(json.loads(visit)["BEAMD_SECONDS"]) < 2
    wait_for(lambda: not beamd.device("display")["power"], what="darkness again")
    set_day(5)
    wait_for(lambda: beamd.device("display")["power"], what="light on Tuesday")
    beamd.configure("")
    beamd.shows_the_recording()


def test_cannot_reach_a_pi_5s_boot_flash():
    flash = Path("/dev/spidev10.0")
    guest.modprobe("spi-link", "master_bus=10")
    try:
        guest.settle()
        assert "user:beamd:rw" in run("getfacl", "/dev/spidev1.0")
        assert "beamd" not in run("getfacl", flash)
        run("setfacl", "-m", "u:beamd:rw", flash)
        run("udevadm", "trigger", "--settle", "--subsystem-match=spidev")
        assert "beamd" not in run("getfacl", flash)
        flash.chmod(0o666)
        systemctl("restart", "beamd")
        as_the_service_sees_it = Path(f"/proc/{beamd.pid()}/root{flash}").stat()
        assert as_the_service_sees_it.st_rdev != flash.stat().st_rdev
        assert as_the_service_sees_it.st_mode & 0o777 == 0
    finally:
        run("rmmod", "spi-link")
    beamd.stand_still()


def test_uses_an_spi_bus_that_comes_late():
    beamd.configure(LINK_CONFIG)
    guest.modprobe("spi-link")
    unheard = Path("/sys/module/spi_link/parameters/dropped")
    wait_for(lambda: int(unheard.read_text()) > 0, what="bytes on the bus")
    beamd.configure("[spi]\ntarget = /dev/spidev1.0\n")
    wait_for(lambda: unheard.with_name("armed").read_text() == "Y\n", what="the read")
    Path("/dev/spidev0.0").write_bytes(b"AAAAAAAAA@")
    wait_for(lambda: beamd.status()["pov"] == b"AAAAAAAAA@".hex(), what="the word")
    beamd.configure("")


def test_uses_a_board_that_comes_late_and_keeps_modem_manager_off_it():
    port = guest.usb_serial(SERIAL)
    guest.settle()
    with open(os.open("/dev/ttyGS0", os.O_RDWR | os.O_NOCTTY), "rb", buffering=0) as far_end:
        tty.setraw(far_end)
        beamd.configure(LINK_CONFIG)
        assert select.select([far_end], [], [], 30)[0], beamd.device("board")
        beamd.configure("")
    assert "ID_MM_DEVICE_IGNORE=1" in run("udevadm", "info", port)


def test_comes_back_after_kill():
    os.kill(pid := beamd.pid(), signal.SIGKILL)
    comes_back(pid)


def test_comes_back_after_a_hang():
    os.kill(pid := beamd.pid(), signal.SIGSTOP)
    comes_back(pid)
    assert "Watchdog timeout" in run("journalctl", "-u", "beamd")


def test_serves_a_connection_made_during_a_restart():
    os.kill(pid := beamd.pid(), signal.SIGSTOP)
    with closing(Client(SOCKET)) as client:
        os.kill(pid, signal.SIGKILL)
        assert client.status()["socket"] == str(SOCKET)
    beamd.stand_still()
    pid = beamd.pid()
    systemctl("restart", "--no-block", "beamd")
    # Connects over and over until the new process answers. A refusal fails the test.
    wait_for(lambda: Client(SOCKET).close() or beamd.pid() not in (0, pid), 60, "a new process")
    beamd.stand_still()


def test_a_client_starts_a_stopped_service_but_doctor_does_not():
    systemctl("stop", "beamd.service")
    assert "the service is inactive" in run("beamctl", "doctor", check=False)
    assert unit_property("ActiveState") == "inactive"
    assert unit_property("ActiveState", "beamd-spidev") == "active"
    run("beamctl", "scene", "raybox")
    assert f"answers at {SOCKET}" in run("beamctl", "doctor", check=False)


def test_uses_a_card_whose_drivers_load_after_the_start():
    systemctl("stop", "beamd.service")
    set_card(False)
    # Each module is listed before those that it uses.
    modules = re.findall(r"^(bochs|ttm|drm\w*) ", Path("/proc/modules").read_text(), re.MULTILINE)
    run("rmmod", *modules)
    assert "drm" not in Path("/proc/devices").read_text()
    systemctl("start", "beamd")
    beamd.stand_still()
    assert beamd.device("display")["state"] == "absent"
    guest.modprobe("bochs")
    beamd.shows_the_recording()
    assert beamd.device("display")["output"] == "drm"


def test_upgrade_keeps_the_configuration_and_restarts(tmp_path):
    run("dpkg-deb", "-R", PACKAGE, tmp_path / "tree")
    control = tmp_path / "tree/DEBIAN/control"
    control.write_text(re.sub("Version: .*", r"\g<0>.1", control.read_text()))
    run("dpkg-deb", "-Znone", "-b", tmp_path / "tree", tmp_path / "newer.deb")
    edited = CONFIG.read_text() + "[kiosk]\nplaylist = nyancat\n"
    CONFIG.write_text(edited)
    pid, inode = beamd.pid(), SOCKET.stat().st_ino
    spidev_pid = unit_property("MainPID", "beamd-spidev")

    run("dpkg", "-i", tmp_path / "newer.deb")
    assert CONFIG.read_text() == edited
    assert beamd.status()["scene"] == "nyancat"
    assert beamd.pid() != pid and SOCKET.stat().st_ino == inode
    assert unit_property("MainPID", "beamd-spidev") not in ("0", spidev_pid)
    beamd.stand_still()


@pytest.fixture(scope="module")
def gpio_chip():
    with guest.GpioChip() as chip:
        guest.settle()
        yield chip


def test_purge_leaves_nothing(gpio_chip):
    assert "user:beamd" in run("getfacl", gpio_chip.path)
    files = run("dpkg", "-L", "beamd").splitlines()
    run("dpkg", "--purge", "beamd")
    assert not [file for file in files if "beam" in file and os.path.lexists(file)]
    assert run("find", "/etc", "/var/lib", "/run", "-name", "*beamd*") == ""
    assert "beamd" not in Path("/etc/passwd").read_text() + Path("/etc/group").read_text()
    assert not re.search(r"user:\w", run("getfacl", gpio_chip.path))
    assert not beamd.pid() and not VIRTUAL_SPIDEV.exists()


def test_installing_on_a_running_machine_needs_no_further_step(gpio_chip):
    run("dpkg", "-i", PACKAGE)
    comes_back(0)
    beamd.configure(BUTTONS_CONFIG)
    beamd.wait_for_device("buttons", "present")
    wait_for(lambda: VIRTUAL_SPIDEV.exists() and VIRTUAL_SPIDEV.group() == "beamd")
