"""The built-in bots, and what a run does with a user's bot."""

import pickle
import re
import threading
from collections import Counter

import numpy as np
import pytest

import witchcore as wc
from api.common import ONE_OF_EACH, first_legal, name_of, rows
from support import walk

GAME = wc.SchokoHexe(players=3)
RUNS = {
    "playouts": lambda bot: GAME.playouts(50, seed=8, bots=["random", bot, "random"]),
    "simulate": lambda bot: wc.simulate(GAME, 50, seed=8, bots=["random", bot, "random"]),
    "tournament": lambda bot: wc.tournament(GAME, {"base": "random", "mine": bot}, games=150, seed=8),
}


def test_names_give_bots():
    names = ("random", " Heuristic", "mcts:5000", "perfect")
    assert [repr(wc.bots.named(name)) for name in names] == [
        *("Random()", "Heuristic()", "Mcts(iterations=5000)", "Perfect()")
    ]
    assert wc.bots.named("mcts").iterations == wc.bots.Mcts().iterations


@pytest.mark.parametrize(
    ("bots", "error", "message"),
    [
        ("heuristc", wc.OptionError, "did you mean 'heuristic'"),
        ("random:3", wc.OptionError, "no bot"),
        ("mcts:", wc.OptionError, "iterations"),
        ("mcts:-1", wc.OptionError, "iterations"),
        ("perfect", wc.OptionError, "(?i)two.player"),
        (["random"] * 2, wc.OptionError, "list of 3"),
        (["random", None, "random"], TypeError, "a bot must be"),
        (wc.bots.Random, TypeError, r"Random\(\)"),
        (3, TypeError, "a bot must be"),
    ],
)
def test_bad_bots_are_refused(bots, error, message):
    with pytest.raises(error, match=message):
        GAME.playouts(1, bots=bots)


@pytest.mark.parametrize("make", [wc.bots.Random, wc.bots.Heuristic, lambda seed: wc.bots.Mcts(5, seed)])
def test_a_built_in_move_depends_only_on_the_seed_and_the_view(game, make):
    views = [state.view() for state in walk(game.new_state(1)) if not state.is_terminal][:40:4]
    bot = make(3)
    moves = [bot(view) for view in views]
    assert all(move in view.legal_actions() for move, view in zip(moves, views, strict=True))
    for twin in (bot, make(3), pickle.loads(pickle.dumps(bot))):
        assert [twin(pickle.loads(pickle.dumps(view))) for view in reversed(views)] == moves[::-1]


def test_random_is_uniform_over_seeds_and_over_games():
    game = wc.WitchsBrew()
    view, bot = game.new_state(1).view(), wc.bots.Random()
    over_seeds = [wc.bots.Random(seed)(view) for seed in range(2400)]
    over_games = [bot.reset(seed) or bot(view) for seed in range(2400)]
    for moves in (Counter(over_seeds), Counter(over_games)):
        assert sorted(moves) == view.legal_actions()
        assert 145 < min(moves.values()) <= max(moves.values()) < 255


def test_a_bots_own_seed_changes_its_games_and_is_kept():
    plain, one, again, two = (
        rows(GAME.playouts(40, seed=1, bots=wc.bots.Random(seed))) for seed in (None, 1, 1, 2)
    )
    assert plain != one == again != two


def test_the_heuristic_beats_random(game):
    standings = wc.tournament(game, {"heuristic": "heuristic", "random": "random"}, games=1200, seed=1)
    assert standings.difference("heuristic", "random").low > 0


@pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)
def test_a_small_search_beats_random(game):
    games = {"schoko_hexe": 1200, "tricks_and_wits": 160}.get(game.name, 32)
    standings = wc.tournament(game, {"search": "mcts:20", "random": "random"}, games=games, seed=1)
    assert standings["search"].mean_return_ci[0] > 0


def test_a_subclass_that_changes_the_move_is_obeyed():
    class Stopper(wc.bots.Random):
        def __call__(self, view):
            return "stop"

    assert "draw" not in wc.play(GAME, Stopper(), seed=1).history()


@pytest.mark.parametrize("answer", [1, np.int8(1), np.uint64(1), "stop", np.str_("stop")], ids=repr)
def test_a_bot_answers_with_an_id_or_a_name(answer):
    assert set(wc.play(GAME, lambda view: answer, seed=1).history()) & set(GAME.actions) == {"stop"}


def test_each_seat_resets_its_own_copy_before_each_game():
    log = []

    class Remembering:
        seat = seed = None

        def reset(self, seed):
            self.seat, self.seed = None, seed
            log.append(seed)

        def __call__(self, view):
            assert self.seed is not None
            assert self.seat in (None, view.seat)
            self.seat = view.seat
            return "stop"

    bot = Remembering()
    GAME.playouts(4, seed=1, bots=bot)
    GAME.playouts(1, seed=1, start=3, bots=[bot] * 3)
    assert len(set(log)) == 12
    assert log[-3:] == log[-6:-3]
    assert bot.seed is None


@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_a_python_bot_runs_on_the_calling_thread_and_only_on_its_turn(run):
    calls = set()
    run(
        lambda view: calls.add((threading.get_ident(), view.seat == view.current_player)) or first_legal(view)
    )
    assert calls == {(threading.get_ident(), True)}


@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (lambda: 1 / 0, ZeroDivisionError),
        # What `next` raises when a bot looks for a move that is not on offer.
        (lambda: next(iter(())), StopIteration),
        (lambda: "accept", wc.IllegalActionError),
        (lambda: -1, wc.IllegalActionError),
        (lambda: None, TypeError),
        (lambda: 1.0, TypeError),
        (lambda: True, TypeError),
    ],
)
def test_a_failing_bot_stops_the_run_with_a_note_that_reproduces_it(run, fault, error):
    failed_at = []

    def bot(view):
        if view.seat == 1 and sum(view.table.held.values()) == 4:
            failed_at.append(view)
            return fault()
        return "draw"

    with pytest.raises(error) as caught:
        run(bot)
    note = caught.value.__notes__[0]
    assert "seat 1" in note
    call = re.search(r"play\(.*\)", note)[0]
    with pytest.raises(error):
        eval(call, {"play": wc.play, "game": GAME, "bots": ["random", bot, "random"]})
    assert failed_at[0] == failed_at[1]


def test_a_failing_reset_names_its_seat():
    class Unready:
        __call__ = staticmethod(first_legal)

        def reset(self, seed):
            raise KeyError(seed)

    with pytest.raises(KeyError) as caught:
        wc.play(GAME, ["random", "random", Unready()], seed=4, start=6)
    assert "seat 2, with seed 4, in game 6" in caught.value.__notes__[0]


@pytest.mark.parametrize(
    ("bot", "name"),
    [
        (wc.bots.Expert(), "iterations"),
        (wc.bots.Heuristic(), "iterations"),
        (type("Mine", (wc.bots.Expert,), {})(), "iterations"),
        (wc.bots.Mcts(), "iteration"),
        (wc.bots.Perfect(), "seed"),
        (wc.bots.Network(), "source"),
        (wc.bots.Network(), "simulations"),
        (wc.bots.Batched(print), "seed"),
    ],
)
def test_a_setting_that_would_do_nothing_is_refused(bot, name):
    with pytest.raises(AttributeError, match=f"{name} cannot be set"):
        setattr(bot, name, 5)


def test_a_changed_setting_is_checked_and_used_from_the_next_run_on():
    bot = wc.bots.Mcts(2)
    before = GAME.playouts(5, seed=1, bots=bot)
    bot.iterations, bot.seed = 9, 4
    assert rows(GAME.playouts(5, seed=1, bots=bot)) == rows(GAME.playouts(5, seed=1, bots=wc.bots.Mcts(9, 4)))
    for run in (before, pickle.loads(pickle.dumps(before))):
        assert run.replay(0).history() == wc.play(GAME, "mcts:2", seed=1).history()
    with pytest.raises(wc.OptionError, match="iterations"):
        bot.iterations = 0
