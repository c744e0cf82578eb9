"""The commands of docs/cluster.md. Ray runs only in network namespaces with no way out."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from platformdirs import user_cache_path
from tiny import TINY, newest

nodes = pytest.importorskip("gonnect.training.selfplay.cluster.nodes", reason="it needs Ray")
HEAD, OTHER = "192.0.2.1", "192.0.2.2"


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.setattr(nodes, "_record", lambda: tmp_path / "node.json")
    monkeypatch.setattr(nodes, "Node", lambda *_, **__: pytest.fail("Ray was started"))
    return tmp_path / "node.json"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("start --host 127.0.0.1 --port {taken}", "cannot listen at 127.0.0.1"),
        ("join 127.0.0.1:{closed}", "cannot join a cluster at 127.0.0.1"),
        ("join 127.0.0.1:99999", "out of range"),
        ("join ray://127.0.0.1", "HOST or HOST:PORT"),
    ],
)
def test_a_bad_address_gets_one_line(cli, record, command, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        ports = {"taken": taken.getsockname()[1], "closed": closed.getsockname()[1]}
        status, _, err = cli("cluster", *command.format(**ports).split())
    assert (status, cause in err, err.count("\n")) == (2, True, 1)


def test_a_machine_on_several_networks_is_asked_which(cli, record, monkeypatch):
    cards = {"lo": "127.0.0.1", "eth0": HEAD, "ib0": OTHER, "docker0": "192.0.2.3"}
    found = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in cards.items()}
    states = {name: SimpleNamespace(isup=name != "docker0") for name in cards}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: found)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    status, _, err = cli("cluster", "start")
    assert (status, err.endswith(f"--host: {HEAD}, {OTHER}\n")) == (2, True)


def test_stop_spares_a_process_that_has_inherited_a_nodes_number(cli, record):
    command = [sys.executable, "-c", "print(flush=True); input()"]
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        ours, other = (stack.enter_context(subprocess.Popen(command, **pipes)) for _ in range(2))
        ours.stdout.readline()
        noted = [(ours.pid, psutil.Process(ours.pid).cmdline()), (other.pid, ["raylet"])]
        record.write_text(json.dumps(noted))
        assert "in a cluster already" in cli("cluster", "join", "127.0.0.1:port")[2]
        assert cli("cluster", "stop")[:2] == (0, "Stopped.\n")
        assert (ours.poll() is None, other.poll() is None) == (False, True)
    assert cli("cluster", "stop")[:2] == (0, "This machine is in no cluster.\n")


def ip(*words):
    return subprocess.run(["ip", *words], check=True, capture_output=True, text=True).stdout


class Host:
    """A network namespace with a home folder."""

    def __init__(self, name, folder):
        self.name, self.home = f"gonnect-{os.getpid()}-{name}", Path(folder, name)
        self.home.mkdir()
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("RAY_", "XDG_"))}
        own = {"HOME": self.home, "RAY_TMPDIR": self.home, "XDG_CACHE_HOME": user_cache_path()}
        self._environment = kept | own

    def begin(self, *words):
        command = ["ip", "netns", "exec", self.name, sys.executable, "-m", "gonnect", *words]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(command, env=self._environment, text=True, **pipes)

    def gonnect(self, *words, status=0):
        command = self.begin(*words)
        said = command.communicate(timeout=300)[0]
        assert command.returncode == status, said
        return said

    def processes(self):
        return [int(number) for number in ip("netns", "pids", self.name).split()]

    def cut_power(self):
        for number in self.processes():
            with suppress(ProcessLookupError):
                os.kill(number, signal.SIGKILL)

    def tries_to_get_out(self):
        names, counts, *_ = ip("netns", "exec", self.name, "cat", "/proc/net/snmp").splitlines()
        return int(counts.split()[names.split().index("OutNoRoutes")])


@pytest.fixture
def hosts():
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())  # A socket's path is short.
        head, other = Host("a", folder), Host("b", folder)
        try:
            for host in head, other:
                ip("netns", "add", host.name)
                stack.callback(ip, "netns", "delete", host.name)
                stack.callback(host.cut_power)
            peer = "peer", "name", "eth0", "netns", other.name
            ip("-n", head.name, "link", "add", "name", "eth0", "type", "veth", *peer)
        except (OSError, subprocess.CalledProcessError) as error:
            pytest.skip(f"network namespaces need Linux, iproute2 and root: {error}")
        for host, address in (head, HEAD), (other, OTHER):
            ip("-n", host.name, "address", "add", f"{address}/24", "dev", "eth0")
            for card in "lo", "eth0":
                ip("-n", host.name, "link", "set", card, "up")
        yield head, other


@pytest.mark.slow
def test_a_run_on_two_hosts_loses_one_and_takes_it_back(hosts, tmp_path):
    (head, other), run = hosts, tmp_path / "run"
    assert f"gonnect cluster join {HEAD}:6379" in head.gonnect("cluster", "start", "--cpus=2")
    join, token = ("cluster", "join", HEAD, "--cpus=1"), other.home / ".ray" / "auth_token"
    assert "wants its token" in other.gonnect(*join, status=2)
    token.parent.mkdir(exist_ok=True)
    token.write_text("0" * 64)
    assert "wants its token" in other.gonnect(*join, status=2)
    shutil.copy(head.home / ".ray" / "auth_token", token)
    other.gonnect(*join)

    on_ray = "cluster=ray", f"cluster.address={HEAD}", "samples=null", "minutes=10"
    trainer = head.begin("train", *TINY, *on_ray, "checkpoint.max_seconds=5", f"run_dir={run}")

    def play_with(actors):
        """Until that many have played a further hundred games."""
        games = []
        while not games or games[-1] < games[0] + 100:
            assert trainer.poll() is None, trainer.stdout.read()
            time.sleep(1)
            with suppress(FileNotFoundError, IndexError, json.JSONDecodeError):
                line = json.loads((run / "metrics.jsonl").read_text().splitlines()[-1])
                games += [line["games"]] * (line.get("cluster/actors") == actors)

    play_with(2)
    assert other.tries_to_get_out() == 0
    ip("-n", other.name, "link", "set", "eth0", "down")  # So nothing tells the head.
    other.cut_power()
    play_with(1)
    ip("-n", other.name, "link", "set", "eth0", "up")
    waiting = other.begin(*join, "--wait")
    play_with(2)

    trainer.send_signal(signal.SIGUSR1)
    said = trainer.communicate(timeout=120)[0]
    assert (trainer.returncode, "Going on without an actor" in said) == (0, True), said
    assert len(newest(run).unfinished.lengths)
    waiting.terminate()
    assert "Joined" in waiting.communicate(timeout=60)[0]
    assert (other.processes(), bool(head.processes())) == ([], True)
    head.gonnect("cluster", "stop")
    assert (head.processes(), head.tries_to_get_out()) == ([], 0)
