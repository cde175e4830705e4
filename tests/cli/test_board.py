"""What `beamctl board` does with no hardware. tests/vm/test_link_board.py has the rest."""

import pytest
from harness import beamctl


def test_help_says_that_adopting_interrupts_the_pico():
    assert "interrupts" in beamctl("board", "--help").stdout


@pytest.mark.parametrize("words", ["adapt", "adopt a b", "adopt --config", "--force"])
def test_wrong_usage(words):
    assert "beamctl board --help" in beamctl("board", *words.split(), status=2).stderr


def test_adopting_a_board_that_is_not_there_writes_nothing(tmp_path):
    config = tmp_path / "beamd.conf"
    config.touch()
    adopt = ["board", "adopt", "no-such-board", "--config", config]
    error = beamctl("--socket", tmp_path / "control", *adopt, status=1).stderr
    assert "no MicroPython Pico" in error or "none of these has serial number no-such" in error
    assert list(tmp_path.iterdir()) == [config]
