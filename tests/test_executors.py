"""`executor=` gives exactly the local result: on threads, processes and a loopback Dask cluster."""

import asyncio
import contextlib
import multiprocessing
import shutil
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

import witchcore as wc
from api.common import first_legal
from support.programs import Scripts
from witchcore._base import checks
from witchcore.bots.process import Process
from witchcore.cli.bot_loading import load_bot

GAME = wc.load("schoko_hexe", players=3)

# Workers cannot import a test module, so their bots come from a file, as the command's do.
BOTS = """\
import itertools, multiprocessing, os, random, signal

moves = itertools.count()

class Moody:
    def reset(self, seed):
        self.rng = random.Random(seed)

    def __call__(self, view):
        return self.rng.choice(view.legal_actions())

def fatal(view):
    # Kills the one worker that first gets this far, and never the tests' own process.
    if next(moves) == 500 and multiprocessing.parent_process():
        try:
            os.mkdir(__file__ + ".killed")
        except FileExistsError:
            pass
        else:
            os.kill(os.getpid(), signal.SIGKILL)
    return view.legal_actions()[len(view.events()) % 2]

def broken(view):
    return 1 / 0
"""


def process_pool():
    return ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))


@contextlib.contextmanager
def dask_client():
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture(scope="module")
def dask():
    with dask_client() as client:
        yield client


@pytest.fixture(scope="module")
def processes():
    with process_pool() as pool:
        yield pool


@pytest.fixture(scope="module")
def threads():
    with ThreadPoolExecutor(2) as pool:
        yield pool


@pytest.fixture(params=["threads", "processes", "dask"])
def executor(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def bot(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "bots.py").write_text(BOTS)
    return lambda name: load_bot(f"{tmp_path / 'bots.py'}:{name}")


def simulation(bot, **how):
    return wc.simulate(GAME, 601, bots=[bot, "heuristic", "random"], seed=1, **how).to_dict()


def tournament(bot, **how):
    standings = wc.tournament(GAME, {"a": bot, "b": "heuristic"}, games=601, seed=1, **how)
    return standings.to_dict(), standings.difference("a", "b")


@pytest.mark.parametrize("name", wc.games())
def test_every_game_gives_the_local_report(executor, name):
    game = wc.load(name)
    assert wc.simulate(game, 1001, seed=2, executor=executor) == wc.simulate(game, 1001, seed=2)


@pytest.mark.parametrize("work", [simulation, tournament])
def test_python_bots_give_the_local_result(executor, bot, work):
    assert work(bot("Moody"), executor=executor) == work(bot("Moody"))


def test_records_and_early_stopping_give_the_local_games_in_order(executor, bot, tmp_path):
    def recorded(name, **how):
        results = (
            simulation(bot("Moody"), records=tmp_path / f"{name}.simulated", **how),
            tournament(bot("Moody"), records=tmp_path / f"{name}.contested", until="decided", **how),
        )
        return results, [path.read_text() for path in sorted(tmp_path.glob(f"{name}.*"))]

    assert recorded("there", executor=executor) == recorded("here")


def test_a_process_bot_gives_the_local_result_and_leaves_no_process(executor, tmp_path):
    scripts = Scripts(tmp_path)
    program, how = Process(scripts.command("answer()"), timeout=30), {"seed": 1, "executor": executor}
    there = wc.simulate(GAME, 12, bots=[program, "random", "random"], **how)
    assert there == wc.simulate(GAME, 12, bots=[first_legal, "random", "random"], seed=1)
    assert not scripts.survivors()


def test_a_file_bot_needs_no_file_on_the_worker(executor, bot, tmp_path):
    moody = bot("Moody")
    (tmp_path / "bots.py").unlink()
    assert simulation(moody, executor=executor) == simulation(moody)


def test_a_bots_error_comes_back_and_the_executor_lives_on(executor, bot):
    with pytest.raises(wc.WitchcoreError, match="ZeroDivisionError") as caught:
        simulation(bot("broken"), executor=executor)
    assert "seat 0, with seed 1, in game" in caught.value.__notes__[0]
    assert executor.submit(abs, -3).result() == 3


@pytest.mark.parametrize("work", [simulation, tournament])
def test_dask_survives_a_killed_worker(dask, bot, tmp_path, work):
    assert work(bot("fatal"), executor=dask) == work(bot("fatal"))
    assert (tmp_path / "bots.py.killed").exists()


def test_a_result_counts_although_its_worker_left_while_it_was_on_its_way():
    how = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, **how) as cluster, Client(cluster, set_as_default=False) as client:
        scheduler = cluster.scheduler

        async def gather_and_lose_the_worker(keys, **_):
            reply = await scheduler.gather(keys)
            await scheduler.remove_worker(*scheduler.workers, stimulus_id="it left")
            while client.futures[keys[0]].status != "lost":
                await asyncio.sleep(0.01)
            return reply

        scheduler.handlers["gather"] = gather_and_lose_the_worker
        assert wc.simulate(GAME, 1, seed=1, executor=client) == wc.simulate(GAME, 1, seed=1)
        assert not scheduler.workers


@pytest.mark.parametrize("kind", [StopIteration, OSError])
def test_an_error_of_any_kind_comes_back_from_dask_as_it_is(dask, kind):
    def failing(_view):
        raise kind("the bot's own")

    with pytest.raises(kind, match="the bot's own"):
        wc.simulate(GAME, 1, bots=failing, executor=dask)


@pytest.mark.parametrize("work", [simulation, tournament])
def test_a_process_pool_that_loses_a_worker_is_finished_here(bot, work):
    with process_pool() as pool, pytest.warns(RuntimeWarning, match="lost a worker"):
        result = work(bot("fatal"), executor=pool)
    assert result == work(bot("fatal"))


class CountingPool(ThreadPoolExecutor):
    """Notes how many tasks are unfinished at each submission. None starts until four have been sent."""

    def __init__(self):
        self.filled = threading.Event()
        self.sent, self.unfinished = [], []
        super().__init__(2, initializer=self.filled.wait, initargs=(10,))

    def submit(self, *arguments):
        self.sent.append(super().submit(*arguments))
        self.unfinished.append(sum(not future.done() for future in self.sent))
        if len(self.sent) == 4:
            self.filled.set()
        return self.sent[-1]


def test_work_in_flight_is_bounded():
    with CountingPool() as pool:
        wc.simulate(GAME, 1_000_000, executor=pool)
    assert len(pool.sent) > 4
    assert max(pool.unfinished) == 4


def test_tasks_get_the_threads_asked_for_and_not_the_clients(threads, monkeypatch):
    asked, cores = [], checks.threads
    monkeypatch.setattr(checks, "threads", lambda value: asked.append((value, here())) or cores(value))
    wc.simulate(GAME, 10, threads=1000, executor=threads)
    assert [where for value, where in asked if value == 1000] == [False]


def here():
    return threading.current_thread() is threading.main_thread()


OTHER_ENGINES = {
    "has witchcore 0.0.1, and this run needs": "wc.__version__ = '0.0.1'",
    "plays other games": "wc.bots.Heuristic._native = wc.bots.Random._native",
}


@pytest.mark.parametrize(("message", "change"), OTHER_ENGINES.items())
def test_workers_with_another_engine_are_refused(message, change, tmp_path):
    setup = (f"import witchcore as wc; {change}", {})
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), exec, setup) as pool:
        for work in (simulation, tournament):
            with pytest.raises(wc.OptionError, match=message):
                work("random", executor=pool, records=tmp_path / "games.jsonl")
    assert not list(tmp_path.iterdir())


def test_one_worker_of_a_cluster_with_another_version_is_enough(dask):
    def set_version(version):
        dask.run(exec, f"import witchcore; witchcore.__version__ = {version!r}", {}, workers=[worker])

    dask.wait_for_workers(2)
    worker = max(dask.nthreads())
    set_version("0.0.1")
    try:
        with pytest.raises(wc.OptionError, match=r"has witchcore 0\.0\.1"):
            simulation("random", executor=dask)
    finally:
        set_version(wc.__version__)


def test_each_file_brings_its_own_neighbours_as_they_were_read(executor, tmp_path):
    def entrant(folder, pick):
        (folder := tmp_path / folder).joinpath("parts").mkdir(parents=True)
        (folder / "bot.py").write_text(
            "def bot(view):\n    from parts import tuning\n    return view.legal_actions()[tuning.PICK]"
        )
        (folder / "parts/tuning.py").write_text(f"PICK = {pick}")
        bot = load_bot(f"{folder}/bot.py:bot")
        shutil.rmtree(folder)
        return bot

    def plain(pick):
        return lambda view: view.legal_actions()[pick]

    # The second round finds the workers warm, and the files edited.
    for old, new in ((0, -1), (-1, 0)):
        bots = [entrant("old", old), entrant("new", new), "random"]
        there = wc.simulate(GAME, 50, bots=bots, seed=1, executor=executor)
        here = wc.simulate(GAME, 50, bots=[plain(old), plain(new), "random"], seed=1)
        assert there.to_dict() | {"bots": None} == here.to_dict() | {"bots": None}


def test_what_is_no_executor():
    with pytest.raises(TypeError, match="Executor or a Dask Client"):
        wc.simulate(GAME, 1, executor="pool")
