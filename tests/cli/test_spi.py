"""SPI in, as far as it goes without devices."""

import subprocess

import pytest
from harness import BUILD, Daemon, beamctl, checksum
from spi_table import CASES, RESET, shown, to_bytes, word_bits

FRAME_CLOCKS = 800 * 525
SS_N, MOSI, SCLK = 4, 2, 1


@pytest.fixture(scope="module")
def daemon():
    with Daemon("--scene", "raybox") as running:
        yield running


def pin_script(case):
    """The case's writes on the pins, and then the checksum of the second frame."""
    levels = []
    for bits in case.selects:
        levels += [MOSI * int(bit) | clock for bit in bits for clock in (0, SCLK)] + [0, SS_N]
    lines = ["8 0 04 10"]
    for pins in levels:
        lines += [f"3 1 {pins:02x} 10" if case.port == "pov" else f"3 1 04 {pins << 2:02x}"]
    lines += [f"{FRAME_CLOCKS - 3 * len(levels)} 1 04 10", "= - -"]
    return "\n".join([*lines, f"{FRAME_CLOCKS} 1 04 10", "= - -", ""])


def as_pins(frame):
    """uo_out and uio_out for each clock of a frame with these pixels."""
    uo_out, uio_out = bytearray(), bytearray()
    lit = frame.translate(bytes((colour << 2 | 3) % 256 for colour in range(256)))
    for y in range(525):
        uo_out += lit[640 * y : 640 * y + 640].ljust(657, b"\3") + b"\2" * 96 + b"\3" * 47
        uio_out += b"\0" * 640 + b"\1" * 160 if y < 480 else b"\2" * 640 + b"\3" * 160
    for clock in range(490 * 800 + 1, 492 * 800 + 1):
        uo_out[clock] &= ~2
    both = bytearray(2 * FRAME_CLOCKS)
    both[0::2], both[1::2] = uo_out, uio_out
    return both


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_socket_and_the_pins_give_the_same_frame(daemon, case, tmp_path):
    daemon.ask("reset")
    for bits in case.selects:
        reply = daemon.reply(f"spi {case.port} {to_bytes(bits).hex()}")
        assert reply.startswith("ok" if len(bits) >= word_bits(case.port) else "error")
    assert shown(daemon) == RESET | case.changes

    (tmp_path / "case.pins").write_text(pin_script(case))
    replay = beamctl("replay", "--scene", "raybox", tmp_path / "case.pins")
    assert replay.stdout.split() == [checksum(as_pins(daemon.frame()))]


def test_every_way_in_is_off_until_configured(daemon):
    for way in "spi-target", "spi-register-target", "spi-gpio":
        assert daemon.device(way) == {"state": "off", "detail": "", "taken": 0, "dropped": 0}


def test_missing_or_wrong_devices_are_states(tmp_path):
    (tmp_path / "plain").touch()
    config = f"[spi]\ntarget = {tmp_path}/missing\nregister_target = {tmp_path}/plain\n"
    config += "chip = no-such-chip\nsclk = 5\nmosi = 6\nselect = 13\n"
    with Daemon("--scene", "raybox", config=config) as daemon:
        assert daemon.device("spi-target")["state"] == "absent"
        assert daemon.device("spi-register-target")["state"] == "blocked"
        assert "is not a spidev device" in daemon.device("spi-register-target")["detail"]
        # Blocked where this user may not read the labels of the machine's own chips.
        assert daemon.device("spi-gpio")["state"] in ("absent", "blocked")
        assert daemon.log().count(f"there is no {tmp_path}/missing") == 1


@pytest.mark.parametrize(
    "arguments, status, words",
    [
        (["--help"], 0, "/dev/spidev9.0"),
        (["stray"], 2, "no use for 'stray'"),
        (["--user", "no-such-user"], 1, "there is no user no-such-user"),
    ],
)
def test_the_service_s_options(arguments, status, words):
    done = subprocess.run([BUILD / "beamd-spidev", *arguments], capture_output=True, text=True)
    assert done.returncode == status
    assert words in done.stdout + done.stderr


def test_the_overlay_applies_to_a_tree_with_a_pi_5_s_labels(tmp_path):
    def run(*command, **options):
        return subprocess.check_output(command, cwd=tmp_path, text=True, **options).strip()

    base = """/dts-v1/; / { gpio: gpio {}; spi0: spi0 { status = "okay"; };
        spi4: spi4 { status = "disabled"; slave { compatible = "spidev"; }; }; };"""
    run("dtc", "-q", "-@", "-O", "dtb", "-o", "base", input=base)
    overlay = BUILD / "packaging/overlays/beamd-spi-target-pi5.dtbo"
    run("fdtoverlay", "-i", "base", "-o", "tree", overlay)
    statuses = run("fdtget", "tree", "/spi0", "status", "/spi4", "status")
    assert statuses.split() == ["disabled", "okay"]
    group = "/gpio/beamd-spi-target"
    assert run("fdtget", "tree", "/spi4", "pinctrl-0") == run("fdtget", "tree", group, "phandle")
    assert run("fdtget", "tree", f"{group}/select", "pins") == "gpio8"
