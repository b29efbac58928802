"""`--scheduler`, against loopback ports that these tests hold."""

import contextlib
import socket
import subprocess
import sys
import time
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


ENDLESS = "simulate schoko_hexe --games 1e15 --scheduler"


@contextlib.contextmanager
def playing_on(dask):
    """Give the command in a process of its own, once it has sent work to the cluster."""
    words = [sys.executable, "-m", "witchcore", *ENDLESS.split(), dask.scheduler_address]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as command:
        try:
            while not dask.scheduler.total_occupancy:
                assert command.poll() is None
                time.sleep(0.05)
            yield command
        finally:
            command.kill()


def test_a_lost_scheduler_is_one_line():
    with local_cluster(1) as dask, playing_on(dask) as command:
        dask.sync(dask.scheduler.close)
        assert command.stderr.readlines() == ["witchcore: the connection to the Dask scheduler was lost\n"]
        assert command.wait() == 2


def test_without_its_last_worker_the_command_says_that_it_waits():
    with local_cluster(1) as dask, playing_on(dask) as command:
        dask.scale(0)
        assert "has no workers; waiting for one" in command.stderr.readline()
        assert command.poll() is None
