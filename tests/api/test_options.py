"""Finding a game, checking its options, and the argument checks that the package shares."""

import collections
import dataclasses
import json
import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import HOOKS
from support.specs import SPECS, find, resolve
from witchcore._base import checks
from witchcore._base.errors import OptionError

DEFAULTS = {name: hooks.defaults for name, hooks in HOOKS.items()}
HUGE = 10**5000


def test_the_games_are_listed_in_order():
    assert list(SPECS)[:4] == ["schoko_hexe", "witchs_brew", "tricks_and_wits", "brew_and_fool"]


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("Schoko-Hexe", "schoko_hexe"),
        ("  SCHOKOHEXE ", "schoko_hexe"),
        ("schoko\u2013hexe", "schoko_hexe"),
        ("Witch's Brew", "witchs_brew"),
        ("Witch\u2019s Brew", "witchs_brew"),
        ("Tricks & Wits", "tricks_and_wits"),
        ("Hocus Pocus: Tricks & Wits", "tricks_and_wits"),
        ("hocus-pocus-tricks-and-wits", "tricks_and_wits"),
        ("Brew&Fool", "brew_and_fool"),
    ],
)
def test_a_name_may_be_spelled_freely(spelling, name):
    assert find(spelling) is SPECS[name]
    assert resolve(spelling) == resolve(name)


def test_an_unknown_game_gets_the_list_and_the_nearest():
    with pytest.raises(OptionError, match=r"no game 'Witches Brew'.*schoko_hexe.*mean 'witchs_brew'\?"):
        find("Witches Brew")
    with pytest.raises(OptionError, match=f"{list(SPECS)[-1]}$"):
        find("")
    with pytest.raises(TypeError, match="must be a string"):
        find(b"schoko_hexe")


@pytest.mark.parametrize("name", DEFAULTS)
def test_defaults(name):
    assert resolve(name).options == DEFAULTS[name]


@pytest.mark.parametrize(
    ("name", "option", "low", "high"),
    [
        ("schoko_hexe", "players", 2, 6),
        ("witchs_brew", "players", 3, 5),
        ("witchs_brew", "max_sets", 1, 1000),
        ("tricks_and_wits", "players", 2, 4),
        ("brew_and_fool", "players", 3, 6),
        ("brew_and_fool", "hand", 0, 10),
        ("brew_and_fool", "draws", 1, 5),
        ("brew_and_fool", "deposits", 1, 10),
        ("brew_and_fool", "max_rounds", 1, 1000),
        ("brew_and_fool", "alike_to_win", 2, 30),
    ],
)
def test_a_number_is_held_to_its_range(name, option, low, high):
    for value in (low, high):
        assert resolve(name, **{option: value}).options[option] == value
    for value in (low - 1, high + 1, HUGE, -HUGE):
        with pytest.raises(OptionError, match=f"{option} must be from {low} to {high}, not"):
            resolve(name, **{option: value})


@pytest.mark.parametrize(
    ("name", "options", "allowed", "refused"),
    [
        ("schoko_hexe", {"trading": True}, (5, 6), (2, 3, 4)),
        ("witchs_brew", {"barred_roles": True}, (3, 4), (5,)),
        ("tricks_and_wits", {"talk": True}, (3, 4), (2,)),
        ("tricks_and_wits", {"lone": "kids"}, (3,), (2, 4)),
    ],
)
def test_a_variant_needs_its_player_counts(name, options, allowed, refused):
    for players in allowed:
        assert resolve(name, players=players, **options).options.items() >= options.items()
    for players in refused:
        with pytest.raises(OptionError, match=f"needs {allowed[0]} .*players, not {players}"):
            resolve(name, players=players, **options)


def test_misspellings_get_the_nearest():
    with pytest.raises(OptionError, match=r"no option 'player', only players, trading.*mean 'players'\?"):
        resolve("schoko_hexe", player=3)
    with pytest.raises(OptionError, match=r"'lot' or 'rotate', not 'Rotate'; did you mean 'rotate'\?"):
        resolve("brew_and_fool", emblem="Rotate")


@pytest.mark.parametrize(
    ("option", "value"),
    [
        *[("players", value) for value in (True, np.True_, 3.0, np.float32(3), "3", None, [3])],
        *[("talk", value) for value in (1, "true", None, np.array([True]))],
        *[("lone", value) for value in (0, b"kids", None)],
    ],
)
def test_a_wrong_type_is_a_type_error(option, value):
    with pytest.raises(TypeError, match=f"{option} must be"):
        resolve("tricks_and_wits", **{option: value})


def test_numpy_values_become_plain():
    setup = resolve("tricks_and_wits", talk=np.True_, lone=np.str_("kids"), players=np.uint8(3))
    assert [type(value) for value in setup.options.values()] == [int, str, bool, str]
    assert setup.to_json() == resolve("tricks_and_wits", players=3, lone="kids", talk=True).to_json()


def test_a_setup_is_a_value():
    setup = resolve("witchs_brew", players=3)
    assert len({setup, pickle.loads(pickle.dumps(setup)), resolve("witchs_brew")}) == 2
    assert json.loads(setup.to_json()) == {**setup.stored_options, "cards": setup.cards}
    with pytest.raises(dataclasses.FrozenInstanceError):
        setup.name = "schoko_hexe"


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 12) | st.integers() | st.floats() | st.text() | st.binary(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@pytest.mark.parametrize("name", DEFAULTS)
@given(data=st.data())
def test_any_options_are_kept_or_refused_in_one_short_line(name, data):
    keys = st.sampled_from(list(DEFAULTS[name])) | st.text().filter(lambda key: key != "cards")
    options = data.draw(st.dictionaries(keys, ANYTHING, max_size=2))
    try:
        setup = resolve(name, **options)
    except (OptionError, TypeError) as error:
        message = str(error)
        assert message.isprintable()
        assert len(message) < 300
    else:
        assert json.dumps(setup.options) == json.dumps({**DEFAULTS[name], **options})
        assert resolve(name, **json.loads(setup.to_json())) == setup


def test_seeds():
    assert [checks.seed(value) for value in (0, np.uint64(2**64 - 1))] == [0, 2**64 - 1]
    fresh = {checks.seed(None) for _ in range(10)}
    assert len(fresh) == 10
    assert 2**45 < max(fresh) < 2**53
    for value in (-1, 2**64, HUGE):
        with pytest.raises(OptionError, match="seed must be from 0 to 18446744073709551615"):
            checks.seed(value)


def test_nearest_suggests_only_what_is_near():
    assert checks.nearest("COCAO", ["cocoa", "milk"]) == "; did you mean 'cocoa'?"
    assert checks.nearest("x" * 10**7, ["cocoa", "milk"]) == ""


def test_shown_is_the_repr_of_an_ordinary_value():
    for value in (None, True, -3, 2.5, "it's", b"a", [1, "b"], {"a": (1,)}):
        assert checks.shown(value) == repr(value)


def test_shown_is_short_for_any_value():
    endless = []
    endless.append(endless)
    doubling = collections.UserList()
    for _ in range(100):
        doubling = collections.UserList([doubling, doubling])
    for value in (HUGE, [HUGE], Fraction(HUGE), "\n\x1b\ud800" * 10**5, endless, doubling, np.eye(99)):
        text = checks.shown(value)
        assert text.isprintable()
        assert 0 < len(text) <= 80
