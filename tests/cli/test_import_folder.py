"""`beamctl import` in a folder that others may write in: links, modes and owners."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from art import COLOURS, FRAMES, numbers, write_pair
from harness import BEAMCTL, beamctl

CELLS = [1] * 4096
RENDER = "render", "--scene", "nyancat", "-o"
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to be several users")


@pytest.fixture
def shared(tmp_path, monkeypatch):
    """A folder like the service's, beside the art in `in` and someone's files in `private`."""
    monkeypatch.chdir(tmp_path)
    write_pair(tmp_path / "in", CELLS, [1, 2])
    Path("private").mkdir()
    Path("private/secret").write_text("mine")
    Path("shared").mkdir()
    Path("shared").chmod(0o2775)
    yield Path("shared")
    assert {path.name: path.read_text() for path in Path("private").iterdir()} == {"secret": "mine"}


def mode(path):
    return Path(path).stat().st_mode & 0o7777


@pytest.mark.parametrize("target", ["secret", "absent"])
@pytest.mark.parametrize("name", [FRAMES, COLOURS, FRAMES + ".new", COLOURS + ".new"])
def test_a_link_in_a_files_place_is_replaced(shared, name, target):
    (shared / "art").mkdir()
    (shared / "art" / name).symlink_to(f"../../private/{target}")
    beamctl("import", "in", "-o", shared / "art")
    assert numbers(shared / "art" / FRAMES) == CELLS
    found = {path.name: path.is_symlink() for path in (shared / "art").iterdir()}
    assert found == {FRAMES: False, COLOURS: False}


@pytest.mark.parametrize(
    "options",
    [
        ["-o", "shared/link"],
        ["-o", "shared/link/"],
        ["-o", "shared/link/."],
        ["-o", "shared/link/art"],
        ["-o", "mine/art"],
        ["--preview", "shared/link/look.png"],
        ["--preview", "shared/look.png"],
        ["--preview", "shared/look.gif"],
    ],
    ids=" ".join,
)
def test_no_link_on_the_way_is_followed(shared, options):
    (shared / "link").symlink_to("../private")
    (shared / "look.png").symlink_to("../private/secret")
    (shared / "look.gif").symlink_to("../private/absent")
    Path("mine").symlink_to(shared.absolute() / "link")
    done = subprocess.run([BEAMCTL, "import", "in", *options], capture_output=True, text=True)
    assert done.returncode > 0 and "is a link" in done.stderr


@needs_root
def test_a_strangers_link_is_not_followed_in_any_folder(shared):
    Path("link").symlink_to("private")
    os.lchown("link", 1234, 1234)
    assert "is a link" in beamctl("import", "in", "-o", "link/art", status=1).stderr
    assert "is a link" in beamctl(*RENDER, "link/a.png", status=1).stderr


@needs_root
def test_the_links_of_whoever_ran_sudo_are_followed(shared):
    Path("link").symlink_to("shared")
    os.lchown("link", 1234, 1234)
    subprocess.run([BEAMCTL, "import", "in", "-o", "link/art"], env={"SUDO_UID": "1234"}, check=True)
    assert numbers(shared / "art" / FRAMES) == CELLS


def test_ones_own_links_are_followed_and_kept(shared):
    Path("link").symlink_to("shared")
    beamctl("import", "in", "-o", "link/art")
    assert numbers(shared / "art" / FRAMES) == CELLS
    Path("a.png").symlink_to("link/real.png")
    beamctl(*RENDER, "a.png")
    assert Path("a.png").is_symlink() and (shared / "real.png").stat().st_size > 0
    Path("b.png").symlink_to("/dev/stdout")
    assert subprocess.check_output([BEAMCTL, *RENDER, "b.png"]).startswith(b"\x89PNG")
    Path("loop.png").symlink_to("loop.png")
    assert "Too many levels" in beamctl(*RENDER, "loop.png", status=1).stderr


@pytest.mark.parametrize("umask", [0o077, 0o022, 0])
def test_the_service_can_read_an_import_whatever_the_umask(shared, umask):
    (shared / "by-hand").mkdir(0o700)
    for folder, modes in [
        ("shared/art", (0o2775, 0o664)),
        ("shared/by-hand", (0o2775, 0o664)),
        ("own/art", (0o755, 0o644)),
    ]:
        beamctl("import", "in", "-o", folder, umask=umask)
        assert (mode(folder), mode(f"{folder}/{FRAMES}")) == modes
        assert mode(f"{folder}/{COLOURS}") == modes[1]
    assert mode("own") == 0o755


def test_a_private_folder_stays_private(shared):
    Path("home").mkdir(0o700)
    beamctl("import", "in", "-o", "home")
    assert mode("home") == 0o700


@pytest.mark.skipif(not shutil.which("systemd-tmpfiles"), reason="needs systemd-tmpfiles")
@needs_root
def test_the_package_opens_older_imports_to_the_group(shared):
    old = write_pair(shared / "old", CELLS, [1])
    (old / "link").symlink_to("../../private/secret")
    for path, bits in (old, 0o2700), (old / FRAMES, 0o600), (Path("private/secret"), 0o600):
        path.chmod(bits)
    rules = (Path(__file__).parents[2] / "etc/tmpfiles.conf.in").read_text()
    rules = rules.replace("@animation_dir@", str(shared.absolute())).replace(" beamd\n", " 1234\n")
    subprocess.run(["systemd-tmpfiles", "--create", "-"], input=rules, text=True, check=True)
    assert (mode(old), mode(old / FRAMES), mode("private/secret")) == (0o2775, 0o664, 0o600)
    assert old.stat().st_gid == 1234
