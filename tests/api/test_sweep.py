"""`sweep`."""

import csv
import itertools
import json
import pickle

import numpy as np
import pytest

import witchcore as wc

GAME = wc.SchokoHexe()


def never(view):
    raise AssertionError("a game was played")


def test_each_row_is_the_simulation_of_its_combination(tmp_path):
    grid = {"players": np.arange(2, 4), "cards.deck.witch": (n for n in (10, 30))}
    found = wc.sweep(GAME.replace(cards={"deck": {"milk": 3}}), grid, bots="heuristic", games=300, seed=5)
    rows = json.loads(json.dumps(found.rows()))
    for (players, witches), report, row in zip(itertools.product((2, 3), (10, 30)), found, rows, strict=True):
        game = wc.SchokoHexe(players=players, cards={"deck": {"witch": witches, "milk": 3}})
        assert report == wc.simulate(game, 300, bots="heuristic", seed=5)
        assert (row["players"], row["cards.deck.witch"], row["bots"]) == (players, witches, "heuristic")
        assert (row["mean_turns_low"], row["mean_turns_high"]) == report.mean_turns_ci
        assert row["no_winner_rate"] == row["ending_empty_deck_rate"] == report.no_winner_rate
        assert row["seat_2_win_rate"] == (report.win_rate[2] if players == 3 else None)
        assert list(row) == list(rows[0])
    found.to_csv(tmp_path / "a.csv")
    sheet = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert [float(row["seat_1_mean_return"]) for row in sheet] == [each.mean_return[1] for each in found]
    assert pickle.loads(pickle.dumps(found)).rows() == found.rows()
    assert len(repr(found).splitlines()) == 6


def test_lists_tables_and_files_of_cards_can_be_varied(tmp_path, monkeypatch):
    found = wc.sweep(wc.TricksAndWits(), {"cards.rolls.die.0": ["take"]}, games=1)
    assert found[0].game.cards["rolls"]["die"][:2] == ["take", "push"]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=a.toml").write_text("[deck]\nwitch = 3\nmilk = 2\n")
    found = wc.sweep(
        GAME, {"cards.deck.sugar": [4], "cards.deck": [{"milk": 5}], "cards": ["=a.toml"]}, games=1
    )
    assert [found[0].game.cards["deck"][kind] for kind in ("witch", "milk", "sugar")] == [3, 5, 4]
    assert ",'=a.toml," in found.to_csv()


@pytest.mark.parametrize(
    ("grid", "error", "message"),
    [
        ({}, wc.OptionError, "the grid is empty"),
        ({"players": []}, wc.OptionError, "no values for players"),
        ({"player": [2]}, wc.OptionError, "did you mean 'players'"),
        ({"witch": [2]}, wc.OptionError, "did you mean 'cards.deck.witch'"),
        ({"cards.deck.wich": [2]}, wc.OptionError, "did you mean 'cards.deck.witch'"),
        ({"players": [5, 2], "trading": [True]}, wc.OptionError, "with players=2, trading=True: "),
        ({"cards.deck.witch": [5, 999]}, wc.CardFileError, "with cards.deck.witch=999: "),
        ({"players": itertools.count()}, wc.OptionError, "more than 100,000 combinations"),
        ({"players": 3}, TypeError, "a list or a range"),
        ([2, 3], TypeError, "must be a mapping"),
    ],
)
def test_a_bad_grid_is_named_before_any_game(grid, error, message):
    with pytest.raises(error, match=message):
        wc.sweep(GAME, grid, bots=never)


def test_bots_and_files_are_checked_before_any_game(tmp_path):
    with pytest.raises(wc.OptionError, match="no network is shipped"):
        wc.sweep(GAME, {"cards.deck.witch": [GAME.cards["deck"]["witch"], 5]}, bots=[never, "network"])
    with pytest.raises(wc.OptionError, match="a list of 3"):
        wc.sweep(GAME, {"players": [2, 3]}, bots=[never, never])
    with pytest.raises(wc.OptionError, match="either bots or train"):
        wc.sweep(GAME, {"players": [2]}, bots=never, train=1)
    (tmp_path / "mine.csv").write_text("a,b\n")
    with pytest.raises(wc.RecordError, match="not the sheet of a sweep"):
        wc.sweep(GAME, {"players": [2]}, bots=never, checkpoint=tmp_path / "mine.csv")


def stops_at_four(view):
    if view.game.players == 4:
        raise KeyboardInterrupt
    return "stop"


@pytest.mark.parametrize("name", [None, "rows.csv"])
def test_an_interrupted_sweep_keeps_its_finished_rows(name, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    how = {"bots": stops_at_four, "games": 5, "seed": 1}
    with pytest.raises(KeyboardInterrupt) as stop:
        wc.sweep(GAME, {"players": [2, 3, 4]}, checkpoint=name and tmp_path / name, **how)
    (saved,) = tmp_path.iterdir()
    assert stop.value.sweep == wc.sweep(GAME, {"players": [2, 3]}, **how)
    assert saved.read_text() == stop.value.sweep.to_csv()
    assert stop.value.__notes__[-1] == f"The finished rows, 2 of 3, are in {saved}."


def test_the_plot_has_a_line_for_each_value_of_the_other_keys(tmp_path):
    found = wc.sweep(GAME, {"cards.deck.witch": [30, 10, 20], "players": [2, 3]}, games=50, seed=1)
    assert len(found.plot(tmp_path / "a.png").axes) == 3
    two, _ = found.plot(figure="mean_turns").axes[0].containers
    assert two[0].get_xydata().tolist() == [[n, found[i].mean_turns] for n, i in ((10, 2), (20, 4), (30, 0))]
    with pytest.raises(wc.OptionError, match="did you mean 'mean_turns'"):
        found.plot(figure="mean_turn")
