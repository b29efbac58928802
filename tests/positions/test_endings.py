"""Why a game ended."""

import functools
import pickle
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

import witchcore as wc
from api.common import InPython
from witchcore.cli import main

STORED = Path(__file__).parents[1] / "compatibility"

#: Games that reach every ending between them, with how many of each to play.
RUNS = [
    (wc.SchokoHexe(players=5, trading=True), 300),
    (wc.WitchsBrew(players=3, max_sets=13), 12),
    (wc.TricksAndWits(players=2), 150),
    (wc.BrewAndFool(players=3, deposits=5, max_rounds=8), 600),
]


def from_the_table(state):
    """Work out why a game ended, as its rules put it."""
    table, name = state.table, state.game.name
    if name == "schoko_hexe":
        return "trade" if state.history()[-1] == "accept" else "recipe" if state.winners() else "empty_deck"
    if name == "witchs_brew":
        return "ravens" if table.ravens >= 4 else "max_sets"
    if name == "tricks_and_wits":
        stashes = [[min(card.kinds) for card in stash] for stash in table.stashes]
        if any(stash.count("special") == 2 for stash in stashes):
            return "specials"
        return "book" if any("book" in stash for stash in stashes) else "no_prize"
    if any(7 in cauldron.values() for cauldron in table.cauldrons):
        return "seven_of_a_kind"
    return "potion" if state.winners() else "max_rounds"


@functools.cache
def finished(game, games):
    run = game.playouts(games, seed=1)
    return [run.replay(row) for row in range(games)]


@pytest.fixture(params=RUNS, ids=lambda run: run[0].name)
def states(request):
    return finished(*request.param)


def test_every_ending_comes_up_and_is_named_rightly(states):
    assert [state.ending for state in states] == [from_the_table(state) for state in states]
    assert {state.ending for state in states} == set(states[0].game.endings)


def test_views_samples_pickles_and_records_agree(states):
    for ending, state in {state.ending: state for state in states}.items():
        assert pickle.loads(pickle.dumps(state)).ending == state.record().replay().ending == ending
        for seat in range(state.game.players):
            view = pickle.loads(pickle.dumps(state.view(seat)))
            assert view.ending == view.to_dict()["ending"] == ending
            assert {view.sample(seed).ending for seed in range(10)} == {ending}
        (earlier := state.clone()).undo()
        assert earlier.ending is earlier.view().ending is None


def test_finished_views_from_version_0_1_say_what_they_can():
    # Written by witchcore 0.1, which stored no ending: pairs of a state and views of it.
    stored = pickle.loads((STORED / "finished_views.v1.pickle").read_bytes())
    unsure = []
    for state, views in stored:
        assert state.ending == from_the_table(state)
        for view in views:
            assert view.table == state.view(view.seat).table
            assert pickle.loads(pickle.dumps(view)) == view
            assert view.sample(0).winners() == state.winners()
            if view.ending is None:
                unsure.append(state.ending)
            else:
                assert view == state.view(view.seat)
                assert view.ending == state.ending
    # Which prize won can hang on cards that a seat never saw.
    assert unsure
    assert set(unsure) <= {"book", "specials"}


@pytest.mark.parametrize("bots", [None, InPython(wc.bots.Random())], ids=["native", "python"])
def test_a_report_has_the_share_of_each_ending(states, bots, tmp_path):
    game, games = states[0].game, min(len(states), 40)
    run = game.playouts(games, seed=1, bots=bots)
    counted = Counter(run.replay(row).ending for row in range(games))
    for records in (None, tmp_path / "games.jsonl"):
        report = wc.simulate(game, games, seed=1, bots=bots, records=records)
        assert list(report.ending_rates.items()) == [(name, counted[name] / games) for name in game.endings]
    assert (
        pickle.loads(pickle.dumps(report)).ending_rates
        == report.to_dict()["ending_rates"]
        == report.ending_rates
    )
    assert f"{game.endings[0]} {counted[game.endings[0]] / games:.2%}" in str(report)


def test_a_rare_ending_does_not_read_as_none():
    report = replace(wc.simulate(wc.SchokoHexe(), 1), ending_rates={"recipe": 1e-6, "trade": 0})
    assert str(report).endswith("Endings: recipe <0.01%, trade 0.00%")


def test_a_report_from_version_0_1_has_no_endings():
    report = pickle.loads((STORED / "v1/brew_and_fool.pickle").read_bytes())["report"]
    assert report.ending_rates == report.to_dict()["ending_rates"] == {}
    assert "Endings" not in str(report) + report._repr_html_()


def test_the_command_says_how_games_ended(capsys):
    assert main(["simulate", "tricks_and_wits", "--games", "200", "--seed", "1"]) == 0
    rates = wc.simulate(wc.TricksAndWits(), 200, seed=1).ending_rates
    assert (
        "Endings: specials {:.2%}, book {:.2%}, no_prize {:.2%}\n".format(*rates.values())
        in capsys.readouterr().out
    )
