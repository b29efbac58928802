"""Two games that look the same to a player give that player the same, errors included."""

import json
import random
from contextlib import closing

import pytest
from starlette.testclient import TestClient

import witchcore as wc
from witchcore.web.app import application
from witchcore.web.lobby import Lobby
from witchcore.web.store import Row, Store

NAMES = ("north", "east", "south")
SHORT = {"witchs_brew": {"max_sets": 2}, "brew_and_fool": {"max_rounds": 3}, "tricks_and_wits": {}}


def seen(game, steps, seats):
    """Give what all of `seats` saw of each step, and then whose turn it is."""
    state = game.new_state(0, chance="manual", history=steps)
    accounts = zip(*(state.view(seat).events() for seat in seats), strict=True)
    sight = [set.intersection(*(set(text.split("; ")) for _, text in step)) for step in accounts]
    return [*sight, state.current_player]


def twins(game, seats):
    """Yield pairs of histories that end at a decision, and differ in a step that not all of `seats` saw."""
    rng = random.Random(1)
    history = wc.play(game, "random", seed=1).history()
    for end in range(5, len(history), max(1, len(history) // 12)):
        steps = history[:end]
        if game.new_state(0, chance="manual", history=steps).current_player < 0:
            continue
        sight = seen(game, steps, seats)
        hidden = [place for place in range(end) if steps[place] not in sight[place]]
        for place in rng.choices(hidden[-20:], k=30 if hidden else 0):
            other = rng.choice(game.new_state(0, chance="manual", history=steps[:place]).legal_names())
            twin = [*steps[:place], other, *steps[place + 1 :]]
            try:
                if twin != steps and seen(game, twin, seats) == sight:
                    yield steps, twin
                    break
            except wc.IllegalActionError:
                continue


def stored(game, steps, seed):
    fields = json.loads(wc.Record(game, steps, NAMES).to_json())
    return json.dumps({**fields, "resume": {"seed": seed, "seats": ["human"] * 3}})


def sent(text, name):
    """Give every answer that the server has for one link."""
    with closing(Store("tables")) as store:
        store.add("", {}, Row(text, False), NAMES)
        key = next(link["key"] for link in store.listing()[0]["links"] if link["name"] == name)
        client = TestClient(application(Lobby(store, None, {}), "x"), f"http://localhost/table/{key}/api/")
        steps = len(wc.Record.from_json(text).steps)
        calls = [
            ("look", {}),
            ("look", {"undos": 0, "step": max(0, steps - 3), "wants_pictures": True, "is_narrow": True}),
            ("move", {"serial": 0, "move": "no such move"}),
            ("move", {"serial": 7, "move": "1"}),
            ("consent", {"revision": 0, "agrees": True}),
            ("undo", {"serial": 0}),
            ("look", {}),
        ]
        answers = [*(client.post(verb, json=body) for verb, body in calls), client.get("record")]
        return [(each.status_code, each.headers.multi_items(), each.text) for each in answers]


def given(text, name):
    match = wc.Match.from_json(text)
    hint = dict(match.hint(name, "mcts:5")) if name in match.waiting else None
    return match.waiting, match.prompt(name), match.seed, name and match.view(name), hint


@pytest.mark.parametrize("viewer", ["east", None])
@pytest.mark.parametrize("name", SHORT)
def test_twins_get_the_same(name, viewer, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game, compared = wc.load(name, players=3, **SHORT[name]), 0
    for pair in twins(game, [1] if viewer else range(3)):
        one, other = (stored(game, steps, seed) for seed, steps in enumerate(pair))
        # A forced move may have led on to cards that the two seeds draw differently.
        if len(wc.Match.from_json(one).record().steps) == len(pair[0]):
            assert given(one, viewer) == given(other, viewer)
            assert sent(one, viewer) == sent(other, viewer)
            compared += 1
    assert compared >= 4


def test_an_early_answer_shows_to_nobody_else():
    shown = set()
    for answer in ("1 2 3 4 5", "8 9 10 11 12"):
        match = wc.Match(wc.WitchsBrew(players=3), dict.fromkeys(NAMES), seed=1)
        match.answer("east", answer)
        shown.add(tuple((match.prompt(name), match.svg(name)) for name in ("north", "south", None)))
    assert len(shown) == 1


def test_an_only_move_is_asked_for_if_playing_it_would_show_the_hand():
    game = wc.BrewAndFool(players=3, emblem="rotate", hand=0)
    draws = [f"card {kind}" for kind in ("steal", "steal", "dew", "fern", "amber", "amber")]
    text = wc.Record(game, [*draws, "play dew", "play amber"], NAMES).to_json()
    match = wc.Match.from_json(text)
    assert (match.waiting, match.view("north").legal_names()) == (["north"], ["skip"])
    assert "skip" in wc.Match.from_json(text, {"east": "random", "south": "random"}).record().steps
