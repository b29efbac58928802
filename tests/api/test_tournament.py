import itertools
import json
import pickle
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import witchcore as wc
from api.common import InPython, first_legal
from witchcore.arena.schedule import plan

BOTS = {"a": wc.bots.Heuristic(), "b": wc.bots.Random(), "c": wc.bots.Random(1), "d": wc.bots.Heuristic(1)}
GAME = wc.SchokoHexe()


def entrants(names):
    return {name: BOTS[name] for name in names}


def rotations(order):
    return list(dict.fromkeys(order[turn:] + order[:turn] for turn in range(len(order))))


def by_hand(game, lineups, deals):
    """Give each entrant's returns and wins as arrays of sides played by deals."""
    returns, wins = {}, {}
    for sides in lineups:
        run = game.playouts(deals, seed=4, bots=[BOTS[sides[team]] for team in game.teams])
        for side, name in enumerate(sides):
            seats = np.array(game.teams) == side
            returns.setdefault(name, []).append(run.returns[:, seats].sum(axis=1, dtype=float))
            wins.setdefault(name, []).append(run.winners[:, seats].any(axis=1))
    return returns, wins


def assert_plays(standings, lineups, deals=2001):
    def estimate(by_deal):
        # Student's t for 2,000 degrees of freedom, with the risk divided among one or three intervals.
        margin = {2: 1.9612, 3: 2.3960}[len(standings)] * by_deal.std(ddof=1) / np.sqrt(deals)
        return pytest.approx((by_deal.mean(), by_deal.mean() - margin, by_deal.mean() + margin), abs=1e-4)

    returns, wins = by_hand(standings.game, lineups, deals)
    assert (standings.deals, standings.games) == (deals, deals * len(lineups))
    assert set(standings) == set(returns)
    for name, standing in standings.items():
        assert standing.games == np.size(wins[name])
        assert (standing.win_rate, *standings.win_rate_ci[name]) == estimate(np.mean(wins[name], axis=0))
        assert (standing.mean_return, *standing.mean_return_ci) == estimate(np.mean(returns[name], axis=0))
    for a, b in itertools.permutations(standings, 2):
        assert standings.difference(a, b) == estimate(np.mean(returns[a], 0) - np.mean(returns[b], 0))


@pytest.mark.parametrize("game", [GAME, wc.TricksAndWits(players=3)])
@pytest.mark.parametrize("names", ["ab", "abc"])
def test_on_two_sides_a_few_entrants_all_meet_on_every_deal(game, names):
    lineups = list(itertools.permutations(names, 2))
    assert_plays(wc.tournament(game, entrants(names), games=2001 * len(lineups), seed=4), lineups)


@pytest.mark.parametrize("lineup", ["abbb", "abab", "aabb"])
def test_a_given_lineup_plays_its_distinct_rotations(lineup):
    games = 2001 * len(rotations(lineup))
    standings = wc.tournament(wc.BrewAndFool(), entrants(set(lineup)), games=games, lineup=[*lineup], seed=4)
    assert_plays(standings, rotations(lineup))


def test_a_lineup_of_three_entrants_is_played_in_every_order():
    standings = wc.tournament(wc.BrewAndFool(), entrants("abc"), games=360, lineup=[*"abcb"], seed=4)
    assert {name: each.games for name, each in standings.items()} == {"a": 360, "b": 720, "c": 360}
    lineups = plan(3, 4, 12, 4, lineup=(0, 1, 2, 1), duplicate=True, may_stop=False).lineups.tolist()
    assert sorted(map(tuple, lineups)) == sorted(set(itertools.permutations((0, 1, 2, 1))))


@pytest.mark.parametrize(("asked", "played"), [(1, 3), (3, 3), (4, 6), (100, 102)])
def test_games_are_rounded_up_to_whole_deals(asked, played):
    assert wc.tournament(wc.SchokoHexe(players=3), entrants("ab"), games=asked).games == played


def test_every_rotation_meets_the_same_deal_and_a_tie_proves_no_equality():
    pair = {"one": first_legal, "same": first_legal}
    standings = wc.tournament(wc.BrewAndFool(), pair, games=20, seed=1, duplicate=True)
    mean, low, high = standings.difference("one", "same")
    assert low < -0.1 < mean == 0 < 0.1 < high


def test_with_a_users_bot_each_game_has_a_deal_of_its_own(tmp_path):
    pair = {"one": first_legal, "same": first_legal}
    standings = wc.tournament(GAME, pair, games=30, seed=1, records=tmp_path / "games")
    alone = GAME.playouts(30, seed=1, bots=first_legal)
    assert list(wc.read_records(tmp_path / "games")) == [alone.replay(i).record() for i in range(30)]
    assert standings.deals == standings.games == 30


class Subclass(wc.bots.Heuristic):
    def __call__(self, view):
        return super().__call__(view)


@pytest.mark.parametrize(
    "bot",
    [
        Subclass(),
        InPython(BOTS["a"]),
        BOTS["a"].__call__,
        wc.bots.Batched(lambda _, legal, *__: legal.argmax(1)),
    ],
    ids=["subclass", "wrapper", "method", "batched"],
)
def test_deals_repeat_only_among_built_in_bots_or_when_asked(bot):
    def deals(mine, **how):
        return wc.tournament(GAME, {"base": "random", "mine": mine}, games=8, **how).deals

    assert (deals(bot), deals(bot, duplicate=True)) == (8, 4)
    assert (deals("heuristic"), deals("heuristic", duplicate=False)) == (4, 8)


def test_a_bot_cannot_know_a_game_again_by_its_seed_or_its_hand():
    seeds, hands = [], []

    class Remembers:
        def reset(self, seed):
            seeds.append(seed)
            self.is_new = True

        def __call__(self, view):
            if self.is_new:
                hands.append((view.seat, str(view.table)))
            self.is_new = False
            return first_legal(view)

    wc.tournament(wc.TricksAndWits(), {"a": Remembers(), "b": Remembers()}, games=12, seed=1)
    assert len(set(seeds)) == len(seeds) == len(set(hands)) == 48


@pytest.mark.parametrize("until", [None, "decided"])
def test_threads_and_python_bots_give_the_same_standings(until):
    game = wc.SchokoHexe(players=3)
    standings = wc.tournament(game, entrants("ab"), games=400, until=until).to_dict()
    again = {"games": 400, "seed": standings["seed"], "until": until, "duplicate": True}
    assert wc.tournament(game, entrants("ab"), threads=1, **again).to_dict() == standings
    assert wc.tournament(game, {"a": InPython(BOTS["a"]), "b": "random"}, **again).to_dict() == standings


def test_until_stops_at_the_first_look_that_decides(tmp_path):
    def duel(games, **more):
        return wc.tournament(GAME, entrants("ab"), games=games, seed=3, **more)

    decided = duel(2**64, until="decided", records=tmp_path / "games")
    assert decided.difference("a", "b").low > 0
    assert len(list(wc.read_records(tmp_path / "games"))) == decided.games == 2 * decided.deals < 1000
    assert duel(decided.games + 2, until="decided").to_dict() == decided.to_dict()
    undecided = duel(10, until="decided")
    assert undecided.games == 10
    assert undecided.difference("a", "b").low <= 0
    # The same games, with the wider intervals that early stopping needs.
    fixed = duel(decided.games)
    assert decided["a"][:3] == pytest.approx(fixed["a"][:3])
    assert decided["a"].mean_return_ci[0] < fixed["a"].mean_return_ci[0]
    assert decided.win_rate_ci["b"][1] > fixed.win_rate_ci["b"][1]


def test_until_stops_a_larger_field_when_its_leader_is_clear():
    field = {"best": "heuristic", **dict.fromkeys("abcde", "random")}
    standings = wc.tournament(GAME, field, games=10**6, seed=1, until="decided")
    assert standings.games < 10_000
    assert all(standings.difference("best", other).low > 0 for other in "abcde")


class Flaky:
    """Fails at its first move in every third game or so, and counts that."""

    def __init__(self, failure, failures):
        self.failure, self.count = failure, failures.append

    def reset(self, seed):
        self.is_due = seed % 3 == 0

    def __call__(self, view):
        if self.is_due:
            self.is_due = False
            self.count(1)
            return self.failure()
        return "stop" if "stop" in view.legal_names() else first_legal(view)


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: "fly", "'fly'"),
        (lambda: None, "None"),
        (exit, "SystemExit"),
    ],
)
def test_on_error_random_counts_each_fault_and_goes_on(failure, cause):
    failures = []
    pair = {"flaky": Flaky(failure, failures), "sound": first_legal}
    standings = wc.tournament(GAME, pair, games=60, seed=1, on_error="random")
    assert standings.faults == {"flaky": len(failures), "sound": 0}
    assert len(failures) > 5
    assert cause in standings.first_faults["flaky"]
    assert str(standings).splitlines()[-1].startswith(f"flaky had {len(failures)} faults. The first: ")


def test_faults_after_the_deciding_deal_do_not_count():
    pair = {"flaky": Flaky(lambda: None, []), "rival": "heuristic"}
    how = {"seed": 1, "on_error": "random"}
    decided = wc.tournament(GAME, pair, games=10**6, until="decided", **how)
    assert decided.faults == wc.tournament(GAME, pair, games=decided.games, **how).faults
    with ThreadPoolExecutor(3) as pool:
        again = wc.tournament(GAME, pair, games=10**6, until="decided", executor=pool, **how)
    assert again.to_dict() == decided.to_dict()


@pytest.mark.parametrize(("error", "did"), [(KeyboardInterrupt, "was thinking"), (SystemExit, "failed")])
def test_the_entrant_that_stops_a_run_is_named(error, did):
    def stuck(view):
        raise error

    with pytest.raises(error) as caught:
        wc.tournament(GAME, {"fine": first_legal, "stuck": stuck}, games=2, seed=1)
    assert caught.value.__notes__[-1].startswith(f"The entrant 'stuck' {did}. The entrants by seat were [")


def unseeded(view):
    return random.choice(view.legal_actions())


def test_records_are_the_very_games_that_count(tmp_path):
    path = tmp_path / "games.jsonl.gz"
    standings = wc.tournament(GAME, {"wild": unseeded, "base": "random"}, games=200, records=path)
    wins = Counter(
        record.players[seat] for record in wc.read_records(path) for seat in record.replay().winners()
    )
    assert wins == {name: round(standing.win_rate * 200) for name, standing in standings.items()}


def test_records_replace_nothing_else_and_a_failed_run_replaces_nothing(tmp_path):
    path = tmp_path / "games"
    path.write_text("[deck]\n")
    with pytest.raises(wc.RecordError, match="not a file of records"):
        wc.tournament(GAME, entrants("ab"), games=2, records=path)
    wc.write_records(tmp_path / "old", [wc.play(GAME, "random").record()])
    before = (tmp_path / "old").read_bytes()
    with pytest.raises(StopIteration):
        wc.tournament(
            GAME, {"a": "random", "b": lambda view: next(iter(()))}, games=2, records=tmp_path / "old"
        )
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {
        "games": b"[deck]\n",
        "old": before,
    }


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
        ({"duplicate": "no"}, TypeError, "True or False"),
        ({"on_error": "skip"}, wc.OptionError, "'raise' or 'random' or 'forfeit'"),
        ({"field": "random", "lineup": ["a", "b"]}, wc.OptionError, "neither lineup nor duplicate"),
        ({"until": True}, TypeError, "None or 'decided'"),
        ({"records": 1}, TypeError, "path"),
    ],
)
def test_a_bad_tournament_is_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        wc.tournament(wc.TricksAndWits(), **{"entrants": entrants("ab"), "games": 2, **arguments})


def test_standings_print_best_first_pickle_and_become_json():
    standings = wc.tournament(GAME, entrants("ba"), games=400, seed=1)
    assert list(standings) == [line.split()[0] for line in str(standings).splitlines()[2:]] == ["a", "b"]
    stored = pickle.loads(pickle.dumps(standings))
    assert stored.to_dict() == json.loads(json.dumps(standings.to_dict()))
    assert stored.difference("a", "b") == standings.difference("a", "b")
    assert standings.difference("a", "a") == (0, 0, 0)
    with pytest.raises(wc.OptionError, match="no entrant"):
        standings.difference("a", "z")


def test_standings_name_the_bot_that_really_played():
    game = wc.SchokoHexe(players=3, cards={"deck": {"witch": 5}})
    standings = wc.tournament(game, {"mine": "expert", "base": "random"}, games=1, seed=1)
    stored = pickle.loads(pickle.dumps(standings))
    assert stored.played_by == stored.to_dict()["played_by"] == {"mine": "mcts"}
    labels = [label.get_text() for label in stored.plot().axes[0].get_yticklabels()]
    assert all("mine (played by mcts)" in shown for shown in (str(stored), stored._repr_html_(), labels))


def test_released_standings_keep_their_figures():
    stored = Path(__file__).parents[1] / "compatibility" / "v1" / "witchs_brew.pickle"
    standings = pickle.loads(stored.read_bytes())["standings"]
    for each in (standings, pickle.loads(pickle.dumps(standings))):
        assert each["a"] == (18, 8 / 18, 1 / 6, (-0.19189166666666665, 0.5252249999999999))
        assert each.difference("a", "b") == (0.5, -0.5756749999999999, 1.575675)


def test_standings_open_from_format_1_and_not_from_a_later_one():
    standings = wc.tournament(GAME, entrants("ab"), games=802, seed=4)
    returns, wins = by_hand(GAME, ["ab", "ba"], 401)
    scores = {name: np.rint(60 * np.sum(returns[name], axis=0)).astype(int) for name in "ab"}
    sums = Counter({("product", a, b): int(scores[a] @ scores[b]) for a in "ab" for b in "ab"})
    for name in "ab":
        sums.update({("score", name): int(scores[name].sum()), ("wins", name): int(np.sum(wins[name]))})
    old = wc.Standings.__new__(wc.Standings)
    old.__setstate__(
        {"game": GAME, "seed": 4, "deals": 401, "games": 802, "_sides": {"a": 2, "b": 2}, "_sums": sums}
    )
    assert old["a"][:3] == standings["a"][:3]
    assert old["a"].mean_return_ci == pytest.approx(standings["a"].mean_return_ci)
    assert old.difference("b", "a") == pytest.approx(standings.difference("b", "a"))
    assert old.win_rate_ci["a"][0] < standings.win_rate_ci["a"][0]
    assert old.faults == {"a": 0, "b": 0}
    format_2 = {key: value for key, value in standings.__getstate__().items() if key != "played_by"}
    old.__setstate__(format_2 | {"format": 2})
    assert old.to_dict() == standings.to_dict()
    with pytest.raises(wc.RecordError, match="format 5 is newer"):
        old.__setstate__({**standings.__getstate__(), "format": 5})
