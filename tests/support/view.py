"""The ray caster's view, as a running daemon reports it."""

import math
from typing import NamedTuple

from harness import wait_for


class View(NamedTuple):
    """The six POV registers, where 512 means 1.0."""

    x: int
    y: int
    facing_x: int
    facing_y: int
    vplane_x: int
    vplane_y: int

    @classmethod
    def of(cls, status):
        word = int(status["pov"], 16) >> 6
        vectors = [((word >> 11 * at & 0x7FF) ^ 0x400) - 0x400 for at in (3, 2, 1, 0)]
        return cls(word >> 59, word >> 44 & 0x7FFF, *vectors)

    @property
    def zoom(self):
        return math.hypot(self.facing_x, self.facing_y) / 512

    def turned_right_from(self, earlier):
        """In degrees, within half a turn."""
        radians = math.atan2(*earlier[2:4]) - math.atan2(*self[2:4])
        return math.degrees(math.remainder(radians, math.tau))


def view(daemon):
    daemon.ask("sync")
    return View.of(daemon.status())


def stand_in_the_long_hall(daemon):
    """Looks along twelve free cells, towards growing x. Growing y is to the right."""
    daemon.ask("pov 2.5 11.5 --angle 90")
    return view(daemon)


def wait_until_still(daemon):
    """Returns the view once it has stayed the same for three frames."""

    def still():
        views = {view(daemon) for _ in range(4)}
        return len(views) == 1 and views.pop()

    return wait_for(still, what="the view to stand still")
