"""What a bot is handed, how it is copied, and calls that come at awkward moments."""

import contextlib
import copy
import itertools
import pickle
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

import witchcore as wc
from api.common import rows, run_python
from witchcore import _core

GAME = wc.WitchsBrew()
GOLDEN = 0x9E3779B97F4A7C15


class Listening:
    """Plays its first legal move, and tells the class what it is given."""

    seeds = []  # noqa: RUF012
    copies = 0

    def reset(self, seed):
        self.seeds.append(seed)

    def __call__(self, view):
        return view.legal_actions()[0]

    def __deepcopy__(self, memo):
        Listening.copies += 1
        return Listening()


@pytest.fixture(autouse=True)
def _forget():
    Listening.seeds, Listening.copies = [], 0


RUNS = {
    "playouts": lambda bots: GAME.playouts(1, seed=9, bots=bots),
    "play": lambda bots: wc.play(GAME, bots, seed=9),
    "simulate": lambda bots: wc.simulate(GAME, 1, seed=9, bots=bots),
    "VecEnv": lambda bots: wc.VecEnv(GAME, 1, seed=9, opponents=bots[:3], seat=3).reset(),
}


@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_a_bots_seed_leads_to_no_other_seat(run):
    run([Listening(), "heuristic", Listening(), "heuristic"])
    secrets = {9, *(_core.bot_seed(9, seat) for seat in range(4))}
    for own, other in itertools.permutations(Listening.seeds):
        assert not {(own + places * GOLDEN) % 2**64 for places in range(-6, 7)} & {other, *secrets}
    assert len(Listening.seeds) == 2


def test_a_subclass_of_a_built_in_bot_that_hears_its_seed_gets_a_private_one():
    class Curious(wc.bots.Random):
        def reset(self, seed):
            Listening.seeds.append(seed)
            super().reset(seed)

    wc.play(GAME, [Curious(), "random", "random", "random"], seed=9)
    assert Listening.seeds == [_core.private_seed(9, 0)] != [_core.bot_seed(9, 0)]


def test_built_in_bots_play_the_same_beside_a_python_bot():
    history = wc.play(GAME, "heuristic", seed=4).history()

    def repeating(view):
        return history[len(view.events())]

    assert wc.play(GAME, ["heuristic", repeating, "heuristic", "heuristic"], seed=4).history() == history


def test_a_bot_with_a_memory_is_copied_once_for_each_seat_of_a_run():
    game = wc.SchokoHexe(players=4)
    wc.tournament(game, {"mine": Listening(), "theirs": "random"}, games=320, seed=1)
    assert Listening.copies == 4
    wc.simulate(game, 320, bots=[Listening(), "random", "random", "random"], seed=1)
    assert Listening.copies == 5


def test_a_failed_copy_says_why_it_was_made():
    class Unique:
        __call__ = reset = print
        handle = None

    bot = Unique()
    bot.handle = threading.Lock()
    with pytest.raises(TypeError) as caught:
        wc.play(GAME, bot, seed=1)
    assert "copied for each seat" in caught.value.__notes__[0]


@pytest.mark.parametrize(
    "run",
    [
        "wc.tournament(game, {'a': bot, 'b': 'random'}, games=4, seed=5)",
        "game.playouts(4, bots=bot, seed=5)",
        "wc.VecEnv(game, 4, opponents=bot, seed=5).reset()",
    ],
)
def test_a_bot_that_exits_is_heard(run):
    program = f"import sys, witchcore as wc; game, bot = wc.SchokoHexe(), lambda view: sys.exit(0); {run}"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 1
    assert "A bot called sys.exit(0). From the bot in seat" in done.stderr


@contextlib.contextmanager
def on_a_timer(handler, seconds, *, repeats=False):
    # The timer of CPU time, since the tests' own time limit uses the other.
    before = signal.signal(signal.SIGPROF, lambda *_: handler())
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds if repeats else 0)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def test_a_signal_handler_that_uses_a_busy_batch_gets_an_error():
    env = wc.VecEnv(GAME, 4, seed=1, opponents="mcts:1000000", threads=1)
    with (
        on_a_timer(lambda: pickle.dumps(env), 0.05),
        pytest.raises(RuntimeError, match="middle of another call"),
    ):
        env.reset()
    assert len(pickle.loads(pickle.dumps(env))) == 4


def test_a_signal_handler_can_read_a_table_that_is_being_built():
    state, seen, views = GAME.new_state(1), [], [GAME.new_state(1).view()]
    deadline = time.monotonic() + 60
    with on_a_timer(lambda: seen.append(str(views[0].table)), 0.002, repeats=True):
        while len(seen) < 30 and time.monotonic() < deadline:
            views[0] = wc.WitchsBrew().new_state(1).view()
            str(views[0].table)
    assert set(seen) == {str(state.view().table)}


class Interrupt(KeyboardInterrupt):
    pass


def interrupt():
    raise Interrupt


@pytest.mark.parametrize(
    "bot",
    [
        wc.bots.Batched(lambda _, masks: masks.argmax(axis=1)),
        wc.bots.Compiled(lambda observation, mask, rng: np.argmax(mask)),
    ],
    ids=repr,
)
def test_ctrl_c_stops_a_fast_bot(bot):
    wc.play(GAME, bot, seed=1)
    with on_a_timer(interrupt, 0.1), pytest.raises(Interrupt):
        GAME.playouts(10**7, bots=bot, seed=1)


def test_a_forked_process_draws_seeds_of_its_own():
    program = """
        import os
        game = wc.SchokoHexe()
        game.new_state()
        is_parent = os.fork()
        if is_parent:
            os.wait()
        print(game.new_state().seed)
    """
    assert len(set(run_python(program).split())) == 2


class Counting(wc.VecEnv):
    def __init__(self, label):
        super().__init__(wc.SchokoHexe(), 2, seed=1)
        self.label = label


@pytest.mark.parametrize("twin", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copied_batch_keeps_its_class_and_attributes(twin):
    env = Counting("mine")
    env.reset()
    other = twin(env)
    assert (type(other), other.label) == (Counting, "mine")
    assert other.state(1).history() == env.state(1).history()


def test_the_memory_of_a_run_counts_the_moves_that_it_keeps():
    with pytest.raises(MemoryError) as kept:
        GAME.playouts(2**40, bots=Listening())
    with pytest.raises(MemoryError) as played_again:
        GAME.playouts(2**40)
    more, fewer = (float(str(error.value).split()[4].replace(",", "")) for error in (kept, played_again))
    assert more > 10 * fewer


def test_a_run_with_python_bots_pickles_without_them():
    run = GAME.playouts(3, seed=1, bots=lambda view: view.legal_actions()[-1])
    twin = pickle.loads(pickle.dumps(run))
    assert (rows(twin), twin.replay(2).history()) == (rows(run), run.replay(2).history())
