"""Repeats a driver test once, after a new boot, if the emulated Pi falls silent.

The emulated Zero can stop answering on its serial port while its kernel runs on. The cause is not
known, so each repeat is reported. No other failure is repeated.
"""

import inspect
import warnings

from machine import Silence


def pytest_pyfunc_call(pyfuncitem):
    if pyfuncitem.path.name != "test_drivers.py":
        return None
    test, fixtures = pyfuncitem.obj, pyfuncitem.funcargs
    arguments = {name: fixtures[name] for name in inspect.signature(test).parameters}
    try:
        test(**arguments)
    except Silence as silence:
        warnings.warn(f"repeated after a new boot: {silence}")
        fixtures["pi"].restart()
        fixtures["pi"].reset_screen()
        test(**arguments)
    return True
