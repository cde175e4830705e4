"""A terminal for beamd to draw in."""

import fcntl
import os
import signal
import struct
import termios


def start_as_from_a_shell():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    # Tests that run in a script's background inherit some of these as ignored.
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGTSTP, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


class PseudoTerminal:
    def __init__(self, columns, rows):
        self.master, self.slave = os.openpty()
        os.set_blocking(self.master, False)
        self.resize(columns, rows)

    def resize(self, columns, rows):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def session(self, **environment):
        """Popen's arguments for a program that has this as its controlling terminal."""
        inherited = {k: v for k, v in os.environ.items() if not k.endswith("DISPLAY")}
        return {
            "stdin": self.slave,
            "stdout": self.slave,
            "start_new_session": True,
            "preexec_fn": start_as_from_a_shell,
            "env": {**inherited, "TERM": "xterm", "COLORTERM": "truecolor", **environment},
        }

    def read(self):
        """All that is waiting."""
        data = b""
        try:
            while chunk := os.read(self.master, 65536):
                data += chunk
        except BlockingIOError:
            pass
        return data

    def type(self, text):
        os.write(self.master, text.encode())

    def hang_up(self):
        os.close(self.master)
        self.master = os.open(os.devnull, os.O_RDONLY)

    def close(self):
        os.close(self.master)
        os.close(self.slave)
