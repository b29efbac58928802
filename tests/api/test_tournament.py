import itertools
import json
import pickle

import numpy as np
import pytest

import witchcore as wc
from api.common import InPython, first_legal

BOTS = {"a": wc.bots.Heuristic(), "b": wc.bots.Random(), "c": wc.bots.Random(1), "d": wc.bots.Heuristic(1)}


def entrants(names):
    return {name: BOTS[name] for name in names}


def by_hand(game, orders, deals):
    """Give each entrant's returns and wins as arrays of sides played by deals."""
    returns, wins = {}, {}
    for order in orders:
        for turn in range(len(order)):
            sides = order[turn:] + order[:turn]
            run = game.playouts(deals, seed=4, bots=[BOTS[sides[team]] for team in game.teams])
            for side, name in enumerate(sides):
                seats = np.array(game.teams) == side
                returns.setdefault(name, []).append(run.returns[:, seats].sum(axis=1, dtype=float))
                wins.setdefault(name, []).append(run.winners[:, seats].any(axis=1))
    return returns, wins


def assert_plays(standings, orders, deals=41):
    def estimate(by_deal):
        # 2.0211 is Student's t for 40 degrees of freedom.
        margin = 2.0211 * by_deal.std(ddof=1) / np.sqrt(deals)
        return by_deal.mean(), by_deal.mean() - margin, by_deal.mean() + margin

    returns, wins = by_hand(standings.game, orders, deals)
    assert (standings.deals, standings.games) == (deals, deals * len(orders) * len(orders[0]))
    assert set(standings) == set(returns)
    for name, standing in standings.items():
        assert (standing.games, standing.win_rate) == (np.size(wins[name]), np.mean(wins[name]))
        expected = np.clip(estimate(np.mean(returns[name], axis=0)), -1, 1)
        assert (standing.mean_return, *standing.mean_return_ci) == pytest.approx(expected, abs=1e-4)
    for a, b in itertools.permutations(standings, 2):
        expected = np.clip(estimate(np.mean(returns[a], axis=0) - np.mean(returns[b], axis=0)), -2, 2)
        assert standings.difference(a, b) == pytest.approx(expected, abs=1e-4)


def test_entrants_repeat_in_order_over_the_sides_in_every_rotation(game):
    sides = len(set(game.teams))
    assert_plays(wc.tournament(game, entrants("ab"), games=41 * sides, seed=4), ["ababab"[:sides]])


def test_a_given_lineup_is_rotated():
    standings = wc.tournament(
        wc.BrewAndFool(), entrants("ab"), games=164, lineup=["a", "b", "b", "b"], seed=4
    )
    assert_plays(standings, ["abbb"])


@pytest.mark.parametrize(
    ("game", "subsets"),
    [
        (wc.TricksAndWits(players=3), ["ab", "ac", "ad", "bc", "bd", "cd"]),
        (wc.SchokoHexe(players=3), ["abc", "abd", "acd", "bcd"]),
    ],
)
def test_with_more_entrants_than_sides_every_subset_plays(game, subsets):
    assert_plays(wc.tournament(game, entrants("abcd"), games=41 * 12, seed=4), subsets)


@pytest.mark.parametrize(("asked", "played"), [(1, 3), (3, 3), (4, 6), (100, 102)])
def test_games_are_rounded_up_to_whole_deals(asked, played):
    assert wc.tournament(wc.SchokoHexe(players=3), entrants("ab"), games=asked).games == played


def test_every_rotation_meets_the_same_deal():
    standings = wc.tournament(wc.BrewAndFool(), {"one": first_legal, "same": first_legal}, games=20, seed=1)
    assert standings.difference("one", "same") == (0, 0, 0)


def test_threads_and_python_bots_give_the_same_standings():
    game = wc.SchokoHexe()
    standings = wc.tournament(game, entrants("ab"), games=200).to_dict()
    again = {"games": 200, "seed": standings["seed"]}
    assert wc.tournament(game, entrants("ab"), threads=1, **again).to_dict() == standings
    assert wc.tournament(game, {"a": InPython(BOTS["a"]), "b": "random"}, **again).to_dict() == standings


@pytest.mark.parametrize(
    ("game", "lineup"), [(wc.SchokoHexe(), None), (wc.SchokoHexe(players=4), ["one", "two", "two", "two"])]
)
def test_the_interval_of_two_equal_bots_covers_0_about_95_times_in_100(game, lineup):
    twins = {"one": "random", "two": "random"}
    runs = [wc.tournament(game, twins, games=240, lineup=lineup, seed=seed, threads=1) for seed in range(500)]
    intervals = [standings.difference("one", "two")[1:] for standings in runs]
    assert 0.92 < np.mean([low < 0 < high for low, high in intervals]) < 0.98


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"entrants": {"a": "random"}}, wc.OptionError, "two entrants"),
        ({"entrants": ["random", "mcts"]}, TypeError, "map names"),
        ({"entrants": dict.fromkeys(map(str, range(150)), first_legal)}, wc.OptionError, "lineups"),
        ({"games": 0}, wc.OptionError, "games"),
        ({"lineup": "ab"}, TypeError, "lineup"),
        ({"lineup": ["a", "b", "a"]}, wc.OptionError, "2 sides"),
        ({"lineup": ["a", "bb"]}, wc.OptionError, "did you mean 'b'"),
        ({"lineup": ["a", "a"]}, wc.OptionError, "leaves out"),
    ],
)
def test_a_bad_tournament_is_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        wc.tournament(wc.TricksAndWits(), **{"entrants": entrants("ab"), "games": 2, **arguments})


def test_standings_print_best_first_pickle_and_become_json():
    standings = wc.tournament(wc.SchokoHexe(), entrants("ba"), games=400, seed=1)
    assert list(standings) == [line.split()[0] for line in str(standings).splitlines()[2:]] == ["a", "b"]
    assert pickle.loads(pickle.dumps(standings)).to_dict() == json.loads(json.dumps(standings.to_dict()))
    with pytest.raises(wc.OptionError, match="no entrant"):
        standings.difference("a", "z")
