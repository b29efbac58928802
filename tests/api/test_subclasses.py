"""A user's own subclass of a game stays itself when it is copied."""

import copy
import pickle

import pytest

import witchcore as wc


class Plain(wc.SchokoHexe):
    pass


class Gentle(wc.SchokoHexe):
    def __init__(self, witches, *, label="gentle"):
        super().__init__(players=3, cards={"deck": {"witch": witches}})
        object.__setattr__(self, "label", label)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
@pytest.mark.parametrize("make", [lambda: Plain(players=3), lambda: Gentle(5, label="mine")])
def test_a_copy_of_a_game_keeps_its_type(make, duplicate):
    game = make()
    state = game.new_state(1)
    for twin in (duplicate(game), duplicate(state).game, duplicate(state.view()).game):
        assert (type(twin), twin) == (type(game), game)
        assert getattr(twin, "label", None) == getattr(game, "label", None)
        assert twin.new_state(1).table == state.table


def test_a_subclass_without_a_signature_of_its_own_still_gets_spellings():
    with pytest.raises(wc.OptionError, match="did you mean 'players'"):
        Plain(player=3)


@pytest.mark.parametrize(
    "name", ["new_state", "playouts", "unpack", "cards", "players", "max_decisions", "name"]
)
def test_what_runs_would_not_honour_cannot_be_overridden(name):
    mixin = type("Mixin", (), {name: lambda self: None})
    for bases, members in [((wc.SchokoHexe,), {name: 3}), ((mixin, Plain), {})]:
        with pytest.raises(TypeError, match=f"Mine cannot override {name}"):
            type("Mine", bases, members)


def test_a_subclass_of_bare_game_is_told_what_to_derive_from():
    with pytest.raises(TypeError, match="such as SchokoHexe"):
        type("Mine", (wc.Game,), {})
