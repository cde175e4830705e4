"""The Pi's display and GPIO hardware, which QEMU lacks, played from outside the machine.

The device tree moves those registers into spare RAM. Through QEMU's qtest protocol this module
reads what the kernel's drivers write there, answers as the hardware would, and raises interrupts.
"""

import base64
import subprocess
import threading
import time
from dataclasses import dataclass

# Offsets into the spare RAM, which the device tree maps at BUS.
BUS = 0x70000000
HVS = 0
VALVE0, VALVE1, VALVE2, HDMI, HD, TXP, GPIO, DDC = range(0x6000, 0xE000, 0x1000)
MOVED = {
    "hvs@7e400000": [(HVS, 0x6000)],
    "pixelvalve@7e206000": [(VALVE0, 0x100)],
    "pixelvalve@7e207000": [(VALVE1, 0x100)],
    "pixelvalve@7e807000": [(VALVE2, 0x100)],
    "hdmi@7e902000": [(HDMI, 0x600), (HD, 0x100)],
    "txp@7e004000": [(TXP, 0x20)],
    "gpio@7e200000": [(GPIO, 0xB4)],
    "i2c@7e805000": [(DDC, 0x100)],
}
REMOVED = ["vec@7e806000", "v3d@7ec00000", "usb@7e980000", "mailbox@7e00b840", "watchdog@7e100000"]
REMOVED += ["serial@7e201000/bluetooth", "firmware/clocks"]

# Registers, by the names in the kernel's vc4_regs.h, pinctrl-bcm2835.c and i2c-bcm2835.c.
DISPLIST1, DISPLACT1, DLIST = HVS + 0x24, HVS + 0x34, HVS + 0x2000
PV_V_CONTROL, PV_HORZA, PV_VERTA, PV_INTEN, PV_INTSTAT = (
    VALVE2 + offset for offset in (0x04, 0x0C, 0x14, 0x24, 0x28)
)
RAM_PACKET_CONFIG, RAM_PACKET_STATUS, SCHEDULER_CONTROL = HDMI + 0xA0, HDMI + 0xA4, HDMI + 0xC0
GPFSEL, GPLEV, GPEDS, GPREN, GPFEN = (GPIO + offset for offset in (0, 0x34, 0x40, 0x4C, 0x58))
I2C_C, I2C_S = DDC, DDC + 4
PV_INT_VFP_START, I2C_C_ST, I2C_S_ERR_DONE = 0x80, 0x80, 0x102
VBLANK_IRQ, GPIO_IRQ, I2C_IRQ = 42, 49, 53
# The system timer, which QEMU has, counts microseconds. Linux uses the last of its four alarms.
TIMER_MATCHED, TIMER_COUNT, TIMER_ALARM, ALARM_BIT = 0x00, 0x04, 0x18, 1 << 3

HOTPLUG_LINE = 46
PANEL_LINES, DPI_FUNCTION = (25, 26), 6
# The pixel clock is not among these registers, so a mode's rate is found from its totals.
RATES = {(800, 525): 59.94, (832, 520): 72.81}


def patch_tree(tree, ram):
    def put(node, name, *values):
        kind = "s" if values and isinstance(values[0], str) else "u"
        subprocess.check_call(["fdtput", "-p", "-t", kind, tree, node, name, *map(str, values)])

    def get(node, name):
        return map(int, subprocess.check_output(["fdtget", "-t", "u", tree, node, name]).split())

    def drop(*what):
        """Not every model has each of them."""
        subprocess.run(["fdtput", tree, *what], capture_output=True, check=False)

    gpio, hdmi, clock, pins = "/soc/gpio@7e200000", "/soc/hdmi@7e902000", 0x500, 0x501
    put("/soc", "ranges", *get("/soc", "ranges"), BUS, ram, 0x10000)
    for node, windows in MOVED.items():
        put(f"/soc/{node}", "reg", *(n for at, size in windows for n in (BUS + at, size)))
    for node in REMOVED:
        drop("-r", f"/soc/{node}")

    put("/hdmi-clock", "compatible", "fixed-clock")
    for name, value in ("#clock-cells", 0), ("clock-frequency", 163_682_864), ("phandle", clock):
        put("/hdmi-clock", name, value)
    put(hdmi, "clocks", clock, clock)
    put(hdmi, "hpd-gpios", *get(gpio, "phandle"), HOTPLUG_LINE, 0)
    for name in "dmas", "dma-names", "power-domains":
        drop("-d", hdmi, name)

    # This stands in for a DPI panel: the kernel sets up the pins of any device that has a driver.
    put(f"{gpio}/panel-pins", "brcm,pins", *PANEL_LINES)
    put(f"{gpio}/panel-pins", "brcm,function", DPI_FUNCTION)
    put(f"{gpio}/panel-pins", "phandle", pins)
    put("/panel", "compatible", "mmc-pwrseq-simple")
    put("/panel", "pinctrl-names", "default")
    put("/panel", "pinctrl-0", pins)


@dataclass
class Signal:
    width: int
    height: int
    totals: tuple[int, int]
    is_hdmi: bool  # or else DVI


@dataclass
class Plane:
    width: int
    height: int
    bits: int
    rgb: bytes


class Board(threading.Thread):
    def __init__(self, connection, ram, timer):
        super().__init__(daemon=True)
        self._wire, self._ram, self._timer = connection.makefile("rw"), ram, timer
        # While a test holds this, no vblank comes, so no buffer changes hands.
        self._lock = threading.RLock()
        self._levels = (1 << 54) - 1
        self.ddc_is_stuck = False
        self.set_line(HOTPLUG_LINE, 1)
        self.start()

    def _ask(self, request):
        with self._lock:
            print(request, file=self._wire, flush=True)
            reply = self._wire.readline()
        if not reply:
            raise ConnectionError("QEMU has ended")
        return reply.split()[-1]

    def _read(self, at):
        return int(self._ask(f"readl {self._ram + at:#x}"), 16)

    def _write(self, at, value):
        self._ask(f"writel {self._ram + at:#x} {value:#x}")

    def _interrupt(self, irq, status, bits):
        """RAM can't clear a bit that is written to, but the driver's write erases our marker."""
        marker, deadline = 1 << 31, time.monotonic() + 2
        line = f"set_irq_in /machine/soc/peripherals/ic gpu-irq {irq}"
        self._write(status, bits | marker)
        self._ask(f"{line} 1")
        while self._read(status) & marker and time.monotonic() < deadline:
            time.sleep(0.0001)
        self._write(status, 0)
        self._ask(f"{line} 0")

    def _read_timer(self, at):
        return int(self._ask(f"readl {self._timer + at:#x}"), 16)

    def _guest_seconds(self):
        """By the guest's own timer, which differs from ours when QEMU counts instructions."""
        return self._read_timer(TIMER_COUNT) / 1e6

    def set_alarm(self, microseconds_from_now):
        count = (self._read_timer(TIMER_COUNT) + microseconds_from_now) % 2**32
        self._ask(f"writel {self._timer + TIMER_ALARM:#x} {count:#x}")

    def _repeat_missed_alarm(self):
        """The Zero's kernel reads the count, and then sets its alarm as little as 15 us later.

        If the host pauses QEMU between the two, the alarm is set in the past, and nothing that
        sleeps wakes until the count wraps in 71 minutes. An alarm too many does no harm.
        """
        alarm = self._read_timer(TIMER_ALARM)
        overdue = (self._read_timer(TIMER_COUNT) - alarm) % 2**32
        if alarm and 10_000 < overdue < 2**31 and not self._read_timer(TIMER_MATCHED) & ALARM_BIT:
            self.set_alarm(1000)

    def _answer_drivers(self):
        scheduler = self._read(SCHEDULER_CONTROL)
        if scheduler & 1 != scheduler >> 1 & 1:
            self._write(SCHEDULER_CONTROL, scheduler ^ 2)
        self._write(RAM_PACKET_STATUS, self._read(RAM_PACKET_CONFIG) & 0xFFFF)
        # RAM can't act as a FIFO, so transfers are refused and the EDID comes from a file.
        if not self.ddc_is_stuck and self._read(I2C_C) & I2C_C_ST:
            self._write(I2C_C, 0)
            self._interrupt(I2C_IRQ, I2C_S, I2C_S_ERR_DONE)

    def _vblank(self):
        """Returns the time until the next."""
        self._write(DISPLACT1, self._read(DISPLIST1))
        signal = self.signal()
        if signal and self._read(PV_INTEN) & PV_INT_VFP_START:
            self._interrupt(VBLANK_IRQ, PV_INTSTAT, PV_INT_VFP_START)
        return 1 / RATES.get(signal and signal.totals, 60)

    def run(self):
        try:
            due = 0
            while True:
                with self._lock:
                    self._repeat_missed_alarm()
                    self._answer_drivers()
                    if (now := self._guest_seconds()) >= due:
                        period = self._vblank()
                        due = max(due + period, now + period / 2)
                time.sleep(min(max(due - self._guest_seconds(), 0), 0.008))
        except OSError:
            pass

    def set_line(self, line, level):
        with self._lock:
            self._levels = self._levels & ~(1 << line) | level << line
            self._write(GPLEV, self._levels & 0xFFFFFFFF)
            self._write(GPLEV + 4, self._levels >> 32)
            if line < 28 and self._read(GPREN if level else GPFEN) >> line & 1:
                self._interrupt(GPIO_IRQ, GPEDS, 1 << line)

    def line_function(self, line):
        return self._read(GPFSEL + line // 10 * 4) >> line % 10 * 3 & 7

    def signal(self):
        """What the HDMI port sends, or None."""

        def timing(at):
            """The active length and the total, from the four 16-bit parts of a line or frame."""
            a, b = self._read(at), self._read(at + 4)
            return b & 0xFFFF, sum(word >> shift & 0xFFFF for word in (a, b) for shift in (0, 16))

        with self._lock:
            if not self._read(PV_V_CONTROL) & 1:
                return None
            (width, across), (height, down) = timing(PV_HORZA), timing(PV_VERTA)
            return Signal(width, height, (across, down), bool(self._read(SCHEDULER_CONTROL) & 1))

    def plane(self):
        """The first plane of the active display list. None unless it is unscaled, opaque XRGB."""
        with self._lock:
            entry = DLIST + 4 * self._read(DISPLACT1)
            control, _, size, _, address, _, pitch = (self._read(entry + 4 * i) for i in range(7))
            bits = {1: 16, 7: 32}.get(control & 15)
            is_valid, is_unscaled = control >> 30 == 1, control & 16
            is_xrgb = control >> 13 & 3 == 3
            if not (bits and is_valid and is_unscaled and is_xrgb and size >> 30 == 1):
                return None
            width, height, pitch = size & 0xFFF, size >> 16 & 0xFFF, pitch & 0xFFFF
            data = base64.b64decode(self._ask(f"b64read {address & 0x3FFFFFFF} {pitch * height}"))
        pixels = b"".join(data[y * pitch : y * pitch + width * bits // 8] for y in range(height))
        return Plane(width, height, bits, _to_rgb(pixels, bits, repeats=control >> 11 & 3 == 3))


def _to_rgb(pixels, bits, repeats):
    """The hardware widens four bits with zeros, unless the driver asks it to repeat them."""
    if bits == 32:
        channels = pixels[2::4], pixels[1::4], pixels[0::4]
    else:
        low, high = (bytes((v >> s & 15) * (16 + repeats) for v in range(256)) for s in (0, 4))
        channels = pixels[1::2].translate(low), *map(pixels[0::2].translate, (high, low))
    rgb = bytearray(3 * len(channels[0]))
    rgb[0::3], rgb[1::3], rgb[2::3] = channels
    return bytes(rgb)
