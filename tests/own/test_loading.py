"""`load` of a class: its options, cards, names, table, words and picture."""

import io
import pickle
import xml.etree.ElementTree as ET

import pytest

import witchcore as wc
from support.lockstep import define
from support.own_games import Hearts, HighestCard, Keyhole, KuhnPoker
from witchcore.rules import option

TINY = """
    GOAL = 1
    class Game(Rules):
        {}
        def setup(self):
            self.actions = ["a", "b"]
            {}
        async def play(self):
            await self.choose(0, ["a", "b"])
            return Win(GOAL)
"""


def tiny(attributes="players: int = 2", setup="pass"):
    return define(TINY.format(attributes, setup))


def test_a_game_takes_its_names_and_text_from_its_class():
    game = wc.load(HighestCard, players=3, low_wins=True)
    assert (game.name, game.title, game.players) == ("highest_card", "Highest Card", 3)
    assert game.options == {"players": 3, "draws": 2, "low_wins": True, "ties": "share"}
    assert game.spec.summary == "Everyone draws cards and shows one."
    assert "The highest card wins." in game.rules_text
    assert repr(game) == "HighestCard(players=3, draws=2, low_wins=True, ties='share')"
    assert game.setting == "3 players, low_wins"


def test_a_subclass_inherits_options_and_may_assign_defaults():
    class Variant(HighestCard):
        """Three play."""

        players = 3
        ties = "nobody"
        stake: int = option(5, [1, 5, 10])

    game = wc.load(Variant)
    assert game.options == {"players": 3, "draws": 2, "low_wins": False, "ties": "nobody", "stake": 5}
    assert game.rules_text.index("highest card") < game.rules_text.index("Three play")
    assert game.replace(stake=10).options["stake"] == 10
    for options, cause in [
        ({"players": 5}, "2 to 4"),
        ({"stake": 2}, "1 or 5 or 10"),
        ({"ties": "x"}, "'share'"),
    ]:
        with pytest.raises(wc.OptionError, match=cause):
            wc.load(Variant, **options)
    with pytest.raises(wc.OptionError, match="did you mean 'draws'"):
        wc.load(Variant, draw=1)
    with pytest.raises(TypeError, match="stake"):
        wc.load(Variant, stake="5")


def test_a_literal_limits_an_option_under_postponed_annotations():
    rules = tiny(
        "players: int = 2; pace: \"Literal['fast', 'slow']\" = 'fast'; note: str = ''; hand: 'Unknown'"
    )
    assert wc.load(rules, pace="slow", note="any").options == {"players": 2, "pace": "slow", "note": "any"}
    with pytest.raises(wc.OptionError, match="'fast' or 'slow'"):
        wc.load(rules, pace="quick")


@pytest.mark.parametrize(
    ("attributes", "cause"),
    [
        ("pass", "must say how many play"),
        ("players: int = 7", "default of players must be"),
        ("players = '2'", "must be a whole number"),
        ("players: int = 2; rate = option(0.5)", "rate must be a whole number, a bool or a string"),
        ("players: int = 2; size: int = option(3, [1, 2])", "default of size"),
        ("players: int = 2; size: int = option(3, 5)", "a range or a list"),
        ("players: int = 2; deal: int = 3", "cannot be called deal"),
        ("players: int = 2; cards = ['ace']", "must map names to tables"),
        ("players: int = 2; cards = {'deck': {'ace': 0.5}}", "whole numbers"),
    ],
)
def test_a_bad_declaration_is_named(attributes, cause):
    with pytest.raises(wc.RulesError, match=f"Game: .*{cause}"):
        wc.load(tiny(attributes))


@pytest.mark.parametrize("load", [wc.load, wc.reference.load])
def test_only_a_class_of_rules_loads(load):
    with pytest.raises(TypeError, match=r"write KuhnPoker, not KuhnPoker\(\)"):
        load(KuhnPoker())
    with pytest.raises(TypeError, match="dict is not a subclass"):
        load(dict)
    with pytest.raises(TypeError, match="a string or a subclass"):
        load(3)


def test_cards_change_by_mapping_and_by_file():
    game = wc.load(HighestCard, cards={"deck": {3: 0, "2": 1}, "extra stuff": {"names": ["é"]}})
    assert game.new_state(0, chance="manual").table.deck == (1, 1, 1, 1, 2)
    assert game.cards["sources"]["deck"] == "custom"
    assert wc.load(HighestCard, cards=io.StringIO(game.card_file())) == game != wc.load(HighestCard)
    assert game.replace(players=2, draws=1).cards == game.cards
    assert game.replace(cards=None) == wc.load(HighestCard)
    with pytest.raises(wc.CardFileError, match=r"deck\.1: must be a whole number"):
        wc.load(HighestCard, cards={"deck": {1: "many"}})


def test_a_program_is_compiled_once_until_something_that_it_uses_changes():
    rules = tiny()
    game = wc.load(rules)
    assert wc.load(rules)._contents["program"]["code"] is game._contents["program"]["code"]
    assert wc.load(rules) == game
    assert hash(wc.load(rules)) == hash(game)
    rules.play.__globals__["GOAL"] = 0
    assert wc.load(rules) != game
    assert [wc.play(each, "random").winners() for each in (game, wc.load(rules))] == [(1,), (0,)]


def test_a_file_that_setup_reads_is_read_again(tmp_path):
    rules = tiny(setup=f"self.goal = int(open({str(tmp_path / 'goal')!r}).read())")
    for goal in (3, 4):
        (tmp_path / "goal").write_text(str(goal))
        assert wc.load(rules).new_state().table.goal == goal


def test_a_table_reads_as_piles_and_seats():
    history = ["deal 3", "deal 1", "deal 3", "deal 2", "show 3"]
    table = wc.load(HighestCard).new_state(history=history).view(1).table
    assert table.hands == ((None,), (1, 2))
    assert str(table).splitlines() == [
        "deck    6 unseen",
        "open    3",
        "seat 0  hand: 1 unseen",
        "        shown: 3",
        "seat 1  hand: 1, 2",
        "        shown: 0",
    ]
    assert pickle.loads(pickle.dumps(table)) == table


def test_a_list_for_something_else_is_not_given_to_the_seats():
    rules = tiny(setup="self.rows = [Pile([colour]) for colour in ('red', 'blue')]; self.lines = 3")
    assert str(wc.load(rules).new_state().table).splitlines() == ["rows 0  red", "rows 1  blue", "lines   3"]


def test_a_game_with_no_state_can_be_shown():
    state = wc.load(tiny()).new_state()
    assert "Seat 0 to move" in str(state)
    assert "Seat 0 to move" in state.svg()


@pytest.mark.parametrize("rules", [KuhnPoker, Hearts, Keyhole])
def test_a_picture_shows_only_the_cards_that_its_seat_knows(rules):
    view = wc.load(rules).new_state(seed=1).view()
    faces = [each for each in ET.fromstring(view.svg()).iter() if each.get("fill") == "#fbf4e2"]
    piles = [item.of(view.table) for item in view.table._items if item.pile]
    assert len(faces) == sum(card is not None for pile in piles for card in pile) > 0


def test_a_card_that_can_be_played_is_offered_and_names_stay_text():
    view = wc.load(Hearts).new_state(seed=1).view()
    offered = [each.get("data-move") for each in ET.fromstring(view.svg()).iter() if each.get("data-move")]
    assert offered == view.legal_names()
    marked = wc.load(tiny(setup="self.pile = Pile(['<b>&']); self.note = '<script>'")).new_state().svg()
    assert {"<b>&", "note: <script>"} <= {each.text for each in ET.fromstring(marked).iter()}
