"""A game for points, with no heuristic and a fault that can be switched on, wherever returns are given."""

import pickle

import numpy as np
import pyspiel
import pytest

import witchcore as wc
from witchcore.adapters import gymnasium
from witchcore.adapters.openspiel import SpielGame
from witchcore.rules import NOBODY, Payoffs, Pile, Rules, Win


class Stakes(Rules):
    """Each seat names its prize, and a die multiplies both. A seat that folds loses."""

    players: int = 2
    faulty: bool = False
    payoff_range = (0, 900_000)

    def setup(self):
        self.actions = ["fold", "low", "high"]
        self.prizes = [0, 0]
        self.empty, self.taken = Pile(["card"], seen_by=NOBODY), Pile(seen_by=NOBODY)

    async def play(self):
        for seat in self.seats:
            self.prizes[seat] = await self.choose(seat, {"fold": 0, "low": 1, "high": 300_000})
            if self.prizes[seat] == 0:
                return Win(1 - seat)
            if self.faulty and self.prizes[seat] > 1:
                await self.deal(self.empty, self.taken)
        factor = await self.lot({"once": 1, "thrice": 3})
        return Payoffs([factor * prize for prize in self.prizes])


@pytest.fixture(scope="module")
def stakes():
    return wc.load(Stakes)


def test_states_views_and_records_have_the_payoffs(stakes):
    assert (stakes.payoff_range, stakes.return_range) == ((0, 900_000), (-1, 900_000))
    state = stakes.new_state(0, history=["high", "low", "thrice"])
    assert state.returns() == state.view(1).returns() == state.record().replay().returns() == (900_000, 3)
    assert "seat 0 +900000, seat 1 +3" in str(state)
    assert stakes.new_state(0, history=["fold"]).returns() == (-1, 1)


@pytest.mark.parametrize("bots", ["random", lambda view: view.legal_actions()[-1 - view.seat]])
def test_a_report_has_the_mean_of_its_games(stakes, bots, tmp_path):
    report, rows = wc.simulate(stakes, 500, bots=bots, seed=1), stakes.playouts(500, bots=bots, seed=1)
    assert report.mean_return == pytest.approx(rows.returns.mean(axis=0, dtype=float), rel=1e-12)
    recorded = wc.simulate(stakes, 500, bots=bots, seed=1, records=tmp_path / "games.jsonl")
    assert recorded.mean_return_ci == report.mean_return_ci
    low, high = report.mean_return_ci[0]
    assert low < report.mean_return[0] < high < low + 100_000
    steps = rows.trajectories()
    assert (steps.returns == rows.returns[steps.games, steps.seats]).all()


def test_a_tournament_is_decided_in_points(stakes):
    entrants = {"search": "mcts:100", "random": "random"}
    standings = wc.tournament(stakes, entrants, games=2000, seed=1, until="decided")
    _, low, high = standings.difference("search", "random")
    assert standings.games < 2000
    assert 0 < low < 200_000 < high


def test_a_batch_is_paid_and_resigning_gives_the_lowest_return(stakes):
    env = wc.VecEnv(stakes, 8, seed=1, seat=0, opponents=lambda view: "low")
    env.reset()
    rewards = env.step(np.full(8, 2), resign=np.arange(8) == 0).rewards
    assert (rewards[0], set(rewards[1:])) == (-1, {300_000, 900_000})


def test_openspiel_knows_the_range(stakes):
    game = SpielGame(stakes, {})
    assert (game.min_utility(), game.max_utility()) == stakes.return_range
    assert game.get_type().utility == pyspiel.GameType.Utility.GENERAL_SUM


class Split(Rules):
    """One seat divides a pot, and the rest of the game is noise. The last share may be taxed."""

    players: int = 2
    tax: int = 0
    noise: int = 0
    payoff_range = (0, 4)

    def setup(self):
        self.actions, self.lots = ["half", "all"], ["heads", "tails"]

    async def play(self):
        share = await self.choose(0, {"half": 2, "all": 4})
        for _ in range(self.noise):
            await self.lot({"heads": 1, "tails": 1})
        return Payoffs([share - (self.tax if share == 2 else 0), 4 - share])


@pytest.mark.parametrize(
    ("options", "utility", "total"),
    [
        ({"noise": 3}, "CONSTANT_SUM", 4),
        ({"tax": 1}, "GENERAL_SUM", None),
        ({"noise": 40}, "GENERAL_SUM", None),
    ],
)
def test_openspiel_is_told_a_sum_only_if_every_end_shows_it(options, utility, total):
    game = SpielGame(Split, options)
    assert (game.get_type().utility.name, game.utility_sum()) == (utility, total)


def test_mcts_stands_in_only_for_a_default_heuristic(stakes):
    with pytest.warns(UserWarning, match="no heuristic"):
        assert gymnasium.env(stakes).spec.kwargs["opponents"] == "mcts:100"
    with pytest.raises(wc.OptionError, match="no heuristic"):
        wc.simulate(stakes, 1, bots="heuristic")
    with pytest.raises(wc.OptionError, match="no heuristic"):
        gymnasium.env(stakes, "heuristic")
    with pytest.raises(wc.OptionError, match="no heuristic"):
        gymnasium.vector_env(stakes, 2, opponents="heuristic")


@pytest.mark.parametrize("bots", ["random", lambda view: "high"])
def test_a_fault_in_a_run_has_the_steps_that_repeat_it(bots):
    game = wc.load(Stakes, faulty=True)
    with pytest.raises(wc.RulesError) as raised:
        wc.simulate(game, 1000, bots=bots, seed=1)
    error = pickle.loads(pickle.dumps(raised.value))
    state = game.new_state(0, history=error.history[:-1])
    with pytest.raises(wc.RulesError, match="high, deal card, high"):
        state.apply(error.history[-1])
    assert state.history() == error.history[:-1]
