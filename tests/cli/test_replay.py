import os
import signal
import subprocess

import pytest
from harness import BEAMCTL, VECTORS, beamctl, checksum, wait_for
from waveforms import RAYBOX_INPUTS, RAYBOX_OUTPUTS, UI_IN, Waveform, spi_words

HERTZ = 25_175_000
RESET = "8 0 04 10\n= - -\n"
SAMPLE = VECTORS / "pins" / "12-debug-and-reg-pins.pins"


def replay(*arguments, scene="raybox", **options):
    return beamctl("replay", "--scene", scene, *arguments, **options)


def expected(script, column=1):
    checks = [line.split() for line in script.read_text().splitlines() if line.startswith("=")]
    return [words[column] for words in checks[1:]]


@pytest.mark.parametrize("scene, column", [("raybox", 1), ("silicon", 2)])
def test_every_recording(scene, column):
    scripts = sorted((VECTORS / "pins").glob("*.pins"))
    assert len(scripts) >= 44
    for script in scripts:
        assert replay(script, scene=scene).stdout.split() == expected(script, column), script


def test_a_wrong_checksum_is_named_and_the_rest_still_printed(tmp_path):
    right = expected(SAMPLE)
    text = SAMPLE.read_text()
    line = text[: text.index(right[0])].count("\n") + 1
    done = replay("-", "--vcd", tmp_path / "a.vcd", "--no-clock", status=1,
                  input=text.replace(right[0], "00000001", 1))
    assert done.stdout.split() == right
    assert f":{line}: the checksum is {right[0]}, not 00000001" in done.stderr
    assert (tmp_path / "a.vcd").exists()


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.upper().rstrip(),
        lambda text: text.replace(" ", " \t ").replace("\n", "  \n\n "),
        lambda text: text.replace("= ", "=").replace("\n", " # caf\u00e9\n"),
    ],
)
def test_a_script_reads_as_people_save_it(tmp_path, change):
    (tmp_path / "a.pins").write_bytes(change(SAMPLE.read_text()).encode())
    assert replay(tmp_path / "a.pins").stdout.split() == expected(SAMPLE)


@pytest.mark.parametrize(
    "line, cause",
    [
        ("800 1 04", "four values"),
        ("800 1 04 10 5", "four values"),
        ("420,000 1 04 10", "clocks must be"),
        ("-1 1 04 10", "clocks must be"),
        ("800 2 04 10", "rst_n must be 0 or 1"),
        ("800 1 100 10", "ui_in must be hex"),
        ("800 1 04 -1", "uio_in must be hex"),
        ("= 1234abcd", "two checksums"),
        ("= 123456789 -", "8 hex digits"),
        ("100000000000 1 04 10", "100000000000 clocks at most"),
    ],
)
def test_a_bad_line_is_named_before_anything_is_done(tmp_path, line, cause):
    script = f"{RESET}9 1 04 10\n=\n{line}\n"
    done = replay("-", "--vcd", tmp_path / "a.vcd", input=script, status=1)
    assert "standard input:5: " in done.stderr and cause in done.stderr
    assert done.stdout == "" and not os.listdir(tmp_path)


def test_what_is_no_script_is_refused(tmp_path):
    (tmp_path / "wide").write_text(RESET, encoding="utf-16-le")
    with open(tmp_path / "huge", "w") as huge:
        huge.truncate(33 << 20)
    assert "UTF-8" in replay(tmp_path / "wide", status=1).stderr
    assert "limit of 32 MiB" in replay(tmp_path / "huge", status=1).stderr
    assert "No such file" in replay(tmp_path / "none", status=1).stderr
    assert "Is a directory" in replay(tmp_path, status=1).stderr
    assert "no clocks" in replay("-", input="# empty\n", status=1).stderr
    assert "nothing to print" in replay("-", input=RESET + "5 1 04 10\n").stderr


def test_wrong_usage(tmp_path):
    script = tmp_path / "script"
    script.write_text(RESET)
    assert "raybox or silicon" in replay(script, scene="nyancat", status=2).stderr
    assert "one pin script" in replay(status=2).stderr
    assert "only with --vcd" in replay(script, "--no-clock", status=2).stderr
    assert "overwrite a script" in replay(script, "--vcd", script, status=2).stderr
    assert "overwrite a script" in replay(script, "--vcd", tmp_path / "b.pins", status=2).stderr
    assert script.read_text() == RESET
    assert "Usage" in beamctl("replay", "--help").stdout


def test_the_waveform_holds_every_pin_of_every_clock(tmp_path):
    holds = [(2, 0, 0x04, 0x10), (6, 0, 0x04, 0x10), (2500, 1, 0x0C, 0x10)]
    holds += [(3, 1, 1 << bit, 0) for bit in range(7)] + [(3, 1, 0, 1 << bit) for bit in (2, 3, 4)]
    script = "=\n" + "".join(f"{n} {rst_n} {ui:x} {uio:x}\n" for n, rst_n, ui, uio in holds) + "="
    printed = replay("-", "--vcd", tmp_path / "a.vcd", input=script).stdout

    waveform = Waveform(tmp_path / "a.vcd")
    assert set(waveform.codes) == {"clk", *RAYBOX_INPUTS, *RAYBOX_OUTPUTS}
    assert checksum(waveform.samples(RAYBOX_OUTPUTS, HERTZ, 2)) == printed.strip()
    assert waveform.samples(UI_IN, HERTZ) == b"".join(bytes([ui]) * n for n, _, ui, _ in holds)
    assert waveform.samples(RAYBOX_INPUTS[7:], HERTZ) == b"".join(
        bytes([uio >> 2 | rst_n << 3]) * n for n, rst_n, _, uio in holds
    )
    assert waveform.samples(["clk"], 2 * HERTZ) == b"\1\0" * sum(hold[0] for hold in holds)


def test_sigrok_recovers_the_pov_word(tmp_path):
    word = 0x2E005400B869D1622E00 >> 6
    bits = [word >> at & 1 for at in reversed(range(74))]
    edges = "".join(f"3 1 {2 * bit} 10\n3 1 {2 * bit + 1} 10\n" for bit in bits)
    replay("-", "--vcd", tmp_path / "a.vcd", input=RESET + edges + "9 1 04 10\n")
    assert spi_words(tmp_path / "a.vcd", "pov", 74) == [word]


def test_a_waveform_that_cannot_be_written_says_why(tmp_path):
    too_long = replay("-", "--vcd", tmp_path / "a.vcd", input="260000001 1 04 10", status=1)
    assert "260000000 clocks at most" in too_long.stderr
    assert "No space left" in replay(SAMPLE, "--vcd", "/dev/full", status=1).stderr


def test_an_interrupted_run_keeps_the_old_waveform(tmp_path):
    (tmp_path / "a.pins").write_text("260000000 1 04 10\n")
    (tmp_path / "a.vcd").write_text("old")
    command = [BEAMCTL, "replay", "--scene", "raybox", "a.pins", "--vcd", "a.vcd"]
    with subprocess.Popen(command, cwd=tmp_path) as process:
        wait_for(lambda: len(os.listdir(tmp_path)) == 3, what="the draft")
        process.terminate()
    assert process.returncode == -signal.SIGTERM
    assert sorted(os.listdir(tmp_path)) == ["a.pins", "a.vcd"]
    assert (tmp_path / "a.vcd").read_text() == "old"
