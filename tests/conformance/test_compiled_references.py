"""Each reference, compiled as house rules are, must play the core's very games and show its tables."""

import dataclasses

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import witchcore as wc
from support import CONFIGS, HOOKS, finish, quirky, snapshot, uniform

#: The fields that hold what a seat has worked out, which the compiled rules do in a way of their own.
WORKED_OUT = {"known", "deck_at_most", "center", "stashes", "spent"}
#: With more cards than this, Brew & Fool's Sabotage cards leave no room.
MOST_CARDS = 256


def compiled(game):
    cards = {name: table for name, table in game.cards.items() if name != "sources"}
    return wc.load(getattr(wc.reference, type(game).__name__), cards=cards, **game.options)


def is_too_large(game):
    return game.name == "brew_and_fool" and sum(game.cards["deck"].values()) + game.players > MOST_CARDS


def same_games(game, policies, check=lambda core, ours: None, chance="auto"):
    if is_too_large(game):
        with pytest.raises(wc.RulesError, match="at most 255 cards"):
            compiled(game)
        return
    twin = compiled(game)
    assert (twin.actions, twin.outcomes, twin.teams) == (game.actions, game.outcomes, game.teams)
    for seed, policy in enumerate(policies):
        history = finish(game.new_state(seed, chance=chance), policy, seed).history()
        core, ours = game.new_state(chance="manual"), twin.new_state(chance="manual")
        for step in history:
            assert snapshot(ours) == snapshot(core)
            assert ours.view(0).decision.kind == core.view(0).decision.kind
            check(core, ours)
            core.apply(step)
            ours.apply(step)
        assert (snapshot(ours), ours.ending, ours.table) == (snapshot(core), core.ending, core.table)


def same_tables(core, ours):
    assert ours.table == core.table
    for seat in range(core.game.players):
        theirs, mine = core.view(seat).table, ours.view(seat).table
        worked_out = {name: getattr(theirs, name) for name in WORKED_OUT if hasattr(theirs, name)}
        assert dataclasses.replace(mine, **worked_out) == theirs
        for name in worked_out:
            assert_true(name, getattr(mine, name), getattr(core.table, name))


def assert_true(name, mine, truth):
    """Fail if what a seat has worked out rules out the truth."""
    if name == "known":
        assert all(hand[kind] <= true[kind] for hand, true in zip(mine, truth, strict=True) for kind in true)
    elif name == "deck_at_most":
        assert all(mine[kind] >= truth[kind] for kind in truth)
    elif name == "spent":
        assert {*mine} <= {*truth}
    else:
        lines = zip(*(each.values() if name == "center" else each for each in (mine, truth)), strict=True)
        for card, true in (pair for line in lines for pair in zip(*line, strict=True)):
            assert card.marked == true.marked
            assert card.kinds >= true.kinds


def test_games_and_each_seat_s_tables(game):
    hooks = HOOKS[game.name]
    same_games(game.replace(**hooks.short), [hooks.seekers[0]], same_tables)


def test_whole_games(game):
    same_games(game, [uniform, *HOOKS[game.name].seekers])


@pytest.mark.parametrize("name", HOOKS)
def test_the_ends_of_the_options_and_games_that_drag_on(name):
    for options in HOOKS[name].extremes:
        same_games(wc.load(name, **options), [uniform])
    for options, policy in HOOKS[name].stalling:
        same_games(wc.load(name, **options), [policy], chance="manual")


@pytest.mark.parametrize("name", [name for name, hooks in HOOKS.items() if hooks.longest])
def test_the_longest_games_are_truncated_alike(name):
    options, policy = HOOKS[name].longest
    core = finish(wc.load(name, **options).new_state(1), policy)
    ours = compiled(core.game).new_state(history=core.history())
    assert (snapshot(ours), ours.ending) == (snapshot(core), core.ending)


@pytest.mark.parametrize("name", HOOKS)
@settings(max_examples=4)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_games_with_changed_cards(name, data, seed):
    options = data.draw(st.sampled_from([options for game, options in CONFIGS if game == name]))
    options = options | data.draw(st.fixed_dictionaries(HOOKS[name].changes))
    same_games(wc.load(name, **options), [quirky(seed), *HOOKS[name].seekers])


@pytest.mark.parametrize("name", HOOKS)
def test_check_finds_no_fault(name):
    game = compiled(wc.load(name, **HOOKS[name].short))
    assert wc.check(game, 3, seed=1, progress=False).views == 6


@pytest.mark.parametrize("name", HOOKS)
def test_the_class_declares_what_the_game_does(name):
    game = wc.load(name)
    twin = wc.load(getattr(wc.reference, type(game).__name__))
    assert (twin.name, twin.title, twin.setting, twin.turn_name) == (
        name,
        game.title,
        game.setting,
        game.turn_name,
    )
    assert (twin.spec.options, twin.cards, twin.rules_text) == (
        game.spec.options,
        game.cards,
        game.rules_text,
    )
    assert {*twin.endings} - {"max_decisions"} <= {*game.endings}
