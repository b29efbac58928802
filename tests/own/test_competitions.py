"""Competitions at users' own games."""

from pathlib import Path

import pytest

import witchcore as wc
from support.manual import ROOT
from witchcore.cli import main
from witchcore.rules import Payoffs, Rules, Win

SIGNS = ["rock", "paper", "scissors"]


class Signs(Rules):
    """Each player shows a sign, and each sign beats the one before it."""

    players: int = 2

    def setup(self):
        self.actions = SIGNS

    async def play(self):
        first = await self.choose(0, {"rock": 0, "paper": 1, "scissors": 2})
        second = await self.choose(1, {"rock": 0, "paper": 1, "scissors": 2})
        if first == second:
            return Win()
        return Win(0 if (first - second) % 3 == 1 else 1)


class Prizes(Rules):
    """Each player picks a prize."""

    players: int = 3
    payoff_range = (5, 900_000)

    def setup(self):
        self.actions = ["small", "large"]
        self.won = [0 for _ in self.seats]

    async def play(self):
        for seat in self.seats:
            self.won[seat] = await self.choose(seat, {"small": 7, "large": 900_000})
        return Payoffs(self.won)


def always(move):
    return lambda view: move


def test_three_bots_that_beat_each_other_in_a_circle_are_pointed_out():
    entrants = {sign: always(sign) for sign in SIGNS} | {"chance": "random"}
    standings = wc.tournament(wc.load(Signs), entrants, games=600, seed=1)
    assert set(standings.circle) == set(SIGNS)
    assert standings.against("paper", "rock").mean == 2
    assert set(standings.rank.values()) == {(1, 4)}
    plotted = standings.plot().get_supxlabel().replace("\n", " ")
    for shown in (str(standings), standings.to_html(), plotted):
        assert all(win in shown for win in ("in a circle", "paper beats rock", "rock beats scissors"))


@pytest.mark.parametrize("players", [2, 3, 5])
@pytest.mark.parametrize("field", [None, "random"])
def test_a_forfeit_gets_the_lowest_payoff(players, field):
    entrants = {move: always(move) for move in ("small", "large", "illegal")}
    game = wc.load(Prizes, players=players)
    standings = wc.tournament(game, entrants, games=600, seed=1, field=field, on_error="forfeit")
    means = {name: each.mean_return for name, each in standings.items()}
    assert means == {"large": 900_000, "small": 7, "illegal": 5}
    assert standings.rank["large"] == (1, 1)
    if not field:
        assert standings.against("illegal", "large").mean == 5 - 900_000


@pytest.mark.parametrize("name", ["kuhn_poker", "hearts"])
def test_a_folder_of_entries_plays_a_game_from_a_file(tmp_path, monkeypatch, capsys, name):
    monkeypatch.chdir(tmp_path)
    Path("class").mkdir()
    Path("class/ada.py").write_text("def play(view):\n    return view.sample(1).legal_names()[-1]")
    rules = str(ROOT / "examples" / f"{name}.py")
    flags = "class random --games 12 --seed 1 --timeout 30 --records games.jsonl --html page.html"
    assert main(["tournament", rules, *flags.split()]) == 0
    assert not {"fault", "faults.", "start:"} & set(capsys.readouterr().out.split())
    assert 'href="#game-' in Path("page.html").read_text()
    assert main(["replay", "games.jsonl", "--rules", rules, "--player", "ada"]) == 0
    assert ": ada\n" in capsys.readouterr().out
