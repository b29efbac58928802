"""Positions that people would set up, and the mistakes that they would make."""

import pickle
from collections import Counter

import numpy as np
import pytest

import witchcore as wc
from support import assert_within_bounds, counts, faces, finish, preferring
from support.positions import after, until

FIVE = {"cocoa": 1, "sugar": 1, "milk": 1, "vanilla": 1, "raisins": 1}
ROLES = ("wolf_keeper", "alchemist", "wizard", "witch", "begging_monk")


def schoko(**options):
    return after(wc.SchokoHexe(**options), "card milk")


def brew(kind="pick", **options):
    return until(wc.WitchsBrew(**options).new_state(1), kind)


def tricks(kind="play", **options):
    return until(wc.TricksAndWits(**options).new_state(1), kind)


def fool(kind="play", **options):
    return until(wc.BrewAndFool(**options).new_state(1), kind)


def without(*kinds):
    """Give a Tricks & Wits position whose stashes have only these cards, one each."""
    return tricks().edit(stashes=[[kind] for kind in kinds])


def test_cards_come_from_the_deck_and_go_back_to_it():
    state = schoko()
    edited = state.edit(held={"sugar": 1}, safe={1: {"cocoa": 1, "sugar": 1}})
    assert Counter(state.table.deck) - Counter(edited.table.deck) == {"sugar": 2, "cocoa": 1}
    assert Counter(edited.table.deck) - Counter(state.table.deck) == {"milk": 1}
    assert counts(state.table.held) == {"milk": 1}


def test_a_deck_that_is_given_is_all_that_can_be_drawn():
    state = schoko().edit(held=FIVE, deck={"hazelnuts": 1, "witch": 3})
    state.apply("draw")
    assert [odds for _, odds in state.chance_outcomes()] == [0.25, 0.75]
    state.apply("card hazelnuts")
    assert (state.winners(), state.ending) == ((0,), "recipe")


def test_a_card_that_the_deck_lacks_comes_from_the_discards():
    state = schoko().edit(deck={"witch": 1}).edit(safe={1: {"cocoa": 1}})
    assert (counts(state.table.deck), counts(state.table.safe[1])) == ({"witch": 1}, {"cocoa": 1})


def test_the_cards_to_come_are_not_those_that_began_the_game():
    repeats = 0
    for seed in range(200):
        state = wc.SchokoHexe().new_state(seed)
        (edited := state.edit()).apply("draw")
        repeats += edited.history()[1] == state.history()[0]
    assert repeats < 60


def test_the_solver_knows_every_position_that_can_be_set_up():
    game = wc.SchokoHexe(cards={"deck": dict.fromkeys([*FIVE, "hazelnuts", "witch"], 2)})
    state, perfect, rng = after(game, "card milk"), wc.bots.Perfect(), np.random.default_rng(0)
    moves = Counter()
    for _ in range(1500):
        piles = rng.random((3, 6)) < rng.random((3, 1))
        piles[0] &= ~piles[1]
        left = rng.integers(0, [*(3 - piles.sum(axis=0)), 3])
        held, mine, theirs, deck = (
            dict(zip(state.table.deck, map(int, pile), strict=False)) for pile in (*piles, left)
        )
        try:
            edited = state.edit(held=held, safe=[mine, theirs], deck=deck)
        except wc.OptionError:
            continue
        moves[perfect(edited.view())] += 1
    assert min(moves[0], moves[1]) > 50


def test_an_offer_can_change_with_the_cards():
    state = after(wc.SchokoHexe(players=5, trading=True), "card milk")
    state = state.edit(safe={1: FIVE | {"cocoa": 2, "sugar": 2}, 2: {"hazelnuts": 2}})
    state.apply("stop")
    state.apply("offer +1 cocoa for hazelnuts")
    edited = state.edit(offer=state.table.offer._replace(give="sugar"))
    edited.apply("accept", seat=2)
    assert (counts(edited.table.safe[2]), edited.ending) == ({"sugar": 1, "hazelnuts": 1}, "trade")
    with pytest.raises(wc.OptionError, match="the offer needs"):
        state.edit(offer=(2, "milk", "hazelnuts"))
    with pytest.raises(wc.OptionError, match="held"):
        state.edit(held={"milk": 1})


def test_the_last_set_of_witchs_brew():
    state = brew("lead")
    cauldrons = {metal: stack[5:] for metal, stack in state.table.cauldrons.items()}
    state = state.edit(
        set_number=12, spell="optio", cauldrons=cauldrons, points=[9, 30, 0, 4], hands={0: ROLES}
    )
    table = state.table
    assert (table.ravens, table.spells_seen[3], len(set(table.spells_seen))) == (3, "optio", 8)
    assert state.legal_names() == [f"lead {role}" for role in ROLES]
    assert state.view(1).table.hands[0] is None
    end = finish(state.edit(shelves={"cutpurse": ()}))
    assert (end.ending, end.table.set_number, end.winners()) == ("ravens", 12, (1,))


def test_a_seat_that_picks_has_as_many_picks_left_as_its_hand_lacks():
    state = brew().edit(hands={0: ROLES[:3]})
    assert state.view().decision == ("pick", 2)
    assert "pick wizard" not in state.legal_names()


def test_a_round_can_be_given_another_role_and_other_parts():
    state = brew("lead").edit(hands=[ROLES] * 4)
    for move in ("lead witch", "claim", "claim"):
        state.apply(move)
    hands = [tuple(role for role in ROLES if role != "begging_monk")] * 4
    table = state.edit(role="begging_monk", hands=hands, holder=1, eased=[2]).table
    assert (table.played, table.holder, table.eased) == ((("begging_monk",),) * 4, 1, (2,))


def test_the_richest_tables_keep_to_the_longest_game():
    state = brew("lead", players=3, max_sets=1).edit(hands=[ROLES] * 3)
    # The box has sixty ingredients.
    rich = state.edit(goods=[{}, dict.fromkeys(("red", "white", "green"), 20), {"gold": 1000}])
    assert_within_bounds(state.game, finish(rich, preferring("use", "pay", "top")).history())
    with pytest.raises(wc.OptionError, match="a higher max_sets makes room"):
        state.edit(goods={1: {"red": 1000}})

    richest = brew(max_sets=1000).edit(
        goods=[dict.fromkeys(state.table.goods[0], 1000)] * 4, points=[1000] * 4
    )
    end = richest.playouts(1, seed=0).replay(0)
    end.undo()
    assert max(end.table.points) > 1000
    assert pickle.loads(pickle.dumps(end.edit(**vars(end.table)))).table == end.table


def test_a_stash_trades_cards_with_the_center():
    state = without("trick", "trick", "mop", "mop")
    edited = state.edit(stashes={0: ["book", ({"special"}, True)], 2: []})
    table = edited.table
    assert list(map(faces, table.stashes)) == ["book special*", "trick", "", "mop"]
    center = " ".join(map(faces, table.center.values())).split()
    assert Counter(center) == Counter(special=1, trick=3, broom=2, mop=1, vacuum=2)
    assert faces(edited.view(0).table.stashes[0]) == "book special*"
    assert {len(card.kinds) for card in edited.view(1).table.stashes[0]} == {6}


def test_all_know_the_pairs_that_have_left_and_the_cards_that_are_shown():
    state = tricks("verb").edit(stashes=[["trick"]] * 4, removed=["mop", "mop"], round=6)
    assert sum(map(len, state.table.center.values())) == 7
    for seed in range(20):
        table = state.view(seed % 4).sample(seed).table
        assert "mop" not in " ".join(map(faces, table.center.values()))
        assert set(table.played) <= set(table.spent)


def test_action_cards_come_from_the_deck():
    state = tricks().edit(hands=[(1, 3, 5), (7, 9, 11), (2, 4, 6), (8, 10, 12)], spent=range(13, 25))
    assert state.legal_names() == ["play 1", "play 3", "play 5"]
    state = until(state.edit(hands={0: (1, 3, 13)}), "verb")
    assert set(state.table.spent) == set(range(1, 25)) - {5}


def test_a_card_that_is_being_played_offers_its_own_verbs():
    state = tricks().edit(hands=[(1, 3, 5), (7, 9, 11), (12, 14, 16), (18, 20, 22)])
    for number in (1, 7, 12, 18):
        state.apply(f"play {number}")
    assert state.edit(played={0: 5}).legal_names() == ["peek", "skip"]


def test_a_claim_stays_with_its_place():
    state = tricks(talk=True).edit(claims={1: ("book", "center a1")}, stashes=[["trick"]] * 4)
    assert state.edit(center={"a": ["book", "special", "special"]}).table.claims[1] == ("book", "center a1")


def test_seven_of_a_kind_is_one_deposit_away():
    state = fool("deposit")
    seat = state.current_player
    hands = [{"amber": int(each == seat)} for each in range(4)]
    state = state.edit(hands=hands, cauldrons={seat: {"amber": 6}})
    assert state.table.deck_size == 96 - 7 - sum(state.table.discards.values())
    state.apply("deposit amber")
    assert (state.winners(), state.ending) == ((seat,), "seven_of_a_kind")


def test_a_stacked_deck_leaves_the_rest_to_the_discards():
    state = fool().edit(hands=[{"dew": 1}] * 4, deck_at_most={"amber": 8})
    assert (state.table.deck_size, sum(state.table.discards.values())) == (8, 84)
    assert counts(state.view(0).table.known[1]) == {}


def test_another_royal_needs_the_cards_of_those_who_play_earlier():
    state = fool(emblem="rotate")
    assert state.current_player == 1
    with pytest.raises(wc.OptionError, match="in round 4 royal must be 3"):
        state.edit(round=4)
    with pytest.raises(wc.OptionError, match="seat 0 plays before seat 1"):
        state.edit(round=4, royal=3)
    edited = state.edit(round=4, royal=3, played={0: "sabotage"})
    assert [edited.view(seat).table.played[0] for seat in (0, 1)] == ["sabotage", None]


def test_arrays_sets_and_counters_serve_too():
    table = (
        brew("lead")
        .edit(points=np.arange(4), goods={np.int8(2): Counter(red=np.uint8(3))}, hands={0: set(ROLES)})
        .table
    )
    assert (table.points, counts(table.goods[2]), table.hands[0]) == ((0, 1, 2, 3), {"red": 3}, ROLES)


ENDLESS = []
ENDLESS.append(ENDLESS)


@pytest.mark.parametrize(
    ("start", "fields", "cause"),
    [
        (schoko, {"helf": {}}, "no field 'helf' .* did you mean 'held'"),
        (schoko, {"held": {"Mlik": 1}}, "held cannot have 'Mlik' .* did you mean 'milk'"),
        (schoko, {"held": {"\ud800\n": 1}}, r"held cannot have '\?\\n'"),
        (schoko, {"held": {"witch": 1}}, "held cannot have 'witch'"),
        (schoko, {"held": {"milk": -1}}, r"held\['milk'\] must be from 0 to 255, not -1"),
        (schoko, {"held": {"milk": 10**5000}}, "too large"),
        (schoko, {"held": ENDLESS}, "too large"),
        (schoko, {"safe": range(10**18)}, "too large"),
        (schoko, {"held": {"milk": 2}}, "at most one of a kind"),
        (schoko, {"held": {}}, "an ingredient has left the deck"),
        (schoko, {"held": FIVE | {"hazelnuts": 1}}, "all six ingredients"),
        (schoko, {"deck": {}}, "the deck is empty"),
        (schoko, {"deck": {"milk": 7}}, "needs 8 'milk' cards, and the game has 7"),
        (schoko, {"safe": [{}]}, "each of the 2 seats, not 1"),
        (schoko, {"safe": {2: {}}}, "seats from 0 to 1"),
        (schoko, {"offer": (1, "milk", "cocoa")}, "offer must be None"),
        (brew, {"ravens": 3}, "ravens follows from the rest"),
        (brew, {"set_number": 101}, "from 1 to 100"),
        (brew, {"goods": {0: {"gold": 1001}}}, "from 0 to 1000"),
        (brew, {"hands": {0: ["witch", "witch"]}}, "'witch' twice"),
        (brew, {"hands": {0: ROLES}}, "fewer than 5"),
        (brew, {"hands": {1: ROLES}}, "seat 1 must have 0 roles"),
        (brew, {"hands": {0: ["witch"]}, "played": {0: ["druid"]}}, "seat 0 must have 1 roles"),
        (brew, {"barred": ["witch"]}, "barred must have 0 roles"),
        (brew, {"role": "witch"}, "before a role has been led"),
        (brew, {"spells_seen": ["copia", "optio"]}, "must have 1 spells in set 1"),
        (brew, {"spells_seen": ["copia"], "spell": "optio"}, r"spell is spells_seen\[0\]"),
        (brew, {"shelves": {"cutpurse": [(3, 2, False)]}}, "the last cards of the game's stack"),
        (lambda: brew("lead"), {"leader": 1}, "the leader"),
        (
            lambda: brew("lead"),
            {"hands": {0: ROLES[1:], 1: ROLES}, "played": {0: ROLES[:1]}},
            "seat 1 cannot hold 'wolf",
        ),
        (tricks, {"stashes": [["book"]] * 4}, "needs 4 'book' cards"),
        (lambda: without("book", "mop", "mop", "trick"), {"stashes": {1: ["book"]}}, "needs 2 'book' cards"),
        (tricks, {"stashes": {0: ["trick"] * 4}}, r"stashes\[0\] can have at most 3"),
        (tricks, {"stashes": {0: [({"book", "mop"}, False)]}}, "must be one kind"),
        (tricks, {"center": {"a": [], "b": [], "c": []}}, "no room"),
        (tricks, {"removed": ["mop"]}, "both cards of a pair"),
        (tricks, {"removed": ["special", "special"]}, "removed.* cannot have 'special'"),
        (tricks, {"hands": {0: (2, 4, 6)}}, "no card of seat 0's team"),
        (tricks, {"hands": {0: (1, 3)}}, "must have 3 cards"),
        (tricks, {"hands": {0: (1, 3, 5), 1: (5, 7, 9)}}, "card 5 .* two places"),
        (tricks, {"claims": {0: ("book", "center a1")}}, "without talk"),
        (tricks, {"turn": 2}, "turn follows from the rest"),
        (fool, {"cauldrons": {0: {"amber": 7}}, "hands": [{}] * 4}, "enough of one kind"),
        (fool, {"cauldrons": [{"amber": 3}] * 4}, "'amber' cards, and the game has 10"),
        (fool, {"discards": {}, "deck_at_most": {}}, "cards are nowhere"),
        (fool, {"deck_size": 3}, "deck_size follows from the rest"),
        (lambda: fool("deposit"), {"hands": [{}] * 4}, "nothing to choose from at the 'deposit' step"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(start, fields, cause):
    with pytest.raises(wc.OptionError, match=cause):
        start().edit(**fields)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"goods": 3}, "goods must be a tuple by seat or a mapping from seats, not 3"),
        ({"goods": {0: ["red"]}}, r"goods\[0\] must be a mapping"),
        ({"hands": {0: "witch"}}, r"hands\[0\] must be a tuple or list, not 'witch'"),
        ({"set_number": True}, "must be an integer, not True"),
        ({"set_number": 2.0}, "holds 2.0"),
        ({"spell": None}, "must be a name, not None"),
        ({"spell": b"copia"}, "holds b'copia'"),
        ({"shelves": {"cutpurse": [(6, 5)]}}, r"must be \(threshold, points, raven\)"),
    ],
)
def test_a_value_of_the_wrong_shape_is_a_type_error(fields, cause):
    with pytest.raises(TypeError, match=cause):
        brew().edit(**fields)


def test_a_seat_with_a_spell_to_cast_cannot_become_the_royal():
    state = fool("target")
    with pytest.raises(wc.OptionError, match="so it cannot be the Royal"):
        state.edit(royal=state.current_player)
