"""Cards from mappings and from files: what is accepted, what it becomes, and how the rest is refused."""

import codecs
import contextlib
import copy
import json
import os
import subprocess
import sys
import tomllib
from types import MappingProxyType

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import witchcore as wc
from support.specs import SPECS, resolve, to_toml
from witchcore._base.errors import CardFileError

RAVEN = {"threshold": 1, "points": 1, "raven": True}
NO_CAULDRONS = {"copper": [], "iron": [], "silver": []}


def actions(numbers, verbs=("peek",)):
    return [{"number": number, "verbs": verbs} for number in numbers]


def copper(**card):
    return {"cauldrons": {"copper": [{"cost": {"red": 1}, "points": 1, **card}]}}


#: Playable cards at the edge of each limit.
EXTREMES = [
    ("schoko_hexe", {"deck": {"witch": 0, "cocoa": 1}}),
    ("schoko_hexe", {"deck": {"witch": 215}}),
    ("brew_and_fool", {"deck": {"amber": 173, "steal": 0}}),
    ("witchs_brew", {"cauldrons": NO_CAULDRONS}),
    ("witchs_brew", {"cauldrons": NO_CAULDRONS, "shelves": {"cutpurse": [RAVEN] * 16, "begging_monk": []}}),
    ("witchs_brew", copper(cost={"red": 15, "white": 15, "green": 15}, points=15)),
    ("witchs_brew", {**copper(cost={}, points=0), "shelves": {"cutpurse": [{"threshold": 0, "points": 0}]}}),
    ("tricks_and_wits", {"actions": {"kids": actions(range(1, 7)), "witches": actions(range(7, 37))}}),
    ("tricks_and_wits", {"rolls": {"die": ["mark"] * 6}}),
]


@pytest.fixture
def card_file(tmp_path):
    def write(content):
        path = tmp_path / "mine.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


# The built-in cards


@pytest.mark.parametrize(
    ("name", "sources"),
    [
        ("schoko_hexe", {"deck": "published"}),
        ("witchs_brew", {"cauldrons": "published", "shelves": "published"}),
        ("tricks_and_wits", {"actions": "stand-in", "rolls": "stand-in"}),
        ("brew_and_fool", {"deck": "stand-in"}),
    ],
)
def test_every_built_in_table_says_where_it_comes_from(name, sources):
    setup = resolve(name)
    assert (setup.sources, setup.custom) == (sources, False)
    for table, label in sources.items():
        assert (".com" if label == "published" else "Not the boxed game's") in setup.notes[table]
        assert f"# Source: {label}." in to_toml(setup)


def test_the_built_in_decks():
    assert list(resolve("schoko_hexe").cards["deck"].values()) == [7, 6, 7, 6, 7, 7, 20]
    assert list(resolve("brew_and_fool").cards["deck"].values()) == [10] * 8 + [4] * 4


@pytest.mark.parametrize("name", SPECS)
def test_a_built_in_file_is_an_ordinary_card_file(name):
    assert resolve(name, SPECS[name].card_file) == resolve(name)


def test_a_setup_shares_nothing_with_its_input_or_the_next_setup():
    cards = copper()
    before = resolve("witchs_brew").to_json()
    setup = resolve("witchs_brew", cards)
    setup.cards["cauldrons"]["iron"][0]["cost"].clear()
    setup.cards["cauldrons"]["copper"][0]["cost"].clear()
    assert cards == copper()
    assert resolve("witchs_brew").to_json() == before


# Changed cards


def test_omitted_keys_stay_and_a_list_is_replaced_whole():
    built_in, setup = resolve("witchs_brew"), resolve("witchs_brew", copper())
    stack = [{"cost": {"red": 1}, "points": 1, "raven": False}]
    assert setup.cards == {**built_in.cards, "cauldrons": {**built_in.cards["cauldrons"], "copper": stack}}
    assert (setup.sources, setup.custom) == ({"cauldrons": "custom", "shelves": "published"}, True)


def test_labels_follow_the_cards_and_not_the_users_word():
    claimed = {"sources": {"deck": "rulebook"}}
    assert resolve("brew_and_fool", {**claimed, "deck": {"dew": 10}}).sources == {"deck": "stand-in"}
    assert resolve("brew_and_fool", {**claimed, "deck": {"dew": 11}}).sources == {"deck": "custom"}


@pytest.mark.parametrize(
    ("name", "one", "other"),
    [
        (
            "witchs_brew",
            copper(cost={"red": 1, "green": 2}),
            copper(cost=MappingProxyType({"GREEN": np.int8(2), "white": 0, "red": 1}), raven=np.False_),
        ),
        (
            "tricks_and_wits",
            {"actions": {"kids": actions(range(1, 13, 2), ["mark", "take"])}},
            {"Actions": {"Kids": tuple(actions(range(11, 0, -2), ("Take", "mark")))}},
        ),
    ],
)
def test_the_same_cards_give_the_same_text(name, one, other):
    assert resolve(name, one).to_json() == resolve(name, other).to_json() != resolve(name).to_json()


@pytest.mark.parametrize(("name", "cards"), [*((name, None) for name in SPECS), *EXTREMES])
def test_cards_play_and_come_back_from_a_mapping_or_a_file(name, cards, card_file):
    game = wc.load(name, cards=cards)
    assert game.playouts(3, seed=1).replay(2).is_terminal
    assert wc.load(name, cards=game.cards) == game
    text = to_toml(resolve(name, cards))
    assert tomllib.loads(text) == game.cards
    assert wc.load(name, cards=card_file(text)) == game


@pytest.mark.parametrize(
    ("name", "cards", "message"),
    [
        ("schoko_hexe", {"witch": 3}, "cards: 'witch' is not one of deck, sources"),
        ("schoko_hexe", {"dek": {}}, "did you mean 'deck'?"),
        ("schoko_hexe", {"deck": {"wich": 3}}, "did you mean 'witch'?"),
        ("schoko_hexe", {"deck": {7: 3}}, "deck: 7 is not one of cocoa"),
        ("schoko_hexe", {"deck": [3]}, "deck: must be a table, not [3]"),
        ("schoko_hexe", {"deck": {"witch": 3, "Witch": 3}}, "deck: 'witch' and 'Witch' both mean 'witch'"),
        ("schoko_hexe", {"deck": {"milk": 0}}, "deck.milk: must be a whole number from 1 to 255, not 0"),
        ("schoko_hexe", {"deck": {"witch": -1}}, "from 0 to 255, not -1"),
        ("schoko_hexe", {"deck": {"witch": True}}, "not True"),
        ("schoko_hexe", {"deck": {"witch": 2.5}}, "not 2.5"),
        ("schoko_hexe", {"deck": {"witch": "3"}}, "not '3'"),
        ("schoko_hexe", {"deck": {"witch": 216}}, "deck: must have at most 255 cards, not 256"),
        ("schoko_hexe", {"sources": {"witch": 3}}, "sources: 'witch' is not one of deck"),
        ("brew_and_fool", {"deck": {"fern": 0}}, "deck.fern: must be a whole number from 1"),
        ("brew_and_fool", {"deck": {"scry": 164}}, "at most 255 cards, not 256"),
        ("witchs_brew", copper(points=16), "cauldrons.copper, entry 1, points: must be a whole number"),
        ("witchs_brew", copper(cost={"red": 16}), "entry 1, cost.red: must be a whole number from 0 to 15"),
        ("witchs_brew", copper(cost={"gold": 1}), "cost: 'gold' is not one of red, white, green"),
        ("witchs_brew", copper(raven=1), "raven: must be true or false, not 1"),
        ("witchs_brew", {"shelves": {"cutpurse": [{"points": 1}]}}, "entry 1: 'threshold' is missing"),
        ("witchs_brew", {"shelves": {"cutpurse": [RAVEN] * 17}}, "must have 0 to 16 entries, not 17"),
        ("witchs_brew", {"shelves": {"cutpurse": RAVEN}}, "shelves.cutpurse: must be a list"),
        ("witchs_brew", {"cauldrons": NO_CAULDRONS, "shelves": {"cutpurse": [RAVEN]}}, "4 ravens"),
        ("tricks_and_wits", {"actions": {"kids": actions(range(1, 11, 2))}}, "6 to 30 entries, not 5"),
        ("tricks_and_wits", {"actions": {"kids": actions(range(27, 39, 2))}}, "from 1 to 36, not 37"),
        ("tricks_and_wits", {"actions": {"kids": actions([1, 3, 5, 7, 9, 3])}}, "entry 2 and entry 6"),
        ("tricks_and_wits", {"actions": {"kids": actions([1, 3, 5, 7, 9, 2])}}, "with the number 2"),
        ("tricks_and_wits", {"actions": {"kids": actions(range(1, 13, 2), [])}}, "1 to 7 entries, not 0"),
        ("tricks_and_wits", {"actions": {"kids": actions(range(1, 13, 2), ["take"] * 2)}}, "'take' is in"),
        ("tricks_and_wits", {"rolls": {"die": ["peek"] * 5}}, "rolls.die: must have 6 entries, not 5"),
        ("tricks_and_wits", {"rolls": {"die": "shuffl"}}, "rolls.die: must be a list"),
        ("tricks_and_wits", {"rolls": {"shadow": ["peak"] * 6}}, "did you mean 'peek'?"),
    ],
)
def test_bad_cards_are_refused_with_the_key_and_the_cause(name, cards, message):
    with pytest.raises(CardFileError) as caught:
        resolve(name, cards)
    assert message in str(caught.value)


@pytest.mark.parametrize("cards", [0, False, b"mine.toml", [("deck", {})]])
def test_cards_are_a_path_or_a_mapping(cards):
    with pytest.raises(TypeError, match="cards must be a path or a mapping"):
        resolve("schoko_hexe", cards)


def containers(value):
    if isinstance(value, dict | list):
        yield value
        for entry in value.values() if isinstance(value, dict) else value:
            yield from containers(entry)


ODD_VALUES = st.one_of(
    st.integers(-1, 40),
    st.sampled_from([None, True, 255, 256, 2**64, -(2**63), "take", [], {}, [[]], b"a"]).map(copy.deepcopy),
    st.floats(),
    st.text(),
)


@pytest.mark.parametrize("name", [name for name, spec in SPECS.items() if spec.cards])
@given(data=st.data())
def test_cards_with_any_value_changed_play_or_are_refused(name, data):
    cards = resolve(name).cards
    container = data.draw(st.sampled_from(list(containers(cards))))
    key = data.draw(
        st.sampled_from(list(container) if isinstance(container, dict) else range(len(container)))
    )
    container[key] = data.draw(ODD_VALUES)
    with contextlib.suppress(CardFileError):
        game = wc.load(name, cards=cards)
        assert game.playouts(1, seed=1).replay(0).is_terminal


# Files

CLEAN = """\
# Für "meine" Schachtel [1. Auflage
[[shelves.begging_monk]]
threshold = 2
points = 3
raven = true

[cauldrons]
"iron" = [{ cost = { red = 2 }, points = 1, raven = false }]
"""


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(CLEAN, id="clean"),
        pytest.param(CLEAN.encode("utf-8-sig"), id="byte-order mark"),
        pytest.param(CLEAN.replace("\n", "\r\n").encode("utf-16"), id="Notepad's Unicode"),
        pytest.param(codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"), id="big-endian"),
        pytest.param(CLEAN.encode("utf-16-le"), id="UTF-16 without a mark"),
        pytest.param(CLEAN.encode("cp1252"), id="Windows code page"),
        pytest.param(CLEAN.replace("\n", "\r"), id="carriage returns"),
        pytest.param(CLEAN.replace("\n", " \n\n\t\n"), id="blank lines"),
        pytest.param(CLEAN.strip(), id="no last line end"),
        pytest.param(CLEAN.upper(), id="upper case"),
        pytest.param(CLEAN.title(), id="title case"),
        pytest.param(CLEAN.replace("begging_monk", '"Begging Monk"'), id="quoted words"),
        pytest.param(CLEAN.replace("begging_monk", "Begging Monk"), id="bare words"),
        pytest.param(CLEAN.replace("begging_monk", "begging-monk"), id="hyphen"),
        pytest.param(CLEAN.replace('"iron"', "\u201ciron\u201d"), id="curly quotes"),
        pytest.param(CLEAN.replace(" ", "\u00a0"), id="no-break spaces"),
        pytest.param(CLEAN + "#" + "[." * 400_000, id="a long comment"),
    ],
)
def test_a_file_as_people_save_it(content, card_file):
    cards = {
        "shelves": {"begging_monk": [{"threshold": 2, "points": 3, "raven": True}]},
        "cauldrons": {"iron": [{"cost": {"red": 2}, "points": 1}]},
    }
    assert resolve("witchs_brew", card_file(content)) == resolve("witchs_brew", cards)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("points = 3", "points 3"), "line 4: 'points 3' is not valid TOML"),
        (CLEAN.replace("points = 3", "points = 3\r\npoints = 4"), "line 5: 'points = 4' is not valid TOML"),
        (CLEAN[:-10], "line 8: "),
        (CLEAN + "[[shelves.Begging Monk]]", "shelves: 'begging_monk' and 'Begging Monk' both mean"),
        (CLEAN.replace("threshold", "treshold"), "shelves.begging_monk, entry 1: 'treshold' is not one of"),
        (CLEAN.replace("points = 3", "points = 1979-05-27"), "shelves.begging_monk, entry 1, points: must"),
        (b"\x89PNG\xff\xfe", "line 1: "),
    ],
    ids=["syntax", "repeated key", "cut off", "two spellings", "unknown key", "a date", "not text"],
)
def test_a_bad_file_is_named_with_its_line_or_key(content, message, card_file):
    path = card_file(content)
    with pytest.raises(CardFileError) as caught:
        resolve("witchs_brew", str(path))
    assert str(caught.value).startswith(f"{path}: {message}")


def test_what_is_no_readable_file_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    for path, message in [
        (tmp_path / "missing.toml", "missing.toml: cannot be read: No such file"),
        (tmp_path / "loop", "loop: cannot be read"),
        (tmp_path, "cannot be read: Is a directory"),
        (tmp_path / "pipe", "pipe: is a pipe or a device"),
        (os.devnull, "is a pipe or a device"),
        ("", "'': cannot be read"),
        ("a\0b", "is not a valid path"),
        ("[deck]\nwitch = 3\n" * 1000, "cannot be read"),
    ]:
        with pytest.raises(CardFileError, match=message) as caught:
            resolve("schoko_hexe", path)
        assert str(caught.value).isprintable()


def test_the_size_limit_is_exact(card_file):
    assert not resolve("schoko_hexe", card_file("#" * 1_000_000)).custom
    with pytest.raises(CardFileError, match="larger than 1 MB"):
        resolve("schoko_hexe", card_file("#" * 1_000_001))


@pytest.mark.parametrize("name", SPECS)
@given(data=st.data())
def test_a_damaged_file_plays_or_is_refused(name, tmp_path_factory, data):
    content = bytearray(to_toml(resolve(name)).encode())
    start = data.draw(st.integers(0, len(content)))
    patch = data.draw(st.binary(max_size=4) | st.text("0189-.,=#'\"[]{}\\\n", max_size=4).map(str.encode))
    content[start : start + data.draw(st.sampled_from([0, 1, 20, len(content)]))] = patch
    path = tmp_path_factory.getbasetemp() / "damaged.toml"
    path.write_bytes(content)
    with contextlib.suppress(CardFileError):
        game = wc.load(name, cards=path)
        assert game.playouts(1, seed=1).replay(0).is_terminal


# Hostile input

LOAD_IN_ONE_GIGABYTE = """
import json, pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
sys.set_int_max_str_digits(0)
from witchcore import CardFileError, load

endless = {}
endless["deck"] = endless
doubling = []
for _ in range(100_000):
    doubling = [doubling, doubling]
inputs = {path.name: path for path in pathlib.Path(sys.argv[1]).iterdir()}
inputs["endless"] = endless
inputs["doubling"] = {"deck": {"witch": doubling}}
inputs["huge"] = {"deck": {"witch": 1 << 10_000_000}}
messages = {}
for name, cards in inputs.items():
    try:
        load("schoko_hexe", cards=cards)
    except CardFileError as error:
        messages[name] = str(error)
print(json.dumps(messages))
"""


def test_hostile_cards_are_refused_within_a_gigabyte(tmp_path):
    dotted = "a." * 400_000 + "a"
    files = {
        "lists": ("a = " + "[" * 900_000, "line 1: nested more than 16 deep"),
        "tables": ("\na = " + "{a=" * 300_000, "line 2: nested more than 16 deep"),
        "key": (f"{dotted} = 1", "nested more than"),
        "header": (f"[{dotted}]", "nested more than"),
        "quoted key": ('"=" . ' * 150_000 + "a = 1", "nested more than"),
        "key after a string": (f'a = """ # \' """" \n{dotted} = 1', "line 2: nested more than"),
        "key after an empty string": (f'a = ""b c\n"""\n{dotted} = 1', "more than 500 characters"),
        "integer": ("a = " + "9" * 900_000, "more than 500 characters"),
        "hexadecimal": ("a = 0x" + "f" * 900_000, "more than 500 characters"),
        "float": ("a = 0." + "1" * 900_000, "more than 500 characters"),
        "open strings": ('"\\' * 400_000, "more than 500 characters"),
        "long list": ("a = [" + "1," * 400_000 + "]", "far more data"),
        "many tables": ("[[a]]\n" * 150_000, "far more data"),
        "sparse": ("", "larger than 1 MB"),
    }
    for name, (text, _) in files.items():
        (tmp_path / name).write_text(text)
    os.truncate(tmp_path / "sparse", 2**31)
    expected = {name: message for name, (_, message) in files.items()}
    expected |= {"endless": "'deck' is not one of", "doubling": "not [[[...]", "huge": "a huge number"}

    command = [sys.executable, "-c", LOAD_IN_ONE_GIGABYTE, tmp_path]
    # numpy's BLAS reserves address space for every core.
    env = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    messages = json.loads(subprocess.check_output(command, env=env, timeout=120))
    for name, message in expected.items():
        assert message in messages[name], name
