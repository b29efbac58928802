"""Every instruction set, with and without vector lanes, plays the games that single states play."""

import itertools

import numpy as np
import pytest

import witchcore as wc
from api.common import on_each_instruction_set, rows, schoko_hexe
from support import walk
from witchcore import _core
from witchcore.core.seating import Plan

DECKS = [
    ((1, 1, 1, 1, 1, 1), 0),
    ((1, 1, 1, 1, 1, 1), 249),
    ((250, 1, 1, 1, 1, 1), 0),
    ((1, 1, 1, 1, 1, 200), 50),
    ((40, 40, 40, 40, 40, 40), 15),
    ((20, 20, 20, 20, 20, 20), 8),
    ((21, 21, 21, 21, 21, 22), 128),
]


def assert_all_methods_agree(state, n, start=3):
    players = state.game.players
    expected = state.playouts(n, seed=11, start=start)
    for i in (0, n // 2, n - 1):
        assert np.float32(expected.replay(i).returns()).tolist() == expected.returns[i].tolist()

    def tally(lanes):
        runner = _core.Runner(state, [_core.Bot.random(0)] * players, lanes)
        # Filled with nonsense, so that a row that is left out shows.
        arrays = (
            np.full((n, players), 9, np.float32),
            np.ones((n, players), bool),
            np.full(n, -1, np.int32),
            np.ones(n, bool),
        )
        runner.fill(Plan(11, start, n), arrays)
        assert list(zip(*(array.tolist() for array in arrays), strict=True)) == rows(expected), lanes
        return runner.tally(Plan(11, start, n))

    tallies = on_each_instruction_set(tally, False) + on_each_instruction_set(tally, True)
    assert all(tally == tallies[0] for tally in tallies)
    assert {length: count for length, count in enumerate(tallies[0][1]) if count} == dict(
        zip(*np.unique(expected.decisions, return_counts=True), strict=True)
    )


def test_from_the_opening(game):
    assert_all_methods_agree(game.new_state(0, chance="manual"), 131)


def test_from_mid_game(game):
    for state in itertools.islice(walk(game.new_state(4, chance="manual")), 3, 70, 11):
        assert_all_methods_agree(state, 67 if game.name == "schoko_hexe" else 5)


@pytest.mark.parametrize("n", [1, 15, 16, 17, 31, 32, 33, 63, 64, 65, 1025])
def test_sizes_around_the_vector_widths(n):
    assert_all_methods_agree(wc.SchokoHexe().new_state(0, chance="manual"), n, start=2**32 - 20)


@pytest.mark.parametrize("players", [2, 3, 6])
@pytest.mark.parametrize(("ingredients", "witches"), DECKS)
def test_custom_decks(ingredients, witches, players):
    game = schoko_hexe(ingredients, witches, players=players)
    for state in itertools.islice(walk(game.new_state(1, chance="manual")), 0, 10, 3):
        assert_all_methods_agree(state, 130)


def test_the_largest_deck_of_brew_and_fool():
    game = wc.BrewAndFool(players=6, hand=10, draws=5, cards={"deck": {"amber": 169}})
    assert_all_methods_agree(game.new_state(0, chance="manual"), 50)


def test_heuristic_playouts(game):
    first, *others = on_each_instruction_set(lambda: rows(game.playouts(30, seed=2, bots="heuristic")))
    assert all(other == first for other in others)


def test_batches(game):
    def play():
        env, seen = wc.VecEnv(game, 37), []
        batch = env.reset(5)
        for step in range(120):
            batch = env.step(
                (np.random.default_rng(step).uniform(1, 2, batch.masks.shape) * batch.masks).argmax(1)
            )
            seen += [array.tobytes() for array in batch]
        return seen

    first, *others = on_each_instruction_set(play)
    assert all(other == first for other in others)


def test_an_instruction_set_that_the_machine_lacks_is_refused():
    with pytest.raises(wc.OptionError):
        _core.use_instruction_set("abacus")
