"""Past each limit of the socket and the configuration comes a refusal, under caps on memory and CPU."""

import contextlib
import os
import re
import resource
import subprocess
from pathlib import Path

import pytest
from harness import BEAMCTL, BEAMD, Client, Daemon, wait_for

LINE_MAX, CLIENTS_MAX = 8448, 64


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (64 << 20, 64 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def run_capped(*command, **options):
    options = {"capture_output": True, "text": True, "timeout": 60, **options}
    return subprocess.run(command, preexec_fn=capped, **options)


@pytest.fixture
def daemon():
    with Daemon("--scene", "raybox", preexec_fn=capped) as running:
        running.frame()
        yield running


def proc(daemon, name):
    return Path(f"/proc/{daemon.process.pid}/{name}")


def private_kib(daemon):
    return int(re.search(r"Anonymous: *(\d+)", proc(daemon, "smaps_rollup").read_text())[1])


def descriptors(daemon):
    return len(os.listdir(proc(daemon, "fd")))


def is_asleep(daemon):
    """A daemon that spins is never caught sleeping."""
    return proc(daemon, "stat").read_text().rsplit(") ", 1)[1][0] == "S"


def stall(client, line):
    """Sends the line until the socket takes no more, and reads nothing."""
    client.socket.setblocking(False)
    with contextlib.suppress(BlockingIOError):
        while True:
            client.socket.send(line * 1000)


def test_line_length(daemon):
    assert daemon.reply("sky 1".ljust(LINE_MAX)) == "ok"
    assert "8448 bytes" in daemon.reply("sky 2".ljust(LINE_MAX + 1))
    assert "64 words" in daemon.reply("spi pov" + " 00" * 63)
    assert daemon.reply("spi pov " + "00" * 4096) == "ok"
    assert "4096" in daemon.reply("spi pov " + "00" * 4097)
    daemon.ask("sync")
    assert daemon.status()["sky"] == 1


def test_a_line_without_end_is_refused_at_once_and_not_kept(daemon):
    before = private_kib(daemon)
    daemon.client.socket.sendall(b"x" * (LINE_MAX + 1))
    assert "longer than the limit" in daemon.client.lines.readline()
    daemon.client.socket.sendall(b"x" * (20 << 20) + b" sky 5\n")
    assert daemon.reply("sync") == "ok" and daemon.status()["sky"] != 5
    assert private_kib(daemon) < before + 100


def test_beamctl_stops_at_input_that_is_no_script(daemon):
    command = [BEAMCTL, "--socket", daemon.socket, "-"]
    with open("/dev/zero") as endless:
        done = run_capped(*command, stdin=endless)
    assert done.returncode == 1 and "line 1: the line is longer" in done.stderr
    done = run_capped(*command, input="sky 1\n".encode("utf-16"), text=False)
    assert done.returncode == 1 and b"UTF-8" in done.stderr


def test_clients(daemon):
    before = descriptors(daemon)
    clients = [Client(daemon.socket) for _ in range(CLIENTS_MAX - 1)]
    clients[-1].ask("status")
    assert "the limit is 64" in daemon.ctl("status", status=1).stderr
    assert "the limit is 64" in daemon.ctl("-", input="status\n", status=1).stderr
    clients.pop().close()
    wait_for(lambda: descriptors(daemon) <= before + CLIENTS_MAX - 2)
    daemon.ctl("status")
    for client in clients:
        client.close()
    wait_for(lambda: descriptors(daemon) <= before)


def test_stalled_clients_cost_little_and_hold_up_nobody(daemon):
    before = private_kib(daemon)
    clients = [Client(daemon.socket) for _ in range(CLIENTS_MAX - 2)]
    lines = [b"screenshot\n", b"status --json\n", b"nonsense\n", b"watch 9999\n"]
    for number, client in enumerate(clients):
        stall(client, lines[number % len(lines)])
    daemon.ask("sky 7")
    assert 7 in daemon.frame()
    wait_for(lambda: is_asleep(daemon))
    assert private_kib(daemon) < before + 16 * CLIENTS_MAX
    for client in clients:
        client.close()


def test_a_flood_holds_up_nobody(daemon):
    source = subprocess.Popen(["yes", "pov 1 1 --angle 5"], stdout=subprocess.PIPE)
    flood = subprocess.Popen([BEAMCTL, "--socket", daemon.socket, "-"], stdin=source.stdout)
    try:
        wait_for(lambda: daemon.status()["pov"].startswith("0400"))
        daemon.ask("sky 7")
        daemon.ask("sync")
        assert daemon.status()["sky"] == 7 and flood.poll() is None
    finally:
        for process in (flood, source):
            process.kill()
            process.wait()


def test_without_descriptors_a_client_waits_and_the_daemon_rests(daemon):
    limits = resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (3, limits[1]))
    waiting = Client(daemon.socket)
    wait_for(lambda: "clients must wait" in daemon.log())
    wait_for(lambda: is_asleep(daemon))
    daemon.ask("sync")
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, limits)
    waiting.ask("status")
    waiting.close()


def test_memory_does_not_grow_with_a_script(daemon):
    def after(lines):
        script = "pov 1 1 --angle 5\n" * lines + "status\nscreenshot a.raw\n" * (lines // 20000)
        done = run_capped(BEAMCTL, "--socket", daemon.socket, "-", input=script, cwd=daemon.folder)
        assert done.returncode == 0, done.stderr
        return private_kib(daemon)

    assert after(20_000) + 50 > after(200_000)


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("#" * 8192, None),
        ("#" * 8193, "8192 bytes"),
        ("[kiosk]\n" + "idle=10\n" * (2**17 - 1), None),
        ("[kiosk]\n" + "idle=10\n" * 2**17, "limit of 1 MiB"),
    ],
    ids=["longest line", "longer", "largest file", "larger"],
)
def test_configuration_size(tmp_path, text, refusal):
    (tmp_path / "beamd.conf").write_text(text)
    done = run_capped(BEAMD, "--config", tmp_path / "beamd.conf", "--check-config")
    assert done.returncode == bool(refusal) and (refusal or "") in done.stderr


def test_configuration_without_end():
    done = run_capped(BEAMD, "--config", "/dev/zero", "--check-config")
    assert done.returncode == 1 and "limit of 1 MiB" in done.stderr


def test_drop_in_count(tmp_path):
    (tmp_path / "beamd.conf").touch()
    (tmp_path / "conf.d").mkdir()
    for number in range(257):
        (tmp_path / f"conf.d/{number}.conf").touch()
    command = [BEAMD, "--config", tmp_path / "beamd.conf", "--check-config"]
    assert "the limit is 256" in run_capped(*command).stderr
    (tmp_path / "conf.d/0.conf").unlink()
    assert run_capped(*command).returncode == 0
