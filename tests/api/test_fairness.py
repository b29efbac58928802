"""Verdicts are true: seating is fair, and intervals cover. `make verdicts` measures this at length."""

import itertools
import math
import random
from collections import Counter

import numpy as np
import pytest

import witchcore as wc
from api.common import ONE_OF_EACH, name_of
from witchcore.arena import intervals
from witchcore.arena.schedule import plan
from witchcore.arena.sequential import looks

DESIGNS = list(itertools.product(range(2, 9), range(2, 7)))


def fixtures(entrants, sides, games, seed=1):
    schedule = plan(entrants, sides, games, seed, lineup=None, duplicate=True, may_stop=False)
    blocks = schedule.blocks_for(games)
    whole = schedule.fixtures(range(blocks))
    assert (len(whole.numbers), len(set(whole.numbers))) == (
        schedule.games_in(blocks),
        schedule.deals_in(blocks),
    )
    pieces = [schedule.fixtures(piece) for piece in (range(blocks // 3), range(blocks // 3, blocks)) if piece]
    assert np.array_equal(np.concatenate([piece.lineups for piece in pieces]), whole.lineups)
    assert np.array_equal(np.concatenate([piece.numbers for piece in pieces]), whole.numbers)
    return whole


@pytest.mark.parametrize(("entrants", "sides"), DESIGNS)
def test_everyone_sits_on_every_side_and_after_everyone_alike(entrants, sides):
    lineups = fixtures(entrants, sides, 20_000).lineups.astype(int)
    on_sides = [np.bincount(column, minlength=entrants) for column in lineups.T]
    after = [
        np.bincount((lineups * entrants + np.roll(lineups, places, axis=1)).ravel())[: entrants**2 - 1]
        for places in range(1, sides)
    ]
    # Leave out those who sit after themselves.
    after = [np.delete(counts, range(0, len(counts), entrants + 1)) for counts in after]
    assert np.ptp(on_sides) <= 0.005 * np.mean(on_sides)
    assert np.ptp(after) <= 0.05 * np.mean(after)


@pytest.mark.parametrize(("entrants", "sides"), [*DESIGNS, (30, 5), (141, 2), (141, 6)])
def test_no_game_comes_twice_and_everyone_plays(entrants, sides):
    for games in (1, 100, 1000):
        numbers, lineups, _ = fixtures(entrants, sides, games)
        assert max(Counter(zip(numbers.tolist(), map(bytes, lineups), strict=True)).values()) == 1
        assert set(lineups.ravel()) == set(range(entrants))
        assert games <= len(numbers) <= max(1.04 * games + sides, entrants + 2 * sides)


@pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)
def test_many_entrants_play_about_the_games_asked_for_on_many_deals(game):
    sides = len(set(game.teams))
    standings = wc.tournament(game, dict.fromkeys("abcdefgh", "random"), games=100, seed=1)
    assert (standings.games, standings.deals) == (100, 100 // sides)
    assert np.ptp([standing.games for standing in standings.values()]) <= sides
    assert all(high - low < 1.9 for *_, (low, high) in standings.values())


def differ(standings):
    _, low, high = standings.difference("one", "two")
    return not low <= 0 <= high


@pytest.mark.parametrize("game", [*ONE_OF_EACH, wc.SchokoHexe(players=5)], ids=name_of)
def test_twins_seldom_differ_in_any_field_and_order_of_naming(game):
    rng, verdicts = random.Random(1), []
    # Schoko-Hexe's heuristic uses no luck, so two of them would always tie.
    twin, odd = ("random", "heuristic") if game.name == "schoko_hexe" else ("heuristic", "random")
    for entrants, games, _ in itertools.product(range(2, 9), (2, 12, 60, 300), range(4)):
        field = [
            ("one", twin),
            ("two", twin),
            *((f"{i}", odd) for i in range(entrants - 2)),
        ]
        rng.shuffle(field)
        verdicts.append(differ(wc.tournament(game, dict(field), games=games, seed=rng.getrandbits(64))))
    assert np.mean(verdicts) <= 0.08


@pytest.mark.parametrize("names", [["one", "two", "odd"], ["odd", "two", "one"]])
def test_no_twin_gains_from_the_weak_bot_before_it(names):
    field = {name: "random" if name == "odd" else "heuristic" for name in names}
    mean, low, high = wc.tournament(wc.WitchsBrew(), field, games=8000, seed=1).difference("one", "two")
    assert abs(mean) < high - low < 0.06


@pytest.mark.parametrize(
    ("players", "how", "least"),
    [
        (2, {"games": 4}, 0),
        (2, {"games": 240}, 0.02),
        (4, {"games": 240, "lineup": ["one", "two", "two", "two"]}, 0.02),
        (4, {"games": 240, "duplicate": False}, 0.02),
        (2, {"games": 400, "until": "decided"}, 0),
    ],
)
def test_the_interval_of_twins_covers_0_and_is_no_wider_than_that_needs(players, how, least):
    game, twins = wc.SchokoHexe(players=players), {"one": "random", "two": "random"}
    seeds = range(300 if least else 100)
    assert least <= np.mean([differ(wc.tournament(game, twins, seed=seed, **how)) for seed in seeds]) <= 0.08


def test_the_intervals_of_entrants_who_play_some_deals_cover():
    game = wc.SchokoHexe(players=3)
    field = {"best": "heuristic", **dict.fromkeys("abcde", "random")}
    truth = wc.tournament(game, field, games=100_000, seed=1000)
    covered = []
    for seed in range(200):
        run = wc.tournament(game, field, games=240, seed=seed)
        found = [run["best"].mean_return_ci, run.win_rate_ci["best"], run.difference("best", "a")[1:]]
        true = [truth["best"].mean_return, truth["best"].win_rate, truth.difference("best", "a").mean]
        covered.append([low <= value <= high for (low, high), value in zip(found, true, strict=True)])
    # Each is one of 6 or of 15 intervals that hold together.
    assert all(share >= 0.975 for share in np.mean(covered, axis=0))


@pytest.mark.parametrize("until", [None, "decided"])
@pytest.mark.parametrize(("copies", "runs"), [(8, 60), (20, 20)])
def test_among_many_copies_few_runs_have_any_verdict(copies, runs, until):
    field, false = dict.fromkeys(map(str, range(copies)), "random"), Counter()
    for seed in range(runs):
        run = wc.tournament(wc.SchokoHexe(), field, games=60 * copies, seed=seed, threads=1, until=until)
        false["pairs"] += any(run.difference(a, b).low > 0 for a, b in itertools.combinations(run, 2))
        intervals_shown = [standing.mean_return_ci for standing in run.values()]
        false["entrants"] += not all(low <= 0 <= high for low, high in intervals_shown)
    assert max(false.values()) <= 0.15 * runs


@pytest.mark.parametrize(
    ("freedom", "risk", "factor"),
    [(1, 0.05, 12.706), (4, 0.05, 2.776), (2, 0.001, 31.599), (10, 0.001, 4.587), (30, 0.001, 3.646)],
)
def test_students_factor_is_that_of_the_printed_tables(freedom, risk, factor):
    assert intervals.student(freedom, risk) == pytest.approx(factor, abs=0.001)


@pytest.mark.parametrize("last", [1, 10, 11, 1000, 2**64])
def test_the_looks_of_a_run_that_may_stop_share_the_risk(last):
    risks = looks(10, last)
    assert max(risks) == last
    assert sum(risks.values()) == pytest.approx(0.05)


def test_no_twin_gains_from_its_place_in_a_lineup():
    field = {"one": "heuristic", "two": "heuristic", "odd": "random"}
    run = wc.tournament(wc.WitchsBrew(), field, games=6000, lineup=["odd", "odd", "one", "two"], seed=1)
    assert run["odd"].games == 2 * run["one"].games == 2 * run["two"].games
    assert not differ(run)


@pytest.mark.parametrize("games", [1, 2, 3, 4, 6, 10, 30, 100, 300])
def test_a_reports_intervals_cover_however_rare_a_win_is(games):
    """Coverage is computed exactly, for a seat that wins 1 with some probability and otherwise loses 1."""
    wins, chances = np.arange(games + 1), np.linspace(0.001, 0.999, 400)[:, None]
    ways = np.array([float(math.comb(games, count)) for count in wins])
    odds = ways * chances**wins * (1 - chances) ** (games - wins)
    rates = [intervals.rate(count, games) for count in range(games + 1)]
    sums = [
        [count * 60**power + (games - count) * (-60) ** power for power in (1, 2, 3)]
        for count in wins.tolist()
    ]
    returns = [intervals.mean_return(games, each, (-1, 1)) for each in sums]
    for estimates, truth in ((rates, chances), (returns, 2 * chances - 1)):
        _, low, high = np.transpose(estimates)
        coverage = (odds * ((low <= truth) & (truth <= high))).sum(axis=1)
        assert coverage.min() > 0.915
        assert coverage.mean() > 0.948


def test_a_small_report_claims_no_certainty():
    for seed in range(20):
        assert all(high - low > 1 for low, high in wc.simulate(wc.SchokoHexe(), 3, seed=seed).mean_return_ci)


def test_blocks_that_agree_by_luck_give_no_narrow_interval():
    entrants = dict.fromkeys("abc", "random")
    standings = wc.tournament(wc.SchokoHexe(), entrants, games=6, duplicate=False, seed=0)
    assert (standings["a"].games, standings["a"].win_rate) == (4, 0.5)
    low, high = standings.win_rate_ci["a"]
    assert low < 0.15
    assert high > 0.85
