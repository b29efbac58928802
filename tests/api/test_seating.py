"""Runs, batches, the terminal and the browser seat a bot alike: its copies, its resets and its luck."""

import concurrent.futures
import functools
import io
import itertools
import sys

import pytest

import witchcore as wc
from api.common import rows
from witchcore import _core
from witchcore.cli import main
from witchcore.core.players import as_player
from witchcore.match.opponents import Opponents

GAME = wc.SchokoHexe(players=3)
SEED = 5
STOP = 1
#: What each copy of a `Diarist` has been told.
DIARIES = {}


class Diarist:
    def reset(self, seed):
        self.note("reset", seed)

    def act(self, view, move="stop"):
        self.note("move", view.seat)
        return move

    __call__ = act

    def _finish(self, view):
        self.note("finish", view.seat, view.is_terminal)

    def note(self, *entry):
        DIARIES.setdefault(self, []).append(entry)


def act_for(agent, view):
    return agent.act(view)


# Each plays the game of SEED with the bot in seats 1 and 2, and stops at once in seat 0.
def in_a_run(bot):
    GAME.playouts(1, seed=SEED, bots=[lambda view: STOP, bot, bot])


def in_a_batch(bot):
    env = wc.VecEnv(GAME, 1, seed=SEED, opponents=bot, seat=0)
    batch = env.reset()
    while not batch.terminated[0]:
        batch = env.step([STOP])


def in_the_terminal(bot):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys.modules[__name__], "seated", bot, raising=False)
        patch.setattr(sys, "stdin", io.StringIO("stop\n" * 200))
        patch.setattr(sys, "path", list(sys.path))
        words = f"play schoko_hexe --players 3 --seat 0 --seed {SEED} --bots {__name__}:seated"
        assert main(words.split()) == 0


def in_the_browser(bot):
    state = GAME.new_state(SEED)
    opponents = Opponents(state, dict.fromkeys((1, 2), as_player(bot)))
    while not state.is_terminal:
        opponents.move() if state.current_player else state.apply(STOP)
    opponents.finish()


everywhere = pytest.mark.parametrize("place", [in_a_run, in_a_batch, in_the_terminal, in_the_browser])


@pytest.fixture(autouse=True)
def _blank(tmp_path, monkeypatch):
    DIARIES.clear()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


FORMS = {
    "itself": lambda agent: agent,
    "a method": lambda agent: agent.act,
    "a partial of a method": lambda agent: functools.partial(agent.act, move="stop"),
    "an argument of a partial": lambda agent: functools.partial(act_for, agent),
}


@everywhere
@pytest.mark.parametrize("form", FORMS)
def test_each_seat_has_its_own_copy_which_is_reset_once_and_hears_the_end(place, form):
    agent = Diarist()
    place(FORMS[form](agent))
    assert agent not in DIARIES
    for seat, diary in zip((1, 2), sorted(DIARIES.values(), key=lambda diary: diary[1]), strict=True):
        expected = [("reset", _core.private_seed(SEED, seat)), ("move", seat), ("finish", seat, True)]
        assert [entry for entry, _ in itertools.groupby(diary)] == expected
        assert diary.count(expected[0]) == diary.count(expected[2]) == 1


class Holder:
    def __init__(self, agent):
        self.agent = agent

    def __call__(self, view):
        return self.agent(view)


def with_a_reset(agent):
    function = lambda view: "stop"  # noqa: E731
    function.reset = agent.reset
    return function


@pytest.mark.parametrize(
    "make",
    [
        lambda agent: lambda view: agent.act(view),
        lambda agent: lambda view, act=agent.act: act(view),
        lambda agent: eval("lambda view: agent(view)", {"agent": agent}),
        Holder,
        with_a_reset,
        wc.bots.Batched,
        wc.bots.Compiled,
        lambda agent: wc.bots.Batched(agent.act),
        lambda agent: wc.bots.Batched(functools.partial(act_for, agent)),
        lambda agent: wc.bots.Batched(lambda observations, masks: agent.act(observations)),
    ],
)
def test_a_memory_that_cannot_be_copied_and_reset_is_refused(make):
    with pytest.raises(TypeError, match="memory would cross"):
        wc.play(GAME, make(Diarist()))


def test_other_things_with_a_reset_are_left_alone():
    class Counter:
        def reset(self, total=None):
            raise AssertionError

    counter, env, agent = Counter(), wc.VecEnv(GAME, 1), Diarist()

    def searching(view):
        return "stop" if view.playouts(1, bots=agent) else "draw"

    assert wc.play(GAME, [lambda view: counter and env and STOP, searching, "random"], seed=1).is_terminal


class Forwarding(Holder):
    def reset(self, seed):
        self.agent.reset(seed)


@everywhere
def test_a_built_in_bot_that_another_calls_takes_the_seats_luck(place):
    def moves(wrapped):
        inner, made = wc.bots.Random(), []

        def noted(view, move):
            made.append((view.seat, move))
            return move

        class Resetting(Forwarding):
            def __call__(self, view):
                return noted(view, self.agent(view))

        place(Resetting(inner) if wrapped else lambda view: noted(view, inner(view)))
        return made

    assert moves(wrapped=False) == moves(wrapped=True)


def used(bot):
    bot.reset(3)
    return bot


@pytest.mark.parametrize(
    "make",
    [
        wc.bots.Network,
        lambda: wc.bots.Network(seed=1),
        lambda: used(wc.bots.Random()),
        lambda: wc.bots.Batched(lambda _, masks: masks * 1.0),
    ],
)
def test_its_games_repeat_and_differ_from_each_other(make):
    game = wc.WitchsBrew(max_sets=1)
    one, again = (game.playouts(40, seed=1, bots=Holder(make())) for _ in range(2))
    assert rows(one) == rows(again)
    assert (
        len({one.trajectories().actions[one.trajectories().games == row][:20].tobytes() for row in range(40)})
        > 30
    )


def test_that_luck_is_the_same_beside_batches_and_on_an_executor():
    def bots(size):
        return [Holder(wc.bots.Random()), wc.bots.Batched(evenly, size=size), "random"]

    expected = wc.simulate(GAME, 60, seed=1, bots=bots(1))
    assert wc.simulate(GAME, 60, seed=1, bots=bots(16)) == expected
    with concurrent.futures.ThreadPoolExecutor(2) as threads:
        assert wc.simulate(GAME, 60, seed=1, bots=bots(4), executor=threads) == expected


def evenly(observations, masks):
    return masks * 1.0


def test_samples_get_luck_of_their_own_which_the_run_repeats():
    def tries():
        inner, moves = wc.bots.Random(), []

        def bot(view):
            moves.append([inner(wc.WitchsBrew().new_state(1).view()), inner(view.sample(1).view())])
            return STOP

        wc.play(GAME, bot, seed=1)
        return moves

    first = tries()
    assert first == tries()
    assert len({elsewhere for elsewhere, _ in first}) > 1


def test_samples_and_playouts_without_a_seed_take_the_seats_luck():
    def drawn(seed):
        seeds = []

        def bot(view):
            world = view.sample()
            seeds.extend([world.seed, view.playouts(1).seed, world.playouts(1).seed])
            return view.legal_actions()[0]

        wc.simulate(wc.BrewAndFool(), 2, bots=bot, seed=seed)
        return seeds

    first = drawn(1)
    assert first == drawn(1)
    assert len(set(first)) == len(first)
    assert not set(first) & set(drawn(2))
    view = GAME.new_state(1).view()
    assert view.sample().seed != view.sample().seed


def test_the_luck_is_the_seats_private_seed_and_ends_with_the_move():
    heard = {}
    wc.play(GAME, lambda view: heard.update({view.seat: (view._luck(), view)}) or STOP, seed=SEED)
    for seat, (luck, view) in heard.items():
        assert luck == (_core.private_seed(SEED, seat), True)
        assert view._luck() is None


def test_that_luck_is_the_same_in_an_isolated_bot(tmp_path, capsys):
    (tmp_path / "mine.py").write_text(
        "import witchcore as wc\ninner = wc.bots.Random()\nbot = lambda view: inner(view)\n"
    )
    words = "tournament schoko_hexe mine.py:bot random --games 40 --seed 1 --json"
    results = []
    for flags in ("", "--isolate"):
        assert main(f"{words} {flags}".split()) == 0
        results.append(capsys.readouterr().out)
    assert results[0] == results[1]
