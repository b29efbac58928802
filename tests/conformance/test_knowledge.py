"""A seat believes nothing false, and knows all that the rules show it."""

import pytest

import witchcore as wc
from conformance.truth import assert_fits
from games.tricks_and_wits.hunt import ANY, hunt, play_to
from games.witchs_brew.brewing import Brewing
from support import counts, faces
from support.positions import after, whole_game
from support.script import cards


@pytest.mark.parametrize("seed", [0, 1])
def test_the_truth_fits_what_each_seat_knows_at_every_step(game, seed):
    for state in whole_game(game, seed):
        truth = state.table
        for seat in range(game.players):
            assert_fits(state.view(seat), truth)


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


# Witch's Brew


def test_a_lead_shows_who_lacks_the_role_and_who_has_it():
    script = Brewing(wc.load, players=4).pick("wizard", "druid", "wizard", "witch").play("lead wizard")
    for seat in range(4):
        table = script.state.view(seat).table
        assert table.played == (("wizard",), (), ("wizard",), ())
        assert table.hand_sizes == (4, 5, 4, 5)
        # Seat 3 has not had to answer yet.
        assert [("wizard" in passed) for passed in table.passed] == [False, True, False, False]
    assert "wizard" in script.play("favor, skip").state.view(1).table.passed[3]


def test_a_new_set_forgets_the_passes():
    script = Brewing(wc.load).pick("wizard", "druid", "witch").idle().pick()
    assert script.state.view(0).table.passed == script.state.view(0).table.played == ((), (), ())


# Tricks & Wits. The stashes are broom, mop, trick and special, and row a is book, trick, special.


def stashes(state, seat):
    return [faces(stash) for stash in state.view(seat).table.stashes]


def row_a(state, seat):
    return faces(state.view(seat).table.center["a"])


def test_a_seat_starts_with_its_own_stash_and_deduces_nothing_by_counting():
    state = hunt()
    assert stashes(state, 1) == [ANY, "mop", ANY, ANY]


def test_a_peek_is_private_even_from_a_teammate_and_a_reveal_is_public():
    state = hunt("peek, center a1", "reveal, center a3")
    assert row_a(state, 0) == f"book {ANY} special"
    assert {row_a(state, seat) for seat in (1, 2, 3)} == {f"{ANY} {ANY} special"}


def test_a_taken_card_is_seen_only_once_it_has_a_place():
    state = hunt("take, center a1")
    assert not any("book" in faces([card]).split() for card in state.view(0).table.stashes[0])
    assert "is book" not in str(state.view(0).events())
    state.apply("left")
    assert (stashes(state, 0)[0], stashes(state, 1)[0]) == ("book broom", f"{ANY} {ANY}")


def test_a_known_card_is_followed_through_a_take_and_a_swap():
    state = hunt("peek, center a1", "take, center a1, right", "swap, center a1, center a2")
    assert stashes(state, 0)[1] == f"{ANY} book"
    play_to(state, 3, "swap, stash +2 2, center a1")
    assert row_a(state, 0) == f"book {ANY}"


def test_a_card_swapped_into_a_stash_is_seen_by_its_owner_alone():
    state = hunt("swap, stash +1 1, center a1")
    assert (stashes(state, 1)[1], row_a(state, 1)) == ("book", f"mop {ANY} {ANY}")
    assert stashes(state, 0)[1] == ANY


def test_moving_a_rivals_card_tells_everyone_whether_it_is_a_trick():
    no_trick = ANY.replace("trick|", "")
    state = hunt("swap, stash +2 1")
    assert stashes(state, 1)[2] == ANY
    state.apply("stash +3 1")
    assert stashes(state, 0)[2:] == stashes(state, 1)[2:] == [no_trick, "trick"]
    assert stashes(hunt("push, stash +2 1"), 1)[2] == "trick"
    assert stashes(hunt("push, stash +3 1"), 1)[3] == no_trick
    assert stashes(hunt("push, stash +1 1"), 2)[1] == ANY


def test_a_mix_leaves_each_card_the_union_of_the_kinds():
    turns = ("take, center a1, right", "reveal, stash +3 1", "reveal, stash +2 2", "skip")
    state = hunt(*turns, f"shuffle, {cards('book broom')}")
    assert stashes(state, 0)[0] == "book broom"
    assert stashes(state, 2)[0] == "book|broom book|broom"


def test_a_seat_knows_its_own_discards_and_only_the_played_cards_of_others():
    game = wc.TricksAndWits(players=2)
    deck = cards("book special special trick trick trick trick broom broom mop mop vacuum vacuum")
    state = after(game, f"{deck}, deal 1, deal 3, deal 5, deal 2, deal 4, deal 6, play 3")
    assert [state.view(seat).table.played for seat in (0, 1)] == [(3, None), (None, None)]
    state.apply("play 6")
    assert [state.view(seat).table.spent for seat in (0, 1)] == [(1, 3, 5, 6), (2, 3, 4, 6)]


def test_a_claim_is_public_and_teaches_nothing():
    state = hunt("say mop, center a1", talk=True)
    assert state.view(2).table.claims[0] == ("mop", "center a1")
    assert row_a(state, 2) == f"{ANY} {ANY} {ANY}"


# Brew & Fool. Seat 0 is the Royal.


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
