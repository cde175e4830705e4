"""Where the socket is, who may use it, and what is in its way."""

import contextlib
import os
import socket
import stat
import subprocess

import pytest
from harness import BEAMD, Client, Daemon, beamctl, wait_for

QUIET = [BEAMD, "--config", "/dev/null", "--output", "none", "--scene", "raybox"]


@contextlib.contextmanager
def running(command, **popen):
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **popen) as process:
        try:
            assert any("listening on" in line for line in process.stderr)
            yield process
        finally:
            process.terminate()


def refusal(*arguments, **options):
    command = [*QUIET, "--frames", "1", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=30, **options)
    assert done.returncode == 1, done.stderr
    return done.stderr


def test_a_second_daemon_refuses_and_the_first_goes_on():
    with Daemon() as first:
        assert "already running" in refusal("--socket", first.socket)
        first.ctl("sync")


def test_of_daemons_that_start_together_one_runs(tmp_path):
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(str(tmp_path / "control"))
    daemons = [subprocess.Popen([*QUIET, "--socket", tmp_path / "control"]) for _ in range(4)]
    try:
        wait_for(lambda: [daemon.poll() for daemon in daemons].count(1) == 3)
        beamctl("--socket", tmp_path / "control", "sync")
    finally:
        for daemon in daemons:
            daemon.terminate()
            daemon.wait()


def test_a_dead_daemons_socket_is_no_obstacle(tmp_path):
    path = tmp_path / "control"
    with running([*QUIET, "--socket", path]) as first:
        first.kill()
    assert path.is_socket()
    assert "no daemon" in beamctl("--socket", path, "status", status=1).stderr
    with running([*QUIET, "--socket", path], umask=0):
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        beamctl("--socket", path, "status")
    assert not path.exists()


def test_nothing_but_our_own_socket_is_removed(tmp_path):
    path = tmp_path / "notes"
    path.write_text("precious")
    assert "not a socket" in refusal("--socket", path)
    with running([*QUIET, "--socket", tmp_path / "control"]):
        path.rename(tmp_path / "control")
    assert (tmp_path / "control").read_text() == "precious"


def test_an_impossible_path_is_explained(tmp_path):
    assert "107 bytes" in refusal("--socket", tmp_path / ("x" * 110))
    assert "No such file" in refusal("--socket", tmp_path / "no/control")


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"XDG_RUNTIME_DIR": "."}, "beamd/control"),
        ({"XDG_RUNTIME_DIR": "gone"}, f"beamd-{os.geteuid()}/control"),
        ({}, f"beamd-{os.geteuid()}/control"),
        ({"XDG_RUNTIME_DIR": ".", "BEAMD_SOCKET": "chosen"}, "chosen"),
    ],
)
def test_beamctl_finds_the_daemon_unaided(tmp_path, variables, expected):
    env = {name: str(tmp_path / value) for name, value in {"TMPDIR": ".", **variables}.items()}
    with running(QUIET, env=env):
        assert (tmp_path / expected).is_socket()
        assert str(tmp_path / expected) in beamctl("status", env=env).stdout


def test_a_folder_that_others_can_write_is_refused(tmp_path):
    folder = tmp_path / f"beamd-{os.geteuid()}"
    folder.mkdir()
    folder.chmod(0o777)
    assert "only you can write" in refusal(env={"TMPDIR": str(tmp_path)})


def test_a_passed_socket_serves_across_restarts_and_stays(tmp_path):
    path = tmp_path / "control"
    as_systemd = ["sh", "-c", 'LISTEN_PID=$$ LISTEN_FDS=1 exec "$@" 3<&0 </dev/null', "sh"]
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(path))
        listener.listen()
        for _ in range(2):
            early = Client(path)
            early.socket.sendall(b"status\n")
            with running([*as_systemd, *QUIET, "--socket", tmp_path / "unused"], stdin=listener):
                assert f"socket={path}" in early.lines.readline()
            early.close()
            assert list(tmp_path.iterdir()) == [path]
