import pickle

import pytest

import witchcore as wc
from api import expectimax
from api.common import InPython, rows, schoko_hexe
from support import walk

SMALL = schoko_hexe([2] * 6, 4)
DECKS = [
    ((1, 1, 1, 1, 1, 1), 0),
    ((1, 1, 1, 1, 1, 1), 31),
    ((1, 1, 8, 1, 1, 1), 3),
    ((2, 2, 2, 2, 2, 2), 0),
    ((2, 2, 2, 2, 2, 2), 4),
    ((3, 1, 2, 1, 2, 1), 2),
    ((2, 2, 2, 4, 2, 2), 1),
]


@pytest.mark.parametrize(("ingredients", "witches"), DECKS)
def test_values_and_moves_are_those_of_a_plain_expectimax(ingredients, witches):
    game, bot = schoko_hexe(ingredients, witches), wc.bots.Perfect()
    solution = wc.solve(game)
    opening = expectimax.kinds_of(game.new_state(chance="manual").table, 0)
    assert solution.value == pytest.approx(expectimax.draw(opening, witches), abs=1e-6)
    for seed in range(25):
        for view in [
            state.view() for state in walk(game.new_state(seed), seed=seed) if not state.is_terminal
        ]:
            expected = expectimax.action_values(view)
            assert solution.action_values(view) == pytest.approx(expected, abs=1e-6)
            assert expected[game.actions[bot(view)]] == pytest.approx(max(expected.values()), abs=1e-6)


def test_two_of_each_and_four_witches():
    assert wc.solve(SMALL).value == pytest.approx(0.0559745, abs=1e-7)


def test_perfect_play_of_the_full_deck_earns_its_value_and_cannot_be_beaten():
    game = wc.SchokoHexe()
    report = wc.simulate(game, 200_000, bots="perfect", seed=1)
    assert report.mean_return[0] == pytest.approx(wc.solve(game).value, abs=0.008)
    standings = wc.tournament(game, {"perfect": "perfect", "rival": "heuristic"}, games=100_000, seed=1)
    assert standings["perfect"].mean_return_ci[1] > 0


def test_perfect_plays_alike_inside_rust_and_from_python():
    inside, outside = (
        SMALL.playouts(30, seed=1, bots=[bot, "random"]) for bot in ("perfect", InPython(wc.bots.Perfect()))
    )
    assert rows(inside) == rows(outside)


def test_perfect_plays_on_a_copy_of_a_game_that_was_never_solved_itself():
    solution, view = pickle.loads(pickle.dumps((wc.solve(SMALL), SMALL.replace().new_state(1).view())))
    values = solution.action_values(view)
    assert SMALL.actions[wc.bots.Perfect()(pickle.loads(pickle.dumps(view)))] == max(values, key=values.get)


def test_only_two_player_schoko_hexe_can_be_solved(game):
    unsolvable = game.replace(players=3) if game == wc.SchokoHexe() else game
    for attempt in (wc.solve, lambda game: wc.play(game, "perfect")):
        with pytest.raises(wc.OptionError, match=r"(?i)two.player schoko"):
            attempt(unsolvable)


@pytest.mark.parametrize(("ingredients", "witches"), [((9, 1, 1, 1, 1, 1), 0), ((1, 1, 1, 1, 1, 1), 32)])
def test_a_deck_past_the_limits_is_refused(ingredients, witches):
    with pytest.raises(wc.OptionError, match="8 of an ingredient and 31 witches"):
        wc.solve(schoko_hexe(ingredients, witches))


def test_action_values_need_the_view_of_the_mover_in_the_solved_game():
    solution, state = wc.solve(SMALL), SMALL.new_state(1)
    with pytest.raises(wc.IllegalActionError, match="not to move"):
        solution.action_values(state.view(1 - state.current_player))
    with pytest.raises(wc.OptionError, match="another game"):
        solution.action_values(wc.SchokoHexe().new_state(1).view())
    with pytest.raises(TypeError, match="View"):
        solution.action_values(state)
