"""Batched and compiled bots play the games that a Python function plays, everywhere that it can."""

import concurrent.futures
import copy
import ctypes
import functools
import pickle
import subprocess
import sys

import numba
import numpy as np
import pytest

import witchcore as wc
from api.common import ONE_OF_EACH, name_of, rows

GAME = wc.SchokoHexe(players=3)
DRAW, STOP = 0, 1
each_game = pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)


# One rule for any game, in three forms: the observation's bytes choose among the legal moves.
def plain(view):
    legal = view.legal_actions()
    return legal[int(view.observation().sum()) % len(legal)]


def in_bulk(observations, masks):
    rank = observations.sum(axis=1, dtype=np.int64) % masks.sum(axis=1)
    return (masks.cumsum(axis=1) > rank[:, None]).argmax(axis=1)


@functools.cache
def compiled_for(game):
    total = " + ".join(f"observation.{field}.sum()" for field in game.observation_layout)
    source = f"lambda observation, mask, rng: np.flatnonzero(mask)[np.int64({total}) % mask.sum()]"
    return wc.bots.Compiled(eval(source, {"np": np}))


@wc.bots.Compiled
def cautious(observation, mask, rng):
    return STOP if observation.held.sum() >= 2 else DRAW


@wc.bots.Batched
def cautious_in_bulk(observations, masks):
    return np.where(GAME.unpack(observations)["held"].sum(axis=1) >= 2, STOP, DRAW)


def cautious_view(view):
    return "stop" if sum(view.table.held.values()) >= 2 else "draw"


@wc.bots.Compiled
def tossing(observation, mask, rng):
    return np.int64(rng % np.uint64(2))


@wc.bots.Batched
def evenly(observations, masks):
    return np.ones(masks.shape)


forms = pytest.mark.parametrize("bot", [cautious, cautious_in_bulk], ids=repr)


@each_game
def test_three_forms_of_one_rule_play_the_same_games(game):
    expected = game.playouts(40, seed=5, start=2, bots=plain)
    for size in (1, 7, 1024):
        assert rows(game.playouts(40, seed=5, start=2, bots=wc.bots.Batched(in_bulk, size=size))) == rows(
            expected
        )
    for threads in (1, 2):
        got = game.playouts(140, seed=5, start=2, bots=compiled_for(game), threads=threads)
        assert rows(got)[:40] == rows(expected)
    assert got.replay(39).history() == expected.replay(39).history()


@each_game
def test_all_kinds_mix_at_one_table(game):
    kinds = [wc.bots.Batched(in_bulk, size=5), compiled_for(game), plain, wc.bots.Batched(in_bulk, size=3)]
    for turn in range(4):
        mixed = ["mcts:3", *(kinds * 2)[turn : turn + game.players - 1]]
        alike = ["mcts:3", *[plain] * (game.players - 1)]
        assert rows(game.playouts(8, seed=1, bots=mixed)) == rows(game.playouts(8, seed=1, bots=alike))


@forms
def test_in_every_kind_of_run(bot):
    assert wc.play(GAME, bot, seed=3).history() == wc.play(GAME, cautious_view, seed=3).history()
    assert wc.simulate(GAME, 300, bots=bot, seed=3) == wc.simulate(GAME, 300, bots=cautious_view, seed=3)
    ours, theirs = (
        wc.tournament(GAME, {"mine": each, "a": "heuristic", "b": "random"}, games=90, seed=3)
        for each in (bot, cautious_view)
    )
    assert ours.to_dict() == theirs.to_dict()
    view = GAME.new_state(1).view()
    assert GAME.actions[bot(view)] == cautious_view(view)
    assert rows(view.playouts(50, seed=1, bots=bot)) == rows(view.playouts(50, seed=1, bots=cautious_view))


def test_several_different_ones_as_opponents_of_a_batch():
    game = wc.SchokoHexe(players=5)
    bulk = [wc.bots.Batched(in_bulk, size=size) for size in (3, 64)]
    ours = wc.VecEnv(game, 20, seed=2, opponents=[*bulk, compiled_for(game), plain])
    theirs = wc.VecEnv(game, 20, seed=2, opponents=plain)
    got, expected = ours.reset(), theirs.reset()
    for _ in range(40):
        assert all(map(np.array_equal, got, expected))
        got, expected = (env.step(np.arange(20) % 2) for env in (ours, theirs))
    assert ours.final_state(0).history() == theirs.final_state(0).history()


@forms
def test_they_pickle_though_a_decorator_took_their_functions_name(bot):
    expected = rows(GAME.playouts(20, seed=1, bots=bot))
    for twin in (pickle.loads(pickle.dumps(bot)), copy.deepcopy(bot)):
        assert rows(GAME.playouts(20, seed=1, bots=twin)) == expected
    with concurrent.futures.ProcessPoolExecutor(1) as pool:
        assert wc.simulate(GAME, 50, bots=bot, seed=1, executor=pool) == wc.simulate(
            GAME, 50, bots=bot, seed=1
        )


@pytest.mark.parametrize("bot", [tossing, evenly], ids=repr)
def test_their_randomness_is_fair_and_depends_on_the_game_alone(bot):
    whole = GAME.playouts(400, seed=1, bots=bot)
    assert rows(GAME.playouts(3, seed=1, start=397, bots=bot, threads=1)) == rows(whole)[-3:]
    assert 0.47 < whole.trajectories().actions.mean() < 0.53

    class Forwarding:
        def __init__(self):
            self.inner = copy.copy(bot)

        def reset(self, seed):
            self.inner.reset(seed)

        def __call__(self, view):
            return self.inner(view)

    assert rows(GAME.playouts(5, seed=1, bots=Forwarding())) == rows(whole)[:5]


def test_weights_whose_sum_would_overflow_are_followed_too():
    small, huge = (
        wc.SchokoHexe().playouts(50, seed=1, bots=wc.bots.Batched(lambda _, masks, size=size: masks * size))
        for size in (1.0, 1e308)
    )
    assert small.decisions.tolist() == huge.decisions.tolist()


def test_weights_are_followed_among_the_legal_moves_only():
    game = wc.WitchsBrew()
    weights = np.full(len(game.actions), 100, np.float32)
    weights[:12] = [3, 1, *[0] * 10]
    bot, view = wc.bots.Batched(lambda _, masks: weights[None]), game.new_state(1).view()
    moves = np.bincount([bot.reset(seed) or bot(view) for seed in range(2000)])
    assert len(moves) == 2
    assert 1420 < moves[0] < 1580


def test_batches_stay_full_while_games_end():
    sizes = [[], []]

    def counting(index):
        return lambda _, masks: sizes[index].append(len(masks)) or np.ones(masks.shape)

    bots = [wc.bots.Batched(counting(0), size=16), "heuristic", wc.bots.Batched(counting(1), size=8)]
    GAME.playouts(1000, seed=1, bots=bots)
    for seen, size in zip(sizes, (16, 8), strict=True):
        assert max(seen) == size
        assert set(seen[: len(seen) * 9 // 10]) == {size}


def test_a_policy_may_keep_and_change_what_it_is_given():
    seen = []

    def policy(observations, masks):
        seen.append((observations, observations.copy()))
        masks[:] = False
        return [STOP] * len(masks)

    GAME.playouts(10, seed=1, bots=wc.bots.Batched(policy))
    assert len(seen) > 5
    assert all(np.array_equal(*pair) for pair in seen)


def stops_with(error, bot, words):
    """Check that each kind of run raises with the seat, the seed and the game."""
    bots = ["random", bot, "random"]
    runs = [
        lambda: GAME.playouts(200, seed=7, bots=bots),
        lambda: wc.simulate(GAME, 200, seed=7, bots=bots),
        lambda: wc.play(GAME, bots, seed=7),
    ]
    for run in runs:
        with pytest.raises(error, match=words) as caught:
            run()
        assert "seat 1, with seed 7, in game " in caught.value.__notes__[0]
    env = wc.VecEnv(GAME, 30, seed=7, opponents=bot, seat=2)
    with pytest.raises(error, match=words) as caught:
        env.reset()
    assert "of lane" in caught.value.__notes__[0]
    entrants = {"bad": bot, "good": "random"}
    faults = wc.tournament(GAME, entrants, games=6, seed=1, on_error="random").faults
    assert faults["bad"] > 0 == faults["good"]


@pytest.mark.parametrize(
    ("answer", "error", "words"),
    [
        (lambda n: np.zeros(n + 1, int), wc.IllegalActionError, "must return integer ids"),
        (lambda n: np.ones((n, 3)), wc.IllegalActionError, r"not float64 of the shape \(\d+, 3\)"),
        (lambda n: np.zeros(n), TypeError, "not float64"),
        (lambda n: np.ones((n, 2), bool), TypeError, "not bool"),
        (lambda n: ["stop"] * n, TypeError, "must return"),
        (lambda n: None, TypeError, "not None"),
        (lambda n: np.full(n, 256), wc.IllegalActionError, "cannot play 256"),
        (lambda n: np.full(n, -1), wc.IllegalActionError, "cannot play -1"),
        (lambda n: np.tile([1, np.nan], (n, 1)), wc.IllegalActionError, "action 1 has NaN"),
        (lambda n: np.tile([-0.5, 1], (n, 1)), wc.IllegalActionError, "not negative"),
        (lambda n: np.tile([np.inf, 1], (n, 1)), wc.IllegalActionError, "finite"),
        (lambda n: np.zeros((n, 2)), wc.IllegalActionError, "no legal move has any weight"),
        (lambda n: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_a_bad_answer_from_a_batched_bot(answer, error, words):
    stops_with(error, wc.bots.Batched(lambda _, masks: answer(len(masks))), words)


def test_the_game_that_is_blamed_is_one_that_fails():
    def policy(observations, masks):
        if (GAME.unpack(observations)["held"].sum(axis=1) == 5).any():
            raise KeyError("five")
        return np.zeros(len(masks), int)

    with pytest.raises(KeyError) as caught:
        GAME.playouts(300, seed=1, bots=wc.bots.Batched(policy))
    call = caught.value.__notes__[0].partition(": ")[2]
    with pytest.raises(KeyError):
        eval(call, {"play": wc.play, "game": GAME, "bots": wc.bots.Batched(policy)})
    by_size = (
        wc.tournament(
            GAME,
            {"a": wc.bots.Batched(policy, size=size), "b": "random"},
            games=60,
            seed=1,
            on_error="random",
        )
        for size in (1, 50)
    )
    assert next(by_size).to_dict() == next(by_size).to_dict()


@numba.njit
def far_beyond(array):
    return array[10**9]


def refusing(observation, mask, rng):
    if mask[0]:
        raise ValueError("no, thank you")
    return 0


@pytest.mark.parametrize(
    ("function", "error", "words"),
    [
        (lambda observation, mask, rng: 2, wc.IllegalActionError, "cannot play 2"),
        (lambda observation, mask, rng: 2**32, wc.IllegalActionError, "cannot play"),
        (lambda observation, mask, rng: observation.held[6], IndexError, "out of bounds"),
        (lambda observation, mask, rng: far_beyond(observation.held), IndexError, "out of bounds"),
        (refusing, ValueError, "no, thank you"),
        (lambda observation, mask, rng: observation.hold, wc.BotError, "Numba cannot compile"),
        (lambda observation, mask, rng: "stop", wc.BotError, "must return an integer id"),
        (lambda view: 0, wc.BotError, "Numba cannot compile"),
    ],
)
def test_a_failing_compiled_bot(function, error, words):
    stops_with(error, wc.bots.Compiled(function), words)


def test_a_stored_run_refuses_a_game_that_comes_out_differently():
    unseeded = wc.bots.Compiled(lambda observation, mask, rng: np.random.randint(2))
    run = GAME.playouts(100, seed=1, bots=unseeded)
    for again in (run.trajectories, lambda: list(map(run.replay, range(100)))):
        with pytest.raises(wc.RecordError, match="came out differently"):
            again()


def test_a_bot_in_c(tmp_path):
    held = GAME.observation_layout["held"].slice
    (tmp_path / "bot.c").write_text(f"""
        #include <stdint.h>
        int32_t cautious(const uint8_t *observation, const uint8_t *mask, uint64_t rng) {{
            int held = 0;
            for (int i = {held.start}; i < {held.stop}; i++) held += observation[i];
            return held >= 2 && mask[{STOP}] ? {STOP} : {DRAW};
        }}
        int32_t wrong(const uint8_t *observation, const uint8_t *mask, uint64_t rng) {{ return -7; }}
    """)
    subprocess.run(["cc", "-shared", "-fPIC", "-o", "bot.so", "bot.c"], cwd=tmp_path, check=True)
    library = ctypes.CDLL(str(tmp_path / "bot.so"))
    bot = wc.bots.Compiled.from_pointer(library.cautious)
    assert rows(GAME.playouts(300, seed=1, bots=bot)) == rows(GAME.playouts(300, seed=1, bots=cautious_view))
    stops_with(wc.IllegalActionError, wc.bots.Compiled.from_pointer(library.wrong), "cannot play -7")
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(bot)


@pytest.mark.parametrize(
    ("make", "error"),
    [
        (lambda: wc.bots.Batched("random"), TypeError),
        (lambda: wc.bots.Batched(in_bulk, size=0), wc.OptionError),
        (lambda: wc.bots.Compiled(None), TypeError),
        (lambda: wc.bots.Compiled.from_pointer(1234), TypeError),
        (lambda: wc.bots.Compiled.from_pointer(ctypes.CFUNCTYPE(ctypes.c_int32)()), wc.BotError),
        (lambda: wc.bots.Compiled.from_pointer(ctypes.CFUNCTYPE(ctypes.c_int32)(lambda: 0)), TypeError),
        (lambda: cautious(GAME.new_state(1).view(2)), wc.IllegalActionError),
        (lambda: evenly(GAME.new_state(1).view(2)), wc.IllegalActionError),
    ],
)
def test_bad_arguments(make, error):
    with pytest.raises(error):
        make()


def test_a_missing_numba_is_named():
    program = "import sys; sys.modules['numba'] = None; import witchcore; witchcore.bots.Compiled(print)"
    assert (
        'pip install ".[numba]"'
        in subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    )
