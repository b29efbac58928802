"""What the replay page holds. `tests/browser` checks what it does."""

import itertools
import json
import re

import pytest

import witchcore as wc
from witchcore import pictures
from witchcore.pictures import layout

SHORT = {
    "witchs_brew": {"players": 3, "max_sets": 1},
    "tricks_and_wits": {"players": 2},
    "brew_and_fool": {"players": 3, "max_rounds": 3},
}


def short_record(name, seed=1):
    return wc.play(wc.load(name, **SHORT.get(name, {})), "random", seed=seed).record()


def data_of(page):
    return json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', page)[1])


def twin_of(record, seat):
    """Give another game that `seat` cannot tell from this one, by exchanging two hidden steps."""
    steps, events = list(record.steps), record.replay(chance="manual").view(seat).events()
    hidden = [place for place, (_, text) in enumerate(events) if "?" in text]
    for one, other in itertools.pairwise(hidden):
        changed = steps.copy()
        changed[one], changed[other] = steps[other], steps[one]
        try:
            twin = wc.Record(record.game, changed)
        except wc.RecordError:
            continue
        if changed != steps and twin.replay(chance="manual").view(seat).events() == events:
            return twin
    raise AssertionError("no two hidden steps can be exchanged")


@pytest.mark.parametrize("name", wc.games())
def test_the_page_has_the_picture_of_every_decision_for_every_seat(name):
    record = short_record(name)
    data = data_of(record.to_html())
    assert data["viewers"] == [None, *range(record.game.players)]
    decisions = [number for number, step in enumerate(record.steps) if step in record.game.actions]
    assert [frame["step"] for frame in data["frames"]] == [*decisions, len(record.steps)]
    for frame in data["frames"][::7]:
        state = record.replay(steps=frame["step"], chance="manual")
        for viewer, numbers in zip(data["viewers"], frame["pictures"], strict=True):
            panels = [[data["parts"][part] for part in data["panels"][number]] for number in numbers]
            seen = state if viewer is None else state.view(viewer)
            assert layout.filled(data["wide"], panels) == pictures.svg(seen)


@pytest.mark.parametrize("bot", [None, "mcts:8"])
@pytest.mark.parametrize("name", ["witchs_brew", "tricks_and_wits", "brew_and_fool"])
def test_games_that_look_the_same_to_a_seat_give_it_the_same_page(name, bot):
    record = short_record(name)
    twin = twin_of(record, 1)
    assert twin.to_html(seat=1, bot=bot) == record.to_html(seat=1, bot=bot)
    assert twin.to_html() != record.to_html()


def test_a_hand_that_is_never_shown_stays_out_of_a_seats_page():
    one, other = (wc.Record(wc.WitchsBrew(), ["spell copia", f"pick {role}"]) for role in ("druid", "witch"))
    assert one.to_html(seat=1) == other.to_html(seat=1)
    assert one.to_html(seat=0) != other.to_html(seat=0)


def test_the_events_are_told_to_each_seat_and_to_an_onlooker():
    news = data_of(wc.Record(wc.WitchsBrew(), ["spell copia", "pick druid"]).to_html())["news"]
    told = [entries[1] for entries in news[:3]]
    assert told == [[["seat 0", "picked druid"]], [["you", "picked druid"]], [["seat 0", "picked a role"]]]
    onlooker = data_of(short_record("tricks_and_wits").to_html())["news"][0]
    assert "you" not in json.dumps(onlooker)


def test_each_decision_has_the_bots_analysis():
    cards = {"deck": dict.fromkeys(wc.SchokoHexe().cards["deck"], 2)}
    record = wc.play(wc.SchokoHexe(cards=cards), "random", seed=2).record()
    frames = data_of(record.to_html(bot="perfect"))["frames"][:-1]
    assert frames
    for frame in frames:
        analysis = wc.bots.Perfect().analyze(record.replay(steps=frame["step"], chance="manual").view())
        assert frame["rows"][0]["move"] == analysis.best
        values = {name: row.value for name, row in analysis.items()}
        assert {row["move"]: row["value"] for row in frame["rows"]} == pytest.approx(values, abs=1e-3)


def test_a_long_game_makes_a_small_page_that_names_no_other_file():
    record = wc.play(wc.WitchsBrew(players=5), "random", seed=0).record()
    page = record.to_html()
    assert len(record.steps) > 700
    assert len(page.encode()) < 2_000_000
    assert not re.search(r"\b(src|href)=|url\(|@import", page)


def test_a_record_with_no_steps_has_a_page():
    data = data_of(wc.Record(wc.BrewAndFool(), []).to_html())
    assert (len(data["frames"]), data["result"]) == (1, "The record ends here.")


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"seat": 2}, wc.OptionError, "seat"),
        ({"seat": "0"}, TypeError, "seat"),
        ({"bot": "heuristic"}, wc.OptionError, "cannot analyze"),
        ({"bot": 3}, TypeError, "bot"),
    ],
)
def test_bad_arguments_are_named(arguments, error, words):
    with pytest.raises(error, match=words):
        short_record("schoko_hexe").to_html(**arguments)
