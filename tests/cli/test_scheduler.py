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


def test_a_scheduler_without_workers(run):
    with local_cluster(0) as dask:
        assert "has no workers" in run(f"simulate schoko_hexe --scheduler {dask.scheduler_address}").refusal


@pytest.mark.parametrize("address", ["", "nonsense://127.0.0.1"])
def test_what_is_no_address(run, address):
    assert "tcp://HOST:PORT" in run("simulate schoko_hexe --scheduler", address).refusal


CLUSTER = """
import os, sys, time, distributed
how = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
dask = distributed.LocalCluster(n_workers=1, **how)
if sys.argv[1:]:
    dask.scheduler.handlers[sys.argv[1]] = lambda **_: os._exit(0)
print(dask.scheduler_address, flush=True)
while not dask.scheduler.tasks:
    time.sleep(0.01)
print("at work", flush=True)
input()
dask.scale(0)
input()
"""


@pytest.fixture
def start_work():
    """Start a cluster, which drops its worker when it reads a line, and a command that sends it work."""
    with contextlib.ExitStack() as stack:

        def start(*words, **pipes):
            process = stack.enter_context(subprocess.Popen([sys.executable, *words], text=True, **pipes))
            stack.callback(process.kill)
            return process

        def start_both(games, *fatal_request):
            dask = start("-c", CLUSTER, *fatal_request, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            words = f"-m witchcore simulate schoko_hexe --games {games} --scheduler {dask.stdout.readline()}"
            return dask, start(*words.split(), stderr=subprocess.PIPE)

        yield start_both


@pytest.fixture
def at_work(start_work):
    dask, command = start_work("1e15")
    assert dask.stdout.readline() == "at work\n"
    return dask, command


LOST = "witchcore: the connection to the Dask scheduler was lost\n"


def test_a_lost_scheduler_is_one_line(at_work):
    dask, command = at_work
    dask.kill()
    assert command.stderr.read() == LOST
    assert command.wait() == 2


@pytest.mark.parametrize("games", ["1", "1e15"])
def test_so_is_one_that_is_lost_while_it_hands_over_a_result(start_work, games):
    _, command = start_work(games, "gather")
    assert command.stderr.read() == LOST
    assert command.wait() == 2


def test_without_its_last_worker_the_command_says_that_it_waits(at_work):
    dask, command = at_work
    print(file=dask.stdin, flush=True)
    assert "has no workers; waiting for one" in command.stderr.readline()
    assert command.poll() is None
