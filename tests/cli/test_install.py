"""`meson install`, and the installer of Debian packages."""

import os
import re
import shutil
import subprocess

import pytest
from harness import BUILD, ROOT, checksum, recording


def install(destination):
    command = "meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", destination
    subprocess.run(command, check=True)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    install(folder := tmp_path_factory.mktemp("root"))
    return folder


def test_programs_work_away_from_the_checkout(root, tmp_path):
    beamd, beamctl = (next(root.glob(f"**/bin/{name}")) for name in ("beamd", "beamctl"))
    config = root / "etc/beamd/beamd.conf"
    run = [beamd, "--config", config, *"--socket s --output none --frames 2".split()]
    subprocess.run([*run, "--save-png", "shot.png"], cwd=tmp_path, check=True)
    assert (tmp_path / "shot.png").read_bytes().startswith(b"\x89PNG")
    render = [beamctl, *"render --scene nyancat --frame 0 -o cat.raw".split()]
    subprocess.run(render, cwd=tmp_path, check=True)
    expected = recording("nyancat-frames.tsv")[0]["pixels"]
    assert checksum((tmp_path / "cat.raw").read_bytes()) == expected


def test_units_name_installed_programs_and_manuals(root):
    units = "".join(unit.read_text() for unit in root.glob("**/systemd/system/*"))
    programs = re.findall(r"^Exec\w+=/(\S+)", units, re.MULTILINE)
    assert programs and all(os.access(root / program, os.X_OK) for program in programs)
    pages = re.findall(r"man:(\S+)\((\d)\)", units)
    assert pages and all(any(root.glob(f"**/man{n}/{name}.{n}")) for name, n in pages)


def test_the_installed_manual_links_only_to_what_is_installed(root):
    pages = list(root.glob("**/doc/beamd/*.md"))
    assert {"CHANGELOG.md", "service.md"} <= {page.name for page in pages}
    for page in pages:
        for target in re.findall(r"]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


@pytest.mark.parametrize(("options", "tests"), [(None, "false"), ("", "true")])
def test_the_package_is_built_without_the_unit_tests_unless_asked(tmp_path, options, tests):
    """The stand-in for dpkg-buildpackage prints how debian/rules would set the build up."""
    stand_in = tmp_path / "dpkg-buildpackage"
    stand_in.write_text("#!/bin/sh\nexec make -n -f debian/rules override_dh_auto_configure\n")
    stand_in.chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    env |= {} if options is None else {"DEB_BUILD_OPTIONS": options}
    command = [ROOT / "packaging/build-deb", tmp_path]
    assert f"-Dtests={tests}" in subprocess.check_output(command, env=env, text=True)


def test_installing_again_keeps_an_edited_configuration(root):
    config = root / "etc/beamd/beamd.conf"
    config.write_text("[kiosk]\nidle = 99\n")
    install(root)
    assert config.read_text() == "[kiosk]\nidle = 99\n"


class TestPackages:
    """On a PATH whose id, sudo and apt-get are stand-ins, so that nothing is installed."""

    @pytest.fixture(autouse=True)
    def machine(self, tmp_path):
        self.folder = tmp_path
        shutil.copy(ROOT / "packaging/install-packages", tmp_path)
        (tmp_path / "packages.txt").write_text("here: dpkg\nsome: dpkg no-such\nsome: none-such\n")
        for tool in "comm dirname dpkg-query env grep sed sort tr true".split():
            (tmp_path / tool).symlink_to(shutil.which(tool))
        self.stand_in("apt-get", 'echo apt-get "$@"')

    def stand_in(self, name, script):
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)

    def install(self, purpose, user):
        self.stand_in("id", f"echo {user}")
        command = self.folder / "install-packages", purpose
        return subprocess.run(command, env={"PATH": self.folder}, capture_output=True, text=True)

    def test_does_nothing_when_nothing_is_missing(self):
        done = self.install("here", user=1000)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")

    def test_root_installs_only_what_is_missing(self):
        assert self.install("some", user=0).stdout.endswith("recommends no-such none-such\n")

    def test_a_user_goes_through_sudo(self):
        self.stand_in("sudo", 'echo sudo "$@"')
        assert re.search("sudo .*apt-get .*install .*no-such", self.install("some", 1000).stdout)

    def test_a_user_without_sudo_is_told_what_to_ask_for(self):
        done = self.install("some", user=1000)
        assert done.returncode == 1 and "recommends no-such none-such" in done.stderr
