"""The wired link, through the kernel's spidev and GPIO drivers, to our model of the chip."""

import subprocess
from contextlib import closing

import far_side
import pytest
from far_side import DEBUG, PORTS_CONFIG, RESET, WIRED_CONFIG
from harness import BEAMD, Daemon, wait_for


@pytest.fixture
def chip():
    with closing(far_side.WiredChip()) as chip:
        yield chip


def silicon(config):
    return Daemon("--scene", "silicon", config=config)


def test_nothing_is_driven_unless_configured(chip):
    with silicon("") as daemon:
        daemon.ask("sky 3")
        daemon.ask("sync")
        assert daemon.device("chip")["state"] == "off"
    assert chip.changes() == "" and chip.setups == []


@pytest.mark.parametrize("setting, hz", [("", 1000000), ("speed = 5000000", 5000000)])
def test_each_word_is_one_padded_transfer_in_mode_0(chip, setting, hz):
    with silicon(PORTS_CONFIG + setting) as daemon:
        daemon.ask("pov 3.5 8.5 --angle 40")
        daemon.ask("leak 63")
        chip.wait_until_it_shows(daemon)
        device = daemon.device("chip")
    assert device["state"] == "unknown" and "presence is unknown" in device["detail"]
    assert any(setup.startswith(f"mode 0, 8 bits/w, {hz} Hz") for setup in chip.setups)
    shapes = {(port, *map(len, transfers)) for port, transfers in chip.selections}
    assert shapes == {(0, 10), (1, 2)}
    assert all(transfers[0][-1] & 0x3F == 0 for _, transfers in chip.selections)


def test_more_than_5_mhz_is_refused():
    command = [BEAMD, "--config", "/dev/null", "--set", "chip.speed=5000001", "--check-config"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode != 0 and "speed" in done.stderr


def test_a_path_that_is_no_spidev_is_not_written(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with silicon(f"[chip]\npov = {tmp_path}/notes") as daemon:
        daemon.ask("sync")
        assert "not a spidev device" in daemon.device("chip")["detail"]
    assert (tmp_path / "notes").read_text() == "mine"


def test_both_links_at_once_earn_a_warning(chip):
    with silicon(PORTS_CONFIG + "board = e660") as daemon:
        daemon.ask("sync")
        assert "drive the same pins" in daemon.log()


def test_presence_comes_from_vblank_and_costs_no_wakeups(chip):
    with silicon(WIRED_CONFIG) as daemon:
        daemon.wait_for_device("chip", "absent")
        chip.pulse_vblank(59.52)
        daemon.wait_for_device("chip", "present")
        wait_for(lambda: abs(daemon.device("chip")["frame_rate"] - 59.52) < 1, what="the rate")
        assert far_side.wakeups_a_second(daemon) <= 2
        chip.pulse_vblank(20)
        wait_for(lambda: "25 MHz clock" in daemon.device("chip")["detail"], what="a complaint")
        chip.pulse_vblank(0)
        daemon.wait_for_device("chip", "absent")


def test_a_chip_that_lost_power_is_put_right_by_the_next_refresh(chip):
    with silicon(WIRED_CONFIG) as daemon:
        for line in ["pov 3.5 8.5 --angle 40", "sky 48", "floor 4", "leak 9", "pin debug on"]:
            daemon.ask(line)
        chip.wait_until_it_shows(daemon)
        before = chip.ask("registers")
        chip.lose_power()
        updates = daemon.device("chip")["updates"]
        wait_for(lambda: daemon.device("chip")["updates"] > updates, what="a refresh")
        assert chip.ask("registers") == before


def test_reset_and_debug_follow_and_are_let_go_on_exit(chip):
    with silicon(WIRED_CONFIG) as daemon:
        daemon.ask("sync")
        assert (chip.gpio.get(RESET), chip.gpio.get(DEBUG)) == (1, 0)
        daemon.ask("pin reset on")
        daemon.ask("pin debug on")
        wait_for(lambda: (chip.gpio.get(RESET), chip.gpio.get(DEBUG)) == (0, 1), what="the pins")
    assert chip.ask("frame") == "b598206b"  # the recording's first row: out of reset, no overlay


def test_1000_actions_and_20_unplugs(chip):
    def unplug():
        chip.set_bus(False)
        chip.lose_power()

    with silicon(WIRED_CONFIG) as daemon:
        chip.pulse_vblank(59.52)
        far_side.act_and_unplug(daemon, chip, unplug, lambda: chip.set_bus(True))
        daemon.wait_for_device("chip", "present")
        assert "there is no /dev/spidev0." in daemon.log()
