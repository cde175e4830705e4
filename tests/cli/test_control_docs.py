"""The man pages, the completion and the manual keep up with the programs."""

import os
import re
import subprocess

import pytest
from harness import BEAMCTL, BEAMD, BUILD, ROOT, Daemon, beamctl


def manual(name):
    return (ROOT / "docs" / "man" / f"{name}.scd").read_text()


def blocks(page, language):
    found = re.findall(f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    assert found
    return found


def complete(program, line):
    """What bash offers after `line`."""
    name = os.path.basename(program)
    script = f"""
        source {ROOT}/etc/completion/{name}
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _{name} "$1" "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
        echo "${{COMPREPLY[@]}}"
    """
    command = ["bash", "-c", script, "bash", program, *line.split(" ")]
    return subprocess.check_output(command, text=True).split()


def test_every_command_is_described_and_completed():
    verbs = beamctl("?", status=2).stderr.split("the commands are")[1].replace(",", "").split()
    assert {"pov", "render", "doctor"} <= set(verbs)
    help_text, offered = beamctl("--help").stdout, complete(BEAMCTL, "")
    for word in verbs:
        assert f"*{word}*" in manual("beamctl.1")
        assert f" {word} " in help_text and word in offered


def test_every_option_of_beamd_is_described():
    options = complete(BEAMD, "--")
    assert "--check-config" in options
    for option in options:
        assert f"*{option}*" in manual("beamd.1")


@pytest.mark.parametrize(
    ("program", "line", "expected"),
    [
        (BEAMCTL, "sc", ["scene", "screen", "screenshot"]),
        (BEAMCTL, "--socket /a pin inc", ["inc_px", "inc_py"]),
        (BEAMCTL, "--socket = /a pin debug o", ["on", "off"]),
        (BEAMCTL, "pov 1 2 ", ["--angle"]),
        (BEAMCTL, "pov 1 2 --angle 3 ", ["--zoom"]),
        (BEAMCTL, "render --pov-", ["--pov-hex"]),
        (BEAMCTL, "replay --scene ", ["raybox", "silicon"]),
        (BEAMCTL, "reset ", []),
        (BEAMD, "--output t", ["terminal"]),
    ],
)
def test_completion(program, line, expected):
    assert complete(program, line) == expected


def test_the_pages_run_as_written(tmp_path):
    with Daemon() as daemon:
        env = {"PATH": f"{BUILD}:{os.environ['PATH']}", "BEAMD_SOCKET": str(daemon.socket)}
        options = {"env": env, "cwd": tmp_path, "check": True, "capture_output": True}
        for script in blocks("man/beamctl.1.scd", "") + blocks("scripting.md", "sh"):
            # A whole turn would take six seconds.
            subprocess.run(["bash", "-eo", "pipefail", "-c", script.replace("359", "3")], **options)
        daemon.ask("sync")
        assert daemon.status()["leak"] == 8 and (tmp_path / "view.png").exists()
        for script in blocks("scripting.md", "python"):
            output = subprocess.run(["/usr/bin/python3", "-c", script], **options).stdout
            assert output.startswith(b"ok\nok\nok {")
    for text in blocks("configuration.md", "ini"):
        (tmp_path / "beamd.conf").write_text(text)
        subprocess.run([BEAMD, "--config", "beamd.conf", "--check-config"], **options)


def test_every_link_resolves_and_every_picture_is_shown():
    targets = set()
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for link in re.findall(r'(?:]\(|src=")(?!https?:)([^)"]+)', page.read_text()):
            name, _, anchor = link.partition("#")
            target = (page.parent / name).resolve() if name else page
            assert target.exists(), f"{page.name} links to {link}"
            targets.add(target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
                assert anchor in anchors, f"{page.name} links to {link}"
    assert {*ROOT.glob("docs/images/*"), *ROOT.glob("docs/*.md")} - targets == set()
