"""`--scheduler`, against loopback ports that these tests hold."""

import contextlib
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import LocalCluster

from witchcore.cli import cluster

# A client that was only half closed warns as it is collected, which would spoil the one line of an error.
pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "error::pytest.PytestUnraisableExceptionWarning"
)


@pytest.fixture
def _impatient(monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE_SECONDS", 1)


def local_cluster(workers):
    return LocalCluster(
        n_workers=workers, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    )


def test_a_cluster_gives_the_local_result(run):
    Path("bot.py").write_text("first = lambda view: view.legal_actions()[0]\nbad = lambda view: 1 / 0")
    words = "tournament schoko_hexe bot.py:first random --games 200 --seed 1 --json"
    with local_cluster(1) as dask:
        there = f"--scheduler {dask.scheduler_address}"
        assert run(f"{words} {there}").json == run(words).json
        failure = run(f"simulate schoko_hexe --games 1 --seed 1 --bots bot.py:bad {there}")
        assert failure.status == 2
        assert "with seed 1, in game 0" in failure.err.splitlines()[-1]


@pytest.mark.usefixtures("_impatient")
@pytest.mark.parametrize("listening", [False, True])
def test_a_scheduler_that_does_not_answer(run, listening):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listening:
            port.listen()
        address = f"tcp://127.0.0.1:{port.getsockname()[1]}"
        assert f"'{address}' did not answer" in run(f"simulate schoko_hexe --scheduler {address}").refusal


@pytest.mark.usefixtures("_impatient")
def test_a_scheduler_without_workers(run):
    with local_cluster(0) as dask:
        assert "has no workers" in run(f"simulate schoko_hexe --scheduler {dask.scheduler_address}").refusal


@pytest.mark.parametrize("address", ["", "nonsense://127.0.0.1"])
def test_what_is_no_address(run, address):
    assert "tcp://HOST:PORT" in run("simulate schoko_hexe --scheduler", address).refusal


CLUSTER = """
import sys, time, distributed
how = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
dask = distributed.LocalCluster(n_workers=1, **how)
print(dask.scheduler_address, flush=True)
while not dask.scheduler.tasks:
    time.sleep(0.01)
print("at work", flush=True)
input()
dask.scale(0)
input()
"""


@pytest.fixture
def at_work():
    """A cluster, which drops its worker when it reads a line, and a command that has sent it work."""
    with contextlib.ExitStack() as stack:

        def start(*words, **pipes):
            process = stack.enter_context(subprocess.Popen([sys.executable, *words], text=True, **pipes))
            stack.callback(process.kill)
            return process

        dask = start("-c", CLUSTER, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        words = f"-m witchcore simulate schoko_hexe --games 1e15 --scheduler {dask.stdout.readline()}"
        command = start(*words.split(), stderr=subprocess.PIPE)
        assert dask.stdout.readline() == "at work\n"
        yield dask, command


def test_a_lost_scheduler_is_one_line(at_work):
    dask, command = at_work
    dask.kill()
    assert command.stderr.read() == "witchcore: the connection to the Dask scheduler was lost\n"
    assert command.wait() == 2


def test_without_its_last_worker_the_command_says_that_it_waits(at_work):
    dask, command = at_work
    print(file=dask.stdin, flush=True)
    assert "has no workers; waiting for one" in command.stderr.readline()
    assert command.poll() is None
