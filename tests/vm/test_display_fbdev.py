"""The fbdev output, on a machine that boots with the firmware's framebuffer and no KMS driver."""

import fcntl
import struct
from pathlib import Path

from frames import fitted, turned
from guest import chip_colours, modprobe, run, screendump, screendump_rgb
from harness import Daemon, checksum, wait_for
from screens import VIEWS, display, load, unprivileged, wait_for_display, wait_for_view

# 640x480 at 16 bits a pixel, through vesafb.
VM = {"qemu": "-device VGA", "append": "vga=0x311"}

KDGETMODE, KD_TEXT, KD_GRAPHICS = 0x4B3B, 0, 1
LEVELS = bytes((value + 42) // 85 * 85 for value in range(256))


def setup_module():
    """udev has not seen what was there at boot, and so has not given it to the group video."""
    run("udevadm", "trigger", "--action=add", "--settle", "/dev/fb0")


def start(output, *arguments, **options):
    return Daemon("--scene", "raybox", *arguments, output=output, **options)


def console_mode():
    with open("/dev/tty1", "wb") as console:
        return struct.unpack("i", fcntl.ioctl(console, KDGETMODE, bytes(4)))[0]


def scribble():
    Path("/dev/tty1").write_text("\033[H" + "login: " * 200)


def shows_in_16_bits(view):
    return checksum(chip_colours(screendump_rgb()[2].translate(LEVELS))) == view["design"]


def test_root_silences_the_console_and_gives_it_back():
    with start("fbdev") as daemon:
        daemon.show(VIEWS[4])
        scribble()
        assert shows_in_16_bits(VIEWS[4])
        assert (display(daemon)["format"], console_mode()) == ("RGB565", KD_GRAPHICS)
    assert console_mode() == KD_TEXT


def test_an_ordinary_user_paints_over_the_console():
    with start("fbdev", **unprivileged()) as daemon:
        daemon.show(VIEWS[4])
        scribble()
        wait_for(lambda: shows_in_16_bits(VIEWS[4]))
        assert daemon.log().count("the text console draws there too") == 1


def test_the_screen_is_black_while_off_and_the_console_is_not_left_blanked():
    with start("fbdev") as daemon:
        daemon.show(VIEWS[4])
        daemon.ask("screen off")
        wait_for(lambda: not any(screendump_rgb()[2]), what="black")
        daemon.ask("screen on")
        wait_for(lambda: shows_in_16_bits(VIEWS[4]))
        daemon.ask("screen off")
        wait_for_display(daemon, "off")
    scribble()
    wait_for(lambda: any(screendump_rgb()[2]), what="the console's text")


def test_auto_moves_from_the_framebuffer_to_a_driver_that_comes_late():
    with start("auto", **unprivileged()) as daemon:
        daemon.show(VIEWS[4])
        assert display(daemon)["output"] == "fbdev"
        load("bochs")
        wait_for_display(daemon, "present", "drm")
        wait_for_view(VIEWS[4])


def test_32_bits_on_a_cards_emulation():
    load("bochs")
    with start("fbdev", "--set", "display.rotate=180") as daemon:
        daemon.show(VIEWS[4])
        size = map(int, display(daemon)["mode"].split("x"))
        expected = fitted(turned(daemon.frame(), 2), *size)
        wait_for(lambda: screendump() == expected)
        assert display(daemon)["format"] == "XRGB8888"


def test_auto_shuns_the_emulation_of_a_busy_card_but_takes_a_panel_that_appears():
    load("bochs")
    with open("/dev/dri/card0") as desktop, start("auto", **unprivileged()) as daemon:
        wait_for_display(daemon, "blocked", "DRM master")
        assert display(daemon)["output"] == "none"

        # It starts with 8 bits a pixel.
        modprobe("vfb", "vfb_enable=1", "videomemorysize=2000000")
        wait_for_display(daemon, "present", "fbdev, /dev/fb1 at 640x480, 32 bits")
        daemon.show(VIEWS[4])
        pixels = Path("/dev/fb1").read_bytes()[: 640 * 480 * 4]
        rgb = bytearray(640 * 480 * 3)
        for channel in range(3):
            rgb[channel::3] = pixels[channel::4]
        assert checksum(chip_colours(bytes(rgb))) == VIEWS[4]["design"]

        desktop.close()
        wait_for_display(daemon, "present", "drm")
        wait_for_view(VIEWS[4])
