import json
import pickle
import random
from collections import Counter

import numpy as np
import pytest

import witchcore as wc
from api.common import InPython, first_legal, schoko_hexe


@pytest.mark.parametrize("bots", [None, "heuristic"])
def test_a_report_sums_up_the_same_games_as_playouts(game, bots):
    run, report = game.playouts(301, seed=2, bots=bots), wc.simulate(game, 301, seed=2, bots=bots)
    assert (report.games, report.seed) == (301, 2)
    assert report.win_rate == tuple(run.winners.mean(axis=0))
    assert report.mean_return == pytest.approx(run.returns.mean(axis=0), abs=1e-5)
    assert report.no_winner_rate == (~run.winners.any(axis=1)).mean()
    assert report.truncated_rate == run.truncated.mean()
    assert report.mean_decisions == pytest.approx(run.decisions.mean())
    assert list(report.length_histogram.items()) == sorted(Counter(run.decisions.tolist()).items())
    # 1.9679 is Student's t for 300 degrees of freedom.
    margins = 1.9679 * run.returns.std(axis=0, ddof=1, dtype=float) / np.sqrt(301)
    ratios = np.diff(report.mean_return_ci).ravel() / 2 / (margins + 1e-9)
    # A seat that seldom wins gets a wider interval.
    assert ratios[np.array(report.win_rate) > 0.1] == pytest.approx(1, rel=1e-4)
    assert all(ratios > 0.9999)


def test_threads_and_python_bots_give_the_same_report():
    game = wc.SchokoHexe(players=4)
    report = wc.simulate(game, 150, seed=2)
    assert report == wc.simulate(game, 150, seed=2, threads=1)
    assert report == wc.simulate(game, 150, seed=2, bots=InPython(wc.bots.Random(), 2))
    assert report != wc.simulate(game, 150, seed=3)


@pytest.mark.parametrize("bots", ["heuristic", lambda view: random.choice(view.legal_actions())])
def test_records_are_the_very_games_of_the_report(bots, tmp_path):
    report = wc.simulate(wc.SchokoHexe(), 200, seed=1, bots=bots, records=tmp_path / "games")
    games = [record.replay() for record in wc.read_records(tmp_path / "games")]
    assert report.win_rate[0] == sum(0 in game.winners() for game in games) / 200
    assert report.length_histogram == Counter(
        sum(seat >= 0 for seat, _ in game.view(0).events()) for game in games
    )
    assert games[-1].history()[0] == wc.play(report.game, "random", seed=1, start=199).history()[0]


def test_a_seed_from_the_system_is_recorded():
    report = wc.simulate(wc.SchokoHexe(), 100)
    assert report == wc.simulate(wc.SchokoHexe(), 100, seed=report.seed)


def test_random_schoko_hexe_has_its_known_balance():
    report = wc.simulate(wc.SchokoHexe(), 1_000_000, seed=1)
    assert (*report.win_rate, report.no_winner_rate) == pytest.approx((0.513, 0.466, 0.021), abs=0.002)
    assert report.mean_decisions == pytest.approx(21.6, abs=0.1)


def test_intervals_cover_the_truth_about_95_times_in_100():
    game = wc.SchokoHexe()
    truth = wc.simulate(game, 2_000_000, seed=1000)
    reports = [wc.simulate(game, 200, seed=seed, threads=1) for seed in range(800)]
    for intervals, value in (
        ([report.win_rate_ci[0] for report in reports], truth.win_rate[0]),
        ([report.mean_return_ci[1] for report in reports], truth.mean_return[1]),
    ):
        assert 0.92 < np.mean([low <= value <= high for low, high in intervals]) < 0.98


@pytest.mark.parametrize("players", [2, 6])
def test_the_differences_of_all_seats_hold_together(players):
    reports = [wc.simulate(wc.SchokoHexe(players=players), 400, seed=seed, threads=1) for seed in range(800)]
    changes = map(wc.Report.difference, reports[::2], reports[1::2])
    assert 0.01 < np.mean([any(not low <= 0 <= high for _, low, high in each) for each in changes]) < 0.07


def test_a_report_names_the_bots_that_really_played():
    game = wc.SchokoHexe(players=3, cards={"deck": {"witch": 5}})
    report = pickle.loads(pickle.dumps(wc.simulate(game, 1, bots=["expert", "mcts:5", first_legal], seed=1)))
    assert report.bots == tuple(report.to_dict()["bots"]) == ("mcts", "mcts:5", "first_legal")
    assert all("by mcts, mcts:5, first_legal" in text for text in (str(report), report.plot().get_suptitle()))


def test_one_game_proves_little():
    report = wc.simulate(wc.SchokoHexe(), 1, seed=1)
    assert report.mean_return_ci == ((-1, 1), (-1, 1))
    assert all(low >= 0 and low + 0.7 < high <= 1 for low, high in report.win_rate_ci)


def test_a_difference_is_this_report_less_the_other():
    usual, hopeless = (
        wc.simulate(game, 2000, seed=1) for game in (wc.SchokoHexe(), schoko_hexe([1] * 6, 99))
    )
    for seat, (mean, low, high) in enumerate(usual.difference(hopeless)):
        assert 0.3 < low < mean == usual.win_rate[seat] - hopeless.win_rate[seat] < high
    with pytest.raises(wc.OptionError, match="seats"):
        usual.difference(wc.simulate(wc.SchokoHexe(players=3), 1))


def test_a_report_prints_pickles_and_becomes_json(game, capsys):
    report = wc.simulate(game, 20, seed=1, progress=True)
    assert capsys.readouterr() == ("", "")
    assert f"seat {game.players - 1}" in str(report)
    assert pickle.loads(pickle.dumps(report)) == report
    assert json.loads(json.dumps(report.to_dict())) == report.to_dict()
