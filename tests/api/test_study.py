"""`study`, on games whose answers are known."""

import json
import pickle
import re
from concurrent.futures import ProcessPoolExecutor

import pytest

import witchcore as wc
from api.common import ONE_OF_EACH, first_legal, name_of
from witchcore.rules import Payoffs, Rules, Win


class Race(Rules):
    """Six turns each. A walk is a die's throw, a leap is three more, and a nap is nothing."""

    players: int = 2
    head_start: int = 0

    def setup(self):
        self.actions = ["walk", "leap", "nap"]
        self.outcomes = ["0", "1", "2", "3"]
        self.places = [self.head_start, 0]

    async def play(self):
        for _ in range(6):
            for seat in self.seats:
                self.next_turn()
                move = await self.choose(seat, ["walk", "leap", "nap"])
                if move != "nap":
                    self.places[seat] += await self.lot({"0": 0, "1": 1, "2": 2, "3": 3})
                if move == "leap":
                    self.places[seat] += 3
        return self.result(self.places[0] - self.places[1])

    def result(self, lead):
        if lead == 0:
            return Win([], why="level")
        return Win(0 if lead > 0 else 1, why="ahead")


class RaceForPoints(Race):
    """The same, for the distance between the two."""

    payoff_range = (-50, 50)

    def result(self, lead):
        return Payoffs([lead, -lead])


class Trap(Rules):
    """The second player wins, unless the first plays the move that nobody overlooks who looks."""

    players: int = 2

    def setup(self):
        self.actions = ["<b>strike", "wait", "dawdle", "fidget"]

    async def play(self):
        move = await self.choose(0, ["<b>strike", "wait", "dawdle", "fidget"])
        return Win(0 if move == "<b>strike" else 1)


@pytest.mark.parametrize("rules", [Race, RaceForPoints])
def test_a_planted_useless_move_and_a_planted_decisive_one_are_found(rules):
    study = wc.study(wc.load(rules), bots="mcts:30", games=400, seed=1)
    assert next(iter(study.worth)) == "leap"
    assert [name for name, cost in study.worth.items() if cost.low > 0] == ["leap"]
    assert 'doing without "leap" costs' in study.worth.finding
    assert "nap" in study.useless
    assert "leap" not in study.useless
    assert '"nap"' in study.useless.finding
    assert study.length["turns"].mean == study.reports["random"].mean_turns == 12
    assert "no seat is clearly ahead" in study.seats.finding
    assert study.ladder.finding.startswith("Skill counts")
    assert study.leader["after 25%"].high < study.leader["after 90%"].low


def test_what_only_weak_bots_show_is_called_that():
    study = wc.study(wc.load(Trap), games=300, seed=1)
    assert list(study.reports) == ["random", "mcts:200"]
    assert "stands in" in study.caption
    assert re.match(
        r"With mcts:200 bots, seat 0 is ahead .* random bots, seat 1 is ahead .* holds for weak bots only",
        study.seats.finding,
    )
    assert "<b>" not in study.to_html()
    assert "&lt;b&gt;strike" in study.to_html()
    assert "weak bots only" in wc.study(wc.load(Trap), bots="random", games=9, seed=1).ladder.finding


def test_a_ladder_that_is_upside_down_is_called_that():
    study = wc.study(wc.SchokoHexe(), bots=first_legal, games=300, seed=1)
    assert re.search("first_legal loses .* not of the strongest bot", study.ladder.finding)


def test_a_leader_who_cannot_be_caught_always_wins():
    study = wc.study(wc.load(Race, head_start=40), bots="random", games=100, seed=1)
    assert [each.mean for each in study.leader.values()] == [1, 1, 1, 1]


def test_equal_seats_and_equal_bots_are_seldom_told_apart():
    game, bots = wc.load(Race), {"twin": wc.bots.Random(seed=1)}
    studies = [wc.study(game, bots=bots, games=40, seed=seed) for seed in range(30)]
    assert (
        sum(" is ahead" in each.seats.finding or "Skill counts" in each.ladder.finding for each in studies)
        <= 1
    )


@pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)
def test_each_part_has_a_finding_a_picture_and_intervals(game, tmp_path):
    study = wc.study(game, games=3, seed=1)
    assert list(study.reports) == ["random", "heuristic", "network"]
    page = study.to_html(tmp_path / "a.html")
    assert page.count("<section") == page.count('class="finding"') == page.count("<svg") == 7
    for part in study.parts.values():
        assert "network" in part.finding
        assert part.finding in repr(study)
        assert all(low <= mean <= high for rows in part.by_bot.values() for mean, low, high in rows.values())
    assert study.reports["heuristic"] == wc.simulate(game, 3, bots="heuristic", seed=1)
    assert (
        json.loads(json.dumps(study.to_dict(), allow_nan=False))
        == pickle.loads(pickle.dumps(study)).to_dict()
    )


def test_threads_and_executors_change_nothing():
    game, how = wc.SchokoHexe(), {"bots": [first_legal, "heuristic"], "games": 30, "seed": 1}
    with ProcessPoolExecutor(1) as pool:
        assert wc.study(game, executor=pool, **how) == wc.study(game, threads=2, **how)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"bots": []}, "bots is empty"),
        ({"bots": ["heuristic"] * 2}, "is a ladder"),
        ({"bots": "network", "train": 10**9}, "no network is shipped"),
        ({"games": 0}, "games must be from 1"),
    ],
)
def test_bad_arguments_are_named_at_once(arguments, message):
    with pytest.raises(wc.OptionError, match=message):
        wc.study(wc.SchokoHexe(cards={"deck": {"witch": 3}}), **arguments)


@pytest.mark.parametrize(
    ("run", "repeats"),
    [
        (lambda game, bot: wc.study(game, bots=bot, games=6, seed=1), False),
        (lambda game, bot: wc.study(game, bots=bot, games=6, seed=1, duplicate=True), True),
        (lambda game, bot: wc.sweep(game, {"cards.deck.witch": [10, 11]}, bots=bot, games=6, seed=1), False),
    ],
)
def test_a_users_bot_meets_no_deal_twice_unless_asked(run, repeats):
    seeds = []

    class Notes:
        def reset(self, seed):
            seeds.append(seed)

        def __call__(self, view):
            return view.legal_actions()[-1]

    run(wc.SchokoHexe(), Notes())
    assert len(seeds) >= 24
    assert (len(set(seeds)) < len(seeds)) == repeats
