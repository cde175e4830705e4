"""The drm output's pixels, modes and rates on real drivers."""

import contextlib
import time

import pytest
from frames import fitted, is_exhibit_of, turned
from guest import screendump, wakeups
from harness import BUILD, Client, Daemon, checksum, recording, wait_for
from screens import (
    RESTLESS,
    VIEWS,
    card_of,
    display,
    kernel_mode,
    load,
    set_moving,
    shown_by,
    unload,
    unprivileged,
    wait_for_view,
)

VM = {
    "qemu": "-device bochs-display,id=bochs,xres=1400,yres=960,vgamem=32M"
    " -device virtio-gpu-pci,id=virtio_gpu -device cirrus-vga,id=cirrus"
}

RAYBOX_MODE = "25175 640 656 752 800 480 490 492 525"
NYANCAT_MODE = "31500 640 664 704 832 480 489 492 520"
NYANCAT_HZ = 31.5e6 / 832 / 520


@contextlib.contextmanager
def driver(name):
    load(name)
    try:
        yield {"device": name}
    finally:
        unload(name)


def start(*settings, scene="raybox", **options):
    arguments = [part for setting in settings for part in ("--set", f"display.{setting}")]
    arguments += ["--scene", scene] if scene else []
    return Daemon(*arguments, output="auto", **unprivileged(), **options)


class TestBochs:
    @pytest.fixture(scope="class", autouse=True)
    def bochs(self):
        with driver("bochs"):
            yield

    def test_a_pov_from_beamctl_gives_the_recorded_picture(self):
        view = next(v for v in VIEWS[2:] if v["debug"] == "0")
        bits = f"{int(view['pov'], 16):080b}"
        place = [int(bits[at : at + 15], 2) / 512 for at in (0, 15)]
        vectors = [(int(bits[at : at + 11], 2) ^ 1024) / 512 - 2 for at in range(30, 74, 11)]
        with start() as daemon:
            daemon.ctl("pov", *place, *vectors)
            for register in ("sky", "floor", "leak"):
                daemon.ask(f"{register} {view[register]}")
            daemon.ask("sync")
            assert checksum(screendump(device="bochs")) == view["design"]
            assert "display present: drm, Virtual-1" in daemon.log()
            assert kernel_mode(card_of(daemon)) == RAYBOX_MODE

    def test_the_cat_is_as_recorded(self):
        frames = {row["pixels"] for row in recording("nyancat-frames.tsv")}
        rrggbb = bytes((c & 3) << 4 | c & 0xCC | c >> 4 & 3 for c in range(256))
        with start("mode=chip", scene="nyancat"):
            wait_for(lambda: checksum(screendump(device="bochs").translate(rrggbb)) in frames)

    @pytest.mark.parametrize(
        "settings, turns, size",
        [
            (["rotate=90"], 1, (640, 480)),
            (["rotate=180"], 2, (640, 480)),
            (["rotate=270", "upright=yes"], 2, (640, 480)),
            (["upright=yes", "mode=800x600"], 3, (800, 600)),
            (["mode=preferred"], 0, (1400, 960)),
        ],
    )
    def test_turning_and_scaling(self, settings, turns, size):
        with start(*settings) as daemon:
            daemon.show(VIEWS[4])
            assert screendump(device="bochs") == fitted(turned(daemon.frame(), turns), *size)

    @pytest.mark.parametrize(
        "settings, mode",
        [([], "640x480"), (["rotate=90"], "1400x960"), (["rotate=270", "mode=640x480"], "640x480")],
    )
    def test_the_exhibit_takes_one_mode_and_equals_its_screenshot(self, settings, mode):
        with start(*settings, scene=None) as daemon:
            daemon.show({**VIEWS[4], "debug": "0"})
            assert settings or is_exhibit_of(screendump(device="bochs"), daemon.frame())
            for command in "scene compare", "scene silicon", "play map on", "beam step clock 999":
                daemon.ask(command)
                daemon.ctl("screenshot", "--screen", daemon.folder / "screen.raw")
                assert screendump(device="bochs") == (daemon.folder / "screen.raw").read_bytes()
            assert display(daemon)["mode"].startswith(mode) and display(daemon)["mode_sets"] == 1

    def test_legacy_kms(self):
        with start(env={"LD_PRELOAD": BUILD / "tests/unit/display/libno-atomic.so"}) as daemon:
            for view in VIEWS[:3]:
                daemon.show(view)
            assert checksum(screendump(device="bochs")) == view["design"]
            assert not display(daemon)["atomic"]
            assert display(daemon)["refused_flips"] == 0

    def test_the_console_comes_back_even_while_another_program_has_the_card_open(self):
        with contextlib.ExitStack() as bystander:
            with start() as daemon:
                card = card_of(daemon)
                bystander.enter_context(open(f"/dev/dri/{card}"))
                assert shown_by(card) == "beamd"
            assert shown_by(card) == "[fbcon]"


@pytest.mark.parametrize("name", ["virtio_gpu", "cirrus"])
def test_drivers_that_copy_only_the_damage(name):
    plain, with_overlay = VIEWS[:2]
    with driver(name) as head, start() as daemon:
        for view in (VIEWS[4], plain, with_overlay, plain):
            daemon.show(view)
            wait_for_view(view, **head)


class TestVkms:
    @pytest.fixture(scope="class", autouse=True)
    def vkms(self):
        with driver("vkms"):
            yield

    @staticmethod
    def watch(daemon, count):
        """The chip's frame and the time in seconds, at each of some vblanks."""
        watcher = Client(daemon.socket)
        watcher.reply("watch")
        lines = [watcher.lines.readline().split() for _ in range(count)]
        watcher.close()
        return [(int(line[-2]), int(line[-1]) / 1e6) for line in lines]

    @staticmethod
    def refresh_hz(vblanks):
        """A loaded machine misses vblanks, which lengthens some gaps but never the typical one."""
        gaps = sorted(b[1] - a[1] for a, b in zip(vblanks, vblanks[1:]))
        return 1 / gaps[len(gaps) // 4]

    @pytest.mark.parametrize(
        "scene, mode, hz", [("raybox", RAYBOX_MODE, 59.94), ("nyancat", NYANCAT_MODE, 72.81)]
    )
    def test_each_chip_runs_in_its_own_mode(self, scene, mode, hz):
        with start("mode=chip", scene=scene) as daemon:
            assert kernel_mode(card_of(daemon)) == mode
            assert self.refresh_hz(self.watch(daemon, 60)) == pytest.approx(hz, abs=0.05)

    @pytest.mark.parametrize("scene", ["raybox", "nyancat"])
    def test_a_picture_that_always_changes_is_flipped_at_every_vblank(self, scene):
        def flips_beyond_frames(daemon):
            first = last = daemon.status()
            while last["frame"] < first["frame"] + 4:
                time.sleep(0.06)
                last = daemon.status()
            flips = [status["devices"]["display"]["flips"] for status in (first, last)]
            return flips[1] - flips[0] - (last["frame"] - first["frame"])

        with start("mode=chip", scene=scene, config=RESTLESS) as daemon:
            set_moving(daemon)
            wait_for(lambda: flips_beyond_frames(daemon) == 0, 60, "a flip in each frame")

    def test_each_new_picture_is_flipped_once_and_a_still_one_costs_nothing(self):
        with start() as daemon:
            daemon.ask("sync")
            flips = display(daemon)["flips"]
            for sky in range(1, 21):
                daemon.ask(f"sky {sky}")
                daemon.ask("sync")
                daemon.ask("sync")
            assert display(daemon)["flips"] == flips + 20

            before, began = wakeups(daemon.process.pid), time.monotonic()
            time.sleep(1)
            assert wakeups(daemon.process.pid) - before <= 3 + time.monotonic() - began

    @pytest.mark.parametrize("mode, hz", [("640x480@60", 59.94), ("800x600@56", 56.25)])
    def test_the_cat_keeps_its_own_time_on_a_slower_screen(self, mode, hz):
        with start(f"mode={mode}", scene="nyancat") as daemon:
            vblanks = self.watch(daemon, 100)
        assert self.refresh_hz(vblanks) == pytest.approx(hz, abs=0.05)
        drift = sorted(frame - seconds * NYANCAT_HZ for frame, seconds in vblanks)
        assert drift[80] - drift[20] < 3

    def test_a_playlist_keeps_one_mode_and_a_scripts_scene_does_not(self):
        with start("mode=chip", scene=None) as daemon:
            scenes = set()
            while not {"raybox", "nyancat"} <= scenes:
                daemon.ask("next")
                daemon.ask("sync")
                scenes.add(daemon.status()["scene"])
            assert display(daemon)["mode_sets"] == 1
            for scene, mode in (("nyancat", NYANCAT_MODE), ("raybox", RAYBOX_MODE)):
                daemon.ask(f"scene {scene}")
                daemon.ask("sync")
                assert kernel_mode(card_of(daemon)) == mode
