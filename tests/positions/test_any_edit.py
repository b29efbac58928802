"""Whatever is given to `state.edit`, it is refused with its cause, or gives a state like any other."""

import dataclasses
import pickle
import random
import re
from collections import Counter
from pathlib import Path

import pytest

import witchcore as wc
from support import CONFIGS, HOOKS, assert_within_bounds, config_id, finish
from support.positions import spread, whole_game

TRIES = 300
ODD_VALUES = [None, True, -1, 0, 1, 2, 3, 6, 7, 10, 255, 256, 1000, 2**16, "", "witch", "book", [], {}]


def settable(name):
    """Give the fields in the first column of the game's page. A game that refuses edits lists none."""
    page = (Path(__file__).parents[2] / f"docs/games/{name}.md").read_text("utf-8")
    section = page.partition("## Setting up a position")[2].split("\n## ")[0]
    return {
        field for cell in re.findall(r"^\| (`.*?) \|", section, re.M) for field in re.findall(r"\w+", cell)
    }


EDITABLE = [name for name in wc.games() if settable(name)]


def unfinished(game):
    return whole_game(game, 0)[:-1] + whole_game(game, 1)[:-1]


def mutated(value, rng):
    """Change one thing, somewhere inside plain data."""
    if not value or not isinstance(value, list | dict) or rng.random() < 0.1:
        return (
            value + rng.choice((-1, 1, 2))
            if type(value) is int and rng.random() < 0.7
            else rng.choice(ODD_VALUES)
        )
    value = value.copy()
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.2:
        del value[key]
    elif isinstance(value, list) and rng.random() < 0.3:
        rng.shuffle(value)
    else:
        value[key] = mutated(value[key], rng)
    return value


def some_edit(states, fields, rng):
    """Give a position, fields from another one at a step of the same kind, and whether they are untouched."""
    state = rng.choice(states)
    step = (state.current_player, state.view(0).decision)
    others = rng.sample(states, min(len(states), 40))
    donor = next((other for other in others if (other.current_player, other.view(0).decision) == step), state)
    names = rng.sample(fields, min(len(fields), rng.choice((1, 1, 2, 3, len(fields)))))
    if rng.random() < 0.6:
        return state, {name: getattr(donor.table, name) for name in names}, True
    values = rng.choice((state, donor)).table.to_dict()
    return state, {name: values[name] for name in names} | {names[0]: mutated(values[names[0]], rng)}, False


def assert_like_any_other(state, seed):
    game, hooks, table = state.game, HOOKS[state.game.name], state.table
    hooks.complete(game, table)
    assert state.history() == []
    assert pickle.loads(pickle.dumps(state)).table == table
    assert state.svg()
    for seat in range(game.players):
        view = state.view(seat)
        assert view.events() == []
        hooks.fits(view, view.table, table)
        assert pickle.loads(pickle.dumps(view)) == view == view.sample(seed, chance="manual").view(seat)
    if state.current_player >= 0:
        assert wc.bots.Mcts(4, seed=seed)(state.view()) in state.legal_actions()
    for bots in ("random", "heuristic"):
        run = state.playouts(3, seed=seed, bots=bots, threads=1)
        end = run.replay(2)
        assert list(end.returns()) == pytest.approx(run.returns[2])
        assert_within_bounds(game, end.history())
        assert pickle.loads(pickle.dumps(end.view(0))).ending == end.ending


@pytest.mark.parametrize("name", EDITABLE)
def test_an_edit_is_refused_or_plays_like_any_position(name):
    rng, fields, changed, refusals = random.Random(name), sorted(settable(name)), Counter(), 0
    games = [wc.load(name, **options | HOOKS[name].medium) for each, options in CONFIGS if each == name]
    for seed in range(TRIES):
        state, edit, is_exact = some_edit(unfinished(rng.choice(games)), fields, rng)
        before, edited = pickle.dumps(state), None
        try:
            edited = state.edit(**edit)
        except (wc.OptionError, TypeError) as refusal:
            refusals += len(str(refusal).split()) > 3
        assert pickle.dumps(state) == before
        if edited is not None:
            assert edited.current_player == state.current_player
            assert edited.view(0).decision.kind == state.view(0).decision.kind
            assert not is_exact or {field: getattr(edited.table, field) for field in edit} == edit
            changed.update(
                field for field in edit if getattr(edited.table, field) != getattr(state.table, field)
            )
            changed["edits"] += 1
            assert_like_any_other(edited, seed)
    assert changed["edits"] + refusals == TRIES
    assert min(changed["edits"], refusals) > TRIES / 10
    # The tests of each game visit the rare steps.
    assert set(changed) >= set(fields) - HOOKS[name].rarely_edited


@pytest.mark.parametrize("config", [each for each in CONFIGS if each[0] in EDITABLE], ids=config_id)
def test_a_table_can_be_handed_back_whole_or_in_part(config):
    name, options = config
    for state in spread(unfinished(wc.load(name, **options)), 25):
        table = state.table
        for field in dataclasses.fields(table):
            assert state.edit(**{field.name: getattr(table, field.name)}).table == table
        for fields in ({}, vars(table), table.to_dict()):
            edited = state.edit(**fields)
            assert (edited.table, edited.legal_names()) == (table, state.legal_names())
            assert edited.chance_outcomes() == state.chance_outcomes()


@pytest.mark.parametrize("name", wc.games())
def test_the_page_lists_the_fields_that_can_be_set(name):
    with pytest.raises(wc.OptionError, match="the table has no field 'nonsense'") as refusal:
        wc.load(name).new_state(0).edit(nonsense=1)
    assert set(re.findall(r"\w+", str(refusal.value).partition("choices: ")[2])) == settable(name)


@pytest.mark.parametrize("name", EDITABLE)
def test_an_edited_game_begins_there(name):
    state = wc.load(name, **HOOKS[name].short).new_state(1)
    state.apply(state.legal_actions()[0])
    edited = state.edit()
    with pytest.raises(wc.RecordError, match="edited"):
        edited.record()
    with pytest.raises(wc.IllegalActionError, match="no decision"):
        edited.undo()
    end = finish(state.edit())
    assert end.history() == finish(pickle.loads(pickle.dumps(edited))).history()
    with pytest.raises(wc.OptionError, match="the game is over"):
        end.edit()
    end.undo()
    assert end.edit().table == end.table
