"""Ranks, the matrix, forfeits and fields, and the standings as a page and a sheet."""

import csv
import html
import io
import itertools
import math
import pickle
import re
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import witchcore as wc
from api.common import first_legal

GAME = wc.SchokoHexe()
NAMES = ["<script>alert(1)</script>", "=1+1", "\x1b[2J$x$", 'Zoë; "Z", Ng']


def fails(view):
    raise ValueError("<b>no</b>")


def copies(count):
    return {f"bot {number}": "random" for number in range(count)}


def test_equal_bots_share_a_rank():
    runs = [wc.tournament(GAME, copies(5), games=400, seed=seed, threads=1) for seed in range(100)]
    assert sum(set(each.rank.values()) == {(1, 5)} for each in runs) >= 95


def test_a_rank_spans_the_places_that_the_intervals_allow():
    entrants = {"best": "heuristic", "a": "random", "b": "random", "broken": fails}
    standings = wc.tournament(GAME, entrants, games=4000, seed=1, on_error="forfeit")
    assert standings.rank == {"best": (1, 1), "a": (2, 3), "b": (2, 3), "broken": (4, 4)}
    assert standings.circle == ()


@pytest.mark.parametrize(
    ("game", "count"),
    [(GAME, 3), (GAME, 13), (wc.BrewAndFool(), 3), (wc.BrewAndFool(), 6), (wc.TricksAndWits(), 3)],
)
def test_the_matrix_is_what_the_records_say(tmp_path, game, count):
    entrants = copies(count - 1) | {"best": "heuristic"}
    standings = wc.tournament(game, entrants, games=300, seed=1, records=tmp_path / "games")
    leads, sides = {}, {}
    for record in wc.read_records(tmp_path / "games"):
        returns, own = np.bincount(game.teams, record.replay().returns()), {}
        for side, value in enumerate(returns):
            own.setdefault(record.players[game.teams.index(side)], []).append(value)
        for name, values in own.items():
            sides.setdefault(name, []).extend(values)
        for a, b in itertools.permutations(own, 2):
            leads.setdefault((a, b), []).append(np.mean(own[a]) - np.mean(own[b]))
    for a, b in itertools.permutations(entrants, 2):
        mean, low, high = standings.against(a, b)
        assert mean == pytest.approx(np.mean(leads.get((a, b), math.nan)), abs=1e-6, nan_ok=True)
        assert low <= np.nan_to_num(mean) <= high
        assert standings.difference(a, b).mean == pytest.approx(
            np.mean(sides[a]) - np.mean(sides[b]), abs=1e-6
        )


def test_two_entrants_lead_each_other_by_their_difference():
    standings = wc.tournament(GAME, {"a": "random", "b": "heuristic"}, games=2000, seed=1)
    assert standings.against("b", "a") == pytest.approx(standings.difference("b", "a"))


def test_a_large_field_gives_the_same_standings_in_any_pieces():
    with ThreadPoolExecutor(2) as pool:
        shared = wc.tournament(GAME, copies(20), games=3000, seed=1, executor=pool)
    assert shared.to_dict() == wc.tournament(GAME, copies(20), games=3000, seed=1, threads=1).to_dict()


@pytest.mark.parametrize("name", wc.games())
@pytest.mark.parametrize("bot", [fails, wc.bots.Batched(lambda *_: None)], ids=["plain", "batched"])
def test_an_entrant_that_always_faults_is_last(tmp_path, name, bot):
    entrants, path = {"broken": bot, "a": "random", "b": "random"}, tmp_path / "games"
    standings = wc.tournament(wc.load(name), entrants, games=12, seed=1, on_error="forfeit", records=path)
    assert list(standings)[-1] == "broken"
    assert standings["broken"][1:3] == (0, -1)
    assert standings.faults == {"broken": standings["broken"].games, "a": 0, "b": 0}
    for record in wc.read_records(path):
        assert record.replay().is_terminal
        assert record.forfeits == tuple(seat for seat, each in enumerate(record.players) if each == "broken")


def test_a_forfeit_costs_one_game_in_which_the_bot_is_not_asked_again(tmp_path):
    asked = []

    class Flaky:
        def reset(self, seed):
            self.is_due = seed % 3 == 0

        def __call__(self, view):
            asked.append(self.is_due)
            return None if self.is_due else first_legal(view)

    entrants, path = {"flaky": Flaky(), "sound": "random"}, tmp_path / "games"
    standings = wc.tournament(GAME, entrants, games=90, seed=1, on_error="forfeit", records=path)
    outcomes = [record.outcome("flaky") for record in wc.read_records(path)]
    assert 10 < sum(asked) == standings.faults["flaky"] == outcomes.count("forfeited") < 50
    worth = {"won": 1, "drawn": 0, "lost": -1, "forfeited": -1}
    assert standings["flaky"].mean_return == pytest.approx(np.mean([worth[each] for each in outcomes]))


def reckless_below(cards):
    def policy(observations, _):
        seen = GAME.unpack(observations)
        return ((seen["held"].sum(1) >= 2) & (seen["deck"].sum(1) >= cards)).astype(int)

    return wc.bots.Batched(policy)


def test_against_a_field_each_entrant_meets_each_deal_once(tmp_path):
    game, path = wc.BrewAndFool(), tmp_path / "games"
    entrants = {"a": first_legal, "twin": first_legal, "b": "heuristic"}
    standings = wc.tournament(game, entrants, games=24, field="random", seed=1, records=path)
    records = list(wc.read_records(path))
    assert (standings.deals, {each.games for each in standings.values()}) == (8, {8})
    for number, record in enumerate(records):
        deal = number // 3
        name = record.players[deal % 4]
        assert {each.players[deal % 4] for each in records[3 * deal :][:3]} == set(entrants)
        assert record.players == tuple(name if seat == deal % 4 else "field (random)" for seat in range(4))
        bots = [entrants.get(each, "random") for each in record.players]
        assert record == wc.play(game, bots, seed=1, start=deal).record()
    assert standings.difference("a", "twin").mean == 0
    assert math.isnan(standings.against("a", "b").mean)
    assert "alone against random" in str(standings)


def test_a_field_that_knows_a_deal_again_favours_nobody():
    class Learns:
        """Throws a deal away the first time, and plays it well the next."""

        def __init__(self):
            self.met, self.knows = set(), False

        def reset(self, seed):
            self.knows = seed in self.met
            self.met.add(seed)

        def __call__(self, view):
            return wc.bots.Heuristic()(view) if self.knows else "draw"

    twins = {"a": "heuristic", "b": "heuristic"}
    _, low, high = wc.tournament(GAME, twins, games=400, field=Learns(), seed=1).difference("a", "b")
    assert low < 0 < high


def test_a_field_tells_nearly_equal_bots_apart_in_a_quarter_of_the_games():
    entrants = {"old": reckless_below(0), "new": reckless_below(18)}
    plain = wc.tournament(GAME, entrants, games=8000, seed=1).difference("old", "new")
    paired = wc.tournament(GAME, entrants, games=2000, seed=1, field=entrants["old"]).difference("old", "new")
    # Face to face, the lead is twice as large.
    assert 2 * (paired.high - paired.low) < plain.high - plain.low


def test_a_failing_field_stops_the_run():
    with pytest.raises(ValueError, match="no") as caught:
        wc.tournament(GAME, copies(2), games=4, field=fails, on_error="forfeit")
    assert "field (fails)" in caught.value.__notes__[-1]


def test_users_bots_are_timed_by_the_move():
    def slow(view):
        time.sleep(0.002)
        return first_legal(view)

    def batched(_, masks):
        time.sleep(0.002 * len(masks))
        return masks.argmax(axis=1)

    entrants = {"slow": slow, "batched": wc.bots.Batched(batched), "built in": "random"}
    seconds = wc.tournament(GAME, entrants, games=6, seed=1).seconds
    assert set(seconds) == {"slow", "batched"}
    assert min(seconds.values()) >= 0.002


@pytest.fixture(scope="module")
def standings():
    entrants = dict(zip(NAMES, ["heuristic", "random", first_legal, fails], strict=True))
    return wc.tournament(GAME, entrants, games=240, seed=1, on_error="forfeit", records=io.BytesIO())


def test_names_are_text_on_the_page_and_in_the_terminal(standings):
    page = standings.to_html()
    assert page == pickle.loads(pickle.dumps(standings)).to_html()
    for text in (page, standings._repr_html_()):
        assert html.escape(NAMES[0]) in text
        assert not any(raw in text for raw in (NAMES[0], "<b>no", "\x1b"))
    assert "\x1b" not in str(standings)
    assert "in the games where both sat" in str(standings)


def test_the_page_does_not_show_where_files_lie(tmp_path):
    folder = tmp_path / "O'Brien's class (1)"
    folder.mkdir()
    (folder / "late.py").write_text("def bot(view):\n    open(__file__ + '.txt', 'r')")
    (folder / "stranger.py").write_text("from os import nothing")
    entrants = {**wc.bots.load_folder(folder, timeout=30), "base": "random"}
    standings = wc.tournament(GAME, entrants, games=2, on_error="forfeit")
    assert str(tmp_path) in standings.first_faults["late"]
    causes = re.findall("<dd>(.*?)</dd>", html.unescape(standings.to_html()))
    assert causes[0].endswith('No such file or directory: "late.py.txt" (late.py, line 2)')
    assert causes[1].endswith("from 'os' (os.py) (stranger.py, line 1)")
    assert not any("/" in cause for cause in causes)


def test_the_sheet_keeps_names_as_text_and_replaces_only_a_sheet(standings, tmp_path):
    path = tmp_path / "grades.csv"
    assert standings.to_csv(path) == standings.to_csv(path) == path.read_text("utf-8-sig")
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(standings.to_csv()))}
    assert set(rows) == {NAMES[0], "'=1+1", "\\x1b[2J$x$", NAMES[3]}
    assert float(rows["'=1+1"]["mean_return"]) == standings["=1+1"].mean_return
    assert float(rows[NAMES[0]]["against =1+1"]) == standings.against(*NAMES[:2]).mean
    assert rows[NAMES[3]]["cause"] == "ValueError: <b>no</b>"
    path.write_text("name,grade\n")
    with pytest.raises(wc.RecordError, match="not a sheet of standings"):
        standings.to_csv(path)


def test_the_plot_has_the_matrix(standings):
    figures = {text.get_text() for text in standings.plot().axes[1].texts}
    assert figures == {f"{standings.against(*pair).mean:+.2f}" for pair in itertools.permutations(NAMES, 2)}
