"""What the table of Brew & Fool shows, what each seat knows, and the odds of what it does not."""

import witchcore as wc
from conformance.truth import assert_fits
from support import counts
from support.odds import assert_odds
from support.positions import after, whole_game
from support.script import Script, cards


def test_the_truth_fits_through_many_refills():
    deck = dict.fromkeys(wc.BrewAndFool().cards["deck"], 3)
    game = wc.BrewAndFool(players=3, hand=2, deposits=1, max_rounds=12, cards={"deck": deck})
    refills = 0
    for seed in range(4):
        size = 36
        for state in whole_game(game, seed):
            truth = state.table
            refills, size = refills + (truth.deck_size > size), truth.deck_size
            for seat in range(3):
                assert_fits(state.view(seat), truth)
                assert_fits(state.view(seat), state.view(seat).sample(seed, chance="manual").table)
    assert refills >= 4


# Seat 0 is the Royal.


def fooling(hands, steps):
    """Each seat starts with the first two cards of its hand, and draws the third."""
    game = wc.BrewAndFool(players=4, emblem="rotate", hand=2, draws=1)
    hands = [hand.split() for hand in hands]
    dealt = [kind for hand in hands for kind in hand[:2]] + [hand[2] for hand in hands]
    return after(game, f"{cards(' '.join(dealt))}, {steps}")


def known(state, seat, of):
    return counts(state.view(seat).table.known[of])


HANDS = ("dew dew dew", "amber coral scry", "ember fern steal", "garnet garnet hemlock")


def test_ingredients_given_to_the_royal_are_known_to_all_until_they_leave():
    state = fooling(HANDS, "play amber, play sabotage, play garnet")
    assert known(state, 2, of=0) == {"amber": 1, "garnet": 1}
    state.apply("deposit garnet")
    assert known(state, 2, of=0) == {"amber": 1}
    state.apply("deposit dew")
    assert known(state, 2, of=0) == {"amber": 1}


def test_a_fine_is_seen_by_the_giver_and_the_royal():
    state = fooling(HANDS, "play sabotage, play sabotage, play garnet, give coral")
    assert known(state, 1, of=0) == {"garnet": 1, "coral": 1}
    assert known(state, 2, of=0) == known(state, 3, of=0) == {"garnet": 1}
    last = [state.view(seat).events()[-1] for seat in range(4)]
    assert last == [(1, "give coral"), (1, "give coral"), (1, "give ?"), (1, "give ?")]


def test_a_scry_shows_the_whole_hand_to_the_caster_alone():
    state = fooling(HANDS, "play scry, play ember, play garnet, target +2")
    assert known(state, 1, of=3) == {"garnet": 1, "hemlock": 1}
    assert known(state, 0, of=3) == known(state, 2, of=3) == {}


def test_a_theft_is_seen_by_two_seats_and_costs_the_others_one_of_each_kind():
    hands = ("dew dew dew", "garnet coral scry", *HANDS[2:])
    state = fooling(hands, "play garnet, play steal, play garnet, target +2, card dew")
    assert known(state, 0, of=2) == {"dew": 1}
    assert known(state, 2, of=0) == {"garnet": 2}
    assert (known(state, 1, of=0), known(state, 1, of=2)) == ({"garnet": 1}, {})


def test_a_refill_bounds_the_deck_by_the_discards():
    deck = dict.fromkeys(wc.BrewAndFool().cards["deck"], 1) | {"spoil": 0, "scry": 0, "conjure": 0}
    game = wc.BrewAndFool(players=3, emblem="rotate", hand=2, draws=1, cards={"deck": deck})
    deal = cards("amber brimstone coral dew ember fern garnet hemlock steal")
    state = after(game, f"{deal}, play coral, play fern, skip, skip, skip, card fern")
    assert counts(state.view(0).table.deck_at_most) == {"coral": 1, "fern": 1}
    assert state.view(0).table.deck_size == 1


def test_hidden_hands_are_even_over_the_unseen_cards_beside_those_known():
    game = wc.BrewAndFool(players=3, emblem="rotate", hand=0, draws=1)
    view = after(game, f"{cards('dew amber fern')}, play amber, play sabotage").view(2)
    # The Royal holds the amber and one of 94 cards that seat 2 has not seen.
    assert_odds(view, lambda table: table.hands[0]["amber"] >= 1, 1)
    assert_odds(view, lambda table: table.hands[0]["amber"] == 2, 9 / 94)
    assert_odds(view, lambda table: table.hands[0]["dew"] == 1, 10 / 94)
    assert_odds(view, lambda table: any(table.hands[0][spell] for spell in ("scry", "steal")), 8 / 94)


def test_a_card_drawn_after_a_refill_is_one_of_the_discards():
    deck = dict.fromkeys(wc.BrewAndFool().cards["deck"], 1) | {"spoil": 0, "scry": 0, "conjure": 0}
    game = wc.BrewAndFool(players=3, emblem="rotate", hand=2, draws=1, cards={"deck": deck})
    deal = cards("amber brimstone coral dew ember fern garnet hemlock steal")
    view = after(game, f"{deal}, play coral, play fern, skip, skip, skip, card fern").view(0)
    assert_odds(view, lambda table: table.deck_at_most["coral"] == 1, 1 / 2)
    assert_odds(view, lambda table: table.deck_at_most["coral"] + table.deck_at_most["fern"] == 1, 1)


def test_the_table_shows_the_round_and_its_plays():
    game = Script(wc.load("brew_and_fool", players=3, hand=0))
    game.play("emblem 1", cards("amber amber steal dew coral fern"), "play steal, play coral")
    table = game.table
    assert (table.round, table.royal, table.deck_size) == (1, 1, 90)
    assert (table.played, table.hand_sizes, table.casting) == (("coral", None, "steal"), (1, 3, 1), (2,))
    assert counts(table.hands[1]) == {"amber": 2, "coral": 1}
    assert game.play("target +2").table.target == 1
